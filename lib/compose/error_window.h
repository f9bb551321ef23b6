/* A method's latest absolute one-step errors, and the half-widths of intervals that they give. */
#ifndef BC_COMPOSE_ERROR_WINDOW_H
#define BC_COMPOSE_ERROR_WINDOW_H

#include "base/codec.h"
#include "stats/sorted.h"

/* Errors are kept in blocks. Once all the blocks have been filled, an interval reads only the
 * finished ones, so it changes once a block and can be worked out for many origins at a time. */
enum {
    BC_ERROR_BLOCKS = 8,
    BC_VALUES_PER_BLOCK = 32,
    BC_ERRORS_KEPT = BC_ERROR_BLOCKS * BC_VALUES_PER_BLOCK
};

/* A full window finds a few ranks one by one, and is sorted only if more are wanted. The errors
 * that had those ranks a block ago stay in `selected`, as the new ones lie near them. */
enum { BC_SELECTED_RANKS = 4 };

typedef struct bc_error_window {
    int64_t taken; /* observed values, those before the window included */
    int64_t count; /* of `ranked`, or -1 until an interval is wanted */
    int64_t is_sorted;
    int64_t selected_count;
    struct {
        int64_t rank;
        double error;
    } selected[BC_SELECTED_RANKS];
    double latest[BC_ERRORS_KEPT]; /* a ring; NaN where the method gave no forecast */
    double ranked[BC_SORTED_SIZE(BC_ERRORS_KEPT)];
} bc_error_window;

/* `taken` is the count of observed values that came before and are left out. */
void basecast__error_window_open(bc_error_window *window, int64_t taken);

void basecast__error_window_add(bc_error_window *window, double error, const basecast_host *host);
void basecast__error_window_serialize(bc_codec *codec, bc_error_window *window);

/* Of the interval that leaves the probability `tail` on each side; `z` is the normal's half-width.
 * It is undefined with fewer than two errors. */
double basecast__error_window_half_width(bc_error_window *window, double tail, double z,
                                         const basecast_host *host);

#endif
