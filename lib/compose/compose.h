/* Methods made of other methods. A wrapper's method has the one that it wraps as `inner`.
 *
 *     training_window.c   trains a method on the latest points alone
 *     past_errors.c       gives a method intervals from its own past errors
 *     adjusted.c          removes a season before a method, and puts it back after
 *     average.c           averages some methods; m4.c builds the M4 benchmarks from these two
 *     model.c             makes a method of a user's model, which is also called a challenger
 *     auto/               the default method
 *
 * A run's options add the first two, as past_errors(training_window(method)): see api/wrap.c. */
#ifndef BC_COMPOSE_COMPOSE_H
#define BC_COMPOSE_COMPOSE_H

#include "method/method.h"

/* Trains `inner` on the latest `window` points alone. */
extern const bc_family basecast__training_window;

/* auto/auto.c */
extern const bc_family basecast__auto;

/* A visitor for auto's `describe`, which is then told the doubt alone: 1 or -1 if the last value
 * looks too high or too low. It stores that in an int8_t.
 */
void basecast__note_doubt(void *doubt, const char *name, double value);

/* Gives `inner` quantiles from its own past errors, up to `horizon` steps ahead. It has `fit` even
 * when it lacks BC_ESTIMATES, since that skips the part of a long history that leaves no trace. */
extern const bc_family basecast__past_errors;

#endif
