/* Small inputs of kinds that forecasting libraries get wrong. */
#include "support/runs.h"

/* Through a forecast and through a stream, on every instruction set. */
static void expect(const char *method, const double *values, int64_t length, const double *want,
                   int64_t steps) {
    FOR_EACH_INSTRUCTION_SET(host) {
        const basecast_options *options =
            OPTIONS(.methods = method, .horizon = steps, .host = &host);
        basecast_result *result = forecasted(values, length, options);
        basecast_forecaster *stream = fitted(method, NULL, 0, options);
        double points[8];
        for (int64_t t = 0; t < length; t++) {
            assert_ok(basecast_forecaster_step(stream, values[t], points, ERR));
        }
        assert_near(points[0], want[0], 0);
        assert_ok(basecast_forecaster_predict(stream, steps, points, ERR));
        assert_same(points, want, steps);
        assert_same(basecast_result_forecasts(result, 0), want, steps);
        basecast_result_destroy(result);
        basecast_forecaster_destroy(stream);
    }
}

/* The standard errors, read from the bound that lies one of them above the forecast. */
static void expect_errors(const char *method, const double *values, int64_t length,
                          const double *want, int64_t steps) {
    basecast_result *result =
        forecasted(values, length,
                   OPTIONS(.methods = method, .horizon = steps,
                           .quantiles = (double[]){0.8413447460685429}, .quantile_count = 1));
    for (int64_t s = 0; s < steps; s++) {
        assert_near(basecast_result_quantile(result, 0, 0)[s] -
                        basecast_result_forecasts(result, 0)[s],
                    want[s], 1e-6);
    }
    basecast_result_destroy(result);
}

static double score_of(const char *metric, const double *actual, int64_t count,
                       const double *forecast) {
    double score = 0;
    assert_ok(basecast_score(metric, actual, forecast, count, NULL, &score, ERR));
    return score;
}

TEST(a_lag_keeps_its_phase) {
    expect("lag:4", SERIES(11, 22, 33, 44, 12, 23, 34, 45, 13, 24), SERIES(34, 45, 13, 24, 34, 45));
    expect("lag:3", SERIES(10, 20, 30, 10, NAN, 30, 10), SERIES(20, 30, 10));
}

TEST(holes_leave_time_running) {
    expect("drift", SERIES(10, 12, NAN, 16, 18), SERIES(20, 22));
    expect("drift", SERIES(NAN, 10, 12, NAN, NAN), SERIES(18, 20));
    expect("naive", SERIES(4, 6, 9, NAN), SERIES(9));
    expect("rolling_mean:3", SERIES(2, NAN, 4), SERIES(3));
    expect("rolling_mean:3", SERIES(2, NAN, 4, 5, 6), SERIES(5));
    expect("rolling_mean:2", SERIES(2, 8, NAN, NAN, NAN), SERIES(8));
    expect("rolling_median:3", SERIES(5, 1, NAN, 9), SERIES(5));
}

TEST(a_spike_leaves_no_residue) {
    expect("rolling_mean:3", SERIES(1, 1, 2e16, 3, 1, 2, 3, 4, 5, 6), SERIES(5));
    expect("rolling_mean:3", SERIES(2000000001, 2000000003, 2000000005), SERIES(2000000003));
    static double values[3000];
    values[700] = 1e300;
    values[701] = 0.1;
    expect("rolling_mean:2298", values, COUNT(values), SERIES(0));
    expect("seasonal_mean:7:328", values, COUNT(values), SERIES(0, 0, 0, 0, 0, 0, 0));
}

TEST(a_constant_needs_no_history) {
    expect("constant:-1.5e2", SERIES(7), SERIES(-150, -150));
}

TEST(auto_stops_at_zero_unless_it_has_seen_a_negative_value) {
    double values[40];
    for (int is_negative = 0; is_negative < 2; is_negative++) {
        for (int t = 0; t < 40; t++) {
            values[t] = 39 - t - is_negative;
        }
        basecast_result *result = forecasted(values, 40, OPTIONS(.horizon = 5));
        assert_near(basecast_result_forecasts(result, 0)[4], is_negative ? -6 : 0, 1e-3);
        basecast_result_destroy(result);
    }
}

