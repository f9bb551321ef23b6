#include "read/dates.h"

/* Integers that spell a year and then a part of it. */
typedef enum packing { YEAR_MONTH_DAY, YEAR_MONTH, YEAR_WEEK, YEAR_QUARTER, PACKINGS } packing;

static bool unpack(int64_t number, packing form, int64_t *days) {
    static const int64_t parts[] = {10000, 100, 100, 10};
    const int part = (int)(number % parts[form]);
    civil_date date = {number / parts[form], form == YEAR_QUARTER ? 3 * part - 2 : part, 1};
    if (date.year < 1700 || date.year > 2200) {
        return false;
    }
    if (form == YEAR_WEEK) {
        return monday_of_week(date.year, part, days);
    }
    if (form == YEAR_MONTH_DAY) {
        date.month = part / 100;
        date.day = part % 100;
    }
    if (date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > days_in_month(date.year, date.month)) {
        return false;
    }
    *days = days_of(date);
    return true;
}

static bool read_as_packed(table *rows, packing form) {
    int64_t days = 0;
    for (int64_t row = 0; row < rows->rows; row++) {
        if (!unpack(rows->times[row].count, form, &days)) {
            return false;
        }
    }
    for (int64_t row = 0; row < rows->rows; row++) {
        unpack(rows->times[row].count, form, &days);
        rows->times[row].count = days * DAY;
    }
    rows->forms = TIME_DATE | (form == YEAR_MONTH_DAY || form == YEAR_WEEK ? TIME_HAS_DAY : 0);
    return true;
}

static bool all_within(const table *rows, int64_t least, int64_t most, int64_t multiple) {
    for (int64_t row = 0; row < rows->rows; row++) {
        const int64_t time = rows->times[row].count;
        if (time < least || time > most || (time - rows->times[0].count) % multiple != 0) {
            return false;
        }
    }
    return true;
}

enum { SERIAL_OF_1970 = 25569 };

static bool are_serial_months(const table *rows) {
    const bool starts = date_of(rows->times[0].count - SERIAL_OF_1970).day == 1;
    for (int64_t row = 0; row < rows->rows; row++) {
        if (date_of(rows->times[row].count - SERIAL_OF_1970 + !starts).day != 1) {
            return false;
        }
    }
    return rows->rows > 2;
}

static void read_integers(table *rows, heading column_heading) {
    for (int form = 0; form < PACKINGS; form++) {
        if (read_as_packed(rows, (packing)form)) {
            return;
        }
    }
    /* Unix time from 1973 to 2103, in seconds down to nanoseconds, whole minutes apart. */
    for (int64_t second = 1; second <= 1000000000; second *= 1000) {
        if (all_within(rows, 100000000 * second, INT64_C(4200000000) * second, 60 * second)) {
            for (time_value *time = rows->times; time < rows->times + rows->rows; time++) {
                time->count =
                    second > SECOND ? time->count / 1000 : time->count * (SECOND / second);
            }
            memset(rows->offsets, 0, (size_t)rows->rows);
            rows->forms = TIME_DATE | TIME_HAS_DAY | TIME_HAS_CLOCK | TIME_HAS_OFFSET;
            return;
        }
    }
    /* A spreadsheet's serial numbers, from 1927 to 2119. */
    if (all_within(rows, 10000, 80000, 1) &&
        (column_heading == HEADING_DATE || column_heading == HEADING_MONTH ||
         are_serial_months(rows))) {
        for (int64_t row = 0; row < rows->rows; row++) {
            rows->times[row].count = (rows->times[row].count - SERIAL_OF_1970) * DAY;
        }
        rows->forms = TIME_DATE | TIME_HAS_DAY;
    }
}

