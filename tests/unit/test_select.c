/* Selection against sorting. */
#include "stats/select.h"
#include "support/check.h"

#include <float.h>

enum { LONGEST = 3000, SHAPES = 6 };

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static void fill(uint64_t *seed, int shape, double *values, int64_t count) {
    random_series(seed, values, count, 0);
    for (int64_t i = 0; i < count; i++) {
        const int64_t organ_pipe = i < count - i ? i : count - i;
        const int64_t patterns[SHAPES] = {0, i, -i, 7, organ_pipe, i % (count / 9 + 1)};
        values[i] = shape == 0 ? values[i] : (double)patterns[shape];
    }
}

TEST(selection_agrees_with_sorting_and_partitions) {
    static double values[LONGEST];
    static double sorted[LONGEST];
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        const int64_t count = random_between(&seed, 1, round % 5 == 0 ? LONGEST : 40);
        const int64_t rank = random_between(&seed, 0, count - 1);
        fill(&seed, round % SHAPES, values, count);
        memcpy(sorted, values, (size_t)count * sizeof(double));
        qsort(sorted, (size_t)count, sizeof(double), ascending);
        assert_true(basecast__select_rank(values, count, rank) == sorted[rank]);
        for (int64_t i = 0; i < count; i++) {
            assert_true(i > rank || values[i] <= sorted[rank]);
            assert_true(i < rank || values[i] >= sorted[rank]);
        }
        assert_true(basecast__median(values, count) ==
                    (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        qsort(values, (size_t)count, sizeof(double), ascending);
        for (int64_t i = 0; i < count; i++) {
            assert_true(values[i] == sorted[i]);
        }
    }
}

TEST(a_median_survives_the_extremes) {
    assert_true(basecast__median((double[]){DBL_MAX, DBL_MAX}, 2) == DBL_MAX);
    assert_true(basecast__median((double[]){DBL_MAX, -DBL_MAX}, 2) == 0);
    assert_true(basecast__median((double[]){DBL_TRUE_MIN, DBL_TRUE_MIN}, 2) == DBL_TRUE_MIN);
    assert_false(signbit(basecast__median((double[]){-0.0}, 1)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selection_agrees_with_sorting_and_partitions),
        cmocka_unit_test(a_median_survives_the_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
