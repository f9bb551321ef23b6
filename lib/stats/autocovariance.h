/* Sums of lagged products, from which autocovariances and autocorrelations follow. */
#ifndef BC_STATS_AUTOCOVARIANCE_H
#define BC_STATS_AUTOCOVARIANCE_H

#include "base/cpu.h"

typedef struct bc_autocovariance_kernels {
    /* Writes x * scale less its mean to `centred`, which may be `values`, and returns that mean.
     * A missing value becomes 0, and equal values give exactly 0. At least one is present. */
    double (*centre)(const double *values, int64_t count, double scale, double *centred);
    /* sums[k] = the sum over t of x[t] * x[t - k], for k from 0 to `lags`. So the autocovariance
     * is sums[k] / count, and the autocorrelation sums[k] / sums[0]. */
    void (*lagged_products)(const double *centred, int64_t count, int64_t lags, double *sums);
} bc_autocovariance_kernels;
BC_DECLARE_KERNELS(bc_autocovariance_kernels, basecast__autocovariances);

#endif
