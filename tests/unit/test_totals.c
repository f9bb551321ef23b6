/* Every way to score a block, on every instruction set, against scoring each forecast by itself. */
#include "metrics/changes.h"
#include "metrics/totals.h"
#include "support/check.h"

enum { BLOCKS = 3 };

/* Each has exactly its size, so that a sanitizer sees a read past the end. */
static double *random_values(uint64_t *seed, int64_t count, double unit, double missing) {
    double *values = malloc((size_t)count * sizeof *values);
    assert_non_null(values);
    for (int64_t i = 0; i < count; i++) {
        values[i] = random_uniform(seed) < missing ? NAN : unit * (1 + random_uniform(seed));
    }
    return values;
}

static void check_totals(const bc_targets *targets, const bc_forecast_block *block, unsigned terms,
                         double unit, const bc_totals *got) {
    double sums[BC_TERMS] = {0};
    int64_t count = 0;
    for (int64_t i = 0; i < targets->count; i++) {
        for (int64_t s = 0; s < targets->horizon; s++) {
            const int64_t step = targets->gap + s, cycles = step / block->period + 1;
            const double slope = block->slope == NULL ? 0 : block->slope[i];
            const double f =
                (block->level[i + step % block->period] + slope * (double)cycles) / unit;
            const double a = targets->actual[i + s] / unit;
            if (!isnan(a)) {
                count++;
                sums[BC_TERM_ERROR] += a - f;
                sums[BC_TERM_ABSOLUTE] += fabs(a - f);
                sums[BC_TERM_SYMMETRIC] += 2 * fabs(a - f) / (a + f);
                sums[BC_TERM_SIZE] += a;
                sums[BC_TERM_SHIFTED] += a - targets->constant / unit;
                sums[BC_TERM_SQUARE] += (a - f) * (a - f);
            }
        }
    }
    assert_int_equal(got->count, count);
    for (int term = 0; term < BC_TERMS; term++) {
        if (term == BC_TERM_SQUARE && (terms & BC_BIT(term))) {
            assert_close(bc_squares_root(bc_totals_squares(got, term), 1) / unit, sqrt(sums[term]),
                         1e-11);
        } else if (terms & BC_BIT(term)) {
            assert_near(bc_totals_sum(got, term) / (term == BC_TERM_SYMMETRIC ? 1 : unit),
                        sums[term], 1e-11 * (double)count);
        }
    }
}

static void check_block(const basecast_host *host, uint64_t *seed, unsigned terms) {
    const double units[] = {1, 1, 1, 1e-200, 1e200};
    const double unit = units[random_between(seed, 0, COUNT(units) - 1)];
    const int is_long = random_uniform(seed) < 0.03;
    bc_targets targets = {.constant = unit,
                          .count = random_between(seed, 1, is_long ? 3 * BC_MAX_PLAIN_SUM : 80),
                          .gap = random_uniform(seed) < 0.6 ? 0 : random_between(seed, 1, 20),
                          .horizon = random_uniform(seed) < 0.3 ? 1 : random_between(seed, 2, 30),
                          .has_holes = random_uniform(seed) < 0.4};
    const int64_t reach = targets.gap + targets.horizon;
    double *actual =
        random_values(seed, targets.count + targets.horizon - 1, unit, targets.has_holes ? 0.3 : 0);
    targets.actual = actual;
    double *levels[BLOCKS], *slopes[BLOCKS];
    bc_forecast_block blocks[BLOCKS];
    for (int r = 0; r < BLOCKS; r++) {
        const int64_t period = random_uniform(seed) < 0.5 ? 1 : random_between(seed, 2, 25);
        levels[r] =
            random_values(seed, targets.count + (period < reach ? period : reach) - 1, unit, 0);
        slopes[r] =
            random_uniform(seed) < 0.6 ? NULL : random_values(seed, targets.count, unit / 50, 0);
        blocks[r] = (bc_forecast_block){levels[r], slopes[r], period};
    }
    bc_totals totals[BLOCKS] = {{0}};
    bc_totals_add(host, &targets, blocks, BLOCKS, terms, totals);
    for (int r = 0; r < BLOCKS; r++) {
        check_totals(&targets, &blocks[r], terms, unit, &totals[r]);
        free(levels[r]);
        free(slopes[r]);
    }
    free(actual);
}

TEST(blocks_score_as_their_forecasts_do) {
    const unsigned choices[] = {BC_BIT(BC_TERM_SQUARE), BC_USUAL_TERMS, BC_BIT(BC_TERM_SYMMETRIC),
                                BC_BIT(BC_TERM_ABSOLUTE) | BC_BIT(BC_TERM_SIZE) |
                                    BC_BIT(BC_TERM_ERROR) | BC_BIT(BC_TERM_SHIFTED)};
    FOR_EACH_INSTRUCTION_SET(host) {
        uint64_t seed = 5;
        for (int round = 0; round < 1600; round++) {
            check_block(&host, &seed, choices[round % COUNT(choices)]);
        }
    }
}

TEST(changes_sum_as_they_do_one_by_one) {
    FOR_EACH_INSTRUCTION_SET(host) {
        uint64_t seed = 6;
        for (int64_t round = 0; round < 120; round++) {
            const int64_t count = 1 + round / 2;
            const int has_holes = (int)(round % 2);
            double *values = random_values(&seed, count + 3, 1, has_holes ? 0.2 : 0);
            bc_change_sums want = {0};
            for (int64_t i = 0; i < count; i++) {
                const double change = values[i + 3] - values[i];
                if (!isnan(change)) {
                    want = (bc_change_sums){want.absolute + fabs(change),
                                            want.squares + change * change, want.count + 1};
                }
            }
            const bc_change_sums got = BC_KERNELS(basecast__changes, host.instruction_set)
                                           ->sum(values, values + 3, count, has_holes);
            assert_int_equal(got.count, want.count);
            assert_close(got.absolute, want.absolute, 1e-14);
            assert_close(got.squares, want.squares, 1e-14);
            free(values);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_score_as_their_forecasts_do),
        cmocka_unit_test(changes_sum_as_they_do_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
