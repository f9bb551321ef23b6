/* naive2, ses, holt, damped, theta and comb, against slow twins written from their definitions. */
#include "support/check.h"
#include "support/fitted.h"

enum { LONGEST = 90, STEPS = 9, PERIOD = 4 };
static const char *const methods[] = {"naive2", "ses", "holt", "damped", "theta", "comb"};

typedef struct holt {
    double alpha, beta, phi, level, slope;
    double one_step_squares; /* of each error over its standard error */
    int missed;
} holt;

/* The variance of the error after some missing values, in units of that of one step. */
static double variance_after(const holt *model, int missed) {
    double variance = 1, reach = 0;
    for (int j = 1; j <= missed; j++) {
        reach += pow(model->phi, j);
        variance += pow(model->alpha + reach * model->beta, 2);
    }
    return variance;
}

/* Moves the model to the end with the textbook Kalman filter, and returns its sum of squares.
 * Leading holes are passed over. */
static double run(holt *model, const double *x, int64_t n) {
    const double f[2][2] = {{1, model->phi}, {0, model->phi}}, g[2] = {model->alpha, model->beta};
    double sse = 0, p[2][2] = {{0}};
    for (int64_t t = 0, started = 0; t < n; t++) {
        started |= !isnan(x[t]);
        if (!started) {
            continue;
        }
        double ahead[2][2] = {{0}};
        for (int i = 0; i < 16; i++) {
            const int r = i & 1, c = i >> 1 & 1, j = i >> 2 & 1, k = i >> 3;
            ahead[r][c] += f[r][j] * p[j][k] * f[c][k];
        }
        const double v = 1 + ahead[0][0];
        const double gain[2] = {(ahead[0][0] + g[0]) / v, (ahead[1][0] + g[1]) / v};
        const int is_missing = isnan(x[t]) != 0;
        for (int i = 0; model->beta > 0 && i < 4; i++) {
            const int r = i & 1, c = i >> 1;
            p[r][c] = ahead[r][c] + (is_missing && model->missed == 0 ? 0 : g[r] * g[c]) -
                      (is_missing ? 0 : gain[r] * gain[c] * v);
        }
        const double forecast = model->level + model->phi * model->slope;
        const double error = is_missing ? 0 : x[t] - forecast;
        model->level = forecast + gain[0] * error;
        model->slope = model->phi * model->slope + gain[1] * error;
        sse += error * error;
        model->one_step_squares += error * error / variance_after(model, model->missed);
        model->missed = is_missing ? model->missed + 1 : 0;
    }
    return sse;
}

static double sse_from(holt model, double level, double slope, const double *x, int64_t n) {
    model.level = level;
    model.slope = slope;
    return run(&model, x, n);
}

/* The sum of squares is a quadratic in the initial state, so six values of it give its least. */
static double least_sse(holt model, const double *x, int64_t n) {
    const double f = sse_from(model, 0, 0, x, n);
    const double l_up = sse_from(model, 1, 0, x, n), l_down = sse_from(model, -1, 0, x, n);
    const double b_up = sse_from(model, 0, 1, x, n), b_down = sse_from(model, 0, -1, x, n);
    const double gl = (l_up - l_down) / 2, ll = l_up + l_down - 2 * f;
    const double gb = (b_up - b_down) / 2, bb = b_up + b_down - 2 * f;
    const double lb = sse_from(model, 1, 1, x, n) - l_up - b_up + f;
    if (model.beta == 0) {
        return sse_from(model, -gl / ll, 0, x, n);
    }
    const double determinant = ll * bb - lb * lb;
    return sse_from(model, (lb * gb - bb * gl) / determinant, (lb * gl - ll * gb) / determinant, x,
                    n);
}

static holt described(const basecast_forecaster *forecaster) {
    return (holt){estimate_or(forecaster, "alpha", 1),
                  estimate_or(forecaster, "beta", 0),
                  estimate_or(forecaster, "phi", 1),
                  estimate_or(forecaster, "l0", 0),
                  estimate_or(forecaster, "b0", 0),
                  0,
                  0};
}

static int64_t count_observed(const double *x, int64_t n) {
    int64_t observed = 0;
    for (int64_t t = 0; t < n; t++) {
        observed += !isnan(x[t]);
    }
    return observed;
}

/* A random series of which the first half has at least eight observed values. */
static int64_t draw(uint64_t *seed, double *y, double missing) {
    int64_t n = 0;
    do {
        n = random_between(seed, 16, LONGEST);
        random_series(seed, y, n, missing);
    } while (count_observed(y, n / 2) < 8);
    return n;
}

