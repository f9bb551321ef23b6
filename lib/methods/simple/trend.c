/* trend: the least-squares line through the observed values, at their true times.
 *
 * At time t, se = s * sqrt(1 + 1 / n + (t - mean time)^2 / Stt) with Student's t on n - 2 degrees
 * of freedom. The sums are kept about their means, so nothing cancels. */
#include "method/bulk.h"
#include "method/segment.h"

/* It is also the state of a segment, so taking a value is joining a segment of one. */
typedef struct trend_state {
    double seen; /* which is the next value's time */
    double observed;
    double mean_time;
    double mean_value;
    bc_sum times;
    bc_sum values;
    bc_sum time_squares;  /* Stt */
    bc_sum products;      /* Sty */
    bc_squares residuals; /* kept only for intervals */
} trend_state;

static inline void trend_start(const bc_method *method, double value, void *segment) {
    (void)method;
    const double taken = isnan(value) ? 0 : value;
    *(trend_state *)segment = (trend_state){
        .seen = 1, .observed = !isnan(value), .mean_value = taken, .values = {taken, 0}};
}

/* The slope of both is a weighted mean of three: each one's own, and that between their centres. */
BC_TEMPLATE void trend_add(const bc_method *method, trend_state *all, const trend_state *more) {
    const double shift = all->seen;
    all->seen += more->seen;
    if (more->observed == 0) {
        return;
    }
    const double observed = all->observed + more->observed;
    const double distance = shift + more->mean_time - all->mean_time;
    const double rise = more->mean_value - all->mean_value;
    const double lever = all->observed * more->observed / observed * distance;
    if (method->with_intervals) {
        const double sty = bc_sum_value(all->products), stt = bc_sum_value(all->time_squares);
        const double more_sty = bc_sum_value(more->products),
                     more_stt = bc_sum_value(more->time_squares);
        bc_squares_join(&all->residuals, &more->residuals,
                        bc_pooling(sty, stt, more_sty, more_stt));
        bc_squares_add(&all->residuals,
                       bc_pooling(sty + more_sty, stt + more_stt, lever * rise, lever * distance));
    }
    bc_sum_add(&all->time_squares, lever * distance);
    bc_sum_add(&all->products, lever * rise);
    if (more->observed > 1) {
        bc_sum_merge(&all->time_squares, more->time_squares);
        bc_sum_merge(&all->products, more->products);
    }
    bc_sum_merge(&all->values, more->values);
    bc_sum_add(&all->times, bc_sum_value(more->times) + shift * more->observed);
    all->observed = observed;
    all->mean_time = bc_sum_value(all->times) / observed;
    all->mean_value = bc_sum_value(all->values) / observed;
}

static void trend_join(const bc_method *method, const void *earlier, const void *later,
                       void *both) {
    if (both != earlier) {
        *(trend_state *)both = *(const trend_state *)earlier;
    }
    trend_add(method, both, later);
}

BC_TEMPLATE void trend_take(const bc_method *method, void *state, double value) {
    trend_state one;
    trend_start(method, value, &one);
    trend_add(method, state, &one);
}

static inline double trend_slope(const bc_method *method, const void *state) {
    (void)method;
    const trend_state *line = state;
    return line->observed < 2 ? NAN
                              : bc_sum_value(line->products) / bc_sum_value(line->time_squares);
}

/* The line at the time of the last value. */
static inline double trend_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)ahead;
    const trend_state *line = state;
    return line->mean_value + trend_slope(method, state) * (line->seen - 1 - line->mean_time);
}

static int64_t trend_skip(const bc_method *method, void *state, int64_t count) {
    (void)method;
    ((trend_state *)state)->seen += (double)count;
    return 0;
}

BC_BULK_FORMS_OF_STRUCT(trend, trend_state, trend_take, trend_level, trend_slope)

static double trend_standard_errors(const bc_method *method, const void *state, int64_t first,
                                    int64_t steps, double *deviations) {
    (void)method;
    const trend_state line = *(const trend_state *)state;
    const double freedom = line.observed - 2;
    if (freedom < 1) {
        bc_repeat_forecast(bc_undefined(BASECAST_TOO_FEW_POINTS), steps, deviations);
        return 0;
    }
    const double deviation = bc_squares_root(&line.residuals, freedom);
    for (int32_t s = 0; s < (int32_t)steps; s++) {
        const double distance = line.seen + (double)first + s - line.mean_time;
        deviations[s] = deviation * sqrt(1 + 1 / line.observed +
                                         distance * distance / bc_sum_value(line.time_squares));
    }
    return freedom;
}

static bc_segment_ops trend_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(trend_state), trend_start, trend_join, NULL};
}

const bc_family basecast__trend = {
    .signature = "trend",
    .summary = "the least-squares line through all the history",
    .traits = BC_QUANTILES,
    .min_history = 2,
    .size = sizeof(trend_state),
    BC_BULK_SLOTS(trend),
    .skip = trend_skip,
    .standard_errors = trend_standard_errors,
    .segments = trend_segments,
};
