/* Where a model adds value: by lead time, by segment, over time, and across the series. */
#include "report/report.h"

#include <inttypes.h>
#include <stdio.h>

/* More lead times than this are a chart. Of more segments, the best and the worst are listed. */
enum { MAX_LISTED_ROWS = 16 };

typedef struct breakdown_rows {
    const bc_report *report;
    int32_t by;
    basecast_verdict *rows;
    int64_t count;
    bc_range range; /* of the skills and their intervals, and 0 */
} breakdown_rows;

/* Segments without a scored series are left out. */
static basecast_status read_breakdown(breakdown_rows *found, int64_t model) {
    const basecast_summary *summary = found->report->given.summary;
    bc_work *work = found->report->work;
    const int64_t count = basecast_summary_row_count(summary, found->by);
    found->rows = BC_TAKE(work->arena, basecast_verdict, count + 1);
    if (found->rows == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t i = 0; i < count; i++) {
        basecast_verdict *row = &found->rows[found->count];
        row->size = sizeof *row;
        BC_TRY(basecast_summary_breakdown(summary, found->by, i, model, row, work->error));
        found->count += found->by != BASECAST_BY_SEGMENT || row->count > 0;
        /* One very wide interval should not shrink every bar. */
        const double ends[] = {row->skill, row->skill_high,
                               isnan(row->skill_low) ? 0 : fmax(row->skill_low, row->skill - 0.5)};
        found->range = basecast__range_with(found->range, ends, 3);
    }
    return BASECAST_OK;
}

/* Times of origins are on the grid of `starts`, or else counted back from the series' ends. */
static bc_label origin_label(const bc_report *report, int64_t time) {
    const basecast_report *given = &report->given;
    const int64_t *starts = report->job == NULL ? NULL : report->job->options.starts;
    if (report->job == NULL || given->series_count == 0 ||
        (given->table == NULL && (starts != NULL || given->series_count > 1))) {
        return basecast__number_label(time);
    }
    return basecast__report_time(report, 0,
                                 starts != NULL ? time - starts[0]
                                                : time + given->offsets[1] - given->offsets[0]);
}

static bc_label row_label(const void *context, int64_t position) {
    const breakdown_rows *found = context;
    const basecast_verdict *row = &found->rows[position];
    return found->by == BASECAST_BY_TIME ? origin_label(found->report, row->first)
                                         : basecast__number_label(row->first);
}

static void put_skill_chart(const breakdown_rows *found, const char *title) {
    bc_chart chart = {.page = found->report->page,
                      .count = found->count,
                      .range = found->range,
                      .is_percentage = 1};
    basecast__chart_open(&chart, title);
    for (int64_t i = 0; i < found->count; i++) {
        const basecast_verdict *row = &found->rows[i];
        const char *style = found->by != BASECAST_BY_TIME ? basecast_verdict_name(row->outcome)
                            : row->skill > 0              ? "beats"
                                                          : "loses";
        basecast__chart_box(&chart, style, i, 1,
                            basecast__range_with((bc_range){0, 0}, &row->skill, 1));
        basecast__chart_mark(&chart, "actual", (double)i,
                             (bc_range){row->skill_low, row->skill_high});
    }
    basecast__chart_close(&chart, 1, row_label, found);
}

static void put_skill_row(const breakdown_rows *found, int64_t index) {
    const basecast_report *given = &found->report->given;
    const basecast_verdict *row = &found->rows[index];
    bc_page *page = found->report->page;
    const char *name = found->by != BASECAST_BY_SEGMENT ? NULL
                       : given->segment_names != NULL
                           ? given->segment_names[row->first]
                           : basecast_segments_name(given->segments, row->first);
    const bc_label number = row_label(found, index);
    const char *outcome = basecast_verdict_name(row->outcome);
    basecast__put(page, "<tr><td>" BC_NAME,
                  name == NULL      ? number.text
                  : name[0] == '\0' ? "(none)"
                                    : name);
    if (found->by == BASECAST_BY_SEGMENT) {
        basecast__put(page, " <small>%s&nbsp;series</small>", BC_COUNT_TEXT(row->count));
    }
    basecast__put(page, "</td>");
    basecast__bar_cell(page, outcome, found->range, row->skill,
                       (bc_range){row->skill_low, row->skill_high});
    basecast__put(page, "<td>%s</td><td class='optional'>", basecast__percentage(row->skill).text);
    if (!isnan(row->skill_low) && !isnan(row->skill_high)) {
        basecast__put(page, "%s to %s", basecast__percentage(row->skill_low).text,
                      basecast__percentage(row->skill_high).text);
    } else if (row->baseline_score == 0) {
        basecast__put(page, "<small>a baseline is exact</small>");
    }
    basecast__put(page, "</td><td>%s</td></tr>\n", outcome);
}