TEST(forecasts_and_intervals_follow_from_the_estimates) {
    static const int estimates[] = {0, 2, 4, 5};
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        double y[LONGEST], points[STEPS], upper[STEPS];
        const int64_t n = draw(&seed, y, round % 2 ? 0.15 : 0), fitted = n - round % 8;
        const int m = 1 + round % 3;
        basecast_forecaster *forecaster = fitted_on(NULL, methods[m], 1, y, fitted);
        holt model = described(forecaster);
        holt at_fit = model;
        const double sse = run(&at_fit, y, fitted);
        assert_near(estimate_or(forecaster, "sse", NAN), sse, 1e-9 * (1 + sse));

        assert_ok(basecast_forecaster_update(forecaster, y + fitted, n - fitted, ERR));
        assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
        assert_ok(
            basecast_forecaster_quantiles(forecaster, STEPS, &(double){0.975}, 1, upper, ERR));
        run(&model, y, n);
        const double variance =
            at_fit.one_step_squares / (double)(count_observed(y, fitted) - estimates[m]);
        double reach = 0;
        for (int h = 1; h <= STEPS; h++) {
            reach += pow(model.phi, h);
            assert_near(points[h - 1], model.level + reach * model.slope, 1e-9);
            assert_near(upper[h - 1] - points[h - 1],
                        1.959963984540054 *
                            sqrt(variance * variance_after(&model, model.missed + h - 1)),
                        1e-8);
        }
        basecast_forecaster_destroy(forecaster);
    }
}

TEST(no_weights_in_range_fit_better) {
    uint64_t seed = 2;
    for (int round = 0; round < 60; round++) {
        double y[LONGEST];
        const int64_t n = draw(&seed, y, round % 2 ? 0.15 : 0);
        const int m = 1 + round % 3;
        basecast_forecaster *forecaster = fitted_on(NULL, methods[m], 1, y, n);
        const holt own = described(forecaster);
        const double sse = estimate_or(forecaster, "sse", NAN);
        assert_near(own.alpha, 0.5, 0.4999 + 1e-15);
        assert_true(m == 1 || (own.beta >= 0.0001 && own.beta <= own.alpha + 1e-15));
        assert_near(own.phi, m == 3 ? 0.89 : 1, m == 3 ? 0.09 + 1e-15 : 0);
        for (int trial = 0; trial < 300; trial++) {
            /* Half of the trials are anywhere, and half are close by. */
            const double width = trial % 2 ? 2 : 0.01;
            holt other = own;
            other.alpha += width * (random_uniform(&seed) - 0.5);
            other.alpha = fmin(0.9999, fmax(0.0001, other.alpha));
            if (m > 1) {
                other.beta += width * other.alpha * (random_uniform(&seed) - 0.5);
                other.beta = fmin(other.alpha, fmax(0.0001, other.beta));
            }
            if (m > 2) {
                other.phi =
                    fmin(0.98, fmax(0.8, own.phi + width * (random_uniform(&seed) - 0.5) / 5));
            }
            assert_true(sse <= least_sse(other, y, n) * (1 + 1e-7));
        }
        basecast_forecaster_destroy(forecaster);
    }
}

/* The search runs in blocks and hands over its last state; these lengths straddle the blocks. */
TEST(a_long_fit_ends_where_its_estimates_lead) {
    enum { MAX_LENGTH = 1300 };
    static const int64_t lengths[] = {255, 256, 257, 258, 513, 514, MAX_LENGTH};
    uint64_t seed = 11;
    for (int round = 0; round < 3 * COUNT(lengths); round++) {
        double y[MAX_LENGTH], point = 0;
        const int64_t n = lengths[round / 3];
        random_series(&seed, y, n, 0);
        basecast_forecaster *forecaster = fitted_on(NULL, methods[1 + round % 3], 1, y, n);
        holt model = described(forecaster);
        const double least = least_sse(model, y, n), sse = run(&model, y, n);
        assert_close(estimate_or(forecaster, "sse", NAN), sse, 1e-9);
        assert_true(sse <= least * (1 + 1e-9));
        assert_ok(basecast_forecaster_predict(forecaster, 1, &point, ERR));
        assert_near(point, model.level + model.phi * model.slope, 1e-9 * (1 + fabs(point)));
        basecast_forecaster_destroy(forecaster);
    }
}

