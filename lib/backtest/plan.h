/* The plan of origins that follows from a run's options. */
#ifndef BC_BACKTEST_PLAN_H
#define BC_BACKTEST_PLAN_H

#include "method/method.h"

/* The plan for `length` points, of which `test` are held back; 0 asks for the default. */
basecast_status basecast__plan_make(const basecast_options *options, int64_t length, int64_t test,
                                    basecast_plan *plan, basecast_error *error);

/* The default `test` of a comparison: the usual one, or more if a verdict needs more origins. */
int64_t basecast__test_for_verdict(const basecast_options *options, int64_t length);

/* The plan of origins that were given as a list. Its `step` is their mean distance, and its `test`
 * starts at the first. */
basecast_status basecast__plan_of_list(const basecast_options *options, int64_t length,
                                       const int64_t *origins, int64_t count, basecast_plan *plan,
                                       basecast_error *error);

/* One method's `refit`, which may differ from the plan's if that is the default. */
int64_t basecast__refit_of(const bc_method *method, const basecast_plan *plan, int is_default);

/* One origin, at the end. */
basecast_plan basecast__plan_of_forecast(const basecast_options *options, int64_t length);

/* The plan of the honest pick (series_run.h): like `outer` on the `length` points before its test
 * span, holding back as many, or half at most. */
basecast_status basecast__plan_of_pick(const basecast_options *options, const basecast_plan *outer,
                                       int64_t length, basecast_plan *plan);

#endif
