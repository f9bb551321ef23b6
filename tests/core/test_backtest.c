/* Backtests: layouts, calendars, refusals, and forecasts beside the actuals. */
#include "support/runs.h"
#include "support/text_frame.h"

#define WITH(...) ((basecast_backtest_options){sizeof(basecast_backtest_options), __VA_ARGS__})
#define PLAIN WITH(.models = NULL)
#define NAMED(name) .models = (const char *[]){name}, .model_count = 1

static basecast_table *history;
static basecast_table_info panel;
static basecast_backtest *backtest;
static basecast_backtest_info info;

static int clean_up(void **unused __attribute__((unused))) {
    basecast_backtest_destroy(backtest);
    basecast_table_destroy(history);
    backtest = NULL;
    history = NULL;
    return 0;
}

/* The columns are `ds`, `y` and, if the text starts with it, `id`. */
static void set_history_with(const char *text, basecast_table_options options) {
    clean_up(NULL);
    basecast_frame *frame = NULL;
    assert_ok(text_frame(text, NULL, &frame, ERR));
    options.size = sizeof options;
    options.ids = (const char *[]){"id"};
    options.id_count = strncmp(text, "id,", 3) == 0;
    options.time = "ds";
    const char *const value = "y";
    options.values = options.values != NULL ? options.values : &value;
    options.value_count += options.value_count == 0;
    assert_ok(basecast_table_create(frame, &options, &history, ERR));
    panel.size = sizeof panel;
    assert_ok(basecast_table_describe(history, &panel, ERR));
}

static void set_history(const char *text) {
    set_history_with(text, (basecast_table_options){0});
}

/* With no text, the forecasts are beside the actuals. */
static basecast_status read_backtest(const char *text, basecast_backtest_options options) {
    basecast_backtest_destroy(backtest);
    basecast_frame *frame = NULL;
    if (text != NULL) {
        assert_ok(text_frame(text, NULL, &frame, ERR));
    }
    const basecast_status status =
        text != NULL ? basecast_backtest_create(history, frame, &options, &backtest, ERR)
                     : basecast_backtest_from_columns(history, &options, &backtest, ERR);
    info = (basecast_backtest_info){.size = sizeof info};
    basecast_backtest_describe(backtest, &info, NULL);
    return status;
}

#define assert_origins(...)                                                                        \
    do {                                                                                           \
        const int64_t want_[] = {__VA_ARGS__};                                                     \
        assert_int_equal(info.origin_offsets[panel.series_count], COUNT(want_));                   \
        assert_memory_equal(info.origins, want_, sizeof want_);                                    \
    } while (0)
#define assert_noted(words) assert_non_null(strstr(info.notes, words))

static const char months[] = "ds,y,temp_c\n2024-01-01,10,0\n2024-02-01,20,0\n2024-03-01,30,0\n"
                             "2024-04-01,40,0\n2024-05-01,50,0\n2024-06-01,60,0\n";

/* The models of a one-row backtest with these further columns, as "a 0.1 0.9;b". */
static const char *models_of(const char *key, const char *columns,
                             basecast_backtest_options options) {
    static char shown[200];
    char text[300];
    snprintf(text, sizeof text, "ds,%s,%s\n2024-02-01,%s,1,1,1,1,1,1,1,1\n", key, columns,
             strcmp(key, "cutoff") == 0 ? "2024-01-01" : "1");
    if (read_backtest(text, options) != BASECAST_OK) {
        return last_error.message;
    }
    char *end = shown;
    for (int64_t m = 0; m < info.model_count; m++) {
        end += snprintf(end, 40, "%s%s", m > 0 ? ";" : "", info.models[m]->name);
        for (int64_t q = 0; q < info.models[m]->probability_count; q++) {
            end += snprintf(end, 20, " %g", info.models[m]->probabilities[q]);
        }
    }
    return shown;
}

