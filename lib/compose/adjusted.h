/* Seasonal adjustment around any method that owns no memory: remove the season (season.h), let that
 * method forecast what is left, and put the season back. */
#ifndef BC_COMPOSE_ADJUSTED_H
#define BC_COMPOSE_ADJUSTED_H

#include "compose/season.h"

/* The state is this, the inner method's state, and then the season. */
typedef struct bc_adjusted {
    int64_t is_positive; /* every value since the start of the fit */
} bc_adjusted;

static inline void *bc_adjusted_inner(const void *state) {
    return (bc_adjusted *)state + 1;
}

static inline bc_season *bc_adjusted_season(const bc_method *method, const void *state) {
    return (bc_season *)((char *)bc_adjusted_inner(state) + method->inner->size);
}

void basecast__adjusted_resolve(bc_method *method);
basecast_status basecast__adjusted_open(const bc_method *method, void *state, bc_work *work);
basecast_status basecast__adjusted_fit(const bc_method *method, void *state, const double *history,
                                       int64_t length, int resumed, bc_work *work);
basecast_status basecast__adjusted_advance(const bc_method *method, void *state,
                                           const double *values, int64_t count, bc_work *work);
basecast_status basecast__adjusted_predict(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points, bc_work *work);
double basecast__adjusted_standard_errors(const bc_method *method, const void *state, int64_t first,
                                          int64_t steps, double *deviations);
void basecast__adjusted_serialize(const bc_method *method, void *state, bc_codec *codec);
void basecast__adjusted_describe(const bc_method *method, const void *state,
                                 bc_visit_estimate *visit, void *context);

/* The fields of a family that adjusts a resolved method. */
#define BC_ADJUSTED(method)                                                                        \
    .takes_period = 1, .inner = (method), .resolve = basecast__adjusted_resolve,                   \
    .open = basecast__adjusted_open, .fit = basecast__adjusted_fit,                                \
    .advance = basecast__adjusted_advance, .predict = basecast__adjusted_predict,                  \
    .standard_errors = basecast__adjusted_standard_errors,                                         \
    .serialize = basecast__adjusted_serialize, .describe = basecast__adjusted_describe

#endif
