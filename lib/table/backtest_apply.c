/* A backtest as the options of a run, and the settings that contradict it. */
#include "base/abi.h"
#include "base/limits.h"
#include "base/traps.h"
#include "table/backtest.h"

#include <stdio.h>

enum { MAX_SHOWN_LEVELS = 10 };

static basecast_status refuse_setting(const char *name, int64_t value, const char *fact,
                                      int64_t own, basecast_error *error) {
    return BC_INVALID(error,
                      "%s is %" PRId64 ", but the backtest's %s %" PRId64
                      "; its cutoffs set the plan, so leave %s out",
                      name, value, fact, own, name);
}

/* A horizon may also count the leads that no actual has reached yet, which in a part may be those
 * of another part. */
static basecast_status check_leads(const basecast_backtest *backtest,
                                   const basecast_options *options, basecast_error *error) {
    const basecast_backtest_info *info = &backtest->info;
    const int64_t furthest = bc_max(backtest->furthest_lead - info->gap, info->horizon);
    if (options->gap != 0 && options->gap != info->gap) {
        return refuse_setting("gap", options->gap, "gap is", info->gap, error);
    }
    if (options->horizon != 0 && (options->horizon < info->horizon ||
                                  (options->horizon > furthest && !backtest->options.is_part))) {
        return refuse_setting("horizon", options->horizon, "horizon is", info->horizon, error);
    }
    return BASECAST_OK;
}

/* A step must part the cutoffs, though some may be absent, and a test must just hold them all. */
static basecast_status check_cutoffs(const basecast_backtest *backtest,
                                     const basecast_options *options, basecast_error *error) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    uint64_t step = 0;
    int64_t test = 0;
    for (int64_t series = 0; series < panel->series_count; series++) {
        const int64_t *own = info->origin_offsets + series;
        for (int64_t k = own[0] + 1; k < own[1]; k++) {
            step = bc_common_divisor(step, (uint64_t)(info->origins[k] - info->origins[k - 1]));
        }
        if (own[0] < own[1]) {
            const int64_t length = panel->offsets[series + 1] - panel->offsets[series];
            test = bc_max(test, length - info->origins[own[0]]);
        }
    }
    const bool is_part = backtest->options.is_part != 0;
    if (options->step != 0 && step != 0 &&
        (is_part ? step % (uint64_t)options->step != 0 : (int64_t)step != options->step)) {
        return refuse_setting("step", options->step, "cutoffs have a step of", (int64_t)step,
                              error);
    }
    if (options->test != 0 &&
        (options->test < test || (options->test - test >= bc_max((int64_t)step, 1) && !is_part))) {
        return refuse_setting("test", options->test, "first cutoff gives a test of", test, error);
    }
    return BASECAST_OK;
}

static basecast_status list_models(basecast_backtest *backtest, int64_t first,
                                   basecast_options *options, basecast_error *error) {
    const int64_t count = backtest->info.model_count;
    const bool is_again = options->models != NULL && options->models == backtest->listed;
    if (!is_again) {
        if (options->model_count < 0 || options->model_count > BC_MAX_METHODS ||
            (options->model_count > 0 && options->models == NULL)) {
            return BC_INVALID(error, "model_count is out of range, or models is NULL");
        }
        const basecast_model **listed = (const basecast_model **)basecast__allocate(
            backtest->arena.host, count + options->model_count, sizeof(void *));
        if (listed == NULL) {
            return BC_NO_MEMORY(error);
        }
        for (int64_t m = 0; m < count + options->model_count; m++) {
            listed[m] = m < count ? &backtest->batch[m] : options->models[m - count];
        }
        basecast__release(backtest->arena.host, (void *)backtest->listed);
        options->models = backtest->listed = listed;
        options->model_count += count;
    }
    for (int64_t m = 0; m < count; m++) {
        backtest->batch[m] = backtest->models[m];
        backtest->batch[m].forecast_offsets += first;
    }
    return BASECAST_OK;
}

/* Whether the levels, with a median, are all of a model's quantiles. Otherwise pinball loss would
 * leave some out. */
static bool levels_are_all(const basecast_backtest_info *info) {
    for (int64_t m = 0; m < info->model_count; m++) {
        const basecast_model *model = info->models[m];
        const int64_t count = model->probability_count;
        if (count > 0) {
            return count == 2 * info->level_count + (model->probabilities[count / 2] == 0.5);
        }
    }
    return false;
}

/* The loss's own metric, and the coverage of the models' intervals. */
static const char *default_metrics(basecast_backtest *backtest, int64_t loss) {
    const char *first = loss == BASECAST_LOSS_PINBALL    ? "pinball"
                        : loss == BASECAST_LOSS_ABSOLUTE ? "mae"
                                                         : "rmse";
    char *end =
        backtest->metrics + snprintf(backtest->metrics, sizeof backtest->metrics, "%s", first);
    for (int64_t i = 0; i < bc_min(backtest->info.level_count, MAX_SHOWN_LEVELS); i++) {
        end += snprintf(end, 24, ",coverage:%.12s",
                        basecast__number_text(backtest->info.levels[i]).text);
    }
    return backtest->metrics;
}

basecast_status basecast_backtest_apply(basecast_backtest *backtest, int64_t first,
                                        basecast_options *options, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(backtest, error);
    BC_NEED(options, error);
    const basecast_backtest_info *info = &backtest->info;
    basecast_options made;
    BC_TRY(basecast__struct_read(options, &made, sizeof made, "options", error));
    if (options->size < (int64_t)(offsetof(basecast_options, is_scored) + sizeof made.is_scored)) {
        return BC_INVALID(error, "the options are too old to hold a list of origins");
    }
    if (first < 0 || first > backtest->history->info.series_count) {
        return BC_INVALID(error, "the history has no series %" PRId64, first);
    }
    if (made.tests != NULL) {
        return BC_INVALID(error, "the backtest's cutoffs set the plan, so leave tests out");
    }
    BC_TRY(check_leads(backtest, &made, error));
    if (made.step != 0 || made.test != 0) {
        BC_TRY(check_cutoffs(backtest, &made, error));
    }
    BC_TRY(list_models(backtest, first, &made, error));
    if (made.metrics == NULL && info->level_count > 0) {
        made.metrics = default_metrics(backtest, made.loss);
    }
    made.test = made.step = 0;
    made.horizon = info->horizon;
    made.gap = info->gap;
    made.origins = info->origins;
    made.origin_offsets = info->origin_offsets + first;
    made.is_scored = info->is_scored;
    made.starts = backtest->history->info.starts + first;
    if (made.level_count == 0 && made.quantile_count == 0 && levels_are_all(info)) {
        made.levels = info->levels;
        made.level_count = info->level_count;
    }
    return basecast__struct_write(options, &made, sizeof made, "options", error);
}
