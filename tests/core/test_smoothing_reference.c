/* The smoothing and intermittent methods against R, statsforecast and the M4 competition. */
#include "support/check.h"
#include "support/fitted.h"
#include "support/shared.h"

enum { STEPS = 26 };

typedef struct counterpart {
    const char *theirs, *parameters; /* NULL parameters match any */
    const char *ours;
    double tolerance; /* R's search stops short of the minimum, so fitted points differ */
} counterpart;

static const counterpart counterparts[] = {
    {"ses", "alpha=0.3;init=first", "ewma:0.3", 1e-9},
    {"ses", "alpha=fitted;init=fitted", "ses", 2e-3},
    {"m4_naive2", NULL, "naive2", 1e-9},
    {"m4_ses", NULL, "ses", 2e-3},
    {"m4_holt", NULL, "holt", 2e-3},
    {"m4_damped", NULL, "damped", 2e-2},
    {"m4_theta", NULL, "theta", 2e-3},
    {"m4_comb", NULL, "comb", 2e-2},
    {"croston", "alpha=0.1", "croston", 1e-9},
    {"croston_sba", NULL, "croston_sba", 1e-9},
    {"croston_optimised", NULL, "croston_optimized", 1e-4},
    {"tsb", NULL, "tsb:0.2:0.1", 1e-9},
    {"adida", NULL, "adida", 1e-4},
    {"imapa", NULL, "imapa", 1e-4},
};

/* Fits the row's counterpart, if it has one. The script's limit on the period, which basecast
 * drops, decides the rows with period 24. */
static basecast_forecaster *fit_row(const table *rows, int64_t row, double *tolerance) {
    const double period = parameter_number(table_text(rows, row, "params"), "period", 1);
    for (int64_t i = 0; i < COUNT(counterparts) && period != 24; i++) {
        const counterpart *match = &counterparts[i];
        if (table_is(rows, row, "method", match->theirs) &&
            (match->parameters == NULL || table_is(rows, row, "params", match->parameters))) {
            double y[LONGEST_REFERENCE_SERIES];
            reference_series(table_text(rows, row, "series"), y);
            *tolerance = match->tolerance;
            return fitted_on(NULL, match->ours, (int64_t)period, y,
                             (int64_t)table_number(rows, row, "n"));
        }
    }
    return NULL;
}

TEST(forecasts_and_intervals_agree) {
    const char *const bounds[] = {"lo80", "hi80", "lo95", "hi95"};
    const double probabilities[] = {0.1, 0.9, 0.025, 0.975};
    table rows = table_open("reference/forecasts.csv");
    int checked = 0;
    for (int64_t row = 0; row < rows.rows; row++) {
        double tolerance = 0, points[STEPS], quantiles[4][STEPS];
        basecast_forecaster *forecaster = fit_row(&rows, row, &tolerance);
        if (forecaster == NULL) {
            continue;
        }
        const int step = (int)table_number(&rows, row, "h") - 1;
        const double point = table_number(&rows, row, "point");
        assert_ok(basecast_forecaster_predict(forecaster, STEPS, points, ERR));
        assert_close(points[step], point, tolerance);
        for (int b = 0; b < 4 && !isnan(table_number(&rows, row, bounds[b])); b++) {
            assert_ok(basecast_forecaster_quantiles(forecaster, STEPS, probabilities, 4,
                                                    &quantiles[0][0], ERR));
            assert_close(quantiles[b][step] - points[step],
                         table_number(&rows, row, bounds[b]) - point, tolerance);
        }
        basecast_forecaster_destroy(forecaster);
        checked++;
    }
    assert_int_equal(checked, 356);
    table_close(&rows);
}

TEST(indices_agree_and_no_sum_of_squares_is_worse) {
    table rows = table_open("reference/fits.csv");
    int sums = 0, indices = 0;
    for (int64_t row = 0; row < rows.rows; row++) {
        double tolerance = 0;
        basecast_forecaster *forecaster = fit_row(&rows, row, &tolerance);
        if (forecaster == NULL) {
            continue;
        }
        const char *name = table_text(&rows, row, "name");
        const double ours = estimate_or(forecaster, name, NAN);
        const double theirs = table_number(&rows, row, "value");
        if (strcmp(name, "sse") == 0) {
            assert_true(ours <= theirs * (1 + 1e-9) && ours > theirs * 0.98);
            sums++;
        } else if (strcmp(name, "seasonal") == 0 || strncmp(name, "index", 5) == 0) {
            assert_close(ours, theirs, 1e-9);
            indices++;
        }
        basecast_forecaster_destroy(forecaster);
    }
    assert_true(sums == 15 && indices == 45);
    table_close(&rows);
}

TEST(a_period_of_any_length_can_be_seasonal) {
    double y[LONGEST_REFERENCE_SERIES];
    const int64_t n = reference_series("car_sales", y);
    basecast_forecaster *forecaster = fitted_on(NULL, "naive2", 24, y, n);
    assert_true(estimate_or(forecaster, "seasonal", NAN) == 1);
    basecast_forecaster_destroy(forecaster);
}

static basecast_result *evaluate_m4_hourly(const char *methods) {
    table rows = table_open("data/m4-hourly.csv");
    double *values = malloc((size_t)rows.rows * sizeof(double));
    int64_t offsets[415];
    int64_t series = 0;
    for (int64_t row = 0; row < rows.rows; row++) {
        values[row] = table_number(&rows, row, "y");
        if (table_is(&rows, row, "ds", "1")) {
            assert_in_range(series, 0, 413);
            offsets[series++] = row;
        }
    }
    offsets[series] = rows.rows;
    const basecast_options options = {.size = sizeof options,
                                      .methods = methods,
                                      .metrics = "smape,mase",
                                      .period = 24,
                                      .test = 48,
                                      .horizon = 48};
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, series, &options, &result, ERR));
    free(values);
    table_close(&rows);
    return result;
}

/* R leaves Holt in a worse local minimum on some series, which inflates the published errors of
 * Holt and Comb; docs/methods.md has the figures. So those two may be lower, but not higher. */
TEST(the_published_table_of_m4_hourly) {
    static const struct {
        const char *name;
        double below, above;
    } allowed[] = {{"Naive2", 2e-4, 2e-4}, {"SES", 5e-4, 5e-4},   {"Holt", 0.12, 0},
                   {"Damped", 0.02, 0.02}, {"Theta", 5e-4, 5e-4}, {"Comb", 0.08, 0}};
    table published = table_open("reference/m4_hourly.csv");
    basecast_result *result = evaluate_m4_hourly("naive2,ses,holt,damped,theta,comb");
    for (int64_t m = 0; m < COUNT(allowed); m++) {
        assert_true(table_is(&published, m + 2, "method", allowed[m].name));
        for (int metric = 0; metric < 2; metric++) {
            double mean = 0;
            for (int64_t series = 0; series < 414; series++) {
                mean += basecast_result_scores(result, metric)[series * COUNT(allowed) + m] / 414;
            }
            const double theirs = table_number(&published, m + 2, metric == 0 ? "smape" : "mase");
            assert_true(mean >= theirs * (1 - allowed[m].below));
            assert_true(mean <= theirs * (1 + allowed[m].above));
            assert_true(m > 0 || fabs(mean - theirs) <= 0.0005);
        }
    }
    basecast_result_destroy(result);
    table_close(&published);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forecasts_and_intervals_agree),
        cmocka_unit_test(indices_agree_and_no_sum_of_squares_is_worse),
        cmocka_unit_test(a_period_of_any_length_can_be_seasonal),
        cmocka_unit_test(the_published_table_of_m4_hourly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
