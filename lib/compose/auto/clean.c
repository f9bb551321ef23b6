#include "compose/auto/clean.h"

#include "stats/moments.h"

enum { MAX_SPIKE_WIDTH = 32 };

/* In typical changes: how far out a spike is, and how far out its points are left in all. */
#define SPIKE_DISTANCE 8
#define SPIKE_REMAINDER 2

/* The mean size of the changes that were `kept` of `all`. It is infinite if there are too few, or
 * if the others are too common to be accidents. */
static double mean_change(bc_series_moments kept, bc_series_moments all) {
    return kept.count >= 8 && all.count - kept.count <= MAX_SPIKE_WIDTH + kept.count / 16
               ? kept.sizes / kept.count
               : INFINITY;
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

/* Where the series is first over halfway back from `values[start]` to `before`. If that takes too
 * long, the spike is one point wide. */
static int64_t spike_end(const double *values, int64_t count, int64_t start, double before) {
    const int64_t last = bc_min(start + bc_min(MAX_SPIKE_WIDTH, count / 5), count - 1);
    const double jump = values[start] - before;
    for (int64_t t = start + 1; t <= last; t++) {
        if (2 * (values[t] - before) * jump < jump * jump) {
            return t;
        }
    }
    return start + 1;
}

/* Draws in the run that starts at `start`, as far as it is a spike. Returns whether it is one. */
static int draw_in_run(double *values, int64_t count, const bc_periods *cycles, int64_t start,
                       double typical) {
    const double before = neighbour(values, count, start, -1);
    const int64_t end = spike_end(values, count, start, before);
    const double after = neighbour(values, count, end - 1, 1);
    /* A series that grows has larger changes at its end than are typical of the whole. */
    const double far = fmax(SPIKE_DISTANCE * typical, 2 * fabs(after - before));
    const double remainder = SPIKE_REMAINDER * typical / (double)(end - start);
    for (int64_t t = start; t < end; t++) {
        double low = fmin(before, after), high = fmax(before, after);
        for (int c = 0; c < BC_MAX_CYCLES && cycles->lengths[c] > 1; c++) {
            const int64_t step = cycles->lengths[c];
            const double earlier = neighbour(values, count, start + (t - start) % step, -step);
            const double later = neighbour(values, count, end - 1 - (end - 1 - t) % step, step);
            low = fmin(low, fmin(earlier, later));
            high = fmax(high, fmax(earlier, later));
        }
        if (!isnan(before + after) && (values[t] > high + far || values[t] < low - far)) {
            const double lowest = low - remainder;
            values[t] =
                bc_clamp(values[t], low >= 0 && lowest <= 0 ? low : lowest, high + remainder);
        } else if (t == start) {
            return 0;
        }
    }
    return 1;
}

int basecast__draw_in_spikes(double *values, int64_t count, const bc_periods *cycles,
                             const basecast_host *host) {
    const int64_t period = cycles->lengths[0];
    const int64_t lag = count >= 2 * period ? period : 1;
    const bc_series_moments all = bc_moments_between(host, values + lag, values, count - lag);
    const double rough = mean_change(all, all);
    if (!(all.high > 4 * rough || all.low < -4 * rough)) {
        return 0;
    }
    const double typical =
        mean_change(bc_moments_within(host, values + lag, values, count - lag, 0, 4 * rough), all);
    /* A phase that was seen once may be the season's peak, if the trial can tell. */
    const int has_trial_cycle = count > period + 1 + period / 2;
    int has_spike = 0;
    const double distance = SPIKE_DISTANCE * typical;
    for (int64_t t = 1; t < count - 1; t++) {
        if (!(fabs(values[t] - values[t < lag ? t + lag : t - lag]) <= distance) &&
            !isnan(values[t]) && !(has_trial_cycle && t < period && t + period >= count)) {
            has_spike |= draw_in_run(values, count, cycles, t, typical);
        }
    }
    return has_spike;
}
