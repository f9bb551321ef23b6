/* drift and seasonal_drift: the latest value of the phase, plus the mean growth for each cycle.
 *
 *     growth = (sum over phases of last - first) / (cycles between them)
 *     se = s * sqrt(k * (1 + k / cycles between them)), k cycles after the phase's last value
 *
 * s is the deviation of the changes over one cycle. A change across a hole of g cycles counts as
 * g cycles of growth, and a hole moves the level on by the growth known at that time. */
#include "method/bulk.h"
#include "method/cycle.h"
#include "method/segment.h"
#include "methods/simple/expanding.h"
#include "stats/scan.h"

/* The state is a cycle, a drift_line, and a drift_phase for each phase. */
typedef struct drift_line {
    double first; /* with period 1, the rise is read from this and the last value */
    bc_sum rise;
    double cycles;
    double changes;
    bc_squares squares;
} drift_line;

typedef struct drift_phase {
    double last; /* observed */
    double age;  /* cycles since then */
} drift_phase;

static drift_line *line_of(const bc_method *method, const void *state) {
    return bc_cycle_rest(method, state);
}

static drift_phase *phases_of(const bc_method *method, const void *state) {
    return (drift_phase *)(line_of(method, state) + 1);
}

static void drift_resolve(bc_method *method) {
    method->min_history = method->period + 1;
    method->size = bc_cycle_size(method) + (int64_t)sizeof(drift_line) +
                   method->period * (int64_t)sizeof(drift_phase);
}

static basecast_status drift_open(const bc_method *method, void *state, bc_work *work) {
    basecast__cycle_open(method, state, work);
    for (int64_t p = 0; p < method->period; p++) {
        phases_of(method, state)[p].last = NAN;
    }
    return BASECAST_OK;
}

static inline double drift_slope(const bc_method *method, const void *state) {
    const drift_line *line = line_of(method, state);
    return line->cycles == 0 ? NAN : bc_sum_value(line->rise) / line->cycles;
}

static inline void drift_take(const bc_method *method, void *state, double value) {
    bc_cycle *cycle = state;
    drift_line *line = line_of(method, state);
    drift_phase *phase = &phases_of(method, state)[cycle->phase];
    double *level = &cycle->levels[cycle->phase];
    cycle->phase = bc_next_phase(cycle->phase, method->period);
    phase->age++;
    if (isnan(value)) {
        *level =
            line->cycles > 0 ? phase->last + phase->age * drift_slope(method, state) : phase->last;
        return;
    }
    if (isnan(phase->last)) {
        line->first = value;
    } else {
        if (method->with_intervals) {
            bc_squares_add(&line->squares, bc_pooling(value - phase->last, phase->age,
                                                      bc_sum_value(line->rise), line->cycles));
            line->changes++;
        }
        if (method->period > 1) {
            bc_sum_add(&line->rise, value);
            bc_sum_add(&line->rise, -phase->last);
        } else {
            line->rise.high = value - line->first;
        }
        line->cycles += phase->age;
    }
    *phase = (drift_phase){value, 0};
    *level = value;
}

static int64_t drift_skip(const bc_method *method, void *state, int64_t count) {
    /* A whole cycle is left to `advance`, which sets each level from its age. */
    const int64_t cycles = bc_max(count / method->period - 1, 0);
    for (int64_t p = 0; p < method->period; p++) {
        phases_of(method, state)[p].age += (double)cycles;
    }
    return count - cycles * method->period;
}

BC_BULK_FORMS(drift, drift_take, bc_cycle_level, drift_slope)

/* Without holes or intervals, only the first and the last value of each phase matter. */
static basecast_status drift_advance_by_cycles(const bc_method *method, void *state,
                                               const double *values, int64_t count, bc_work *work) {
    const int64_t period = method->period;
    if (period == 1 || count < 2 * period || method->with_intervals ||
        bc_scan_values(work->host, values, count).missing > 0) {
        return drift_advance(method, state, values, count, work);
    }
    bc_cycle *cycle = state;
    drift_line line = *line_of(method, state);
    const int64_t whole = count / period, rest = count % period;
    for (int64_t i = 0, p = cycle->phase; i < period; i++, p = bc_next_phase(p, period)) {
        drift_phase *phase = &phases_of(method, state)[p];
        const int64_t more = whole - (i >= rest);
        const double last = values[i + more * period];
        const int is_new = isnan(phase->last);
        line.first = is_new ? values[i] : line.first;
        bc_sum_add(&line.rise, last);
        bc_sum_add(&line.rise, is_new ? -values[i] : -phase->last);
        line.cycles += (double)more + (is_new ? 0 : phase->age + 1);
        *phase = (drift_phase){last, 0};
        cycle->levels[p] = last;
    }
    *line_of(method, state) = line;
    cycle->phase = (cycle->phase + rest) % period;
    return BASECAST_OK;
}

