#include "verdict/decision.h"

#include "base/error.h"
#include "metrics/metric.h"

#include <math.h>

#define PICK_SHARE 0.8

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

/* Bonferroni's correction with unequal shares. The pick was made without seeing the test span, and
 * is the likeliest to win, so it gets most of the level; the other baselines share the rest. */
void basecast__judge_losing(basecast_verdict *verdict, bc_losing least, bc_losing pick,
                            int64_t count) {
    const int has_pick = pick.baseline >= 0 && count > 1;
    least.p_value *= has_pick ? (double)(count - 1) / (1 - PICK_SHARE) : (double)count;
    pick.p_value /= PICK_SHARE;
    const bc_losing found = has_pick && pick.p_value < least.p_value ? pick : least;
    verdict->p_value_loses = found.p_value > 1 ? 1 : found.p_value;
    verdict->loses_to = found.baseline;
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
            continue;
        }
        verdict->loses_to = -1;
        if (verdict->p_value < significance) {
            verdict->outcome = BASECAST_VERDICT_BEATS;
        }
    }
}
