/* A backtest's own origins: each forecast is that of the history up to its origin. */
#include "support/runs.h"

enum { LENGTH = 90, HORIZON = 4, MAX_ORIGINS = 12, CELLS = MAX_ORIGINS * HORIZON };

typedef struct backtest {
    double values[LENGTH];
    int64_t origins[MAX_ORIGINS], offsets[2];
    uint8_t is_scored[CELLS];
    basecast_options options;
} backtest;

/* Uneven origins, the last at the series' end, and some forecasts left out. */
static void draw(uint64_t *seed, backtest *made) {
    random_series(seed, made->values, LENGTH, 0);
    made->offsets[0] = 0;
    made->offsets[1] = random_between(seed, 3, MAX_ORIGINS);
    for (int64_t i = made->offsets[1] - 1, origin = LENGTH; i >= 0; i--) {
        made->origins[i] = origin;
        origin -= random_between(seed, 1, 5);
    }
    for (int i = 0; i < CELLS; i++) {
        made->is_scored[i] = i == 0 || random_uniform(seed) < 0.8;
    }
    made->options = *OPTIONS(.period = 4, .horizon = HORIZON, .gap = random_between(seed, 0, 1),
                             .refit = 1, .keep = EVERYTHING, .origins = made->origins,
                             .origin_offsets = made->offsets, .is_scored = made->is_scored);
}

static double actual_of(const backtest *of, int64_t cell) {
    const int64_t time = of->origins[cell / HORIZON] + of->options.gap + cell % HORIZON;
    return time < LENGTH && of->is_scored[cell] ? of->values[time] : NAN;
}

TEST(every_method_sees_the_history_up_to_each_origin_alone) {
    uint64_t seed = 1;
    for (int64_t round = 0; round < 4 * every_method_count; round++) {
        backtest test;
        draw(&seed, &test);
        test.options.methods = every_method[round % every_method_count];
        basecast_result *result = evaluated(test.values, LENGTH, &test.options);
        assert_same(basecast_result_origins(result), test.origins, test.offsets[1]);
        double squares = 0;
        int64_t count = 0;
        for (int64_t i = 0; i < test.offsets[1]; i++) {
            basecast_result *alone =
                forecasted(test.values, test.origins[i],
                           OPTIONS(.methods = test.options.methods, .period = 4, .horizon = HORIZON,
                                   .gap = test.options.gap));
            for (int64_t s = 0; s < HORIZON; s++) {
                const double want = basecast_result_forecasts(alone, 0)[s];
                const double error = actual_of(&test, i * HORIZON + s) - want;
                assert_near(basecast_result_forecasts(result, 0)[i * HORIZON + s], want, 1e-10);
                assert_near_or_nan(basecast_result_errors(result, 0)[i * HORIZON + s], error,
                                   1e-10);
                squares += isnan(error) ? 0 : error * error;
                count += !isnan(error);
            }
            basecast_result_destroy(alone);
        }
        assert_int_equal(basecast_result_counts(result)[0], count);
        assert_near(basecast_result_scores(result, 0)[0], sqrt(squares / (double)count), 1e-10);
        basecast_result_destroy(result);
    }
}

TEST(a_blank_takes_the_seasonal_naive_forecast_and_is_counted) {
    uint64_t seed = 2;
    for (int round = 0; round < 20; round++) {
        backtest test;
        draw(&seed, &test);
        const int64_t cells = test.offsets[1] * HORIZON;
        double points[CELLS], bounds[2 * CELLS];
        int64_t blanks = 0;
        for (int64_t i = 0; i < cells; i++) {
            points[i] = random_uniform(&seed) < 0.3 ? NAN : 7;
            bounds[i] = points[i] - 2;
            bounds[cells + i] = points[i] + 2;
            blanks += isnan(points[i]) && !isnan(actual_of(&test, i));
        }
        const basecast_model model = {.size = sizeof model,
                                      .name = "model",
                                      .forecasts = points,
                                      .forecast_count = cells,
                                      .quantiles = bounds,
                                      .probabilities = (double[]){0.1, 0.9},
                                      .probability_count = 2};
        test.options.methods = "seasonal_naive";
        test.options.metrics = "rmse,coverage:80,coverage:95";
        test.options.levels = &(double){80};
        test.options.level_count = test.options.model_count = 1;
        test.options.models = (const basecast_model *[]){&model};
        basecast_result *result = evaluated(test.values, LENGTH, &test.options);
        assert_int_equal(basecast_result_blanks(result)[0], blanks);
        for (int64_t i = 0; i < cells; i++) {
            if (!isnan(actual_of(&test, i))) {
                const int is_blank = isnan(points[i]);
                assert_near(basecast_result_forecasts(result, 1)[i],
                            is_blank ? basecast_result_forecasts(result, 0)[i] : 7, 0);
                assert_near(basecast_result_bound(result, 1, 0, 1)[i],
                            is_blank ? basecast_result_bound(result, 0, 0, 1)[i] : 9, 0);
            }
        }
        assert_true(isfinite(basecast_result_scores(result, 1)[1]));
        assert_int_equal(basecast_reason(basecast_result_scores(result, 2)[1]),
                         BASECAST_UNSUPPORTED);
        basecast_result_destroy(result);
    }
}

TEST(a_list_that_is_not_a_plan_is_refused) {
    basecast_result *result = NULL;
    const int64_t offsets[] = {0, 2};
    const int64_t lists[][2] = {{0, 2}, {2, 2}, {2, 5}};
    for (int i = 0; i < 3; i++) {
        assert_fails(basecast_evaluate(SERIES(1, 2, 3, 4),
                                       OPTIONS(.origins = lists[i], .origin_offsets = offsets),
                                       &result, ERR),
                     BASECAST_INVALID_ARGUMENT, "must rise");
    }
    assert_fails(basecast_evaluate(
                     SERIES(1, 2, 3, 4),
                     OPTIONS(.origins = (int64_t[]){2, 3}, .origin_offsets = offsets, .test = 2),
                     &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "no test");
    assert_fails(basecast_evaluate(SERIES(1, 2, 3, 4),
                                   OPTIONS(.origins = offsets, .origin_offsets = (int64_t[]){0, 0}),
                                   &result, ERR),
                 BASECAST_EMPTY, "no forecast");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_sees_the_history_up_to_each_origin_alone),
        cmocka_unit_test(a_blank_takes_the_seasonal_naive_forecast_and_is_counted),
        cmocka_unit_test(a_list_that_is_not_a_plan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
