#include "table/evidence.h"

#include "base/codec.h"

/* One series while its rows go by. */
typedef struct series_times {
    bool is_seen;
    int8_t earliest_day, latest_day;     /* of the month */
    int8_t earliest_inner, latest_inner; /* the same, of the days that end no month */
    int64_t origin;                      /* the time of its first row */
    int64_t previous, previous_utc;
    int64_t first, last, last_utc;
    int64_t lead; /* how much later in the day than at `origin` a row has been */
} series_times;

static uint64_t distance_between(int64_t one, int64_t other) {
    return one < other ? (uint64_t)other - (uint64_t)one : (uint64_t)one - (uint64_t)other;
}

static inline void divide_step(int64_t *step, uint64_t distance) {
    *step = (int64_t)bc_common_divisor((uint64_t)*step, distance);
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
            *series = (series_times){true, 31, 1, 31, 0, time, time, 0, time, time, INT64_MIN, 0};
        }
        const uint64_t apart = distance_between(time, series->previous);
        divide_step(&step, apart);
        if (is_within_days && apart != BC_DAY && apart % BC_DAY != 0) {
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
        weekdays |= 1U << bc_weekday_of(day);
    }
    found->day_step = step;
    found->fewest_days = fewest;
    found->weekdays = weekdays;
}

