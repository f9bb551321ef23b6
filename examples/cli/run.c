#include "run.h"

#include <time.h>
#include <unistd.h>

enum { BATCH_SERIES = 4096, BATCH_FORECASTS = 16384, MAX_TOLD = 3, BAR_WIDTH = 40 };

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

static void resolve_options(findings *found) {
    const request *asked = found->asked;
    const panel *data = found->data;
    const basecast_table_info *info = &data->info;
    basecast_options *options = &found->options;
    found->series_numbers = NEW(int64_t, info->series_count);
    for (int64_t series = 0; series < info->series_count; series++) {
        found->series_numbers[series] = series;
    }
    if (asked->command == COMPARE || asked->report != NULL || !asked->csv) {
        options->keep = BASECAST_KEEP_PICKS;
        options->series_numbers = found->series_numbers;
        options->starts = info->starts;
        options->weights = data->weights;
        options->segments = basecast_segments_indices(data->segments);
    }
    if (asked->command == COMPARE) {
        options->keep |=
            is_by_step(asked) || asked->report != NULL ? BASECAST_KEEP_STEP_VERDICTS : 0;
        if (asked->backtest == NULL) {
            options->step = options->horizon = options->gap = 0; /* they shaped the backtest */
        }
        check(basecast_backtest_apply(data->backtest, 0, options, &failure));
    }
    const bool finds_period = options->period == PERIOD_AUTO;
    options->period = options->period > 0 ? options->period : info->period;
    if (finds_period) {
        const int32_t span =
            asked->command == FORECAST ? BASECAST_SEARCH_ALL : BASECAST_SEARCH_BEFORE_TEST;
        check(basecast_find_period_panel(info->values, info->offsets, info->series_count, span,
                                         options, &options->period, &failure));
    }
    const int64_t points = info->offsets[info->series_count];
    const bool is_unknown =
        asked->options.period == 0 && options->period == 1 && strcmp(info->time_format, "l") == 0;
    NOTE("%" PRId64 " series, %" PRId64 " point%s, %s, period %" PRId64 "%s", info->series_count,
         points, plural(points), info->calendar, options->period,
         finds_period && options->period == 1 ? " (no season was found in the values)"
         : finds_period                       ? " (found in the values)"
         : is_unknown && asked->command == FORECAST && options->methods == NULL
             ? " (auto searches for its own; give --period M if you know it)"
         : is_unknown ? " (if the data is seasonal, give --period M or --period auto)"
                      : "");
}

#define FROM(array, first) ((array) != NULL ? (array) + (first) : NULL)

static basecast_status call(const findings *found, basecast_options options, int64_t first,
                            int64_t count, basecast_result **result) {
    const basecast_table_info *info = &found->data->info;
    const command kind = found->asked->command;
    options.series_numbers = FROM(options.series_numbers, first);
    options.starts = FROM(options.starts, first);
    options.weights = FROM(options.weights, first);
    options.segments = FROM(options.segments, first);
    if (kind == COMPARE) {
        basecast_backtest_apply(found->data->backtest, first, &options, NULL);
    }
    if (info->series_count == 1) {
        return (kind == EVALUATE ? basecast_evaluate
                : kind == FORECAST
                    ? basecast_forecast
                    : basecast_compare)(info->values, info->offsets[1], &options, result, &failure);
    }
    return (kind == EVALUATE   ? basecast_evaluate_panel
            : kind == FORECAST ? basecast_forecast_panel
                               : basecast_compare_panel)(info->values, info->offsets + first, count,
                                                         &options, result, &failure);
}

/* A series that a backtest does not cover is no failure. */
static void count_left_out(findings *found, const basecast_result *result, int64_t first) {
    const int64_t methods = basecast_result_method_count(result);
    const int64_t *origins = FROM(found->options.origin_offsets, first);
    const uint8_t *statuses = basecast_result_statuses(result);
    for (int64_t series = 0; series < basecast_result_series_count(result); series++) {
        basecast_error why;
        if (memchr(statuses + series * methods, BASECAST_OK, (size_t)methods) == NULL &&
            (origins == NULL || origins[series] < origins[series + 1]) &&
            found->left_out++ < MAX_TOLD &&
            basecast_result_explain(result, series, 0, &why) != BASECAST_OK) {
            NOTE("no result for \"%s\": %s", series_name(found->data, first + series), why.message);
        }
    }
}

