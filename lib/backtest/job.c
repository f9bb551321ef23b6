#include "backtest/job.h"

#include "backtest/plan.h"
#include "base/error.h"

int64_t basecast__job_test(const bc_job *job, int64_t series) {
    const int64_t own = job->options.tests == NULL ? 0 : job->options.tests[series];
    if (own == 0 && job->widens_test) {
        const int64_t *offsets = job->panel.offsets + series;
        return basecast__test_for_verdict(&job->options, offsets[1] - offsets[0]);
    }
    return own > 0 ? own : job->options.test;
}

basecast_status basecast__job_plan(const bc_job *job, int64_t series, basecast_plan *plan,
                                   basecast_error *error) {
    const int64_t length = job->panel.offsets[series + 1] - job->panel.offsets[series];
    if (length == 0) {
        return BC_FAIL(error, BASECAST_EMPTY, "the series is empty");
    }
    if (job->purpose == BC_FORECAST) {
        *plan = basecast__plan_of_forecast(&job->options, length);
        return BASECAST_OK;
    }
    if (job->options.origins != NULL) {
        const int64_t *offsets = job->options.origin_offsets + series;
        return basecast__plan_of_list(&job->options, length, job->options.origins + offsets[0],
                                      offsets[1] - offsets[0], plan, error);
    }
    return basecast__plan_make(&job->options, length, basecast__job_test(job, series), plan, error);
}

int64_t basecast__job_count_rows(const bc_job *job, int64_t unit, int64_t *offsets) {
    int64_t total = 0;
    for (int64_t series = 0; series < job->panel.series_count; series++) {
        if (offsets != NULL) {
            offsets[series] = bc_times(total, unit);
        }
        basecast_plan plan;
        if (job->purpose == BC_FORECAST) {
            total++;
        } else if (basecast__job_plan(job, series, &plan, NULL) == BASECAST_OK) {
            total += plan.origin_count;
        }
    }
    if (offsets != NULL) {
        offsets[job->panel.series_count] = bc_times(total, unit);
    }
    return bc_times(total, unit);
}
