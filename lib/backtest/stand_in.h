/* A simple baseline whose forecasts take the place of those that another method lacks. */
#ifndef BC_BACKTEST_STAND_IN_H
#define BC_BACKTEST_STAND_IN_H

#include "backtest/scorer.h"
#include "method/walk_forward.h"

typedef struct bc_stand_in_walker {
    bc_walker walker;     /* its state is made at the first blank */
    double *rows;         /* [row][step]: its points, then its quantiles */
    int64_t used_origins; /* at which it gave a number that the loss counts */
} bc_stand_in_walker;

/* `which` is BC_SEASONAL_STAND_IN or BC_NAIVE_STAND_IN. */
static inline bc_stand_in_walker bc_stand_in_for(const bc_walk *walk, int which) {
    return (bc_stand_in_walker){
        .walker = {.method = &walk->stand_ins[which], .values = walk->series.values}};
}

/* Replaces the blanks among one origin's cells of the scorer's grids, if the stand-in has enough
 * history. A quantile that is BASECAST_UNSUPPORTED is no blank. Origins must come in order. */
basecast_status basecast__fill_blanks(bc_stand_in_walker *stand_in, const bc_scorer *scorer,
                                      int64_t origin, double *cells);

#endif
