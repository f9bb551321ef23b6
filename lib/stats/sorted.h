/* Short sorted arrays, kept without branches. +inf fills the places after their values. */
#ifndef BC_STATS_SORTED_H
#define BC_STATS_SORTED_H

#include "base/cpu.h"
#include "stats/select.h"

/* Past this count, a bc_middle is faster. */
enum { BC_MAX_SORTED = 224 };

/* The places that an array of `count` values needs: whole vectors, and one more. */
#define BC_SORTED_SIZE(count) (((count) + 2 * BC_MAX_LANES - 1) & -BC_MAX_LANES)

/* Where a number stands among some values. */
typedef struct bc_standing {
    int64_t below, at_most; /* counts of values */
    double before, after;   /* the nearest value on each side; infinite if there is none */
} bc_standing;

typedef struct bc_sorted_kernels {
    int64_t most_sorted; /* BC_MAX_SORTED, or less for narrow vectors */

    /* Sorts finite values into `size` places. The time is quadratic. `values` must have room for
     * `size` items too, and is overwritten past `count`. */
    void (*sort)(double *values, int64_t count, double *sorted, int64_t size);

    /* Takes out one value that is there and puts in another, within the first `count` places.
     * NaN stands for no value. */
    void (*replace)(double *sorted, int64_t count, double leaving, double entering);
    /* The values are in any order and may be NaN. They fill whole vectors of BC_MAX_LANES. */
    void (*locate)(const double *values, int64_t count, double number, bc_standing *standing);
} bc_sorted_kernels;
BC_DECLARE_KERNELS(bc_sorted_kernels, basecast__sorteds);

static inline double bc_sorted_median(const double *sorted, int64_t count) {
    return BC_MIDPOINT(sorted[(count - 1) >> 1], sorted[count >> 1]);
}

#endif
