/* The default refits of a backtest, which start from earlier estimates and share their fits. */
#include "support/competition.h"
#include "support/runs.h"

static const char *const fitted_methods[] = {"ses",          "holt", "damped", "theta", "comb",
                                             "holt_winters", "stl",  "linear", "auto"};
#define ALL_FITTED "ses,holt,damped,theta,comb,holt_winters,stl,linear,auto"

static void write_seasonal(uint64_t *seed, double *values, int64_t length, int64_t period) {
    double level = 100;
    for (int64_t t = 0; t < length; t++) {
        level += random_normal(seed);
        values[t] =
            level * (1 + 0.3 * sin(6.283 * (double)t / (double)period)) + 2 * random_normal(seed);
    }
}

/* Until its first refit, a method forecasts as if it were fitted only once. */
TEST(each_method_has_its_own_spacing) {
    enum { LENGTH = 748, ORIGINS = 168 };
    const int64_t spacings[] = {13, 13, 13, 13, 13, 7, 7, 28, 7};
    double values[LENGTH];
    write_seasonal(&(uint64_t){5}, values, LENGTH, 24);
    for (int64_t i = 0; i < 2 * COUNT(spacings); i++) {
        basecast_options *options = OPTIONS(.methods = fitted_methods[i / 2], .period = 24,
                                            .test = ORIGINS, .keep = BASECAST_KEEP_FORECASTS,
                                            .levels = (double[]){80}, .level_count = i % 2);
        basecast_result *usual = evaluated(values, LENGTH, options);
        options->refit = ORIGINS;
        basecast_result *once = evaluated(values, LENGTH, options);
        const double *got = basecast_result_forecasts(usual, 0),
                     *stale = basecast_result_forecasts(once, 0);
        assert_same(got, stale, spacings[i / 2]);
        assert_true(got[spacings[i / 2]] != stale[spacings[i / 2]]);
        basecast_result_destroy(usual);
        basecast_result_destroy(once);
    }
}

TEST(a_method_has_the_same_bits_alone_and_beside_those_that_share_its_fits) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        double values[400];
        const int64_t length = random_between(&seed, 30, round % 4 ? 120 : 400);
        const int64_t period = (int64_t[]){1, 4, 7, 12, 24}[round % 5];
        if (round % 3 == 0) {
            random_series(&seed, values, length, round % 2 ? 0.1 : 0);
        } else {
            write_seasonal(&seed, values, length, period == 1 ? 12 : period);
            values[random_between(&seed, 0, length - 1)] *= round % 2 ? 1 : 30;
        }
        const int64_t horizon = round % 7 < 4 ? 1 : 5, cells = (16 - horizon + 1) * horizon;
        basecast_options *options =
            OPTIONS(.methods = ALL_FITTED, .period = period, .test = 16, .horizon = horizon,
                    .keep = BASECAST_KEEP_FORECASTS | BASECAST_KEEP_PICKS,
                    .window = round % 11 == 0 ? 28 : 0, .levels = (double[]){80},
                    .level_count = round % 8 == 1);
        basecast_result *together = evaluated(values, length, options);
        for (int64_t m = 0; m < COUNT(fitted_methods); m++) {
            options->methods = fitted_methods[m];
            options->level_count = 0;
            basecast_result *alone = evaluated(values, length, options);
            assert_same(basecast_result_forecasts(alone, 0), basecast_result_forecasts(together, m),
                        cells);
            basecast_result_destroy(alone);
        }
        basecast_result_destroy(together);
    }
}

static basecast_result *evaluated_panel(const panel *series, const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(series->values, series->offsets, series->count, options,
                                      &result, ERR));
    return result;
}

/* On short series the best weights jump between valleys most often. */
TEST(scores_stay_within_half_a_percent_of_a_full_search_at_every_origin) {
    const struct {
        const char *path;
        int64_t period;
    } files[] = {
        {"data/m1-yearly.csv", 1}, {"data/m1-quarterly.csv", 4}, {"data/m1-monthly.csv", 12}};
    const int64_t methods = COUNT(fitted_methods);
    for (int64_t f = 0; f < COUNT(files); f++) {
        panel series = panel_open(files[f].path);
        basecast_options *options = OPTIONS(.methods = ALL_FITTED, .period = files[f].period);
        basecast_result *usual = evaluated_panel(&series, options);
        options->refit = 1;
        basecast_result *fresh = evaluated_panel(&series, options);
        for (int64_t m = 0; m < methods; m++) {
            double ratios = 0;
            for (int64_t i = m; i < series.count * methods; i += methods) {
                ratios += basecast_result_scores(usual, 0)[i] / basecast_result_scores(fresh, 0)[i];
            }
            assert_near(ratios / (double)series.count, 1, 0.005);
        }
        basecast_result_destroy(usual);
        basecast_result_destroy(fresh);
        panel_close(&series);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_method_has_its_own_spacing),
        cmocka_unit_test(a_method_has_the_same_bits_alone_and_beside_those_that_share_its_fits),
        cmocka_unit_test(scores_stay_within_half_a_percent_of_a_full_search_at_every_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
