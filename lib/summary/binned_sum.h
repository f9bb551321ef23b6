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

void basecast__binned_merge(bc_binned_sum *sum, const bc_binned_sum *other);

/* Adds x times the factor. Their product without the exponent is finite. */
static inline void bc_binned_add(bc_binned_sum *sum, double x, bc_wide factor) {
    const double product = x * factor.mantissa;
    uint64_t bits = 0;
    memcpy(&bits, &product, sizeof bits);
    const int exponent = (int)(bits >> 52) & 0x7FF;
    if (exponent == 0) {
        return;
    }
    const int64_t leading = exponent - 1023 + factor.exponent + BC_BINNED_BIAS;
    if (sum->top == 0) {
        sum->top = leading / BC_BINNED_BITS;
    } else if (__builtin_expect(leading >= (sum->top + 1) * BC_BINNED_BITS, 0)) {
        basecast__binned_merge(sum, &(bc_binned_sum){.top = leading / BC_BINNED_BITS});
    }
    /* With a new exponent the term is in units of digits[1], or too small for any digit. */
    const int64_t place = leading - (sum->top - 1) * BC_BINNED_BITS;
    bits += (uint64_t)(1023 - exponent + (place > -64 ? place : -64)) << 52;
    double term = 0;
    memcpy(&term, &bits, sizeof term);
    const int64_t whole = (int64_t)term;
    const int64_t base = INT64_C(1) << BC_BINNED_BITS;
    sum->digits[0] += (uint64_t)(whole / base);
    sum->digits[1] += (uint64_t)(whole % base);
    sum->digits[2] += (uint64_t)(int64_t)((term - (double)whole) * (double)base);
}

/* The same for `count` sums, with terms that lie `stride` apart, are not negative and are cut down
 * to `most`. */
void basecast__binned_add_row(bc_binned_sum *sums, const double *terms, int64_t stride,
                              int64_t count, double most, bc_wide factor);

/* (a / b * 2^exponent)^power, with a power of 1 or 2. `b` is above 0. */
bc_wide basecast__wide_ratio(double a, double b, int exponent, int power);

bc_wide basecast__binned_value(const bc_binned_sum *sum);

/* (a / b)^(1 / power), or undefined if `b` is zero or the result is out of range. */
double basecast__binned_root(const bc_binned_sum *a, const bc_binned_sum *b, int power);

void basecast__binned_merge_all(bc_binned_sum *sums, const bc_binned_sum *others, int64_t count);

/* Sums that are read must not be negative, unless `is_signed`. */
void basecast__binned_serialize(bc_codec *codec, bc_binned_sum *sums, int64_t count, int is_signed);

#endif
