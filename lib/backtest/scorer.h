/* Where one thread hands in forecasts: they are scored at once, and kept only on request. */
#ifndef BC_BACKTEST_SCORER_H
#define BC_BACKTEST_SCORER_H

#include "backtest/score_sums.h"

/* A sheet is a few origins' worth of numbers, as [origin][step]. */
typedef struct bc_scorer {
    bc_sink sink; /* takes the tracks of a sweep */
    const bc_score_sums *tally;
    int64_t part;
    bc_worker *worker;
    bc_work *work;
    int scores_tracks;  /* as they come, without writing them out */
    int writes_tracks;  /* into sheets, for all that tracks cannot give */
    bc_targets targets; /* of a block of tracks */

    int64_t sheet_origins;
    int64_t sheet_size;
    double *forecasts; /* a sheet, and then one of quantiles for each probability */
    double *actual;
    double *previous;
    double *column; /* one step of each of those */
} bc_scorer;

/* Only a scorer opened `with_sheets` takes basecast__scorer_enter(). */
basecast_status basecast__scorer_open(bc_scorer *scorer, const bc_score_sums *tally,
                                      int with_sheets, bc_worker *worker, bc_work *work);

/* Takes one method's sheets from `scorer->forecasts`, for `count` origins of the plan. */
void basecast__scorer_enter(bc_scorer *scorer, int64_t method, int64_t first, int64_t count);

/* Counts `forecasts` origins of one method as done. */
static inline basecast_status bc_scorer_tick(const bc_scorer *scorer, int64_t forecasts,
                                             int64_t effort) {
    const bc_walk *walk = scorer->tally->walk;
    return bc_count_progress(scorer->worker, walk->weight * (double)forecasts, effort,
                             scorer->work->error);
}

#endif
