/* In a panel, each series gets what it gets alone. */
#include "support/runs.h"

enum { COUNT_OF_SERIES = 9 };
static const int64_t offsets[COUNT_OF_SERIES + 1] = {3, 63, 63, 64, 104, 144, 184, 221, 231, 300};

static void make_panel(double values[300]) {
    uint64_t seed = 31;
    for (int64_t t = 0; t < 300; t++) {
        values[t] = t >= 64 && t < 104 ? NAN : t >= 104 && t < 144 ? 0 : 10 + random_normal(&seed);
    }
    values[150] = -INFINITY;
    values[200] = NAN;
}

typedef basecast_status one_call(const double *, int64_t, const basecast_options *,
                                 basecast_result **, basecast_error *);

static void check_series(const basecast_result *panel, int64_t i, const basecast_result *alone) {
    const int64_t methods = basecast_result_method_count(panel);
    const int64_t *rows = basecast_result_origin_offsets(panel) + i;
    assert_int_equal(basecast_result_counts(panel)[i], basecast_result_counts(alone)[0]);
    for (int64_t own = 0; own < basecast_result_method_count(alone); own++) {
        const int64_t m = method_index(panel, basecast_result_method_name(alone, own));
        assert_int_equal(basecast_result_statuses(panel)[i * methods + m],
                         basecast_result_statuses(alone)[own]);
        assert_same(basecast_result_forecasts(panel, m) + 2 * rows[0],
                    basecast_result_forecasts(alone, own), 2 * (rows[1] - rows[0]));
        assert_same(basecast_result_bound(panel, m, 0, 1) + 2 * rows[0],
                    basecast_result_bound(alone, own, 0, 1), 2 * (rows[1] - rows[0]));
        for (int64_t k = 0; k < basecast_result_metric_count(panel); k++) {
            assert_same(basecast_result_scores(panel, k) + i * methods + m,
                        basecast_result_scores(alone, k) + own, 1);
            assert_same(basecast_result_step_scores(panel, k) + 2 * (i * methods + m),
                        basecast_result_step_scores(alone, k) + 2 * own, 2);
        }
    }
}

static void check_panel(const double *values, const basecast_options *options,
                        basecast_result *panel, one_call *call) {
    for (int64_t i = 0; i < COUNT_OF_SERIES; i++) {
        basecast_result *alone = NULL;
        basecast_error why;
        const basecast_status status =
            call(values + offsets[i], offsets[i + 1] - offsets[i], options, &alone, &why);
        if (status == BASECAST_OK) {
            check_series(panel, i, alone);
        } else {
            assert_fails(basecast_result_explain(panel, i, 5, ERR), status, why.message);
            assert_int_equal(
                basecast_result_statuses(panel)[i * basecast_result_method_count(panel)], status);
        }
        basecast_result_destroy(alone);
    }
    basecast_result_destroy(panel);
}

TEST(bad_series_never_touch_the_good) {
    double values[300];
    make_panel(values);
    const basecast_options *options =
        OPTIONS(.methods = "standard", .metrics = "rmse,mase,coverage", .period = 4, .horizon = 2,
                .levels = (double[]){90}, .level_count = 1, .keep = EVERYTHING);
    basecast_result *panel = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, COUNT_OF_SERIES, options, &panel, ERR));
    const int64_t methods = basecast_result_method_count(panel);
    const basecast_status wanted[] = {BASECAST_OK,    BASECAST_EMPTY, BASECAST_TOO_SHORT,
                                      BASECAST_EMPTY, BASECAST_OK,    BASECAST_INFINITE,
                                      BASECAST_OK};
    for (int64_t i = 0; i < COUNT(wanted); i++) {
        assert_int_equal(basecast_reason(basecast_result_scores(panel, 0)[i * methods]), wanted[i]);
    }
    assert_fails(basecast_result_explain(panel, 5, 0, ERR), BASECAST_INFINITE, "value 7");
    assert_int_equal(basecast_reason(basecast_result_scores(panel, 1)[4 * methods]),
                     BASECAST_ZERO_SCALE);
    assert_fails(basecast_result_explain(panel, 0, method_index(panel, "croston"), ERR),
                 BASECAST_NOT_SUITED, "croston");
    check_panel(values, options, panel, basecast_evaluate);

    assert_ok(basecast_forecast_panel(values, offsets, COUNT_OF_SERIES, options, &panel, ERR));
    assert_int_equal(basecast_result_origin_offsets(panel)[COUNT_OF_SERIES], COUNT_OF_SERIES);
    assert_int_equal(basecast_reason(basecast_result_forecasts(panel, 0)[3]), BASECAST_EMPTY);
    check_panel(values, options, panel, basecast_forecast);
}

TEST(each_series_may_have_its_own_test) {
    basecast_result *panel = NULL;
    assert_ok(basecast_evaluate_panel(
        (double[]){1, 2, 4, 8, 1, 2, 4, 8, 1, 2}, (int64_t[]){0, 4, 8, 10}, 3,
        OPTIONS(.methods = "naive", .metrics = "mae", .tests = (int64_t[]){1, 2, 2}), &panel, ERR));
    assert_same(basecast_result_scores(panel, 0), ((double[]){4, 3}), 2);
    assert_same(basecast_result_counts(panel), ((int64_t[]){1, 2, 0}), 3);
    basecast_plan plan = {.size = sizeof plan};
    assert_fails(basecast_result_plan(panel, 2, &plan, ERR), BASECAST_TOO_SHORT, "a test of 2");
    basecast_result_destroy(panel);
}

