#include "show/terminal.h"

#include "show/answer.h"
#include "show/digits.h"

void terminal_note_verdicts(const findings *found) {
    for (int model = 0; model < found->data->model_count; model++) {
        note("%s", verdict_words(found, model).text);
    }
}

void terminal_write_answer(const findings *found) {
    for (int model = 0; model < found->data->model_count; model++) {
        printf("%s\n\n", printable(verdict_words(found, model).text).text);
    }
    ranking ranks = ranking_of(found, WHOLE_PANEL);
    headline lines[HEADLINES];
    headlines_of(&ranks, lines);
    int width = 0;
    for (int i = 0; i < HEADLINES; i++) {
        width = (int)larger(width, (int64_t)strlen(lines[i].figure.text));
    }
    for (int i = 0; i < HEADLINES; i++) {
        printf("%-13s  %-*s  %s\n", lines[i].label, width, lines[i].figure.text,
               lines[i].detail.text);
    }
    putchar('\n');
    int hidden = 0;
    sheet grid = ranking_sheet(&ranks, found->asked->all, &hidden);
    sheet_print(&grid);
    if (hidden > 0) {
        printf("\n%d more method%s; --all lists them.\n", hidden, plural(hidden));
    }
    sheet_free(&grid);
    ranking_free(&ranks);
}

static void print_forecast(const findings *found, const batch *part, int64_t series,
                           int64_t method) {
    const basecast_options *options = &found->options;
    const int64_t length = series_length(found->data, part->first + series);
    basecast_status lacking = BASECAST_OK;
    sheet grid = {0};
    sheet_heading(&grid, "step", true);
    sheet_heading(&grid, "time", false);
    sheet_heading(&grid, "forecast", true);
    for (int64_t bound = 0; bound < 2 * options->level_count; bound++) {
        const double level = options->levels[bound / 2];
        sheet_heading(&grid, say("%s%.10g", bound % 2 ? "hi" : "lo", level).text, true);
    }
    for (int64_t step = 0; step < options->horizon; step++) {
        const int64_t index = series * options->horizon + step;
        sheet_cell(&grid, say("%" PRId64, step + 1).text);
        sheet_cell(&grid, time_of(found->data, part->first + series, length + step).text);
        sheet_cell(&grid, rounded(basecast_result_forecasts(part->result, method)[index]).text);
        for (int64_t bound = 0; bound < 2 * options->level_count; bound++) {
            const double value =
                basecast_result_bound(part->result, method, bound / 2, bound % 2 == 1)[index];
            lacking = isnan(value) ? basecast_reason(value) : lacking;
            sheet_cell(&grid, rounded(value).text);
        }
    }
    sheet_print(&grid);
    sheet_free(&grid);
    if (lacking != BASECAST_OK) {
        printf("A dash marks a bound that is undefined: %s.\n", basecast_status_text(lacking));
    }
}

void terminal_write_forecasts(const findings *found, const batch *part) {
    const int64_t methods = basecast_result_method_count(part->result);
    for (int64_t i = 0; i < basecast_result_series_count(part->result) * methods; i++) {
        if (basecast_result_statuses(part->result)[i] == BASECAST_NOT_SUITED) {
            continue;
        }
        const int64_t series = i / methods;
        printf("%s%s by %s\n", part->first + i > 0 ? "\n" : "",
               printable(series_name(found->data, part->first + series)).text,
               basecast_result_method_name(part->result, i % methods));
        basecast_error why;
        if (basecast_result_explain(part->result, series, i % methods, &why) == BASECAST_OK) {
            print_forecast(found, part, series, i % methods);
        } else {
            printf("%s: %s\n", basecast_status_name(why.status), why.message);
        }
    }
}
