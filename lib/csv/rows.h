/* What rows.c, which reads the usual row, shares with odd_rows.c, which deals with the others. */
#ifndef BC_CSV_ROWS_H
#define BC_CSV_ROWS_H

#include "csv/decimal_mark.h"

typedef struct bc_number_column {
    int index;
    bool optional; /* it was guessed while empty, and text in it shows that it is for remarks */
    bool dropped;
    char unit;
    int64_t dash_line; /* the first with a dash, while it may be for remarks */
} bc_number_column;

typedef struct bc_row_reader {
    bc_csv *csv;
    bc_number_column *columns; /* [width] */
    int64_t capacity;
    bool timed;
    bc_decimal_mark mark;
    int64_t last_line;  /* of data */
    int64_t blank_line; /* the latest */
    int64_t inner_blanks;
    int64_t yearly_rows; /* averages, numbered M13 or Q05 */
    int64_t empty_rows;  /* across the columns: totals, and rows with no number */
    int64_t footer_line; /* the first below the table, or 0 */
    char footer[64];
    int64_t descents; /* in row order, how many more times fall than rise */
    int64_t last_time;
    double empty_cell; /* what one is read as: NaN, or bc_empty_cell() */
    bool has_zero_dashes;
    char joined[BC_MAX_JOINED_BYTES + 2 * sizeof(bc_time_heading)];
} bc_row_reader;

bool basecast__csv_refuse_cell(const bc_row_reader *state, int index, bc_cell text,
                               const char *fault);

/* A cell that holds no number. */
bool basecast__csv_take_word(bc_row_reader *state, int slot, int index, bc_cell text);

/* The checks that a column's first number needs, and one that is unlike those above it. */
bool basecast__csv_check_number(bc_row_reader *state, int slot, int index, bc_cell text,
                                const bc_numeral *found);

/* After a fault in a cell: true if its column may be left out for the sales, so that the fault can
 * wait until the ids are confirmed. */
bool basecast__csv_put_off_fault(bc_row_reader *state, int slot) __attribute__((cold));

bool basecast__csv_has_number(const bc_records *from, bc_column_list columns);

/* Whether a row that has no time is a total or a note, and no row of data with a fault. */
bool basecast__csv_is_footer(const bc_row_reader *state);

bool basecast__csv_refuse_time(const bc_row_reader *state, int index, bc_cell text);

void basecast__csv_note_records(const bc_row_reader *state);

#endif
