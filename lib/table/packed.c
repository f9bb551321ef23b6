/* Integers that spell times: a year and its parts in digits, Unix time, a spreadsheet's days. */
#include "table/headings.h"
#include "table/times.h"
#include "table/wording.h"

enum { SERIAL_OF_1970 = 25569 };

/* What the digits after the year amount to. */
static const int64_t packed_scales[] = {
    [BC_PACKED_DAY] = 10000,        [BC_PACKED_MONTH] = 100,
    [BC_PACKED_WEEK] = 100,         [BC_PACKED_QUARTER] = 10,
    [BC_PACKED_DAY_OF_YEAR] = 1000, [BC_PACKED_HOUR] = 1000000,
    [BC_PACKED_MINUTE] = 100000000, [BC_PACKED_SECOND] = INT64_C(10000000000),
    [BC_PACKED_SHORT_DAY] = 10000,
};

static int64_t unix_units_per_second(bc_packing packing) {
    static const int64_t units[] = {1, 1000, 1000000, 1000000000};
    return units[packing - BC_PACKED_UNIX];
}

/* Weeks 0 and 53 pass here; basecast__resolve_week() says what is wrong with them. */
static bool unpack_digits(int64_t number, bc_packing packing, int64_t *instant) {
    int64_t part = number % packed_scales[packing];
    bc_date date = {number / packed_scales[packing], 1, 1};
    if (packing == BC_PACKED_SHORT_DAY) {
        date.year += date.year < 50 ? 2000 : 1900;
    }
    if (date.year < (packing >= BC_PACKED_HOUR ? 1900 : 1700) || date.year > 2200) {
        return false;
    }
    if (packing == BC_PACKED_WEEK) {
        return part <= 53;
    }
    if (packing == BC_PACKED_DAY_OF_YEAR) {
        *instant = (basecast__days_of(date) + part - 1) * BC_DAY;
        return part >= 1 && part <= 337 + bc_days_in_month(date.year, 2);
    }
    static const int64_t units[] = {BC_HOUR, BC_MINUTE, BC_SECOND};
    int64_t clock = 0;
    for (int field = (int)packing - BC_PACKED_HOUR; field >= 0; field--, part /= 100) {
        clock += part % 100 < 60 ? part % 100 * units[field] : 2 * BC_DAY;
    }
    if (packing == BC_PACKED_MONTH || packing == BC_PACKED_QUARTER) {
        date.month = (int)(packing == BC_PACKED_MONTH ? part : 3 * part - 2);
    } else {
        date = (bc_date){date.year, (int)(part / 100), (int)(part % 100)};
    }
    if (clock > BC_DAY || date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > bc_days_in_month(date.year, date.month)) {
        return false;
    }
    *instant = basecast__days_of(date) * BC_DAY + clock;
    return true;
}

/* Serial days run from 1927 to 2119, and Unix time from 1973 to 2103. */
static bool unpack_time(int64_t number, bc_packing packing, int64_t *instant) {
    if (packing < BC_PACKED_SERIAL) {
        return (packing != BC_PACKED_SHORT_DAY || (number > 0 && number < 1000000)) &&
               unpack_digits(number, packing, instant);
    }
    const int64_t second = packing == BC_PACKED_SERIAL ? 0 : unix_units_per_second(packing);
    if (second == 0 ? number < 10000 || number > 80000
                    : number < 100000000 * second || number > INT64_C(4200000000) * second) {
        return false;
    }
    *instant = second == 0          ? (number - SERIAL_OF_1970) * BC_DAY
               : second > BC_SECOND ? number / 1000
                                    : number * (BC_SECOND / second);
    return true;
}

