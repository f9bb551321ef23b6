/* The small sums of a summary, against exact ones. */
#include "stats/exact_sum.h"
#include "summary/binned_sum.h"
#include "support/check.h"

enum { TERMS = 64 };

TEST(any_order_gives_the_same_bits_and_nearly_the_exact_sum) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        double terms[TERMS];
        double largest = 0;
        bc_exact_sum exact = {0};
        bc_binned_sum forward = {0};
        for (int i = 0; i < TERMS; i++) {
            terms[i] = ldexp(random_normal(&seed), (int)random_between(&seed, -round, round));
            largest = fmax(largest, fabs(terms[i]));
            bc_exact_add(&exact, terms[i]);
            bc_binned_add(&forward, terms[i], (bc_wide){1, 0});
        }
        bc_binned_sum parts[3] = {{0}};
        for (int i = TERMS - 1; i >= 0; i--) {
            bc_binned_add(&parts[random_between(&seed, 0, 2)], terms[i], (bc_wide){0.25, 2});
        }
        basecast__binned_merge(&parts[2], &parts[0]);
        basecast__binned_merge(&parts[1], &parts[2]);
        assert_memory_equal(&parts[1], &forward, sizeof forward);
        const bc_wide value = basecast__binned_value(&forward);
        assert_near(ldexp(value.mantissa, value.exponent), TERMS * basecast__exact_mean(&exact),
                    TERMS * 0x1p-50 * largest);
    }
}

TEST(a_row_gets_the_bits_of_its_terms_added_one_by_one) {
    enum { WIDTH = 9 };
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        bc_binned_sum row[WIDTH] = {{0}};
        bc_binned_sum want[WIDTH] = {{0}};
        for (int i = 0; i < 20; i++) {
            const int reach = round % 2 ? round / 10 : 2 * round;
            const bc_wide factor = {random_uniform(&seed),
                                    (int)random_between(&seed, -reach, reach)};
            double terms[2 * WIDTH] = {0};
            for (int m = 0; m < WIDTH; m++) {
                terms[2 * m] = ldexp((double)random_between(&seed, 0, 9) / 7,
                                     (int)random_between(&seed, -reach, reach));
                bc_binned_add(&want[m], fmin(terms[2 * m], 1e200), factor);
            }
            basecast__binned_add_row(row, terms, 2, WIDTH, 1e200, factor);
        }
        assert_memory_equal(row, want, sizeof row);
    }
}

TEST(squares_beyond_a_double_have_their_root) {
    for (int i = 0; i < 4; i++) {
        const double x = (const double[]){1e-300, 3e-200, 7, 1e300}[i];
        bc_binned_sum squares = {0};
        bc_binned_sum count = {0};
        bc_binned_add(&squares, 5, basecast__wide_ratio(x, 1, 0, 2));
        bc_binned_add(&count, 5, (bc_wide){1, 0});
        assert_close(basecast__binned_root(&squares, &count, 2), x, 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_gives_the_same_bits_and_nearly_the_exact_sum),
        cmocka_unit_test(a_row_gets_the_bits_of_its_terms_added_one_by_one),
        cmocka_unit_test(squares_beyond_a_double_have_their_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
