/* Runs the smoother over one series with other weights in each lane.
 *
 * Errors are linear in the initial state. So beside the run over the data, which starts from zero,
 * go runs over zeros from a unit level and a unit slope; regressing the first run's errors on
 * theirs gives the best initial state and its sum of squares. */
#include "methods/smoothing/smoother_fit.h"

#include "simd/vector.h"

/* Two vectors at once hide the latency of the recurrence. */
enum { CHAINS = 2, STEPS_BETWEEN_FLUSHES = 16 };
enum { DATA, UNIT_LEVEL, UNIT_SLOPE, MAX_RUNS };

typedef struct chain {
    bc_vec keep, beta, phi;
    struct {
        bc_vec keep, beta;
    } gains;
    struct {
        bc_vec level, both, slope;
    } covariance;
    struct {
        bc_vec level, slope;
    } runs[MAX_RUNS];
    bc_vec products[MAX_RUNS][MAX_RUNS]; /* of the runs' errors; the lower triangle */
} chain;

/* Rounds what is below 2^-150 to zero. Between flushes a state shrinks by at most 0.0001 a step,
 * so neither it nor its square becomes subnormal. */
BC_INLINE bc_vec flushed(bc_vec v) {
    return (v + 0x1p-97) - 0x1p-97;
}

/* Keeps the data run's error and the unit runs' forecasts, which are their errors negated. */
BC_INLINE void correct(chain *lanes, int runs, double value) {
    bc_vec terms[MAX_RUNS];
    for (int r = 0; r < runs; r++) {
        /* Subtracting from minus zero is a negation, which compilers fold away. */
        const bc_vec seen = bc_splat(r == DATA ? value : -0.0);
        const bc_vec error = seen - lanes->runs[r].level;
        terms[r] = r == DATA ? error : lanes->runs[r].level;
        BC_CORRECT_LEVEL(lanes->runs[r], lanes->gains, seen, error);
        if (runs > UNIT_SLOPE) {
            BC_CORRECT_SLOPE(lanes->runs[r], lanes->gains, error);
        }
        for (int other = 0; other <= r; other++) {
            lanes->products[r][other] += terms[r] * terms[other];
        }
    }
}

/* Least squares by elimination: the level first, then what the slope adds to it. */
BC_INLINE void solve(const chain *lanes, int runs, bc_candidates *candidates, int at) {
    bc_vec sse = lanes->products[DATA][DATA];
    bc_vec level = {0};
    bc_vec slope = {0};
    if (runs > UNIT_LEVEL) {
        const bc_vec *of_level = lanes->products[UNIT_LEVEL];
        level = of_level[DATA] / of_level[UNIT_LEVEL];
        sse -= level * of_level[DATA];
        if (runs > UNIT_SLOPE) {
            const bc_vec *of_slope = lanes->products[UNIT_SLOPE];
            const bc_vec overlap = of_slope[UNIT_LEVEL] / of_level[UNIT_LEVEL];
            const bc_vec pull = of_slope[DATA] - overlap * of_level[DATA];
            const bc_vec spread = of_slope[UNIT_SLOPE] - overlap * of_slope[UNIT_LEVEL];
            /* A damped slope can fade before the second value, and then the data cannot tell it. */
            slope = bc_keep(bc_less(of_slope[UNIT_SLOPE] * 0x1p-30, spread), pull / spread);
            level -= overlap * slope;
            sse -= slope * pull;
        }
    }
    /* What is left of a perfect fit is rounding, which must not choose among the candidates. */
    const bc_mask is_real = bc_less(lanes->products[DATA][DATA] * 0x1p-46, sse);
    const bc_mask is_sound = bc_less(bc_abs(sse), bc_splat(0x1p100));
    bc_store(candidates->sse + at, bc_select(is_sound, bc_keep(is_real, sse), bc_splat(0x1p100)));
    bc_store(candidates->first_level + at, level);
    bc_store(candidates->first_slope + at, slope);
}

