/* rolling_mean:W and seasonal_mean:P:K: the mean of the latest values of the same phase.
 *
 * A stream keeps each phase's values in a ring. The window's sum is that of the values since the
 * ring last wrapped, plus a suffix sum of the older ones, so no value is ever subtracted. */
#include "methods/window/rolling_mean.h"

#include "method/bulk.h"
#include "method/cycle.h"

#include <math.h>
#include <string.h>

typedef struct slot {
    double value;
    double after; /* the sum of the older values in the slots after this one */
} slot;

typedef struct ring {
    int64_t position;
    int64_t observed;
    /* The values before `position` sum to these. Two take turns, so a step need not wait for the
     * last. */
    double recent[2];
    double earlier;
    slot slots[];
} ring;

static int64_t mean_ring_size(const bc_method *method) {
    return (int64_t)sizeof(ring) + method->window * (int64_t)sizeof(slot);
}

static ring *ring_of(const bc_method *method, void *state, int64_t phase) {
    return (ring *)((char *)bc_cycle_rest(method, state) + phase * mean_ring_size(method));
}

static void rolling_mean_resolve(bc_method *method) {
    method->min_history = method->period * method->window;
    method->size = bc_cycle_size(method) + method->period * mean_ring_size(method);
}

static basecast_status rolling_mean_open(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    basecast__cycle_clear(method, state);
    for (int64_t phase = 0; phase < method->period; phase++) {
        ring *own = ring_of(method, state, phase);
        memset(own, 0, sizeof *own);
        for (int64_t i = 0; i < method->window; i++) {
            own->slots[i] = (slot){NAN, 0};
        }
    }
    return BASECAST_OK;
}

static inline double or_zero(double value) {
    return isnan(value) ? 0 : value;
}

/* It returns `level`, so that a step can end by jumping here. */
__attribute__((noinline)) static double wrap(ring *own, int64_t window, double level) {
    double earlier = 0;
    for (int64_t end = window; end > 0; end -= BC_PLAIN_TERMS) {
        double sum = 0;
        for (int64_t i = end - 1; i >= bc_max(0, end - BC_PLAIN_TERMS); i--) {
            own->slots[i].after = earlier + sum;
            sum += or_zero(own->slots[i].value);
        }
        earlier += sum;
    }
    own->position = 0;
    own->recent[0] = own->recent[1] = 0;
    own->earlier = 0;
    return level;
}

/* Puts a value in the next slot, adds `term` for it, and returns the window's sum. */
static inline double put_term(ring *own, double value, double term) {
    slot *next = &own->slots[own->position++];
    const double older = own->earlier + next->after;
    const double recent =
        own->recent[~own->position & 1] + (own->recent[own->position & 1] += term);
    const double sum = recent + older;
    next->value = value;
    if ((uint64_t)own->position % BC_PLAIN_TERMS == 0) {
        own->earlier += recent;
        own->recent[0] = own->recent[1] = 0;
    }
    return sum;
}

static inline double put(ring *own, double value) {
    own->observed += !isnan(value) - !isnan(own->slots[own->position].value);
    return put_term(own, value, or_zero(value));
}

/* Returns the phase's level. */
static inline double ring_take(ring *own, int64_t window, double *level, double value) {
    const double sum = put(own, value);
    if (own->observed > 0) {
        *level = sum / (double)own->observed;
    }
    return own->position == window ? wrap(own, window, *level) : *level;
}

static double rolling_step(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    ring *own = (ring *)(cycle->levels + 1);
    const int64_t window = method->window;
    if (own->observed < window || isnan(value)) {
        return ring_take(own, window, cycle->levels, value);
    }
    /* In a full window there is nothing to count. */
    const double level = cycle->levels[0] = put_term(own, value, value) / (double)window;
    return own->position == window ? wrap(own, window, level) : level;
}

static inline void seasonal_mean_take(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    ring_take(ring_of(method, state, cycle->phase), method->window, &cycle->levels[cycle->phase],
              value);
    cycle->phase = bc_next_phase(cycle->phase, method->period);
}

BC_BULK_FORMS(seasonal_mean, seasonal_mean_take, bc_cycle_level, NULL)

/* The sums follow from the values and the position. */
static void rebuild_sums(ring *own, int64_t window, int64_t position) {
    for (int64_t i = 0; i < window; i++) {
        own->observed += !isnan(own->slots[i].value);
    }
    wrap(own, window, 0);
    while (own->position < position) {
        put(own, own->slots[own->position].value);
    }
}

static void rolling_mean_serialize(const bc_method *method, void *state, bc_codec *codec) {
    basecast__cycle_serialize(method, state, codec);
    for (int64_t phase = 0; phase < method->period; phase++) {
        ring *own = ring_of(method, state, phase);
        basecast__codec_integer(codec, &own->position, 0, method->window - 1);
        for (int64_t i = 0; i < method->window; i++) {
            basecast__codec_values(codec, &own->slots[i].value, 1);
        }
        if (codec->is_reading) {
            rebuild_sums(own, method->window, own->position);
        }
    }
}

static basecast_status rolling_mean_sweep(const bc_method *methods, int64_t count,
                                          const bc_span *span, bc_sink *sink, bc_work *work) {
    bc_window_statistic *means = BC_KERNELS(basecast__means, work->host->instruction_set)->means;
    /* Each block starts by summing one window. A long block makes up for that, until its rows
     * outgrow the cache. */
    const int64_t breadth = methods->period == 1 && methods[count - 1].window <= 1024 ? 8 : 2;
    return basecast__sweep_windows(means, breadth, methods, count, span, sink, work);
}

#define MEAN_SLOTS                                                                                 \
    .traits = BC_LOCAL, .resolve = rolling_mean_resolve, .open = rolling_mean_open,                \
    .advance = seasonal_mean_advance, .skip = basecast__skip_empty_windows,                        \
    .predict = seasonal_mean_predict, .serialize = rolling_mean_serialize,                         \
    .sweep = rolling_mean_sweep

const bc_family basecast__rolling_mean = {.signature = "rolling_mean:W",
                                          .summary = "the mean of the last W values",
                                          .step = rolling_step,
                                          MEAN_SLOTS};
const bc_family basecast__seasonal_mean = {.signature = "seasonal_mean:P:K",
                                           .summary =
                                               "the mean of the last K values of the same phase",
                                           .step = seasonal_mean_step,
                                           MEAN_SLOTS};