bool basecast__pack(int64_t instant, bc_packing packing, int64_t *number) {
    const int64_t day = bc_floor_divide(instant, BC_DAY);
    if (packing >= BC_PACKED_UNIX) {
        const int64_t second = unix_units_per_second(packing);
        *number = instant / bc_max(BC_SECOND / second, 1);
        return second <= BC_SECOND || !__builtin_mul_overflow(instant, 1000, number);
    }
    if (packing == BC_PACKED_SERIAL) {
        *number = day + SERIAL_OF_1970;
        return true;
    }
    bc_date date = basecast__date_of(day);
    const int64_t clock = instant - day * BC_DAY;
    const int64_t seconds = ((date.month * 100 + date.day) * 100 + clock / BC_HOUR) * 10000 +
                            clock / BC_MINUTE % 60 * 100 + clock / BC_SECOND % 60;
    const int64_t part = packing == BC_PACKED_WEEK      ? basecast__week_of(day, &date.year)
                         : packing == BC_PACKED_QUARTER ? (date.month + 2) / 3
                         : packing == BC_PACKED_DAY_OF_YEAR
                             ? day - basecast__days_of((bc_date){date.year, 1, 1}) + 1
                             : seconds / (packed_scales[BC_PACKED_SECOND] / packed_scales[packing]);
    date.year %= packing == BC_PACKED_SHORT_DAY ? 100 : INT64_MAX;
    *number = date.year * packed_scales[packing] + part;
    return true;
}

/* Whether no more than `allowed` of the integers fail to spell a time. */
static bool fits_packing(const bc_time_list *times, bc_packing packing, int64_t allowed) {
    int64_t instant = 0;
    for (int64_t row = 0; row < times->count && allowed >= 0; row++) {
        allowed -= !unpack_time(times->values[row], packing, &instant);
    }
    return allowed >= 0;
}

static bool are_multiples_apart(const bc_time_list *times, int64_t multiple) {
    int64_t row = 1;
    while (row < times->count && (times->values[row] - times->values[0]) % multiple == 0) {
        row++;
    }
    return row >= times->count;
}

/* Whether each serial day, moved on by `shift` days, is this day of its month. */
static bool keep_day_of_month(const bc_time_list *times, int64_t shift, int day) {
    int64_t row = 0;
    while (row < times->count &&
           basecast__date_of(times->values[row] - SERIAL_OF_1970 + shift).day == day) {
        row++;
    }
    return row >= times->count && row > 2;
}

/* As in order_date or DayNumber. */
static bool mentions_days(const char *name) {
    while (*name != '\0' && !bc_same_letters(name, "date", 4) && !bc_same_letters(name, "day", 3)) {
        name++;
    }
    return *name != '\0';
}

/* Rows and hours are counted through the same numbers, so it takes a name or a pattern to tell. */
static bool are_serial_days(const bc_time_list *times, bc_heading heading) {
    enum { MONDAY_TO_FRIDAY = 0x7C }; /* a bit for each day; Saturdays are the multiples of 7 */
    if (heading == BC_HEADING_DATE || heading == BC_HEADING_MONTH ||
        keep_day_of_month(times, 0, 1) || keep_day_of_month(times, 1, 1)) {
        return true;
    }
    unsigned weekdays = 0;
    bool span_weekend = false;
    for (int64_t row = 0; row < times->count; row++) {
        if (!bc_is_recent_serial_day(times->values[row])) {
            return false;
        }
        weekdays |= 1U << times->values[row] % 7;
        span_weekend |= times->values[row] / 7 != times->values[0] / 7;
    }
    const bool are_weekly = times->count > 2 && (weekdays & (weekdays - 1)) == 0;
    const bool skip_weekends = weekdays == MONDAY_TO_FRIDAY && span_weekend;
    return heading == BC_HEADING_DAY || mentions_days(times->column->name) || are_weekly ||
           skip_weekends ||
           keep_day_of_month(times, 0, basecast__date_of(times->values[0] - SERIAL_OF_1970).day);
}

/* Whether some integer is one of the round numbers that only a plain count passes through. */
static bool passes_zero(const bc_time_list *times, bc_packing packing) {
    int64_t smallest = INT64_MAX;
    int64_t largest = 0;
    bool has_zero = false;
    for (int64_t row = 0; row < times->count; row++) {
        smallest = bc_min(smallest, times->values[row]);
        largest = bc_max(largest, times->values[row]);
        has_zero |= times->values[row] % packed_scales[packing] == 0;
    }
    return has_zero && largest - smallest < packed_scales[packing];
}

