/* time_defaults JOB PERIOD HORIZON CUTOFFS: times a job with the default methods, from C.
 *
 * JOB is `evaluate`, `forecast`, `compare` or `report`. The input is the count of series, their
 * lengths, their values, and a model's forecasts from each series' last cutoffs. */
#include "series.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static basecast_error failure;

static void check(basecast_status status) {
    require(status == BASECAST_OK, failure.message);
}

static int32_t drop_page(void *context, const char *page, int64_t length) {
    (void)context, (void)page, (void)length;
    return 0;
}

static void read_verdicts(const basecast_summary *summary) {
    basecast_verdict verdict = {.size = sizeof verdict};
    check(basecast_summary_verdict(summary, 0, &verdict, &failure));
    for (int64_t row = 0; row < basecast_summary_row_count(summary, BASECAST_BY_STEP); row++) {
        check(basecast_summary_breakdown(summary, BASECAST_BY_STEP, row, 0, &verdict, &failure));
    }
}

static void run_job(const char *job, const basecast_report *panel, basecast_options options,
                    const basecast_model *model, int64_t cutoffs) {
    static const double levels[] = {80, 95};
    __typeof__(&basecast_evaluate_panel) call = basecast_evaluate_panel;
    if (strcmp(job, "forecast") == 0) {
        call = basecast_forecast_panel;
        options.levels = levels;
        options.level_count = 2;
    } else if (strcmp(job, "evaluate") == 0) {
        options.keep = BASECAST_KEEP_PICKS;
    } else {
        call = basecast_compare_panel;
        options.keep = BASECAST_KEEP_PICKS | BASECAST_KEEP_STEP_VERDICTS;
        options.models = &model;
        options.model_count = 1;
        options.step = options.horizon;
        options.test = cutoffs * options.horizon;
    }
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    check(call(panel->values, panel->offsets, panel->series_count, &options, &result, &failure));
    if (options.keep != 0) {
        check(basecast_summary_create(result, NULL, &summary, &failure));
    }
    if (strcmp(job, "compare") == 0) {
        read_verdicts(summary);
    } else if (strcmp(job, "report") == 0) {
        basecast_report report = *panel;
        report.summary = summary;
        report.options = &options;
        check(basecast_report_write(&report, drop_page, NULL, &failure));
    }
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
}

int main(int argc, char **argv) {
    require(argc == 5, "usage: time_defaults JOB PERIOD HORIZON CUTOFFS");
    const basecast_options options = {.size = sizeof options,
                                      .period = strtol(argv[2], NULL, 10),
                                      .horizon = strtol(argv[3], NULL, 10)};
    const int64_t cutoffs = strtol(argv[4], NULL, 10);
    const series input = series_read();
    const int64_t count = (int64_t)input.values[0];
    int64_t *offsets = calloc((size_t)count + 1, sizeof *offsets);
    if (offsets == NULL) {
        free(input.values);
        return EXIT_FAILURE;
    }
    for (int64_t i = 0; i < count; i++) {
        offsets[i + 1] = offsets[i] + (int64_t)input.values[1 + i];
    }
    const basecast_report panel = {.size = sizeof panel,
                                   .values = input.values + 1 + count,
                                   .offsets = offsets,
                                   .series_count = count};
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = panel.values + offsets[count],
                                  .forecast_count = count * cutoffs * options.horizon};
    const clock_t start = clock();
    run_job(argv[1], &panel, options, &model, cutoffs);
    series_write(&(double){(double)(clock() - start) / CLOCKS_PER_SEC}, 1);
    free(offsets);
    free(input.values);
    return EXIT_SUCCESS;
}
