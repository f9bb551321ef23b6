/* Sorting networks on arrays of vectors: each lane is sorted by itself, in a time that does not
 * depend on the values. Counts are powers of two, and no value is NaN. */
#ifndef BC_STATS_NETWORK_H
#define BC_STATS_NETWORK_H

#include "simd/vector.h"

/* Before a loop whose count is a constant, so that its arrays can live in registers. */
#ifdef __clang__
#define BC_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define BC_UNROLLED _Pragma("GCC unroll 32")
#endif

/* The most vectors that are ordered in registers at once. */
enum { BC_RUN = 8 };

BC_INLINE void bc_order(bc_vec *low, bc_vec *high) {
    const bc_vec least = bc_lesser(*low, *high);
    *high = bc_other(*high, *low, least);
    *low = least;
}

/* Sorts a bitonic sequence (one that rises and then falls, or a rotation of one) whose count is a
 * constant up to BC_RUN. */
BC_INLINE void bc_sort_short_bitonic(bc_vec *v, int count) {
    BC_UNROLLED
    for (int stage = 1; stage <= 3; stage++) {
        const int gap = BC_RUN >> stage;
        BC_UNROLLED
        for (int i = 0; i < BC_RUN; i++) {
            if ((i & gap) == 0 && i + gap < count) {
                bc_order(v + i, v + i + gap);
            }
        }
    }
}

BC_INLINE void bc_sort_four(bc_vec *v) {
    bc_order(v, v + 1);
    bc_order(v + 2, v + 3);
    bc_order(v, v + 2);
    bc_order(v + 1, v + 3);
    bc_order(v + 1, v + 2);
}

/* Sorts each run of BC_RUN, by Batcher's odd-even merge. `to` may be `from`. */
static inline void bc_sort_runs(const bc_vec *from, bc_vec *to, int64_t count) {
    for (int64_t start = 0; start < count; start += BC_RUN) {
        bc_vec v[BC_RUN];
        BC_UNROLLED
        for (int i = 0; i < BC_RUN; i++) {
            v[i] = from[start + i];
        }
        bc_sort_four(v);
        bc_sort_four(v + 4);
        BC_UNROLLED
        for (int i = 0; i < 4; i++) {
            bc_order(v + i, v + i + 4);
        }
        bc_order(v + 2, v + 4);
        bc_order(v + 3, v + 5);
        bc_order(v + 1, v + 2);
        bc_order(v + 3, v + 4);
        bc_order(v + 5, v + 6);
        BC_UNROLLED
        for (int i = 0; i < BC_RUN; i++) {
            to[start + i] = v[i];
        }
    }
}

/* Splits each bitonic sequence of `parts * gap` into `parts` of them that are in order. */
BC_INLINE void bc_split_bitonic(bc_vec *all, int64_t count, int parts, int64_t gap) {
    for (bc_vec *start = all; start < all + count; start += parts * gap) {
        for (bc_vec *at = start; at < start + gap; at++) {
            bc_vec v[BC_RUN];
            BC_UNROLLED
            for (int i = 0; i < parts; i++) {
                v[i] = at[i * gap];
            }
            bc_sort_short_bitonic(v, parts);
            BC_UNROLLED
            for (int i = 0; i < parts; i++) {
                at[i * gap] = v[i];
            }
        }
    }
}

/* Sorts each bitonic sequence of `size`, which is at least BC_RUN. */
static inline void bc_sort_bitonic(bc_vec *v, int64_t count, int64_t size) {
    for (; size >= BC_RUN * BC_RUN; size /= BC_RUN) {
        bc_split_bitonic(v, count, BC_RUN, size / BC_RUN);
    }
    if (size == 4 * BC_RUN) {
        bc_split_bitonic(v, count, 4, BC_RUN);
    } else if (size == 2 * BC_RUN) {
        bc_split_bitonic(v, count, 2, BC_RUN);
    }
    bc_split_bitonic(v, count, BC_RUN, 1);
}

/* Merges each pair of sorted runs of `size`, which is at least BC_RUN. `to` may be `from`. */
static inline void bc_merge_runs(const bc_vec *from, bc_vec *to, int64_t count, int64_t size) {
    for (int64_t start = 0; start < count; start += 2 * size) {
        for (int64_t i = start, j = start + 2 * size - 1; i < j; i++, j--) {
            bc_vec low = from[i];
            bc_vec high = from[j];
            bc_order(&low, &high);
            to[i] = low;
            to[j] = high;
        }
        bc_sort_bitonic(to + start, 2 * size, size);
    }
}

#endif
