/* What a summary must know about a series besides its scores, since a result keeps no data. */
#ifndef BC_BACKTEST_PROFILE_H
#define BC_BACKTEST_PROFILE_H

#include "backtest/series_run.h"

typedef struct bc_series_profile {
    /* The seasonal naive error, by which `equal` weights divide: its root mean square if the loss
     * is squared, else its mean size. 0 for a series that never changes. */
    double scale;
    double history_scale; /* the same from before the test span alone, for the pick */
    double volume;        /* the mean size of the scored actuals, if pooling or weights need it */
    double weight;        /* the caller's, or 1 */
    int64_t pick_count;   /* forecasts behind the pick's scores */
    int16_t exponent;     /* of its largest value; losses are summed in that unit */
    int16_t season;       /* a period that it shows although the job has none; or 0 */
    uint32_t hash;        /* of its values */
} bc_series_profile;

/* The periods that a summary counts. */
enum { BC_USUAL_PERIOD_COUNT = 13 };
extern const int16_t basecast__usual_periods[BC_USUAL_PERIOD_COUNT];

/* 2 if a summary ranks by squared errors, else 1. `first` is the job's first metric. */
static inline int bc_ranking_power(bc_purpose purpose, int64_t loss, const bc_metric *first) {
    const int is_squared = purpose == BC_COMPARE ? loss == BASECAST_LOSS_SQUARED
                                                 : first->kind == BC_RMSE || first->kind == BC_MSE;
    return is_squared ? 2 : 1;
}

/* Fills in the series' profile in the result, if the job has scores. It precedes the pick. */
basecast_status basecast__series_profile(const bc_series_run *run);

#endif
