/* One pass over data for what decides how it is treated. */
#ifndef BC_STATS_SCAN_H
#define BC_STATS_SCAN_H

#include "base/cpu.h"
#include "stats/sum.h"

typedef struct bc_scan {
    int64_t missing;
    double largest; /* magnitude; infinite if a value is */
} bc_scan;

typedef struct bc_scan_kernels {
    bc_scan (*scan)(const double *values, int64_t count);
    /* Adds the observed values to `sum`, and returns how many there are. */
    int64_t (*sum)(const double *values, int64_t count, bc_sum *sum);
} bc_scan_kernels;
BC_DECLARE_KERNELS(bc_scan_kernels, basecast__scans);

static inline bc_scan bc_scan_values(const basecast_host *host, const double *values,
                                     int64_t count) {
    if (count == 0) { /* `values` may then be NULL */
        return (bc_scan){0};
    }
    return BC_KERNELS(basecast__scans, host->instruction_set)->scan(values, count);
}

/* Scans an argument called `name`, and refuses a NULL pointer, a bad count or an infinity. */
basecast_status basecast__scan_argument(const basecast_host *host, const double *values,
                                        int64_t count, const char *name, bc_scan *scan,
                                        basecast_error *error);

#endif
