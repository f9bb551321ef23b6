/* Verdicts, sentences and warnings on known cases. */
#include "support/competition.h"
#include "support/models.h"
#include "support/shared.h"
#include "support/walks.h"

enum { MONTHS = 144, SEASON = 12 };

/* Every warning, one after another. */
static const char *warnings_in(const basecast_summary *summary) {
    static char all[4 * BASECAST_TEXT_CAPACITY];
    all[0] = '\0';
    for (int64_t i = 0; i < 4; i++) {
        assert_ok(
            basecast_summary_warning(summary, i, all + strlen(all), BASECAST_TEXT_CAPACITY, ERR));
    }
    return all;
}

static basecast_summary *compared(const double *values, int64_t length,
                                  const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_compare(values, length, options, &result, ERR));
    basecast_verdict own = {.size = sizeof own};
    assert_ok(basecast_result_verdicts(result, &own, 1, ERR));
    basecast_summary *summary = summary_from(result);
    const basecast_verdict summarised = verdict_in(summary);
    assert_int_equal(summarised.outcome, own.outcome);
    assert_same(&summarised.skill, &own.skill, 5);
    return summary;
}

TEST(top_sellers_do_not_pass_and_the_sentence_says_why) {
    enum { ITEMS = 32, DAYS = 140, FORECAST_DAYS = 28 };
    static double values[ITEMS * DAYS];
    static double forecasts[ITEMS * FORECAST_DAYS];
    int64_t offsets[ITEMS + 1] = {0};
    table rows = table_open("cases/top-sellers.csv");
    assert_int_equal(rows.rows, COUNT(values));
    for (int64_t row = 0, count = 0; row < rows.rows; row++) {
        values[row] = table_number(&rows, row, "y");
        offsets[row / DAYS + 1] = row + 1;
        if (row % DAYS >= DAYS - FORECAST_DAYS) {
            forecasts[count++] = table_number(&rows, row, "model");
        }
    }
    table_close(&rows);
    const basecast_model model = {.size = sizeof model,
                                  .name = "model",
                                  .forecasts = forecasts,
                                  .forecast_count = COUNT(forecasts)};
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, ITEMS,
                                     OPTIONS(.period = 7, .test = FORECAST_DAYS, MODELS(&model)),
                                     &result, ERR));
    basecast_summary *summary = summary_from(result);
    print_message("%s\n", sentence_in(summary));
    assert_int_not_equal(verdict_in(summary).outcome, BASECAST_VERDICT_BEATS);
    assert_true(verdict_in(summary).total_skill < -0.5);
    assert_says(sentence_in(summary), "total loss in the data's units is higher");
    basecast_summary_destroy(summary);

    assert_ok(basecast_compare_panel(values, offsets, ITEMS,
                                     OPTIONS(.period = 7, .test = FORECAST_DAYS, MODELS(&model),
                                             .weighting = BASECAST_WEIGHTS_VOLUME),
                                     &result, ERR));
    summary = summary_from(result);
    assert_true(verdict_in(summary).skill < -2 && verdict_in(summary).skill_high >= 0);
    assert_says(sentence_in(summary), "worse over time, but that rests on too few of the series");
    basecast_summary_destroy(summary);
}

/* ARIMA(0,1,1)(0,1,1)[12] on logarithms. Returns the sum of squared residuals, and goes on past the
 * history with forecasts. */
static double airline_filter(double *logs, int64_t length, int64_t end, double a, double b) {
    double shocks[2 * MONTHS] = {0};
    double squares = 0;
    for (int64_t t = SEASON + 1; t < end; t++) {
        const double expected = logs[t - 1] + logs[t - SEASON] - logs[t - SEASON - 1] -
                                a * shocks[t - 1] - b * shocks[t - SEASON] +
                                a * b * shocks[t - SEASON - 1];
        logs[t] = t < length ? logs[t] : expected;
        shocks[t] = logs[t] - expected;
        squares += shocks[t] * shocks[t];
    }
    return squares;
}

