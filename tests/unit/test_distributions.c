/* The distributions against the finite sums that whole degrees of freedom allow. */
#include "stats/distributions.h"
#include "support/check.h"

/* Abramowitz and Stegun 26.7.3 and 26.7.4. */
static double slow_student_tail(double t, int freedom) {
    const double angle = atan(t / sqrt(freedom));
    double term = freedom % 2 ? cos(angle) : 1;
    double sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    const double inside = freedom % 2 ? (angle + sin(angle) * sum) / acos(0) : sin(angle) * sum;
    return (1 - inside) / 2;
}

/* Abramowitz and Stegun 26.4.4 and 26.4.5. */
static double slow_chi_square_tail(double x, int freedom) {
    double term = exp(-x / 2) * (freedom % 2 ? sqrt(x / acos(0)) : 1);
    double sum = freedom % 2 ? erfc(sqrt(x / 2)) : 0;
    for (int k = 2 + freedom % 2; k <= freedom; k += 2) {
        sum += term;
        term *= x / k;
    }
    return sum;
}

static const double probabilities[] = {1e-30, 1e-9, 1e-4, 0.005, 0.025, 0.1, 0.3, 0.4999};

TEST(the_normal_quantile_inverts_the_tail) {
    assert_near(basecast__normal_quantile(0.975), 1.959963984540054, 1e-15);
    assert_near(basecast__normal_quantile(0.5), 0, 0);
    for (int64_t i = 0; i < COUNT(probabilities); i++) {
        assert_close(basecast__normal_tail(-basecast__normal_quantile(probabilities[i])),
                     probabilities[i], 1e-13);
    }
}

TEST(student_tails_equal_their_sums) {
    for (int freedom = 1; freedom < 1200; freedom += 1 + freedom / 10) {
        for (int i = -30; i <= 30; i++) {
            assert_near(basecast__student_tail(0.23 * i, freedom),
                        slow_student_tail(0.23 * i, freedom), 1e-13);
        }
    }
    assert_close(basecast__student_tail(1e200, 1), 1e-200 / acos(-1), 1e-12);
    assert_near(basecast__student_tail(INFINITY, 5), 0, 0);
    assert_close(basecast__student_tail(3, 1e15), basecast__normal_tail(3), 1e-12);
}

TEST(the_student_quantile_inverts_the_tail) {
    for (int thirds = 3; thirds < 30000; thirds += 1 + thirds / 20) {
        const double freedom = thirds / 3.0;
        for (int64_t i = 0; i < COUNT(probabilities); i++) {
            const double p = probabilities[i];
            const double t = basecast__student_quantile(p, basecast__normal_quantile(p), freedom);
            assert_close(basecast__student_tail(-t, freedom), p, p < 1e-3 ? 1e-10 : 1e-11);
        }
        assert_close(basecast__student_quantile(0.75, basecast__normal_quantile(0.75), freedom),
                     -basecast__student_quantile(0.25, basecast__normal_quantile(0.25), freedom),
                     0);
    }
}

TEST(chi_square_tails_equal_their_sums) {
    for (int freedom = 1; freedom < 300; freedom += 1 + freedom / 10) {
        for (int i = 0; i <= 40; i++) {
            const double x = 0.1 * i * freedom;
            assert_close(basecast__chi_square_tail(x, freedom), slow_chi_square_tail(x, freedom),
                         1e-12);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_normal_quantile_inverts_the_tail),
        cmocka_unit_test(student_tails_equal_their_sums),
        cmocka_unit_test(the_student_quantile_inverts_the_tail),
        cmocka_unit_test(chi_square_tails_equal_their_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
