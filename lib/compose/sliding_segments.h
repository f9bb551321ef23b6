/* The segments of a sliding window, at a cost for each value that does not grow with the window. */
#ifndef BC_COMPOSE_SLIDING_SEGMENTS_H
#define BC_COMPOSE_SLIDING_SEGMENTS_H

#include "method/segment.h"

typedef struct bc_slider {
    bc_segment_ops segments;
    int64_t newer;       /* values since the split */
    int64_t in_prefixes; /* how many of them the prefixes hold, or -1 if the split has moved */
    int64_t rows;        /* of a chunk; a row is one segment for each phase */
    int64_t chunk;       /* the one whose suffixes are at hand */
    /* Rows follow: the window's, the prefixes, a checkpoint and a chunk, and then each chunk's
     * checkpoint. */
} bc_slider;

/* The bytes of a slider for `inner`, or 0 if it had better start afresh from each window. */
int64_t basecast__slider_size(const bc_method *inner, int64_t window);

/* For a series that has `seen` values so far, `kept` of which are at hand. */
void basecast__slider_open(bc_slider *slider, const bc_method *inner, int64_t window, int64_t seen,
                           int64_t kept);

static inline void bc_slider_advance(bc_slider *slider, int64_t window, int64_t count) {
    slider->newer += count;
    if (slider->newer >= window) {
        slider->newer %= window;
        slider->in_prefixes = -1;
    }
}

/* Makes `state` that of the window's `kept` values, for forecasts of `reach` steps. */
void basecast__slider_adopt(bc_slider *slider, const bc_method *inner, const double *values,
                            int64_t kept, int64_t reach, void *state);

#endif
