/* Text in aligned columns, for the terminal. */
#ifndef CLI_SHOW_COLUMNS_H
#define CLI_SHOW_COLUMNS_H

#include "common.h"

/* Zero it to start, and add the headings and then the cells, row by row. */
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

#endif
