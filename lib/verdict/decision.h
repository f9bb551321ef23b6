/* From p-values to verdicts, for one series or for a panel. */
#ifndef BC_VERDICT_DECISION_H
#define BC_VERDICT_DECISION_H

#include "methods/methods.h"

#include <string.h>

/* A verdict without a baseline or numbers. */
basecast_verdict basecast__no_verdict(int32_t outcome, basecast_status reason);

/* Corrects the p-values of `count` models by Holm's method, and sets the outcome of those that have
 * not failed. A model without a p-value still counts. Both scratch arrays have `count` items. */
void basecast__decide(basecast_verdict *verdicts, int64_t count, double significance,
                      double *numbers, int32_t *order);

/* Sets the skill and its interval from logarithms of the model's score over the baseline's. */
void basecast__set_skill(double log_ratio, double log_low, double log_high, double *skill,
                         double *low, double *high);

/* Whether a verdict of `beats` needs seasonal_naive to have been scored, if it was asked for. */
static inline int bc_season_counts(int64_t period, int64_t window) {
    return period > 1 && (window == 0 || window >= period);
}

static inline int bc_is_seasonal_naive(const char *name) {
    return strcmp(name, basecast__seasonal_naive.signature) == 0;
}

#endif
