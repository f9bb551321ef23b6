#include "verdict/decision.h"

#include "base/error.h"
#include "metrics/metric.h"

#include <math.h>

const char *basecast_verdict_name(int32_t outcome) {
    static const char names[][13] = {"inconclusive", "beats", "loses", "failed"};
    return outcome >= 0 && outcome <= BASECAST_VERDICT_FAILED ? names[outcome] : "unknown";
}

basecast_verdict basecast__no_verdict(int32_t outcome, basecast_status reason) {
    const double none = bc_undefined(reason);
    return (basecast_verdict){
        sizeof(basecast_verdict), outcome, reason, -1, 0, 0, none, none, none, none, none};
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
        } else if (verdict->p_value < significance) {
            verdict->outcome = BASECAST_VERDICT_BEATS;
        }
    }
}

static double skill_of(double log_ratio) {
    if (isnan(log_ratio)) {
        return log_ratio;
    }
    const double skill = 0 - expm1(log_ratio);
    return isinf(skill) ? bc_undefined(BASECAST_OUT_OF_RANGE) : skill;
}

void basecast__set_skill(double log_ratio, double log_low, double log_high, double *skill,
                         double *low, double *high) {
    *skill = skill_of(log_ratio);
    *low = skill_of(log_high);
    *high = skill_of(log_low);
}
