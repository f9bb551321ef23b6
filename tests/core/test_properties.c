/* What holds for every built-in method: no look-ahead, and one answer by every road. */
#include "support/runs.h"

enum { LENGTH = 96, TEST_SPAN = 30, STEPS = 5 };

static basecast_options options_for(uint64_t *seed, const char *method, const basecast_host *host) {
    static const double levels[] = {80};
    return *OPTIONS(.methods = method, .period = 4, .test = TEST_SPAN, .horizon = STEPS,
                    .host = host, .keep = BASECAST_KEEP_FORECASTS | BASECAST_KEEP_PICKS,
                    .levels = levels, .level_count = random_uniform(seed) < 0.4,
                    .window = random_uniform(seed) < 0.25 ? 40 : 0);
}

static void make_series(uint64_t *seed, double *values) {
    random_series(seed, values, LENGTH, random_uniform(seed) < 0.5 ? 0 : 0.15);
}

TEST(changing_the_future_changes_nothing_earlier) {
    uint64_t seed = 11;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int round = 0; round < 4; round++) {
            double values[2][LENGTH];
            make_series(&seed, values[0]);
            make_series(&seed, values[1]);
            const int64_t same = random_between(&seed, LENGTH - TEST_SPAN, LENGTH - STEPS);
            memcpy(values[1], values[0], (size_t)same * sizeof(double));
            values[1][LENGTH - 1] = 1e12;
            basecast_options options = options_for(&seed, "standard,constant:1", &host);
            options.refit = 7;
            basecast_result *one = evaluated(values[0], LENGTH, &options);
            basecast_result *other = evaluated(values[1], LENGTH, &options);
            const int64_t cells = (same - (LENGTH - TEST_SPAN) + 1) * STEPS;
            assert_int_equal(basecast_result_method_count(one),
                             basecast_result_method_count(other));
            assert_int_equal(basecast_result_picks(one)[0], basecast_result_picks(other)[0]);
            for (int64_t m = 0; m < basecast_result_method_count(one); m++) {
                assert_same(basecast_result_forecasts(one, m), basecast_result_forecasts(other, m),
                            cells);
                if (options.level_count > 0) {
                    assert_same(basecast_result_bound(one, m, 0, 1),
                                basecast_result_bound(other, m, 0, 1), cells);
                }
            }
            basecast_result_destroy(one);
            basecast_result_destroy(other);
        }
    }
}

static void check_stream(const char *method, const double *values, const basecast_options *options,
                         const basecast_result *batch) {
    basecast_forecaster *stream = fitted(method, values, LENGTH - TEST_SPAN, options);
    for (int64_t i = 0; i <= TEST_SPAN - STEPS; i++) {
        double points[STEPS];
        double upper[STEPS];
        assert_ok(basecast_forecaster_predict(stream, STEPS, points, ERR));
        if (options->level_count > 0) {
            assert_ok(basecast_forecaster_quantiles(stream, STEPS, (double[]){0.9}, 1, upper, ERR));
        }
        for (int64_t s = 0; s < STEPS; s++) {
            assert_near(points[s], basecast_result_forecasts(batch, 0)[i * STEPS + s], 1e-10);
            if (options->level_count > 0) {
                assert_near(upper[s], basecast_result_bound(batch, 0, 0, 1)[i * STEPS + s], 1e-10);
            }
        }
        const double *next = &values[LENGTH - TEST_SPAN + i];
        if (i % 3 == 0) {
            assert_ok(basecast_forecaster_update(stream, next, 1, ERR));
        } else {
            assert_ok(basecast_forecaster_step(stream, *next, &upper[0], ERR));
            assert_ok(basecast_forecaster_predict(stream, 1, points, ERR));
            assert_near(upper[0], points[0], 1e-11);
        }
    }
    basecast_forecaster_destroy(stream);
}

