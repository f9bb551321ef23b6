/* One method's name, such as "ewma:0.3", or a sweep of them, such as "seasonal_mean:12:2..4". */
#ifndef BC_API_NAME_H
#define BC_API_NAME_H

#include "base/text.h"
#include "method/method.h"

/* One argument of a name: a range of whole numbers, or one number as it was typed. */
typedef struct bc_argument {
    char letter; /* from the signature */
    bc_text text;
    int64_t low, high;
} bc_argument;

typedef struct bc_pattern {
    bc_method method; /* not yet resolved; the first of the sweep */
    int place;        /* of its family in the catalog */
    bc_text word;
    bc_argument arguments[2];
    int argument_count;
    int64_t count; /* of methods */
} bc_pattern;

basecast_status basecast__pattern_parse(bc_text name, int64_t period, bc_pattern *pattern,
                                        basecast_error *error);

/* Writes the pattern's methods, resolved and with `traits` added, and their names one after another
 * at text[length], noting where each starts. Returns the new length. A name is no longer than the
 * pattern's text, and BC_NAME_SLACK bytes past the last may be overwritten. */
enum { BC_NAME_SLACK = 32 };
int64_t basecast__pattern_expand(const bc_pattern *pattern, int32_t traits, bc_method *methods,
                                 int32_t *starts, char *text, int64_t length);

#endif
