/* holt_winters, stl and linear, beside slow twins and on patterns whose future is known. */
#include "support/runs.h"

enum { LENGTH = 150, FITTED = 120, PERIOD = 12, STEPS = 30, MAX_ESTIMATES = 400, MAX_LAGS = 30 };

#define TURN 6.283185307179586

typedef struct estimates {
    char names[MAX_ESTIMATES][40];
    double values[MAX_ESTIMATES];
    int count;
} estimates;

static void collect(void *context, const char *name, double value) {
    estimates *all = context;
    assert_in_range(all->count, 0, MAX_ESTIMATES - 1);
    (void)snprintf(all->names[all->count], sizeof *all->names, "%s", name);
    all->values[all->count++] = value;
}

static double estimate(const estimates *all, const char *name) {
    int i = 0;
    while (strcmp(all->names[i], name) != 0) {
        assert_true(++i < all->count);
    }
    return all->values[i];
}

/* Fits the first `fit` values and takes the rest as a stream. The estimates are the fit's. */
static const estimates *run(const char *method, const basecast_options *options,
                            const double *values, int64_t fit, int64_t length, double *points) {
    static estimates all;
    all.count = 0;
    basecast_forecaster *stream = fitted(method, values, fit, options);
    assert_ok(basecast_forecaster_describe(stream, collect, &all, ERR));
    assert_ok(basecast_forecaster_update(stream, values + fit, length - fit, ERR));
    assert_ok(basecast_forecaster_predict(stream, STEPS, points, ERR));
    basecast_forecaster_destroy(stream);
    return &all;
}

static void seasonal_series(uint64_t *seed, int is_multiplicative, double *values) {
    double level = 0;
    for (int t = 0; t < LENGTH; t++) {
        level += 0.1 + 0.1 * random_normal(seed);
        const double x = level + sin(TURN * t / PERIOD) + 0.2 * random_normal(seed);
        values[t] = is_multiplicative ? exp(0.2 * x) : x - 3;
    }
}

/* From the first FITTED values, which have no hole. */
static void initial_season(const double *y, int is_ratio, double *season) {
    enum { HALF = PERIOD / 2, LAST = FITTED - 1 - HALF };
    double trend[FITTED] = {0}, mean = 0;
    for (int t = HALF; t <= LAST; t++) {
        for (int k = -HALF; k <= HALF; k++) {
            trend[t] += y[t + k] / (abs(k) == HALF ? 2 * PERIOD : PERIOD);
        }
    }
    for (int k = 1; k <= HALF; k++) {
        trend[HALF - k] = trend[HALF] - k * (trend[PERIOD] - trend[HALF]) / HALF;
        trend[LAST + k] = trend[LAST] + k * (trend[LAST] - trend[LAST - HALF]) / HALF;
    }
    for (int phase = 0; phase < PERIOD; phase++) {
        double own = 0, of_trend = 0;
        for (int t = phase; t < FITTED; t += PERIOD) {
            own += y[t] * PERIOD / FITTED;
            of_trend += trend[t] * PERIOD / FITTED;
        }
        season[phase] = is_ratio ? own / of_trend : own - of_trend;
        mean += season[phase] / PERIOD;
    }
    for (int phase = 0; phase < PERIOD; phase++) {
        season[phase] = is_ratio ? season[phase] / mean : season[phase] - mean;
    }
}

/* Hyndman and others (2008), tables 2.2 and 2.3. Returns the sum of squared errors. */
static double winters_twin(const double *y, int length, int is_ratio, const double weights[3],
                           double *points) {
    double first = 0, second = 0, season[PERIOD], sse = 0;
    for (int t = 0; t < PERIOD; t++) {
        first += y[t] / PERIOD;
        second += y[PERIOD + t] / PERIOD;
    }
    double slope = (second - first) / PERIOD, level = first - slope * (PERIOD + 1) / 2;
    initial_season(y, is_ratio, season);
    for (int t = 0; t < length + STEPS; t++) {
        double *index = &season[t % PERIOD];
        slope *= 0.98;
        level += slope;
        const double point = is_ratio ? level * *index : level + *index;
        const double error = t < length && !isnan(y[t]) ? y[t] - point : 0;
        const double of_level = is_ratio ? error / *index : error;
        *index += weights[2] * (is_ratio ? error / level : error);
        level += weights[0] * of_level;
        slope += weights[1] * of_level;
        sse += error * error;
        points[t < length ? 0 : t - length] = point;
    }
    return sse;
}

