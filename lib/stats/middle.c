#include "stats/middle.h"

#include "stats/select.h"

#include <math.h>
#include <string.h>

/* The lower half is kept negated, so that both queues give their least value first. */
enum { BELOW, ABOVE };
static const double side_sign[] = {-1, 1};

static int is_empty(const bc_middle *middle) {
    return bc_queue_count(&middle->held[ABOVE]) == 0;
}

static inline int is_front_removed(const bc_queue *held, const bc_queue *removed,
                                   const double *store) {
    return bc_queue_count(removed) > 0 && store[removed->first] == store[held->first];
}

__attribute__((noinline)) static void drop_removed(bc_queue *held, bc_queue *removed,
                                                   double *store) {
    do {
        bc_queue_pop(removed, store);
        bc_queue_pop(held, store);
    } while (is_front_removed(held, removed, store));
}

/* Keeps removed values away from the front. */
static inline void purge(bc_middle *middle, double *store, int side) {
    if (is_front_removed(&middle->held[side], &middle->removed[side], store)) {
        drop_removed(&middle->held[side], &middle->removed[side], store);
    }
}

static inline void balance(bc_middle *middle, double *store) {
    if ((uint64_t)middle->imbalance > 1) {
        const int side = middle->imbalance > 0;
        bc_queue_push_least(&middle->held[!side], store, -bc_queue_pop(&middle->held[side], store));
        middle->imbalance &= 1;
        purge(middle, store, side);
    }
}

static int64_t held_room(int64_t max_values, int64_t max_removed) {
    return bc_queue_room(max_values / 2 + 2 + max_removed);
}

int64_t basecast__middle_store_size(int64_t max_values, int64_t max_removed) {
    return 2 * (held_room(max_values, max_removed) + bc_queue_room(max_removed));
}

void basecast__middle_build(bc_middle *middle, double *store, int64_t count, int64_t max_values,
                            int64_t max_removed) {
    const int64_t room = held_room(max_values, max_removed);
    const int64_t removed_room = bc_queue_room(max_removed);
    const int64_t below = count / 2;
    if (count > 0) {
        basecast__select_rank(store, count, below);
    }
    memmove(store + room, store + below, (size_t)(count - below) * sizeof(double));
    for (int64_t i = 0; i < below; i++) {
        store[i] = -store[i];
    }
    middle->max_removed = max_removed;
    middle->imbalance = count % 2;
    for (int side = BELOW; side <= ABOVE; side++) {
        const int64_t floor = 2 * room + side * removed_room;
        basecast__queue_open(&middle->held[side], store, side * room, room, side * room,
                             side == BELOW ? below : count - below);
        basecast__queue_open(&middle->removed[side], store, floor, removed_room, floor, 0);
    }
}

static inline int side_of(const bc_middle *middle, const double *store, double value) {
    return is_empty(middle) || value >= store[middle->held[ABOVE].first];
}

static inline void add(bc_middle *middle, double *store, double value) {
    const int side = side_of(middle, store, value);
    bc_queue_push(&middle->held[side], store, side_sign[side] * value);
    middle->imbalance += 2 * side - 1;
    balance(middle, store);
}

void basecast__middle_add(bc_middle *middle, double *store, double value) {
    add(middle, store, value);
}

void basecast__middle_remove(bc_middle *middle, double *store, double value) {
    const int side = side_of(middle, store, value);
    bc_queue_push(&middle->removed[side], store, side_sign[side] * value);
    purge(middle, store, side);
    middle->imbalance -= 2 * side - 1;
    balance(middle, store);
}

static inline double median(const bc_middle *middle, const double *store, double otherwise) {
    if (is_empty(middle)) {
        return otherwise;
    }
    const double low = side_sign[middle->imbalance] * store[middle->held[middle->imbalance].first];
    return BC_MIDPOINT(low, store[middle->held[ABOVE].first]);
}

double basecast__middle_median(const bc_middle *middle, const double *store, double otherwise) {
    return median(middle, store, otherwise);
}

void basecast__middle_trace(bc_middle *middle, double *store, const double *values, int64_t count,
                            double *medians, double otherwise) {
    for (int64_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            add(middle, store, values[i]);
        }
        medians[i] = median(middle, store, otherwise);
    }
}

int64_t basecast__copy_present(const double *values, int64_t count, int64_t stride,
                               double *present) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        present[kept] = values[i * stride];
        kept += !isnan(values[i * stride]);
    }
    return kept;
}
