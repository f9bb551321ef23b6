/* The figures of methods: the ranking, the calibration of intervals, and scores along a sweep. */
#include "report/report.h"

#include <stdio.h>

enum {
    RANKED_ROWS = 8,
    MAX_RANKED_METRICS = 3,
    MAX_CALIBRATED_LEVELS = 9,
    MAX_DRAWN_SWEEPS = 6,
    MIN_SWEEP_LENGTH = 6
};

static int is_shown_model(const bc_report *report, int64_t method) {
    int is_shown = 0;
    for (int64_t i = 0; i < report->model_count; i++) {
        is_shown |= report->models[i] == method;
    }
    return is_shown;
}

/* The leaders, and wherever they stand the models, the best, the pick and the reference. */
static int is_ranked_row(const bc_report *report, int64_t place) {
    const int64_t method = report->leaders[place];
    return place < RANKED_ROWS || is_shown_model(report, method) ||
           method == report->overview.best || method == report->overview.pick ||
           method == report->given.summary->reference;
}

static const char *style_of_method(const bc_report *report, int64_t method) {
    return method >= report->given.summary->shape.builtin_count ? "model"
           : method == report->overview.best                    ? "best"
           : method == report->overview.pick                    ? "pick"
                                                                : "other";
}

/* A metric gets a column unless it is the score itself, or has a figure of its own. */
static int64_t find_metric_columns(const bc_report *report, int64_t *metrics) {
    const basecast_summary *summary = report->given.summary;
    const char *score = basecast__report_score_name(report);
    const char *pooled = "pooled ";
    score += strncmp(score, pooled, strlen(pooled)) == 0 ? strlen(pooled) : 0;
    int64_t count = 0;
    for (int64_t i = 0; i < summary->shape.metric_count && count < MAX_RANKED_METRICS; i++) {
        if (summary->metrics[i].metric.kind != BC_COVERAGE &&
            strcmp(summary->metrics[i].name, score) != 0) {
            metrics[count++] = i;
        }
    }
    return count;
}

static int is_pooled_metric(const bc_report *report, int64_t metric) {
    return report->overview.scored_count > 1 &&
           !isnan(basecast__summary_pooled(report->given.summary, report->leaders[0], metric));
}

basecast_status basecast__report_ranking(const bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    bc_page *page = report->page;
    int64_t metrics[MAX_RANKED_METRICS];
    const int64_t columns = find_metric_columns(report, metrics);
    bc_range scale = {0, 0};
    for (int64_t place = 0; place < report->leader_count; place++) {
        const double score = basecast__report_score(report, report->leaders[place]);
        scale = basecast__range_with(scale, &score, is_ranked_row(report, place));
    }
    bc_prose caption = {0};
    basecast__say(&caption, "The best of the %d that ran, without repeats. Skill is against %s.",
                  (int)summary->shape.method_count,
                  basecast__report_name(report, summary->reference));
    basecast__figure_open(page, columns > 1 ? "" : "half", "The ranking", caption.text);
    basecast__put(page, "<table><tr><th>method</th><th></th><th>%s</th><th>skill</th>",
                  basecast__report_score_name(report));
    for (int64_t i = 0; i < columns; i++) {
        basecast__put(page, "<th class='%s'>%s%s</th>", i == 0 ? "optional" : "extra",
                      is_pooled_metric(report, metrics[i]) ? "pooled "
                      : report->overview.scored_count > 1  ? "mean "
                                                           : "",
                      summary->metrics[metrics[i]].name);
    }
    for (int64_t place = 0; place < report->leader_count; place++) {
        const int64_t method = report->leaders[place];
        if (!is_ranked_row(report, place)) {
            continue;
        }
        basecast_standing standing = {.size = sizeof standing};
        BC_TRY(basecast_summary_standing(summary, method, &standing, report->work->error));
        const double score = basecast__report_score(report, method);
        basecast__put(page, "</tr>\n<tr><td>%d.&nbsp;" BC_NAME "</td>", (int)place + 1,
                      basecast__report_name(report, method));
        basecast__bar_cell(page, style_of_method(report, method), scale, score, BC_NO_RANGE);
        basecast__put(page, "<td>%s</td><td>%s</td>", basecast__figure(score).text,
                      basecast__percentage(standing.skill).text);
        for (int64_t i = 0; i < columns; i++) {
            const double value = is_pooled_metric(report, metrics[i])
                                     ? basecast__summary_pooled(summary, method, metrics[i])
                                     : basecast__summary_mean(summary, method, metrics[i]);
            basecast__put(page, "<td class='%s'>%s</td>", i == 0 ? "optional" : "extra",
                          basecast__figure(value).text);
        }
    }
    basecast__put(page, "</tr></table></figure>\n");
    return BASECAST_OK;
}

