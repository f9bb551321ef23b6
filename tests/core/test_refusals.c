/* Bad input and input past a limit get an error that names the cause. */
#include "support/runs.h"

static const double values[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};

static void refuse(const basecast_options *options, basecast_status status, const char *words) {
    basecast_result *result = (basecast_result *)&result;
    assert_fails(basecast_evaluate(values, COUNT(values), options, &result, ERR), status, words);
    assert_null(result);
    assert_int_equal(basecast_evaluate(values, COUNT(values), options, &result, NULL), status);
}

static void refuse_invalid(const basecast_options *options, const char *words) {
    refuse(options, BASECAST_INVALID_ARGUMENT, words);
}

TEST(bad_series_are_refused) {
    basecast_result *result = NULL;
    assert_fails(basecast_evaluate(NULL, 5, NULL, &result, ERR), BASECAST_INVALID_ARGUMENT,
                 "values is NULL");
    assert_fails(basecast_evaluate(values, 5, NULL, NULL, ERR), BASECAST_INVALID_ARGUMENT,
                 "result is NULL");
    assert_fails(basecast_evaluate(values, -1, NULL, &result, ERR), BASECAST_INVALID_ARGUMENT,
                 "length is negative");
    assert_fails(basecast_evaluate(NULL, 0, NULL, &result, ERR), BASECAST_EMPTY, "empty");
    assert_fails(basecast_forecast(SERIES(NAN, NAN), NULL, &result, ERR), BASECAST_EMPTY,
                 "missing");
    assert_fails(basecast_evaluate(values, 1, NULL, &result, ERR), BASECAST_TOO_SHORT, "1 point,");
    assert_fails(basecast_evaluate(values, INT64_MAX, NULL, &result, ERR), BASECAST_OVER_LIMIT,
                 "points");
    assert_fails(basecast_evaluate_panel(values, (int64_t[]){0, 6, 4}, 2, NULL, &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "offsets[2]");
    assert_fails(basecast_evaluate_panel(values, NULL, 2, NULL, &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "offsets is NULL");
    assert_fails(basecast_evaluate_panel(values, (int64_t[]){0}, INT64_MAX, NULL, &result, ERR),
                 BASECAST_OVER_LIMIT, "series");
    assert_fails(basecast_compare(values, 10, NULL, &result, ERR), BASECAST_INVALID_ARGUMENT,
                 "at least one model");
}

TEST(bad_options_are_refused) {
    refuse(OPTIONS(.test = 10), BASECAST_TOO_SHORT, "a test of 10");
    refuse_invalid(OPTIONS(.test = 2, .horizon = 2, .gap = 1), "less than gap + horizon");
    refuse_invalid(OPTIONS(.step = -1), "step is -1");
    refuse_invalid(OPTIONS(.tests = (int64_t[]){-1}), "tests[0]");
    refuse_invalid(OPTIONS(.level_count = 1), "levels is NULL");
    refuse_invalid(OPTIONS(.levels = (double[]){0.95}, .level_count = 1), "percentage");
    refuse_invalid(OPTIONS(.quantiles = (double[]){NAN}, .quantile_count = 1), "between 0 and 1");
    refuse_invalid(OPTIONS(.keep = 64), "keep");
    refuse_invalid(OPTIONS(.loss = 3), "loss");
    refuse_invalid(OPTIONS(.intervals = 2), "intervals");
    refuse_invalid(OPTIONS(.significance = 5), "significance");
    refuse_invalid(&(basecast_options){0}, "size is 0");
    refuse_invalid(
        OPTIONS(.host = &(basecast_host){.size = sizeof(basecast_host), .instruction_set = -1}),
        "instruction_set");
}

TEST(bad_names_are_refused) {
    refuse(OPTIONS(.methods = "naive,arima"), BASECAST_UNKNOWN_NAME, "\"arima\"");
    refuse(OPTIONS(.methods = "rolling"), BASECAST_UNKNOWN_NAME, "\"rolling\"");
    refuse(OPTIONS(.metrics = "rmse,accuracy"), BASECAST_UNKNOWN_NAME, "\"accuracy\"");
    refuse_invalid(OPTIONS(.methods = ""), "no method");
    refuse_invalid(OPTIONS(.methods = "rolling_mean"), "write it as rolling_mean:W");
    refuse_invalid(OPTIONS(.methods = "naive:2"), "write it as naive");
    refuse_invalid(OPTIONS(.methods = "rolling_mean:0"), "W must be a whole number");
    refuse_invalid(OPTIONS(.methods = "rolling_mean:2.5"), "W must be a whole number");
    refuse_invalid(OPTIONS(.methods = "lag:1.."), "P must be a whole number");
    refuse_invalid(OPTIONS(.methods = "lag:5..2"), "ends before it starts");
    refuse_invalid(OPTIONS(.methods = "ewma:1.5"), "A must be a weight");
    refuse_invalid(OPTIONS(.methods = "constant:1e999"), "finite");
    refuse_invalid(OPTIONS(.methods = "constant:nan"), "finite");
    refuse_invalid(OPTIONS(.metrics = "rmse:2"), "takes no number");
    refuse_invalid(OPTIONS(.metrics = "coverage:x"), "a number must follow");
    refuse_invalid(OPTIONS(.metrics = "pinball:90"), "between 0 and 1");
}

TEST(what_would_overrun_a_buffer_is_refused) {
    char name[300] = "pinball:0.";
    memset(name + strlen(name), '1', 200);
    refuse_invalid(OPTIONS(.metrics = name), "a number must follow");
    const basecast_model model = {.size = sizeof model, .name = name};
    refuse(OPTIONS(MODELS(&model)), BASECAST_OVER_LIMIT, "over 127 bytes");
    refuse_invalid(OPTIONS(MODELS(NULL)), "model 1 is NULL");
    basecast_forecaster *stream = NULL;
    assert_fails(basecast_forecaster_create(name, NULL, &stream, ERR), BASECAST_OVER_LIMIT,
                 "over 127 bytes");

    static double room[1001];
    assert_fails(
        basecast_forecaster_create(
            "naive", OPTIONS(.memory = (char *)room + 1, .memory_size = 8000), &stream, ERR),
        BASECAST_INVALID_ARGUMENT, "not aligned");
    stream = fitted("naive", values, COUNT(values), NULL);
    assert_fails(basecast_forecaster_quantiles(stream, 1, room, COUNT(room), room, ERR),
                 BASECAST_OVER_LIMIT, "from 1 to 1000");
    basecast_forecaster_destroy(stream);
    const basecast_score_options options = {
        .size = sizeof options, .probabilities = room, .probability_count = COUNT(room)};
    assert_fails(basecast_score("crps", values, room, 1, &options, room, ERR), BASECAST_OVER_LIMIT,
                 "1000 probabilities");
}

TEST(limits_are_refused_before_any_work) {
    char name[200];
    memset(name, 'a', sizeof name);
    name[sizeof name - 1] = '\0';
    double levels[300];
    for (int i = 0; i < 300; i++) {
        levels[i] = 1 + i / 4.0;
    }
    const basecast_options *const cases[] = {
        OPTIONS(.methods = "rolling_mean:100000001"),
        OPTIONS(.methods = "rolling_mean:99999999999999999999999"),
        OPTIONS(.methods = "seasonal_mean:100000:100000"),
        OPTIONS(.methods = "lag:1..4097"),
        OPTIONS(.methods = "lag:1..100000000"),
        OPTIONS(.methods = "lag:1..4000,lag:1..4000,lag:1..4000,lag:1..4000,lag:1..4000"),
        OPTIONS(.methods = name),
        OPTIONS(.methods = "rolling_mean:2", .metrics = "winkler", .horizon = 10001),
        OPTIONS(.metrics = "coverage", .levels = levels, .level_count = 300),
        OPTIONS(.horizon = 1000001),
        OPTIONS(.horizon = INT64_MAX, .gap = INT64_MAX),
        OPTIONS(.horizon = 600000, .gap = 600000),
        OPTIONS(.window = 100000001),
        OPTIONS(.period = INT64_MAX),
        OPTIONS(.test = INT64_MAX),
        OPTIONS(.threads = 1025),
        OPTIONS(.level_count = 1001),
        OPTIONS(.model_count = 4097)};
    for (int64_t i = 0; i < COUNT(cases); i++) {
        refuse(cases[i], BASECAST_OVER_LIMIT, "");
    }
    /* At the limit, a method that the series cannot feed costs nothing. */
    basecast_result *result = evaluated(
        values, 10,
        OPTIONS(.methods = "rolling_median:100000000,expanding_median", .window = 100000000));
    assert_same(basecast_result_statuses(result), ((uint8_t[]){BASECAST_TOO_SHORT, BASECAST_OK}),
                2);
    basecast_result_destroy(result);
}

TEST(names_are_expanded_in_order_and_once) {
    basecast_result *result = evaluated(
        values, 10,
        OPTIONS(.methods = " seasonal_mean:2..3:1..2 , ewma:.50,ewma:0.5,,seasonal_mean:3:2",
                .metrics = "mae, coverage,winkler:99.5,mae,pinball:.25,crps",
                .levels = (double[]){80, 95}, .level_count = 2));
    const char *const methods[] = {"seasonal_mean:2:1", "seasonal_mean:2:2", "seasonal_mean:3:1",
                                   "seasonal_mean:3:2", "ewma:.50"};
    const char *const metrics[] = {"mae",          "coverage:80",  "coverage:95",
                                   "winkler:99.5", "pinball:0.25", "crps"};
    for (int64_t i = 0; i < COUNT(methods); i++) {
        assert_string_equal(basecast_result_method_name(result, i), methods[i]);
    }
    for (int64_t i = 0; i < COUNT(metrics); i++) {
        assert_string_equal(basecast_result_metric_name(result, i), metrics[i]);
    }
    assert_null(basecast_result_method_name(result, COUNT(methods)));
    assert_null(basecast_result_scores(result, COUNT(metrics)));
    assert_null(basecast_result_forecasts(result, 0));
    assert_null(basecast_result_bound(result, 0, 0, 0));
    assert_fails(basecast_result_explain(result, 1, 0, ERR), BASECAST_INVALID_ARGUMENT,
                 "series is 1");
    assert_fails(basecast_result_explain(result, 0, -1, ERR), BASECAST_INVALID_ARGUMENT,
                 "method is -1");
    basecast_result_destroy(result);
    assert_null(basecast_result_statuses(NULL));
    assert_int_equal(basecast_result_series_count(NULL), 0);
}

TEST(the_catalog_lists_every_method) {
    int64_t count = 0;
    const char *summary = NULL;
    for (const char *name = NULL; (name = basecast_catalog(count, &summary)) != NULL; count++) {
        assert_true(strlen(summary) > 5);
        assert_true(count >= every_method_count ||
                    strncmp(name, every_method[count], strcspn(name, ":")) == 0);
    }
    assert_int_equal(count, every_method_count + 2);
    assert_string_equal(basecast_status_name(BASECAST_TOO_SHORT), "too_short");
    assert_string_equal(basecast_status_name(99), "unknown");
    assert_string_equal(basecast_version(), "1.1.0");
}

TEST(a_method_that_outgrows_the_training_window_says_so) {
    basecast_result *result = evaluated(values, 10, OPTIONS(.methods = "lag:4", .window = 3));
    assert_fails(basecast_result_explain(result, 0, 0, ERR), BASECAST_TOO_SHORT, "window of 3");
    basecast_result_destroy(result);
}

TEST(a_forecaster_refuses_what_it_cannot_do) {
    basecast_forecaster *stream = NULL;
    double points[3];
    assert_fails(basecast_forecaster_create("lag:1..2", NULL, &stream, ERR),
                 BASECAST_INVALID_ARGUMENT, "several");
    assert_fails(basecast_forecaster_create("simple", NULL, &stream, ERR),
                 BASECAST_INVALID_ARGUMENT, "several");
    assert_fails(basecast_forecaster_create("lag:4", OPTIONS(.window = 3), &stream, ERR),
                 BASECAST_INVALID_ARGUMENT, "window of 3");
    assert_fails(basecast_forecaster_create("naive", OPTIONS(.metrics = "mdae"), &stream, ERR),
                 BASECAST_UNSUPPORTED, "mdae");
    assert_fails(basecast_forecaster_create("naive", OPTIONS(.memory = points, .memory_size = 24),
                                            &stream, ERR),
                 BASECAST_INVALID_ARGUMENT, "memory_size is 24");
    assert_ok(basecast_forecaster_create("holt", NULL, &stream, ERR));
    assert_fails(basecast_forecaster_update(stream, values, 3, ERR), BASECAST_INVALID_ARGUMENT,
                 "fit it first");
    assert_fails(basecast_forecaster_predict(stream, 1, points, ERR), BASECAST_TOO_SHORT,
                 "not been fitted");
    assert_fails(basecast_forecaster_fit(stream, values, 0, ERR), BASECAST_TOO_SHORT, "has 0");
    basecast_forecaster_destroy(stream);

    stream = fitted("rolling_mean:3", values, 2, NULL);
    assert_fails(basecast_forecaster_predict(stream, 1, points, ERR), BASECAST_TOO_SHORT,
                 "needs 3 points");
    assert_fails(basecast_forecaster_update(stream, SERIES(1, -INFINITY), ERR), BASECAST_INFINITE,
                 "value 2");
    assert_fails(basecast_forecaster_step(stream, INFINITY, points, ERR), BASECAST_INFINITE,
                 "value 3");
    assert_ok(basecast_forecaster_step(stream, 5, points, ERR));
    assert_near(points[0], 3, 0);
    assert_fails(basecast_forecaster_predict(stream, 0, points, ERR), BASECAST_INVALID_ARGUMENT,
                 "steps is 0");
    assert_fails(basecast_forecaster_predict(stream, INT64_MAX, points, ERR), BASECAST_OVER_LIMIT,
                 "limit");
    assert_fails(basecast_forecaster_quantiles(stream, 1, SERIES(0.9), points, ERR),
                 BASECAST_UNSUPPORTED, "create it with levels");
    assert_fails(basecast_forecaster_score(stream, "rmse", points, NULL, ERR), BASECAST_UNSUPPORTED,
                 "keeps no scores");
    basecast_forecaster_destroy(stream);

    stream = fitted("rolling_mean:3", values, 10,
                    OPTIONS(.horizon = 2, .levels = (double[]){80}, .level_count = 1));
    assert_ok(basecast_forecaster_quantiles(stream, 2, SERIES(0.9), points, ERR));
    assert_fails(basecast_forecaster_quantiles(stream, 3, SERIES(0.9), points, ERR),
                 BASECAST_UNSUPPORTED, "at least 3");
    assert_ok(basecast_forecaster_fit(stream, SERIES(NAN, NAN, NAN), ERR));
    assert_fails(basecast_forecaster_predict(stream, 1, points, ERR), BASECAST_TOO_SHORT,
                 "no forecast");
    basecast_forecaster_destroy(stream);
}

TEST(a_score_refuses_what_it_lacks) {
    double score = 0;
    assert_fails(basecast_score("rmse", NULL, values, 3, NULL, &score, ERR),
                 BASECAST_INVALID_ARGUMENT, "actual is NULL");
    assert_fails(basecast_score("rmse", values, values, 0, NULL, &score, ERR), BASECAST_EMPTY,
                 "no observed");
    assert_fails(basecast_score("rmse", values, values, -1, NULL, &score, ERR),
                 BASECAST_INVALID_ARGUMENT, "negative");
    assert_fails(basecast_score("rmse", values, values, INT64_MAX, NULL, &score, ERR),
                 BASECAST_OVER_LIMIT, "limit");
    assert_fails(basecast_score("mase", values, values, 3, NULL, &score, ERR),
                 BASECAST_INVALID_ARGUMENT, "history");
    assert_fails(basecast_score("crps", values, values, 3, NULL, &score, ERR),
                 BASECAST_INVALID_ARGUMENT, "probabilities");
    assert_fails(basecast_score("coverage", values, values, 3, NULL, &score, ERR),
                 BASECAST_INVALID_ARGUMENT, "upper");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_series_are_refused),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(what_would_overrun_a_buffer_is_refused),
        cmocka_unit_test(limits_are_refused_before_any_work),
        cmocka_unit_test(names_are_expanded_in_order_and_once),
        cmocka_unit_test(the_catalog_lists_every_method),
        cmocka_unit_test(a_method_that_outgrows_the_training_window_says_so),
        cmocka_unit_test(a_forecaster_refuses_what_it_cannot_do),
        cmocka_unit_test(a_score_refuses_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