TEST(holt_winters_matches_its_twin_and_has_the_best_weights_of_its_grid) {
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        double values[LENGTH], got[STEPS], want[STEPS];
        const int is_ratio = round % 2;
        seasonal_series(&seed, is_ratio, values);
        values[130] = values[131] = values[140] = round % 4 < 2 ? NAN : values[129];
        const estimates *all = run("holt_winters:12", NULL, values, FITTED, LENGTH, got);
        const double own[] = {estimate(all, "alpha"), estimate(all, "beta"),
                              estimate(all, "gamma")};
        assert_near(estimate(all, "additive"), !is_ratio, 0);
        winters_twin(values, LENGTH, is_ratio, own, want);
        for (int s = 0; s < STEPS; s++) {
            assert_near(got[s], want[s], 1e-9);
        }
        const double sse = winters_twin(values, FITTED, is_ratio, own, want);
        for (int i = 0; i < 24; i++) {
            const double alpha = (double[]){0.02, 0.08, 0.16, 0.28, 0.42, 0.6, 0.8, 0.98}[i % 8];
            const double other[] = {alpha, fmin((i / 8 == 1 ? 0.15 : 0.002) * alpha, 16.0 / 144),
                                    (1 - alpha) * (double[]){0.08, 0.25, 0.6}[i / 8]};
            assert_true(sse <= winters_twin(values, FITTED, is_ratio, other, want) * (1 + 1e-9));
        }
    }
}

/* Solves the equations in place by elimination. Their right side is the column `size`. */
static void solve(double rows[][MAX_LAGS + 2], int size) {
    for (int pivot = 0; pivot < size; pivot++) {
        for (int i = 0; i < size; i++) {
            const double share = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            for (int j = 0; j <= size; j++) {
                rows[i][j] -= share * rows[pivot][j];
            }
        }
    }
    for (int i = 0; i < size; i++) {
        rows[i][size] /= rows[i][i];
    }
}

/* Continues `y` past LENGTH with the ridge regression on `lags`. The penalty takes its units from
 * the first `fit` values. */
static void linear_twin(double *y, int fit, const int *lags, int count, double penalty) {
    const int start = lags[count - 1], rows = fit - start, size = count + 1;
    double sums[MAX_LAGS + 1][MAX_LAGS + 2] = {{0}}, x[MAX_LAGS + 2], constant = 0, trace = 0;
    for (int t = start; t < fit; t++) {
        constant += (y[t] - y[t - 1]) * (y[t] - y[t - 1]) / rows;
    }
    for (int t = start; t < LENGTH + STEPS; t++) {
        for (int j = 0; j < count; j++) {
            x[j] = y[t - lags[j]] - y[t - 1];
        }
        x[count] = sqrt(constant);
        if (t == LENGTH) {
            for (int i = 0; i < size; i++) {
                sums[i][i] += penalty * trace / (size * rows);
            }
            solve(sums, size);
        }
        y[t] = t < LENGTH ? y[t] : y[t - 1];
        x[size] = y[t] - y[t - 1];
        for (int i = 0; i < size; i++) {
            for (int j = 0; t < LENGTH && j <= size; j++) {
                sums[i][j] += x[i] * x[j];
            }
            trace += t < fit ? x[i] * x[i] : 0;
            y[t] += t < LENGTH ? 0 : sums[i][size] * x[i];
        }
    }
}

