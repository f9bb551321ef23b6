#include "read/times.h"

int days_in_month(int64_t year, int month) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] +
           (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* Years that start in March have their leap day last, and five months in every 153 days. They are
 * counted from a whole number of 400-year cycles ago, so that every division is unsigned. */
enum { CYCLE_DAYS = 146097, YEARS_AGO = 400 * 1000, DAYS_AGO = CYCLE_DAYS * 1000 + 719468 };

int64_t days_of(civil_date date) {
    const uint32_t since_march = (uint32_t)(date.month < 3 ? date.month + 9 : date.month - 3);
    const uint32_t year = (uint32_t)(date.year + YEARS_AGO - (date.month < 3));
    const uint32_t days =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * since_march + 2) / 5;
    return (int64_t)days + date.day - 1 - DAYS_AGO;
}

civil_date date_of(int64_t days) {
    const uint32_t quarters = 4 * (uint32_t)(days + DAYS_AGO) + 3;
    const uint32_t into_century = quarters % CYCLE_DAYS | 3;
    const uint32_t year = 100 * (quarters / CYCLE_DAYS) + into_century / 1461;
    const uint32_t into_year = into_century % 1461 / 4;
    const uint32_t since_march = (5 * into_year + 2) / 153;
    return (civil_date){(int64_t)year - YEARS_AGO + (since_march >= 10),
                        (int)(since_march >= 10 ? since_march - 9 : since_march + 3),
                        (int)(into_year - (153 * since_march + 2) / 5 + 1)};
}

bool monday_of_week(int64_t year, int64_t week, int64_t *days) {
    const int64_t fourth = days_of((civil_date){year, 1, 4});
    *days = fourth - weekday_of(fourth) + 7 * (week - 1);
    return date_of(*days + 3).year == year;
}

static int index_of_name(cell word, const char *const *names, int count) {
    for (int i = 0; i < count && cell_length(word) >= 3; i++) {
        if (strncasecmp(word.at, names[i], cell_length(word)) == 0) {
            return i + 1;
        }
    }
    return 0;
}

int month_named(cell word) {
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return index_of_name(word, names, COUNT(names));
}

static bool is_weekday(cell word) {
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    return index_of_name(word, names, COUNT(names)) != 0;
}

static cell take_word(cell *text) {
    const char *start = text->at;
    while (is_letter(first_of(*text))) {
        text->at++;
    }
    return (cell){start, text->at};
}

/* Takes a number of one or two digits, up to `most`. */
static bool take_small(cell *text, int64_t most, int64_t *value) {
    uint64_t number = 0;
    const int digits = take_digits(text, &number);
    *value = (int64_t)number;
    return digits >= 1 && digits <= 2 && *value <= most;
}

static bool read_offset(cell text, stamp *found) {
    found->form |= TIME_HAS_OFFSET;
    if (take_char(&text, 'Z') || take_prefix(&text, "UTC") || take_prefix(&text, "GMT")) {
        if (is_empty(text)) {
            return true;
        }
    }
    const bool west = take_char(&text, '-');
    if (!west && !take_char(&text, '+')) {
        return false;
    }
    uint64_t hhmm = 0;
    int digits = take_digits(&text, &hhmm);
    if (digits <= 2) {
        digits = take_char(&text, ':') ? take_digits(&text, &hhmm) + 2 : (hhmm *= 100, digits + 2);
    }
    if (digits < 3 || digits > 4 || hhmm > 1500 || hhmm % 100 > 45 || hhmm % 100 % 15 != 0) {
        return false;
    }
    found->offset = (int8_t)((west ? -1 : 1) * (int)(hhmm / 100 * 4 + hhmm % 100 / 15));
    return is_empty(text);
}

