/* The methods and suites that users can name. */
#ifndef BC_API_REGISTRY_H
#define BC_API_REGISTRY_H

#include "method/name.h"

extern const bc_registry basecast__registry;

/* The suites, as lists of names. */
extern const char basecast__simple_suite[];
extern const char basecast__intermittent_suite[];
enum { BC_SUITE_ROOM = 512 };
void basecast__standard_suite(int64_t period, char names[BC_SUITE_ROOM]);

#endif
