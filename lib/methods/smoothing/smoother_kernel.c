/* Runs the smoother over one series with other weights in each lane.
 *
 * Errors are linear in the initial state. So beside the run over the data, which starts from zero,
 * go runs over zeros; regressing the first run's errors on theirs gives the best initial state and
 * its sum of squares.
 *
 * Without holes the level drops out. With g = phi^2 * the slope before the error e, the next are
 *
 *     e' = change - g + (1 - alpha - phi * beta) * e        g' = phi * g + phi^2 * beta * e
 *
 * One run over zeros is then enough, from e = 1 and g = 0: its values of g are the errors of
 * another such run, from e = 0 and g = -phi^2 * beta. */
#include "methods/smoothing/smoother_fit.h"

#include "simd/vector.h"
#include "stats/clamp.h"

typedef float float_lanes __attribute__((vector_size(8 * BC_LANES)));
typedef float half_float_lanes __attribute__((vector_size(4 * BC_LANES)));

enum { FLOAT_LANES = 2 * BC_LANES, BLOCK = 256, STEPS_BETWEEN_FLUSHES = 16 };

/* Sums of products of the data run's errors e, and the regressors u and v. */
enum { EE, EU, UU, EV, UV, VV, PRODUCTS };

/* A run is fed a little noise of alternating sign, far below its rounding. Nothing can then decay
 * to a subnormal number, and those are slow. */
#define DOUBLE_NOISE 0x1p-300
#define FLOAT_NOISE 0x1p-30F

typedef struct regression {
    bc_vec sse, of_u, of_v;
} regression;

/* Least squares by elimination: u first, then what v adds to it. A sum of squares that is below
 * `rounding` of EE, or below `least`, is that of a perfect fit, and must not choose among the
 * candidates. */
BC_INLINE regression solve(const bc_vec *sums, int regressors, double rounding, double least) {
    regression fit = {sums[EE], {0}, {0}};
    if (regressors > 0) {
        const bc_vec inverse = 1 / sums[UU];
        fit.of_u = sums[EU] * inverse;
        fit.sse -= fit.of_u * sums[EU];
        if (regressors > 1) {
            const bc_vec overlap = sums[UV] * inverse;
            const bc_vec pull = sums[EV] - overlap * sums[EU];
            const bc_vec spread = sums[VV] - overlap * sums[UV];
            /* A damped slope can fade before the second value, and then the data cannot tell it. */
            fit.of_v = bc_keep(bc_less(sums[VV] * 0x1p-30, spread), pull / spread);
            fit.of_u -= overlap * fit.of_v;
            fit.sse -= fit.of_v * pull;
        }
    }
    const bc_mask is_real = bc_less(sums[EE] * rounding + least, fit.sse);
    const bc_mask is_sound = bc_less(bc_abs(fit.sse), bc_splat(0x1p100));
    fit.sse = bc_select(is_sound, bc_keep(is_real, fit.sse), bc_splat(0x1p100));
    return fit;
}

BC_INLINE int regressors_of(bc_form form) {
    return form == BC_FORM_DEMAND ? 0 : bc_learns_slope(form) ? 2 : 1;
}

#define ADD_PRODUCTS(sums, regressors, e, u, v)                                                    \
    do {                                                                                           \
        (sums)[EE] += (e) * (e);                                                                   \
        if ((regressors) > 0) {                                                                    \
            (sums)[EU] += (e) * (u), (sums)[UU] += (u) * (u);                                      \
        }                                                                                          \
        if ((regressors) > 1) {                                                                    \
            (sums)[EV] += (e) * (v), (sums)[UV] += (u) * (v), (sums)[VV] += (v) * (v);             \
        }                                                                                          \
    } while (0)