/* Sets the gains for values[t], which is not the first. */
BC_INLINE void filter(chain *lanes, const double *values, int64_t t) {
    BC_PROJECT_COVARIANCE(lanes->covariance, *lanes);
    if (!isnan(values[t])) {
        const bc_vec share = 1 / (1 + lanes->covariance.level);
        BC_CORRECT_COVARIANCE(lanes->covariance, *lanes, share, lanes->gains);
    } else if (isnan(values[t - 1])) {
        BC_MISS_COVARIANCE(lanes->covariance, *lanes);
    }
}

BC_INLINE void try_candidates(const double *values, int64_t length, bc_candidates *candidates,
                              int count, int runs, int is_damped, int has_holes) {
    for (int first = 0; first < count; first += CHAINS * BC_LANES) {
        chain chains[CHAINS];
        for (int c = 0; c < CHAINS; c++) {
            const int at = first + c * BC_LANES;
            chains[c] = (chain){.keep = bc_load(candidates->keep + at),
                                .beta = bc_load(candidates->beta + at),
                                .phi = is_damped ? bc_load(candidates->phi + at) : bc_splat(1),
                                .runs[UNIT_LEVEL].level = bc_splat(1),
                                .runs[UNIT_SLOPE].slope = bc_splat(1)};
            chains[c].gains.keep = chains[c].keep;
            chains[c].gains.beta = chains[c].beta;
        }
        for (int64_t t = 0; t < length;) {
            for (const int64_t end = bc_min(length, t + STEPS_BETWEEN_FLUSHES); t < end; t++) {
                for (int c = 0; runs > UNIT_SLOPE && c < CHAINS; c++) {
                    for (int r = 0; r < runs; r++) {
                        BC_PROJECT(chains[c].runs[r], chains[c]);
                    }
                    if (has_holes && t > 0) {
                        filter(&chains[c], values, t);
                    }
                }
                if (__builtin_expect(!isnan(values[t]), 1)) {
                    for (int c = 0; c < CHAINS; c++) {
                        correct(&chains[c], runs, values[t]);
                    }
                }
            }
            for (int c = 0; c < CHAINS; c++) {
                for (int r = 0; r < runs; r++) {
                    chains[c].runs[r].level = flushed(chains[c].runs[r].level);
                    chains[c].runs[r].slope = flushed(chains[c].runs[r].slope);
                }
                if (has_holes) {
                    chains[c].covariance.level = flushed(chains[c].covariance.level);
                    chains[c].covariance.both = flushed(chains[c].covariance.both);
                    chains[c].covariance.slope = flushed(chains[c].covariance.slope);
                }
            }
        }
        for (int c = 0; c < CHAINS; c++) {
            solve(&chains[c], runs, candidates, first + c * BC_LANES);
        }
    }
}

static void from_zero(const double *values, int64_t length, bc_candidates *candidates, int count) {
    try_candidates(values, length, candidates, count, DATA + 1, 0, 0);
}

static void with_level(const double *values, int64_t length, bc_candidates *candidates, int count) {
    try_candidates(values, length, candidates, count, UNIT_LEVEL + 1, 0, 0);
}

static void with_slope(const double *values, int64_t length, bc_candidates *candidates, int count) {
    try_candidates(values, length, candidates, count, UNIT_SLOPE + 1, 0, 0);
}

static void with_damping(const double *values, int64_t length, bc_candidates *candidates,
                         int count) {
    try_candidates(values, length, candidates, count, UNIT_SLOPE + 1, 1, 0);
}

static void across_holes(const double *values, int64_t length, bc_candidates *candidates,
                         int count) {
    try_candidates(values, length, candidates, count, UNIT_SLOPE + 1, 1, 1);
}

const bc_smoother_kernels BC_KERNEL(basecast__smoothers) = {from_zero, with_level, with_slope,
                                                            with_damping, across_holes};
