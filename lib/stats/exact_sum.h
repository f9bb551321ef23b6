/* A sum of doubles with no rounding at all, so that the order of its terms cannot show. */
#ifndef BC_STATS_EXACT_SUM_H
#define BC_STATS_EXACT_SUM_H

#include "base/codec.h"

#include <string.h>

enum { BC_EXACT_DIGITS = 66, BC_EXACT_MAX_TERMS = 2000000000 };

/* An integer count of the least double, 2^-1074, in base 2^32. Carries wait in the spare half of
 * each digit, which has room for BC_EXACT_MAX_TERMS in all, merged sums included. */
typedef struct bc_exact_sum {
    int64_t count;
    int64_t digits[BC_EXACT_DIGITS];
} bc_exact_sum;

/* `x` is finite. */
static inline void bc_exact_add(bc_exact_sum *sum, double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t exponent = (bits >> 52) & 0x7FF;
    const uint64_t is_normal = exponent != 0;
    const uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (is_normal << 52);
    const uint64_t place = exponent - is_normal;
    const uint64_t upper = mantissa >> (32 - place % 32);
    const int64_t sign = 1 - 2 * (int64_t)(bits >> 63);
    int64_t *digits = sum->digits + place / 32;
    digits[0] += sign * (int64_t)((mantissa << (place % 32)) & UINT32_MAX);
    digits[1] += sign * (int64_t)(upper & UINT32_MAX);
    digits[2] += sign * (int64_t)(upper >> 32);
    sum->count++;
}

void basecast__exact_merge(bc_exact_sum *sum, const bc_exact_sum *other);

/* The mean of the terms; undefined without any. */
double basecast__exact_mean(const bc_exact_sum *sum);

/* A sum that is read has at most `max_terms`. */
void basecast__exact_serialize(bc_codec *codec, bc_exact_sum *sum, int64_t max_terms);

#endif
