/* Reading a result. */

#include "backtest/plan.h"
#include "backtest/result.h"
#include "base/abi.h"
#include "base/error.h"
#include "base/traps.h"

#include <inttypes.h>

static int is_below(int64_t index, int64_t count) {
    return index >= 0 && index < count;
}

int64_t basecast_result_series_count(const basecast_result *result) {
    return result == NULL ? 0 : result->series_count;
}

int64_t basecast_result_method_count(const basecast_result *result) {
    return result == NULL ? 0 : result->method_count;
}

int64_t basecast_result_metric_count(const basecast_result *result) {
    return result == NULL ? 0 : result->metric_count;
}

static int has_method(const basecast_result *result, int64_t method) {
    return result != NULL && is_below(method, result->method_count);
}

static int has_metric(const basecast_result *result, int64_t metric) {
    return result != NULL && is_below(metric, result->metric_count);
}

const char *basecast_result_method_name(const basecast_result *result, int64_t method) {
    return has_method(result, method) ? bc_name_at(&result->method_names, method) : NULL;
}

const char *basecast_result_metric_name(const basecast_result *result, int64_t metric) {
    return has_metric(result, metric) ? bc_name_at(&result->metric_names, metric) : NULL;
}

const uint8_t *basecast_result_statuses(const basecast_result *result) {
    return result == NULL ? NULL : result->statuses;
}

const int64_t *basecast_result_counts(const basecast_result *result) {
    return result == NULL ? NULL : result->counts;
}

const int32_t *basecast_result_picks(const basecast_result *result) {
    return result == NULL ? NULL : result->picks;
}

const int64_t *basecast_result_origin_offsets(const basecast_result *result) {
    return result == NULL ? NULL : result->origin_offsets;
}

const int64_t *basecast_result_origins(const basecast_result *result) {
    return result == NULL ? NULL : result->origins;
}

const int8_t *basecast_result_doubts(const basecast_result *result) {
    return result == NULL ? NULL : result->doubts;
}

const int64_t *basecast_result_blanks(const basecast_result *result) {
    return result == NULL ? NULL : result->blanks;
}

static const double *slice(const double *all, int64_t index, int64_t each) {
    return all == NULL ? NULL : all + index * each;
}

const double *basecast_result_scores(const basecast_result *result, int64_t metric) {
    return has_metric(result, metric)
               ? slice(result->scores, metric, result->series_count * result->method_count)
               : NULL;
}

const double *basecast_result_step_scores(const basecast_result *result, int64_t metric) {
    return has_metric(result, metric) ? slice(result->step_scores, metric * result->options.horizon,
                                              result->series_count * result->method_count)
                                      : NULL;
}

const double *basecast_result_forecasts(const basecast_result *result, int64_t method) {
    return has_method(result, method) ? slice(result->forecasts, method, result->cell_count) : NULL;
}

const double *basecast_result_errors(const basecast_result *result, int64_t method) {
    return has_method(result, method) ? slice(result->errors, method, result->cell_count) : NULL;
}

static const double *quantile_row(const basecast_result *result, int64_t method, int64_t row) {
    const int64_t rows = 2 * result->options.level_count + result->options.quantile_count;
    return slice(result->quantiles, method * rows + row, result->cell_count);
}

const double *basecast_result_bound(const basecast_result *result, int64_t method, int64_t level,
                                    int32_t upper) {
    return has_method(result, method) && is_below(level, result->options.level_count)
               ? quantile_row(result, method, 2 * level + (upper != 0))
               : NULL;
}

const double *basecast_result_quantile(const basecast_result *result, int64_t method,
                                       int64_t quantile) {
    return has_method(result, method) && is_below(quantile, result->options.quantile_count)
               ? quantile_row(result, method, 2 * result->options.level_count + quantile)
               : NULL;
}

static basecast_status check_series(const basecast_result *result, int64_t series,
                                    basecast_error *error) {
    BC_NEED(result, error);
    if (!is_below(series, result->series_count)) {
        return BC_INVALID(error, "series is %" PRId64 "; the result has %" PRId64, series,
                          result->series_count);
    }
    return BASECAST_OK;
}

basecast_status basecast_result_plan(const basecast_result *result, int64_t series,
                                     basecast_plan *plan, basecast_error *error) {
    basecast_plan made;
    BC_TRY(check_series(result, series, error));
    BC_TRY(basecast__result_series_plan(result, series, &made, error));
    return basecast__struct_write(plan, &made, sizeof made, "plan", error);
}

static basecast_status explain_too_short(const basecast_result *result, int64_t method,
                                         int64_t origin, basecast_error *error) {
    const char *name = bc_name_at(&result->method_names, method);
    const int64_t needs = result->needs[method];
    if (needs == BC_NEVER) {
        return BC_FAIL(error, BASECAST_TOO_SHORT,
                       "%s needs more history than the window of %" PRId64, name,
                       result->options.window);
    }
    if (needs > origin) {
        return BC_FAIL(error, BASECAST_TOO_SHORT,
                       "%s needs %" PRId64 " points of history, and the first origin has %" PRId64,
                       name, needs, origin);
    }
    return BC_FAIL(error, BASECAST_TOO_SHORT, "%s has too few observed values to forecast from",
                   name);
}

basecast_status basecast_result_explain(const basecast_result *result, int64_t series,
                                        int64_t method, basecast_error *error) {
    BC_TRY(check_series(result, series, error));
    if (!has_method(result, method)) {
        return BC_INVALID(error, "method is %" PRId64 "; the result has %" PRId64, method,
                          result->method_count);
    }
    basecast_plan plan;
    BC_TRY(basecast__result_series_plan(result, series, &plan, error));
    const basecast_status status = result->statuses[series * result->method_count + method];
    const int64_t model = method - result->baseline_count;
    const int64_t models = result->method_count - result->baseline_count;
    if (status == BASECAST_OK) {
        return status;
    }
    if (model >= 0 && result->messages[series * models + model] != NULL) {
        return BC_FAIL(error, status, "%s", result->messages[series * models + model]);
    }
    if (status == BASECAST_TOO_SHORT) {
        return explain_too_short(result, method, plan.first_origin, error);
    }
    return BC_FAIL(error, status, "%s: %s%s", bc_name_at(&result->method_names, method),
                   basecast_status_text(status), status == BASECAST_EMPTY ? " to score" : "");
}

basecast_status basecast_result_rank(const basecast_result *result, int64_t series, int32_t *order,
                                     int64_t count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_TRY(check_series(result, series, error));
    if (result->metric_count == 0) {
        return BC_INVALID(error, "a forecast has no scores to rank by");
    }
    const int64_t methods = result->method_count;
    double *badness = NULL;
    BC_TRY(basecast__ranking_open(&result->host, methods, order, count, &badness, error));
    for (int64_t m = 0; m < methods; m++) {
        badness[m] =
            basecast__metric_badness(result->metrics, result->scores[series * methods + m]);
    }
    int32_t *all = (int32_t *)(badness + methods);
    basecast__rank(badness, methods, all);
    memcpy(order, all, (size_t)count * sizeof *order);
    basecast__release(&result->host, badness);
    return BASECAST_OK;
}