/* Its valley is so narrow that every point of the grid is far above it. */
TEST(damped_finds_a_curve_that_levels_off) {
    uint64_t seed = 12;
    for (int round = 0; round < 2000; round++) {
        double y[LONGEST];
        const int64_t n = random_between(&seed, 12, LONGEST);
        const holt curve = {.alpha = 1e-4, .beta = 1e-4, .phi = 0.8 + 0.18 * random_uniform(&seed)};
        for (int64_t t = 0; t < n; t++) {
            y[t] = 300 * (1 - pow(curve.phi, (double)t)) + random_uniform(&seed);
        }
        basecast_forecaster *forecaster = fitted_on(NULL, "damped", 1, y, n);
        assert_true(estimate_or(forecaster, "sse", NAN) <= least_sse(curve, y, n) * (1 + 1e-7));
        basecast_forecaster_destroy(forecaster);
    }
}

TEST(theta_averages_a_line_and_ses_of_the_doubled_line) {
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        double y[LONGEST], doubled[LONGEST], line[STEPS], points[STEPS];
        const int64_t n = draw(&seed, y, round % 2 ? 0.15 : 0);
        forecast_into("trend", 1, y, n, STEPS, line);
        int is_positive = 1;
        for (int64_t t = 0; t < n; t++) {
            doubled[t] = 2 * y[t] - (line[0] - (line[1] - line[0]) * (double)(n - t));
            is_positive &= !(y[t] <= 0);
        }
        const double level = next_forecast("ses", doubled, n);
        forecast_into("theta", 1, y, n, STEPS, points);
        for (int s = 0; s < STEPS; s++) {
            assert_near(points[s], fmax((line[s] + level) / 2, is_positive ? 0 : -INFINITY), 1e-6);
        }
    }
}

TEST(theta_stops_at_zero_only_while_every_value_is_positive) {
    double points[STEPS];
    basecast_forecaster *forecaster = fitted_on(NULL, "theta", 1, (double[]){9, 7, 5, 3, 1}, 5);
    assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
    assert_true(points[STEPS - 1] == 0);
    assert_ok(basecast_forecaster_update(forecaster, &(double){-1}, 1, ERR));
    assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
    assert_near(points[STEPS - 1], -1 - STEPS, 1e-3);
    basecast_forecaster_destroy(forecaster);
}