static double drift_standard_errors(const bc_method *method, const void *state, int64_t first,
                                    int64_t steps, double *deviations) {
    const drift_line *line = line_of(method, state);
    const double deviation = line->changes < 2 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                               : bc_squares_root(&line->squares, line->changes - 1);
    for (bc_lead lead = bc_lead_at(method, first); steps > 0;
         steps--, bc_lead_next(method, &lead)) {
        const double k = phases_of(method, state)[bc_phase_ahead(method, state, lead.ahead)].age +
                         (double)lead.cycles;
        *deviations++ = deviation * sqrt(k * (1 + k / line->cycles));
    }
    return 0;
}

static void drift_serialize(const bc_method *method, void *state, bc_codec *codec) {
    basecast__cycle_serialize(method, state, codec);
    basecast__codec_numbers(codec, bc_cycle_rest(method, state),
                            (method->size - bc_cycle_size(method)) / (int64_t)sizeof(double));
}

static basecast_status drift_sweep_in_lanes(const bc_method *methods, int64_t count,
                                            const bc_span *span, bc_sink *sink, bc_work *work) {
    if (count > 1 || methods->period > 1) {
        return drift_sweep(methods, count, span, sink, work);
    }
    return BC_KERNELS(basecast__expandings, work->host->instruction_set)
        ->drift(methods, span, sink);
}

/* For a training window: a segment of one phase. With none observed, all is 0 but `age`. */
typedef struct drift_segment {
    double observed;
    double lead, cycles, age; /* before the first observed value, from it to the last, and since */
    double first, last;
    double earlier_last,
        earlier_cycles; /* as they stood before the latest value, if it is not the first */
    bc_squares squares; /* about the phase's own growth */
} drift_segment;

static void drift_start(const bc_method *method, double value, void *segment) {
    (void)method;
    *(drift_segment *)segment =
        isnan(value)
            ? (drift_segment){.age = 1}
            : (drift_segment){.observed = 1, .first = value, .last = value, .earlier_last = value};
}

static void drift_join(const bc_method *method, const void *earlier, const void *later,
                       void *both) {
    const drift_segment *a = earlier, *b = later;
    drift_segment *all = both;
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
        bc_squares_join(&all->squares, &b->squares,
                        bc_pooling(a->last - a->first, a->cycles, b->first - a->last, across));
        bc_squares_join(&all->squares, NULL,
                        bc_pooling(b->first - a->first, before, b->last - b->first, b->cycles));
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

static void drift_adopt(const bc_method *method, const void *segments, int64_t next, int64_t reach,
                        void *state) {
    const drift_segment *phases = segments;
    bc_cycle *cycle = state;
    drift_line *all = line_of(method, state);
    *all = (drift_line){0};
    double rise = 0, cycles = 0;
    double earlier_rise = 0, earlier_cycles = 0; /* before the latest cycle */
    for (const drift_segment *of = phases; of < phases + method->period; of++) {
        if (method->with_intervals && of->observed > 0) {
            bc_squares_join(&all->squares, &of->squares,
                            bc_pooling(rise, cycles, of->last - of->first, of->cycles));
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
        const drift_segment *of = &phases[next];
        const double last = of->observed == 0 ? NAN : of->last;
        earlier_rise += of->last - of->earlier_last;
        earlier_cycles += of->cycles - of->earlier_cycles;
        cycle->levels[next] = of->age > 0 && earlier_cycles > 0
                                  ? last + of->age * (earlier_rise / earlier_cycles)
                                  : last;
        phases_of(method, state)[next] = (drift_phase){last, of->age};
        next = bc_next_phase(next, method->period);
    }
}

static bc_segment_ops drift_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(drift_segment), drift_start, drift_join, drift_adopt};
}

#define DRIFT_SLOTS                                                                                \
    .traits = BC_QUANTILES, .resolve = drift_resolve, .open = drift_open,                          \
    .advance = drift_advance_by_cycles, .skip = drift_skip, .predict = drift_predict,              \
    .standard_errors = drift_standard_errors, .serialize = drift_serialize, .step = drift_step,    \
    .sweep = drift_sweep_in_lanes, .segments = drift_segments

const bc_family basecast__drift = {
    .signature = "drift", .summary = "the line from the first value to the last", DRIFT_SLOTS};
const bc_family basecast__seasonal_drift = {.signature = "seasonal_drift",
                                            .summary =
                                                "the value one season ago, plus the mean growth",
                                            .takes_period = 1,
                                            DRIFT_SLOTS};
