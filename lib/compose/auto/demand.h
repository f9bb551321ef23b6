/* auto's model of sparse demand. All values are scaled by the series' `range`.
 *
 *     point = the phase's index * a weighted average of four ewmas
 *     quantile = the phase's index * that of the values so far, the latest counting most */
#ifndef BC_COMPOSE_AUTO_DEMAND_H
#define BC_COMPOSE_AUTO_DEMAND_H

#include "compose/auto/auto.h"

enum { BC_DEMAND_RATES = 4, BC_DEMAND_BINS = 24 };

/* A histogram of values, with a weight that fades fast and one that fades slowly. */
typedef struct bc_demand_bin {
    double value, recent, lasting;
} bc_demand_bin;

typedef struct bc_demand {
    double weights[BC_DEMAND_RATES], levels[BC_DEMAND_RATES];
    double observed, demands;
    double largest;                   /* of the values that were believed */
    double recent_share;              /* of the fast weights in a quantile */
    double recent_step, lasting_step; /* the next value's weights; they grow, so older ones fade */
    int64_t bin_count;
    bc_demand_bin bins[BC_DEMAND_BINS + 1]; /* in rising order, with room for one more */
    /* For each phase. One that was closed at the fit has 0, or minus its index since then. */
    double indices[];
} bc_demand;

static inline int64_t bc_demand_size(int64_t period) {
    return (int64_t)sizeof(bc_demand) + period * (int64_t)sizeof(double);
}

/* Phases that have always been zero are holes in `values`, and 0 in `is_open`. `room` holds a
 * number for each phase. */
void basecast__demand_fit(bc_demand *self, bc_auto_series *series, const double *values,
                          int64_t count, const double *is_open, double *room);

/* `series` is still at the value's phase. */
void basecast__demand_update(bc_demand *self, bc_auto_series *series, double value);

void basecast__demand_predict(const bc_demand *self, const bc_auto_series *series, int64_t first,
                              int64_t steps, double *points);
void basecast__demand_quantiles(const bc_demand *self, const bc_auto_series *series, int64_t first,
                                int64_t steps, const bc_probabilities *wanted, double *rows,
                                int64_t stride);

void basecast__demand_serialize(bc_demand *self, int64_t period, bc_codec *codec);
void basecast__demand_describe(const bc_demand *self, bc_visit_estimate *visit, void *context);

#endif
