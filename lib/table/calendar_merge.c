/* The evidence of a table's parts: merged, saved and loaded. */
#include "base/codec.h"
#include "base/traps.h"
#include "table/evidence.h"

static int64_t common_step(int64_t one, int64_t other) {
    return (int64_t)bc_common_divisor((uint64_t)one, (uint64_t)other);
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
    into->step = common_step(into->step, other->step);
    into->utc_step = common_step(into->utc_step, other->utc_step);
    into->day_step = common_step(into->day_step, other->day_step);
    into->month_step = common_step(into->month_step, other->month_step);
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
        basecast__list_day(into, other->listed_days[i]);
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
    basecast__codec_integer(codec, &facts->gaps.points, 0, INT64_C(1) << 50);
    basecast__codec_integer(codec, &facts->gaps.absent, 0, facts->gaps.points);
    basecast__codec_integer(codec, &facts->gaps.pairs, 0, facts->gaps.points);
    basecast__codec_integer(codec, &facts->gaps.holes, 0, facts->gaps.pairs);
    bc_extreme_values *own = &facts->extremes;
    double *numbers[] = {&own->least, &own->greatest, &own->low, &own->next_high, &own->high};
    for (int i = 0; i < BC_COUNT(numbers); i++) {
        bc_codec_number(codec, numbers[i]);
    }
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
    BC_HOLD_TRAPS;
    bc_evidence one;
    bc_evidence other;
    BC_TRY(basecast__evidence_load(first, first_length, &one, error));
    BC_TRY(basecast__evidence_load(second, second_length, &other, error));
    basecast__extreme_values_merge(&other.extremes, &one.extremes);
    if (one.gaps.points == 0 && other.gaps.points == 0) {
        BC_TRY(basecast__evidence_merge(&one, &other, error));
    } else if (one.rows != other.rows) {
        return BC_INVALID(error, "the two calendars were not read with the same `calendar`");
    }
    /* Parts that counted their gaps have the rest of the whole's evidence already. */
    one.gaps.points += other.gaps.points;
    one.gaps.absent += other.gaps.absent;
    one.gaps.pairs += other.gaps.pairs;
    one.gaps.holes += other.gaps.holes;
    one.extremes = other.extremes;
    return basecast__evidence_save(&one, bytes, capacity, length, error);
}