static bool settle_order(const table *rows, date_order *order) {
    int64_t proof[] = {[DAY_FIRST] = -1, [MONTH_FIRST] = -1};
    int64_t first = -1;
    int64_t example = -1;
    bool first_varies = false;
    bool second_varies = false;
    bool year_varies = false;
    for (int64_t row = rows->rows - 1; row >= 0; row--) {
        const written_date date = rows->times[row].date;
        if (date.either_order) {
            first = first < 0 ? row : first;
            proof[DAY_FIRST] = date.day > 12 ? row : proof[DAY_FIRST];
            proof[MONTH_FIRST] = date.month > 12 ? row : proof[MONTH_FIRST];
            example = date.day != date.month ? row : example;
            first_varies |= date.day != rows->times[first].date.day;
            second_varies |= date.month != rows->times[first].date.month;
            year_varies |= date.year != rows->times[first].date.year;
        }
    }
    if (rows->forms & TIME_DASHED) {
        return FAIL("line %" PRId64 ": a date like 01-02-03 could have its year first or last; "
                    "give --dates dmy, mdy or ymd",
                    line_of(rows, 0));
    }
    if (proof[DAY_FIRST] >= 0 && proof[MONTH_FIRST] >= 0) {
        return FAIL("line %" PRId64 " has the day first and line %" PRId64 " the month first; "
                    "write all dates one way",
                    line_of(rows, proof[DAY_FIRST]), line_of(rows, proof[MONTH_FIRST]));
    }
    if (proof[MONTH_FIRST] >= 0) {
        *order = MONTH_FIRST;
    } else if (proof[DAY_FIRST] >= 0 || example < 0 || (rows->forms & TIME_DOTTED)) {
        *order = DAY_FIRST;
    } else if (year_varies && first_varies != second_varies) {
        /* The other order would give a few days of one month in each year. */
        *order = first_varies ? MONTH_FIRST : DAY_FIRST;
    } else {
        const written_date date = rows->times[example].date;
        return FAIL("line %" PRId64 ": the date %02d/%02d/%02d could have the day or the month "
                    "first, and no other settles it; give --dates dmy or --dates mdy",
                    line_of(rows, example), (int)date.day, (int)date.month, (int)date.year);
    }
    return true;
}

/* Years of two digits run up to the widest gap among them, and end between 1950 and 2049. */
static int64_t last_short_year(const table *rows) {
    bool used[100] = {false};
    for (int64_t row = 0; row < rows->rows; row++) {
        const written_date date = rows->times[row].date;
        used[date.year % 100] |= date.short_year;
    }
    int last = 0;
    int widest = -1;
    for (int year = 0; year < 100; year++) {
        int gap = 0;
        while (used[year] && !used[(year + gap + 1) % 100]) {
            gap++;
        }
        if (used[year] && gap > widest) {
            widest = gap;
            last = year;
        }
    }
    return last + (last < 50 ? 2000 : 1900);
}

/* Jan-01, Jan-02 and so on are days with no year, though they are written like months. */
static bool are_days_without_year(const table *rows) {
    int64_t balance = 0;
    bool months_differ = false;
    for (int64_t row = 1; row < rows->rows; row++) {
        const written_date date = rows->times[row].date;
        const written_date above = rows->times[row - 1].date;
        balance += (date.year != above.year) - (date.month != above.month);
        months_differ |= date.month != above.month;
        if (date.year > 31) {
            return false;
        }
    }
    return months_differ && balance > 0;
}

/* Months such as 11, 12, 1, 2 run across the end of a year, and sorting would shuffle them. Returns
 * the row where small numbers change direction within a series, or 0. */
static int64_t row_that_turns_back(const table *rows) {
    if (!all_within(rows, 0, 53, 1)) {
        return 0;
    }
    int64_t direction = 0;
    for (int64_t row = 1; row < rows->rows; row++) {
        if (rows->series == NULL || rows->series[row] == rows->series[row - 1]) {
            const int64_t step = rows->times[row].count - rows->times[row - 1].count;
            if (step * direction < 0) {
                return row;
            }
            direction = step;
        }
    }
    return 0;
}

bool dates_settle(table *rows, date_order order, heading column_heading) {
    if (rows->forms & TIME_INTEGER) {
        read_integers(rows, column_heading);
        const int64_t turn = column_heading >= HEADING_QUARTER ? row_that_turns_back(rows) : 0;
        return turn == 0 || FAIL("line %" PRId64 ": the times start over, and no column gives "
                                 "their year or day; add one, or give --row-order",
                                 line_of(rows, turn));
    }
    if ((rows->forms & TIME_EITHER_ORDER) && order != DAY_FIRST && order != MONTH_FIRST &&
        !settle_order(rows, &order)) {
        return false;
    }
    const bool short_years = (rows->forms & TIME_SHORT_YEAR) != 0;
    if (short_years && !(rows->forms & TIME_HAS_DAY) && are_days_without_year(rows)) {
        return FAIL("the dates have no year; add it, or give --row-order");
    }
    const int64_t last_year = short_years ? last_short_year(rows) : 0;
    for (int64_t row = 0; row < rows->rows; row++) {
        const written_date written = rows->times[row].date;
        civil_date date = {(int64_t)written.year, (int)written.month, (int)written.day};
        if (written.either_order && order == MONTH_FIRST) {
            date = (civil_date){date.year, date.day, date.month};
        }
        if (written.short_year) {
            date.year = last_year - floor_modulo(last_year - date.year, 100);
        }
        if (date.month > 12 || date.day > days_in_month(date.year, date.month)) {
            return FAIL("line %" PRId64 ": there is no day %d in month %d of %" PRId64,
                        line_of(rows, row), date.day, date.month, date.year);
        }
        rows->times[row].count = days_of(date) * DAY + (int64_t)written.clock;
    }
    return true;
}
