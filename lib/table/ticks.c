/* From times to a calendar's ticks and back, and times as text. */
#include "base/text.h"
#include "table/calendar.h"

/* A minute or a day, counted from a Monday, as a count of those that are open. */
static bool rank_among_open(const bc_calendar *calendar, int64_t week, int64_t place,
                            int64_t *tick) {
    const uint64_t word = calendar->open[place / 64];
    const uint64_t bit = UINT64_C(1) << place % 64;
    *tick = week * calendar->cycle + calendar->open_before[place / 64] +
            __builtin_popcountll(word & (bit - 1));
    return (word & bit) != 0;
}

static __attribute__((noinline)) int64_t open_place(const bc_calendar *calendar, int64_t tick,
                                                    int64_t per_week) {
    const int64_t rank = bc_floor_modulo(tick, calendar->cycle);
    int word = 0;
    while (calendar->open_before[word] + __builtin_popcountll(calendar->open[word]) <= rank) {
        word++;
    }
    uint64_t rest = calendar->open[word];
    for (int64_t passed = calendar->open_before[word]; passed < rank; passed++) {
        rest &= rest - 1;
    }
    return bc_floor_divide(tick, calendar->cycle) * per_week + 64 * word + __builtin_ctzll(rest);
}

bool basecast__tick_of_day(const bc_calendar *calendar, int64_t day, int64_t *tick) {
    if (calendar->unit == BC_IN_DAYS) {
        *tick = day + 3; /* day 0 was a Thursday */
        return true;
    }
    if (calendar->unit == BC_IN_OPEN_DAYS) {
        return rank_among_open(calendar, bc_floor_divide(day + 3, 7), bc_weekday_of(day), tick);
    }
    if (calendar->unit == BC_IN_52_WEEKS) {
        int64_t year = 0;
        const int week = basecast__week_of(day, &year);
        *tick = 52 * year + week - 1;
        return week <= 52;
    }
    const bc_date date = basecast__date_of(day);
    *tick = bc_month_of(date);
    if (calendar->unit == BC_IN_FISCAL_MONTHS) {
        *tick += date.day > calendar->last_fiscal_day;
    } else if (calendar->unit == BC_IN_MONTH_PARTS) {
        *tick *= calendar->cycle;
        for (int part = 1; part < calendar->cycle; part++) {
            *tick += date.day >= calendar->part_starts[part];
        }
    }
    return true;
}

bool basecast__tick_of(const bc_calendar *calendar, int64_t time, int64_t *tick) {
    if (calendar->unit == BC_IN_OPEN_HOURS) {
        const int64_t minute = bc_floor_divide(time, BC_MINUTE) + 3 * 24 * 60;
        return rank_among_open(calendar, bc_floor_divide(minute, BC_WEEK_MINUTES),
                               bc_floor_modulo(minute, BC_WEEK_MINUTES), tick);
    }
    *tick = time;
    return true;
}

__attribute__((cold)) int64_t basecast__last_tick(const bc_calendar *calendar) {
    const bc_evidence *facts = &calendar->evidence;
    int64_t tick = 0;
    if (calendar->unit >= BC_IN_DAYS) {
        basecast__tick_of_day(calendar, facts->last_day, &tick);
    } else {
        basecast__tick_of(calendar, calendar->is_utc ? facts->last_utc : facts->last, &tick);
    }
    return tick;
}

/* The table's own day for a fiscal month. Otherwise whole weeks from its nearest day in the same
 * month of another year or, failing that, of another quarter. */
static __attribute__((cold)) int64_t fiscal_day(const bc_calendar *calendar, int64_t month) {
    const bc_evidence *facts = &calendar->evidence;
    int64_t best_cost = INT64_MAX;
    int64_t day = 0;
    for (int64_t i = 0; i < facts->listed_count; i++) {
        int64_t listed = 0;
        basecast__tick_of_day(calendar, facts->listed_days[i], &listed);
        const int64_t apart = month - listed;
        const int64_t cost =
            (apart < 0 ? -apart : apart) + (apart % 12 != 0) * 1000 + (apart % 3 != 0) * 1000;
        if (cost < best_cost) {
            best_cost = cost;
            /* 4,800 months have 20,871 weeks. */
            day = facts->listed_days[i] + 7 * bc_floor_divide(apart * 20871 + 2400, 4800);
        }
    }
    return day;
}

static __attribute__((cold)) int64_t working_day(int64_t day, int direction) {
    while (bc_weekday_of(day) >= 5) {
        day += direction;
    }
    return day;
}

