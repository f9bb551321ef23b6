/* The methods and suites that users can name. */
#ifndef BC_CATALOG_CATALOG_H
#define BC_CATALOG_CATALOG_H

#include "base/text.h"
#include "methods/method.h"

/* The family whose signature starts with `word`, or NULL; and its place in the catalog. */
const bc_family *bc_catalog_find(bc_text word, int *place);

/* The suites, as lists of names. */
extern const char bc_simple_suite[];
extern const char bc_intermittent_suite[];
enum { BC_SUITE_ROOM = 512 };
void bc_standard_suite(int64_t period, char names[BC_SUITE_ROOM]);

#endif
