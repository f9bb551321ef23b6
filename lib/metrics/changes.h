/* The sums behind the scale of a short history. */
#ifndef BC_METRICS_CHANGES_H
#define BC_METRICS_CHANGES_H

#include "base/cpu.h"
#include "stats/sum.h"

/* Plain sums over the changes whose two values are both observed. */
typedef struct bc_change_sums {
    double absolute, squares;
    int64_t count;
} bc_change_sums;

static inline int bc_changes_are_in_range(const bc_change_sums *sums) {
    return sums->squares >= BC_SQUARES_MIN && sums->squares <= BC_SQUARES_MAX;
}

typedef struct bc_change_kernels {
    /* Of later[i] - earlier[i]. */
    bc_change_sums (*sum)(const double *earlier, const double *later, int64_t count, int has_holes);
} bc_change_kernels;
BC_DECLARE_KERNELS(bc_change_kernels, basecast__changes);

#endif
