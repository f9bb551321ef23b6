#include "methods/smoothing/smoother.h"

#include "base/limits.h"
#include "base/memory.h"

enum { LEVEL_CHAINS = 8, MAX_CHAIN_ROUNDS = 32 };

/* Each chain smooths every eighth value, so that none waits for another, and the level is their
 * mean weighted by age. It is not finite if a value is missing or an error overflows. */
static double smooth_chains(double level, double keep, const double *values, int64_t rounds) {
    struct {
        double level;
    } chains[LEVEL_CHAINS];
    bc_smoother stride = {.keep = 1};
#pragma GCC unroll 8
    for (int i = 0; i < LEVEL_CHAINS; i++) {
        chains[i].level = level;
        stride.keep *= keep;
    }
    for (; rounds > 0; rounds--, values += LEVEL_CHAINS) {
#pragma GCC unroll 8
        for (int i = 0; i < LEVEL_CHAINS; i++) {
            BC_CORRECT_LEVEL(chains[i], stride, values[i], values[i] - chains[i].level);
        }
    }
    const double newest = chains[LEVEL_CHAINS - 1].level;
    double sum = 0, weights = 0;
#pragma GCC unroll 8
    for (int i = 0; i < LEVEL_CHAINS; i++) {
        sum = sum * keep + (chains[i].level - newest);
        weights = weights * keep + 1;
    }
    return newest + sum / weights;
}

double basecast__smooth_many(double level, double keep, const double *values, int64_t count) {
    /* Single steps take the first value, and any run on which the chains fail. */
    for (int64_t t = 0; t < count;) {
        level = bc_smooth_level(level, keep, values[t++]);
        const int64_t rounds = bc_min((count - t) / LEVEL_CHAINS, MAX_CHAIN_ROUNDS);
        const int64_t end = t + rounds * LEVEL_CHAINS;
        const double after =
            rounds > 0 && keep < 1 ? smooth_chains(level, keep, values + t, rounds) : NAN;
        if (isfinite(after) && fpclassify(after) != FP_SUBNORMAL) {
            level = after;
            t = end;
        }
        for (; t < end; t++) {
            level = bc_smooth_level(level, keep, values[t]);
        }
    }
    return level;
}

/* ratio + ratio^2 + ... + ratio^count */
static double powers_sum(double ratio, int64_t count) {
    return ratio == 1 || count == 0 ? (double)count
                                    : ratio * (1 - pow(ratio, (double)count)) / (1 - ratio);
}

void basecast__smoother_forecasts(const bc_smoother *smoother, int64_t first, int64_t steps,
                                  double *points) {
    const double level = smoother->level;
    const double slope = smoother->slope;
    const double phi = smoother->phi;
    if (phi == 1) {
        /* A 32-bit count lets compilers use vectors; horizons are far below its limit. */
        for (int32_t s = 0; s < (int32_t)steps; s++) {
            points[s] = level + slope * ((double)(first + 1) + s);
        }
        return;
    }
    /* The sums of powers go in first. Each follows from the one a few steps before, so that those
     * between need not wait. */
    enum { APART = 8 };
    double reach = powers_sum(phi, first), power = 1, near = 0;
    int64_t s = 0;
    for (; s < steps && s < APART; s++) {
        points[s] = reach = phi + phi * reach;
        near += power *= phi;
    }
    for (; s < steps; s++) {
        points[s] = near + power * points[s - APART];
    }
    for (s = 0; s < steps; s++) {
        points[s] = level + slope * points[s];
    }
}

/* c[1]^2 + ... + c[count]^2, in closed form. */
static double carried_variance(double alpha, double beta, double phi, int64_t count) {
    const double k = (double)count;
    if (phi == 1) {
        return k * (alpha * alpha + (k + 1) * beta * (alpha + beta * (2 * k + 1) / 6));
    }
    const double fading = beta * phi / (1 - phi); /* c[j] = lasting - fading * phi^j */
    const double lasting = alpha + fading;
    return k * lasting * lasting - 2 * lasting * fading * powers_sum(phi, count) +
           fading * fading * powers_sum(phi * phi, count);
}

