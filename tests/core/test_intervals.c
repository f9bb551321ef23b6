/* A stream's intervals from its own past errors. */
#include "support/intervals.h"

enum { BLOCK = 32 };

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
        cmocka_unit_test(quantiles_never_cross_at_any_magnitude),
        cmocka_unit_test(simulated_coverage_is_near_the_level),
        cmocka_unit_test(a_clear_season_gets_narrow_intervals),
        cmocka_unit_test(a_snapshot_continues_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
