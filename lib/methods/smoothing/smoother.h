/* Exponential smoothing, the recurrence behind ewma, the M4 methods and the intermittent ones.
 *
 *     project:  slope *= phi               level += slope
 *     correct:  error = value - level      level += alpha * error      slope += beta * error
 *
 * A missing value gets the projection and no correction. The error after a hole is mostly the
 * slope's, so correcting it with the usual weights can make the slope swing ever wider. A smoother
 * that learns its slope therefore takes the Kalman filter's gains, which are stable for any holes
 * and return to alpha and beta as values come. A lone missing value needs no such care. */
#ifndef BC_METHODS_SMOOTHING_SMOOTHER_H
#define BC_METHODS_SMOOTHING_SMOOTHER_H

#include "base/codec.h"

#include <float.h>
#include <math.h>

/* Macros, so that they serve one smoother and a vector of candidates alike. The level is written
 * with keep = 1 - alpha, which is exact both for alpha = 1 and for a constant series. */
#define BC_PROJECT(state, weights) ((state).slope *= (weights).phi, (state).level += (state).slope)
#define BC_CORRECT_LEVEL(state, weights, value, error)                                             \
    ((state).level = (value) - (weights).keep * (error))
#define BC_CORRECT_SLOPE(state, weights, error) ((state).slope += (weights).beta * (error))

/* The Kalman filter, on the state's covariance in units of the errors' variance. */
#define BC_PROJECT_COVARIANCE(p, weights)                                                          \
    ((p).both *= (weights).phi, (p).slope *= (weights).phi * (weights).phi,                        \
     (p).level += 2 * (p).both + (p).slope, (p).both += (p).slope)
#define BC_MISS_COVARIANCE(p, weights)                                                             \
    ((p).level += (1 - (weights).keep) * (1 - (weights).keep),                                     \
     (p).both += (1 - (weights).keep) * (weights).beta,                                            \
     (p).slope += (weights).beta * (weights).beta)
/* Sets the gains for a value that has come. `share` is 1 / (1 + p.level). */
#define BC_CORRECT_COVARIANCE(p, weights, share, gains)                                            \
    ((gains).keep = (weights).keep * (share),                                                      \
     (gains).beta = ((weights).beta + (p).both) * (share),                                         \
     (p).slope -= (p).both * (p).both * (share), (p).both *= (share), (p).level *= (share),        \
     (p).slope += (weights).beta * ((weights).beta * (p).level - 2 * (p).both),                    \
     (p).both = (weights).keep * ((p).both - (weights).beta * (p).level),                          \
     (p).level *= (weights).keep * (weights).keep)

typedef struct bc_covariance {
    double level, both, slope;
} bc_covariance;

typedef struct bc_smoother {
    double level; /* NaN until the first value, which it takes whole */
    double slope;
    double keep, beta, phi;
    int64_t missed; /* values missing since the last observed one */
    bc_covariance covariance;
} bc_smoother;

/* Takes one value and returns its error, NaN if it has none. `has_slope` should be a constant. */
static inline double bc_smooth(bc_smoother *smoother, int has_slope, double value) {
    if (has_slope) {
        BC_PROJECT(*smoother, *smoother);
    }
    const double error = value - smoother->level;
    const int is_sizeable = isgreaterequal(fabs(error), DBL_MIN);
    if (__builtin_expect(is_sizeable && fabs(error) <= DBL_MAX && smoother->keep < 1, 1)) {
        BC_CORRECT_LEVEL(*smoother, *smoother, value, error);
        if (has_slope) {
            BC_CORRECT_SLOPE(*smoother, *smoother, error);
        }
        return error;
    }
    /* What has decayed to a subnormal number is dropped: it would stay one, and those are slow. */
    if (is_sizeable) { /* the error overflowed, or alpha = 0 */
        smoother->level = (1 - smoother->keep) * value + smoother->keep * smoother->level;
    } else if (!isnan(value)) {
        smoother->level = value;
    }
    if (has_slope && fabs(smoother->slope) < DBL_MIN) {
        smoother->slope = 0;
    }
    return error;
}

/* The level after one more value, without a slope. */
static inline double bc_smooth_level(double level, double keep, double value) {
    bc_smoother smoother = {.level = level, .keep = keep};
    bc_smooth(&smoother, 0, value);
    return smoother.level;
}

/* The level after many values: the same as one at a time but for rounding, and faster. */
double basecast__smooth_many(double level, double keep, const double *values, int64_t count);

/* bc_smoother_take() for a value in a hole, or soon after one. */
double basecast__smoother_take_near_hole(bc_smoother *smoother, double value);

/* Takes one value, and returns its error as if it were one step ahead; NaN if it has none. */
static inline double bc_smoother_take(bc_smoother *smoother, double value) {
    return smoother->missed > 0 || smoother->covariance.slope != 0 || isnan(value)
               ? basecast__smoother_take_near_hole(smoother, value)
               : bc_smooth(smoother, 1, value);
}

/* Sums of squared errors: as they are, and with each over the variance that a hole before it adds.
 */
typedef struct bc_smoother_errors {
    double squares, one_step_squares;
} bc_smoother_errors;

/* Takes the values. Their errors are multiplied by `scale`. */
bc_smoother_errors basecast__smoother_run(bc_smoother *smoother, const double *values,
                                          int64_t count, double scale);

/* Writes the forecasts, level + (phi + ... + phi^h) * slope. */
void basecast__smoother_forecasts(const bc_smoother *smoother, int64_t first, int64_t steps,
                                  double *points);

/* Standard errors, from that of one step: the variance at step h is sigma^2 times
 * 1 + c[1]^2 + ... + c[h - 1]^2, where c[j] = alpha + (phi + ... + phi^j) * beta and h counts
 * from the last observed value. */
void basecast__smoother_standard_errors(const bc_smoother *smoother, double sigma, int64_t first,
                                        int64_t steps, double *deviations);

void basecast__smoother_serialize(bc_codec *codec, bc_smoother *smoother);

#endif