static basecast_status airline_arima(void *context, const double *history, int64_t length,
                                     int64_t steps, double *points, basecast_error *error) {
    (void)context, (void)error;
    double logs[2 * MONTHS] = {0};
    for (int64_t t = 0; t < length; t++) {
        logs[t] = log(history[t]);
    }
    double least = INFINITY;
    for (int a = 0; a < 20; a++) {
        for (int b = 0; b < 20; b++) {
            const double squares = airline_filter(logs, length, length + steps, a / 20.0, b / 20.0);
            for (int64_t step = 0; squares < least && step < steps; step++) {
                points[step] = exp(logs[length + step]);
            }
            least = fmin(least, squares);
        }
    }
    return BASECAST_OK;
}

TEST(the_airline_model_beats_the_simple_suite_six_months_ahead) {
    double values[MONTHS];
    reference_series("airline", values);
    const basecast_model model = {.size = sizeof model, .name = "arima", .forecast = airline_arima};
    basecast_summary *summary = compared(
        values, MONTHS, OPTIONS(.methods = "simple", .period = 12, .horizon = 6, MODELS(&model)));
    print_message("%s\n", sentence_in(summary));
    assert_int_equal(verdict_in(summary).outcome, BASECAST_VERDICT_BEATS);
    assert_near(verdict_in(summary).skill, 0.56, 0.03);
    assert_says(sentence_in(summary), "arima beats every baseline. Its skill against lag:12, the "
                                      "toughest baseline, is 5");
    assert_says(sentence_in(summary), "This covers lead times 1 to 6 from 31 origins.");
    assert_string_equal(warnings_in(summary), "");
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_headline(summary, text, sizeof text, ERR));
    assert_says(text, "(rmse), set by lag:12.");
    assert_fails(basecast_summary_headline(summary, text, 9, ERR), BASECAST_INVALID_ARGUMENT,
                 "the text needs");
    basecast_summary_destroy(summary);

    summary = compared(values, MONTHS, OPTIONS(.methods = "naive", MODELS(&model)));
    assert_says(warnings_in(summary), "repeats every 12 points, but the period is 1");
    basecast_summary_destroy(summary);
}

TEST(the_default_test_span_has_enough_origins_where_the_series_allows) {
    panel monthly = panel_open("data/m1-monthly.csv");
    const basecast_model model = function_model("mine", NULL);
    const basecast_options *options =
        OPTIONS(.methods = "seasonal_naive", .period = 12, .horizon = 12, MODELS(&model));
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(monthly.values, monthly.offsets, monthly.count, options,
                                     &result, ERR));
    int64_t tested = 0;
    for (int64_t i = 0; i < monthly.count; i++) {
        const int64_t length = monthly.offsets[i + 1] - monthly.offsets[i];
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_result_plan(result, i, &plan, ERR));
        assert_int_equal(plan.origin_count >= 24, length >= 53);
        assert_true(plan.first_origin >= length / 3);
        tested += plan.origin_count >= 24;
    }
    print_message("%d of %d series have enough origins\n", (int)tested, (int)monthly.count);
    basecast_result_destroy(result);
    panel_close(&monthly);
}

TEST(forecasts_from_elsewhere_keep_the_plan_that_laid_them_out) {
    double values[MONTHS];
    reference_series("airline", values);
    basecast_options *options = OPTIONS(.methods = "naive", .horizon = 12);
    basecast_plan plan = {.size = sizeof plan};
    assert_ok(basecast_plan_origins(MONTHS, options, &plan, ERR));
    assert_int_equal(plan.origin_count, 18);
    static const double forecasts[18 * 12];
    const basecast_model model = {
        .size = sizeof model, .name = "mine", .forecasts = forecasts, .forecast_count = 18 * 12};
    options->models = (const basecast_model *[]){&model};
    options->model_count = 1;
    basecast_summary *summary = compared(values, MONTHS, options);
    assert_says(sentence_in(summary), "too few origins for a test");
    basecast_summary_destroy(summary);
}

