/* The state of `auto`. It holds one of three models: a blend of filters for most series, a model
 * of demand for sparse ones, or the members that a version-1 snapshot stored. */
#ifndef BC_COMPOSE_AUTO_AUTO_H
#define BC_COMPOSE_AUTO_AUTO_H

#include "method/value_range.h"

enum { BC_AUTO_UNFITTED, BC_AUTO_BLEND, BC_AUTO_DEMAND, BC_AUTO_STORED };

/* What the blend and the model of demand both know about the series. */
typedef struct bc_auto_series {
    bc_periods cycles; /* given or found */
    bc_value_range range;
    int64_t phase; /* of the next value */
    int64_t has_negative;
    int64_t doubt; /* 1 or -1 while the last observed value is doubted as too high or too low */
} bc_auto_series;

typedef struct bc_cycle_search {
    int64_t length; /* of the history */
    int32_t period; /* found where none was given; else 0, as is the next if there is none */
    int32_t other;  /* a cycle beside the period */
} bc_cycle_search;

typedef struct bc_auto {
    int64_t kind;
    bc_auto_series series;
    /* The model follows this struct if the given period leaves it room, and is here if not. */
    void *allocated;
    int64_t allocated_size;
    bc_cycle_search search; /* the latest; snapshots do not store it */
} bc_auto;

static inline void *bc_auto_model(const bc_auto *self) {
    return self->allocated != NULL ? self->allocated : (void *)(self + 1);
}

/* Makes room for a model of `size` bytes, and gives up the one that was there. Returns 0, with
 * nothing changed, for lack of memory. */
int basecast__auto_make_room(const bc_method *method, bc_auto *self, int64_t size,
                             const basecast_host *host);

/* Leaves the state at `*taken` points into the history. The caller gives it the rest one by one. */
basecast_status basecast__auto_fit(const bc_method *method, bc_auto *self, const double *history,
                                   int64_t length, int resumed, int64_t *taken, bc_work *work);

#endif
