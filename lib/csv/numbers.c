#include "csv/numbers.h"

#include "base/text.h"
#include "table/headings.h"

#include <float.h>
#include <math.h>

enum { MAX_NUMBER_BYTES = 127 };

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits / 10^decimals, correctly rounded, or false where only strtod can tell. Up to 2^53 both
 * sides are exact, so one division rounds once. Above it, the remainder corrects the quotient,
 * and the result stands unless it lies next to a tie. */
static bool divide_exactly(uint64_t digits, int decimals, double *value) {
    const double high = (double)(int64_t)digits;
    const double power = powers_of_ten[decimals];
    *value = high / power;
    if (digits <= UINT64_C(1) << 53) {
        return FLT_EVAL_METHOD == 0;
    }
    const double low = (double)((int64_t)digits - (int64_t)high);
    const double correction = (fma(-*value, power, high) + low) / power;
    const double nudged = *value + correction * (1 + 1e-9);
    *value += correction * (1 - 1e-9);
    return FLT_EVAL_METHOD == 0 && *value == nudged;
}

/* Files a number's only mark as the decimal one, unless it could also part thousands. */
static void file_mark(bc_numeral *found, char mark, char leading, int before, int after) {
    if (after == 3 && before >= 1 && before <= 3 && leading != '0') {
        found->unsure = mark;
    } else {
        found->decimal = mark;
    }
}

/* Like bc_take_digits(), but eight digits at a time while they last: pairs, then fours, then all of
 * them. */
