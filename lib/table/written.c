/* Dates as they were written, resolved by the whole column: the order of day and month, the
 * century of a short year, weeks, and decimal years. */
#include "table/times.h"
#include "table/wording.h"

basecast_status basecast__resolve_week(const bc_time_list *times, int64_t row, int64_t year,
                                       int64_t week, basecast_error *error) {
    int64_t monday = 0;
    if (!basecast__monday_of_week(year, week, &monday)) {
        return BC_INVALID(error,
                          "%s: the ISO weeks of %" PRId64 " run from 1 to %d, so there is no week "
                          "%" PRId64 "; give each week as a date, or 52 weeks to every year",
                          basecast__cite(times->frame, row).text, year,
                          52 + basecast__monday_of_week(year, 53, &monday), week);
    }
    times->values[row] = monday * BC_DAY;
    return BASECAST_OK;
}

static basecast_status find_date_order(bc_time_list *times, basecast_error *error) {
    int64_t day_first = -1;
    int64_t month_first = -1;
    int64_t example = -1;
    bc_written_date other = {0};
    bool first_varies = false;
    bool second_varies = false;
    bool year_varies = false;
    for (int64_t row = times->count - 1; row >= 0; row--) {
        const bc_written_date date = bc_as_written(times->values[row]);
        if (date.either_order) {
            other = other.either_order ? other : date;
            day_first = date.day > 12 ? row : day_first;
            month_first = date.month > 12 ? row : month_first;
            example = date.day != date.month ? row : example;
            first_varies |= date.day != other.day;
            second_varies |= date.month != other.month;
            year_varies |= date.year != other.year;
        }
    }
    const bc_wording *wording = basecast__wording(times->options);
    if (times->notation.forms & BC_TIME_DASHED) {
        return BC_INVALID(error,
                          "%s: a date like 01-02-03 could have its year first or last; give %s",
                          basecast__cite(times->frame, 0).text, wording->any_order);
    }
    if (day_first >= 0 && month_first >= 0) {
        return BC_INVALID(error,
                          "%s has the day first and %s the month first; write all dates one way",
                          basecast__cite(times->frame, day_first).text,
                          basecast__cite(times->frame, month_first).text);
    }
    if (month_first >= 0) {
        times->notation.order = BASECAST_DATES_MDY;
    } else if (day_first >= 0 || (times->notation.forms & BC_TIME_DOTTED)) {
        times->notation.order = BASECAST_DATES_DMY;
    } else if (year_varies && first_varies != second_varies) {
        /* The other order would give a few days of one month in each year. */
        times->notation.order = first_varies ? BASECAST_DATES_MDY : BASECAST_DATES_DMY;
    } else if (example >= 0) {
        const bc_written_date date = bc_as_written(times->values[example]);
        return BC_INVALID(error,
                          "%s: the date %02d/%02d/%02d could have the day or the month first, and "
                          "no other settles it; give %s",
                          basecast__cite(times->frame, example).text, (int)date.day,
                          (int)date.month, (int)date.year, wording->day_or_month);
    }
    return BASECAST_OK;
}

/* Years of two digits run up to the widest gap among them, and end between 1950 and 2049. */
static int64_t last_short_year(const bc_time_list *times) {
    bool used[100] = {false};
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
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
static bool are_days_without_year(const bc_time_list *times) {
    int64_t balance = 0;
    bool months_differ = false;
    for (int64_t row = 1; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
        const bc_written_date above = bc_as_written(times->values[row - 1]);
        balance += (date.year != above.year) - (date.month != above.month);
        months_differ |= date.month != above.month;
        if (date.year > 31) {
            return false;
        }
    }
    return months_differ && balance > 0;
}

/* 2020.03 and 2020.3 may number a month. With `is_padded`, 2020.1 is October. 0 if it is none. */
static int numbered_part(bc_written_date date, bool is_padded) {
    const int64_t hundredths = (int64_t)date.clock / (BC_WHOLE_YEAR / 100);
    const int64_t part = date.day == 1 && !is_padded ? hundredths / 10 : hundredths;
    return date.day <= 2 && part <= 12 ? (int)part : 0;
}

/* Reads the digits after the point as the number of a month or a quarter, if they all can be. */
static bool resolve_numbered_parts(bc_time_list *times) {
    bool is_padded = false;
    bool years_differ = false;
    int largest = 0;
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
        is_padded = is_padded || (date.day == 2 && (int64_t)date.clock < BC_WHOLE_YEAR / 10);
        years_differ = years_differ || (int)date.year != (int)bc_as_written(times->values[0]).year;
    }
    for (int64_t row = 0; row < times->count; row++) {
        const int part = numbered_part(bc_as_written(times->values[row]), is_padded);
        if (part == 0) {
            return false;
        }
        largest = part > largest ? part : largest;
    }
    const int months = largest == 4 && years_differ && !is_padded ? 3 : 1;
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
        const int month = (numbered_part(date, is_padded) - 1) * months + 1;
        times->values[row] = basecast__days_of((bc_date){(int64_t)date.year, month, 1}) * BC_DAY;
    }
    return true;
}

