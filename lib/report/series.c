/* The figures of single series: which are drawn, and their forecasts against the actuals. */
#include "report/redraw.h"
#include "report/report.h"

#include <inttypes.h>

enum {
    GROUP_SERIES = 4,
    MAX_DRAWN_SERIES = 3 * GROUP_SERIES,
    MAX_DRAWN_LINES = 3,
    MAX_MARKED_ORIGINS = 30,
    MAX_LISTED_STEPS = 24
};

/* The methods that every series shows, and the series that have been drawn. */
typedef struct series_gallery {
    const bc_report *report;
    int64_t methods[MAX_DRAWN_LINES];
    const char *styles[MAX_DRAWN_LINES];
    int line_count;
    int64_t drawn[MAX_DRAWN_SERIES];
    int drawn_count;
} series_gallery;

static void add_line(series_gallery *gallery, int64_t method, const char *style) {
    for (int i = 0; i < gallery->line_count; i++) {
        method = gallery->methods[i] == method ? -1 : method;
    }
    if (method >= 0) {
        gallery->methods[gallery->line_count] = method;
        gallery->styles[gallery->line_count++] = style;
    }
}

static void choose_lines(series_gallery *gallery) {
    const bc_report *report = gallery->report;
    if (report->given.summary == NULL) {
        static const char styles[MAX_DRAWN_LINES][8] = {"best", "model", "pick"};
        for (int m = 0; m < MAX_DRAWN_LINES && m < report->job->method_count; m++) {
            add_line(gallery, m, styles[m]);
        }
        return;
    }
    add_line(gallery, report->model_count > 0 ? report->models[0] : -1, "model");
    add_line(gallery, report->overview.best, "best");
    add_line(gallery, report->model_count > 0 ? -1 : report->overview.pick, "pick");
}

typedef struct time_axis {
    const bc_report *report;
    int64_t series;
    int64_t first; /* point */
} time_axis;

static bc_label time_label(const void *context, int64_t position) {
    const time_axis *axis = context;
    return basecast__report_time(axis->report, axis->series, axis->first + position);
}

static void put_whole_series(const bc_report *report, const bc_drawn_span *span) {
    const bc_series *series = &span->series;
    const int is_tested = report->given.summary != NULL;
    bc_chart chart = {.page = report->page,
                      .count = series->length,
                      .range = basecast__range_with(BC_NO_RANGE, series->values, series->length)};
    basecast__figure_open(report->page, "", "The whole series",
                          is_tested ? "The test span is shaded." : "");
    basecast__chart_open(&chart, "The whole series");
    if (is_tested) {
        basecast__chart_box(&chart, "span", span->plan.first_origin,
                            series->length - span->plan.first_origin, chart.range);
    }
    basecast__chart_line(&chart, "actual", 0, series->values, series->length);
    basecast__chart_close(&chart, report->job->options.period, time_label,
                          &(time_axis){report, span->index, 0});
}

static void put_key(const series_gallery *gallery, const bc_drawn_forecasts *lines) {
    bc_page *page = gallery->report->page;
    basecast__put(page, "<p class='key'><span><i class='actual'></i>actual</span>");
    for (int i = 0; i < gallery->line_count; i++) {
        basecast__put(page, "<span><i class='%s'></i>%s" BC_NAME "%s</span>", gallery->styles[i],
                      lines[i].is_stand_in ? "naive, in place of " : "",
                      basecast__report_name(gallery->report, gallery->methods[i]),
                      lines[i].rows == NULL ? " (no forecast)" : "");
        for (int64_t band = lines[i].band_count - 1; band >= 0; band--) {
            basecast__put(page, "<span><i class='band %s %s'></i>%s%% interval</span>",
                          gallery->styles[i], band > 0 ? "inner" : "",
                          basecast__figure(lines[i].levels[band]).text);
        }
    }
    basecast__put(page, "</p>");
}

/* The first point of a chart, which shows some history before the forecasts. */
static int64_t first_shown_point(const bc_drawn_span *span) {
    const basecast_options *options = &span->job->options;
    const int64_t lead = options->gap + options->horizon;
    const int64_t history = span->job->purpose == BC_FORECAST
                                ? bc_max(bc_max(3 * lead, 3 * options->period), 60)
                                : bc_max(span->count / (span->origin_count == 1 ? 1 : 3), 12);
    const int64_t first = bc_max(span->first - options->gap - history, 0);
    return options->period <= history ? first - first % options->period : first;
}

