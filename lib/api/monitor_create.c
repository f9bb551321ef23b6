/* The entry points that make a monitor from options or from a snapshot. */
#include "api/forecaster_create.h"
#include "api/job_lists.h"
#include "backtest/options.h"
#include "base/abi.h"
#include "base/traps.h"
#include "method/periods.h"
#include "stats/scan.h"
#include "stream/monitor.h"

/* A refit learns from this many points, or from so many of the longest cycle if that is more. */
enum { MIN_REFIT_HISTORY = 1024, REFIT_CYCLES = 4 };

static basecast_status add_baseline(basecast_monitor *monitor, int64_t index, const char *name,
                                    basecast_error *error) {
    bc_recipe recipe = {.period = monitor->settings.period,
                        .window = monitor->settings.window,
                        .horizon = monitor->settings.lead};
    if (strlen(name) > BC_MAX_NAME) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "a method's name is over %d bytes", BC_MAX_NAME);
    }
    memcpy(recipe.name, name, strlen(name) + 1);
    BC_TRY(basecast__forecaster_from_recipe(&recipe, &monitor->host, &monitor->baselines[index],
                                            error));
    if (monitor->baselines[index]->layers[0].family->reserve != NULL) {
        return BC_FAIL(
            error, BASECAST_UNSUPPORTED,
            "%s keeps the whole history, and a monitor's memory is bounded: set a window", name);
    }
    return BASECAST_OK;
}

static int64_t history_for_refits(const bc_job *job) {
    int64_t capacity = 0;
    for (const bc_method *method = job->whole_methods;
         method < job->whole_methods + job->baseline_count; method++) {
        if (method->traits & BC_ESTIMATES) {
            const int64_t cycle =
                bc_max(bc_max(method->period, basecast__longer_period(method->period)),
                       bc_max(method->more_periods[0], method->more_periods[1]));
            capacity = bc_max(capacity, bc_max(MIN_REFIT_HISTORY, REFIT_CYCLES * cycle));
        }
    }
    return capacity > 0 && job->options.window > 0 ? job->options.window
                                                   : bc_min(capacity, BC_MAX_WINDOW);
}

static basecast_status open_monitor(bc_job *job, basecast_monitor **monitor, bc_work *work) {
    basecast_options *options = &job->options;
    if (options->loss != BASECAST_LOSS_SQUARED && options->loss != BASECAST_LOSS_ABSOLUTE) {
        return BC_FAIL(work->error, BASECAST_UNSUPPORTED,
                       "a monitor takes point forecasts, so its loss is squared or absolute");
    }
    if (options->methods == NULL) {
        options->methods = options->period > 1 ? "naive,seasonal_naive,auto" : "naive,auto";
    }
    options->model_count = 0;
    BC_TRY(basecast__job_read_methods(job, work));
    const int64_t capacity = history_for_refits(job);
    const bc_monitor_settings settings = {.baseline_count = job->baseline_count,
                                          .period = options->period,
                                          .lead = options->gap + options->horizon,
                                          .window = options->window,
                                          .refit = options->refit > 0 ? options->refit
                                                                      : bc_max(capacity, 1),
                                          .capacity = capacity,
                                          .loss = options->loss,
                                          .significance = options->significance};
    BC_TRY(basecast__monitor_open(&settings, &job->host, monitor, work->error));
    for (int64_t b = 0; b < job->baseline_count; b++) {
        BC_TRY(add_baseline(*monitor, b, bc_name_at(&job->method_names, b), work->error));
    }
    return basecast__monitor_make_room(*monitor, work->error);
}

static basecast_status destroy_unless_ok(basecast_status status, basecast_monitor **monitor) {
    if (status != BASECAST_OK) {
        basecast_monitor_destroy(*monitor);
        *monitor = NULL;
    }
    return status;
}

basecast_status basecast_monitor_create(const double *history, int64_t length,
                                        const basecast_options *options, basecast_monitor **monitor,
                                        basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    *monitor = NULL;
    bc_job job = {.purpose = BC_COMPARE};
    bc_scan scan;
    BC_TRY(basecast__options_read(options, &job.options, &job.host, error));
    BC_TRY(basecast__scan_argument(&job.host, history, length, "history", &scan, error));
    bc_arena arena = basecast__arena_open(&job.host, NULL, 0);
    basecast_status status =
        open_monitor(&job, monitor, &(bc_work){&job.host, &arena, error, NULL});
    basecast__arena_close(&arena);
    if (status == BASECAST_OK) {
        status = basecast__monitor_start(*monitor, history, length, error);
    }
    return destroy_unless_ok(status, monitor);
}

static basecast_status restore_monitor(bc_codec *codec, basecast_monitor *monitor,
                                       basecast_error *error) {
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        char name[BC_MAX_NAME + 1];
        basecast__codec_text(codec, name, sizeof name);
        basecast_error cause;
        const basecast_status status = add_baseline(monitor, b, name, &cause);
        if (status != BASECAST_OK) {
            return BC_FAIL(error, status == BASECAST_NO_MEMORY ? status : BASECAST_BAD_SNAPSHOT,
                           "the monitor's snapshot cannot be used: %s", cause.message);
        }
    }
    BC_TRY(basecast__monitor_make_room(monitor, error));
    return basecast__monitor_restore(codec, monitor, error);
}

basecast_status basecast_monitor_load(const void *bytes, int64_t length, const basecast_host *host,
                                      basecast_monitor **monitor, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    *monitor = NULL;
    basecast_host checked;
    bc_codec codec;
    bc_monitor_settings settings = {0};
    BC_TRY(basecast__host_read(host, &checked, error));
    BC_TRY(basecast__monitor_snapshot_open(bytes, length, &checked, &codec, &settings, error));
    BC_TRY(basecast__monitor_open(&settings, &checked, monitor, error));
    return destroy_unless_ok(restore_monitor(&codec, *monitor, error), monitor);
}
