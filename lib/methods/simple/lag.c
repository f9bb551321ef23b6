/* naive, lag:P and seasonal_naive: the latest observed value of the same phase.
 *
 * With d the changes over one period and k the cycles since that value,
 * se = sqrt(k * mean d^2). */
#include "base/limits.h"
#include "method/bulk.h"
#include "method/cycle.h"
#include "method/latest.h"
#include "method/segment.h"
#include "stats/sum.h"
#include <string.h>

/* It follows the cycle, and is kept up only for intervals. */
typedef struct lag_changes {
    int64_t count;
    bc_squares squares;
    int64_t missed[]; /* [period]: cycles since each phase was observed */
} lag_changes;

static void lag_resolve(bc_method *method) {
    method->min_history = method->period;
    method->size = bc_cycle_size(method) + (int64_t)sizeof(lag_changes) +
                   method->with_intervals * method->period * (int64_t)sizeof(int64_t);
}

static inline void lag_take(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    double *level = &cycle->levels[cycle->phase];
    if (method->with_intervals) {
        lag_changes *seen = bc_cycle_rest(method, state);
        seen->missed[cycle->phase] = isnan(value) ? seen->missed[cycle->phase] + 1 : 0;
        if (!isnan(value) && !isnan(*level)) {
            bc_squares_add(&seen->squares, value - *level);
            seen->count++;
        }
    }
    *level = isnan(value) ? *level : value;
    cycle->phase = bc_next_phase(cycle->phase, method->period);
}

static int64_t lag_skip(const bc_method *method, void *state, int64_t count) {
    lag_changes *seen = bc_cycle_rest(method, state);
    for (int64_t p = 0; method->with_intervals && p < method->period; p++) {
        seen->missed[p] += count / method->period;
    }
    return count % method->period;
}

BC_BULK_FORMS(lag, lag_take, bc_cycle_level, NULL)

static double lag_standard_errors(const bc_method *method, const void *state, int64_t first,
                                  int64_t steps, double *deviations) {
    const lag_changes *seen = bc_cycle_rest(method, state);
    const double deviation = seen->count == 0
                                 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                 : bc_squares_root(&seen->squares, (double)seen->count);
    const int64_t period = method->period;
    /* The first cycle's steps get their counts of cycles, and each later one has one more. */
    bc_lead lead = bc_lead_at(method, first);
    for (int64_t s = 0; s < bc_min(steps, period); s++, bc_lead_next(method, &lead)) {
        int64_t cycles = seen->missed[bc_phase_ahead(method, state, lead.ahead)] + lead.cycles;
        for (int64_t later = s; later < steps; later += period) {
            deviations[later] = (double)cycles++;
        }
    }
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = deviation * sqrt(deviations[s]);
    }
    return 0;
}

static void lag_serialize(const bc_method *method, void *state, bc_codec *codec) {
    lag_changes *seen = bc_cycle_rest(method, state);
    basecast__cycle_serialize(method, state, codec);
    basecast__codec_integer(codec, &seen->count, 0, BC_MAX_SEEN);
    bc_squares_serialize(codec, &seen->squares);
    for (int64_t p = 0; method->with_intervals && codec->version >= 2 && p < method->period; p++) {
        basecast__codec_integer(codec, &seen->missed[p], 0, BC_MAX_SEEN);
    }
}

enum { MAX_LAG_BLOCKS = 32 };

