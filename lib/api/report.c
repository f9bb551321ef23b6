/* The entry point of a report. It reads the run's options into a job, as the run did. */
#include "report/report.h"

#include "api/job_lists.h"
#include "backtest/options.h"
#include "base/abi.h"
#include "base/traps.h"

#include <inttypes.h>

/* The bands of a forecast that asked for none. */
static const double report_levels[] = {80, 95};

static basecast_status check_same_run(const bc_job *job, const basecast_summary *summary,
                                      basecast_error *error) {
    if (summary->series_count != job->panel.series_count) {
        return BC_INVALID(error, "the summary has %" PRId64 " series, but the panel has %" PRId64,
                          summary->series_count, job->panel.series_count);
    }
    const basecast_options *options = &job->options;
    const int64_t *settings = summary->settings;
    int is_same = summary->shape.method_count == job->method_count &&
                  settings[BC_SETTING_PERIOD] == options->period &&
                  settings[BC_SETTING_TEST] == options->test &&
                  settings[BC_SETTING_HORIZON] == options->horizon &&
                  settings[BC_SETTING_STEP] == options->step &&
                  settings[BC_SETTING_GAP] == options->gap &&
                  settings[BC_SETTING_WINDOW] == options->window &&
                  settings[BC_SETTING_REFIT] == options->refit;
    for (int64_t m = 0; is_same && m < job->method_count; m++) {
        is_same = strcmp(summary->methods[m].name, bc_name_at(&job->method_names, m)) == 0;
    }
    return is_same ? BASECAST_OK
                   : BC_INVALID(error, "the options are not those of the summary's run: their "
                                       "methods, models or plan differ");
}

static basecast_status read_reported_job(const basecast_report *given, bc_job *job, bc_work *work) {
    const basecast_summary *summary = given->summary;
    basecast_options options = job->options;
    options.keep = 0;
    if (options.gap + options.horizon <= BC_MAX_EMPIRICAL_HORIZON) {
        options.keep = BASECAST_KEEP_FORECASTS; /* so that the methods give the levels' bounds */
        if (summary == NULL && options.level_count == 0 && options.model_count == 0) {
            options.levels = report_levels;
            options.level_count = 2;
        }
    }
    options.size = sizeof options;
    job->purpose = summary == NULL                  ? BC_FORECAST
                   : summary->shape.model_count > 0 ? BC_COMPARE
                                                    : BC_EVALUATE;
    job->panel = (bc_panel){given->values, given->offsets, given->series_count, 0};
    BC_TRY(basecast__job_read(job, &options, work));
    return summary == NULL ? BASECAST_OK : check_same_run(job, summary, work->error);
}

static basecast_status make_page(bc_report *report, bc_job *job) {
    const basecast_report *given = &report->given;
    basecast_error *error = report->work->error;
    if (given->summary == NULL && given->offsets == NULL) {
        return BC_INVALID(error, "a report needs a summary, or the panel of a forecast");
    }
    if (given->summary != NULL && given->summary->shape.is_old) {
        return BC_FAIL(error, BASECAST_OLD_SUMMARY,
                       "a summary that was saved by basecast 1.0.0 holds too little for a report");
    }
    if (given->offsets != NULL) {
        BC_TRY(read_reported_job(given, job, report->work));
        report->job = job;
    }
    report->page->text = BC_TAKE(report->work->arena, char, BC_PAGE_CAPACITY);
    if (report->page->text == NULL) {
        return BC_NO_MEMORY(error);
    }
    BC_TRY(basecast__report_page(report));
    return report->page->length < BC_PAGE_CAPACITY
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_OVER_LIMIT, "the report would be over 1 MB");
}

basecast_status basecast_report_write(const basecast_report *report,
                                      int32_t (*write)(void *context, const char *page,
                                                       int64_t length),
                                      void *context, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(report, error);
    BC_NEED(write, error);
    bc_job job = {0};
    bc_page page = {0};
    bc_arena arena = basecast__arena_open(&job.host, NULL, 0);
    bc_report made = {.work = &(bc_work){&job.host, &arena, error, NULL}, .page = &page};
    BC_TRY(basecast__struct_read(report, &made.given, sizeof made.given, "report", error));
    BC_TRY(basecast__options_read(made.given.options, &job.options, &job.host, error));
    if (made.given.summary != NULL || made.given.offsets == NULL) {
        made.given.doubts = NULL;
    }
    basecast_status status = make_page(&made, &job);
    if (status == BASECAST_OK && write(context, page.text, page.length) != 0) {
        status = BC_FAIL(error, BASECAST_FAILED, "the report could not be written");
    }
    basecast__arena_close(&arena);
    return status;
}
