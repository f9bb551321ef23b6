/* The state of reading one file. The steps, in their order:
 *
 *     records.c   bytes as records of cells
 *     sniff.c     where is the table, and what does each column hold?
 *     roles.c     what is each column for? With across.c and time_headings.c, for times that
 *                 run across the columns
 *     rows.c      the whole file as ids, times and numbers. With decimal_mark.c
 *     ids.c       do the guessed ids name series? With spellings.c: are two of them one?
 *     wraps.c     does a year or a day of the rows run past its end?
 *     pivots.c    do empty cells stand for zero?
 *     columns.c   those rows as a frame, from which libbasecast makes the table */
#ifndef BC_CSV_READER_H
#define BC_CSV_READER_H

#include "base/error.h"
#include "csv/numbers.h"
#include "csv/records.h"
#include "csv/tidy.h"
#include "table/names.h"
#include "table/roles.h"
#include "table/time_text.h"

#include <basecast_csv.h>
#include <inttypes.h>

/* The limit on several cells as one id or time. */
enum { BC_MAX_JOINED_BYTES = 1024 };

typedef struct bc_layout {
    char separator;
    bc_column_facts *columns;
    int width;
    int capacity;
    int most_cells;         /* in a row; more of them, if filled, mean a stray separator */
    int rows;               /* that hold a number or a date */
    int64_t header_line;    /* or 0 */
    int64_t first_line;     /* of data */
    bool has_numeric_dates; /* as headings, such as 201501 */
    bool has_subtotals;     /* headings of quarters, among those of months or days */
    int skipped;            /* lines above it that are neither blank nor the header */
} bc_layout;

/* A column of values whose heading is a time, or the part of one that its row lacks. */
typedef struct bc_time_heading {
    char text[40];
    int years_later; /* 1 from January on, in a year that starts in another month */
} bc_time_heading;

typedef struct bc_roles {
    bc_column_list ids, times; /* several of either are joined into one */
    bc_column_list values, numbers, labels;
    bool ids_guessed; /* then they count only if times repeat */
    bool values_guessed;
    bool has_sales; /* if the ids hold, the value at `sales_slot` is the only one */
    int sales_slot;
    bc_time_heading *across; /* [values], if the times run across the columns; else NULL */
    bool heads_years;        /* those headings are years */
    bool heads_serial_days;
    bool heading_leads; /* it comes before the row's part of the time */
} bc_roles;

/* Rows from `row` on are on every stride-th line from `line`. */
typedef struct bc_line_run {
    int64_t row, line, stride;
} bc_line_run;

/* A column of text. */
typedef struct bc_coded_text {
    bc_name_set names;
    int32_t *codes; /* [row] */
} bc_coded_text;

typedef struct bc_rows {
    int64_t count;
    bc_coded_text ids;     /* no codes without ids */
    bc_coded_text *labels; /* [labels] */
    int64_t unnamed_line;  /* the first with an empty id, or 0 */
    int64_t *times;        /* [row], of bc_time_value; NULL without times */
    int8_t *offsets;       /* [row], from UTC; unset unless the times have them */
    unsigned forms;        /* every BC_TIME_* that a time has */
    double *numbers;       /* [row][width]: the values, then the other numbers */
    int width;
    bool *filled;                        /* [width]: whether the column has a number */
    int64_t infinite_line, infinite_row; /* of the first infinite value; the line is 0 if none is */
    int64_t empty_cells;                 /* among the numbers */
    int64_t missing_across;              /* cells such as NA, where times run across */
    basecast_error beside_sales; /* the first fault in a value that the sales may displace */
    bc_line_run *runs;
    int64_t run_count;
} bc_rows;

typedef struct bc_csv {
    basecast_csv_options options;
    basecast_host host;
    bc_arena arena;
    basecast_error error;
    bool is_plain_frame; /* for basecast_csv_read_frame() */
    bc_records records;
    bc_layout layout;
    bc_roles roles;
    bc_rows rows;
    char notes[4096];
} bc_csv;

/* The steps return false after they fill the reader's error. */
#define BC_REFUSE(csv, ...)                                                                        \
    (basecast__describe(&(csv)->error, BASECAST_INVALID_ARGUMENT, __VA_ARGS__), false)
bool basecast__csv_no_memory(bc_csv *csv);

/* Fails with the problem of the records. */
bool basecast__csv_unreadable(bc_csv *csv);

/* Cleared memory that lives as long as the reader; NULL after a failure. */
void *basecast__csv_take(bc_csv *csv, int64_t count, size_t size);

void basecast__csv_note(bc_csv *csv, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Such as `"store", "item"`; a long list is cut short. */
typedef struct bc_list_text {
    char text[640];
} bc_list_text;
bc_list_text basecast__csv_names(const bc_csv *csv, bc_column_list list, int most_shown);

/* Whether a cell that is no number is one of the options' `missing`. */
bool basecast__csv_is_marked(const bc_csv *csv, bc_cell text);

/* Whether a cell is zero in a spreadsheet's accounting format: a dash, perhaps with a currency. */
bool basecast__csv_may_be_zero(bc_cell text);

/* Whether a cell is such a dash or the like, which tells nothing about what its column holds. */
bool basecast__csv_is_dash(bc_cell text);

/* Whether the current record has a label, and only such dashes for numbers, which count as zeros.
 */
bool basecast__csv_is_row_of_zeros(const bc_csv *csv);

bool basecast__csv_sniff(bc_csv *csv);
bool basecast__csv_choose_roles(bc_csv *csv);
bool basecast__csv_choose_plain_roles(bc_csv *csv);

/* Gives every role if the times run across the columns, and else leaves them as they are. */
bool basecast__csv_find_across(bc_csv *csv);

void basecast__csv_take_column(bc_csv *csv, bc_column_list *list, int index);

/* Takes the first free column with this heading, if there is one. */
bool basecast__csv_take_headed(bc_csv *csv, bc_column_list *list, bc_heading wanted);

bool basecast__csv_read_rows(bc_csv *csv);
int64_t basecast__csv_line_of(const bc_rows *rows, int64_t row);

/* Drops guessed ids that the whole file does not bear out, and refuses ids that look like slips. */
bool basecast__csv_confirm_ids(bc_csv *csv);
bool basecast__csv_check_spellings(bc_csv *csv);

/* Whether each column may be a series, in which an empty cell may stand for zero. */
bool basecast__csv_may_be_pivot(const bc_csv *csv);

/* Asks what empty cells stand for, or leaves that to the table. `absent` gets the table's option.
 */
bool basecast__csv_resolve_empty_cells(bc_csv *csv, int series_columns, int64_t *absent)
    __attribute__((cold));

/* Mends or refuses times whose year or date does not change at January or midnight. */
bool basecast__csv_unwrap_times(bc_csv *csv) __attribute__((cold));

/* The frame owns the reader from then on. `options`, unless it is NULL, gets the columns' roles. */
bool basecast__csv_build_frame(bc_csv *csv, basecast_table_options *options, basecast_frame **made);
void basecast__csv_destroy(void *context);

#endif
