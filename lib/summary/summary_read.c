/* What a summary says: means, ranks, standings, and the verdict on a whole panel. */
#include "summary/summary.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/traps.h"
#include "stats/distributions.h"
#include "verdict/decision.h"

#include <inttypes.h>
#include <math.h>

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

static basecast_status check_index(const char *name, int64_t index, int64_t count,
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

static double mean_of(const bc_summary_method *method, int64_t metric) {
    return scored_count(method, metric) == 0 ? bc_undefined(BASECAST_EMPTY)
                                             : basecast__exact_mean(&method->sums[metric]);
}

basecast_status basecast_summary_means(const basecast_summary *summary, int64_t metric,
                                       double *means, int64_t *counts, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(means, error);
    BC_TRY(check_index("metric", metric, summary->shape.metric_count, error));
    for (int64_t m = 0; m < summary->shape.method_count; m++) {
        means[m] = mean_of(&summary->methods[m], metric);
        if (counts != NULL) {
            counts[m] = scored_count(&summary->methods[m], metric);
        }
    }
    return BASECAST_OK;
}

basecast_status basecast_summary_rank(const basecast_summary *summary, int32_t *order,
                                      int64_t count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    const bc_summary_method *methods = summary->methods;
    const int64_t total = summary->shape.method_count;
    double *badness = NULL;
    BC_TRY(basecast__ranking_open(&summary->host, total, order, count, &badness, error));
    for (int64_t m = 0; m < total; m++) {
        badness[m] = basecast__metric_badness(&summary->metrics[0].metric, mean_of(&methods[m], 0));
    }
    int32_t *all = (int32_t *)(badness + total);
    basecast__rank(badness, total, all);
    for (int64_t i = 1; i < total; i++) {
        const int32_t moving = all[i];
        int64_t place = i;
        for (; place > 0 &&
               scored_count(&methods[all[place - 1]], 0) < scored_count(&methods[moving], 0);
             place--) {
            all[place] = all[place - 1];
        }
        all[place] = moving;
    }
    memcpy(order, all, (size_t)count * sizeof *order);
    basecast__release(&summary->host, badness);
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

basecast_status basecast_summary_standing(const basecast_summary *summary, int64_t method,
                                          basecast_standing *standing, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_TRY(check_index("method", method, summary->shape.method_count, error));
    static const bc_contrast unscored;
    const bc_contrast *contrast = scored_count(&summary->methods[method], 0) == 0
                                      ? &unscored
                                      : &summary->methods[method].standing;
    bc_ratios ratios;
    basecast__contrast_read(contrast, &ratios);
    basecast_standing found = {
        .count = ratios.count,
        .left_out = summary->series_count - ratios.count,
        .win_rate = contrast->contests == 0 ? bc_undefined(BASECAST_EMPTY)
                                            : (double)(contrast->contests + contrast->margin) /
                                                  (double)(2 * contrast->contests),
        .owa = owa(summary, method),
        .fallbacks = summary->methods[method].fallbacks,
    };
    basecast__ratios_skill(&ratios, summary->significance,
                           (uint64_t)summary->settings[BC_SETTING_SEED], &found.skill,
                           &found.skill_low, &found.skill_high);
    return basecast__struct_write(standing, &found, sizeof found, "standing", error);
}

/* Series without a ratio must not flatter a model. If there are any, it also has to win more series
 * than it loses, and those that it failed on count as lost. */
static double p_of_beating(const bc_contrast *contrast, const bc_ratios *ratios) {
    const int is_partial = contrast->forfeits > 0 || contrast->contests > ratios->count;
    if (is_partial && ratios->mean < 0 && contrast->margin <= contrast->forfeits) {
        return bc_undefined(contrast->forfeits > 0 ? BASECAST_FAILED : BASECAST_ZERO_SCALE);
    }
    const double p = basecast__ratios_test(ratios, -1);
    if (isnan(p) || (contrast->forfeits == 0 && contrast->margin > 0)) {
        return p;
    }
    /* The model may have left out its worst series, or owe its lead to a few huge ratios. Then the
     * sign test, in which a series that it failed on is lost, must pass too. */
    const double series = (double)(contrast->contests + contrast->forfeits);
    const double lead = (double)(contrast->margin - contrast->forfeits - 1);
    return fmax(p, basecast__normal_tail(lead / sqrt(series)));
}

/* The verdict before Holm's correction, and without the skill. */
static basecast_verdict judge(const basecast_summary *summary, int64_t model) {
    const int64_t baselines = bc_summary_baselines(summary);
    int64_t most_contests = 0;
    int has_forfeits = 0;
    for (int64_t b = 0; b < baselines; b++) {
        most_contests = bc_max(most_contests, summary->methods[b].contrasts[model].contests);
        has_forfeits |= summary->methods[b].contrasts[model].forfeits > 0;
    }
    if (most_contests == 0) {
        return basecast__no_verdict(BASECAST_VERDICT_FAILED,
                                    has_forfeits ? BASECAST_FAILED : BASECAST_EMPTY);
    }
    basecast_verdict verdict = basecast__no_verdict(BASECAST_VERDICT_INCONCLUSIVE, BASECAST_EMPTY);
    verdict.p_value = 0;
    double toughest = NAN;
    int64_t taking_part = 0;
    bc_ratios ratios;
    for (int64_t b = 0; b < baselines; b++) {
        /* A method that serves only a few of the series is no baseline for the panel. */
        const bc_contrast *contrast = &summary->methods[b].contrasts[model];
        if (2 * contrast->contests < most_contests) {
            if (bc_is_seasonal_naive(summary->methods[b].name) &&
                bc_season_counts(summary->settings[BC_SETTING_PERIOD],
                                 summary->settings[BC_SETTING_WINDOW])) {
                verdict.p_value = bc_undefined(BASECAST_TOO_SHORT);
            }
            continue;
        }
        taking_part++;
        basecast__contrast_read(contrast, &ratios);
        const double p = p_of_beating(contrast, &ratios);
        verdict.p_value = isnan(verdict.p_value) || p <= verdict.p_value ? verdict.p_value : p;
        if (verdict.baseline < 0 || ratios.mean > toughest + 1e-12 ||
            (isnan(toughest) && ratios.count > 0)) {
            toughest = ratios.mean;
            verdict.baseline = b;
            verdict.count = ratios.count;
        }
    }
    verdict.reason = basecast_reason(verdict.p_value);
    /* Without honest picks the toughest baseline stands in, as it does for one series. */
    const bc_contrast *picks = summary->methods[baselines + model].contrasts;
    const int has_picks = 2 * picks->contests >= most_contests;
    const bc_contrast *against =
        has_picks ? picks : &summary->methods[verdict.baseline].contrasts[model];
    basecast__contrast_read(against, &ratios);
    const double found = basecast__ratios_test(&ratios, 1);
    /* A few huge ratios cannot make a loser of a model that wins most series. */
    const double p = against->margin > against->forfeits && found < 0.5 ? 0.5 : found;
    verdict.p_value_loses = has_picks || isnan(p) ? p : fmin(1, p * (double)taking_part);
    return verdict;
}

int64_t basecast_summary_model_count(const basecast_summary *summary) {
    return summary == NULL ? 0 : summary->shape.model_count;
}

basecast_status basecast_summary_verdict(const basecast_summary *summary, int64_t model,
                                         basecast_verdict *verdict, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    const int64_t count = summary->shape.model_count;
    if (count == 0) {
        return BC_INVALID(error, "the summary has no verdicts: it is not from a comparison");
    }
    BC_TRY(check_index("model", model, count, error));
    basecast_verdict *verdicts = basecast__allocate(
        &summary->host, count, sizeof *verdicts + sizeof(double) + sizeof(int32_t));
    if (verdicts == NULL) {
        return BC_NO_MEMORY(error);
    }
    for (int64_t m = 0; m < count; m++) {
        verdicts[m] = judge(summary, m);
    }
    double *numbers = (double *)(verdicts + count);
    basecast__decide(verdicts, count, summary->significance, numbers, (int32_t *)(numbers + count));
    basecast_verdict found = verdicts[model];
    basecast__release(&summary->host, verdicts);

    found.left_out = summary->series_count - found.count;
    if (found.baseline >= 0) {
        bc_ratios ratios;
        basecast__contrast_read(&summary->methods[found.baseline].contrasts[model], &ratios);
        basecast__ratios_skill(&ratios, summary->significance,
                               (uint64_t)summary->settings[BC_SETTING_SEED], &found.skill,
                               &found.skill_low, &found.skill_high);
    }
    return basecast__struct_write(verdict, &found, sizeof found, "verdict", error);
}
