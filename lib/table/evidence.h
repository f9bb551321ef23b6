/* The facts about a table's times from which its calendar is chosen. The facts of a table's parts
 * merge into those of the whole, so the choice does not depend on how it was split. */
#ifndef BC_TABLE_EVIDENCE_H
#define BC_TABLE_EVIDENCE_H

#include "table/times.h"

enum {
    BC_WEEK_MINUTES = 7 * 24 * 60,
    BC_WEEK_WORDS = (BC_WEEK_MINUTES + 63) / 64,
    BC_LISTED_DAYS = 240
};

/* What tells whether the least or the greatest of the values is a mark for no value. */
typedef struct bc_extreme_values {
    double least, greatest;
    /* The least and the two greatest of those that are finite, and no negative mark. */
    double low, next_high, high;
} bc_extreme_values;

#define BC_NO_EXTREMES ((bc_extreme_values){INFINITY, -INFINITY, INFINITY, -INFINITY, -INFINITY})

void basecast__extreme_values_merge(bc_extreme_values *into, const bc_extreme_values *other);

/* The gaps can only be counted once the calendar is known. */
typedef struct bc_gap_counts {
    int64_t points; /* on the grid; 0 if they were not counted */
    int64_t absent;
    int64_t pairs; /* of neighbours in time within a series */
    int64_t holes; /* pairs that are more than a step apart */
} bc_gap_counts;

/* A step is the greatest common divisor of the distances within each
 * series, or 0 if there are none. */
typedef struct bc_evidence {
    bc_notation notation;
    bc_extreme_values extremes; /* only in a calendar that was read from a part, like `gaps` */
    bc_gap_counts gaps;
    int64_t rows;
    int64_t zeros;       /* among the values */
    int64_t first, last; /* on the local clock */
    int64_t last_utc;
    int64_t step, utc_step;
    int64_t minutes_covered;         /* from first to last row, summed over the series */
    uint64_t minutes[BC_WEEK_WORDS]; /* a bit for each minute of the week that has a row */

    /* The rest holds only if each series keeps near one time of day. */
    int64_t is_within_days;
    int64_t first_day, last_day;
    int64_t day_step;
    int64_t fewest_days; /* between a row and the one above it in its series */
    int64_t weekdays;    /* a bit for each that has a row, from Monday */

    /* And these only if `fewest_days` is a week or more. */
    int64_t month_step;
    int64_t month_days; /* a bit for each day of the month that has a row, from the first */
    int64_t day_drift;  /* how far the day of the month moves within a series, at most */
    int64_t has_week_53;
    int64_t listed_count;
    /* The latest days, in order, if they are four whole weeks or more apart. */
    int64_t listed_days[BC_LISTED_DAYS];
} bc_evidence;

/* What one series adds to the calendar. */
typedef struct bc_anchor {
    int64_t start; /* the tick of its first point */
    int64_t clock; /* its latest time of day, which may lie in the day before or after */
    int8_t day;    /* of the month; 31 stands for the last */
    int8_t offset; /* its latest from UTC, in quarters of an hour */
    int32_t offset_count;
    const int8_t *offsets; /* [point], where times finer than a day change their offset; or NULL */
} bc_anchor;

/* A point's offset from UTC. One outside the series has the latest. */
static inline int bc_offset_at(const bc_anchor *anchor, uint64_t point) {
    return point < (uint64_t)anchor->offset_count ? anchor->offsets[point] : anchor->offset;
}

/* The day of an instant, in a series that keeps near the time of day `clock`. */
static inline int64_t bc_day_from_clock(int64_t clock, int64_t instant) {
    const int64_t ago = 2 * BC_MAX_DAYS; /* so that the division is unsigned */
    return (int64_t)((uint64_t)(instant - clock + BC_DAY / 2 + ago * BC_DAY) / BC_DAY) - ago;
}

/* A number that was worked out for a day. Many rows share few days, and a date is slow to find. */
typedef struct bc_known_day {
    int32_t day, number;
} bc_known_day;

/* An array in which a day's place is `day & *mask`, with no day in it yet; NULL without memory. */
bc_known_day *basecast__known_days(const bc_time_list *times, int64_t *mask);

/* Also fills the anchors, but for their starts. */
basecast_status basecast__evidence_gather(const bc_time_list *times, int64_t series_count,
                                          bc_evidence *evidence, bc_anchor *anchors,
                                          basecast_error *error);

/* Adds a day to `listed_days`. */
void basecast__list_day(bc_evidence *found, int64_t day);

basecast_status basecast__evidence_merge(bc_evidence *into, const bc_evidence *other,
                                         basecast_error *error);

basecast_status basecast__evidence_save(const bc_evidence *evidence, void *bytes, int64_t capacity,
                                        int64_t *length, basecast_error *error);
basecast_status basecast__evidence_load(const void *bytes, int64_t length, bc_evidence *evidence,
                                        basecast_error *error);

#endif
