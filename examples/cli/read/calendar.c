#include "read/calendar.h"

enum { MONDAY_TO_FRIDAY = 0x1F, EVERY_DAY = 0x7F };
#define QUARTER_HOUR (15 * MINUTE)

/* Of the distances between each row and the one above it in its series. */
typedef struct spacing {
    int64_t divisor; /* the greatest that they have in common; 0 if there are none */
    int64_t shortest;
} spacing;

static spacing measure(const table *rows, bool in_utc) {
    spacing found = {0, INT64_MAX};
    int64_t *last = resize(NULL, rows->ids.count, sizeof(int64_t));
    for (int64_t series = 0; series < larger(rows->ids.count, 1); series++) {
        last[series] = INT64_MIN;
    }
    for (int64_t row = 0; row < rows->rows; row++) {
        int64_t *above = &last[rows->series != NULL ? rows->series[row] : 0];
        const int64_t time =
            rows->times[row].count - (in_utc ? rows->offsets[row] * QUARTER_HOUR : 0);
        int64_t apart = *above != INT64_MIN ? imaxabs(time - *above) : 0;
        *above = time;
        found.shortest = apart > 0 ? smaller(found.shortest, apart) : found.shortest;
        while (apart != 0 && apart != found.divisor) {
            const int64_t rest = found.divisor % apart;
            found.divisor = apart;
            apart = rest;
        }
    }
    free(last);
    return found;
}

/* When the clocks change, hourly readings stay even in UTC and daily ones in local time. Returns
 * the latest offset, to which times that are even in UTC are moved. */
static int align_offsets(table *rows) {
    int64_t latest = INT64_MIN;
    int8_t offset = 0;
    bool varies = false;
    for (int64_t row = 0; row < rows->rows; row++) {
        const int64_t instant = rows->times[row].count - rows->offsets[row] * QUARTER_HOUR;
        varies |= rows->offsets[row] != rows->offsets[0];
        if (instant > latest) {
            latest = instant;
            offset = rows->offsets[row];
        }
    }
    if (varies && measure(rows, true).divisor >= measure(rows, false).divisor) {
        for (int64_t row = 0; row < rows->rows; row++) {
            rows->times[row].count += (offset - rows->offsets[row]) * QUARTER_HOUR;
        }
    }
    return offset * 15;
}

static int64_t day_at(const table *rows, int64_t row) {
    return floor_divide(rows->times[row].count, DAY);
}

/* Months are marked by one day of each, by their ends, or by a working day near one of those. */
static bool fit_months(table *rows, spacing apart, calendar *times) {
    if ((rows->forms & TIME_HAS_DAY) && (apart.divisor == 0 || apart.shortest < 25 * DAY)) {
        return false;
    }
    int64_t earliest = 31;
    int64_t latest = 1;
    bool all_ends = true;
    for (int64_t row = 0; row < rows->rows; row++) {
        const civil_date date = date_of(day_at(rows, row));
        earliest = smaller(earliest, date.day);
        latest = larger(latest, date.day);
        all_ends &= date.day == days_in_month(date.year, date.month);
    }
    if (!all_ends && latest - earliest > (apart.divisor < 7 * DAY ? 6 : 0)) {
        return false;
    }
    times->day_of_month = (int)(all_ends ? 31 : earliest >= 25 ? latest : earliest);
    for (int64_t row = 0; row < rows->rows; row++) {
        const civil_date date = date_of(day_at(rows, row));
        rows->times[row].count = date.year * 12 + date.month - 1;
    }
    return true;
}

/* A day of the week that never has a row is closed, not absent. One weekend shows that; any other
 * pattern must hold for three weeks. */
static bool fit_open_days(table *rows, calendar *times) {
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    unsigned open = 0;
    for (int64_t row = 0; row < rows->rows && open != EVERY_DAY; row++) {
        first = smaller(first, day_at(rows, row));
        last = larger(last, day_at(rows, row));
        open |= 1U << weekday_of(day_at(rows, row));
    }
    const int per_week = __builtin_popcount(open);
    const int64_t weeks = (last - first) / 7;
    if (open == EVERY_DAY || last - first < (open == MONDAY_TO_FRIDAY ? 6 : 21) ||
        2 * rows->rows < weeks * per_week) {
        return false;
    }
    times->open_days = open;
    for (int64_t row = 0; row < rows->rows; row++) {
        const int64_t day = day_at(rows, row);
        const unsigned earlier = open & ((1U << weekday_of(day)) - 1);
        rows->times[row].count = floor_divide(day + 3, 7) * per_week + __builtin_popcount(earlier);
    }
    return true;
}

calendar calendar_fit(table *rows) {
    calendar times = {.unit = IN_INTEGERS, .forms = rows->forms};
    if (rows->forms & TIME_INTEGER) {
        return times;
    }
    times.unit = IN_MICROSECONDS;
    times.offset = rows->forms & TIME_HAS_OFFSET ? align_offsets(rows) : 0;
    times.clock = floor_modulo(rows->times[0].count, DAY);
    for (int64_t row = 0; row < rows->rows && (rows->forms & TIME_HAS_CLOCK); row++) {
        if (floor_modulo(rows->times[row].count, DAY) != times.clock) {
            return times;
        }
    }
    const spacing apart = measure(rows, false);
    if (fit_months(rows, apart, &times)) {
        times.unit = IN_MONTHS;
    } else if (apart.divisor == DAY && fit_open_days(rows, &times)) {
        times.unit = IN_OPEN_DAYS;
    }
    return times;
}

