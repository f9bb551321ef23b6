/* The training window: the inner method learns from the latest `window` points alone.
 *
 * One that estimates is fitted on them and then moves on as usual. Any other is exact at every
 * origin: it takes its state from the window's digests or, lacking those, starts afresh from the
 * window whenever it is asked after new values.
 *
 * A hole can leave a window with too little to forecast from. One that estimates then reaches back
 * for the values that it needs; any other gives the latest observed value of the phase. */
#include "base/error.h"
#include "compose/sliding_segments.h"
#include "method/cycle.h"
#include "method/recent.h"
#include "methods/families.h"
#include "methods/smoothing/smoother_fit.h"

typedef struct sliding {
    int64_t length;
    int64_t is_stale;
    int64_t has_slider;
    int64_t seen;
    int64_t risky_until; /* points seen; till then a NaN may be an overflow */
    /* The inner state follows; then, unless it estimates, the latest observed value of each phase,
     * the recent values and any slider. */
} sliding;

static void *inner_of(const void *state) {
    return (sliding *)state + 1;
}

static bc_cycle *latest_of(const bc_method *method, void *state) {
    return (bc_cycle *)((char *)inner_of(state) + method->inner->size);
}

static double *room_of(const bc_method *method, void *state) {
    return bc_cycle_rest(method->inner, latest_of(method, state));
}

static bc_slider *slider_of(const bc_method *method, void *state) {
    return (bc_slider *)(room_of(method, state) + 2 * method->window);
}

static int estimates(const bc_method *method) {
    return (method->traits & BC_ESTIMATES) != 0;
}

static void resolve(bc_method *method) {
    const bc_method *inner = method->inner;
    method->traits = inner->traits & ~BC_LOCAL;
    method->min_history = inner->min_history;
    method->size = (int64_t)sizeof(sliding) + inner->size;
    if (!estimates(method)) {
        method->size += bc_cycle_size(inner) + 2 * method->window * (int64_t)sizeof(double) +
                        basecast__slider_size(inner, method->window);
    }
}

/* The room is to hold the last `kept` of `seen` values. */
static void restart(const bc_method *method, sliding *own, int64_t seen, int64_t kept) {
    own->length = kept;
    own->seen = seen;
    own->risky_until = 0;
    own->is_stale = 1;
    basecast__cycle_open(method->inner, latest_of(method, own));
    if (own->has_slider) {
        basecast__slider_open(slider_of(method, own), method->inner, method->window, seen, kept);
    }
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    sliding *own = state;
    *own = (sliding){0};
    if (!estimates(method)) {
        own->has_slider = basecast__slider_size(method->inner, method->window) > 0;
        restart(method, own, 0, 0);
    }
    return method->inner->family->open(method->inner, inner_of(state), work);
}

static void close_state(const bc_method *method, void *state, const basecast_host *host) {
    bc_method_close(method->inner, inner_of(state), host);
}

/* `values` are the latest that were seen. No sum over a window outgrows its square times one. */
static void note_risk(const bc_method *method, sliding *own, const double *values, int64_t count) {
    const double square = (double)method->window * (double)method->window;
    for (int64_t t = bc_max(count - method->window, 0); t < count; t++) {
        if (fabs(values[t]) * square > 1e307) {
            own->risky_until = own->seen - count + t + method->window;
        }
    }
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    if (estimates(method)) {
        return method->inner->family->advance(method->inner, inner_of(state), values, count, work);
    }
    sliding *own = state;
    own->length =
        bc_recent_append(room_of(method, state), own->length, method->window, values, count);
    own->is_stale = 1;
    own->seen += count;
    note_risk(method, own, values, count);
    basecast__cycle_take_latest(method->inner, latest_of(method, state), values, count);
    if (own->has_slider) {
        bc_slider_advance(slider_of(method, state), method->window, count);
    }
    return BASECAST_OK;
}

static basecast_status fit(const bc_method *method, void *state, const double *history,
                           int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    if (estimates(method)) {
        int64_t from = bc_max(length - method->window, 0);
        if (!(method->traits & BC_CHALLENGER)) {
            from = bc_min(from, basecast__latest_observed(history, length, method->min_history));
        }
        return basecast__method_fit(method->inner, inner_of(state), history + from, length - from,
                                    0, work);
    }
    restart(method, state, 0, 0);
    return advance(method, state, history, length, work);
}

static basecast_status refresh(const bc_method *method, void *state, int64_t reach, bc_work *work) {
    sliding *own = state;
    if (!own->is_stale) {
        return BASECAST_OK;
    }
    const int64_t kept = bc_min(own->length, method->window);
    const double *values = room_of(method, state) + own->length - kept;
    if (own->has_slider) { /* it stays stale, since the next call may reach further */
        basecast__slider_adopt(slider_of(method, state), method->inner, values, kept, reach,
                               inner_of(state));
        return BASECAST_OK;
    }
    own->is_stale = 0;
    return basecast__method_fit(method->inner, inner_of(state), values, kept, 0, work);
}

static void fill_gaps(const bc_method *method, void *state, int64_t first, int64_t steps,
                      double *points) {
    const sliding *own = state;
    const int may_fill = own->seen > method->window && own->seen > own->risky_until;
    for (int64_t s = 0; may_fill && s < steps; s++) {
        if (isnan(points[s])) {
            (void)basecast__cycle_predict(method->inner, latest_of(method, state), first + s, 1,
                                          &points[s], NULL);
        }
    }
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    BC_TRY(
        method->inner->family->predict(method->inner, inner_of(state), first, steps, points, work));
    fill_gaps(method, state, first, steps, points);
    return BASECAST_OK;
}

static basecast_status quantiles(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, const bc_probabilities *odds, double *rows,
                                 int64_t stride, bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    BC_TRY(basecast__method_quantiles(method->inner, inner_of(state), first, steps, points, odds,
                                      rows, stride, work));
    fill_gaps(method, state, first, steps, points);
    return BASECAST_OK;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    if (estimates(method)) {
        method->inner->family->serialize(method->inner, inner_of(state), codec);
        return;
    }
    sliding *own = state;
    int64_t kept = bc_min(own->length, method->window);
    basecast__codec_integer(codec, &kept, 0, method->window);
    if (codec->is_reading) {
        restart(method, own, codec->seen, kept);
    }
    basecast__codec_values(codec, room_of(method, state) + own->length - kept, kept);
    basecast__cycle_serialize(method->inner, latest_of(method, state), codec);
    if (codec->is_reading) {
        note_risk(method, own, room_of(method, state), kept);
    }
}

static void describe(const bc_method *method, const void *state,
                     void (*visit)(void *context, const char *name, double value), void *context) {
    if (estimates(method) && method->inner->family->describe != NULL) {
        method->inner->family->describe(method->inner, inner_of(state), visit, context);
    }
}

const bc_family basecast__sliding = {.resolve = resolve,
                                     .open = open_state,
                                     .close = close_state,
                                     .fit = fit,
                                     .advance = advance,
                                     .predict = predict,
                                     .quantiles = quantiles,
                                     .serialize = serialize,
                                     .describe = describe};
