/* The words that people put above, in and below their tables. */
#ifndef BC_TABLE_HEADINGS_H
#define BC_TABLE_HEADINGS_H

#include "table/cell.h"

typedef enum bc_heading {
    BC_HEADING_UNKNOWN,
    BC_HEADING_ID,    /* surely names the series */
    BC_HEADING_GROUP, /* may name it */
    BC_HEADING_VALUE,
    BC_HEADING_ROW_NUMBER,    /* or another count that is never a series */
    BC_HEADING_CALENDAR_CODE, /* such as the day of the week */
    /* The rest are times. */
    BC_HEADING_TIME,
    BC_HEADING_DATE,
    BC_HEADING_YEAR,
    BC_HEADING_QUARTER,
    BC_HEADING_MONTH,
    BC_HEADING_WEEK,
    BC_HEADING_DAY,
    BC_HEADING_HOUR
} bc_heading;

bc_heading basecast__heading_of(bc_cell name);

/* Ignores letter case, spaces, underscores and hyphens. */
bool basecast__same_heading(bc_cell name, bc_cell other);

/* The line of `words`, from 1, that has a name among its words; or 0. */
int basecast__line_with_heading(bc_cell name, const char *words);

/* Whether a cell starts a row of totals or a note about the source. */
static inline bool bc_is_closing_label(bc_cell text) {
    bc_cell word = {text.at, text.at};
    while (word.end < text.end && bc_is_letter(*word.end)) {
        word.end++;
    }
    return bc_first_of(text) == '*' || bc_take_prefix(&text, "\u00A9") ||
           bc_take_prefix(&text, "```") ||
           basecast__line_with_heading(
               word, "total totals grand sum average mean overall gesamt summe source sources "
                     "note notes quelle copyright exported generated\n") > 0;
}

/* Whether a cell is empty, or one of the words that always stand for no value. */
bool basecast__is_missing_word(bc_cell text);

/* Whether a cell is one dash, as a spreadsheet's accounting format writes zero. */
bool basecast__is_lone_dash(bc_cell text);

/* The count of digits in text such as $12, 1,200 or (5); -1 for any other text. */
int basecast__formatted_digits(bc_cell text);

#endif
