/* Making a summary from a result. */
#include "summary/summary.h"

#include "base/error.h"
#include "base/traps.h"
#include "stats/random.h"
#include "verdict/comparison.h"

#include <inttypes.h>
#include <math.h>

int basecast__summary_allocate(basecast_summary *summary) {
    const bc_summary_shape *shape = &summary->shape;
    const int64_t sum_count = bc_summary_sum_count(summary);
    const int64_t contrast_count = (bc_summary_baselines(summary) + 1) * shape->model_count;
    const int64_t bytes = shape->method_count * (int64_t)sizeof(bc_summary_method) +
                          shape->metric_count * (int64_t)sizeof(bc_summary_metric) +
                          shape->method_count * sum_count * (int64_t)sizeof(bc_exact_sum) +
                          contrast_count * (int64_t)sizeof(bc_contrast);
    summary->methods = basecast__allocate(&summary->host, bytes, 1);
    if (summary->methods == NULL) {
        return 0;
    }
    memset(summary->methods, 0, (size_t)bytes);
    summary->metrics = (bc_summary_metric *)(summary->methods + shape->method_count);
    bc_exact_sum *sums = (bc_exact_sum *)(summary->metrics + shape->metric_count);
    bc_contrast *contrasts = (bc_contrast *)(sums + shape->method_count * sum_count);
    for (int64_t m = 0; m < shape->method_count; m++) {
        summary->methods[m].sums = sums + m * sum_count;
        summary->methods[m].contrasts = contrasts;
        contrasts += bc_summary_contrast_count(summary, m);
    }
    return 1;
}

basecast_status basecast__summary_hand_over(const basecast_summary *made,
                                            basecast_summary **summary, basecast_error *error) {
    *summary = basecast__allocate(&made->host, 1, sizeof *made);
    if (*summary == NULL) {
        basecast__release(&made->host, made->methods);
        return BC_NO_MEMORY(error);
    }
    **summary = *made;
    return BASECAST_OK;
}

void basecast_summary_destroy(basecast_summary *summary) {
    if (summary != NULL) {
        const basecast_host host = summary->host;
        basecast__release(&host, summary->methods);
        basecast__release(&host, summary);
    }
}

static int64_t find_method(const basecast_result *result, const char *name) {
    for (int64_t m = 0; m < result->method_count; m++) {
        if (strcmp(basecast_result_method_name(result, m), name) == 0) {
            return m;
        }
    }
    return -1;
}

static int64_t find_metric(const basecast_result *result, bc_metric_kind kind) {
    for (int64_t i = 0; i < result->metric_count; i++) {
        if (result->metrics[i].kind == kind) {
            return i;
        }
    }
    return -1;
}

/* What the pass over the series reads, and its scratch. */
typedef struct source {
    const basecast_result *result;
    int64_t smape, mase; /* metrics, or -1 */
    int64_t naive2;
    int64_t *logs;  /* [method] */
    double *scores; /* [metric][method], of the series at hand */
} source;

/* It depends neither on the order of the methods nor on those without a score, which another run
 * may lack. */
static int bucket_of(const double *scores, int64_t count) {
    uint64_t hash = 0;
    for (int64_t m = 0; m < count; m++) {
        uint64_t bits = 0;
        memcpy(&bits, &scores[m], sizeof bits);
        hash += isnan(scores[m]) ? 0 : bc_scramble(bits);
    }
    return (int)(bc_scramble(hash) % BC_BUCKETS);
}

/* Where a baseline has no score, that of `naive` stands in, so all are compared on the same series.
 */
static void read_scores(const basecast_summary *summary, const source *from, int64_t series) {
    const basecast_result *result = from->result;
    const int64_t count = result->method_count;
    for (int64_t i = 0; i < result->metric_count; i++) {
        const double *own = result->scores + (i * result->series_count + series) * count;
        const double fallback = result->fallbacks[i * result->series_count + series];
        for (int64_t m = 0; m < count; m++) {
            const int falls_back = m < result->baseline_count && isnan(own[m]) && !isnan(fallback);
            from->scores[i * count + m] = falls_back ? fallback : own[m];
            summary->methods[m].fallbacks += falls_back && i == 0;
        }
    }
}

