/* Under a training window, a method answers as it does when fitted on the window's points alone. */
#include "support/runs.h"

enum { LONGEST = 2000, STEPS = 6, ROUNDS = 40 };

static const char *const methods[] = {"ewma:0.3",
                                      "ewma:0.002",
                                      "ewma:1",
                                      "seasonal_ewma:5:0.05",
                                      "seasonal_ewma:2:0.5",
                                      "croston",
                                      "croston_sba",
                                      "tsb:0.2:0.01",
                                      "trend",
                                      "drift",
                                      "naive",
                                      "seasonal_naive",
                                      "seasonal_drift",
                                      "expanding_mean"};

static const double level = 80;

typedef struct trial {
    const char *method;
    basecast_options options;
    int64_t length;
    double values[LONGEST];
} trial;

static int has_formula(const char *method) {
    return strstr(method, "seasonal_ewma") == NULL && strstr(method, "croston") == NULL &&
           strstr(method, "tsb") == NULL;
}

/* Any scale, with a spike that must leave no residue, and at times a hole as long as the window. */
static void make_trial(uint64_t *seed, int64_t round, trial *made) {
    made->method = methods[round % COUNT(methods)];
    const int64_t window = random_between(seed, 8, random_uniform(seed) < 0.5 ? 80 : 500);
    made->length =
        random_between(seed, 2 * window + 20, LONGEST < 5 * window ? LONGEST : 5 * window);
    made->options =
        *OPTIONS(.methods = made->method, .period = random_between(seed, 2, 7), .window = window,
                 .horizon = STEPS, .levels = &level,
                 .level_count = has_formula(made->method) && random_uniform(seed) < 0.6);
    /* Without intervals these are rolling methods, which look back past an empty window. */
    made->options.level_count |= strstr(made->method, "naive") || strstr(made->method, "mean");
    const double missing = (const double[]){0, 0.05, 0.3, 0.8}[random_between(seed, 0, 3)];
    const double scale = (const double[]){1, 1, 1e-300, 1e292}[random_between(seed, 0, 3)];
    random_series(seed, made->values, made->length, missing);
    const int64_t hole = missing == 0.05 ? random_between(seed, 1, made->length) : made->length;
    for (int64_t t = 0; t < made->length; t++) {
        made->values[t] =
            t >= hole && t < hole + window + 2 ? (double)NAN : made->values[t] * scale;
    }
    made->values[0] = scale;
    made->values[random_between(seed, 0, window)] = scale > 1 ? 1e300 : scale * 1e40;
}

typedef struct answers {
    double points[STEPS];
    double upper[STEPS];
} answers;

static answers answers_of(basecast_forecaster *stream, const trial *run) {
    answers got = {0};
    for (int s = 0; s < STEPS; s++) {
        got.points[s] = got.upper[s] = NAN;
    }
    if (basecast_forecaster_predict(stream, STEPS, got.points, ERR) == BASECAST_OK &&
        run->options.level_count > 0) {
        (void)basecast_forecaster_quantiles(stream, STEPS, SERIES(0.9), got.upper, ERR);
    }
    return got;
}

static void check_origin(const trial *run, int64_t origin, const double *points,
                         const double *upper) {
    const int64_t kept = origin < run->options.window ? origin : run->options.window;
    const double *window = run->values + origin - kept;
    basecast_options whole = run->options;
    whole.window = 0;
    basecast_forecaster *fresh = fitted(run->method, window, kept, &whole);
    answers want = answers_of(fresh, run);
    basecast_forecaster_destroy(fresh);
    /* Where the window is too empty, the latest observed value of the phase stands in. */
    const char *colon = strchr(run->method, ':');
    const int64_t period = strstr(run->method, "seasonal") == NULL ? 1
                           : colon != NULL                         ? colon[1] - '0'
                                                                   : whole.period;
    for (int s = 0; kept < origin && s < STEPS; s++) {
        for (int64_t t = origin - period + s % period; t >= 0 && isnan(want.points[s]);
             t -= period) {
            want.points[s] = run->values[t];
        }
    }
    double magnitude = 0;
    for (int64_t t = 0; t < kept; t++) {
        magnitude = fmax(magnitude, fabs(window[t]));
    }
    for (int s = 0; s < STEPS; s++) {
        assert_near_or_nan(points[s], want.points[s],
                           1e-12 * fmax(magnitude, fabs(want.points[s])));
        if (run->options.level_count > 0) {
            assert_near_or_nan(upper[s], want.upper[s],
                               1e-12 * fmax(magnitude, fabs(want.upper[s])));
        }
    }
}

