/* The median methods through the public interface. */
#include "support/check.h"

#include <float.h>

static double forecast_of(const char *method, const double *values, int64_t length) {
    const basecast_options options = {.size = sizeof options, .methods = method};
    basecast_result *result = NULL;
    assert_ok(basecast_forecast(values, length, &options, &result, ERR));
    const double batch = basecast_result_forecasts(result, 0)[0];
    basecast_result_destroy(result);

    basecast_forecaster *forecaster = NULL;
    double streamed = NAN;
    assert_ok(basecast_forecaster_create(method, NULL, &forecaster, ERR));
    for (int64_t i = 0; i < length; i++) {
        assert_ok(basecast_forecaster_step(forecaster, values[i], &streamed, ERR));
    }
    basecast_forecaster_destroy(forecaster);
    assert_near(streamed, batch, 0);
    return batch;
}

#define assert_forecast(method, want, ...)                                                         \
    assert_near(forecast_of((method), (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__}))),  \
                (want), 0)

TEST(medians_of_small_series) {
    assert_forecast("rolling_median:3", 4, 100, 9, 1, 4);
    assert_forecast("rolling_median:4", 6.5, 100, 9, 1, 4);
    assert_forecast("expanding_median", 6.5, 100, 9, 1, 4);
    assert_forecast("seasonal_median:2:3", 20, 1, 10, 2, 90, 3, 20, 4);
}

TEST(a_window_uses_the_values_that_are_present) {
    assert_forecast("rolling_median:3", 5, 5, 1, NAN, 9);
    assert_forecast("expanding_median", 5, NAN, 5, 1, NAN, 9);
}

TEST(an_empty_window_repeats_the_latest_value_of_its_phase) {
    assert_forecast("rolling_median:3", 7, 1, 2, 7, NAN, NAN, NAN, NAN);
    assert_forecast("seasonal_median:2:2", 3, 1, 10, 3, 20, NAN, 30, NAN, 40);
}

TEST(a_midpoint_neither_overflows_nor_vanishes) {
    assert_forecast("rolling_median:2", DBL_MAX, DBL_MAX, DBL_MAX);
    assert_forecast("expanding_median", 0, DBL_MAX, -DBL_MAX);
    assert_forecast("rolling_median:2", DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_TRUE_MIN);
}

static basecast_forecaster *reloaded(basecast_forecaster *forecaster,
                                     const basecast_options *options) {
    int64_t length = 0;
    assert_ok(basecast_forecaster_save(forecaster, NULL, 0, &length, ERR));
    void *bytes = malloc((size_t)length);
    assert_ok(basecast_forecaster_save(forecaster, bytes, length, &length, ERR));
    basecast_forecaster_destroy(forecaster);
    assert_ok(basecast_forecaster_load(bytes, length, options, &forecaster, ERR));
    free(bytes);
    return forecaster;
}

/* The stream is saved and loaded now and then on its way. */
static void check_against_stream(const basecast_result *result, int64_t method,
                                 const basecast_options *options, const double *values,
                                 uint64_t *seed) {
    const basecast_options streaming = {.size = sizeof streaming, .host = options->host};
    basecast_plan plan = {.size = sizeof plan};
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_result_plan(result, 0, &plan, ERR));
    assert_ok(basecast_result_explain(result, 0, method, ERR));
    assert_ok(basecast_forecaster_create(basecast_result_method_name(result, method), &streaming,
                                         &forecaster, ERR));
    assert_ok(basecast_forecaster_fit(forecaster, values, plan.first_origin, ERR));
    for (int64_t i = 0; i < plan.origin_count; i++) {
        double points[3];
        assert_ok(basecast_forecaster_predict(forecaster, plan.horizon, points, ERR));
        assert_memory_equal(points, basecast_result_forecasts(result, method) + i * plan.horizon,
                            (size_t)plan.horizon * sizeof(double));
        assert_ok(basecast_forecaster_update(forecaster, values + plan.first_origin + i, 1, ERR));
        if (random_between(seed, 0, plan.origin_count / 2) == 0) {
            forecaster = reloaded(forecaster, &streaming);
        }
    }
    basecast_forecaster_destroy(forecaster);
}

TEST(a_walk_and_a_stream_give_the_same_bits) {
    enum { HISTORY = 17000, LONGEST_TEST = 9000 };
    static double values[HISTORY + LONGEST_TEST];
    const int64_t tests[] = {3, 28, 300, LONGEST_TEST};
    const double missing[] = {0, 0.01, 0.3, 0.9};
    uint64_t seed = 1;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t round = 0; round < 2 * COUNT(tests); round++) {
            const basecast_options options = {
                .size = sizeof options,
                .methods = "rolling_median:1..9,rolling_median:23..26,rolling_median:224..225,"
                           "rolling_median:16382..16383,seasonal_median:7:4,seasonal_median:5:31,"
                           "rolling_median:1001,seasonal_median:24:300,expanding_median",
                .test = tests[round / 2],
                .horizon = random_between(&seed, 1, 3),
                .keep = BASECAST_KEEP_FORECASTS,
                .host = &host};
            basecast_result *result = NULL;
            random_series(&seed, values, COUNT(values), missing[round % 2 * (1 + round % 3)]);
            values[HISTORY + 1] = 1;
            assert_ok(basecast_evaluate(values, HISTORY + options.test, &options, &result, ERR));
            for (int64_t m = 0; m < basecast_result_method_count(result); m++) {
                check_against_stream(result, m, &options, values, &seed);
            }
            basecast_result_destroy(result);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_of_small_series),
        cmocka_unit_test(a_window_uses_the_values_that_are_present),
        cmocka_unit_test(an_empty_window_repeats_the_latest_value_of_its_phase),
        cmocka_unit_test(a_midpoint_neither_overflows_nor_vanishes),
        cmocka_unit_test(a_walk_and_a_stream_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
