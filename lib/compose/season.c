#include "compose/season.h"

#include "stats/autocovariance.h"
#include "stats/scale.h"
#include "stats/scan.h"

#include <float.h>
#include <math.h>

/* Up to this period the test sums every lag. Beyond it that would cost the square of the period,
 * so it takes the nearest SAMPLED_LAGS and as many again, evenly spaced, to stand for the rest. */
enum { MAX_EXACT_PERIOD = 1024, SAMPLED_LAGS = 256 };

/* Estimates the sum of the squared lagged products for the lags between SAMPLED_LAGS and `period`.
 * Those at multiples of a stride are the sums over the series thinned from each offset. */
static double far_squares(const double *centred, int64_t count, int64_t period, double *thinned,
                          const bc_autocovariance_kernels *kernels) {
    int64_t stride = bc_ceil_div(period, SAMPLED_LAGS);
    /* A stride that shares a factor with the period would keep step with a shorter cycle. */
    while (bc_common_divisor((uint64_t)period, (uint64_t)stride) > 1) {
        stride++;
    }
    const int64_t first = SAMPLED_LAGS / stride + 1;
    const int64_t last = period / stride;
    double sums[SAMPLED_LAGS + 1] = {0};
    double part[SAMPLED_LAGS + 1];
    for (int64_t offset = 0; offset < stride; offset++) {
        int64_t length = 0;
        for (int64_t t = offset; t < count; t += stride) {
            thinned[length++] = centred[t];
        }
        kernels->lagged_products(thinned, length, last, part);
        for (int64_t k = first; k <= last; k++) {
            sums[k] += part[k];
        }
    }
    double squares = 0;
    for (int64_t k = first; k <= last; k++) {
        squares += sums[k] * sums[k];
    }
    return squares * (double)(period - 1 - SAMPLED_LAGS) / (double)(last - first + 1);
}

/* `room` holds `count` numbers. A missing value counts as the mean. */
static int is_seasonal(const double *centred, int64_t count, int64_t observed, int64_t period,
                       double *room, const bc_autocovariance_kernels *kernels) {
    const int64_t lags = period <= MAX_EXACT_PERIOD ? period : SAMPLED_LAGS;
    kernels->lagged_products(centred, count, lags, room);
    double squares = room[0] * room[0];
    for (int64_t lag = 1; lag <= bc_min(lags, period - 1); lag++) {
        squares += 2 * room[lag] * room[lag];
    }
    double at_period = room[lags];
    if (lags < period) {
        squares += 2 * far_squares(centred, count, period, room, kernels);
        at_period = 0;
        for (int64_t t = period; t < count; t++) {
            at_period += centred[t] * centred[t - period];
        }
    }
    return fabs(at_period) > 1.645 * sqrt(squares / (double)observed);
}

/* Fills each hole from the observed values of its own phase, so that the moving average keeps
 * its balance among the phases. A phase that was never observed repeats the one before it. */
static void fill_holes(double *values, int64_t count, int64_t period) {
    for (int64_t phase = 0; phase < period; phase++) {
        int64_t hole = phase; /* the first time that is not yet filled */
        for (int64_t t = phase; t < count; t += period) {
            if (isnan(values[t])) {
                continue;
            }
            const int64_t before = hole == phase ? t : hole - period;
            for (; hole < t; hole += period) {
                const double share =
                    before == t ? 0 : (double)(hole - before) / (double)(t - before);
                values[hole] = values[before] + share * (values[t] - values[before]);
            }
            hole = t + period;
        }
        for (const int64_t back = hole == phase ? 1 : period; hole < count; hole += period) {
            values[hole] = values[hole - back];
        }
    }
}

/* sums[t] = values[t] + ... + values[t + period - 1]. Each is the tail of one cycle plus the head
 * of the next: nothing is subtracted, so a spike leaves no residue. */
