/* The median of a large, changing set, in logarithmic time.
 *
 * The values nearest the median lie sorted between two heaps, so a median that only wanders
 * seldom disturbs the heaps. A value that is removed from a heap is only noted in a second heap,
 * and both copies go when they reach the top. */
#ifndef BC_STATS_MIDDLE_H
#define BC_STATS_MIDDLE_H

#include <stdint.h>

enum { BC_MIDDLE_BAND = 32 };

/* It holds no pointer: each call is given the same `store`, which may move between calls. */
typedef struct bc_middle {
    int64_t most_removed;
    int64_t room;       /* of each side's heap */
    int64_t held[2];    /* in the heap below the band and in the one above it */
    int64_t removed[2]; /* of those */
    uint64_t first;     /* of the band, which is a ring */
    int64_t band_count;
    double band[BC_MIDDLE_BAND];
} bc_middle;

/* Doubles in the store of at most `most_values` at a time, of which `most_removed` may be removed
 * before the set is built again. */
int64_t bc_middle_store_size(int64_t most_values, int64_t most_removed);

/* Makes the set of the first `count` items of the store, in linear time. No value is NaN. */
void bc_middle_build(bc_middle *middle, double *store, int64_t count, int64_t most_values,
                     int64_t most_removed);

void bc_middle_add(bc_middle *middle, double *store, double value);

/* The value must be in the set, and the set must not be worn. */
void bc_middle_remove(bc_middle *middle, double *store, double value);

static inline int bc_middle_is_worn(const bc_middle *middle) {
    return middle->removed[0] + middle->removed[1] >= middle->most_removed;
}

/* `otherwise` if the set is empty. */
double bc_middle_median(const bc_middle *middle, double otherwise);

/* Adds each value that is not NaN, and writes the median after each. */
void bc_middle_trace(bc_middle *middle, double *store, const double *values, int64_t count,
                     double *medians, double otherwise);

/* Copies the values at every `stride` that are not NaN, and counts them. `present` needs room for
 * `count` items. */
int64_t bc_copy_present(const double *values, int64_t count, int64_t stride, double *present);

#endif
