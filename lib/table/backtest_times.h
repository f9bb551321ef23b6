/* A backtest's column of times or cutoffs, as ticks of the history's calendar. */
#ifndef BC_TABLE_BACKTEST_TIMES_H
#define BC_TABLE_BACKTEST_TIMES_H

#include "table/table.h"

/* A time on the grid of the series that have one anchor. */
typedef struct bc_grid_time {
    int64_t time;  /* an integer, or an instant on the clock that the calendar follows */
    int64_t clock; /* the anchor's */
    int64_t tick;
    int8_t day;    /* the anchor's */
    bool is_open;  /* if not, the calendar leaves the time out, and `tick` is the next */
    bool is_early; /* the history labels the tick with a later time */
} bc_grid_time;

typedef struct bc_row_times {
    const bc_calendar *calendar;
    bc_time_list list;
    const int32_t *codes; /* [row], into `list`; NULL if that has an item for each row */
    bc_grid_time
        *known; /* by a hash of the time: many rows share few, and a date is slow to find */
    int shift;  /* which leaves a hash with the bits that index `known` */
} bc_row_times;

/* Reads the column as the history's times were read. `order` is a BASECAST_DATES_*, for a history
 * that has none. Free `times->list` even if this fails. */
basecast_status basecast__row_times_read(const basecast_table *history, basecast_frame *frame,
                                         bc_frame_column *column, int64_t order,
                                         bc_row_times *times, basecast_error *error);

void basecast__grid_time_find(const bc_row_times *times, const bc_anchor *anchor, int64_t time,
                              bc_grid_time *found);

/* The result lasts until the next call with the same `times`. */
static inline __attribute__((always_inline)) const bc_grid_time *
bc_grid_time_of(const bc_row_times *times, const bc_anchor *anchor, int64_t row) {
    const int64_t item = times->codes != NULL ? times->codes[row] : row;
    int64_t time = times->list.values[item];
    if (times->calendar->is_utc && times->list.offsets != NULL) {
        time -= times->list.offsets[item] * BC_QUARTER_HOUR;
    }
    bc_grid_time *known = &times->known[bc_spread_bits((uint64_t)time) >> times->shift];
    if (known->time != time || known->clock != anchor->clock || known->day != anchor->day) {
        basecast__grid_time_find(times, anchor, time, known);
    }
    return known;
}

#endif
