/* The monitor: its scores against a backtest's, its verdicts and its snapshots. */
#include "support/monitors.h"
#include "support/runs.h"
#include "support/seal.h"
#include "support/shared.h"
#include "support/spoil.h"

TEST(scores_are_those_of_a_backtest_at_the_same_lead) {
    enum { START = 200, END = 500 };
    static const char *const metrics[] = {"rmse", "mae", "smape", "r2"};
    double holey[END];
    for (int64_t t = 0; t < END; t++) {
        holey[t] = t % 17 == 3 ? NAN : values[t];
    }
    for (int64_t lead = 1; lead < 40; lead += 14) {
        const basecast_options *options =
            OPTIONS(.methods = "naive,seasonal_naive,drift,rolling_median:3..5,ses",
                    .metrics = "rmse,mae,smape,r2", .period = PERIOD, .gap = lead - 1,
                    .test = END - START + lead - 1, .refit = LENGTH, .window = 100);
        basecast_result *result = evaluated(holey, END, options);
        basecast_monitor *monitor = monitor_of(holey, START, options);
        assert_ok(
            basecast_monitor_update(monitor, holey + START, forecasts + START, END - START, ERR));
        assert_int_equal(verdict_of(monitor).count, basecast_result_counts(result)[0]);
        assert_int_equal(verdict_of(monitor).last, lead);
        assert_int_equal(info_of(monitor).seen, END);
        for (int64_t m = 0; m < 7; m++) {
            assert_string_equal(basecast_monitor_method_name(monitor, m),
                                basecast_result_method_name(result, m));
            for (int64_t i = 0; i < COUNT(metrics); i++) {
                assert_close(score_of(monitor, m, metrics[i]), basecast_result_scores(result, i)[m],
                             1e-9);
            }
        }
        double expected = 0;
        assert_ok(basecast_score("rmse", holey + START, forecasts + START, END - START, NULL,
                                 &expected, ERR));
        assert_close(score_of(monitor, 7, "rmse"), expected, 1e-12);
        assert_string_equal(basecast_monitor_method_name(monitor, 7), "model");
        assert_null(basecast_monitor_method_name(monitor, 8));
        basecast_monitor_destroy(monitor);
        basecast_result_destroy(result);
    }
}

TEST(from_nothing_it_waits_for_the_baselines_and_then_finds_the_win) {
    basecast_monitor *monitor = monitor_of(NULL, 0, OPTIONS(.period = PERIOD));
    assert_string_equal(basecast_monitor_method_name(monitor, 2), "auto");
    feed(monitor, 0, 48); /* auto is first fitted to two periods */
    assert_int_equal(verdict_of(monitor).reason, BASECAST_TOO_SHORT);
    assert_says(monitor, "scoring starts when");
    feed(monitor, 48, 48 + 31);
    assert_int_equal(verdict_of(monitor).count, 31);
    assert_int_equal(verdict_of(monitor).reason, BASECAST_TOO_FEW_POINTS);
    assert_says(monitor, "the first test comes after 32");
    feed(monitor, 48 + 31, LENGTH);
    const basecast_verdict verdict = verdict_of(monitor);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
    assert_int_equal(verdict.baseline, 2);
    /* No baseline can do better than the noise, and auto comes near it only if it is refitted. */
    assert_near(verdict.baseline_score, 1.1, 0.12);
    assert_true(verdict.skill_low < verdict.skill && verdict.skill < verdict.skill_high);
    assert_says(monitor, "The model beats every baseline. Over 2952 points at lead time 1");
    assert_int_equal(info_of(monitor).next_test, 4096);
    basecast_monitor_destroy(monitor);
}

