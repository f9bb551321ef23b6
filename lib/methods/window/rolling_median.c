/* The median of the observed values among the last `window` of the same phase:
 *
 *     forecast(t) = median(y[t - period], y[t - 2 period], ..., y[t - window period])
 *
 * The state is a ring of those values, and for each phase a sorted array or, for a wide window, a
 * bc_middle. */
#include "methods/window/rolling_median.h"

#include "base/error.h"
#include "method/bulk.h"
#include "method/cycle.h"
#include "stats/middle.h"
#include "stats/sorted.h"

#include <math.h>

enum {
    MAX_FOR_AVX2 = 32,
    REORDER_SHARE = 4,   /* replacing 1 / this of the ring costs as much as ordering it afresh */
    TILE_STEPS = 80,     /* a tiled median costs about as many steps of the insertion network, */
    MIN_TILED = 64,      /* for at least this many origins */
    TILED_PER_ORIGIN = 8 /* tiles lose to the stream past this much window for each origin */
};

typedef struct recent {
    const bc_sorted_kernels *kernels;
    int64_t order_size;
    int64_t oldest; /* in the ring; its phase is the cycle's */
    double ring[];  /* [period * window], NaN where missing; then the order of each phase */
} recent;

typedef struct narrow_order {
    int64_t count;
    double sorted[];
} narrow_order;

typedef struct wide_order {
    bc_middle middle;
    double store[];
} wide_order;

static int64_t ring_size(const bc_method *method) {
    return method->period * method->window;
}

static int64_t sorted_size(const bc_method *method) {
    return BC_SORTED_SIZE(method->window);
}

static int64_t most_removed(const bc_method *method) {
    return method->window / 2;
}

static int64_t order_size(const bc_method *method) {
    return method->window <= BC_MAX_SORTED
               ? (int64_t)sizeof(narrow_order) + sorted_size(method) * (int64_t)sizeof(double)
               : (int64_t)sizeof(wide_order) +
                     basecast__middle_store_size(method->window, most_removed(method)) *
                         (int64_t)sizeof(double);
}

static void *order_of(const bc_method *method, recent *past, int64_t phase) {
    return (char *)(past->ring + ring_size(method)) + phase * past->order_size;
}

static void rolling_median_resolve(bc_method *method) {
    method->min_history = ring_size(method);
    method->size = bc_cycle_size(method) + (int64_t)sizeof(recent) +
                   ring_size(method) * (int64_t)sizeof(double) +
                   method->period * order_size(method);
}

/* Orders a phase's values afresh from the ring, and sets its level unless it has none. */
static void reorder(const bc_method *method, bc_cycle *cycle, int64_t phase) {
    recent *past = bc_cycle_rest(method, cycle);
    const int64_t window = method->window;
    if (window <= BC_MAX_SORTED) {
        narrow_order *order = order_of(method, past, phase);
        double present[BC_SORTED_SIZE(BC_MAX_SORTED)];
        order->count = basecast__copy_present(past->ring + phase, window, method->period, present);
        past->kernels->sort(present, order->count, order->sorted, sorted_size(method));
        if (order->count > 0) {
            cycle->levels[phase] = bc_sorted_median(order->sorted, order->count);
        }
    } else {
        wide_order *order = order_of(method, past, phase);
        const int64_t count =
            basecast__copy_present(past->ring + phase, window, method->period, order->store);
        basecast__middle_build(&order->middle, order->store, count, window, most_removed(method));
        cycle->levels[phase] =
            basecast__middle_median(&order->middle, order->store, cycle->levels[phase]);
    }
}

static void reorder_all(const bc_method *method, bc_cycle *cycle) {
    for (int64_t phase = 0; phase < method->period; phase++) {
        reorder(method, cycle, phase);
    }
}

static basecast_status rolling_median_open(const bc_method *method, void *state, bc_work *work) {
    recent *past = bc_cycle_rest(method, state);
    basecast__cycle_clear(method, state);
    /* A step on a few vectors waits for the last one, and AVX-512's masks lengthen the wait. */
    const int64_t widest = method->window <= MAX_FOR_AVX2 ? BASECAST_ISA_AVX2 : INT64_MAX;
    past->kernels = BC_KERNELS(basecast__sorteds, bc_min(work->host->instruction_set, widest));
    past->order_size = order_size(method);
    past->oldest = 0;
    for (int64_t i = 0; i < ring_size(method); i++) {
        past->ring[i] = NAN;
    }
    reorder_all(method, state);
    return BASECAST_OK;
}

/* Puts the value in the ring, and returns the one that it replaces. */
static inline double rotate(const bc_method *method, bc_cycle *cycle, double value) {
    recent *past = bc_cycle_rest(method, cycle);
    const double leaving = past->ring[past->oldest];
    past->ring[past->oldest] = value;
    past->oldest = bc_next_phase(past->oldest, ring_size(method));
    cycle->phase = bc_next_phase(cycle->phase, method->period);
    return leaving;
}

/* Apart from rolling_median_step(), which then needs few registers. */
__attribute__((noinline)) static double step_wide(const bc_method *method, bc_cycle *cycle,
                                                  int64_t phase, double leaving, double entering) {
    wide_order *order = order_of(method, bc_cycle_rest(method, cycle), phase);
    if (bc_middle_is_worn(&order->middle)) {
        reorder(method, cycle, phase);
        return cycle->levels[cycle->phase];
    }
    if (!isnan(leaving)) {
        basecast__middle_remove(&order->middle, order->store, leaving);
    }
    if (!isnan(entering)) {
        basecast__middle_add(&order->middle, order->store, entering);
    }
    cycle->levels[phase] =
        basecast__middle_median(&order->middle, order->store, cycle->levels[phase]);
    return cycle->levels[cycle->phase];
}

