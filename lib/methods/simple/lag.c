/* naive, lag:P and seasonal_naive: the latest observed value of the same phase.
 *
 * With d the changes over one period and k the cycles since that value,
 * se = sqrt(k * mean d^2). */
#include "base/limits.h"
#include "method/cycle.h"
#include "method/latest.h"
#include "method/segment.h"
#include "methods/families.h"
#include "stats/sum.h"
#include <string.h>

typedef struct changes {
    int64_t count;
    bc_squares squares;
    int64_t missed[]; /* [period], with intervals: cycles since each phase was observed */
} changes;

static void resolve(bc_method *method) {
    method->traits = BC_LOCAL | BC_QUANTILES;
    method->min_history = method->period;
    method->size = bc_cycle_size(method) + (int64_t)sizeof(changes) +
                   method->with_intervals * method->period * (int64_t)sizeof(int64_t);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    basecast__cycle_open(method, state);
    memset(bc_cycle_rest(method, state), 0, (size_t)(method->size - bc_cycle_size(method)));
    return BASECAST_OK;
}

static inline double step(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    double *level = &cycle->levels[cycle->phase];
    changes *seen = bc_cycle_rest(method, state);
    if (method->with_intervals) {
        seen->missed[cycle->phase] = isnan(value) ? seen->missed[cycle->phase] + 1 : 0;
    }
    if (!isnan(value)) {
        if (method->with_intervals && !isnan(*level)) {
            bc_squares_add(&seen->squares, value - *level);
            seen->count++;
        }
        *level = value;
    }
    cycle->phase = bc_next_phase(cycle->phase, method->period);
    return cycle->levels[cycle->phase];
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)work;
    if (!method->with_intervals) {
        basecast__cycle_take_latest(method, state, values, count);
    }
    for (int64_t t = 0; method->with_intervals && t < count; t++) {
        step(method, state, values[t]);
    }
    return BASECAST_OK;
}

static double spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations) {
    const changes *seen = bc_cycle_rest(method, state);
    const double deviation = seen->count == 0
                                 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                 : bc_squares_root(&seen->squares, (double)seen->count);
    for (int64_t s = 0; s < steps; s++) {
        const int64_t phase = (((const bc_cycle *)state)->phase + first + s) % method->period;
        const int64_t cycles = seen->missed[phase] + (first + s) / method->period + 1;
        deviations[s] = deviation * sqrt((double)cycles);
    }
    return 0;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    changes *seen = bc_cycle_rest(method, state);
    basecast__cycle_serialize(method, state, codec);
    basecast__codec_integer(codec, &seen->count, 0, BC_MAX_SEEN);
    bc_squares_serialize(codec, &seen->squares);
    for (int64_t p = 0; method->with_intervals && codec->version >= 2 && p < method->period; p++) {
        basecast__codec_integer(codec, &seen->missed[p], 0, BC_MAX_SEEN);
    }
}

static basecast_status sweep_holes(const bc_method *method, const bc_span *span, bc_sink *sink,
                                   bc_work *work) {
    const int64_t period = method->period;
    const int64_t ahead = bc_min(period, span->reach) - 1;
    const int64_t block = bc_min(bc_max(BC_BLOCK, period), span->origin_count);
    const int64_t end = span->first_origin + span->origin_count;
    bc_latest latest;
    BC_TRY(basecast__latest_open(&latest, span->values, period, block + ahead, work));
    for (int64_t origin = span->first_origin; origin < end; origin += block) {
        const int64_t count = bc_min(block, end - origin);
        basecast__latest_fill(&latest, origin, count + ahead, work->host);
        BC_TRY(sink->take(sink, method, &(bc_forecast_block){latest.row, NULL, period}, 1, origin,
                          count));
    }
    return BASECAST_OK;
}

/* Without holes, a track is a pointer into the data. */
static basecast_status sweep(const bc_method *methods, int64_t count, const bc_span *span,
                             bc_sink *sink, bc_work *work) {
    enum { TRACKS = 32 };
    if (span->has_holes) {
        const bc_arena_mark mark = bc_arena_here(work->arena);
        for (int64_t m = 0; m < count; m++) {
            BC_TRY(sweep_holes(&methods[m], span, sink, work));
            bc_arena_rewind(work->arena, mark);
        }
        return BASECAST_OK;
    }
    const int64_t end = span->first_origin + span->origin_count;
    for (int64_t origin = span->first_origin; origin < end; origin += BC_BLOCK) {
        for (int64_t first = 0; first < count; first += TRACKS) {
            bc_forecast_block tracks[TRACKS];
            const int64_t some = bc_min(TRACKS, count - first);
            for (int64_t m = 0; m < some; m++) {
                const int64_t period = methods[first + m].period;
                tracks[m] = (bc_forecast_block){span->values + origin - period, NULL, period};
            }
            BC_TRY(sink->take(sink, methods + first, tracks, some, origin,
                              bc_min(BC_BLOCK, end - origin)));
        }
    }
    return BASECAST_OK;
}

typedef struct stretch {
    int64_t observed;
    int64_t missed; /* since the last observed value */
    double first, last;
    bc_squares squares;
} stretch;

static void start(const bc_method *method, double value, void *digest) {
    (void)method;
    *(stretch *)digest = (stretch){
        .observed = !isnan(value), .missed = isnan(value) != 0, .first = value, .last = value};
}

static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    (void)method;
    const stretch *a = earlier, *b = later;
    stretch *all = both;
    const int has_both = a->observed > 0 && b->observed > 0;
    const int64_t missed = b->missed + (b->observed == 0 ? a->missed : 0);
    if (all != a || a->observed == 0) {
        *all = *(a->observed == 0 ? b : a);
    }
    if (has_both) {
        basecast__squares_join(&all->squares, &b->squares, b->first - a->last);
        all->observed += b->observed;
        all->last = b->last;
    }
    all->missed = missed;
}

static void adopt(const bc_method *method, const void *digests, int64_t next, int64_t reach,
                  void *state) {
    (void)reach;
    bc_cycle *cycle = state;
    changes *all = bc_cycle_rest(method, state);
    *all = (changes){0};
    cycle->phase = next;
    for (int64_t p = 0; p < method->period; p++) {
        const stretch *phase = (const stretch *)digests + p;
        cycle->levels[p] = phase->observed == 0 ? bc_undefined(BASECAST_TOO_SHORT) : phase->last;
        all->count += bc_max(phase->observed - 1, 0);
        all->missed[p] = phase->missed;
        bc_squares_merge(&all->squares, &phase->squares);
    }
}

static bc_segment_ops digesting(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(stretch), start, join, adopt};
}

#define LAG_SLOTS                                                                                  \
    .resolve = resolve, .open = open_state, .advance = advance,                                    \
    .predict = basecast__cycle_predict, .spread = spread, .serialize = serialize, .step = step,    \
    .sweep = sweep, .digesting = digesting

const bc_family basecast__naive = {.signature = "naive", .summary = "the last value", LAG_SLOTS};
const bc_family basecast__lag = {.signature = "lag:P",
                                 .summary = "the latest value of the same phase, with period P",
                                 LAG_SLOTS};
const bc_family basecast__seasonal_naive = {.signature = "seasonal_naive",
                                            .summary = "the value one season ago",
                                            .takes_period = 1,
                                            LAG_SLOTS};
