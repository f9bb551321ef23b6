#include "show/figures.h"

#include "show/chart.h"
#include "show/digits.h"

enum { WIDE = 1040, HALF = 505, THIRD = 330, LEVEL = 80, MOST_DRAWN = 5, MOST_LAGS = 60 };

static void open_figure(FILE *out, const char *size, const char *title, const char *detail) {
    fprintf(out, "<figure class='%s'><figcaption><b>", size);
    put_escaped(out, title);
    fputs("</b> ", out);
    put_escaped(out, detail);
    fputs("</figcaption>", out);
}

static void close_figure(const chart *plot) {
    chart_close(plot);
    fputs("</figure>\n", plot->out);
}

static trace points_from(const ranking *ranks, int64_t first) {
    const panel *data = ranks->found->data;
    return (trace){data->values + data->offsets[ranks->series] + first,
                   series_length(data, ranks->series) - first, 1, (double)first, 1};
}

static chart open_over_time(FILE *out, const ranking *ranks, trace actual, range y, int height) {
    const panel *data = ranks->found->data;
    const range x = {actual.start - 0.5, actual.start + (double)actual.count - 0.5};
    const chart plot = chart_open(out, WIDE, height, x, y,
                                  strstr(data->info.calendar, "rows") != NULL ? "row" : "time",
                                  series_name(data, ranks->series));
    const bool has_clock = strchr(time_of(data, ranks->series, 0).text, 'T') != NULL;
    const int64_t distance = tick_distance(x, has_clock ? 5 : 10, ranks->found->options.period);
    const int64_t first = ((int64_t)actual.start + distance - 1) / distance * distance;
    for (int64_t point = first; (double)point < x.high; point += distance) {
        chart_tick(&plot, (double)point,
                   say("%.19s", time_of(data, ranks->series, point).text).text);
    }
    return plot;
}

void figure_series(FILE *out, const ranking *ranks) {
    const trace all = points_from(ranks, 0);
    basecast_plan plan = {.size = sizeof plan};
    basecast_result_plan(ranks->found->head, ranks->series, &plan, NULL);
    open_figure(out, "wide", "The series", "Each forecast used only the points before it.");
    const chart plot = open_over_time(out, ranks, all, range_with(NO_RANGE, all), 220);
    const double start = (double)(all.count - plan.test) - 0.5;
    chart_box(&plot, (range){start, plot.x.high}, plot.y, "span");
    chart_line(&plot, all, "actual");
    chart_label(&plot, start, plot.y.high, "test span");
    close_figure(&plot);
}

static const char *style_of(const ranking *ranks, int method) {
    return method >= ranks->baselines ? "model"
           : method == ranks->best    ? "best"
           : method == ranks->pick    ? "pick"
                                      : "other";
}

static const char *role_of(const ranking *ranks, int method) {
    const bool picked = method == ranks->pick && ranks->series != WHOLE_PANEL;
    return method >= ranks->baselines ? " (your model)"
           : method == ranks->best    ? (picked ? " (best, honest pick)" : " (best)")
           : picked                   ? " (honest pick)"
           : method == ranks->pick    ? " (picked most)"
                                      : "";
}

void figure_ranking(FILE *out, const ranking *ranks) {
    double longest = 0;
    for (int place = 0; place < ranks->count; place++) {
        if (is_on_short_list(ranks, place)) {
            longest = fmax(longest, fabs(ranks->scores[ranks->order[place]]));
        }
    }
    const char *mean = ranks->series == WHOLE_PANEL ? "mean " : "";
    open_figure(out, "half", "The ranking",
                say("By %s%s, best first.", mean, metric_name(ranks, 0)).text);
    fputs("<table class='bars'>", out);
    for (int place = 0; place < ranks->count; place++) {
        const int method = ranks->order[place];
        const double score = ranks->scores[method];
        if (is_on_short_list(ranks, place) && !isnan(score)) {
            fprintf(out, "<tr><td class='number'>%d</td><td>", place + 1);
            put_escaped(out, say("%s%s", method_name(ranks, method), role_of(ranks, method)).text);
            fprintf(out,
                    "</td><td><i class='%s' style='width:%.1f%%'></i></td>"
                    "<td class='number'>%s</td></tr>",
                    style_of(ranks, method), longest > 0 ? 100 * (fabs(score) / longest) : 0,
                    rounded(score).text);
        }
    }
    fputs("</table></figure>\n", out);
}

/* The whole number that ends a name such as rolling_mean:12, or 0. `*stem` gets what precedes it.
 */
static int64_t parameter_of(const char *name, size_t *stem) {
    const char *colon = strrchr(name, ':');
    char *end = NULL;
    const long long parameter = colon != NULL ? strtoll(colon + 1, &end, 10) : 0;
    *stem = colon != NULL ? (size_t)(colon - name) : 0;
    return parameter > 0 && parameter < INT32_MAX && *end == '\0' ? parameter : 0;
}

