/* The vector sums that fits decide by, beside plain loops. */
#include "methods/smoothing/stl.h"
#include "stats/moments.h"
#include "support/runs.h"

enum { LONGEST = 70 };

static bc_series_moments slow_moments(const double *values, const double *others, int64_t count,
                                      double offset, double limit) {
    bc_series_moments sums = {.low = INFINITY, .high = -INFINITY};
    for (int64_t t = 0; t < count; t++) {
        const double x = values[t] - (others == NULL ? 0 : others[t]) - offset;
        if (fabs(x) <= limit) {
            sums =
                (bc_series_moments){sums.count + 1,       sums.total + x,    sums.sizes + fabs(x),
                                    sums.squares + x * x, fmin(sums.low, x), fmax(sums.high, x)};
        }
    }
    return sums;
}

static void draw(uint64_t *seed, double *values, int64_t count) {
    for (int64_t t = 0; t < count; t++) {
        values[t] = t > 1 && random_uniform(seed) < 0.1 ? NAN : random_normal(seed);
    }
}

TEST(moments_match_a_loop_and_have_the_same_bits_on_every_instruction_set) {
    uint64_t seed = 1;
    for (int64_t round = 0; round < 4 * LONGEST; round++) {
        double values[LONGEST], other_values[LONGEST];
        draw(&seed, values, LONGEST);
        draw(&seed, other_values, LONGEST);
        const int64_t count = round / 4;
        const double *others = round % 2 ? other_values : NULL,
                     limit = round % 4 < 2 ? INFINITY : 1;
        const bc_series_moments want = slow_moments(values, others, count, 0.25, limit);
        bc_series_moments first = {0};
        FOR_EACH_INSTRUCTION_SET(host) {
            const bc_series_moments got =
                bc_moments_within(&host, values, others, count, 0.25, limit);
            first = host.instruction_set == BASECAST_ISA_BASELINE ? got : first;
            assert_same(&got.count, &first.count, 6);
            assert_true(got.count == want.count && got.low == want.low && got.high == want.high);
            assert_near(got.total, want.total, 1e-12);
            assert_near(got.sizes, want.sizes, 1e-12);
            assert_near(got.squares, want.squares, 1e-12);
        }
    }
}

/* Least squares leave errors that add up to zero, also when each is weighted by its time. */
TEST(a_line_leaves_errors_without_a_trend) {
    uint64_t seed = 2;
    for (int64_t count = 2; count <= LONGEST; count++) {
        double values[LONGEST];
        draw(&seed, values, count);
        bc_line first = {0};
        FOR_EACH_INSTRUCTION_SET(host) {
            const bc_line line = bc_line_through(&host, values, count, 0.5, 3);
            first = host.instruction_set == BASECAST_ISA_BASELINE ? line : first;
            assert_same(&line.start, &first.start, 2);
            double total = 0, weighted = 0;
            for (int64_t t = 0; t < count; t++) {
                const double error =
                    0.5 * values[t] - 3 - line.start - line.slope * (double)(t + 1);
                total += isnan(error) ? 0 : error;
                weighted += isnan(error) ? 0 : error * (double)t;
            }
            assert_near(total, 0, 1e-12);
            assert_near(weighted, 0, 1e-10);
        }
    }
}

TEST(stl_restores_many_logarithms_as_it_does_one) {
    uint64_t seed = 3;
    const bc_stl stl = {.floor = exp(-90), .log_floor = -90};
    for (int64_t count = 0; count < LONGEST; count++) {
        double logs[LONGEST], restored[LONGEST];
        for (int64_t t = 0; t < count; t++) {
            logs[t] = random_normal(&seed) * (count % 2 ? 1 : 150);
        }
        FOR_EACH_INSTRUCTION_SET(host) {
            memcpy(restored, logs, (size_t)count * sizeof *logs);
            BC_KERNELS(basecast__stl_grids, host.instruction_set)->restore(&stl, restored, count);
            for (int64_t t = 0; t < count; t++) {
                assert_close(restored[t], bc_stl_restore(&stl, logs[t]), 1e-15);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moments_match_a_loop_and_have_the_same_bits_on_every_instruction_set),
        cmocka_unit_test(a_line_leaves_errors_without_a_trend),
        cmocka_unit_test(stl_restores_many_logarithms_as_it_does_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
