/* The distribution of the blend's errors. For a point f that is `lead` steps after the last
 * observed value,
 *
 *     width = size * (share * |f| + (1 - share) * anchor) * the phase's factor * lead^growth
 *     quantile = f + width * (shift + Student's quantile, stretched on the side of the skew)
 *
 * The fit estimates all of these from the trial. `size` then follows the one-step errors. */
#ifndef BC_COMPOSE_AUTO_ERROR_MODEL_H
#define BC_COMPOSE_AUTO_ERROR_MODEL_H

#include "method/history.h"

/* An error below this share of its unit is rounding, and never doubted. */
#define BC_ROUNDING_ERROR 0x1p-30

/* Doubles alone, which a snapshot stores in this order. */
typedef struct bc_error_model {
    double recent_size, lasting_size; /* mean sizes of one-step errors, over their unit */
    double largest_size;              /* in the trial */
    double small_error;               /* a share of the history's range */
    double recent_gain;
    double error_count;
    double share, anchor;
    double growth;
    double known_steps; /* beyond these, the width grows at least as a random walk's */
    double optimism;    /* the errors to come, over those of the trial */
    double observed;    /* values behind the fit */
    double shift, skew;
    double tail; /* one over the degrees of freedom of Student's distribution */
} bc_error_model;

/* The blend's forecasts in its trial, beside what happened. */
typedef struct bc_trial_errors {
    const bc_history *history;
    const bc_trial *trial;
    const double *actuals, *forecasts; /* [trial->size] */
    int64_t max_steps;
    int64_t period;
    double optimism;
} bc_trial_errors;

/* Writes a factor for each phase, counted from the start of the history. Sets `*odd` to the time of
 * the first of the last few values whose error is far out, or to the history's length. */
basecast_status basecast__errors_fit(bc_error_model *model, double *factors,
                                     const bc_trial_errors *errors, int64_t *odd, bc_work *work);

/* The width but for `size`. */
double basecast__errors_unit(const bc_error_model *model, double point, double factor,
                             int64_t lead);

/* How large an error, over its unit, is still plausible; infinite while that cannot be told. */
double basecast__errors_limit(const bc_error_model *model);

/* Whether an error beyond a limit is no surprise after all: the trial had one as large, or it is
 * small beside the range of the series, as the jumps of a smooth trend are. */
int basecast__errors_excuse(const bc_error_model *model, double error, double unit, double limit);

/* Takes the size of a one-step error, over its unit. */
void basecast__errors_learn(bc_error_model *model, double size);

/* The quantile for a standard normal one, as a multiple of the width. */
double basecast__errors_multiple(const bc_error_model *model, double normal);

/* `size`, widened for what the fit does not know. NaN before any error was seen. */
double basecast__errors_size(const bc_error_model *model, int64_t lead);

#endif