/* Whether each fraction lies near the start of one of `parts` equal parts of a year, or with a
 * `phase` of 1, near the middle of one. `tolerance` is in thousandths of a part. */
static bool fit_parts_of_year(const bc_time_list *times, int64_t parts, int phase,
                              int64_t tolerance) {
    for (int64_t row = 0; row < times->count; row++) {
        const int64_t place =
            (int64_t)bc_as_written(times->values[row]).clock * parts / (BC_WHOLE_YEAR / 1000);
        if ((place + 500 * phase + tolerance) % 1000 > 2 * tolerance) {
            return false;
        }
    }
    return true;
}

/* Months or 52 weeks, as R's time() gives them; or else the starts or the middles of days. */
static basecast_status resolve_decimal_years(bc_time_list *times, basecast_error *error) {
    if (resolve_numbered_parts(times)) {
        return BASECAST_OK;
    }
    const bool starts = fit_parts_of_year(times, 12, 0, 70);
    const bool months = starts || fit_parts_of_year(times, 12, 1, 120);
    const bool weeks = !months && fit_parts_of_year(times, 52, 0, 30);
    const bc_written_date first = bc_as_written(times->values[0]);
    const int64_t quarter_days = (int64_t)first.clock *
                                 (337 + bc_days_in_month((int64_t)first.year, 2)) /
                                 (BC_WHOLE_YEAR / 4);
    const bool middays = !months && !weeks && (quarter_days + 1) % 4 >= 2;
    times->notation.forms |= months ? 0 : BC_TIME_HAS_DAY | (weeks ? BC_TIME_WEEK : 0);
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
        const int64_t year = (int64_t)date.year;
        const int64_t parts = months ? 12 : weeks ? 52 : 337 + bc_days_in_month(year, 2);
        const int64_t rounding = (months && !starts) || middays ? 0 : BC_WHOLE_YEAR / 2;
        const int64_t part = ((int64_t)date.clock * parts + rounding) / BC_WHOLE_YEAR;
        if (weeks) {
            BC_TRY(basecast__resolve_week(times, row, year + part / 52, part % 52 + 1, error));
        } else {
            times->values[row] = BC_DAY * (months ? basecast__day_in_month(year * 12 + part, 1)
                                                  : basecast__day_in_month(year * 12, 1) + part);
        }
    }
    return BASECAST_OK;
}

/* Reads 2001-02, 2002-03 and so on as the years in which they start. One alone is a month, unless
 * the table's other times are years. */
static bool resolve_fiscal_years(bc_time_list *times, bool is_settled) {
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date date = bc_as_written(times->values[row]);
        if (date.month != BC_FISCAL_MONTH && date.month != (date.year + 1) % 100) {
            return false;
        }
        is_settled |= date.month == BC_FISCAL_MONTH || times->values[row] != times->values[0];
    }
    for (int64_t row = 0; row < times->count && is_settled; row++) {
        times->values[row] = (int64_t)bc_as_written(times->values[row]).year;
    }
    times->notation.forms = is_settled ? BC_TIME_INTEGER : times->notation.forms;
    return is_settled;
}

basecast_status basecast__resolve_written(bc_time_list *times, const bc_notation *known,
                                          basecast_error *error) {
    const int64_t forms = times->notation.forms;
    if (forms == BC_TIME_DATE && (known == NULL || !(known->forms & BC_TIME_DATE)) &&
        resolve_fiscal_years(times, known != NULL && known->forms == BC_TIME_INTEGER)) {
        return BASECAST_OK;
    }
    if (forms & BC_TIME_DECIMAL) {
        return resolve_decimal_years(times, error);
    }
    if ((forms & BC_TIME_EITHER_ORDER) && times->notation.order != BASECAST_DATES_DMY &&
        times->notation.order != BASECAST_DATES_MDY) {
        BC_TRY(find_date_order(times, error));
    }
    const bool short_years = (forms & BC_TIME_SHORT_YEAR) != 0;
    if (short_years && !(forms & BC_TIME_HAS_DAY) && are_days_without_year(times)) {
        return BC_INVALID(error, "the dates have no year; add it");
    }
    const int64_t last_year = short_years ? last_short_year(times) : 0;
    for (int64_t row = 0; row < times->count; row++) {
        const bc_written_date written = bc_as_written(times->values[row]);
        bc_date date = {(int64_t)written.year, (int)written.month, (int)written.day};
        if (forms & BC_TIME_WEEK) {
            BC_TRY(basecast__resolve_week(times, row, date.year, (int64_t)written.clock, error));
            continue;
        }
        if (written.either_order && times->notation.order == BASECAST_DATES_MDY) {
            date = (bc_date){date.year, date.day, date.month};
        }
        if (written.short_year) {
            date.year = last_year - bc_floor_modulo(last_year - date.year, 100);
        }
        if (date.month < 1 || date.month > 12 ||
            date.day > bc_days_in_month(date.year, date.month)) {
            return BC_INVALID(error, "%s: there is no day %d in month %d of %" PRId64,
                              basecast__cite(times->frame, row).text, date.day, date.month,
                              date.year);
        }
        times->values[row] = basecast__days_of(date) * BC_DAY + (int64_t)written.clock;
    }
    return BASECAST_OK;
}