static void absorb(findings *found, const basecast_result *result, int64_t first) {
    count_left_out(found, result, first);
    if (basecast_result_doubts(result) != NULL) {
        memcpy(found->doubts + first, basecast_result_doubts(result),
               (size_t)basecast_result_series_count(result));
    }
    if (found->asked->command != FORECAST && found->options.keep != 0) {
        basecast_summary *part = NULL;
        check(
            basecast_summary_create(result, NULL, first == 0 ? &found->summary : &part, &failure));
        check(first == 0 ? BASECAST_OK : basecast_summary_merge(found->summary, part, &failure));
        basecast_summary_destroy(part);
    }
}

static void run_batches(findings *found, batch_writer *write) {
    const int64_t total = found->data->info.series_count;
    basecast_options options = found->options;
    progress bar = {.started = seconds_now()};
    options.progress = isatty(STDERR_FILENO) ? draw_bar : NULL;
    options.progress_context = &bar;
    const int64_t most =
        found->asked->command != FORECAST
            ? BATCH_SERIES
            : larger(BATCH_FORECASTS / options.horizon, smaller(options.threads, total) * 4 + 1);
    for (int64_t first = 0; first < total && !ferror(stdout); first += most) {
        const int64_t count = smaller(most, total - first);
        bar.before = (double)first / (double)total;
        bar.share = (double)count / (double)total;
        basecast_result *result = NULL;
        const basecast_status status = call(found, options, first, count, &result);
        if (write != NULL || status != BASECAST_OK || first + count == total) {
            erase_bar(&bar);
        }
        check(status);
        absorb(found, result, first);
        if (write != NULL) {
            write(found, result, first);
        }
        found->alone = total == 1 ? result : NULL;
        basecast_result_destroy(total > 1 ? result : NULL);
    }
    if (found->data->backtest != NULL) { /* its models are those of the whole panel again */
        check(basecast_backtest_apply(found->data->backtest, 0, &found->options, &failure));
    }
}

static void warn_of_doubts(const findings *found) {
    int64_t count = 0;
    for (int64_t series = 0; series < found->data->info.series_count; series++) {
        if (found->doubts[series] != 0 && count++ < MAX_TOLD) {
            const bool is_high = found->doubts[series] > 0;
            WARN("the last value of \"%s\" is unusually %s, so auto gives it little weight; if it "
                 "is real and will last, the forecast is too %s",
                 series_name(found->data, series), is_high ? "high" : "low",
                 is_high ? "low" : "high");
        }
    }
    if (count > MAX_TOLD) {
        WARN("auto doubted the last value of %" PRId64 " series in all", count);
    }
}

void run(const request *asked, const panel *data, batch_writer *write, findings *found) {
    const int64_t total = data->info.series_count;
    *found = (findings){asked, data, asked->options, .doubts = NEW(int8_t, total)};
    resolve_options(found);
    run_batches(found, write);
    if (ferror(stdout)) {
        FAIL("cannot write the results");
    }
    if (total > 1 &&
        found->left_out == (data->backtest != NULL ? data->forecasts.series_count : total)) {
        FAIL("none of the %" PRId64 " series gave a result", total);
    }
    if (total > 1 && found->left_out > 0) {
        NOTE("%" PRId64 " of %" PRId64
             " series gave no result; --format csv has the status of each",
             found->left_out, total);
    }
    warn_of_doubts(found);
}

void findings_free(findings *found) {
    basecast_result_destroy(found->alone);
    basecast_summary_destroy(found->summary);
    free(found->series_numbers);
    free(found->doubts);
}
