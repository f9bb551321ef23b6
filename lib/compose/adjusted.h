/* What the M4 methods share: remove the season (season.h), take the mean forecast of one or more
 * fitted smoothers (smoother_fit.h), and put the season back. */
#ifndef BC_COMPOSE_ADJUSTED_H
#define BC_COMPOSE_ADJUSTED_H

#include "methods/families.h"
#include "methods/smoothing/smoother_fit.h"

void basecast__adjusted_resolve(bc_method *method);
basecast_status basecast__adjusted_open(const bc_method *method, void *state, bc_work *work);
basecast_status basecast__adjusted_fit(const bc_method *method, void *state, const double *history,
                                       int64_t length, int resumed, bc_work *work);
basecast_status basecast__adjusted_advance(const bc_method *method, void *state,
                                           const double *values, int64_t count, bc_work *work);
basecast_status basecast__adjusted_predict(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points, bc_work *work);
double basecast__adjusted_spread(const bc_method *method, const void *state, int64_t first,
                                 int64_t steps, double *deviations);
void basecast__adjusted_serialize(const bc_method *method, void *state, bc_codec *codec);
void basecast__adjusted_describe(const bc_method *method, const void *state,
                                 void (*visit)(void *context, const char *name, double value),
                                 void *context);

/* The slots of a family that averages the forms from `first` to `last`. */
#define BC_ADJUSTED(first, last)                                                                   \
    .takes_period = 1, .variant = (first) + 256 * (last), .resolve = basecast__adjusted_resolve,   \
    .open = basecast__adjusted_open, .fit = basecast__adjusted_fit,                                \
    .advance = basecast__adjusted_advance, .predict = basecast__adjusted_predict,                  \
    .serialize = basecast__adjusted_serialize, .describe = basecast__adjusted_describe

#endif
