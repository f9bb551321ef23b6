/* One call of evaluate, forecast or compare: its checked settings, methods and metrics.
 *
 * panel_run.c takes a job through the series, series_run.c sets up the walks of one series, walk.c
 * runs the methods over its origins, scorer.c scores their forecasts, and result.c holds the
 * answer. */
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
    int64_t fitted_bytes; /* of the states that a fit cache would hold; 0 if none is worth having */
    int32_t traits;       /* those that any method was named with */
    int64_t naive;        /* its index among the baselines, or -1 */
    bc_method *stand_ins; /* seasonal_naive and naive, whether or not they are baselines */

    bc_metric *metrics;
    int64_t metric_count;
    int64_t hidden_metric_count; /* the last of them, which only a summary reads */
    bc_names metric_names;
    int needs_volume; /* a summary needs the size of each series' actuals */
    /* If it is set, a walk hands over the pinball losses of its quantiles in place of errors. */
    const bc_metric *loss_metric;
    /* Both bounds of each level, the quantiles, then what only metrics need */
    bc_probabilities probabilities;
} bc_job;

/* A series that fits in the training window is run without one. */
static inline const bc_method *bc_job_methods(const bc_job *job, int64_t length) {
    return length <= job->options.window ? job->whole_methods : job->methods;
}

/* Whether a baseline that is too short at the first origins is still scored, with `naive` standing
 * in at those. Were `naive` to take over the whole series, a copy of the baseline would beat it. */
static inline int bc_baselines_start_late(const bc_job *job) {
    return job->purpose == BC_COMPARE || job->options.origins != NULL;
}

/* The plan of one series of the job's panel. */
basecast_status basecast__job_plan(const bc_job *job, int64_t series, basecast_plan *plan,
                                   basecast_error *error);

/* The `test` that was asked for one series; 0 for the default. */
int64_t basecast__job_test(const bc_job *job, int64_t series);

/* `unit` times the origins of all the series; `offsets`, unless NULL, gets where each starts. */
int64_t basecast__job_count_rows(const bc_job *job, int64_t unit, int64_t *offsets);

#endif