static void list_day(bc_evidence *found, int64_t day) {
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

static void gather_months(const bc_time_list *times, series_times *all, bc_evidence *found,
                          const bc_anchor *anchors) {
    const bool lists_days = found->fewest_days >= 28 && found->day_step % 7 == 0;
    for (int64_t row = 0; row < times->count; row++) {
        const int32_t index = bc_series_at(times, row);
        series_times *series = &all[index];
        const int64_t day = bc_anchored_day(&anchors[index], times->values[row]);
        const bc_date date = basecast__date_of(day);
        series->previous = series->is_seen ? bc_month_of(date) : series->previous;
        series->is_seen = false; /* from here on, `previous` is a month */
        divide_step(&found->month_step, distance_between(bc_month_of(date), series->previous));
        series->previous = bc_month_of(date);
        found->month_days |= INT64_C(1) << (date.day - 1);
        series->earliest_day = (int8_t)bc_min(series->earliest_day, date.day);
        series->latest_day = (int8_t)bc_max(series->latest_day, date.day);
        if (date.day < 28 || date.day < bc_days_in_month(date.year, date.month)) {
            series->earliest_inner = (int8_t)bc_min(series->earliest_inner, date.day);
            series->latest_inner = (int8_t)bc_max(series->latest_inner, date.day);
        }
        int64_t year = 0;
        found->has_week_53 |=
            (found->notation.forms & BC_TIME_WEEK) && basecast__week_of(day, &year) == 53;
        if (lists_days) {
            list_day(found, day);
        }
    }
}

/* A series keeps to a day of the month if only shorter months move it. */
static void anchor_months(const series_times *all, int64_t count, bc_evidence *found,
                          bc_anchor *anchors) {
    for (int64_t i = 0; i < count; i++) {
        const series_times *series = &all[i];
        const bool all_ends = series->latest_inner == 0;
        if (!all_ends && series->earliest_inner != series->latest_day) {
            found->day_drift = bc_max(found->day_drift, series->latest_day - series->earliest_day);
        }
        anchors[i].day = (int8_t)(all_ends                     ? 31
                                  : series->earliest_day >= 25 ? series->latest_day
                                                               : series->earliest_day);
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
    if (evidence->is_within_days && evidence->fewest_days >= 7) {
        gather_months(times, all, evidence, anchors);
        anchor_months(all, series_count, evidence, anchors);
    }
    basecast__release(&times->frame->host, all);
    return evidence->step >= 0
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_OVER_LIMIT, "the step between times is over the limit");
}

basecast_status basecast__evidence_merge(bc_evidence *into, const bc_evidence *other,
                                         basecast_error *error) {
    if (into->rows == 0 || other->rows == 0) {
        *into = into->rows == 0 ? *other : *into;
        return BASECAST_OK;
    }
    const bc_notation one = into->notation;
    const bc_notation two = other->notation;
    const int64_t kinds = BC_TIME_INTEGER | BC_TIME_DATE | BC_TIME_HAS_OFFSET | BC_TIME_WEEK;
    if (((one.forms ^ two.forms) & kinds) != 0 || one.packing != two.packing ||
        (one.order != two.order && one.order != 0 && two.order != 0)) {
        return BC_INVALID(error, "two parts of the table write their times in different ways; "
                                 "convert the times to dates first");
    }
    into->notation.forms |= two.forms;
    into->notation.order |= two.order;
    into->rows += other->rows;
    into->zeros += other->zeros;
    into->minutes_covered = bc_min(into->minutes_covered + other->minutes_covered, INT64_MAX / 2);
    into->first = bc_min(into->first, other->first);
    into->last = bc_max(into->last, other->last);
    into->last_utc = bc_max(into->last_utc, other->last_utc);
    into->first_day = bc_min(into->first_day, other->first_day);
    into->last_day = bc_max(into->last_day, other->last_day);
    divide_step(&into->step, (uint64_t)other->step);
    divide_step(&into->utc_step, (uint64_t)other->utc_step);
    divide_step(&into->day_step, (uint64_t)other->day_step);
    divide_step(&into->month_step, (uint64_t)other->month_step);
    for (int i = 0; i < BC_WEEK_WORDS; i++) {
        into->minutes[i] |= other->minutes[i];
    }
    into->is_within_days &= other->is_within_days;
    into->fewest_days = bc_min(into->fewest_days, other->fewest_days);
    into->weekdays |= other->weekdays;
    into->month_days |= other->month_days;
    into->day_drift = bc_max(into->day_drift, other->day_drift);
    into->has_week_53 |= other->has_week_53;
    for (int64_t i = 0; i < other->listed_count; i++) {
        list_day(into, other->listed_days[i]);
    }
    return BASECAST_OK;
}

static const bc_format calendar_format = {"BCCALNDR", 1, "calendar"};

static void serialize_evidence(bc_codec *codec, void *object) {
    bc_evidence *facts = object;
    basecast__codec_integer(codec, &facts->notation.forms, 0, 2 * BC_TIME_DURATION - 1);
    basecast__codec_integer(codec, &facts->notation.packing, 0, BC_PACKED_LAST);
    basecast__codec_integer(codec, &facts->notation.order, 0, BASECAST_DATES_YMD);
    basecast__codec_integer(codec, &facts->rows, 0, INT64_C(1) << 50);
    if (facts->rows == 0) {
        return;
    }
    const bool is_any = (facts->notation.forms & BC_TIME_INTEGER) != 0;
    const int64_t most = is_any ? INT64_MAX : (BC_MAX_DAYS + 2) * BC_DAY;
    basecast__codec_integer(codec, &facts->zeros, 0, INT64_C(1) << 50);
    basecast__codec_integer(codec, &facts->first, -most, most);
    basecast__codec_integer(codec, &facts->last, facts->first, most);
    basecast__codec_integer(codec, &facts->last_utc, -most, most);
    basecast__codec_integer(codec, &facts->step, 0, INT64_MAX);
    basecast__codec_integer(codec, &facts->utc_step, 0, INT64_MAX);
    basecast__codec_integer(codec, &facts->minutes_covered, 0, INT64_MAX / 2);
    for (int i = 0; i < BC_WEEK_WORDS; i++) {
        basecast__codec_integer(codec, (int64_t *)&facts->minutes[i], INT64_MIN, INT64_MAX);
    }
    basecast__codec_integer(codec, &facts->is_within_days, 0, !is_any);
    if (!facts->is_within_days) {
        return;
    }
    const int64_t days = BC_MAX_DAYS + 3;
    basecast__codec_integer(codec, &facts->first_day, -days, days);
    basecast__codec_integer(codec, &facts->last_day, facts->first_day, days);
    basecast__codec_integer(codec, &facts->day_step, 0, 2 * days);
    basecast__codec_integer(codec, &facts->month_step, 0, days);
    basecast__codec_integer(codec, &facts->fewest_days, 1, INT64_MAX);
    basecast__codec_integer(codec, &facts->weekdays, 1, 127);
    basecast__codec_integer(codec, &facts->month_days, 0, INT32_MAX);
    basecast__codec_integer(codec, &facts->day_drift, 0, 31);
    basecast__codec_integer(codec, &facts->has_week_53, 0, 1);
    basecast__codec_integer(codec, &facts->listed_count, 0, BC_LISTED_DAYS);
    for (int64_t i = 0; i < facts->listed_count; i++) {
        basecast__codec_integer(codec, &facts->listed_days[i], -days, days);
    }
}

basecast_status basecast__evidence_save(const bc_evidence *evidence, void *bytes, int64_t capacity,
                                        int64_t *length, basecast_error *error) {
    return basecast__codec_save(&calendar_format, serialize_evidence, evidence, bytes, capacity,
                                length, error);
}

basecast_status basecast__evidence_load(const void *bytes, int64_t length, bc_evidence *evidence,
                                        basecast_error *error) {
    bc_codec codec;
    *evidence = (bc_evidence){0};
    BC_TRY(basecast__codec_open(&calendar_format, bytes, length, NULL, &codec, error));
    serialize_evidence(&codec, evidence);
    return basecast__codec_close(&calendar_format, &codec, error);
}

basecast_status basecast_calendar_merge(const void *first, int64_t first_length, const void *second,
                                        int64_t second_length, void *bytes, int64_t capacity,
                                        int64_t *length, basecast_error *error) {
    bc_evidence one;
    bc_evidence other;
    BC_TRY(basecast__evidence_load(first, first_length, &one, error));
    BC_TRY(basecast__evidence_load(second, second_length, &other, error));
    BC_TRY(basecast__evidence_merge(&one, &other, error));
    return basecast__evidence_save(&one, bytes, capacity, length, error);
}