static void put_coverage_rows(const bc_report *report, int64_t metric) {
    const basecast_summary *summary = report->given.summary;
    const double level = summary->metrics[metric].metric.parameter / 100;
    const int64_t models = bc_min(report->model_count, BC_MAX_BROKEN_DOWN);
    for (int64_t i = 0; i < models + (report->overview.best >= 0); i++) {
        const int64_t method = i < models ? report->models[i] : report->overview.best;
        const double held = basecast__summary_pooled(summary, method, metric);
        basecast__put(report->page, "<tr><td>" BC_NAME "</td>",
                      basecast__report_name(report, method));
        basecast__bar_cell(report->page, style_of_method(report, method), (bc_range){0, 1}, held,
                           (bc_range){level, level});
        basecast__put(report->page, "<td>%s%%</td><td>%s</td></tr>\n",
                      basecast__figure(100 * level).text, basecast__percentage(held).text);
    }
}

void basecast__report_calibration(const bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    int levels = 0;
    for (int64_t i = 0; i < summary->shape.metric_count && levels < MAX_CALIBRATED_LEVELS; i++) {
        if (summary->metrics[i].metric.kind != BC_COVERAGE) {
            continue;
        }
        if (levels++ == 0) {
            basecast__figure_open(report->page, "half", "Calibration",
                                  "The share of actuals that the intervals held. Short of the "
                                  "tick they are too narrow, and past it too wide.");
            basecast__put(report->page,
                          "<table><tr><th>method</th><th></th><th>level</th><th>held</th></tr>");
        }
        put_coverage_rows(report, i);
    }
    if (levels > 0) {
        basecast__put(report->page, "</table></figure>\n");
    }
}

/* Adjacent methods whose names differ only in their last parameter. */
typedef struct method_sweep {
    const bc_summary_method *methods;
    int64_t count;
    size_t stem; /* the bytes that the names share, up to the last colon */
} method_sweep;

static method_sweep sweep_from(const basecast_summary *summary, int64_t first) {
    const char *name = summary->methods[first].name;
    const char *colon = strrchr(name, ':');
    method_sweep sweep = {&summary->methods[first], 1, colon == NULL ? 0 : (size_t)(colon - name)};
    while (colon != NULL && first + sweep.count < summary->shape.builtin_count &&
           strncmp(sweep.methods[sweep.count].name, name, sweep.stem + 1) == 0) {
        sweep.count++;
    }
    return sweep;
}

static bc_label parameter_label(const void *context, int64_t position) {
    const method_sweep *sweep = context;
    bc_label label;
    (void)snprintf(label.text, sizeof label.text, "%.20s",
                   sweep->methods[position].name + sweep->stem + 1);
    return label;
}

basecast_status basecast__report_sweeps(const bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    double *scores = BC_TAKE(report->work->arena, double, summary->shape.builtin_count);
    if (scores == NULL) {
        return BC_NO_MEMORY(report->work->error);
    }
    const int64_t start = basecast__section_open(report->page, "Score against lag and window");
    int shown = 0;
    method_sweep sweep = {0};
    for (int64_t first = 0; first < summary->shape.builtin_count && shown < MAX_DRAWN_SWEEPS;
         first += sweep.count) {
        sweep = sweep_from(summary, first);
        int64_t best = 0;
        for (int64_t i = 0; i < sweep.count; i++) {
            scores[i] = basecast__report_score(report, first + i);
            if (basecast__is_better(basecast__summary_score(summary, first + i),
                                    basecast__summary_score(summary, first + best))) {
                best = i;
            }
        }
        if (sweep.count < MIN_SWEEP_LENGTH || isnan(scores[best])) {
            continue;
        }
        shown++;
        bc_prose title = {0}, caption = {0};
        basecast__say(&title, "%.*s", (int)sweep.stem, sweep.methods->name);
        basecast__say(&caption, "Best at %s: %s", parameter_label(&sweep, best).text,
                      basecast__figure(scores[best]).text);
        bc_chart chart = {.page = report->page,
                          .count = sweep.count,
                          .range = basecast__range_with(BC_NO_RANGE, scores, sweep.count)};
        basecast__figure_open(report->page, "third", title.text, caption.text);
        basecast__chart_open(&chart, title.text);
        basecast__chart_line(&chart, "other", 0, scores, sweep.count);
        basecast__chart_mark(&chart, "dot best", (double)best,
                             (bc_range){scores[best], scores[best]});
        basecast__chart_close(&chart, 1, parameter_label, &sweep);
    }
    basecast__section_close(report->page, start);
    return BASECAST_OK;
}
