/* A stream of bytes as records of cells. */
#ifndef BC_CSV_RECORDS_H
#define BC_CSV_RECORDS_H

#include "csv/source.h"
#include "table/cell.h"

#include <csv.h>

enum { BC_MAX_LINE_BYTES = 4 << 20, BC_MAX_COLUMNS = 100000, BC_SAMPLE_RECORDS = 1000 };

/* Never found inside a line, so each line is one cell. */
#define BC_NO_SEPARATOR '\n'

typedef struct bc_records {
    /* The current record, which lasts until the next is read. */
    bc_cell *cells;
    int count;
    int64_t line;
    bool quoted;
    bool misquoted; /* a quote is stray or never closed; the whole line is one cell */

    const char *problem;    /* why reading stopped before the end, or NULL */
    basecast_status status; /* of the problem */
    char separator;

    bc_source source;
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
} bc_records;

/* False, with a problem, for a file that is not text. Close the records in either case. */
bool basecast__records_open(bc_records *from, FILE *file, const char *encoding,
                            const basecast_host *host);
void basecast__records_close(bc_records *from);

/* Goes back to the first line. A sample ends after BC_SAMPLE_RECORDS that are not blank, or when
 * the buffer is full. After a pass that is no sample there is no going back. */
void basecast__records_restart(bc_records *from, char separator, bool sampling);
bool basecast__records_next(bc_records *from);

/* A short record has empty cells at its end. */
static inline bc_cell bc_cell_at(const bc_records *from, int column) {
    return column < from->count ? from->cells[column] : bc_cell_of("");
}

/* The columns up to the last one that is not empty. */
static inline int bc_filled_width(const bc_records *from) {
    int width = from->count;
    while (width > 0 && bc_is_empty(from->cells[width - 1])) {
        width--;
    }
    return width;
}

#endif
