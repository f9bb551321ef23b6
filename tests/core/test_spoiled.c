/* The defaults, on real series that have been spoiled. BASECAST_SEEDS=N runs N further seeds. */
#include "support/competition.h"
#include "support/models.h"
#include "support/runs.h"
#include "support/spoil.h"

enum { LONGEST = 400, SERIES_COUNT = 2 * FLAWS, HORIZON = 8, OUTAGE_LENGTH = 40 };

static const struct {
    const char *path;
    int64_t period;
} files[] = {{"data/m4-hourly.csv", 24}, {"data/m1-monthly.csv", 12}, {"data/m1-yearly.csv", 1},
             {"data/car-parts.csv", 12}, {"data/nn5-daily.csv", 7},   {"data/covid-deaths.csv", 7}};

static const double levels[] = {80, 95};

/* A panel with each flaw alone, and with a second one. */
typedef struct sample {
    double values[SERIES_COUNT * LONGEST];
    int64_t offsets[SERIES_COUNT + 1];
    int64_t period;
} sample;

static void draw(uint64_t *seed, const panel *real, sample *made) {
    made->offsets[0] = 0;
    for (int i = 0; i < SERIES_COUNT; i++) {
        const int64_t *ends = real->offsets + random_between(seed, 0, real->count - 1);
        double *values = made->values + made->offsets[i];
        int64_t length = ends[1] - ends[0] < LONGEST ? ends[1] - ends[0] : LONGEST;
        memcpy(values, real->values + ends[1] - length, (size_t)length * sizeof *values);
        if (i >= FLAWS) {
            length = spoil(seed, (flaw)random_between(seed, 0, LEVEL_SHIFT), values, length,
                           made->period);
        }
        made->offsets[i + 1] =
            made->offsets[i] + spoil(seed, i % FLAWS, values, length, made->period);
    }
}

static void for_each_sample(void (*check)(const sample *)) {
    static panel real[COUNT(files)];
    static sample made;
    const char *further = getenv("BASECAST_SEEDS");
    for (int64_t f = 0; f < COUNT(files); f++) {
        real[f] = real[f].count > 0 ? real[f] : panel_open(files[f].path);
        for (long round = 0; round <= (further == NULL ? 0 : strtol(further, NULL, 10)); round++) {
            uint64_t seed = (uint64_t)(1000 * round + f);
            made.period = files[f].period;
            draw(&seed, &real[f], &made);
            check(&made);
        }
    }
}

static const double *series_of(const sample *of, int64_t i, int64_t *length) {
    *length = of->offsets[i + 1] - of->offsets[i];
    return of->values + of->offsets[i];
}

typedef struct extent {
    int64_t observed;
    double lowest, highest;
} extent;

static extent extent_of(const double *values, int64_t length) {
    extent found = {0, INFINITY, -INFINITY};
    for (int64_t t = 0; t < length; t++) {
        found.observed += !isnan(values[t]);
        found.lowest = fmin(found.lowest, values[t]);
        found.highest = fmax(found.highest, values[t]);
    }
    return found;
}

static void assert_possible(double point, double lower, double upper, extent history) {
    assert_true(point >= 0 && point <= 10 * history.highest);
    if (history.observed >= 3) {
        assert_true(lower >= 0 && lower <= upper && isfinite(upper));
    }
}

static void check_forecasts(const sample *of) {
    const basecast_options *options =
        OPTIONS(.period = of->period, .horizon = HORIZON, .levels = levels, .level_count = 2);
    basecast_result *all = NULL;
    assert_ok(basecast_forecast_panel(of->values, of->offsets, SERIES_COUNT, options, &all, ERR));
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        const extent history = extent_of(values, length);
        assert_int_equal(basecast_result_statuses(all)[i],
                         history.observed > 0 ? BASECAST_OK : BASECAST_EMPTY);
        if (history.observed == 0) {
            continue;
        }
        const double *points = basecast_result_forecasts(all, 0) + i * HORIZON;
        const double *lower = basecast_result_bound(all, 0, 1, 0) + i * HORIZON;
        const double *upper = basecast_result_bound(all, 0, 1, 1) + i * HORIZON;
        for (int s = 0; s < HORIZON; s++) {
            assert_possible(points[s], lower[s], upper[s], history);
        }
        basecast_result *alone = forecasted(values, length, options);
        assert_same(basecast_result_forecasts(alone, 0), points, HORIZON);
        assert_same(basecast_result_bound(alone, 0, 1, 1), upper, HORIZON);
        basecast_result_destroy(alone);
    }
    basecast_result_destroy(all);
}

