/* Walking forward: moving a method's state from origin to origin, so that each forecast is made
 * from the values before its origin alone. Backtests, past errors and the report all do it through
 * this.
 */
#ifndef BC_METHOD_WALK_FORWARD_H
#define BC_METHOD_WALK_FORWARD_H

#include "base/error.h"
#include "method/method.h"

/* Set the first five fields, and zero the rest. */
typedef struct bc_walker {
    const bc_method *method;
    void *state;          /* open */
    const double *values; /* the series from its start */
    int64_t refit;     /* a method that estimates is fitted at every this many origins; 0: once */
    int64_t is_warm;   /* a refit may start from the estimates before it */
    int64_t origin;    /* where the state is */
    int64_t since_fit; /* origins, the one of the fit included; 0 before the first fit */
} bc_walker;

/* Moves to a later origin, where the caller can then ask for forecasts. After a failure, the next
 * call starts afresh. */
static inline basecast_status bc_walk_to(bc_walker *walker, int64_t origin, bc_work *work) {
    const bc_method *method = walker->method;
    const int64_t since_fit = walker->since_fit;
    const int64_t from = walker->origin;
    walker->since_fit = 0;
    walker->origin = origin;
    const int fits =
        since_fit == 0 || (since_fit == walker->refit && (method->traits & BC_ESTIMATES));
    /* A fit reads the history itself. Only past errors and a user's model keep what came before. */
    if (since_fit > 0 && (!fits || (method->traits & (BC_LEARNS_ERRORS | BC_CHALLENGER)))) {
        BC_TRY(bc_method_reserve(method, walker->state, origin - from, work));
        BC_TRY(method->family->advance(method, walker->state, walker->values + from, origin - from,
                                       work));
    }
    if (fits) {
        const int resumed = since_fit == 0 ? BC_FRESH : walker->is_warm ? BC_WARM : BC_RESUMED;
        BC_TRY(basecast__method_fit(method, walker->state, walker->values, origin, resumed, work));
    }
    walker->since_fit = fits ? 1 : since_fit + 1;
    return BASECAST_OK;
}

/* The same for an origin that may come too early: BASECAST_TOO_SHORT if it does. */
static inline basecast_status bc_walk_if_able(bc_walker *walker, int64_t origin, bc_work *work) {
    return walker->method->min_history > origin ? BASECAST_TOO_SHORT
                                                : bc_walk_to(walker, origin, work);
}

#endif
