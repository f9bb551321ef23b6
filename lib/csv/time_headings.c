#include "csv/time_headings.h"

#include <stdlib.h>

bc_heading_time basecast__csv_read_heading(bc_cell name) {
    bc_stamp time;
    bc_cell rest = name;
    bc_take_suffix(&rest, ".");
    if (basecast__month_named(rest) != 0) {
        return (bc_heading_time){BC_A_MONTH, basecast__month_named(rest), name};
    }
    if (basecast__read_time(name, false, &time) && (time.form & BC_TIME_DATE) &&
        !(time.form & BC_TIME_DECIMAL)) {
        return (bc_heading_time){BC_A_DATE, 0, name};
    }
    for (rest = name; !bc_is_empty(rest) && !bc_is_digit(*rest.at);) {
        rest.at++;
    }
    const bc_cell prefix = {name.at, rest.at};
    uint64_t number = 0;
    const int digits = bc_take_digits(&rest, &number);
    const bool is_year =
        digits == 4 && number >= 1700 && number <= 2200 &&
        (bc_is_empty(prefix) || bc_is_word(prefix, "X") || bc_is_word(prefix, "Y") ||
         bc_is_word(prefix, "YR") || bc_is_word(prefix, "F") || bc_is_word(prefix, "FY"));
    bc_heading_kind kind = BC_NO_TIME;
    if (is_year && (bc_is_empty(rest) || bc_take_prefix(&rest, " ["))) {
        kind = BC_A_YEAR;
    } else if (bc_is_empty(prefix) && digits <= 2 && bc_first_of(rest) == ':') {
        kind = BC_A_CLOCK;
    } else if (digits >= 1 && digits <= 9 && bc_is_empty(rest)) {
        const bool is_quarter = bc_is_word(prefix, "Q") || bc_is_word(prefix, "Qtr");
        kind = is_quarter && number >= 1 && number <= 4 ? BC_A_QUARTER : BC_A_COUNT;
    }
    return (bc_heading_time){kind, (int64_t)number, prefix};
}

bool basecast__csv_heads_times(const bc_records *from) {
    bc_stamp time;
    const bc_cell first = from->cells[0];
    bc_numeral number;
    const bool starts_row = basecast__read_number(first, &number) == BC_NUMBER_FOUND ||
                            basecast__read_time(first, false, &time);
    if (from->count < 4) {
        return false;
    }
    const bool is_known = basecast__heading_of(first) != BC_HEADING_UNKNOWN;
    bc_heading_time start = {0};
    bc_heading_time previous = {0};
    int64_t step = 0;
    for (int i = 0, run = 0; i < from->count; i++) {
        const bc_heading_time heading = basecast__csv_read_heading(from->cells[i]);
        const int64_t apart = heading.number - previous.number;
        const bool is_step =
            apart == 1 || (heading.kind == BC_A_YEAR && (apart == -1 || apart == 5 || apart == 10));
        run = heading.kind == previous.kind && is_step && (run == 1 || apart == step) ? run + 1 : 1;
        start = run == 1 ? heading : start;
        step = apart;
        previous = heading;
        if (starts_row && run <= i) {
            return false;
        }
        if ((heading.kind == BC_A_YEAR && run >= 3 + starts_row) ||
            (heading.kind == BC_A_COUNT && !starts_row && bc_is_empty(heading.prefix) &&
             run >= (is_known ? 4 : 8) && (start.number <= 1 || is_known))) {
            return true;
        }
    }
    return false;
}

static bool name_starts_with(const bc_column_facts *each, const char *prefix) {
    bc_cell name = bc_cell_of(each->name);
    return bc_take_prefix(&name, prefix);
}