/* 13:05, 13:05:09.25 or 1:05 PM, and then perhaps an offset. */
static bool read_clock(cell text, stamp *found) {
    int64_t hour = 0;
    int64_t minute = 0;
    int64_t second = 0;
    if (!take_small(&text, 24, &hour) ||
        (take_char(&text, ':') && !take_small(&text, 59, &minute)) ||
        (take_char(&text, ':') && !take_small(&text, 59, &second))) {
        return false;
    }
    int64_t clock = minute * MINUTE + second * SECOND;
    if (take_char(&text, '.') || take_char(&text, ',')) {
        for (int64_t place = SECOND / 10; is_digit(first_of(text)); place /= 10) {
            clock += (*text.at++ - '0') * place;
        }
    }
    text = trimmed(text);
    if (is_letter(first_of(text))) {
        const bool afternoon = take_prefix(&text, "PM");
        if (afternoon || take_prefix(&text, "AM")) {
            hour = hour > 12 ? 25 : hour % 12 + 12 * afternoon;
        }
    }
    clock += hour * HOUR;
    found->value.date.clock = (uint64_t)clock;
    found->form |= TIME_HAS_CLOCK;
    return clock <= DAY && (is_empty(text) || read_offset(trimmed(text), found));
}

/* A date has two or three fields. Its pattern has a letter for each: Y is a number of four
 * digits, n one of one or two, and M, Q and W are a month, a quarter and a week. */
typedef struct fields {
    char pattern[4];
    int64_t values[3];
    int digits[3];
    char mark; /* after the first field */
} fields;

static bool take_field(cell *text, fields *date, int index) {
    char kind = 'n';
    if (is_letter(first_of(*text))) {
        const cell word = take_word(text);
        date->values[index] = month_named(word);
        date->pattern[index] = 'M';
        kind = (char)(*word.at & ~0x20);
        if (cell_length(word) > 1 || strchr("MQW", kind) == NULL) {
            return date->values[index] != 0;
        }
    }
    uint64_t number = 0;
    const int digits = take_digits(text, &number);
    date->values[index] = (int64_t)number;
    date->digits[index] = digits;
    date->pattern[index] = (char)(digits == 4 ? 'Y' : kind);
    if (is_letter(first_of(*text)) && digits <= 2) {
        (void)(take_prefix(text, "st") || take_prefix(text, "nd") || take_prefix(text, "rd") ||
               take_prefix(text, "th"));
    }
    return digits == 1 || digits == 2 || (digits == 4 && kind == 'n');
}

static void skip_marks(cell *text) {
    while (take_char(text, '-') || take_char(text, '/') || take_char(text, '.') ||
           take_char(text, ' ') || take_char(text, ',')) {
    }
}

static bool set_date(stamp *found, int64_t year, int64_t month, int64_t day) {
    found->value.date.year = (uint64_t)year;
    found->value.date.month = (uint64_t)month;
    found->value.date.day = (uint64_t)day;
    found->value.date.either_order = (found->form & TIME_EITHER_ORDER) != 0;
    found->value.date.short_year = (found->form & TIME_SHORT_YEAR) != 0;
    return month >= 1 && month <= (found->value.date.either_order ? 31 : 12) && day >= 1 &&
           day <= 31;
}

static bool set_day(stamp *found, int64_t days) {
    const civil_date date = date_of(days);
    return date.year >= 0 && set_date(found, date.year, date.month, date.day);
}

