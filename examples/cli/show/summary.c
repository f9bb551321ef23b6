/* A summary for the eye. The library ranks the methods and words the verdicts. */
#include "show/show.h"

enum { SHORT_LIST = 10, EXTREMES = 3 };

typedef struct ranking {
    const findings *found;
    const basecast_summary *summary;
    basecast_overview overview;
    int64_t methods, metrics, baselines;
    bool has_score; /* what ranks the methods is none of the metrics, and gets its own column */
    double *scores; /* [metric][method] */
} ranking;

static phrase percent(double share) {
    return isnan(share) ? say("-") : say("%+.1f%%", 100 * share);
}

static basecast_standing standing_of(const ranking *ranks, int64_t method) {
    basecast_standing standing = {.size = sizeof standing};
    basecast_summary_standing(ranks->summary, method, &standing, NULL);
    return standing;
}

/* Fills the scores of one metric, and returns its heading. */
static phrase read_metric(const ranking *ranks, int64_t metric, int64_t first_method) {
    const char *name = basecast_summary_metric_name(ranks->summary, metric);
    double *scores = ranks->scores + metric * ranks->methods;
    basecast_summary_pooled(ranks->summary, metric, scores, ranks->methods, NULL);
    if (ranks->found->alone == NULL &&
        basecast_reason(scores[first_method]) != BASECAST_UNSUPPORTED) {
        return say("pooled %s", name);
    }
    basecast_summary_means(ranks->summary, metric, scores, NULL, NULL);
    return say("%s%s", ranks->found->alone == NULL ? "mean " : "", name);
}

static phrase score_words(const ranking *ranks, int64_t method) {
    if (method < 0) {
        return say("none");
    }
    return ranks->has_score || ranks->found->alone == NULL
               ? say("%s %s", ranks->overview.score_name,
                     rounded(standing_of(ranks, method).score).text)
               : say("%s %s", basecast_summary_metric_name(ranks->summary, 0),
                     rounded(ranks->scores[method]).text);
}

static phrase span_words(const ranking *ranks) {
    const findings *found = ranks->found;
    const int64_t gap = found->options.gap;
    const int64_t reach = gap + larger(found->options.horizon, 1);
    const phrase ahead = reach == gap + 1
                             ? say("%" PRId64 " step%s ahead", reach, plural(reach))
                             : say("%" PRId64 " to %" PRId64 " steps ahead", gap + 1, reach);
    basecast_plan plan = {.size = sizeof plan};
    if (found->alone == NULL || basecast_result_plan(found->alone, 0, &plan, NULL) != BASECAST_OK) {
        return say("%" PRId64 " series, %s", ranks->overview.scored_count, ahead.text);
    }
    const int64_t length = series_length(found->data, 0);
    const int64_t *origins = found->options.origins;
    const int64_t end =
        origins != NULL ? smaller(origins[plan.origin_count - 1] + reach, length) : length;
    return say("%s to %s, %s", time_of(found->data, 0, plan.first_origin + gap).text,
               time_of(found->data, 0, end - 1).text, ahead.text);
}

static void print_headlines(const ranking *ranks) {
    const basecast_overview *overview = &ranks->overview;
    const char *best = basecast_summary_method_name(ranks->summary, overview->best);
    const char *pick = basecast_summary_method_name(ranks->summary, overview->pick);
    const double *own = basecast_result_scores(ranks->found->alone, 0);
    cell_list cells = {0};
    add_headings(&cells, say("<Score to beat\t<%s", score_words(ranks, overview->best).text).text);
    add_headings(&cells,
                 (best != NULL ? say("<%s, the best in hindsight", best)
                               : say("<no baseline has a score: %s",
                                     basecast_status_text(own != NULL ? basecast_reason(*own)
                                                                      : BASECAST_EMPTY)))
                     .text);
    ADD(&cells, "Honest pick");
    add_cell(&cells, score_words(ranks, overview->pick).text);
    ADD(&cells, "%s%s before the test span", pick != NULL ? pick : "no method",
        pick != NULL ? ", the best" : " could be scored");
    ADD(&cells, "Scored on");
    ADD(&cells, "%" PRId64 " forecast%s", overview->forecast_count,
        plural(overview->forecast_count));
    add_cell(&cells, span_words(ranks).text);
    print_columns(&cells);
    putchar('\n');
}

