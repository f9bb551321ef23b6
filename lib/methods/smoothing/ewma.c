/* ewma:A and seasonal_ewma:P:A: smoothing with a fixed weight, for each phase of the period.
 *
 *     level = the first value, then level += A * (y[t] - level)      f(h) = level
 *
 * ewma's standard error is sqrt(SSE / n * (1 + (h - 1) * A^2)), where the first error counts as 0
 * and h counts from the last observed value.
 */
#include "base/limits.h"
#include "method/bulk.h"
#include "method/cycle.h"
#include "method/segment.h"
#include "methods/smoothing/smoother.h"
#include "stats/sum.h"

/* Follows the cycle, and is kept up only for intervals. */
typedef struct ewma_errors {
    int64_t count;
    bc_squares squares;
    int64_t missed; /* values since the last observed one */
} ewma_errors;

/* The state of ewma, whose cycle has one phase. */
typedef struct ewma_state {
    int64_t phase;
    double level;
    ewma_errors past;
} ewma_state;

static void ewma_resolve(bc_method *method) {
    method->min_history = method->period;
    method->size = bc_cycle_size(method) + (int64_t)sizeof(ewma_errors);
}

/* Only ewma has intervals of its own. */
static inline void ewma_take(const bc_method *method, void *state, double value) {
    double *level = &((ewma_state *)state)->level;
    if (method->with_intervals) {
        ewma_errors *past = &((ewma_state *)state)->past;
        past->missed = isnan(value) ? past->missed + 1 : 0;
        if (!isnan(value - *level)) {
            past->count++;
            bc_squares_add(&past->squares, value - *level);
        }
    }
    *level = bc_smooth_level(*level, 1 - method->alpha, value);
}

static inline double ewma_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)method, (void)ahead;
    return ((const ewma_state *)state)->level;
}

static inline void seasonal_ewma_take(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    double *level = &cycle->levels[cycle->phase];
    *level = bc_smooth_level(*level, 1 - method->alpha, value);
    cycle->phase = bc_next_phase(cycle->phase, method->period);
}

static int64_t ewma_skip(const bc_method *method, void *state, int64_t count) {
    if (method->with_intervals) {
        ((ewma_errors *)bc_cycle_rest(method, state))->missed += count - count % method->period;
    }
    return count % method->period;
}

BC_BULK_FORMS_OF_STRUCT(ewma, ewma_state, ewma_take, ewma_level, NULL)
BC_BULK_FORMS(seasonal_ewma, seasonal_ewma_take, bc_cycle_level, NULL)

static basecast_status ewma_advance_at_once(const bc_method *method, void *state,
                                            const double *values, int64_t count, bc_work *work) {
    if (method->with_intervals) {
        return ewma_advance(method, state, values, count, work);
    }
    ewma_state *self = state;
    self->level = basecast__smooth_many(self->level, 1 - method->alpha, values, count);
    return BASECAST_OK;
}

static double ewma_standard_errors(const bc_method *method, const void *state, int64_t first,
                                   int64_t steps, double *deviations) {
    const ewma_errors *past = bc_cycle_rest(method, state);
    const double sigma = past->count == 0
                             ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                             : bc_squares_root(&past->squares, (double)(past->count + 1));
    const bc_smoother weights = {.keep = 1 - method->alpha, .phi = 1, .missed = past->missed};
    basecast__smoother_standard_errors(&weights, sigma, first, steps, deviations);
    return 0;
}

static void ewma_serialize(const bc_method *method, void *state, bc_codec *codec) {
    basecast__cycle_serialize(method, state, codec);
    if (method->with_intervals) {
        ewma_errors *past = bc_cycle_rest(method, state);
        basecast__codec_integer(codec, &past->count, 0, BC_MAX_SEEN);
        bc_squares_serialize(codec, &past->squares);
        if (codec->version >= 2) {
            basecast__codec_integer(codec, &past->missed, 0, BC_MAX_SEEN);
        }
    }
}

/* For a training window. Had the level been first + x before the segment, its squared errors would
 * sum to least + weight * (x - best)^2. All but `smoothed` is only for intervals. */
typedef struct ewma_segment {
    bc_smoothed smoothed;
    double weight, best;
    bc_squares least;
    int64_t missed;
} ewma_segment;

static void ewma_start(const bc_method *method, double value, void *segment) {
    if (method->with_intervals) {
        *(ewma_segment *)segment = (ewma_segment){.weight = 1, .missed = isnan(value) != 0};
    }
    *(bc_smoothed *)segment = bc_smoothed_start(!isnan(value), value, 1 - method->alpha);
}

static void ewma_join(const bc_method *method, const void *earlier, const void *later, void *both) {
    const ewma_segment *a = earlier, *b = later;
    ewma_segment *joined = both;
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
        bc_squares_join(&joined->least, &b->least, miss * sqrt(a->weight * share));
        joined->best = a->best + share * decay * miss;
        joined->weight = weight;
    }
    basecast__smoothed_join(earlier, later, both);
}

static void ewma_adopt(const bc_method *method, const void *segments, int64_t next, int64_t reach,
                       void *state) {
    bc_cycle *cycle = state;
    cycle->phase = next;
    for (int64_t s = bc_min(reach, method->period); s > 0; s--) {
        const bc_smoothed *phase = (const bc_smoothed *)segments + next;
        cycle->levels[next] = phase->count == 0 ? bc_undefined(BASECAST_TOO_SHORT) : phase->level;
        next = bc_next_phase(next, method->period);
    }
    if (method->with_intervals) {
        const ewma_segment *whole = segments;
        ewma_errors *past = bc_cycle_rest(method, state);
        *past = (ewma_errors){bc_max((int64_t)whole->smoothed.count - 1, 0), whole->least,
                              whole->missed};
        bc_squares_join(&past->squares, NULL, whole->best * sqrt(whole->weight));
    }
}

static bc_segment_ops ewma_segments(const bc_method *method) {
    return (bc_segment_ops){method->with_intervals ? sizeof(ewma_segment) : sizeof(bc_smoothed),
                            ewma_start, ewma_join, ewma_adopt};
}

#define EWMA_SLOTS                                                                                 \
    .resolve = ewma_resolve, .open = basecast__cycle_open, .skip = ewma_skip,                      \
    .serialize = ewma_serialize, .segments = ewma_segments

const bc_family basecast__ewma = {
    .signature = "ewma:A",
    .summary = "exponential smoothing with the weight A, from the first value",
    .traits = BC_QUANTILES,
    .standard_errors = ewma_standard_errors,
    .advance = ewma_advance_at_once,
    .predict = ewma_predict,
    .step = ewma_step,
    .sweep = ewma_sweep,
    EWMA_SLOTS,
};

const bc_family basecast__seasonal_ewma = {
    .signature = "seasonal_ewma:P:A",
    .summary = "exponential smoothing with the weight A, for each phase of the period P",
    BC_BULK_SLOTS(seasonal_ewma),
    EWMA_SLOTS,
};
