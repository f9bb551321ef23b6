/* The built-in families. lib/catalog/ lists them for users. */
#ifndef BC_METHODS_FAMILIES_H
#define BC_METHODS_FAMILIES_H

#include "method/method.h"

extern const bc_family basecast__naive, basecast__lag, basecast__seasonal_naive;
extern const bc_family basecast__drift, basecast__seasonal_drift;
extern const bc_family basecast__trend;
extern const bc_family basecast__expanding_mean;
extern const bc_family basecast__rolling_mean, basecast__seasonal_mean;
extern const bc_family basecast__expanding_median;
extern const bc_family basecast__rolling_median, basecast__seasonal_median;
extern const bc_family basecast__ewma, basecast__seasonal_ewma;
extern const bc_family basecast__constant;
extern const bc_family basecast__naive2, basecast__ses, basecast__holt, basecast__damped,
    basecast__theta, basecast__comb;
extern const bc_family basecast__croston, basecast__croston_sba, basecast__croston_optimized,
    basecast__tsb;
extern const bc_family basecast__adida, basecast__imapa;

/* A wrapper that trains `inner` on the latest `window` points alone. */
extern const bc_family basecast__sliding;

/* Whether a history has so many zeros that the intermittent methods suit it. */
int basecast__is_intermittent(const double *history, int64_t length, const basecast_host *host);

/* The usual longer cycle of data with this period, such as 168 for 24; 0 if there is none. */
int64_t basecast__longer_period(int64_t period);

#endif
