#include "run.h"

#include <time.h>
#include <unistd.h>

enum { BATCH_SERIES = 4096, BATCH_FORECASTS = 16384, MAX_KEPT_FORECASTS = 1 << 18, BAR_WIDTH = 40 };

/* A bar on standard error, once a run has lasted long enough to need one. */
typedef struct progress {
    double started, drawn;
    double before, share; /* of the whole run: done before this batch, and in it */
} progress;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int32_t draw_bar(void *context, double done) {
    progress *bar = context;
    const double now = seconds_now();
    if (now - bar->started > 0.5 && now - bar->drawn > 0.1) {
        const double whole = bar->before + bar->share * done;
        char filled[BAR_WIDTH + 1] = "";
        memset(filled, '#', (size_t)smaller((int64_t)(whole * BAR_WIDTH), BAR_WIDTH));
        fprintf(stderr, "\r[%-*s] %3.0f%%", BAR_WIDTH, filled, 100 * whole);
        bar->drawn = now;
    }
    return 0;
}

static void erase_bar(progress *bar) {
    if (bar->drawn > 0) {
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + 7, "");
        bar->drawn = 0;
    }
}

static int64_t *from_zero(const int64_t *offsets, int64_t count) {
    int64_t *shifted = NEW(int64_t, count + 1);
    for (int64_t i = 0; i <= count; i++) {
        shifted[i] = offsets[i] - offsets[0];
    }
    return shifted;
}

static basecast_status call(const panel *data, command kind, basecast_options options,
                            int64_t first, int64_t count, basecast_result **result,
                            basecast_error *error) {
    const int model_count = data->model_count;
    basecast_model *models = NEW(basecast_model, model_count);
    const basecast_model **listed = NEW(const basecast_model *, model_count);
    int64_t *spans = model_count > 0 ? from_zero(data->forecast_offsets + first, count) : NULL;
    for (int i = 0; i < model_count; i++) {
        models[i] =
            (basecast_model){.size = sizeof(basecast_model),
                             .flags = BASECAST_MODEL_THREAD_SAFE,
                             .name = model_name(data, i),
                             .forecasts = data->forecasts[i] + data->forecast_offsets[first],
                             .forecast_offsets = count > 1 ? spans : NULL,
                             .forecast_count = spans[count]};
        listed[i] = &models[i];
        options.models = listed;
        options.model_count = model_count;
        options.test = count > 1 ? 0 : data->tests[first];
        options.tests = count > 1 ? data->tests + first : NULL;
    }
    const double *values = data->values + data->offsets[first];
    int64_t *offsets = from_zero(data->offsets + first, count);
    const basecast_status status =
        data->series_count == 1
            ? (kind == EVALUATE   ? basecast_evaluate
               : kind == FORECAST ? basecast_forecast
                                  : basecast_compare)(values, offsets[1], &options, result, error)
            : (kind == EVALUATE ? basecast_evaluate_panel
               : kind == FORECAST
                   ? basecast_forecast_panel
                   : basecast_compare_panel)(values, offsets, count, &options, result, error);
    free(offsets);
    free(spans);
    free(listed);
    free(models);
    return status;
}

/* Makes only the forecasts that the report draws. */
static basecast_status evaluate_drawn_part(const panel *data, int64_t series,
                                           const basecast_plan *plan, basecast_options options,
                                           basecast_result **result, basecast_error *error) {
    int64_t length = series_length(data, series);
    if (draws_last_origin(plan)) {
        options.test = plan->gap + plan->horizon;
    } else {
        /* Without the points that only later steps reach, the origins stay the same. */
        length -= plan->horizon - 1;
        options.test = length - plan->first_origin;
        options.horizon = 1;
    }
    return basecast_evaluate(data->values + data->offsets[series], length, &options, result, error);
}

