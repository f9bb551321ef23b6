#ifndef BC_METHODS_SMOOTHING_STL_H
#define BC_METHODS_SMOOTHING_STL_H

#include "base/cpu.h"
#include "method/filter.h"

extern const bc_family basecast__stl;

/* Its trial has a row of `size` forecasts for each smoother. */
extern const bc_filter basecast__stl_filter;

/* The smoothers of the adjusted series, in the forms of ses, theta, damped and holt. */
enum { BC_STL_SES, BC_STL_THETA, BC_STL_DAMPED, BC_STL_HOLT, BC_STL_SMOOTHERS };
extern const char basecast__stl_smoother_names[BC_STL_SMOOTHERS][8];

typedef struct bc_stl_smoother {
    double share; /* in the forecast; the shares add up to 1 */
    double alpha, beta, phi;
    double level, slope;
} bc_stl_smoother;

typedef struct bc_stl_season {
    int64_t period, phase;
    double gain; /* the share of a new cycle in an index */
} bc_stl_season;

typedef struct bc_stl {
    /* On logarithms, the value below which their tangent takes over; otherwise 0. */
    double floor, log_floor;
    bc_stl_smoother smoothers[BC_STL_SMOOTHERS];
    int64_t season_count;
    bc_stl_season seasons[BC_MAX_CYCLES];
    double indices[]; /* of one season after another */
} bc_stl;

enum { BC_STL_GRID = BC_MAX_LANES };

/* For each discount, sums over the detrended values d and their forecasts f from earlier cycles. */
typedef struct bc_season_scores {
    double products[BC_STL_GRID]; /* d * f */
    double squares[BC_STL_GRID];  /* f * f */
} bc_season_scores;

/* For each smoother and alpha, the sum of squared errors, and the states after `kept_at` values and
 * after all of them. */
typedef struct bc_smoother_scores {
    int64_t kept_at;
    double level[2][BC_STL_SMOOTHERS][BC_STL_GRID], slope[2][BC_STL_SMOOTHERS][BC_STL_GRID];
    double sse[BC_STL_SMOOTHERS][BC_STL_GRID];
} bc_smoother_scores;

typedef struct bc_stl_kernels {
    /* `room` is aligned and holds 2 * BC_STL_GRID numbers for each phase. */
    void (*score_seasons)(const double *detrended, int64_t count, int64_t period,
                          const double *discounts, bc_season_scores *scores, double *room);
    /* A form gives `phi`, the initial `slope`, and `beta` as a share of alpha. */
    void (*score_smoothers)(const double *adjusted, int64_t count, const bc_stl_smoother *forms,
                            const double *alphas, bc_smoother_scores *scores);
    /* Writes the index that the cycles before each time give it, from `period` up to `count` +
     * `period`, and takes from `rest` the index that includes that time. `first` holds each phase's
     * first index. */
    void (*follow_season)(const double *detrended, int64_t count, int64_t period, double discount,
                          double factor, const double *first, double *expected, double *rest);
    /* bc_stl_restore() of many numbers, to a few units in the last place. */
    void (*restore)(const bc_stl *self, double *numbers, int64_t count);
} bc_stl_kernels;
BC_DECLARE_KERNELS(bc_stl_kernels, basecast__stl_grids);

/* The fit of stl.c's filter (stl_fit.c). */
basecast_status basecast__stl_fit(void *state, bc_filter_task *task, bc_work *work);

/* The inverse of the logarithm that has `floor`. */
static inline double bc_stl_restore(const bc_stl *self, double x) {
    return self->floor == 0      ? x
           : x < self->log_floor ? self->floor * (1 + x - self->log_floor)
                                 : exp(x < 200 ? x : 200);
}

static inline void bc_stl_smooth(bc_stl_smoother *smoother, double adjusted) {
    const double slope = smoother->slope * smoother->phi;
    const double level = smoother->level + slope;
    const double error = isnan(adjusted) ? 0 : adjusted - level;
    smoother->level = level + smoother->alpha * error;
    smoother->slope = slope + smoother->beta * error;
    if (__builtin_expect(fabs(error) < 0x1p-100, 0)) { /* the state may be decaying to zero */
        smoother->level = BC_FLUSH(smoother->level);
        smoother->slope = BC_FLUSH(smoother->slope);
    }
}

#endif
