/* What every forecasting method is: a family of functions, its parameters, and a state. */
#ifndef BC_METHOD_METHOD_H
#define BC_METHOD_METHOD_H

#include "base/codec.h"
#include "base/memory.h"
#include "metrics/forecast_block.h"

typedef struct bc_family bc_family;
typedef struct bc_segment_ops bc_segment_ops;

enum {
    BC_ESTIMATES = 1,      /* `fit` estimates parameters, so the harness refits */
    BC_LOCAL = 2,          /* a forecast needs only the last `min_history` points, holes aside */
    BC_QUANTILES = 4,      /* it has `spread` or `quantiles` */
    BC_CHALLENGER = 8,     /* a user's model */
    BC_LEARNS_ERRORS = 16, /* its quantiles reach only as far as its `horizon` */
    BC_IF_SUITED = 32      /* the standard suite added it, for the series that it suits */
};

/* A method with its parameters. It never changes once it is resolved, so threads share it. */
typedef struct bc_method {
    const bc_family *family;
    int64_t period;                /* P, or the run's period if the family takes it, or 1 */
    int64_t window;                /* W or K */
    double a, b;                   /* A or V, and B */
    int64_t horizon;               /* the furthest step that a learned method prepares for */
    const struct bc_method *inner; /* what a wrapper wraps */
    const basecast_model *model;
    int32_t with_intervals; /* the state must keep what its formula intervals need */

    /* Set by bc_method_resolve(). */
    int32_t traits;
    int64_t min_history; /* points of history needed, missing ones included */
    int64_t size;        /* bytes of state, a multiple of 8 */
} bc_method;

/* What an operation may use. `host` has been through basecast__host_read(); `error` may be NULL.
 * Only `fit` and `sweep` may take from the arena, and their caller rewinds it. */
typedef struct bc_work {
    const basecast_host *host;
    bc_arena *arena;
    basecast_error *error;
} bc_work;

/* Probabilities, with their standard normal quantiles. */
typedef struct bc_probabilities {
    const double *values;
    const double *normal;
    int64_t count;
} bc_probabilities;

/* Consecutive origins of one series. The first is at least every method's `min_history`. */
typedef struct bc_span {
    const double *values; /* the series from its start */
    int64_t length;       /* may be read, but nothing past an origin may shape its forecast */
    int has_holes;        /* if 0, no value is NaN */
    int64_t first_origin;
    int64_t origin_count;
    int64_t reach; /* steps ahead that are wanted: gap plus horizon */
} bc_span;

/* Takes one track for each of `count` adjacent methods, over the same block of origins. */
typedef struct bc_sink {
    basecast_status (*take)(struct bc_sink *sink, const bc_method *methods,
                            const bc_forecast_block *tracks, int64_t count, int64_t first_origin,
                            int64_t origin_count);
} bc_sink;

/* A state is 8-byte aligned and holds no pointer into itself, so that memcpy can move it. Values
 * may be NaN but are never infinite. `first` is the count of steps to skip. */
struct bc_family {
    const char *signature; /* as users type it: "seasonal_mean:P:K" */
    const char *summary;
    int32_t takes_period; /* the run's */
    int32_t variant;      /* for families that share their functions */

    /* Sets `traits`, `min_history` and `size` from the parameters. */
    void (*resolve)(bc_method *method);

    /* Makes raw memory the state of an empty history. After a failure there is nothing to close. */
    basecast_status (*open)(const bc_method *method, void *state, bc_work *work);
    void (*close)(const bc_method *method, void *state, const basecast_host *host); /* optional */

    /* Optional: estimates parameters from the history and moves the state to its end. `resumed`
     * says that the state has already taken this very history, so it may keep what it learned. */
    basecast_status (*fit)(const bc_method *method, void *state, const double *history,
                           int64_t length, int resumed, bc_work *work);

    /* Optional, for a state that grows: makes room for `count` more values. */
    basecast_status (*reserve)(const bc_method *method, void *state, int64_t count, bc_work *work);

    /* Takes the next values, for which room was reserved. Only a user's model can fail. */
    basecast_status (*advance)(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work);

    /* Writes `steps` points, NaN where there is no forecast. It is called only after `min_history`
     * points and any `fit`. Only a user's model can fail. */
    basecast_status (*predict)(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work);

    /* With BC_QUANTILES, one of these two. `spread` writes standard errors, and returns Student's
     * degrees of freedom or 0 for the normal. `quantiles` writes the points too, and a row of
     * quantiles at every `stride` for each probability. Both write bc_undefined() for lack of
     * data. */
    double (*spread)(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations);
    basecast_status (*quantiles)(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, const bc_probabilities *odds, double *rows,
                                 int64_t stride, bc_work *work);

    /* Writes the state, or reads it into one that was just opened. The fields are a stored format
     * (docs/snapshots.md), so store what the state means, not how it is laid out. Any bytes must
     * give a fault or a state that is safe to use. Writing must not change the state. */
    void (*serialize)(const bc_method *method, void *state, bc_codec *codec);

    /* Optional: reports what `fit` estimated. */
    void (*describe)(const bc_method *method, const void *state,
                     void (*visit)(void *context, const char *name, double value), void *context);

    /* Optional shortcuts, which agree with `advance` and `predict`. */

    /* Takes one value and returns the next forecast, NaN if there is none. It cannot fail. */
    double (*step)(const bc_method *method, void *state, double value);

    /* Advances, and after each value writes the level for its phase and, unless `slopes` is NULL,
     * the slope. basecast__sweep_by_tracing() makes a `sweep` of it. */
    void (*trace)(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes);
    int32_t has_slope;

    /* Gives the sink every origin of the span, in order and in blocks of its own choice, for
     * `count` adjacent methods that all have this `sweep`. */
    basecast_status (*sweep)(const bc_method *methods, int64_t count, const bc_span *span,
                             bc_sink *sink, bc_work *work);

    /* Lets a training window slide without starting afresh (methods/digest.h). */
    bc_segment_ops (*digesting)(const bc_method *method);
};

static inline void bc_method_resolve(bc_method *method) {
    method->family->resolve(method);
    method->size = (method->size + 7) & ~INT64_C(7);
}

static inline void bc_method_close(const bc_method *method, void *state,
                                   const basecast_host *host) {
    if (method->family->close != NULL) {
        method->family->close(method, state, host);
    }
}

static inline basecast_status bc_method_reserve(const bc_method *method, void *state, int64_t count,
                                                bc_work *work) {
    return method->family->reserve == NULL ? BASECAST_OK
                                           : method->family->reserve(method, state, count, work);
}

/* Ends a `predict` whose forecast is the same at every step. */
static inline basecast_status bc_repeat_forecast(double forecast, int64_t steps, double *points) {
    for (int64_t s = 0; s < steps; s++) {
        points[s] = forecast;
    }
    return BASECAST_OK;
}

/* Makes an open state that of `history`, by `fit` or else by starting afresh. It rewinds the arena.
 * A method that estimates needs at least `min_history` points, or the result is BASECAST_TOO_SHORT.
 */
basecast_status basecast__method_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work);

/* Points and quantiles of a method with BC_QUANTILES, as the `quantiles` slot describes them. */
basecast_status basecast__method_quantiles(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points,
                                           const bc_probabilities *odds, double *rows,
                                           int64_t stride, bc_work *work);

/* A block of this many origins keeps a few rows in the first-level cache. */
enum { BC_BLOCK = 1024 };

basecast_status basecast__sweep_by_tracing(const bc_method *methods, int64_t count,
                                           const bc_span *span, bc_sink *sink, bc_work *work);

#endif