TEST(a_missed_forecast_takes_the_reference_and_many_rule_out_a_win) {
    for (int every = 10; every <= 25; every += 15) {
        const basecast_options *options =
            OPTIONS(.methods = "naive", .period = PERIOD, .horizon = 2);
        basecast_monitor *missing = monitor_of(values, 100, options);
        basecast_monitor *filled = monitor_of(values, 100, options);
        for (int64_t t = 100; t < 600; t++) {
            const int is_missed = t % every == 0;
            assert_ok(
                basecast_monitor_observe(missing, values[t], is_missed ? NAN : forecasts[t], ERR));
            assert_ok(basecast_monitor_observe(filled, values[t],
                                               is_missed ? values[t - PERIOD] : forecasts[t], ERR));
        }
        assert_ok(basecast_monitor_observe(missing, NAN, NAN, ERR));
        const basecast_verdict verdict = verdict_of(missing);
        assert_near(verdict.score, verdict_of(filled).score, 0);
        assert_int_equal(verdict.filled_count, 500 / every);
        assert_int_equal(verdict_of(filled).outcome, BASECAST_VERDICT_BEATS);
        assert_int_equal(verdict.outcome == BASECAST_VERDICT_BEATS, every == 25);
        assert_int_equal(info_of(missing).has_won, every == 25);
        assert_says(missing, every == 25 ? "It missed 20 of them" : "more than 5%");
        basecast_monitor_destroy(missing);
        basecast_monitor_destroy(filled);
    }
}

static int says_it_stopped(const basecast_monitor *monitor) {
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_monitor_sentence(monitor, text, sizeof text, ERR));
    return strstr(text, "may have stopped") != NULL;
}

TEST(a_winner_that_goes_silent_is_reported_until_it_returns) {
    for (int64_t period = 1; period <= PERIOD; period += PERIOD - 1) {
        basecast_monitor *monitor = monitor_of(values, 100, OPTIONS(.period = period));
        for (int64_t t = 100; t < 2500; t++) { /* lone misses are no silence */
            assert_ok(basecast_monitor_observe(monitor, values[t], t % 50 == 7 ? NAN : forecasts[t],
                                               ERR));
            assert_false(says_it_stopped(monitor));
        }
        for (int64_t t = 2500; t < 2511; t++) {
            assert_int_equal(says_it_stopped(monitor), t >= 2504);
            assert_ok(basecast_monitor_observe(monitor, values[t], NAN, ERR));
        }
        basecast_monitor *restored = copy_of(monitor);
        assert_int_equal(verdict_of(restored).outcome, BASECAST_VERDICT_BEATS);
        assert_says(restored, period == 1 ? "its latest 11 errors are those of naive."
                                          : "its latest 11 errors are those of seasonal_naive.");
        feed(monitor, 2511, 2512);
        assert_false(says_it_stopped(monitor));
        basecast_monitor_destroy(monitor);
        basecast_monitor_destroy(restored);
    }
}