static double exact(int64_t series, int64_t step) {
    (void)series, (void)step;
    return 0;
}

static double like_naive(int64_t series, int64_t step) {
    (void)series, (void)step;
    return 1;
}

TEST(a_leak_and_a_copy_of_the_last_value_are_warned_of) {
    for (int64_t count = 1; count <= 20; count += 19) {
        walks made = walks_make(1, count, 100, 30, 1, like_naive);
        basecast_summary *summary = walks_compare(&made, 0, count, OPTIONS(.methods = "naive"));
        assert_says(warnings_in(summary), "mine mostly copies the last value");
        basecast_summary_destroy(summary);
        walks_free(&made);

        made = walks_make(1, count, 100, 30, 1, exact);
        summary = walks_compare(&made, 0, count, OPTIONS(.methods = "naive"));
        assert_string_equal(warnings_in(summary), "");
        basecast_summary_destroy(summary);
        for (int64_t i = 0; i < count * 30; i++) {
            made.forecasts[i] = made.values[i / 30 * 100 + 70 + i % 30] + 0.01;
        }
        summary = walks_compare(&made, 0, count, OPTIONS(.methods = "naive"));
        assert_says(warnings_in(summary), "may have seen the actuals");
        basecast_summary_destroy(summary);
        walks_free(&made);
    }
}

TEST(one_holdout_speaks_for_itself_alone) {
    const walks made = walks_make(2, 50, 60, 6, 6, exact);
    basecast_summary *summary = walks_compare(&made, 0, 50, OPTIONS(.methods = "naive,drift"));
    assert_int_equal(verdict_in(summary).outcome, BASECAST_VERDICT_BEATS);
    assert_says(sentence_in(summary), "from 1 origin, on all 50 series.");
    assert_says(sentence_in(summary), "speaks for this holdout alone");
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_headline(summary, text, sizeof text, ERR));
    assert_says(text, "(scaled rmse over 50 series), set by naive, whose pooled rmse is ");
    basecast_summary_destroy(summary);
    walks_free(&made);
}

static int64_t season_warnings(const panel *series) {
    const basecast_model model = function_model("mine", NULL);
    int64_t count = 0;
    for (int64_t i = 0; i < series->count; i++) {
        basecast_summary *summary = compared(
            series->values + series->offsets[i], series->offsets[i + 1] - series->offsets[i],
            OPTIONS(.methods = "naive", .test = 5, MODELS(&model)));
        count += strstr(warnings_in(summary), "repeats every") != NULL;
        basecast_summary_destroy(summary);
    }
    return count;
}

TEST(a_season_is_found_in_hourly_data_and_seldom_in_noise) {
    panel hourly = panel_open("data/m4-hourly.csv");
    assert_in_range(season_warnings(&hourly), 385, 414);
    panel_close(&hourly);
    static double values[400 * 100];
    int64_t offsets[401] = {0};
    uint64_t seed = 3;
    for (int64_t t = 0; t < COUNT(values); t++) {
        values[t] = random_normal(&seed) + (t >= COUNT(values) / 2 ? values[t - 1] : 0);
        offsets[t / 100 + 1] = t + 1;
    }
    assert_in_range(season_warnings(&(panel){values, offsets, 400}), 0, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_sellers_do_not_pass_and_the_sentence_says_why),
        cmocka_unit_test(the_airline_model_beats_the_simple_suite_six_months_ahead),
        cmocka_unit_test(the_default_test_span_has_enough_origins_where_the_series_allows),
        cmocka_unit_test(forecasts_from_elsewhere_keep_the_plan_that_laid_them_out),
        cmocka_unit_test(a_leak_and_a_copy_of_the_last_value_are_warned_of),
        cmocka_unit_test(one_holdout_speaks_for_itself_alone),
        cmocka_unit_test(a_season_is_found_in_hourly_data_and_seldom_in_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
