/* `auto` on the shapes that users bring: opening hours, outages, returns, spikes and stairs. */

#include "support/runs.h"

enum { WEEK = 168, MAX_STEPS = 200 };

/* Points, and the bounds of the 95% interval. */
typedef struct outlook {
    double point[MAX_STEPS], low[MAX_STEPS], high[MAX_STEPS];
} outlook;

/* Fits the first `fit_length` values, and streams the rest. */
static outlook streamed(const double *values, int64_t fit_length, int64_t length, int64_t period,
                        int64_t steps) {
    outlook ahead;
    basecast_forecaster *stream =
        fitted("auto", values, fit_length, OPTIONS(.period = period, .horizon = steps));
    assert_ok(basecast_forecaster_update(stream, values + fit_length, length - fit_length, ERR));
    assert_ok(basecast_forecaster_predict(stream, steps, ahead.point, ERR));
    assert_ok(basecast_forecaster_quantiles(stream, steps, SERIES(0.025), ahead.low, ERR));
    assert_ok(basecast_forecaster_quantiles(stream, steps, SERIES(0.975), ahead.high, ERR));
    basecast_forecaster_destroy(stream);
    return ahead;
}

static outlook batch(const double *values, int64_t length, int64_t period, int64_t steps) {
    return streamed(values, length, length, period, steps);
}

static void fill_noise(uint64_t seed, double *values, int64_t length, double level, double noise) {
    for (int64_t t = 0; t < length; t++) {
        values[t] = level + noise * random_normal(&seed);
    }
}

static int is_office_hour(int64_t t) {
    return t % WEEK < 120 && t % 24 >= 9 && t % 24 < 17;
}

TEST(office_hours_are_not_sparse_demand) {
    for (int variant = 0; variant < 8; variant++) {
        const int has_strays = variant & 1;
        const int64_t period = variant & 2 ? 1 : 24, length = 8 * WEEK - (variant & 4 ? 48 : 0);
        double values[8 * WEEK];
        uint64_t seed = (uint64_t)variant;
        for (int64_t t = 0; t < length; t++) {
            values[t] = is_office_hour(t) ? 100 + 10 * random_normal(&seed)
                                          : has_strays && random_uniform(&seed) < 0.1;
        }
        const outlook ahead = batch(values, length, period, WEEK);
        for (int s = 0; s < WEEK; s++) {
            const int is_open = is_office_hour(length + s);
            assert_near(ahead.point[s], 100 * is_open, is_open ? 20 : 5 * has_strays);
        }
    }
}

TEST(an_old_run_of_zeros_does_not_hide_a_trend) {
    double values[150];
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = t < 30 ? 100 + t : t < 70 ? 0 : 30 + 2 * t;
    }
    const outlook ahead = batch(values, COUNT(values), 7, 28);
    assert_near(ahead.point[0], 330, 2);
    assert_near(ahead.point[27], 384, 15);
}

TEST(one_sale_after_a_long_silence_is_no_comeback) {
    double values[300] = {4, 2, 6, 3};
    for (int64_t since = 1; since <= 3; since++) {
        values[COUNT(values) - since] = 3;
        assert_true(batch(values, COUNT(values), 7, 7).point[2] < 3.0 / 2);
    }
}

TEST(a_summer_item_comes_back_in_summer) {
    double values[1305];
    for (int noise = 0; noise <= 10; noise += 10) {
        uint64_t seed = 1;
        for (int t = 0; t < COUNT(values); t++) {
            const double season = fmax(0, sin((t - 90) * 6.283185307179586 / 365));
            values[t] = season * (100 + noise * random_normal(&seed));
        }
        const outlook ahead = batch(values, 1155, 7, 150);
        assert_near(ahead.point[0], 0, 1);
        assert_near(ahead.point[120], 100, 20);
    }
}

TEST(a_return_leaves_a_slow_mover_sparse) {
    for (int is_dead = 0; is_dead < 2; is_dead++) {
        double values[365];
        uint64_t seed = 2;
        for (int t = 0; t < COUNT(values); t++) {
            values[t] = random_uniform(&seed) < 0.2 && !(is_dead && t > 100);
        }
        values[360] = 0;
        const outlook plain = batch(values, COUNT(values), 7, 2);
        values[360] = -1;
        const outlook both[] = {batch(values, COUNT(values), 7, 2),
                                streamed(values, 358, COUNT(values), 7, 2)};
        for (int i = 0; i < 2; i++) {
            assert_near(both[i].point[0], plain.point[0], 0.02);
            assert_true(both[i].point[0] >= 0 && both[i].low[0] == 0);
            assert_near(both[i].high[0], plain.high[0], 0.1);
        }
    }
}

