/* Forecasts and intervals stay possible across holes, outages, short histories and dry spells. */
#include "support/competition.h"
#include "support/runs.h"
#include "support/shared.h"

static double largest(const double *values, int64_t count) {
    double found = 0;
    for (int64_t i = 0; i < count; i++) {
        found = fmax(found, fabs(values[i]));
    }
    return found;
}

static void assert_within_reach(const double *values, int64_t length, int64_t period,
                                int64_t horizon) {
    basecast_result *result = forecasted(
        values, length,
        OPTIONS(.methods = "auto,holt,damped,comb", .period = period, .horizon = horizon));
    for (int64_t m = 0; m < 4; m++) {
        assert_int_equal(basecast_result_statuses(result)[m], BASECAST_OK);
        for (int64_t s = 0; s < horizon; s++) {
            assert_true(fabs(basecast_result_forecasts(result, m)[s]) <=
                        10 * largest(values, length));
        }
    }
    basecast_result_destroy(result);
}

TEST(smoothers_stay_within_reach_on_hourly_data_with_holes) {
    for (int is_closed = 0; is_closed < 2; is_closed++) {
        panel hourly = panel_open("data/m4-hourly.csv");
        uint64_t seed = 1;
        for (int64_t i = 0; i < hourly.count; i += 3) {
            double *values = hourly.values + hourly.offsets[i];
            const int64_t length = hourly.offsets[i + 1] - hourly.offsets[i];
            for (int64_t t = 0; t < length; t++) {
                values[t] =
                    (is_closed ? t % 24 >= 8 : random_uniform(&seed) < 0.8) ? NAN : values[t];
            }
            assert_within_reach(values, length, 24, 24);
        }
        panel_close(&hourly);
    }
}

TEST(smoothers_stay_within_reach_on_two_days_a_week) {
    static double values[3650];
    table file = table_open("data/daily-min-temperatures.csv");
    for (int64_t t = 0; t < COUNT(values); t++) {
        values[t] = t % 7 < 2 ? table_number(&file, t, file.cells[1]) : NAN;
    }
    table_close(&file);
    assert_within_reach(values, COUNT(values), 1, 7);
    assert_within_reach(values, COUNT(values), 7, 7);
}

/* The fit sees a smooth curve, and so takes the largest weights. */
TEST(a_stream_that_meets_holes_after_its_fit_stays_stable) {
    double values[50], point = 0;
    for (int t = 0; t < 50; t++) {
        values[t] = sin(t / 6.0);
    }
    basecast_forecaster *holt = fitted("holt", values, 50, NULL);
    uint64_t seed = 2;
    for (int t = 0; t < 5000; t++) {
        assert_ok(
            basecast_forecaster_step(holt, t % 7 == 0 ? random_uniform(&seed) : NAN, &point, ERR));
        assert_true(fabs(point) < 10);
    }
    basecast_forecaster_destroy(holt);
}

TEST(a_band_covers_a_random_walk_after_an_outage) {
    enum { WALKS = 200, SEEN = 300, METHODS = 8 };
    for (int64_t outage = 50; outage <= 300; outage += 250) {
        int covered[METHODS] = {0};
        uint64_t seed = 3;
        for (int walk = 0; walk < WALKS; walk++) {
            double values[2 * SEEN], level = 0;
            for (int64_t t = 0; t < SEEN + outage; t++) {
                values[t] = t < SEEN ? level : NAN;
                level += random_normal(&seed);
            }
            basecast_result *result = forecasted(
                values, SEEN + outage,
                OPTIONS(.methods = "naive,ses,holt,ewma:0.9,auto,theta,comb,rolling_mean:2",
                        .levels = &(double){99}, .level_count = 1));
            for (int m = 0; m < METHODS; m++) {
                covered[m] += basecast_result_bound(result, m, 0, 0)[0] <= level &&
                              level <= basecast_result_bound(result, m, 0, 1)[0];
            }
            basecast_result_destroy(result);
        }
        for (int m = 0; m < METHODS; m++) {
            assert_in_range(covered[m], 0.88 * WALKS, WALKS);
        }
    }
}

