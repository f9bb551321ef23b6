#include "methods/smoother.h"

#include "base/memory.h"

enum { STRANDS = 8, MOST_ROUNDS = 32 };

/* Each strand smooths every eighth value, so that none waits for another, and the level is their
 * mean weighted by age. It is not finite if a value is missing or an error overflows. */
static double smooth_strands(double level, double keep, const double *values, int64_t rounds) {
    struct {
        double level;
    } strands[STRANDS];
    bc_smoother stride = {.keep = 1};
    for (int i = 0; i < STRANDS; i++) {
        strands[i].level = level;
        stride.keep *= keep;
    }
    for (; rounds > 0; rounds--, values += STRANDS) {
        for (int i = 0; i < STRANDS; i++) {
            BC_CORRECT_LEVEL(strands[i], stride, values[i], values[i] - strands[i].level);
        }
    }
    const double newest = strands[STRANDS - 1].level;
    double sum = 0, weights = 0;
    for (int i = 0; i < STRANDS; i++) {
        sum = sum * keep + (strands[i].level - newest);
        weights = weights * keep + 1;
    }
    return newest + sum / weights;
}

double basecast__smooth_many(double level, double keep, const double *values, int64_t count) {
    /* Single steps take the first value, and any stretch on which the strands fail. */
    for (int64_t t = 0; t < count;) {
        level = bc_smooth_level(level, keep, values[t++]);
        const int64_t rounds = bc_min((count - t) / STRANDS, MOST_ROUNDS);
        const int64_t end = t + rounds * STRANDS;
        const double after =
            rounds > 0 && keep < 1 ? smooth_strands(level, keep, values + t, rounds) : NAN;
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

static inline double run(bc_smoother *smoother, int has_slope, const double *values, int64_t count,
                         double scale) {
    bc_smoother local = *smoother;
    double squares = 0;
    for (int64_t t = 0; t < count; t++) {
        const double error = bc_smooth(&local, has_slope, values[t]) * scale;
        if (!isnan(error)) {
            squares += error * error;
        }
    }
    smoother->level = local.level;
    smoother->slope = local.slope;
    return squares;
}

double basecast__smoother_run(bc_smoother *smoother, const double *values, int64_t count,
                              double scale) {
    return smoother->slope == 0 && smoother->beta == 0 ? run(smoother, 0, values, count, scale)
                                                       : run(smoother, 1, values, count, scale);
}

/* ratio + ratio^2 + ... + ratio^count */
static double powers_sum(double ratio, int64_t count) {
    return ratio == 1 || count == 0 ? (double)count
                                    : ratio * (1 - pow(ratio, (double)count)) / (1 - ratio);
}

void basecast__smoother_add_forecasts(const bc_smoother *smoother, double share, int64_t first,
                                      int64_t steps, double *points) {
    const double level = smoother->level * share;
    const double slope = smoother->slope * share;
    const double phi = smoother->phi;
    if (phi == 1) {
        /* A 32-bit count lets compilers use vectors; horizons are far below its limit. */
        for (int32_t s = 0; s < (int32_t)steps; s++) {
            points[s] += level + slope * ((double)(first + 1) + s);
        }
        return;
    }
    double reach = powers_sum(phi, first);
    for (int64_t s = 0; s < steps; s++) {
        reach = phi + phi * reach;
        points[s] += level + slope * reach;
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

void basecast__smoother_spread(const bc_smoother *smoother, double sigma, int64_t first,
                               int64_t steps, double *deviations) {
    const double alpha = 1 - smoother->keep;
    double variance = 1 + carried_variance(alpha, smoother->beta, smoother->phi, first);
    double reach = powers_sum(smoother->phi, first);
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = sigma * sqrt(variance);
        reach = smoother->phi + smoother->phi * reach;
        const double carried = alpha + reach * smoother->beta;
        variance += carried * carried;
    }
}

void basecast__smoother_persist(bc_codec *codec, bc_smoother *smoother) {
    bc_codec_number(codec, &smoother->level);
    bc_codec_number(codec, &smoother->slope);
    bc_codec_number(codec, &smoother->keep);
    bc_codec_number(codec, &smoother->beta);
    bc_codec_number(codec, &smoother->phi);
}
