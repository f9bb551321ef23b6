/* drift and seasonal_drift: the latest value of the phase, plus the mean growth for each cycle.
 *
 *     growth = (sum over phases of last - first) / (cycles between them)
 *     se = s * sqrt(k * (1 + k / cycles between them)), k cycles after the phase's last value
 *
 * s is the deviation of the changes over one cycle. A change across a hole of g cycles counts as
 * g cycles of growth, and a hole moves the level on by the growth known at that time. */
#include "base/error.h"
#include "base/limits.h"
#include "method/cycle.h"
#include "method/segment.h"
#include "methods/families.h"
#include "methods/simple/expanding.h"
#include "stats/sum.h"

typedef struct phase {
    double last; /* observed */
    double age;  /* cycles since then */
} phase;

typedef struct line {
    double first; /* with period 1, the rise is read from this and the last value */
    bc_sum rise;
    double cycles;
    double changes;
    bc_squares squares;
} line;

static line *line_of(const bc_method *method, const void *state) {
    return bc_cycle_rest(method, state);
}

static phase *phases_of(const bc_method *method, const void *state) {
    return (phase *)(line_of(method, state) + 1);
}

static void resolve(bc_method *method) {
    method->traits = BC_QUANTILES;
    method->min_history = method->period + 1;
    method->size =
        bc_cycle_size(method) + (int64_t)sizeof(line) + method->period * (int64_t)sizeof(phase);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    basecast__cycle_open(method, state);
    *line_of(method, state) = (line){0};
    for (int64_t p = 0; p < method->period; p++) {
        phases_of(method, state)[p] = (phase){NAN, 0};
    }
    return BASECAST_OK;
}

/* NaN until there are two values of one phase. */
static inline double growth(const line *fitted) {
    return bc_sum_value(fitted->rise) / fitted->cycles;
}

/* West's weighted update of the sum of squared deviations. */
static void add_change(line *fitted, double change, double cycles) {
    if (fitted->cycles > 0) {
        const double weight = cycles * fitted->cycles / (cycles + fitted->cycles);
        bc_squares_add(&fitted->squares, (change / cycles - growth(fitted)) * sqrt(weight));
    }
    fitted->changes++;
}

/* Takes one value and returns its phase's level. */
static inline double take(const bc_method *method, line *fitted, phase *at, double value) {
    at->age++;
    if (isnan(value)) {
        return fitted->cycles > 0 ? at->last + at->age * growth(fitted) : at->last;
    }
    if (isnan(at->last)) {
        fitted->first = value;
    } else {
        if (method->with_intervals) {
            add_change(fitted, value - at->last, at->age);
        }
        if (method->period > 1) {
            bc_sum_add(&fitted->rise, value);
            bc_sum_add(&fitted->rise, -at->last);
        } else {
            fitted->rise.high = value - fitted->first;
        }
        fitted->cycles += at->age;
    }
    *at = (phase){value, 0};
    return value;
}

static inline double step(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    line *fitted = line_of(method, state);
    cycle->levels[cycle->phase] =
        take(method, fitted, &phases_of(method, state)[cycle->phase], value);
    cycle->phase = bc_next_phase(cycle->phase, method->period);
    return cycle->levels[cycle->phase] + growth(fitted);
}

static void trace(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes) {
    bc_cycle *cycle = state;
    for (int64_t t = 0; t < count; t++) {
        const int64_t taken = cycle->phase;
        step(method, state, values[t]);
        levels[t] = cycle->levels[taken];
        slopes[t] = growth(line_of(method, state));
    }
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)work;
    int64_t t = 0;
    if (method->period == 1 && !method->with_intervals) {
        /* Only the first and the last observed values matter. */
        phase *only = phases_of(method, state);
        while (t < count && isnan(only->last)) {
            step(method, state, values[t++]);
        }
        int64_t last = count - 1;
        while (last > t && isnan(values[last])) {
            last--;
        }
        if (last > t) {
            only->age += (double)(last - t);
            t = last;
        }
    }
    for (; t < count; t++) {
        step(method, state, values[t]);
    }
    return BASECAST_OK;
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    BC_TRY(basecast__cycle_predict(method, state, first, steps, points, work));
    const double slope = growth(line_of(method, state));
    for (int64_t s = 0; s < steps; s++) {
        const int64_t cycles = (first + s) / method->period + 1;
        points[s] += slope * (double)cycles;
    }
    return BASECAST_OK;
}

static double spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations) {
    const line *fitted = line_of(method, state);
    const int64_t next = ((const bc_cycle *)state)->phase;
    const double deviation = fitted->changes < 2
                                 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                 : bc_squares_root(&fitted->squares, fitted->changes - 1);
    for (int64_t s = 0; s < steps; s++) {
        const int64_t ahead = (first + s) / method->period + 1;
        const phase *at = &phases_of(method, state)[(next + first + s) % method->period];
        const double k = at->age + (double)ahead;
        deviations[s] = deviation * sqrt(k * (1 + k / fitted->cycles));
    }
    return 0;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    line *fitted = line_of(method, state);
    basecast__cycle_serialize(method, state, codec);
    bc_codec_number(codec, &fitted->first);
    bc_sum_serialize(codec, &fitted->rise);
    bc_codec_number(codec, &fitted->cycles);
    bc_codec_number(codec, &fitted->changes);
    bc_squares_serialize(codec, &fitted->squares);
    for (int64_t p = 0; p < method->period; p++) {
        bc_codec_number(codec, &phases_of(method, state)[p].last);
        bc_codec_number(codec, &phases_of(method, state)[p].age);
    }
}

