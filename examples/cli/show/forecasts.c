/* Forecasts for the eye. */
#include "show/show.h"

static void print_forecast(const findings *found, const basecast_result *result, int64_t first,
                           int64_t series, int64_t method) {
    const basecast_options *options = &found->options;
    const int64_t length = series_length(found->data, first + series);
    basecast_status lacking = BASECAST_OK;
    cell_list cells = {0};
    add_headings(&cells, ">step\t<time\t>forecast");
    for (int64_t i = 0; i < options->level_count; i++) {
        add_headings(&cells,
                     say(">lo%.10g\t>hi%.10g", options->levels[i], options->levels[i]).text);
    }
    for (int64_t step = 0; step < options->horizon; step++) {
        const int64_t index = series * options->horizon + step;
        ADD(&cells, "%" PRId64, step + 1);
        add_cell(&cells, time_of(found->data, first + series, length + step).text);
        add_cell(&cells, rounded(basecast_result_forecasts(result, method)[index]).text);
        for (int64_t bound = 0; bound < 2 * options->level_count; bound++) {
            const double value =
                basecast_result_bound(result, method, bound / 2, bound % 2 == 1)[index];
            lacking = isnan(value) ? basecast_reason(value) : lacking;
            add_cell(&cells, rounded(value).text);
        }
    }
    print_columns(&cells);
    if (lacking != BASECAST_OK) {
        printf("A dash marks a bound that is undefined: %s.\n", basecast_status_text(lacking));
    }
}

void terminal_write_forecasts(const findings *found, const basecast_result *result, int64_t first) {
    const int64_t methods = basecast_result_method_count(result);
    for (int64_t i = 0; i < basecast_result_series_count(result) * methods; i++) {
        if (basecast_result_statuses(result)[i] == BASECAST_NOT_SUITED) {
            continue;
        }
        const int64_t series = i / methods;
        printf("%s%s by %s\n", first + i > 0 ? "\n" : "",
               printable(series_name(found->data, first + series)).text,
               basecast_result_method_name(result, i % methods));
        basecast_error why;
        if (basecast_result_explain(result, series, i % methods, &why) == BASECAST_OK) {
            print_forecast(found, result, first, series, i % methods);
        } else {
            printf("%s: %s\n", basecast_status_name(why.status), why.message);
        }
    }
}