TEST(streaming_equals_batch) {
    uint64_t seed = 12;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t i = 0; i < 4 * every_method_count; i++) {
            const char *method = every_method[i % every_method_count];
            double values[LENGTH];
            make_series(&seed, values);
            basecast_options options = options_for(&seed, method, &host);
            options.refit = LENGTH;
            options.keep = BASECAST_KEEP_FORECASTS;
            basecast_result *batch = evaluated(values, LENGTH, &options);
            assert_ok(basecast_result_explain(batch, 0, 0, ERR));
            check_stream(method, values, &options, batch);
            basecast_result_destroy(batch);
        }
    }
}

TEST(a_walk_that_refits_everywhere_equals_forecasts_from_each_origin) {
    uint64_t seed = 13;
    for (int64_t m = 0; m < 2 * every_method_count; m++) {
        double values[LENGTH];
        make_series(&seed, values);
        basecast_options options = options_for(&seed, every_method[m % every_method_count], NULL);
        options.refit = 1;
        options.step = 5;
        options.gap = m % 3;
        options.level_count = 0;
        basecast_result *walk = evaluated(values, LENGTH, &options);
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_result_plan(walk, 0, &plan, ERR));
        for (int64_t i = 0; i < plan.origin_count; i++) {
            basecast_result *one = forecasted(values, plan.first_origin + i * plan.step, &options);
            for (int64_t s = 0; s < STEPS; s++) {
                assert_near(basecast_result_forecasts(walk, 0)[i * STEPS + s],
                            basecast_result_forecasts(one, 0)[s], 1e-10);
            }
            basecast_result_destroy(one);
        }
        basecast_result_destroy(walk);
    }
}

TEST(instruction_sets_agree) {
    uint64_t seed = 14;
    for (int round = 0; round < 4; round++) {
        double values[LENGTH];
        make_series(&seed, values);
        basecast_options options = options_for(&seed, "standard", NULL);
        options.refit = 9;
        basecast_result *best = evaluated(values, LENGTH, &options);
        FOR_EACH_INSTRUCTION_SET(host) {
            options.host = &host;
            basecast_result *other = evaluated(values, LENGTH, &options);
            assert_int_equal(basecast_result_picks(other)[0], basecast_result_picks(best)[0]);
            for (int64_t m = 0; m < basecast_result_method_count(best); m++) {
                assert_near_or_nan(basecast_result_scores(other, 0)[m],
                                   basecast_result_scores(best, 0)[m], 3e-11);
            }
            basecast_result_destroy(other);
        }
        basecast_result_destroy(best);
    }
}

TEST(running_scores_equal_the_harness) {
    static const char *const metrics[] = {"me",    "mae",  "mse",  "rmse",  "mpe", "mape",
                                          "smape", "wape", "mase", "rmsse", "r2",  "theil_u"};
    uint64_t seed = 15;
    for (int round = 0; round < 12; round++) {
        double values[300];
        random_series(&seed, values, 300, round % 2 ? 0.1 : 0);
        basecast_options options =
            *OPTIONS(.methods = "rolling_mean:7", .metrics = "rmse", .period = 4, .test = 200);
        basecast_forecaster *stream = fitted(options.methods, values, 100, &options);
        assert_ok(basecast_forecaster_update(stream, values + 100, 200, ERR));
        for (int64_t k = 0; k < COUNT(metrics); k++) {
            options.metrics = metrics[k];
            basecast_result *batch = evaluated(values, 300, &options);
            const double want = basecast_result_scores(batch, 0)[0];
            double score = 0;
            int64_t count = 0;
            assert_ok(basecast_forecaster_score(stream, metrics[k], &score, &count, ERR));
            assert_near_or_nan(score, want, 1e-10 * (1 + fabs(want)));
            assert_int_equal(count, basecast_result_counts(batch)[0]);
            basecast_result_destroy(batch);
        }
        basecast_forecaster_destroy(stream);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changing_the_future_changes_nothing_earlier),
        cmocka_unit_test(streaming_equals_batch),
        cmocka_unit_test(a_walk_that_refits_everywhere_equals_forecasts_from_each_origin),
        cmocka_unit_test(instruction_sets_agree),
        cmocka_unit_test(running_scores_equal_the_harness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
