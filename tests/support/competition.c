#include "support/competition.h"

#include "support/check.h"
#include "support/shared.h"

panel panel_open(const char *path) {
    table rows = table_open(path);
    panel made = {malloc((size_t)rows.rows * sizeof(double)),
                  calloc((size_t)rows.rows + 1, sizeof(int64_t)), 0};
    for (int64_t row = 0; row < rows.rows; row++) {
        made.count += table_is(&rows, row, "ds", "1");
        assert_true(made.count > 0);
        made.values[row] = table_number(&rows, row, "y");
        made.offsets[made.count] = row + 1;
    }
    table_close(&rows);
    return made;
}

void panel_close(panel *series) {
    free(series->values);
    free(series->offsets);
}

basecast_result *evaluate_competition(const char *path, int64_t period, int64_t horizon,
                                      const char *methods, const char *metrics) {
    panel all = panel_open(path);
    const basecast_options options = {.size = sizeof options,
                                      .methods = methods,
                                      .metrics = metrics,
                                      .period = period,
                                      .test = horizon,
                                      .horizon = horizon};
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(all.values, all.offsets, all.count, &options, &result, ERR));
    panel_close(&all);
    return result;
}

double mean_score(const basecast_result *result, int64_t method, int64_t metric) {
    const int64_t count = basecast_result_series_count(result);
    const double *scores = basecast_result_scores(result, metric) + method;
    double sum = 0;
    for (int64_t series = 0; series < count; series++) {
        sum += scores[series * basecast_result_method_count(result)];
    }
    return sum / (double)count;
}
