/* Choosing the calendar that the evidence supports. docs/tables.md states these rules for users. */
#include "table/calendar.h"

enum { MONDAY_TO_FRIDAY = 0x1F, EVERY_DAY = 0x7F, DAY_MINUTES = 24 * 60 };

static bool has_bit(const uint64_t *bits, int64_t index) {
    return (bits[index / 64] >> index % 64) & 1;
}

static void count_open(bc_calendar *calendar) {
    calendar->cycle = 0;
    for (int i = 0; i < BC_WEEK_WORDS; i++) {
        calendar->open_before[i] = (int16_t)calendar->cycle;
        calendar->cycle += __builtin_popcountll(calendar->open[i]);
    }
}

/* A day of the week that never has a row is closed, not absent. One weekend shows that; any other
 * pattern must hold for three weeks. */
static bool has_closed_days(int64_t weekdays, int64_t days) {
    return weekdays != EVERY_DAY && days >= (weekdays == MONDAY_TO_FRIDAY ? 6 : 21);
}

/* The rows as a share of what the series would hold with `per_week` in each week. */
static double density_of(const bc_evidence *facts, double per_week) {
    return (double)facts->rows * BC_WEEK_MINUTES / ((double)facts->minutes_covered * per_week + 1);
}

/* The times of day that have rows, and each weekday's first and last. */
typedef struct opening_hours {
    bool at[DAY_MINUTES];
    int count;
    int weekdays;
    int opens[7], closes[7];
} opening_hours;

/* False if the rows do not all lie on one grid of `step` minutes. */
static bool list_hours(const bc_evidence *facts, int step, opening_hours *hours, int *phase) {
    *phase = -1;
    for (int minute = 0; minute < BC_WEEK_MINUTES; minute++) {
        if (facts->minutes[minute / 64] == 0) {
            minute |= 63;
        } else if (has_bit(facts->minutes, minute)) {
            const int day = minute / DAY_MINUTES;
            const int clock = minute % DAY_MINUTES;
            *phase = *phase < 0 ? minute % step : *phase;
            if (minute % step != *phase) {
                return false;
            }
            hours->count += !hours->at[clock];
            hours->at[clock] = true;
            hours->opens[day] = hours->weekdays >> day & 1 ? hours->opens[day] : clock;
            hours->closes[day] = clock;
            hours->weekdays |= 1 << day;
        }
    }
    return *phase >= 0;
}

/* Opens the same hours on each open day or, with `trims`, fewer on a day that lacks over an eighth
 * of them at its ends. Returns whether all the open days are alike. */
static bool open_hours(bc_calendar *calendar, const opening_hours *hours, bool trims) {
    bool are_alike = true;
    memset(calendar->open, 0, sizeof calendar->open);
    for (int day = 0; day < 7; day++) {
        int within = 0;
        for (int clock = hours->opens[day]; trims && clock <= hours->closes[day]; clock++) {
            within += hours->at[clock];
        }
        const bool is_open = hours->weekdays >> day & 1;
        const bool is_short = is_open && trims && 8 * within < 7 * hours->count;
        are_alike &= !is_short;
        for (int clock = is_short ? hours->opens[day] : 0;
             is_open && clock <= (is_short ? hours->closes[day] : DAY_MINUTES - 1); clock++) {
            const int minute = day * DAY_MINUTES + clock;
            calendar->open[minute / 64] |= (uint64_t)hours->at[clock] << minute % 64;
        }
    }
    count_open(calendar);
    return are_alike;
}

