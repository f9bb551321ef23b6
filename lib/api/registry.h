/* The methods and suites that users can name. */
#ifndef BC_API_REGISTRY_H
#define BC_API_REGISTRY_H

#include "base/text.h"
#include "method/method.h"

/* The family whose signature starts with `word`, or NULL; and its place in the catalog. */
const bc_family *basecast__catalog_find(bc_text word, int *place);

/* The suites, as lists of names. */
extern const char basecast__simple_suite[];
extern const char basecast__intermittent_suite[];
enum { BC_SUITE_ROOM = 512 };
void basecast__standard_suite(int64_t period, char names[BC_SUITE_ROOM]);

#endif
