/* The contract of a forecasting method.
 *
 * A family is a kind of method, such as "rolling_mean:W": a table of functions. A method is a
 * family with its parameters, such as "rolling_mean:7". A state is what a method remembers of one
 * series. Most families need only a few of the functions; method/bulk.h writes those from a single
 * step. */
#ifndef BC_METHOD_METHOD_H
#define BC_METHOD_METHOD_H

#include "base/codec.h"
#include "base/memory.h"
#include "metrics/forecast_block.h"

typedef struct bc_family bc_family;
typedef struct bc_filter bc_filter;           /* method/filter.h */
typedef struct bc_fit_cache bc_fit_cache;     /* method/fit_cache.h */
typedef struct bc_registry bc_registry;       /* method/name.h */
typedef struct bc_segment_ops bc_segment_ops; /* method/segment.h */

/* A method's traits. */
enum {
    BC_ESTIMATES = 1, /* `fit` estimates parameters, so a backtest refits it */
    /* A forecast needs only the last `min_history` points, holes aside. So threads may share its
     * origins, and a training window changes nothing. */
    BC_LOCAL = 2,
    BC_QUANTILES = 4,       /* it has `standard_errors` or `quantiles` */
    BC_CHALLENGER = 8,      /* a user's model */
    BC_LEARNS_ERRORS = 16,  /* its quantiles come from past errors, up to its `horizon` */
    BC_IF_SUITED = 32,      /* the standard suite added it, for sparse series alone */
    BC_STAYS_POSITIVE = 64, /* once its season is put back, it is not below 0 if no value was */
    /* Without holes, its variance k cycles ahead is k times the mean square change over a cycle. */
    BC_RANDOM_WALK = 128
};

enum { BC_MAX_MORE_PERIODS = 2 };

/* The min_history of a method that needs more than the training window holds. */
#define BC_NEVER INT64_MAX

/* It never changes once it is resolved, so threads share it. */
typedef struct bc_method {
    const bc_family *family;

    /* The parameters, with their letters in a signature. */
    int64_t period;                            /* P; or the run's, if the family takes it; or 1 */
    int32_t more_periods[BC_MAX_MORE_PERIODS]; /* each longer than the last; 0 if unused */
    int64_t window;     /* W or K; for a wrapper or a model, the training window */
    double alpha, beta; /* A and B */
    double constant;    /* V */

    int64_t horizon;               /* the furthest step that it will be asked for */
    const struct bc_method *inner; /* what a wrapper wraps */
    const basecast_model *model;   /* for a user's model */
    const bc_registry *registry;   /* finds stored members by their names */
    int16_t member_count;          /* for an average: `inner` is an array of so many */
    int16_t with_intervals;        /* the state must keep what its own intervals need */

    /* Set by bc_method_resolve(). */
    int32_t traits;
    int64_t min_history; /* points; missing ones count, unless it estimates */
    int64_t size;        /* bytes of state, a multiple of 8 */
} bc_method;

/* What an operation may use. Only `fit` and `sweep` may take from the arena, and their caller
 * rewinds it. */
typedef struct bc_work {
    const basecast_host *host; /* from basecast__host_read() */
    bc_arena *arena;
    basecast_error *error; /* may be NULL */
    bc_fit_cache *cache;   /* may be NULL */
} bc_work;

