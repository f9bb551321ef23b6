/* Estimates a smoother: the weights and the initial state with the least sum of squared errors. */
#ifndef BC_METHODS_SMOOTHING_SMOOTHER_FIT_H
#define BC_METHODS_SMOOTHING_SMOOTHER_FIT_H

#include "base/cpu.h"
#include "method/method.h"
#include "methods/smoothing/smoother.h"
#include "stats/minimize.h"

/* A fit looks at this many of the latest observed values, so refits of a long series are cheap. */
enum { BC_FITTED_POINTS = 16384 };

typedef enum bc_form {
    BC_FORM_NAIVE,  /* alpha = 1 */
    BC_FORM_SES,    /* 0.0001 <= alpha <= 0.9999 */
    BC_FORM_HOLT,   /* and 0.0001 <= beta <= alpha */
    BC_FORM_DAMPED, /* and 0.8 <= phi <= 0.98 */
    BC_FORM_THETA,  /* like SES, with half the slope of the least-squares line */
    BC_FORM_DEMAND  /* 0.1 <= alpha <= 0.3, starting from the first value */
} bc_form;

static inline int bc_learns_slope(bc_form form) {
    return form == BC_FORM_HOLT || form == BC_FORM_DAMPED;
}

enum { BC_RIVALS = 32 };

/* What a search for weights leaves for the next (smoother_search.c). Snapshots do not store it. */
typedef struct bc_search_outcome {
    double root_sse; /* at the last search of the whole grid */
    float best[BC_MAX_AXES];
    uint8_t rivals[BC_RIVALS]; /* points of the grid */
} bc_search_outcome;

typedef struct bc_fitted {
    bc_smoother smoother;            /* after the last value */
    double first_level, first_slope; /* one step before the first value that was looked at */
    double root_sse;
    double sigma; /* root_sse over the root of the degrees of freedom */
    bc_search_outcome search;
} bc_fitted;

/* At least one value must be observed, and two for a form with a slope. `scratch` has room for
 * `count` numbers. `earlier` is NULL, or a fit to less of the same history, whose weights
 * the search starts from. */
bc_fitted basecast__smoother_fit(bc_form form, const bc_fitted *earlier, const double *values,
                                 int64_t count, double *scratch, const basecast_host *host);

/* Weights to try, and what they give from the best initial state. */
typedef struct bc_candidates {
    _Alignas(64) double keep[BC_MAX_TRIALS];
    double beta[BC_MAX_TRIALS], phi[BC_MAX_TRIALS];
    double sse[BC_MAX_TRIALS], first_level[BC_MAX_TRIALS], first_slope[BC_MAX_TRIALS];
    /* From `exact` alone: the sum of squares from a zero state, which bounds the rounding of
     * `sse`; the last error; and the slope after it. */
    double zero_state_sse[BC_MAX_TRIALS], last_error[BC_MAX_TRIALS], last_slope[BC_MAX_TRIALS];
} bc_candidates;

/* A kernel reads and writes whole groups of this many candidates. */
enum { BC_CANDIDATE_GROUP = BC_MAX_LANES, BC_ROUGH_CANDIDATE_GROUP = 2 * BC_MAX_LANES };

/* The series is taken to start at 0. Each lane works alone and without fused operations, so every
 * instruction set gives the same bits. */
typedef struct bc_smoother_kernels {
    /* From the `length` changes between the values, which are not above 4 or so in magnitude. */
    void (*exact)(bc_form form, const double *changes, int64_t length, bc_candidates *candidates,
                  int count);
    /* The same in floats, for `sse` alone, which is that of the changes times `scale`. That must
     * bring the largest of them near 1. */
    void (*rough)(bc_form form, const double *changes, int64_t length, double scale,
                  bc_candidates *candidates, int count);
    /* For a form with a slope, from values near 1 or below that may be missing. */
    void (*across_holes)(const double *values, int64_t length, bc_candidates *candidates,
                         int count);
} bc_smoother_kernels;
BC_DECLARE_KERNELS(bc_smoother_kernels, basecast__smoothers);

#endif
