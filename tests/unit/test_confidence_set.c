/* The Model Confidence Set against a twin that resamples point by point and repeats every round. */
#include "stats/random.h"
#include "support/check.h"

enum { METHODS = 11, POINTS = 9000, RESAMPLES = 101, BLOCK = 4 };
static double errors[METHODS * POINTS];
static double means[METHODS];
static double deviations[METHODS][RESAMPLES];

static void resample_slowly(int methods, int count, uint64_t seed) {
    memset(deviations, 0, sizeof deviations);
    for (int m = 0; m < methods; m++) {
        means[m] = 0;
        for (int t = 0; t < count; t++) {
            means[m] += pow(errors[m * count + t], 2) / count;
        }
    }
    for (int r = 0; r < RESAMPLES; r++) {
        int64_t at = 0;
        for (int64_t t = 0, left = 0; t < count; t++, left--, at = (at + 1) % count) {
            if (left == 0) {
                at = bc_random_below(&seed, count);
                left = 1 + (int64_t)(log(bc_random_uniform(&seed)) / log(1 - 1.0 / BLOCK));
            }
            for (int m = 0; m < methods; m++) {
                deviations[m][r] += (pow(errors[m * count + at], 2) - means[m]) / count;
            }
        }
    }
}

/* Standardises a weighted sum of the methods, raises `most` by it, and returns what is observed. */
static double contrast(const double *weights, int methods, double *most) {
    double z[RESAMPLES] = {0};
    double observed = 0;
    double squares = 0;
    for (int m = 0; m < methods; m++) {
        observed += weights[m] * means[m];
        for (int r = 0; r < RESAMPLES; r++) {
            z[r] += weights[m] * deviations[m][r];
        }
    }
    for (int r = 0; r < RESAMPLES; r++) {
        squares += z[r] * z[r] / RESAMPLES;
    }
    for (int r = 0; r < RESAMPLES; r++) {
        most[r] = fmax(most[r], z[r] / sqrt(squares));
    }
    return observed / sqrt(squares);
}

static void drop_slowly(int methods, int is_max, double *p_values) {
    int is_out[METHODS] = {0};
    double largest = 0;
    for (int left = methods; left > 0; left--) {
        double most[RESAMPLES] = {0};
        double observed = -1;
        int worst = 0;
        for (int pair = 0; pair < methods * methods; pair++) {
            const int i = pair / methods;
            const int j = pair % methods;
            if (is_out[i] || is_out[j] || (i == j && left > 1)) {
                continue;
            }
            double weights[METHODS];
            for (int m = 0; m < methods; m++) {
                weights[m] = (m == i) - (is_max ? (double)!is_out[m] / left : m == j);
            }
            const double t = left > 1 ? contrast(weights, methods, most) : 0;
            worst = t > observed ? i : worst;
            observed = fmax(observed, t);
        }
        int above = 0;
        for (int r = 0; r < RESAMPLES; r++) {
            above += most[r] >= observed;
        }
        p_values[worst] = largest = fmax(largest, (double)above / RESAMPLES);
        is_out[worst] = 1;
    }
}

static void fill(uint64_t *seed, int methods, int count) {
    for (int m = 0; m < methods; m++) {
        const double size = 1 + 2 * random_uniform(seed) / sqrt(count);
        for (int t = 0; t < count; t++) {
            errors[m * count + t] = size * random_normal(seed);
        }
    }
}

TEST(it_equals_its_slow_twin) {
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        /* The long ones are resampled in two groups of methods. */
        const int methods = round < 2 ? METHODS : (int)random_between(&seed, 1, METHODS);
        const int count = round < 2 ? POINTS : (int)random_between(&seed, 20, 80);
        fill(&seed, methods, count);
        const basecast_test_options options = {.size = sizeof options,
                                               .statistic = round & 1,
                                               .resamples = RESAMPLES,
                                               .block_length = BLOCK,
                                               .seed = (uint64_t)round};
        double want[METHODS];
        resample_slowly(methods, count, options.seed);
        drop_slowly(methods, round & 1, want);
        for (int i = 0; i < methods * count; i++) {
            errors[i] *= (const double[]){1, 1e-300, 1e300}[round % 3];
        }
        FOR_EACH_INSTRUCTION_SET(host) {
            double got[METHODS];
            assert_ok(basecast_confidence_set(errors, methods, count, &options, &host, got, ERR));
            for (int m = 0; m < methods; m++) {
                assert_near(got[m], want[m], 1e-15);
            }
        }
    }
}

TEST(identical_methods_share_a_p_value_and_change_no_other) {
    uint64_t seed = 2;
    fill(&seed, 3, 60);
    for (int i = 0; i < 180; i++) {
        errors[180 + i] = -errors[i] * (1 + 1e-15);
    }
    for (int statistic = 0; statistic < 2; statistic++) {
        const basecast_test_options options = {.size = sizeof options, .statistic = statistic};
        double alone[3];
        double doubled[6];
        assert_ok(basecast_confidence_set(errors, 3, 60, &options, NULL, alone, ERR));
        assert_ok(basecast_confidence_set(errors, 6, 60, &options, NULL, doubled, ERR));
        assert_memory_equal(doubled, alone, sizeof alone);
        assert_memory_equal(doubled + 3, alone, sizeof alone);
    }
}

TEST(a_wild_method_is_dropped_and_the_others_are_still_told_apart) {
    uint64_t seed = 3;
    fill(&seed, 4, 200);
    for (int t = 0; t < 200; t++) {
        errors[t] *= 1e300;
        errors[200 + t] *= 3e-300;
        errors[400 + t] *= 1e-300;
        errors[600 + t] = 0;
    }
    double got[4];
    assert_ok(basecast_confidence_set(errors, 3, 200, NULL, NULL, got, ERR));
    assert_memory_equal(got, ((double[]){0, 0, 1}), 3 * sizeof *got);
    assert_ok(basecast_confidence_set(errors, 4, 200, NULL, NULL, got, ERR));
    assert_memory_equal(got, ((double[]){0, 0, 0, 1}), sizeof got);
}

TEST(bad_input_is_named) {
    double six[] = {1, 2, 3, 4, 5, 6, 2, 1, 4, 3, 6, 9};
    double got[2];
    assert_ok(basecast_confidence_set(six, 2, 3, NULL, NULL, got, ERR));
    assert_int_equal(basecast_reason(got[1]), BASECAST_TOO_FEW_POINTS);
    const basecast_test_options options = {.size = sizeof options, .block_length = 6};
    assert_fails(basecast_confidence_set(six, 2, 6, &options, NULL, got, ERR),
                 BASECAST_INVALID_ARGUMENT, "block_length");
    assert_fails(basecast_confidence_set(six, 0, 6, NULL, NULL, got, ERR),
                 BASECAST_INVALID_ARGUMENT, "method_count");
    six[8] = INFINITY;
    assert_fails(basecast_confidence_set(six, 2, 6, NULL, NULL, got, ERR), BASECAST_INFINITE,
                 "value 3 of the errors of method 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_its_slow_twin),
        cmocka_unit_test(identical_methods_share_a_p_value_and_change_no_other),
        cmocka_unit_test(a_wild_method_is_dropped_and_the_others_are_still_told_apart),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
