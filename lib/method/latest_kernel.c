#include "method/latest.h"

#include "simd/vector.h"

enum { LONG_PERIOD = 40, FEW_LOOKS = 3, MANY_LOOKS = 6, VECTORS_AT_ONCE = 64 };

static void fill_one_by_one(const double *at, int64_t from, int64_t to, int64_t period,
                            double *row) {
    for (int64_t i = from; i < to; i++) {
        const double *choices[2] = {&at[i - period], &row[i - period]};
        row[i] = *choices[isnan(at[i - period]) != 0];
    }
}

BC_INLINE bc_vec or_else(bc_vec v, const double *other) {
    return bc_select(bc_present(v), v, bc_load(other));
}

/* Looks some cycles back in the data, from time i on, and returns where it stopped. The few vectors
 * that this leaves open are marked and finished afterwards, as a branch would be mispredicted. */
BC_INLINE int64_t fill_by_looks(int looks, const double *at, int64_t i, int64_t length,
                                int64_t period, double *row) {
    const int64_t start = i;
    uint64_t unfinished = 0, bit = 1;
    for (const int64_t end = bc_min(length, i + VECTORS_AT_ONCE * BC_LANES); i + BC_LANES <= end;
         i += BC_LANES) {
        bc_vec v = bc_load(at + i - period);
        BC_UNROLL
        for (int k = 2; k <= looks; k++) {
            v = or_else(v, at + i - k * period);
        }
        bc_store(row + i, v);
        unfinished |= bit & -(uint64_t)!bc_all(bc_present(v));
        bit *= 2;
    }
    for (; unfinished != 0; unfinished &= unfinished - 1) {
        const int64_t time = start + __builtin_ctzll(unfinished) * BC_LANES;
        if (period >= BC_LANES) {
            bc_store(row + time, or_else(bc_load(row + time), row + time - period));
        } else {
            fill_one_by_one(at, time, time + BC_LANES, period, row);
        }
    }
    return i;
}

/* With a long period, a vector builds on the one a period before. With a short one, it would wait
 * for that. */
static void fill(const double *values, int64_t first, int64_t length, int64_t period, double *row) {
    const double *at = values + first;
    const int is_long = period >= LONG_PERIOD;
    int64_t i = is_long ? 0 : bc_min(length, bc_max(0, MANY_LOOKS * period - first));
    fill_one_by_one(at, 0, i, period, row);
    for (; is_long && i + BC_LANES <= length; i += BC_LANES) {
        bc_store(row + i, or_else(bc_load(at + i - period), row + i - period));
    }
    while (i + BC_LANES <= length) {
        i = period >= BC_LANES ? fill_by_looks(FEW_LOOKS, at, i, length, period, row)
                               : fill_by_looks(MANY_LOOKS, at, i, length, period, row);
    }
    fill_one_by_one(at, i, length, period, row);
    bc_store(row + length, (bc_vec){0});
}

static int patch(double *row, const double *latest, int64_t length) {
    unsigned found = 0;
    for (int64_t i = 0; i < length; i += BC_LANES) {
        const bc_vec v = bc_load(row + i);
        found |= bc_mask_bits(bc_not(bc_present(v)));
        /* The mean or median of -0 alone is +0. */
        bc_store(row + i, bc_select(bc_present(v), v, bc_load(latest + i) + 0.0));
    }
    return found != 0;
}

static void look_back(const double *values, int64_t first, int64_t period, double *row) {
    const bc_vec none = bc_splat(bc_undefined(BASECAST_TOO_SHORT));
    int64_t i = 0;
    for (; i + BC_LANES <= period; i += BC_LANES) {
        bc_vec v = none;
        int64_t time = first + i;
        for (; time >= 0 && !bc_all(bc_present(v)); time -= period) {
            v = or_else(v, values + time);
        }
        bc_store(row + i, bc_select(bc_present(v), v, none));
        /* A vector may straddle the start of the series. */
        for (int64_t lane = -time; lane > 0 && lane < BC_LANES; lane++) {
            row[i + lane] = bc_look_back(values, first + i + lane, period);
        }
    }
    for (; i < period; i++) {
        row[i] = bc_look_back(values, first + i, period);
    }
}

const bc_latest_kernels BC_KERNEL(basecast__latests) = {fill, look_back, patch};
