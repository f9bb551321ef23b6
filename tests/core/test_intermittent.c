/* The methods for intermittent demand, against slow twins written from their definitions. */
#include "support/check.h"
#include "support/fitted.h"

enum { LONGEST = 700 };
enum { CROSTON, SBA, TSB, OPTIMIZED, ADIDA, IMAPA, METHODS };
static const char *const methods[METHODS] = {"croston",           "croston_sba", "tsb:0.2:0.05",
                                             "croston_optimized", "adida",       "imapa"};

static double smooth(const double *x, int64_t n, double alpha, double *sse) {
    double level = x[0];
    *sse = 0;
    for (int64_t t = 0; t < n; t++) {
        *sse += (x[t] - level) * (x[t] - level);
        level += alpha * (x[t] - level);
    }
    return level;
}

/* With an alpha of 0, the best of a fine scan from 0.3 down to 0.1. */
static double level_of(const double *x, int64_t n, double alpha) {
    double least = INFINITY, sse = 0;
    for (int i = 400; i >= 0 && (alpha == 0 || isfinite(least)); i--) {
        smooth(x, n, 0.1 + i / 2000.0, &sse);
        if (sse < least * (1 - 1e-13)) {
            least = sse;
            alpha = 0.1 + i / 2000.0;
        }
    }
    return smooth(x, n, alpha, &sse);
}

static double aggregated(const double *y, int64_t n, int64_t width) {
    double sums[LONGEST] = {0};
    for (int64_t t = n % width; t < n; t++) {
        sums[(t - n % width) / width] += y[t];
    }
    return level_of(sums, n / width, 0) / (double)width;
}

static double twin(int method, const double *values, int64_t length) {
    double y[LONGEST], sizes[LONGEST], gaps[LONGEST], occurs[LONGEST];
    int64_t n = 0, size_count = 0, gap_count = 0, last = 0;
    for (int64_t t = 0; t < length; t++) {
        if (isnan(values[t])) {
            continue;
        }
        occurs[n] = values[t] != 0;
        y[n++] = values[t];
        if (values[t] > 0) {
            sizes[size_count++] = values[t];
        }
        if (values[t] != 0) {
            gaps[gap_count++] = (double)(n - last);
            last = n;
        }
    }
    if (gap_count == 0 || (size_count == 0 && method < ADIDA)) {
        return 0;
    }
    if (method == TSB) {
        return level_of(sizes, size_count, 0.2) * level_of(occurs, n, 0.05);
    }
    if (method < ADIDA) {
        const double alpha = method == OPTIMIZED ? 0 : 0.1;
        return level_of(sizes, size_count, alpha) / level_of(gaps, gap_count, alpha) *
               (method == SBA ? 0.95 : 1);
    }
    const int64_t mean_gap = llrint((double)last / (double)gap_count);
    double total = 0;
    for (int64_t width = method == ADIDA ? mean_gap : 1; width <= mean_gap; width++) {
        total += aggregated(y, n, width);
    }
    return method == ADIDA ? total : total / (double)mean_gap;
}

static void draw(uint64_t *seed, double *y, int64_t n, double chance, int is_untidy) {
    for (int64_t t = 0; t < n; t++) {
        y[t] = random_uniform(seed) < chance ? (double)random_between(seed, 1, 9) : 0;
        if (is_untidy && t > 0 && random_uniform(seed) < 0.2) {
            y[t] = random_uniform(seed) < 0.7 ? NAN : -y[t];
        }
    }
}

TEST(a_fit_matches_the_twin_at_any_magnitude) {
    const double chances[] = {0.9, 0.3, 0.1, 0.01};
    uint64_t seed = 1;
    for (int round = 0; round < 96; round++) {
        double y[LONGEST], scaled[LONGEST];
        const int64_t n = random_between(&seed, 1, round % 3 ? 40 : LONGEST);
        const double unit = round % 5 == 0 ? 0x1p990 : round % 5 == 1 ? 0x1p-990 : 1;
        draw(&seed, y, n, chances[round % 4], round % 7 < 3);
        for (int64_t t = 0; t < n; t++) {
            scaled[t] = y[t] * unit;
        }
        for (int m = 0; m < METHODS; m++) {
            const double forecast = next_forecast(methods[m], scaled, n);
            assert_near(forecast / unit, twin(m, y, n), m < OPTIMIZED ? 1e-12 : 3e-3);
            FOR_EACH_INSTRUCTION_SET(host) {
                double point = 0;
                basecast_forecaster *forecaster = fitted_on(&host, methods[m], 1, scaled, n);
                assert_ok(basecast_forecaster_predict(forecaster, 1, &point, ERR));
                assert_true(point == forecast);
                basecast_forecaster_destroy(forecaster);
            }
        }
    }
}

