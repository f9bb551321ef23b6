#include "compose/auto/zeros.h"

enum {
    DEMANDS_FOR_A_LAUNCH = 3,
    MAX_OUTAGES = 3, /* more are a habit of the series */
    PAIRS_FOR_A_PATTERN = 8,
    VALUES_FOR_A_COMEBACK = 8,
    ZEROS_FOR_A_SWITCH = 3
};

/* Zeros in a row, and in one phase, are no accident if their chance is below these. */
#define RUN_CHANCE 1e-5
#define CLOSURE_CHANCE 0.02

/* Of the values that are not hidden. */
typedef struct zero_count {
    double zeros, observed;
} zero_count;

static int has_many_zeros(zero_count left) {
    return 4 * left.zeros >= left.observed;
}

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
    return demands >= DEMANDS_FOR_A_LAUNCH && pow(1 - demands / observed, zeros) < RUN_CHANCE
               ? start
               : 0;
}

/* Writes 0 for each phase that has always been zero by more than chance, and 1 for the others. */
static zero_count find_closed_phases(const double *values, int64_t count, int64_t period,
                                     double *is_open) {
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
    }
    return (zero_count){zeros, observed};
}

/* Whether a run of zeros is too long for the share of zeros elsewhere. */
static int is_no_accident(double run, zero_count all) {
    const double zeros = all.zeros - run + 0.5, others = all.observed - all.zeros + 0.5;
    /* The first test follows from the second, and costs less. */
    return run * others > -log(RUN_CHANCE) * zeros &&
           pow(zeros / (zeros + others), run) < RUN_CHANCE;
}

/* An outage is a run of zeros that has ended, and that chance cannot explain. They are hidden if
 * they are few, and the series is dense without them. */
static zero_count hide_outages(double *values, int64_t count, zero_count all) {
    int64_t starts[MAX_OUTAGES], ends[MAX_OUTAGES], outages = 0, start = 0;
    zero_count left = all;
    double run = 0;
    for (int64_t t = 0; t < count; t++) {
        run += values[t] == 0;
        if (fabs(values[t]) > 0) {
            if (run > 2 && start > 0 && is_no_accident(run, all)) {
                if (outages == MAX_OUTAGES) {
                    return all;
                }
                starts[outages] = start;
                ends[outages++] = t;
                left = (zero_count){left.zeros - run, left.observed - run};
            }
            start = t + 1;
            run = 0;
        }
    }
    /* A few sales around a long silence do not show a dense series. */
    const int64_t since = outages > 0 ? count - ends[outages - 1] : count;
    if (has_many_zeros(left) ||
        (2 * left.observed < all.observed && since < VALUES_FOR_A_COMEBACK)) {
        return all;
    }
    for (int64_t i = 0; i < outages; i++) {
        for (int64_t t = starts[i]; t < ends[i]; t++) {
            values[t] = NAN;
        }
    }
    return left;
}

/* The share of the volume that lies `lag` steps from a zero, over the share that chance gives. */
static double beside_zeros(const double *values, int64_t count, int64_t lag, zero_count all) {
    if (all.observed - all.zeros <= PAIRS_FOR_A_PATTERN) {
        return 1;
    }
    double volume = 0, beside = 0;
    int64_t pairs = 0;
    for (int64_t t = lag; t < count; t++) {
        const double sum = fabs(values[t]) + fabs(values[t - lag]);
        const double product = values[t] * values[t - lag];
        volume += sum > 0 ? sum : 0;
        beside += product == 0 ? sum : 0;
        pairs += product > 0;
    }
    return pairs < PAIRS_FOR_A_PATTERN ? 1 : beside * all.observed / (volume * all.zeros);
}

/* Whether the series is only ever off or on, at one value. */
static int is_switch(const double *values, int64_t count) {
    double on = 0;
    for (int64_t t = 0; t < count; t++) {
        if (fabs(values[t]) > 0) {
            if (on != 0 && values[t] != on) {
                return 0;
            }
            on = values[t];
        }
    }
    return 1;
}

/* Takes a longer cycle as the period if it closes two thirds of the zeros, and those matter. */
static zero_count close_phases(double *values, int64_t count, bc_periods *cycles, double *is_open) {
    zero_count left = find_closed_phases(values, count, cycles->lengths[0], is_open);
    for (int c = 1; c < BC_MAX_CYCLES && 10 * left.zeros >= left.observed; c++) {
        const int64_t longer = cycles->lengths[c];
        if (longer > 0 && 2 * count >= 3 * longer) {
            if (3 * find_closed_phases(values, count, longer, is_open).zeros < left.zeros) {
                *cycles = (bc_periods){{longer}};
            }
            left = find_closed_phases(values, count, cycles->lengths[0], is_open);
        }
    }
    const int64_t period = cycles->lengths[0];
    for (int64_t phase = 0; phase < period; phase++) {
        for (int64_t t = phase; is_open[phase] == 0 && t < count; t += period) {
            values[t] = NAN;
        }
    }
    return left;
}

int basecast__explain_zeros(double *values, int64_t count, bc_periods *cycles, double *is_open) {
    const double pattern = 0.2; /* zeros follow a pattern if beside_zeros() is below this */
    zero_count left = close_phases(values, count, cycles, is_open);
    if (left.zeros == 0) {
        return 0;
    }
    const double in_time = beside_zeros(values, count, 1, left);
    for (int c = 0; c < BC_MAX_CYCLES && cycles->lengths[c] > 1; c++) {
        /* Zeros in long runs are a period apart too, so the period must do better than that. */
        const double limit = c == 0 ? fmin(pattern, in_time / 2) : pattern;
        if (2 * count >= 3 * cycles->lengths[c] &&
            beside_zeros(values, count, cycles->lengths[c], left) < limit) {
            return 0;
        }
    }
    const int is_off = values[count - 1] == 0;
    left = hide_outages(values, count, left);
    return (in_time >= pattern || is_off) &&
           (has_many_zeros(left) || (left.zeros >= ZEROS_FOR_A_SWITCH && is_switch(values, count)));
}
