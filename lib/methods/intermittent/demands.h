/* The demands of a sparse series, gathered for Croston's method. */
#ifndef BC_METHODS_INTERMITTENT_DEMANDS_H
#define BC_METHODS_INTERMITTENT_DEMANDS_H

#include "base/cpu.h"

/* A demand is an observed value that is not 0. Its gap counts the observed periods since the one
 * before, and it has a size if it is positive. */
typedef struct bc_demands {
    double *sizes, *gaps;
    int64_t size_count, gap_count;
} bc_demands;

typedef struct bc_demand_kernels {
    /* `waited` carries the periods since the last demand. `room` holds twice `count` numbers. */
    bc_demands (*gather)(const double *values, int64_t count, int64_t *waited, double *room);
} bc_demand_kernels;
BC_DECLARE_KERNELS(bc_demand_kernels, basecast__demands);

#endif
