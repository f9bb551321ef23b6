#include "table/evidence.h"

/* The times of one series while its rows go by. */
typedef struct series_times {
    bool is_seen;
    int64_t origin; /* the time of its first row */
    int64_t previous, previous_utc;
    int64_t first, last, last_utc;
    int64_t lead; /* how much later in the day than at `origin` a row has been */
} series_times;

/* Likewise its days. Zeroed, it has none yet. */
typedef struct series_days {
    uint64_t
        month_days; /* a bit for each day of the month; 32 higher for one that ends its month */
    int32_t first, last, previous, previous_month;
    bool is_seen;
} series_days;

static uint64_t distance_between(int64_t one, int64_t other) {
    /* With no branch, which shuffled rows would make a guess. */
    const uint64_t sign = -(uint64_t)(one < other);
    return (((uint64_t)one - (uint64_t)other) ^ sign) - sign;
}

static __attribute__((noinline, const)) int64_t smaller_step(uint64_t step, uint64_t distance) {
    return (int64_t)bc_common_divisor(step, distance);
}

static inline void divide_step(int64_t *step, uint64_t distance) {
    const uint64_t known = (uint64_t)*step;
    if (known != 1 && distance != known && (known == 0 || distance % known != 0)) {
        *step = smaller_step(known, distance);
    }
}

static inline void note_minute(bc_evidence *found, int64_t time) {
    /* From a Monday before every time, so that the divisions are unsigned. */
    const uint64_t since_monday = (uint64_t)(time + (7 * (BC_MAX_DAYS / 6) + 3) * BC_DAY);
    const uint64_t minute = since_monday / BC_MINUTE % BC_WEEK_MINUTES;
    const uint64_t bit = UINT64_C(1) << minute % 64;
    if (!(found->minutes[minute / 64] & bit)) {
        found->minutes[minute / 64] |= bit;
    }
}

/* Whether a row keeps to its series' time of day, and to another day than the row above. */
static bool keeps_time_of_day(series_times *series, int64_t time, uint64_t apart, int64_t leeway) {
    const int64_t lead = bc_floor_modulo(time - series->origin + BC_DAY / 2, BC_DAY) - BC_DAY / 2;
    series->lead = bc_max(series->lead, lead);
    return lead >= -leeway && lead <= leeway && apart > BC_DAY / 2;
}

static void gather_distances(const bc_time_list *list, series_times *all, bc_evidence *found,
                             bc_anchor *anchors) {
    const bc_time_list times = *list;
    const bool has_dates = (times.notation.forms & BC_TIME_DATE) != 0;
    /* The clocks may change both where the data is from and in the zone that it is written in. */
    const int64_t leeway = times.offsets != NULL ? 2 * BC_HOUR : BC_HOUR;
    bool is_within_days = has_dates;
    int64_t step = 0;
    int64_t utc_step = 0;
    for (int64_t row = 0; row < times.count; row++) {
        const int32_t index = bc_series_at(&times, row);
        series_times *series = &all[index];
        const int64_t time = times.values[row];
        if (!series->is_seen) {
            *series = (series_times){true, time, time, 0, time, time, INT64_MIN, 0};
        }
        const uint64_t apart = distance_between(time, series->previous);
        const bool is_in_days = is_within_days && apart % BC_DAY == 0;
        if (step != BC_DAY || !is_in_days) {
            divide_step(&step, apart);
        }
        if (is_within_days && !is_in_days) {
            is_within_days = keeps_time_of_day(series, time, apart, leeway);
        }
        if (has_dates) {
            note_minute(found, time);
        }
        series->previous = time;
        series->first = bc_min(series->first, time);
        series->last = bc_max(series->last, time);
        if (times.offsets != NULL) {
            const int64_t utc = time - times.offsets[row] * BC_QUARTER_HOUR;
            const bool is_first = series->last_utc == INT64_MIN;
            divide_step(&utc_step, is_first ? 0 : distance_between(utc, series->previous_utc));
            series->previous_utc = utc;
            if (utc >= series->last_utc) {
                series->last_utc = utc;
                anchors[index].offset = times.offsets[row];
            }
        }
    }
    found->is_within_days = is_within_days;
    found->step = step;
    found->utc_step = times.offsets != NULL ? utc_step : step;
}