static bool choose_open_hours(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    const int64_t days = (facts->last - facts->first) / BC_DAY;
    if (days < 2 || facts->step == 0 || facts->step % BC_MINUTE != 0 || BC_DAY % facts->step != 0) {
        return false;
    }
    const int step = (int)(facts->step / BC_MINUTE);
    const int per_day = DAY_MINUTES / step;
    opening_hours hours = {0};
    int phase = 0;
    if (!list_hours(facts, step, &hours, &phase)) {
        return false;
    }
    if (8 * hours.count > 7 * per_day) {
        for (int clock = phase; clock < DAY_MINUTES; clock += step) {
            hours.at[clock] = true;
        }
        hours.count = per_day;
    }
    if (!has_closed_days(hours.weekdays, days)) {
        hours.weekdays = EVERY_DAY;
    }
    /* Only rows that are nearly all there can show that one day closes early. */
    bool are_alike = open_hours(calendar, &hours, days >= 21);
    if (!are_alike && density_of(facts, (double)calendar->cycle) < 0.8) {
        are_alike = open_hours(calendar, &hours, false);
    }
    calendar->period = !are_alike        ? calendar->cycle
                       : hours.count > 1 ? hours.count
                                         : calendar->cycle;
    return calendar->cycle < 7 * per_day &&
           density_of(facts, (double)calendar->cycle) >= (days >= 14 ? 0.3 : 0.6);
}

/* The points in the shortest of these seasons that is longer than a step; 1 if none fits. */
static int64_t period_of_step(int64_t step) {
    const int64_t season = step < BC_SECOND    ? BC_SECOND
                           : step < BC_MINUTE  ? BC_MINUTE
                           : step < BC_DAY     ? BC_DAY
                           : step < 7 * BC_DAY ? 7 * BC_DAY
                                               : 364 * BC_DAY;
    return season % step == 0 ? season / step : 1;
}

/* When the clocks change, hourly readings stay even in UTC, and opening hours in local time. */
static void choose_within_days(bc_calendar *calendar, bool fills_closed) {
    const bc_evidence *facts = &calendar->evidence;
    if (!fills_closed && (facts->notation.forms & BC_TIME_DATE) && choose_open_hours(calendar)) {
        calendar->unit = BC_IN_OPEN_HOURS;
        return;
    }
    calendar->unit = BC_IN_MICROSECONDS;
    calendar->is_utc =
        (facts->notation.forms & BC_TIME_HAS_OFFSET) && facts->utc_step >= facts->step;
    calendar->step = bc_max(calendar->is_utc ? facts->utc_step : facts->step, 1);
    calendar->period = facts->step != 0 ? period_of_step(calendar->step) : 1;
}

/* Months are marked by one day of each, by their ends, or by a working day near one of those. */
static bool choose_months(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    if ((facts->notation.forms & BC_TIME_HAS_DAY) &&
        (facts->day_step == 0 || facts->fewest_days < 25 ||
         facts->day_drift > (facts->day_step < 7 ? 6 : 0))) {
        return false;
    }
    calendar->on_working_days = facts->day_drift > 0 && (facts->weekdays & ~MONDAY_TO_FRIDAY) == 0;
    calendar->step = bc_max(facts->month_step, 1);
    return true;
}

/* Months of whole weeks end near one place in the calendar's months, so a long run of days of the
 * month has no row, and the months are told apart in the middle of it. */
static bool choose_fiscal_months(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    if (facts->day_step % 7 != 0 || facts->day_step >= 28 || facts->fewest_days < 28 ||
        facts->listed_count < 5) {
        return false;
    }
    int widest = 0;
    for (int day = 0, run = 0; day < 62; day++) {
        run = facts->month_days >> day % 31 & 1 ? 0 : run + 1;
        if (run > widest) {
            widest = run;
            calendar->last_fiscal_day = (day - run / 2) % 31 + 1;
        }
    }
    calendar->unit = BC_IN_FISCAL_MONTHS;
    int64_t step = 0;
    int64_t first = 0;
    int64_t previous = 0;
    for (int64_t i = 0; i < facts->listed_count; i++) {
        int64_t month = 0;
        basecast__tick_of_day(calendar, facts->listed_days[i], &month);
        if (i > 0 && month <= previous) {
            return false;
        }
        first = i == 0 ? month : first;
        step = (int64_t)bc_common_divisor((uint64_t)step, (uint64_t)(month - first));
        previous = month;
    }
    if (widest < 12 || 4 * facts->listed_count * step < 3 * (previous - first)) {
        return false;
    }
    calendar->step = step;
    return true;
}