TEST(a_walk_equals_fits_on_each_window) {
    uint64_t seed = 91;
    int64_t checked = 0;
    static trial run;
    for (int64_t round = 0; round < ROUNDS * COUNT(methods) / 2; round++) {
        make_trial(&seed, round, &run);
        run.options.test = run.length - random_between(&seed, 8, 2 * run.options.window);
        run.options.step = random_uniform(&seed) < 0.6 ? 1 : random_between(&seed, 2, 40);
        run.options.keep = BASECAST_KEEP_FORECASTS;
        basecast_result *walk = evaluated(run.values, run.length, &run.options);
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_result_plan(walk, 0, &plan, ERR));
        /* A walk fails as a whole where a phase was never observed. */
        const int has_forecasts = basecast_result_explain(walk, 0, 0, NULL) == BASECAST_OK;
        checked += has_forecasts;
        for (int64_t i = 0; has_forecasts && i < plan.origin_count; i++) {
            check_origin(&run, plan.first_origin + i * plan.step,
                         basecast_result_forecasts(walk, 0) + i * STEPS,
                         run.options.level_count > 0
                             ? basecast_result_bound(walk, 0, 0, 1) + i * STEPS
                             : NULL);
        }
        basecast_result_destroy(walk);
    }
    assert_true(checked > ROUNDS * COUNT(methods) / 4);
}

/* One stream is asked after every value. The other is fed in bursts, and cloned after each. */
TEST(a_stream_equals_fits_on_each_window_and_its_bits_survive_a_snapshot) {
    uint64_t seed = 92;
    static trial run;
    for (int64_t round = 0; round < ROUNDS * COUNT(methods); round++) {
        make_trial(&seed, round, &run);
        basecast_forecaster *steady = fitted(run.method, run.values, 0, &run.options);
        int64_t seen = random_between(&seed, 0, 2 * run.options.window);
        basecast_forecaster *bursty = fitted(run.method, run.values, seen, &run.options);
        for (int64_t t = 1; t <= run.length; t++) {
            double next = 0;
            assert_ok(basecast_forecaster_step(steady, run.values[t - 1], &next, ERR));
            if (t < seen || random_uniform(&seed) > (round % 3 == 0 ? 0.01 : 0.1)) {
                continue;
            }
            assert_ok(basecast_forecaster_update(bursty, run.values + seen, t - seen, ERR));
            seen = t;
            const answers want = answers_of(steady, &run);
            const answers got = answers_of(bursty, &run);
            check_origin(&run, t, want.points, want.upper);
            assert_same(&got, &want, 1);
            if (random_uniform(&seed) < 0.3) {
                basecast_forecaster *saved = bursty;
                assert_ok(basecast_forecaster_clone(saved, &bursty, ERR));
                basecast_forecaster_destroy(saved);
            }
        }
        basecast_forecaster_destroy(steady);
        basecast_forecaster_destroy(bursty);
    }
}

TEST(a_constant_series_is_forecast_exactly) {
    static double values[LONGEST];
    for (int64_t t = 0; t < LONGEST; t++) {
        values[t] = t % 11 == 5 ? (double)NAN : 0.1;
    }
    const char *const exact[] = {"ewma:0.01", "seasonal_ewma:4:0.1", "croston", "tsb:0.1:0.1",
                                 "seasonal_drift"};
    for (int64_t m = 0; m < COUNT(exact); m++) {
        assert_true(first_score(values, LONGEST,
                                OPTIONS(.methods = exact[m], .period = 4, .window = 300,
                                        .test = 1500)) == 0);
    }
}

TEST(a_weight_of_zero_keeps_the_first_value_of_the_window) {
    static double values[LONGEST];
    for (int64_t t = 0; t < LONGEST; t++) {
        values[t] = (double)t;
    }
    assert_near(
        first_score(values, LONGEST, OPTIONS(.methods = "ewma:0", .window = 300, .test = 1500)),
        300, 0);
}

TEST(a_hole_longer_than_the_window_stops_no_method_and_intervals_change_no_forecast) {
    double values[120];
    uint64_t seed = 93;
    for (int t = 0; t < 120; t++) {
        values[t] = t >= 70 && t < 100 ? NAN : 10 + t % 4 + random_normal(&seed);
    }
    for (int64_t m = 0; m < every_method_count; m++) {
        basecast_options options =
            *OPTIONS(.methods = every_method[m], .period = 4, .window = 14, .test = 60,
                     .levels = &level, .keep = BASECAST_KEEP_FORECASTS);
        basecast_result *plain = evaluated(values, 120, &options);
        options.level_count = 1;
        basecast_result *with_intervals = evaluated(values, 120, &options);
        assert_ok(basecast_result_explain(plain, 0, 0, ERR));
        for (int i = 0; i < 60; i++) {
            assert_false(isnan(basecast_result_forecasts(plain, 0)[i]));
            assert_near(basecast_result_forecasts(with_intervals, 0)[i],
                        basecast_result_forecasts(plain, 0)[i], 1e-11);
        }
        basecast_result_destroy(plain);
        basecast_result_destroy(with_intervals);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_equals_fits_on_each_window),
        cmocka_unit_test(a_stream_equals_fits_on_each_window_and_its_bits_survive_a_snapshot),
        cmocka_unit_test(a_constant_series_is_forecast_exactly),
        cmocka_unit_test(a_weight_of_zero_keeps_the_first_value_of_the_window),
        cmocka_unit_test(
            a_hole_longer_than_the_window_stops_no_method_and_intervals_change_no_forecast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
