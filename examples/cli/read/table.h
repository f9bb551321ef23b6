/* The rows of a file in the order that it has them. */
#ifndef CLI_READ_TABLE_H
#define CLI_READ_TABLE_H

#include "read/columns.h"
#include "read/names.h"
#include "read/times.h"

/* Rows from `row` on are on every stride-th line from `line`. */
typedef struct line_run {
    int64_t row, line, stride;
} line_run;

typedef struct table {
    int64_t rows;
    names ids;
    int32_t *series;      /* [row], numbering `ids`; NULL without them */
    int64_t unnamed_line; /* the first with an empty id, or 0 */
    time_value *times;    /* [row]; NULL without a column of them */
    int8_t *offsets;      /* [row], from UTC; unset unless the times have them */
    unsigned forms;       /* every TIME_* that a time has */
    double *numbers;      /* [row][width]: the values, then the forecasts */
    int width;
    bool *filled;                        /* [width]: whether the column has a number */
    int64_t infinite_line, infinite_row; /* of the first infinite value; the line is 0 if none is */
    line_run *runs;
    int64_t run_count;
} table;

/* Free the table even if this fails. */
bool table_read(records *from, const survey *found, const roles *chosen, const hints *asked,
                table *rows);
void table_free(table *rows);

int64_t line_of(const table *rows, int64_t row);

#endif
