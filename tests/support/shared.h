/* The public data and reference values in the folder that the `shared_dir` option names. Without
 * that folder, opening a file skips the test. */
#ifndef SUPPORT_SHARED_H
#define SUPPORT_SHARED_H

#include <stdint.h>

typedef struct table {
    char *text;
    const char **cells; /* [row][column]; row 0 is the header */
    int64_t rows;       /* without the header */
    int64_t columns;
} table;

/* `path` is like "reference/forecasts.csv". */
table table_open(const char *path);
void table_close(table *from);

/* Rows count from 0 below the header. An empty cell is NaN as a number. */
const char *table_text(const table *from, int64_t row, const char *column);
double table_number(const table *from, int64_t row, const char *column);
int table_is(const table *from, int64_t row, const char *column, const char *text);

/* In a cell like "alpha=0.3;missing=4|9": the text after "key=", or NULL; and that as a number. */
const char *parameter_text(const char *parameters, const char *key);
double parameter_number(const char *parameters, const char *key, double absent);

/* Writes "car_sales", "airline" or "intermittent" and returns its length. */
enum { LONGEST_REFERENCE_SERIES = 144 };
int64_t reference_series(const char *name, double values[LONGEST_REFERENCE_SERIES]);

#endif
