/* Means of windows, for a block of times at once. */
#ifndef BC_METHODS_WINDOW_ROLLING_MEAN_H
#define BC_METHODS_WINDOW_ROLLING_MEAN_H

#include "base/cpu.h"
#include "methods/window/window.h"

/* A long sum moves what it has to a second sum after this many terms, to keep rounding small. */
enum { BC_PLAIN_TERMS = 128 };

typedef struct bc_mean_kernels {
    bc_window_statistic *means;
} bc_mean_kernels;
BC_DECLARE_KERNELS(bc_mean_kernels, basecast__means);

#endif
