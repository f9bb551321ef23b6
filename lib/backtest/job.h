/* One call of evaluate, forecast or compare: its checked settings, and its run over a panel. */
#ifndef BC_BACKTEST_JOB_H
#define BC_BACKTEST_JOB_H

#include "backtest/walk.h"

typedef enum bc_purpose { BC_EVALUATE, BC_FORECAST, BC_COMPARE } bc_purpose;

typedef struct bc_panel {
    const double *values;
    const int64_t *offsets;
    int64_t series_count;
    int is_alone; /* one series, whose fault fails the call */
} bc_panel;

/* Names one after another, each ending in a zero byte. */
typedef struct bc_names {
    char *text;
    int32_t *starts;
    int64_t length; /* of the text */
} bc_names;

static inline const char *bc_name_at(const bc_names *names, int64_t index) {
    return names->text + names->starts[index];
}

typedef struct bc_job {
    bc_purpose purpose;
    basecast_options options; /* checked, with defaults filled in, but for `test` and `refit` */
    basecast_host host;
    bc_panel panel;
    int widens_test; /* the default `test` is that of basecast__test_for_verdict() */

    bc_method *methods;       /* the baselines, then the models */
    bc_method *whole_methods; /* the same with no training window, for a series that fits in it */
    int64_t method_count;
    int64_t baseline_count;
    bc_names method_names;
    int64_t naive;       /* its index among the baselines, or -1 */
    bc_method *fallback; /* `naive`, whether or not it is a baseline */

    bc_metric *metrics;
    int64_t metric_count;
    int64_t hidden_metric_count; /* the last of them, which only a summary reads */
    bc_names metric_names;
    bc_probabilities
        odds; /* both bounds of each level, the quantiles, then what only metrics need */
} bc_job;

/* The plan of one series of the job's panel. */
basecast_status basecast__job_plan(const bc_job *job, int64_t series, basecast_plan *plan,
                                   basecast_error *error);

/* One series that has a plan, on the thread that works on it. */
typedef struct bc_series_run {
    const bc_job *job;
    basecast_result *result;
    int64_t index;
    bc_series series;
    basecast_plan plan;
    bc_worker *worker;
    bc_work *work;
} bc_series_run;

/* Walks `count` methods from `first` and fills their part of the result. `errors`, unless it is
 * NULL, also gets their errors as [method][origin][step]. */
basecast_status basecast__series_walk(const bc_series_run *run, int64_t first, int64_t count,
                                      double *errors);

/* Scores `naive` where a baseline has no score, so that a summary can compare every baseline on the
 * same series. It follows the walks of all the baselines. */
basecast_status basecast__series_fall_back(const bc_series_run *run);

/* Fills in the series' honest pick, if the job keeps picks. */
basecast_status basecast__series_pick(const bc_series_run *run);

/* What is done with each series. The arena is rewound afterwards. A failure ends the call. */
typedef basecast_status bc_visit(const bc_series_run *run);

/* Walks every method, and picks. */
bc_visit basecast__series_evaluate;

/* Visits each series that has a plan, on the job's threads, and gives the others their status. */
basecast_status basecast__job_run(const bc_job *job, basecast_result *result, bc_visit *visit,
                                  bc_work *work);

#endif
