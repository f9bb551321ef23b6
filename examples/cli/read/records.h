/* A stream of bytes as records of cells. */
#ifndef CLI_READ_RECORDS_H
#define CLI_READ_RECORDS_H

#include "read/cell.h"

#include <csv.h>

enum { MOST_LINE_BYTES = 4 << 20, MOST_COLUMNS = 100000, SAMPLE_RECORDS = 1000 };

/* Never found inside a line, so each line is one cell. */
#define NO_SEPARATOR '\n'

typedef struct records {
    /* The current record, which lasts until the next is read. */
    cell *cells;
    int count;
    int64_t line;
    bool quoted;
    bool misquoted; /* a quote is stray or never closed; the whole line is one cell */

    const char *problem; /* why reading stopped before the end, or NULL */
    char separator;

    FILE *file;
    char *buffer;
    size_t start, at, filled, room;
    int cell_room;
    bool ended, sampling;
    int64_t next_line, taken;
    bool stops[256];
    struct csv_parser parser;
    char *unquoted;
    size_t unquoted_length;
    bool complete;
} records;

/* Refuses files that are not text. Close the records in either case. */
bool records_open(records *from, FILE *file);
void records_close(records *from);

/* Goes back to the first line. A sample ends after SAMPLE_RECORDS that are not blank, or when the
 * buffer is full. After a pass that is no sample there is no going back. */
void records_restart(records *from, char separator, bool sampling);
bool records_next(records *from);

/* A short record has empty cells at its end. */
static inline cell cell_at(const records *from, int column) {
    return column < from->count ? from->cells[column] : cell_of("");
}

/* The columns up to the last one that is not empty. */
static inline int filled_width(const records *from) {
    int width = from->count;
    while (width > 0 && is_empty(from->cells[width - 1])) {
        width--;
    }
    return width;
}

#endif
