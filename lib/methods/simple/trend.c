/* trend: the least-squares line through the observed values, at their true times.
 *
 * At time t, se = s * sqrt(1 + 1 / n + (t - mean time)^2 / Stt) with Student's t on n - 2 degrees
 * of freedom. The sums are kept about their means, and s comes from recursive residuals, so
 * nothing cancels. */
#include "base/error.h"
#include "method/segment.h"
#include "methods/families.h"
#include "stats/sum.h"

typedef struct line {
    double seen; /* which is the next value's time */
    double observed;
    double mean_time;
    double mean_value;
    bc_sum times;
    bc_sum values;
    bc_sum time_squares; /* Stt */
    bc_sum products;     /* Sty */
    bc_squares residuals;
} line;

static void resolve(bc_method *method) {
    method->traits = BC_QUANTILES;
    method->min_history = 2;
    method->size = sizeof(line);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    (void)method, (void)work;
    *(line *)state = (line){0};
    return BASECAST_OK;
}

/* NaN until two values are observed. */
static inline double slope_of(const line *fitted) {
    return bc_sum_value(fitted->products) / bc_sum_value(fitted->time_squares);
}

static inline double value_at(const line *fitted, double time) {
    return fitted->mean_value + slope_of(fitted) * (time - fitted->mean_time);
}

/* A forecast's standard error at `time`, in units of s. */
static double widening(const line *fitted, double time) {
    const double distance = time - fitted->mean_time;
    return sqrt(1 + 1 / fitted->observed +
                distance * distance / bc_sum_value(fitted->time_squares));
}

static inline void take(line *fitted, double value, int with_intervals) {
    const double time = fitted->seen++;
    if (isnan(value)) {
        return;
    }
    if (with_intervals && fitted->observed >= 2) {
        bc_squares_add(&fitted->residuals,
                       (value - value_at(fitted, time)) / widening(fitted, time));
    }
    const double distance = time - fitted->mean_time;
    fitted->observed++;
    bc_sum_add(&fitted->times, time);
    bc_sum_add(&fitted->values, value);
    fitted->mean_time = bc_sum_value(fitted->times) / fitted->observed;
    fitted->mean_value = bc_sum_value(fitted->values) / fitted->observed;
    bc_sum_add(&fitted->time_squares, distance * (time - fitted->mean_time));
    bc_sum_add(&fitted->products, distance * (value - fitted->mean_value));
}

/* With no rows, it only advances. */
static void trace(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes) {
    const int with_intervals = method->with_intervals;
    line fitted = *(line *)state;
    for (int64_t t = 0; t < count; t++) {
        take(&fitted, values[t], with_intervals);
        if (levels != NULL) {
            const double slope = slope_of(&fitted);
            levels[t] = value_at(&fitted, fitted.seen - 1);
            slopes[t] = slope;
        }
    }
    *(line *)state = fitted;
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)work;
    trace(method, state, values, count, NULL, NULL);
    return BASECAST_OK;
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    (void)method, (void)work;
    const line fitted = *(line *)state;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = value_at(&fitted, fitted.seen + (double)(first + s));
    }
    return BASECAST_OK;
}

static double spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                     double *deviations) {
    (void)method;
    const line *fitted = state;
    const double freedom = fitted->observed - 2;
    const double deviation = freedom < 1 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                         : bc_squares_root(&fitted->residuals, freedom);
    for (int64_t s = 0; s < steps; s++) {
        const double time = fitted->seen + (double)(first + s);
        deviations[s] = freedom < 1 ? deviation : deviation * widening(fitted, time);
    }
    return freedom;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method;
    line *fitted = state;
    bc_codec_number(codec, &fitted->seen);
    bc_codec_number(codec, &fitted->observed);
    bc_codec_number(codec, &fitted->mean_time);
    bc_codec_number(codec, &fitted->mean_value);
    bc_sum_serialize(codec, &fitted->times);
    bc_sum_serialize(codec, &fitted->values);
    bc_sum_serialize(codec, &fitted->time_squares);
    bc_sum_serialize(codec, &fitted->products);
    bc_squares_serialize(codec, &fitted->residuals);
}

/* The state is its own digest. */
static void start(const bc_method *method, double value, void *digest) {
    (void)method;
    const double taken = isnan(value) ? 0 : value;
    *(line *)digest =
        (line){.seen = 1, .observed = !isnan(value), .mean_value = taken, .values = {taken, 0}};
}

/* The slope of both is a weighted mean of three: each one's own, and that between their centres. */
static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    const line *a = earlier, *b = later;
    line *all = both;
    const double shift = a->seen;
    const double observed = a->observed + b->observed;
    const double distance = shift + b->mean_time - a->mean_time;
    const double rise = b->mean_value - a->mean_value;
    const double pairs = a->observed * b->observed;
    if (all != a) {
        *all = *a;
    }
    all->seen = shift + b->seen;
    if (b->observed == 0) {
        return;
    }
    const double lever = pairs / observed * distance;
    if (method->with_intervals) {
        const double sty = bc_sum_value(a->products), stt = bc_sum_value(a->time_squares);
        const double later_sty = bc_sum_value(b->products),
                     later_stt = bc_sum_value(b->time_squares);
        basecast__squares_join(&all->residuals, &b->residuals,
                               basecast__pooling(sty, stt, later_sty, later_stt));
        basecast__squares_join(
            &all->residuals, NULL,
            basecast__pooling(sty + later_sty, stt + later_stt, lever * rise, lever * distance));
    }
    bc_sum_add(&all->time_squares, lever * distance);
    bc_sum_add(&all->products, lever * rise);
    bc_sum_merge(&all->time_squares, b->time_squares);
    bc_sum_merge(&all->products, b->products);
    bc_sum_merge(&all->values, b->values);
    all->times.high += b->times.high + shift * b->observed; /* exact in any window */
    all->observed = observed;
    all->mean_time = all->times.high / observed;
    all->mean_value = bc_sum_value(all->values) / observed;
}

static bc_segment_ops digesting(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(line), start, join, NULL};
}

const bc_family basecast__trend = {.signature = "trend",
                                   .summary = "the least-squares line through all the history",
                                   .resolve = resolve,
                                   .open = open_state,
                                   .advance = advance,
                                   .predict = predict,
                                   .spread = spread,
                                   .serialize = serialize,
                                   .trace = trace,
                                   .has_slope = 1,
                                   .sweep = basecast__sweep_by_tracing,
                                   .digesting = digesting};