TEST(fixed_weights_are_exact_at_every_origin) {
    uint64_t seed = 2;
    for (int round = 0; round < 6; round++) {
        double y[LONGEST];
        const int m = round % OPTIMIZED;
        draw(&seed, y, LONGEST, 0.2, round >= OPTIMIZED);
        const basecast_options options = {.size = sizeof options,
                                          .methods = methods[m],
                                          .test = LONGEST - 1,
                                          .keep = BASECAST_KEEP_FORECASTS};
        basecast_result *result = NULL;
        assert_ok(basecast_evaluate(y, LONGEST, &options, &result, ERR));
        const double *forecasts = basecast_result_forecasts(result, 0);
        basecast_forecaster *stream = fitted_on(NULL, methods[m], 1, y, 0);
        for (int64_t origin = 1; origin < LONGEST; origin++) {
            double next = 0;
            assert_ok(basecast_forecaster_step(stream, y[origin - 1], &next, ERR));
            assert_near(next, twin(m, y, origin), 1e-12);
            assert_true(forecasts[origin - 1] == next);
        }
        basecast_forecaster_destroy(stream);
        basecast_result_destroy(result);
    }
}

TEST(no_demand_gives_zero_and_no_data_gives_nothing) {
    const double nothing[] = {NAN, NAN};
    for (int m = 0; m < METHODS; m++) {
        assert_true(next_forecast(methods[m], (double[6]){0}, 6) == 0);
        double point = 0;
        basecast_forecaster *forecaster = fitted_on(NULL, methods[m], 1, (double[]){1}, 1);
        basecast_status status = basecast_forecaster_fit(forecaster, nothing, 2, ERR);
        if (status == BASECAST_OK) {
            status = basecast_forecaster_predict(forecaster, 1, &point, ERR);
        }
        assert_int_equal(status == BASECAST_OK ? basecast_reason(point) : status,
                         BASECAST_TOO_SHORT);
        basecast_forecaster_destroy(forecaster);
    }
}

TEST(demand_on_the_last_day_counts) {
    const double y[] = {0, 4, 0, 0, 6, 0, 0, 0, 9};
    assert_close(next_forecast("croston", y, COUNT(y)), 468.0 / 229, 1e-15);
}

TEST(adida_moves_when_a_block_is_full) {
    const double later[] = {9, NAN, 3, 0}, expected[] = {2, 2, 2, 2 + 0.3 * (4 - 2)};
    basecast_forecaster *forecaster = fitted_on(NULL, "adida", 1, (double[]){0, 0, 6, 0, 0, 6}, 6);
    assert_true(estimate_or(forecaster, "mean_gap", NAN) == 3);
    for (int64_t t = 0; t < COUNT(later); t++) {
        double next = 0;
        assert_ok(basecast_forecaster_step(forecaster, later[t], &next, ERR));
        assert_near(next, expected[t], 1e-14);
    }
    basecast_forecaster_destroy(forecaster);
}

TEST(an_old_spike_leaves_no_residue_in_the_blocks) {
    static double y[4000];
    for (int t = 1; t < 4000; t += 2) {
        y[t] = t == 1 ? 2e19 : 0.3;
    }
    assert_near(next_forecast("adida", y, 4000), 0.15, 1e-9);
}

TEST(imapa_takes_a_vast_mean_gap) {
    enum { GAP = 100000 };
    static double y[4 * GAP];
    for (int t = GAP - 1; t < 4 * GAP; t += GAP) {
        y[t] = GAP;
    }
    assert_near(next_forecast("adida", y, COUNT(y)), 1, 1e-12);
    /* Narrow blocks, the last of which holds a demand, forecast more than the mean of 1. */
    assert_near(next_forecast("imapa", y, COUNT(y)), 2, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_matches_the_twin_at_any_magnitude),
        cmocka_unit_test(fixed_weights_are_exact_at_every_origin),
        cmocka_unit_test(no_demand_gives_zero_and_no_data_gives_nothing),
        cmocka_unit_test(demand_on_the_last_day_counts),
        cmocka_unit_test(adida_moves_when_a_block_is_full),
        cmocka_unit_test(an_old_spike_leaves_no_residue_in_the_blocks),
        cmocka_unit_test(imapa_takes_a_vast_mean_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
