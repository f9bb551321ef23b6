/* The words that people put above and below their tables. */
#ifndef CLI_READ_HEADINGS_H
#define CLI_READ_HEADINGS_H

#include "read/cell.h"

typedef enum heading {
    HEADING_UNKNOWN,
    HEADING_ID,    /* surely names the series */
    HEADING_GROUP, /* may name it */
    HEADING_VALUE,
    HEADING_ROW_NUMBER,
    /* The rest are times. */
    HEADING_TIME,
    HEADING_DATE,
    HEADING_YEAR,
    HEADING_QUARTER,
    HEADING_MONTH,
    HEADING_WEEK,
    HEADING_DAY,
    HEADING_HOUR
} heading;

heading heading_of(cell name);

/* Ignores letter case, spaces, underscores and hyphens. */
bool same_heading(cell name, cell other);

/* Whether a cell starts a row of totals or a note about the source. */
bool is_closing_label(cell text);

#endif
