#include "table/decimal.h"

enum { MAX_DECIMAL_WORDS = 8 };

typedef struct wide_decimal {
    uint32_t words[MAX_DECIMAL_WORDS]; /* of its magnitude, from the lowest */
    int64_t count;                     /* without leading zeros */
    int64_t scale;
    bool is_negative;
} wide_decimal;

static void drop_leading_zeros(wide_decimal *number) {
    while (number->count > 0 && number->words[number->count - 1] == 0) {
        number->count--;
    }
}

static wide_decimal read_decimal(const char *at, bc_type type) {
    wide_decimal number = {.count = type.width / 4, .scale = type.detail};
    for (int64_t i = 0; i < number.count; i++) {
        const int64_t place = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? i : number.count - 1 - i;
        number.words[i] = BC_LOAD(uint32_t, at + 4 * place);
        number.is_negative = number.words[i] >> 31;
    }
    uint64_t carry = 1;
    for (int64_t i = 0; number.is_negative && i < number.count; i++) {
        carry += (uint32_t)~number.words[i];
        number.words[i] = (uint32_t)carry;
        carry >>= 32;
    }
    drop_leading_zeros(&number);
    return number;
}

/* Returns the remainder. */
static int divide_by_ten(wide_decimal *number) {
    uint64_t rest = 0;
    for (int64_t i = number->count - 1; i >= 0; i--) {
        rest = rest << 32 | number->words[i];
        number->words[i] = (uint32_t)(rest / 10);
        rest %= 10;
    }
    drop_leading_zeros(number);
    return (int)rest;
}

/* Drops zeros from the end of the fraction, while the number has more than `words` words. */
static void shorten_decimal(wide_decimal *number, int64_t words) {
    for (wide_decimal tenth = *number;
         number->scale > 0 && number->count > words && divide_by_ten(&tenth) == 0;) {
        tenth.scale--;
        *number = tenth;
    }
}

double basecast__decimal_value(const char *at, bc_type type) {
    wide_decimal number = read_decimal(at, type);
    /* Once both the integer and the power are exact doubles, the quotient is correctly rounded. */
    shorten_decimal(&number, number.scale > 22 ? 0 : 1);
    double value = 0;
    for (int64_t i = number.count - 1; i >= 0; i--) {
        value = value * 0x1p32 + number.words[i];
    }
    return (number.is_negative ? -value : value) / pow(10, (double)number.scale);
}

bool basecast__decimal_digits(const char *at, bc_type type, bc_phrase *digits) {
    wide_decimal number = read_decimal(at, type);
    shorten_decimal(&number, 0);
    const bool is_whole = number.scale == 0 || number.count == 0;
    bc_phrase backwards;
    char *first = backwards.text + sizeof backwards.text;
    *--first = '\0';
    do {
        *--first = (char)('0' + divide_by_ten(&number));
    } while (number.count > 0);
    *digits = basecast__phrase("%s%s", number.is_negative ? "-" : "", first);
    return is_whole;
}
