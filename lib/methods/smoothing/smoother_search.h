/* The search for a smoother's weights, on the numbers that smoother_fit.c makes of a history. */
#ifndef BC_METHODS_SMOOTHING_SMOOTHER_SEARCH_H
#define BC_METHODS_SMOOTHING_SMOOTHER_SEARCH_H

#include "methods/smoothing/smoother_fit.h"

typedef struct bc_smoother_problem {
    bc_form form;
    const double *numbers; /* the changes; or, across holes, the values */
    int64_t count;
    int is_across_holes;
    int64_t observed; /* values of the history */
    double scale;     /* of the numbers, from the units of the data */
    const basecast_host *host;

    /* The search sets the rest. */
    bc_search search;
    const bc_smoother_kernels *kernels;
    int tried; /* how many of the candidates have their exact results */
    bc_candidates candidates;
} bc_smoother_problem;

/* Returns the index of the best candidate. `earlier` may be NULL. */
int basecast__smoother_search(bc_smoother_problem *posed, const bc_search_outcome *earlier,
                              bc_search_outcome *outcome);

#endif
