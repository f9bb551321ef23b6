/* The method `auto`. */
#include "support/competition.h"
#include "support/runs.h"
#include "support/seal.h"

enum { MAX_MEMBERS = 9, LONGEST = 1000, FURTHEST = 200 };

typedef struct blend {
    char names[MAX_MEMBERS][64];
    double weights[MAX_MEMBERS];
    int count;
} blend;

static void collect(void *context, const char *name, double weight) {
    blend *members = context;
    if (strcmp(name, "doubted") == 0) {
        return;
    }
    assert_in_range(members->count, 0, MAX_MEMBERS - 1);
    snprintf(members->names[members->count], sizeof *members->names, "%s", name);
    members->weights[members->count++] = weight;
}

static basecast_forecaster *fit_with(const char *method, basecast_options options,
                                     const double *history, int64_t length) {
    options.size = sizeof options;
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_forecaster_create(method, &options, &forecaster, ERR));
    assert_ok(basecast_forecaster_fit(forecaster, history, length, ERR));
    return forecaster;
}

/* Writes options.horizon points, and returns the members. */
static blend forecast(basecast_options options, const double *history, int64_t length,
                      double *points) {
    basecast_forecaster *forecaster = fit_with("auto", options, history, length);
    blend members = {0};
    assert_ok(basecast_forecaster_describe(forecaster, collect, &members, ERR));
    assert_ok(basecast_forecaster_predict(forecaster, options.horizon, points, ERR));
    basecast_forecaster_destroy(forecaster);
    return members;
}

static basecast_options aiming(int64_t period, int64_t horizon) {
    return (basecast_options){
        .size = sizeof(basecast_options), .period = period, .horizon = horizon};
}

static basecast_options random_aim(uint64_t *seed) {
    const int64_t periods[] = {1, 1, 2, 4, 7, 12, 24, 365};
    const int64_t period = periods[random_between(seed, 0, COUNT(periods) - 1)];
    return aiming(period, random_between(seed, 1, random_uniform(seed) < 0.2 ? FURTHEST : 12));
}

/* Its first value is observed. */
static int64_t random_history(uint64_t *seed, double *values, double missing) {
    const int64_t length = random_between(seed, 1, random_uniform(seed) < 0.5 ? 30 : LONGEST);
    random_series(seed, values, length, missing);
    values[0] = isnan(values[0]) ? 1 : values[0];
    return length;
}

/* == What it forecasts == */

TEST(it_names_methods_whose_weights_add_up_to_one) {
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        double values[LONGEST], points[FURTHEST], total = 0;
        const basecast_options options = random_aim(&seed);
        const blend members = forecast(options, values, random_history(&seed, values, 0), points);
        for (int i = 0; i < members.count; i++) {
            int64_t bytes = 0;
            assert_ok(basecast_forecaster_size(members.names[i], &options, &bytes, ERR));
            assert_true(members.weights[i] > 0);
            total += members.weights[i];
        }
        assert_near(total, 1, 1e-14);
    }
}

static double weight_of(const blend *members, const char *name) {
    for (int i = 0; i < members->count; i++) {
        if (strncmp(members->names[i], name, strcspn(members->names[i], ":")) == 0) {
            return members->weights[i];
        }
    }
    return 0;
}

TEST(the_weight_goes_to_the_method_that_suits) {
    double values[400], points[6];
    uint64_t seed = 2;
    for (int t = 0; t < COUNT(values); t++) { /* it swings from one value to the next */
        values[t] = (t > 0 ? -0.9 * values[t - 1] : 0) + random_normal(&seed);
    }
    const blend swinging = forecast(aiming(5, 1), values, COUNT(values), points);
    assert_true(weight_of(&swinging, "linear") > 0.8);

    const blend rising = forecast(aiming(1, 3), SERIES(3, 5, 6, 9, 10), points);
    const blend level = forecast(aiming(1, 3), SERIES(6, 3, 9, 5, 7), points);
    assert_true(weight_of(&rising, "drift") + weight_of(&rising, "holt") > 0.5);
    assert_true(weight_of(&level, "ses") + weight_of(&level, "theta") > 0.5);
}

