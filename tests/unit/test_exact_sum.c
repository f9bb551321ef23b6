#include "stats/exact_sum.h"
#include "support/check.h"

#include <float.h>

static double any_double(uint64_t *seed) {
    return ldexp(2 * random_uniform(seed) - 1, (int)random_between(seed, -1074, 1024));
}

TEST(the_mean_of_one_term_is_that_term) {
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        const double x =
            round < 3 ? (const double[]){DBL_MAX, -DBL_MAX, 0x1p-1074}[round] : any_double(&seed);
        bc_exact_sum sum = {0};
        bc_exact_add(&sum, x);
        assert_near(basecast__exact_mean(&sum), x, 0);
        basecast__exact_merge(&sum, &sum);
        assert_near(basecast__exact_mean(&sum), x, 0);
    }
}

TEST(terms_that_cancel_leave_no_trace) {
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        bc_exact_sum sum = {0};
        bc_exact_sum opposite = {0};
        const double kept = any_double(&seed);
        bc_exact_add(&sum, kept);
        for (int i = 0; i < 21; i++) {
            const double x = trunc(1e15 * random_normal(&seed));
            const double y = trunc(1e15 * random_normal(&seed));
            const int exponent = (int)random_between(&seed, -1074, 960);
            bc_exact_add(&sum, ldexp(x + y, exponent));
            bc_exact_add(&opposite, ldexp(-x, exponent));
            bc_exact_add(&opposite, ldexp(-y, exponent));
        }
        basecast__exact_merge(&sum, &opposite);
        assert_near(basecast__exact_mean(&sum), kept / 64, 0);
    }
}

TEST(the_most_terms_fit) {
    bc_exact_sum power = {0};
    bc_exact_sum sum = {0};
    bc_exact_add(&power, -DBL_MAX);
    for (int64_t bits = BC_EXACT_MAX_TERMS; bits > 0; bits /= 2) {
        if (bits & 1) {
            basecast__exact_merge(&sum, &power);
        }
        if (bits > 1) {
            basecast__exact_merge(&power, &power);
        }
    }
    assert_int_equal(sum.count, BC_EXACT_MAX_TERMS);
    assert_close(basecast__exact_mean(&sum), -DBL_MAX, 2 * DBL_EPSILON);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_of_one_term_is_that_term),
        cmocka_unit_test(terms_that_cancel_leave_no_trace),
        cmocka_unit_test(the_most_terms_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