static bc_packing find_packing(const bc_time_list *times, bc_heading heading) {
    if (heading == BC_HEADING_WEEK && fits_packing(times, BC_PACKED_WEEK, 0)) {
        return BC_PACKED_WEEK;
    }
    for (bc_packing packing = BC_PACKED_DAY; packing < BC_PACKED_SERIAL; packing++) {
        if (packing != BC_PACKED_SHORT_DAY && fits_packing(times, packing, 0) &&
            !passes_zero(times, packing)) {
            return packing;
        }
    }
    for (bc_packing packing = BC_PACKED_UNIX; (int)packing <= BC_PACKED_LAST; packing++) {
        if (fits_packing(times, packing, 0) &&
            are_multiples_apart(times, 60 * unix_units_per_second(packing))) {
            return packing;
        }
    }
    if (fits_packing(times, BC_PACKED_SERIAL, 0) && are_serial_days(times, heading)) {
        return BC_PACKED_SERIAL;
    }
    /* One wrong date among many does not make them a plain count. */
    for (bc_packing packing = BC_PACKED_DAY; packing <= BC_PACKED_MONTH; packing++) {
        if (fits_packing(times, packing, bc_min(times->count / 10, 1000)) &&
            !passes_zero(times, packing)) {
            return packing;
        }
    }
    return BC_PACKED_NOT;
}

/* The steps from the first time to the last on the coarsest even grid, of days or of months, that
 * holds them all. Of two readings, the one with fewer steps has fewer holes. `is_reversed` reads
 * short days as ddmmyy. */
static int64_t steps_spanned(const bc_time_list *times, bc_packing packing, bool is_reversed) {
    const bool are_days = packing == BC_PACKED_SHORT_DAY;
    const int64_t parts = packing == BC_PACKED_MONTH     ? 12
                          : packing == BC_PACKED_WEEK    ? 52
                          : packing == BC_PACKED_QUARTER ? 4
                                                         : 0;
    const int64_t day_scale = is_reversed ? 10000 : 1;
    bool share_day = are_days;
    for (int64_t row = 0; row < times->count; row++) {
        share_day &= times->values[row] / day_scale % 100 == times->values[0] / day_scale % 100;
    }
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    int64_t step = 0;
    for (int64_t row = 0; row < times->count; row++) {
        int64_t at = times->values[row];
        at = is_reversed ? at % 100 * 10000 + at / 100 % 100 * 100 + at / 10000 : at;
        if (are_days && !unpack_time(at, packing, &at)) {
            return INT64_MAX;
        }
        if (share_day) {
            at = bc_month_of(basecast__date_of(at / BC_DAY));
        } else if (parts > 0) {
            at = at / packed_scales[packing] * parts + at % packed_scales[packing];
        }
        step = row > 0 ? (int64_t)bc_common_divisor((uint64_t)step,
                                                    (uint64_t)bc_max(at - least, least - at))
                       : 0;
        least = bc_min(least, at);
        most = bc_max(most, at);
    }
    return (most - least) / bc_max(step, 1);
}

/* 190105 may be a day of 2019, or a month or a week of 1901. Changes `*packing` to short days if
 * they are more regular, and asks if they are as regular. */
static basecast_status weigh_short_days(const bc_time_list *times, bc_heading heading,
                                        bc_packing *packing, basecast_error *error) {
    const bool is_date = heading == BC_HEADING_DATE;
    if ((!is_date && times->values[0] < 100000) || !fits_packing(times, BC_PACKED_SHORT_DAY, 0)) {
        return BASECAST_OK;
    }
    const bool is_named = heading == BC_HEADING_MONTH || heading == BC_HEADING_WEEK;
    const bool is_rival = *packing == BC_PACKED_MONTH || *packing == BC_PACKED_WEEK
                              ? !is_named
                              : *packing == BC_PACKED_NOT && is_date;
    const int64_t days = steps_spanned(times, BC_PACKED_SHORT_DAY, false);
    const int64_t other = steps_spanned(times, *packing, false) / (is_named ? 2 : 1);
    if (days > other || (days == other && !is_rival)) {
        return BASECAST_OK;
    }
    *packing = BC_PACKED_SHORT_DAY;
    return times->notation.order == BASECAST_DATES_YMD ||
                   (days < other && days <= steps_spanned(times, BC_PACKED_SHORT_DAY, true))
               ? BASECAST_OK
               : BC_INVALID(error,
                            "%s: is %06" PRId64 " a date as yymmdd? If so, give %s; if not, write "
                            "the times like 2001-12-31, 2001-12 or 2001-W52",
                            basecast__cite(times->frame, 0).text, times->values[0],
                            basecast__wording(times->options)->year_first);
}

