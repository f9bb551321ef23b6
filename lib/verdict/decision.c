#include "verdict/decision.h"

#include "base/error.h"
#include "metrics/metric.h"
#include "stats/distributions.h"

#include <math.h>

#define PICK_SHARE 0.6
#define REFERENCE_SHARE 0.2
#define COMMON_SHARE 0.2

const char *basecast_verdict_name(int32_t outcome) {
    static const char names[][13] = {"inconclusive", "beats", "loses", "failed"};
    return outcome >= 0 && outcome <= BASECAST_VERDICT_FAILED ? names[outcome] : "unknown";
}

basecast_verdict basecast__no_verdict(int32_t outcome, basecast_status reason) {
    const double none = bc_undefined(reason);
    return (basecast_verdict){.size = sizeof(basecast_verdict),
                              .outcome = outcome,
                              .reason = reason,
                              .baseline = -1,
                              .skill = none,
                              .skill_low = none,
                              .skill_high = none,
                              .p_value = none,
                              .p_value_loses = none,
                              .score = none,
                              .baseline_score = none,
                              .total_baseline = -1,
                              .total_skill = none,
                              .loses_to = -1};
}

void basecast__withhold(basecast_verdict *verdict, basecast_status reason) {
    verdict->reason = reason;
    verdict->p_value = bc_undefined(reason);
}

/* If the sizes of errors are exponential, the worst share q of them have 1 - log q times the mean
 * size, and ((1 - log q)^2 + 1) / 2 times the mean square. */
double basecast__blank_charge(int64_t filled_count, int64_t forecast_count, int64_t power) {
    const double share = (double)filled_count / (double)forecast_count;
    const double size = 1 - log(share);
    return 1 + share * (power == 2 ? (size * size + 1) / 2 : size);
}

void basecast__judge_blanks(basecast_verdict *verdict, double p_value, double significance) {
    if (verdict->p_value < significance && !(p_value < significance)) {
        basecast__withhold(verdict, BASECAST_FAILED);
    } else if (p_value > verdict->p_value) {
        verdict->p_value = p_value;
    }
}

/* Bonferroni's correction with unequal shares. The pick and the reference were named without seeing
 * the test span, and are the likeliest to win, so they get most of the level. */
void basecast__judge_losing(basecast_verdict *verdict,
                            const bc_losing candidates[BC_LOSING_CANDIDATES], int64_t count) {
    const int64_t pick = candidates[BC_LOSING_PICK].baseline;
    const int64_t reference = candidates[BC_LOSING_REFERENCE].baseline;
    const double all = COMMON_SHARE + (pick >= 0) * PICK_SHARE + (reference >= 0) * REFERENCE_SHARE;
    verdict->p_value_loses = candidates[BC_LOSING_LEAST].p_value;
    verdict->loses_to = -1;
    for (const bc_losing *one = candidates; one < candidates + BC_LOSING_CANDIDATES; one++) {
        const double share = COMMON_SHARE / (double)count + (one->baseline == pick) * PICK_SHARE +
                             (one->baseline == reference) * REFERENCE_SHARE;
        const double p = one->p_value * all / share;
        if (one->baseline >= 0 && !isnan(p) &&
            (verdict->loses_to < 0 || p < verdict->p_value_loses)) {
            verdict->p_value_loses = fmin(p, 1);
            verdict->loses_to = one->baseline;
        }
    }
}

/* The i-th smallest of n is multiplied by n + 1 - i, and the order is kept. */
static void correct_by_holm(double *p_values, int64_t count, int32_t *order) {
    basecast__rank(p_values, count, order);
    double largest = 0;
    for (int64_t i = 0; i < count && !isnan(p_values[order[i]]); i++) {
        largest = fmax(largest, fmin(1, (double)(count - i) * p_values[order[i]]));
        p_values[order[i]] = largest;
    }
}

/* The interval knows only the toughest baseline, and not the skewness or the other models. Where it
 * excludes 0 although the verdict is undecided, its end nearer to 0 moves past 0: the further, the
 * larger the p-value. An interval is never narrowed. */
static void widen_to_zero(basecast_verdict *verdict, double significance) {
    const double sign = verdict->skill > 0 ? 1 : -1;
    const double p_value = sign > 0 ? verdict->p_value : verdict->p_value_loses;
    double *end = sign > 0 ? &verdict->skill_low : &verdict->skill_high;
    if (verdict->outcome != BASECAST_VERDICT_INCONCLUSIVE || isunordered(p_value, *end) ||
        sign * *end <= 0 || verdict->reason == BASECAST_WEIGHTS_DISAGREE) {
        return;
    }
    const double found = basecast__normal_quantile(fmin(p_value, 0.5));
    const double needed = basecast__normal_quantile(significance / 2);
    const double reach = fmin(fabs(verdict->skill - *end), 1);
    *end = sign * reach * (found / needed - 1);
}

void basecast__decide(basecast_verdict *verdicts, int64_t count, double significance,
                      double *numbers, int32_t *order) {
    for (int side = 0; count > 1 && side < 2; side++) {
        for (int64_t m = 0; m < count; m++) {
            numbers[m] = side == 0 ? verdicts[m].p_value : verdicts[m].p_value_loses;
        }
        correct_by_holm(numbers, count, order);
        for (int64_t m = 0; m < count; m++) {
            *(side == 0 ? &verdicts[m].p_value : &verdicts[m].p_value_loses) = numbers[m];
        }
    }
    for (int64_t m = 0; m < count; m++) {
        basecast_verdict *verdict = &verdicts[m];
        if (verdict->p_value_loses < significance) {
            verdict->outcome = BASECAST_VERDICT_LOSES;
            verdict->reason = BASECAST_OK;
        } else {
            verdict->loses_to = -1;
            if (verdict->p_value < significance) {
                verdict->outcome = BASECAST_VERDICT_BEATS;
            }
        }
        if (verdict->reason == BASECAST_OK && verdict->baseline_score == 0) {
            verdict->reason = BASECAST_ZERO_SCALE;
        }
        widen_to_zero(verdict, significance);
    }
}
