/* A look at the first records: the separator, the header, and what each column holds. */
#ifndef CLI_READ_SURVEY_H
#define CLI_READ_SURVEY_H

#include "read/headings.h"
#include "read/hints.h"
#include "read/records.h"

typedef enum content { HOLDS_NOTHING, HOLDS_TEXT, HOLDS_NUMBER, HOLDS_DATE, CONTENTS } content;

typedef struct column_facts {
    char *name; /* "column 3" where the header has none */
    bool named;
    heading heading;
    content holds; /* in most rows */
    int counts[CONTENTS];
    bool has_clock;
    int integers;
    int even_steps; /* integers that follow the one above by 1, or by the same step as it did */
    int64_t last;
    uint64_t last_step;
} column_facts;

typedef struct survey {
    char separator;
    column_facts *columns;
    int width;
    int most_cells;      /* in a row; more of them, if filled, mean a stray separator */
    int rows;            /* that hold a number or a date */
    int64_t header_line; /* or 0 */
    int64_t first_line;  /* of data */
    int skipped;         /* lines above it that are neither blank nor the header */
} survey;

/* Free the survey even if this fails. */
bool survey_take(records *from, const hints *asked, survey *found);
void survey_free(survey *found);

#endif
