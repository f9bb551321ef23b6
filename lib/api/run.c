/* The entry points of evaluate, forecast and compare. */
#include "api/job_lists.h"
#include "backtest/options.h"
#include "backtest/panel_run.h"
#include "backtest/result.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/traps.h"
#include "verdict/compare.h"

#include <inttypes.h>

/* A job of a few methods allocates nothing but its result. */
enum { STACK_ROOM = 12 * 1024 };

static basecast_status check_factors(const char *name, const double *factors, int64_t count,
                                     basecast_error *error) {
    for (int64_t i = 0; factors != NULL && i < count; i++) {
        if (!isfinite(factors[i]) || factors[i] < 0) {
            return BC_INVALID(error, "%s[%" PRId64 "] is missing, infinite or negative", name, i);
        }
    }
    return BASECAST_OK;
}

static basecast_status check_series_options(const basecast_options *options, int64_t count,
                                            basecast_error *error) {
    for (int64_t i = 0; options->tests != NULL && i < count; i++) {
        if (options->tests[i] < 0) {
            return BC_INVALID(error, "tests[%" PRId64 "] is negative", i);
        }
    }
    BC_TRY(check_factors("weights", options->weights, count, error));
    BC_TRY(check_factors("scales", options->scales, count, error));
    for (int64_t i = 0; options->starts != NULL && i < count; i++) {
        if (options->starts[i] < -BC_MAX_SEEN || options->starts[i] > BC_MAX_SEEN) {
            return BC_INVALID(error, "starts[%" PRId64 "] is further than 2^60 from 0", i);
        }
    }
    for (int64_t i = 0; options->segments != NULL && i < count; i++) {
        if (options->segments[i] < 0) {
            return BC_INVALID(error, "segments[%" PRId64 "] is negative", i);
        }
        if (options->segments[i] >= BC_MAX_SEGMENTS) {
            return BC_FAIL(error, BASECAST_OVER_LIMIT, "there are more than %d segments",
                           BC_MAX_SEGMENTS);
        }
    }
    return BASECAST_OK;
}

static basecast_status check_origins(const bc_job *job, basecast_error *error) {
    const basecast_options *options = &job->options;
    if (job->purpose == BC_FORECAST || options->test != 0 || options->tests != NULL ||
        options->step != 1) {
        return BC_INVALID(
            error, "a list of origins is the plan, so it goes with no test, step or forecast");
    }
    const int64_t *offsets = options->origin_offsets;
    BC_NEED(options->origin_offsets, error);
    for (int64_t i = 0; i < job->panel.series_count; i++) {
        const int64_t length = job->panel.offsets[i + 1] - job->panel.offsets[i];
        if (offsets[i] < 0 || offsets[i + 1] < offsets[i]) {
            return BC_INVALID(error, "origin_offsets must rise from 0 or more");
        }
        for (int64_t k = offsets[i], last = 0; k < offsets[i + 1]; last = options->origins[k++]) {
            if (options->origins[k] <= last || options->origins[k] > length) {
                return BC_INVALID(error,
                                  "origins[%" PRId64 "] is %" PRId64
                                  "; a series' origins must rise from 1 to its length, %" PRId64,
                                  k, options->origins[k], length);
            }
        }
    }
    return BASECAST_OK;
}

static basecast_status check_panel(const bc_job *job, basecast_error *error) {
    const int64_t *offsets = job->panel.offsets;
    const int64_t count = job->panel.series_count;
    if (count < 0) {
        return BC_INVALID(error, "series_count is negative");
    }
    if (count > INT32_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "there are more than %d series", INT32_MAX);
    }
    BC_NEED(offsets, error);
    for (int64_t i = 0; i <= count; i++) {
        if (offsets[i] < (i == 0 ? 0 : offsets[i - 1])) {
            return job->panel.is_alone
                       ? BC_INVALID(error, "length is negative")
                       : BC_INVALID(error,
                                    "offsets[%" PRId64 "] is negative or less than the one before",
                                    i);
        }
    }
    if (offsets[count] > BC_MAX_POINTS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "there are more than %" PRId64 " points",
                       BC_MAX_POINTS);
    }
    if (job->panel.values == NULL && offsets[count] > offsets[0]) {
        return BC_INVALID(error, "values is NULL");
    }
    if (job->options.origins != NULL) {
        BC_TRY(check_origins(job, error));
    }
    return check_series_options(&job->options, count, error);
}

