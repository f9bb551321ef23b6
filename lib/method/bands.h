/* Writes quantiles around points, with the steps in the lanes. */
#ifndef BC_METHOD_BANDS_H
#define BC_METHOD_BANDS_H

#include "base/cpu.h"

/* A caller works through this many steps, and this many probabilities, at a time. */
enum { BC_BAND_STEPS = 128, BC_BAND_ROWS = 16 };

/* quantile(row, s) = points[s] + multiples[row] * sizes[s] * (1 + widenings[row] * overlaps[s])
 *
 * A point that is NaN is copied. Several origins may share the widths of up to BC_BAND_STEPS steps;
 * each one's points and quantiles then lie `origin_stride` after the last's. */
typedef struct bc_bands {
    const double *points, *sizes;
    const double *overlaps; /* NULL for none, and then `widenings` is not read */
    int64_t steps;
    int64_t origins, origin_stride;
    int64_t row_count;
    double multiples[BC_BAND_ROWS], widenings[BC_BAND_ROWS];
    int has_floor; /* no quantile is below 0, or below a point that is */
} bc_bands;

typedef struct bc_band_kernels {
    /* `sizes` may be the last of the rows. */
    void (*write)(const bc_bands *bands, double *rows, int64_t stride);
} bc_band_kernels;
BC_DECLARE_KERNELS(bc_band_kernels, basecast__bands);

#endif