int basecast__csv_month_by_place(const bc_layout *layout, int index) {
    static const char *const starts[][3] = {
        {"jan", "se", "nov"}, {"ene", "se", "nov"}, {"gen", "se", "nov"}, {"DJF", "ASO", "OND"}};
    for (int first = (int)bc_max(index - 11, 0); first <= index && first + 12 <= layout->width;
         first++) {
        const bc_column_facts *months = &layout->columns[first];
        for (int i = 0; i < BC_COUNT(starts); i++) {
            if (name_starts_with(months, starts[i][0]) &&
                name_starts_with(months + 8, starts[i][1]) &&
                name_starts_with(months + 10, starts[i][2]) &&
                strpbrk(months->name, "0123456789") == NULL) {
                return index - first + 1;
            }
        }
    }
    return 0;
}

/* The months from year 0 to that of a column's heading; -1 if it is no month with a year. */
static int64_t month_over(const bc_layout *layout, int index) {
    bc_stamp time;
    return index >= 0 && index < layout->width &&
                   basecast__read_time(bc_cell_of(layout->columns[index].name), false, &time) &&
                   (time.form & ~(unsigned)BC_TIME_SHORT_YEAR) == BC_TIME_DATE
               ? 12 * (int64_t)time.value.date.year + (int64_t)time.value.date.month
               : -1;
}

bool basecast__csv_is_unread_month(const bc_layout *layout, int index) {
    const char *name = layout->columns[index].name;
    const bc_cell word = {name, name + strcspn(name, " -./'0123456789")};
    if (strpbrk(name, "0123456789") == NULL || month_over(layout, index) >= 0) {
        return false;
    }
    const int64_t before = month_over(layout, index - 1);
    const int64_t after = month_over(layout, index + 1);
    const bool fills_gap = before >= 0 && after >= 0 && llabs(after - before) == 2;
    return fills_gap ||
           basecast__line_with_heading(
               word, "ene gen janv januar fev f\u00E9v f\u00E9vr februar mrz m\u00E4r m\u00E4rz "
                     "mrt mars abr avr mai mei mag maj giu juin juni juil juli lug ago "
                     "ao\u00FBt set okt oktober ott out dez dezember des dic d\u00E9c\n") > 0;
}

/* A date that is written as a number. A serial day has no year, and its count is the part. */
typedef struct numeric_date {
    int64_t year, part;
    bool has_day;
} numeric_date;

static bool read_numeric_date(bc_cell text, numeric_date *date) {
    uint64_t whole = 0;
    uint64_t decimals = 0;
    const int digits = bc_take_digits(&text, &whole);
    const int places =
        bc_take_char(&text, '.') || bc_take_char(&text, ',') ? bc_take_digits(&text, &decimals) : 0;
    if (!bc_is_empty(text) || digits == 0 || digits > 8 || places > 4) {
        return false;
    }
    const int64_t number = (int64_t)whole;
    int64_t largest = 53;
    if (digits <= 2 && places == 4) {
        *date = (numeric_date){(int64_t)decimals, number, false};
    } else if (digits == 4 && places <= 2) {
        *date = (numeric_date){number, (int64_t)decimals, false};
    } else if (digits < 5 || decimals != 0) {
        return false;
    } else if (bc_is_recent_serial_day(number)) {
        *date = (numeric_date){0, number, false};
        return true;
    } else {
        static const int64_t scales[] = {10, 100, 1000, 10000};
        static const int64_t last_parts[] = {4, 53, 366, 1231};
        *date =
            (numeric_date){number / scales[digits - 5], number % scales[digits - 5], digits == 8};
        largest = last_parts[digits - 5];
    }
    return date->year >= 1900 && date->year <= 2100 && date->part >= 1 && date->part <= largest &&
           (!date->has_day ||
            (date->part > 100 && date->part % 100 >= 1 && date->part % 100 <= 31));
}

bool basecast__csv_may_spell_date(bc_cell text) {
    numeric_date date;
    return read_numeric_date(text, &date);
}

