/* A verdict, its interval and its sentence tell one story. */
#include "support/walks.h"

enum { MAX_SERIES = 40, LENGTH = 90, MAX_FORECASTS = MAX_SERIES * 40 * 3, MODEL_COUNT = 2 };

static double values[MAX_SERIES * LENGTH];
static double forecasts[MODEL_COUNT][MAX_FORECASTS];
static int64_t offsets[MAX_SERIES + 1];
static int32_t segments[MAX_SERIES];
static int64_t outcomes[BASECAST_VERDICT_FAILED + 1];

/* The interval is symmetric about the logarithm of the ratio of scores. Only an undecided one may
 * differ, and only by reaching further towards 0. */
static void check_width(const basecast_verdict *verdict) {
    const double below = log((1 - verdict->skill_low) / (1 - verdict->skill));
    const double above = log((1 - verdict->skill) / (1 - verdict->skill_high));
    if (!isfinite(below + above) || above > 10) {
        return;
    }
    const double widening = verdict->skill > 0 ? below - above : above - below;
    assert_true(widening > -1e-9);
    assert_true(widening < 1e-9 || verdict->outcome == BASECAST_VERDICT_INCONCLUSIVE);
}

static void check_story(const basecast_verdict *verdict) {
    outcomes[verdict->outcome]++;
    if (isunordered(verdict->skill_low, verdict->skill_high)) {
        assert_int_not_equal(verdict->reason, BASECAST_OK);
        return;
    }
    assert_true(verdict->skill_low <= verdict->skill && verdict->skill <= verdict->skill_high);
    assert_true(verdict->skill_high <= 1);
    check_width(verdict);
    if (verdict->reason == BASECAST_OK) {
        assert_true(verdict->skill_low <= 0 || verdict->outcome == BASECAST_VERDICT_BEATS);
        assert_true(verdict->skill_high >= 0 || verdict->outcome == BASECAST_VERDICT_LOSES);
    } else {
        assert_int_equal(verdict->outcome, BASECAST_VERDICT_INCONCLUSIVE);
    }
}

/* Returns whether the verdict is a narrow one. */
static int check_sentence(const basecast_summary *summary, int64_t model,
                          const basecast_verdict *verdict, double significance) {
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_sentence(summary, model, text, sizeof text, ERR));
    const int is_narrow = verdict->outcome != BASECAST_VERDICT_INCONCLUSIVE &&
                          verdict->skill_low <= 0 && verdict->skill_high >= 0;
    assert_int_equal(strstr(text, "narrow result of a one-sided test") != NULL, is_narrow);
    if (!isnan(verdict->skill_low)) {
        assert_says(text, significance == 0.05 ? "(95% interval" : "(80% interval");
    }
    return is_narrow;
}

/* Walks of lognormal sizes with heavy-tailed steps, and models that are near a tie with naive. */
static int64_t draw(uint64_t *seed, int64_t count, const basecast_options *options) {
    const double shares[] = {exp(0.4 * random_normal(seed)), exp(0.2 * random_normal(seed))};
    int64_t made = 0;
    for (int64_t i = 0; i < count; i++) {
        const double size = exp(random_normal(seed));
        double *series = values + i * LENGTH;
        for (int t = 0; t < LENGTH; t++) {
            series[t] = (t > 0 ? series[t - 1] : 0) +
                        size * random_normal(seed) * exp(0.5 * random_normal(seed));
        }
        offsets[i + 1] = (i + 1) * LENGTH;
        segments[i] = (int32_t)(i % 3);
        for (int64_t at = LENGTH - options->test; at + options->horizon <= LENGTH; at++) {
            for (int64_t t = at; t < at + options->horizon; t++, made++) {
                for (int m = 0; m < MODEL_COUNT; m++) {
                    const double error = series[t] - series[at - 1] + size * random_normal(seed);
                    forecasts[m][made] = series[t] - 0.8 * shares[m] * error;
                }
            }
        }
    }
    return made;
}

TEST(an_interval_is_never_narrowed_and_holds_zero_when_undecided) {
    uint64_t seed = 1;
    int narrow_count = 0;
    for (int round = 0; round < 300; round++) {
        const int64_t count = round % 4 == 0 ? 1 : random_between(&seed, 2, MAX_SERIES);
        basecast_model models[] = {
            {.size = sizeof *models, .name = "a", .forecasts = forecasts[0]},
            {.size = sizeof *models, .name = "b", .forecasts = forecasts[1]}};
        const basecast_options *options =
            OPTIONS(.methods = round % 5 < 2 ? "naive" : "naive,drift,lag:2,rolling_mean:2..4",
                    MODELS(models, models + 1), .test = random_between(&seed, 4, 40),
                    .horizon = random_between(&seed, 1, 3), .loss = random_between(&seed, 0, 1),
                    .weighting = round % 3, .significance = round % 7 == 0 ? 0.2 : 0.05,
                    .segments = segments, .keep = BASECAST_KEEP_STEP_VERDICTS);
        models[0].forecast_count = models[1].forecast_count = draw(&seed, count, options);
        basecast_result *result = NULL;
        assert_ok(basecast_compare_panel(values, offsets, count, options, &result, ERR));
        basecast_verdict found[MAX_SERIES * MODEL_COUNT] = {{.size = sizeof *found}};
        assert_ok(basecast_result_verdicts(result, found, COUNT(found), ERR));
        for (int64_t i = 0; i < count * MODEL_COUNT; i++) {
            check_story(&found[i]);
        }
        basecast_summary *summary = summary_from(result);
        for (int64_t m = 0; m < MODEL_COUNT; m++) {
            assert_ok(basecast_summary_verdict(summary, m, found, ERR));
            check_story(found);
            narrow_count += check_sentence(summary, m, found, options->significance);
            for (int i = 0; i < 2; i++) {
                const int32_t by = i == 0 ? BASECAST_BY_STEP : BASECAST_BY_SEGMENT;
                for (int64_t row = 0; row < basecast_summary_row_count(summary, by); row++) {
                    assert_ok(basecast_summary_breakdown(summary, by, row, m, found, ERR));
                    check_story(found);
                }
            }
        }
        basecast_summary_destroy(summary);
    }
    assert_true(narrow_count > 10);
    for (int outcome = 0; outcome < BASECAST_VERDICT_FAILED; outcome++) {
        assert_true(outcomes[outcome] > 1000);
    }
}

