/* From p-values to verdicts, for one series or for a panel. */
#ifndef BC_VERDICT_DECISION_H
#define BC_VERDICT_DECISION_H

#include "summary/table_tests.h"

#include <math.h>
#include <string.h>

/* A verdict without a baseline or numbers. */
basecast_verdict basecast__no_verdict(int32_t outcome, basecast_status reason);

static inline void bc_set_skill(basecast_verdict *verdict, bc_skill skill) {
    verdict->skill = skill.value;
    verdict->skill_low = skill.low;
    verdict->skill_high = skill.high;
}

/* The larger of two statistics or p-values, or the first that is undefined. */
static inline double bc_weaker(double a, double b) {
    return isnan(a) || b <= a ? a : b;
}

/* Rules out `beats`, or finds that there is no test. */
void basecast__withhold(basecast_verdict *verdict, basecast_status reason);

/* A model that leaves out more than 5% of its forecasts may have left out the hard ones. */
static inline int bc_fills_too_many(int64_t filled_count, int64_t forecast_count) {
    return filled_count > forecast_count / 20;
}

/* With fewer, it must still win when each blank adds the loss to be expected of its worst
 * forecasts. This is what that multiplies its loss by. */
double basecast__blank_charge(int64_t filled_count, int64_t forecast_count, int64_t power);

/* Takes the p-value for `beats` with that charge, and rules out a win that rests on the blanks. */
void basecast__judge_blanks(basecast_verdict *verdict, double p_value, double significance);

/* The p-value for a model being worse than one baseline, whose index may be -1 for none. */
typedef struct bc_losing {
    int64_t baseline;
    double p_value;
} bc_losing;

/* The honest pick, the usual reference, and the baseline whose p-value is least. */
enum { BC_LOSING_PICK, BC_LOSING_REFERENCE, BC_LOSING_LEAST, BC_LOSING_CANDIDATES };

/* Sets `p_value_loses` and `loses_to`, allowing for `count` baselines. */
void basecast__judge_losing(basecast_verdict *verdict,
                            const bc_losing candidates[BC_LOSING_CANDIDATES], int64_t count);

/* Corrects the p-values of `count` models by Holm's method, sets the outcome of those that have
 * not failed, and widens undecided intervals to hold 0. A model without a p-value still counts.
 * Both scratch arrays have `count` items. */
void basecast__decide(basecast_verdict *verdicts, int64_t count, double significance,
                      double *numbers, int32_t *order);

/* Whether a verdict of `beats` needs this baseline to have been scored. */
static inline int bc_is_required(const char *name, int64_t period, int64_t window) {
    return period > 1 && (window == 0 || window >= period) && strcmp(name, "seasonal_naive") == 0;
}

#endif