static double rolling_median_step(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    const int64_t phase = cycle->phase;
    const double leaving = rotate(method, cycle, value);
    if (method->window > BC_MAX_SORTED) {
        return step_wide(method, cycle, phase, leaving, value);
    }
    recent *past = bc_cycle_rest(method, cycle);
    narrow_order *order = order_of(method, past, phase);
    order->count += (isnan(leaving) != 0) - (isnan(value) != 0);
    past->kernels->replace(order->sorted, method->window, isnan(leaving) ? INFINITY : leaving,
                           value);
    if (order->count > 0) {
        cycle->levels[phase] = bc_sorted_median(order->sorted, order->count);
    }
    return cycle->levels[cycle->phase];
}

static void seasonal_median_take(const bc_method *method, void *state, double value) {
    rolling_median_step(method, state, value);
}

BC_BULK_FORMS(seasonal_median, seasonal_median_take, bc_cycle_level, NULL)

/* The count of leading values, in whole rings, that leave no mark on the state: all but the last
 * ring or two, provided that every phase ends with an observed value. */
static int64_t forgotten(const bc_method *method, const double *values, int64_t count) {
    const int64_t ring = ring_size(method);
    if (count < 2 * ring) {
        return 0;
    }
    for (int64_t i = count - method->period; i < count; i++) {
        if (isnan(values[i])) {
            return 0;
        }
    }
    return (count / ring - 1) * ring;
}

static basecast_status rolling_median_advance(const bc_method *method, void *state,
                                              const double *values, int64_t count, bc_work *work) {
    bc_cycle *cycle = state;
    if (count <= method->period + ring_size(method) / REORDER_SHARE) {
        return seasonal_median_advance(method, state, values, count, work);
    }
    for (int64_t i = forgotten(method, values, count); i < count; i++) {
        double *level = &cycle->levels[cycle->phase];
        const double leaving = rotate(method, cycle, values[i]);
        /* If the window ends up empty, its last median was that of this value alone. */
        *level = isnan(leaving) ? *level : leaving + 0.0;
    }
    reorder_all(method, cycle);
    return BASECAST_OK;
}

static void rolling_median_serialize(const bc_method *method, void *state, bc_codec *codec) {
    bc_cycle *cycle = state;
    recent *past = bc_cycle_rest(method, state);
    basecast__cycle_serialize(method, cycle, codec);
    if (codec->is_reading) {
        past->oldest = cycle->phase;
    }
    basecast__codec_values(codec, past->ring + past->oldest, ring_size(method) - past->oldest);
    basecast__codec_values(codec, past->ring, past->oldest);
    if (codec->is_reading && codec->status == BASECAST_OK) {
        reorder_all(method, cycle);
    }
}

/* How many of the first windows the insertion network should take, for the least work in all. */
static int64_t inserted_count(const bc_window_block *block) {
    const int64_t tiled_cost = TILE_STEPS * bc_max(block->length, MIN_TILED);
    int64_t best = 0;
    int64_t best_saving = 0;
    for (int64_t r = 0; r < block->count && block->windows[r] <= BC_MAX_INSERTED; r++) {
        const int64_t window = block->windows[r];
        const int64_t steps = window * bc_min(window - 1, BC_MAX_INSERTED / 2 + 1);
        const int64_t saving = (r + 1) * tiled_cost - steps * block->length;
        if (saving > best_saving) {
            best = r + 1;
            best_saving = saving;
        }
    }
    return best;
}

static basecast_status medians(const bc_window_block *block, bc_work *work) {
    const int64_t isa = work->host->instruction_set;
    bc_window_block part = *block;
    part.count = inserted_count(block);
    if (part.count > 0) {
        BC_TRY(BC_KERNELS(basecast__medians_by_insertion, isa)->medians(&part, work));
    }
    part.windows += part.count;
    part.rows += part.count;
    part.count = block->count - part.count;
    return BC_KERNELS(basecast__medians_by_tiles, isa)->medians(&part, work);
}

static int suits_vectors(const bc_method *method, const bc_span *span) {
    return method->window <= BC_MAX_INSERTED ||
           (method->window <= BC_MAX_TILED &&
            method->window <= TILED_PER_ORIGIN * span->origin_count);
}

static basecast_status rolling_median_sweep(const bc_method *methods, int64_t count,
                                            const bc_span *span, bc_sink *sink, bc_work *work) {
    for (int64_t first = 0, end = 0; first < count; first = end) {
        const int is_vector = suits_vectors(&methods[first], span);
        while (end < count && suits_vectors(&methods[end], span) == is_vector) {
            end++;
        }
        BC_TRY(is_vector ? basecast__sweep_windows(medians, 4, methods + first, end - first, span,
                                                   sink, work)
                         : seasonal_median_sweep(methods + first, end - first, span, sink, work));
    }
    return BASECAST_OK;
}

#define MEDIAN_SLOTS                                                                               \
    .traits = BC_LOCAL, .resolve = rolling_median_resolve, .open = rolling_median_open,            \
    .advance = rolling_median_advance, .skip = basecast__skip_empty_windows,                       \
    .predict = seasonal_median_predict, .serialize = rolling_median_serialize,                     \
    .step = rolling_median_step, .sweep = rolling_median_sweep

const bc_family basecast__rolling_median = {
    .signature = "rolling_median:W",
    .summary = "the median of the last W points",
    MEDIAN_SLOTS,
};

const bc_family basecast__seasonal_median = {
    .signature = "seasonal_median:P:K",
    .summary = "the median of the last K values of the same phase of period P",
    MEDIAN_SLOTS,
};
