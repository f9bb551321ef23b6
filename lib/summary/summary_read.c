/* What a summary says of its methods: means, pooled scores, standings and an overview. */
#include "summary/summary.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/traps.h"

#include <inttypes.h>
#include <stdio.h>

int64_t basecast_summary_series_count(const basecast_summary *summary) {
    return summary == NULL ? 0 : summary->series_count;
}

const char *basecast_summary_method_name(const basecast_summary *summary, int64_t method) {
    const int exists = summary != NULL && method >= 0 && method < summary->shape.method_count;
    return exists ? summary->methods[method].name : NULL;
}

const char *basecast_summary_metric_name(const basecast_summary *summary, int64_t metric) {
    const int exists = summary != NULL && metric >= 0 && metric < summary->shape.metric_count;
    return exists ? summary->metrics[metric].name : NULL;
}

int64_t basecast_summary_reference(const basecast_summary *summary) {
    return summary == NULL ? 0 : summary->reference;
}

int64_t basecast_summary_model_count(const basecast_summary *summary) {
    return summary == NULL ? 0 : summary->shape.model_count;
}

basecast_status basecast__summary_check_index(const char *name, int64_t index, int64_t count,
                                              basecast_error *error) {
    if (index < 0 || index >= count) {
        return BC_INVALID(error, "%s is %" PRId64 ", but the summary has %" PRId64 " of them", name,
                          index, count);
    }
    return BASECAST_OK;
}

/* A method that has no score of its own anywhere would only repeat `naive`. */
static int64_t scored_count(const bc_summary_method *method, int64_t metric) {
    return method->fallbacks == method->sums[0].count && method->fallbacks > 0
               ? 0
               : method->sums[metric].count;
}

double basecast__summary_mean(const basecast_summary *summary, int64_t method, int64_t metric) {
    return scored_count(&summary->methods[method], metric) == 0
               ? bc_undefined(BASECAST_EMPTY)
               : basecast__exact_mean(&summary->methods[method].sums[metric]);
}

basecast_status basecast_summary_means(const basecast_summary *summary, int64_t metric,
                                       double *means, int64_t *counts, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(means, error);
    BC_TRY(basecast__summary_check_index("metric", metric, summary->shape.metric_count, error));
    for (int64_t m = 0; m < summary->shape.method_count; m++) {
        means[m] = basecast__summary_mean(summary, m, metric);
        if (counts != NULL) {
            counts[m] = scored_count(&summary->methods[m], metric);
        }
    }
    return BASECAST_OK;
}

