/* The families that learn from past walk-forward errors. */
#ifndef BC_COMPOSE_COMPOSE_H
#define BC_COMPOSE_COMPOSE_H

#include "method/method.h"

/* Gives `inner`, a resolved method, quantiles from its own past errors at each step. `horizon` is
 * the furthest step, from 1 to BC_MAX_EMPIRICAL_HORIZON. It has `fit` even when it lacks
 * BC_ESTIMATES, since that skips the part of a long history that leaves no trace. */
extern const bc_family basecast__empirical;

/* A weighted average of the few methods with the least past errors up to `horizon` steps ahead. */
extern const bc_family basecast__auto;

#endif