__attribute__((noinline)) static basecast_status sweep_holes(const bc_method *methods,
                                                             int64_t count, const bc_span *span,
                                                             bc_sink *sink, bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    const int64_t end = span->first_origin + span->origin_count;
    for (const bc_method *method = methods; method < methods + count; method++) {
        const int64_t period = method->period;
        const int64_t ahead = bc_min(period, span->reach) - 1;
        const int64_t block = bc_min(bc_max(BC_BLOCK, period), span->origin_count);
        bc_latest latest;
        BC_TRY(basecast__latest_open(&latest, span->values, period, block + ahead, work));
        for (int64_t origin = span->first_origin; origin < end; origin += block) {
            const int64_t some = bc_min(block, end - origin);
            basecast__latest_fill(&latest, origin, some + ahead, work->host);
            BC_TRY(sink->take(sink, method, &(bc_forecast_block){latest.row, NULL, period}, 1,
                              origin, some));
        }
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}

/* Without holes, a block of forecasts is a pointer into the data. */
static inline basecast_status take_in_place(const bc_method *methods, int64_t count,
                                            const bc_span *span, int64_t origin,
                                            int64_t origin_count, bc_sink *sink) {
    bc_forecast_block blocks[MAX_LAG_BLOCKS];
    for (int64_t m = 0; m < count; m++) {
        blocks[m] =
            (bc_forecast_block){span->values + origin - methods[m].period, NULL, methods[m].period};
    }
    return sink->take(sink, methods, blocks, count, origin, origin_count);
}

__attribute__((noinline)) static basecast_status
sweep_blocks_in_place(const bc_method *methods, int64_t count, const bc_span *span, bc_sink *sink) {
    const int64_t end = span->first_origin + span->origin_count;
    for (int64_t origin = span->first_origin; origin < end; origin += BC_BLOCK) {
        for (int64_t first = 0; first < count; first += MAX_LAG_BLOCKS) {
            BC_TRY(take_in_place(methods + first, bc_min(MAX_LAG_BLOCKS, count - first), span,
                                 origin, bc_min(BC_BLOCK, end - origin), sink));
        }
    }
    return BASECAST_OK;
}

static basecast_status lag_sweep_in_place(const bc_method *methods, int64_t count,
                                          const bc_span *span, bc_sink *sink, bc_work *work) {
    if (span->has_holes) {
        return sweep_holes(methods, count, span, sink, work);
    }
    return count > MAX_LAG_BLOCKS || span->origin_count > BC_BLOCK
               ? sweep_blocks_in_place(methods, count, span, sink)
               : take_in_place(methods, count, span, span->first_origin, span->origin_count, sink);
}

/* For intervals under a training window. */
typedef struct lag_segment {
    int64_t observed;
    int64_t missed; /* since the last observed value */
    double first, last;
    bc_squares squares;
} lag_segment;

static void lag_start(const bc_method *method, double value, void *segment) {
    (void)method;
    *(lag_segment *)segment = (lag_segment){
        .observed = !isnan(value), .missed = isnan(value) != 0, .first = value, .last = value};
}

static void lag_join(const bc_method *method, const void *earlier, const void *later, void *both) {
    (void)method;
    const lag_segment *a = earlier, *b = later;
    lag_segment *all = both;
    const int has_both = a->observed > 0 && b->observed > 0;
    const int64_t missed = b->missed + (b->observed == 0 ? a->missed : 0);
    if (all != a || a->observed == 0) {
        *all = *(a->observed == 0 ? b : a);
    }
    if (has_both) {
        bc_squares_join(&all->squares, &b->squares, b->first - a->last);
        all->observed += b->observed;
        all->last = b->last;
    }
    all->missed = missed;
}

static void lag_adopt(const bc_method *method, const void *segments, int64_t next, int64_t reach,
                      void *state) {
    (void)reach;
    bc_cycle *cycle = state;
    lag_changes *all = bc_cycle_rest(method, state);
    *all = (lag_changes){0};
    cycle->phase = next;
    for (int64_t p = 0; p < method->period; p++) {
        const lag_segment *phase = (const lag_segment *)segments + p;
        cycle->levels[p] = phase->observed == 0 ? bc_undefined(BASECAST_TOO_SHORT) : phase->last;
        all->count += bc_max(phase->observed - 1, 0);
        all->missed[p] = phase->missed;
        bc_squares_merge(&all->squares, &phase->squares);
    }
}

static bc_segment_ops lag_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(lag_segment), lag_start, lag_join, lag_adopt};
}

#define LAG_SLOTS                                                                                  \
    .traits = BC_LOCAL | BC_QUANTILES | BC_RANDOM_WALK, .resolve = lag_resolve,                    \
    .open = basecast__cycle_open, .advance = lag_advance, .skip = lag_skip,                        \
    .predict = lag_predict, .standard_errors = lag_standard_errors, .serialize = lag_serialize,    \
    .step = lag_step, .sweep = lag_sweep_in_place, .segments = lag_segments

const bc_family basecast__naive = {.signature = "naive", .summary = "the last value", LAG_SLOTS};
const bc_family basecast__lag = {.signature = "lag:P",
                                 .summary = "the latest value of the same phase, with period P",
                                 LAG_SLOTS};
const bc_family basecast__seasonal_naive = {.signature = "seasonal_naive",
                                            .summary = "the value one season ago",
                                            .takes_period = 1,
                                            LAG_SLOTS};