basecast_status basecast__job_read(bc_job *job, const basecast_options *given, bc_work *work) {
    basecast_options *options = &job->options;
    BC_TRY(basecast__options_read(given, options, &job->host, work->error));
    BC_TRY(check_panel(job, work->error));
    if (job->purpose == BC_FORECAST) {
        options->keep = BASECAST_KEEP_FORECASTS;
    } else if (job->purpose == BC_COMPARE) {
        options->keep |= BASECAST_KEEP_PICKS;
    }
    job->widens_test = job->purpose == BC_COMPARE && options->test == 0 && options->origins == NULL;
    BC_TRY(basecast__job_read_metrics(job, work));
    job->needs_volume = options->weighting == BASECAST_WEIGHTS_VOLUME;
    for (int64_t i = 0; i < job->metric_count; i++) {
        job->needs_volume |= job->metrics[i].kind == BC_WAPE;
    }
    BC_TRY(basecast__job_read_methods(job, work));
    if (job->purpose == BC_COMPARE && (options->model_count == 0 || job->baseline_count == 0)) {
        return BC_INVALID(work->error, "a comparison needs at least one model and one baseline");
    }
    return BASECAST_OK;
}

static basecast_status run_job(bc_job *job, const basecast_options *options,
                               basecast_result **result, bc_work *work) {
    BC_TRY(basecast__job_read(job, options, work));
    BC_TRY(basecast__result_create(job, result, work->error));
    return job->purpose == BC_COMPARE
               ? basecast__compare(job, *result, work)
               : basecast__job_run(job, *result, basecast__series_evaluate, work);
}

static basecast_status run_panel(bc_purpose purpose, bc_panel panel,
                                 const basecast_options *options, basecast_result **result,
                                 basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(result, error);
    *result = NULL;
    char room[STACK_ROOM];
    bc_job job = {.purpose = purpose, .panel = panel};
    bc_arena arena = basecast__arena_open(&job.host, room, sizeof room);
    const basecast_status status =
        run_job(&job, options, result, &(bc_work){&job.host, &arena, error, NULL});
    basecast__arena_close(&arena);
    if (status != BASECAST_OK) {
        basecast_result_destroy(*result);
        *result = NULL;
    }
    return status;
}

static basecast_status run_one(bc_purpose purpose, const double *values, int64_t length,
                               const basecast_options *options, basecast_result **result,
                               basecast_error *error) {
    const int64_t offsets[2] = {0, length};
    return run_panel(purpose, (bc_panel){values, offsets, 1, 1}, options, result, error);
}

basecast_status basecast_evaluate(const double *values, int64_t length,
                                  const basecast_options *options, basecast_result **result,
                                  basecast_error *error) {
    return run_one(BC_EVALUATE, values, length, options, result, error);
}

basecast_status basecast_evaluate_panel(const double *values, const int64_t *offsets,
                                        int64_t series_count, const basecast_options *options,
                                        basecast_result **result, basecast_error *error) {
    return run_panel(BC_EVALUATE, (bc_panel){values, offsets, series_count, 0}, options, result,
                     error);
}

basecast_status basecast_forecast(const double *values, int64_t length,
                                  const basecast_options *options, basecast_result **result,
                                  basecast_error *error) {
    return run_one(BC_FORECAST, values, length, options, result, error);
}

basecast_status basecast_forecast_panel(const double *values, const int64_t *offsets,
                                        int64_t series_count, const basecast_options *options,
                                        basecast_result **result, basecast_error *error) {
    return run_panel(BC_FORECAST, (bc_panel){values, offsets, series_count, 0}, options, result,
                     error);
}

basecast_status basecast_compare(const double *values, int64_t length,
                                 const basecast_options *options, basecast_result **result,
                                 basecast_error *error) {
    return run_one(BC_COMPARE, values, length, options, result, error);
}

basecast_status basecast_compare_panel(const double *values, const int64_t *offsets,
                                       int64_t series_count, const basecast_options *options,
                                       basecast_result **result, basecast_error *error) {
    return run_panel(BC_COMPARE, (bc_panel){values, offsets, series_count, 0}, options, result,
                     error);
}
