/* The search for the cycles of a series. */
#ifndef BC_STATS_PERIOD_H
#define BC_STATS_PERIOD_H

#include "base/cpu.h"
#include "base/memory.h"

/* The search looks at this many of the latest points. */
enum { BC_SEARCHED_POINTS = 1 << 17 };

/* Sets `*found` to the main cycle if `known` is 1, and otherwise to a cycle at least twice as long
 * as `known` in what that one leaves; to 0 if there is none. Returns 0 for lack of memory. The
 * values may have holes, and their squares do not overflow. */
int basecast__find_cycle(const double *values, int64_t count, int64_t known, int64_t *found,
                         bc_arena *arena, const basecast_host *host);

enum { BC_LAG_BLOCK = 4 * BC_MAX_LANES };

typedef struct bc_period_kernels {
    /* sums[k] = the sum over t of x[t] * x[t + k], for k below `count` rounded up to BC_LAG_BLOCK.
     * That many zeros follow the values. Every instruction set gives the same bits. */
    void (*all_lagged_products)(const double *x, int64_t count, double *sums);
} bc_period_kernels;
BC_DECLARE_KERNELS(bc_period_kernels, basecast__periods);

#endif
