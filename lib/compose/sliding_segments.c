/* The series is split at every multiple of the window. A window is then a suffix of the values
 * before the latest split, joined to a prefix of those after it. Prefixes grow as values come, and
 * suffixes are made backwards from the split, so nothing is subtracted and a value that has left
 * leaves no residue. The bits depend on the window and the count of values seen, and nothing else.
 *
 * To keep memory to the root of the window, only one chunk of suffixes is held. Each chunk is made
 * again when its turn comes, from its checkpoint: the last row of the chunk before. */
#include "compose/sliding_segments.h"

#include <string.h>

/* The first rows after a bc_slider. */
enum { WHOLE, PREFIXES, SUFFIXES };

/* Where a window is only a few values or cycles, segments take much memory and save little time. */
enum { MIN_WINDOW = 16, MAX_BYTES_A_VALUE = 128, SPARE_BYTES = 1 << 14 };

static int64_t rows_of_a_chunk(const bc_method *inner, int64_t window) {
    return (int64_t)sqrt((double)window / (double)inner->period) + 1;
}

int64_t basecast__slider_size(const bc_method *inner, int64_t window) {
    if (inner->family->segments == NULL || window < bc_max(MIN_WINDOW, 2 * inner->period)) {
        return 0;
    }
    const int64_t rows = rows_of_a_chunk(inner, window);
    const int64_t checkpoints = bc_ceil_div(window, rows * inner->period);
    const int64_t bytes =
        (SUFFIXES + 1 + rows + checkpoints) * inner->period * inner->family->segments(inner).size;
    return bytes > SPARE_BYTES + MAX_BYTES_A_VALUE * window ? 0
                                                            : (int64_t)sizeof(bc_slider) + bytes;
}

void basecast__slider_open(bc_slider *slider, const bc_method *inner, int64_t window, int64_t seen,
                           int64_t kept) {
    *slider = (bc_slider){inner->family->segments(inner), bc_min(seen % window, kept), -1,
                          rows_of_a_chunk(inner, window), 0};
}

static char *segment_at(bc_slider *slider, const bc_method *inner, int64_t row, int64_t index) {
    return (char *)(slider + 1) + (row * inner->period + index) * slider->segments.size;
}

static char *checkpoint_of(bc_slider *slider, const bc_method *inner, int64_t chunk) {
    return segment_at(slider, inner, SUFFIXES + 1 + slider->rows + chunk, 0);
}

static size_t row_size(const bc_slider *slider, const bc_method *inner) {
    return (size_t)(inner->period * slider->segments.size);
}

static int64_t phase_of(const bc_method *inner, int64_t time) {
    return inner->period == 1 ? 0 : (int64_t)((uint32_t)time % (uint32_t)inner->period);
}

/* Suffixes lie in order of their distance back from the split, which has `older` values before. */
static void make_chunk(bc_slider *slider, const bc_method *inner, const double *split,
                       int64_t older, int64_t chunk) {
    const bc_segment_ops *segments = &slider->segments;
    const int64_t width = slider->rows * inner->period;
    const int64_t end = bc_min(older, (chunk + 1) * width);
    const size_t row = row_size(slider, inner);
    char *later =
        memcpy(segment_at(slider, inner, SUFFIXES, 0), checkpoint_of(slider, inner, chunk), row);
    for (int64_t back = chunk * width; back < end; back++, later += segments->size) {
        segments->start(inner, split[-1 - back], later + row);
        segments->join(inner, later + row, later, later + row);
    }
    if (end < older) {
        memcpy(checkpoint_of(slider, inner, chunk + 1), later, row);
    }
    slider->chunk = chunk;
}

/* Joins the two parts of the phase whose first value is at `place` in the window. */
static void rejoin(bc_slider *slider, const bc_method *inner, int64_t older, int64_t place) {
    const int64_t phase = phase_of(inner, place + inner->period - phase_of(inner, older));
    const int64_t back = older - 1 - place - slider->chunk * slider->rows * inner->period;
    slider->segments.join(inner, segment_at(slider, inner, SUFFIXES + 1, back),
                          segment_at(slider, inner, PREFIXES, phase),
                          segment_at(slider, inner, WHOLE, phase));
}

void basecast__slider_adopt(bc_slider *slider, const bc_method *inner, const double *values,
                            int64_t kept, int64_t reach, void *state) {
    const bc_segment_ops *segments = &slider->segments;
    const int64_t period = inner->period;
    const int64_t width = slider->rows * period;
    const int64_t older = kept - slider->newer;
    const double *split = values + older;
    int64_t changed = bc_min(slider->newer - slider->in_prefixes, period);
    if (slider->in_prefixes < 0) {
        memset(segment_at(slider, inner, PREFIXES, 0), 0, row_size(slider, inner));
        memset(checkpoint_of(slider, inner, 0), 0, row_size(slider, inner));
        for (int64_t chunk = 0; chunk == 0 || chunk * width < older; chunk++) {
            make_chunk(slider, inner, split, older, chunk);
        }
        slider->in_prefixes = 0;
        changed = period;
    } else if (slider->chunk > 0 && older <= slider->chunk * width) {
        make_chunk(slider, inner, split, older, (older - 1) / width);
    }
    for (; slider->in_prefixes < slider->newer; slider->in_prefixes++) {
        const int64_t phase = phase_of(inner, slider->in_prefixes);
        char *prefix = segment_at(slider, inner, PREFIXES, phase);
        char *one = segment_at(slider, inner, WHOLE, phase); /* free until it is rejoined */
        segments->start(inner, split[slider->in_prefixes], one);
        segments->join(inner, prefix, one, prefix);
    }
    /* The phases that values have left, and those that they have entered. */
    const int64_t end = phase_of(inner, kept);
    for (int64_t place = period - changed; place < period; place++) {
        rejoin(slider, inner, older, place);
        if (end != 0 && changed < period) {
            rejoin(slider, inner, older, phase_of(inner, place + end));
        }
    }
    const char *whole = segment_at(slider, inner, WHOLE, 0);
    if (segments->adopt == NULL) {
        memcpy(state, whole, (size_t)segments->size);
    } else {
        segments->adopt(inner, whole, phase_of(inner, slider->newer), reach, state);
    }
}
