#include "stats/exact_sum.h"

#include "base/error.h"

#include <math.h>

#define BASE (INT64_C(1) << 32)

void basecast__exact_merge(bc_exact_sum *sum, const bc_exact_sum *other) {
    sum->count += other->count;
    for (int i = 0; i < BC_EXACT_DIGITS; i++) {
        sum->digits[i] += other->digits[i];
    }
}

double basecast__exact_mean(const bc_exact_sum *sum) {
    if (sum->count == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    /* With digits from -BASE / 2 to BASE / 2, the top four hold more than a double does. */
    int64_t digits[BC_EXACT_DIGITS + 1];
    int64_t carry = 0;
    int top = 0;
    for (int i = 0; i <= BC_EXACT_DIGITS; i++) {
        const int64_t value = carry + (i < BC_EXACT_DIGITS ? sum->digits[i] : 0);
        digits[i] = ((value + BASE / 2) & (BASE - 1)) - BASE / 2;
        carry = (value - digits[i]) / BASE;
        top = digits[i] != 0 ? i : top;
    }
    double leading = 0;
    for (int i = top < 3 ? 0 : top - 3; i <= top; i++) {
        leading = leading / (double)BASE + (double)digits[i];
    }
    return ldexp(leading / (double)sum->count, 32 * top - 1074);
}

void basecast__exact_serialize(bc_codec *codec, bc_exact_sum *sum, int64_t max_terms) {
    basecast__codec_integer(codec, &sum->count, 0, max_terms);
    for (int i = 0; i < BC_EXACT_DIGITS; i++) {
        basecast__codec_integer(codec, &sum->digits[i], -sum->count * BASE, sum->count * BASE);
    }
}
