/* The methods that `auto` chooses among, and how it chooses. */
#ifndef BC_COMPOSE_AUTO_POOL_H
#define BC_COMPOSE_AUTO_POOL_H

#include "method/method.h"

enum { BC_POOL_SIZE = 15, BC_MAX_CHOSEN = 4, BC_MEMBER_NAME_ROOM = 48 };

/* Each kind of series has its own candidates. */
typedef enum bc_series_kind {
    BC_PLAIN,
    BC_TRENDING,
    BC_SEASONAL,
    BC_SPARSE,
    BC_SERIES_KINDS
} bc_series_kind;

typedef struct bc_member {
    bc_method method;
    double weight;
    char name[BC_MEMBER_NAME_ROOM]; /* as users type it */
} bc_member;

/* Resolves one of the pool for auto's period, with its starting weight for a kind of series.
 * Returns 0 if that period lacks the cycle that it needs. */
int basecast__pool_member(int64_t index, const bc_method *chooser, bc_series_kind kind,
                          bc_member *member);

/* How many of the latest observed values `auto` looks at. */
int64_t basecast__choice_memory(const bc_method *chooser);

/* Writes the members, heaviest first, with weights that add up to 1. The history's first value is
 * observed. The caller rewinds the arena. */
basecast_status basecast__choose(const bc_method *chooser, const double *history, int64_t length,
                                 bc_member members[BC_MAX_CHOSEN], int64_t *count, bc_work *work);

#endif
