#include "stream/loss_bins.h"

#include "base/limits.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { RECENT_RING = BC_LOSS_BINS + 1 };

/* Errors are scaled to stay below this, so that no sum of their squares overflows. */
#define MAX_SCALED_ERROR 0x1p400
#define MAX_LOSS_IN_BIN 0x1p900

__attribute__((cold)) void basecast__loss_bins_open(bc_loss_bins *bins, int64_t method_count,
                                                    int64_t power, int64_t recent_points,
                                                    double *room) {
    memset(room, 0, (size_t)bc_loss_bins_room(method_count) * sizeof *room);
    *bins = (bc_loss_bins){.method_count = method_count,
                           .power = power,
                           .whole = room,
                           .recent = room + BC_LOSS_BINS * method_count,
                           .recent_width = bc_ceil_div(recent_points, BC_LOSS_BINS)};
}

/* Scales the first error to about 1. One that passes MAX_SCALED_ERROR is scaled to 2^50 below that,
 * and the sums so far follow the new scale. */
__attribute__((cold)) static void fit_scale(bc_loss_bins *bins, double error) {
    const int exponent = (int)bc_max(ilogb(error), -1000);
    const double scale = ldexp(bins->scale == 0 ? 1 : MAX_SCALED_ERROR / 0x1p50, -exponent);
    const int change = bins->scale == 0 ? 0 : ilogb(scale) - ilogb(bins->scale);
    for (int64_t i = 0; change != 0 && i < bc_loss_bins_room(bins->method_count); i++) {
        bins->whole[i] = ldexp(bins->whole[i], change * (int)bins->power);
    }
    bins->scale = scale;
}

__attribute__((cold)) static void merge_bins(bc_loss_bins *bins) {
    const int64_t row = bins->method_count;
    for (int64_t bin = 0; bin < BC_LOSS_BINS / 2; bin++) {
        for (int64_t m = 0; m < row; m++) {
            bins->whole[bin * row + m] =
                bins->whole[2 * bin * row + m] + bins->whole[(2 * bin + 1) * row + m];
        }
    }
    const int64_t half = BC_LOSS_BINS / 2 * row;
    memset(bins->whole + half, 0, (size_t)half * sizeof(double));
    bins->whole_shift++;
}

void basecast__loss_bins_add(bc_loss_bins *bins, double actual, const double *forecasts) {
    const int64_t row = bins->method_count;
    if (bins->count >> bins->whole_shift == BC_LOSS_BINS) {
        merge_bins(bins);
    }
    double *whole = bins->whole + (bins->count >> bins->whole_shift) * row;
    double *recent = bins->recent + bins->recent_bin * row;
    for (int64_t m = 0; m < row; m++) {
        const double error = fabs(0.5 * actual - 0.5 * forecasts[m]); /* halves cannot overflow */
        if (bins->scale == 0 ? error > 0 : error * bins->scale > MAX_SCALED_ERROR) {
            fit_scale(bins, error);
        }
        const double scaled = error * bins->scale;
        const double loss = bins->power == 2 ? scaled * scaled : scaled;
        whole[m] += loss;
        recent[m] += loss;
    }
    bins->count++;
    if (++bins->recent_filled == bins->recent_width) {
        bins->recent_filled = 0;
        bins->recent_bin = bins->recent_bin + 1 == RECENT_RING ? 0 : bins->recent_bin + 1;
        memset(bins->recent + bins->recent_bin * row, 0, (size_t)row * sizeof(double));
    }
}

bc_bin_span basecast__whole_span(const bc_loss_bins *bins) {
    return (bc_bin_span){.rows = bins->whole,
                         .method_count = bins->method_count,
                         .count = bins->count >> bins->whole_shift,
                         .ring = BC_LOSS_BINS,
                         .width = INT64_C(1) << bins->whole_shift};
}

bc_bin_span basecast__recent_span(const bc_loss_bins *bins) {
    const int64_t count = bc_min(bins->count / bins->recent_width, BC_LOSS_BINS);
    return (bc_bin_span){.rows = bins->recent,
                         .method_count = bins->method_count,
                         .first = (bins->recent_bin + RECENT_RING - count) % RECENT_RING,
                         .count = count,
                         .ring = RECENT_RING,
                         .width = bins->recent_width};
}

double basecast__span_losses(const bc_bin_span *span, int64_t method, double losses[BC_LOSS_BINS]) {
    double sum = 0;
    for (int64_t i = 0, bin = span->first; i < span->count; i++) {
        sum += losses[i] = span->rows[bin * span->method_count + method];
        bin = bin + 1 == span->ring ? 0 : bin + 1;
    }
    return sum;
}

__attribute__((cold)) int64_t basecast__latest_ties(const bc_loss_bins *bins, int64_t method,
                                                    int64_t other) {
    int64_t points = 0;
    double loss = 0;
    for (int64_t age = 0; age < RECENT_RING; age++) {
        const double *row = bins->recent + (bins->recent_bin + RECENT_RING - age) % RECENT_RING *
                                               bins->method_count;
        if (row[method] != row[other]) {
            break;
        }
        points += age == 0 ? bins->recent_filled : bins->recent_width;
        loss += row[method];
    }
    return loss > 0 ? bc_min(points, bins->count) : 0;
}

__attribute__((cold)) void basecast__loss_bins_serialize(bc_codec *codec, bc_loss_bins *bins) {
    const int64_t sums = bc_loss_bins_room(bins->method_count);
    basecast__codec_integer(codec, &bins->count, 0, BC_MAX_SEEN);
    basecast__codec_integer(codec, &bins->recent_width, 1, BC_MAX_WINDOW);
    basecast__codec_values(codec, &bins->scale, 1);
    basecast__codec_numbers(codec, bins->whole, sums);
    if (!codec->is_reading) {
        return;
    }
    int is_valid = bins->scale >= 0;
    for (int64_t i = 0; i < sums; i++) {
        is_valid &= bins->whole[i] >= 0 && bins->whole[i] <= MAX_LOSS_IN_BIN;
    }
    if (!is_valid) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
    while (bins->count > (int64_t)BC_LOSS_BINS << bins->whole_shift) {
        bins->whole_shift++;
    }
    bins->recent_bin = bins->count / bins->recent_width % RECENT_RING;
    bins->recent_filled = bins->count % bins->recent_width;
}
