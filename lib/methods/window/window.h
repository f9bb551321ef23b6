/* The sweep that methods on a window of the latest values share. */
#ifndef BC_METHODS_WINDOW_WINDOW_H
#define BC_METHODS_WINDOW_WINDOW_H

#include "method/method.h"

enum { BC_MAX_WINDOW_ROWS = 32 };

/* A block of times for which a statistic is wanted, for several windows of one period.
 *
 * rows[r][i] is to be the statistic of at[i - period * k] for k from 1 to windows[r], for each i
 * below `length`; NaN where none of them is observed. A kernel may work in whole vectors: it may
 * read and write up to BC_MAX_LANES items past the ends of `at` and of each row, and read as many
 * before `at`'s widest window. What it finds there must not reach the results. */
typedef struct bc_window_block {
    const double *at;
    int64_t length;
    int64_t period;
    const int64_t *windows; /* ascending, and all different */
    int64_t count;          /* at most BC_MAX_WINDOW_ROWS */
    int has_holes;
    double *const *rows; /* each aligned to 64 bytes */
} bc_window_block;

/* It may take from the arena, which is rewound after each block. */
typedef basecast_status bc_window_statistic(const bc_window_block *block, bc_work *work);

/* A `sweep`, given the statistic. A block is at least `breadth`, a power of two, times as long as
 * its widest window, unless the span is shorter. An empty window gets the latest observed value of
 * its phase, and times before the series count as missing. */
basecast_status basecast__sweep_windows(bc_window_statistic *statistic, int64_t breadth,
                                        const bc_method *methods, int64_t count,
                                        const bc_span *span, bc_sink *sink, bc_work *work);

#endif
