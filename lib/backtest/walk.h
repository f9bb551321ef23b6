/* The harness: walks methods forward over one series, and scores or keeps their forecasts. */
#ifndef BC_BACKTEST_WALK_H
#define BC_BACKTEST_WALK_H

#include "base/workers.h"
#include "method/method.h"
#include "metrics/metric.h"
#include "stats/scan.h"

typedef struct bc_series {
    const double *values;
    int64_t length;
    bc_scan scan;
    const int64_t *origins;   /* if they were given as a list; else NULL */
    const uint8_t *is_scored; /* [origin][step] of that list, or NULL */
} bc_series;

static inline int64_t bc_origin_at(const bc_series *series, const basecast_plan *plan, int64_t i) {
    return series->origins != NULL ? series->origins[i] : plan->first_origin + i * plan->step;
}

/* What the forecast from origin i for a step is scored against; NaN if it is not scored. */
static inline double bc_actual_at(const bc_series *series, const basecast_plan *plan, int64_t i,
                                  int64_t step) {
    const int64_t time = bc_origin_at(series, plan, i) + plan->gap + step;
    const int is_left_out =
        series->is_scored != NULL && !series->is_scored[i * plan->horizon + step];
    return time >= series->length || is_left_out ? NAN : series->values[time];
}

static inline int bc_may_lack_actuals(const bc_series *series) {
    return series->scan.missing > 0 || series->origins != NULL;
}

/* Where results go: method m's start at `at + m * stride`. NULL if they are not wanted. */
typedef struct bc_column {
    double *at;
    int64_t stride;
    int64_t outer_stride; /* the distance between metrics, or between probabilities */
} bc_column;

/* The origins of a long series are split into parts of at least this many points. */
enum { BC_PART_POINTS = 1 << 16 };

/* The methods whose forecasts or scores stand in for missing ones. */
enum { BC_SEASONAL_STAND_IN, BC_NAIVE_STAND_IN, BC_STAND_INS };

/* Fill in what is needed, and leave the rest zero. A plan's origins must not pass the series'
 * length, and, with metrics or errors, nor must its targets unless the origins are a list. */
typedef struct bc_walk {
    bc_series series;
    basecast_plan plan;     /* `test` matters only to scaled metrics, and `fit_count` not at all */
    int has_default_refit;  /* which each method then adapts; see basecast__refit_of() */
    int starts_late;        /* `naive` stands in at the origins that come too early for a method */
    int64_t *early_origins; /* how many those were; such a walk has one method */
    const bc_method *methods;
    int64_t method_count;

    const bc_metric *metrics;
    int64_t metric_count;
    int64_t period; /* the lag of scaled metrics */
    bc_probabilities probabilities;

    uint8_t *statuses;     /* [method], required. Only methods that come in BASECAST_OK are run */
    bc_column scores;      /* one number */
    bc_column step_scores; /* [step] */
    bc_column forecasts;   /* [origin][step] */
    bc_column errors;      /* [origin][step] */
    bc_column quantiles;   /* [origin][step], for the first `kept_quantiles` probabilities */
    int64_t kept_quantiles;
    bc_column losses; /* [origin][step]: the mean pinball loss of `loss_metric`'s quantiles */
    const bc_metric *loss_metric;
    int64_t *count; /* of the points that were scored */

    int64_t series_index; /* finds the forecasts that were computed elsewhere */
    char **messages;      /* [challenger], which come last: what each reported when it failed */
    const bc_method *stand_ins; /* [BC_STAND_INS], for blank forecasts */
    int64_t *blanks;            /* [challenger]: how many were blank */
    const bc_method *doubter;   /* auto, in a forecast; else NULL */
    int8_t *doubt;              /* whether it doubted the last value */
    bc_worker *worker;          /* threads and progress */
    double progress_share; /* the share of the worker's progress that one method at one origin is */
} bc_walk;

static inline int64_t bc_challenger_index(const bc_walk *walk, int64_t method) {
    int64_t index = 0;
    while (index < method && (walk->methods[method - index - 1].traits & BC_CHALLENGER)) {
        index++;
    }
    return index;
}

/* A method that cannot forecast gets a status, and undefined numbers in every column. The call
 * itself fails only for lack of memory or by cancellation. It rewinds the arena. */
basecast_status basecast__walk_run(const bc_walk *walk, bc_work *work);

/* A walk that is set up once, in the arena, for many series of up to BC_PART_POINTS points. It runs
 * every method, on one thread, for scores alone, and none of them may be mdae or of quantiles. */
typedef struct bc_kept_walk bc_kept_walk;
basecast_status basecast__walk_keep(const bc_walk *walk, bc_kept_walk **kept, bc_work *work);

/* Readies it for series with this plan. It frees all that the arena gave after the walk was kept.
 */
basecast_status basecast__walk_replan(bc_kept_walk *kept, const basecast_plan *plan,
                                      double progress_share, bc_work *work);

/* Runs it on another series, with these in place of the walk's fields of the same names. */
basecast_status basecast__walk_again(bc_kept_walk *kept, const bc_series *series, uint8_t *statuses,
                                     double *scores, int64_t *count);

#endif
