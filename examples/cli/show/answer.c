#include "show/answer.h"

#include "show/digits.h"

enum { SHORT_LIST = 10 };

static void rank_panel(ranking *ranks) {
    const findings *found = ranks->found;
    basecast_summary_rank(found->summary, ranks->order, ranks->count, NULL);
    for (int metric = 0; metric < ranks->metrics; metric++) {
        basecast_summary_means(found->summary, metric, ranks->scores + metric * ranks->count,
                               metric == 0 ? ranks->scored : NULL, NULL);
    }
    for (int method = 0; method < ranks->count; method++) {
        if (found->pick_counts[method] > (ranks->pick < 0 ? 0 : found->pick_counts[ranks->pick])) {
            ranks->pick = method;
        }
    }
}

static void rank_series(ranking *ranks) {
    const basecast_result *result = ranks->found->head;
    basecast_result_rank(result, ranks->series, ranks->order, ranks->count, NULL);
    for (int metric = 0; metric < ranks->metrics; metric++) {
        memcpy(ranks->scores + metric * ranks->count,
               basecast_result_scores(result, metric) + ranks->series * ranks->count,
               (size_t)ranks->count * sizeof(double));
    }
    ranks->pick = basecast_result_picks(result)[ranks->series];
}

static void move_unsuited_last(ranking *ranks) {
    const uint8_t *statuses =
        ranks->series == WHOLE_PANEL
            ? ranks->found->statuses
            : basecast_result_statuses(ranks->found->head) + ranks->series * ranks->count;
    for (int place = 0; place < ranks->count; place++) {
        const int method = ranks->order[place];
        if (statuses[method] == BASECAST_NOT_SUITED) {
            ranks->scores[method] = NAN;
        } else {
            ranks->order[place] = ranks->order[ranks->listed];
            ranks->order[ranks->listed++] = method;
        }
    }
}

ranking ranking_of(const findings *found, int64_t series) {
    const int count = (int)basecast_result_method_count(found->head);
    const int metrics = (int)basecast_result_metric_count(found->head);
    ranking ranks = {.found = found,
                     .series = found->data->series_count == 1 ? 0 : series,
                     .count = count,
                     .baselines = count - found->data->model_count,
                     .metrics = metrics,
                     .order = NEW(int32_t, count),
                     .scores = NEW(double, count *metrics),
                     .scored = NEW(int64_t, count),
                     .best = -1,
                     .pick = -1};
    (ranks.series == WHOLE_PANEL ? rank_panel : rank_series)(&ranks);
    move_unsuited_last(&ranks);
    for (int place = count - 1; place >= 0; place--) {
        const int method = ranks.order[place];
        ranks.best = method < ranks.baselines && !isnan(ranks.scores[method]) ? method : ranks.best;
    }
    return ranks;
}

void ranking_free(ranking *ranks) {
    free(ranks->order);
    free(ranks->scores);
    free(ranks->scored);
}

static bool is_reference(const ranking *ranks, int method) {
    return ranks->series == WHOLE_PANEL &&
           method == basecast_summary_reference(ranks->found->summary);
}

bool is_on_short_list(const ranking *ranks, int place) {
    const int method = ranks->order[place];
    return place < SHORT_LIST || method == ranks->pick || method >= ranks->baselines ||
           is_reference(ranks, method);
}

static bool copies_last_value(const panel *data, int model) {
    const int64_t test = data->tests[0];
    const double *actual = data->values + data->offsets[1] - test;
    basecast_diagnosis diagnosis = {.size = sizeof diagnosis};
    return actual > data->values &&
           basecast_diagnose(actual, data->forecasts[model], actual - 1, test, NULL, NULL,
                             &diagnosis, NULL) == BASECAST_OK &&
           diagnosis.copies_last_value;
}

static int64_t count_too_short(const basecast_result *result) {
    int64_t count = 0;
    for (int64_t method = 0; method < basecast_result_method_count(result); method++) {
        count += basecast_result_statuses(result)[method] == BASECAST_TOO_SHORT;
    }
    return count;
}

static phrase p_words(double p_value) {
    return p_value < 0.001 ? say("p < 0.001") : say("p = %.3f", p_value);
}

