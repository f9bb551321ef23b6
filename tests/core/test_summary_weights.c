/* One story for a panel: weights, pooled scores, the ranking and the pick. */
#include "support/walks.h"

enum { SERIES_COUNT = 40, LENGTH = 80, TEST_SPAN = 20 };

static double always_better(int64_t series, int64_t step) {
    (void)series, (void)step;
    return 0.7;
}

/* The series of size 7 and 6 carry most of the squared error. */
static double worse_on_large(int64_t series, int64_t step) {
    (void)step;
    return series % 7 >= 5 ? 1.3 : 0.5;
}

static double better_on_large(int64_t series, int64_t step) {
    (void)step;
    return series % 7 >= 5 ? 0.2 : 1.4;
}

static basecast_verdict judged(const walks *panel, const basecast_options *options) {
    basecast_summary *summary = walks_compare(panel, 0, panel->count, options);
    const basecast_verdict verdict = verdict_in(summary);
    basecast_summary_destroy(summary);
    return verdict;
}

static basecast_summary *evaluate(const double *values, int64_t count, basecast_options *options) {
    int64_t offsets[SERIES_COUNT + 1];
    for (int64_t i = 0; i <= count; i++) {
        offsets[i] = i * LENGTH;
    }
    basecast_result *result = NULL;
    options->test = TEST_SPAN;
    assert_ok(basecast_evaluate_panel(values, offsets, count, options, &result, ERR));
    return summary_from(result);
}

TEST(the_default_needs_equal_weights_and_the_total_to_agree) {
    for (int side = 0; side < 2; side++) {
        const walks panel =
            walks_make(1, 280, LENGTH, TEST_SPAN, 1, side ? better_on_large : worse_on_large);
        const basecast_verdict equal =
            judged(&panel, OPTIONS(.methods = "naive", .weighting = BASECAST_WEIGHTS_EQUAL));
        const basecast_verdict volume =
            judged(&panel, OPTIONS(.methods = "naive", .weighting = BASECAST_WEIGHTS_VOLUME));
        const basecast_verdict both = judged(&panel, OPTIONS(.methods = "naive"));
        assert_int_equal(equal.outcome, side ? BASECAST_VERDICT_LOSES : BASECAST_VERDICT_BEATS);
        assert_true(side ? volume.skill > 0 : volume.skill < 0);
        assert_int_equal(both.outcome, BASECAST_VERDICT_INCONCLUSIVE);
        assert_int_equal(both.reason, BASECAST_WEIGHTS_DISAGREE);
        assert_near(both.skill, equal.skill, 0);
        assert_near(both.total_skill, volume.skill, 1e-14);
        walks_free(&panel);
    }
}

TEST(a_weight_multiplies_the_errors_as_a_price_does) {
    const walks panel = walks_make(2, SERIES_COUNT, LENGTH, TEST_SPAN, 1, worse_on_large);
    double prices[SERIES_COUNT];
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        prices[i] = i % 7 >= 5 ? 0.125 : (double)(i % 3);
    }
    const basecast_verdict priced = judged(&panel, OPTIONS(.methods = "naive", .weights = prices));
    for (int64_t i = 0; i < SERIES_COUNT * LENGTH; i++) {
        panel.values[i] *= prices[i / LENGTH];
    }
    for (int64_t i = 0; i < SERIES_COUNT * TEST_SPAN; i++) {
        panel.forecasts[i] *= prices[i / TEST_SPAN];
    }
    const basecast_verdict in_money =
        judged(&panel, OPTIONS(.methods = "naive", .weighting = BASECAST_WEIGHTS_VOLUME));
    assert_int_equal(priced.outcome, BASECAST_VERDICT_BEATS);
    assert_close(priced.score, in_money.score, 1e-12);
    assert_close(priced.skill, in_money.skill, 1e-12);
    walks_free(&panel);
}

TEST(the_callers_scales_replace_the_seasonal_naive_errors) {
    const walks panel = walks_make(12, SERIES_COUNT, LENGTH, TEST_SPAN, 1, worse_on_large);
    double scales[SERIES_COUNT];
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        scales[i] = 4;
    }
    const basecast_verdict scaled = judged(&panel, OPTIONS(.methods = "naive", .scales = scales));
    const basecast_verdict plain =
        judged(&panel, OPTIONS(.methods = "naive", .weighting = BASECAST_WEIGHTS_VOLUME));
    assert_close(scaled.score, plain.score / 4, 1e-12);
    walks_free(&panel);
}