static void add_means(const basecast_summary *summary, const source *from) {
    const bc_summary_shape shape = summary->shape;
    for (int64_t i = 0; i < shape.metric_count; i++) {
        const double *scores = from->scores + i * shape.method_count;
        for (int64_t m = 0; m < shape.method_count; m++) {
            if (isfinite(scores[m])) {
                bc_exact_add(&summary->methods[m].sums[i], scores[m]);
            }
        }
    }
    for (int64_t m = 0; shape.has_owa && m < shape.method_count; m++) {
        const double *smape = from->scores + from->smape * shape.method_count;
        const double *mase = from->scores + from->mase * shape.method_count;
        const double terms[BC_OWA_SUMS] = {smape[m], mase[m], smape[from->naive2],
                                           mase[from->naive2]};
        if (isfinite(terms[0]) && isfinite(terms[1]) && isfinite(terms[2]) && isfinite(terms[3])) {
            for (int i = 0; i < BC_OWA_SUMS; i++) {
                bc_exact_add(&summary->methods[m].sums[shape.metric_count + i], terms[i]);
            }
        }
    }
}

static void add_standings(const basecast_summary *summary, const source *from,
                          const double *scores) {
    const int64_t count = summary->shape.method_count;
    const int bucket = bucket_of(scores, count);
    for (int64_t m = 0; m < count; m++) {
        from->logs[m] =
            basecast__log_score(basecast__metric_badness(&summary->metrics[0].metric, scores[m]));
    }
    for (int64_t m = 0; m < count; m++) {
        bc_contrast_add(&summary->methods[m].standing, from->logs[m],
                        from->logs[summary->reference], bucket);
    }
}

static void add_comparison(const basecast_summary *summary, const source *from, int64_t series) {
    const bc_comparison *comparison = from->result->comparison;
    const int64_t count = summary->shape.method_count;
    const int64_t baselines = bc_summary_baselines(summary);
    const double *scores = comparison->scores + series * count;
    int64_t *logs = from->logs;
    for (int64_t m = 0; m < count; m++) {
        logs[m] = basecast__log_score(scores[m]);
    }
    const int bucket = bucket_of(scores, count);
    const int32_t pick = from->result->picks[series];
    for (int64_t m = baselines; m < count; m++) {
        for (int64_t b = 0; b < baselines; b++) {
            bc_contrast *contrast = &summary->methods[b].contrasts[m - baselines];
            bc_contrast_add(contrast, logs[m], logs[b], bucket);
            contrast->forfeits += logs[m] == BC_NO_LOG && logs[b] != BC_NO_LOG;
        }
        if (pick >= 0) {
            bc_contrast_add(summary->methods[m].contrasts, logs[m], logs[pick], bucket);
        }
    }
}

static void fill(const basecast_summary *summary, const source *from) {
    const basecast_result *result = from->result;
    for (int64_t m = 0; m < result->method_count; m++) {
        strncpy(summary->methods[m].name, basecast_result_method_name(result, m), BC_MAX_NAME);
        summary->methods[m].is_optional = (result->traits[m] & BC_IF_SUITED) != 0;
    }
    for (int64_t i = 0; i < result->metric_count; i++) {
        strncpy(summary->metrics[i].name, basecast_result_metric_name(result, i), BC_MAX_NAME);
        summary->metrics[i].metric = result->metrics[i];
    }
    for (int64_t series = 0; series < result->series_count; series++) {
        read_scores(summary, from, series);
        add_means(summary, from);
        add_standings(summary, from, from->scores);
        if (result->comparison != NULL) {
            add_comparison(summary, from, series);
        }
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
        result->comparison == NULL ? 0 : result->method_count - result->baseline_count;
    BC_TRY(check_result(result, model_count, error));
    int64_t index = find_method(result, reference != NULL ? reference : "seasonal_naive");
    if (index < 0 && reference != NULL) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                       "the reference \"%.127s\" is not one of the result's methods", reference);
    }
    index = index >= 0 ? index : bc_max(0, find_method(result, "naive"));

    source from = {result,
                   find_metric(result, BC_SMAPE),
                   find_metric(result, BC_MASE),
                   find_method(result, "naive2"),
                   basecast__allocate(&result->host, result->method_count, sizeof(int64_t)),
                   basecast__allocate(&result->host, result->method_count * result->metric_count,
                                      sizeof(double))};
    const basecast_options *options = &result->options;
    basecast_summary made = {
        .host = result->host,
        .settings = {options->period, options->test, options->horizon, options->step, options->gap,
                     options->window, options->refit, options->intervals, options->loss,
                     (int64_t)options->seed},
        .significance = options->significance,
        .series_count = result->series_count,
        .reference = index,
        .shape = {result->method_count, result->metric_count, model_count,
                  from.smape >= 0 && from.mase >= 0 && from.naive2 >= 0},
    };
    const int has_memory =
        from.logs != NULL && from.scores != NULL && basecast__summary_allocate(&made);
    if (has_memory) {
        fill(&made, &from);
    }
    basecast__release(&result->host, from.logs);
    basecast__release(&result->host, from.scores);
    return has_memory ? basecast__summary_hand_over(&made, summary, error) : BC_NO_MEMORY(error);
}