TEST(the_models_and_their_quantiles_are_found_by_name) {
    static const char *const cases[][3] = {
        {"cutoff", "ETS,Naive,mine", "ETS;Naive;mine"},
        {"cutoff", "ETS,unit_price,fold,temp_c,abs_error,horizon,index", "ETS"},
        {"cutoff", "ETS,ETS-lo-95,ETS-lo-80,ETS-hi-80,ETS-hi-95,other", "ETS 0.025 0.1 0.9 0.975"},
        {"cutoff", "a,a-lo-97.5,a-hi-97.5,b,b_lower_50,b_upper_50", "a 0.0125 0.9875;b 0.25 0.75"},
        {"cutoff", "yhat,yhat_lower,yhat_upper,trend", "yhat 0.1 0.9"},
        {"cutoff", "net-median,net-lo-80.0,net-hi-80.0", "net 0.1 0.5 0.9"},
        {"cutoff", "m,m-q-5,m-ql0.2,m_q0.30,m_p40,m_0.6,m_quantile_70",
         "m 0.05 0.2 0.3 0.4 0.6 0.7"},
        {"cutoff", "mean,0.1,0.5,0.9", "mean 0.1 0.5 0.9"},
        {"cutoff", "P10,P50,P90", "P50 0.1 0.5 0.9"},
        {"cutoff", "mine,Lo 80,Hi 80", "mine 0.1 0.9"},
        {"cutoff", "naive,auto_arima", "naive (yours);auto_arima"},
        {"cutoff", "ma_3,ma_12,q1", "ma_3;ma_12;q1"},
        {"lag", "forecast,lo80,hi80,shelf_life", "forecast 0.1 0.9"},
        {"lag", "stat_forecast,final_fcst,forecast_error,margin_pct", "stat_forecast;final_fcst"},
        {"step", "plan,price", "plan"},
        {"step", "plan,plan_lower,plan_upper", "plan"},
        {"horizon", "plan,shelf_life",
         "\"plan\" and \"shelf_life\" could both be forecasts; name those that are with `models`"},
        {"lag", "price", "no column of the backtest looks like forecasts; name one with `models`"},
        {"lag", "m,m_p10,m-lo-80", "\"m_p10\" and \"m-lo-80\" are the same quantile; drop one"},
    };
    set_history(months);
    for (int64_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(models_of(cases[i][0], cases[i][1], PLAIN), cases[i][2]);
    }
    assert_string_equal(models_of("cutoff", "yhat,yhat_lower,yhat_upper", WITH(.level = 95)),
                        "yhat 0.025 0.975");
    assert_near(info.levels[0], 95, 0);
    assert_string_equal(models_of("lag", "forecast,price,price_p90", WITH(NAMED("price"))),
                        "price 0.9");
    models_of("lag", "forecast,forecast_lower,shelf_life", PLAIN);
    assert_noted("\"forecast_lower\" is not scored, as it names no level");
    assert_noted("not taken as forecasts, unless `models` names them: \"shelf_life\"\n");
}

TEST(a_lead_column_counts_from_zero_if_it_has_one) {
    set_history(months);
    assert_ok(read_backtest("ds,lag,forecast\n2024-04-01,1,1\n2024-04-01,0,1\n", PLAIN));
    assert_origins(2, 3);
    assert_noted("0 is taken as one step ahead");
    const char *late = "month,lag,forecast\n2024-06,3,1\n2024-05,3,1\n";
    assert_ok(read_backtest(late, PLAIN));
    assert_origins(2, 3);
    assert_true(info.gap == 2 && info.horizon == 1);
    assert_ok(read_backtest(late, WITH(.leads = BASECAST_LEADS_FROM_ZERO)));
    assert_origins(1, 2);
    /* Another part has the 0. */
    assert_ok(read_backtest(late, WITH(.is_part = 1, .min_lead = 0, .max_lead = 5)));
    assert_origins(1, 2);
    assert_true(info.gap == 0 && info.horizon == 6);
    assert_fails(read_backtest("ds,lag,m\n2024-04-01,1.5,1\n", PLAIN), BASECAST_INVALID_ARGUMENT,
                 "row 1 of \"lag\" must be a whole number");
}

static int64_t origin_of(const char *time, const char *cutoff) {
    char text[200];
    snprintf(text, sizeof text, "ds,made,m\n%s,%s,1\n", time, cutoff);
    assert_ok(read_backtest(text, WITH(.cutoff = "made")));
    return info.origins[0];
}