basecast_result *run_closely(const findings *found, int64_t series, const char *methods,
                             double level) {
    basecast_options options = found->options;
    options.methods = methods;
    options.metrics = NULL;
    options.levels = &level;
    options.level_count = 1;
    options.keep = BASECAST_KEEP_FORECASTS | BASECAST_KEEP_ERRORS;
    basecast_result *result = NULL;
    basecast_error error;
    basecast_plan plan = {.size = sizeof plan};
    basecast_result_plan(found->head, series, &plan, NULL);
    const basecast_status status =
        plan.horizon > 1 && plan.origin_count * plan.horizon > MAX_KEPT_FORECASTS
            ? evaluate_drawn_part(found->data, series, &plan, options, &result, &error)
            : call(found->data, EVALUATE, options, series, 1, &result, &error);
    if (status != BASECAST_OK) {
        note("the report has no forecasts for %s: %s", series_name(found->data, series),
             error.message);
    }
    return result;
}

static void count_left_out(findings *found, const batch *part) {
    enum { MOST_TOLD = 3 };
    const int64_t methods = basecast_result_method_count(part->result);
    const uint8_t *statuses = basecast_result_statuses(part->result);
    for (int64_t series = 0; series < basecast_result_series_count(part->result); series++) {
        basecast_error why;
        if (memchr(statuses + series * methods, BASECAST_OK, (size_t)methods) == NULL &&
            found->left_out++ < MOST_TOLD &&
            basecast_result_explain(part->result, series, 0, &why) != BASECAST_OK) {
            note("no result for \"%s\": %s", series_name(found->data, part->first + series),
                 why.message);
        }
    }
}

static void note_statuses(findings *found, const basecast_result *result) {
    const int64_t methods = basecast_result_method_count(result);
    const uint8_t *statuses = basecast_result_statuses(result);
    if (found->statuses == NULL) {
        found->statuses = NEW(uint8_t, methods);
        memcpy(found->statuses, statuses, (size_t)methods);
    }
    for (int64_t series = 0; series < basecast_result_series_count(result); series++) {
        for (int64_t method = 0; method < methods; method++) {
            const uint8_t status = statuses[series * methods + method];
            if (status == BASECAST_OK ||
                (status == BASECAST_NOT_SUITED && found->statuses[method] != BASECAST_OK)) {
                found->statuses[method] = status;
            }
        }
    }
}

static void count_picks(findings *found, const basecast_result *result) {
    const int64_t methods = basecast_result_method_count(result);
    const int32_t *picks = basecast_result_picks(result);
    const double *scores = basecast_result_scores(result, 0);
    if (found->pick_counts == NULL) {
        found->pick_counts = NEW(int64_t, methods);
    }
    for (int64_t series = 0; series < basecast_result_series_count(result); series++) {
        if (picks[series] >= 0 && !isnan(scores[series * methods + picks[series]])) {
            found->pick_counts[picks[series]]++;
            found->pick_total += scores[series * methods + picks[series]];
            found->picked++;
        }
    }
}

static bool summarise(findings *found, const basecast_result *result, basecast_error *error) {
    basecast_summary *part = NULL;
    if (basecast_summary_create(result, NULL, &part, error) != BASECAST_OK) {
        return false;
    }
    if (found->summary == NULL) {
        found->summary = part;
        return true;
    }
    const basecast_status status = basecast_summary_merge(found->summary, part, error);
    basecast_summary_destroy(part);
    return status == BASECAST_OK;
}

static bool absorb(findings *found, const basecast_result *result, int64_t first,
                   batch_writer *write, basecast_error *error) {
    const int64_t verdict_count = basecast_result_series_count(result) * found->data->model_count;
    found->verdicts = resize(found->verdicts, verdict_count, sizeof(basecast_verdict));
    found->verdicts[0].size = sizeof(basecast_verdict);
    if (verdict_count > 0 &&
        basecast_result_verdicts(result, found->verdicts, verdict_count, error) != BASECAST_OK) {
        return false;
    }
    const batch part = {result, first, found->verdicts};
    count_left_out(found, &part);
    if (write != NULL) {
        write(found, &part);
    }
    if (!(found->options.keep & BASECAST_KEEP_PICKS)) {
        return true;
    }
    if (basecast_result_method_count(result) != basecast_result_method_count(found->head)) {
        *error = (basecast_error){BASECAST_FAILED, "the library's methods changed during the run"};
        return false;
    }
    note_statuses(found, result);
    count_picks(found, result);
    return found->data->series_count == 1 || summarise(found, result, error);
}

