/* A filter is a fitted model that works on scaled values (history.h) and can write down its own
 * forecasts while it is fitted. holt_winters, stl and linear are filters, and so are all the
 * members of `auto`. filter.c makes a method of one. */
#ifndef BC_METHOD_FILTER_H
#define BC_METHOD_FILTER_H

#include "method/history.h"

/* What a fit is given. A trial may have no origins. */
typedef struct bc_filter_task {
    const bc_history *history;
    const bc_periods *cycles;
    const bc_trial *trial;
    double *forecasts; /* zeros, for the trial's row */
    /* Set by the fit: how much larger the errors on new data are expected to be than the trial's,
     * which the parameters have seen. 0 if the history is too short for a trial. */
    double optimism;
} bc_filter_task;

struct bc_filter {
    /* Bytes of state, a multiple of 8. */
    int64_t (*size)(const bc_periods *cycles);
    /* Makes raw memory the state at the end of the history. */
    basecast_status (*fit)(void *state, bc_filter_task *task, bc_work *work);
    /* Takes one value, which may be NaN. */
    void (*update)(void *state, double value);
    /* Adds `weight` times the forecast for each of the `steps` after the `first`. */
    void (*add_forecasts)(void *state, double weight, int64_t first, int64_t steps, double *points);
    /* Reading, it fills raw memory. */
    void (*serialize)(void *state, const bc_periods *cycles, bc_codec *codec);
    /* The rest are only for a filter that is a method too. Dividing by `scale` gives the units of
     * the data. */
    void (*describe)(const void *state, double scale, bc_visit_estimate *visit, void *context);
    const bc_family *family;
};

/* Offers a state that was just fitted to the method that would make the same fit. Its fit must not
 * depend on the trial. */
void basecast__filter_share(const bc_filter *filter, const void *state, const bc_filter_task *task,
                            bc_work *work);

/* The functions of a family whose methods are its `filter`. */
void basecast__filter_resolve(bc_method *method);
basecast_status basecast__filter_open(const bc_method *method, void *state, bc_work *work);
basecast_status basecast__filter_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work);
basecast_status basecast__filter_advance(const bc_method *method, void *state, const double *values,
                                         int64_t count, bc_work *work);
basecast_status basecast__filter_predict(const bc_method *method, void *state, int64_t first,
                                         int64_t steps, double *points, bc_work *work);
void basecast__filter_serialize(const bc_method *method, void *state, bc_codec *codec);
void basecast__filter_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                               void *context);

#define BC_FILTER(functions)                                                                       \
    .filter = (functions), .takes_period = 1, .takes_more_periods = 1, .traits = BC_ESTIMATES,     \
    .min_history = 2, .resolve = basecast__filter_resolve, .open = basecast__filter_open,          \
    .fit = basecast__filter_fit, .advance = basecast__filter_advance,                              \
    .predict = basecast__filter_predict, .serialize = basecast__filter_serialize,                  \
    .describe = basecast__filter_describe

#endif
