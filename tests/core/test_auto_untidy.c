/* `auto` on odd values, shifts, launches and closures, and the shape of its quantiles. */

#include "support/competition.h"
#include "support/runs.h"

enum { HORIZON = 18 };

static const double ninety_five = 95;

/* The sMAPE of M1 monthly after the last `changed` values of each history, and if `lasts` the
 * actuals too, are multiplied by `factor`. `*doubted` is the share of series with the doubt `sign`.
 */
static double spoiled_smape(int changed, double factor, int lasts, int sign, double *doubted) {
    panel m1 = panel_open("data/m1-monthly.csv");
    double sum = 0;
    *doubted = 0;
    for (int64_t i = 0; i < m1.count; i++) {
        double *values = m1.values + m1.offsets[i];
        const int64_t length = m1.offsets[i + 1] - m1.offsets[i] - HORIZON;
        for (int64_t t = length - changed; t < length + (lasts ? HORIZON : 0); t++) {
            values[t] *= factor;
        }
        basecast_result *result =
            forecasted(values, length, OPTIONS(.period = 12, .horizon = HORIZON));
        for (int s = 0; s < HORIZON; s++) {
            const double point = basecast_result_forecasts(result, 0)[s];
            sum += 200 * fabs(values[length + s] - point) / (values[length + s] + point);
        }
        *doubted += (basecast_result_doubts(result)[0] == sign) / (double)m1.count;
        basecast_result_destroy(result);
    }
    sum /= (double)(m1.count * HORIZON);
    panel_close(&m1);
    return sum;
}

TEST(one_odd_last_value_does_not_decide_the_forecast) {
    double share = 0;
    assert_true(spoiled_smape(1, 0.5, 0, -1, &share) <= 20 && share > 0.7);
    assert_true(spoiled_smape(1, 10, 0, 1, &share) <= 20 && share > 0.95);
    assert_true(spoiled_smape(0, 1, 0, 0, &share) <= 14.5 && share > 0.97);
    assert_true(spoiled_smape(3, 2, 1, 0, &share) <= 20 && share > 0.9);
}

static void noisy_season(uint64_t seed, double *values, int64_t length) {
    for (int64_t t = 0; t < length; t++) {
        values[t] = 100 + 10 * sin((double)t * 0.5235987755982988) + random_normal(&seed);
    }
}

static void note_doubt(void *doubt, const char *name, double value) {
    *(double *)doubt = strcmp(name, "doubted") == 0 ? value : *(double *)doubt;
}

TEST(a_stream_doubts_two_values_and_follows_the_third) {
    double values[124];
    noisy_season(1, values, COUNT(values));
    basecast_forecaster *stream = fitted("auto", values, 120, OPTIONS(.period = 12));
    for (int t = 120; t < 123; t++) {
        double point = 0, doubt = 0;
        assert_ok(basecast_forecaster_step(stream, 2 * values[t], &point, ERR));
        assert_ok(basecast_forecaster_describe(stream, note_doubt, &doubt, ERR));
        assert_near(doubt, t < 122, 0);
        assert_close(point, values[t + 1] * (t < 122 ? 1 : 2), 0.05);
    }
    basecast_forecaster_destroy(stream);
}

TEST(a_glitch_anywhere_in_the_history_is_ignored) {
    for (int64_t at = 1; at < 120; at += at < 110 ? 9 : 1) {
        double values[121];
        noisy_season((uint64_t)at, values, COUNT(values));
        values[at] = at % 2 ? 1e6 : -1e6;
        basecast_result *result = forecasted(
            values, 120, OPTIONS(.period = 12, .levels = &ninety_five, .level_count = 1));
        assert_near(basecast_result_forecasts(result, 0)[0], 100, 3);
        assert_near(basecast_result_bound(result, 0, 0, 1)[0], 103, 3);
        assert_int_equal(basecast_result_doubts(result)[0], at == 119);
        basecast_result_destroy(result);
    }
}

TEST(a_jump_that_is_small_beside_a_trend_is_believed) {
    double values[200];
    uint64_t seed = 6;
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = (t > 0 ? values[t - 1] : 100) + 1 + 0.1 * random_normal(&seed) + 5 * (t == 199);
    }
    basecast_result *result = forecasted(values, COUNT(values), NULL);
    assert_int_equal(basecast_result_doubts(result)[0], 0);
    assert_near(basecast_result_forecasts(result, 0)[0], values[199] + 1, 2);
    basecast_result_destroy(result);
}

