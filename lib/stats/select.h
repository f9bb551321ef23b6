/* Order statistics by selection, in time linear in the count.
 *
 * The functions reorder the values, which hold no NaN. The count is at least 1. */
#ifndef BC_STATS_SELECT_H
#define BC_STATS_SELECT_H

#include <stdint.h>

/* The mean of two doubles or vectors, low <= high. It cannot overflow, it gives back equal values
 * even when they are subnormal, and it is never -0, so the order of ties does not show. */
#define BC_MIDPOINT(low, high) (0.5 * (low) + ((high)-0.5 * (high)))

/* The value that sorting would put at `rank`, from 0. It is left there, with nothing greater
 * before it and nothing less after it. */
double basecast__select_rank(double *values, int64_t count, int64_t rank);

/* The middle value, or the mean of the two middle values. */
double basecast__median(double *values, int64_t count);

/* Moves the lowest values to the front, about a third and at least one but at most 7 in 8 of them,
 * and counts them. `*bound` separates them from the rest. The count is at least 9. */
int64_t basecast__split_low(double *values, int64_t count, double *bound);

/* Sorts without branches, in quadratic time. The count may be 0. */
void basecast__sort_short(double *values, int64_t count);

#endif