TEST(a_forecast_is_possible_and_the_same_in_a_panel) {
    for_each_sample(check_forecasts);
}

/* These three may go below zero, as their formulas do. */
static void check_filters(const sample *of) {
    const basecast_options *options =
        OPTIONS(.methods = "holt_winters,stl,linear", .period = of->period, .horizon = HORIZON);
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        const extent history = extent_of(values, length);
        if (history.observed < 2) {
            continue;
        }
        basecast_result *result = forecasted(values, length, options);
        for (int m = 0; m < 3 * HORIZON; m++) {
            const double point = basecast_result_forecasts(result, m / HORIZON)[m % HORIZON];
            assert_true(fabs(point) <= 10 * history.highest);
        }
        basecast_result_destroy(result);
    }
}

TEST(holt_winters_stl_and_linear_stay_within_reach) {
    for_each_sample(check_filters);
}

/* It is fitted early, so that it meets the flaws as it goes. */
static void check_streams(const sample *of) {
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        const int64_t start = (length + 3) / 4;
        if (extent_of(values, start).observed < 3) {
            continue;
        }
        basecast_forecaster *stream =
            fitted("auto", values, start,
                   OPTIONS(.period = of->period, .levels = levels, .level_count = 2));
        for (int64_t t = start; t < length; t++) {
            double point = 0, bounds[2];
            assert_ok(basecast_forecaster_step(stream, values[t], &point, ERR));
            assert_ok(basecast_forecaster_quantiles(stream, 1, SERIES(0.025, 0.975), bounds, ERR));
            assert_possible(point, bounds[0], bounds[1], extent_of(values, t + 1));
        }
        basecast_forecaster_destroy(stream);
    }
}

TEST(a_stream_stays_possible) {
    for_each_sample(check_streams);
}

static void check_outages(const sample *of) {

    const basecast_options *options = OPTIONS(.methods = "naive,ses,holt,ewma:0.3,rolling_mean:1",
                                              .levels = levels, .level_count = 1);
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        double longer[2 * LONGEST];
        for (int64_t t = 0; t < length + OUTAGE_LENGTH; t++) {
            longer[t] = t < length ? values[t] : NAN;
        }
        if (extent_of(values, length).observed < 8) {
            continue;
        }
        basecast_result *before = forecasted(values, length, options);
        basecast_result *after = forecasted(longer, length + OUTAGE_LENGTH, options);
        for (int64_t m = 0; m < basecast_result_method_count(before); m++) {
            const double was = basecast_result_bound(before, m, 0, 1)[0] -
                               basecast_result_bound(before, m, 0, 0)[0];
            const double is =
                basecast_result_bound(after, m, 0, 1)[0] - basecast_result_bound(after, m, 0, 0)[0];
            assert_true(isfinite(is));
            assert_true(is >= was * (1 - 1e-9));
        }
        basecast_result_destroy(before);
        basecast_result_destroy(after);
    }
}

TEST(an_outage_never_narrows_or_removes_an_interval) {
    for_each_sample(check_outages);
}

/* Its width depends on the level and the phase, so an outage is compared with as long a horizon. */
static void check_auto_outages(const sample *of) {
    enum { STEPS = OUTAGE_LENGTH + 1 };
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        if (extent_of(values, length).observed < 3) {
            continue;
        }
        double ahead[2][STEPS], after[2];
        basecast_forecaster *stream = fitted("auto", values, length, OPTIONS(.period = of->period));
        assert_ok(basecast_forecaster_quantiles(stream, STEPS, SERIES(0.1, 0.9), ahead[0], ERR));
        for (int t = 0; t < OUTAGE_LENGTH; t++) {
            assert_ok(basecast_forecaster_update(stream, SERIES(NAN), ERR));
        }
        assert_ok(basecast_forecaster_quantiles(stream, 1, SERIES(0.1, 0.9), after, ERR));
        const double width = ahead[1][OUTAGE_LENGTH] - ahead[0][OUTAGE_LENGTH];
        assert_true(isfinite(after[1]) && after[1] - after[0] >= 0.5 * width);
        basecast_forecaster_destroy(stream);
    }
}