TEST(baselines_see_the_times_up_to_the_cutoff) {
    set_history(months);
    assert_int_equal(origin_of("2024-05-01", "2024-03-01"), 3);
    assert_int_equal(origin_of("2024-05-01", "2024-03-31 12:00"), 3);
    assert_int_equal(origin_of("2024-05-31", "2024-03-31"), 3);
    set_history("ds,y\n2024-01-31,1\n2024-02-29,2\n2024-03-31,3\n2024-04-30,4\n2024-05-31,5\n");
    assert_int_equal(origin_of("2024-05-31", "2024-03-31"), 3);
    assert_int_equal(origin_of("2024-05-31", "2024-03-30"), 2);
    assert_int_equal(origin_of("2024-05-31", "2024-03"), 3);
    assert_int_equal(origin_of("2024-05-01", "2024-03-01"), 3);
    set_history("ds,y\n2024-01-01,1\n2024-01-08,2\n2024-01-15,3\n2024-01-22,4\n");
    assert_int_equal(origin_of("2024-01-22", "2024-01-14"), 2);
    assert_int_equal(origin_of("2024-01-22", "2024-01-14 23:59"), 2);
    assert_fails(read_backtest("ds,lag,m\n2024-01-21,1,1\n", PLAIN), BASECAST_IRREGULAR_TIMES,
                 "follows \"y\" at 2024-01-15");
    set_history("ds,y\n2024-01-01 17:00,1\n2024-01-02 17:00,2\n2024-01-03 17:00,3\n");
    assert_int_equal(origin_of("2024-01-03", "2024-01-02"), 2);
    assert_int_equal(origin_of("2024-01-03 17:00", "2024-01-02 09:00"), 1);
    set_history("ds,y\n2024-01-01T00:00Z,1\n2024-01-01T01:00Z,2\n2024-01-01T02:00Z,3\n");
    assert_int_equal(origin_of("2024-01-01T03:00+01:00", "2024-01-01T00:30Z"), 1);
    assert_fails(read_backtest("ds,lag,m\n2024-01-01T02:00,1,1\n", PLAIN),
                 BASECAST_INVALID_ARGUMENT, "have a zone");
    set_history("ds,y\n10,1\n20,2\n30,3\n40,4\n");
    assert_int_equal(origin_of("40", "29"), 2);
    assert_fails(read_backtest("ds,lag,m\n2024-01-01,1,1\n", PLAIN), BASECAST_INVALID_ARGUMENT,
                 "the history's times are plain numbers");
}

TEST(closed_days_are_no_steps) {
    char text[800] = "ds,y\n";
    for (int day = 1; day <= 31; day++) {
        if ((day - 1) % 7 < 5) {
            snprintf(text + strlen(text), 20, "2024-01-%02d,%d\n", day, day);
        }
    }
    set_history(text);
    assert_ok(read_backtest("ds,cutoff,m\n2024-01-21,2024-01-20,1\n2024-01-22,2024-01-20,1\n"
                            "2024-01-22,2024-01-18,1\n",
                            PLAIN));
    assert_origins(14, 15);
    assert_true(info.horizon == 2 && info.scored_count == 2 && info.no_actual_count == 1);
}

static const char shops[] =
    "id,ds,y\na,1,1\na,2,2\na,3,3\na,4,4\na,5,5\nb,3,30\nb,4,40\nb,5,\nc,1,7\n";

