/* basecast's tables: rows with ids, times and values as a panel, and the way back.
 *
 * SPDX-License-Identifier: MIT
 *
 * The conventions of basecast.h hold. Everything here is available since 1.1.0.
 */
#ifndef BASECAST_TABLE_H
#define BASECAST_TABLE_H

#include <basecast.h>

#ifdef __cplusplus
extern "C" {
#endif

/* == Frames ==
 *
 * A frame is a set of named columns of one length. It copies their descriptions and not their
 * data, which must stay valid and unchanged as long as the frame, or the table made from it. */

typedef struct basecast_frame basecast_frame;

/** The structs of the Arrow C data and stream interfaces, which the host declares. */
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/** OWNED: `data` came from the host's `allocate` (by default malloc). Once the frame is created,
 * it may overwrite the data, and it releases it. */
enum { BASECAST_COLUMN_OWNED = 1 };

/** A column in memory. `format` is a format string of the Arrow C data interface:
 *
 *     c C s S i I l L    integers of 8, 16, 32 and 64 bits; capitals are unsigned
 *     e f g              floats of 16, 32 and 64 bits
 *     u U                UTF-8 text, with `offsets` of 32 or 64 bits
 *     w:N                text of N bytes, padded with zeros
 *     tdD tdm            dates: 32-bit days or 64-bit milliseconds since 1970
 *     tss: tsm: tsu: tsn:    64-bit timestamps, from seconds to nanoseconds; a zone may follow
 *     tDs tDm tDu tDn    64-bit durations
 *
 * A 64-bit time of INT64_MIN is null, as numpy's NaT is. Arrow data may also hold booleans,
 * decimals, string views and columns of nulls. */
typedef struct basecast_column {
    int64_t size;
    int64_t flags; /**< BASECAST_COLUMN_* */
    const char *name;
    const char *format;
    int64_t length;
    int64_t stride; /**< bytes from one item to the next, of either sign; default packed */
    const void *data;
    const void *offsets;     /**< of text: item i is data[offsets[i]] up to data[offsets[i + 1]] */
    const uint8_t *validity; /**< optionally, a bit for each row, lowest first; 0 is null */
    const uint8_t *mask;     /**< optionally, a byte for each row; non-zero is null */
    /** Optionally, the values that the integers of `data` index. A negative index is null. */
    const struct basecast_column *dictionary;
} basecast_column;

/** Where the rows of a frame come from. */
typedef struct basecast_frame_options {
    int64_t size;
    const basecast_host *host; /**< also serves the table that is made from the frame */
    const char *notes;         /**< lines that come first among a table's notes */
    void *context;             /**< passed to the three functions, each of which may be NULL */
    /** The line of a file that a row stands on. With it, messages cite lines and not rows. */
    int64_t (*line_of)(void *context, int64_t row);
    /** For timestamps with a zone: writes the zone's offset from UTC, in seconds, at each of
     * `count` times in seconds since 1970. Without it, the calendar is read in UTC. */
    basecast_status (*utc_offsets)(void *context, const char *zone, const int64_t *seconds,
                                   int64_t count, int32_t *offsets);
    /** Called when a frame that was created is destroyed. */
    void (*release)(void *context);
} basecast_frame_options;

/** A frame of `count` columns. */
BASECAST_API basecast_status basecast_frame_create(const basecast_column *const *columns,
                                                   int64_t count,
                                                   const basecast_frame_options *options,
                                                   basecast_frame **frame, basecast_error *error);

/** A frame of an Arrow struct array or record batch. It takes over `schema` and `array`, even if
 * it fails. A column of a type that it cannot read is an error only when it is used. */
BASECAST_API basecast_status basecast_frame_from_arrow(struct ArrowSchema *schema,
                                                       struct ArrowArray *array,
                                                       const basecast_frame_options *options,
                                                       basecast_frame **frame,
                                                       basecast_error *error);

/** The same for every batch of a stream, which it reads to the end and releases. */
BASECAST_API basecast_status basecast_frame_from_arrow_stream(struct ArrowArrayStream *stream,
                                                              const basecast_frame_options *options,
                                                              basecast_frame **frame,
                                                              basecast_error *error);

BASECAST_API void basecast_frame_destroy(basecast_frame *frame);

/* == Tables ==
 *
 * A table is a frame as a panel: its series in the order of their first rows, each on a regular
 * grid of times. It never changes. docs/tables.md gives the calendars and the rules. */

typedef struct basecast_table basecast_table;

/** What to do with rows that share a series and a time. Missing values among them are skipped. */
enum {
    BASECAST_REPEATS_ASK = 0, /**< fail with BASECAST_REPEATED_TIME */
    BASECAST_REPEATS_SUM = 1,
    BASECAST_REPEATS_MEAN = 2,
    BASECAST_REPEATS_LAST = 3
};

/** What a time without a row stands for. */
enum {
    BASECAST_ABSENT_ASK = 0,  /**< missing, but BASECAST_IRREGULAR_TIMES if it may well be zero */
    BASECAST_ABSENT_ZERO = 1, /**< from a series' first row to the table's last time */
    BASECAST_ABSENT_MISSING = 2
};

/** The order of the fields in text such as 01/02/03. */
enum {
    BASECAST_DATES_FIND = 0,
    BASECAST_DATES_DMY = 1,
    BASECAST_DATES_MDY = 2,
    BASECAST_DATES_YMD = 3
};

/** How a message names an option. */
enum {
    BASECAST_WORDING_C = 0,       /**< BASECAST_ABSENT_ZERO */
    BASECAST_WORDING_FLAGS = 1,   /**< --absent zero */
    BASECAST_WORDING_KEYWORDS = 2 /**< absent="zero" */
};

/** Which columns to use, by name, and how to read them. */
typedef struct basecast_table_options {
    int64_t size;
    const char *const *ids; /**< together they name a series; none means one series */
    int64_t id_count;
    /** Integers, dates, timestamps, durations, decimal years or text. With NULL, each series counts
     * its own rows from 1. */
    const char *time;
    /** Several, which cannot go with ids, are a series each, from its first number to its last. */
    const char *const *values;
    int64_t value_count;
    /** Words or numbers that stand for no value. "none" says that every number is data. */
    const char *const *missing;
    int64_t missing_count;
    int64_t repeats; /**< BASECAST_REPEATS_* */
    int64_t absent;  /**< BASECAST_ABSENT_* */
    int64_t dates;   /**< BASECAST_DATES_* */
    int64_t wording; /**< BASECAST_WORDING_* */
    /** Optionally, from basecast_calendar_read() or _merge(): the calendar of a larger table that
     * this one is a part of, with that table's last time. */
    const void *calendar;
    int64_t calendar_length;
} basecast_table_options;

/** Makes a table. It takes over the frame, even if it fails. Where the data suggests `repeats`,
 * `absent` or `missing` and does not settle it, the message names the option. Errors:
 * BASECAST_UNKNOWN_NAME for a column, BASECAST_REPEATED_TIME, BASECAST_IRREGULAR_TIMES. */
BASECAST_API basecast_status basecast_table_create(basecast_frame *frame,
                                                   const basecast_table_options *options,
                                                   basecast_table **table, basecast_error *error);
BASECAST_API void basecast_table_destroy(basecast_table *table);

/** What a table holds. The pointers live as long as the table. */
typedef struct basecast_table_info {
    int64_t size;
    /** The panel. Packed float64 values in order of series and time are the column's own. */
    const double *values;
    const int64_t *offsets; /**< [series + 1] */
    int64_t series_count;
    /** [series]: its first point on the common grid. Point p of series i and point q of series j
     * are at one time if starts[i] + p equals starts[j] + q, also in tables that share a calendar.
     */
    const int64_t *starts;
    /** [series]: its first row in the frame, where a host finds its ids in their own types. For a
     * series that is a column, its index in the options' `values`. */
    const int64_t *first_rows;
    int64_t row_count;
    int64_t absent_count; /**< points that no row fills */
    int64_t period;       /**< points in a season; 1 if the calendar has none */
    int64_t has_step;     /**< 0 if no series has two times, so that the step is a guess */
    const char *calendar; /**< in words, such as "monthly" */
    /** The unit of basecast_table_times(): the time column's format, without a zone, if it holds
     * dates, timestamps or durations; "l" for integers, also those that spell dates; else "tsu:".
     */
    const char *time_format;
    /** 1 if the times had a zone or offsets, and basecast_table_times() gives the local clock,
     * which daily data keeps to; 0 if it gives UTC, or the times had no zone. */
    int64_t local_times;
    const char *notes; /**< how the data was read: lines that each end with a line feed */
} basecast_table_info;

BASECAST_API basecast_status basecast_table_describe(const basecast_table *table,
                                                     basecast_table_info *info,
                                                     basecast_error *error);

/** A series' ids as text, joined by "/"; without ids, the name of its column. */
BASECAST_API const char *basecast_table_series_name(const basecast_table *table, int64_t series);

/** The name of the frame's index-th column, and of the index-th of those that name the series. */
BASECAST_API const char *basecast_table_column_name(const basecast_table *table, int64_t index);
BASECAST_API const char *basecast_table_id_name(const basecast_table *table, int64_t index);

/** Writes the time of points[i] in series[i], for each i below `count`. A point counts from the
 * start of its series, and may lie outside it. BASECAST_OUT_OF_RANGE if a time does not fit. */
BASECAST_API basecast_status basecast_table_times(const basecast_table *table,
                                                  const int64_t *series, const int64_t *points,
                                                  int64_t count, int64_t *times,
                                                  basecast_error *error);

/** Writes [series][step]: the `steps` times that follow each series. */
BASECAST_API basecast_status basecast_table_future_times(const basecast_table *table, int64_t steps,
                                                         int64_t *times, int64_t capacity,
                                                         basecast_error *error);

/** Writes the time of a point as a number or as ISO 8601, as precise as the table's times, with a
 * terminator; 40 bytes always do. Returns its length, or 0 if there is none or it does not fit. */
BASECAST_API int64_t basecast_table_time_text(const basecast_table *table, int64_t series,
                                              int64_t point, char *text, int64_t capacity);

/** Writes another column of the frame on the panel's points, such as forecasts beside the actuals.
 * `repeats` and `missing` apply to it; a point with no row is NaN. */
BASECAST_API basecast_status basecast_table_column(const basecast_table *table, const char *column,
                                                   double *values, int64_t capacity,
                                                   basecast_error *error);

/** Writes [series]: a column's number for each series, such as its weight, or NaN if it has none.
 * Rows of one series that disagree are an error; missing values are skipped. */
BASECAST_API basecast_status basecast_table_attribute(const basecast_table *table,
                                                      const char *column, double *values,
                                                      int64_t capacity, basecast_error *error);

/** The series in groups, by a column that is the same in all the rows of each. It may be an id. */
typedef struct basecast_segments basecast_segments;

BASECAST_API basecast_status basecast_table_segments(const basecast_table *table,
                                                     const char *column,
                                                     basecast_segments **segments,
                                                     basecast_error *error);
BASECAST_API void basecast_segments_destroy(basecast_segments *segments);
BASECAST_API int64_t basecast_segments_count(const basecast_segments *segments);

/** [series]: its segment. Segments are numbered in the order of their first series. */
BASECAST_API const int32_t *basecast_segments_indices(const basecast_segments *segments);

/** The column's value as text; empty for a null. */
BASECAST_API const char *basecast_segments_name(const basecast_segments *segments, int64_t segment);

/* == Calendars of tables in parts ==
 *
 * Read a calendar from each part, merge them in any order, and give the result to each part's
 * table. All then get the grid of the whole, if no series is split between parts. The bytes are
 * for one run of one release, not for storage. Each call sets `*length`, and writes the bytes if
 * they fit; 8,192 always do. */

/** Reads the calendar of a frame. It takes over the frame, even if it fails. */
BASECAST_API basecast_status basecast_calendar_read(basecast_frame *frame,
                                                    const basecast_table_options *options,
                                                    void *bytes, int64_t capacity, int64_t *length,
                                                    basecast_error *error);

/** `bytes` may be either of the two. BASECAST_BAD_SNAPSHOT if one is no calendar. */
BASECAST_API basecast_status basecast_calendar_merge(const void *first, int64_t first_length,
                                                     const void *second, int64_t second_length,
                                                     void *bytes, int64_t capacity, int64_t *length,
                                                     basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