TEST(a_winner_that_begins_to_lose_is_reported_until_it_recovers) {
    basecast_monitor *monitor =
        monitor_of(values, 100, OPTIONS(.methods = "naive,seasonal_naive", .period = PERIOD));
    feed(monitor, 100, 2200);
    assert_int_equal(info_of(monitor).lately_loses_to, -1);
    int64_t early_warnings = 0;
    for (int64_t t = 2200; t < 2400; t++) {
        assert_ok(basecast_monitor_observe(monitor, values[t], forecasts[t] + 2.5, ERR));
        if (info_of(monitor).recent_skill < 0 && info_of(monitor).lately_loses_to < 0) {
            assert_says(monitor, "over the whole stream, but not on the latest 128 points");
            early_warnings++;
        }
    }
    assert_true(early_warnings > 0);
    assert_int_equal(info_of(monitor).lately_loses_to, 1);
    assert_true(info_of(monitor).recent_skill < -0.4 && verdict_of(monitor).skill > 0.2);
    assert_int_equal(verdict_of(monitor).outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_says(monitor, "was winning, but has lately begun to lose to seasonal_naive");
    feed(monitor, 2400, 2600);
    assert_int_equal(info_of(monitor).lately_loses_to, -1);
    assert_int_equal(verdict_of(monitor).outcome, BASECAST_VERDICT_BEATS);
    basecast_monitor_destroy(monitor);
}

TEST(a_bad_model_loses_and_a_copy_of_a_baseline_ties) {
    const basecast_options *options = OPTIONS(.methods = "naive,seasonal_naive", .period = PERIOD,
                                              .loss = BASECAST_LOSS_ABSOLUTE);
    basecast_monitor *bad = monitor_of(values, 100, options);
    basecast_monitor *copy = monitor_of(values, 100, options);
    for (int64_t t = 100; t < 400; t++) {
        assert_ok(basecast_monitor_observe(bad, values[t], values[t - 1], ERR));
        assert_ok(basecast_monitor_observe(copy, values[t], values[t - PERIOD], ERR));
    }
    assert_int_equal(verdict_of(bad).loses_to, 1);
    assert_says(bad, "loses: it is significantly worse than seasonal_naive");
    assert_near(verdict_of(bad).score, score_of(bad, 2, "mae"), 0);
    assert_int_equal(verdict_of(copy).outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of(copy).reason, BASECAST_SAME_LOSSES);
    basecast_monitor_destroy(bad);
    basecast_monitor_destroy(copy);
}

TEST(the_verdict_is_the_same_at_any_magnitude) {
    double p_values[3];
    for (int i = 0; i < 3; i++) {
        basecast_monitor *monitor = monitor_of(NULL, 0, OPTIONS(.methods = "naive"));
        for (int64_t t = 0; t < 300; t++) {
            /* The first errors are far smaller than the rest. */
            const int exponent = 500 * i - 400 - (t < 4 ? 500 : 0);
            assert_ok(basecast_monitor_observe(
                monitor, ldexp(t < 4 ? values[t] : values[t] - 50, exponent),
                ldexp(t < 4 ? forecasts[t] : forecasts[t] - 50, exponent), ERR));
        }
        assert_int_equal(verdict_of(monitor).outcome, BASECAST_VERDICT_BEATS);
        p_values[i] = verdict_of(monitor).p_value;
        assert_close(p_values[i], p_values[0], 1e-9);
        basecast_monitor_destroy(monitor);
    }
}

TEST(a_restored_monitor_continues_bit_for_bit) {
    static const int64_t cuts[] = {0, 1, 23, 47, 80, 112, 113, 700, 1024, 1500};
    for (int64_t i = 0; i < 2 * COUNT(cuts); i++) {
        basecast_monitor *monitor =
            monitor_of(NULL, 0, OPTIONS(.period = PERIOD, .horizon = i % 2 ? 5 : 1));
        feed(monitor, 0, cuts[i / 2]);
        basecast_monitor *copy = copy_of(monitor);
        feed(monitor, cuts[i / 2], LENGTH);
        feed(copy, cuts[i / 2], LENGTH);
        assert_twins(monitor, copy);
    }
}

TEST(every_method_can_be_a_baseline) {
    for (int64_t m = 0; m < every_method_count; m++) {
        basecast_monitor *monitor = monitor_of(
            NULL, 0, OPTIONS(.methods = every_method[m], .period = 4, .horizon = 2, .window = 60));
        feed(monitor, 0, 150);
        basecast_monitor *copy = copy_of(monitor);
        feed(monitor, 150, 300);
        feed(copy, 150, 300);
        assert_true(verdict_of(monitor).count > 200 && verdict_of(monitor).skill > 0);
        assert_twins(monitor, copy);
    }
}

TEST(skipping_is_observing_nothing) {
    static const int64_t counts[] = {0, 1, 3, 4, 100, 700, 5000};
    for (int64_t i = 0; i < COUNT(counts); i++) {
        basecast_monitor *monitor =
            monitor_of(values, 1200, OPTIONS(.period = PERIOD, .horizon = 3));
        feed(monitor, 1200, 1300);
        basecast_monitor *copy = copy_of(monitor);
        assert_ok(basecast_monitor_skip(monitor, counts[i], ERR));
        for (int64_t t = 0; t < counts[i]; t++) {
            assert_ok(basecast_monitor_observe(copy, NAN, 1, ERR));
        }
        feed(monitor, 1300, 2400);
        feed(copy, 1300, 2400);
        assert_twins(monitor, copy);
    }
}

TEST(the_wait_for_the_first_fit_runs_from_the_first_observed_value) {
    basecast_monitor *monitor = monitor_of(SERIES(NAN, NAN), OPTIONS(.period = PERIOD));
    assert_ok(basecast_monitor_skip(monitor, 5000, ERR));
    feed(monitor, 0, 20);
    assert_ok(basecast_monitor_skip(monitor, 20, ERR));
    feed(monitor, 40, 50);
    assert_int_equal(verdict_of(monitor).count, 2);
    basecast_monitor_destroy(monitor);
}

TEST(a_long_outage_does_not_cost_a_baseline_its_fit) {
    const basecast_options *options = OPTIONS(.methods = "ses", .period = PERIOD);
    basecast_monitor *monitor = monitor_of(values, 1200, options);
    feed(monitor, 1200, 2220); /* a refit is due in 4 points */
    const double before = score_of(monitor, 0, "rmse");
    assert_ok(basecast_monitor_skip(monitor, INT64_C(100) * PERIOD, ERR));
    feed(monitor, 2220, LENGTH);
    assert_close(score_of(monitor, 0, "rmse"), before, 0.04);
    basecast_monitor_destroy(monitor);
}

TEST(spoiled_real_series_get_scores_and_a_sentence) {
    table from = table_open("data/daily-min-temperatures.csv");
    uint64_t seed = 1902;
    for (int kind = 0; kind < FLAWS; kind++) {
        double series[1500];
        for (int64_t t = 0; t < COUNT(series); t++) {
            series[t] = table_number(&from, t, from.cells[1]);
        }
        const int64_t length = spoil(&seed, (flaw)kind, series, COUNT(series), 7);
        basecast_monitor *monitor = monitor_of(NULL, 0, OPTIONS(.period = 7));
        int64_t first = length, scored = 0, is_fitted = 0;
        for (int64_t t = 0; t < length; t++) {
            if (!isnan(series[t])) {
                scored += is_fitted;
                first = t < first ? t : first;
                is_fitted = t + 1 - first >= 16;
            }
            assert_ok(basecast_monitor_observe(monitor, series[t], NAN, ERR));
        }
        assert_int_equal(verdict_of(monitor).filled_count, scored);
        assert_int_not_equal(verdict_of(monitor).outcome, BASECAST_VERDICT_BEATS);
        for (int64_t m = 0; m < 4; m++) {
            assert_int_equal(isfinite(score_of(monitor, m, "rmse")) != 0, scored > 0);
        }
        assert_near_or_nan(score_of(monitor, 3, "rmse"), score_of(monitor, 1, "rmse"), 0);
        assert_says(monitor, "he model");
        basecast_monitor_destroy(monitor);
    }
    table_close(&from);
}

TEST(bad_input_is_refused_and_changes_nothing) {
    basecast_monitor *monitor = NULL;
    assert_fails(
        basecast_monitor_create(NULL, 0, OPTIONS(.methods = "expanding_median"), &monitor, ERR),
        BASECAST_UNSUPPORTED, "set a window");
    assert_fails(basecast_monitor_create(NULL, 0, OPTIONS(.methods = "arima"), &monitor, ERR),
                 BASECAST_UNKNOWN_NAME, "arima");
    assert_fails(basecast_monitor_create(NULL, 0, OPTIONS(.methods = ""), &monitor, ERR),
                 BASECAST_INVALID_ARGUMENT, "no method");
    assert_fails(
        basecast_monitor_create(NULL, 0, OPTIONS(.loss = BASECAST_LOSS_PINBALL), &monitor, ERR),
        BASECAST_UNSUPPORTED, "point forecasts");
    assert_fails(basecast_monitor_create(SERIES(1, INFINITY), NULL, &monitor, ERR),
                 BASECAST_INFINITE, "history");
    assert_null(monitor);
    monitor = monitor_of(values, 50, NULL);
    basecast_monitor *copy = copy_of(monitor);
    double score = 0;
    assert_fails(basecast_monitor_observe(monitor, 1, -INFINITY, ERR), BASECAST_INFINITE,
                 "forecast of point 51");
    assert_fails(basecast_monitor_update(monitor, (double[]){1, INFINITY}, forecasts, 2, ERR),
                 BASECAST_INFINITE, "actuals");
    assert_fails(basecast_monitor_skip(monitor, -1, ERR), BASECAST_INVALID_ARGUMENT, "count");
    assert_fails(basecast_monitor_skip(monitor, INT64_MAX, ERR), BASECAST_OVER_LIMIT, "count");
    assert_fails(basecast_monitor_score(monitor, 3, "mae", &score, ERR), BASECAST_INVALID_ARGUMENT,
                 "from 0 to 2");
    assert_fails(basecast_monitor_score(monitor, 0, "mdae", &score, ERR), BASECAST_UNSUPPORTED,
                 "mdae");
    assert_twins(monitor, copy);
}

/* Each field in turn gets an extreme value. What still opens must be safe to use. */
TEST(a_damaged_snapshot_is_refused_or_safe) {
    static const int64_t extremes[] = {-1, INT64_MAX, INT64_C(0x7FEFFFFFFFFFFFFF), 0};
    basecast_monitor *monitor =
        monitor_of(NULL, 0, OPTIONS(.methods = "ses", .period = 2, .horizon = 2, .window = 20));
    feed(monitor, 0, 70);
    int64_t length = 0, opened = 0;
    unsigned char *good = bytes_of(monitor, &length), *bytes = bytes_of(monitor, &length);
    basecast_monitor_destroy(monitor);
    assert_fails(basecast_monitor_load(good, length - 1, NULL, &monitor, ERR),
                 BASECAST_BAD_SNAPSHOT, "bytes");
    for (int64_t i = 0; i < (length / 8 - 4) * COUNT(extremes); i++) {
        const int64_t at = 24 + 8 * (i / COUNT(extremes));
        memcpy(bytes, good, (size_t)length);
        memcpy(bytes + at + (at < 96 ? 0 : length % 8), &extremes[i % COUNT(extremes)], 8);
        seal(bytes, length);
        const basecast_status status = basecast_monitor_load(bytes, length, NULL, &monitor, NULL);
        assert_true(status == BASECAST_OK || status == BASECAST_BAD_SNAPSHOT);
        if (status == BASECAST_OK) {
            opened++;
            feed(monitor, 70, 140);
            assert_says(monitor, "he model");
            basecast_monitor_destroy(monitor);
        }
    }
    assert_true(opened > 100);
    free(good);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_those_of_a_backtest_at_the_same_lead),
        cmocka_unit_test(from_nothing_it_waits_for_the_baselines_and_then_finds_the_win),
        cmocka_unit_test(a_missed_forecast_takes_the_reference_and_many_rule_out_a_win),
        cmocka_unit_test(a_winner_that_goes_silent_is_reported_until_it_returns),
        cmocka_unit_test(a_winner_that_begins_to_lose_is_reported_until_it_recovers),
        cmocka_unit_test(a_bad_model_loses_and_a_copy_of_a_baseline_ties),
        cmocka_unit_test(the_verdict_is_the_same_at_any_magnitude),
        cmocka_unit_test(a_restored_monitor_continues_bit_for_bit),
        cmocka_unit_test(every_method_can_be_a_baseline),
        cmocka_unit_test(skipping_is_observing_nothing),
        cmocka_unit_test(the_wait_for_the_first_fit_runs_from_the_first_observed_value),
        cmocka_unit_test(a_long_outage_does_not_cost_a_baseline_its_fit),
        cmocka_unit_test(spoiled_real_series_get_scores_and_a_sentence),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
        cmocka_unit_test(a_damaged_snapshot_is_refused_or_safe),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