void basecast__csv_respell_weeks(bc_time_heading *headings, int count) {
    numeric_date date;
    bool are_weeks = false;
    for (int i = 0; i < count; i++) {
        if (strpbrk(headings[i].text, ".,") == NULL ||
            !read_numeric_date(bc_cell_of(headings[i].text), &date) || date.has_day ||
            date.year == 0) {
            return;
        }
        are_weeks |= date.part > 12;
    }
    int64_t previous = 0;
    for (int i = 0; i < count && are_weeks; i++) {
        (void)read_numeric_date(bc_cell_of(headings[i].text), &date);
        /* A spreadsheet saves 2019.20 as 2019.2. */
        previous = llabs(10 * date.part - previous) == 1 ? 10 * date.part : date.part;
        (void)snprintf(headings[i].text, sizeof headings[i].text, "%d-W%d", (int)date.year,
                       (int)previous);
    }
}

/* Whether a date is one usual step after another. Few values spell a whole date, so between those
 * any step will do. */
static bool is_next_date(numeric_date earlier, numeric_date later) {
    const int64_t years = later.year - earlier.year;
    const int64_t step = later.part - earlier.part;
    if (earlier.has_day || later.has_day) {
        return earlier.has_day == later.has_day && (years > 0 || (years == 0 && step > 0));
    }
    if (earlier.year == 0) {
        return years == 0 &&
               (step == 1 || step == 3 || step == 7 || step == 14 || (step >= 28 && step <= 31) ||
                step == 35 || (step >= 89 && step <= 92) || step == 365 || step == 366);
    }
    return years == 0 ? step == 1 || step == 3
                      : years == 1 && (step == 0 || (step < 0 && later.part <= 3));
}

static bool is_number_cell(bc_cell text) {
    bc_numeral number;
    return basecast__read_number(text, &number) == BC_NUMBER_FOUND;
}

bool basecast__csv_heads_numeric_dates(const bc_records *from) {
    int numbers = 0;
    int dates = 0;
    int rises = 0;
    int falls = 0;
    numeric_date previous = {0};
    for (int i = 0; i < from->count; i++) {
        numeric_date date;
        const bool is_date = read_numeric_date(from->cells[i], &date);
        const bool is_number = is_date || is_number_cell(from->cells[i]);
        if (is_number ? i == 0 : basecast__date_or_text(from->cells[i]) == BC_HOLDS_DATE) {
            return false;
        }
        numbers += is_number;
        if (is_date) {
            rises += dates > 0 && is_next_date(previous, date);
            falls += dates > 0 && is_next_date(date, previous);
            previous = date;
            dates++;
        }
    }
    return dates >= 4 && 4 * dates >= 3 * numbers && 4 * bc_max(rises, falls) >= 3 * (dates - 1);
}

bool basecast__csv_repeats_years(const bc_records *from) {
    int64_t previous = 0;
    int repeats = 0;
    for (int i = 1; i < from->count; i++) {
        const bc_heading_time heading = basecast__csv_read_heading(from->cells[i]);
        if (heading.kind == BC_A_YEAR) {
            if (previous > 0 && heading.number != previous && heading.number != previous + 1) {
                return false;
            }
            repeats += heading.number == previous;
            previous = heading.number;
        } else if (is_number_cell(from->cells[i])) {
            return false;
        } else {
            repeats += previous > 0 && bc_is_empty(from->cells[i]);
        }
    }
    return repeats >= 3;
}

bool basecast__csv_counts_parts(const bc_records *from) {
    int64_t previous = 0;
    int steps = 0;
    for (int i = 1; i < from->count; i++) {
        const bc_heading_time heading = basecast__csv_read_heading(from->cells[i]);
        if (is_number_cell(from->cells[i]) || heading.kind == BC_A_MONTH ||
            heading.kind == BC_A_QUARTER) {
            const bool is_next = previous > 0 && heading.number == previous + 1;
            if (heading.number > 53 || (previous > 0 && !is_next && heading.number != 1)) {
                return false;
            }
            steps += is_next;
            previous = heading.number;
        }
    }
    return steps >= 3;
}
