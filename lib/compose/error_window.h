/* A method's latest absolute one-step errors, and the half-widths of intervals that they give. */
#ifndef BC_COMPOSE_ERROR_WINDOW_H
#define BC_COMPOSE_ERROR_WINDOW_H

#include "base/codec.h"
#include "stats/sorted.h"

enum { BC_ERRORS_KEPT = 256 };

/* A zeroed struct is empty. The errors are sorted when an interval is first wanted, and kept so. */
typedef struct bc_error_window {
    int32_t taken; /* items of `latest` in use */
    int32_t next;  /* where the next one goes */
    int32_t count; /* of those that are not NaN */
    int32_t is_sorted;
    double latest[BC_ERRORS_KEPT]; /* a ring; NaN where the method gave no forecast */
    double sorted[BC_SORTED_SIZE(BC_ERRORS_KEPT)];
} bc_error_window;

void basecast__error_window_add(bc_error_window *window, double error, const basecast_host *host);
void basecast__error_window_serialize(bc_codec *codec, bc_error_window *window);

/* Of the interval that leaves the probability `tail` on each side; `z` is the normal's half-width.
 * The window holds at least two errors. */
double basecast__error_window_half_width(bc_error_window *window, double tail, double z,
                                         const basecast_host *host);

#endif
