/* The seasonality test and the indices of the M4 methods, against slow twins. */
#include "support/check.h"
#include "support/fitted.h"

/* |r[period]| over its limit: above 1 for a seasonal series. A hole counts as the mean. */
static double strength(const double *y, int64_t n, int64_t period) {
    double mean = 0, observed = 0, variance = 0, squares = 1;
    for (int64_t t = 0; t < n; t++) {
        mean += isnan(y[t]) ? 0 : y[t];
        observed += !isnan(y[t]);
    }
    mean /= observed;
    for (int64_t lag = 0;; lag++) {
        double sum = 0;
        for (int64_t t = lag; t < n; t++) {
            sum += isnan(y[t] + y[t - lag]) ? 0 : (y[t] - mean) * (y[t - lag] - mean);
        }
        if (lag == period) {
            return fabs(sum / variance) / (1.645 * sqrt(squares / observed));
        }
        variance = lag == 0 ? sum : variance;
        squares += lag == 0 ? 0 : 2 * pow(sum / variance, 2);
    }
}

static void decompose(const double *y, int64_t n, int64_t period, int is_ratio, double *indices) {
    const int64_t half = period / 2;
    double mean = 0;
    for (int64_t phase = 0; phase < period; phase++) {
        double total = 0, count = 0;
        for (int64_t t = phase < half ? phase + period : phase; t < n - half; t += period) {
            double trend = 0;
            for (int64_t k = -half; k <= half; k++) {
                trend +=
                    y[t + k] / (double)(period % 2 == 0 && llabs(k) == half ? 2 * period : period);
            }
            total += is_ratio ? y[t] / trend : y[t] - trend;
            count++;
        }
        indices[phase] = total / count;
        mean += indices[phase] / (double)period;
    }
    for (int64_t phase = 0; phase < period; phase++) {
        indices[phase] = is_ratio ? indices[phase] / mean : indices[phase] - mean;
    }
}

TEST(naive2_is_naive_on_the_adjusted_series) {
    enum { LONGEST = 200, MAX_PERIOD = 40, STEPS = 45 };
    uint64_t seed = 1;
    int seen[3] = {0};
    for (int round = 0; round < 400; round++) {
        double y[LONGEST] = {0}, x[LONGEST], indices[MAX_PERIOD] = {0}, points[STEPS], upper[STEPS];
        const int64_t period = random_between(&seed, 2, MAX_PERIOD);
        const int64_t n = random_between(&seed, 2 * period + 4, LONGEST), fitted = n - round % 3;
        const double swing = 6 * random_uniform(&seed);
        const int is_ratio = round % 2;
        for (int64_t t = 0; t < n; t++) {
            y[t] = (is_ratio ? 20 : -1) + swing * (t % period % 3 == 1) + random_normal(&seed);
        }
        y[0] = is_ratio ? y[0] : 0;
        const int is_seasonal = fitted >= 3 * period && strength(y, fitted, period) > 1;
        seen[is_seasonal * (1 + is_ratio)]++;
        if (is_seasonal) {
            decompose(y, fitted, period, is_ratio, indices);
        }
        const int divides = is_seasonal && is_ratio;
        double sse = 0;
        for (int64_t t = 0; t < n; t++) {
            x[t] = divides ? y[t] / indices[t % period] : y[t] - indices[t % period];
            sse += t > 0 && t < fitted ? pow(x[t] - x[t - 1], 2) : 0;
        }

        basecast_forecaster *forecaster = fitted_on(NULL, "naive2", period, y, fitted);
        assert_true(estimate_or(forecaster, "seasonal", NAN) == is_seasonal);
        assert_ok(basecast_forecaster_update(forecaster, y + fitted, n - fitted, ERR));
        assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
        assert_ok(
            basecast_forecaster_quantiles(forecaster, STEPS, &(double){0.975}, 1, upper, ERR));
        for (int s = 0; s < STEPS; s++) {
            const double index = indices[(n + s) % period];
            const double width = 1.959963984540054 * sqrt(sse / (double)(fitted - 1) * (s + 1));
            assert_near(points[s], divides ? x[n - 1] * index : x[n - 1] + index, 1e-11);
            assert_near(upper[s] - points[s], divides ? width * index : width, 1e-9);
        }
        basecast_forecaster_destroy(forecaster);
    }
    assert_true(seen[0] > 50 && seen[1] > 50 && seen[2] > 50);
}

