#include "table/time_text.h"

static __attribute__((noinline)) int index_of_name(bc_cell word, const char (*names)[10],
                                                   int count) {
    for (int i = 0; i < count && bc_cell_length(word) >= 3; i++) {
        if (bc_same_letters(word.at, names[i], bc_cell_length(word))) {
            return i + 1;
        }
    }
    return 0;
}

int basecast__month_named(bc_cell word) {
    static const char names[][10] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
    return index_of_name(word, names, BC_COUNT(names));
}

static bool is_weekday(bc_cell word) {
    static const char names[][10] = {"monday", "tuesday",  "wednesday", "thursday",
                                     "friday", "saturday", "sunday"};
    return index_of_name(word, names, BC_COUNT(names)) != 0;
}

static __attribute__((noinline)) bc_cell take_word(bc_cell *text) {
    const char *start = text->at;
    while (bc_is_letter(bc_first_of(*text))) {
        text->at++;
    }
    return (bc_cell){start, text->at};
}

/* Takes these letters, which are in lower case, in either case. */
static __attribute__((noinline)) bool take_letters(bc_cell *text, const char *letters) {
    const char *at = text->at;
    for (; *letters != '\0'; letters++, at++) {
        if (at == text->end || (*at | 0x20) != *letters) {
            return false;
        }
    }
    text->at = at;
    return true;
}

/* Takes a number of one or two digits, up to `most`. */
static bool take_small(bc_cell *text, int64_t most, int64_t *value) {
    uint64_t number = 0;
    const int digits = bc_take_digits(text, &number);
    *value = (int64_t)number;
    return digits >= 1 && digits <= 2 && *value <= most;
}

static bool read_offset(bc_cell text, bc_stamp *found) {
    found->form |= BC_TIME_HAS_OFFSET;
    if (bc_take_char(&text, 'Z') || (bc_is_letter(bc_first_of(text)) &&
                                     (take_letters(&text, "utc") || take_letters(&text, "gmt")))) {
        if (bc_is_empty(text)) {
            return true;
        }
    }
    const bool west = bc_take_char(&text, '-');
    if (!west && !bc_take_char(&text, '+')) {
        return false;
    }
    uint64_t hhmm = 0;
    int digits = bc_take_digits(&text, &hhmm);
    if (digits <= 2) {
        digits =
            bc_take_char(&text, ':') ? bc_take_digits(&text, &hhmm) + 2 : (hhmm *= 100, digits + 2);
    }
    if (digits < 3 || digits > 4 || hhmm > 1500 || hhmm % 100 > 45 || hhmm % 100 % 15 != 0) {
        return false;
    }
    found->offset = (int8_t)((west ? -1 : 1) * (int)(hhmm / 100 * 4 + hhmm % 100 / 15));
    return bc_is_empty(text);
}

static bc_cell after_blanks(bc_cell text) {
    while (!bc_is_empty(text) && (*text.at == ' ' || *text.at == '\t')) {
        text.at++;
    }
    return text;
}

/* 13:05, 13:05:09.25 or 1:05 PM, and then perhaps an offset. */
static bool read_clock(bc_cell text, bc_stamp *found) {
    int64_t hour = 0;
    int64_t minute = 0;
    int64_t second = 0;
    if (!take_small(&text, 24, &hour) ||
        (bc_take_char(&text, ':') && !take_small(&text, 59, &minute)) ||
        (bc_take_char(&text, ':') && !take_small(&text, 59, &second))) {
        return false;
    }
    int64_t clock = minute * BC_MINUTE + second * BC_SECOND;
    if (bc_take_char(&text, '.') || bc_take_char(&text, ',')) {
        for (int64_t place = BC_SECOND / 10; bc_is_digit(bc_first_of(text)); place /= 10) {
            clock += (*text.at++ - '0') * place;
        }
    }
    text = after_blanks(text);
    if (bc_is_letter(bc_first_of(text))) {
        const bool afternoon = take_letters(&text, "pm");
        if (afternoon || take_letters(&text, "am")) {
            hour = hour > 12 ? 25 : hour % 12 + 12 * afternoon;
        }
    }
    clock += hour * BC_HOUR;
    found->value.date.clock = (uint64_t)clock;
    found->form |= BC_TIME_HAS_CLOCK;
    return clock <= BC_DAY && (bc_is_empty(text) || read_offset(after_blanks(text), found));
}

/* A date has two or three fields. Its pattern has a letter for each: Y is a number of four
 * digits, n one of one or two, and M, Q and W are a month, a quarter and a week. */
typedef struct date_fields {
    char pattern[4];
    int64_t values[3];
    int digits[3];
    char mark; /* after the first field */
} date_fields;

#define BC_HAS_PATTERN(date, letters) (memcmp((date)->pattern, letters "\0", 4) == 0)

