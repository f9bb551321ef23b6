/* The tests and diagnostics on arrays, against their textbook formulas and on hard input. */
#include "support/check.h"

#include <float.h>

enum { LONGEST = 5000 };
static double a[LONGEST];
static double b[LONGEST];
static double c[LONGEST];

static void fill_noise(uint64_t *seed, double *values, int64_t count, double size) {
    for (int64_t i = 0; i < count; i++) {
        values[i] = size * random_normal(seed);
    }
}

static double slow_mean(const double *x, int64_t count) {
    double sum = 0;
    for (int64_t t = 0; t < count; t++) {
        sum += x[t];
    }
    return sum / (double)count;
}

static double slow_autocovariance(const double *x, int64_t count, int64_t lag) {
    const double mean = slow_mean(x, count);
    double sum = 0;
    for (int64_t t = lag; t < count; t++) {
        sum += (x[t] - mean) * (x[t - lag] - mean);
    }
    return sum / (double)count;
}

static double slow_diebold_mariano(const double *d, int64_t count, int64_t horizon, int bartlett) {
    const double n = (double)count;
    const double h = (double)horizon;
    double variance = slow_autocovariance(d, count, 0);
    for (int64_t k = 1; k < horizon; k++) {
        variance += 2 * (bartlett ? 1 - (double)k / h : 1) * slow_autocovariance(d, count, k);
    }
    if (variance <= 0) {
        return slow_diebold_mariano(d, count, 1, bartlett);
    }
    return slow_mean(d, count) / sqrt(variance / n) * sqrt((n + 1 - 2 * h + h * (h - 1) / n) / n);
}

static basecast_test compare(int64_t count, const basecast_test_options *options,
                             const basecast_host *host) {
    basecast_test test = {.size = sizeof test};
    assert_ok(basecast_diebold_mariano(a, count, b, count, options, host, &test, ERR));
    return test;
}

TEST(diebold_mariano_equals_its_formula_at_any_magnitude) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        const int is_long = round % 7 == 0; /* so that it is taken in blocks */
        const int64_t length =
            is_long ? random_between(&seed, 4000, LONGEST) : random_between(&seed, 30, 200);
        const basecast_test_options options = {
            .size = sizeof options,
            .horizon = random_between(&seed, 1, round % 49 == 0 ? 1500 : 12),
            .loss = round & 1,
            .variance = (round >> 1) & 1};
        const double size = (const double[]){1, 1e-300, 1e300, 1e-40, 1e31}[round % 5];
        int64_t count = 0;
        for (int64_t t = 0; t < length; t++) {
            const double x = random_normal(&seed);
            const double y = 1.2 * random_normal(&seed);
            const int is_missing = round % 3 == 0 && (random_uniform(&seed) < 0.1 ||
                                                      (round % 2 && t > 1000 && t < 2100));
            a[t] = is_missing ? (t & 1 ? NAN : 1e305) : x * size;
            b[t] = is_missing ? (t & 1 ? 1e305 : NAN) : y * size;
            c[count] = options.loss ? fabs(x) - fabs(y) : x * x - y * y;
            count += !is_missing;
        }
        const double want = slow_diebold_mariano(c, count, options.horizon, (int)options.variance);
        FOR_EACH_INSTRUCTION_SET(host) {
            const basecast_test test = compare(length, &options, &host);
            assert_int_equal(test.count, count);
            assert_close(test.statistic, want, 1e-9);
            assert_near(test.p_less + test.p_greater, 1, 1e-15);
        }
    }
}

TEST(diebold_mariano_compares_errors_of_very_different_sizes) {
    uint64_t seed = 2;
    fill_noise(&seed, b, 100, 1);
    memset(a, 0, sizeof a);
    const double want = compare(100, NULL, NULL).statistic;
    assert_true(want < -5);
    for (int i = 0; i < 100; i++) {
        b[i] *= 1e-200;
    }
    assert_close(compare(100, NULL, NULL).statistic, want, 1e-12);
    for (int i = 0; i < 100; i++) {
        a[i] = 1e-300 * random_normal(&seed);
        b[i] = b[i] * 1e200 * 1e300;
    }
    assert_close(compare(100, NULL, NULL).statistic, want, 1e-12);
}

