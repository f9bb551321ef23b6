/* What the user said about the file. Zero leaves a choice to the reader. */
#ifndef CLI_READ_HINTS_H
#define CLI_READ_HINTS_H

#include "common.h"

typedef struct word_list {
    const char **words;
    int count;
} word_list;

typedef enum date_order { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST, YEAR_FIRST } date_order;

typedef struct hints {
    word_list ids, times, values, forecasts; /* columns, by name or by number */
    char separator;
    char decimal;
    date_order dates;
    bool row_order;
} hints;

#endif