TEST(rows_that_cannot_be_scored_are_counted) {
    set_history(shops);
    assert_ok(read_backtest("ID,ds,cutoff,m\nb,4,2,0\nz,4,3,0\na,6,3,0\na,5,3,6\nb,5,3,0\nb,4,3,7\n"
                            "a,3,2,\na,5,3,6\n",
                            PLAIN));
    assert_origins(2, 3, 1);
    assert_memory_equal(info.is_scored, ((uint8_t[]){1, 0, 1, 1, 1, 0}), 6);
    assert_noted("lack 1 of their rows, such as \"a\" at 4");
    assert_true(info.unknown_count == 1 && info.too_early_count == 1 && info.no_actual_count == 2 &&
                info.repeat_count == 1);
    assert_noted("the history lacks, such as \"z\"");
    assert_noted("scoring 4 forecasts for 2 of 3 series, from the cutoffs 2 to 3\n");
    assert_fails(read_backtest("id,ds,cutoff,m\nA,4,3,0\n", PLAIN), BASECAST_EMPTY,
                 "such as \"A\"; it has \"a\"");
    assert_fails(read_backtest("id,ds,cutoff,m\na,6,5,0\n", PLAIN), BASECAST_EMPTY,
                 "add the actuals");
    assert_ok(read_backtest("id,ds,cutoff,m\nA,4,3,0\n", WITH(.is_part = 1)));
    assert_fails(read_backtest("ds,cutoff,m\n4,3,0\n", PLAIN), BASECAST_UNKNOWN_NAME,
                 "no column \"id\"");
    assert_fails(read_backtest("id,ds,m\na,3,0\n", PLAIN), BASECAST_UNKNOWN_NAME,
                 "when its forecasts were made");

    set_history_with(
        "ds,north,south\n1,1,5\n2,2,6\n3,3,7\n",
        (basecast_table_options){.values = (const char *[]){"north", "south"}, .value_count = 2});
    assert_ok(read_backtest("region,ds,cutoff,y,m\nsouth,3,2,7,0\n", PLAIN));
    assert_memory_equal(info.origin_offsets, ((int64_t[]){0, 0, 1}), 3 * sizeof(int64_t));
}

TEST(bad_rows_are_named) {
    set_history(shops);
    assert_fails(read_backtest("id,ds,cutoff,y,m\na,3,2,3.0000002,0\nb,4,3,41,0\n", PLAIN),
                 BASECAST_INVALID_ARGUMENT,
                 "row 2 of the backtest: \"y\" is 41 for \"b\" at 4, but the history has 40");
    assert_fails(read_backtest("id,ds,cutoff,m\na,3,4,0\n", PLAIN), BASECAST_INVALID_ARGUMENT,
                 "\"a\" at 3, which is not after its cutoff");
    assert_fails(read_backtest("id,ds,cutoff,m\na,3,2,inf\n", PLAIN), BASECAST_INFINITE,
                 "\"a\" at 3");
    assert_fails(read_backtest("id,ds,cutoff,m\na,3,2,1\na,4,2,oops\n", WITH(NAMED("m"))),
                 BASECAST_INVALID_ARGUMENT, "row 2 of \"m\": \"oops\" is not a number");
    assert_fails(read_backtest("id,ds,cutoff,m\na,3,-9000000,0\n", PLAIN), BASECAST_OVER_LIMIT,
                 "limit of 1000000 steps");
    assert_fails(read_backtest("id,ds,cutoff,model,m\na,3,2,p,1\na,3,2,q,2\n", PLAIN),
                 BASECAST_REPEATED_TIME, "give each \"model\" a column");
    set_history("ds,y\n1,1\n2,76.52411\n");
    assert_ok(read_backtest("ds,lag,y,m\n2,1,76.52,0\n", PLAIN));
    assert_fails(read_backtest("ds,lag,y,m\n2,1,76.53,0\n", PLAIN), BASECAST_INVALID_ARGUMENT,
                 "is 76.53");
    set_history(shops);
    const char *twice = "id,ds,cutoff,m\na,3,2,1\na,3,2,2\na,3,2,6\n";
    assert_fails(read_backtest(twice, PLAIN), BASECAST_REPEATED_TIME,
                 "row 2 of the backtest has a second");
    for (int repeats = BASECAST_REPEATS_SUM; repeats <= BASECAST_REPEATS_LAST; repeats++) {
        set_history_with(shops, (basecast_table_options){.repeats = repeats});
        assert_ok(read_backtest(twice, PLAIN));
        assert_near(info.models[0]->forecasts[0], ((double[]){0, 9, 3, 6})[repeats], 0);
    }
}

TEST(a_few_far_leads_are_refused_before_they_take_memory) {
    set_history_with("ds,y\n1,1\n2,1\n3,1\n900000,1\n",
                     (basecast_table_options){.absent = BASECAST_ABSENT_ZERO});
    char text[1000] = "ds,lag,m\n900000,899000,1\n";
    for (int time = 2; time < 50; time++) {
        snprintf(text + strlen(text), 20, "%d,1,1\n", time);
    }
    assert_fails(read_backtest(text, PLAIN), BASECAST_OVER_LIMIT, "64 pairs for each row");
}