TEST(values_that_are_not_positive_get_additive_indices_and_no_floor) {
    const double cycle[] = {-3, 1, 4, -2};
    double y[24], points[4];
    for (int t = 0; t < 24; t++) {
        y[t] = cycle[t % 4];
    }
    forecast_into("theta", 4, y, 24, 4, points);
    for (int s = 0; s < 4; s++) {
        assert_near(points[s], cycle[s], 1e-12);
    }
}

TEST(holes_do_not_bend_the_indices) {
    const double cycle[] = {8, 12, 15, 5, 10};
    double y[60], points[5];
    for (int t = 0; t < 60; t++) {
        y[t] = t < 2 || t % 7 == 3 || t == 58 ? NAN : cycle[t % 5];
    }
    basecast_forecaster *forecaster = fitted_on(NULL, "ses", 5, y, 60);
    assert_near(estimate_or(forecaster, "index1", NAN), 0.8, 1e-12);
    assert_ok(basecast_forecaster_predict(forecaster, 5, points, ERR));
    for (int s = 0; s < 5; s++) {
        assert_near(points[s], cycle[s], 1e-12);
    }
    basecast_forecaster_destroy(forecaster);

    for (int t = 4; t < 60; t += 5) {
        y[t] = NAN;
    }
    forecast_into("ses", 5, y, 60, 5, points);
    for (int s = 0; s < 4; s++) {
        assert_near(points[s], cycle[s], 1e-12);
    }
    assert_near(points[4], 10, 5);
}

TEST(holes_are_no_evidence_of_a_season) {
    enum { LENGTH = 80, PERIOD = 4 };
    uint64_t seed = 3;
    int seen[2] = {0};
    for (int round = 0; round < 200; round++) {
        double y[LENGTH];
        for (int t = 0; t < LENGTH; t++) {
            const int is_hole = t < LENGTH - 1 && random_uniform(&seed) < 0.3;
            y[t] = is_hole ? NAN : 20 + 2 * (t % PERIOD == 0) + random_normal(&seed);
        }
        const int is_seasonal = strength(y, LENGTH, PERIOD) > 1;
        basecast_forecaster *forecaster = fitted_on(NULL, "naive2", PERIOD, y, LENGTH);
        assert_true(estimate_or(forecaster, "seasonal", NAN) == is_seasonal);
        basecast_forecaster_destroy(forecaster);
        seen[is_seasonal]++;
    }
    assert_true(seen[0] > 30 && seen[1] > 30);
}

TEST(the_sampled_test_of_a_long_period_agrees_unless_it_is_close) {
    enum { PERIOD = 1200, LENGTH = 4 * PERIOD };
    static double y[LENGTH];
    uint64_t seed = 2;
    int seen[2] = {0};
    for (int round = 0; round < 16; round++) {
        const double memory = round % 2 ? 0.997 : 0.9,
                     swing = floor(round / 2.0) * (round % 2 ? 4 : 0.3);
        double noise = 0;
        for (int t = 0; t < LENGTH; t++) {
            noise = memory * noise + random_normal(&seed);
            y[t] = 500 + noise + swing * ((t % 24 < 12) + 2 * (t % PERIOD < 200));
        }
        const double exact = strength(y, LENGTH, PERIOD);
        if (fabs(exact - 1) > 0.02) {
            basecast_forecaster *forecaster = fitted_on(NULL, "naive2", PERIOD, y, LENGTH);
            assert_true(estimate_or(forecaster, "seasonal", NAN) == (exact > 1));
            basecast_forecaster_destroy(forecaster);
            seen[exact > 1]++;
        }
    }
    assert_true(seen[0] >= 3 && seen[1] >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(naive2_is_naive_on_the_adjusted_series),
        cmocka_unit_test(values_that_are_not_positive_get_additive_indices_and_no_floor),
        cmocka_unit_test(holes_do_not_bend_the_indices),
        cmocka_unit_test(holes_are_no_evidence_of_a_season),
        cmocka_unit_test(the_sampled_test_of_a_long_period_agrees_unless_it_is_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
