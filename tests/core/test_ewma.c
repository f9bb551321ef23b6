/* ewma and seasonal_ewma. */
#include "support/check.h"
#include "support/fitted.h"

#include <float.h>

/* The forecast for time `target` from the first n values. */
static double twin(const double *y, int64_t n, int64_t period, double alpha, int64_t target) {
    double level = NAN;
    for (int64_t t = target % period; t < n; t += period) {
        if (!isnan(y[t])) {
            level = isnan(level) ? y[t] : alpha * y[t] + (1 - alpha) * level;
        }
    }
    return level;
}

TEST(every_origin_matches_the_twin) {
    enum { LENGTH = 400, TEST_SPAN = 340, HORIZON = 7 };
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        double y[LENGTH];
        random_series(&seed, y, LENGTH, round % 2 ? 0.2 : 0);
        for (int t = 40; t < 45; t++) {
            y[t] = t;
        }
        const int64_t period = round % 3 ? 1 : 5;
        const basecast_options options = {.size = sizeof options,
                                          .methods =
                                              period > 1 ? "seasonal_ewma:5:0.3" : "ewma:0.3",
                                          .test = TEST_SPAN,
                                          .horizon = HORIZON,
                                          .keep = BASECAST_KEEP_FORECASTS};
        basecast_result *result = NULL;
        assert_ok(basecast_evaluate(y, LENGTH, &options, &result, ERR));
        const double *forecasts = basecast_result_forecasts(result, 0);
        basecast_forecaster *stream = fitted_on(NULL, options.methods, 1, y, LENGTH - TEST_SPAN);
        for (int64_t origin = LENGTH - TEST_SPAN; origin <= LENGTH - HORIZON; origin++) {
            for (int s = 0; s < HORIZON; s++) {
                assert_near(*forecasts++, twin(y, origin, period, 0.3, origin + s), 1e-12);
            }
            double next = 0;
            assert_ok(basecast_forecaster_step(stream, y[origin], &next, ERR));
            assert_near(next, twin(y, origin + 1, period, 0.3, origin + 1), 1e-12);
        }
        basecast_forecaster_destroy(stream);
        basecast_result_destroy(result);
    }
}

TEST(a_length_that_is_no_multiple_of_the_period) {
    double points[2];
    forecast_into("seasonal_ewma:2:0.5", 1, (double[]){10, 100, 20, 200, 30}, 5, 2, points);
    assert_true(points[0] == 150 && points[1] == 22.5);
}

TEST(extreme_weights_leave_no_residue_and_a_constant_stays) {
    assert_true(next_forecast("ewma:1", (double[]){1, 2e16, 3}, 3) == 3);
    assert_true(next_forecast("ewma:0", (double[]){NAN, 1, 2e16, 3}, 4) == 1);
    assert_true(next_forecast("ewma:0.3", (double[]){0.7, 0.7, NAN, 0.7}, 4) == 0.7);
    assert_true(next_forecast("ewma:0.5", (double[]){-DBL_MAX, DBL_MAX}, 2) == 0);
}

TEST(a_level_that_fades_reaches_zero) {
    static const double y[10000] = {1};
    assert_true(next_forecast("ewma:0.1", y, COUNT(y)) == 0);
}

TEST(the_interval_counts_observed_values_at_any_magnitude) {
    const double units[] = {1, 1e300, 1e-300};
    for (int64_t i = 0; i < COUNT(units); i++) {
        const double u = units[i];
        const double y[] = {2 * u, 6 * u, NAN, 1 * u}; /* errors 0, 4 and -3 */
        double upper[3];
        basecast_forecaster *forecaster = fitted_on(NULL, "ewma:0.5", 1, y, 4);
        assert_ok(basecast_forecaster_quantiles(forecaster, 3, &(double){0.975}, 1, upper, ERR));
        assert_close(upper[2], u * (2.5 + 1.959963984540054 * sqrt(25.0 / 3 * 1.5)), 1e-12);
        assert_ok(basecast_forecaster_fit(forecaster, y, 1, ERR));
        assert_ok(basecast_forecaster_quantiles(forecaster, 3, &(double){0.975}, 1, upper, ERR));
        assert_int_equal(basecast_reason(upper[0]), BASECAST_TOO_FEW_POINTS);
        basecast_forecaster_destroy(forecaster);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_origin_matches_the_twin),
        cmocka_unit_test(a_length_that_is_no_multiple_of_the_period),
        cmocka_unit_test(extreme_weights_leave_no_residue_and_a_constant_stays),
        cmocka_unit_test(a_level_that_fades_reaches_zero),
        cmocka_unit_test(the_interval_counts_observed_values_at_any_magnitude),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