phrase data_words(const findings *found) {
    const panel *data = found->data;
    const int64_t points = data->offsets[data->series_count];
    return say("%" PRId64 " series, %" PRId64 " point%s, %s, period %" PRId64, data->series_count,
               points, plural(points), data->info.calendar, found->options.period);
}

static void settle_options(findings *found) {
    const request *asked = found->asked;
    const panel *data = found->data;
    basecast_options *options = &found->options;
    *options = asked->options;
    if (options->period == 0) {
        options->period = data->info.period;
    }
    if (asked->command == COMPARE || asked->report != NULL ||
        (asked->command == EVALUATE && !asked->csv)) {
        options->keep = BASECAST_KEEP_PICKS;
    }
    const bool unknown = asked->options.period == 0 && options->period == 1 &&
                         strcmp(data->info.time_format, "l") == 0;
    note("%s%s", data_words(found).text,
         unknown ? " (if the data is seasonal, give --period)" : "");
}

static bool run_batches(findings *found, batch_writer *write, basecast_error *error) {
    const panel *data = found->data;
    const command kind = found->asked->command;
    const int64_t total = data->series_count;
    basecast_options options = found->options;
    progress bar = {.started = seconds_now()};
    options.progress = isatty(STDERR_FILENO) ? draw_bar : NULL;
    options.progress_context = &bar;
    const int64_t most = kind != FORECAST ? BATCH_SERIES
                                          : larger(BATCH_FORECASTS / options.horizon,
                                                   smaller(options.threads, total) * 4 + 1);
    for (int64_t first = 0; first < total && !ferror(stdout); first += most) {
        const int64_t count = smaller(most, total - first);
        bar.before = (double)first / (double)total;
        bar.share = (double)count / (double)total;
        basecast_result *result = NULL;
        const basecast_status status = call(data, kind, options, first, count, &result, error);
        if (write != NULL || status != BASECAST_OK || first + count == total) {
            erase_bar(&bar);
        }
        found->head = first == 0 ? result : found->head;
        const bool absorbed = status == BASECAST_OK && absorb(found, result, first, write, error);
        basecast_result_destroy(first > 0 ? result : NULL);
        if (!absorbed) {
            return false;
        }
    }
    for (int model = 0; total > 1 && model < data->model_count; model++) {
        found->verdicts[model].size = sizeof(basecast_verdict);
        if (basecast_summary_verdict(found->summary, model, &found->verdicts[model], error) !=
            BASECAST_OK) {
            return false;
        }
    }
    return true;
}

bool run(const request *asked, const panel *data, batch_writer *write, findings *found) {
    *found = (findings){.asked = asked, .data = data};
    settle_options(found);
    basecast_error error = {BASECAST_OK, "cannot write the results"};
    if (!run_batches(found, write, &error) || ferror(stdout)) {
        return FAIL("%s", error.message);
    }
    if (data->series_count > 1 && found->left_out == data->series_count) {
        return FAIL("none of the %" PRId64 " series gave a result", data->series_count);
    }
    if (data->series_count > 1 && found->left_out > 0) {
        note("%" PRId64 " of %" PRId64
             " series gave no result; --format csv has the status of each",
             found->left_out, data->series_count);
    }
    return true;
}

void findings_free(findings *found) {
    basecast_result_destroy(found->head);
    basecast_summary_destroy(found->summary);
    free(found->statuses);
    free(found->pick_counts);
    free(found->verdicts);
}
