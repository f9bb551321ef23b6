/* A column of times as integers or instants. Some notations, such as 202114 or 01/02/03, can only
 * be told from the whole column. */
#ifndef BC_TABLE_TIMES_H
#define BC_TABLE_TIMES_H

#include "table/frame.h"
#include "table/time_text.h"

/* How an integer spells a time. */
typedef enum bc_packing {
    BC_PACKED_NOT,
    BC_PACKED_DAY,         /* 20200331 */
    BC_PACKED_MONTH,       /* 202003 */
    BC_PACKED_WEEK,        /* 202014 */
    BC_PACKED_QUARTER,     /* 20201 */
    BC_PACKED_DAY_OF_YEAR, /* 2020091 */
    BC_PACKED_SHORT_DAY,   /* 200331, from 1950 to 2049 */
    BC_PACKED_HOUR,        /* 2020033122 */
    BC_PACKED_MINUTE,      /* 202003312259 */
    BC_PACKED_SECOND,      /* 20200331225959 */
    BC_PACKED_SERIAL,      /* a spreadsheet's count of days */
    BC_PACKED_UNIX         /* seconds since 1970; the next three are milli-, micro-, nanoseconds */
} bc_packing;
enum { BC_PACKED_LAST = BC_PACKED_UNIX + 3 };

/* From 1980 to 2040. Few plain counts both start and end in this range. */
static inline bool bc_is_recent_serial_day(int64_t number) {
    return number >= 29221 && number <= 51501;
}

typedef struct bc_notation {
    int64_t forms;   /* every BC_TIME_* that a time has */
    int64_t packing; /* a bc_packing */
    int64_t order;   /* BASECAST_DATES_* */
} bc_notation;

typedef struct bc_time_list {
    const basecast_frame *frame;
    const bc_frame_column *column;
    const basecast_table_options *options;
    int64_t count;
    const int32_t *series; /* [row]; NULL for one series */
    int64_t *values;       /* [row]; read only, unless `is_owned` */
    bool is_owned;
    int8_t *offsets; /* [row], from UTC in quarters of an hour; NULL if there are none */
    bc_notation notation;
} bc_time_list;

static inline int32_t bc_series_at(const bc_time_list *times, int64_t row) {
    return times->series != NULL ? times->series[row] : 0;
}

/* Reads the items of a column as they stand, and takes over a column that the frame owns. Free the
 * times even if this fails. */
basecast_status basecast__times_load(basecast_frame *frame, bc_frame_column *column,
                                     const basecast_table_options *options, bc_time_list *times,
                                     basecast_error *error);

/* Turns them into integers (BC_TIME_INTEGER) or instants on the local clock, in memory of their
 * own. `known`, unless it is NULL, is the notation of other rows of the same table. */
basecast_status basecast__times_resolve(bc_time_list *times, const bc_notation *known,
                                        basecast_error *error);
void basecast__times_free(bc_time_list *times);

/* The parts of basecast__times_resolve() for integers and for dates as they were written. */
basecast_status basecast__resolve_integers(bc_time_list *times, const bc_notation *known,
                                           basecast_error *error);
basecast_status basecast__resolve_written(bc_time_list *times, const bc_notation *known,
                                          basecast_error *error);

/* The instant of a week's Monday; the message cites `row`. */
basecast_status basecast__resolve_week(const bc_time_list *times, int64_t row, int64_t year,
                                       int64_t week, basecast_error *error);

/* An instant as the integer that spells it. False if that does not fit. */
bool basecast__pack(int64_t instant, bc_packing packing, int64_t *number);

#endif
