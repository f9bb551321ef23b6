/* The losses of some methods over a stream, summed into a fixed number of bins: once for all the
 * points so far, and once for the latest. */
#ifndef BC_STREAM_LOSS_BINS_H
#define BC_STREAM_LOSS_BINS_H

#include "base/codec.h"

enum { BC_LOSS_BINS = 64 };

typedef struct bc_loss_bins {
    int64_t method_count;
    int64_t power; /* 1 for absolute loss, 2 for squared */
    int64_t count; /* of points */
    double scale;  /* a power of two that multiplies each error; 0 until one is not zero */

    double *whole;       /* [bin][method]; when they are full, neighbours merge */
    int64_t whole_shift; /* a bin holds 2^whole_shift points */

    /* [bin][method]: a ring of the latest BC_LOSS_BINS full bins, and one that is being filled. */
    double *recent;
    int64_t recent_width;  /* points in a bin */
    int64_t recent_bin;    /* the one that is being filled */
    int64_t recent_filled; /* points in it */
} bc_loss_bins;

/* How many doubles the bins take. */
static inline int64_t bc_loss_bins_room(int64_t method_count) {
    return (2 * BC_LOSS_BINS + 1) * method_count;
}

/* The latest losses cover at least `recent_points`. */
void basecast__loss_bins_open(bc_loss_bins *bins, int64_t method_count, int64_t power,
                              int64_t recent_points, double *room);

/* Takes a finite actual and each method's finite forecast. */
void basecast__loss_bins_add(bc_loss_bins *bins, double actual, const double *forecasts);

/* The full bins of `whole` or of `recent`. */
typedef struct bc_bin_span {
    const double *rows;
    int64_t method_count;
    int64_t first, count, ring;
    int64_t width; /* points in a bin */
} bc_bin_span;

bc_bin_span basecast__whole_span(const bc_loss_bins *bins);
bc_bin_span basecast__recent_span(const bc_loss_bins *bins);

/* Writes a method's losses in order of time, and returns their sum. */
double basecast__span_losses(const bc_bin_span *span, int64_t method, double losses[BC_LOSS_BINS]);

/* How many of the latest points lie in bins where two methods lost exactly the same. It looks no
 * further back than `recent` does, and gives 0 if they lost nothing there. */
int64_t basecast__latest_ties(const bc_loss_bins *bins, int64_t method, int64_t other);

void basecast__loss_bins_serialize(bc_codec *codec, bc_loss_bins *bins);

#endif