static bool take_field(bc_cell *text, date_fields *date, int index) {
    char kind = 'n';
    if (bc_is_letter(bc_first_of(*text))) {
        const bc_cell word = take_word(text);
        date->values[index] = basecast__month_named(word);
        date->pattern[index] = 'M';
        kind = (char)(*word.at & ~0x20);
        if (bc_cell_length(word) > 1 || (kind != 'M' && kind != 'Q' && kind != 'W')) {
            return date->values[index] != 0;
        }
    }
    uint64_t number = 0;
    const int digits = bc_take_digits(text, &number);
    date->values[index] = (int64_t)number;
    date->digits[index] = digits;
    date->pattern[index] = (char)(digits == 4 ? 'Y' : kind);
    if (bc_is_letter(bc_first_of(*text)) && digits <= 2) {
        (void)(take_letters(text, "st") || take_letters(text, "nd") || take_letters(text, "rd") ||
               take_letters(text, "th"));
    }
    return digits == 1 || digits == 2 || (digits == 4 && kind == 'n');
}

static __attribute__((noinline)) void skip_marks(bc_cell *text) {
    for (char c = bc_first_of(*text); c == ' ' || c == ',' || c == '-' || c == '.' || c == '/';
         c = bc_first_of(*text)) {
        text->at++;
    }
}

static bool set_date(bc_stamp *found, int64_t year, int64_t month, int64_t day) {
    found->value.date.year = (uint64_t)year;
    found->value.date.month = (uint64_t)month;
    found->value.date.day = (uint64_t)day;
    found->value.date.either_order = (found->form & BC_TIME_EITHER_ORDER) != 0;
    found->value.date.short_year = (found->form & BC_TIME_SHORT_YEAR) != 0;
    return month >= 1 && month <= (found->value.date.either_order ? 31 : 12) && day >= 1 &&
           day <= 31;
}

static bool interpret_fields(const date_fields *date, bool year_first, bc_stamp *found) {
    enum { NONE = -1, SHORT = BC_TIME_SHORT_YEAR, EITHER = BC_TIME_EITHER_ORDER };
    static const struct {
        char pattern[4];
        int8_t year, month, day; /* which field is which */
        uint16_t form;
    } forms[] = {
        {"Ynn", 0, 1, 2, 0},     {"Yn", 0, 1, NONE, 0},     {"nnY", 2, 1, 0, EITHER},
        {"nMY", 2, 1, 0, 0},     {"MnY", 2, 0, 1, 0},       {"YMn", 0, 1, 2, 0},
        {"nY", 1, 0, NONE, 0},   {"MY", 1, 0, NONE, 0},     {"YM", 0, 1, NONE, 0},
        {"YQ", 0, 1, NONE, 0},   {"QY", 1, 0, NONE, 0},     {"Qn", 1, 0, NONE, SHORT},
        {"nMn", 2, 1, 0, SHORT}, {"Mn", 1, 0, NONE, SHORT}, {"nnn", 2, 1, 0, SHORT | EITHER},
    };
    const int64_t *values = date->values;
    if (year_first && BC_HAS_PATTERN(date, "nnn")) {
        found->form |= BC_TIME_HAS_DAY | BC_TIME_SHORT_YEAR;
        return set_date(found, values[0], values[1], values[2]);
    }
    if (BC_HAS_PATTERN(date, "YY")
            ? values[1] == values[0] + 1
            : BC_HAS_PATTERN(date, "Yn") && date->digits[1] == 2 &&
                  values[1] == (values[0] + 1) % 100 && (values[1] == 0 || values[1] > 12)) {
        (void)set_date(found, values[0], BC_FISCAL_MONTH, 1);
        return date->mark == '-' || date->mark == '/';
    }
    for (int i = 0; i < BC_COUNT(forms); i++) {
        if (memcmp(date->pattern, forms[i].pattern, sizeof date->pattern) != 0) {
            continue;
        }
        found->form |= forms[i].form | (forms[i].day != NONE ? BC_TIME_HAS_DAY : 0);
        if (forms[i].form & EITHER) {
            found->form |= date->mark == '.' ? BC_TIME_DOTTED : 0;
            found->form |= date->mark == '-' && (forms[i].form & SHORT) ? BC_TIME_DASHED : 0;
        }
        const int64_t month = values[forms[i].month];
        return date->digits[forms[i].year] >= 2 &&
               set_date(found, values[forms[i].year],
                        date->pattern[forms[i].month] == 'Q' ? 3 * month - 2 : month,
                        forms[i].day != NONE ? values[forms[i].day] : 1);
    }
    if (BC_HAS_PATTERN(date, "YW") || BC_HAS_PATTERN(date, "WY")) {
        const int year = date->pattern[0] == 'W';
        found->form |= BC_TIME_HAS_DAY | BC_TIME_WEEK;
        found->value.date.year = (uint64_t)values[year];
        found->value.date.clock = (uint64_t)values[!year];
        return values[!year] <= 53;
    }
    /* 3-12 is the twelfth month of the third year. With a leading zero it could be month first. */
    return BC_HAS_PATTERN(date, "nn") && date->mark == '-' && date->digits[1] == 2 &&
           (date->digits[0] == 1 || values[0] >= 10) && set_date(found, values[0], values[1], 1);
}

