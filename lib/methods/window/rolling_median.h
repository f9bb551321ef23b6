/* The two ways to the medians of a block of windows. Both put alternate +inf and -inf in the place
 * of missing values, which moves the middle of a window by at most half a rank. */
#ifndef BC_METHODS_WINDOW_ROLLING_MEDIAN_H
#define BC_METHODS_WINDOW_ROLLING_MEDIAN_H

#include "base/cpu.h"
#include "methods/window/window.h"

enum {
    BC_MAX_INSERTED = 24, /* the widest window of the insertion network */
    BC_MAX_TILED = 16382  /* past this, the tiles' memory outgrows the caches */
};

typedef struct bc_median_kernels {
    bc_window_statistic *medians;
} bc_median_kernels;

/* All the windows of the block at once. */
BC_DECLARE_KERNELS(bc_median_kernels, basecast__medians_by_insertion);

/* One window after another, each of at least 8. */
BC_DECLARE_KERNELS(bc_median_kernels, basecast__medians_by_tiles);

#endif