TEST(a_number_in_a_name_may_have_a_sign_a_point_and_an_exponent) {
    expect("constant:25e-1", SERIES(1), SERIES(2.5));
    expect("constant:-1.25E+2", SERIES(1), SERIES(-125));
    expect("constant:+.5e-300", SERIES(1), SERIES(5e-301));
    expect("constant:7.", SERIES(1), SERIES(7));
}

TEST(a_stream_scores_only_the_points_that_it_forecast) {
    basecast_forecaster *stream = fitted("lag:3", NULL, 0, OPTIONS(.metrics = "mae"));
    assert_ok(basecast_forecaster_update(stream, SERIES(1, NAN, 4, 8, 16, 32, NAN), ERR));
    double score = 0;
    int64_t count = 0;
    assert_ok(basecast_forecaster_score(stream, "mae", &score, &count, ERR));
    assert_int_equal(count, 2);
    assert_near(score, (7 + 28) / 2.0, 0);
    basecast_forecaster_destroy(stream);
}

TEST(a_series_shorter_than_its_season_is_too_short) {
    basecast_result *result = forecasted(SERIES(7, 8, 9), OPTIONS(.methods = "lag:5,naive"));
    assert_fails(basecast_result_explain(result, 0, 0, ERR), BASECAST_TOO_SHORT,
                 "lag:5 needs 5 points");
    assert_int_equal(basecast_reason(basecast_result_forecasts(result, 0)[0]), BASECAST_TOO_SHORT);
    assert_ok(basecast_result_explain(result, 0, 1, ERR));
    basecast_result_destroy(result);
}

TEST(intervals_widen_by_their_formulas) {
    expect_errors("lag:3", SERIES(10, 20, 30, 12, 18, 32, 14),
                  SERIES(2, 2, 2, sqrt(8), sqrt(8), sqrt(8), sqrt(12)));
    expect_errors("drift", SERIES(2, 5, 4, 9, 10), SERIES(2.886751, 4.472136, 5.916080));
    /* Growth 2; changes 4 over one step, 1 over two and 3 over one leave 4 + 9 / 2 + 1. */
    expect_errors("drift", SERIES(0, 4, NAN, 5, 8, NAN), SERIES(sqrt(9.5 / 2 * 2 * (1 + 2.0 / 4))));
}

TEST(an_interval_with_no_residuals_is_undefined) {
    basecast_result *result =
        forecasted(SERIES(5, 9, 2, 7), OPTIONS(.methods = "lag:4", .horizon = 4,
                                               .levels = (double[]){95}, .level_count = 1));
    assert_same(basecast_result_forecasts(result, 0), ((double[]){5, 9, 2, 7}), 4);
    assert_int_equal(basecast_reason(basecast_result_bound(result, 0, 0, 0)[3]),
                     BASECAST_TOO_FEW_POINTS);
    basecast_result_destroy(result);
}

TEST(origins_go_back_from_the_last) {
    basecast_result *result = evaluated(SERIES(1, 2, 4, 8, 16, 32, 64, 128),
                                        OPTIONS(.methods = "naive", .test = 6, .horizon = 2,
                                                .step = 2, .keep = BASECAST_KEEP_ERRORS));
    assert_same(basecast_result_errors(result, 0), ((double[]){2, 6, 8, 24, 32, 96}), 6);
    assert_int_equal(basecast_result_counts(result)[0], 6);
    basecast_result_destroy(result);
}

TEST(the_default_plan_holds_back_whole_periods) {
    const int64_t cases[][4] = {/* length, period, horizon, test */
                                {100, 1, 1, 20}, {101, 1, 1, 21}, {144, 12, 1, 36},
                                {20, 12, 1, 10}, {20, 1, 15, 15}, {2, 1, 1, 1}};
    for (int64_t i = 0; i < COUNT(cases); i++) {
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_plan_origins(
            cases[i][0], OPTIONS(.period = cases[i][1], .horizon = cases[i][2]), &plan, ERR));
        assert_int_equal(plan.test, cases[i][3]);
        assert_int_equal(plan.first_origin, cases[i][0] - cases[i][3]);
    }
    basecast_plan plan = {.size = sizeof plan};
    assert_ok(basecast_plan_origins(1000, OPTIONS(.test = 100, .gap = 2, .horizon = 3, .step = 2),
                                    &plan, ERR));
    assert_same(&plan, (&(basecast_plan){sizeof plan, 100, 901, 48, 2, 2, 3, 11, 5}), 1);
}

