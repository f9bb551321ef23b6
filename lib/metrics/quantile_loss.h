/* Sums over forecasts of quantiles. A missing actual is left out, and a missing forecast of any
 * other makes the sum NaN. */
#ifndef BC_METRICS_QUANTILE_LOSS_H
#define BC_METRICS_QUANTILE_LOSS_H

#include "base/cpu.h"

typedef struct bc_quantile_kernels {
    double (*pinball)(const double *actual, const double *quantiles, int64_t count,
                      double probability);
    /* How many actuals lie within their bounds, ends included. */
    double (*inside)(const double *actual, const double *lower, const double *upper, int64_t count);
} bc_quantile_kernels;
BC_DECLARE_KERNELS(bc_quantile_kernels, basecast__quantile_losses);

#endif