TEST(bad_arrays_for_the_series_are_refused) {
    basecast_result *result = NULL;
    assert_fails(basecast_evaluate(SERIES(1, 2), OPTIONS(.weights = (double[]){NAN}), &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "weights[0]");
    assert_fails(basecast_evaluate(SERIES(1, 2), OPTIONS(.weighting = 3), &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "weighting");
    assert_fails(
        basecast_evaluate(SERIES(1, 2), OPTIONS(.starts = (int64_t[]){INT64_MAX}), &result, ERR),
        BASECAST_INVALID_ARGUMENT, "starts[0]");
    assert_fails(
        basecast_evaluate(SERIES(1, 2), OPTIONS(.segments = (int32_t[]){-1}), &result, ERR),
        BASECAST_INVALID_ARGUMENT, "segments[0]");
    assert_fails(
        basecast_evaluate(SERIES(1, 2), OPTIONS(.segments = (int32_t[]){1000}), &result, ERR),
        BASECAST_OVER_LIMIT, "1000 segments");
}

TEST(a_panel_of_any_magnitude_has_the_same_skill) {
    for (int64_t weighting = 0; weighting <= BASECAST_WEIGHTS_VOLUME; weighting++) {
        basecast_verdict plain = {0};
        for (int i = 0; i < 3; i++) {
            const int exponent = (const int[]){0, -1000, 1000}[i];
            const walks panel = walks_make(3, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
            for (int64_t k = 0; k < SERIES_COUNT * LENGTH; k++) {
                panel.values[k] = ldexp(panel.values[k], exponent);
            }
            for (int64_t k = 0; k < SERIES_COUNT * TEST_SPAN; k++) {
                panel.forecasts[k] = ldexp(panel.forecasts[k], exponent);
            }
            const basecast_verdict verdict =
                judged(&panel, OPTIONS(.methods = "naive,drift", .weighting = weighting));
            plain = i == 0 ? verdict : plain;
            assert_int_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
            assert_close(verdict.skill, plain.skill, 1e-12);
            assert_close(verdict.total_skill, plain.total_skill, 1e-12);
            walks_free(&panel);
        }
    }
}

/* One series sells nothing in the test span, so it has errors but no WAPE of its own. */
TEST(pooled_scores_are_those_of_all_the_points_together) {
    const walks panel = walks_make(4, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
    memset(panel.values + LENGTH - TEST_SPAN, 0, TEST_SPAN * sizeof *panel.values);
    panel.values[2 * LENGTH - 1] = NAN;
    double actual[SERIES_COUNT * TEST_SPAN];
    double forecast[SERIES_COUNT * TEST_SPAN];
    for (int64_t i = 0; i < COUNT(actual); i++) {
        const double *at = panel.values + (i / TEST_SPAN + 1) * LENGTH - TEST_SPAN + i % TEST_SPAN;
        actual[i] = at[0];
        forecast[i] = at[-1];
    }
    basecast_summary *summary =
        evaluate(panel.values, SERIES_COUNT,
                 OPTIONS(.methods = "naive", .metrics = "wape,rmse,me,mse,mdae"));
    assert_null(basecast_summary_metric_name(summary, 5));
    double pooled = 0;
    for (int64_t metric = 0; metric < 4; metric++) {
        double want = 0;
        assert_ok(basecast_score(basecast_summary_metric_name(summary, metric), actual, forecast,
                                 COUNT(actual), NULL, &want, ERR));
        assert_ok(basecast_summary_pooled(summary, metric, &pooled, 1, ERR));
        assert_close(pooled, want, 1e-12);
    }
    assert_ok(basecast_summary_pooled(summary, 4, &pooled, 1, ERR));
    assert_int_equal(basecast_reason(pooled), BASECAST_UNSUPPORTED);
    assert_fails(basecast_summary_pooled(summary, 0, &pooled, 0, ERR), BASECAST_INVALID_ARGUMENT,
                 "capacity");
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

/* The first series is huge, and is noise about a level. */
TEST(the_largest_series_decides_only_a_ranking_by_volume) {
    const walks panel = walks_make(5, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
    uint64_t seed = 6;
    for (int64_t t = 0; t < LENGTH; t++) {
        panel.values[t] = 1e6 * random_normal(&seed);
    }
    for (int64_t weighting = 0; weighting <= BASECAST_WEIGHTS_VOLUME; weighting++) {
        basecast_summary *summary =
            evaluate(panel.values, SERIES_COUNT,
                     OPTIONS(.methods = "naive,lag:1,lag:500,expanding_mean,rolling_mean:1",
                             .weighting = weighting, .keep = BASECAST_KEEP_PICKS));
        const int32_t best = weighting == BASECAST_WEIGHTS_VOLUME ? 3 : 0;
        int32_t order[5];
        int64_t count = 0;
        assert_ok(basecast_summary_leaders(summary, order, COUNT(order), &count, ERR));
        assert_int_equal(count, 2);
        assert_same(order, ((int32_t[]){best, 3 - best}), 2);
        assert_int_equal(overview_of(summary).best, best);
        assert_int_equal(overview_of(summary).pick, best);
        assert_int_equal(standing_in(summary, 4).same_as, 0);
        assert_int_equal(standing_in(summary, 3).same_as, -1);
        basecast_summary_destroy(summary);
    }
    walks_free(&panel);
}

/* In the test span the walks turn into large noise, where a mean does best. */
TEST(the_pick_of_a_panel_does_not_see_the_test_span) {
    const walks panel = walks_make(7, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
    uint64_t seed = 8;
    for (int64_t i = 0; i < SERIES_COUNT * LENGTH; i++) {
        panel.values[i] += i % LENGTH < LENGTH - TEST_SPAN ? 0 : 100 * random_normal(&seed);
    }
    basecast_summary *summary =
        evaluate(panel.values, SERIES_COUNT,
                 OPTIONS(.methods = "expanding_mean,naive", .keep = BASECAST_KEEP_PICKS));
    assert_int_equal(overview_of(summary).best, 0);
    assert_int_equal(overview_of(summary).pick, 1);
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

/* Three items are new: one with two nearly equal values, one launched after zeros, one unsold. */
TEST(new_items_count_without_taking_the_panel_over) {
    const walks panel = walks_make(9, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
    const basecast_verdict before = judged(&panel, OPTIONS(.methods = "naive"));
    const int64_t start = LENGTH - TEST_SPAN;
    for (int64_t t = 0; t < start - 1; t++) {
        panel.values[t] = t == start - 2 ? panel.values[start - 1] + 1e-6 : NAN;
    }
    memset(panel.values + LENGTH, 0, (size_t)start * sizeof *panel.values);
    memset(panel.values + 2 * LENGTH, 0, LENGTH * sizeof *panel.values);
    memset(panel.forecasts + 2 * TEST_SPAN, 0, TEST_SPAN * sizeof *panel.values);
    basecast_summary *summary = walks_compare(&panel, 0, SERIES_COUNT, OPTIONS(.methods = "naive"));
    assert_int_equal(verdict_in(summary).outcome, BASECAST_VERDICT_BEATS);
    assert_int_equal(verdict_in(summary).count, SERIES_COUNT);
    assert_near(verdict_in(summary).skill, before.skill, 0.02);
    assert_int_equal(overview_of(summary).unscaled_count, 1);
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

TEST(zeros_alone_do_not_win_on_sparse_data_under_absolute_loss) {
    const walks panel = walks_make(10, SERIES_COUNT, LENGTH, TEST_SPAN, 1, always_better);
    uint64_t seed = 11;
    for (int64_t i = 0; i < SERIES_COUNT * LENGTH; i++) {
        panel.values[i] = random_uniform(&seed) < 0.4 ? 3 : 0;
    }
    memset(panel.forecasts, 0, SERIES_COUNT * TEST_SPAN * sizeof *panel.forecasts);
    const basecast_verdict verdict = judged(&panel, OPTIONS(.loss = BASECAST_LOSS_ABSOLUTE));
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_true(verdict.skill <= 0);
    walks_free(&panel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_needs_equal_weights_and_the_total_to_agree),
        cmocka_unit_test(a_weight_multiplies_the_errors_as_a_price_does),
        cmocka_unit_test(the_callers_scales_replace_the_seasonal_naive_errors),
        cmocka_unit_test(bad_arrays_for_the_series_are_refused),
        cmocka_unit_test(a_panel_of_any_magnitude_has_the_same_skill),
        cmocka_unit_test(pooled_scores_are_those_of_all_the_points_together),
        cmocka_unit_test(the_largest_series_decides_only_a_ranking_by_volume),
        cmocka_unit_test(the_pick_of_a_panel_does_not_see_the_test_span),
        cmocka_unit_test(new_items_count_without_taking_the_panel_over),
        cmocka_unit_test(zeros_alone_do_not_win_on_sparse_data_under_absolute_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
