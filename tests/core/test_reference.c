/* The simple methods and the metrics against R forecast, statsforecast and a published sweep. */
#include "support/runs.h"
#include "support/shared.h"

/* Our name for a row's method, or 0 for one that another test covers. */
static int name_of(const table *file, int64_t row, char name[64]) {
    const char *method = table_text(file, row, "method");
    const char *parameters = table_text(file, row, "params");
    const int window = (int)parameter_number(parameters, "window", 0);
    const int period = (int)parameter_number(parameters, "period", 1);
    const char *const same[][2] = {{"naive", "naive"},         {"seasonal_naive", "seasonal_naive"},
                                   {"drift", "drift"},         {"seasonal_drift", "seasonal_drift"},
                                   {"mean", "expanding_mean"}, {"linear_trend", "trend"}};
    for (int64_t i = 0; i < COUNT(same); i++) {
        if (strcmp(method, same[i][0]) == 0) {
            return snprintf(name, 64, "%s", same[i][1]);
        }
    }
    return strstr(method, "window_average") == NULL ? 0
           : period > 1 ? snprintf(name, 64, "seasonal_mean:%d:%d", period, window)
                        : snprintf(name, 64, "rolling_mean:%d", window);
}

TEST(the_simple_suite_gives_the_published_sweep) {
    double values[LONGEST_REFERENCE_SERIES];
    const int64_t length = reference_series("car_sales", values);
    table file = table_open("reference/tutorial_rmse.csv");
    assert_int_equal(file.rows, 74);
    FOR_EACH_INSTRUCTION_SET(host) {
        basecast_result *result =
            evaluated(values, length, OPTIONS(.methods = "simple", .test = 24, .host = &host));
        assert_int_equal(basecast_result_method_count(result), 74);
        for (int64_t row = 0; row < file.rows; row++) {
            char name[64];
            const char *parameter = table_text(&file, row, "parameter");
            (void)snprintf(name, sizeof name, "%s%s%s",
                           table_is(&file, row, "method", "persistence")
                               ? "lag"
                               : table_text(&file, row, "method"),
                           parameter[0] == '\0' ? "" : ":", parameter);
            const int64_t m = method_index(result, name);
            assert_true(m >= 0);
            assert_near(basecast_result_scores(result, 0)[m], table_number(&file, row, "rmse"),
                        0.0005);
        }
        int32_t order[1];
        assert_ok(basecast_result_rank(result, 0, order, 1, ERR));
        assert_string_equal(basecast_result_method_name(result, order[0]), "lag:12");
        basecast_result_destroy(result);
    }
    table_close(&file);
}

TEST(forecasts_and_intervals_agree) {
    static const char *const bounds[] = {"lo80", "hi80", "lo95", "hi95"};
    table file = table_open("reference/forecasts.csv");
    int64_t checked = 0;
    for (int64_t row = 0; row < file.rows; row++) {
        char name[64];
        const char *parameters = table_text(&file, row, "params");
        const char *missing = parameter_text(parameters, "missing");
        /* R's drift treats a change across a hole as one step; ours keeps true positions. */
        if (!name_of(&file, row, name) || (missing != NULL && strstr(name, "drift") != NULL)) {
            continue;
        }
        double values[LONGEST_REFERENCE_SERIES];
        reference_series(table_text(&file, row, "series"), values);
        for (char *end = NULL; missing != NULL; missing = *end == '|' ? end + 1 : NULL) {
            values[strtol(missing, &end, 10) - 1] = NAN;
        }
        const int64_t h = (int64_t)table_number(&file, row, "h");
        const int is_r = table_is(&file, row, "peer", "R forecast 8.20");
        basecast_result *result =
            forecasted(values, (int64_t)table_number(&file, row, "n"),
                       OPTIONS(.methods = name, .horizon = h,
                               .period = (int64_t)parameter_number(parameters, "period", 1),
                               .levels = (double[]){80, 95}, .level_count = is_r ? 2 : 0));
        assert_close(basecast_result_forecasts(result, 0)[h - 1], table_number(&file, row, "point"),
                     1e-9);
        /* R does not widen an interval where the last value of the phase is missing. */
        const int64_t period = (int64_t)parameter_number(parameters, "period", 1);
        const int is_after_hole =
            strstr(name, "naive") != NULL &&
            isnan(values[(int64_t)table_number(&file, row, "n") - period + (h - 1) % period]);
        const double cycles = ceil((double)h / (double)period);
        const double point = table_number(&file, row, "point");
        for (int i = 0; is_r && i < 4; i++) {
            assert_close(basecast_result_bound(result, 0, i / 2, i % 2)[h - 1],
                         point + (table_number(&file, row, bounds[i]) - point) *
                                     sqrt((cycles + is_after_hole) / cycles),
                         1e-9);
        }
        basecast_result_destroy(result);
        checked++;
    }
    assert_true(checked > 500);
    table_close(&file);
}