/* Months such as 11, 12, 1, 2 run across the end of a year, and sorting would shuffle them. So
 * small numbers must not change direction within a series, unless the rows are in no order at all.
 */
static basecast_status check_for_restart(const bc_time_list *times, basecast_error *error) {
    for (int64_t row = 0; row < times->count; row++) {
        if (times->values[row] < 0 || times->values[row] > 53) {
            return BASECAST_OK;
        }
    }
    int8_t *latest = basecast__allocate(&times->frame->host, times->count, 1); /* [series] */
    if (latest == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(latest, -1, (size_t)times->count);
    int64_t steps[2] = {0}; /* down and up */
    int64_t first_rows[2] = {0};
    int64_t single_steps = 0;
    for (int64_t row = 0; row < times->count; row++) {
        int8_t *own = &latest[bc_series_at(times, row)];
        const int64_t step = *own >= 0 ? times->values[row] - *own : 0;
        *own = (int8_t)times->values[row];
        single_steps += step == 1 || step == -1;
        if (step != 0 && steps[step > 0]++ == 0) {
            first_rows[step > 0] = row;
        }
    }
    basecast__release(&times->frame->host, latest);
    const int64_t all = steps[0] + steps[1];
    const int64_t turns = bc_min(steps[0], steps[1]);
    return turns == 0 || (3 * turns > all && 2 * single_steps < all)
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_IRREGULAR_TIMES,
                         "%s: the times start over, and no column gives their year or day; add "
                         "one, or give %s",
                         basecast__cite(times->frame, first_rows[steps[1] < steps[0]]).text,
                         basecast__wording(times->options)->row_order);
}

/* Ledgers write period 6 of 2019 as 2019006. Days of the year would not all be in early January. */
static bool are_ledger_periods(const bc_time_list *times) {
    bool years_differ = false;
    bool parts_differ = false;
    for (int64_t row = 0; row < times->count; row++) {
        if (times->values[row] % 1000 > 16) {
            return false;
        }
        years_differ |= times->values[row] / 1000 != times->values[0] / 1000;
        parts_differ |= times->values[row] % 1000 > 1;
    }
    return years_differ && parts_differ;
}

static unsigned forms_of_packing(bc_packing packing) {
    const bool has_clock = packing >= BC_PACKED_HOUR && packing != BC_PACKED_SERIAL;
    return BC_TIME_DATE | (packing == BC_PACKED_WEEK ? BC_TIME_WEEK : 0) |
           (packing != BC_PACKED_MONTH && packing != BC_PACKED_QUARTER ? BC_TIME_HAS_DAY : 0) |
           (has_clock ? BC_TIME_HAS_CLOCK : 0) |
           (packing >= BC_PACKED_UNIX ? BC_TIME_HAS_OFFSET : 0);
}

basecast_status basecast__resolve_integers(bc_time_list *times, const bc_notation *known,
                                           basecast_error *error) {
    const bc_heading heading = basecast__heading_of(bc_cell_of(times->column->name));
    const bool is_known = known != NULL && (known->packing != 0 || known->forms == BC_TIME_INTEGER);
    bc_packing packing = is_known ? (bc_packing)known->packing : find_packing(times, heading);
    BC_TRY(is_known ? BASECAST_OK : weigh_short_days(times, heading, &packing, error));
    if (packing == BC_PACKED_NOT) {
        return !is_known && heading >= BC_HEADING_QUARTER ? check_for_restart(times, error)
                                                          : BASECAST_OK;
    }
    if (packing == BC_PACKED_DAY_OF_YEAR && !is_known && are_ledger_periods(times)) {
        return BC_INVALID(error,
                          "%s: %" PRId64 " looks like a year and a period; write it like 2019-06",
                          basecast__cite(times->frame, 0).text, times->values[0]);
    }
    for (int64_t row = 0; row < times->count; row++) {
        const int64_t number = times->values[row];
        if (!unpack_time(number, packing, &times->values[row])) {
            return BC_INVALID(error, "%s: %" PRId64 " is no date, as the other times are",
                              basecast__cite(times->frame, row).text, number);
        }
        if (packing == BC_PACKED_WEEK) {
            BC_TRY(basecast__resolve_week(times, row, number / 100, number % 100, error));
        }
    }
    times->notation.packing = packing;
    times->notation.forms = forms_of_packing(packing);
    return BASECAST_OK;
}