static bool interpret(const fields *date, bool year_first, stamp *found) {
    enum { NONE = -1, SHORT = TIME_SHORT_YEAR, EITHER = TIME_EITHER_ORDER };
    static const struct {
        char pattern[4];
        int year, month, day; /* which field is which */
        unsigned form;
    } forms[] = {
        {"Ynn", 0, 1, 2, 0},     {"Yn", 0, 1, NONE, 0},     {"nnY", 2, 1, 0, EITHER},
        {"nMY", 2, 1, 0, 0},     {"MnY", 2, 0, 1, 0},       {"YMn", 0, 1, 2, 0},
        {"nY", 1, 0, NONE, 0},   {"MY", 1, 0, NONE, 0},     {"YM", 0, 1, NONE, 0},
        {"YQ", 0, 1, NONE, 0},   {"QY", 1, 0, NONE, 0},     {"Qn", 1, 0, NONE, SHORT},
        {"nMn", 2, 1, 0, SHORT}, {"Mn", 1, 0, NONE, SHORT}, {"nnn", 2, 1, 0, SHORT | EITHER},
    };
    const int64_t *values = date->values;
    if (year_first && strcmp(date->pattern, "nnn") == 0) {
        found->form |= TIME_HAS_DAY | TIME_SHORT_YEAR;
        return set_date(found, values[0], values[1], values[2]);
    }
    for (int i = 0; i < COUNT(forms); i++) {
        if (memcmp(date->pattern, forms[i].pattern, sizeof date->pattern) != 0) {
            continue;
        }
        found->form |= forms[i].form | (forms[i].day != NONE ? TIME_HAS_DAY : 0);
        if (forms[i].form & EITHER) {
            found->form |= date->mark == '.' ? TIME_DOTTED : 0;
            found->form |= date->mark == '-' && (forms[i].form & SHORT) ? TIME_DASHED : 0;
        }
        const int64_t month = values[forms[i].month];
        return date->digits[forms[i].year] >= 2 &&
               set_date(found, values[forms[i].year],
                        date->pattern[forms[i].month] == 'Q' ? 3 * month - 2 : month,
                        forms[i].day != NONE ? values[forms[i].day] : 1);
    }
    int64_t monday = 0;
    if (strcmp(date->pattern, "YW") == 0) {
        found->form |= TIME_HAS_DAY;
        return monday_of_week(values[0], values[1], &monday) && set_day(found, monday);
    }
    /* 3-12 is the twelfth month of the third year. With a leading zero it could be month first. */
    return strcmp(date->pattern, "nn") == 0 && date->mark == '-' && date->digits[1] == 2 &&
           (date->digits[0] == 1 || values[0] >= 10) && set_date(found, values[0], values[1], 1);
}

static __attribute__((noinline)) bool take_any_date(cell *text, bool year_first, stamp *found) {
    cell rest = *text;
    if (is_weekday(take_word(&rest))) {
        skip_marks(&rest);
        *text = rest;
    }
    fields date = {0};
    for (int index = 0; index < 3 && !is_empty(*text); index++) {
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
    return interpret(&date, year_first, found);
}

/* Large files have ISO dates, so those skip the search for a pattern. */
static bool take_date(cell *text, uint64_t leading, cell rest, bool year_first, stamp *found) {
    int64_t month = 0;
    int64_t day = 0;
    if (rest.at - text->at == 4 && take_char(&rest, '-') && take_small(&rest, 12, &month) &&
        take_char(&rest, '-') && take_small(&rest, 31, &day)) {
        *text = rest;
        found->form |= TIME_HAS_DAY;
        return set_date(found, (int64_t)leading, month, day);
    }
    return take_any_date(text, year_first, found);
}

bool read_time(cell text, bool year_first, stamp *found) {
    cell rest = text;
    const bool negative = take_char(&rest, '-');
    uint64_t leading = 0;
    const int digits = take_digits(&rest, &leading);
    cell zeros = rest;
    if (take_char(&zeros, '.') || take_char(&zeros, ',')) {
        while (take_char(&zeros, '0')) {
        }
    }
    if (is_empty(zeros) && digits >= 1 && digits <= 19 && leading <= INT64_MAX) {
        *found =
            (stamp){{.count = negative ? -(int64_t)leading : (int64_t)leading}, TIME_INTEGER, 0};
        return true;
    }
    *found = (stamp){.form = TIME_DATE};
    if (negative || !take_date(&text, leading, rest, year_first, found)) {
        return false;
    }
    if (is_empty(text)) {
        return true;
    }
    (void)(take_char(&text, 'T') || take_char(&text, ','));
    return read_clock(trimmed(text), found);
}