TEST(diebold_mariano_says_why_it_has_no_answer) {
    uint64_t seed = 3;
    fill_noise(&seed, a, 50, 1);
    for (int i = 0; i < 50; i++) {
        b[i] = -a[i] * (1 + 4 * DBL_EPSILON);
    }
    assert_int_equal(basecast_reason(compare(50, NULL, NULL).p_less), BASECAST_SAME_LOSSES);
    for (int i = 0; i < 50; i++) {
        b[i] = sqrt(a[i] * a[i] + 0.1);
    }
    assert_int_equal(basecast_reason(compare(50, NULL, NULL).p_value), BASECAST_NO_VARIANCE);
    assert_int_equal(basecast_reason(compare(1, NULL, NULL).statistic), BASECAST_TOO_FEW_POINTS);
    assert_int_equal(basecast_reason(compare(0, NULL, NULL).statistic), BASECAST_TOO_FEW_POINTS);
    const basecast_test_options far = {.size = sizeof far, .horizon = 50};
    assert_int_equal(basecast_reason(compare(50, &far, NULL).p_value), BASECAST_TOO_FEW_POINTS);
}

TEST(bad_arguments_are_named) {
    basecast_test test = {.size = sizeof test};
    const double good[24] = {1, 2, 3};
    const double bad[3] = {1, INFINITY, 3};
    assert_fails(basecast_diebold_mariano(good, 24, good, 12, NULL, NULL, &test, ERR),
                 BASECAST_INVALID_ARGUMENT, "24 values and other_errors has 12");
    assert_fails(basecast_diebold_mariano(good, 3, bad, 3, NULL, NULL, &test, ERR),
                 BASECAST_INFINITE, "value 2 of other_errors");
    assert_fails(basecast_diebold_mariano(good, 3, good, 3, NULL, NULL, NULL, ERR),
                 BASECAST_INVALID_ARGUMENT, "test is NULL");
    assert_fails(basecast_ljung_box(NULL, 3, NULL, NULL, &test, ERR), BASECAST_INVALID_ARGUMENT,
                 "errors is NULL");
    assert_fails(basecast_ljung_box(good, -1, NULL, NULL, &test, ERR), BASECAST_INVALID_ARGUMENT,
                 "count is negative");
    assert_fails(basecast_pesaran_timmermann(good, bad, 3, &test, ERR), BASECAST_INFINITE,
                 "predicted_changes");
    assert_fails(basecast_autocorrelations(good, 3, 10001, NULL, c, ERR), BASECAST_OVER_LIMIT,
                 "lags is 10001");
    basecast_test_options options = {.size = sizeof options, .lags = 2, .fitted_parameters = 2};
    assert_fails(basecast_ljung_box(good, 24, &options, NULL, &test, ERR),
                 BASECAST_INVALID_ARGUMENT, "fitted_parameters");
    options = (basecast_test_options){.size = sizeof options, .loss = 2};
    assert_fails(basecast_diebold_mariano(good, 3, good, 3, &options, NULL, &test, ERR),
                 BASECAST_INVALID_ARGUMENT, "loss is 2");
}

TEST(autocorrelations_equal_their_formula) {
    uint64_t seed = 4;
    for (int round = 0; round < 80; round++) {
        const int64_t length = random_between(&seed, 2, round % 8 == 0 ? LONGEST : 70);
        const int64_t lags = random_between(&seed, 1, 40);
        random_series(&seed, a, length, round % 2 ? 0.1 : 0);
        int64_t count = 0;
        for (int64_t t = 0; t < length; t++) {
            b[count] = a[t];
            count += !isnan(a[t]);
            a[t] *= (const double[]){1, 1e-300, 1e300}[round % 3];
        }
        const double variance = slow_autocovariance(b, count, 0);
        FOR_EACH_INSTRUCTION_SET(host) {
            assert_ok(basecast_autocorrelations(a, length, lags, &host, c, ERR));
            for (int64_t k = 1; k <= lags; k++) {
                assert_near_or_nan(
                    c[k - 1], k < count ? slow_autocovariance(b, count, k) / variance : NAN, 1e-11);
            }
        }
    }
}

