#include "support/competition.h"

#include "support/check.h"
#include "support/shared.h"

enum { MOST_SERIES = 1000 };

basecast_result *evaluate_competition(const char *path, int64_t period, int64_t horizon,
                                      const char *methods, const char *metrics) {
    table rows = table_open(path);
    double *values = malloc((size_t)rows.rows * sizeof *values);
    int64_t offsets[MOST_SERIES + 1] = {0};
    int64_t count = 0;
    for (int64_t row = 0; row < rows.rows; row++) {
        count += table_is(&rows, row, "ds", "1");
        assert_in_range(count, 1, MOST_SERIES);
        values[row] = table_number(&rows, row, "y");
        offsets[count] = row + 1;
    }
    const basecast_options options = {.size = sizeof options,
                                      .methods = methods,
                                      .metrics = metrics,
                                      .period = period,
                                      .test = horizon,
                                      .horizon = horizon};
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, count, &options, &result, ERR));
    free(values);
    table_close(&rows);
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