static basecast_status put_skill_table(const breakdown_rows *found, const char *heading) {
    bc_work *work = found->report->work;
    bc_page *page = found->report->page;
    double *badness = BC_TAKE(work->arena, double, found->count);
    int32_t *order = BC_TAKE(work->arena, int32_t, found->count);
    if (badness == NULL || order == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t i = 0; i < found->count; i++) {
        badness[i] = found->by == BASECAST_BY_SEGMENT ? 1 - found->rows[i].skill : 0;
    }
    basecast__rank(badness, found->count, order);
    basecast__put(page,
                  "<table><tr><th class='name'>" BC_NAME "</th><th></th><th>skill</th>"
                  "<th class='optional'>interval</th><th>verdict</th></tr>\n",
                  heading);
    for (int64_t i = 0; i < found->count; i++) {
        if (i < MAX_LISTED_ROWS / 2 || i >= found->count - MAX_LISTED_ROWS / 2) {
            put_skill_row(found, order[i]);
        } else if (i == MAX_LISTED_ROWS / 2) {
            basecast__put(page,
                          "<tr><td colspan='3'><small>%d more between these</small></td></tr>",
                          (int)found->count - MAX_LISTED_ROWS);
        }
    }
    basecast__put(page, "</table></figure>\n");
    return BASECAST_OK;
}

static basecast_status put_breakdown(const breakdown_rows *found) {
    const bc_report *report = found->report;
    static const char titles[][16] = {[BASECAST_BY_STEP] = "By lead time",
                                      [BASECAST_BY_SEGMENT] = "By segment",
                                      [BASECAST_BY_TIME] = "Over time"};
    bc_prose caption = {0};
    if (found->by == BASECAST_BY_TIME) {
        const int64_t baseline = found->rows->baseline;
        basecast__say(&caption, "Skill against %s, by the time of the origin.",
                      baseline < 0 ? "the baselines" : basecast__report_name(report, baseline));
    } else {
        int outcomes[BASECAST_VERDICT_FAILED + 1] = {0};
        for (int64_t i = 0; i < found->count; i++) {
            outcomes[found->rows[i].outcome]++;
        }
        basecast__say(&caption,
                      "Skill against the toughest baseline of each. It beats every baseline in %d "
                      "of %d, and loses to some baseline in %d.",
                      outcomes[BASECAST_VERDICT_BEATS], (int)found->count,
                      outcomes[BASECAST_VERDICT_LOSES]);
    }
    basecast__figure_open(report->page, "half", titles[found->by], caption.text);
    if (found->by == BASECAST_BY_SEGMENT) {
        const char *title = report->given.segment_title;
        return put_skill_table(found, title != NULL ? title : "segment");
    }
    if (found->by == BASECAST_BY_STEP && found->count <= MAX_LISTED_ROWS) {
        return put_skill_table(found, "lead time");
    }
    put_skill_chart(found, titles[found->by]);
    return BASECAST_OK;
}

basecast_status basecast__report_breakdowns(const bc_report *report, int64_t method) {
    const basecast_summary *summary = report->given.summary;
    if (isnan(basecast__summary_score(summary, method))) {
        return BASECAST_OK;
    }
    bc_prose heading = {0};
    basecast__say(&heading, "The value that %s adds", basecast__report_name(report, method));
    const int64_t start = basecast__section_open(report->page, heading.text);
    for (int32_t by = BASECAST_BY_STEP; by <= BASECAST_BY_TIME; by++) {
        const bc_arena_mark mark = bc_arena_here(report->work->arena);
        breakdown_rows found = {.report = report, .by = by};
        BC_TRY(read_breakdown(&found, method - bc_summary_baselines(summary)));
        if (found.count > 1) {
            BC_TRY(put_breakdown(&found));
        }
        bc_arena_rewind(report->work->arena, mark);
    }
    BC_TRY(basecast__report_spread(report, method));
    basecast__section_close(report->page, start);
    return BASECAST_OK;
}

static bc_label bin_label(const void *context, int64_t bin) {
    (void)context;
    bc_label label;
    (void)snprintf(label.text, sizeof label.text, "%d%%", 10 * (int)bin - 100);
    return label;
}

basecast_status basecast__report_spread(const bc_report *report, int64_t method) {
    const basecast_summary *summary = report->given.summary;
    int64_t counts[BASECAST_SPREAD_BINS];
    BC_TRY(basecast_summary_spread(summary, method, counts, BASECAST_SPREAD_BINS,
                                   report->work->error));
    int64_t total = 0, worse = 0, most = 0;
    for (int bin = 0; bin < BASECAST_SPREAD_BINS; bin++) {
        total += counts[bin];
        worse += bin < BASECAST_SPREAD_BINS / 2 ? counts[bin] : 0;
        most = bc_max(most, counts[bin]);
    }
    if (total < 2) {
        return BASECAST_OK;
    }
    const int is_compared = method >= bc_summary_baselines(summary);
    bc_prose caption = {0};
    basecast__say(
        &caption,
        "Series by the skill of %s against %s, in steps of 10%%. It is worse on %" PRId64
        " of %" PRId64 ".",
        basecast__report_name(report, method),
        basecast__report_name(report, is_compared ? report->overview.best : summary->reference),
        worse, total);
    basecast__figure_open(report->page, "half", "Across the series", caption.text);
    bc_chart chart = {.page = report->page,
                      .count = BASECAST_SPREAD_BINS,
                      .range = {0, (double)bc_max(most, 4)},
                      .has_bins = 1};
    basecast__chart_open(&chart, "Series by skill");
    for (int bin = 0; bin < BASECAST_SPREAD_BINS; bin++) {
        basecast__chart_box(&chart, bin < BASECAST_SPREAD_BINS / 2 ? "loses" : "beats", bin, 1,
                            (bc_range){0, (double)counts[bin]});
    }
    basecast__chart_close(&chart, 5, bin_label, NULL);
    return BASECAST_OK;
}
