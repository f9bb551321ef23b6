/* The quick way to walk a method with intervals. A sweep gives all its forecasts. Bands from past
 * errors are then worked out once for each block of origins, and a random walk's from one standard
 * error at each origin. It gives what stepwise.c gives. */
#ifndef BC_BACKTEST_INTERVAL_SWEEP_H
#define BC_BACKTEST_INTERVAL_SWEEP_H

#include "backtest/scorer.h"

/* It needs a method with a sweep, a series without holes and, for past errors, a long history. */
int basecast__can_sweep_intervals(const bc_walk *walk, const bc_method *method);

basecast_status basecast__sweep_intervals(bc_scorer *scorer, int64_t method);

#endif
