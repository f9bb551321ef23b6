/* expanding_mean: the mean of all the observed history.
 *
 * se = s * sqrt(1 + 1 / n) with Student's t on n - 1 degrees of freedom, where s is the deviation
 * of the observed values and, as in R, n counts the missing ones too. */
#include "method/bulk.h"
#include "method/segment.h"
#include "methods/methods.h"
#include "methods/simple/expanding.h"

/* It is also the state of a segment, so taking a value is joining a segment of one. */
typedef struct mean_state {
    double seen;
    double observed;
    bc_sum sum;
    bc_squares squares; /* of deviations; kept only for intervals */
} mean_state;

static inline void mean_start(const bc_method *method, double value, void *segment) {
    (void)method;
    *(mean_state *)segment =
        (mean_state){.seen = 1, .observed = !isnan(value), .sum = {isnan(value) ? 0 : value, 0}};
}

static inline void mean_join(const bc_method *method, const void *earlier, const void *later,
                             void *both) {
    mean_state *all = both;
    const mean_state *more = later;
    if (both != earlier) {
        *all = *(const mean_state *)earlier;
    }
    if (method->with_intervals) {
        bc_squares_join(&all->squares, &more->squares,
                        bc_pooling(bc_sum_value(all->sum), all->observed, bc_sum_value(more->sum),
                                   more->observed));
    }
    bc_sum_merge(&all->sum, more->sum);
    all->observed += more->observed;
    all->seen += more->seen;
}

static inline void mean_take(const bc_method *method, void *state, double value) {
    mean_state one;
    mean_start(method, value, &one);
    mean_join(method, state, &one, state);
}

static inline double mean_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)method, (void)ahead;
    const mean_state *mean = state;
    return mean->observed == 0 ? NAN : bc_sum_value(mean->sum) / mean->observed;
}

static int64_t mean_skip(const bc_method *method, void *state, int64_t count) {
    (void)method;
    ((mean_state *)state)->seen += (double)count;
    return 0;
}

BC_BULK_FORMS(mean, mean_take, mean_level, NULL)

static double mean_standard_errors(const bc_method *method, const void *state, int64_t first,
                                   int64_t steps, double *deviations) {
    (void)method, (void)first;
    const mean_state *mean = state;
    bc_repeat_forecast(mean->observed < 2 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                          : bc_squares_root(&mean->squares, mean->observed - 1) *
                                                sqrt(1 + 1 / mean->seen),
                       steps, deviations);
    return mean->seen - 1;
}

static basecast_status mean_sweep_in_lanes(const bc_method *methods, int64_t count,
                                           const bc_span *span, bc_sink *sink, bc_work *work) {
    if (count > 1) {
        return mean_sweep(methods, count, span, sink, work);
    }
    return BC_KERNELS(basecast__expandings, work->host->instruction_set)->mean(methods, span, sink);
}

static bc_segment_ops mean_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(mean_state), mean_start, mean_join, NULL};
}

const bc_family basecast__expanding_mean = {
    .signature = "expanding_mean",
    .summary = "the mean of all the history",
    .traits = BC_QUANTILES,
    .min_history = 1,
    .size = sizeof(mean_state),
    .advance = mean_advance,
    .skip = mean_skip,
    .predict = mean_predict,
    .standard_errors = mean_standard_errors,
    .step = mean_step,
    .sweep = mean_sweep_in_lanes,
    .rolling_form = &basecast__rolling_mean,
    .segments = mean_segments,
};