/* Two or three days of each month, such as the 1st and the 15th, which a weekend may move. */
static bool choose_month_parts(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    if (facts->fewest_days < 7 || facts->day_step >= 7 || facts->day_step == 0) {
        return false;
    }
    const bool marks_starts = facts->month_days & 1;
    bool moves = false;
    int parts = 0;
    for (uint64_t rest = (uint64_t)facts->month_days; rest != 0; parts++) {
        if (parts == BC_MAX_MONTH_PARTS) {
            return false;
        }
        const int earliest = __builtin_ctzll(rest) + 1;
        const uint64_t near = rest & (UINT64_C(0x3F) << (earliest - 1));
        const int latest = 64 - __builtin_clzll(near);
        moves |= earliest != latest && earliest < 28;
        calendar->part_starts[parts] = earliest;
        calendar->part_days[parts] = marks_starts ? earliest : latest;
        rest ^= near;
    }
    calendar->cycle = parts;
    calendar->on_working_days = moves && (facts->weekdays & ~MONDAY_TO_FRIDAY) == 0;
    return parts >= 2 && facts->rows >= (moves ? 12 : 2 * parts) &&
           density_of(facts, parts * 12 / 52.2) >= 0.75;
}

/* Numbered weeks that pass over a week 53 with no row for it anywhere. */
static bool skips_week_53(const bc_evidence *facts) {
    if (!(facts->notation.forms & BC_TIME_WEEK) || facts->has_week_53 || facts->day_step != 7) {
        return false;
    }
    int64_t first_year = 0;
    int64_t last_year = 0;
    basecast__week_of(facts->first_day, &first_year);
    basecast__week_of(facts->last_day, &last_year);
    int64_t monday = 0;
    while (first_year < last_year && !basecast__monday_of_week(first_year, 53, &monday)) {
        first_year++;
    }
    return first_year < last_year;
}

/* Markets in several zones whose times are written in one may trade from Sunday night to Thursday
 * night, and from Monday to Friday. Starts the day at the time that leaves the fewest days open,
 * and returns those. That time must follow two hours with no row, so that it splits no series. */
static unsigned choose_day_start(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    unsigned fewest = (unsigned)facts->weekdays;
    uint8_t days_at[DAY_MINUTES] = {0};
    for (int minute = 0; minute < BC_WEEK_MINUTES; minute++) {
        days_at[minute % DAY_MINUTES] |= has_bit(facts->minutes, minute) << minute / DAY_MINUTES;
    }
    for (int start = 0, latest = DAY_MINUTES; start < DAY_MINUTES; start++) {
        if (days_at[start] != 0 && start - latest > 120) {
            unsigned days = 0;
            for (int clock = 0; clock < DAY_MINUTES; clock++) {
                days |= (unsigned)days_at[clock] << (clock >= start);
            }
            days = (days | days >> 7) & EVERY_DAY;
            if (__builtin_popcount(days) < __builtin_popcount(fewest)) {
                fewest = days;
                calendar->day_start = (start - DAY_MINUTES) * BC_MINUTE;
            }
        }
        latest = days_at[start] != 0 ? start : latest;
    }
    return fewest;
}

static bool choose_open_days(bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    const int64_t days = facts->last_day - facts->first_day;
    const int64_t weekdays =
        facts->notation.forms & BC_TIME_HAS_CLOCK ? choose_day_start(calendar) : facts->weekdays;
    calendar->open[0] = (uint64_t)weekdays;
    count_open(calendar);
    return facts->day_step == 1 && has_closed_days(weekdays, days) &&
           2 * facts->rows >= days / 7 * calendar->cycle;
}

