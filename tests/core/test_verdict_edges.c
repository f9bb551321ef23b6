/* Comparisons and summaries at their edges: far horizons, exact formulas, and nothing to score. */
#include "support/models.h"
#include "support/runs.h"
#include "support/slow_mean_test.h"

enum { LENGTH = 200 };
static double values[3 * LENGTH];
static const int64_t offsets[] = {0, LENGTH, 2 * LENGTH, 3 * LENGTH};

static void make_values(void) {
    uint64_t seed = 1;
    for (int64_t t = 0; t < COUNT(values); t++) {
        values[t] = 10 + random_normal(&seed);
    }
}

static basecast_summary *summary_of(basecast_result *result) {
    basecast_summary *summary = NULL;
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    return summary;
}

TEST(the_skill_pools_every_step_of_a_far_horizon) {
    make_values();
    const basecast_model model = function_model("mine", NULL);
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t horizon = 2; horizon <= 26; horizon++) {
            basecast_result *result = NULL;
            assert_ok(basecast_compare(values, LENGTH,
                                       OPTIONS(.methods = "naive", MODELS(&model), .test = 100,
                                               .horizon = horizon, .loss = horizon % 3 == 0,
                                               .host = &host),
                                       &result, ERR));
            basecast_verdict verdict = {.size = sizeof verdict};
            assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
            const double *scores = basecast_result_scores(result, 0);
            assert_near(verdict.skill, 1 - scores[1] / scores[0], 1e-12);
            basecast_result_destroy(result);
        }
    }
}

/* The delta method for the log of a ratio of mean losses, with Student's t for 5 degrees. */
TEST(the_interval_of_a_skill_follows_its_formula) {
    enum { POINTS = 30 };
    make_values();
    const basecast_model model = function_model("mine", NULL);
    basecast_result *result = NULL;
    assert_ok(basecast_compare(
        values, LENGTH,
        OPTIONS(.methods = "naive", MODELS(&model), .test = POINTS, .keep = BASECAST_KEEP_ERRORS),
        &result, ERR));
    const double *rmse = basecast_result_scores(result, 0);
    double differences[POINTS];
    for (int i = 0; i < POINTS; i++) {
        differences[i] = pow(basecast_result_errors(result, 1)[i] / rmse[1], 2) -
                         pow(basecast_result_errors(result, 0)[i] / rmse[0], 2);
    }
    const double margin = 2.570581835636314 * slow_cosine_error(differences, POINTS, 5) / 2;
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
    assert_near(verdict.skill_low, 1 - rmse[1] / rmse[0] * exp(margin), 1e-10);
    assert_near(verdict.skill_high, 1 - rmse[1] / rmse[0] * exp(-margin), 1e-10);
    basecast_result_destroy(result);
}

TEST(owa_averages_smape_and_mase_relative_to_naive2) {
    make_values();
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(
        values, offsets, 3, OPTIONS(.methods = "naive2,expanding_mean", .metrics = "smape,mase"),
        &result, ERR));
    double want = 0;
    for (int64_t k = 0; k < 2; k++) {
        const double *scores = basecast_result_scores(result, k);
        want += (scores[1] + scores[3] + scores[5]) / (scores[0] + scores[2] + scores[4]) / 2;
    }
    basecast_summary *summary = summary_of(result);
    basecast_standing standing = {.size = sizeof standing};
    assert_ok(basecast_summary_standing(summary, 1, &standing, ERR));
    assert_close(standing.owa, want, 1e-14);
    basecast_summary_destroy(summary);
}

TEST(a_series_with_nothing_to_score_gets_its_reason_in_place_of_a_verdict) {
    make_values();
    values[3] = INFINITY;
    for (int64_t t = 2 * LENGTH - 20; t < 2 * LENGTH; t++) {
        values[t] = NAN;
    }
    const basecast_model model = function_model("mine", NULL);
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, 3,
                                     OPTIONS(.methods = "naive", MODELS(&model), .test = 20,
                                             .keep = BASECAST_KEEP_CONFIDENCE_SET),
                                     &result, ERR));
    basecast_verdict verdicts[3] = {{.size = sizeof *verdicts}};
    assert_ok(basecast_result_verdicts(result, verdicts, 3, ERR));
    const basecast_status reasons[] = {BASECAST_INFINITE, BASECAST_EMPTY, BASECAST_OK};
    for (int64_t i = 0; i < 3; i++) {
        assert_int_equal(verdicts[i].outcome == BASECAST_VERDICT_FAILED, i < 2);
        assert_int_equal(verdicts[i].reason, reasons[i]);
        assert_int_equal(basecast_reason(basecast_result_confidence_set(result)[2 * i + 1]),
                         reasons[i]);
    }
    basecast_result_destroy(result);
}

