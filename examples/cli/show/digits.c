#include "show/show.h"

#include <float.h>

/* The powers of ten that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Writes digits / 10^decimals without the zeros at the end of its fraction. */
static char *put_decimal(char *at, uint64_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char text[MAX_DIGITS_BYTES];
    char *start = text + sizeof text;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + digits % 10);
    }
    const size_t length = (size_t)(text + sizeof text - start);
    return (char *)memcpy(at, start, length) + length;
}

/* Seventeen figures always read back, and a product by an exact power of ten gives them, with its
 * rounding error from fma. Fewer are used when a division, which rounds once, returns the value. */
char *put_exact(char *at, double value) {
    const double size = fabs(value);
    if (!(size >= 1e-5 && size < 1e15) || FLT_EVAL_METHOD != 0) {
        const int length = snprintf(at, MAX_DIGITS_BYTES, "%.15g", value);
        return at + (strtod(at, NULL) == value ? length
                                               : snprintf(at, MAX_DIGITS_BYTES, "%.17g", value));
    }
    *at = '-';
    at += value < 0;
    if (size == (double)(int64_t)size) {
        return put_decimal(at, (uint64_t)size, 0);
    }
    int decimals = 2;
    while (size * powers_of_ten[decimals] < 1e16) {
        decimals++;
    }
    const double high = size * powers_of_ten[decimals];
    const uint64_t digits =
        (uint64_t)((int64_t)high + llrint(fma(size, powers_of_ten[decimals], -high)));
    const uint64_t fifteen = (digits + 50) / 100;
    const uint64_t sixteen = (digits + 5) / 10;
    if ((double)fifteen / powers_of_ten[decimals - 2] == size) {
        return put_decimal(at, fifteen, decimals - 2);
    }
    if (sixteen <= UINT64_C(1) << 53 && (double)sixteen / powers_of_ten[decimals - 1] == size) {
        return put_decimal(at, sixteen, decimals - 1);
    }
    return put_decimal(at, digits, decimals);
}

phrase rounded(double value) {
    const double size = fabs(value);
    if (isnan(value)) {
        return say("-");
    }
    return size == 0 || (size >= 0.1 && size < 1e12) ? say("%.3f", value) : say("%#.4g", value);
}
