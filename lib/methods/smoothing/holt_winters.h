#ifndef BC_METHODS_SMOOTHING_HOLT_WINTERS_H
#define BC_METHODS_SMOOTHING_HOLT_WINTERS_H

#include "base/cpu.h"
#include "method/filter.h"

extern const bc_family basecast__holt_winters;
extern const bc_filter basecast__holt_winters_filter;

#define BC_WINTERS_PHI 0.98

typedef struct bc_winters {
    double alpha, beta, gamma;
    double level, slope;
    int64_t is_multiplicative;
    int64_t period, phase;
    double season[]; /* [period] */
} bc_winters;

enum { BC_WINTERS_CANDIDATES = 3 * BC_MAX_LANES };

/* Weights to try, and what they give. */
typedef struct bc_winters_grid {
    double alpha[BC_WINTERS_CANDIDATES], beta[BC_WINTERS_CANDIDATES], gamma[BC_WINTERS_CANDIDATES];
    double sse[BC_WINTERS_CANDIDATES];
    /* The states after `kept_at` values, and after all of them. */
    int64_t kept_at;
    double level[2][BC_WINTERS_CANDIDATES], slope[2][BC_WINTERS_CANDIDATES];
    double *season; /* [2][phase][candidate], then half as much room to work in; aligned */
} bc_winters_grid;

typedef struct bc_winters_kernels {
    /* Sums each candidate's squared one-step errors from the state `start`. */
    void (*score)(const bc_winters *start, const double *values, int64_t count,
                  bc_winters_grid *grid);
} bc_winters_kernels;
BC_DECLARE_KERNELS(bc_winters_kernels, basecast__winters);

#endif
