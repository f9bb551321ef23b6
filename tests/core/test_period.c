/* The period search. */

#include "support/competition.h"
#include "support/runs.h"

#define TURN 6.283185307179586

static int64_t period_of(const double *values, int64_t length, int32_t span,
                         const basecast_options *options) {
    int64_t period = 0;
    assert_ok(basecast_find_period(values, length, span, options, &period, ERR));
    return period;
}

TEST(noise_and_random_walks_rarely_get_a_period) {
    enum { ROUNDS = 600 };
    static double values[2000];
    const int64_t lengths[] = {20, 60, 300, 2000};
    uint64_t seed = 1;
    for (int i = 0; i < 2 * COUNT(lengths); i++) {
        int found = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int64_t t = 0; t < lengths[i / 2]; t++) {
                values[t] = random_normal(&seed) + (i % 2 && t > 0 ? values[t - 1] : 0);
            }
            found += period_of(values, lengths[i / 2], BASECAST_SEARCH_ALL, NULL) > 1;
        }
        assert_in_range(found, 0, 0.05 * ROUNDS);
    }
}

TEST(a_pattern_of_any_length_is_found_through_a_trend_holes_and_a_glitch) {
    static double values[2000], pattern[200];
    uint64_t seed = 2;
    for (int64_t period = 2; period < 200; period += 1 + period / 5) {
        const int64_t length = 8 * period + 60;
        for (int64_t t = 0; t < length; t++) {
            pattern[t % period] =
                t < period ? random_normal(&seed) + (t == 0 ? 3 : 0) : pattern[t % period];
            values[t] = pattern[t % period] + 0.02 * (double)t + 0.2 * random_normal(&seed);
            values[t] = random_uniform(&seed) < 0.1 ? NAN : t == length / 2 ? 1e6 : values[t];
        }
        FOR_EACH_INSTRUCTION_SET(host) {
            assert_int_equal(period_of(values, length, BASECAST_SEARCH_ALL, OPTIONS(.host = &host)),
                             period);
        }
    }
}

TEST(ten_second_data_has_a_day) {
    static double values[4 * 8640];
    uint64_t seed = 3;
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = 20 + sin(TURN * t / 8640) + 0.5 * random_normal(&seed);
    }
    assert_int_equal(period_of(values, COUNT(values), BASECAST_SEARCH_ALL, NULL), 8640);
}

TEST(real_panels_get_their_periods) {
    const struct {
        const char *path;
        int64_t period;
    } files[] = {{"data/m1-yearly.csv", 1},   {"data/m1-quarterly.csv", 4},
                 {"data/m1-monthly.csv", 12}, {"data/m4-hourly.csv", 24},
                 {"data/nn5-daily.csv", 7},   {"data/tourism-yearly.csv", 1}};
    for (int i = 0; i < 2 * COUNT(files); i++) {
        panel real = panel_open(files[i / 2].path);
        int64_t period = 0;
        assert_ok(basecast_find_period_panel(real.values, real.offsets, real.count, i % 2, NULL,
                                             &period, ERR));
        assert_int_equal(period, files[i / 2].period);
        panel_close(&real);
    }
}

TEST(the_test_span_is_not_seen) {
    double values[300];
    uint64_t seed = 4;
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = random_normal(&seed) + (t < 240 ? 3 * (t % 5 == 0) : 30 * (t % 6));
    }
    assert_int_equal(period_of(values, 300, BASECAST_SEARCH_ALL, NULL), 6);
    assert_int_equal(period_of(values, 300, BASECAST_SEARCH_BEFORE_TEST, NULL), 5);
    assert_int_equal(period_of(values, 300, BASECAST_SEARCH_BEFORE_TEST, OPTIONS(.test = 295)), 1);
    assert_int_equal(period_of(values, 300, BASECAST_SEARCH_BEFORE_TEST, OPTIONS(.test = 400)), 1);
}

TEST(what_cannot_be_searched) {
    double values[50];
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = 0.1 * t;
    }
    assert_int_equal(period_of(values, 50, BASECAST_SEARCH_ALL, NULL), 1);
    assert_int_equal(period_of(NULL, 0, BASECAST_SEARCH_ALL, NULL), 1);
    assert_int_equal(period_of(SERIES(NAN, NAN, 1), BASECAST_SEARCH_BEFORE_TEST, NULL), 1);
    int64_t period = 0;
    assert_fails(basecast_find_period(SERIES(1, INFINITY), 0, NULL, &period, ERR),
                 BASECAST_INFINITE, "infinite");
    assert_fails(basecast_find_period(values, 50, 2, NULL, &period, ERR), BASECAST_INVALID_ARGUMENT,
                 "span");
    assert_fails(basecast_find_period_panel(values, (int64_t[]){0, 9, 5}, 2, 0, NULL, &period, ERR),
                 BASECAST_INVALID_ARGUMENT, "offsets");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_and_random_walks_rarely_get_a_period),
        cmocka_unit_test(a_pattern_of_any_length_is_found_through_a_trend_holes_and_a_glitch),
        cmocka_unit_test(ten_second_data_has_a_day),
        cmocka_unit_test(real_panels_get_their_periods),
        cmocka_unit_test(the_test_span_is_not_seen),
        cmocka_unit_test(what_cannot_be_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
