/* The running scores of a forecaster that was created with `metrics`. */
#ifndef BC_STREAM_FORECASTER_SCORES_H
#define BC_STREAM_FORECASTER_SCORES_H

#include "stream/forecaster.h"
#include "stream/running_scores.h"
#include "stream/stand_in.h"

/* For a user's model, a bc_stand_in follows. */
typedef struct bc_forecaster_scores {
    bc_running_scores running;
    bc_running_totals own;
    double normal[2 * BC_MAX_COVERAGES]; /* the standard normal's bounds at each level */
    int64_t intervals[BC_MAX_COVERAGES]; /* how many were scored at each level */
    int64_t covered[BC_MAX_COVERAGES];   /* and how many of them held the actual */
} bc_forecaster_scores;

static inline int64_t bc_scores_size(const bc_recipe *recipe) {
    if (!recipe->keeps_scores) {
        return 0;
    }
    return (int64_t)sizeof(bc_forecaster_scores) +
           (recipe->is_model ? bc_stand_in_size(recipe->period) : 0);
}

static inline bc_forecaster_scores *bc_scores_of(const basecast_forecaster *forecaster) {
    return (bc_forecaster_scores *)((char *)bc_forecaster_state(forecaster) +
                                    forecaster->layers[0].size);
}

/* Starts from nothing, or carries on from the scores so far, after a fit to `history`. */
void basecast__scores_start(basecast_forecaster *forecaster, const double *history, int64_t length);
void basecast__scores_resume(basecast_forecaster *forecaster, const double *history,
                             int64_t length);

/* Writes both bounds of each level for the next value, whose forecast `next` is set. */
basecast_status basecast__scores_bounds(basecast_forecaster *forecaster,
                                        double bounds[2 * BC_MAX_COVERAGES], basecast_error *error);

/* Scores `next` and those bounds. */
void basecast__scores_add(basecast_forecaster *forecaster, double actual,
                          const double bounds[2 * BC_MAX_COVERAGES]);

void basecast__scores_serialize(bc_codec *codec, basecast_forecaster *forecaster);

#endif
