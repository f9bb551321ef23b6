/* Extreme numbers give the right result or a reason, never a silent infinity or zero. */
#include "support/runs.h"

enum { LENGTH = 80 };

static const char metrics[] =
    "rmse,mae,me,mdae,winkler,crps,mase,rmsse,smape,mape,wape,r2,theil_u,coverage,mse";
enum { SCALED_METRICS = 6 };

/* A power of two scales every sum exactly, so scores scale with it or stay as they are. */
static void check_scaling(const double *values, int exponent, const basecast_host *host,
                          int64_t level_count) {
    double scaled[LENGTH];
    for (int64_t t = 0; t < LENGTH; t++) {
        scaled[t] = ldexp(values[t], exponent);
    }
    const basecast_options *options =
        OPTIONS(.methods = "standard,croston,croston_sba,croston_optimized,adida,imapa,tsb:0.1:0.1,"
                           "constant:0",
                .period = 4, .horizon = 2, .refit = 8, .host = host,
                .metrics = level_count > 0 ? metrics : "rmse,mae,me,mdae");
    basecast_result *plain = evaluated(values, LENGTH, options);
    basecast_result *extreme = evaluated(scaled, LENGTH, options);
    for (int64_t k = 0; k < basecast_result_metric_count(plain); k++) {
        for (int64_t m = 0; m < basecast_result_method_count(plain); m++) {
            const double got = basecast_result_scores(extreme, k)[m];
            const double want = basecast_result_scores(plain, k)[m];
            if (strcmp(basecast_result_metric_name(plain, k), "mse") == 0) {
                assert_int_equal(basecast_reason(got), BASECAST_OUT_OF_RANGE);
            } else {
                assert_near(k < SCALED_METRICS ? ldexp(got, -exponent) : got, want,
                            1e-9 * (1 + fabs(want)));
            }
        }
    }
    basecast_result_destroy(plain);
    basecast_result_destroy(extreme);
}

TEST(scores_follow_the_magnitude_from_1e_minus_300_to_1e300) {
    uint64_t seed = 51;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int round = 0; round < 4; round++) {
            double values[LENGTH];
            for (int64_t t = 0; t < LENGTH; t++) {
                values[t] =
                    round % 2 && t % 13 == 5 ? NAN : 9 + (double)(t % 4) + random_normal(&seed);
            }
            check_scaling(values, 993, &host, round / 2);
            check_scaling(values, -999, &host, round / 2);
        }
    }
}

TEST(a_huge_value_in_the_past_does_not_hide_tiny_errors) {
    const basecast_options *options = OPTIONS(.methods = "naive", .test = 2);
    assert_close(first_score(SERIES(1e300, 1e-300, 4e-300, 8e-300), options), sqrt(12.5) * 1e-300,
                 1e-15);
    assert_close(first_score(SERIES(1, 0, 1e-300, 1e300), options), sqrt(0.5) * 1e300, 1e-15);
}

/* A long walk is summed in parts, and all of these values fall in the second. */
TEST(the_parts_of_a_long_walk_keep_their_range_and_their_small_terms) {
    enum { POINTS = 140000 };
    static double values[POINTS + 1];
    basecast_options options = *OPTIONS(.methods = "constant:0", .test = POINTS);
    for (int exponent = -900; exponent <= 900; exponent += 900) {
        values[80000] = ldexp(1, exponent);
        assert_close(first_score(values, COUNT(values), &options), values[80000] / sqrt(POINTS),
                     1e-15);
    }
    values[80000] = 1e20;
    values[100000] = 1;
    values[120000] = -1e20;
    options.metrics = "me";
    assert_close(first_score(values, COUNT(values), &options), 1.0 / POINTS, 1e-15);
}

TEST(what_overflows_says_so) {
    double values[LENGTH];
    for (int64_t t = 0; t < LENGTH; t++) {
        values[t] = t % 7 == 3 ? NAN : (t % 3 == 0 ? -1.7e308 : 1.7e308);
    }
    FOR_EACH_INSTRUCTION_SET(host) {
        basecast_result *result =
            evaluated(values, LENGTH,
                      OPTIONS(.methods = "standard", .metrics = "rmse,mae,smape", .period = 3,
                              .keep = EVERYTHING, .host = &host));
        const int64_t cells = basecast_result_origin_offsets(result)[1];
        for (int64_t m = 0; m < basecast_result_method_count(result); m++) {
            for (int64_t k = 0; k < 3; k++) {
                const double score = basecast_result_scores(result, k)[m];
                assert_true(isfinite(score) || basecast_reason(score) == BASECAST_OUT_OF_RANGE ||
                            basecast_reason(score) == BASECAST_NOT_SUITED);
            }
            for (int64_t i = 0; i < cells; i++) {
                assert_false(isinf(basecast_result_forecasts(result, m)[i]) ||
                             isinf(basecast_result_errors(result, m)[i]));
            }
        }
        assert_int_equal(basecast_reason(basecast_result_scores(result, 0)[0]),
                         BASECAST_OUT_OF_RANGE);
        basecast_result_destroy(result);
    }
    const basecast_options *sliding = OPTIONS(.methods = "trend", .window = 20, .test = 4);
    assert_int_equal(basecast_reason(first_score(values, LENGTH, sliding)), BASECAST_OUT_OF_RANGE);
    for (int64_t i = 0; i < every_method_count; i++) {
        basecast_forecaster *stream =
            fitted(every_method[i], SERIES(1.7e308, 1.6e308, 1.7e308, 1.5e308), NULL);
        double next = 0;
        for (int t = 0; t < 20; t++) {
            assert_ok(basecast_forecaster_step(stream, 1.7e308, &next, ERR));
        }
        assert_true(isfinite(next) ? next > 1 : basecast_reason(next) == BASECAST_OUT_OF_RANGE);
        basecast_forecaster_destroy(stream);
    }
}

