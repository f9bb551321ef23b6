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

void basecast__totals_serialize(bc_codec *codec, bc_totals *totals) {
    basecast__codec_integer(codec, &totals->count, 0, BC_MAX_SEEN);
    for (int i = 0; i < BC_SUM_TERMS; i++) {
        bc_sum_serialize(codec, &totals->sums[i]);
    }
    for (int i = 0; i < BC_TERMS - BC_SUM_TERMS; i++) {
        bc_squares_serialize(codec, &totals->squares[i]);
    }
}
