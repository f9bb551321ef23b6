/* The median of a large, changing set, in amortised logarithmic time.
 *
 * Each half of the set is a queue with the value nearest the median in front. A removed value is
 * only noted in a second queue, and both copies go when they reach the front. */
#ifndef BC_STATS_MIDDLE_H
#define BC_STATS_MIDDLE_H

#include "stats/queue.h"

/* It holds no pointer: each call is given the same `store`, which may move between calls. */
typedef struct bc_middle {
    int64_t max_removed;
    int64_t imbalance; /* the count above less the count below: 0 or 1 between calls */
    bc_queue held[2];
    bc_queue removed[2];
} bc_middle;

/* Doubles in the store of at most `max_values` at a time, of which `max_removed` may be removed
 * before the set is built again. */
int64_t basecast__middle_store_size(int64_t max_values, int64_t max_removed);

/* Makes the set of the first `count` items of the store, in linear time. No value is NaN. */
void basecast__middle_build(bc_middle *middle, double *store, int64_t count, int64_t max_values,
                            int64_t max_removed);

void basecast__middle_add(bc_middle *middle, double *store, double value);

/* The value must be in the set, and bc_middle_is_worn() must be 0. */
void basecast__middle_remove(bc_middle *middle, double *store, double value);

/* Whether so many values wait in `removed` that the set must be built again. */
static inline int bc_middle_is_worn(const bc_middle *middle) {
    return bc_queue_count(&middle->removed[0]) + bc_queue_count(&middle->removed[1]) >=
           middle->max_removed;
}

/* `otherwise` if the set is empty. */
double basecast__middle_median(const bc_middle *middle, const double *store, double otherwise);

/* Adds each value that is not NaN, and writes the median after each. */
void basecast__middle_trace(bc_middle *middle, double *store, const double *values, int64_t count,
                            double *medians, double otherwise);

/* Copies the values at every `stride` that are not NaN, and counts them. `present` needs room for
 * `count` items. */
int64_t basecast__copy_present(const double *values, int64_t count, int64_t stride,
                               double *present);

#endif