TEST(a_closed_day_follows_its_own_values) {
    for (int variant = 0; variant < 4; variant++) {
        double values[280];
        uint64_t seed = 3;
        for (int t = 0; t < COUNT(values); t++) {
            const int sells = t % 7 < 6 && (variant & 1 || random_uniform(&seed) < 0.5);
            values[t] = sells ? 100 + 5 * random_normal(&seed) : 0;
        }
        values[146] = variant & 2 ? 100 : 1;
        assert_true(streamed(values, 140, 147, 7, 7).point[6] < values[146]);
        assert_near(streamed(values, 140, 280, 7, 7).point[6], 0, 0.5);
        for (int t = 146; t < COUNT(values); t += 7) {
            values[t] = 30;
        }
        const outlook ahead = streamed(values, 140, 280, 7, 7);
        assert_near(ahead.point[6], 30, variant & 1 ? 0.1 : 15);
    }
}

TEST(a_return_to_the_old_level_ends_a_stockout_or_a_spike) {
    static const double levels[] = {0, 10, 500};
    for (int i = 0; i < COUNT(levels); i++) {
        for (int width = 1; width <= 20; width++) {
            for (int since = 1; since <= 10; since += 3) {
                double values[230];
                const int length = 200 + width + since;
                fill_noise((uint64_t)width, values, length, 100, 3);
                for (int t = 200; t < 200 + width; t++) {
                    values[t] = levels[i];
                }
                const outlook both[] = {batch(values, length, 7, 7),
                                        streamed(values, 190, length, 7, 7)};
                for (int s = 0; s < 14; s++) {
                    assert_near(both[s / 7].point[s % 7], 100, 12);
                }
            }
        }
    }
}

TEST(two_periods_of_growth_are_not_a_season) {
    const outlook ahead = batch(SERIES(1, 1, 1, 1, 3, 3, 4, 6, 6, 8, 16, 21, 28, 30), 7, 7);
    assert_true(ahead.point[0] > 27 && ahead.high[0] > 40);
}

TEST(two_steps_are_not_a_cycle) {
    for (int variant = 0; variant < 4; variant++) {
        double values[90];
        fill_noise(4, values, COUNT(values), 0, variant & 1 ? 0.01 : 0);
        for (int t = 0; t < COUNT(values); t++) {
            values[t] += t < 30 ? 9.99 : t < 60 ? 10.99 : 12.99;
        }
        assert_near(batch(values, COUNT(values), variant & 2 ? 7 : 1, 7).point[0], 12.99, 0.1);
    }
}

TEST(a_peak_that_was_seen_once_is_the_season) {
    double values[23];
    fill_noise(5, values, COUNT(values), 10, 1);
    values[11] = 200;
    const outlook ahead = batch(values, COUNT(values), 12, 2);
    assert_near(ahead.point[0], 200, 30);
    assert_near(ahead.point[1], 10, 4);
}

TEST(a_series_of_ones_and_zeros_is_forecast_by_its_mean) {
    double mean = 0;
    uint64_t seed = 6;
    for (int round = 0; round < 100; round++) {
        double values[200];
        for (int t = 0; t < COUNT(values); t++) {
            values[t] = random_uniform(&seed) < 0.9;
        }
        mean += batch(values, COUNT(values), 1, 1).point[0] / 100;
    }
    assert_near(mean, 0.9, 0.015);
}

/* The chance of a standard normal value between two bounds. */
static double normal_chance(double low, double high) {
    return (erf(high / sqrt(2)) - erf(low / sqrt(2))) / 2;
}

TEST(intervals_cover_their_level_on_long_normal_noise) {
    double covered[2] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        double values[1000], bounds[4];
        fill_noise(seed, values, COUNT(values), 0, 1);
        basecast_forecaster *stream = fitted("auto", values, COUNT(values), OPTIONS(.period = 1));
        assert_ok(
            basecast_forecaster_quantiles(stream, 1, SERIES(0.025, 0.1, 0.9, 0.975), bounds, ERR));
        covered[0] += normal_chance(bounds[1], bounds[2]) / 300;
        covered[1] += normal_chance(bounds[0], bounds[3]) / 300;
        basecast_forecaster_destroy(stream);
    }
    assert_near(covered[0], 0.80, 0.015);
    assert_near(covered[1], 0.95, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(office_hours_are_not_sparse_demand),
        cmocka_unit_test(an_old_run_of_zeros_does_not_hide_a_trend),
        cmocka_unit_test(one_sale_after_a_long_silence_is_no_comeback),
        cmocka_unit_test(a_summer_item_comes_back_in_summer),
        cmocka_unit_test(a_return_leaves_a_slow_mover_sparse),
        cmocka_unit_test(a_closed_day_follows_its_own_values),
        cmocka_unit_test(a_return_to_the_old_level_ends_a_stockout_or_a_spike),
        cmocka_unit_test(two_periods_of_growth_are_not_a_season),
        cmocka_unit_test(two_steps_are_not_a_cycle),
        cmocka_unit_test(a_peak_that_was_seen_once_is_the_season),
        cmocka_unit_test(a_series_of_ones_and_zeros_is_forecast_by_its_mean),
        cmocka_unit_test(intervals_cover_their_level_on_long_normal_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