static void sum_cycles(const double *values, int64_t count, int64_t period, double *sums) {
    for (int64_t start = 0; start + period <= count; start += period) {
        double tail = 0;
        for (int64_t t = start + period - 1; t >= start; t--) {
            tail += values[t];
            sums[t] = tail;
        }
        double head = 0;
        for (int64_t t = start + period; t < bc_min(count, start + 2 * period - 1); t++) {
            head += values[t];
            sums[t - period + 1] += head;
        }
    }
}

/* Replaces each value that has a centred moving average by its ratio to it, or its difference. */
static void remove_trend(double *values, int64_t count, int64_t period, int64_t kind,
                         const double *sums) {
    const int64_t half = period / 2;
    const double *later = sums + (period % 2 == 0);
    const double weight = 0.5 / (double)period;
    for (int64_t i = 0; i < count - 2 * half; i++) {
        const double trend = (sums[i] + later[i]) * weight;
        values[half + i] =
            kind == BC_MULTIPLICATIVE ? values[half + i] / trend : values[half + i] - trend;
    }
}

/* Returns whether the indices can be used, which only the range of a double can prevent. */
static int average_phases(const double *detrended, const double *values, int64_t count,
                          int64_t period, int64_t kind, double scale, bc_season *season) {
    double *indices = season->indices;
    const int64_t half = period / 2;
    const double neutral = kind == BC_MULTIPLICATIVE;
    double mean = 0;
    for (int64_t phase = 0; phase < period; phase++) {
        double total = 0;
        int64_t observed = 0;
        for (int64_t t = phase < half ? phase + period : phase; t < count - half; t += period) {
            if (!isnan(values[t])) {
                total += detrended[t];
                observed++;
            }
        }
        const double index = observed == 0 ? neutral : total / (double)observed;
        const int64_t turned = season->phase + phase;
        indices[turned < period ? turned : turned - period] = index;
        mean += index;
    }
    mean /= (double)period;
    int is_usable = 1;
    for (int64_t phase = 0; phase < period; phase++) {
        indices[phase] =
            kind == BC_MULTIPLICATIVE ? indices[phase] / mean : (indices[phase] - mean) / scale;
        is_usable &=
            kind == BC_MULTIPLICATIVE ? indices[phase] > DBL_MIN : isfinite(indices[phase]);
    }
    return is_usable;
}

void basecast__season_fit(bc_season *season, int64_t period, int64_t start, const double *values,
                          int64_t count, int is_positive, double *room, const basecast_host *host) {
    *season = (bc_season){BC_NOT_SEASONAL, start % period};
    if (period == 1 || count < 3 * period) {
        return;
    }
    double *copy = room;
    double *sums = room + count;
    const bc_scan scan = bc_scan_values(host, values, count);
    const double scale = bc_scale_for(scan.largest);
    const bc_autocovariance_kernels *kernels =
        BC_KERNELS(basecast__autocovariances, host->instruction_set);
    kernels->centre(values, count, scale, copy);
    if (!is_seasonal(copy, count, count - scan.missing, period, sums, kernels)) {
        return;
    }
    const int64_t kind = is_positive ? BC_MULTIPLICATIVE : BC_ADDITIVE;
    for (int64_t t = 0; t < count; t++) {
        copy[t] = values[t] * scale;
    }
    if (scan.missing > 0) {
        fill_holes(copy, count, period);
    }
    sum_cycles(copy, count, period, sums);
    remove_trend(copy, count, period, kind, sums);
    if (average_phases(copy, values, count, period, kind, scale, season)) {
        season->kind = kind;
    }
}

void basecast__season_serialize(bc_codec *codec, bc_season *season, int64_t period) {
    basecast__codec_integer(codec, &season->kind, BC_NOT_SEASONAL, BC_ADDITIVE);
    if (season->kind != BC_NOT_SEASONAL) {
        basecast__codec_integer(codec, &season->phase, 0, period - 1);
        basecast__codec_numbers(codec, season->indices, period);
    }
}