TEST(only_a_forecast_by_auto_has_doubts) {
    basecast_result *result = forecasted(SERIES(1, 2, 3), OPTIONS(.methods = "naive"));
    assert_null(basecast_result_doubts(result));
    basecast_result_destroy(result);
    assert_null(basecast_result_doubts(NULL));
}

TEST(zeros_before_a_launch_are_not_history) {
    double values[36] = {0};
    for (int t = 24; t < COUNT(values); t++) {
        values[t] = (double[]){50, 52, 49, 51}[t % 4];
    }
    const basecast_options *options =
        OPTIONS(.period = 12, .levels = &ninety_five, .level_count = 1);
    basecast_result *with = forecasted(values, 36, options);
    basecast_result *without = forecasted(values + 24, 12, options);
    assert_same(basecast_result_forecasts(with, 0), basecast_result_forecasts(without, 0), 1);
    assert_near(basecast_result_forecasts(with, 0)[0], 50.5, 1);
    assert_near(basecast_result_bound(with, 0, 0, 0)[0], 47, 2.5);
    assert_near(basecast_result_bound(with, 0, 0, 1)[0], 53, 2.5);
    basecast_result_destroy(with);
    basecast_result_destroy(without);
}

/* auto's squared errors over naive's, from the first `length` points of each series. */
static double loss_from_launch(const char *path, int64_t period, int64_t length) {
    panel all = panel_open(path);
    double losses[2] = {0};
    for (int64_t i = 0; i < all.count; i++) {
        const double *values = all.values + all.offsets[i];
        basecast_result *result = evaluated(
            values, length + period,
            OPTIONS(.methods = "auto,naive", .period = period, .horizon = period, .test = period));
        const double *scores = basecast_result_scores(result, 0);
        for (int m = 0; m < 2 && scores[1] > 0; m++) {
            losses[m] += pow(scores[m] / (scores[0] + scores[1]), 2);
        }
        basecast_result_destroy(result);
    }
    panel_close(&all);
    return losses[0] / losses[1];
}

TEST(a_new_series_has_no_trend_unless_it_is_plain_to_see) {
    for (int64_t length = 3; length <= 7; length += 2) {
        assert_true(loss_from_launch("data/nn5-daily.csv", 7, length) < 1.1);
        assert_true(loss_from_launch("data/tourism-monthly.csv", 12, length) < 1.1);
    }
    basecast_result *line = forecasted(SERIES(10, 20, 30, 40), OPTIONS(.period = 12, .horizon = 2));
    assert_near(basecast_result_forecasts(line, 0)[1], 60, 1e-6);
    basecast_result_destroy(line);
}

TEST(a_falling_series_has_no_bound_below_zero) {
    basecast_result *result =
        forecasted(SERIES(95, 88, 77, 71, 60, 54, 42, 37, 25, 19, 9, 3),
                   OPTIONS(.horizon = 4, .levels = &ninety_five, .level_count = 1));
    for (int s = 0; s < 4; s++) {
        assert_near(basecast_result_bound(result, 0, 0, 0)[s], 0, 0);
    }
    basecast_result_destroy(result);
}

TEST(a_phase_that_was_always_zero_stays_so_until_it_opens) {
    for (int is_sparse = 0; is_sparse < 2; is_sparse++) {
        double values[140], points[7], upper[7];
        uint64_t seed = 3;
        for (int t = 0; t < COUNT(values); t++) {
            const int sells = t % 7 != 5 && (!is_sparse || random_uniform(&seed) < 0.5);
            values[t] = sells ? 20 + 3 * random_normal(&seed) : 0;
        }
        basecast_forecaster *stream = fitted("auto", values, 140, OPTIONS(.period = 7));
        assert_ok(basecast_forecaster_predict(stream, 7, points, ERR));
        assert_ok(basecast_forecaster_quantiles(stream, 7, SERIES(0.99), upper, ERR));
        for (int s = 0; s < 7; s++) {
            assert_true(s == 5 ? points[s] == 0 && upper[s] == 0 : points[s] > 4);
        }
        assert_ok(basecast_forecaster_update(stream, SERIES(20, 20, 20, 20, 20, 20, 20), ERR));
        assert_ok(basecast_forecaster_predict(stream, 7, points, ERR));
        assert_true(points[5] > 4);
        basecast_forecaster_destroy(stream);
    }
}

