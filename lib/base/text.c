#include "base/text.h"

#include "base/limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static int is_digit(char c) {
    return c >= '0' && c <= '9';
}

bc_text basecast__text_next(bc_text *rest, char separator) {
    const char *found = rest->length > 0 ? memchr(rest->at, separator, (size_t)rest->length) : NULL;
    bc_text piece = {rest->at, found == NULL ? rest->length : found - rest->at};
    *rest = piece.length == rest->length
                ? (bc_text){NULL, 0}
                : (bc_text){piece.at + piece.length + 1, rest->length - piece.length - 1};
    while (piece.length > 0 && is_space(piece.at[0])) {
        piece.at++;
        piece.length--;
    }
    while (piece.length > 0 && is_space(piece.at[piece.length - 1])) {
        piece.length--;
    }
    return piece;
}

int basecast__text_integer(bc_text text, int64_t *value) {
    *value = 0;
    for (int64_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i])) {
            return 0;
        }
        *value = *value >= INT64_MAX / 10 ? INT64_MAX : *value * 10 + (text.at[i] - '0');
    }
    return text.length > 0;
}

static int take_sign(bc_text *text) {
    const int is_negative = text->length > 0 && text->at[0] == '-';
    if (is_negative || (text->length > 0 && text->at[0] == '+')) {
        text->at++;
        text->length--;
    }
    return is_negative;
}

/* strtod() reads the locale's decimal point, so "1.25" reaches it as "125e-2". */
int basecast__text_number(bc_text text, double *value) {
    char digits[BC_MAX_NAME + BC_NUMBER_ROOM];
    if (text.length > BC_MAX_NAME) {
        return 0;
    }
    const int is_negative = take_sign(&text);
    int64_t count = 0;
    int64_t point = -1;
    int64_t i = 0;
    for (; i < text.length && (is_digit(text.at[i]) || (text.at[i] == '.' && point < 0)); i++) {
        if (text.at[i] == '.') {
            point = count;
        } else {
            digits[count++] = text.at[i];
        }
    }
    int64_t exponent = 0;
    if (i < text.length) {
        bc_text tail = {text.at + i + 1, text.length - i - 1};
        const int shrinks = take_sign(&tail);
        if ((text.at[i] | ' ') != 'e' || !basecast__text_integer(tail, &exponent) ||
            exponent > 9999) {
            return 0;
        }
        exponent = shrinks ? -exponent : exponent;
    }
    (void)snprintf(digits + count, BC_NUMBER_ROOM, "e%" PRId64,
                   exponent - (point < 0 ? 0 : count - point));
    *value = (is_negative ? -1 : 1) * strtod(digits, NULL);
    return count > 0 && isfinite(*value);
}

char *basecast__write_decimal(char *to, double value) {
    const int64_t unit = 1000000000;
    const int64_t scaled = llround(value * (double)unit);
    to = bc_write_integer(to, scaled / unit);
    if (scaled % unit != 0) {
        char *end = bc_write_integer(to, unit + scaled % unit);
        *to = '.';
        while (end[-1] == '0') {
            end--;
        }
        to = end;
    }
    return to;
}