TEST(walk_forward_errors_agree) {
    table file = table_open("reference/walk_forward.csv");
    int64_t checked = 0;
    for (int64_t row = 0; row < file.rows; row++) {
        char name[64];
        const double want = table_number(&file, row, "error");
        if (!name_of(&file, row, name) || isnan(want)) {
            continue;
        }
        double values[LONGEST_REFERENCE_SERIES];
        const int64_t length = reference_series(table_text(&file, row, "series"), values);
        const char *parameters = table_text(&file, row, "params");
        const int64_t h = (int64_t)table_number(&file, row, "h");
        basecast_result *result =
            evaluated(values, length,
                      OPTIONS(.methods = name, .horizon = h,
                              .test = length - (int64_t)table_number(&file, row, "origin"),
                              .period = (int64_t)parameter_number(parameters, "period", 1),
                              .window = (int64_t)parameter_number(parameters, "train_window", 0),
                              .keep = BASECAST_KEEP_ERRORS));
        /* R forecasts the first steps of a season that is not yet whole. */
        if (basecast_result_statuses(result)[0] != BASECAST_TOO_SHORT ||
            table_number(&file, row, "origin") > 12) {
            assert_near(basecast_result_errors(result, 0)[h - 1], want, 1e-9 * (fabs(want) + 1));
            checked++;
        }
        basecast_result_destroy(result);
    }
    assert_true(checked > 1500);
    table_close(&file);
}

/* Our name for a row's metric and the factor to our units, or 0 for another convention. */
static double metric_of(const table *file, int64_t row, char name[64]) {
    const char *metric = table_text(file, row, "metric");
    const char *parameters = table_text(file, row, "params");
    const char *number =
        parameter_text(parameters, strcmp(metric, "pinball") == 0 ? "tau" : "level");
    (void)snprintf(name, 64, "%s%s%s", strcmp(metric, "mean_pinball") == 0 ? "pinball" : metric,
                   number == NULL ? "" : ":", number == NULL ? "" : number);
    if (strstr(" bias owa scaled_crps skill win_rate", metric) != NULL &&
        strcmp(metric, "crps") != 0) {
        return 0;
    }
    if (strcmp(parameters, "unit=fraction") == 0) {
        return strcmp(metric, "wape") == 0 ? 100 : 0;
    }
    return strcmp(parameters, "range=0..1") == 0 ? 200 : 1;
}

TEST(metrics_agree_on_arrays_and_in_the_harness) {
    static const double probabilities[] = {0.025, 0.1, 0.5, 0.9, 0.975};
    table file = table_open("reference/metrics.csv");
    table inputs = table_open("reference/metric_inputs.csv");
    int64_t checked = 0;
    for (int64_t row = 0; row < file.rows; row++) {
        char metric[64];
        const double factor = metric_of(&file, row, metric);
        const double theirs = table_number(&file, row, "value");
        const int has_zeros = table_is(&file, row, "series", "intermittent");
        /* Peers leave a 0/0 in sMAPE undefined, and give Theil's U of zeros a value. */
        if (factor == 0 || isnan(theirs) || (has_zeros && strcmp(metric, "theil_u") == 0)) {
            continue;
        }
        /* R skips a 0/0 in a percentage, where we leave the score undefined. */
        const int is_percentage = strcmp(metric, "mape") == 0 || strcmp(metric, "mpe") == 0;
        const double want = has_zeros && is_percentage ? NAN : factor * theirs;
        double values[LONGEST_REFERENCE_SERIES];
        const int64_t length = reference_series(table_text(&file, row, "series"), values);
        const int64_t train = (int64_t)table_number(&file, row, "n_train");
        const int64_t period = (int64_t)table_number(&file, row, "period");
        const int64_t count = length - train;
        double rows[5 * 24];
        for (int64_t i = 0; i < inputs.rows; i++) {
            static const char *const columns[] = {"lo95", "lo80", "point", "hi80", "hi95"};
            for (int q = 0;
                 q < 5 && table_is(&inputs, i, "series", table_text(&file, row, "series")) &&
                 table_is(&inputs, i, "method", table_text(&file, row, "method"));
                 q++) {
                rows[q * count + (int64_t)table_number(&inputs, i, "h") - 1] =
                    table_number(&inputs, i, columns[q]);
            }
        }
        const char *colon = strchr(metric, ':');
        const double number = colon == NULL ? 0.5 : strtod(colon + 1, NULL);
        int64_t first =
            strcmp(metric, "pinball") == 0 || strcmp(metric, "crps") == 0 ? 0 : number == 80;
        while (number < 1 && (colon != NULL || table_is(&file, row, "metric", metric)) &&
               strcmp(metric, "crps") != 0 && probabilities[first] != number) {
            first++;
        }
        const basecast_score_options options = {.size = sizeof options,
                                                .history = values,
                                                .history_length = train,
                                                .period = period,
                                                .upper = rows + (4 - first) * count,
                                                .probabilities = probabilities,
                                                .probability_count = 5};
        double score = 0;
        assert_ok(basecast_score(metric, values + train, rows + first * count, count, &options,
                                 &score, ERR));
        assert_close_or_nan(score, want, 1e-9);
        const char *method = table_is(&file, row, "method", "mean")
                                 ? "expanding_mean"
                                 : table_text(&file, row, "method");
        assert_close_or_nan(first_score(values, length,
                                        OPTIONS(.methods = method, .metrics = metric, .test = count,
                                                .horizon = count, .period = period,
                                                .quantiles = probabilities, .quantile_count = 5)),
                            want, 1e-9);
        checked++;
    }
    assert_true(checked > 140);
    table_close(&file);
    table_close(&inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simple_suite_gives_the_published_sweep),
        cmocka_unit_test(forecasts_and_intervals_agree),
        cmocka_unit_test(walk_forward_errors_agree),
        cmocka_unit_test(metrics_agree_on_arrays_and_in_the_harness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