TEST(settings_must_agree_with_the_cutoffs) {
    set_history(months);
    assert_ok(
        read_backtest("ds,lag,m,lo80,hi80\n2024-03,1,1,0,2\n2024-04,2,1,0,2\n2024-05,1,1,0,2\n"
                      "2024-07,3,1,0,2\n",
                      PLAIN));
    basecast_options options = *OPTIONS(.test = 4, .horizon = 3, .step = 2);
    assert_ok(basecast_backtest_apply(backtest, 0, &options, ERR));
    assert_ok(basecast_backtest_apply(backtest, 0, &options, ERR));
    assert_true(options.horizon == 2 && options.test == 0 && options.model_count == 1);
    assert_true(options.level_count == 1 && options.levels[0] == 80);
    assert_string_equal(options.metrics, "rmse,coverage:80");
    const basecast_options *wrong[] = {OPTIONS(.test = 3),    OPTIONS(.test = 6),
                                       OPTIONS(.horizon = 1), OPTIONS(.horizon = 4),
                                       OPTIONS(.step = 1),    OPTIONS(.gap = 1)};
    for (int64_t i = 0; i < COUNT(wrong); i++) {
        options = *wrong[i];
        assert_fails(basecast_backtest_apply(backtest, 0, &options, ERR), BASECAST_INVALID_ARGUMENT,
                     "its cutoffs set the plan");
        assert_null(options.origins);
    }
}

TEST(a_column_beside_the_actuals_has_a_stated_lead) {
    set_history("ds,y,m,m-hi-80\n1,1,,\n2,2,,\n3,3,13,23\n4,4,14,24\n5,5,15,25\n6,6,16,26\n7,7,17,"
                "27\n8,,18,28\n");
    assert_ok(read_backtest(NULL, WITH(NAMED("m"))));
    assert_origins(2, 3, 4, 5, 6);
    assert_int_equal(info.no_actual_count, 1);
    assert_ok(read_backtest(NULL, WITH(NAMED("m"), .gap = 2)));
    assert_origins(1, 2, 3, 4);
    assert_true(info.too_early_count == 1 && info.models[0]->forecasts[0] == 14);
    assert_ok(read_backtest(NULL, WITH(NAMED("m"), .horizon = 2)));
    assert_origins(2, 4, 6);
    assert_memory_equal(info.is_scored, ((uint8_t[]){1, 1, 1, 1, 1, 0}), 6);
    assert_ok(read_backtest(NULL, WITH(NAMED("m"), .horizon = 2, .step = 3)));
    assert_origins(2, 5);
    assert_same(info.models[0]->quantiles, ((double[]){23, 24, 26, 27}), 4);
    assert_fails(read_backtest(NULL, WITH(NAMED("m"), .horizon = 3, .step = 1)),
                 BASECAST_INVALID_ARGUMENT, "give a gap of 2");

    set_history("id,ds,y,m\na,1,1,\na,2,2,2\na,3,3,\na,4,4,4\na,5,5,\nb,1,1,\nb,2,1,\n");
    assert_fails(read_backtest(NULL, WITH(NAMED("m"))), BASECAST_INVALID_ARGUMENT,
                 "\"m\" has no forecast for \"a\" at 3");
    assert_ok(read_backtest(NULL, WITH(NAMED("m"), .horizon = 1)));
    assert_origins(1, 2, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_models_and_their_quantiles_are_found_by_name),
        cmocka_unit_test(a_lead_column_counts_from_zero_if_it_has_one),
        cmocka_unit_test(baselines_see_the_times_up_to_the_cutoff),
        cmocka_unit_test(closed_days_are_no_steps),
        cmocka_unit_test(rows_that_cannot_be_scored_are_counted),
        cmocka_unit_test(bad_rows_are_named),
        cmocka_unit_test(a_few_far_leads_are_refused_before_they_take_memory),
        cmocka_unit_test(settings_must_agree_with_the_cutoffs),
        cmocka_unit_test(a_column_beside_the_actuals_has_a_stated_lead),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
