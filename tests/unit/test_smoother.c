/* The parts of the smoothing family that the public API does not reach directly. */
#include "methods/methods.h"
#include "methods/smoothing/smoother.h"

#include "api/registry.h"
#include "base/cpu.h"
#include "support/check.h"
#include "support/shared.h"

#include <fenv.h>

/* For the calls that take no memory. */
static const basecast_host plain_host = {.instruction_set = BASECAST_ISA_BASELINE};
static bc_work plain_work = {.host = &plain_host};

static const char *const families[] = {"ewma:0.3",    "seasonal_ewma:4:0.3",
                                       "naive2",      "ses",
                                       "holt",        "damped",
                                       "theta",       "comb",
                                       "croston",     "croston_sba",
                                       "tsb:0.3:0.1", "adida",
                                       "imapa",       "croston_optimized"};

enum { STATE_WORDS = 256, STEPS = 6 };

static bc_method method_of(const char *name) {
    bc_method method;
    assert_ok(basecast__method_named(&basecast__registry, name, 4, &method, ERR));
    method.with_intervals = 1;
    bc_method_resolve(&method);
    assert_true(method.size <= 8 * STATE_WORDS);
    return method;
}

/* Opens the state and, unless `history` is NULL, fits it. */
static void start(const bc_method *method, double *state, const double *history, int64_t length) {
    const basecast_host host = {.size = sizeof host, .instruction_set = bc_best_instruction_set()};
    bc_arena arena = basecast__arena_open(&host, NULL, 0);
    bc_work work = {&host, &arena, ERR, NULL};
    memset(state, 0xAB, 8 * STATE_WORDS);
    assert_ok(basecast__method_open(method, state, &work));
    if (history != NULL) {
        assert_ok(basecast__method_fit(method, state, history, length, 0, &work));
    }
    basecast__arena_close(&arena);
}

/* Takes the values, then writes points and standard errors. */
static void go_on(const bc_method *method, double *state, const double *values, int64_t count,
                  double results[2 * STEPS]) {
    memset(results, 0, 2 * STEPS * sizeof(double));
    assert_ok(method->family->advance(method, state, values, count, &plain_work));
    assert_ok(method->family->predict(method, state, 3, STEPS, results, &plain_work));
    if (method->traits & BC_QUANTILES) {
        method->family->standard_errors(method, state, 3, STEPS, results + STEPS);
    }
}

TEST(a_snapshot_continues_bit_for_bit_and_a_damaged_one_is_safe) {
    uint64_t seed = 1;
    for (int64_t round = 0; round < 40 * COUNT(families); round++) {
        const bc_method method = method_of(families[round % COUNT(families)]);
        double y[400], state[STATE_WORDS], copy[STATE_WORDS], own[2 * STEPS], copied[2 * STEPS];
        unsigned char bytes[8 * STATE_WORDS];
        random_series(&seed, y, 400, 0.05);
        y[0] = y[1] = 1;
        start(&method, state, y, 60);
        go_on(&method, state, y + 60, 7, own);
        bc_codec writer = {.out = bytes, .end = sizeof bytes, .version = 2};
        basecast__method_serialize(&method, state, &writer);
        go_on(&method, state, y + 67, 333, own);

        for (int damage = 0; damage < 20; damage++) {
            bc_codec reader = {.is_reading = 1, .in = bytes, .end = writer.position, .version = 2};
            start(&method, copy, NULL, 0);
            basecast__method_serialize(&method, copy, &reader);
            if (reader.status == BASECAST_OK) {
                go_on(&method, copy, y + 67, 333, copied);
            }
            if (damage == 0) {
                assert_true(reader.status == BASECAST_OK && reader.position == writer.position);
                assert_memory_equal(copied, own, sizeof own);
            }
            bytes[random_between(&seed, 0, writer.position - 1)] =
                (unsigned char)random_between(&seed, 0, 255);
        }
    }
}

TEST(a_long_run_of_zeros_leaves_nothing_subnormal) {
    static double y[12000] = {5, 9, 4, 7, 8};
    for (int64_t f = 0; f < COUNT(families); f++) {
        const bc_method method = method_of(families[f]);
        double state[STATE_WORDS], results[2 * STEPS];
        start(&method, state, y, COUNT(y));
        feclearexcept(FE_ALL_EXCEPT);
        assert_ok(method.family->advance(&method, state, y + 5, 100, &plain_work));
        assert_false(fetestexcept(FE_UNDERFLOW));
        go_on(&method, state, y + 5, 0, results);
        assert_int_not_equal(fpclassify(results[0]), FP_SUBNORMAL);
    }
}