void basecast__calendar_choose(bc_calendar *calendar, bool fills_closed) {
    const bc_evidence *facts = &calendar->evidence;
    memset(&calendar->unit, 0, sizeof *calendar - offsetof(bc_calendar, unit));
    calendar->step = calendar->period = 1;
    if (facts->rows == 0 || (facts->notation.forms & BC_TIME_INTEGER)) {
        calendar->unit = BC_IN_INTEGERS;
        calendar->step = bc_max(facts->step, 1);
    } else if (!facts->is_within_days) {
        choose_within_days(calendar, fills_closed);
    } else if (skips_week_53(facts)) {
        calendar->unit = BC_IN_52_WEEKS;
        calendar->period = 52;
    } else if (choose_months(calendar) || choose_fiscal_months(calendar)) {
        calendar->unit = calendar->unit == BC_IN_FISCAL_MONTHS ? calendar->unit : BC_IN_MONTHS;
        calendar->period = 12 % calendar->step == 0 ? 12 / calendar->step : 1;
    } else if (choose_month_parts(calendar)) {
        calendar->unit = BC_IN_MONTH_PARTS;
        calendar->period = 12 * calendar->cycle;
    } else if (!fills_closed && choose_open_days(calendar)) {
        calendar->unit = BC_IN_OPEN_DAYS;
        calendar->period = calendar->cycle;
    } else {
        calendar->unit = BC_IN_DAYS;
        calendar->step = facts->day_step != 0                   ? facts->day_step
                         : facts->notation.forms & BC_TIME_WEEK ? 7
                                                                : 1;
        calendar->period = period_of_step(calendar->step * BC_DAY);
    }
}

static bc_phrase step_words(bc_tick_unit unit, int64_t step) {
    static const struct {
        bc_tick_unit unit;
        int64_t size;
        char one[18], many[13];
    } steps[] = {
        {BC_IN_MONTHS, 12, "yearly", "years"},
        {BC_IN_MONTHS, 3, "quarterly", "quarters"},
        {BC_IN_MONTHS, 1, "monthly", "months"},
        {BC_IN_MICROSECONDS, 7 * BC_DAY, "weekly", "weeks"},
        {BC_IN_MICROSECONDS, BC_DAY, "daily", "days"},
        {BC_IN_MICROSECONDS, BC_HOUR, "hourly", "hours"},
        {BC_IN_MICROSECONDS, BC_MINUTE, "every minute", "minutes"},
        {BC_IN_MICROSECONDS, BC_SECOND, "every second", "seconds"},
        {BC_IN_MICROSECONDS, 1, "every microsecond", "microseconds"},
    };
    for (int i = 0; i < BC_COUNT(steps); i++) {
        if (steps[i].unit == unit && step % steps[i].size == 0) {
            const int64_t count = step / steps[i].size;
            return count == 1 ? basecast__phrase("%s", steps[i].one)
                              : basecast__phrase("every %" PRId64 " %s", count, steps[i].many);
        }
    }
    return basecast__phrase("in steps of %" PRId64, step);
}

bc_phrase basecast__calendar_words(const bc_calendar *calendar) {
    switch (calendar->unit) {
    case BC_IN_ROWS:
        return basecast__phrase("in the order of the rows");
    case BC_IN_OPEN_HOURS:
        return basecast__phrase("%s in opening hours",
                                step_words(BC_IN_MICROSECONDS, calendar->evidence.step).text);
    case BC_IN_DAYS:
        return step_words(BC_IN_MICROSECONDS, calendar->step * BC_DAY);
    case BC_IN_OPEN_DAYS:
        return calendar->open[0] == MONDAY_TO_FRIDAY
                   ? basecast__phrase("on weekdays")
                   : basecast__phrase("on %" PRId64 " days of each week", calendar->cycle);
    case BC_IN_52_WEEKS:
        return basecast__phrase("weekly in years of 52 weeks");
    case BC_IN_MONTH_PARTS:
        return basecast__phrase("%s a month", calendar->cycle == 2 ? "twice" : "three times");
    case BC_IN_FISCAL_MONTHS:
        return basecast__phrase("%s in whole weeks", step_words(BC_IN_MONTHS, calendar->step).text);
    default:
        return step_words(calendar->unit, calendar->step);
    }
}