TEST(negative_zero_is_zero) {
    const double zeros[] = {0.0, -0.0, -0.0, 0.0, -0.0, 0.0, -0.0, -0.0, 0.0, -0.0, -0.0, 0.0};
    basecast_result *result =
        evaluated(zeros, COUNT(zeros), OPTIONS(.metrics = "rmse,smape,mape", .test = 2));
    for (int64_t m = 0; m < basecast_result_method_count(result); m++) {
        if (basecast_result_statuses(result)[m] != BASECAST_TOO_SHORT) {
            assert_near(basecast_result_scores(result, 0)[m], 0, 0);
            assert_near(basecast_result_scores(result, 1)[m], 0, 0);
            assert_int_equal(basecast_reason(basecast_result_scores(result, 2)[m]),
                             BASECAST_ZERO_ACTUAL);
        }
    }
    basecast_result_destroy(result);
}

TEST(a_large_offset_costs_no_accuracy) {
    enum { POINTS = 1000000, WINDOW = 100 };
    double *values = malloc(POINTS * sizeof *values);
    uint64_t seed = 52;
    for (int64_t t = 0; t < POINTS; t++) {
        values[t] = 1e9 + (random_uniform(&seed) - 0.5) * 3.5;
    }
    FOR_EACH_INSTRUCTION_SET(host) {
        basecast_result *result =
            evaluated(values, POINTS,
                      OPTIONS(.methods = "rolling_mean:100,expanding_mean", .test = POINTS - WINDOW,
                              .keep = BASECAST_KEEP_FORECASTS, .host = &host));
        const double *rolling = basecast_result_forecasts(result, 0);
        const double *expanding = basecast_result_forecasts(result, 1);
        /* Less the offset, the values are multiples of 2^-23, so these sums are exact. */
        double recent = 0;
        double all = 0;
        double worst = 0;
        for (int64_t t = 0; t < POINTS; t++) {
            if (t >= WINDOW) {
                worst = fmax(worst, fabs(rolling[t - WINDOW] - 1e9 - recent / WINDOW));
                worst = fmax(worst, fabs(expanding[t - WINDOW] - 1e9 - all / (double)t));
                recent -= values[t - WINDOW] - 1e9;
            }
            recent += values[t] - 1e9;
            all += values[t] - 1e9;
        }
        assert_near(worst, 0, 1e-6);
        basecast_result_destroy(result);
    }
    free(values);
}

/* BASECAST_UPDATES=100000000 makes it the full run. */
TEST(a_stream_does_not_drift) {
    static const char *const methods[] = {"rolling_mean:10", "expanding_mean", "trend",
                                          "seasonal_drift"};
    const char *asked = getenv("BASECAST_UPDATES");
    const int64_t updates = asked == NULL ? 1000000 : strtol(asked, NULL, 10);
    const double cycle[10] = {1000.1, 1000.7, 999.3, 1000.9, 1000.2,
                              1000.2, 1000.9, 999.3, 1000.7, 1000.1};
    for (int64_t i = 0; i < COUNT(methods); i++) {
        basecast_forecaster *stream = fitted(methods[i], NULL, 0, OPTIONS(.period = 10));
        double next = 0;
        int faults = 0;
        for (int64_t t = 0; t < updates; t++) {
            faults |= basecast_forecaster_step(stream, cycle[t % 10], &next, NULL);
        }
        assert_int_equal(faults, 0);
        assert_near(next, i == 3 ? cycle[0] : 1000.24, 1e-11);
        basecast_forecaster_destroy(stream);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_follow_the_magnitude_from_1e_minus_300_to_1e300),
        cmocka_unit_test(a_huge_value_in_the_past_does_not_hide_tiny_errors),
        cmocka_unit_test(the_parts_of_a_long_walk_keep_their_range_and_their_small_terms),
        cmocka_unit_test(what_overflows_says_so),
        cmocka_unit_test(negative_zero_is_zero),
        cmocka_unit_test(a_large_offset_costs_no_accuracy),
        cmocka_unit_test(a_stream_does_not_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
