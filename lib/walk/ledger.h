/* Where one thread hands in forecasts: they are scored at once, and kept only on request. */
#ifndef BC_WALK_LEDGER_H
#define BC_WALK_LEDGER_H

#include "walk/tally.h"

/* A sheet is a few origins' worth of numbers, as [origin][step]. */
typedef struct bc_ledger {
    bc_sink sink; /* takes the tracks of a sweep */
    const bc_tally *tally;
    int64_t part;
    bc_crew *crew;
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
} bc_ledger;

/* Only a ledger opened `with_sheets` takes basecast__ledger_enter(). */
basecast_status basecast__ledger_open(bc_ledger *ledger, const bc_tally *tally, int with_sheets,
                                      bc_crew *crew, bc_work *work);

/* Takes one method's sheets from `ledger->forecasts`, for `count` origins of the plan. */
void basecast__ledger_enter(bc_ledger *ledger, int64_t method, int64_t first, int64_t count);

/* Counts `forecasts` origins of one method as done. */
static inline basecast_status bc_ledger_tick(const bc_ledger *ledger, int64_t forecasts,
                                             int64_t effort) {
    const bc_walk *walk = ledger->tally->walk;
    return bc_crew_tick(ledger->crew, walk->weight * (double)forecasts, effort,
                        ledger->work->error);
}

#endif