static void put_forecast_chart(const series_gallery *gallery, const bc_drawn_span *span,
                               const bc_drawn_forecasts *lines, const char *name) {
    const bc_report *report = gallery->report;
    const bc_series *series = &span->series;
    const int64_t first = first_shown_point(span);
    const int64_t start = span->first - first;
    const int64_t seen = bc_min(start + span->count, series->length - first);
    bc_chart chart = {.page = report->page,
                      .count = start + span->count,
                      .range = basecast__range_with(BC_NO_RANGE, series->values + first, seen)};
    for (int i = 0; i < gallery->line_count; i++) {
        const int64_t rows = lines[i].rows == NULL ? 0 : 1 + 2 * lines[i].band_count;
        chart.range = basecast__range_with(chart.range, lines[i].rows, rows * span->count);
    }
    put_key(gallery, lines);
    basecast__chart_open(&chart, name);
    const int marks_origins = span->origin_count == 1 ||
                              (span->plan.horizon > 1 && span->origin_count <= MAX_MARKED_ORIGINS);
    for (int64_t k = 0; marks_origins && k < span->origin_count; k++) {
        const int64_t origin = bc_origin_at(series, &span->plan, span->origins[k]);
        basecast__chart_mark(&chart, "origin", (double)(origin - first) - 0.5, chart.range);
    }
    for (int64_t band = 0; band < lines->band_count; band++) {
        const double *lower = lines->rows + (1 + 2 * band) * span->count;
        basecast__chart_band(&chart, gallery->styles[0], start, lower, lower + span->count,
                             span->count);
    }
    basecast__chart_line(&chart, "actual", 0, series->values + first, seen);
    for (int i = gallery->line_count - 1; i >= 0; i--) {
        /* Lone points of a line are hardly visible, so they become dots. */
        bc_prose style = {0};
        const int are_apart = span->count == 1 || span->count > span->origin_count;
        basecast__say(&style, "%s%s", gallery->styles[i],
                      span->plan.horizon == 1 && are_apart ? " dot" : "");
        basecast__chart_line(&chart, style.text, start, lines[i].rows,
                             lines[i].rows == NULL ? 0 : span->count);
    }
    if (report->given.doubts != NULL && report->given.doubts[span->index] != 0) {
        const int64_t last = basecast__latest_observed(series->values, series->length, 1);
        basecast__chart_mark(&chart, "dot loses", (double)(last - first),
                             basecast__range_with(BC_NO_RANGE, series->values + last,
                                                  last >= first && last < series->length));
    }
    basecast__chart_close(&chart, report->job->options.period, time_label,
                          &(time_axis){report, span->index, first});
}

static void put_forecast_table(const series_gallery *gallery, const bc_drawn_span *span,
                               const bc_drawn_forecasts *line) {
    bc_page *page = gallery->report->page;
    basecast__figure_open(page, "", "The numbers",
                          span->count > MAX_LISTED_STEPS ? "The first steps." : "");
    basecast__put(page, "<table><tr><th>time</th><th class='name'>" BC_NAME "</th>",
                  basecast__report_name(gallery->report, gallery->methods[0]));
    for (int64_t band = line->band_count - 1; band >= 0; band--) {
        basecast__put(page, "<th class='%s'>%s%% interval</th>",
                      band < line->band_count - 1 ? "optional" : "",
                      basecast__figure(line->levels[band]).text);
    }
    for (int64_t s = 0; s < bc_min(span->count, MAX_LISTED_STEPS); s++) {
        basecast__put(page, "</tr>\n<tr><td>%s</td><td>%s</td>",
                      basecast__report_time(gallery->report, span->index, span->first + s).text,
                      basecast__figure(line->rows[s]).text);
        for (int64_t band = line->band_count - 1; band >= 0; band--) {
            const double *lower = line->rows + (1 + 2 * band) * span->count + s;
            basecast__put(
                page, "<td class='%s'>%s to %s</td>", band < line->band_count - 1 ? "optional" : "",
                basecast__figure(lower[0]).text, basecast__figure(lower[span->count]).text);
        }
    }
    basecast__put(page, "</tr></table></figure>\n");
}

static int is_drawn(const series_gallery *gallery, int64_t series) {
    int is_found = 0;
    for (int i = 0; i < gallery->drawn_count; i++) {
        is_found |= gallery->drawn[i] == series;
    }
    return is_found;
}

/* Draws one series, unless it has been drawn. */
static basecast_status put_series(series_gallery *gallery, int64_t series, const char *caption) {
    const bc_report *report = gallery->report;
    bc_drawn_span span;
    if (is_drawn(gallery, series) || !basecast__drawn_span(report->job, series, &span)) {
        return BASECAST_OK;
    }
    gallery->drawn[gallery->drawn_count++] = series;
    const bc_arena_mark mark = bc_arena_here(report->work->arena);
    bc_drawn_forecasts lines[MAX_DRAWN_LINES] = {0};
    for (int i = 0; i < gallery->line_count; i++) {
        BC_TRY(basecast__redraw(&span, gallery->methods[i], i == 0, &lines[i], report->work));
    }
    const int is_alone = report->given.series_count == 1;
    bc_label room;
    const char *name = basecast__report_series_name(report, series, &room);
    basecast__figure_open(report->page, is_alone ? "tall" : "half", name, caption);
    put_forecast_chart(gallery, &span, lines, name);
    if (is_alone && report->given.summary == NULL && lines->rows != NULL) {
        put_forecast_table(gallery, &span, lines);
    }
    if (is_alone && first_shown_point(&span) > 0) {
        put_whole_series(report, &span);
    }
    bc_arena_rewind(report->work->arena, mark);
    return BASECAST_OK;
}