TEST(a_year_of_months_has_bounds_for_the_next_and_none_is_negative) {
    basecast_result *result =
        forecasted(SERIES(3, 0, 9, 1, 0, 0, 14, 2, 0, 5, 1, 0),
                   OPTIONS(.period = 12, .horizon = 12, .levels = &(double){95}, .level_count = 1));
    for (int s = 0; s < 12; s++) {
        assert_true(basecast_result_bound(result, 0, 0, 0)[s] >= 0);
        assert_true(basecast_result_bound(result, 0, 0, 1)[s] > 5);
    }
    basecast_result_destroy(result);
}

TEST(a_wide_training_window_leaves_the_band_after_a_hole_as_it_is) {
    double values[1000], upper[2];
    uint64_t seed = 6;
    for (int t = 0; t < 1000; t++) {
        values[t] = t < 992 ? t % 12 + random_normal(&seed) : NAN;
    }
    for (int i = 0; i < 2; i++) {
        basecast_result *result =
            forecasted(values, 1000,
                       OPTIONS(.methods = "seasonal_ewma:12:0.3", .window = 900 * i,
                               .levels = &(double){95}, .level_count = 1));
        upper[i] = basecast_result_bound(result, 0, 0, 1)[0];
        basecast_result_destroy(result);
    }
    assert_near(upper[1], upper[0], 1e-4);
}

TEST(a_dry_spell_does_not_close_the_band) {
    double rain[1000] = {0};
    uint64_t seed = 4;
    for (int t = 0; t < 600; t++) {
        rain[t] = random_uniform(&seed) < 0.3 ? 10 * random_uniform(&seed) : 0;
    }
    basecast_result *result = forecasted(
        rain, COUNT(rain),
        OPTIONS(.methods = "auto,rolling_median:7", .levels = &(double){95}, .level_count = 1));
    for (int m = 0; m < 2; m++) {
        assert_true(basecast_result_bound(result, m, 0, 1)[0] > 1);
    }
    basecast_result_destroy(result);
}

static double best_mean(const double *values, const int64_t *offsets, int64_t count,
                        const char *methods) {
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    double means[200];
    int32_t best = 0;
    assert_ok(basecast_evaluate_panel(values, offsets, count,
                                      OPTIONS(.methods = methods, .period = 7), &result, ERR));
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    assert_ok(basecast_summary_means(summary, 0, means, NULL, ERR));
    assert_ok(basecast_summary_rank(summary, &best, 1, ERR));
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
    return means[best];
}

TEST(one_new_item_leaves_the_ranking_as_it_was) {
    enum { ITEMS = 20, DAYS = 140 };
    static double values[ITEMS * DAYS + 4];
    int64_t offsets[ITEMS + 2];
    uint64_t seed = 5;
    for (int64_t t = 0; t < COUNT(values); t++) {
        values[t] = 100 + 40 * (t % 7 >= 5) + 5 * random_normal(&seed);
        offsets[t / DAYS + 1] = t + 1;
    }
    offsets[0] = 0;
    const char *const suites[] = {"standard", "drift,seasonal_mean:7:4"};
    for (int i = 0; i < 2; i++) {
        assert_close(best_mean(values, offsets, ITEMS + 1, suites[i]),
                     best_mean(values, offsets, ITEMS, suites[i]), 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoothers_stay_within_reach_on_hourly_data_with_holes),
        cmocka_unit_test(smoothers_stay_within_reach_on_two_days_a_week),
        cmocka_unit_test(a_stream_that_meets_holes_after_its_fit_stays_stable),
        cmocka_unit_test(a_band_covers_a_random_walk_after_an_outage),
        cmocka_unit_test(a_year_of_months_has_bounds_for_the_next_and_none_is_negative),
        cmocka_unit_test(a_wide_training_window_leaves_the_band_after_a_hole_as_it_is),
        cmocka_unit_test(a_dry_spell_does_not_close_the_band),
        cmocka_unit_test(one_new_item_leaves_the_ranking_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
