/* auto's model of a series that is not sparse: a weighted average of filters, with its bands. All
 * values are scaled by the series' `range`. */
#ifndef BC_COMPOSE_AUTO_BLEND_H
#define BC_COMPOSE_AUTO_BLEND_H

#include "compose/auto/auto.h"
#include "compose/auto/error_model.h"
#include "method/filter.h"

enum {
    BC_BLEND_STL,
    BC_BLEND_HOLT_WINTERS,
    BC_BLEND_LINEAR,
    BC_BLEND_DRIFT,
    BC_BLEND_CYCLE_EWMA,
    BC_BLEND_LONGER_EWMA,
    BC_BLEND_MEMBERS
};

typedef struct bc_blend {
    double weights[BC_BLEND_MEMBERS];  /* 0 for a member that is left out */
    int64_t offsets[BC_BLEND_MEMBERS]; /* of their states, in bytes from this struct */
    bc_error_model errors;
    /* Shifts of level since the fit, which the members never see: y = ratio * their y + offset. */
    double ratio, offset;
    double old_ratio, old_offset;      /* before the latest shift */
    double undo_left;                  /* for how many more values that shift can be undone */
    double doubted_run, doubted_error; /* values doubted in a row, and the least of their errors */
    double next;                       /* the forecast of the next value */
    /* For each phase, a factor for the bands; then for each a level; then the members. A phase that
     * was closed at the fit is forecast by its level, and has minus its mean error as a factor. */
    double factors[];
} bc_blend;

extern const bc_filter *const basecast__blend_filters[BC_BLEND_MEMBERS];

/* The cycles that a member is given. */
static inline bc_periods bc_member_cycles(const bc_periods *cycles, int member) {
    return member == BC_BLEND_LONGER_EWMA ? (bc_periods){{bc_longest_cycle(cycles)}} : *cycles;
}

static inline void *bc_blend_member(const bc_blend *self, int member) {
    return (char *)self + self->offsets[member];
}

/* Returns the size of a blend in bytes, and writes where its members lie. */
int64_t basecast__blend_lay_out(const bc_periods *cycles, int64_t offsets[BC_BLEND_MEMBERS]);

/* How many of the latest observed values a fit should be given. */
int64_t basecast__blend_memory(const bc_periods *cycles, int64_t horizon);

/* Fits the members and weighs them by their errors over the method's horizon. `*odd` is as for
 * basecast__errors_fit(). */
basecast_status basecast__blend_fit(bc_blend *self, const bc_auto_series *series,
                                    const bc_history *history, const bc_method *method,
                                    int64_t *odd, bc_work *work);

/* `series` has taken the value into its `range`, and is still at the value's phase. `missed` is the
 * count of missing values just before it. */
void basecast__blend_update(bc_blend *self, bc_auto_series *series, double value, int64_t missed);

/* Sets `next`, after a fit or an update and once `series` has moved on. */
void basecast__blend_look_ahead(bc_blend *self, const bc_auto_series *series);

void basecast__blend_predict(bc_blend *self, const bc_auto_series *series, int64_t first,
                             int64_t steps, double *points);
void basecast__blend_quantiles(const bc_blend *self, const bc_auto_series *series, int64_t first,
                               int64_t steps, const double *points, const bc_probabilities *wanted,
                               double *rows, int64_t stride, const basecast_host *host);

void basecast__blend_serialize(bc_blend *self, const bc_periods *cycles, bc_codec *codec);

/* The members, heaviest first. Their names list the cycles if those are not `period`'s usual. */
void basecast__blend_describe(const bc_blend *self, const bc_periods *cycles, int64_t period,
                              bc_visit_estimate *visit, void *context);

#endif
