/* The running sums of some methods of a walk, and the scores that are read from them. */
#ifndef BC_BACKTEST_SCORE_SUMS_H
#define BC_BACKTEST_SCORE_SUMS_H

#include "backtest/walk.h"
#include "base/error.h"
#include "metrics/score.h"

/* The origins are split into parts that depend on the plan alone, each with its own sums, so the
 * bits are the same whichever threads work on them. Layer 0 pools the steps; with step scores,
 * layer s + 1 is step s. */
typedef struct bc_score_sums {
    const bc_walk *walk;
    int64_t first; /* method */
    int64_t count;
    int64_t parts;
    int64_t layers;
    unsigned terms;
    int has_losses;  /* a metric scores quantiles */
    int has_medians; /* a metric is mdae */
    int is_scaled;   /* a metric divides by `scale` */
    double shift;    /* the first actual */
    bc_scale scale;

    bc_totals *totals; /* [part][layer][method] */
    bc_sum *losses;    /* [layer][method][metric]: a walk with quantiles keeps to part 0 */
    double *errors;    /* [method][origin][step], for mdae */
} bc_score_sums;

/* Fills in what the methods share, and returns how many of them to hold at once. */
int64_t basecast__score_sums_plan(bc_score_sums *sums, const bc_walk *walk);

basecast_status basecast__score_sums_open(bc_score_sums *sums, int64_t first, int64_t count,
                                          bc_work *work);

/* Clears the open sums for the walk's series. */
void basecast__score_sums_start(bc_score_sums *sums, const basecast_host *host);

/* `method` counts from the walk's first. */
static inline int64_t bc_score_sums_index(const bc_score_sums *sums, int64_t part, int64_t layer,
                                          int64_t method) {
    return (part * sums->layers + layer) * sums->count + method - sums->first;
}

/* Settles each method's status and writes its scores. */
basecast_status basecast__score_sums_close(const bc_score_sums *sums, bc_work *work);

/* Gives `count` methods a status, and makes all their numbers undefined for that reason. */
void basecast__mark_undefined(const bc_walk *walk, int64_t first, int64_t count,
                              basecast_status status);

/* Why a method's forecast is not a number. */
static inline basecast_status bc_no_forecast(const bc_walk *walk, const bc_method *method) {
    if (method->traits & BC_CHALLENGER) {
        return BASECAST_FAILED;
    }
    return walk->series.scan.largest > BC_HUGE ? BASECAST_OUT_OF_RANGE : BASECAST_TOO_SHORT;
}

#endif
