#include "backtest/result.h"

#include "base/error.h"

/* Hands out the pieces of one allocation. With no memory, it only measures. */
typedef struct carver {
    char *memory;
    int64_t used;
} carver;

static void *carve(carver *from, int is_wanted, int64_t count, size_t size) {
    if (!is_wanted) {
        return NULL;
    }
    const int64_t limit = INT64_MAX / 4;
    void *piece = from->memory == NULL ? NULL : from->memory + from->used;
    const int64_t bytes = bc_min(bc_times(count, (int64_t)size), limit);
    from->used = bc_min(from->used + bc_round_up(bytes, 16), limit);
    return piece;
}

static bc_names carve_names(carver *from, const bc_names *names, int64_t count) {
    const bc_names copy = {carve(from, 1, names->length, 1), carve(from, 1, count, sizeof(int32_t)),
                           names->length};
    if (copy.text != NULL && count > 0) {
        memcpy(copy.text, names->text, (size_t)names->length);
        memcpy(copy.starts, names->starts, (size_t)count * sizeof *copy.starts);
    }
    return copy;
}

static int keeps_rows(const bc_job *job) {
    return (job->options.keep & (BASECAST_KEEP_FORECASTS | BASECAST_KEEP_ERRORS)) != 0;
}

static void lay_out(basecast_result *result, const bc_job *job, carver *from) {
    const int64_t keep = job->options.keep;
    const int64_t series = result->series_count;
    const int64_t methods = job->method_count;
    const int64_t scores = bc_times(bc_times(series, methods), job->metric_count);
    const int64_t cells = bc_times(result->cell_count, methods);
    const int64_t kept_quantiles = 2 * job->options.level_count + job->options.quantile_count;
    const int has_forecasts = (keep & BASECAST_KEEP_FORECASTS) != 0;
    carve(from, 1, 1, sizeof *result);
    result->method_names = carve_names(from, &job->method_names, methods);
    result->metric_names = carve_names(from, &job->metric_names, job->metric_count);
    result->metrics = carve(from, 1, job->metric_count, sizeof(bc_metric));
    result->needs = carve(from, 1, methods, sizeof(int64_t));
    result->traits = carve(from, 1, methods, sizeof(int32_t));
    result->facts = carve(from, 1, series, sizeof(bc_series_facts));
    result->statuses = carve(from, 1, series, (size_t)methods);
    result->counts = carve(from, 1, series, sizeof(int64_t));
    result->profiles = carve(from, job->metric_count > 0, series, sizeof(bc_series_profile));
    result->pick_scores = carve(from, (keep & BASECAST_KEEP_PICKS) != 0, series,
                                (size_t)job->baseline_count * sizeof(double));
    result->picks = carve(from, (keep & BASECAST_KEEP_PICKS) != 0, series, sizeof(int32_t));
    result->scores = carve(from, job->metric_count > 0, scores, sizeof(double));
    result->fallbacks =
        carve(from, job->metric_count > 0, bc_times(series, job->metric_count), sizeof(double));
    result->step_scores = carve(from, (keep & BASECAST_KEEP_STEP_SCORES) != 0, scores,
                                (size_t)job->options.horizon * sizeof(double));
    result->origin_offsets = carve(from, keeps_rows(job), series + 1, sizeof(int64_t));
    result->forecasts = carve(from, has_forecasts, cells, sizeof(double));
    result->errors = carve(from, (keep & BASECAST_KEEP_ERRORS) != 0, cells, sizeof(double));
    result->quantiles = carve(from, has_forecasts && kept_quantiles > 0, cells,
                              (size_t)kept_quantiles * sizeof(double));
    result->messages = carve(from, methods > job->baseline_count, series,
                             (size_t)(methods - job->baseline_count) * sizeof(char *));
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

static int64_t message_count(const basecast_result *result) {
    return result->series_count * (result->method_count - result->baseline_count);
}

basecast_status basecast__result_create(const bc_job *job, basecast_result **result,
                                        basecast_error *error) {
    basecast_result made = {
        .purpose = job->purpose,
        .options = job->options,
        .host = job->host,
        .series_count = job->panel.series_count,
        .method_count = job->method_count,
        .baseline_count = job->baseline_count,
        .metric_count = job->metric_count - job->hidden_metric_count,
        .hidden_metric_count = job->hidden_metric_count,
        .cell_count =
            keeps_rows(job) ? basecast__job_count_rows(job, job->options.horizon, NULL) : 0};
    carver from = {0};
    lay_out(&made, job, &from);
    const int64_t bytes = from.used;
    from = (carver){basecast__allocate(&job->host, bytes, 1), 0};
    if (from.memory == NULL) {
        return BC_FAIL(error, BASECAST_NO_MEMORY, "out of memory: the result needs %lld MB",
                       (long long)(bytes >> 20) + 1);
    }
    lay_out(&made, job, &from);
    for (int64_t i = 0; i < job->metric_count; i++) {
        made.metrics[i] = job->metrics[i];
    }
    for (int64_t m = 0; m < job->method_count; m++) {
        made.needs[m] = job->methods[m].min_history;
        made.traits[m] = job->methods[m].traits;
    }
    for (int64_t i = 0; i < message_count(&made); i++) {
        made.messages[i] = NULL;
    }
    if (keeps_rows(job)) {
        basecast__job_count_rows(job, 1, made.origin_offsets);
    }
    *result = memcpy(from.memory, &made, sizeof made);
    return BASECAST_OK;
}

void basecast_result_destroy(basecast_result *result) {
    if (result == NULL) {
        return;
    }
    const basecast_host host = result->host;
    for (int64_t i = 0; i < message_count(result); i++) {
        basecast__release(&host, result->messages[i]);
    }
    basecast__release(&host, result->comparison);
    basecast__release(&host, result->losses);
    basecast__release(&host, result);
}
