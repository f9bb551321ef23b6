/* Ways in which a model that is no better could get `beats`. */
#include "support/runs.h"

enum { LONGEST = 400, SERIES_COUNT = 200, EACH = 30, SPAN = 10 };

/* The model is seasonal naive, with the last value where the season has none. */
static basecast_verdict verdict_on_a_copy(int64_t length, int64_t period, int64_t test,
                                          int64_t hole, const char *methods) {
    double values[LONGEST];
    double forecasts[LONGEST];
    uint64_t seed = 91;
    for (int64_t t = 0; t < length; t++) {
        values[t] = t == hole ? NAN : (double)(t % period * 7 % 13) * 5 + random_normal(&seed);
        const double last_season = t < period ? NAN : values[t - period];
        forecasts[t] = !isnan(last_season) ? last_season : t > 0 ? values[t - 1] : 0;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "copy",
                                  .forecasts = forecasts + length - test,
                                  .forecast_count = test};
    basecast_result *result = NULL;
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_compare(
        values, length, OPTIONS(.methods = methods, .period = period, .test = test, MODELS(&model)),
        &result, ERR));
    assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
    basecast_result_destroy(result);
    assert_int_not_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
    return verdict;
}

TEST(a_copy_of_the_season_does_not_win_where_the_baseline_starts_late) {
    assert_int_equal(verdict_on_a_copy(110, 52, 52, -1, NULL).reason, BASECAST_SAME_LOSSES);
    assert_int_equal(verdict_on_a_copy(110, 52, 52, 20, NULL).reason, BASECAST_SAME_LOSSES);
    assert_int_equal(verdict_on_a_copy(100, 52, 50, -1, NULL).reason, BASECAST_SAME_LOSSES);
    assert_int_equal(verdict_on_a_copy(70, 52, 60, -1, NULL).reason, BASECAST_TOO_SHORT);
    assert_int_equal(verdict_on_a_copy(400, 12, 399, -1, "simple").reason, BASECAST_SAME_LOSSES);
}

static int32_t panel_outcome(const double *values, const double *forecasts, const char *methods) {
    int64_t offsets[SERIES_COUNT + 1];
    for (int64_t i = 0; i <= SERIES_COUNT; i++) {
        offsets[i] = i * EACH;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts,
                                  .forecast_count = (int64_t)SERIES_COUNT * SPAN};
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_compare_panel(values, offsets, SERIES_COUNT,
                                     OPTIONS(.methods = methods, .test = SPAN, MODELS(&model),
                                             .weighting = BASECAST_WEIGHTS_VOLUME),
                                     &result, ERR));
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    assert_int_equal(basecast_summary_model_count(summary), 1);
    assert_ok(basecast_summary_verdict(summary, 0, &verdict, ERR));
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
    return verdict.outcome;
}

/* The data is 0 in the test span, so `constant:1` is off by 1 and the model by its forecast. */
static int32_t outcome_of(int64_t share, double on_those, double on_the_rest) {
    static double values[SERIES_COUNT * EACH];
    static double forecasts[SERIES_COUNT * SPAN];
    uint64_t seed = 92;
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        values[i * EACH] = random_uniform(&seed); /* so that no series is a copy of another */
    }
    for (int64_t i = 0; i < COUNT(forecasts); i++) {
        forecasts[i] =
            (i / SPAN % 100 < share ? on_those : on_the_rest) * (1 + random_uniform(&seed) / 50);
    }
    return panel_outcome(values, forecasts, "constant:1");
}

TEST(leaving_out_the_series_that_it_would_lose_wins_no_panel) {
    assert_int_equal(outcome_of(48, NAN, 0.8), BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(outcome_of(5, NAN, 0.8), BASECAST_VERDICT_BEATS);
}

TEST(a_few_tiny_errors_do_not_outweigh_the_rest) {
    assert_int_equal(outcome_of(5, 1e-9, 1.1), BASECAST_VERDICT_LOSES);
    assert_int_not_equal(outcome_of(20, 1e9, 0.9), BASECAST_VERDICT_BEATS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_of_the_season_does_not_win_where_the_baseline_starts_late),
        cmocka_unit_test(leaving_out_the_series_that_it_would_lose_wins_no_panel),
        cmocka_unit_test(a_few_tiny_errors_do_not_outweigh_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
