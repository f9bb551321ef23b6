/* A priority queue that sorts lazily, in amortised logarithmic time (a "quickheap": Navarro and
 * Paredes, 2010). The least values are a sorted run. Zones of ever larger values follow it, and
 * each is split only when the run reaches it. Unlike a heap's, its passes are sequential and free
 * of branches, and it takes a new least value in one step. */
#ifndef BC_STATS_QUEUE_H
#define BC_STATS_QUEUE_H

#include <stdint.h>

enum { BC_MAX_ZONES = 48 };

typedef struct bc_zone {
    int64_t start;
    double bound; /* nothing before the start is greater, and nothing from it on is less */
} bc_zone;

/* Positions are in a `store` that every call is given, so that it may move between calls. */
typedef struct bc_queue {
    int64_t floor, ceiling; /* of its part of the store */
    int64_t first, end;     /* of its values */
    int64_t zone_count;
    bc_zone zones[BC_MAX_ZONES]; /* from the greatest values inwards */
} bc_queue;

/* The part of a store that a queue of at most `count` values needs. */
static inline int64_t bc_queue_room(int64_t count) {
    return count + count / 2 + 4;
}

/* Takes the `count` values that are at store[first], within the room from store[floor]. */
void basecast__queue_open(bc_queue *queue, double *store, int64_t floor, int64_t room,
                          int64_t first, int64_t count);

static inline int64_t bc_queue_count(const bc_queue *queue) {
    return queue->end - queue->first;
}

/* The slow paths of the functions below. */
void basecast__queue_centre(bc_queue *queue, double *store);
void basecast__queue_enter_run(bc_queue *queue, double *store, int64_t gap, double value);
void basecast__queue_refill_run(bc_queue *queue, double *store);

/* Adds a value that is no greater than any in the queue. */
static inline void bc_queue_push_least(bc_queue *queue, double *store, double value) {
    if (queue->first == queue->floor) {
        basecast__queue_centre(queue, store);
    }
    store[--queue->first] = value;
}

static inline void bc_queue_push(bc_queue *queue, double *store, double value) {
    if (queue->first == queue->end || value <= store[queue->first]) {
        bc_queue_push_least(queue, store, value);
        return;
    }
    if (queue->end == queue->ceiling) {
        basecast__queue_centre(queue, store);
    }
    /* Each zone of greater values makes way by moving its first value to its end. */
    int64_t gap = queue->end++;
    for (bc_zone *zone = queue->zones; zone < queue->zones + queue->zone_count; zone++) {
        if (value >= zone->bound) {
            store[gap] = value;
            return;
        }
        store[gap] = store[zone->start];
        gap = zone->start++;
    }
    basecast__queue_enter_run(queue, store, gap, value);
}

/* Removes the least value, which is store[queue->first]. */
static inline double bc_queue_pop(bc_queue *queue, double *store) {
    const double least = store[queue->first++];
    if (queue->zone_count > 0 && queue->first == queue->zones[queue->zone_count - 1].start) {
        basecast__queue_refill_run(queue, store);
    }
    return least;
}

#endif
