/* The walk of a method origin by origin. It serves those that have no `sweep`, and all when
 * quantiles are wanted, unless interval_sweep.h can do the same faster. */
#ifndef BC_BACKTEST_STEPWISE_H
#define BC_BACKTEST_STEPWISE_H

#include "backtest/scorer.h"

/* Returns the method's own failure too, with its message in the scorer's error. */
basecast_status basecast__walk_stepwise(bc_scorer *scorer, int64_t method);

#endif
