/* basecast_score(): one metric on plain arrays. */
#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/traps.h"
#include "metrics/score.h"
#include "stats/scan.h"

#include <inttypes.h>

typedef struct request {
    bc_metric metric;
    basecast_score_options options;
    basecast_host host;
    const double *actual;
    const double *forecast;
    int64_t count;
} request;

static basecast_status check_quantile_arrays(request *asked, basecast_error *error) {
    bc_metric *metric = &asked->metric;
    basecast_score_options *options = &asked->options;
    if (metric->kind >= BC_COVERAGE) {
        BC_NEED(options->upper, error);
        metric->parameter = metric->parameter == 0 ? BC_DEFAULT_LEVEL : metric->parameter;
        return BASECAST_OK;
    }
    if (metric->parameter != 0) {
        options->probabilities = &metric->parameter;
        options->probability_count = 1;
    }
    if (options->probabilities == NULL || options->probability_count < 1) {
        return BC_INVALID(error, "%s needs options->probabilities",
                          basecast__metric_word(metric->kind));
    }
    if (options->probability_count > BC_MAX_PROBABILITIES) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "there are more than %d probabilities",
                       BC_MAX_PROBABILITIES);
    }
    for (int64_t i = 0; i < options->probability_count; i++) {
        BC_TRY(basecast__check_probability(options->probabilities[i], error));
    }
    metric->row_count = options->probability_count;
    return BASECAST_OK;
}

static basecast_status check_forecasts(const request *asked, const double *forecast,
                                       const char *name, basecast_error *error) {
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&asked->host, forecast, asked->count, name, &scan, error));
    for (int64_t i = 0; scan.missing > 0 && i < asked->count; i++) {
        if (isnan(forecast[i]) && !isnan(asked->actual[i])) {
            return BC_FAIL(error, BASECAST_FAILED, "value %" PRId64 " of %s is missing", i + 1,
                           name);
        }
    }
    return BASECAST_OK;
}

static basecast_status check_arrays(const request *asked, basecast_error *error) {
    bc_scan scan;
    BC_TRY(
        basecast__scan_argument(&asked->host, asked->actual, asked->count, "actual", &scan, error));
    if (scan.missing == asked->count) {
        return BC_FAIL(error, BASECAST_EMPTY, "there is no observed actual to score");
    }
    for (int64_t row = 0; row < bc_max(asked->metric.row_count, 1); row++) {
        BC_TRY(check_forecasts(asked, asked->forecast + row * asked->count, "forecast", error));
    }
    return asked->metric.kind >= BC_COVERAGE
               ? check_forecasts(asked, asked->options.upper, "upper", error)
               : BASECAST_OK;
}

static basecast_status read_scale(const request *asked, bc_scale *scale, basecast_error *error) {
    const basecast_score_options *options = &asked->options;
    if (options->history == NULL) {
        return BC_INVALID(error, "%s needs options->history",
                          basecast__metric_word(asked->metric.kind));
    }
    if (options->period < 0) {
        return BC_INVALID(error, "period is negative");
    }
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&asked->host, options->history, options->history_length,
                                   "history", &scan, error));
    *scale = basecast__scale_of(&asked->host, options->history, options->history_length,
                                bc_max(options->period, 1), scan.missing > 0);
    return BASECAST_OK;
}

static bc_totals totals_of(const request *asked, int has_holes) {
    bc_totals totals = {0};
    bc_targets targets = {
        .actual = asked->actual, .count = asked->count, .horizon = 1, .has_holes = has_holes};
    for (int64_t i = 0; i < asked->count && (i == 0 || isnan(targets.constant)); i++) {
        targets.constant = asked->actual[i];
    }
    const unsigned terms = basecast__metric_terms(asked->metric.kind);
    bc_forecast_block block = {asked->forecast, NULL, 1};
    bc_totals_add(&asked->host, &targets, &block, 1, terms & ~BC_TERMS_WITH_PREVIOUS, &totals);
    if (asked->count > 1) {
        targets.other = targets.actual++;
        targets.count--;
        block.level++;
        bc_totals_add(&asked->host, &targets, &block, 1, terms & BC_TERMS_WITH_PREVIOUS, &totals);
    }
    return totals;
}

static double quantile_loss_of(const request *asked, const double *probabilities,
                               const double *rows) {
    const bc_quantile_rows given = {asked->actual, asked->count, probabilities, rows, asked->count};
    bc_sum loss = {0};
    basecast__add_quantile_losses(&asked->host, &asked->metric, 1, &given, &loss);
    return loss.high;
}

static basecast_status own_of(request *asked, double *own, basecast_error *error) {
    bc_metric *metric = &asked->metric;
    const int64_t count = asked->count;
    const double *probabilities = asked->options.probabilities;
    if (metric->kind == BC_PINBALL || metric->kind == BC_CRPS) {
        *own = quantile_loss_of(asked, probabilities, asked->forecast);
        return BASECAST_OK;
    }
    double *rows = basecast__allocate(&asked->host, metric->kind == BC_MDAE ? count : 2 * count, 8);
    if (rows == NULL) {
        return BC_NO_MEMORY(error);
    }
    if (metric->kind == BC_MDAE) {
        for (int64_t i = 0; i < count; i++) {
            rows[i] = asked->actual[i] - asked->forecast[i];
        }
        *own = basecast__median_error(rows, count);
    } else {
        const double bounds[2] = {bc_bound_probability(metric->parameter, 0),
                                  bc_bound_probability(metric->parameter, 1)};
        memcpy(rows, asked->forecast, (size_t)count * sizeof *rows);
        memcpy(rows + count, asked->options.upper, (size_t)count * sizeof *rows);
        metric->row_count = 2;
        *own = quantile_loss_of(asked, bounds, rows);
    }
    basecast__release(&asked->host, rows);
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status basecast_score(const char *metric, const double *actual,
                                                     const double *forecast, int64_t count,
                                                     const basecast_score_options *options,
                                                     double *score, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(metric, error);
    BC_NEED(score, error);
    request asked = {.actual = actual, .forecast = forecast, .count = count};
    BC_TRY(basecast__metric_parse(metric, (int64_t)strlen(metric), &asked.metric, error));
    BC_TRY(basecast__struct_read(options, &asked.options, sizeof asked.options, "options", error));
    BC_TRY(basecast__host_read(asked.options.host, &asked.host, error));
    const bc_metric_kind kind = asked.metric.kind;
    if (kind >= BC_PINBALL) {
        BC_TRY(check_quantile_arrays(&asked, error));
    }
    const int has_own = kind >= BC_PINBALL || kind == BC_MDAE;
    if (has_own || actual == NULL || forecast == NULL || count < 1 || count > BC_MAX_POINTS) {
        BC_TRY(check_arrays(&asked, error));
    }
    bc_scale scale = {0};
    if (bc_metric_is_scaled(kind)) {
        BC_TRY(read_scale(&asked, &scale, error));
    }
    /* Most arrays have no holes, and one that has spoils the sums. */
    bc_totals totals = totals_of(&asked, 0);
    if (bc_totals_are_spoilt(&totals)) {
        totals = totals_of(&asked, 1);
    }
    double own = 0;
    if (has_own) {
        BC_TRY(own_of(&asked, &own, error));
    }
    const double value = basecast__metric_value(kind, &totals, own, &scale);
    /* Bad data spoils a sum, so good data needs no pass of its own. Theil's U skips points. */
    if (!has_own && (isnan(value) || kind == BC_THEIL_U)) {
        BC_TRY(check_arrays(&asked, error));
    }
    *score = value;
    return BASECAST_OK;
}