TEST(a_panel_may_have_no_series) {
    basecast_result *panel = NULL;
    assert_ok(
        basecast_evaluate_panel(NULL, (int64_t[]){0}, 0, OPTIONS(.keep = EVERYTHING), &panel, ERR));
    assert_int_equal(basecast_result_series_count(panel), 0);
    basecast_result_destroy(panel);
}

TEST(a_method_that_was_named_runs_whether_or_not_it_suits) {
    double values[300];
    make_panel(values);
    basecast_result *panel = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, COUNT_OF_SERIES,
                                      OPTIONS(.methods = "standard,adida"), &panel, ERR));
    assert_ok(basecast_result_explain(panel, 0, method_index(panel, "adida"), ERR));
    basecast_result_destroy(panel);
}

TEST(the_standard_suite_follows_the_period) {
    double values[300];
    make_panel(values);
    basecast_result *hourly = evaluated(values + 231, 69, OPTIONS(.period = 24, .test = 2));
    basecast_result *plain = evaluated(values + 231, 69, OPTIONS(.test = 2));
    static const char *const seasonal[] = {"seasonal_naive", "seasonal_median:24:7", "lag:168",
                                           "seasonal_mean:168:2"};
    for (int64_t i = 0; i < COUNT(seasonal); i++) {
        assert_true(method_index(hourly, seasonal[i]) >= 0);
        assert_int_equal(method_index(plain, seasonal[i]), -1);
    }
    assert_true(method_index(plain, "auto") >= 0);
    assert_int_equal(basecast_result_statuses(plain)[method_index(plain, "croston")],
                     BASECAST_NOT_SUITED);
    basecast_result_destroy(hourly);
    basecast_result_destroy(plain);
}

/* The series of a panel share the set-up of their walks, which must carry nothing over. */
TEST(series_of_like_and_unlike_lengths_get_what_each_gets_alone) {
    enum { MANY = 640, USUAL = 40, LONGEST = 90 };
    static double values[MANY * LONGEST];
    static int64_t starts[MANY + 1], tests[MANY];
    uint64_t seed = 32;
    for (int64_t i = 0; i < MANY; i++) {
        const int64_t length = i > MANY / 2 ? random_between(&seed, 1, LONGEST)
                               : i % 23 < 2 ? 9
                                            : USUAL;
        starts[i + 1] = starts[i] + length;
        tests[i] = random_between(&seed, 0, 12);
        random_series(&seed, values + starts[i], length, i % 7 == 3 ? 0.4 : 0);
        for (int64_t t = 0; i % 11 == 5 && t < length - (i % 2 ? 0 : 3); t++) {
            values[starts[i] + t] = i % 3 == 0 ? INFINITY : NAN;
        }
    }
    const basecast_options rounds[] = {
        {.metrics = "rmse,mae", .horizon = 2},
        {.metrics = "mase,r2,mdae,winkler",
         .horizon = 2,
         .levels = (double[]){80},
         .level_count = 1},
        {.metrics = "rmse", .test = 8},
        {.metrics = "mase,r2,smape,theil_u", .horizon = 3, .gap = 1, .step = 2},
        {.metrics = "mae", .horizon = 2, .window = 30},
        {.metrics = "rmse", .horizon = 5, .tests = tests, .threads = 2}};
    for (int64_t round = 0; round < COUNT(rounds); round++) {
        basecast_options both = rounds[round], *options = &both;
        both.size = sizeof both;
        both.methods = "naive,lag:20,lag:39,drift,rolling_mean:5,ses";
        both.period = 4;
        both.keep = BASECAST_KEEP_PICKS;
        basecast_result *panel = NULL;
        assert_ok(basecast_evaluate_panel(values, starts, MANY, options, &panel, ERR));
        const int64_t methods = basecast_result_method_count(panel);
        for (int64_t i = 0; i < MANY; i++) {
            basecast_result *alone = NULL;
            both.tests = rounds[round].tests == NULL ? NULL : tests + i;
            const basecast_status status = basecast_evaluate(
                values + starts[i], starts[i + 1] - starts[i], options, &alone, NULL);
            if (status != BASECAST_OK) {
                assert_int_equal(basecast_result_statuses(panel)[i * methods], status);
                continue;
            }
            assert_same(basecast_result_statuses(panel) + i * methods,
                        basecast_result_statuses(alone), methods);
            assert_same(basecast_result_counts(panel) + i, basecast_result_counts(alone), 1);
            assert_same(basecast_result_picks(panel) + i, basecast_result_picks(alone), 1);
            for (int64_t k = 0; k < basecast_result_metric_count(panel); k++) {
                assert_same(basecast_result_scores(panel, k) + i * methods,
                            basecast_result_scores(alone, k), methods);
            }
            basecast_result_destroy(alone);
        }
        basecast_result_destroy(panel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_series_never_touch_the_good),
        cmocka_unit_test(series_of_like_and_unlike_lengths_get_what_each_gets_alone),
        cmocka_unit_test(each_series_may_have_its_own_test),
        cmocka_unit_test(a_panel_may_have_no_series),
        cmocka_unit_test(a_method_that_was_named_runs_whether_or_not_it_suits),
        cmocka_unit_test(the_standard_suite_follows_the_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