static double line(int64_t t) {
    return 3.5 - 0.25 * (double)t;
}
static double growing_season(int64_t t) {
    return (double)(t * 5 % 12) + 0.5 * (double)t;
}
static double week_of_hours(int64_t t) {
    return t % 168 >= 120 ? 1 : 2 + (double)(t % 24);
}
static double sunshine(int64_t t) {
    return fmax(0, 6 - fabs((double)(t % 24) - 12));
}

TEST(exact_patterns_are_continued) {
    const struct {
        double (*value)(int64_t t);
        int64_t period, length;
    } cases[] = {{line, 1, 20},
                 {line, 12, 50},
                 {growing_season, 12, 24},
                 {growing_season, 12, 90},
                 {sunshine, 24, 100},
                 {week_of_hours, 24, 700}};
    for (int i = 0; i < COUNT(cases); i++) {
        double values[LONGEST], points[FURTHEST];
        for (int64_t t = 0; t < cases[i].length; t++) {
            values[t] = cases[i].value(t);
        }
        forecast(aiming(cases[i].period, FURTHEST), values, cases[i].length, points);
        for (int64_t step = 0; step < FURTHEST; step++) {
            assert_near(points[step], cases[i].value(cases[i].length + step), 1e-6);
        }
    }
}

TEST(a_constant_of_any_length_is_repeated) {
    const double constants[] = {0, 0.1, -7, 1.7e308, 5e-324};
    for (int64_t length = 1; length < 60; length++) {
        double values[60], points[3];
        const double constant = constants[length % COUNT(constants)];
        for (int64_t t = 0; t < length; t++) {
            values[t] = constant;
        }
        forecast(aiming(length % 2 ? 1 : 4, 3), values, length, points);
        assert_close(points[2], constant, 1e-14);
    }
}

TEST(sparse_demand_is_forecast_by_its_mean_and_not_by_zero) {
    uint64_t seed = 3;
    double mean = 0;
    for (int round = 0; round < 50; round++) {
        double values[120], point = 0;
        for (int t = 0; t < COUNT(values); t++) {
            values[t] = random_uniform(&seed) < 0.2 ? 10 : 0;
        }
        forecast(aiming(12, 1), values, COUNT(values), &point);
        mean += point / 50;
    }
    assert_near(mean, 2, 0.4);
}

TEST(missing_values_never_leave_it_without_a_forecast) {
    uint64_t seed = 4;
    double values[LONGEST], points[FURTHEST];
    for (int round = 0; round < 300; round++) {
        const basecast_options options = random_aim(&seed);
        const int64_t length = random_history(&seed, values, round % 2 ? 0.2 : 0.9);
        assert_in_range(forecast(options, values, length, points).count, 1, MAX_MEMBERS);
        for (int64_t step = 0; step < options.horizon; step++) {
            assert_true(isfinite(points[step]));
        }
    }
    forecast(aiming(2, 1), (double[]){NAN, NAN, 5, NAN, NAN, NAN}, 6, points);
    assert_near(points[0], 5, 0);
}

TEST(a_long_history_is_judged_by_its_end) {
    enum { SEARCHED = 1 << 17 };
    static double values[SEARCHED + 5000];
    uint64_t seed = 5;
    random_series(&seed, values, COUNT(values), 0);
    double whole[6], end[6];
    forecast(aiming(12, 6), values, COUNT(values), whole);
    forecast(aiming(12, 6), values + COUNT(values) - SEARCHED, SEARCHED, end);
    assert_memory_equal(whole, end, sizeof whole);
}

static void assert_same_members(const blend *got, const blend *want) {
    assert_int_equal(got->count, want->count);
    for (int i = 0; i < want->count; i++) {
        assert_string_equal(got->names[i], want->names[i]);
        assert_near(got->weights[i], want->weights[i], 1e-12);
    }
}

