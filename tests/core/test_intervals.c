/* Intervals from a method's own past errors. */
#include "support/check.h"

enum { KEPT = 256, BLOCK = 32, LONGEST = 1400, FURTHEST = 300 };

static const double level_95 = 95;

static basecast_options learning(int64_t horizon, int64_t period) {
    return (basecast_options){.size = sizeof(basecast_options),
                              .horizon = horizon,
                              .period = period,
                              .levels = &level_95,
                              .level_count = 1,
                              .intervals = BASECAST_INTERVALS_EMPIRICAL};
}

static basecast_forecaster *fitted(const char *method, const basecast_options *options,
                                   const double *history, int64_t length) {
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_forecaster_create(method, options, &forecaster, ERR));
    if (length > 0) {
        assert_ok(basecast_forecaster_fit(forecaster, history, length, ERR));
    }
    return forecaster;
}

static double quantile_of(basecast_forecaster *forecaster, int64_t step, double probability) {
    double quantiles[FURTHEST];
    assert_ok(basecast_forecaster_quantiles(forecaster, step + 1, &probability, 1, quantiles, ERR));
    return quantiles[step];
}

/* == The slow twin: every forecast from every origin is kept, and the errors are sorted. == */

static double forecasts[LONGEST + 1][FURTHEST];

