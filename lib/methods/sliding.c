/* The training window: the inner method learns from the latest `window` points alone.
 *
 * One that estimates is fitted on them and then moves on as usual. Any other is exact at every
 * origin: it starts afresh from the window whenever it is asked after new values. */
#include "base/error.h"
#include "methods/families.h"
#include "methods/recent.h"

typedef struct sliding {
    int64_t length;
    int64_t is_stale;
    /* The inner state follows, and then the recent values of a method that does not estimate. */
} sliding;

static void *inner_of(const void *state) {
    return (sliding *)state + 1;
}

static double *room_of(const bc_method *method, void *state) {
    return (double *)((char *)inner_of(state) + method->inner->size);
}

static int estimates(const bc_method *method) {
    return (method->traits & BC_ESTIMATES) != 0;
}

static void settle(bc_method *method) {
    const bc_method *inner = method->inner;
    method->traits = inner->traits & ~BC_LOCAL;
    method->least = inner->least;
    method->size = (int64_t)sizeof(sliding) + inner->size +
                   (estimates(method) ? 0 : 2 * method->window * (int64_t)sizeof(double));
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    *(sliding *)state = (sliding){0};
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
    ((sliding *)state)->length = 0;
    return advance(method, state, history, length, work);
}

static basecast_status refresh(const bc_method *method, void *state, bc_work *work) {
    sliding *own = state;
    if (!own->is_stale) {
        return BASECAST_OK;
    }
    own->is_stale = 0;
    const int64_t kept = bc_min(own->length, method->window);
    return bc_method_fit(method->inner, inner_of(state),
                         room_of(method, state) + own->length - kept, kept, 0, work);
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    BC_TRY(refresh(method, state, work));
    return method->inner->family->predict(method->inner, inner_of(state), first, steps, points,
                                          work);
}

static basecast_status quantiles(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, const bc_odds *odds, double *rows, int64_t stride,
                                 bc_work *work) {
    BC_TRY(refresh(method, state, work));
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
        *own = (sliding){kept, 1};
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