/* Writes the 0.1, 0.5 and 0.9 quantiles for 24 steps. */
static void deciles(const double *values, int64_t length, int64_t period, double rows[3][24]) {
    basecast_forecaster *stream = fitted("auto", values, length, OPTIONS(.period = period));
    assert_ok(basecast_forecaster_quantiles(stream, 24, SERIES(0.1, 0.5, 0.9), rows[0], ERR));
    basecast_forecaster_destroy(stream);
}

TEST(quantiles_take_the_shape_of_the_errors) {
    double values[960], rows[3][24];
    uint64_t seed = 4;
    for (int t = 0; t < COUNT(values); t++) { /* skewed */
        values[t] = -5 - log(1 - random_uniform(&seed));
    }
    deciles(values, COUNT(values), 1, rows);
    assert_true(rows[2][0] - rows[1][0] > 1.3 * (rows[1][0] - rows[0][0]));

    for (int t = 0; t < COUNT(values); t++) { /* in proportion to the level */
        values[t] = (t % 24 < 12 ? 10 : 100) * exp(0.002 * t + 0.1 * random_normal(&seed));
    }
    deciles(values, COUNT(values), 24, rows);
    assert_true(rows[2][12] - rows[0][12] > 3 * (rows[2][11] - rows[0][11]));

    for (int t = 0; t < COUNT(values); t++) { /* by the phase alone */
        values[t] = (t % 4 == 1 ? 5 : 1) * random_normal(&seed);
    }
    deciles(values, COUNT(values), 4, rows);
    assert_true(rows[2][1] - rows[0][1] > 2 * (rows[2][2] - rows[0][2]));

    for (int t = 0; t < COUNT(values); t++) { /* demand */
        values[t] = t % 5 == t / 5 % 5 ? 6 : 0;
    }
    deciles(values, COUNT(values), 2, rows);
    assert_true(rows[0][0] == 0 && rows[1][0] == 0 && rows[2][0] == 6);
}

static void note_names(void *names, const char *name, double value) {
    (void)value;
    const size_t length = strlen(names);
    (void)snprintf((char *)names + length, 512 - length, "%s ", name);
}

TEST(it_finds_a_period_and_a_longer_cycle_and_stores_them) {
    static double values[1200];
    double longer[60], points[2][60];
    uint64_t seed = 5;
    for (int t = 0; t < COUNT(values); t++) {
        longer[t % 60] = t < 60 ? 2 * random_normal(&seed) : longer[t % 60];
        values[t] = 50 + 10 * (t % 12 == 3) + longer[t % 60] + 0.2 * random_normal(&seed);
    }
    for (int64_t period = 1; period <= 12; period += 11) {
        char names[512] = "";
        basecast_forecaster *stream = fitted("auto", values, 1140, OPTIONS(.period = period));
        basecast_forecaster *clone = NULL;
        assert_ok(basecast_forecaster_describe(stream, note_names, names, ERR));
        assert_non_null(strstr(names, "stl:12:60 "));
        assert_ok(basecast_forecaster_clone(stream, &clone, ERR));
        assert_ok(basecast_forecaster_predict(stream, 60, points[0], ERR));
        assert_ok(basecast_forecaster_predict(clone, 60, points[1], ERR));
        assert_same(points[0], points[1], 60);
        for (int s = 0; s < 60; s++) {
            assert_near(points[0][s], values[1140 + s], 1);
        }
        basecast_forecaster_destroy(stream);
        basecast_forecaster_destroy(clone);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_odd_last_value_does_not_decide_the_forecast),
        cmocka_unit_test(a_stream_doubts_two_values_and_follows_the_third),
        cmocka_unit_test(a_glitch_anywhere_in_the_history_is_ignored),
        cmocka_unit_test(a_jump_that_is_small_beside_a_trend_is_believed),
        cmocka_unit_test(only_a_forecast_by_auto_has_doubts),
        cmocka_unit_test(zeros_before_a_launch_are_not_history),
        cmocka_unit_test(a_new_series_has_no_trend_unless_it_is_plain_to_see),
        cmocka_unit_test(a_falling_series_has_no_bound_below_zero),
        cmocka_unit_test(a_phase_that_was_always_zero_stays_so_until_it_opens),
        cmocka_unit_test(quantiles_take_the_shape_of_the_errors),
        cmocka_unit_test(it_finds_a_period_and_a_longer_cycle_and_stores_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