static void forecast_everywhere(const char *method, const double *values, int64_t length,
                                int64_t horizon) {
    const basecast_options plain = {.size = sizeof plain, .period = 4};
    basecast_forecaster *forecaster = fitted(method, &plain, NULL, 0);
    for (int64_t origin = 0; origin <= length; origin++) {
        if (basecast_forecaster_predict(forecaster, horizon, forecasts[origin], NULL)) {
            for (int64_t step = 0; step < horizon; step++) {
                forecasts[origin][step] = NAN;
            }
        }
        assert_ok(basecast_forecaster_update(forecaster, values + origin, origin < length, ERR));
    }
    basecast_forecaster_destroy(forecaster);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Whether the error of the index-th observed value is read after so many. */
static int is_in_window(int64_t index, int64_t observed) {
    const int64_t blocks_ago = observed / BLOCK - index / BLOCK;
    return observed < KEPT || (blocks_ago > 0 && blocks_ago < KEPT / BLOCK);
}

/* The mean error at a step, over the targets of the latest blocks. They are `stride` apart. */
static double slow_mean(const double *values, int64_t length, int64_t stride, int64_t step,
                        double *count) {
    int64_t observed = 0;
    for (int64_t target = 0; target < length; target += stride) {
        observed += !isnan(values[target]);
    }
    double sum = 0;
    *count = 0;
    for (int64_t target = 0, index = 0; target < length; target += stride) {
        const double error = target < step ? NAN : values[target] - forecasts[target - step][step];
        if (!isnan(error) && is_in_window(index, observed)) {
            sum += fabs(error);
            ++*count;
        }
        index += !isnan(values[target]);
    }
    return sum / *count;
}

/* Of the 80% interval; NaN with too few errors for its rank, or at a step that is not followed. */
static double slow_half_width(const double *values, int64_t length, int64_t horizon, int64_t step) {
    double sizes[KEPT];
    int64_t count = 0;
    int64_t observed = 0;
    for (int64_t target = 0; target < length; target++) {
        observed += !isnan(values[target]);
    }
    for (int64_t target = 0, index = 0; target < length; target++) {
        if (!isnan(values[target]) && is_in_window(index++, observed)) {
            sizes[count] = fabs(values[target] - forecasts[target][0]);
            count += !isnan(sizes[count]);
        }
    }
    const int64_t rank = ((count + 1) * 8 + 9) / 10, stride = horizon > 128 ? 5 : 1;
    double errors = 0;
    const double first = slow_mean(values, length, stride, 0, &errors);
    const double growth = slow_mean(values, length, stride, step, &errors) / first;
    if (rank > count || step % stride != 0 || errors < 2) {
        return NAN;
    }
    qsort(sizes, (size_t)count, sizeof *sizes, ascending);
    const double z = 1.2815515655446004;
    return sizes[rank - 1] * growth *
           (1 + (z * z + 1) / 8 * fmin(1, (double)step / (double)stride / errors));
}

/* Returns how many steps had enough errors to be compared. */
static int64_t compare_with_twin(basecast_forecaster *forecaster, const double *values,
                                 int64_t length, int64_t horizon) {
    const double probabilities[] = {0.1, 0.5, 0.9};
    double got[3 * FURTHEST];
    int64_t compared = 0;
    if (isnan(forecasts[length][0]) || isnan(values[length - 1])) {
        return 0;
    }
    assert_ok(basecast_forecaster_quantiles(forecaster, horizon, probabilities, 3, got, ERR));
    for (int64_t step = 0; step < horizon; step++) {
        const double point = forecasts[length][step];
        const double width = slow_half_width(values, length, horizon, step);
        if (isfinite(width) && !isnan(point)) {
            const double tolerance = 1e-10 * (1 + fabs(point) + width);
            int has_negative = 0;
            for (int64_t t = 0; t < length; t++) {
                has_negative |= values[t] < 0;
            }
            assert_near(got[step], fmax(point - width, has_negative ? -INFINITY : fmin(point, 0)),
                        tolerance);
            assert_near(got[horizon + step], point, tolerance);
            assert_near(got[2 * horizon + step], point + width, tolerance);
            compared++;
        }
    }
    return compared;
}

TEST(batch_and_stream_match_the_slow_twin) {
    const char *methods[] = {"naive",    "seasonal_naive",   "drift",      "rolling_median:5",
                             "ewma:0.3", "expanding_median", "tsb:0.2:0.1"};
    static double values[LONGEST];
    uint64_t seed = 1;
    int64_t compared = 0;
    for (int round = 0; round < 42; round++) {
        const char *method = methods[round % COUNT(methods)];
        const int64_t horizon =
            round % 10 == 9 ? random_between(&seed, 252, FURTHEST) : random_between(&seed, 1, 9);
        const int64_t length = random_between(&seed, 30, round % 2 ? LONGEST : 300);
        random_series(&seed, values, length, round % 3 == 0 ? 0.3 : 0);
        forecast_everywhere(method, values, length, horizon);
        const basecast_options options = learning(horizon, 4);

        basecast_forecaster *batch = fitted(method, &options, values, length);
        compared += compare_with_twin(batch, values, length, horizon);
        basecast_forecaster_destroy(batch);

        basecast_forecaster *stream = fitted(method, &options, NULL, 0);
        for (int64_t seen = 0, count = 0; seen < length; seen += count) {
            count = random_between(&seed, 1, random_uniform(&seed) < 0.2 ? 100 : 20);
            count = count < length - seen ? count : length - seen;
            assert_ok(basecast_forecaster_update(stream, values + seen, count, ERR));
            compared += compare_with_twin(stream, values, seen + count, horizon);
        }
        basecast_forecaster_destroy(stream);
    }
    assert_true(compared > 5000);
}

/* == Few errors == */

TEST(few_errors_use_students_t_and_a_step_with_one_borrows) {
    const double values[] = {10, 13, 9, 9};
    const basecast_options options = learning(3, 1);
    basecast_forecaster *naive = fitted("naive", &options, values, 4);
    /* The errors are 3, -4 and 0; R's qt(0.975, 3) is 3.182446305284. */
    assert_close(quantile_of(naive, 0, 0.975), 9 + 3.182446305284 * sqrt(25.0 / 3), 1e-10);
    assert_close(quantile_of(naive, 0, 0.25), 9 - 3, 0);
    assert_true(isfinite(quantile_of(naive, 1, 0.975)));
    assert_close(quantile_of(naive, 2, 0.975) - 9, (quantile_of(naive, 1, 0.975) - 9) * sqrt(1.5),
                 1e-12);
    double quantiles[4];
    assert_fails(basecast_forecaster_quantiles(naive, 4, &(double){0.9}, 1, quantiles, ERR),
                 BASECAST_UNSUPPORTED, "horizon");
    basecast_forecaster_destroy(naive);
}

TEST(quantiles_never_cross_at_any_magnitude) {
    enum { PROBABILITIES = 199 };
    double probabilities[PROBABILITIES], quantiles[PROBABILITIES][2], values[80];
    for (int i = 0; i < PROBABILITIES; i++) {
        probabilities[i] = (i + 1) / (PROBABILITIES + 1.0);
    }
    const basecast_options options = learning(2, 1);
    uint64_t seed = 2;
    for (int64_t length = 4; length < COUNT(values); length++) {
        const double scale = (double[]){1, 1e-290, 1e290}[length % 3];
        for (int64_t t = 0; t < length; t++) {
            values[t] = scale * random_normal(&seed) / (0.01 + random_uniform(&seed));
        }
        basecast_forecaster *naive = fitted("naive", &options, values, length);
        const double alone = quantile_of(naive, 1, probabilities[179]);
        assert_ok(
            basecast_forecaster_quantiles(naive, 2, probabilities, PROBABILITIES, *quantiles, ERR));
        assert_near(quantiles[179][1], alone, 0);
        assert_true(quantiles[0][0] < quantiles[PROBABILITIES - 1][0]);
        for (int i = 1; i < PROBABILITIES; i++) {
            assert_true(quantiles[i - 1][0] <= quantiles[i][0]);
            assert_true(quantiles[i - 1][1] <= quantiles[i][1]);
        }
        basecast_forecaster_destroy(naive);
    }
}

/* == Coverage == */

/* Of the 95% interval at the last step, over independent series. */
static double coverage(const char *method, int is_walk, int64_t length, int64_t horizon) {
    enum { SERIES = 1500 };
    const basecast_options options = learning(horizon, 1);
    basecast_forecaster *forecaster = fitted(method, &options, NULL, 0);
    uint64_t seed = 3;
    double values[LONGEST], covered = 0;
    for (int i = 0; i < SERIES; i++) {
        for (int64_t t = 0; t < length + horizon; t++) {
            values[t] = (is_walk && t > 0 ? values[t - 1] : 0) + random_normal(&seed);
        }
        assert_ok(basecast_forecaster_fit(forecaster, values, length, ERR));
        const double actual = values[length + horizon - 1];
        covered += quantile_of(forecaster, horizon - 1, 0.025) <= actual &&
                   actual <= quantile_of(forecaster, horizon - 1, 0.975);
    }
    basecast_forecaster_destroy(forecaster);
    return covered / SERIES;
}

TEST(simulated_coverage_is_near_the_level) {
    assert_near(coverage("naive", 1, 6, 1), 0.95, 0.02);
    assert_near(coverage("naive", 1, 300, 1), 0.95, 0.02);
    assert_near(coverage("naive", 1, 60, 12), 0.95, 0.04);
    assert_near(coverage("rolling_median:9", 0, 100, 3), 0.95, 0.025);
    assert_near(coverage("ses", 1, 100, 3), 0.95, 0.025);
}

TEST(a_clear_season_gets_narrow_intervals) {
    double values[120];
    uint64_t seed = 4;
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = 200 + 10 * (t % 12) + random_normal(&seed);
    }
    const basecast_options options = learning(12, 12);
    basecast_forecaster *theta = fitted("theta", &options, values, COUNT(values));
    assert_near(quantile_of(theta, 5, 0.975) - quantile_of(theta, 5, 0.025), 5, 3);
    basecast_forecaster_destroy(theta);
}

