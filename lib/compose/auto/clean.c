#include "compose/auto/clean.h"

enum { DEMANDS_FOR_A_LAUNCH = 3 };

/* A run of zeros is no accident if its chance is below these. */
#define LAUNCH_CHANCE 1e-5
#define CLOSURE_CHANCE 0.02

/* In typical changes: how far out a spike is, and how far out it is left. */
#define SPIKE_DISTANCE 8
#define SPIKE_REMAINDER 2

int64_t basecast__launch(const double *values, int64_t count) {
    int64_t start = 0;
    double zeros = 0, observed = 0, demands = 0;
    for (; start < count && !(fabs(values[start]) > 0); start++) {
        zeros += values[start] == 0;
    }
    for (int64_t t = start; zeros > 0 && t < count; t++) {
        observed += !isnan(values[t]);
        demands += fabs(values[t]) > 0;
    }
    return demands >= DEMANDS_FOR_A_LAUNCH && pow(1 - demands / observed, zeros) < LAUNCH_CHANCE
               ? start
               : 0;
}

int basecast__close_phases(double *values, int64_t count, int64_t period, double *is_open) {
    /* At first `is_open` holds minus the count of zeros of a phase that has nothing else. */
    double zeros = 0, observed = 0, phases = 0; /* in the other phases */
    for (int64_t phase = 0; phase < period; phase++) {
        int64_t own_zeros = 0, own = 0;
        for (int64_t t = phase; t < count; t += period) {
            own_zeros += values[t] == 0;
            own += !isnan(values[t]);
        }
        is_open[phase] = own_zeros == own ? (double)-own : 1;
        zeros += own_zeros == own ? 0 : (double)own_zeros;
        observed += own_zeros == own ? 0 : (double)own;
        phases += own_zeros < own;
    }
    /* One value of each of those phases is no evidence, as it was bound not to be zero. */
    const double share = phases > 0 ? (zeros + 0.5) / (observed - phases + 1) : 1;
    for (int64_t phase = 0; phase < period; phase++) {
        const double run = -is_open[phase];
        is_open[phase] = !(run >= 2 && pow(share, run) < CLOSURE_CHANCE);
        zeros += run > 0 ? run * is_open[phase] : 0;
        observed += run > 0 ? run * is_open[phase] : 0;
        for (int64_t t = phase; is_open[phase] == 0 && t < count; t += period) {
            values[t] = NAN;
        }
    }
    return 4 * zeros >= observed;
}

/* The mean size of the changes over `lag` steps, without those above `limit`. */
static double mean_change(const double *values, int64_t count, int64_t lag, double limit,
                          double *largest) {
    double sum = 0, pairs = 0, top = 0;
    for (int64_t t = lag; t < count; t++) {
        const double size = fabs(values[t] - values[t - lag]);
        sum += size <= limit ? size : 0;
        pairs += size <= limit;
        top = size > top ? size : top;
    }
    *largest = top;
    return pairs >= 8 ? sum / pairs : INFINITY;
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

int basecast__draw_in_spikes(double *values, int64_t count, const bc_periods *cycles) {
    const int64_t period = cycles->lengths[0];
    const int64_t lag = count >= 2 * period ? period : 1;
    double largest = 0;
    const double rough = mean_change(values, count, lag, INFINITY, &largest);
    if (!(largest > 4 * rough)) {
        return 0;
    }
    const double typical = mean_change(values, count, lag, 4 * rough, &largest);
    int has_spike = 0;
    const double distance = SPIKE_DISTANCE * typical;
    for (int64_t t = 1; t < count - 1; t++) {
        if (!(fabs(values[t] - values[t < lag ? t + lag : t - lag]) <= distance) &&
            !isnan(values[t])) {
            const double before = neighbour(values, count, t, -1);
            const double after = neighbour(values, count, t, 1);
            double low = fmin(before, after), high = fmax(before, after);
            for (int c = 0; c < 2 * BC_MAX_CYCLES; c++) {
                const int64_t step = cycles->lengths[c / 2] * (c % 2 ? 1 : -1);
                const double other = step == 0 ? NAN : neighbour(values, count, t, step);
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
