/* Order statistics by selection, in time linear in the count.
 *
 * Both functions reorder the values, which hold no NaN. The count is at least 1. */
#ifndef BC_STATS_SELECT_H
#define BC_STATS_SELECT_H

#include <stdint.h>

/* The mean of two doubles or vectors, low <= high. It cannot overflow, it gives back equal values
 * even when they are subnormal, and it is never -0, so the order of ties does not show. */
#define BC_MIDPOINT(low, high) (0.5 * (low) + ((high)-0.5 * (high)))

/* The value that sorting would put at `rank`, from 0. It is left there, with nothing greater
 * before it and nothing less after it. */
double bc_select_rank(double *values, int64_t count, int64_t rank);

/* The middle value, or the mean of the two middle values. */
double bc_median(double *values, int64_t count);

#endif