static phrase outcome_words(const basecast_verdict *verdict, const char *name, bool has_pick) {
    if (verdict->outcome == BASECAST_VERDICT_BEATS) {
        return say("%s beats every baseline (%s).", name, p_words(verdict->p_value).text);
    }
    if (verdict->outcome == BASECAST_VERDICT_LOSES) {
        return say("%s loses: it is worse than the %s (%s).", name,
                   has_pick ? "honest pick" : "toughest baseline",
                   p_words(verdict->p_value_loses).text);
    }
    if (verdict->outcome == BASECAST_VERDICT_FAILED) {
        return say("%s failed, so there is nothing to judge: %s.", name,
                   basecast_status_text(verdict->reason));
    }
    if (verdict->reason == BASECAST_TOO_SHORT) {
        return say("%s is inconclusive: the baselines that matter have too little history before "
                   "the first forecast. Leave the earlier forecasts blank, or check --period.",
                   name);
    }
    return say("%s is inconclusive: the data does not show that it is better than every baseline "
               "(%s).",
               name,
               verdict->reason != BASECAST_OK ? basecast_status_text(verdict->reason)
                                              : p_words(verdict->p_value).text);
}

phrase verdict_words(const findings *found, int model) {
    const basecast_verdict *verdict = &found->verdicts[model];
    const bool alone = found->data->series_count == 1;
    phrase words =
        outcome_words(verdict, model_name(found->data, model),
                      alone ? basecast_result_picks(found->head)[0] >= 0 : found->picked > 0);
    if (verdict->baseline >= 0 && !isnan(verdict->skill)) {
        const double significance = found->options.significance;
        const phrase interval = say(" (%.4g%% interval %+.1f%% to %+.1f%%)",
                                    100 - 100 * (significance > 0 ? significance : 0.05),
                                    100 * verdict->skill_low, 100 * verdict->skill_high);
        words = say(
            "%s Against the toughest, %s, its skill in %s is %+.1f%%%s over %" PRId64 " %s.",
            words.text, basecast_result_method_name(found->head, verdict->baseline),
            found->options.loss == BASECAST_LOSS_ABSOLUTE ? "mae" : "rmse", 100 * verdict->skill,
            isnan(verdict->skill_low + verdict->skill_high) ? "" : interval.text, verdict->count,
            alone ? "points" : "series");
    }
    if (verdict->left_out > 0) {
        words = say("%s %" PRId64 " series could not be compared.", words.text, verdict->left_out);
    }
    const int64_t too_short = alone ? count_too_short(found->head) : 0;
    if (too_short > 0 && verdict->outcome == BASECAST_VERDICT_BEATS) {
        words = say("%s %" PRId64 " baseline%s had too little history to take part.", words.text,
                    too_short, plural(too_short));
    }
    if (alone && copies_last_value(found->data, model)) {
        words = say("%s It does little more than copy the last value.", words.text);
    }
    return words;
}

static phrase score_words(const ranking *ranks, double score) {
    return say("%s%s %s", ranks->series == WHOLE_PANEL ? "mean " : "", metric_name(ranks, 0),
               rounded(score).text);
}

/* Why a method lacks a score of one metric; BASECAST_OK if it has it. */
static basecast_status reason_of(const ranking *ranks, int method, int metric) {
    const basecast_status status =
        ranks->series == WHOLE_PANEL
            ? BASECAST_OK
            : basecast_result_statuses(ranks->found->head)[ranks->series * ranks->count + method];
    return status != BASECAST_OK ? status
                                 : basecast_reason(ranks->scores[metric * ranks->count + method]);
}

static void describe_span(const ranking *ranks, headline *line) {
    const findings *found = ranks->found;
    const int64_t horizon = larger(found->options.horizon, 1);
    const int64_t gap = found->options.gap;
    const phrase ahead =
        horizon == 1 ? say("%" PRId64 " step%s ahead", gap + 1, plural(gap + 1))
                     : say("%" PRId64 " to %" PRId64 " steps ahead", gap + 1, gap + horizon);
    basecast_plan plan = {.size = sizeof plan};
    if (ranks->series == WHOLE_PANEL) {
        line->figure = say("%" PRId64 " series", found->data->series_count - found->left_out);
        line->detail = found->options.test > 0 ? say("the last %" PRId64 " points of each, %s",
                                                     found->options.test, ahead.text)
                                               : say("the end of each, %s", ahead.text);
    } else if (basecast_result_plan(found->head, ranks->series, &plan, NULL) == BASECAST_OK) {
        const int64_t count = basecast_result_counts(found->head)[ranks->series];
        const int64_t last = series_length(found->data, ranks->series) - 1;
        line->figure = say("%" PRId64 " forecast%s", count, plural(count));
        line->detail =
            say("%s to %s, %s", time_of(found->data, ranks->series, plan.first_origin + gap).text,
                time_of(found->data, ranks->series, last).text, ahead.text);
    }
}

