/* Logarithms and square roots of many values at once, with the same bits on every instruction set.
 */
#ifndef BC_STATS_LOGARITHM_H
#define BC_STATS_LOGARITHM_H

#include "base/cpu.h"

typedef struct bc_logarithm_kernels {
    /* The values are positive, normal and finite. The error is a few units in the last place. */
    void (*logs)(const double *values, int64_t count, double *logs);
    void (*roots)(const double *values, int64_t count, double *roots);
} bc_logarithm_kernels;
BC_DECLARE_KERNELS(bc_logarithm_kernels, basecast__logarithms);

#endif
