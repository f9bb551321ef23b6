/* The ways to show what a run found. */
#ifndef CLI_SHOW_SHOW_H
#define CLI_SHOW_SHOW_H

#include "run.h"

enum { MAX_DIGITS_BYTES = 32 };

/* Writes a finite number so that it reads back exactly, with no terminator, and returns its end. */
char *put_exact(char *at, double value);

/* For the eye: three decimals, or four figures for the very small and the very large. */
phrase rounded(double value);

/* Text in aligned columns. Zero it, and add the headings and then the cells, row by row. */
typedef struct cell_list {
    char **texts;
    bool *is_number; /* [column] */
    int64_t count, columns;
} cell_list;

/* Adds headings, with tabs between them. Each starts with < for text, or > for numbers. */
void add_headings(cell_list *cells, const char *headings);
void add_cell(cell_list *cells, const char *text);
#define ADD(cells, ...) add_cell(cells, say(__VA_ARGS__).text)

/* Prints the cells, with nothing that could steer a terminal, and frees them. */
void print_columns(cell_list *cells);

batch_writer csv_write_batch, terminal_write_forecasts;
void csv_write_breakdown(const findings *found);

/* The verdicts, the ranking and the warnings. Beside CSV, only the words, on standard error. */
void terminal_write_answer(const findings *found);

/* The rows of --by. This one writes a row's verdict, and returns its lead times or segment. */
int64_t breakdown_row_count(const findings *found);
phrase breakdown_row(const findings *found, int64_t row, int64_t model, basecast_verdict *verdict);

/* An older report is replaced only once the new one is whole. With no page, it only tries. */
void report_save(const char *page, const char *path);
void report_write(const findings *found);

#endif