/* Shops that close every seventh day, and a model that misses by `miss` at its first `misses`
 * weekly origins. Each origin forecasts a closed day, and then an open one if the horizon is 2. */
static basecast_summary *closed_days(int64_t count, int64_t horizon, double miss, int64_t misses) {
    enum { WEEKS = 6 };
    uint64_t seed = 2;
    const int64_t test = 7 * (WEEKS - 1) + horizon;
    for (int64_t i = 0; i < count * LENGTH; i++) {
        values[i] = i % LENGTH % 7 == (LENGTH - test) % 7 ? 0 : 20 + random_normal(&seed);
        offsets[i / LENGTH + 1] = i + 1;
    }
    for (int64_t i = 0; i < count * WEEKS * horizon; i++) {
        const double error = i / horizon % WEEKS < misses ? pow(miss, random_normal(&seed)) : 0;
        forecasts[0][i] = i % horizon == 0 ? error : 20;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts[0],
                                  .forecast_count = count * WEEKS * horizon};
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, count,
                                     OPTIONS(.methods = "simple", MODELS(&model), .period = 7,
                                             .test = test, .step = 7, .horizon = horizon,
                                             .keep = BASECAST_KEEP_STEP_VERDICTS),
                                     &result, ERR));
    return summary_from(result);
}

TEST(a_model_that_keeps_erring_loses_to_an_exact_baseline) {
    for (int round = 0; round < 8; round++) {
        basecast_summary *summary =
            closed_days(round % 2 ? MAX_SERIES : 1, 1 + round / 2 % 2, round < 4 ? 1 : 3, 6);
        basecast_verdict row = {.size = sizeof row};
        assert_ok(basecast_summary_breakdown(summary, BASECAST_BY_STEP, 0, 0, &row, ERR));
        assert_int_equal(row.outcome, BASECAST_VERDICT_LOSES);
        assert_int_equal(row.reason, BASECAST_ZERO_SCALE);
        assert_int_equal(basecast_reason(row.skill), BASECAST_ZERO_SCALE);
        if (round / 2 % 2 == 0) {
            assert_says(sentence_in(summary), "undefined, because lag:7 made no error");
        }
        basecast_summary_destroy(summary);
    }
}

TEST(two_errors_do_not_lose_to_an_exact_baseline) {
    basecast_summary *summary = closed_days(1, 1, 3, 2);
    assert_int_equal(verdict_in(summary).outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_says(sentence_in(summary), "errs too seldom");
    basecast_summary_destroy(summary);
}

TEST(a_lead_time_without_any_error_is_explained) {
    basecast_summary *summary = closed_days(1, 2, 1, 0);
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_warning(summary, 0, text, sizeof text, ERR));
    assert_says(text, "In 1 of the 2 rows by lead time, mine and a baseline are both exact");
    basecast_summary_destroy(summary);
}

TEST(a_monitor_keeps_its_interval_whole_and_dates_its_test) {
    basecast_monitor *monitor = NULL;
    assert_ok(basecast_monitor_create(NULL, 0, NULL, &monitor, ERR));
    uint64_t seed = 3;
    double value = 0;
    for (int t = 0; t < 900; t++) {
        value += random_normal(&seed);
        const double forecast = value + (t < 120 ? 3 : 0.3) * random_normal(&seed);
        assert_ok(basecast_monitor_observe(monitor, value, forecast, ERR));
    }
    basecast_verdict verdict = {.size = sizeof verdict};
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_monitor_verdict(monitor, &verdict, ERR));
    check_width(&verdict);
    assert_ok(basecast_monitor_sentence(monitor, text, sizeof text, ERR));
    assert_says(text, "(95% interval");
    assert_says(text, "one-sided test. The last test was at 512 points.");
    basecast_monitor_destroy(monitor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_is_never_narrowed_and_holds_zero_when_undecided),
        cmocka_unit_test(a_model_that_keeps_erring_loses_to_an_exact_baseline),
        cmocka_unit_test(a_lead_time_without_any_error_is_explained),
        cmocka_unit_test(a_monitor_keeps_its_interval_whole_and_dates_its_test),
        cmocka_unit_test(two_errors_do_not_lose_to_an_exact_baseline)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
