#ifndef BC_METHODS_REGRESSION_LINEAR_H
#define BC_METHODS_REGRESSION_LINEAR_H

#include "method/filter.h"
#include "methods/regression/ridge.h"

extern const bc_family basecast__linear;
extern const bc_filter basecast__linear_filter;

enum { BC_MAX_LINEAR_LAGS = BC_MAX_REGRESSORS - 1, BC_LONGEST_PLAIN_LAG = 24 };

typedef struct bc_linear {
    int64_t is_rooted;
    double intercept;
    double max_change; /* of one forecast from the value before it */
    double penalty;    /* as a multiple of the mean square of a regressor */

    int64_t lag_count;
    int64_t lags[BC_MAX_LINEAR_LAGS]; /* in rising order */
    double weights[BC_MAX_LINEAR_LAGS];
    int64_t mask; /* the ring's length, a power of two, less 1 */
    int64_t next; /* where the next value goes */
    int64_t follows_hole;
    /* P, with the intercept last. Then a ring of the latest values, and as much room again for a
     * long forecast. */
    double inverse[];
} bc_linear;

static inline int64_t bc_inverse_length(int64_t lag_count) {
    return (lag_count + 1) * (lag_count + 1);
}

static inline double *bc_linear_ring(bc_linear *self) {
    return self->inverse + bc_inverse_length(self->lag_count);
}

static inline int64_t bc_ring_length(int64_t longest_lag) {
    int64_t length = 2;
    while (length <= longest_lag) {
        length *= 2;
    }
    return length;
}

static inline int64_t bc_longest_lag(const bc_linear *self) {
    return self->lag_count > 0 ? self->lags[self->lag_count - 1] : 1;
}

static inline void bc_linear_push(bc_linear *self, double transformed) {
    bc_linear_ring(self)[self->next] = transformed;
    self->next = (self->next + 1) & self->mask;
}

/* The forecast of the next value, before any square root is undone. */
double basecast__linear_next(bc_linear *self);

/* Two of the filter's functions. */
void basecast__linear_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                    double *points);
basecast_status basecast__linear_fit(void *state, bc_filter_task *task, bc_work *work);

#endif
