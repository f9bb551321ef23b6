#include "backtest/result.h"

#include "backtest/plan.h"
#include "base/error.h"
#include <inttypes.h>

/* Hands out the pieces of one allocation. With no memory, it only measures. */
typedef struct allocation {
    char *memory;
    int64_t used;
} allocation;

static inline void *take_piece(allocation *block, int is_wanted, int64_t count, size_t size) {
    if (!is_wanted) {
        return NULL;
    }
    const int64_t limit = INT64_MAX / 4;
    void *piece = block->memory == NULL ? NULL : block->memory + block->used;
    const int64_t bytes = bc_min(bc_times(count, (int64_t)size), limit);
    block->used = bc_min(block->used + bc_round_up(bytes, 16), limit);
    return piece;
}

static bc_names take_names(allocation *block, const bc_names *names, int64_t count) {
    const bc_names copy = {take_piece(block, 1, names->length, 1),
                           take_piece(block, 1, count, sizeof(int32_t)), names->length};
    if (copy.text != NULL && count > 0) {
        memcpy(copy.text, names->text, (size_t)names->length);
        memcpy(copy.starts, names->starts, (size_t)count * sizeof *copy.starts);
    }
    return copy;
}

static int keeps_rows(const bc_job *job) {
    return (job->options.keep & (BASECAST_KEEP_FORECASTS | BASECAST_KEEP_ERRORS)) != 0;
}

static void lay_out_result(basecast_result *result, const bc_job *job, allocation *block) {
    const int64_t keep = job->options.keep;
    const int64_t series = result->series_count;
    const int64_t methods = job->method_count;
    const int64_t scores = bc_times(bc_times(series, methods), job->metric_count);
    const int64_t cells = bc_times(result->cell_count, methods);
    const int64_t kept_quantiles = 2 * job->options.level_count + job->options.quantile_count;
    const int has_list = job->options.origins != NULL;
    const int has_forecasts = (keep & BASECAST_KEEP_FORECASTS) != 0;
    take_piece(block, 1, 1, sizeof *result);
    result->method_names = take_names(block, &job->method_names, methods);
    result->metric_names = take_names(block, &job->metric_names, job->metric_count);
    result->metrics = take_piece(block, 1, job->metric_count, sizeof(bc_metric));
    result->needs = take_piece(block, 1, methods, sizeof(int64_t));
    result->traits = take_piece(block, 1, methods, sizeof(int32_t));
    result->facts = take_piece(block, 1, series, sizeof(bc_series_facts));
    result->statuses = take_piece(block, 1, series, (size_t)methods);
    result->counts = take_piece(block, 1, series, sizeof(int64_t));
    result->profiles = take_piece(block, job->metric_count > 0, series, sizeof(bc_series_profile));
    result->pick_scores = take_piece(block, (keep & BASECAST_KEEP_PICKS) != 0, series,
                                     (size_t)job->baseline_count * sizeof(double));
    result->picks = take_piece(block, (keep & BASECAST_KEEP_PICKS) != 0, series, sizeof(int32_t));
    result->scores = take_piece(block, job->metric_count > 0, scores, sizeof(double));
    result->fallbacks = take_piece(block, job->metric_count > 0,
                                   bc_times(series, job->metric_count), sizeof(double));
    result->step_scores = take_piece(block, (keep & BASECAST_KEEP_STEP_SCORES) != 0, scores,
                                     (size_t)job->options.horizon * sizeof(double));
    result->origin_offsets =
        take_piece(block, keeps_rows(job) || has_list, series + 1, sizeof(int64_t));
    result->origins = take_piece(
        block, has_list, has_list ? basecast__job_count_rows(job, 1, NULL) : 0, sizeof(int64_t));
    result->doubts = take_piece(block, result->auto_method >= 0, series, sizeof(int8_t));
    result->blanks = take_piece(block, methods > job->baseline_count, series,
                                (size_t)(methods - job->baseline_count) * sizeof(int64_t));
    result->forecasts = take_piece(block, has_forecasts, cells, sizeof(double));
    result->errors = take_piece(block, (keep & BASECAST_KEEP_ERRORS) != 0, cells, sizeof(double));
    result->quantiles = take_piece(block, has_forecasts && kept_quantiles > 0, cells,
                                   (size_t)kept_quantiles * sizeof(double));
    result->messages = take_piece(block, methods > job->baseline_count, series,
                                  (size_t)(methods - job->baseline_count) * sizeof(char *));
}

static int64_t forecasting_auto(const bc_job *job) {
    for (int64_t m = 0; job->purpose == BC_FORECAST && m < job->baseline_count; m++) {
        if (strcmp(job->method_names.text + job->method_names.starts[m], "auto") == 0) {
            return m;
        }
    }
    return -1;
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
        .auto_method = forecasting_auto(job),
        .cell_count =
            keeps_rows(job) ? basecast__job_count_rows(job, job->options.horizon, NULL) : 0};
    allocation block = {0};
    lay_out_result(&made, job, &block);
    const int64_t bytes = block.used;
    block = (allocation){basecast__allocate(&job->host, bytes, 1), 0};
    if (block.memory == NULL) {
        return BC_FAIL(error, BASECAST_NO_MEMORY, "out of memory: the result needs %lld MB",
                       (long long)(bytes >> 20) + 1);
    }
    lay_out_result(&made, job, &block);
    for (int64_t i = 0; i < job->metric_count; i++) {
        made.metrics[i] = job->metrics[i];
    }
    for (int64_t m = 0; m < job->method_count; m++) {
        made.needs[m] = job->methods[m].min_history;
        made.traits[m] = job->methods[m].traits;
    }
    for (int64_t i = 0; i < message_count(&made); i++) {
        made.messages[i] = NULL;
        made.blanks[i] = 0;
    }
    if (made.doubts != NULL) {
        memset(made.doubts, 0, (size_t)made.series_count);
    }
    if (made.origin_offsets != NULL) {
        basecast__job_count_rows(job, 1, made.origin_offsets);
    }
    if (made.origins != NULL && made.series_count > 0) {
        memcpy(made.origins, job->options.origins + job->options.origin_offsets[0],
               (size_t)made.origin_offsets[made.series_count] * sizeof(int64_t));
    }
    *result = memcpy(block.memory, &made, sizeof made);
    return BASECAST_OK;
}

basecast_status basecast__result_series_plan(const basecast_result *result, int64_t series,
                                             basecast_plan *plan, basecast_error *error) {
    const bc_series_facts *facts = &result->facts[series];
    if (facts->status == BASECAST_INFINITE) {
        return BC_FAIL(error, BASECAST_INFINITE, "value %" PRId64 " of the series is infinite",
                       facts->length + 1);
    }
    const int64_t *rows = result->origins == NULL ? NULL : result->origin_offsets + series;
    if (rows != NULL && (facts->status == BASECAST_OK || rows[0] == rows[1])) {
        return basecast__plan_of_list(&result->options, facts->length, result->origins + rows[0],
                                      rows[1] - rows[0], plan, error);
    }
    if (facts->status == BASECAST_EMPTY) {
        return BC_FAIL(error, BASECAST_EMPTY,
                       facts->length == 0 ? "the series is empty"
                                          : "every value of the series is missing");
    }
    if (result->purpose == BC_FORECAST) {
        *plan = basecast__plan_of_forecast(&result->options, facts->length);
        return BASECAST_OK;
    }
    return basecast__plan_make(&result->options, facts->length, facts->test, plan, error);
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
