/* The quick way to walk a method whose intervals come from its past errors. A sweep gives all its
 * forecasts, and its bands are then worked out once for each block of origins. It gives what
 * stepwise.c gives. */
#ifndef BC_BACKTEST_INTERVAL_SWEEP_H
#define BC_BACKTEST_INTERVAL_SWEEP_H

#include "backtest/scorer.h"

/* It needs a method with a sweep, and a long history without holes. */
int basecast__can_sweep_intervals(const bc_walk *walk, const bc_method *method);

basecast_status basecast__sweep_intervals(bc_scorer *scorer, int64_t method);

#endif