static const char *remark(const ranking *ranks, int64_t method) {
    const bool is_alone = ranks->found->alone != NULL;
    if (method >= ranks->baselines || method == ranks->overview.pick) {
        return method >= ranks->baselines ? "your model" : "honest pick";
    }
    for (int64_t metric = 0; is_alone && metric < ranks->metrics; metric++) {
        const basecast_status reason =
            basecast_reason(ranks->scores[metric * ranks->methods + method]);
        if (reason != BASECAST_OK) {
            return basecast_status_text(reason);
        }
    }
    return "";
}

static void print_ranking(const ranking *ranks, const int32_t *order, int64_t count) {
    const bool is_panel = ranks->found->alone == NULL;
    const bool has_owa = is_panel && !isnan(standing_of(ranks, order[0]).owa);
    const int64_t reference = is_panel ? basecast_summary_reference(ranks->summary) : -1;
    cell_list cells = {0};
    add_headings(&cells, ">rank\t<method");
    if (ranks->has_score) {
        add_headings(&cells, say(">%s", ranks->overview.score_name).text);
    }
    for (int64_t metric = 0; metric < ranks->metrics; metric++) {
        add_headings(&cells, say(">%s", read_metric(ranks, metric, order[0]).text).text);
    }
    add_headings(&cells, has_owa ? ">skill\t>wins\t>owa\t<" : is_panel ? ">skill\t>wins\t<" : "<");
    int64_t hidden = 0;
    for (int64_t place = 0; place < count; place++) {
        const int64_t method = order[place];
        const basecast_standing standing = standing_of(ranks, method);
        if (!ranks->found->asked->all && place >= SHORT_LIST && method < ranks->baselines &&
            method != ranks->overview.pick && method != reference) {
            hidden++;
            continue;
        }
        add_cell(&cells, isnan(standing.score) ? "-" : say("%" PRId64, place + 1).text);
        add_cell(&cells, basecast_summary_method_name(ranks->summary, method));
        if (ranks->has_score) {
            add_cell(&cells, rounded(standing.score).text);
        }
        for (int64_t metric = 0; metric < ranks->metrics; metric++) {
            add_cell(&cells, rounded(ranks->scores[metric * ranks->methods + method]).text);
        }
        if (is_panel) {
            add_cell(&cells, method == reference ? "reference" : percent(standing.skill).text);
            ADD(&cells, isnan(standing.win_rate) ? "-" : "%.0f%%", 100 * standing.win_rate);
        }
        if (has_owa) {
            add_cell(&cells, rounded(standing.owa).text);
        }
        add_cell(&cells, remark(ranks, method));
    }
    print_headlines(ranks);
    print_columns(&cells);
    if (hidden > 0) {
        printf("\n%" PRId64 " more method%s; --all lists them.\n", hidden, plural(hidden));
    }
}

static bool is_first_metric(const basecast_summary *summary, const char *name) {
    name += strncmp(name, "pooled ", 7) == 0 ? 7 : 0;
    name = strcmp(name, "pinball loss") == 0 ? "pinball" : name;
    return strcmp(name, basecast_summary_metric_name(summary, 0)) == 0;
}

static void print_scores(const findings *found) {
    ranking ranks = {found, found->summary, .overview.size = sizeof ranks.overview};
    while (basecast_summary_method_name(ranks.summary, ranks.methods) != NULL) {
        ranks.methods++;
    }
    while (basecast_summary_metric_name(ranks.summary, ranks.metrics) != NULL) {
        ranks.metrics++;
    }
    ranks.baselines = ranks.methods - basecast_summary_model_count(ranks.summary);
    ranks.scores = NEW(double, ranks.methods *ranks.metrics);
    int32_t *order = NEW(int32_t, ranks.methods);
    int64_t count = 0;
    check(basecast_summary_describe(ranks.summary, &ranks.overview, &failure));
    check(basecast_summary_leaders(ranks.summary, order, ranks.methods, &count, &failure));
    ranks.has_score = (found->alone == NULL || ranks.baselines < ranks.methods) &&
                      !is_first_metric(ranks.summary, ranks.overview.score_name);
    print_ranking(&ranks, order, count);
    free(order);
    free(ranks.scores);
}