static int64_t day_of_tick(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick) {
    int64_t day = 0;
    switch (calendar->unit) {
    case BC_IN_DAYS:
        return tick - 3;
    case BC_IN_OPEN_DAYS:
        return open_place(calendar, tick, 7) - 3;
    case BC_IN_52_WEEKS:
        basecast__monday_of_week(bc_floor_divide(tick, 52), bc_floor_modulo(tick, 52) + 1, &day);
        return day;
    case BC_IN_FISCAL_MONTHS:
        return fiscal_day(calendar, tick);
    case BC_IN_MONTH_PARTS:
        day = basecast__day_in_month(bc_floor_divide(tick, calendar->cycle),
                                     calendar->part_days[bc_floor_modulo(tick, calendar->cycle)]);
        return calendar->on_working_days ? working_day(day, calendar->part_days[0] == 1 ? 1 : -1)
                                         : day;
    default:
        if (calendar->on_working_days && (anchor->day <= 4 || anchor->day >= 25)) {
            const bool is_first = anchor->day <= 4;
            return working_day(basecast__day_in_month(tick, is_first ? 1 : 31), is_first ? 1 : -1);
        }
        return basecast__day_in_month(tick, anchor->day);
    }
}

bool basecast__time_of(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick,
                       int64_t *time) {
    const bc_tick_unit unit = calendar->unit;
    const int64_t most = unit <= BC_IN_INTEGERS       ? INT64_MAX
                         : unit == BC_IN_MICROSECONDS ? BC_MAX_DAYS * BC_DAY
                         : unit == BC_IN_DAYS         ? BC_MAX_DAYS
                         : unit <= BC_IN_OPEN_DAYS    ? BC_MAX_DAYS / 7 * calendar->cycle
                         : unit == BC_IN_52_WEEKS     ? BC_MAX_DAYS / 7
                         : unit == BC_IN_MONTH_PARTS  ? BC_MAX_DAYS / 28 * calendar->cycle
                                                      : BC_MAX_DAYS / 28;
    if (tick > most || tick < -most) {
        return false;
    }
    *time = unit >= BC_IN_DAYS ? day_of_tick(calendar, anchor, tick) * BC_DAY + anchor->clock
            : unit == BC_IN_OPEN_HOURS
                ? (open_place(calendar, tick, BC_WEEK_MINUTES) - 3 * 24 * 60) * BC_MINUTE +
                      bc_floor_modulo(anchor->clock, BC_MINUTE)
                : tick;
    return true;
}

/* Writes a mark, unless it is 0, and then the number's size in at least `width` digits. */
static __attribute__((noinline)) char *put_field(char *at, char mark, int64_t number, int width) {
    *at = mark;
    at += mark != '\0';
    number = number < 0 ? -number : number;
    for (int64_t limit = 10; --width > 0; limit *= 10) {
        *at = '0';
        at += number < limit;
    }
    at = bc_write_integer(at, number);
    *at = '\0';
    return at;
}

static char *put_clock(char *at, char mark, int64_t clock) {
    at = put_field(put_field(at, mark, clock / BC_HOUR, 2), ':', clock / BC_MINUTE % 60, 2);
    at = put_field(at, ':', clock / BC_SECOND % 60, 2);
    return clock % BC_SECOND != 0 ? put_field(at, '.', clock % BC_SECOND, 6) : at;
}

bc_phrase basecast__tick_text(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick) {
    const int64_t forms = calendar->evidence.notation.forms;
    bc_phrase shown = {""};
    int64_t time = 0;
    if (!basecast__time_of(calendar, anchor, tick, &time)) {
        return shown;
    }
    if (calendar->unit <= BC_IN_INTEGERS) {
        put_field(shown.text, time < 0 ? '-' : '\0', time, 1);
        return shown;
    }
    if (forms & BC_TIME_DURATION) {
        put_clock(shown.text, time < 0 ? '-' : '\0', time);
        return shown;
    }
    const uint64_t point = ((uint64_t)tick - (uint64_t)anchor->start) / (uint64_t)calendar->step;
    const int64_t offset = bc_offset_at(anchor, point);
    time += calendar->is_utc ? offset * BC_QUARTER_HOUR : 0;
    const bc_date date = basecast__date_of(bc_floor_divide(time, BC_DAY));
    char *at = put_field(shown.text, date.year < 0 ? '-' : '\0', date.year, 4);
    at = put_field(at, '-', date.month, 2);
    at = forms & BC_TIME_HAS_DAY ? put_field(at, '-', date.day, 2) : at;
    at = forms & BC_TIME_HAS_CLOCK ? put_clock(at, 'T', bc_floor_modulo(time, BC_DAY)) : at;
    if (forms & BC_TIME_HAS_OFFSET) {
        at = put_field(at, offset < 0 ? '-' : '+', offset / 4, 2);
        put_field(at, ':', offset % 4 * 15, 2);
    }
    return shown;
}