TEST(the_default_refit_follows_the_growth_of_the_history) {
    const int64_t cases[][5] = {/* length, test, window, refit, fits */
                                {84, 24, 0, 1, 24},          {748, 168, 0, 13, 13},
                                {1913, 385, 0, 46, 9},       {1913, 385, 100, 13, 30},
                                {1000, 960, 0, 30, 32},      {1000, 3, 0, 3, 1},
                                {1000000, 10000, 0, 2878, 4}};
    for (int64_t i = 0; i < COUNT(cases); i++) {
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_plan_origins(
            cases[i][0], OPTIONS(.test = cases[i][1], .window = cases[i][2]), &plan, ERR));
        assert_int_equal(plan.refit, cases[i][3]);
        assert_int_equal(plan.fit_count, cases[i][4]);
    }
}

TEST(a_scale_comes_from_the_past_alone) {
    assert_near(first_score(SERIES(1, 2, 3, 4, 6),
                            OPTIONS(.methods = "naive", .test = 1, .metrics = "mase")),
                2, 0);
    const basecast_options *two = OPTIONS(.methods = "naive", .test = 2, .metrics = "mase");
    assert_int_equal(basecast_reason(first_score(SERIES(5, 5, 5, 5, 6, 8), two)),
                     BASECAST_ZERO_SCALE);
    assert_int_equal(basecast_reason(first_score(SERIES(5, 6, 8), two)), BASECAST_TOO_FEW_POINTS);
}

TEST(zeros_leave_percentages_undefined) {
    assert_near(score_of("smape", SERIES(0, 10), (double[]){0, 30}), 50, 1e-13);
    assert_int_equal(basecast_reason(score_of("mape", SERIES(0, 10, 20), (double[]){3, 8, 25})),
                     BASECAST_ZERO_ACTUAL);
    assert_int_equal(basecast_reason(score_of("mpe", SERIES(0, 10), (double[]){0, 8})),
                     BASECAST_ZERO_ACTUAL);
    assert_near(score_of("wape", SERIES(0, 10, 20), (double[]){3, 8, 25}), 100.0 / 3, 1e-13);
    assert_int_equal(basecast_reason(score_of("r2", SERIES(0.1, 0.1, 0.1), (double[]){3, 8, 25})),
                     BASECAST_ZERO_SCALE);
}

TEST(a_forecast_that_is_left_out_is_a_failure) {
    static const char *const metrics[] = {"me",    "mae",  "rmse", "mdae",    "mape",
                                          "smape", "wape", "r2",   "theil_u", "pinball:0.5"};
    for (int64_t i = 0; i < COUNT(metrics); i++) {
        double score = 0;
        assert_fails(basecast_score(metrics[i], (double[]){10, 20}, (double[]){NAN, 5}, 2, NULL,
                                    &score, ERR),
                     BASECAST_FAILED, "value 1 of forecast is missing");
        assert_fails(basecast_score(metrics[i], (double[]){10, INFINITY}, (double[]){4, 5}, 2, NULL,
                                    &score, ERR),
                     BASECAST_INFINITE, "value 2 of actual");
    }
}

TEST(a_forecast_with_no_number_in_it_has_a_reason) {
    basecast_result *result = forecasted(SERIES(NAN, 1, NAN), OPTIONS(.methods = "trend,naive"));
    assert_fails(basecast_result_explain(result, 0, 0, ERR), BASECAST_TOO_SHORT, "trend");
    assert_ok(basecast_result_explain(result, 0, 1, ERR));
    basecast_result_destroy(result);
}

TEST(infinity_is_refused_with_its_position) {
    const double values[] = {1, INFINITY, 2, 4, 6};
    for (int64_t i = 0; i < every_method_count; i++) {
        basecast_result *result = NULL;
        const basecast_options *options = OPTIONS(.methods = every_method[i]);
        assert_fails(basecast_evaluate(values, 5, options, &result, ERR), BASECAST_INFINITE,
                     "value 2");
        assert_fails(basecast_forecast(values, 5, options, &result, ERR), BASECAST_INFINITE,
                     "value 2");
        assert_null(result);
    }
}