static int32_t breakdown_kind(const findings *found) {
    return is_by_step(found->asked) ? BASECAST_BY_STEP : BASECAST_BY_SEGMENT;
}

int64_t breakdown_row_count(const findings *found) {
    return basecast_summary_row_count(found->summary, breakdown_kind(found));
}

phrase breakdown_row(const findings *found, int64_t row, int64_t model, basecast_verdict *verdict) {
    *verdict = (basecast_verdict){.size = sizeof *verdict};
    basecast_summary_breakdown(found->summary, breakdown_kind(found), row, model, verdict, NULL);
    return !is_by_step(found->asked) ? say("%s", basecast_segments_name(found->data->segments, row))
           : verdict->first == verdict->last
               ? say("%" PRId64, verdict->first)
               : say("%" PRId64 "..%" PRId64, verdict->first, verdict->last);
}

static void print_breakdown(const findings *found, int64_t model) {
    cell_list cells = {0};
    add_headings(&cells, say("<%s\t<model\t>forecasts\t>skill\t>from\t>to\t<verdict\t<against",
                             printable(found->data->by).text)
                             .text);
    for (int64_t row = 0; row < breakdown_row_count(found); row++) {
        basecast_verdict verdict;
        add_cell(&cells, breakdown_row(found, row, model, &verdict).text);
        const char *baseline = basecast_summary_method_name(found->summary, verdict.baseline);
        add_cell(&cells, found->data->forecasts.models[model]->name);
        ADD(&cells, "%" PRId64, verdict.forecast_count);
        add_cell(&cells, percent(verdict.skill).text);
        add_cell(&cells, percent(verdict.skill_low).text);
        add_cell(&cells, percent(verdict.skill_high).text);
        if (verdict.forecast_count > 0 && verdict.reason != BASECAST_OK) {
            ADD(&cells, "%s (%s)", basecast_verdict_name(verdict.outcome),
                basecast_status_name(verdict.reason));
        } else {
            add_cell(&cells,
                     verdict.forecast_count > 0 ? basecast_verdict_name(verdict.outcome) : "-");
        }
        add_cell(&cells, baseline != NULL ? baseline : "");
    }
    putchar('\n');
    print_columns(&cells);
}

static void print_extremes(const findings *found, int64_t model, int32_t side) {
    int64_t numbers[EXTREMES];
    double skills[EXTREMES];
    int64_t count = 0;
    basecast_summary_extremes(found->summary, model, side, numbers, skills, EXTREMES, &count, NULL);
    phrase line = say("%s %s most on", found->data->forecasts.models[model]->name,
                      side > 0 ? "gains" : "loses");
    for (int64_t i = 0; i < count; i++) {
        line = say("%s %.80s (%s)%s", line.text, series_name(found->data, numbers[i]),
                   percent(skills[i]).text, i + 1 < count ? "," : ".");
    }
    if (count > 0) {
        puts(printable(line.text).text);
    }
}

void terminal_write_answer(const findings *found) {
    const int64_t models = basecast_summary_model_count(found->summary);
    const bool is_csv = found->asked->csv;
    char text[BASECAST_TEXT_CAPACITY];
    for (int64_t model = 0; model < models; model++) {
        check(basecast_summary_sentence(found->summary, model, text, sizeof text, &failure));
        fprintf(is_csv ? stderr : stdout, is_csv ? "note: %s\n" : "%s\n\n", printable(text).text);
    }
    if (!is_csv) {
        print_scores(found);
    }
    for (int64_t model = 0; model < models && !is_csv; model++) {
        if (found->asked->by != NULL) {
            print_breakdown(found, model);
        }
        if (found->alone == NULL) {
            putchar('\n');
            print_extremes(found, model, 1);
            print_extremes(found, model, -1);
        }
    }
    fflush(stdout);
    int64_t too_short = 0;
    for (int64_t method = 0; method < basecast_result_method_count(found->alone); method++) {
        too_short += basecast_result_statuses(found->alone)[method] == BASECAST_TOO_SHORT;
    }
    if (too_short > 0) {
        NOTE("%" PRId64 " baseline%s had too little history to take part", too_short,
             plural(too_short));
    }
    for (int64_t i = 0;
         basecast_summary_warning(found->summary, i, text, sizeof text, NULL) == BASECAST_OK &&
         *text != '\0';
         i++) {
        tell("warning", text);
    }
}