void headlines_of(const ranking *ranks, headline lines[HEADLINES]) {
    const findings *found = ranks->found;
    lines[0] = (headline){"Score to beat", say("none"), say("no baseline has a score")};
    lines[1] = (headline){"Honest pick", say("none"),
                          say("no method could be scored before the test span")};
    lines[2] = (headline){"Scored on", say("nothing"), {""}};
    if (ranks->best >= 0) {
        lines[0].figure = score_words(ranks, ranks->scores[ranks->best]);
        lines[0].detail = say("%s, the best in hindsight", method_name(ranks, ranks->best));
    } else if (ranks->series != WHOLE_PANEL && ranks->count > 0) {
        lines[0].detail = say("no baseline has a %s: %s", metric_name(ranks, 0),
                              basecast_status_text(reason_of(ranks, 0, 0)));
    }
    if (ranks->pick >= 0 && ranks->series == WHOLE_PANEL) {
        lines[1].figure = score_words(ranks, found->pick_total / (double)found->picked);
        lines[1].detail = say("chosen for each of %" PRId64 " series before its test span; most "
                              "often %s",
                              found->picked, method_name(ranks, ranks->pick));
    } else if (ranks->pick >= 0) {
        lines[1].figure = score_words(ranks, ranks->scores[ranks->pick]);
        lines[1].detail = say("%s, the best before the test span", method_name(ranks, ranks->pick));
    }
    describe_span(ranks, &lines[2]);
}

static phrase percent(double share, bool with_sign) {
    return isnan(share) ? say("-") : say(with_sign ? "%+.1f%%" : "%.0f%%", 100 * share);
}

static basecast_standing standing_of(const ranking *ranks, int method) {
    basecast_standing standing = {
        .size = sizeof standing, .skill = NAN, .win_rate = NAN, .owa = NAN};
    basecast_summary_standing(ranks->found->summary, method, &standing, NULL);
    return standing;
}

static phrase remark(const ranking *ranks, int method) {
    if (method >= ranks->baselines && !isnan(ranks->scores[method])) {
        return say("your model");
    }
    if (ranks->series == WHOLE_PANEL) {
        return say("%s", is_reference(ranks, method) ? "reference" : "");
    }
    for (int metric = 0; metric < ranks->metrics && method != ranks->pick; metric++) {
        if (reason_of(ranks, method, metric) != BASECAST_OK) {
            return say("%s", basecast_status_text(reason_of(ranks, method, metric)));
        }
    }
    return say("%s", method == ranks->pick ? "honest pick" : "");
}

sheet ranking_sheet(const ranking *ranks, bool all, int *hidden) {
    const bool whole = ranks->series == WHOLE_PANEL;
    const bool has_owa = whole && ranks->best >= 0 && !isnan(standing_of(ranks, ranks->best).owa);
    static const char *const panel_headings[] = {"skill", "wins", "picked", "series", "owa"};
    const int panel_columns = whole ? COUNT(panel_headings) - !has_owa : 0;
    sheet grid = {0};
    sheet_heading(&grid, "rank", true);
    sheet_heading(&grid, "method", false);
    for (int metric = 0; metric < ranks->metrics; metric++) {
        sheet_heading(&grid, metric_name(ranks, metric), true);
    }
    for (int i = 0; i < panel_columns; i++) {
        sheet_heading(&grid, panel_headings[i], true);
    }
    sheet_heading(&grid, "", false);
    *hidden = 0;
    for (int place = 0; place < ranks->listed; place++) {
        const int method = ranks->order[place];
        if (!all && !is_on_short_list(ranks, place)) {
            ++*hidden;
            continue;
        }
        sheet_cell(&grid, isnan(ranks->scores[method]) ? "-" : say("%d", place + 1).text);
        sheet_cell(&grid, method_name(ranks, method));
        for (int metric = 0; metric < ranks->metrics; metric++) {
            sheet_cell(&grid, rounded(ranks->scores[metric * ranks->count + method]).text);
        }
        if (whole) {
            const basecast_standing standing = standing_of(ranks, method);
            const phrase cells[] = {percent(standing.skill, true),
                                    percent(standing.win_rate, false),
                                    say("%" PRId64, ranks->found->pick_counts[method]),
                                    say("%" PRId64, ranks->scored[method]), rounded(standing.owa)};
            for (int i = 0; i < panel_columns; i++) {
                sheet_cell(&grid, cells[i].text);
            }
        }
        sheet_cell(&grid, remark(ranks, method).text);
    }
    return grid;
}
