/* What a long-lived forecaster needs: refits, skips, coverage, missed forecasts and getters. */
#include "support/models.h"
#include "support/runs.h"

enum { LENGTH = 400 };
static double values[LENGTH];

static int set_up(void **state) {
    (void)state;
    uint64_t seed = 1903;
    for (int64_t t = 0; t < LENGTH; t++) {
        values[t] = t % 37 == 5 ? NAN : 20 + (double)(t % 4) + random_normal(&seed);
    }
    return 0;
}

static double score_of(const basecast_forecaster *stream, const char *metric, int64_t *count) {
    double score = 0;
    assert_ok(basecast_forecaster_score(stream, metric, &score, count, ERR));
    return score;
}

/* Into memory of the size that the snapshot asks for, which the caller frees. */
static basecast_forecaster *reloaded(const basecast_forecaster *stream, basecast_options options) {
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    assert_ok(basecast_forecaster_load_size(bytes, length, &options, &options.memory_size, ERR));
    options.memory = malloc((size_t)options.memory_size--);
    basecast_forecaster *copy = NULL;
    assert_fails(basecast_forecaster_load(bytes, length, &options, &copy, ERR),
                 BASECAST_INVALID_ARGUMENT, "memory_size");
    options.memory_size++;
    assert_ok(basecast_forecaster_load(bytes, length, &options, &copy, ERR));
    assert_ptr_equal(copy, options.memory);
    free(bytes);
    return copy;
}

static void assert_same_snapshot(const basecast_forecaster *a, const basecast_forecaster *b) {
    int64_t lengths[2];
    unsigned char *bytes[2] = {snapshot_of(a, &lengths[0]), snapshot_of(b, &lengths[1])};
    assert_int_equal(lengths[0], lengths[1]);
    assert_same(bytes[0], bytes[1], lengths[0]);
    free(bytes[0]);
    free(bytes[1]);
}

TEST(a_refit_keeps_the_scores_and_a_restored_stream_says_what_it_is) {
    const basecast_options *options = OPTIONS(.period = 4, .metrics = "mase,coverage:80");
    basecast_forecaster *stream = NULL;
    assert_ok(basecast_forecaster_create("damped", options, &stream, ERR));
    assert_false(basecast_forecaster_is_fitted(stream));
    assert_fails(basecast_forecaster_skip(stream, 1, ERR), BASECAST_INVALID_ARGUMENT,
                 "fit it first");
    assert_ok(basecast_forecaster_fit(stream, values, 100, ERR));
    assert_ok(basecast_forecaster_update(stream, values + 100, 200, ERR));
    const double before[2] = {score_of(stream, "mase", NULL), score_of(stream, "coverage", NULL)};
    assert_ok(basecast_forecaster_refit(stream, values + 150, 150, ERR));

    basecast_forecaster *copy = reloaded(stream, *OPTIONS());
    assert_near(score_of(copy, "mase", NULL), before[0], 0);
    assert_near(score_of(copy, "coverage:80", NULL), before[1], 0);
    assert_string_equal(basecast_forecaster_method(copy), "damped");
    assert_int_equal(basecast_forecaster_period(copy), 4);
    assert_int_equal(basecast_forecaster_seen(copy), 300);
    assert_true(basecast_forecaster_is_fitted(copy));

    double next[2];
    assert_ok(basecast_forecaster_fit(stream, values + 150, 150, ERR));
    assert_int_equal(basecast_forecaster_seen(stream), 150);
    assert_int_equal(basecast_reason(score_of(stream, "coverage", NULL)), BASECAST_EMPTY);
    assert_ok(basecast_forecaster_step(stream, 20, &next[0], ERR));
    assert_ok(basecast_forecaster_step(copy, 20, &next[1], ERR));
    assert_near(next[0], next[1], 0);
    basecast_forecaster_destroy(stream);
    basecast_forecaster_destroy(copy);
    free(copy);
    assert_null(basecast_forecaster_method(NULL));
    assert_int_equal(basecast_forecaster_seen(NULL), 0);
}

TEST(skipping_is_taking_so_many_missing_values) {
    static const int64_t counts[] = {0, 1, 5, 48, 301};
    const basecast_model model = vtable_model("mine", NULL);
    for (int64_t i = 0; i < 4 * (every_method_count + 1) * COUNT(counts); i++) {
        const int64_t count = counts[i / 4 % COUNT(counts)], m = i / 4 / COUNT(counts);
        const char *name = m < every_method_count ? every_method[m] : "mine";
        const basecast_options *options =
            OPTIONS(.period = 4, .metrics = i % 4 == 0 ? NULL : "theil_u", .intervals = i % 4 == 2,
                    .window = i % 4 == 3 ? 30 : 0, MODELS(&model));
        basecast_forecaster *skipped = fitted(name, values, 101, options);
        basecast_forecaster *fed = fitted(name, values, 101, options);
        assert_ok(basecast_forecaster_skip(skipped, count, ERR));
        for (int64_t t = 0; t < count; t++) {
            assert_ok(basecast_forecaster_update(fed, (double[]){NAN}, 1, ERR));
        }
        assert_int_equal(basecast_forecaster_seen(skipped), 101 + count);
        assert_ok(basecast_forecaster_update(skipped, values + 101, 2, ERR));
        assert_ok(basecast_forecaster_update(fed, values + 101, 2, ERR));
        assert_same_snapshot(skipped, fed);
        basecast_forecaster_destroy(skipped);
        basecast_forecaster_destroy(fed);
    }
}

