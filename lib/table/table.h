/* A frame as a panel. The steps, in their order:
 *
 *     ids.c       which series is each row in?
 *     values.c    do the values hold a mark for "no value"?
 *     place.c     times.h -> evidence.h -> calendar.h -> grid.h: which point is each row?
 *     values.c    the values on those points
 *
 * query.c answers the host's questions about the finished table. */
#ifndef BC_TABLE_TABLE_H
#define BC_TABLE_TABLE_H

#include "table/calendar.h"
#include "table/ids.h"

/* The options' `missing`. */
typedef struct bc_marks {
    const char **words;
    double *numbers; /* NaN where the word is no number */
    int64_t count;
    bool are_all_data; /* one is "none" */
} bc_marks;

struct basecast_table {
    basecast_frame *frame;
    basecast_table_options options; /* its pointers are good only while the table is made */
    basecast_table_info info;
    bc_marks marks;
    bc_ids ids;
    char *names;                        /* a copy of the keys' text, with "/" between the ids */
    const bc_frame_column **id_columns; /* NULL if there are none */
    bc_frame_column **value_columns;
    const char *time_name; /* NULL if there are no times */
    bc_type time_type;
    bc_calendar calendar;

    /* The series that the ids give. If each column is a series, they share one grid, and this is 1.
     */
    int64_t grid_series;
    int64_t *grid_offsets;
    bc_anchor *anchors;
    int32_t *slots; /* [row]: its point in the panel; NULL if row i is point i */
    bool is_sorted; /* the slots rise from row to row */
    int64_t repeat_count;
    int64_t hole_count;   /* see bc_gap_counts */
    bool is_for_calendar; /* it only gathers evidence, and leaves the questions to the whole */

    double *owned_values;
    char notes[512];
};

struct basecast_segments {
    basecast_host host;
    bc_name_set names;
    int32_t indices[]; /* [series] */
};

/* Gathers the evidence of all the rows into the table's calendar, and places nothing. */
basecast_status basecast__table_gather(basecast_table *table, basecast_error *error);

/* Chooses the calendar, and fills the anchors, the grid's offsets and the slots. */
basecast_status basecast__place_rows(basecast_table *table, basecast_error *error);

/* Finds the columns of values, reads the marks, and asks about a likely mark that is not given. */
basecast_status basecast__values_check(basecast_table *table, basecast_error *error);
basecast_status basecast__values_count_zeros(const basecast_table *table, int64_t *zeros,
                                             basecast_error *error);

basecast_status basecast__values_find_extremes(const basecast_table *table,
                                               const bc_frame_column *column,
                                               bc_extreme_values *extremes, basecast_error *error);

/* Fills the panel in the table's info. */
basecast_status basecast__values_place(basecast_table *table, basecast_error *error);

/* Reads some rows of a column as numbers, with NaN for the table's marks. */
basecast_status basecast__values_read(const basecast_table *table, const bc_frame_column *column,
                                      int64_t first, int64_t count, double *out,
                                      basecast_error *error);

/* Puts a column on the grid, with `absent` where there is no row. */
basecast_status basecast__values_spread(const basecast_table *table, const bc_frame_column *column,
                                        double absent, double *out, basecast_error *error);

/* The series of the grid that holds a slot. */
int64_t basecast__series_at_slot(const int64_t *offsets, int64_t series_count, int64_t slot);

/* Rows are read in blocks of this many, on the stack. */
enum { BC_ROW_BLOCK = 512 };

#endif