int64_t calendar_period(const calendar *times) {
    const int64_t step = times->step;
    const int64_t cycle = times->unit == IN_MONTHS         ? 12
                          : times->unit == IN_OPEN_DAYS    ? __builtin_popcount(times->open_days)
                          : times->unit != IN_MICROSECONDS ? 1
                          : step < SECOND                  ? SECOND
                          : step < MINUTE                  ? MINUTE
                          : step < DAY                     ? DAY
                          : step < 7 * DAY                 ? 7 * DAY
                                                           : 364 * DAY;
    return cycle % step == 0 ? cycle / step : 1;
}

phrase calendar_words(const calendar *times) {
    static const struct {
        time_unit unit;
        int64_t size;
        const char *one, *many;
    } steps[] = {
        {IN_MONTHS, 12, "yearly", "years"},
        {IN_MONTHS, 3, "quarterly", "quarters"},
        {IN_MONTHS, 1, "monthly", "months"},
        {IN_MICROSECONDS, 7 * DAY, "weekly", "weeks"},
        {IN_MICROSECONDS, DAY, "daily", "days"},
        {IN_MICROSECONDS, HOUR, "hourly", "hours"},
        {IN_MICROSECONDS, MINUTE, "every minute", "minutes"},
        {IN_MICROSECONDS, SECOND, "every second", "seconds"},
        {IN_MICROSECONDS, 1, "every microsecond", "microseconds"},
        {IN_ROWS, 1, "in the order of the rows", "rows"},
    };
    for (int i = 0; i < COUNT(steps); i++) {
        if (steps[i].unit == times->unit && times->step % steps[i].size == 0) {
            const int64_t count = times->step / steps[i].size;
            return count == 1 ? say("%s", steps[i].one)
                              : say("every %" PRId64 " %s", count, steps[i].many);
        }
    }
    if (times->unit == IN_INTEGERS) {
        return say("in steps of %" PRId64, times->step);
    }
    return times->open_days == MONDAY_TO_FRIDAY
               ? say("on weekdays")
               : say("on %d days of each week", __builtin_popcount(times->open_days));
}

static int64_t open_day(const calendar *times, int64_t place) {
    const int per_week = __builtin_popcount(times->open_days);
    unsigned rest = times->open_days;
    for (int64_t passed = floor_modulo(place, per_week); passed > 0; passed--) {
        rest &= rest - 1;
    }
    return floor_divide(place, per_week) * 7 - 3 + __builtin_ctz(rest);
}

/* Writes a mark, unless it is 0, and then at least `width` digits. */
static char *put(char *at, char mark, int64_t number, int width) {
    *at = mark;
    at += mark != '\0';
    int length = 1;
    for (int64_t rest = number / 10; rest != 0; rest /= 10) {
        length++;
    }
    length = (int)larger(length, width);
    for (int i = length - 1; i >= 0; i--, number /= 10) {
        at[i] = (char)('0' + abs((int)(number % 10)));
    }
    at[length] = '\0';
    return at + length;
}

time_text calendar_text(const calendar *times, int64_t start, int64_t steps) {
    time_text shown = {""};
    int64_t place = 0;
    if (__builtin_mul_overflow(steps, times->step, &place) ||
        __builtin_add_overflow(start, place, &place)) {
        return shown;
    }
    if (times->unit <= IN_INTEGERS) {
        put(shown.text, place < 0 ? '-' : '\0', place, 1);
        return shown;
    }
    civil_date date = {floor_divide(place, 12), (int)floor_modulo(place, 12) + 1, 1};
    int64_t clock = times->clock;
    if (times->unit == IN_MONTHS) {
        date.day = (int)smaller(times->day_of_month, days_in_month(date.year, date.month));
    } else if (times->unit == IN_OPEN_DAYS) {
        date = date_of(open_day(times, place));
    } else {
        date = date_of(floor_divide(place, DAY));
        clock = floor_modulo(place, DAY);
    }
    char *at = put(put(shown.text, '\0', date.year, 4), '-', date.month, 2);
    if (times->forms & TIME_HAS_DAY) {
        at = put(at, '-', date.day, 2);
    }
    if (times->forms & TIME_HAS_CLOCK) {
        at = put(put(at, 'T', clock / HOUR, 2), ':', clock / MINUTE % 60, 2);
        at = put(at, ':', clock / SECOND % 60, 2);
        at = clock % SECOND != 0 ? put(at, '.', clock % SECOND, 6) : at;
    }
    if (times->forms & TIME_HAS_OFFSET) {
        put(put(at, times->offset < 0 ? '-' : '+', times->offset / 60, 2), ':', times->offset % 60,
            2);
    }
    return shown;
}
