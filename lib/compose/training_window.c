/* The training window: the inner method learns from the latest `window` points alone.
 *
 * One that estimates is fitted on them and then moves on as usual. Any other is exact at every
 * origin: it takes its state from the window's segments or, lacking those, starts afresh from the
 * window whenever it is asked after new values.
 *
 * A hole can leave a window with too little to forecast from. One that estimates then reaches back
 * for the values that it needs; any other gives the latest observed value of the phase. A formula
 * then has no errors to make an interval from, so its bounds are undefined. */
#include "base/error.h"
#include "compose/compose.h"
#include "compose/sliding_segments.h"
#include "method/cycle.h"
#include "method/recent.h"

typedef struct window_state {
    int64_t length;   /* of the recent values, up to two windows */
    int64_t is_stale; /* the inner state is not yet that of the window */
    int64_t has_slider;
    int64_t seen;
    int64_t risky_until; /* until `seen` passes this, a NaN may come from an overflow */
    /* The inner state follows; then, unless it estimates, the latest observed value of each phase,
     * the recent values and any slider. */
} window_state;

static void *window_inner(const void *state) {
    return (window_state *)state + 1;
}

static bc_cycle *latest_of(const bc_method *method, void *state) {
    return (bc_cycle *)((char *)window_inner(state) + method->inner->size);
}

static double *recent_values_of(const bc_method *method, void *state) {
    return bc_cycle_rest(method->inner, latest_of(method, state));
}

static bc_slider *slider_of(const bc_method *method, void *state) {
    return (bc_slider *)(recent_values_of(method, state) + 2 * method->window);
}

static int estimates(const bc_method *method) {
    return (method->traits & BC_ESTIMATES) != 0;
}

static void window_resolve(bc_method *method) {
    const bc_method *inner = method->inner;
    method->traits = inner->traits & ~BC_LOCAL;
    method->min_history = inner->min_history;
    method->size = (int64_t)sizeof(window_state) + inner->size;
    if (!estimates(method)) {
        method->size += bc_cycle_size(inner) + 2 * method->window * (int64_t)sizeof(double) +
                        basecast__slider_size(inner, method->window);
    }
}

/* Empties the state. The caller then writes the last `kept` of `seen` values. */
static void restart(const bc_method *method, window_state *own, int64_t seen, int64_t kept) {
    own->length = kept;
    own->seen = seen;
    own->risky_until = 0;
    own->is_stale = 1;
    basecast__cycle_clear(method->inner, latest_of(method, own));
    if (own->has_slider) {
        basecast__slider_open(slider_of(method, own), method->inner, method->window, seen, kept);
    }
}

static basecast_status window_open(const bc_method *method, void *state, bc_work *work) {
    window_state *own = state;
    *own = (window_state){0};
    if (!estimates(method)) {
        own->has_slider = basecast__slider_size(method->inner, method->window) > 0;
        restart(method, own, 0, 0);
    }
    return basecast__method_open(method->inner, window_inner(state), work);
}

static void window_close(const bc_method *method, void *state, const basecast_host *host) {
    bc_method_close(method->inner, window_inner(state), host);
}

/* `values` are the latest that were seen. No sum over a window exceeds window^2 times its largest
 * value. */
static void note_risk(const bc_method *method, window_state *own, const double *values,
                      int64_t count) {
    const double square = (double)method->window * (double)method->window;
    for (int64_t t = bc_max(count - method->window, 0); t < count; t++) {
        if (fabs(values[t]) * square > 1e307) {
            own->risky_until = own->seen - count + t + method->window;
        }
    }
}

static basecast_status window_advance(const bc_method *method, void *state, const double *values,
                                      int64_t count, bc_work *work) {
    if (estimates(method)) {
        return method->inner->family->advance(method->inner, window_inner(state), values, count,
                                              work);
    }
    window_state *own = state;
    own->length = bc_recent_append(recent_values_of(method, state), own->length, method->window,
                                   values, count);
    own->is_stale = 1;
    own->seen += count;
    note_risk(method, own, values, count);
    basecast__cycle_take_latest(method->inner, latest_of(method, state), values, count);
    if (own->has_slider) {
        bc_slider_advance(slider_of(method, state), method->window, count);
    }
    return BASECAST_OK;
}

