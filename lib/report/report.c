/* The layout of the page: the finding in words, the notes, then the figures. */
#include "report/report.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_NOTES = 12, MAX_NOTE_BYTES = 600, MAX_NAMED_DOUBTS = 10 };

bc_label basecast__number_label(int64_t number) {
    bc_label label;
    (void)snprintf(label.text, sizeof label.text, "%" PRId64, number);
    return label;
}

const char *basecast__report_name(const bc_report *report, int64_t method) {
    return report->given.summary != NULL ? report->given.summary->methods[method].name
                                         : bc_name_at(&report->job->method_names, method);
}

const char *basecast__report_series_name(const bc_report *report, int64_t series, bc_label *room) {
    const basecast_report *given = &report->given;
    const char *name = given->series_names != NULL
                           ? given->series_names[series]
                           : basecast_table_series_name(given->table, series);
    (void)snprintf(room->text, sizeof room->text, "Series %" PRId64, series + 1);
    return name != NULL && name[0] != '\0' ? name : room->text;
}

bc_label basecast__report_time(const bc_report *report, int64_t series, int64_t point) {
    bc_label label;
    const int64_t length =
        basecast_table_time_text(report->given.table, series, point, label.text, sizeof label.text);
    if (length == (int64_t)sizeof "2000-01-01T00:00:00" - 1 &&
        strcmp(label.text + 16, ":00") == 0) {
        label.text[16] = '\0'; /* drops the seconds */
    }
    return length > 0 ? label : basecast__number_label(point + 1);
}

static int shows_first_metric(const bc_report *report) {
    return report->overview.scored_count == 1 && report->given.summary->shape.model_count == 0;
}

double basecast__report_score(const bc_report *report, int64_t method) {
    return shows_first_metric(report) ? basecast__summary_mean(report->given.summary, method, 0)
                                      : basecast__summary_score(report->given.summary, method);
}

const char *basecast__report_score_name(const bc_report *report) {
    return shows_first_metric(report) ? report->given.summary->metrics[0].name
                                      : report->overview.score_name;
}

static basecast_status read_leaders(bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    const int64_t count = summary->shape.method_count;
    basecast__summary_describe(summary, &report->overview);
    report->leaders = BC_TAKE(report->work->arena, int32_t, count);
    if (report->leaders == NULL) {
        return BC_NO_MEMORY(report->work->error);
    }
    BC_TRY(basecast_summary_leaders(summary, report->leaders, count, &report->leader_count,
                                    report->work->error));
    for (int64_t i = 0; i < report->leader_count && report->model_count < BC_MAX_SHOWN_MODELS;
         i++) {
        if (report->leaders[i] >= summary->shape.builtin_count) {
            report->models[report->model_count++] = report->leaders[i];
        }
    }
    return BASECAST_OK;
}

static void put_header(const bc_report *report, const basecast_table_info *table) {
    const basecast_report *given = &report->given;
    const basecast_summary *summary = given->summary;
    const bc_job *job = report->job;
    const char *kind = summary == NULL                  ? "Forecast"
                       : summary->shape.model_count > 0 ? "Verdict"
                                                        : "Baselines";
    basecast__page_open(report->page, given->title != NULL ? given->title : kind);
    basecast__put(report->page, "<header><h1>%s", kind);
    if (given->title != NULL) {
        basecast__put(report->page, " for " BC_NAME, given->title);
    }
    basecast__put(report->page, "</h1><p>%s series",
                  BC_COUNT_TEXT(summary != NULL ? summary->series_count : given->series_count));
    if (job != NULL) {
        const int64_t points = given->offsets[given->series_count] - given->offsets[0];
        const int64_t missing =
            points == 0
                ? 0
                : bc_scan_values(&job->host, given->values + given->offsets[0], points).missing;
        basecast__put(report->page, ", %s point%s", BC_COUNT_TEXT(points), points == 1 ? "" : "s");
        if (missing > 0) {
            basecast__put(report->page, " (%s missing)", BC_COUNT_TEXT(missing));
        }
    }
    if (table->calendar != NULL) {
        basecast__put(report->page, ", %s", table->calendar);
    }
    const int64_t period = job != NULL       ? job->options.period
                           : summary != NULL ? summary->settings[BC_SETTING_PERIOD]
                                             : 1;
    basecast__put(report->page, ", period %s</p></header>\n", BC_COUNT_TEXT(period));
}

