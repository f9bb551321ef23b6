/* The p-value over many baselines, of which the library tests few in full, against a slow twin that
 * is written straight from docs/verdict-statistics.md. */
#include "inference/mean_test.h"
#include "support/runs.h"
#include "support/slow_mean_test.h"

enum { HISTORY = 60, MAX_ORIGINS = 2000, MAX_STEPS = 6, BASELINES = 74 };

static double values[HISTORY + MAX_ORIGINS + MAX_STEPS];
static double forecasts[MAX_ORIGINS * MAX_STEPS];
static double losses[BASELINES + 1][MAX_ORIGINS];
static double means[BASELINES + 1];

static double draw_and_compare(uint64_t *seed, int64_t origins, int64_t horizon, double ratio) {
    const int64_t length = HISTORY + origins + horizon - 1;
    for (int64_t t = 1; t < length; t++) {
        values[t] = 0.9 * values[t - 1] + random_normal(seed);
    }
    for (int64_t i = 0; i < origins * horizon; i++) {
        const int64_t step = i % horizon;
        forecasts[i] = values[HISTORY + i / horizon + step] +
                       ratio * sqrt((double)step + 1) * random_normal(seed);
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts,
                                  .forecast_count = origins * horizon};
    basecast_result *result = NULL;
    assert_ok(
        basecast_compare(values, length,
                         OPTIONS(.methods = "simple", .test = length - HISTORY, .horizon = horizon,
                                 .keep = BASECAST_KEEP_ERRORS, MODELS(&model)),
                         &result, ERR));
    assert_int_equal(basecast_result_method_count(result), BASELINES + 1);
    memset(losses, 0, sizeof losses);
    for (int64_t m = 0; m <= BASELINES; m++) {
        const double *errors = basecast_result_errors(result, m);
        means[m] = 0;
        for (int64_t i = 0; i < origins * horizon; i++) {
            losses[m][i / horizon] += errors[i] * errors[i];
            means[m] += errors[i] * errors[i] / (double)origins;
        }
    }
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
    basecast_result_destroy(result);
    return verdict.p_value;
}

typedef struct evidence {
    double differences, ratio, effect;
} evidence;

static evidence slow_evidence(const bc_mean_test *test, int64_t b) {
    const double sign = means[BASELINES] < means[b] ? 1 : -1;
    double differences[MAX_ORIGINS];
    double relative[MAX_ORIGINS];
    double variance = 0;
    for (int64_t t = 0; t < test->count; t++) {
        differences[t] = sign * (losses[BASELINES][t] - losses[b][t]);
        relative[t] = losses[BASELINES][t] / means[BASELINES] - losses[b][t] / means[b];
        variance += relative[t] * relative[t] / (double)test->count;
    }
    /* Above 128 origins the slow test, which makes no blocks, is only close. */
    double scratch[MAX_ORIGINS];
    const int is_short = test->count <= 128;
    const double t =
        is_short ? slow_mean_statistic(differences, test->count, test->overlap, test->freedom)
                 : basecast__mean_statistic(test, differences, 1, 0, scratch);
    const double error = is_short ? slow_cosine_error(relative, test->count, test->freedom)
                                  : basecast__mean_error(test, relative);
    const double log_ratio = log(means[BASELINES] / means[b]);
    if (sign < 0) {
        return (evidence){fmax(0, -t), INFINITY, 0};
    }
    return (evidence){t, log_ratio / error / (test->overlap > 1 ? 2 : 1),
                      log_ratio / sqrt(variance)};
}

/* Counts whether a baseline other than the toughest decides. */
static double slow_p_value(int64_t origins, int64_t horizon, int *by_others) {
    const bc_mean_test test = basecast__serial_test(origins, horizon);
    int64_t least = 0;
    for (int64_t b = 0; b < BASELINES; b++) {
        least = means[b] < means[least] ? b : least;
    }
    const evidence toughest = slow_evidence(&test, least);
    double weakest = toughest.differences;
    for (int64_t b = 0; b < BASELINES; b++) {
        const evidence one = slow_evidence(&test, b);
        const double shared = horizon > 1 && toughest.effect < 0 && toughest.differences < 0
                                  ? toughest.differences * one.effect / toughest.effect
                                  : INFINITY;
        weakest = fmax(weakest, fmin(one.differences, fmin(one.ratio, shared)));
    }
    *by_others += weakest < 0 && weakest > toughest.differences + 1e-9;
    return basecast__statistic_p_value(&test, weakest);
}

TEST(the_p_value_is_that_of_testing_every_baseline_in_full) {
    /* The longest are walked in several batches. */
    static const int64_t plans[][3] = {
        {24, 1, 60}, {24, 6, 60}, {60, 3, 30}, {2000, 1, 10}, {2000, 3, 10}};
    uint64_t seed = 1;
    int by_others[2] = {0};
    for (int64_t i = 0; i < COUNT(plans); i++) {
        for (int64_t round = 0; round < plans[i][2]; round++) {
            const double ratio = 0.5 + 0.6 * random_uniform(&seed);
            const double found = draw_and_compare(&seed, plans[i][0], plans[i][1], ratio);
            assert_close(log(found),
                         log(slow_p_value(plans[i][0], plans[i][1], &by_others[plans[i][1] > 1])),
                         1e-8);
        }
    }
    assert_true(by_others[0] > 0 && by_others[1] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_p_value_is_that_of_testing_every_baseline_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
