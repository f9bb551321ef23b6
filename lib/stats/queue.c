#include "stats/queue.h"

#include "stats/select.h"

#include <string.h>

enum {
    SHORT_RUN = 12,   /* a zone of this size is sorted, not split */
    LONGEST_RUN = 32, /* a longer run gives up its order rather than move to take a value */
    GROWTH = 4 /* a joined zone ends at most this many times as far from the front as it starts */
};

static int64_t run_end(const bc_queue *queue) {
    return queue->zone_count > 0 ? queue->zones[queue->zone_count - 1].start : queue->end;
}

/* Joins neighbouring zones, so that fewer than log2(count) + 3 are left. */
static void join_zones(bc_queue *queue) {
    bc_zone *zones = queue->zones;
    int64_t kept = queue->zone_count - 1;
    for (int64_t z = kept - 1; z >= 0; z--) {
        const int64_t end = z > 0 ? zones[z - 1].start : queue->end;
        if (end - queue->first > GROWTH * (zones[kept].start - queue->first)) {
            zones[--kept] = zones[z];
        }
    }
    queue->zone_count -= kept;
    memmove(zones, zones + kept, (size_t)queue->zone_count * sizeof *zones);
}

static void add_zone(bc_queue *queue, int64_t start, double bound) {
    queue->zones[queue->zone_count++] = (bc_zone){start, bound};
    if (queue->zone_count == BC_MAX_ZONES) {
        join_zones(queue);
    }
}

/* Splits the unsorted values before the first zone until a short run is left, and sorts that. */
static void make_run(bc_queue *queue, double *store) {
    double *values = store + queue->first;
    int64_t count = run_end(queue) - queue->first;
    while (count > SHORT_RUN) {
        double bound = 0;
        count = basecast__split_low(values, count, &bound);
        add_zone(queue, queue->first + count, bound);
    }
    basecast__sort_short(values, count);
}

void basecast__queue_open(bc_queue *queue, double *store, int64_t floor, int64_t room,
                          int64_t first, int64_t count) {
    queue->floor = floor;
    queue->ceiling = floor + room;
    queue->first = first;
    queue->end = first + count;
    queue->zone_count = 0;
    make_run(queue, store);
}

void basecast__queue_centre(bc_queue *queue, double *store) {
    const int64_t shift = (queue->floor - queue->first + queue->ceiling - queue->end) / 2;
    memmove(store + queue->first + shift, store + queue->first,
            (size_t)bc_queue_count(queue) * sizeof(double));
    queue->first += shift;
    queue->end += shift;
    for (int64_t z = 0; z < queue->zone_count; z++) {
        queue->zones[z].start += shift;
    }
}

/* `gap` is the free place at the end of the run, and the value is greater than the run's first. */
void basecast__queue_enter_run(bc_queue *queue, double *store, int64_t gap, double value) {
    while (gap - queue->first > LONGEST_RUN && value < store[gap - LONGEST_RUN]) {
        const int64_t half = queue->first + (gap - queue->first) / 2;
        const double bound = store[half];
        const int is_beyond = value >= bound;
        store[gap] = is_beyond ? value : bound;
        add_zone(queue, is_beyond ? half : half + 1, bound);
        if (is_beyond) {
            join_zones(queue);
            return;
        }
        gap = half;
    }
    for (; value < store[gap - 1]; gap--) {
        store[gap] = store[gap - 1];
    }
    store[gap] = value;
}

void basecast__queue_refill_run(bc_queue *queue, double *store) {
    queue->zone_count--;
    make_run(queue, store);
}
