#ifndef BC_METHODS_SMOOTHING_HOLT_WINTERS_H
#define BC_METHODS_SMOOTHING_HOLT_WINTERS_H

#include "base/cpu.h"
#include "method/filter.h"

extern const bc_filter basecast__holt_winters_filter;

#define BC_WINTERS_PHI 0.98

typedef struct bc_winters {
    double alpha, beta, gamma;
    double level, slope;
    int64_t is_multiplicative;
    int64_t period, phase;
    double season[]; /* [period] */
} bc_winters;

/* The kernel runs this many candidates at once, at most. */
enum { BC_WINTERS_GROUP = 3 * BC_MAX_LANES, BC_WINTERS_CANDIDATES = 2 * BC_WINTERS_GROUP };

typedef struct bc_winters_grid {
    double alpha[BC_WINTERS_CANDIDATES], beta[BC_WINTERS_CANDIDATES], gamma[BC_WINTERS_CANDIDATES];
    double sse[BC_WINTERS_CANDIDATES];
} bc_winters_grid;

typedef struct bc_winters_kernels {
    /* Writes each candidate's sum of squared one-step errors from the state `start`. `room` is
     * aligned and holds BC_WINTERS_GROUP numbers for each phase. */
    void (*score)(const bc_winters *start, const double *values, int64_t count,
                  bc_winters_grid *grid, double *room);
} bc_winters_kernels;
BC_DECLARE_KERNELS(bc_winters_kernels, basecast__winters);

#endif