static __attribute__((noinline)) bool take_any_date(bc_cell *text, bool year_first,
                                                    bc_stamp *found) {
    bc_cell rest = *text;
    if (is_weekday(take_word(&rest))) {
        skip_marks(&rest);
        *text = rest;
    }
    date_fields date = {0};
    for (int index = 0; index < 3 && !bc_is_empty(*text); index++) {
        if (index == 1) {
            date.mark = *text->at;
        }
        if (index > 0) {
            skip_marks(text);
        }
        if (!take_field(text, &date, index)) {
            return false;
        }
    }
    return interpret_fields(&date, year_first, found);
}

/* Large files have ISO dates, so those skip the search for a pattern. */
static bool take_date(bc_cell *text, uint64_t leading, bc_cell rest, bool year_first,
                      bc_stamp *found) {
    int64_t month = 0;
    int64_t day = 0;
    if (rest.at - text->at == 4 && bc_take_char(&rest, '-') && take_small(&rest, 12, &month) &&
        bc_take_char(&rest, '-') && take_small(&rest, 31, &day)) {
        *text = rest;
        found->form |= BC_TIME_HAS_DAY;
        return set_date(found, (int64_t)leading, month, day);
    }
    return take_any_date(text, year_first, found);
}

/* What follows the point in 2020.25. */
static __attribute__((cold)) bool read_part_of_year(bc_cell text, uint64_t year, bc_stamp *found) {
    const int64_t digits = text.end - text.at;
    int64_t part = 0;
    for (int64_t place = BC_WHOLE_YEAR / 10; bc_is_digit(bc_first_of(text)); place /= 10) {
        part += (*text.at++ - '0') * place;
    }
    if (!bc_is_empty(text)) {
        return false;
    }
    found->form |= BC_TIME_DECIMAL;
    found->value.date.year = year;
    found->value.date.clock = (uint64_t)part;
    found->value.date.day = (uint64_t)bc_min(digits, 9);
    return true;
}

/* d_17, as the days of the M5 competition are named. */
static __attribute__((cold, noinline)) bool read_numbered_day(bc_cell text, bc_stamp *found) {
    uint64_t day = 0;
    if (!bc_take_char(&text, 'd') || !bc_take_char(&text, '_')) {
        return false;
    }
    const int digits = bc_take_digits(&text, &day);
    *found = (bc_stamp){{.count = (int64_t)day}, BC_TIME_INTEGER, 0};
    return digits >= 1 && digits <= 9 && bc_is_empty(text);
}

bool basecast__read_time(bc_cell text, bool year_first, bc_stamp *found) {
    bc_cell rest = text;
    const bool negative = bc_take_char(&rest, '-');
    uint64_t leading = 0;
    const int digits = bc_take_digits(&rest, &leading);
    bc_cell zeros = rest;
    const bool has_point = bc_take_char(&zeros, '.') || bc_take_char(&zeros, ',');
    if (has_point) {
        while (bc_take_char(&zeros, '0')) {
        }
    }
    if (bc_is_empty(zeros) && digits >= 1 && digits <= 19 && leading <= INT64_MAX) {
        *found = (bc_stamp){
            {.count = negative ? -(int64_t)leading : (int64_t)leading}, BC_TIME_INTEGER, 0};
        return true;
    }
    *found = (bc_stamp){.form = BC_TIME_DATE};
    if (digits == 4 && !negative && has_point &&
        read_part_of_year((bc_cell){rest.at + 1, rest.end}, leading, found)) {
        return true;
    }
    const bc_cell whole = text;
    if (negative || !take_date(&text, leading, rest, year_first, found)) {
        return read_numbered_day(whole, found);
    }
    if (bc_is_empty(text)) {
        return true;
    }
    if (found->form & BC_TIME_WEEK) {
        return false;
    }
    (void)(bc_take_char(&text, 'T') || bc_take_char(&text, ','));
    return read_clock(bc_trimmed(text), found);
}

static bool as_decimal_year(int64_t *count) {
    bc_time_value year = {0};
    year.date.year = (uint64_t)*count;
    const bool fits = *count >= 0 && *count <= 9999;
    *count = year.count;
    return fits;
}

__attribute__((cold)) const char *basecast__mix_time(int64_t *earlier, int64_t count,
                                                     unsigned *forms, bc_stamp *time) {
    const unsigned differs = time->form ^ *forms;
    const unsigned both = time->form | *forms;
    if ((both & BC_TIME_DECIMAL) && (both & BC_TIME_INTEGER)) {
        bool fits = !(time->form & BC_TIME_INTEGER) || as_decimal_year(&time->value.count);
        for (int64_t row = 0; row < count && (*forms & BC_TIME_INTEGER); row++) {
            fits &= as_decimal_year(&earlier[row]);
        }
        *forms = time->form = BC_TIME_DATE | BC_TIME_DECIMAL;
        if (fits) {
            return NULL;
        }
    } else if (!(differs & (BC_TIME_INTEGER | BC_TIME_DECIMAL | BC_TIME_WEEK))) {
        return "and the times above it must all have a UTC offset, or none";
    }
    return "is another kind of time than those above it";
}