double basecast__summary_pooled(const basecast_summary *summary, int64_t method, int64_t metric) {
    const bc_metric_kind kind = summary->metrics[metric].metric.kind;
    const bc_pooled *pooled = &summary->methods[method].pooled[metric];
    if (summary->shape.is_old) {
        return bc_undefined(BASECAST_OLD_SUMMARY);
    }
    if (kind == BC_MDAE || kind == BC_R2 || kind == BC_THEIL_U) {
        return bc_undefined(BASECAST_UNSUPPORTED);
    }
    if (scored_count(&summary->methods[method], metric) == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    return basecast__binned_root(&pooled->sum, &pooled->divisor, bc_pooling_power(kind));
}

basecast_status basecast_summary_pooled(const basecast_summary *summary, int64_t metric,
                                        double *scores, int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(scores, error);
    BC_TRY(basecast__summary_check_index("metric", metric, summary->shape.metric_count, error));
    if (capacity < summary->shape.method_count) {
        return BC_INVALID(error, "capacity is %" PRId64 ", but there are %" PRId64 " methods",
                          capacity, summary->shape.method_count);
    }
    for (int64_t m = 0; m < summary->shape.method_count; m++) {
        scores[m] = basecast__summary_pooled(summary, m, metric);
    }
    return BASECAST_OK;
}

double basecast__summary_score(const basecast_summary *summary, int64_t method) {
    if (summary->shape.is_old) {
        return basecast__metric_badness(&summary->metrics[0].metric,
                                        basecast__summary_mean(summary, method, 0));
    }
    const bc_loss_table *table = &summary->losses->whole;
    return bc_table_has(table, method) ? basecast__table_score(table, method)
                                       : bc_undefined(BASECAST_EMPTY);
}

/* An old summary has no stand-ins, so methods that were scored on fewer series come last. So do
 * models that failed on some series of an evaluation, where no verdict counts that against them. */
static int64_t series_behind(const basecast_summary *summary, int64_t method) {
    return summary->shape.is_old || summary->shape.model_count == 0
               ? scored_count(&summary->methods[method], 0)
               : 0;
}

/* The baseline that ranks first, or -1. */
static int64_t best_baseline(const basecast_summary *summary) {
    int64_t best = -1;
    double least = NAN;
    for (int64_t m = 0; m < summary->shape.builtin_count; m++) {
        const double score = basecast__summary_score(summary, m);
        const int64_t more =
            best < 0 ? 0 : series_behind(summary, m) - series_behind(summary, best);
        if (more > 0 || (more == 0 && basecast__is_better(score, least))) {
            best = m;
            least = score;
        }
    }
    return best;
}

int64_t basecast__summary_pick(const basecast_summary *summary) {
    return summary->shape.is_old
               ? -1
               : basecast__table_best(&summary->losses->before_test, summary->shape.builtin_count,
                                      basecast__table_score);
}

static int is_same_number(double a, double b) {
    return (isnan(a) && isnan(b)) || fabs(a - b) <= 1e-12 * fabs(b);
}

static int is_same_method(const basecast_summary *summary, int64_t a, int64_t b) {
    int is_same = 1;
    for (int64_t i = 0; is_same && i < summary->shape.metric_count; i++) {
        is_same = is_same_number(basecast__summary_mean(summary, a, i),
                                 basecast__summary_mean(summary, b, i));
    }
    return is_same &&
           is_same_number(basecast__summary_score(summary, a), basecast__summary_score(summary, b));
}

/* Writes every method's index to `order`, best first. `scores` is scratch. */
static void rank_all(const basecast_summary *summary, double *scores, int32_t *order) {
    const int64_t count = summary->shape.method_count;
    for (int64_t m = 0; m < count; m++) {
        scores[m] = basecast__summary_score(summary, m);
    }
    basecast__rank(scores, count, order);
    for (int64_t i = 1; i < count; i++) {
        const int32_t moving = order[i];
        int64_t place = i;
        for (;
             place > 0 && series_behind(summary, order[place - 1]) < series_behind(summary, moving);
             place--) {
            order[place] = order[place - 1];
        }
        order[place] = moving;
    }
}

basecast_status basecast_summary_rank(const basecast_summary *summary, int32_t *order,
                                      int64_t count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    const int64_t total = summary->shape.method_count;
    double *scores = NULL;
    BC_TRY(basecast__ranking_open(&summary->host, total, order, count, &scores, error));
    int32_t *all = (int32_t *)(scores + total);
    rank_all(summary, scores, all);
    memcpy(order, all, (size_t)count * sizeof *order);
    basecast__release(&summary->host, scores);
    return BASECAST_OK;
}

basecast_status basecast_summary_leaders(const basecast_summary *summary, int32_t *order,
                                         int64_t capacity, int64_t *count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(count, error);
    const int64_t total = summary->shape.method_count;
    const int64_t builtins = summary->shape.builtin_count;
    double *scores = NULL;
    BC_TRY(basecast__ranking_open(&summary->host, total, order, bc_min(capacity, total), &scores,
                                  error));
    int32_t *all = (int32_t *)(scores + total);
    rank_all(summary, scores, all);
    int64_t kept = 0;
    for (int64_t i = 0; i < total; i++) {
        const int32_t method = all[i];
        int is_left_out = method < builtins && isnan(scores[method]);
        for (int64_t k = kept - 1; method < builtins && !is_left_out && k >= 0 &&
                                   is_same_number(scores[all[k]], scores[method]);
             k--) {
            is_left_out = all[k] < builtins && is_same_method(summary, method, all[k]);
        }
        all[kept] = method;
        kept += !is_left_out;
    }
    memcpy(order, all, (size_t)bc_min(kept, capacity) * sizeof *order);
    *count = kept;
    basecast__release(&summary->host, scores);
    return BASECAST_OK;
}

static double owa(const basecast_summary *summary, int64_t method) {
    if (!summary->shape.has_owa) {
        return bc_undefined(BASECAST_UNSUPPORTED);
    }
    const bc_exact_sum *sums = summary->methods[method].sums + summary->shape.metric_count;
    if (sums->count == 0 || scored_count(&summary->methods[method], 0) == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    const double smape = basecast__exact_mean(&sums[2]);
    const double mase = basecast__exact_mean(&sums[3]);
    const double value =
        (basecast__exact_mean(&sums[0]) / smape + basecast__exact_mean(&sums[1]) / mase) / 2;
    return isfinite(value) ? value
                           : bc_undefined(smape == 0 || mase == 0 ? BASECAST_ZERO_SCALE
                                                                  : BASECAST_OUT_OF_RANGE);
}

static bc_skill skill_against_reference(const basecast_summary *summary, int64_t method) {
    if (summary->shape.is_old) {
        return basecast__log_ratios_skill(summary->methods[method].log_ratios,
                                          summary->significance,
                                          (uint64_t)summary->settings[BC_SETTING_SEED]);
    }
    if (!bc_table_has(&summary->losses->whole, method)) {
        return basecast__skill_from_ratio(bc_undefined(BASECAST_EMPTY), 0);
    }
    bc_table_tests tests;
    basecast__table_tests_open(&tests, &summary->losses->whole, bc_summary_lead(summary),
                               &summary->host);
    return basecast__table_skill(&tests, method, summary->reference, summary->significance);
}

basecast_status basecast_summary_standing(const basecast_summary *summary, int64_t method,
                                          basecast_standing *standing, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_TRY(basecast__summary_check_index("method", method, summary->shape.method_count, error));
    const bc_summary_method *own = &summary->methods[method];
    const bc_wins wins = scored_count(own, 0) == 0 ? (bc_wins){0} : own->wins;
    const int64_t count =
        summary->shape.is_old ? basecast__log_ratios_count(own->log_ratios) : wins.count;
    const bc_skill skill = skill_against_reference(summary, method);
    basecast_standing found = {
        .count = count,
        .left_out = summary->series_count - count,
        .skill = skill.value,
        .skill_low = skill.low,
        .skill_high = skill.high,
        .win_rate = wins.count == 0 ? bc_undefined(BASECAST_EMPTY)
                                    : (double)(wins.count + wins.net) / (double)(2 * wins.count),
        .owa = owa(summary, method),
        .fallbacks = own->fallbacks,
        .score = basecast__summary_score(summary, method),
        .same_as = -1,
        .own_intervals = own->own_intervals,
    };
    const int may_repeat = method < summary->shape.builtin_count && !isnan(found.score);
    for (int64_t m = 0; may_repeat && m < method && found.same_as < 0; m++) {
        found.same_as = is_same_method(summary, method, m) ? m : -1;
    }
    return basecast__struct_write(standing, &found, sizeof found, "standing", error);
}

const char *basecast__summary_loss_name(const basecast_summary *summary) {
    if (summary->losses == NULL) {
        return summary->metrics[0].name;
    }
    if (summary->losses->shape.weighting.power == 2) {
        return "rmse";
    }
    if (summary->shape.model_count == 0) {
        return summary->metrics[0].name;
    }
    return summary->settings[BC_SETTING_LOSS] == BASECAST_LOSS_ABSOLUTE ? "mae" : "pinball loss";
}

static void name_score(const basecast_summary *summary, char *name, size_t capacity) {
    const bc_loss_table *table = summary->losses == NULL ? NULL : &summary->losses->whole;
    const char *how = "mean ";
    if (table != NULL && table->series_count <= 1) {
        how = "";
    } else if (table != NULL && (table->weighting.kind == BASECAST_WEIGHTS_VOLUME ||
                                 bc_table_ranks_by_totals(table))) {
        how = "pooled ";
    } else if (table != NULL && !table->weighting.is_unit_free) {
        how = "scaled ";
    }
    const bc_metric_kind kind = summary->metrics[0].metric.kind;
    const int is_by_metric = table == NULL || summary->shape.model_count == 0;
    const int is_distance = kind == BC_ME || kind == BC_MPE || kind == BC_R2 || kind == BC_COVERAGE;
    (void)snprintf(name, capacity, "%s%s%s", how, basecast__summary_loss_name(summary),
                   is_by_metric && is_distance ? " shortfall" : "");
}

void basecast__summary_describe(const basecast_summary *summary, basecast_overview *overview) {
    const bc_panel_losses *losses = summary->losses;
    *overview = (basecast_overview){.best = best_baseline(summary),
                                    .pick = basecast__summary_pick(summary),
                                    .volume_share = bc_undefined(BASECAST_OLD_SUMMARY),
                                    .version = summary->shape.is_old ? 1 : 2};
    name_score(summary, overview->score_name, sizeof overview->score_name);
    if (losses == NULL) {
        overview->scored_count = series_behind(summary, bc_max(overview->best, 0));
        return;
    }
    overview->scored_count = losses->whole.series_count;
    overview->unscaled_count = losses->whole.unscaled_count;
    overview->forecast_count = losses->whole.point_count;
    overview->origin_count = losses->origins.count;
    overview->first_time = losses->origins.first_time;
    overview->last_time = losses->origins.last_time;
    overview->volume_share =
        summary->shape.model_count == 0
            ? bc_undefined(BASECAST_UNSUPPORTED)
            : basecast__binned_root(&losses->scored_volume, &losses->volume, 1);
    overview->weighting = losses->shape.weighting.kind;
}

basecast_status basecast_summary_describe(const basecast_summary *summary,
                                          basecast_overview *overview, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    basecast_overview found;
    basecast__summary_describe(summary, &found);
    return basecast__struct_write(overview, &found, sizeof found, "overview", error);
}
