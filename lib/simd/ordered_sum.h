/* A sum of vectors that has the same bits on every instruction set. Whatever the width of a vector,
 * it keeps BC_MAX_LANES partial sums, which take the terms in turn. */
#ifndef BC_SIMD_ORDERED_SUM_H
#define BC_SIMD_ORDERED_SUM_H

#include "base/cpu.h"
#include "simd/vector.h"

enum { BC_SUM_PARTS = BC_MAX_LANES / BC_LANES };

typedef struct bc_ordered_sum {
    bc_vec parts[BC_SUM_PARTS];
} bc_ordered_sum;

/* Adds to the part whose turn it is, which then goes to the back. */
BC_INLINE void bc_ordered_add(bc_ordered_sum *sum, bc_vec terms) {
    const bc_vec added = sum->parts[0] + terms;
    BC_UNROLL
    for (int i = 1; i < BC_SUM_PARTS; i++) {
        sum->parts[i - 1] = sum->parts[i];
    }
    sum->parts[BC_SUM_PARTS - 1] = added;
}

/* Adds halves, then quarters, then eighths, which is the order of bc_total() at any width. The
 * same parts meet whichever is at the front. */
BC_INLINE double bc_ordered_total(bc_ordered_sum sum) {
    BC_UNROLL
    for (int half = BC_SUM_PARTS / 2; half > 0; half /= 2) {
        BC_UNROLL
        for (int i = 0; i < half; i++) {
            sum.parts[i] += sum.parts[i + half];
        }
    }
    return bc_total(sum.parts[0]);
}

#endif
