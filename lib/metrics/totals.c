#include "metrics/totals.h"

#include "base/limits.h"

void basecast__totals_merge(bc_totals *totals, const bc_totals *other) {
    totals->count += other->count;
    for (int i = 0; i < BC_SUM_TERMS; i++) {
        bc_sum_merge(&totals->sums[i], other->sums[i]);
    }
    for (int i = 0; i < BC_TERMS - BC_SUM_TERMS; i++) {
        bc_squares_merge(&totals->squares[i], &other->squares[i]);
    }
}

void basecast__totals_persist(bc_codec *codec, bc_totals *totals) {
    basecast__codec_integer(codec, &totals->count, 0, BC_MOST_SEEN);
    for (int i = 0; i < BC_SUM_TERMS; i++) {
        bc_sum_persist(codec, &totals->sums[i]);
    }
    for (int i = 0; i < BC_TERMS - BC_SUM_TERMS; i++) {
        bc_squares_persist(codec, &totals->squares[i]);
    }
}
