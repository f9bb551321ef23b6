/* expanding_mean: the mean of all the observed history.
 *
 * se = s * sqrt(1 + 1 / n) with Student's t on n - 1 degrees of freedom, where s is the deviation
 * of the observed values and, as in R, n counts the missing ones too. */
#include "base/error.h"
#include "method/segment.h"
#include "methods/families.h"
#include "methods/simple/expanding.h"
#include "stats/scan.h"

typedef struct mean {
    double seen;
    double observed;
    bc_sum sum;
    bc_squares squares; /* of deviations, by Welford's update */
} mean;

static void resolve(bc_method *method) {
    method->traits = BC_QUANTILES;
    method->min_history = 1;
    method->size = sizeof(mean);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    (void)method, (void)work;
    *(mean *)state = (mean){0};
    return BASECAST_OK;
}

static inline double level(const mean *of) {
    return bc_sum_value(of->sum) / of->observed;
}

static inline double take(mean *of, double value, int with_intervals) {
    const int is_observed = !isnan(value);
    if (with_intervals && is_observed && of->observed > 0) {
        bc_squares_add(&of->squares, (value - level(of)) * sqrt(of->observed / (of->observed + 1)));
    }
    const double choices[2] = {0, value};
    bc_sum_add(&of->sum, choices[is_observed]);
    of->observed += is_observed;
    of->seen++;
    return level(of);
}

static double step(const bc_method *method, void *state, double value) {
    return take(state, value, method->with_intervals);
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    mean *of = state;
    if (method->with_intervals) {
        for (int64_t t = 0; t < count; t++) {
            take(of, values[t], 1);
        }
    } else {
        const bc_scan_kernels *kernels = BC_KERNELS(basecast__scans, work->host->instruction_set);
        of->observed += (double)kernels->sum(values, count, &of->sum);
        of->seen += (double)count;
    }
    return BASECAST_OK;
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    (void)method, (void)first, (void)work;
    return bc_repeat_forecast(level(state), steps, points);
}

static double spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations) {
    (void)method, (void)first;
    const mean *of = state;
    const double deviation =
        of->observed < 2 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                         : bc_squares_root(&of->squares, of->observed - 1) * sqrt(1 + 1 / of->seen);
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = deviation;
    }
    return of->seen - 1;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method;
    mean *of = state;
    bc_codec_number(codec, &of->seen);
    bc_codec_number(codec, &of->observed);
    bc_sum_serialize(codec, &of->sum);
    bc_squares_serialize(codec, &of->squares);
}

static basecast_status sweep(const bc_method *methods, int64_t count, const bc_span *span,
                             bc_sink *sink, bc_work *work) {
    const bc_expanding_kernels *kernels =
        BC_KERNELS(basecast__expandings, work->host->instruction_set);
    for (int64_t m = 0; m < count; m++) {
        BC_TRY(kernels->mean(&methods[m], span, sink));
    }
    return BASECAST_OK;
}

/* The state is its own digest. */
static void start(const bc_method *method, double value, void *digest) {
    (void)method;
    *(mean *)digest =
        (mean){.seen = 1, .observed = !isnan(value), .sum = {isnan(value) ? 0 : value, 0}};
}

static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    (void)method;
    mean *all = both;
    const mean *more = later;
    if (both != earlier) {
        *all = *(const mean *)earlier;
    }
    basecast__squares_join(&all->squares, &more->squares,
                           basecast__pooling(bc_sum_value(all->sum), all->observed,
                                             bc_sum_value(more->sum), more->observed));
    bc_sum_merge(&all->sum, more->sum);
    all->observed += more->observed;
    all->seen += more->seen;
}

static bc_segment_ops digesting(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(mean), start, join, NULL};
}

const bc_family basecast__expanding_mean = {.signature = "expanding_mean",
                                            .summary = "the mean of all the history",
                                            .resolve = resolve,
                                            .open = open_state,
                                            .advance = advance,
                                            .predict = predict,
                                            .spread = spread,
                                            .serialize = serialize,
                                            .step = step,
                                            .sweep = sweep,
                                            .digesting = digesting};