/* The weighted sum of absolute values, scaled so that it cannot overflow; NaN if the series was not
 * run. */
static double series_volume(const bc_job *job, int64_t series) {
    basecast_plan plan;
    if (basecast__job_plan(job, series, &plan, NULL) != BASECAST_OK) {
        return NAN;
    }
    double sum = 0;
    int64_t observed = 0;
    for (int64_t i = job->panel.offsets[series]; i < job->panel.offsets[series + 1]; i++) {
        const double size = fabs(job->panel.values[i]);
        sum += size > 0 ? size * 0x1p-41 : 0;
        observed += size >= 0;
    }
    const double weight = job->options.weights == NULL ? 1 : job->options.weights[series];
    return observed == 0 || isinf(sum) ? NAN : sum * weight;
}

/* Writes the largest series, or the largest of the doubted ones, and returns how many. */
static int find_largest(const bc_report *report, int are_doubted, int64_t *largest) {
    double volumes[GROUP_SERIES + 1];
    int count = 0;
    for (int64_t series = 0; series < report->given.series_count; series++) {
        const double volume = are_doubted && report->given.doubts[series] == 0
                                  ? NAN
                                  : series_volume(report->job, series);
        if (isnan(volume)) {
            continue;
        }
        int place = count;
        for (; place > 0 && volumes[place - 1] < volume; place--) {
            volumes[place] = volumes[place - 1];
            largest[place] = largest[place - 1];
        }
        volumes[place] = volume;
        largest[place] = series;
        count += count < GROUP_SERIES;
    }
    return count;
}

static basecast_status put_largest(series_gallery *gallery, int are_doubted, const char *title) {
    const bc_report *report = gallery->report;
    int64_t largest[GROUP_SERIES + 1];
    const int count = find_largest(report, are_doubted, largest);
    const int64_t before = basecast__section_open(report->page, title);
    if (report->given.summary != NULL) {
        basecast__put(report->page,
                      "<small class='how'>The latest forecasts that were scored%s.</small>",
                      report->job->options.horizon > 1
                          ? ", from origins (dotted) that are a horizon or more apart"
                          : "");
    }
    for (int i = 0; i < count; i++) {
        const int doubt = report->given.doubts == NULL ? 0 : report->given.doubts[largest[i]];
        BC_TRY(put_series(gallery, largest[i],
                          doubt > 0   ? "The last value is doubted as too high."
                          : doubt < 0 ? "The last value is doubted as too low."
                                      : ""));
    }
    basecast__section_close(report->page, before);
    return BASECAST_OK;
}

static int64_t series_numbered(const bc_job *job, int64_t number) {
    const int64_t *numbers = job->options.series_numbers;
    for (int64_t i = 0; i < job->panel.series_count; i++) {
        if ((numbers == NULL ? i : numbers[i]) == number) {
            return i;
        }
    }
    return -1;
}

static basecast_status put_extremes(series_gallery *gallery, int32_t side) {
    const bc_report *report = gallery->report;
    const basecast_summary *summary = report->given.summary;
    int64_t numbers[GROUP_SERIES], count = 0;
    double skills[GROUP_SERIES];
    BC_TRY(basecast_summary_extremes(summary, report->models[0] - bc_summary_baselines(summary),
                                     side, numbers, skills, GROUP_SERIES, &count,
                                     report->work->error));
    const int64_t before = basecast__section_open(report->page, side > 0 ? "Where it gains most"
                                                                         : "Where it loses most");
    /* Those that are drawn above are only named, before the rest. */
    for (int64_t k = 0; k < 2 * count; k++) {
        const int64_t series = series_numbered(report->job, numbers[k % count]);
        bc_prose caption = {0};
        basecast__say(&caption, "Skill %s%s", basecast__percentage(skills[k % count]).text,
                      k < count ? "; drawn above." : "");
        if (series >= 0 && k >= count) {
            BC_TRY(put_series(gallery, series, caption.text));
        } else if (series >= 0 && is_drawn(gallery, series)) {
            bc_label room;
            basecast__figure_open(report->page, "mention",
                                  basecast__report_series_name(report, series, &room),
                                  caption.text);
            basecast__put(report->page, "</figure>");
        }
    }
    basecast__section_close(report->page, before);
    return BASECAST_OK;
}

basecast_status basecast__report_series(const bc_report *report) {
    const basecast_report *given = &report->given;
    series_gallery gallery = {.report = report};
    choose_lines(&gallery);
    if (gallery.line_count == 0) {
        return BASECAST_OK;
    }
    BC_TRY(put_largest(&gallery, 0,
                       given->series_count > GROUP_SERIES ? "The largest series" : "The series"));
    if (given->doubts != NULL) {
        BC_TRY(put_largest(&gallery, 1, "Doubted last values"));
    }
    if (given->summary != NULL && given->summary->shape.model_count > 0 &&
        given->series_count > GROUP_SERIES) {
        BC_TRY(put_extremes(&gallery, 1));
        BC_TRY(put_extremes(&gallery, -1));
    }
    return BASECAST_OK;
}
