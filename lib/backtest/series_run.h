/* The work on one series of a job: the walk over its test span, the fallback and the honest pick.
 */
#ifndef BC_BACKTEST_SERIES_RUN_H
#define BC_BACKTEST_SERIES_RUN_H

#include "backtest/job.h"

/* One series that has a plan, on the thread that works on it. */
typedef struct bc_series_run {
    const bc_job *job;
    basecast_result *result;
    int64_t index;
    bc_series series;
    basecast_plan plan;
    bc_worker *worker;
    bc_work *work;
    int64_t *early_origins; /* [baseline] or NULL: at how many `naive` stood in for it */
} bc_series_run;

static inline const bc_method *bc_run_methods(const bc_series_run *run) {
    return bc_job_methods(run->job, run->series.length);
}

/* Walks `count` methods from `first` and fills their part of the result. `errors`, unless it is
 * NULL, also gets their errors as [method][origin][step]. */
basecast_status basecast__series_walk(const bc_series_run *run, int64_t first, int64_t count,
                                      double *errors);

/* Scores `naive` where a baseline has no score, so that a summary can compare every baseline on the
 * same series. It follows the walks of all the baselines. */
basecast_status basecast__series_fall_back(const bc_series_run *run);

/* The errors of `naive` as [origin][step], whether or not it is one of the baselines. */
basecast_status basecast__series_walk_naive(const bc_series_run *run, double *errors,
                                            uint8_t *status);

/* Fills in the series' honest pick, the baseline that wins a backtest before the test span, if the
 * job keeps picks. */
basecast_status basecast__series_pick(const bc_series_run *run);

/* Walks every method, then the fallback and the pick. */
basecast_status basecast__series_evaluate(const bc_series_run *run);

/* Readies a kept walk (walk.h) for the series' plan. If `*kept` is NULL, it makes one. */
basecast_status basecast__series_keep_walk(const bc_series_run *run, bc_kept_walk **kept);

/* basecast__series_evaluate(), with a kept walk that is ready for the series' plan. */
basecast_status basecast__series_evaluate_again(const bc_series_run *run, bc_kept_walk *kept);

/* Gives every method of a series that has no plan this status, and undefined numbers. */
void basecast__series_skip(bc_series_run *run, basecast_status status);

#endif