/* How many methods from `first` on differ only in a parameter that counts up. */
static int sweep_length(const ranking *ranks, int first) {
    size_t stem = 0;
    const char *name = method_name(ranks, first);
    const int64_t start = parameter_of(name, &stem);
    int length = 1;
    while (start > 0 && first + length < ranks->baselines &&
           strcmp(method_name(ranks, first + length),
                  say("%.*s:%" PRId64, (int)stem, name, start + length).text) == 0) {
        length++;
    }
    return length;
}

static void draw_sweep(FILE *out, const ranking *ranks, int first, int length) {
    size_t stem = 0;
    const int64_t start = parameter_of(method_name(ranks, first), &stem);
    const trace scores = {ranks->scores + first, length, 1, (double)start, 1};
    int place = 0;
    while (ranks->order[place] < first || ranks->order[place] >= first + length) {
        place++;
    }
    const int best = ranks->order[place];
    if (isnan(ranks->scores[best])) {
        return;
    }
    const phrase family = say("%.*s", (int)stem, method_name(ranks, first));
    open_figure(
        out, "third", family.text,
        say("Best at %" PRId64 ": %s", start + best - first, rounded(ranks->scores[best]).text)
            .text);
    const range x = {(double)start - 1, (double)(start + length)};
    const char *axis = strcmp(family.text, "lag") == 0 ? "lag"
                       : strchr(family.text, ':')      ? "seasons"
                                                       : "window";
    const chart plot =
        chart_open(out, THIRD, 200, x, range_with(NO_RANGE, scores), axis, metric_name(ranks, 0));
    const int64_t distance = tick_distance(x, 7, ranks->found->options.period);
    for (int64_t tick = (start + distance - 1) / distance * distance; tick < start + length;
         tick += distance) {
        chart_tick(&plot, (double)tick, say("%" PRId64, tick).text);
    }
    chart_line(&plot, scores, "other");
    for (int method = first; method < first + length; method++) {
        const double score = ranks->scores[method];
        if (!isnan(score) && (length <= MOST_LAGS || method == best)) {
            chart_dot(&plot, (double)(start + method - first), score,
                      method == best ? "best" : "other",
                      say("%s: %s", method_name(ranks, method), rounded(score).text).text);
        }
    }
    close_figure(&plot);
}

void figure_sweeps(FILE *out, const ranking *ranks) {
    for (int first = 0, length = 0; first < ranks->baselines; first += length) {
        length = sweep_length(ranks, first);
        if (length >= 3) {
            draw_sweep(out, ranks, first, length);
        }
    }
}

/* The forecasts that are drawn: the first step from each origin or, where there are fewer origins
 * than steps, every step from the last. */
typedef struct close_look {
    const ranking *ranks;
    basecast_result *result;
    basecast_plan plan;
    bool last_origin;
    int methods[MOST_DRAWN]; /* in the ranking */
    int own[MOST_DRAWN];     /* in `result` */
    int count;
} close_look;

static trace drawn_part(const close_look *look, const double *column) {
    const basecast_plan *plan = &look->plan;
    const int64_t origin = look->last_origin ? plan->origin_count - 1 : 0;
    const double start = (double)(plan->first_origin + origin * plan->step + plan->gap);
    return look->last_origin
               ? (trace){column + origin * plan->horizon, plan->horizon, 1, start, 1}
               : (trace){column, plan->origin_count, plan->horizon, start, (double)plan->step};
}

/* The best baseline, the honest pick or else the runner-up, and the first few of the file's models.
 */
static bool look_closely(const ranking *ranks, close_look *look) {
    *look = (close_look){.ranks = ranks, .plan.size = sizeof(basecast_plan), .count = 1};
    look->methods[0] = ranks->best;
    int second = ranks->pick != ranks->best ? ranks->pick : -1;
    for (int place = 0; place < ranks->count && second < 0; place++) {
        const int method = ranks->order[place];
        const bool differs = ranks->scores[method] != ranks->scores[ranks->best];
        second =
            method < ranks->baselines && differs && !isnan(ranks->scores[method]) ? method : -1;
    }
    phrase listed = say("%s", method_name(ranks, ranks->best));
    if (second >= 0) {
        listed = say("%s,%s", listed.text, method_name(ranks, second));
        look->own[1] = 1;
        look->methods[look->count++] = second;
    }
    const int baselines = look->count;
    for (int model = ranks->baselines; model < ranks->count && look->count < MOST_DRAWN; model++) {
        look->own[look->count] = baselines + model - ranks->baselines;
        look->methods[look->count++] = model;
    }
    look->result = run_closely(ranks->found, ranks->series, listed.text, LEVEL);
    if (basecast_result_plan(look->result, 0, &look->plan, NULL) != BASECAST_OK) {
        return false;
    }
    look->last_origin = draws_last_origin(&look->plan);
    return true;
}