TEST(a_method_that_lacks_history_is_scored_as_naive_there) {
    double panel[26] = {0};
    for (int t = 0; t < 26; t++) {
        panel[t] = t < 20 ? t % 5 : 100 * t;
    }
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(
        panel, (int64_t[]){0, 20, 26}, 2,
        OPTIONS(.methods = "lag:50,lag:5,naive2,naive", .metrics = "mae,smape,mase", .test = 2),
        &result, ERR));
    basecast_summary *summary = summary_of(result);
    double means[4];
    int32_t order[4];
    assert_ok(basecast_summary_means(summary, 0, means, NULL, ERR));
    assert_near(means[1], (0 + 100) / 2.0, 0);
    assert_ok(basecast_summary_rank(summary, order, 4, ERR));
    assert_same(order, ((int32_t[]){1, 2, 3, 0}), 4);

    basecast_standing unscored = {.size = sizeof unscored};
    assert_ok(basecast_summary_standing(summary, 0, &unscored, ERR));
    assert_int_equal(unscored.fallbacks, 2);
    assert_int_equal(basecast_reason(unscored.win_rate), BASECAST_EMPTY);
    assert_int_equal(basecast_reason(unscored.owa), BASECAST_EMPTY);
    basecast_summary_destroy(summary);
}

TEST(a_panel_too_short_for_seasonal_naive_gives_no_win) {
    enum { COUNT_OF_SERIES = 20, EACH = 30, TEST_SPAN = 10 };
    make_values();
    int64_t starts[COUNT_OF_SERIES + 1];
    int64_t forecast_starts[COUNT_OF_SERIES + 1];
    for (int64_t i = 0; i <= COUNT_OF_SERIES; i++) {
        starts[i] = i * EACH;
        forecast_starts[i] = i * TEST_SPAN;
    }
    double forecasts[COUNT_OF_SERIES * TEST_SPAN];
    for (int64_t i = 0; i < COUNT(forecasts); i++) {
        forecasts[i] = values[starts[i / TEST_SPAN + 1] - TEST_SPAN + i % TEST_SPAN] + 0.1;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts,
                                  .forecast_offsets = forecast_starts,
                                  .forecast_count = COUNT(forecasts)};
    for (int64_t period = 12; period <= 27; period += 15) {
        basecast_result *result = NULL;
        assert_ok(basecast_compare_panel(values, starts, COUNT_OF_SERIES,
                                         OPTIONS(.methods = "naive,seasonal_naive", MODELS(&model),
                                                 .period = period, .test = TEST_SPAN),
                                         &result, ERR));
        basecast_summary *summary = summary_of(result);
        basecast_verdict verdict = {.size = sizeof verdict};
        assert_ok(basecast_summary_verdict(summary, 0, &verdict, ERR));
        assert_int_equal(verdict.outcome == BASECAST_VERDICT_BEATS, period == 12);
        assert_int_equal(verdict.reason, period == 12 ? BASECAST_OK : BASECAST_TOO_SHORT);
        basecast_summary_destroy(summary);
    }
}

