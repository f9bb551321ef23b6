/* One spelling for ids that look the same, and a looser one for those that are nearly the same. */
#ifndef BC_CSV_TIDY_H
#define BC_CSV_TIDY_H

#include "table/cell.h"

/* Stands between the cells of an id. */
#define BC_CELL_SEPARATOR '\x1F'

/* Copies UTF-8 text, and returns the end of the copy, which is never longer. `to` may be the text
 * itself, or lie before it. No-break spaces become plain ones, characters of no width and the
 * spaces around each cell go, and a letter and its accents become one character. */
char *basecast__csv_tidy(bc_cell text, char *to);

/* Rewrites tidy text in small letters of the usual width, with single spaces, and with no full stop
 * at the end of a cell. Returns its new end. */
char *basecast__csv_loosen(char *text, const char *end);

#endif
