/* The store holds four heaps with the least value on top: those below the band (negated) and above
 * it, then the removed values of each. */
#include "stats/middle.h"

#include "stats/select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BELOW, ABOVE };

/* A heap is followed by room for the children that its last parent lacks. */
enum { CHILDREN = 4 };

static const double side_sign[] = {-1, 1};

static inline void push(double *heap, int64_t *count, double value) {
    uint64_t i = (uint64_t)(*count)++;
    for (; i > 0 && value < heap[(i - 1) / CHILDREN]; i = (i - 1) / CHILDREN) {
        heap[i] = heap[(i - 1) / CHILDREN];
    }
    heap[i] = value;
}

static void seal(double *heap, int64_t count) {
    for (int c = 0; c < CHILDREN - 1; c++) {
        heap[count + c] = INFINITY;
    }
}

static inline void sink(double *heap, int64_t count, int64_t i, double value) {
    while (CHILDREN * i + 1 < count) {
        const double *child = heap + CHILDREN * i + 1;
        const double left = child[1] < child[0] ? child[1] : child[0];
        const double right = child[3] < child[2] ? child[3] : child[2];
        const double least = right < left ? right : left;
        if (value <= least) {
            break;
        }
        const int64_t in_left = child[1] < child[0];
        const int64_t in_right = 2 + (child[3] < child[2]);
        heap[i] = least;
        i = CHILDREN * i + 1 + (in_left ^ ((in_left ^ in_right) & -(int64_t)(right < left)));
    }
    heap[i] = value;
}

static double pop(double *heap, int64_t *count) {
    const double top = heap[0];
    const double last = heap[--*count];
    seal(heap, *count);
    sink(heap, *count, 0, last);
    return top;
}

static double *removed_heap(const bc_middle *middle, double *store, int side) {
    return store + 2 * middle->room + side * (middle->most_removed + CHILDREN);
}

static inline void give(bc_middle *middle, double *store, int side, double value) {
    push(store + side * middle->room, &middle->held[side], side_sign[side] * value);
}

/* The value on this side that is nearest to the band. */
static double take(bc_middle *middle, double *store, int side) {
    double *heap = store + side * middle->room;
    double *removed = removed_heap(middle, store, side);
    while (middle->removed[side] > 0 && removed[0] == heap[0]) {
        pop(removed, &middle->removed[side]);
        pop(heap, &middle->held[side]);
    }
    return side_sign[side] * pop(heap, &middle->held[side]);
}

#define BAND(middle, i) ((middle)->band[((middle)->first + (uint64_t)(i)) % BC_MIDDLE_BAND])

static int64_t outside(const bc_middle *middle, int side) {
    return middle->held[side] - middle->removed[side];
}

static int64_t tilt(const bc_middle *middle) {
    return outside(middle, ABOVE) - outside(middle, BELOW);
}

/* Keeps a place free in the band, at the cost of the end that is further from the median. */
static void thin(bc_middle *middle, double *store) {
    if (middle->band_count < BC_MIDDLE_BAND) {
        return;
    }
    middle->band_count--;
    if (tilt(middle) > 0) {
        give(middle, store, BELOW, BAND(middle, 0));
        middle->first++;
    } else {
        give(middle, store, ABOVE, BAND(middle, middle->band_count));
    }
}

static void widen(bc_middle *middle, double *store) {
    if (tilt(middle) >= 0) {
        BAND(middle, middle->band_count) = take(middle, store, ABOVE);
    } else {
        middle->first--;
        BAND(middle, 0) = take(middle, store, BELOW);
    }
    middle->band_count++;
    thin(middle, store);
}

/* The band holds the middle values when it is wider than the tilt. */
static inline void balance(bc_middle *middle, double *store) {
    while (llabs(tilt(middle)) >= middle->band_count &&
           outside(middle, BELOW) + outside(middle, ABOVE) > 0) {
        widen(middle, store);
    }
}

static int64_t heap_room(int64_t most_values, int64_t most_removed) {
    return most_values / 2 + 1 + most_removed + CHILDREN;
}

int64_t bc_middle_store_size(int64_t most_values, int64_t most_removed) {
    return 2 * (heap_room(most_values, most_removed) + most_removed + CHILDREN);
}

void bc_middle_build(bc_middle *middle, double *store, int64_t count, int64_t most_values,
                     int64_t most_removed) {
    *middle =
        (bc_middle){.most_removed = most_removed, .room = heap_room(most_values, most_removed)};
    if (count == 0) {
        return;
    }
    const int64_t below = count / 2;
    middle->band[middle->band_count++] = bc_select_rank(store, count, below);
    middle->held[BELOW] = below;
    middle->held[ABOVE] = count - below - 1;
    memmove(store + middle->room, store + below + 1, (size_t)middle->held[ABOVE] * sizeof(double));
    for (int64_t i = 0; i < below; i++) {
        store[i] = -store[i];
    }
    for (int side = BELOW; side <= ABOVE; side++) {
        double *heap = store + side * middle->room;
        seal(heap, middle->held[side]);
        for (int64_t i = middle->held[side] / CHILDREN; i >= 0; i--) {
            sink(heap, middle->held[side], i, heap[i]);
        }
    }
    balance(middle, store);
}

static inline void add(bc_middle *middle, double *store, double value) {
    const int is_below = value <= BAND(middle, 0);
    const int is_above = value >= BAND(middle, middle->band_count - 1);
    if (middle->band_count > 0 && is_below != is_above) {
        give(middle, store, is_above, value);
    } else if (middle->band_count > 0 && is_below) {
        /* A tie with the whole band may go to either side, so it need not move the median. */
        give(middle, store, tilt(middle) < 0, value);
    } else {
        int64_t i = middle->band_count++;
        for (; i > 0 && BAND(middle, i - 1) > value; i--) {
            BAND(middle, i) = BAND(middle, i - 1);
        }
        BAND(middle, i) = value;
        thin(middle, store);
    }
    balance(middle, store);
}

void bc_middle_add(bc_middle *middle, double *store, double value) {
    add(middle, store, value);
}

void bc_middle_remove(bc_middle *middle, double *store, double value) {
    const int side = value > BAND(middle, middle->band_count - 1);
    if (side != (value < BAND(middle, 0))) {
        push(removed_heap(middle, store, side), &middle->removed[side], side_sign[side] * value);
    } else {
        double moving = BAND(middle, --middle->band_count);
        for (int64_t i = middle->band_count - 1; moving != value; i--) {
            const double next = BAND(middle, i);
            BAND(middle, i) = moving;
            moving = next;
        }
    }
    balance(middle, store);
}

static inline double median(const bc_middle *middle, double otherwise) {
    const int64_t twice = middle->band_count + tilt(middle);
    return middle->band_count == 0
               ? otherwise
               : BC_MIDPOINT(BAND(middle, (twice - 1) >> 1), BAND(middle, twice >> 1));
}

double bc_middle_median(const bc_middle *middle, double otherwise) {
    return median(middle, otherwise);
}

void bc_middle_trace(bc_middle *middle, double *store, const double *values, int64_t count,
                     double *medians, double otherwise) {
    for (int64_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            add(middle, store, values[i]);
        }
        medians[i] = median(middle, otherwise);
    }
}

int64_t bc_copy_present(const double *values, int64_t count, int64_t stride, double *present) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        present[kept] = values[i * stride];
        kept += !isnan(values[i * stride]);
    }
    return kept;
}
