/* Where one thread hands in forecasts: they are scored at once, and kept only on request. */
#ifndef BC_BACKTEST_SCORER_H
#define BC_BACKTEST_SCORER_H

#include "backtest/score_sums.h"

/* Forecasts come in one of two forms. A sweep gives compact blocks, which are scored as they are
 * where the plan allows. All else is written into a grid: a few origins' forecasts as
 * [origin][step]. */
typedef struct bc_scorer {
    bc_sink sink; /* takes the blocks of a sweep */
    const bc_score_sums *sums;
    int64_t part;
    bc_worker *worker;
    bc_work *work;
    int scores_blocks; /* as they come, without writing them out */
    int writes_blocks; /* into grids, for all that blocks cannot give */
    int is_brief;      /* its blocks need only `add`, and whoever sweeps counts their progress */
    bc_block_adder *add;
    bc_targets targets; /* the actuals that a sweep's blocks are scored against */

    int64_t grid_origins;
    int64_t grid_size;
    double *forecasts; /* a grid, and then one of quantiles for each probability */
    double *actual;
    double *previous;
    double *column; /* one step of each of those */
} bc_scorer;

/* Only a scorer opened `with_grids` takes basecast__scorer_take_grid(). */
basecast_status basecast__scorer_open(bc_scorer *scorer, const bc_score_sums *sums, int with_grids,
                                      bc_worker *worker, bc_work *work);

/* Readies an open scorer for the series that its sums have started on. */
static inline void bc_scorer_start(bc_scorer *scorer) {
    const bc_score_sums *sums = scorer->sums;
    const int has_holes = bc_may_lack_actuals(&sums->walk->series);

    scorer->targets.constant = sums->shift;
    if (scorer->add == NULL || has_holes != scorer->targets.has_holes) {
        scorer->targets.has_holes = has_holes;
        scorer->add = BC_KERNELS(basecast__totalling, scorer->work->host->instruction_set)
                          ->usual_adder(&scorer->targets, sums->terms);
    }
}

/* Takes one method's grids from `scorer->forecasts`, for `count` origins of the plan. */
void basecast__scorer_take_grid(bc_scorer *scorer, int64_t method, int64_t first, int64_t count);

/* A block's forecasts from `count` of the plan's origins, from its `first`, as a grid: the
 * scorer's, or within the block if that is one already. The block starts at the origin `start`. */
const double *basecast__write_forecasts(const bc_scorer *scorer, const bc_forecast_block *forecasts,
                                        int64_t start, int64_t first, int64_t count);

/* Counts `forecasts` origins of one method as done. `effort` is their cost in rough nanoseconds. */
static inline basecast_status bc_scorer_progress(const bc_scorer *scorer, int64_t forecasts,
                                                 int64_t effort) {
    const bc_walk *walk = scorer->sums->walk;
    return bc_count_progress(scorer->worker, walk->progress_share * (double)forecasts, effort,
                             scorer->work->error);
}

#endif