TEST(the_choice_is_the_same_on_any_instruction_set_and_at_any_magnitude) {
    uint64_t seed = 6;
    for (int round = 0; round < 120; round++) {
        double values[LONGEST], want[FURTHEST], got[FURTHEST];
        basecast_options options = random_aim(&seed);
        const int64_t length = random_history(&seed, values, round % 3 ? 0 : 0.1);
        for (int64_t t = 0; round % 4 == 0 && t < length; t++) {
            values[t] = 0.1 * growing_season(t); /* losses that differ by rounding alone */
        }
        const blend members = forecast(options, values, length, want);
        FOR_EACH_INSTRUCTION_SET(host) {
            options.host = &host;
            const blend others = forecast(options, values, length, got);
            assert_same_members(&others, &members);
        }
        options.host = NULL;
        const double scale = round % 2 ? 0x1p900 : 0x1p-900;
        for (int64_t t = 0; t < length; t++) {
            values[t] *= scale;
        }
        const blend scaled = forecast(options, values, length, got);
        assert_same_members(&scaled, &members);
        assert_close(got[0] / scale, want[0], 1e-12);
    }
}

TEST(it_gives_the_same_bits_alone_and_after_the_fits_of_a_suite) {
    uint64_t seed = 9;
    for (int round = 0; round < 40; round++) {
        double values[300];
        const int64_t period = (int64_t[]){1, 7, 12, 24}[round % 4];
        random_series(&seed, values, COUNT(values), round % 3 ? 0 : 0.05);
        for (int t = 0; round % 5 < 2 && t < COUNT(values); t++) { /* what auto cleans away */
            values[t] =
                round % 5 == 0 ? values[t] + 1e4 * (t == 90) : values[t] * (t % period != 3);
        }
        basecast_result *alone =
            evaluated(values, COUNT(values), OPTIONS(.methods = "auto", .period = period));
        basecast_result *suite = evaluated(values, COUNT(values), OPTIONS(.period = period));
        assert_same(basecast_result_scores(alone, 0),
                    basecast_result_scores(suite, 0) + method_index(suite, "auto"), 1);
        basecast_result_destroy(alone);
        basecast_result_destroy(suite);
    }
}

TEST(walked_forward_it_never_looks_ahead) {
    enum { LENGTH = 150, TEST_SPAN = 60, HORIZON = 4 };
    uint64_t seed = 7;
    for (int round = 0; round < 20; round++) {
        double values[LENGTH];
        random_series(&seed, values, LENGTH, 0.05);
        basecast_options options = aiming(12, HORIZON);
        options.methods = "auto";
        options.test = TEST_SPAN;
        options.keep = BASECAST_KEEP_FORECASTS;
        basecast_result *before = NULL, *after = NULL;
        assert_ok(basecast_evaluate(values, LENGTH, &options, &before, ERR));
        const int64_t row = random_between(&seed, 0, TEST_SPAN - 2 * HORIZON);
        for (int64_t t = LENGTH - TEST_SPAN + row; t < LENGTH; t++) {
            values[t] = -1e6 * (double)t;
        }
        assert_ok(basecast_evaluate(values, LENGTH, &options, &after, ERR));
        const double *first = basecast_result_forecasts(before, 0);
        const double *second = basecast_result_forecasts(after, 0);
        assert_int_equal(basecast_result_statuses(before)[0], BASECAST_OK);
        assert_memory_equal(first, second, (size_t)(row + 1) * HORIZON * sizeof(double));
        assert_memory_not_equal(first, second,
                                (TEST_SPAN - HORIZON + 1) * HORIZON * sizeof(double));
        basecast_result_destroy(before);
        basecast_result_destroy(after);
    }
}

/* == Snapshots == */

