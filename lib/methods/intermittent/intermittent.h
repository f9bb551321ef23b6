/* What the methods for intermittent demand share. */
#ifndef BC_METHODS_INTERMITTENT_INTERMITTENT_H
#define BC_METHODS_INTERMITTENT_INTERMITTENT_H

#include "method/method.h"

/* Smooths values with the best weight from 0.1 to 0.3, for their last level and 1 - alpha. With no
 * values it changes neither. `scratch` holds `count` numbers, or BC_FITTED_POINTS if that is less.
 */
void basecast__fit_demand(const double *values, int64_t count, double *scratch,
                          const basecast_host *host, double *level, double *keep);

#endif