TEST(for_auto_an_outage_counts_as_the_horizon_does) {
    for_each_sample(check_auto_outages);
}

static basecast_summary *summarise(const sample *of, int64_t first, int64_t count,
                                   const basecast_options *options, basecast_result **result) {
    basecast_summary *summary = NULL;
    assert_ok((options->model_count > 0 ? basecast_compare_panel : basecast_evaluate_panel)(
        of->values, of->offsets + first, count, options, result, ERR));
    assert_ok(basecast_summary_create(*result, NULL, &summary, ERR));
    return summary;
}

static void assert_same_summary(const basecast_summary *a, const basecast_summary *b) {
    int64_t length = 0;
    assert_ok(basecast_summary_save(a, NULL, 0, &length, ERR));
    char *bytes = malloc(2 * (size_t)length);
    assert_ok(basecast_summary_save(a, bytes, length, &length, ERR));
    assert_ok(basecast_summary_save(b, bytes + length, length, &length, ERR));
    assert_same(bytes, bytes + length, length);
    free(bytes);
}

static void check_run(const sample *of, basecast_options options) {
    enum { CUT = 7, MAX_METHODS = 200 };
    basecast_result *all = NULL, *parts[2];
    basecast_summary *whole = summarise(of, 0, SERIES_COUNT, &options, &all);
    const int64_t methods = basecast_result_method_count(all);
    double means[MAX_METHODS];
    int64_t counts[MAX_METHODS];
    assert_ok(basecast_summary_means(whole, 0, means, counts, ERR));
    for (int64_t m = 0; m < methods - options.model_count; m++) {
        assert_true(counts[m] == counts[0] || (counts[m] == 0 && isnan(means[m])));
    }
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        const uint8_t *statuses = basecast_result_statuses(all) + i * methods;
        int64_t length = 0;
        const double *values = series_of(of, i, &length);
        if (statuses[0] == BASECAST_OK) {
            const int64_t m = method_index(all, "auto");
            assert_int_equal(statuses[m], BASECAST_OK);
            assert_true(basecast_result_scores(all, 0)[i * methods + m] <=
                        10 * extent_of(values, length).highest);
        }
    }
    options.threads = 3;
    basecast_summary *merged = summarise(of, CUT, SERIES_COUNT - CUT, &options, &parts[1]);
    basecast_summary *first = summarise(of, 0, CUT, &options, &parts[0]);
    assert_same(basecast_result_scores(parts[0], 0), basecast_result_scores(all, 0), CUT * methods);
    assert_same(basecast_result_scores(parts[1], 0), basecast_result_scores(all, 0) + CUT * methods,
                (SERIES_COUNT - CUT) * methods);
    assert_ok(basecast_summary_merge(merged, first, ERR));
    assert_same_summary(merged, whole);
    basecast_summary_destroy(whole);
    basecast_summary_destroy(merged);
    basecast_summary_destroy(first);
    basecast_result_destroy(all);
    basecast_result_destroy(parts[0]);
    basecast_result_destroy(parts[1]);
}

static void check_evaluation(const sample *of) {
    check_run(of, *OPTIONS(.period = of->period));
}

static void check_comparison(const sample *of) {
    const basecast_model model = function_model("model", NULL);
    check_run(of, *OPTIONS(.period = of->period, .horizon = 2, MODELS(&model)));
}

TEST(an_evaluation_scores_all_on_the_same_series_in_any_batches) {
    for_each_sample(check_evaluation);
}

TEST(a_comparison_does_too) {
    for_each_sample(check_comparison);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forecast_is_possible_and_the_same_in_a_panel),
        cmocka_unit_test(holt_winters_stl_and_linear_stay_within_reach),
        cmocka_unit_test(a_stream_stays_possible),
        cmocka_unit_test(an_outage_never_narrows_or_removes_an_interval),
        cmocka_unit_test(for_auto_an_outage_counts_as_the_horizon_does),
        cmocka_unit_test(an_evaluation_scores_all_on_the_same_series_in_any_batches),
        cmocka_unit_test(a_comparison_does_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
