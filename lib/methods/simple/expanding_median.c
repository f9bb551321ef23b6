/* The median of all the observed values:
 *
 *     forecast(t) = median(y[0], ..., y[t - 1])
 */
#include "base/error.h"
#include "methods/methods.h"
#include "stats/middle.h"
#include "stats/sorted.h"

#include <math.h>

enum {
    REBUILD_SHARE = 4, /* adding 1 / this of the values costs as much as building afresh */
    MIN_CAPACITY = 64
};

typedef struct median_history {
    double *observed; /* [capacity], in order of time; then the middle's store */
    int64_t count;
    int64_t capacity;
    bc_middle middle;
} median_history;

static double *store_of(const median_history *past) {
    return past->observed + past->capacity;
}

static double level_of(const median_history *past) {
    const double none = bc_undefined(BASECAST_TOO_SHORT);
    return past->count == 0 ? none : basecast__middle_median(&past->middle, store_of(past), none);
}

static void expanding_median_close(const bc_method *method, void *state,
                                   const basecast_host *host) {
    (void)method;
    basecast__release(host, ((median_history *)state)->observed);
}

static void rebuild(median_history *past) {
    memcpy(store_of(past), past->observed, (size_t)past->count * sizeof(double));
    basecast__middle_build(&past->middle, store_of(past), past->count, past->capacity, 0);
}

static int grow(median_history *past, int64_t wanted, const basecast_host *host) {
    const int64_t capacity = bc_max(wanted, past->capacity + past->capacity / 2) + MIN_CAPACITY;
    double *observed = basecast__allocate(host, capacity + basecast__middle_store_size(capacity, 0),
                                          sizeof(double));
    if (observed == NULL) {
        return 0;
    }
    if (past->count > 0) {
        memcpy(observed, past->observed, (size_t)past->count * sizeof(double));
    }
    basecast__release(host, past->observed);
    past->observed = observed;
    past->capacity = capacity;
    rebuild(past);
    return 1;
}

static basecast_status expanding_median_reserve(const bc_method *method, void *state, int64_t count,
                                                bc_work *work) {
    (void)method;
    median_history *past = state;
    const int64_t wanted = past->count + count;
    return wanted <= past->capacity || grow(past, wanted, work->host) ? BASECAST_OK
                                                                      : BC_NO_MEMORY(work->error);
}

static double expanding_median_step(const bc_method *method, void *state, double value) {
    (void)method;
    median_history *past = state;
    if (!isnan(value)) {
        past->observed[past->count++] = value;
        basecast__middle_add(&past->middle, store_of(past), value);
    }
    return level_of(past);
}

static basecast_status expanding_median_advance(const bc_method *method, void *state,
                                                const double *values, int64_t count,
                                                bc_work *work) {
    (void)work;
    median_history *past = state;
    if (count > past->count / REBUILD_SHARE) {
        past->count += basecast__copy_present(values, count, 1, past->observed + past->count);
        rebuild(past);
        return BASECAST_OK;
    }
    for (int64_t i = 0; i < count; i++) {
        expanding_median_step(method, state, values[i]);
    }
    return BASECAST_OK;
}

static basecast_status expanding_median_predict(const bc_method *method, void *state, int64_t first,
                                                int64_t steps, double *points, bc_work *work) {
    (void)method;
    (void)first;
    (void)work;
    return bc_repeat_forecast(level_of(state), steps, points);
}

static void expanding_median_serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method;
    median_history *past = state;
    int64_t count = past->count;
    basecast__codec_count(codec, &count, sizeof(double));
    if (count == 0) {
        return;
    }
    if (codec->is_reading && !grow(past, count, codec->host)) {
        basecast__codec_fail(codec, BASECAST_NO_MEMORY);
        return;
    }
    basecast__codec_values(codec, past->observed, count);
    if (codec->is_reading && codec->status == BASECAST_OK) {
        past->count = basecast__copy_present(past->observed, count, 1, past->observed);
        rebuild(past);
    }
}