static void gather_ends(const series_times *all, int64_t count, bc_evidence *found,
                        bc_anchor *anchors) {
    for (int64_t i = 0; i < count; i++) {
        const series_times *series = &all[i];
        found->first = bc_min(found->first, series->first);
        found->last = bc_max(found->last, series->last);
        found->last_utc = bc_max(found->last_utc,
                                 series->last_utc != INT64_MIN ? series->last_utc : series->last);
        if (found->notation.forms & BC_TIME_DATE) {
            found->minutes_covered += (series->last - series->first) / BC_MINUTE;
            /* A midnight that slips into the day before, when the clocks change, keeps its day. */
            anchors[i].clock = bc_floor_modulo(series->origin + series->lead, BC_DAY);
            anchors[i].clock =
                series->last - bc_day_from_clock(anchors[i].clock, series->last) * BC_DAY;
        }
    }
}

/* For all but dates with no time of day. False if memory runs out. */
static bool gather_times(const bc_time_list *times, int64_t count, bc_evidence *found,
                         bc_anchor *anchors) {
    series_times *all = basecast__allocate(&times->frame->host, count, sizeof *all);
    if (all == NULL) {
        return false;
    }
    memset(all, 0, (size_t)count * sizeof *all);
    gather_distances(times, all, found, anchors);
    gather_ends(all, count, found, anchors);
    basecast__release(&times->frame->host, all);
    return true;
}

void basecast__list_day(bc_evidence *found, int64_t day) {
    int64_t *days = found->listed_days;
    int64_t place = 0;
    for (int64_t end = found->listed_count; place < end;) {
        const int64_t middle = (place + end) / 2;
        if (days[middle] == day) {
            return;
        }
        *(days[middle] < day ? &place : &end) = middle + (days[middle] < day);
    }
    if (found->listed_count < BC_LISTED_DAYS) {
        memmove(days + place + 1, days + place, (size_t)(found->listed_count++ - place) * 8);
        days[place] = day;
    } else if (place > 0) {
        memmove(days, days + 1, (size_t)(place - 1) * 8);
        days[place - 1] = day;
    }
}

bc_known_day *basecast__known_days(const bc_time_list *times, int64_t *mask) {
    for (*mask = 0; *mask < bc_min(times->count / 8, 30000);) {
        *mask = 2 * *mask + 1;
    }
    bc_known_day *known = basecast__allocate(&times->frame->host, *mask + 1, sizeof *known);
    return known != NULL ? memset(known, 0x7F, (size_t)(*mask + 1) * sizeof *known) : NULL;
}

/* Notes a day, and returns 64 * its month + 32 if it ends that + its day of the month. */
static __attribute__((noinline)) int32_t note_day(bc_evidence *found, int64_t day,
                                                  bool may_be_fiscal) {
    const bc_date date = basecast__date_of(day);
    int64_t year = 0;
    found->month_days |= INT64_C(1) << (date.day - 1);
    found->has_week_53 |=
        (found->notation.forms & BC_TIME_WEEK) && basecast__week_of(day, &year) == 53;
    if (may_be_fiscal) {
        basecast__list_day(found, day);
    }
    const bool is_end = date.day == bc_days_in_month(date.year, date.month);
    return (int32_t)(64 * bc_month_of(date) + (is_end ? 32 : 0) + date.day);
}

/* Months matter only while no two rows have been less than a week apart. */
static void gather_day_steps(const bc_time_list *list, const bc_anchor *anchors, bc_known_day *days,
                             int64_t mask, series_days *all, bc_evidence *found) {
    const bc_time_list times = *list;
    const bool has_clock = (times.notation.forms & BC_TIME_HAS_CLOCK) != 0;
    int64_t step = 0;
    int64_t month_step = 0;
    uint64_t least_between = INT64_MAX - 1; /* one less than the fewest days, so that 0 wraps */
    unsigned weekdays = 0;
    for (int64_t row = 0; row < times.count; row++) {
        const int32_t index = bc_series_at(&times, row);
        series_days *series = &all[index];
        const int32_t day =
            (int32_t)bc_day_from_clock(has_clock ? anchors[index].clock : 0, times.values[row]);
        const bool is_first = !series->is_seen;
        if (is_first) {
            *series = (series_days){0, day, day, day, 0, true};
        }
        series->first = day < series->first ? day : series->first;
        series->last = day > series->last ? day : series->last;
        if (weekdays != 0x7F) {
            weekdays |= 1U << bc_weekday_of(day);
        }
        if (least_between == 0) {
            continue;
        }
        const uint64_t apart = distance_between(day, series->previous);
        series->previous = day;
        divide_step(&step, apart);
        least_between = apart - 1 < least_between ? apart - 1 : least_between;
        if (least_between < 6) {
            continue;
        }
        bc_known_day *known = &days[day & mask];
        if (known->day != day) {
            *known =
                (bc_known_day){day, note_day(found, day, least_between >= 27 && step % 7 == 0)};
        }
        series->month_days |= UINT64_C(1) << (known->number & 63);
        if (month_step != 1) {
            const int32_t month = (known->number - (known->number & 63)) / 64;
            divide_step(&month_step,
                        is_first ? 0 : distance_between(month, series->previous_month));
            series->previous_month = month;
        }
    }
    found->day_step = step;
    found->month_step = month_step;
    found->fewest_days = (int64_t)least_between + 1;
    found->weekdays = weekdays;
}

