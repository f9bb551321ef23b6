/* The metrics of quantiles and intervals, against their definitions. */
#include "support/runs.h"

enum { HISTORY = 50, PERIOD = 3, LONGEST = 140000, ROWS = 3 };

static const double probabilities[ROWS] = {0.1, 0.4, 0.9};
static const char *const metrics[] = {"pinball:0.1", "pinball",    "crps",
                                      "coverage:80", "winkler:80", "msis:80"};
enum { METRICS = COUNT(metrics) };
static double values[HISTORY + LONGEST];

static double slow_scale(void) {
    double sum = 0;
    double count = 0;
    for (int64_t t = PERIOD; t < HISTORY; t++) {
        const double change = fabs(values[t] - values[t - PERIOD]);
        sum += isnan(change) ? 0 : change;
        count += !isnan(change);
    }
    return sum / count;
}

/* `rows` is [probability][count]; the first and the last are the bounds. */
static void slow_scores(const double *rows, int64_t count, double scores[METRICS]) {
    double pinball[ROWS] = {0};
    double inside = 0;
    double winkler = 0;
    double n = 0;
    for (int64_t i = 0; i < count; i++) {
        const double actual = values[HISTORY + i];
        if (isnan(actual)) {
            continue;
        }
        for (int r = 0; r < ROWS; r++) {
            const double error = actual - rows[r * count + i];
            pinball[r] += fmax(probabilities[r] * error, (probabilities[r] - 1) * error);
        }
        const double low = rows[i];
        const double high = rows[(ROWS - 1) * count + i];
        inside += low <= actual && actual <= high;
        winkler += high - low + 2 / 0.2 * (fmax(0, low - actual) + fmax(0, actual - high));
        n++;
    }
    scores[0] = pinball[0] / n;
    scores[1] = (pinball[0] + pinball[1] + pinball[2]) / ROWS / n;
    scores[2] = 2 * scores[1];
    scores[3] = inside / n;
    scores[4] = winkler / n;
    scores[5] = winkler / n / slow_scale();
}

static void check_scores(int64_t count, const basecast_host *host) {
    static double rows[ROWS * LONGEST];
    basecast_result *result =
        evaluated(values, HISTORY + count,
                  OPTIONS(.methods = "naive", .period = PERIOD, .test = count, .host = host,
                          .metrics = "pinball:0.1,pinball,crps,coverage:80,winkler:80,msis:80",
                          .quantiles = probabilities, .quantile_count = ROWS, .keep = EVERYTHING));
    for (int r = 0; r < ROWS; r++) {
        memcpy(rows + r * count, basecast_result_quantile(result, 0, r),
               (size_t)count * sizeof *rows);
    }
    double want[METRICS];
    slow_scores(rows, count, want);
    const basecast_score_options options = {.size = sizeof options,
                                            .history = values,
                                            .history_length = HISTORY,
                                            .period = PERIOD,
                                            .upper = rows + (ROWS - 1) * count,
                                            .probabilities = probabilities,
                                            .probability_count = ROWS,
                                            .host = host};
    for (int k = 0; k < METRICS; k++) {
        double score = 0;
        assert_ok(basecast_score(metrics[k], values + HISTORY, rows, count, &options, &score, ERR));
        assert_close(score, want[k], 1e-10);
        assert_close(basecast_result_scores(result, k)[0], want[k], 1e-10);
        assert_close(basecast_result_step_scores(result, k)[0], want[k], 1e-10);
    }
    basecast_result_destroy(result);
}

static void make_walk(uint64_t *seed, int64_t count, double missing) {
    double level = 0;
    for (int64_t t = 0; t < HISTORY + count; t++) {
        level += random_normal(seed);
        values[t] = t != HISTORY && random_uniform(seed) < missing ? NAN : level;
    }
}

TEST(the_harness_and_arrays_follow_the_definitions) {
    uint64_t seed = 1;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t count = 1; count < 3000; count += 1 + count / 3) {
            make_walk(&seed, count, count % 2 ? 0.1 : 0);
            check_scores(count, &host);
        }
    }
}

TEST(a_long_series_follows_them_too) {
    uint64_t seed = 2;
    make_walk(&seed, LONGEST, 0.01);
    check_scores(LONGEST, NULL);
}

TEST(an_actual_on_a_bound_is_covered) {
    const basecast_score_options options = {.size = sizeof options,
                                            .upper = (double[]){3, 3, 3, 3}};
    double share = 0;
    assert_ok(basecast_score("coverage", (double[]){1, 3, 2, 4}, (double[]){1, 1, 1, 1}, 4,
                             &options, &share, ERR));
    assert_near(share, 0.75, 0);
}

/* The forecasts of a mean of seven counts, and their errors, are sevenths. Times seven they are
 * whole numbers, so no rounding moves a bound off an actual. */
TEST(rounding_does_not_decide_whether_a_count_is_covered) {
    enum { POINTS = 900 };
    double counts[POINTS], sevenfold[POINTS];
    uint64_t seed = 3;
    for (int round = 0; round < 20; round++) {
        for (int t = 0; t < POINTS; t++) {
            counts[t] = (double)random_between(&seed, 0, 2 + round);
            sevenfold[t] = 7 * counts[t];
        }
        FOR_EACH_INSTRUCTION_SET(host) {
            const basecast_options *options =
                OPTIONS(.methods = "rolling_mean:7", .metrics = "coverage:80", .test = 600,
                        .host = &host);
            assert_near(first_score(counts, POINTS, options),
                        first_score(sevenfold, POINTS, options), 0);
        }
    }
}

TEST(coverage_ranks_by_its_distance_from_the_level) {
    uint64_t seed = 3;
    make_walk(&seed, 60, 0);
    basecast_result *result = evaluated(
        values, HISTORY + 60,
        OPTIONS(.methods = "lag:1..12,rolling_mean:2..9", .metrics = "coverage:50", .test = 60));
    const double *shares = basecast_result_scores(result, 0);
    int32_t order[20];
    assert_ok(basecast_result_rank(result, 0, order, COUNT(order), ERR));
    int above = 0;
    for (int i = 1; i < COUNT(order); i++) {
        assert_true(fabs(shares[order[i - 1]] - 0.5) <= fabs(shares[order[i]] - 0.5) + 1e-12);
        above += shares[order[i]] > 0.5;
    }
    assert_in_range(above, 2, 17);
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_harness_and_arrays_follow_the_definitions),
        cmocka_unit_test(a_long_series_follows_them_too),
        cmocka_unit_test(an_actual_on_a_bound_is_covered),
        cmocka_unit_test(rounding_does_not_decide_whether_a_count_is_covered),
        cmocka_unit_test(coverage_ranks_by_its_distance_from_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