/* Sets the first sentence apart. The name in it may hold a full stop of its own. */
static void put_lead(bc_page *page, const char *style, char *text, const char *name) {
    const char *named = strstr(text, name);
    char *stop = strstr(text + (named == NULL ? 0 : named - text + (int64_t)strlen(name)), ". ");
    if (stop != NULL) {
        stop[1] = '\0';
    }
    basecast__put(page, "<p class='lead %s'><b>%s</b> %s</p>\n", style, text,
                  stop == NULL ? "" : stop + 2);
}

static void put_score_card(const bc_report *report, const char *style, const char *title,
                           int64_t method, const char *remark) {
    if (method >= 0) {
        basecast__put(
            report->page,
            "<div class='card %s'><span>%s</span><b>%s</b><small>%s of " BC_NAME "%s</small></div>",
            style, title, basecast__figure(basecast__report_score(report, method)).text,
            basecast__report_score_name(report), basecast__report_name(report, method), remark);
    }
}

static basecast_status put_findings(const bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    const basecast_overview *overview = &report->overview;
    basecast_error *error = report->work->error;
    bc_page *page = report->page;
    char text[BASECAST_TEXT_CAPACITY];
    for (int64_t i = 0; i < bc_min(report->model_count, summary->shape.model_count); i++) {
        const int64_t model = report->models[i] - bc_summary_baselines(summary);
        basecast_verdict verdict = {.size = sizeof verdict};
        BC_TRY(basecast_summary_verdict(summary, model, &verdict, error));
        BC_TRY(basecast_summary_sentence(summary, model, text, sizeof text, error));
        put_lead(page, basecast_verdict_name(verdict.outcome), text,
                 basecast__report_name(report, report->models[i]));
    }
    if (summary->shape.model_count > report->model_count) {
        basecast__put(page, "<p>These are the best %d of %d models.</p>", (int)report->model_count,
                      (int)summary->shape.model_count);
    }
    if (summary->shape.model_count == 0) {
        BC_TRY(basecast_summary_headline(summary, text, sizeof text, error));
        put_lead(page, "best", text, "");
    }
    basecast__put(page, "<section class='cards'>");
    put_score_card(report, "model", "The model", report->model_count > 0 ? report->models[0] : -1,
                   "");
    put_score_card(report, "best", "Score to beat", overview->best, ", the best in hindsight");
    put_score_card(report, "pick", "Honest pick", overview->pick,
                   ", the best before the test span");
    if (overview->forecast_count > 0) {
        const int lead = (int)bc_summary_lead(summary);
        basecast__put(page, "<div class='card other'><span>Forecasts scored</span><b>%s</b><small>",
                      BC_COUNT_TEXT(overview->forecast_count));
        if (summary->settings[BC_SETTING_HORIZON] > 1) {
            basecast__put(page, "%d to ", (int)summary->settings[BC_SETTING_GAP] + 1);
        }
        basecast__put(page, "%d step%s ahead, on %s series</small></div>", lead,
                      lead == 1 ? "" : "s", BC_COUNT_TEXT(overview->scored_count));
    }
    basecast__put(page, "</section>\n");
    return BASECAST_OK;
}

static void put_forecast_lead(const bc_report *report) {
    const bc_job *job = report->job;
    const int lead = (int)(job->options.gap + job->options.horizon);
    basecast__put(report->page,
                  "<p class='lead best'><b>A forecast up to %d step%s ahead, by " BC_NAME, lead,
                  lead == 1 ? "" : "s", basecast__report_name(report, 0));
    if (job->method_count > 1) {
        basecast__put(report->page, " and %d more", (int)job->method_count - 1);
    }
    basecast__put(report->page, ".</b></p>\n");
}

