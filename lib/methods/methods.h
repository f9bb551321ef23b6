/* The methods that other parts of the library refer to. api/registry.c lists them all for users. */
#ifndef BC_METHODS_METHODS_H
#define BC_METHODS_METHODS_H

#include "method/method.h"

extern const bc_family basecast__naive, basecast__seasonal_naive;
extern const bc_family basecast__rolling_mean, basecast__rolling_median;

/* Whether a history has so many zeros that the intermittent methods suit it. */
int basecast__is_intermittent(const double *history, int64_t length, const basecast_host *host);

#endif
