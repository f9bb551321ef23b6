/* A small sum whose bits do not depend on the order of its terms (after Demmel and Nguyen).
 *
 * Each term is cut into digits at fixed binary places. The sum keeps the three places from the
 * highest that any term has, and never carries between them. That is 51 bits or more of the largest
 * term, in 32 bytes, with a range of exponents that holds the square of any double. */
#ifndef BC_SUMMARY_BINNED_SUM_H
#define BC_SUMMARY_BINNED_SUM_H

#include "base/codec.h"

#include <string.h>

enum {
    BC_BINNED_DIGITS = 3,
    BC_BINNED_BITS = 25,  /* in a digit, which leaves room for 2^38 terms */
    BC_BINNED_BIAS = 8012 /* puts 1 in the middle of a digit, and every place above 0 */
};

/* A zeroed struct is the sum of no terms. */
typedef struct bc_binned_sum {
    int64_t top;                       /* the place of digits[0] */
    uint64_t digits[BC_BINNED_DIGITS]; /* in two's complement */
} bc_binned_sum;

/* mantissa * 2^exponent, for numbers beyond the range of a double. */
typedef struct bc_wide {
    double mantissa;
    int exponent;
} bc_wide;

static inline void bc_binned_merge(bc_binned_sum *sum, const bc_binned_sum *other) {
    bc_binned_sum low = *other;
    if (__builtin_expect(low.top > sum->top, 0)) {
        low = *sum;
        *sum = *other;
    }
    const int64_t below = sum->top - low.top;
    sum->digits[0] += below == 0 ? low.digits[0] : 0;
    sum->digits[1] += below == 0 ? low.digits[1] : below == 1 ? low.digits[0] : 0;
    sum->digits[2] += below < BC_BINNED_DIGITS ? low.digits[2 - below] : 0;
}

/* Adds x times the factor. Their product without the exponent is finite. */
static inline void bc_binned_add(bc_binned_sum *sum, double x, bc_wide factor) {
    const double product = x * factor.mantissa;
    uint64_t bits = 0;
    memcpy(&bits, &product, sizeof bits);
    const int exponent = (int)(bits >> 52) & 0x7FF;
    if (exponent == 0) {
        return;
    }
    const unsigned place = (unsigned)(exponent - 1023 + factor.exponent + BC_BINNED_BIAS);
    const unsigned within = place % BC_BINNED_BITS;
    const uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (UINT64_C(1) << 52);
    const uint64_t mask = (UINT64_C(1) << BC_BINNED_BITS) - 1;
    const uint64_t sign = 1 - 2 * (bits >> 63);
    const bc_binned_sum term = {place / BC_BINNED_BITS,
                                {sign * (mantissa >> (52 - within)),
                                 sign * ((mantissa >> (27 - within)) & mask),
                                 sign * ((mantissa << within >> 2) & mask)}};
    bc_binned_merge(sum, &term);
}

/* (a / b * 2^exponent)^power, with a power of 1 or 2. `b` is above 0. */
bc_wide basecast__wide_ratio(double a, double b, int exponent, int power);

bc_wide basecast__binned_value(const bc_binned_sum *sum);

/* (a / b)^(1 / power), or undefined if `b` is zero or the result is out of range. */
double basecast__binned_root(const bc_binned_sum *a, const bc_binned_sum *b, int power);

void basecast__binned_merge_all(bc_binned_sum *sums, const bc_binned_sum *others, int64_t count);

/* Sums that are read must not be negative, unless `is_signed`. */
void basecast__binned_serialize(bc_codec *codec, bc_binned_sum *sums, int64_t count, int is_signed);

#endif
