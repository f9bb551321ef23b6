/* The weighted average of some methods, its members. Their states lie one after another. */
#ifndef BC_COMPOSE_AVERAGE_H
#define BC_COMPOSE_AVERAGE_H

#include "method/method.h"

enum { BC_MAX_MEMBERS = 8 };

/* The plain mean of `member_count` methods at `inner`. */
extern const bc_family basecast__average;

/* For a method that chooses its own members and weights. */
typedef struct bc_members {
    const bc_method *methods;
    int64_t count;
    void *states;
    const double *weights; /* NULL for equal ones */
} bc_members;

basecast_status basecast__members_advance(const bc_members *members, const double *values,
                                          int64_t count, bc_work *work);

/* A member whose forecast for a step is missing is left out of that step. The point
 * is NaN where none is left. */
basecast_status basecast__members_predict(const bc_members *members, int64_t first, int64_t steps,
                                          double *points, bc_work *work);

#endif
