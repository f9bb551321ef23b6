/* ewma:A and seasonal_ewma:P:A: smoothing with a fixed weight, for each phase of the period.
 *
 *     level = the first value, then level += A * (y[t] - level)      f(h) = level
 *
 * ewma's standard error is sqrt(SSE / n * (1 + (h - 1) * A^2)), where the first error counts as 0
 * and h counts from the last observed value.
 */
#include "base/error.h"
#include "base/limits.h"
#include "method/cycle.h"
#include "method/segment.h"
#include "methods/families.h"
#include "methods/smoothing/smoother.h"
#include "stats/sum.h"

/* Follows the cycle, and is kept up only for intervals. */
typedef struct residuals {
    int64_t count;
    bc_squares squares;
    int64_t missed; /* values since the last observed one */
} residuals;

static void resolve(bc_method *method) {
    method->traits = method->family->spread != NULL ? BC_QUANTILES : 0;
    method->min_history = method->period;
    method->size = bc_cycle_size(method) + (int64_t)sizeof(residuals);
}

static basecast_status open_ewma(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    basecast__cycle_open(method, state);
    *(residuals *)bc_cycle_rest(method, state) = (residuals){0};
    return BASECAST_OK;
}

static double step(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    double *level = &cycle->levels[cycle->phase];
    residuals *past = bc_cycle_rest(method, state);
    if (method->with_intervals) {
        past->missed = isnan(value) ? past->missed + 1 : 0;
    }
    if (method->with_intervals && !isnan(value - *level)) {
        past->count++;
        bc_squares_add(&past->squares, value - *level);
    }
    *level = bc_smooth_level(*level, 1 - method->a, value);
    cycle->phase = bc_next_phase(cycle->phase, method->period);
    return cycle->levels[cycle->phase];
}

/* Whether there is nothing to keep up but one level. */
static int is_plain(const bc_method *method) {
    return method->period == 1 && !method->with_intervals;
}

/* Holes are closed up first and opened again after, since a branch on each would be mispredicted.
 */
static double trace_level(double start, double keep, const double *values, int64_t count,
                          double *levels) {
    int64_t observed = 0;
    for (int64_t t = 0; t < count; t++) {
        levels[observed] = values[t];
        observed += !isnan(values[t]);
    }
    double level = start;
    for (int64_t i = 0; i < observed; i++) {
        levels[i] = level = bc_smooth_level(level, keep, levels[i]);
    }
    for (int64_t t = count - 1; t >= observed; t--) {
        levels[t] = observed == 0 ? start : levels[observed - 1];
        observed -= !isnan(values[t]);
    }
    return level;
}

static void trace(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes) {
    (void)slopes;
    bc_cycle *cycle = state;
    if (is_plain(method)) {
        cycle->levels[0] = trace_level(cycle->levels[0], 1 - method->a, values, count, levels);
        return;
    }
    for (int64_t t = 0; t < count; t++) {
        const int64_t phase = cycle->phase;
        step(method, state, values[t]);
        levels[t] = cycle->levels[phase];
    }
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)work;
    bc_cycle *cycle = state;
    if (is_plain(method)) {
        cycle->levels[0] = basecast__smooth_many(cycle->levels[0], 1 - method->a, values, count);
        return BASECAST_OK;
    }
    for (int64_t t = 0; t < count; t++) {
        step(method, state, values[t]);
    }
    return BASECAST_OK;
}

static double spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations) {
    const residuals *past = bc_cycle_rest(method, state);
    const double sigma = past->count == 0
                             ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                             : bc_squares_root(&past->squares, (double)(past->count + 1));
    const bc_smoother weights = {.keep = 1 - method->a, .phi = 1, .missed = past->missed};
    basecast__smoother_spread(&weights, sigma, first, steps, deviations);
    return 0;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    basecast__cycle_serialize(method, state, codec);
    if (method->with_intervals) {
        residuals *past = bc_cycle_rest(method, state);
        basecast__codec_integer(codec, &past->count, 0, BC_MAX_SEEN);
        bc_squares_serialize(codec, &past->squares);
        if (codec->version >= 2) {
            basecast__codec_integer(codec, &past->missed, 0, BC_MAX_SEEN);
        }
    }
}

/* Had the level been first + x before the stretch, its squared errors would sum to
 * least + weight * (x - best)^2. All but `smoothed` is only for intervals. */
typedef struct stretch {
    bc_smoothed smoothed;
    double weight, best;
    bc_squares least;
    int64_t missed;
} stretch;

static void start(const bc_method *method, double value, void *digest) {
    if (method->with_intervals) {
        *(stretch *)digest = (stretch){.weight = 1, .missed = isnan(value) != 0};
    }
    *(bc_smoothed *)digest = bc_smoothed_start(!isnan(value), value, 1 - method->a);
}

static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    const stretch *a = earlier, *b = later;
    stretch *joined = both;
    if (method->with_intervals) {
        const int64_t missed = b->missed + (b->smoothed.count == 0 ? a->missed : 0);
        if (a->smoothed.count == 0 || b->smoothed.count == 0) {
            *joined = *(b->smoothed.count == 0 ? a : b);
            joined->missed = missed;
            return;
        }
        joined->missed = missed;
        const double decay = a->smoothed.decay;
        const double miss = b->best + (b->smoothed.first - a->smoothed.level) - decay * a->best;
        const double weight = a->weight + b->weight * decay * decay;
        const double share = b->weight / weight;
        joined->least = a->least;
        basecast__squares_join(&joined->least, &b->least, miss * sqrt(a->weight * share));
        joined->best = a->best + share * decay * miss;
        joined->weight = weight;
    }
    basecast__smoothed_join(earlier, later, both);
}

static void adopt(const bc_method *method, const void *digests, int64_t next, int64_t reach,
                  void *state) {
    bc_cycle *cycle = state;
    cycle->phase = next;
    for (int64_t s = bc_min(reach, method->period); s > 0; s--) {
        const bc_smoothed *phase = (const bc_smoothed *)digests + next;
        cycle->levels[next] = phase->count == 0 ? bc_undefined(BASECAST_TOO_SHORT) : phase->level;
        next = bc_next_phase(next, method->period);
    }
    if (method->with_intervals) {
        const stretch *whole = digests;
        residuals *past = bc_cycle_rest(method, state);
        *past =
            (residuals){bc_max((int64_t)whole->smoothed.count - 1, 0), whole->least, whole->missed};
        basecast__squares_join(&past->squares, NULL, whole->best * sqrt(whole->weight));
    }
}

static bc_segment_ops digesting(const bc_method *method) {
    return (bc_segment_ops){method->with_intervals ? sizeof(stretch) : sizeof(bc_smoothed), start,
                            join, adopt};
}

#define EWMA                                                                                       \
    .resolve = resolve, .open = open_ewma, .advance = advance, .predict = basecast__cycle_predict, \
    .serialize = serialize, .step = step, .trace = trace, .sweep = basecast__sweep_by_tracing,     \
    .digesting = digesting

const bc_family basecast__ewma = {
    .signature = "ewma:A",
    .summary = "exponential smoothing with the weight A, from the first value",
    .spread = spread,
    EWMA,
};

const bc_family basecast__seasonal_ewma = {
    .signature = "seasonal_ewma:P:A",
    .summary = "exponential smoothing with the weight A, for each phase of the period P",
    EWMA,
};