static int take_many_digits(bc_cell *text, uint64_t *number) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    int count = 0;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && bc_cell_length(*text) >= 8; count += 8) {
        uint64_t eight = 0;
        memcpy(&eight, text->at, sizeof eight);
        eight ^= '0' * ones;
        if (((eight | (eight + 6 * ones)) & 0xF0 * ones) != 0) {
            break;
        }
        eight = (eight * 10 + (eight >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
        eight = (eight * 100 + (eight >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
        *number = *number * 100000000 + (uint32_t)(eight * 10000 + (eight >> 32));
        text->at += 8;
    }
    return count + bc_take_digits(text, number);
}

/* Nearly every cell: a sign, digits and at most one mark. */
static bool read_plain(bc_cell text, bc_numeral *found) {
    const bool negative = bc_take_char(&text, '-');
    const char leading = bc_first_of(text);
    uint64_t digits = 0;
    const int before = bc_take_digits(&text, &digits);
    const char mark = bc_first_of(text);
    int after = 0;
    if (mark == '.' || mark == ',') {
        text.at++;
        after = take_many_digits(&text, &digits);
    }
    if (!bc_is_empty(text) || before == 0 || before + after - (leading == '0') > 19 ||
        digits > UINT64_C(9000000000000000000) || !divide_exactly(digits, after, &found->value)) {
        return false;
    }
    if (after > 0) {
        file_mark(found, mark, leading, before, after);
    }
    found->value = negative ? -found->value : found->value;
    return true;
}

static bool take_minus(bc_cell *text) {
    return bc_take_char(text, '-') || bc_take_prefix(text, "\u2212");
}

static char take_unit(bc_cell *text) {
    static const char *const units[] = {"%", "$", "\u20AC", "\u00A3", "\u00A5", "\u20B9"};
    for (int i = 0; i < BC_COUNT(units); i++) {
        if (bc_take_prefix(text, units[i]) || bc_take_suffix(text, units[i])) {
            bc_take_prefix(text, "\u00A0");
            bc_take_suffix(text, "\u00A0");
            *text = bc_trimmed(*text);
            return (char)(i + 1);
        }
    }
    return 0;
}

/* Strips -5, $-5, -$5, 5- and an accountant's (5) or $(5), and says whether it was negative. */
static bool take_sign_and_unit(bc_cell *text, bc_numeral *found) {
    for (int round = 0; round < 2; round++) {
        const bool bracketed = bc_first_of(*text) == '(' && bc_take_suffix(text, ")");
        text->at += bracketed;
        const bool negative = bracketed || take_minus(text) || bc_take_suffix(text, "-");
        if (found->unit == 0) {
            found->unit = take_unit(text);
        }
        if (negative) {
            return true;
        }
    }
    bc_take_char(text, '+');
    return false;
}

/* A mark between digits: itself, or `_` for one that only ever parts thousands; 0 for none. */
static char take_mark(bc_cell *text, bc_numeral *found) {
    const char mark = bc_first_of(*text);
    if (bc_take_char(text, '.') || bc_take_char(text, ',')) {
        return mark;
    }
    found->spaced |= mark == ' ';
    const bool parts = bc_take_char(text, ' ') || bc_take_char(text, '\'') ||
                       bc_take_prefix(text, "\u00A0") || bc_take_prefix(text, "\u202F") ||
                       bc_take_prefix(text, "\u2009") || bc_take_prefix(text, "\u2019");
    return parts ? '_' : '\0';
}

typedef struct group {
    bc_cell digits;
    char mark; /* the one before it */
} group;

/* Thousands come in threes after a first group of one to three digits, or as in 12,34,567. */
static bool are_thousands(const group *groups, int count) {
    for (int i = 1; i < count; i++) {
        const size_t length = bc_cell_length(groups[i].digits);
        const bool lakh = length == 2 && i < count - 1 && groups[i].mark == ',';
        if (groups[i].mark != groups[1].mark || (length != 3 && !lakh)) {
            return false;
        }
    }
    const bc_cell first = groups[0].digits;
    return count == 1 || (!bc_is_empty(first) && bc_cell_length(first) <= 3 && *first.at != '0');
}

/* Rewrites the unsigned number in `text` as strtod reads it. */
static bool respell(bc_cell text, bc_numeral *found, char *plain) {
    group groups[12];
    int count = 0;
    char mark = 0;
    do {
        uint64_t ignored = 0;
        const char *start = text.at;
        bc_take_digits(&text, &ignored);
        groups[count++] = (group){{start, text.at}, mark};
    } while (count < BC_COUNT(groups) && (mark = take_mark(&text, found)) != 0);

    const group last = groups[count - 1];
    const bool has_decimals =
        count > 1 && last.mark != '_' && (count == 2 || last.mark != groups[1].mark);
    if (!are_thousands(groups, count - has_decimals) ||
        (!bc_is_empty(text) && (*text.at | 0x20) != 'e')) {
        return false;
    }
    if (has_decimals && count == 2 && bc_is_empty(text)) {
        file_mark(found, last.mark, bc_first_of(groups[0].digits),
                  (int)bc_cell_length(groups[0].digits), (int)bc_cell_length(last.digits));
    } else if (has_decimals) {
        found->decimal = last.mark;
    } else if (count > 1 && last.mark != '_') {
        found->decimal = last.mark == ',' ? '.' : ',';
    }
    for (int i = 0; i <= count; i++) {
        const bc_cell piece = i < count ? groups[i].digits : text;
        if (has_decimals && i == count - 1) {
            *plain++ = '.';
        }
        memcpy(plain, piece.at, bc_cell_length(piece));
        plain += bc_cell_length(piece);
    }
    *plain = '\0';
    return true;
}

static __attribute__((noinline)) bc_number_kind read_any(bc_cell text, bc_numeral *found) {
    if (!bc_is_digit(bc_first_of(text)) && basecast__is_missing_word(text)) {
        found->value = NAN;
        return BC_NUMBER_MISSING;
    }
    const bool bare = bc_is_digit(bc_first_of(text)) && bc_is_digit(text.end[-1]);
    const bool negative = !bare && take_sign_and_unit(&text, found);
    if (bc_is_word(text, "inf") || bc_is_word(text, "infinity")) {
        found->value = INFINITY;
        return BC_NUMBER_FOUND;
    }
    char plain[MAX_NUMBER_BYTES];
    found->value = 0;
    if (bc_cell_length(text) >= sizeof plain || !respell(text, found, plain)) {
        return BC_NOT_A_NUMBER;
    }
    /* A number that overflows is infinite, which has its own message. */
    const bool is_number =
        basecast__text_number(bc_text_of(plain), &found->value) || isinf(found->value);
    found->value = negative ? -found->value : found->value;
    return is_number ? BC_NUMBER_FOUND : BC_NOT_A_NUMBER;
}

bc_number_kind basecast__read_number(bc_cell text, bc_numeral *found) {
    *found = (bc_numeral){0};
    return read_plain(text, found) ? BC_NUMBER_FOUND : read_any(text, found);
}