static void put_doubts(const bc_report *report) {
    const basecast_report *given = &report->given;
    int64_t count = 0;
    for (int64_t i = 0; given->doubts != NULL && i < given->series_count; i++) {
        if (given->doubts[i] != 0 && count++ < MAX_NAMED_DOUBTS) {
            bc_label room;
            basecast__put(report->page, count == 1 ? "<li>auto doubts the last value of " : ", ");
            basecast__put(report->page, BC_NAME " (too %s)",
                          basecast__report_series_name(report, i, &room),
                          given->doubts[i] > 0 ? "high" : "low");
        }
    }
    if (count > MAX_NAMED_DOUBTS) {
        basecast__put(report->page, " and %s more series", BC_COUNT_TEXT(count - MAX_NAMED_DOUBTS));
    }
    if (count > 0) {
        basecast__put(report->page, ". A doubted value counts only as far as it is plausible, "
                                    "until the next one confirms it.</li>");
    }
}

static void put_note_lines(bc_page *page, const char *lines) {
    int count = 0;
    for (const char *at = lines; at != NULL && *at != '\0'; at += *at == '\n') {
        const int64_t length = (int64_t)strcspn(at, "\n");
        if (length > 0 && count++ < MAX_NOTES) {
            basecast__put(page, "<li>%.*s</li>", (int)bc_min(length, MAX_NOTE_BYTES), at);
        }
        at += length;
    }
    if (count > MAX_NOTES) {
        basecast__put(page, "<li>There are %d more notes.</li>", count - MAX_NOTES);
    }
}

static basecast_status put_notes(const bc_report *report, const basecast_table_info *table) {
    basecast__put(report->page, "<ul>");
    for (int i = 0; report->given.summary != NULL && i <= MAX_NOTES; i++) {
        char text[BASECAST_TEXT_CAPACITY];
        BC_TRY(basecast_summary_warning(report->given.summary, i, text, sizeof text,
                                        report->work->error));
        if (text[0] == '\0') {
            break;
        }
        basecast__put(report->page, "<li>%s</li>",
                      i < MAX_NOTES ? text : "There are more warnings.");
    }
    put_doubts(report);
    put_note_lines(report->page, table->notes);
    put_note_lines(report->page, report->given.notes);
    basecast__put(report->page, "</ul>\n");
    return BASECAST_OK;
}

static basecast_status put_summary_figures(const bc_report *report) {
    const basecast_summary *summary = report->given.summary;
    bc_page *page = report->page;
    const int64_t compared = bc_min(summary->shape.model_count, BC_MAX_BROKEN_DOWN);
    for (int64_t i = 0; i < compared; i++) {
        BC_TRY(basecast__report_breakdowns(report, report->models[i]));
    }
    if (report->leader_count == 0) {
        return BASECAST_OK;
    }
    const int64_t start = basecast__section_open(page, "The methods");
    BC_TRY(basecast__report_ranking(report));
    if (compared == 0 && report->leaders[0] != summary->reference) {
        BC_TRY(basecast__report_spread(report, report->leaders[0]));
    }
    basecast__report_calibration(report);
    basecast__section_close(page, start);
    return BASECAST_OK;
}

basecast_status basecast__report_page(bc_report *report) {
    const basecast_report *given = &report->given;
    basecast_table_info table = {.size = sizeof table};
    if (given->table != NULL) {
        BC_TRY(basecast_table_describe(given->table, &table, report->work->error));
    }
    put_header(report, &table);
    if (given->summary != NULL) {
        BC_TRY(read_leaders(report));
        BC_TRY(put_findings(report));
    } else {
        put_forecast_lead(report);
    }
    BC_TRY(put_notes(report, &table));
    if (given->summary != NULL) {
        BC_TRY(put_summary_figures(report));
    }
    if (report->job != NULL) {
        BC_TRY(basecast__report_series(report));
    }
    if (given->summary != NULL && given->summary->shape.model_count == 0) {
        BC_TRY(basecast__report_sweeps(report));
    }
    basecast__put(report->page, "<footer>%sMade by basecast %s.</footer></body></html>\n",
                  given->summary == NULL
                      ? ""
                      : "Each baseline used only the points before it. Skill is the share by which "
                        "a score is lower than a baseline's. The best baseline was chosen on the "
                        "points that score it, which flatters it. ",
                  basecast_version());
    return BASECAST_OK;
}
