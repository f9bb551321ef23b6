/* How many values are below, at and above zero. Missing ones are in no count. */
#ifndef BC_STATS_SIGNS_H
#define BC_STATS_SIGNS_H

#include "base/cpu.h"

typedef struct bc_signs {
    int64_t negative, zero, positive;
} bc_signs;

typedef struct bc_sign_kernels {
    bc_signs (*count)(const double *values, int64_t length);
} bc_sign_kernels;
BC_DECLARE_KERNELS(bc_sign_kernels, basecast__sign_counters);

static inline bc_signs bc_count_signs(const basecast_host *host, const double *values,
                                      int64_t length) {
    return BC_KERNELS(basecast__sign_counters, host->instruction_set)->count(values, length);
}

#endif