TEST(linear_matches_its_twin) {
    const int seasonal[] = {2, 3, 4, 11, 12, 13, 14, 24, 25, 36, 37},
              plain[] = {2, 3, 4, 6, 12, 24};
    uint64_t seed = 2;
    for (int round = 0; round < 20; round++) {
        const int fit = round / 4 % 2 ? FITTED : LENGTH;
        double values[LENGTH + STEPS], got[STEPS];
        const int is_rooted = round % 2, has_period = round % 4 < 2;
        seasonal_series(&seed, is_rooted, values);
        const estimates *all =
            run(has_period ? "linear:12" : "linear", NULL, values, fit, LENGTH, got);
        assert_near(estimate(all, "square_roots"), is_rooted, 0);
        for (int t = 0; is_rooted && t < LENGTH; t++) {
            values[t] = sqrt(values[t]);
        }
        linear_twin(values, fit, has_period ? seasonal : plain,
                    has_period ? COUNT(seasonal) : COUNT(plain), estimate(all, "penalty"));
        for (int s = 0; s < STEPS; s++) {
            assert_near(got[s], pow(values[LENGTH + s], 1 + is_rooted), 1e-7);
        }
    }
}

TEST(stl_separates_two_seasons_through_holes) {
    static double truth[1000 + STEPS], values[1000];
    double points[STEPS];
    uint64_t seed = 3;
    for (int t = 0; t < COUNT(truth); t++) {
        truth[t] = 0.002 * t + 3 * sin(TURN * t / 7) + 2 * (t % 30 < 4);
    }
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = random_uniform(&seed) < 0.1 ? NAN : truth[t] + 0.1 * random_normal(&seed);
    }
    const estimates *all = run("stl:7:30", NULL, values, 900, 1000, points);
    assert_near(estimate(all, "season30.index1") - estimate(all, "season30.index10"), 2, 0.25);
    for (int s = 0; s < STEPS; s++) {
        assert_near(points[s], truth[1000 + s], 0.3);
    }
}

TEST(stl_follows_a_season_that_changes_and_drops_one_that_is_not_there) {
    double values[360], points[STEPS];
    uint64_t seed = 4;
    for (int t = 0; t < COUNT(values); t++) { /* the peak moves by half a year */
        values[t] = 5 * cos(TURN * (t / 12.0 + t / 720.0)) + 0.1 * random_normal(&seed);
    }
    run("stl:12", NULL, values, 360, 360, points);
    assert_near(points[0], -5, 0.8);
    assert_near(points[6], 5, 0.8);

    int with_season = 0;
    for (int round = 0; round < 40; round++) {
        for (int t = 0; t < COUNT(values); t++) {
            values[t] = random_normal(&seed);
        }
        with_season += run("stl:12", NULL, values, 360, 360, points)->count > PERIOD;
    }
    assert_in_range(with_season, 0, 10);
}

TEST(each_goes_on_when_a_positive_series_turns_negative) {
    const char *const methods[] = {"holt_winters:12", "stl:12", "linear:12"};
    double values[2 * LENGTH], points[STEPS];
    uint64_t seed = 5;
    seasonal_series(&seed, 1, values);
    for (int t = LENGTH; t < COUNT(values); t++) {
        values[t] = -10;
    }
    for (int m = 0; m < COUNT(methods); m++) {
        run(methods[m], NULL, values, LENGTH, COUNT(values), points);
        assert_near(points[0], -10, 2);
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    const char *const methods[] = {"holt_winters", "stl", "linear", "auto"};
    uint64_t seed = 6;
    for (int round = 0; round < 200; round++) {
        double values[700], want[STEPS], got[STEPS];
        const int64_t length = random_between(&seed, 2, round % 8 < 4 ? 60 : COUNT(values));
        const int64_t period = (int64_t[]){1, 2, 7, 12, 24}[round % 5];
        random_series(&seed, values, length, round % 3 ? 0 : 0.2);
        values[0] = 1;
        run(methods[round % 4], OPTIONS(.period = period), values, length, length, want);
        FOR_EACH_INSTRUCTION_SET(host) {
            run(methods[round % 4], OPTIONS(.period = period, .host = &host), values, length,
                length, got);
            assert_same(got, want, STEPS);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holt_winters_matches_its_twin_and_has_the_best_weights_of_its_grid),
        cmocka_unit_test(linear_matches_its_twin),
        cmocka_unit_test(stl_separates_two_seasons_through_holes),
        cmocka_unit_test(stl_follows_a_season_that_changes_and_drops_one_that_is_not_there),
        cmocka_unit_test(each_goes_on_when_a_positive_series_turns_negative),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