TEST(ljung_box_on_a_worked_example) {
    /* r(1) = -0.9, so Q = 10 * 12 * 0.81 / 9; the default is two lags, with r(2) = 0.8. */
    const double errors[] = {1, -1, 1, -1, NAN, 1, -1, 1, -1, 1, -1};
    basecast_test test = {.size = sizeof test};
    assert_ok(basecast_ljung_box(errors, 11, NULL, NULL, &test, ERR));
    assert_close(test.statistic, 10.8 + 9.6, 1e-14);
    assert_close(test.p_value, exp(-10.2), 1e-12);
    assert_ok(basecast_ljung_box(errors, 4, NULL, NULL, &test, ERR));
    assert_int_equal(basecast_reason(test.p_value), BASECAST_TOO_FEW_POINTS);
    const double flat[] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
    assert_ok(basecast_ljung_box(flat, 7, NULL, NULL, &test, ERR));
    assert_int_equal(basecast_reason(test.p_value), BASECAST_NO_VARIANCE);
}

/* With two degrees of freedom, the chi-square tail is exp(-Q / 2). */
TEST(each_fitted_parameter_costs_ljung_box_a_degree_of_freedom) {
    uint64_t seed = 8;
    for (int t = 0; t < 60; t++) {
        a[t] = random_normal(&seed);
    }
    const basecast_test_options options = {
        .size = sizeof options, .lags = 5, .fitted_parameters = 3};
    basecast_test test = {.size = sizeof test};
    assert_ok(basecast_ljung_box(a, 60, &options, NULL, &test, ERR));
    assert_close(test.p_value, exp(-test.statistic / 2), 1e-12);
}

TEST(pesaran_timmermann_on_a_worked_example) {
    /* u = v = 1/2 and 6 of 8 agree, so the statistic is (3/4 - 1/2) / sqrt(1 / 32). */
    const double actual[] = {1, 2, 3, 4, NAN, -1, -2, 0, -4, 5};
    const double predicted[] = {1, 1, 1, -1, 1, 1, -1, -1, 0, NAN};
    basecast_test test = {.size = sizeof test};
    assert_ok(basecast_pesaran_timmermann(actual, predicted, 10, &test, ERR));
    assert_int_equal(test.count, 8);
    assert_close(test.statistic, sqrt(2), 1e-14);
    assert_close(test.p_greater, erfc(1) / 2, 1e-13);
    assert_ok(basecast_pesaran_timmermann(actual, predicted, 3, &test, ERR));
    assert_int_equal(basecast_reason(test.p_value), BASECAST_NO_VARIANCE);
}

/* Actuals are in `a` and forecasts in `b`; the last value is `horizon` points back. */
static basecast_diagnosis diagnose(int64_t count, int64_t horizon) {
    const basecast_test_options options = {.size = sizeof options, .horizon = horizon};
    basecast_diagnosis found = {.size = sizeof found};
    assert_ok(basecast_diagnose(a + horizon, b, a, count, &options, NULL, &found, ERR));
    return found;
}

static void fill_process(uint64_t *seed, int64_t count, double memory) {
    a[0] = 0;
    for (int64_t t = 1; t < count; t++) {
        a[t] = memory * a[t - 1] + random_normal(seed);
    }
}

TEST(a_copy_of_the_last_value_is_exposed) {
    uint64_t seed = 5;
    fill_process(&seed, 1001, 1);
    for (int t = 0; t < 1000; t++) {
        b[t] = a[t] + 0.1 * random_normal(&seed);
    }
    basecast_diagnosis found = diagnose(1000, 1);
    assert_int_equal(found.copies_last_value, 1);
    assert_near(found.copy_distance, 0.1, 0.01);
    assert_near(found.direction_accuracy, 0.5, 0.05);

    /* As close to the last value, but it knows something. */
    for (int t = 0; t < 1000; t++) {
        b[t] = a[t] + 0.1 * (a[t + 1] - a[t]);
    }
    found = diagnose(1000, 1);
    assert_int_equal(found.copies_last_value, 0);
    assert_near(found.direction_accuracy, 1, 0);
    assert_true(found.direction_p_value < 1e-100);

    memcpy(b, a, sizeof b);
    found = diagnose(1000, 1);
    assert_int_equal(found.copies_last_value, 1);
    assert_near(found.copy_distance, 0, 0);
    assert_int_equal(basecast_reason(found.direction_p_value), BASECAST_NO_VARIANCE);
}

