#include "table/evidence.h"

/* One series while its rows go by. */
typedef struct series_times {
    bool is_seen;
    uint64_t days;  /* a bit for each day of the month; 32 higher for one that ends its month */
    int64_t origin; /* the time of its first row */
    int64_t previous, previous_utc;
    int64_t first, last, last_utc;
    int64_t lead; /* how much later in the day than at `origin` a row has been */
} series_times;

static uint64_t distance_between(int64_t one, int64_t other) {
    /* With no branch, which shuffled rows would make a guess. */
    const uint64_t sign = -(uint64_t)(one < other);
    return (((uint64_t)one - (uint64_t)other) ^ sign) - sign;
}

static inline void divide_step(int64_t *step, uint64_t distance) {
    const uint64_t known = (uint64_t)*step;
    if (known != 1 && distance != known && (known == 0 || distance % known != 0)) {
        *step = (int64_t)bc_common_divisor(known, distance);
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
static bool keeps_time_of_day(series_times *series, int64_t time, uint64_t apart) {
    const int64_t lead = bc_floor_modulo(time - series->origin + BC_DAY / 2, BC_DAY) - BC_DAY / 2;
    series->lead = bc_max(series->lead, lead);
    return lead >= -BC_HOUR && lead <= BC_HOUR && apart > BC_DAY / 2;
}

static void gather_distances(const bc_time_list *list, series_times *all, bc_evidence *found,
                             bc_anchor *anchors) {
    const bc_time_list times = *list;
    const bool has_dates = (times.notation.forms & BC_TIME_DATE) != 0;
    bool is_within_days = has_dates;
    int64_t step = 0;
    int64_t utc_step = 0;
    for (int64_t row = 0; row < times.count; row++) {
        const int32_t index = bc_series_at(&times, row);
        series_times *series = &all[index];
        const int64_t time = times.values[row];
        if (!series->is_seen) {
            *series = (series_times){true, 0, time, time, 0, time, time, INT64_MIN, 0};
        }
        const uint64_t apart = distance_between(time, series->previous);
        const bool is_in_days = is_within_days && apart % BC_DAY == 0;
        if (step != BC_DAY || !is_in_days) {
            divide_step(&step, apart);
        }
        if (is_within_days && !is_in_days) {
            is_within_days = keeps_time_of_day(series, time, apart);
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

static void gather_ends(series_times *all, int64_t count, bc_evidence *found, bc_anchor *anchors) {
    for (int64_t i = 0; i < count; i++) {
        series_times *series = &all[i];
        found->first = bc_min(found->first, series->first);
        found->last = bc_max(found->last, series->last);
        found->last_utc = bc_max(found->last_utc,
                                 series->last_utc != INT64_MIN ? series->last_utc : series->last);
        if (found->notation.forms & BC_TIME_DATE) {
            found->minutes_covered += (series->last - series->first) / BC_MINUTE;
            /* A midnight that slips into the day before, when the clocks change, keeps its day. */
            anchors[i].clock = bc_floor_modulo(series->origin + series->lead, BC_DAY);
            anchors[i].clock = series->last - bc_anchored_day(&anchors[i], series->last) * BC_DAY;
            series->previous = bc_anchored_day(&anchors[i], series->origin);
            found->first_day =
                bc_min(found->first_day, bc_anchored_day(&anchors[i], series->first));
            found->last_day = bc_max(found->last_day, bc_anchored_day(&anchors[i], series->last));
        }
    }
}

static void gather_days(const bc_time_list *list, series_times *all, bc_evidence *found,
                        const bc_anchor *anchors) {
    const bc_time_list times = *list;
    int64_t step = 0;
    int64_t fewest = INT64_MAX;
    unsigned weekdays = 0;
    /* After neighbouring days and every weekday, further rows can add nothing. */
    for (int64_t row = 0; row < times.count && (fewest > 1 || weekdays != 0x7F); row++) {
        const int32_t index = bc_series_at(&times, row);
        const int64_t day = bc_anchored_day(&anchors[index], times.values[row]);
        const int64_t apart = (int64_t)distance_between(day, all[index].previous);
        all[index].previous = day;
        divide_step(&step, (uint64_t)apart);
        fewest = apart > 0 ? bc_min(fewest, apart) : fewest;
        weekdays |= weekdays != 0x7F ? 1U << bc_weekday_of(day) : 0;
    }
    found->day_step = step;
    found->fewest_days = fewest;
    found->weekdays = weekdays;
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

bc_known_day *basecast__known_days(const bc_time_list *times, const bc_evidence *evidence,
                                   int64_t *mask) {
    for (*mask = 0; *mask < bc_min(evidence->last_day - evidence->first_day, times->count / 8);) {
        *mask = 2 * *mask + 1;
    }
    bc_known_day *known = basecast__allocate(&times->frame->host, *mask + 1, sizeof *known);
    return known != NULL ? memset(known, 0x7F, (size_t)(*mask + 1) * sizeof *known) : NULL;
}

/* Notes a day, and returns 64 * its month + 32 if it ends that + its day of the month. */
static __attribute__((noinline)) int32_t note_day(bc_evidence *found, int64_t day) {
    const bc_date date = basecast__date_of(day);
    int64_t year = 0;
    found->month_days |= INT64_C(1) << (date.day - 1);
    found->has_week_53 |=
        (found->notation.forms & BC_TIME_WEEK) && basecast__week_of(day, &year) == 53;
    if (found->fewest_days >= 28 && found->day_step % 7 == 0) {
        basecast__list_day(found, day);
    }
    const bool is_end = date.day == bc_days_in_month(date.year, date.month);
    return (int32_t)(64 * bc_month_of(date) + (is_end ? 32 : 0) + date.day);
}

static bool gather_months(const bc_time_list *list, series_times *all, bc_evidence *found,
                          const bc_anchor *anchors) {
    const bc_time_list times = *list;
    int64_t mask = 0;
    bc_known_day *days = basecast__known_days(list, found, &mask);
    int64_t step = 0;
    for (int64_t row = 0; row < times.count && days != NULL; row++) {
        const int32_t index = bc_series_at(&times, row);
        series_times *series = &all[index];
        const int64_t day = bc_anchored_day(&anchors[index], times.values[row]);
        bc_known_day *known = &days[day & mask];
        if (known->day != day) {
            *known = (bc_known_day){(int32_t)day, note_day(found, day)};
        }
        const int32_t number = known->number;
        if (step != 1) {
            const int64_t month = (number - (number & 63)) / 64;
            divide_step(&step, series->is_seen ? 0 : distance_between(month, series->previous));
            series->is_seen = false; /* from here on, `previous` is a month */
            series->previous = month;
        }
        series->days |= UINT64_C(1) << (number & 63);
    }
    found->month_step = step;
    basecast__release(&times.frame->host, days);
    return days != NULL;
}

/* A series keeps to a day of the month if only shorter months move it. */
static void anchor_months(const series_times *all, int64_t count, bc_evidence *found,
                          bc_anchor *anchors) {
    for (int64_t i = 0; i < count; i++) {
        const uint32_t inner = (uint32_t)all[i].days;
        const uint32_t days = inner | (uint32_t)(all[i].days >> 32);
        const int earliest = __builtin_ctz(days);
        const int latest = 31 - __builtin_clz(days);
        if (inner != 0 && __builtin_ctz(inner) != latest) {
            found->day_drift = bc_max(found->day_drift, latest - earliest);
        }
        anchors[i].day = (int8_t)(inner == 0 ? 31 : earliest >= 25 ? latest : earliest);
    }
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
    series_times *all = basecast__allocate(&times->frame->host, series_count, sizeof *all);
    if (all == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(all, 0, (size_t)series_count * sizeof *all);
    gather_distances(times, all, evidence, anchors);
    gather_ends(all, series_count, evidence, anchors);
    if (evidence->is_within_days) {
        gather_days(times, all, evidence, anchors);
    }
    const bool needs_months = evidence->is_within_days && evidence->fewest_days >= 7;
    const bool has_memory = !needs_months || gather_months(times, all, evidence, anchors);
    if (needs_months && has_memory) {
        anchor_months(all, series_count, evidence, anchors);
    }
    basecast__release(&times->frame->host, all);
    BC_TRY(has_memory ? BASECAST_OK : BC_NO_MEMORY(error));
    return evidence->step >= 0
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_OVER_LIMIT, "the step between times is over the limit");
}
