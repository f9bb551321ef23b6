/* Methods made of other methods. A wrapper's method has the one that it wraps as `inner`. */
#ifndef BC_COMPOSE_COMPOSE_H
#define BC_COMPOSE_COMPOSE_H

#include "method/method.h"

/* Trains `inner` on the latest `window` points alone. */
extern const bc_family basecast__training_window;

/* Gives `inner` quantiles from its own past errors, up to `horizon` steps ahead. It has `fit` even
 * when it lacks BC_ESTIMATES, since that skips the part of a long history that leaves no trace. */
extern const bc_family basecast__past_errors;

/* What `describe` reports, as 1 or -1, while `auto` doubts the last value as too high or too low.
 */
#define BC_DOUBTED "doubted"

#endif