static basecast_status sweep(const bc_method *methods, int64_t count, const bc_span *span,
                             bc_sink *sink, bc_work *work) {
    const bc_expanding_kernels *kernels =
        BC_KERNELS(basecast__expandings, work->host->instruction_set);
    for (const bc_method *method = methods; method < methods + count; method++) {
        BC_TRY(method->period > 1 ? basecast__sweep_by_tracing(method, 1, span, sink, work)
                                  : kernels->drift(method, span, sink));
    }
    return BASECAST_OK;
}

/* The values of one phase. With none observed, all is 0 but `age`. */
typedef struct stretch {
    double observed;
    double lead, cycles, age; /* before the first observed value, from it to the last, and since */
    double first, last;
    double earlier_last,
        earlier_cycles; /* as they stood before the latest value, if it is not the first */
    bc_squares squares; /* about the phase's own growth */
} stretch;

static void start(const bc_method *method, double value, void *digest) {
    (void)method;
    *(stretch *)digest =
        isnan(value)
            ? (stretch){.age = 1}
            : (stretch){.observed = 1, .first = value, .last = value, .earlier_last = value};
}

static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    const stretch *a = earlier, *b = later;
    stretch *all = both;
    const double age = a->age;
    if (b->observed == 0) {
        *all = *a;
        if (b->age > 0) {
            all->age = age + b->age;
            all->earlier_last = a->last;
            all->earlier_cycles = a->cycles;
        }
        return;
    }
    if (a->observed == 0) {
        *all = *b;
        all->lead += age;
        return;
    }
    const double across = age + 1 + b->lead;
    const double before = a->cycles + across;
    if (method->with_intervals) {
        all->squares = a->squares;
        basecast__squares_join(
            &all->squares, &b->squares,
            basecast__pooling(a->last - a->first, a->cycles, b->first - a->last, across));
        basecast__squares_join(
            &all->squares, NULL,
            basecast__pooling(b->first - a->first, before, b->last - b->first, b->cycles));
    }
    const int is_latest_alone = b->observed == 1 && b->age == 0;
    all->earlier_last = is_latest_alone ? a->last : b->earlier_last;
    all->earlier_cycles = is_latest_alone ? a->cycles : before + b->earlier_cycles;
    all->observed = a->observed + b->observed;
    all->lead = a->lead;
    all->cycles = before + b->cycles;
    all->age = b->age;
    all->first = a->first;
    all->last = b->last;
}

static void adopt(const bc_method *method, const void *digests, int64_t next, int64_t reach,
                  void *state) {
    const stretch *stretches = digests;
    bc_cycle *cycle = state;
    line *all = line_of(method, state);
    *all = (line){0};
    double rise = 0, cycles = 0;
    double earlier_rise = 0, earlier_cycles = 0; /* before the latest cycle */
    for (const stretch *of = stretches; of < stretches + method->period; of++) {
        if (method->with_intervals && of->observed > 0) {
            basecast__squares_join(
                &all->squares, &of->squares,
                basecast__pooling(rise, cycles, of->last - of->first, of->cycles));
            all->changes += of->observed - 1;
        }
        rise += of->last - of->first;
        cycles += of->cycles;
        earlier_rise += of->earlier_last - of->first;
        earlier_cycles += of->earlier_cycles;
    }
    all->rise.high = rise;
    all->cycles = cycles;
    cycle->phase = next;
    for (int64_t s = bc_min(reach, method->period); s > 0; s--) {
        const stretch *of = &stretches[next];
        const double last = of->observed == 0 ? NAN : of->last;
        earlier_rise += of->last - of->earlier_last;
        earlier_cycles += of->cycles - of->earlier_cycles;
        cycle->levels[next] = of->age > 0 && earlier_cycles > 0
                                  ? last + of->age * (earlier_rise / earlier_cycles)
                                  : last;
        phases_of(method, state)[next] = (phase){last, of->age};
        next = bc_next_phase(next, method->period);
    }
}

static bc_segment_ops digesting(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(stretch), start, join, adopt};
}

#define DRIFT_SLOTS                                                                                \
    .resolve = resolve, .open = open_state, .advance = advance, .predict = predict,                \
    .spread = spread, .serialize = serialize, .step = step, .trace = trace, .has_slope = 1,        \
    .sweep = sweep, .digesting = digesting

const bc_family basecast__drift = {
    .signature = "drift", .summary = "the line from the first value to the last", DRIFT_SLOTS};
const bc_family basecast__seasonal_drift = {.signature = "seasonal_drift",
                                            .summary =
                                                "the value one season ago, plus the mean growth",
                                            .takes_period = 1,
                                            DRIFT_SLOTS};
