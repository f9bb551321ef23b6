/* The built-in families. lib/catalog/ lists them for users. */
#ifndef BC_METHODS_FAMILIES_H
#define BC_METHODS_FAMILIES_H

#include "methods/method.h"

extern const bc_family bc_naive, bc_lag, bc_seasonal_naive;
extern const bc_family bc_drift, bc_seasonal_drift;
extern const bc_family bc_trend;
extern const bc_family bc_expanding_mean;
extern const bc_family bc_rolling_mean, bc_seasonal_mean;
extern const bc_family bc_expanding_median;
extern const bc_family bc_rolling_median, bc_seasonal_median;
extern const bc_family bc_ewma, bc_seasonal_ewma;
extern const bc_family bc_constant;
extern const bc_family bc_naive2, bc_ses, bc_holt, bc_damped, bc_theta, bc_comb;
extern const bc_family bc_croston, bc_croston_sba, bc_croston_optimized, bc_tsb;
extern const bc_family bc_adida, bc_imapa;

/* A wrapper that trains `inner` on the latest `window` points alone. */
extern const bc_family bc_sliding;

/* Whether a history has so many zeros that the intermittent methods suit it. */
int bc_is_intermittent(const double *history, int64_t length, const basecast_host *host);

/* The usual longer cycle of data with this period, such as 168 for 24; 0 if there is none. */
int64_t bc_longer_period(int64_t period);

#endif
