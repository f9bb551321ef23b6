/* One method's name, such as "ewma:0.3", or a range of them, which users know as a sweep, such as
 * "seasonal_mean:12:2..4". */
#ifndef BC_METHOD_NAME_H
#define BC_METHOD_NAME_H

#include "base/text.h"
#include "method/method.h"

/* The families that can be named. */
struct bc_registry {
    const bc_family *const *families;
    int count;
};

/* One argument of a name: a range of whole numbers, or one number as it was typed. */
typedef struct bc_argument {
    char letter; /* from the signature */
    bc_text text;
    int64_t low, high;
} bc_argument;

typedef struct bc_name_pattern {
    bc_method method; /* not yet resolved; the first of the sweep */
    int place;        /* of its family in the registry */
    bc_text word;
    bc_argument arguments[2];
    int argument_count;
    int64_t count; /* of methods */
} bc_name_pattern;

basecast_status basecast__pattern_parse(const bc_registry *registry, bc_text name, int64_t period,
                                        bc_name_pattern *pattern, basecast_error *error);

/* Resolves the one method that `name` stands for. It refuses a sweep, a list or a suite. */
basecast_status basecast__method_named(const bc_registry *registry, const char *name,
                                       int64_t period, bc_method *method, basecast_error *error);

enum { BC_NAME_SLACK = 32 };

/* Writes the pattern's methods, resolved and with `traits` added, and their names one after another
 * at text[length], noting where each starts. Returns the new length. A name is no longer than the
 * pattern's text, and BC_NAME_SLACK bytes past the last may be overwritten. */
int64_t basecast__pattern_expand(const bc_name_pattern *pattern, int32_t traits, bc_method *methods,
                                 int32_t *starts, char *text, int64_t length);

#endif
