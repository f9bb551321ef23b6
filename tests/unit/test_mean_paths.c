/* Every path to a window's mean, on every instruction set, against summing each window. */
#include "methods/window/rolling_mean.h"
#include "support/check.h"

enum { MAX_ROWS = 4 };

#define SPIKE 1e300

/* Whole numbers sum exactly in any order, so each mean must be the rounded quotient. */
static void check_row(const double *at, int64_t period, int64_t window, int64_t length,
                      const double *row) {
    for (int64_t i = 0; i < length; i++) {
        double sum = 0, count = 0;
        for (int64_t k = 1; k <= window; k++) {
            const double value = at[i - k * period];
            sum += isnan(value) ? 0 : value;
            count += !isnan(value);
        }
        assert_near_or_nan(row[i], sum / count, sum > SPIKE / 2 ? 1e-15 * SPIKE : 0);
    }
}

/* What lies around the values is NaN, which must not reach the means. */
static void check_block(const basecast_host *host, uint64_t *seed, int64_t window, int64_t period) {
    int64_t windows[MAX_ROWS] = {window};
    const int64_t count = random_uniform(seed) < 0.6 ? 1 : random_between(seed, 2, MAX_ROWS);
    for (int64_t r = 1; r < count; r++) {
        windows[r] = windows[r - 1] + random_between(seed, 1, 16);
    }
    const int64_t length = period + random_between(seed, 0, 3 * window * period + 40);
    const int64_t before = BC_MAX_LANES + windows[count - 1] * period;
    const int64_t end = before + length - period;
    const int has_holes = random_uniform(seed) < 0.25;
    bc_arena arena = basecast__arena_open(host, NULL, 0);
    double *values = malloc((size_t)(end + BC_MAX_LANES) * sizeof *values);
    assert_non_null(values);
    for (int64_t t = 0; t < end + BC_MAX_LANES; t++) {
        const int is_missing =
            t < BC_MAX_LANES || t >= end || (has_holes && random_uniform(seed) < 0.2);
        values[t] = is_missing ? NAN : (double)random_between(seed, -1000000, 1000000000);
    }
    values[random_between(seed, BC_MAX_LANES, end - 1)] = SPIKE;
    double *rows[MAX_ROWS];
    for (int64_t r = 0; r < count; r++) {
        rows[r] = BC_TAKE(&arena, double, bc_round_up(length, BC_MAX_LANES) + BC_MAX_LANES);
    }
    const bc_window_block block = {values + before, length,    period, windows,
                                   count,           has_holes, rows};
    assert_ok(BC_KERNELS(basecast__means, host->instruction_set)
                  ->means(&block, &(bc_work){host, &arena, ERR, NULL}));
    for (int64_t r = 0; r < count; r++) {
        check_row(block.at, period, windows[r], length, rows[r]);
    }
    free(values);
    basecast__arena_close(&arena);
}

TEST(every_width_gives_the_rounded_mean_of_its_own_values) {
    const int64_t wide[] = {255, 256, 258, 511, 512, 516, 1000, 1024, 1031, 1032, 2100};
    FOR_EACH_INSTRUCTION_SET(host) {
        uint64_t seed = 7;
        for (int64_t window = 1; window <= 130; window++) {
            for (int round = 0; round < 3; round++) {
                check_block(&host, &seed, window, 1);
            }
            check_block(&host, &seed, window, random_between(&seed, 2, 11));
        }
        for (int64_t i = 0; i < 2 * COUNT(wide); i++) {
            check_block(&host, &seed, wide[i / 2], 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_gives_the_rounded_mean_of_its_own_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