TEST(running_coverage_is_the_share_of_actuals_inside_the_bands) {
    static const char *const methods[] = {"seasonal_naive", "rolling_median:8", "ses", "auto"};
    for (int64_t m = 0; m < COUNT(methods); m++) {
        basecast_forecaster *stream =
            fitted(methods[m], values, 100,
                   OPTIONS(.period = 4, .metrics = "coverage,coverage:50",
                           .levels = (double[]){80, 50}, .level_count = 2));
        double inside[2] = {0};
        int64_t observed = 0, count = 0;
        for (int64_t t = 100; t < LENGTH; t++) {
            double bounds[4];
            assert_ok(basecast_forecaster_quantiles(stream, 1, SERIES(0.1, 0.9, 0.25, 0.75), bounds,
                                                    ERR));
            inside[0] += bounds[0] <= values[t] && values[t] <= bounds[1];
            inside[1] += bounds[2] <= values[t] && values[t] <= bounds[3];
            observed += !isnan(values[t]);
            assert_ok(basecast_forecaster_update(stream, values + t, 1, ERR));
        }
        assert_close(score_of(stream, "coverage:80", &count), inside[0] / (double)observed, 1e-12);
        assert_close(score_of(stream, "coverage:50", NULL), inside[1] / (double)observed, 1e-12);
        assert_int_equal(count, observed);
        assert_fails(basecast_forecaster_score(stream, "coverage:90", inside, NULL, ERR),
                     BASECAST_UNSUPPORTED, "coverage:90");
        basecast_forecaster_destroy(stream);
    }
    basecast_forecaster *stream = NULL;
    assert_fails(basecast_forecaster_create("naive",
                                            OPTIONS(.metrics = "coverage",
                                                    .levels = (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9},
                                                    .level_count = 9),
                                            &stream, ERR),
                 BASECAST_OVER_LIMIT, "8 levels");
}

TEST(a_missed_forecast_is_scored_as_the_reference_and_counted) {
    model_log log = {0};
    const basecast_model model = vtable_model("mine", &log);
    const basecast_options *options =
        OPTIONS(MODELS(&model), .period = 2, .metrics = "mae,coverage");
    basecast_forecaster *first = fitted("mine", SERIES(1, 3, 5), options);
    basecast_forecaster *stream = reloaded(first, *options);
    log.outcome = BASECAST_FAILED;
    assert_ok(basecast_forecaster_update(stream, SERIES(10, NAN), ERR));
    int64_t count = 0;
    assert_near(score_of(stream, "mae", &count), 10 - 3, 0);
    assert_near(score_of(stream, "coverage", &count), 0, 0);
    assert_int_equal(count, 1);
    log.outcome = BASECAST_OK;
    double next = 0;
    assert_ok(basecast_forecaster_predict(stream, 1, &next, ERR));
    assert_ok(basecast_forecaster_update(stream, SERIES(next + 1), ERR));
    assert_near(score_of(stream, "mae", NULL), (7 + 1) / 2.0, 1e-12);
    assert_int_equal(basecast_forecaster_missed(stream), 1);
    basecast_forecaster_destroy(first);
    basecast_forecaster_destroy(stream);
    free(stream);
}

/* Saved by 1.0.0: function_model("mine") with the metric mae was fitted to 1, 3, failed to forecast
 * 5, and then took 7, which it had forecast as 3. */
TEST(a_score_that_version_1_gave_up_on_carries_on) {
    char path[1024];
    unsigned char bytes[1024];
    (void)snprintf(path, sizeof path, "%s/failed-model-1.bin", getenv("BASECAST_FIXTURES"));
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const int64_t length = (int64_t)fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    model_log log = {0};
    const basecast_model model = function_model("mine", &log);
    basecast_forecaster *stream = NULL;
    assert_ok(basecast_forecaster_load(bytes, length, OPTIONS(MODELS(&model)), &stream, ERR));
    assert_int_equal(basecast_forecaster_missed(stream), 1);
    assert_near(score_of(stream, "mae", NULL), 4, 0);
    log.outcome = BASECAST_FAILED;
    assert_ok(basecast_forecaster_update(stream, SERIES(9), ERR));
    assert_near(score_of(stream, "mae", NULL), (4 + 2) / 2.0, 0);
    assert_int_equal(basecast_forecaster_missed(stream), 2);
    basecast_forecaster_destroy(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refit_keeps_the_scores_and_a_restored_stream_says_what_it_is),
        cmocka_unit_test(skipping_is_taking_so_many_missing_values),
        cmocka_unit_test(running_coverage_is_the_share_of_actuals_inside_the_bands),
        cmocka_unit_test(a_missed_forecast_is_scored_as_the_reference_and_counted),
        cmocka_unit_test(a_score_that_version_1_gave_up_on_carries_on),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
