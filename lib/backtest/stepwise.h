/* The walk of a method that has no sweep to offer: origin by origin. */
#ifndef BC_BACKTEST_STEPWISE_H
#define BC_BACKTEST_STEPWISE_H

#include "backtest/scorer.h"

/* Returns the method's own failure too, with its message in the scorer's error. */
basecast_status basecast__walk_stepwise(bc_scorer *scorer, int64_t method);

#endif
