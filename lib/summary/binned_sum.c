#include "summary/binned_sum.h"

#include "base/error.h"

#include <math.h>

enum { MAX_TOP = 2 * BC_BINNED_BIAS / BC_BINNED_BITS };

void basecast__binned_merge(bc_binned_sum *sum, const bc_binned_sum *other) {
    bc_binned_sum low = *other;
    if (low.top > sum->top) {
        low = *sum;
        *sum = *other;
    }
    const int64_t below = sum->top - low.top;
    for (int64_t i = below; i < BC_BINNED_DIGITS; i++) {
        sum->digits[i] += low.digits[i - below];
    }
}

/* Most sums of a row have the same top, and then one multiplication gives a term's digits. */
void basecast__binned_add_row(bc_binned_sum *sums, const double *terms, int64_t stride,
                              int64_t count, double most, bc_wide factor) {
    const double base = 1 << BC_BINNED_BITS;
    int64_t at = 0;
    int64_t top = -1;
    double scale = INFINITY;
    for (bc_binned_sum *sum = sums; sum < sums + count; sum++, at += stride) {
        const double x = terms[at] < most ? terms[at] : most;
        const double term = x * scale;
        if (term < base * base && (sum->top == top || (sum->top == 0 && term >= base))) {
            const int64_t whole = (int64_t)term;
            sum->top = top;
            sum->digits[0] += (uint64_t)whole >> BC_BINNED_BITS;
            sum->digits[1] += (uint64_t)whole % (1 << BC_BINNED_BITS);
            sum->digits[2] += (uint64_t)(int64_t)((term - (double)whole) * base);
            continue;
        }
        bc_binned_add(sum, x, factor);
        if (top <= 0) {
            top = sum->top;
            const int64_t shift = factor.exponent + BC_BINNED_BIAS - (top - 1) * BC_BINNED_BITS;
            const int is_safe = top > 0 && shift > -500 && shift < 500;
            scale = is_safe ? ldexp(factor.mantissa, (int)shift) : INFINITY;
        }
    }
}

bc_wide basecast__wide_ratio(double a, double b, int exponent, int power) {
    int a_exponent = 0;
    int b_exponent = 0;
    const double ratio = frexp(a, &a_exponent) / frexp(b, &b_exponent);
    return (bc_wide){power == 2 ? ratio * ratio : ratio,
                     power * (a_exponent - b_exponent + exponent)};
}

bc_wide basecast__binned_value(const bc_binned_sum *sum) {
    double value = 0;
    for (int i = BC_BINNED_DIGITS - 1; i >= 0; i--) {
        value = value / (1 << BC_BINNED_BITS) + (double)(int64_t)sum->digits[i];
    }
    int exponent = 0;
    value = frexp(value, &exponent);
    return (bc_wide){value, exponent + (int)sum->top * BC_BINNED_BITS - BC_BINNED_BIAS};
}

double basecast__binned_root(const bc_binned_sum *a, const bc_binned_sum *b, int power) {
    const bc_wide above = basecast__binned_value(a);
    const bc_wide below = basecast__binned_value(b);
    if (below.mantissa == 0) {
        return bc_undefined(BASECAST_ZERO_SCALE);
    }
    const int exponent = above.exponent - below.exponent;
    const double ratio = ldexp(above.mantissa / below.mantissa, exponent % power);
    return bc_in_range(ldexp(power == 2 ? sqrt(ratio) : ratio, exponent / power));
}

void basecast__binned_merge_all(bc_binned_sum *sums, const bc_binned_sum *others, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        basecast__binned_merge(&sums[i], &others[i]);
    }
}

void basecast__binned_serialize(bc_codec *codec, bc_binned_sum *sums, int64_t count,
                                int is_signed) {
    for (bc_binned_sum *sum = sums; sum < sums + count; sum++) {
        basecast__codec_integer(codec, &sum->top, 0, MAX_TOP);
        for (int i = 0; sum->top > 0 && i < BC_BINNED_DIGITS; i++) {
            basecast__codec_integer(codec, (int64_t *)&sum->digits[i], is_signed ? INT64_MIN : 0,
                                    INT64_MAX);
        }
    }
}
