/* Short sorted arrays, kept without branches. +inf fills them up to a multiple of BC_MOST_LANES. */
#ifndef BC_STATS_SORTED_H
#define BC_STATS_SORTED_H

#include "base/cpu.h"
#include "stats/select.h"

typedef struct bc_sorted_kernels {
    /* Sorts finite values into `size` places. The time is quadratic. `values` must have room for
     * `size` items too, and is overwritten past `count`. */
    void (*sort)(double *values, int64_t count, double *sorted, int64_t size);

    /* Takes out one value that is there and puts in another, within the first `size` places.
     * NaN stands for no value. */
    void (*replace)(double *sorted, int64_t size, double leaving, double entering);
} bc_sorted_kernels;
BC_DECLARE_KERNELS(bc_sorted_kernels, bc_sorteds);

static inline double bc_sorted_median(const double *sorted, int64_t count) {
    return BC_MIDPOINT(sorted[(count - 1) >> 1], sorted[count >> 1]);
}

#endif
