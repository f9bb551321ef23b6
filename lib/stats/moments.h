/* Sums over a series that fits decide by, so they have the same bits on every instruction set. They
 * are plain sums, for values that were scaled to be near 1. Missing values are left out. */
#ifndef BC_STATS_MOMENTS_H
#define BC_STATS_MOMENTS_H

#include "base/cpu.h"

#include <math.h>

typedef struct bc_series_moments {
    double count, total;
    double sizes, squares; /* the sums of |x| and of x^2 */
    double low, high;      /* infinite if the count is 0 */
} bc_series_moments;

/* A least-squares line. */
typedef struct bc_line {
    double start; /* one step before the first value */
    double slope;
} bc_line;

typedef struct bc_moment_kernels {
    /* Of x = values - others - offset, where |x| is at most `limit`. `others` may be NULL. */
    void (*moments)(const double *values, const double *others, int64_t count, double offset,
                    double limit, bc_series_moments *moments);
    bc_line (*line)(const double *values, int64_t count, double scale, double centre);
} bc_moment_kernels;
BC_DECLARE_KERNELS(bc_moment_kernels, basecast__moments);

static inline bc_series_moments bc_moments_within(const basecast_host *host, const double *values,
                                                  const double *others, int64_t count,
                                                  double offset, double limit) {
    bc_series_moments moments;
    BC_KERNELS(basecast__moments, host->instruction_set)
        ->moments(values, others, count, offset, limit, &moments);
    return moments;
}

static inline bc_series_moments bc_moments_of(const basecast_host *host, const double *values,
                                              int64_t count) {
    return bc_moments_within(host, values, NULL, count, 0, INFINITY);
}

static inline bc_series_moments bc_moments_between(const basecast_host *host, const double *values,
                                                   const double *others, int64_t count) {
    return bc_moments_within(host, values, others, count, 0, INFINITY);
}

/* The line through values * scale - centre. A centre near the values keeps a large offset from
 * swamping the sums. The slope is NaN unless two values are observed. */
static inline bc_line bc_line_through(const basecast_host *host, const double *values,
                                      int64_t count, double scale, double centre) {
    return BC_KERNELS(basecast__moments, host->instruction_set)->line(values, count, scale, centre);
}

#endif