static basecast_status window_fit(const bc_method *method, void *state, const double *history,
                                  int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    if (estimates(method)) {
        int64_t from = bc_max(length - method->window, 0);
        if (!(method->traits & BC_CHALLENGER)) {
            from = bc_min(from, basecast__latest_observed(history, length, method->min_history));
        }
        return basecast__method_fit(method->inner, window_inner(state), history + from,
                                    length - from, 0, work);
    }
    restart(method, state, 0, 0);
    return window_advance(method, state, history, length, work);
}

static basecast_status refresh(const bc_method *method, void *state, int64_t reach, bc_work *work) {
    window_state *own = state;
    if (!own->is_stale) {
        return BASECAST_OK;
    }
    const int64_t kept = bc_min(own->length, method->window);
    const double *values = recent_values_of(method, state) + own->length - kept;
    if (own->has_slider) { /* it stays stale, since the next call may reach further */
        basecast__slider_adopt(slider_of(method, state), method->inner, values, kept, reach,
                               window_inner(state));
        return BASECAST_OK;
    }
    own->is_stale = 0;
    return basecast__method_fit(method->inner, window_inner(state), values, kept, 0, work);
}

/* Where holes left no forecast, gives the latest observed value of the phase. */
static void fill_gaps(const bc_method *method, void *state, int64_t first, int64_t steps,
                      double *points) {
    const window_state *own = state;
    const int may_fill = own->seen > method->window && own->seen > own->risky_until;
    for (int64_t s = 0; may_fill && s < steps; s++) {
        if (isnan(points[s])) {
            points[s] = bc_cycle_level(method->inner, latest_of(method, state),
                                       (first + s) % method->inner->period);
        }
    }
}

static basecast_status window_predict(const bc_method *method, void *state, int64_t first,
                                      int64_t steps, double *points, bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    BC_TRY(method->inner->family->predict(method->inner, window_inner(state), first, steps, points,
                                          work));
    fill_gaps(method, state, first, steps, points);
    return BASECAST_OK;
}

static basecast_status window_quantiles(const bc_method *method, void *state, int64_t first,
                                        int64_t steps, double *points,
                                        const bc_probabilities *wanted, double *rows,
                                        int64_t stride, bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    BC_TRY(basecast__method_quantiles(method->inner, window_inner(state), first, steps, points,
                                      wanted, rows, stride, work));
    fill_gaps(method, state, first, steps, points);
    return BASECAST_OK;
}

static void window_serialize(const bc_method *method, void *state, bc_codec *codec) {
    if (estimates(method)) {
        basecast__method_serialize(method->inner, window_inner(state), codec);
        return;
    }
    window_state *own = state;
    int64_t kept = bc_min(own->length, method->window);
    basecast__codec_integer(codec, &kept, 0, method->window);
    if (codec->is_reading) {
        restart(method, own, codec->seen, kept);
    }
    basecast__codec_values(codec, recent_values_of(method, state) + own->length - kept, kept);
    basecast__cycle_serialize(method->inner, latest_of(method, state), codec);
    if (codec->is_reading) {
        note_risk(method, own, recent_values_of(method, state), kept);
    }
}

static void window_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                            void *context) {
    if (estimates(method)) {
        bc_method_describe(method->inner, window_inner(state), visit, context);
    }
}

const bc_family basecast__training_window = {.resolve = window_resolve,
                                             .open = window_open,
                                             .close = window_close,
                                             .fit = window_fit,
                                             .advance = window_advance,
                                             .predict = window_predict,
                                             .quantiles = window_quantiles,
                                             .serialize = window_serialize,
                                             .describe = window_describe};
