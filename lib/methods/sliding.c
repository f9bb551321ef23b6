/* The training window: the inner method learns from the latest `window` points alone.
 *
 * One that estimates is fitted on them and then moves on as usual. Any other is exact at every
 * origin: it takes its state from the window's digests or, lacking those, starts afresh from the
 * window whenever it is asked after new values. */
#include "base/error.h"
#include "methods/families.h"
#include "methods/recent.h"
#include "methods/sliding_digests.h"

typedef struct sliding {
    int64_t length;
    int64_t is_stale;
    int64_t has_slider;
    /* The inner state follows; then, unless it estimates, the recent values and any slider. */
} sliding;

static void *inner_of(const void *state) {
    return (sliding *)state + 1;
}

static double *room_of(const bc_method *method, void *state) {
    return (double *)((char *)inner_of(state) + method->inner->size);
}

static bc_slider *slider_of(const bc_method *method, void *state) {
    return (bc_slider *)(room_of(method, state) + 2 * method->window);
}

static int estimates(const bc_method *method) {
    return (method->traits & BC_ESTIMATES) != 0;
}

static void settle(bc_method *method) {
    const bc_method *inner = method->inner;
    method->traits = inner->traits & ~BC_LOCAL;
    method->least = inner->least;
    method->size = (int64_t)sizeof(sliding) + inner->size;
    if (!estimates(method)) {
        method->size +=
            2 * method->window * (int64_t)sizeof(double) + bc_slider_size(inner, method->window);
    }
}

/* The room is to hold the last `kept` of `seen` values. */
static void restart(const bc_method *method, sliding *own, int64_t seen, int64_t kept) {
    own->length = kept;
    own->is_stale = 1;
    if (own->has_slider) {
        bc_slider_open(slider_of(method, own), method->inner, method->window, seen, kept);
    }
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    sliding *own = state;
    *own = (sliding){0};
    if (!estimates(method)) {
        own->has_slider = bc_slider_size(method->inner, method->window) > 0;
        restart(method, own, 0, 0);
    }
    return method->inner->family->open(method->inner, inner_of(state), work);
}

static void close_state(const bc_method *method, void *state, const basecast_host *host) {
    bc_method_close(method->inner, inner_of(state), host);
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
    if (own->has_slider) {
        bc_slider_advance(slider_of(method, state), method->window, count);
    }
    return BASECAST_OK;
}

static basecast_status fit(const bc_method *method, void *state, const double *history,
                           int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    const int64_t kept = bc_min(length, method->window);
    if (estimates(method)) {
        return bc_method_fit(method->inner, inner_of(state), history + length - kept, kept, 0,
                             work);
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
        bc_slider_adopt(slider_of(method, state), method->inner, values, kept, reach,
                        inner_of(state));
        return BASECAST_OK;
    }
    own->is_stale = 0;
    return bc_method_fit(method->inner, inner_of(state), values, kept, 0, work);
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    return method->inner->family->predict(method->inner, inner_of(state), first, steps, points,
                                          work);
}

static basecast_status quantiles(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, const bc_odds *odds, double *rows, int64_t stride,
                                 bc_work *work) {
    BC_TRY(refresh(method, state, first + steps, work));
    return bc_method_quantiles(method->inner, inner_of(state), first, steps, points, odds, rows,
                               stride, work);
}

static void persist(const bc_method *method, void *state, bc_codec *codec) {
    if (estimates(method)) {
        method->inner->family->persist(method->inner, inner_of(state), codec);
        return;
    }
    sliding *own = state;
    int64_t kept = bc_min(own->length, method->window);
    bc_codec_integer(codec, &kept, 0, method->window);
    if (codec->is_reading) {
        restart(method, own, codec->seen, kept);
    }
    bc_codec_values(codec, room_of(method, state) + own->length - kept, kept);
}

static void describe(const bc_method *method, const void *state,
                     void (*visit)(void *context, const char *name, double value), void *context) {
    if (estimates(method) && method->inner->family->describe != NULL) {
        method->inner->family->describe(method->inner, inner_of(state), visit, context);
    }
}

const bc_family bc_sliding = {.settle = settle,
                              .open = open_state,
                              .close = close_state,
                              .fit = fit,
                              .advance = advance,
                              .predict = predict,
                              .quantiles = quantiles,
                              .persist = persist,
                              .describe = describe};