TEST(a_changed_snapshot_is_refused_or_safe) {
    double values[30], points[2];
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = growing_season(t);
    }
    basecast_options options = aiming(4, 2);
    basecast_forecaster *forecaster = fit_with("auto", options, values, COUNT(values));
    unsigned char bytes[4096];
    int64_t size = 0, loaded = 0;
    assert_ok(basecast_forecaster_save(forecaster, bytes, sizeof bytes, &size, ERR));
    basecast_forecaster_destroy(forecaster);
    for (int64_t at = 0; at < 2 * (size - 8); at++) {
        const unsigned char flip = at % 2 ? 0x01 : 0xC0;
        bytes[at / 2] ^= flip;
        seal(bytes, size);
        if (basecast_forecaster_load(bytes, size, NULL, &forecaster, NULL) == BASECAST_OK) {
            loaded++;
            basecast_forecaster_update(forecaster, values, 5, NULL);
            basecast_forecaster_quantiles(forecaster, 2, &(double){0.99}, 1, points, NULL);
            basecast_forecaster_describe(forecaster, collect, &(blend){0}, NULL);
            basecast_forecaster_destroy(forecaster);
        }
        bytes[at / 2] ^= flip;
    }
    assert_in_range(loaded, size / 2, 2 * size - 200);
}

/* == The competitions == */

TEST(on_m4_hourly) {
    basecast_result *result = evaluate_competition("data/m4-hourly.csv", 24, 48,
                                                   "auto,naive2,naive", "smape,mase,coverage,msis");
    const double owa = (mean_score(result, 0, 0) / mean_score(result, 1, 0) +
                        mean_score(result, 0, 1) / mean_score(result, 1, 1)) /
                       2;
    assert_true(owa <= 0.41);
    assert_near(mean_score(result, 0, 2), 0.94, 0.04);
    assert_near(mean_score(result, 2, 3), 71.245, 0.0005); /* Naive's MSIS, as published */
    basecast_result_destroy(result);
}

TEST(on_m1_it_is_no_worse_than_any_benchmark) {
    const char *methods = "auto,naive,seasonal_naive,naive2,ses,holt,damped,theta,comb";
    const struct {
        const char *path;
        int64_t period, horizon;
    } files[] = {{"data/m1-yearly.csv", 1, 6},
                 {"data/m1-quarterly.csv", 4, 8},
                 {"data/m1-monthly.csv", 12, 18}};
    for (int i = 0; i < COUNT(files); i++) {
        basecast_result *result = evaluate_competition(files[i].path, files[i].period,
                                                       files[i].horizon, methods, "smape,coverage");
        for (int64_t m = 1; m < basecast_result_method_count(result); m++) {
            assert_true(mean_score(result, 0, 0) <= mean_score(result, m, 0));
        }
        if (files[i].period == 12) {
            assert_near(mean_score(result, 0, 1), 0.94, 0.04);
        }
        basecast_result_destroy(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_names_methods_whose_weights_add_up_to_one),
        cmocka_unit_test(the_weight_goes_to_the_method_that_suits),
        cmocka_unit_test(exact_patterns_are_continued),
        cmocka_unit_test(a_constant_of_any_length_is_repeated),
        cmocka_unit_test(sparse_demand_is_forecast_by_its_mean_and_not_by_zero),
        cmocka_unit_test(missing_values_never_leave_it_without_a_forecast),
        cmocka_unit_test(a_long_history_is_judged_by_its_end),
        cmocka_unit_test(the_choice_is_the_same_on_any_instruction_set_and_at_any_magnitude),
        cmocka_unit_test(it_gives_the_same_bits_alone_and_after_the_fits_of_a_suite),
        cmocka_unit_test(walked_forward_it_never_looks_ahead),
        cmocka_unit_test(a_changed_snapshot_is_refused_or_safe),
        cmocka_unit_test(on_m4_hourly),
        cmocka_unit_test(on_m1_it_is_no_worse_than_any_benchmark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