static void put_key(FILE *out, const char *style, const char *text) {
    fprintf(out, "<span><i class='%s'></i>", style);
    put_escaped(out, text);
    fputs("</span>", out);
}

static void draw_forecasts(FILE *out, const close_look *look) {
    const ranking *ranks = look->ranks;
    const trace lower = drawn_part(look, basecast_result_bound(look->result, 0, 0, 0));
    const trace upper = drawn_part(look, basecast_result_bound(look->result, 0, 0, 1));
    const int64_t lead_in = larger(lower.count * (int64_t)lower.step / 4, 3);
    const trace actual = points_from(ranks, larger((int64_t)lower.start - lead_in, 0));
    const range band = range_with(range_with(NO_RANGE, lower), upper);
    range y = range_with(band, actual);
    trace forecasts[MOST_DRAWN] = {0};
    phrase styles[MOST_DRAWN];
    const int64_t ahead = look->plan.gap + 1;
    open_figure(out, "wide", "Forecasts against actuals",
                look->last_origin
                    ? "Every step from the last origin."
                    : say("Each was made %" PRId64 " step%s ahead.", ahead, plural(ahead)).text);
    fputs("<p class='key'>", out);
    put_key(out, "actual", "actual");
    for (int i = 0; i < look->count; i++) {
        const int method = look->methods[i];
        forecasts[i] = drawn_part(look, basecast_result_forecasts(look->result, look->own[i]));
        y = range_with(y, forecasts[i]);
        styles[i] = say("%s%s m%d", style_of(ranks, method), i == 1 ? " dashed" : "",
                        method - ranks->baselines);
        put_key(out, styles[i].text,
                say("%s%s", method_name(ranks, method), role_of(ranks, method)).text);
    }
    if (band.low <= band.high) {
        put_key(out, "band",
                say("%d%% interval of %s", LEVEL, method_name(ranks, ranks->best)).text);
    }
    fputs("</p>", out);
    const chart plot = open_over_time(out, ranks, actual, y, 270);
    chart_band(&plot, lower, upper, "band");
    chart_line(&plot, actual, "actual");
    for (int i = look->count - 1; i >= 0; i--) {
        chart_line(&plot, forecasts[i], styles[i].text);
    }
    close_figure(&plot);
}

static void draw_autocorrelation(FILE *out, const close_look *look, int which) {
    const trace drawn = drawn_part(look, basecast_result_errors(look->result, look->own[which]));
    const int64_t period = look->ranks->found->options.period;
    const int64_t lags = smaller(smaller(larger(2 * period, 20), MOST_LAGS), drawn.count / 2);
    double *errors = NEW(double, drawn.count);
    int64_t observed = 0;
    for (int64_t i = 0; i < drawn.count; i++) {
        errors[i] = drawn.values[i * drawn.stride];
        observed += !isnan(errors[i]);
    }
    double correlations[MOST_LAGS];
    if (lags >= 2 &&
        basecast_autocorrelations(errors, drawn.count, lags, NULL, correlations, NULL) ==
            BASECAST_OK &&
        !isnan(correlations[0])) {
        const double chance = 2 / sqrt((double)observed);
        open_figure(out, "half",
                    say("Errors of %s", method_name(look->ranks, look->methods[which])).text,
                    "Bars beyond the band show a pattern that is still there to forecast.");
        const range x = {0.3, (double)lags + 0.7};
        const range y =
            range_with((range){-1.4 * chance, 1.4 * chance}, (trace){correlations, lags, 1, 1, 1});
        const chart plot = chart_open(out, HALF, 230, x, y, "lag", "autocorrelation");
        chart_box(&plot, x, (range){-chance, chance}, "span");
        const int64_t distance = tick_distance(x, 12, period);
        for (int64_t lag = 1; lag <= lags; lag++) {
            const double value = correlations[lag - 1];
            chart_box(&plot, (range){(double)lag - 0.3, (double)lag + 0.3},
                      (range){fmin(value, 0), fmax(value, 0)},
                      style_of(look->ranks, look->methods[which]));
            if (lag % distance == 0) {
                chart_tick(&plot, (double)lag, say("%" PRId64, lag).text);
            }
        }
        close_figure(&plot);
    }
    free(errors);
}

void figure_forecasts(FILE *out, const ranking *ranks) {
    close_look look = {0};
    if (ranks->best >= 0 && look_closely(ranks, &look)) {
        int leader = 0;
        while (leader < look.count && look.methods[leader] < ranks->baselines) {
            leader++;
        }
        draw_autocorrelation(out, &look, leader < look.count ? leader : 0);
        draw_forecasts(out, &look);
    }
    basecast_result_destroy(look.result);
}
