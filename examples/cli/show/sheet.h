/* A table of text for the terminal. */
#ifndef CLI_SHOW_SHEET_H
#define CLI_SHOW_SHEET_H

#include "common.h"

/* Zero it to start. The first row holds the headings, and sets the count of columns. */
typedef struct sheet {
    char **cells;  /* [row][column] */
    bool *numeric; /* [column] */
    int64_t count;
    int columns;
} sheet;

void sheet_heading(sheet *grid, const char *text, bool numeric);
void sheet_cell(sheet *grid, const char *text);

/* Prints it with aligned columns, and nothing in it that could steer a terminal, and frees it. */
void sheet_print(sheet *grid);

#endif
