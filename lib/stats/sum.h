/* Running sums that neither drift nor leave the range of a double. */
#ifndef BC_STATS_SUM_H
#define BC_STATS_SUM_H

#include "base/codec.h"

#include <math.h>
#include <string.h>

/* A compensated sum: `low` gathers what rounding drops from `high` (Knuth's two-sum). */
typedef struct bc_sum {
    double high;
    double low;
} bc_sum;

static inline void bc_sum_add(bc_sum *sum, double x) {
    const double high = sum->high + x;
    const double taken = high - sum->high;
    sum->low += (sum->high - (high - taken)) + (x - taken);
    sum->high = high;
}

static inline double bc_sum_value(bc_sum sum) {
    return sum.high + sum.low;
}

static inline void bc_sum_merge(bc_sum *sum, bc_sum other) {
    bc_sum_add(sum, other.high);
    sum->low += other.low;
}

static inline void bc_sum_serialize(bc_codec *codec, bc_sum *sum) {
    bc_codec_number(codec, &sum->high);
    bc_codec_number(codec, &sum->low);
}

/* A sum of squares. Values whose squares would overflow or underflow are scaled by a power of two
 * and summed apart (Blue, 1978). */
typedef struct bc_squares {
    bc_sum plain;
    double tiny; /* squares of x * BC_SQUARES_UP */
    double huge; /* squares of x / BC_SQUARES_UP */
} bc_squares;

#define BC_SQUARES_UP 0x1p600
#define BC_SQUARES_MIN 0x1p-900 /* a plain square, or a block's sum, lies between these */
#define BC_SQUARES_MAX 0x1p900

static inline void bc_squares_add(bc_squares *squares, double x) {
    const double square = x * x;
    /* Zeros go the usual way, as sparse data would make a branch for them hard to predict. So one
     * test of the bits, without the sign, finds what is above 0 and below 2^-450. */
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    if (__builtin_expect(2 * bits - 1 < ((uint64_t)(1023 - 450) << 53) - 1, 0)) {
        squares->tiny += (x * BC_SQUARES_UP) * (x * BC_SQUARES_UP);
    } else if (square > BC_SQUARES_MAX) {
        squares->huge += (x / BC_SQUARES_UP) * (x / BC_SQUARES_UP);
    } else {
        bc_sum_add(&squares->plain, square);
    }
}

static inline void bc_squares_merge(bc_squares *squares, const bc_squares *other) {
    bc_sum_merge(&squares->plain, other->plain);
    squares->tiny += other->tiny;
    squares->huge += other->huge;
}

/* The square root of the sum over `divisor`. */
static inline double bc_squares_root(const bc_squares *squares, double divisor) {
    const double plain = bc_sum_value(squares->plain);
    if (squares->huge != 0) {
        const double scaled = squares->huge + plain / BC_SQUARES_UP / BC_SQUARES_UP;
        return sqrt(scaled / divisor) * BC_SQUARES_UP;
    }
    if (squares->tiny == 0) {
        return sqrt(plain / divisor);
    }
    return plain == 0 ? sqrt(squares->tiny / divisor) / BC_SQUARES_UP
                      : sqrt((plain + squares->tiny / BC_SQUARES_UP / BC_SQUARES_UP) / divisor);
}

static inline void bc_squares_serialize(bc_codec *codec, bc_squares *squares) {
    bc_sum_serialize(codec, &squares->plain);
    bc_codec_number(codec, &squares->tiny);
    bc_codec_number(codec, &squares->huge);
}

#endif
