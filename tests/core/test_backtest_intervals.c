/* Intervals from past errors in the harness, for baselines and for users' models. */
#include "support/intervals.h"

static basecast_result *walked(const char *methods, const double *values, int64_t length,
                               int64_t level_count) {
    basecast_options options = learning(3, 4);
    options.methods = methods;
    options.test = 40;
    options.refit = 7;
    options.gap = 1;
    options.level_count = level_count;
    options.intervals = level_count > 0 ? BASECAST_INTERVALS_EMPIRICAL : 0;
    options.keep = BASECAST_KEEP_FORECASTS;
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate(values, length, &options, &result, ERR));
    return result;
}

TEST(intervals_change_no_point_and_never_look_ahead) {
    enum { LENGTH = 120, CHANGED = 100, ROWS = 37, SAME_ROWS = 21 };
    const char *methods = "drift,theta,auto";
    double values[LENGTH];
    uint64_t seed = 5;
    for (int t = 0; t < LENGTH; t++) {
        values[t] = 50 + 0.2 * t + 3 * (t % 4) + random_normal(&seed);
    }
    basecast_result *plain = walked(methods, values, LENGTH, 0);
    basecast_result *before = walked(methods, values, LENGTH, 1);
    for (int t = CHANGED; t < LENGTH; t++) {
        values[t] *= 3;
    }
    basecast_result *after = walked(methods, values, LENGTH, 1);
    for (int64_t m = 0; m < 3; m++) {
        const double *upper = basecast_result_bound(before, m, 0, 1);
        const double *changed = basecast_result_bound(after, m, 0, 1);
        for (int i = 0; i < 3 * ROWS; i++) {
            const double point = basecast_result_forecasts(plain, m)[i];
            assert_close(basecast_result_forecasts(before, m)[i], point, 1e-12);
            assert_true(upper[i] > point);
            assert_int_equal(upper[i] == changed[i], i < 3 * SAME_ROWS);
        }
    }
    basecast_result_destroy(plain);
    basecast_result_destroy(before);
    basecast_result_destroy(after);
}

/* A long history without holes takes the sweep's path, and a stream never does. */
TEST(a_backtest_has_the_bands_of_a_stream) {
    const char *methods[] = {
        "rolling_mean:7", "seasonal_median:4:3", "drift", "seasonal_drift", "lag:5",
        "croston",        "expanding_median"};
    static double values[LONGEST];
    uint64_t seed = 7;
    for (int round = 0; round < 80; round++) {
        const int64_t length = random_between(&seed, 420, 600);
        random_series(&seed, values, length, 0);
        for (int64_t t = 0; round % 2 && t < length; t++) {
            values[t] = t == length - 50 ? -1 : fabs(values[t]);
        }
        basecast_options options = learning(random_between(&seed, 1, 20), 4);
        options.methods = methods[round % COUNT(methods)];
        if (round >= 56) {
            options.intervals = 0;
            options.methods = (const char *[]){"naive", "lag:5", "lag:30"}[round % 3];
        }
        options.test = 100;
        options.step = random_between(&seed, 1, 3);
        options.gap = random_between(&seed, 0, 2);
        options.keep = BASECAST_KEEP_FORECASTS;
        basecast_result *result = NULL;
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_evaluate(values, length, &options, &result, ERR));
        assert_ok(basecast_result_plan(result, 0, &plan, ERR));
        const int64_t reach = options.horizon += options.gap;
        basecast_forecaster *stream = fitted(options.methods, &options, NULL, 0);
        for (int64_t i = 0, seen = 0; i < plan.origin_count; i++) {
            const int64_t origin = plan.first_origin + i * plan.step;
            assert_ok(basecast_forecaster_update(stream, values + seen, origin - seen, ERR));
            seen = origin;
            double bounds[2 * FURTHEST];
            assert_ok(basecast_forecaster_quantiles(stream, reach, (double[]){0.025, 0.975}, 2,
                                                    bounds, ERR));
            for (int64_t k = 0; k < 2 * plan.horizon; k++) {
                assert_near(basecast_result_bound(result, 0, 0, k % 2)[i * plan.horizon + k / 2],
                            bounds[k % 2 * reach + plan.gap + k / 2], 1e-10);
            }
        }
        basecast_forecaster_destroy(stream);
        basecast_result_destroy(result);
    }
}

/* == Users' models == */

typedef struct fussy {
    int64_t least;
    basecast_status refusal;
    int64_t calls;
} fussy;

static basecast_status fussy_naive(void *context, const double *history, int64_t length,
                                   int64_t steps, double *points, basecast_error *error) {
    (void)error;
    fussy *model = context;
    model->calls++;
    for (int64_t step = 0; step < steps; step++) {
        points[step] = history[length - 1];
    }
    return length < model->least ? model->refusal : BASECAST_OK;
}

static basecast_status run_model(fussy *context, int64_t length, int64_t test,
                                 basecast_result **result) {
    static double line[LONGEST];
    for (int t = 0; t < LONGEST; t++) {
        line[t] = t;
    }
    const basecast_model model = {
        .size = sizeof model, .name = "fussy", .context = context, .forecast = fussy_naive};
    basecast_options options = learning(1, 1);
    options.methods = "";
    options.models = &(const basecast_model *){&model};
    options.model_count = 1;
    options.test = test;
    options.keep = BASECAST_KEEP_FORECASTS;
    return (test > 0 ? basecast_evaluate : basecast_forecast)(line, length, &options, result, ERR);
}

TEST(a_model_that_fails_early_gets_intervals_from_later_errors) {
    const basecast_status refusals[] = {BASECAST_TOO_SHORT, BASECAST_FAILED};
    basecast_result *result = NULL;
    for (int i = 0; i < COUNT(refusals); i++) {
        assert_ok(run_model(&(fussy){.least = 70, .refusal = refusals[i]}, 100, 0, &result));
        assert_int_equal(basecast_result_statuses(result)[0], BASECAST_OK);
        assert_near(basecast_result_bound(result, 0, 0, 0)[0], 98, 0);
        assert_near(basecast_result_bound(result, 0, 0, 1)[0], 100, 0);
        basecast_result_destroy(result);
    }
    assert_fails(run_model(&(fussy){.least = 70, .refusal = BASECAST_CANCELLED}, 100, 0, &result),
                 BASECAST_CANCELLED, "");
}

TEST(a_model_is_asked_once_for_each_origin_that_matters) {
    fussy model = {0};
    basecast_result *result = NULL;
    assert_ok(run_model(&model, LONGEST, 100, &result));
    assert_int_equal(model.calls, KEPT + 100);
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_change_no_point_and_never_look_ahead),
        cmocka_unit_test(a_backtest_has_the_bands_of_a_stream),
        cmocka_unit_test(a_model_that_fails_early_gets_intervals_from_later_errors),
        cmocka_unit_test(a_model_is_asked_once_for_each_origin_that_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