TEST(many_values_at_once_match_one_at_a_time) {
    const double keeps[] = {0, 0.5, 0.9, 0.9999, 1};
    const double spikes[] = {0, 2e16, -DBL_MAX};
    uint64_t seed = 2;
    for (int round = 0; round < 600; round++) {
        double y[900];
        const double keep = keeps[round % 5];
        const int64_t n = random_between(&seed, 0, round % 2 ? 30 : 900);
        random_series(&seed, y, 900, round % 7 < 2 ? 0.002 : 0);
        y[random_between(&seed, 1, 20)] = spikes[round % 3];
        double level = NAN, magnitude = NAN;
        for (int64_t t = 0; t < n; t++) {
            level = bc_smooth_level(level, keep, y[t]);
            magnitude = bc_smooth_level(magnitude, keep, fabs(y[t]));
        }
        assert_near_or_nan(basecast__smooth_many(NAN, keep, y, n), level, 1e-11 * magnitude);
        for (int64_t t = 0; t < n; t++) {
            y[t] = 0.7;
        }
        assert_true(basecast__smooth_many(0.7, keep, y, n) == 0.7);
    }
}

TEST(skipping_steps_changes_nothing) {
    const double phis[] = {1, 0.98, 0.8};
    for (int64_t i = 0; i < COUNT(phis); i++) {
        const bc_smoother smoother = {7, -0.5, 0.6, 0.15, phis[i], 0, {0, 0, 0}};
        double points[300] = {0}, deviations[300];
        basecast__smoother_forecasts(&smoother, 0, 300, points);
        basecast__smoother_standard_errors(&smoother, 2, 0, 300, deviations);
        for (int first = 1; first < 300; first++) {
            double point = 0, deviation = 0;
            basecast__smoother_forecasts(&smoother, first, 1, &point);
            basecast__smoother_standard_errors(&smoother, 2, first, 1, &deviation);
            assert_near(point, points[first], 1e-12);
            assert_close(deviation, deviations[first], 1e-12);
        }
    }
}

static double car_sales_fit(const table *fits, const char *method, const char *name) {
    for (int64_t row = 0; row < fits->rows; row++) {
        if (table_is(fits, row, "method", method) && table_is(fits, row, "name", name)) {
            return table_number(fits, row, "value");
        }
    }
    return NAN;
}

TEST(rs_parameters_give_rs_sum_of_squares) {
    table fits = table_open("reference/fits.csv");
    double x[LONGEST_REFERENCE_SERIES];
    const int64_t n = reference_series("car_sales", x);
    for (int t = 0; t < n; t++) {
        char name[24];
        snprintf(name, sizeof name, "index%d", t % 12 + 1);
        x[t] /= car_sales_fit(&fits, "m4_naive2", name);
    }
    const char *const method = "m4_damped";
    bc_smoother smoother = {car_sales_fit(&fits, method, "l0"),
                            car_sales_fit(&fits, method, "b0"),
                            1 - car_sales_fit(&fits, method, "alpha"),
                            car_sales_fit(&fits, method, "beta"),
                            car_sales_fit(&fits, method, "phi"),
                            0,
                            {0, 0, 0}};
    const double sse = basecast__smoother_run(&smoother, x, n, 1).squares;
    assert_true(sse > 0);
    assert_close(sse, car_sales_fit(&fits, method, "sse"), 1e-9);
    table_close(&fits);
}

TEST(intermittent_means_a_quarter_of_zeros_and_nothing_negative) {
    const double y[] = {NAN, 3, 0, 1, 2, NAN, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1};
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t n = 0; n <= COUNT(y); n++) {
            assert_int_equal(basecast__is_intermittent(y, n, &host),
                             n >= 3 && n != 7 && n != COUNT(y));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_continues_bit_for_bit_and_a_damaged_one_is_safe),
        cmocka_unit_test(a_long_run_of_zeros_leaves_nothing_subnormal),
        cmocka_unit_test(many_values_at_once_match_one_at_a_time),
        cmocka_unit_test(skipping_steps_changes_nothing),
        cmocka_unit_test(rs_parameters_give_rs_sum_of_squares),
        cmocka_unit_test(intermittent_means_a_quarter_of_zeros_and_nothing_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