TEST(bias_and_left_over_pattern_are_found_at_any_magnitude) {
    uint64_t seed = 6;
    fill_process(&seed, 501, 0.6);
    a[100] = NAN;
    for (int t = 0; t < 500; t++) {
        b[t] = -1;
    }
    const basecast_diagnosis found = diagnose(500, 1);
    assert_int_equal(found.count, 498);
    assert_near(found.bias, 1, 0.3);
    assert_near(found.autocorrelation, 0.6, 0.1);
    assert_true(found.bias_p_value < 1e-9 && found.ljung_box_p_value < 1e-9);
    assert_int_equal(found.copies_last_value, 0);
    for (int t = 0; t < 501; t++) {
        a[t] *= 0x1p1021;
        b[t] *= 0x1p1021;
    }
    const basecast_diagnosis huge = diagnose(500, 1);
    assert_close(huge.bias, found.bias * 0x1p1021, 1e-12);
    assert_close(huge.bias_p_value, found.bias_p_value, 1e-9);
    assert_close(huge.copy_distance, found.copy_distance, 1e-12);
    assert_int_equal(basecast_reason(diagnose(0, 1).bias), BASECAST_EMPTY);
}

TEST(a_bias_has_no_test_without_variance_or_points) {
    for (int t = 0; t < 51; t++) {
        a[t] = t;
        b[t] = t - 2;
    }
    const basecast_diagnosis found = diagnose(50, 1);
    assert_near(found.bias, 3, 0);
    assert_int_equal(basecast_reason(found.bias_p_value), BASECAST_NO_VARIANCE);
    assert_int_equal(basecast_reason(diagnose(1, 1).bias_p_value), BASECAST_TOO_FEW_POINTS);
}

TEST(no_change_is_a_direction_of_its_own) {
    const double actual[] = {1, 1, 1, 0, 0, 0, -1, -1, -1};
    const double forecast[] = {1, 0, -1, 1, 0, -1, 1, 0, -1};
    basecast_diagnosis found = {.size = sizeof found};
    assert_ok(basecast_diagnose(actual, forecast, (double[9]){0}, 9, NULL, NULL, &found, ERR));
    assert_near(found.direction_accuracy, 1.0 / 3, 1e-15);
}

TEST(overlap_alone_is_not_taken_for_a_pattern) {
    uint64_t seed = 7;
    int alarms[2] = {0};
    for (int round = 0; round < 1000; round++) {
        fill_process(&seed, 206, 1);
        memcpy(b, a, 200 * sizeof *b);
        const basecast_diagnosis found = diagnose(200, 6);
        alarms[0] += found.bias_p_value < 0.05;
        alarms[1] += found.ljung_box_p_value < 0.05;
    }
    assert_in_range(alarms[0], 25, 75);
    assert_in_range(alarms[1], 25, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diebold_mariano_equals_its_formula_at_any_magnitude),
        cmocka_unit_test(diebold_mariano_compares_errors_of_very_different_sizes),
        cmocka_unit_test(diebold_mariano_says_why_it_has_no_answer),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(autocorrelations_equal_their_formula),
        cmocka_unit_test(ljung_box_on_a_worked_example),
        cmocka_unit_test(each_fitted_parameter_costs_ljung_box_a_degree_of_freedom),
        cmocka_unit_test(pesaran_timmermann_on_a_worked_example),
        cmocka_unit_test(a_copy_of_the_last_value_is_exposed),
        cmocka_unit_test(bias_and_left_over_pattern_are_found_at_any_magnitude),
        cmocka_unit_test(a_bias_has_no_test_without_variance_or_points),
        cmocka_unit_test(no_change_is_a_direction_of_its_own),
        cmocka_unit_test(overlap_alone_is_not_taken_for_a_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