/* Of the sorted values before the first origin, only the middle ones can become a median. */
static basecast_status sweep_short(const bc_method *method, const bc_span *span, bc_sink *sink,
                                   bc_work *work) {
    const bc_sorted_kernels *kernels = BC_KERNELS(basecast__sorteds, work->host->instruction_set);
    double levels[BC_SORTED_SIZE(BC_MAX_SORTED) + BC_MAX_LANES];
    _Alignas(64) double room[BC_SORTED_SIZE(BC_MAX_SORTED) + 2 * BC_MAX_LANES];
    const int64_t origins = span->origin_count;
    int64_t count = span->first_origin;
    if (span->has_holes) {
        count = basecast__copy_present(span->values, count, 1, levels);
    } else {
        memcpy(levels, span->values, (size_t)count * sizeof *levels);
    }
    const int64_t dropped = bc_max(count - origins - 1, 0) / 2;
    double *sorted = room + bc_round_up(dropped, BC_MAX_LANES); /* aligned, as it is stored often */
    kernels->sort(levels, count, sorted - dropped, BC_SORTED_SIZE(count + origins) + BC_MAX_LANES);
    count -= 2 * dropped;
    const int64_t highest = (count + origins) / 2; /* no median has a higher rank */
    for (int64_t i = 0; i < origins; i++) {
        const double value = i == 0 ? NAN : span->values[span->first_origin + i - 1];
        count += !isnan(value);
        kernels->replace(sorted, bc_min(count, highest + 1), NAN, value);
        levels[i] = count > 0 ? bc_sorted_median(sorted, count) : bc_undefined(BASECAST_TOO_SHORT);
    }
    const bc_forecast_block forecasts = {levels, NULL, 1};
    return sink->take(sink, method, &forecasts, 1, span->first_origin, origins);
}

static basecast_status sweep_long(const bc_method *method, const bc_span *span, bc_sink *sink,
                                  bc_work *work) {
    const int64_t end = span->first_origin + span->origin_count;
    double *levels = BC_TAKE(work->arena, double, bc_min(span->origin_count, BC_BLOCK));
    double *store = BC_TAKE(work->arena, double, basecast__middle_store_size(end, 0));
    if (levels == NULL || store == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_middle middle;
    basecast__middle_build(&middle, store,
                           basecast__copy_present(span->values, span->first_origin - 1, 1, store),
                           end, 0);
    const bc_forecast_block forecasts = {levels, NULL, 1};
    for (int64_t origin = span->first_origin; origin < end; origin += BC_BLOCK) {
        const int64_t count = bc_min(end - origin, BC_BLOCK);
        basecast__middle_trace(&middle, store, span->values + origin - 1, count, levels,
                               bc_undefined(BASECAST_TOO_SHORT));
        BC_TRY(sink->take(sink, method, &forecasts, 1, origin, count));
    }
    return BASECAST_OK;
}

static basecast_status expanding_median_sweep(const bc_method *methods, int64_t count,
                                              const bc_span *span, bc_sink *sink, bc_work *work) {
    const int is_short = span->first_origin + span->origin_count <=
                         BC_KERNELS(basecast__sorteds, work->host->instruction_set)->most_sorted;
    const bc_arena_mark mark = bc_arena_here(work->arena);
    for (int64_t m = 0; m < count; m++) {
        BC_TRY((is_short ? sweep_short : sweep_long)(&methods[m], span, sink, work));
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}

const bc_family basecast__expanding_median = {
    .signature = "expanding_median",
    .summary = "the median of all the history",
    .min_history = 1,
    .size = sizeof(median_history),
    .close = expanding_median_close,
    .reserve = expanding_median_reserve,
    .advance = expanding_median_advance,
    .skip = basecast__skip_all,
    .predict = expanding_median_predict,
    .serialize = expanding_median_serialize,
    .step = expanding_median_step,
    .sweep = expanding_median_sweep,
    .rolling_form = &basecast__rolling_median,
};
