/* What the M4 methods share: remove the season (season.h), take the mean forecast of one or more
 * fitted smoothers (smoother_fit.h), and put the season back. */
#ifndef BC_METHODS_ADJUSTED_H
#define BC_METHODS_ADJUSTED_H

#include "methods/families.h"
#include "methods/smoother_fit.h"

void bc_adjusted_settle(bc_method *method);
basecast_status bc_adjusted_open(const bc_method *method, void *state, bc_work *work);
basecast_status bc_adjusted_fit(const bc_method *method, void *state, const double *history,
                                int64_t length, int resumed, bc_work *work);
basecast_status bc_adjusted_advance(const bc_method *method, void *state, const double *values,
                                    int64_t count, bc_work *work);
basecast_status bc_adjusted_predict(const bc_method *method, void *state, int64_t first,
                                    int64_t steps, double *points, bc_work *work);
double bc_adjusted_spread(const bc_method *method, const void *state, int64_t first, int64_t steps,
                          double *deviations);
void bc_adjusted_persist(const bc_method *method, void *state, bc_codec *codec);
void bc_adjusted_describe(const bc_method *method, const void *state,
                          void (*visit)(void *context, const char *name, double value),
                          void *context);

/* The slots of a family that averages the forms from `first` to `last`. */
#define BC_ADJUSTED(first, last)                                                                   \
    .takes_period = 1, .variant = (first) + 256 * (last), .settle = bc_adjusted_settle,            \
    .open = bc_adjusted_open, .fit = bc_adjusted_fit, .advance = bc_adjusted_advance,              \
    .predict = bc_adjusted_predict, .persist = bc_adjusted_persist,                                \
    .describe = bc_adjusted_describe

#endif