/* A series keeps to a day of the month if only shorter months move it. */
static void anchor_month(uint64_t month_days, bc_evidence *found, bc_anchor *anchor) {
    const uint32_t inner = (uint32_t)month_days;
    const uint32_t days = inner | (uint32_t)(month_days >> 32);
    const int earliest = __builtin_ctz(days);
    const int latest = 31 - __builtin_clz(days);
    if (inner != 0 && __builtin_ctz(inner) != latest) {
        found->day_drift = bc_max(found->day_drift, latest - earliest);
    }
    anchor->day = (int8_t)(inner == 0 ? 31 : earliest >= 25 ? latest : earliest);
}

/* What gather_times() would find follows from the days, if each time is a midnight. */
static __attribute__((cold)) void times_from_days(bc_evidence *found, int64_t days_covered) {
    found->first = found->first_day * BC_DAY;
    found->last = found->last_utc = found->last_day * BC_DAY;
    found->step = found->utc_step = found->day_step * BC_DAY;
    found->minutes_covered = days_covered * (BC_DAY / BC_MINUTE);
    for (int weekday = 0; weekday < 7; weekday++) {
        if (found->weekdays >> weekday & 1) {
            note_minute(found, (weekday - 3) * BC_DAY);
        }
    }
}

/* For series that each keep to one time of day. False if memory runs out. */
static bool gather_days(const bc_time_list *times, int64_t count, bc_evidence *found,
                        bc_anchor *anchors) {
    int64_t mask = 0;
    bc_known_day *days = basecast__known_days(times, &mask);
    series_days *all = basecast__allocate(&times->frame->host, count, sizeof *all);
    const bool has_memory = days != NULL && all != NULL;
    if (has_memory) {
        gather_day_steps(times, anchors, days, mask, memset(all, 0, (size_t)count * sizeof *all),
                         found);
        int64_t covered = 0;
        for (int64_t i = 0; i < count; i++) {
            found->first_day = bc_min(found->first_day, all[i].first);
            found->last_day = bc_max(found->last_day, all[i].last);
            covered += all[i].last - all[i].first;
            if (found->fewest_days >= 7) {
                anchor_month(all[i].month_days, found, &anchors[i]);
            }
        }
        if (!(times->notation.forms & BC_TIME_HAS_CLOCK)) {
            times_from_days(found, covered);
        }
    }
    basecast__release(&times->frame->host, all);
    basecast__release(&times->frame->host, days);
    return has_memory;
}

basecast_status basecast__evidence_gather(const bc_time_list *times, int64_t series_count,
                                          bc_evidence *evidence, bc_anchor *anchors,
                                          basecast_error *error) {
    *evidence = (bc_evidence){.notation = times->notation,
                              .rows = times->count,
                              .first = INT64_MAX,
                              .last = INT64_MIN,
                              .last_utc = INT64_MIN,
                              .first_day = INT64_MAX,
                              .last_day = INT64_MIN,
                              .fewest_days = INT64_MAX};
    memset(anchors, 0, (size_t)series_count * sizeof *anchors);
    if (times->count == 0) {
        return BASECAST_OK;
    }
    evidence->is_within_days =
        (times->notation.forms & (BC_TIME_DATE | BC_TIME_HAS_CLOCK)) == BC_TIME_DATE;
    if ((!evidence->is_within_days && !gather_times(times, series_count, evidence, anchors)) ||
        (evidence->is_within_days && !gather_days(times, series_count, evidence, anchors))) {
        return BC_NO_MEMORY(error);
    }
    return evidence->step >= 0
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_OVER_LIMIT, "the step between times is over the limit");
}
