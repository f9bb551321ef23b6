/* The handle that follows one series with one method. */
#ifndef BC_STREAM_FORECASTER_H
#define BC_STREAM_FORECASTER_H

#include "base/error.h"
#include "base/limits.h"
#include "method/method.h"
#include <basecast.h>

enum { BC_NO_INTERVALS_ASKED, BC_INTERVALS_ASKED, BC_EMPIRICAL_INTERVALS_ASKED };

enum { BC_SNAPSHOT_VERSION = 2, BC_MAX_COVERAGES = 8, BC_REMEMBERED_QUANTILES = 4 };

/* The settings that define a forecaster. A snapshot starts with them. */
typedef struct bc_recipe {
    char name[BC_MAX_NAME + 1];
    int64_t is_model;
    int64_t period;
    int64_t window;
    int64_t horizon;
    int64_t intervals;
    int64_t keeps_scores;
    int64_t coverage_count; /* of levels at which it scores its intervals */
    double coverage_levels[BC_MAX_COVERAGES];
} bc_recipe;

/* A method inside its wrappers: the training window, and empirical intervals. */
enum { BC_MAX_LAYERS = 3 };

/* Its state follows it in memory, and then its running scores. */
struct basecast_forecaster {
    /* The method's `step`, while nothing else is needed to take a value. */
    double (*quick_step)(const bc_method *method, void *state, double value);
    int64_t seen;    /* by its state: the last history that was fitted, and all since */
    int64_t earlier; /* points before that history, which a refit keeps count of */
    int64_t is_fitted;
    int64_t has_huge;                /* it has seen a value above BC_HUGE */
    bc_method layers[BC_MAX_LAYERS]; /* outermost first */
    basecast_model model;
    basecast_host host;
    bc_recipe recipe;
    int64_t owns_memory;
    int64_t has_next; /* `next` is the forecast of the next value, so a model is not asked twice */
    double next;
    /* The first probabilities that were last asked for, and their standard normal quantiles. */
    double last_probabilities[BC_REMEMBERED_QUANTILES];
    double last_normal[BC_REMEMBERED_QUANTILES];
};

static inline void *bc_forecaster_state(const basecast_forecaster *forecaster) {
    return (void *)(forecaster + 1);
}

/* Makes a forecast that is not finite a NaN with a reason. */
static inline double bc_forecaster_explain(const basecast_forecaster *forecaster, double forecast) {
    return bc_with_reason(forecast,
                          forecaster->has_huge ? BASECAST_OUT_OF_RANGE : BASECAST_TOO_SHORT);
}

int64_t basecast__forecaster_bytes(const bc_recipe *recipe, const bc_method *method);

/* Copies the method, what it wraps and its model. `memory` may be NULL. */
basecast_status basecast__forecaster_open(const bc_recipe *recipe, const bc_method *method,
                                          const basecast_host *host, void *memory,
                                          int64_t memory_size, basecast_forecaster **forecaster,
                                          basecast_error *error);

/* Refuses a count of points to skip that is negative or over the limit. */
basecast_status basecast__check_skip(int64_t count, basecast_error *error);

/* Sets `quick_step` after the state was replaced. */
void basecast__forecaster_choose_step(basecast_forecaster *forecaster);

/* All of a snapshot that follows the recipe. */
void basecast__progress_serialize(bc_codec *codec, basecast_forecaster *forecaster);

/* Checks a snapshot and reads its recipe. */
basecast_status basecast__snapshot_open(const void *bytes, int64_t length,
                                        const basecast_host *host, bc_codec *codec,
                                        bc_recipe *recipe, basecast_error *error);

/* Reads the rest into a forecaster of that recipe. If it fails, the forecaster is destroyed and set
 * to NULL. */
basecast_status basecast__snapshot_restore(bc_codec *codec, basecast_forecaster **forecaster,
                                           basecast_error *error);

#endif
