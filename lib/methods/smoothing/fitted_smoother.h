/* Smoothing with fitted weights, without a season. compose/m4.c adds that, and gives the formulas.
 */
#ifndef BC_METHODS_SMOOTHING_FITTED_SMOOTHER_H
#define BC_METHODS_SMOOTHING_FITTED_SMOOTHER_H

#include "methods/smoothing/smoother_fit.h"
#include "stats/sum.h"

/* After a fit, `sigma` follows the errors of new values. It is the median of the RMSEs of the
 * latest few blocks of them, which all start as the fit's, so a glitch does not move it. */
enum { BC_SIGMA_BLOCKS = 5, BC_ERRORS_PER_SIGMA = 48 };

typedef struct bc_smoother_state {
    bc_fitted fitted;
    double sigmas[BC_SIGMA_BLOCKS]; /* oldest first */
    bc_squares squares;             /* of the block that is being filled */
    int64_t count;
    int64_t has_moved; /* a block of equal values says nothing about the next surprise */
    int64_t is_far;    /* the last observed value was a thousand deviations off */
    double last;
} bc_smoother_state;

/* Resolved methods, one for each bc_form up to BC_FORM_THETA. */
extern const bc_method basecast__plain_smoothers[BC_FORM_THETA + 1];

#endif