/* seasonal_naive can start only at the last few origins, whatever comes before the first value. */
TEST(a_model_does_not_beat_the_stand_in_of_a_required_baseline) {
    enum { PERIOD = 40, OBSERVED = 48, TEST_SPAN = 44 };
    make_values();
    double forecasts[TEST_SPAN];
    for (int64_t i = 0; i < TEST_SPAN; i++) {
        forecasts[i] = values[LENGTH - TEST_SPAN + i] + 0.1;
    }
    for (int64_t t = 0; t < LENGTH - OBSERVED; t++) {
        values[t] = NAN;
    }
    const basecast_model model = {
        .size = sizeof model, .name = "mine", .forecasts = forecasts, .forecast_count = TEST_SPAN};
    for (int64_t length = OBSERVED; length <= LENGTH; length += LENGTH - OBSERVED) {
        for (int64_t window = 0; window <= LENGTH; window += LENGTH) {
            basecast_result *result = NULL;
            assert_ok(
                basecast_compare(values + LENGTH - length, length,
                                 OPTIONS(.methods = "naive,seasonal_naive", MODELS(&model),
                                         .period = PERIOD, .test = TEST_SPAN, .window = window),
                                 &result, ERR));
            basecast_verdict verdict = {.size = sizeof verdict};
            assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
            assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
            assert_int_equal(verdict.reason, BASECAST_TOO_SHORT);
            basecast_result_destroy(result);
        }
    }
}

TEST(a_result_or_a_summary_says_what_it_does_not_hold) {
    make_values();
    basecast_result *result = forecasted(values, LENGTH, OPTIONS(.methods = "naive"));
    basecast_summary *summary = NULL;
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_fails(basecast_summary_create(result, NULL, &summary, ERR), BASECAST_INVALID_ARGUMENT,
                 "no scores");
    assert_fails(basecast_result_rank(result, 0, &(int32_t){0}, 1, ERR), BASECAST_INVALID_ARGUMENT,
                 "no scores");
    assert_fails(basecast_result_verdicts(result, &verdict, 1, ERR), BASECAST_INVALID_ARGUMENT,
                 "no verdicts");
    basecast_result_destroy(result);

    const basecast_model model = function_model("mine", NULL);
    const basecast_options *options = OPTIONS(.methods = "naive", MODELS(&model));
    summary = summary_of(evaluated(values, LENGTH, options));
    assert_fails(basecast_summary_verdict(summary, 0, &verdict, ERR), BASECAST_INVALID_ARGUMENT,
                 "no verdicts");
    assert_fails(basecast_summary_means(summary, 1, (double[2]){0}, NULL, ERR),
                 BASECAST_INVALID_ARGUMENT, "metric is 1");
    assert_ok(basecast_compare(values, LENGTH, options, &result, ERR));
    basecast_summary *compared = summary_of(result);
    assert_fails(basecast_summary_merge(summary, compared, ERR), BASECAST_INVALID_ARGUMENT,
                 "the models that were compared");
    basecast_summary_destroy(summary);
    basecast_summary_destroy(compared);
}

TEST(a_summary_of_too_many_pairs_is_refused) {
    enum { MODEL_COUNT = 26 };
    char names[MODEL_COUNT][2] = {{0}};
    basecast_model models[MODEL_COUNT];
    const basecast_model *list[MODEL_COUNT];
    for (int m = 0; m < MODEL_COUNT; m++) {
        names[m][0] = (char)('a' + m);
        models[m] = function_model(names[m], NULL);
        list[m] = &models[m];
    }
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    assert_ok(basecast_compare(
        SERIES(1, 2, 3),
        OPTIONS(.methods = "lag:1..4000", .models = list, .model_count = MODEL_COUNT), &result,
        ERR));
    assert_fails(basecast_summary_create(result, NULL, &summary, ERR), BASECAST_OVER_LIMIT,
                 "are 104000");
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skill_pools_every_step_of_a_far_horizon),
        cmocka_unit_test(the_interval_of_a_skill_follows_its_formula),
        cmocka_unit_test(owa_averages_smape_and_mase_relative_to_naive2),
        cmocka_unit_test(a_series_with_nothing_to_score_gets_its_reason_in_place_of_a_verdict),
        cmocka_unit_test(a_method_that_lacks_history_is_scored_as_naive_there),
        cmocka_unit_test(a_panel_too_short_for_seasonal_naive_gives_no_win),
        cmocka_unit_test(a_model_does_not_beat_the_stand_in_of_a_required_baseline),
        cmocka_unit_test(a_result_or_a_summary_says_what_it_does_not_hold),
        cmocka_unit_test(a_summary_of_too_many_pairs_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
