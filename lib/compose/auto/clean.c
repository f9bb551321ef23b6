#include "compose/auto/clean.h"

enum { MAX_SPIKE_WIDTH = 6 };

/* In typical changes: how far out a spike is, and how far out it is left. */
#define SPIKE_DISTANCE 8
#define SPIKE_REMAINDER 2

/* The mean size of the changes over `lag` steps, without those above `limit`. It is infinite if
 * there are too few, or if those above the limit are too common to be accidents. */
static double mean_change(const double *values, int64_t count, int64_t lag, double limit,
                          double *largest) {
    double sum = 0, pairs = 0, above = 0, top = 0;
    for (int64_t t = lag; t < count; t++) {
        const double size = fabs(values[t] - values[t - lag]);
        sum += size <= limit ? size : 0;
        pairs += size <= limit;
        above += size > limit;
        top = size > top ? size : top;
    }
    *largest = top;
    return pairs >= 8 && above <= 4 * MAX_SPIKE_WIDTH + pairs / 16 ? sum / pairs : INFINITY;
}

/* The observed value nearest to `t` in one direction, within a few steps; else NaN. */
static double neighbour(const double *values, int64_t count, int64_t t, int64_t step) {
    for (int64_t at = t + step, tries = 0; at >= 0 && at < count && tries < 8;
         at += step, tries++) {
        if (!isnan(values[at])) {
            return values[at];
        }
    }
    return NAN;
}

/* Of the values that a spike at `t` could end at, the one that is nearest to `before`. */
static double after_spike(const double *values, int64_t count, int64_t t, double before) {
    double after = neighbour(values, count, t, 1);
    for (int64_t at = t + 2; at < count && at <= t + MAX_SPIKE_WIDTH; at++) {
        after = fabs(values[at] - before) < fabs(after - before) ? values[at] : after;
    }
    return after;
}

int basecast__draw_in_spikes(double *values, int64_t count, const bc_periods *cycles) {
    const int64_t period = cycles->lengths[0];
    const int64_t lag = count >= 2 * period ? period : 1;
    double largest = 0;
    const double rough = mean_change(values, count, lag, INFINITY, &largest);
    if (!(largest > 4 * rough)) {
        return 0;
    }
    const double typical = mean_change(values, count, lag, 4 * rough, &largest);
    /* A phase that was seen once may be the season's peak, if the trial can tell. */
    const int has_trial_cycle = count > period + 1 + period / 2;
    int has_spike = 0;
    const double distance = SPIKE_DISTANCE * typical;
    for (int64_t t = 1; t < count - 1; t++) {
        if (!(fabs(values[t] - values[t < lag ? t + lag : t - lag]) <= distance) &&
            !isnan(values[t]) && !(has_trial_cycle && t < period && t + period >= count)) {
            const double before = neighbour(values, count, t, -1);
            const double after = after_spike(values, count, t, before);
            double low = fmin(before, after), high = fmax(before, after);
            for (int c = 0; c < 2 * BC_MAX_CYCLES; c++) {
                const int64_t step = cycles->lengths[c / 2] * (c % 2 ? 1 : -1);
                const double other = step * step <= 1 ? NAN : neighbour(values, count, t, step);
                low = fmin(low, other);
                high = fmax(high, other);
            }
            /* A series that grows has larger changes at its end than are typical of the whole. */
            const double far = fmax(distance, 2 * fabs(after - before));
            if (!isnan(before + after) && (values[t] > high + far || values[t] < low - far)) {
                has_spike = 1;
                const double lowest = low - SPIKE_REMAINDER * typical;
                values[t] = bc_clamp(values[t], low >= 0 && lowest <= 0 ? low : lowest,
                                     high + SPIKE_REMAINDER * typical);
            }
        }
    }
    return has_spike;
}
