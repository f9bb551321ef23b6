/* The methods that `auto` chooses among, and how it chooses. */
#ifndef BC_COMPOSE_AUTO_POOL_H
#define BC_COMPOSE_AUTO_POOL_H

#include "method/method.h"

enum { BC_POOL_SIZE = 15, BC_MAX_MEMBERS = 4, BC_MEMBER_NAME_ROOM = 48 };

/* The kinds of series, each with its own candidates. */
typedef enum bc_pattern { BC_PLAIN, BC_TRENDING, BC_SEASONAL, BC_SPARSE, BC_PATTERNS } bc_pattern;

typedef struct bc_member {
    bc_method method;
    double weight;
    int64_t index; /* in the pool */
} bc_member;

/* Settles one of the pool for the run's period, with its starting weight for a kind of series.
 * Returns 0 if that period lacks the cycle that it needs. */
int basecast__pool_member(int64_t index, int64_t period, bc_pattern pattern, bc_member *member);

/* As users type it. */
void basecast__member_name(const bc_member *member, char name[BC_MEMBER_NAME_ROOM]);

/* How many of the latest observed values `auto` looks at. */
int64_t basecast__choice_memory(const bc_method *chooser);

/* Writes the members, heaviest first, with weights that add up to 1. The history's first value is
 * observed. The caller rewinds the arena. */
basecast_status basecast__choose(const bc_method *chooser, const double *history, int64_t length,
                                 bc_member members[BC_MAX_MEMBERS], int64_t *count, bc_work *work);

#endif