/* The probabilities of the quantiles that are wanted. */
typedef struct bc_probabilities {
    const double *values;
    const double *normal; /* the standard normal quantile of each */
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

/* Receives a sweep's forecasts: one block for each of `count` adjacent methods, all from the same
 * origins. */
typedef struct bc_sink {
    basecast_status (*take)(struct bc_sink *sink, const bc_method *methods,
                            const bc_forecast_block *blocks, int64_t count, int64_t first_origin,
                            int64_t origin_count);
} bc_sink;

/* What a `fit` may assume of the state. */
enum {
    BC_FRESH,   /* nothing */
    BC_RESUMED, /* it was fitted to this series before; past errors have taken all of it, and are
                   kept */
    BC_WARM     /* the same, and a search may start from its estimates */
};

/* Receives one thing that a fit estimated. */
typedef void bc_visit_estimate(void *context, const char *name, double value);

/* A state is 8-byte aligned and holds no pointer into itself, so that memcpy can move it. Values
 * may be NaN but are never infinite. `first` is the count of steps to skip. Only `advance` and
 * `predict` are required. */
struct bc_family {
    const char *signature; /* as users type it: "seasonal_mean:P:K" */
    const char *summary;
    int32_t takes_period;       /* the run's */
    int32_t takes_more_periods; /* its name may list periods instead: "name:24:168" */

    /* What its methods start with. `resolve` changes those that depend on the parameters. */
    int32_t traits;
    int64_t min_history;
    int64_t size;
    const bc_method *inner;
    const bc_filter *filter;
    void (*resolve)(bc_method *method);

    /* The state of an empty history is made by `open`, or else copied from `initial`, or else all
     * zeros. After `open` has failed there is nothing to close. */
    const void *initial;
    basecast_status (*open)(const bc_method *method, void *state, bc_work *work);
    void (*close)(const bc_method *method, void *state, const basecast_host *host);

    /* Estimates parameters from the history and moves the state to its end. `resumed` is BC_FRESH,
     * BC_RESUMED or BC_WARM. */
    basecast_status (*fit)(const bc_method *method, void *state, const double *history,
                           int64_t length, int resumed, bc_work *work);
    /* The fitted state depends only on the history and the parameters, not on `horizon` or
     * `with_intervals`, and owns no memory. It is then shared through the fit cache. So is a warm
     * fit, with other warm fits alone: the methods of a backtest all come to it by the same refits.
     */
    int32_t is_cached;

    /* For a state that grows: makes room for `count` more values. */
    basecast_status (*reserve)(const bc_method *method, void *state, int64_t count, bc_work *work);

    /* Takes the next values, for which room was reserved. Only a user's model can fail. */
    basecast_status (*advance)(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work);

    /* Writes `steps` points, NaN where there is no forecast. It is called only after `min_history`
     * points and any `fit`. Only a user's model, or memory for one, can fail. */
    basecast_status (*predict)(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work);

    /* With BC_QUANTILES, one of these two. `standard_errors` returns Student's degrees of freedom,
     * or 0 for the normal. `quantiles` writes the points too, and a row of quantiles at every
     * `stride` for each probability. Both write bc_undefined() for lack of data. */
    double (*standard_errors)(const bc_method *method, const void *state, int64_t first,
                              int64_t steps, double *deviations);
    basecast_status (*quantiles)(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, const bc_probabilities *wanted, double *rows,
                                 int64_t stride, bc_work *work);

    /* Writes the state, or reads it into one that was just opened. The fields are a stored format
     * (docs/snapshots.md), so store what the state means, not how it is laid out. Any bytes must
     * give a fault or a state that is safe to use. Writing must not change the state. Without this
     * function the state must be doubles alone, and they are stored in order. */
    void (*serialize)(const bc_method *method, void *state, bc_codec *codec);

    /* Reports what `fit` estimated. */
    void (*describe)(const bc_method *method, const void *state, bc_visit_estimate *visit,
                     void *context);

    /* The rest are shortcuts, which agree with `advance` and `predict`. */

    /* Takes one value and returns the next forecast, NaN if there is none. It cannot fail. */
    double (*step)(const bc_method *method, void *state, double value);

    /* Passes some of `count` missing values at once, and returns how many are left for `advance`.
     */
    int64_t (*skip)(const bc_method *method, void *state, int64_t count);

    /* Gives the sink the forecasts from every origin of the span, in order and in blocks of its own
     * choice, for `count` adjacent methods that all have this `sweep`. */
    basecast_status (*sweep)(const bc_method *methods, int64_t count, const bc_span *span,
                             bc_sink *sink, bc_work *work);

    /* For a training window: a family whose `window` gives the same points as this one would, or
     * the means to slide without starting afresh at each origin. */
    const bc_family *rolling_form;
    bc_segment_ops (*segments)(const bc_method *method);
};

static inline void bc_method_resolve(bc_method *method) {
    const bc_family *family = method->family;
    method->traits = family->traits;
    method->min_history = family->min_history;
    method->size = family->size;
    method->inner = family->inner != NULL ? family->inner : method->inner;
    if (family->resolve != NULL) {
        family->resolve(method);
    }
    method->size = (method->size + 7) & ~INT64_C(7);
}

static inline int bc_same_method(const bc_method *a, const bc_method *b) {
    return a->family == b->family && a->window == b->window && a->period == b->period &&
           a->more_periods[0] == b->more_periods[0] && a->more_periods[1] == b->more_periods[1] &&
           a->alpha == b->alpha && a->beta == b->beta && a->constant == b->constant;
}

/* Each of the next five calls the family's function or does what stands in for it. */

basecast_status basecast__method_open(const bc_method *method, void *state, bc_work *work);
void basecast__method_serialize(const bc_method *method, void *state, bc_codec *codec);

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

static inline void bc_method_describe(const bc_method *method, const void *state,
                                      bc_visit_estimate *visit, void *context) {
    if (method->family->describe != NULL) {
        method->family->describe(method, state, visit, context);
    }
}

/* Makes an open state that of `history`: from the cache, by `fit`, or by starting afresh. It
 * rewinds the arena. A method that estimates needs `min_history` points, or gives
 * BASECAST_TOO_SHORT. */
basecast_status basecast__method_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work);

/* Points and quantiles of a method with BC_QUANTILES, as the `quantiles` function describes them.
 */
basecast_status basecast__method_quantiles(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points,
                                           const bc_probabilities *wanted, double *rows,
                                           int64_t stride, bc_work *work);

/* Writes the rows of quantiles around `count` points, whose standard errors are in the last row. */
void basecast__formula_bands(const double *points, int64_t count, double freedom,
                             const bc_probabilities *wanted, double *rows, int64_t stride,
                             const basecast_host *host);

/* Moves a built-in method past `count` missing values. Only making room can fail. */
basecast_status basecast__method_skip(const bc_method *method, void *state, int64_t count,
                                      bc_work *work);

/* A `skip` for a method that ignores missing values, and one for a method that keeps a `window` of
 * values for each phase. */
int64_t basecast__skip_all(const bc_method *method, void *state, int64_t count);
int64_t basecast__skip_empty_windows(const bc_method *method, void *state, int64_t count);

/* Where the latest `wanted` observed values start, or the first observed one; `count` if none. */
int64_t basecast__latest_observed(const double *values, int64_t count, int64_t wanted);

/* BASECAST_TOO_SHORT unless `min_history` values are observed. */
basecast_status basecast__need_observed(const bc_method *method, const double *history,
                                        int64_t length, bc_work *work);

/* Ends a `predict` whose forecast is the same at every step. */
static inline basecast_status bc_repeat_forecast(double forecast, int64_t steps, double *points) {
    for (int64_t s = 0; s < steps; s++) {
        points[s] = forecast;
    }
    return BASECAST_OK;
}

/* A block of this many origins keeps a few rows in the first-level cache. */
enum { BC_BLOCK = 1024 };

#endif