/* Of this value's error, in units of the variance of one step. */
static double variance_after_hole(const bc_smoother *smoother, double value) {
    return isnan(value) ? 1
                        : 1 + carried_variance(1 - smoother->keep, smoother->beta, smoother->phi,
                                               smoother->missed);
}

/* Takes one value while a hole leaves the state uncertain, and returns its error. */
static double smooth_near_hole(bc_smoother *smoother, double value) {
    bc_smoother gains = *smoother;
    bc_covariance *p = &smoother->covariance;
    if (smoother->beta > 0) {
        BC_PROJECT_COVARIANCE(*p, *smoother);
        if (!isnan(value)) {
            const double share = 1 / (1 + p->level);
            BC_CORRECT_COVARIANCE(*p, *smoother, share, gains);
            *p = p->level + p->slope > 0x1p-100 ? *p : (bc_covariance){0};
        } else if (smoother->missed > 0) {
            BC_MISS_COVARIANCE(*p, *smoother);
        }
    }
    const double error = bc_smooth(&gains, 1, value);
    smoother->level = gains.level;
    smoother->slope = gains.slope;
    smoother->missed = isnan(value) ? smoother->missed + 1 : 0;
    return error;
}

double basecast__smoother_take_near_hole(bc_smoother *smoother, double value) {
    const double variance = variance_after_hole(smoother, value);
    return smooth_near_hole(smoother, value) / sqrt(variance);
}

/* Takes values up to the first that is missing, and returns how many. */
static inline int64_t run_to_hole(bc_smoother *smoother, int has_slope, const double *values,
                                  int64_t count, double scale, bc_smoother_errors *errors) {
    bc_smoother local = *smoother;
    double squares = 0;
    int64_t t = 0;
    for (; t < count && !isnan(values[t]); t++) {
        const double error = bc_smooth(&local, has_slope, values[t]) * scale;
        if (!isnan(error)) {
            squares += error * error;
        }
    }
    smoother->level = local.level;
    smoother->slope = local.slope;
    errors->squares += squares;
    errors->one_step_squares += squares;
    return t;
}

bc_smoother_errors basecast__smoother_run(bc_smoother *smoother, const double *values,
                                          int64_t count, double scale) {
    bc_smoother_errors errors = {0, 0};
    for (int64_t t = 0; t < count;) {
        if (smoother->missed > 0 || smoother->covariance.slope != 0 || isnan(values[t])) {
            const double variance = variance_after_hole(smoother, values[t]);
            const double error = smooth_near_hole(smoother, values[t++]) * scale;
            if (!isnan(error)) {
                errors.squares += error * error;
                errors.one_step_squares += error * error / variance;
            }
        } else if (smoother->slope == 0 && smoother->beta == 0) {
            t += run_to_hole(smoother, 0, values + t, count - t, scale, &errors);
        } else {
            t += run_to_hole(smoother, 1, values + t, count - t, scale, &errors);
        }
    }
    return errors;
}

void basecast__smoother_standard_errors(const bc_smoother *smoother, double sigma, int64_t first,
                                        int64_t steps, double *deviations) {
    const double alpha = 1 - smoother->keep;
    first += smoother->missed;
    double variance = 1 + carried_variance(alpha, smoother->beta, smoother->phi, first);
    double reach = powers_sum(smoother->phi, first);
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = variance;
        reach = smoother->phi + smoother->phi * reach;
        const double carried = alpha + reach * smoother->beta;
        variance += carried * carried;
    }
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = sigma * sqrt(deviations[s]);
    }
}

void basecast__smoother_serialize(bc_codec *codec, bc_smoother *smoother) {
    bc_codec_number(codec, &smoother->level);
    bc_codec_number(codec, &smoother->slope);
    bc_codec_number(codec, &smoother->keep);
    bc_codec_number(codec, &smoother->beta);
    bc_codec_number(codec, &smoother->phi);
    if (codec->version >= 2) {
        basecast__codec_integer(codec, &smoother->missed, 0, BC_MAX_SEEN);
        bc_codec_number(codec, &smoother->covariance.level);
        bc_codec_number(codec, &smoother->covariance.both);
        bc_codec_number(codec, &smoother->covariance.slope);
    }
}
