/* One method's name, such as "ewma:0.3", or a sweep of them, such as "seasonal_mean:12:2..4". */
#ifndef BC_CATALOG_NAME_H
#define BC_CATALOG_NAME_H

#include "base/text.h"
#include "methods/method.h"

/* One argument of a name: a range of whole numbers, or one number as it was typed. */
typedef struct bc_argument {
    char letter; /* from the signature */
    bc_text text;
    int64_t low, high;
} bc_argument;

typedef struct bc_pattern {
    bc_method method; /* not yet settled; the first of the sweep */
    int place;        /* of its family in the catalog */
    bc_text word;
    bc_argument arguments[2];
    int argument_count;
    int64_t count; /* of methods */
} bc_pattern;

basecast_status bc_pattern_parse(bc_text name, int64_t period, bc_pattern *pattern,
                                 basecast_error *error);

/* Writes the name of the pattern's `method`, with a zero byte, and returns the end. A name is no
 * longer than its pattern's text. */
char *bc_pattern_write(const bc_pattern *pattern, char *to);

/* Moves `method` on to the next of the sweep. */
void bc_pattern_next(bc_pattern *pattern);

#endif