/* Defines the struct `name`, the runs of a vector of candidates, and take(), which moves them
 * past at most BLOCK changes that hold the noise. Without a slope it takes two steps at once, as
 * one would wait for the last. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DEFINE_RUNS(name, step, take, vector, number, noise)                                       \
    typedef struct name {                                                                          \
        vector carry, gain, phi; /* 1 - alpha - phi * beta, and phi^2 * beta */                    \
        vector e, g;             /* over the data */                                               \
        vector u, v;             /* over zeros */                                                  \
        vector sums[PRODUCTS];                                                                     \
    } name;                                                                                        \
    BC_INLINE void step(name *r, bc_form form, number change, number zero) {                       \
        const vector e = r->e, u = r->u;                                                           \
        const int has_slope = regressors_of(form) > 1;                                             \
        r->e = has_slope ? (change - r->g) + r->carry * e : change + r->carry * e;                 \
        r->u = has_slope ? (zero - r->v) + r->carry * u : zero + r->carry * u;                     \
        if (has_slope) {                                                                           \
            r->g = (form == BC_FORM_DAMPED ? r->phi * r->g : r->g) + r->gain * e;                  \
            r->v = (form == BC_FORM_DAMPED ? r->phi * r->v : r->v) + r->gain * u;                  \
        }                                                                                          \
        ADD_PRODUCTS(r->sums, regressors_of(form), r->e, r->u, r->v);                              \
    }                                                                                              \
    BC_INLINE void take(name *r, bc_form form, const number *changes, int64_t count) {             \
        const vector twice = r->carry * r->carry;                                                  \
        for (int64_t t = 0; t + 1 < count; t += 2) {                                               \
            const vector e = r->e, u = r->u;                                                       \
            step(r, form, changes[t], noise);                                                      \
            if (regressors_of(form) > 1) {                                                         \
                step(r, form, changes[t + 1], -(noise));                                           \
            } else {                                                                               \
                r->e = (changes[t + 1] + r->carry * changes[t]) + twice * e;                       \
                r->u = (noise) + twice * u;                                                        \
                ADD_PRODUCTS(r->sums, regressors_of(form), r->e, r->u, r->v);                      \
            }                                                                                      \
        }                                                                                          \
        if (count % 2 != 0) {                                                                      \
            step(r, form, changes[count - 1], noise);                                              \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_RUNS(exact_runs, exact_step, exact_take, bc_vec, double, DOUBLE_NOISE)
DEFINE_RUNS(rough_runs, rough_step, rough_take, float_lanes, float, FLOAT_NOISE)

/* Calls take() with `form` as a constant. theta's runs are those of SES. */
#define TAKE(take, runs, form, changes, count)                                                     \
    ((form) == BC_FORM_DAMPED   ? take(runs, BC_FORM_DAMPED, changes, count)                       \
     : (form) == BC_FORM_HOLT   ? take(runs, BC_FORM_HOLT, changes, count)                         \
     : (form) == BC_FORM_DEMAND ? take(runs, BC_FORM_DEMAND, changes, count)                       \
                                : take(runs, BC_FORM_SES, changes, count))

/* The runs at the first value. */
BC_INLINE exact_runs start_runs(const bc_candidates *candidates, int at) {
    const bc_vec phi = bc_load(candidates->phi + at);
    const bc_vec step = phi * bc_load(candidates->beta + at);
    return (exact_runs){.carry = bc_load(candidates->keep + at) - step,
                        .gain = phi * step,
                        .phi = phi,
                        .u = bc_splat(1),
                        .sums[UU] = bc_splat(1)};
}

BC_INLINE bc_vec alternating(double size) {
    static const double signs[] = {1, -1, 1, -1, 1, -1, 1, -1};
    return bc_load(signs) * size;
}

static void exact(bc_form form, const double *changes, int64_t length, bc_candidates *candidates,
                  int count) {
    _Alignas(64) double block[BLOCK];
    for (int at = 0; at < count; at += BC_LANES) {
        exact_runs runs = start_runs(candidates, at);
        for (int64_t from = 0; from < length; from += BLOCK) {
            const int64_t some = bc_min(length - from, BLOCK);
            for (int64_t t = 0; t < some && (at == 0 || length > BLOCK); t += BC_LANES) {
                bc_store(block + t,
                         bc_load_rest(changes + from + t, some - t) + alternating(DOUBLE_NOISE));
            }
            TAKE(exact_take, &runs, form, block, some);
        }
        const regression fit = solve(runs.sums, regressors_of(form), 0x1p-46, 0x1p-400);
        const bc_vec beta = bc_load(candidates->beta + at);
        const bc_vec first_slope = fit.of_v * beta;
        const bc_vec error = runs.e - fit.of_u * runs.u - fit.of_v * runs.v;
        bc_store(candidates->sse + at, fit.sse);
        bc_store(candidates->zero_state_sse + at, runs.sums[EE]);
        bc_store(candidates->first_level + at, fit.of_u - runs.phi * first_slope);
        bc_store(candidates->first_slope + at, first_slope);
        bc_store(candidates->last_error + at, error);
        /* The run whose errors are v has g = carry * v - v', where v' = phi * v + gain * u. */
        const bc_vec second = (runs.carry - runs.phi) * runs.v - runs.gain * runs.u;
        const bc_vec g = runs.g - fit.of_u * runs.v - fit.of_v * second;
        bc_store(candidates->last_slope + at,
                 regressors_of(form) > 1 ? g / runs.phi + beta * error : (bc_vec){0});
    }
}

typedef union float_halves {
    float_lanes whole;
    half_float_lanes halves[2];
} float_halves;

BC_INLINE float_lanes narrowed(bc_vec low, bc_vec high) {
    return (float_halves){.halves = {__builtin_convertvector(low, half_float_lanes),
                                     __builtin_convertvector(high, half_float_lanes)}}
        .whole;
}

static void rough(bc_form form, const double *changes, int64_t length, double scale,
                  bc_candidates *candidates, int count) {
    _Alignas(64) float block[BLOCK];
    for (int at = 0; at < count; at += FLOAT_LANES) {
        const exact_runs low = start_runs(candidates, at);
        const exact_runs high = start_runs(candidates, at + BC_LANES);
        rough_runs runs = {.carry = narrowed(low.carry, high.carry),
                           .gain = narrowed(low.gain, high.gain),
                           .phi = narrowed(low.phi, high.phi),
                           .u = 1 - (float_lanes){0},
                           .sums[UU] = 1 - (float_lanes){0}};
        for (int64_t from = 0; from < length; from += BLOCK) {
            const int64_t some = bc_min(length - from, BLOCK);
            for (int64_t t = 0; t < some && (at == 0 || length > BLOCK); t += BC_LANES) {
                const half_float_lanes floats = __builtin_convertvector(
                    bc_load_rest(changes + from + t, some - t) * scale + alternating(FLOAT_NOISE),
                    half_float_lanes);
                memcpy(block + t, &floats, sizeof floats);
            }
            TAKE(rough_take, &runs, form, block, some);
        }
        float_halves totals[PRODUCTS];
        BC_UNROLL
        for (int p = 0; p < PRODUCTS; p++) {
            totals[p].whole = runs.sums[p];
        }
        for (int half = 0; half < 2; half++) {
            bc_vec sums[PRODUCTS];
            BC_UNROLL
            for (int p = 0; p < PRODUCTS; p++) {
                sums[p] = __builtin_convertvector(totals[p].halves[half], bc_vec);
            }
            bc_store(candidates->sse + at + half * BC_LANES,
                     solve(sums, regressors_of(form), 0x1p-19, 0x1p-40).sse);
        }
    }
}

/* Across holes the gains change, so there are runs from a unit level and from a unit slope. */
enum { DATA, UNIT_LEVEL, UNIT_SLOPE, RUNS };
enum { FILTERS = 2 };

typedef struct filter {
    bc_vec keep, beta, phi;
    struct {
        bc_vec keep, beta;
    } gains;
    struct {
        bc_vec level, both, slope;
    } covariance;
    struct {
        bc_vec level, slope;
    } runs[RUNS];
    bc_vec sums[PRODUCTS];
} filter;

/* Sets the gains for values[t], which is not the first. */
BC_INLINE void find_gains(filter *lanes, const double *values, int64_t t) {
    BC_PROJECT_COVARIANCE(lanes->covariance, *lanes);
    if (!isnan(values[t])) {
        const bc_vec share = 1 / (1 + lanes->covariance.level);
        BC_CORRECT_COVARIANCE(lanes->covariance, *lanes, share, lanes->gains);
    } else if (isnan(values[t - 1])) {
        BC_MISS_COVARIANCE(lanes->covariance, *lanes);
    }
}

/* The regressors are the unit runs' forecasts, which are their errors negated. */
BC_INLINE void correct(filter *lanes, double value) {
    ADD_PRODUCTS(lanes->sums, 2, value - lanes->runs[DATA].level, lanes->runs[UNIT_LEVEL].level,
                 lanes->runs[UNIT_SLOPE].level);
    BC_UNROLL
    for (int r = 0; r < RUNS; r++) {
        /* Subtracting from minus zero is a negation, which compilers fold away. */
        const bc_vec seen = bc_splat(r == DATA ? value : -0.0);
        const bc_vec error = seen - lanes->runs[r].level;
        BC_CORRECT_LEVEL(lanes->runs[r], lanes->gains, seen, error);
        BC_CORRECT_SLOPE(lanes->runs[r], lanes->gains, error);
    }
}

/* Between flushes a state shrinks by at most 0.0001 a step, so neither it nor its square becomes
 * subnormal. */
BC_INLINE void flush(filter *lanes) {
    BC_UNROLL
    for (int r = 0; r < RUNS; r++) {
        lanes->runs[r].level = BC_FLUSH(lanes->runs[r].level);
        lanes->runs[r].slope = BC_FLUSH(lanes->runs[r].slope);
    }
    lanes->covariance.level = BC_FLUSH(lanes->covariance.level);
    lanes->covariance.both = BC_FLUSH(lanes->covariance.both);
    lanes->covariance.slope = BC_FLUSH(lanes->covariance.slope);
}

/* Tries `chains` vectors of candidates side by side. The gains are the weights before `first_gap`.
 */
BC_INLINE void run_filters(const double *values, int64_t length, int64_t first_gap,
                           bc_candidates *candidates, int first, int chains) {
    filter all[FILTERS];
    for (int c = 0, at = first; c < chains; c++, at += BC_LANES) {
        all[c] = (filter){.keep = bc_load(candidates->keep + at),
                          .beta = bc_load(candidates->beta + at),
                          .phi = bc_load(candidates->phi + at),
                          .runs[UNIT_LEVEL].level = bc_splat(1),
                          .runs[UNIT_SLOPE].slope = bc_splat(1)};
        all[c].gains.keep = all[c].keep;
        all[c].gains.beta = all[c].beta;
    }
    for (int64_t t = 0; t < length;) {
        for (const int64_t end = bc_min(length, t + STEPS_BETWEEN_FLUSHES); t < end; t++) {
            for (int c = 0; c < chains; c++) {
                BC_UNROLL
                for (int r = 0; r < RUNS; r++) {
                    BC_PROJECT(all[c].runs[r], all[c]);
                }
                if (t >= first_gap) {
                    find_gains(&all[c], values, t);
                }
                if (__builtin_expect(!isnan(values[t]), 1)) {
                    correct(&all[c], values[t]);
                }
            }
        }
        for (int c = 0; c < chains; c++) {
            flush(&all[c]);
        }
    }
    for (int c = 0, at = first; c < chains; c++, at += BC_LANES) {
        const regression fit = solve(all[c].sums, 2, 0x1p-46, 0);
        bc_store(candidates->sse + at, fit.sse);
        bc_store(candidates->first_level + at, fit.of_u);
        bc_store(candidates->first_slope + at, fit.of_v);
    }
}

static void across_holes(const double *values, int64_t length, bc_candidates *candidates,
                         int count) {
    /* The covariance is zero until two values in a row are missing. */
    int64_t first_gap = 1;
    while (first_gap < length && !(isnan(values[first_gap]) && isnan(values[first_gap - 1]))) {
        first_gap++;
    }
    /* From then on each step waits for a division, and other filters can use that time. */
    int at = 0;
    for (; first_gap < length / 2 && at + (FILTERS - 1) * BC_LANES < count;
         at += FILTERS * BC_LANES) {
        run_filters(values, length, first_gap, candidates, at, FILTERS);
    }
    for (; at < count; at += BC_LANES) {
        run_filters(values, length, first_gap, candidates, at, 1);
    }
}

const bc_smoother_kernels BC_KERNEL(basecast__smoothers) = {exact, rough, across_holes};