TEST(comb_is_the_mean_of_three) {
    uint64_t seed = 4;
    for (int round = 0; round < 40; round++) {
        double y[LONGEST], points[6][STEPS];
        const int64_t n = draw(&seed, y, 0.05);
        for (int m = 0; m < 6; m++) {
            forecast_into(methods[m], PERIOD, y, n, STEPS, points[m]);
        }
        for (int s = 0; s < STEPS; s++) {
            assert_near(points[5][s], (points[1][s] + points[2][s] + points[3][s]) / 3, 1e-12);
        }
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    uint64_t seed = 5;
    for (int round = 0; round < 120; round++) {
        double y[LONGEST], best[STEPS], points[STEPS];
        const int64_t n = draw(&seed, y, round % 5 ? 0 : 0.15);
        forecast_into(methods[round % 6], PERIOD, y, n, STEPS, best);
        FOR_EACH_INSTRUCTION_SET(host) {
            basecast_forecaster *forecaster = fitted_on(&host, methods[round % 6], PERIOD, y, n);
            assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
            assert_memory_equal(points, best, sizeof best);
            basecast_forecaster_destroy(forecaster);
        }
    }
}

TEST(the_unit_and_the_offset_do_not_matter) {
    static const struct {
        double unit, offset, tolerance;
    } changes[] = {{1e300, 0, 1e-6}, {1e-300, 0, 1e-4}, {1, -1e9, 1e-3}};
    uint64_t seed = 6;
    for (int round = 0; round < 90; round++) {
        double y[LONGEST], changed[LONGEST], plain[STEPS], points[STEPS];
        const int64_t n = draw(&seed, y, 0.05);
        const double unit = changes[round / 6 % 3].unit, offset = changes[round / 6 % 3].offset;
        for (int64_t t = 0; t < n; t++) {
            y[t] = offset < 0 ? -100 - y[t] : y[t];
            changed[t] = y[t] * unit + offset;
        }
        forecast_into(methods[round % 6], PERIOD, y, n, STEPS, plain);
        forecast_into(methods[round % 6], PERIOD, changed, n, STEPS, points);
        for (int s = 0; s < STEPS; s++) {
            assert_near((points[s] - offset) / unit, plain[s], changes[round / 6 % 3].tolerance);
        }
    }
}

TEST(a_constant_series_is_forecast_as_it_is) {
    const double constants[] = {0, 0.1, -7e300, 3e-300};
    for (int64_t round = 0; round < 6 * COUNT(constants); round++) {
        double y[LONGEST], points[STEPS];
        for (int t = 0; t < LONGEST; t++) {
            y[t] = t % 7 == 3 ? NAN : constants[round / 6];
        }
        for (int64_t n = 2; n <= LONGEST; n += 11) {
            forecast_into(methods[round % 6], PERIOD, y, n, STEPS, points);
            assert_close(points[STEPS - 1], y[0], round % 6 == 5 ? 3e-16 : 0);
        }
    }
}

TEST(holt_continues_a_line_across_holes) {
    double points[2];
    forecast_into("holt", 1, (double[]){NAN, 10, NAN, 14, 16, NAN}, 6, 2, points);
    assert_near(points[0], 20, 1e-12);
    assert_near(points[1], 22, 1e-12);
}

TEST(too_few_observed_values_are_refused_and_change_nothing) {
    const double y[] = {NAN, NAN, NAN, 5, NAN};
    for (int m = 0; m < 6; m++) {
        double point = 0;
        basecast_forecaster *forecaster = fitted_on(NULL, methods[m], 1, (double[]){3, 3}, 2);
        assert_fails(basecast_forecaster_fit(forecaster, y, m < 2 ? 3 : 5, ERR), BASECAST_TOO_SHORT,
                     "observed");
        assert_ok(basecast_forecaster_predict(forecaster, 1, &point, ERR));
        assert_near(point, 3, 1e-15);
        basecast_forecaster_destroy(forecaster);
    }
    assert_true(next_forecast("ses", y, 5) == 5);
}

TEST(an_interval_needs_more_values_than_estimates) {
    const double y[] = {3, 1, 4, 1, 5};
    for (int64_t n = 4; n <= 5; n++) {
        double upper = 0;
        basecast_forecaster *forecaster = fitted_on(NULL, "holt", 1, y, n);
        assert_ok(basecast_forecaster_quantiles(forecaster, 1, &(double){0.9}, 1, &upper, ERR));
        assert_int_equal(basecast_reason(upper), n == 4 ? BASECAST_TOO_FEW_POINTS : BASECAST_OK);
        basecast_forecaster_destroy(forecaster);
    }
}

TEST(a_forecast_beyond_the_doubles_is_undefined) {
    double points[STEPS];
    forecast_into("holt", 1, (double[]){2e307, 5e307, 8e307}, 3, STEPS, points);
    assert_close(points[0], 11e307, 1e-12);
    assert_int_equal(basecast_reason(points[STEPS - 1]), BASECAST_OUT_OF_RANGE);
}

TEST(a_long_series_is_fitted_on_its_latest_observed_values) {
    enum { OLD = 1000, HOLES = 50, KEPT = 16384 + HOLES };
    static double y[OLD + KEPT];
    uint64_t seed = 7;
    for (int t = 0; t < OLD + KEPT; t++) {
        y[t] = t >= 9000 && t < 9000 + HOLES ? NAN : 50 + t % PERIOD + random_normal(&seed);
    }
    y[OLD - 1] = -1e30;
    for (int m = 0; m < 5; m++) {
        double all[STEPS], latest[STEPS];
        forecast_into(methods[m], PERIOD, y, OLD + KEPT, STEPS, all);
        forecast_into(methods[m], PERIOD, y + OLD, KEPT, STEPS, latest);
        assert_memory_equal(all, latest, sizeof all);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forecasts_and_intervals_follow_from_the_estimates),
        cmocka_unit_test(no_weights_in_range_fit_better),
        cmocka_unit_test(a_long_fit_ends_where_its_estimates_lead),
        cmocka_unit_test(damped_finds_a_curve_that_levels_off),
        cmocka_unit_test(theta_averages_a_line_and_ses_of_the_doubled_line),
        cmocka_unit_test(theta_stops_at_zero_only_while_every_value_is_positive),
        cmocka_unit_test(comb_is_the_mean_of_three),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(the_unit_and_the_offset_do_not_matter),
        cmocka_unit_test(a_constant_series_is_forecast_as_it_is),
        cmocka_unit_test(holt_continues_a_line_across_holes),
        cmocka_unit_test(too_few_observed_values_are_refused_and_change_nothing),
        cmocka_unit_test(an_interval_needs_more_values_than_estimates),
        cmocka_unit_test(a_forecast_beyond_the_doubles_is_undefined),
        cmocka_unit_test(a_long_series_is_fitted_on_its_latest_observed_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
