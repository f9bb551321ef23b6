/* Scores a model whose forecasts were computed elsewhere. */
#ifndef BC_BACKTEST_GIVEN_H
#define BC_BACKTEST_GIVEN_H

#include "backtest/scorer.h"

/* Returns the model's own failure too, with its message in the scorer's error. */
basecast_status basecast__score_given(bc_scorer *scorer, int64_t method);

#endif
