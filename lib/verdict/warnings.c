/* What a reader of a summary should be told about the data or a model. Each function below says
 * one warning, or nothing. */
#include "base/error.h"
#include "base/traps.h"
#include "summary/summary.h"
#include "verdict/prose.h"

#include <inttypes.h>

static void say_where(bc_prose *prose, const basecast_summary *summary, int64_t count) {
    const int64_t all = summary->losses->whole.series_count;
    if (all > 1) {
        basecast__say(prose, " on %" PRId64 " of %" PRId64 " series", count, all);
    }
}

/* A few series show a season by chance, so a quarter must. */
static void warn_of_season(bc_prose *prose, const basecast_summary *summary) {
    const int64_t *seasons = summary->losses->seasons;
    int usual = 0;
    for (int i = 0; i < BC_USUAL_PERIOD_COUNT; i++) {
        usual = seasons[i] > seasons[usual] ? i : usual;
    }
    if (seasons[usual] > summary->losses->whole.series_count / 4) {
        basecast__say(prose, "The data repeats every %d points", basecast__usual_periods[usual]);
        say_where(prose, summary, seasons[usual]);
        basecast__say(prose,
                      ", but the period is 1, so the baselines may be too easy. Set period to %d.",
                      basecast__usual_periods[usual]);
    }
}

static void warn_of_unscaled(bc_prose *prose, const basecast_summary *summary) {
    const bc_loss_table *table = &summary->losses->whole;
    if (table->unscaled_count > 0 && !bc_table_ranks_by_totals(table)) {
        basecast__say(prose,
                      "%" PRId64 " of %" PRId64
                      " series hardly ever change and have no scale. They "
                      "count in the pooled scores, but not in the scaled ones.",
                      table->unscaled_count, table->series_count);
    }
}

static void warn_of_unjudged(bc_prose *prose, const basecast_summary *summary) {
    const int64_t count = summary->losses->unjudged_count;
    if (count > 0) {
        basecast__say(
            prose,
            "%" PRId64
            " series with forecasts %s left out, because no baseline could be scored there%s.",
            count, count == 1 ? "is" : "are",
            summary->settings[BC_SETTING_LOSS] == BASECAST_LOSS_PINBALL
                ? ": quantiles need more history than points do"
                : "");
    }
}

/* Only a comparison gathers them. */
static bc_model_facts facts_of(const basecast_summary *summary, int64_t method) {
    const int64_t model = method - bc_summary_baselines(summary);
    return model >= 0 ? summary->losses->models[model] : (bc_model_facts){0};
}

static void warn_of_leak(bc_prose *prose, const basecast_summary *summary, int64_t method) {
    const int64_t count = facts_of(summary, method).too_close_count;
    if (count > summary->losses->whole.series_count / 4) {
        basecast__say(prose, "%s has less than a twentieth of the best baseline's error",
                      summary->methods[method].name);
        say_where(prose, summary, count);
        basecast__say(prose, ". It may have seen the actuals: check that its forecasts were made "
                             "before them, and that they are not fitted values.");
    }
}

static void warn_of_copying(bc_prose *prose, const basecast_summary *summary, int64_t method) {
    const int64_t count = facts_of(summary, method).copying_count;
    if (count > summary->losses->whole.series_count / 2) {
        basecast__say(prose, "%s mostly copies the last value", summary->methods[method].name);
        say_where(prose, summary, count);
        basecast__say(prose, ". That looks good in a plot, but adds little to naive.");
    }
}

static void warn_of_blanks(bc_prose *prose, const basecast_summary *summary, int64_t method) {
    const bc_loss_table *table = &summary->losses->whole;
    if (table->filled[method] > 0 && bc_table_has(table, method)) {
        basecast__say(
            prose,
            "%s left out %" PRId64 " of %" PRId64
            " forecasts (%s). A baseline stood in for those%s.",
            summary->methods[method].name, table->filled[method], table->point_count,
            basecast__percentage((double)table->filled[method] / (double)table->point_count).text,
            summary->methods[method].own_intervals
                ? ", in its quantile scores too; a blank bound counts as a miss in its coverage"
                : "");
    }
}

/* As with solar power at night. */
static void warn_of_exact_steps(bc_prose *prose, const basecast_summary *summary, int64_t method) {
    const bc_panel_losses *losses = summary->losses;
    int64_t count = 0;
    for (const bc_loss_table *row = losses->steps; row < losses->segments; row++) {
        const int64_t best =
            basecast__table_best(row, bc_summary_baselines(summary), basecast__table_score);
        count += best >= 0 && bc_table_has(row, method) && basecast__table_score(row, best) == 0 &&
                 basecast__table_score(row, method) == 0;
    }
    if (count > 0) {
        basecast__say(
            prose,
            "In %" PRId64 " of the %" PRId64
            " rows by lead time, %s and a baseline are both exact, so there is no skill to test.",
            count, losses->shape.step_rows, summary->methods[method].name);
    }
}

static void warn_of_intervals(bc_prose *prose, const basecast_summary *summary, int64_t method) {
    int scores_quantiles = summary->settings[BC_SETTING_LOSS] == BASECAST_LOSS_PINBALL;
    for (int64_t i = 0; i < summary->shape.metric_count; i++) {
        scores_quantiles |= summary->metrics[i].metric.kind >= BC_PINBALL;
    }
    if (scores_quantiles && !summary->methods[method].own_intervals) {
        basecast__say(
            prose,
            "The intervals of %s are not its own: any that were scored were made from its "
            "past errors.",
            summary->methods[method].name);
    }
}

basecast_status basecast_summary_warning(const basecast_summary *summary, int64_t index, char *text,
                                         int64_t capacity, basecast_error *error) {
    static void (*const of_data[])(bc_prose *, const basecast_summary *) = {
        warn_of_season, warn_of_unscaled, warn_of_unjudged};
    static void (*const of_model[])(bc_prose *, const basecast_summary *, int64_t) = {
        warn_of_leak, warn_of_copying, warn_of_blanks, warn_of_exact_steps, warn_of_intervals};
    enum { OF_DATA = sizeof of_data / sizeof *of_data, EACH = sizeof of_model / sizeof *of_model };
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    if (index < 0) {
        return BC_INVALID(error, "index is negative");
    }
    const int64_t first = summary->shape.builtin_count;
    const int64_t count =
        summary->shape.is_old ? 0 : OF_DATA + EACH * (summary->shape.method_count - first);
    bc_prose prose = {0};
    for (int64_t i = 0; i < count && prose.length == 0; i++) {
        if (i < OF_DATA) {
            of_data[i](&prose, summary);
        } else {
            of_model[(i - OF_DATA) % EACH](&prose, summary, first + (i - OF_DATA) / EACH);
        }
        if (prose.length > 0 && index-- > 0) {
            prose = (bc_prose){0};
        }
    }
    return basecast__prose_write(&prose, text, capacity, error);
}