TEST(ties_go_to_the_first_and_undefined_scores_come_last) {
    basecast_result *result =
        evaluated(SERIES(1, 2, 3, 4, 5, 6),
                  OPTIONS(.methods = "lag:9,lag:2,rolling_mean:1,naive,drift", .test = 3));
    int32_t order[5];
    assert_ok(basecast_result_rank(result, 0, order, 5, ERR));
    assert_same(order, ((int32_t[]){4, 2, 3, 1, 0}), 5);
    basecast_result_destroy(result);
    result = evaluated(SERIES(1, 2, 3, 4, 5, 6), OPTIONS(.methods = "constant:99,constant:0,naive",
                                                         .metrics = "r2", .test = 3));
    assert_ok(basecast_result_rank(result, 0, order, 3, ERR));
    assert_same(order, ((int32_t[]){2, 1, 0}), 3);
    basecast_result_destroy(result);
}

TEST(the_honest_pick_does_not_see_the_test_span) {
    basecast_result *result =
        evaluated(SERIES(1, 9, 1, 9, 1, 9, 1, 9, 10, 11, 12, 13),
                  OPTIONS(.methods = "naive,lag:2", .test = 4, .keep = BASECAST_KEEP_PICKS));
    int32_t order[2];
    assert_ok(basecast_result_rank(result, 0, order, 2, ERR));
    assert_int_equal(order[0], 0);
    assert_int_equal(basecast_result_picks(result)[0], 1);
    basecast_result_destroy(result);
    result = evaluated(SERIES(1, 9), OPTIONS(.methods = "naive", .keep = BASECAST_KEEP_PICKS));
    assert_int_equal(basecast_result_picks(result)[0], -1);
    basecast_result_destroy(result);
}

TEST(there_is_a_pick_where_the_earlier_points_give_no_scale) {
    basecast_result *result =
        evaluated(SERIES(1, 2, 3, 4, 5, 6, 7, 8, 9),
                  OPTIONS(.methods = "naive,drift", .metrics = "mase", .period = 4, .test = 3,
                          .keep = BASECAST_KEEP_PICKS));
    assert_int_equal(basecast_result_picks(result)[0], 1);
    int32_t order[3];
    assert_fails(basecast_result_rank(result, 0, order, 3, ERR), BASECAST_INVALID_ARGUMENT,
                 "number of methods, 2");
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lag_keeps_its_phase),
        cmocka_unit_test(holes_leave_time_running),
        cmocka_unit_test(a_spike_leaves_no_residue),
        cmocka_unit_test(a_constant_needs_no_history),
        cmocka_unit_test(auto_stops_at_zero_unless_it_has_seen_a_negative_value),
        cmocka_unit_test(a_number_in_a_name_may_have_a_sign_a_point_and_an_exponent),
        cmocka_unit_test(a_stream_scores_only_the_points_that_it_forecast),
        cmocka_unit_test(a_series_shorter_than_its_season_is_too_short),
        cmocka_unit_test(intervals_widen_by_their_formulas),
        cmocka_unit_test(an_interval_with_no_residuals_is_undefined),
        cmocka_unit_test(origins_go_back_from_the_last),
        cmocka_unit_test(the_default_plan_holds_back_whole_periods),
        cmocka_unit_test(the_default_refit_follows_the_growth_of_the_history),

        cmocka_unit_test(a_scale_comes_from_the_past_alone),
        cmocka_unit_test(zeros_leave_percentages_undefined),
        cmocka_unit_test(a_forecast_that_is_left_out_is_a_failure),
        cmocka_unit_test(a_forecast_with_no_number_in_it_has_a_reason),
        cmocka_unit_test(infinity_is_refused_with_its_position),
        cmocka_unit_test(ties_go_to_the_first_and_undefined_scores_come_last),
        cmocka_unit_test(the_honest_pick_does_not_see_the_test_span),
        cmocka_unit_test(there_is_a_pick_where_the_earlier_points_give_no_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
