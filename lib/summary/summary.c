/* Making and releasing a summary. */
#include "summary/summary.h"

#include "backtest/result.h"
#include "base/error.h"
#include "base/traps.h"

#include <inttypes.h>

int basecast__summary_allocate(basecast_summary *summary) {
    const bc_summary_shape *shape = &summary->shape;
    const int64_t sum_count = bc_summary_sum_count(summary);
    const int64_t ratio_count =
        shape->is_old
            ? shape->method_count + (bc_summary_baselines(summary) + 1) * shape->model_count
            : 0;
    const int64_t each = (int64_t)sizeof(bc_summary_method) +
                         sum_count * (int64_t)sizeof(bc_exact_sum) +
                         shape->metric_count * (int64_t)sizeof(bc_pooled);
    const int64_t bytes = shape->method_count * each +
                          shape->metric_count * (int64_t)sizeof(bc_summary_metric) +
                          ratio_count * (int64_t)sizeof(bc_log_ratios);
    summary->methods = basecast__allocate(&summary->host, bytes, 1);
    if (summary->methods == NULL) {
        return 0;
    }
    memset(summary->methods, 0, (size_t)bytes);
    summary->metrics = (bc_summary_metric *)(summary->methods + shape->method_count);
    bc_exact_sum *sums = (bc_exact_sum *)(summary->metrics + shape->metric_count);
    bc_pooled *pooled = (bc_pooled *)(sums + shape->method_count * sum_count);
    bc_log_ratios *ratios = (bc_log_ratios *)(pooled + shape->method_count * shape->metric_count);
    for (int64_t m = 0; m < shape->method_count; m++) {
        summary->methods[m].sums = sums + m * sum_count;
        summary->methods[m].pooled = pooled + m * shape->metric_count;
        summary->methods[m].log_ratios = ratios;
        ratios += bc_summary_log_ratio_count(summary, m);
    }
    return 1;
}

void basecast__summary_release(const basecast_summary *summary) {
    basecast__release(&summary->host, summary->methods);
    basecast__release(&summary->host, summary->losses);
}

basecast_status basecast__summary_hand_over(const basecast_summary *made,
                                            basecast_summary **summary, basecast_error *error) {
    *summary = basecast__allocate(&made->host, 1, sizeof *made);
    if (*summary == NULL) {
        basecast__summary_release(made);
        return BC_NO_MEMORY(error);
    }
    **summary = *made;
    return BASECAST_OK;
}

void basecast_summary_destroy(basecast_summary *summary) {
    if (summary != NULL) {
        const basecast_host host = summary->host;
        basecast__summary_release(summary);
        basecast__release(&host, summary);
    }
}

int64_t basecast__sparse_stand_in(const basecast_result *result) {
    const int64_t found = basecast__find_method(result, "ewma:0.1");
    return found < result->baseline_count ? found : -1;
}

int64_t basecast__find_method(const basecast_result *result, const char *name) {
    for (int64_t m = 0; m < result->method_count; m++) {
        if (strcmp(basecast_result_method_name(result, m), name) == 0) {
            return m;
        }
    }
    return -1;
}

int64_t basecast__find_metric(const basecast_result *result, bc_metric_kind kind, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (result->metrics[i].kind == kind) {
            return i;
        }
    }
    return -1;
}

int64_t basecast__usual_reference(const basecast_result *result) {
    const int64_t seasonal = basecast__find_method(result, "seasonal_naive");
    return seasonal >= 0 ? seasonal : bc_max(0, basecast__find_method(result, "naive"));
}

static int has_units(bc_metric_kind kind) {
    return kind <= BC_MDAE || kind == BC_PINBALL || kind == BC_CRPS || kind == BC_WINKLER;
}

/* A comparison has gathered its losses already; those of an evaluation follow from its scores. */
static bc_panel_losses *losses_of(const basecast_result *result) {
    if (result->losses != NULL) {
        bc_panel_losses *copy =
            basecast__panel_losses_create(&result->losses->shape, &result->host);
        if (copy != NULL) {
            basecast__panel_losses_merge(copy, result->losses);
        }
        return copy;
    }
    const bc_losses_shape shape = {
        .weighting = {result->options.weighting,
                      bc_ranking_power(result->purpose, result->options.loss, result->metrics),
                      !has_units(result->metrics[0].kind)},
        .method_count = result->method_count};
    return basecast__panel_losses_create(&shape, &result->host);
}

static void copy_names(const basecast_summary *summary, const basecast_result *result) {
    for (int64_t m = 0; m < result->method_count; m++) {
        bc_summary_method *method = &summary->methods[m];
        strncpy(method->name, basecast_result_method_name(result, m), BC_MAX_NAME);
        method->is_optional = (result->traits[m] & BC_IF_SUITED) ||
                              strcmp(basecast_result_method_name(result, m), "constant:0") == 0;
        method->own_intervals =
            (result->traits[m] & (BC_QUANTILES | BC_LEARNS_ERRORS)) == BC_QUANTILES;
    }
    for (int64_t i = 0; i < result->metric_count; i++) {
        strncpy(summary->metrics[i].name, basecast_result_metric_name(result, i), BC_MAX_NAME);
        summary->metrics[i].metric = result->metrics[i];
    }
}

static basecast_status check_result(const basecast_result *result, int64_t model_count,
                                    basecast_error *error) {
    if (result->purpose == BC_FORECAST || result->metric_count == 0 || result->method_count == 0) {
        return BC_INVALID(error, "the result has no scores to summarise");
    }
    if (result->series_count > BC_MAX_SUMMARISED) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "a summary holds at most %d series",
                       BC_MAX_SUMMARISED);
    }
    if (model_count * result->baseline_count > BC_MAX_PAIRS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "the models times the baselines are %" PRId64 "; a summary's limit is %d",
                       model_count * result->baseline_count, BC_MAX_PAIRS);
    }
    return BASECAST_OK;
}

basecast_status basecast_summary_create(const basecast_result *result, const char *reference,
                                        basecast_summary **summary, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    *summary = NULL;
    BC_NEED(result, error);
    const int64_t model_count =
        result->purpose == BC_COMPARE ? result->method_count - result->baseline_count : 0;
    BC_TRY(check_result(result, model_count, error));
    const int64_t index = reference == NULL ? basecast__usual_reference(result)
                                            : basecast__find_method(result, reference);
    if (index < 0) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                       "the reference \"%.127s\" is not one of the result's methods", reference);
    }
    const basecast_options *options = &result->options;
    const int has_owa = basecast__find_metric(result, BC_SMAPE, result->metric_count) >= 0 &&
                        basecast__find_metric(result, BC_MASE, result->metric_count) >= 0 &&
                        basecast__find_method(result, "naive2") >= 0;
    basecast_summary made = {
        .host = result->host,
        .settings = {options->period, options->test, options->horizon, options->step, options->gap,
                     options->window, options->refit, options->intervals, options->loss,
                     (int64_t)options->seed},
        .significance = options->significance,
        .series_count = result->series_count,
        .reference = index,
        .shape = {result->method_count, result->metric_count, model_count, has_owa, 0,
                  result->baseline_count},
        .losses = losses_of(result),
    };
    if (made.losses == NULL || !basecast__summary_allocate(&made) ||
        !basecast__summary_fill(&made, result)) {
        basecast__summary_release(&made);
        return BC_NO_MEMORY(error);
    }
    copy_names(&made, result);
    return basecast__summary_hand_over(&made, summary, error);
}