/* == In the harness == */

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

/* == Snapshots == */

TEST(a_snapshot_continues_bit_for_bit) {
    static double values[LONGEST];
    uint64_t seed = 6;
    random_series(&seed, values, LONGEST, 0.1);
    for (int round = 0; round < 8; round++) {
        const int64_t horizon = round == 7 ? FURTHEST : 1 + round;
        const int64_t cut = round % 2 ? 700 : 12;
        const basecast_options options = learning(horizon, 4);
        basecast_forecaster *first = fitted(round < 4 ? "auto" : "drift", &options, values, cut);
        int64_t size = 0;
        assert_ok(basecast_forecaster_save(first, NULL, 0, &size, ERR));
        void *bytes = malloc((size_t)size);
        assert_ok(basecast_forecaster_save(first, bytes, size, &size, ERR));
        basecast_forecaster *second = NULL;
        assert_ok(basecast_forecaster_load(bytes, size, NULL, &second, ERR));
        for (int64_t t = cut; t < cut + 320; t++) {
            if (t % 16 == cut % 16) {
                const int64_t step = random_between(&seed, 0, horizon - 1);
                assert_near(quantile_of(second, step, 0.99), quantile_of(first, step, 0.99), 0);
            }
            assert_ok(basecast_forecaster_update(first, values + t, 1, ERR));
            assert_ok(basecast_forecaster_update(second, values + t, 1, ERR));
        }
        free(bytes);
        basecast_forecaster_destroy(first);
        basecast_forecaster_destroy(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batch_and_stream_match_the_slow_twin),
        cmocka_unit_test(few_errors_use_students_t_and_a_step_with_one_borrows),
        cmocka_unit_test(a_backtest_has_the_bands_of_a_stream),
        cmocka_unit_test(quantiles_never_cross_at_any_magnitude),
        cmocka_unit_test(simulated_coverage_is_near_the_level),
        cmocka_unit_test(a_clear_season_gets_narrow_intervals),
        cmocka_unit_test(intervals_change_no_point_and_never_look_ahead),
        cmocka_unit_test(a_model_that_fails_early_gets_intervals_from_later_errors),
        cmocka_unit_test(a_model_is_asked_once_for_each_origin_that_matters),
        cmocka_unit_test(a_snapshot_continues_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
