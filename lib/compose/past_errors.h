/* The state of basecast__past_errors, which past_errors.c keeps up and past_error_bands.c reads. */
#ifndef BC_COMPOSE_PAST_ERRORS_H
#define BC_COMPOSE_PAST_ERRORS_H

#include "compose/error_window.h"
#include "compose/step_errors.h"
#include "method/method.h"

/* Beyond this horizon, errors are recorded ("followed") only for every `stride`-th step and origin.
 */
enum { BC_MAX_FOLLOWED_STEPS = 128, BC_CHANGES_KEPT = 5 };

/* Then come this origin's forecasts [horizon], a bc_step_errors, and the inner method's state. */
typedef struct bc_past_errors {
    int64_t seen;
    int64_t stride; /* between the steps that are followed, and between their origins */
    int64_t noted;  /* how many of this origin's forecasts have been made */
    int64_t missed; /* values since the last observed one */
    int64_t has_negative;
    double last;                     /* observed value */
    double changes[BC_CHANGES_KEPT]; /* the sizes of the latest that were not 0, newest first */
    double usual_change;             /* their median when the window last changed */
    bc_error_window one_step;
    double forecasts[];
} bc_past_errors;

static inline bc_step_errors *bc_by_step(const bc_method *method, const bc_past_errors *state) {
    return (bc_step_errors *)(state->forecasts + method->horizon);
}

/* Writes quantiles around [origin][step] points, for origins that share the same past errors. */
void basecast__past_error_bands(const bc_method *method, bc_past_errors *state, int64_t first,
                                int64_t steps, int64_t origins, const double *points,
                                const bc_probabilities *wanted, double *rows, int64_t stride,
                                const basecast_host *host);

/* Starts after some values, with no errors from them. */
void basecast__past_errors_start(const bc_method *method, bc_past_errors *state,
                                 const double *values, int64_t count, const basecast_host *host);

/* Takes a block of values, none missing, with the forecasts of a sweep in place of the inner
 * method's. They are laid out as for basecast__step_errors_score_block(). */
void basecast__past_errors_take_block(const bc_method *method, bc_past_errors *state,
                                      const double *values, const bc_forecast_block *forecasts,
                                      const basecast_host *host);

/* Reads the errors of a snapshot of version 1 into a state that was just opened. */
void basecast__past_errors_read_version_1(const bc_method *method, bc_past_errors *state,
                                          bc_codec *codec);

#endif
