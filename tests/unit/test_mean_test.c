/* The test behind a verdict, against its slow twin. */
#include "inference/mean_test.h"
#include "support/check.h"
#include "support/slow_mean_test.h"

enum { LONGEST = 5000 };
static double values[LONGEST];
static double scratch[LONGEST];

static void make_differences(uint64_t *seed, int64_t count) {
    const double side = random_uniform(seed) < 0.5 ? 1 : -1;
    for (int64_t t = 0; t < count; t++) {
        values[t] = side * pow(random_normal(seed), 2) - side + (t == 0 ? 0 : values[t - 1] / 2);
    }
}

TEST(short_sequences_agree_with_the_formulas) {
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        const int64_t count = random_between(&seed, 5, 128);
        const int64_t overlap = round % 2 ? 1 : random_between(&seed, 1, count / 2);
        const bc_mean_test test = round % 4 == 1 ? basecast__independent_test(count)
                                                 : basecast__serial_test(count, overlap);
        make_differences(&seed, count);
        for (int64_t t = 0; round % 5 == 0 && t < 2 * overlap; t++) {
            values[t] -= 400;
        }
        const double want =
            slow_mean_statistic(values, count, overlap, test.is_serial ? test.freedom : 0);
        assert_near(basecast__mean_statistic(&test, values, 1, 0, scratch), want,
                    1e-9 * (1 + fabs(want)));
        for (int64_t t = 0; t < count; t++) {
            values[t] = -values[t];
        }
        assert_near(basecast__mean_statistic(&test, values, -1, 0, scratch), want,
                    1e-9 * (1 + fabs(want)));
    }
}

TEST(blocks_of_a_long_sequence_give_nearly_the_same_error) {
    uint64_t seed = 2;
    double mean_ratio = 0;
    for (int round = 0; round < 100; round++) {
        const int64_t count = random_between(&seed, 129, round % 2 ? 300 : LONGEST);
        const bc_mean_test test = basecast__serial_test(count, 1);
        make_differences(&seed, count);
        const double ratio =
            basecast__mean_error(&test, values) / slow_cosine_error(values, count, test.freedom);
        assert_near(ratio, 1, 0.15);
        mean_ratio += ratio / 100;
    }
    assert_near(mean_ratio, 1, 0.01);
}

TEST(the_degrees_of_freedom_follow_count_and_overlap) {
    static const int64_t cases[][3] = {{4, 1, 0},  {5, 1, 4},    {24, 1, 5},   {11, 6, 0},
                                       {24, 6, 4}, {125, 1, 10}, {200, 1, 13}, {100000, 1, 32}};
    for (int64_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(basecast__serial_test(cases[i][0], cases[i][1]).freedom, cases[i][2]);
    }
    const bc_mean_test test = basecast__serial_test(6, 1);
    const double one_win[] = {0, 0, -9, 0, 0, 0};
    assert_int_equal(basecast_reason(basecast__mean_statistic(&test, one_win, 1, 0, scratch)),
                     BASECAST_NO_VARIANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_sequences_agree_with_the_formulas),
        cmocka_unit_test(blocks_of_a_long_sequence_give_nearly_the_same_error),
        cmocka_unit_test(the_degrees_of_freedom_follow_count_and_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
