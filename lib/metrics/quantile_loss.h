/* Sums over forecasts of quantiles. A missing actual is left out, and a missing forecast of any
 * other makes the sum NaN. */
#ifndef BC_METRICS_QUANTILE_LOSS_H
#define BC_METRICS_QUANTILE_LOSS_H

#include "base/cpu.h"

/* An actual that is outside an interval by at most this share of its width is covered. Counts often
 * fall on a bound that was made of earlier counts, and rounding must not decide those. */
#define BC_COVERAGE_SLACK 0x1p-36

static inline int bc_is_covered(double lower, double actual, double upper) {
    const double slack = (upper - lower) * BC_COVERAGE_SLACK;
    return lower - actual <= slack && actual - upper <= slack;
}

typedef struct bc_interval_sums {
    double covered; /* a count */
    double widths;
    double outside; /* the actuals' distances from their intervals */
} bc_interval_sums;

typedef struct bc_quantile_kernels {
    double (*pinball)(const double *actual, const double *quantiles, int64_t count,
                      double probability);
    bc_interval_sums (*intervals)(const double *actual, const double *lower, const double *upper,
                                  int64_t count);
} bc_quantile_kernels;
BC_DECLARE_KERNELS(bc_quantile_kernels, basecast__quantile_losses);

#endif
