/* Users' models go through the same harness as the built-in methods. */
#include "support/models.h"
#include "support/runs.h"

enum { LENGTH = 200 };
static double values[LENGTH];

static void make_values(void) {
    uint64_t seed = 21;
    random_series(&seed, values, LENGTH, 0.05);
}

TEST(every_form_of_a_model_gives_the_same_forecasts) {
    make_values();
    for (int64_t window = 0; window <= 30; window += 30) {
        model_log logs[3] = {{0}};
        const basecast_model function = function_model("function", &logs[0]);
        const basecast_model vtable = vtable_model("vtable", &logs[1]);
        basecast_model refitted = vtable_model("refitted", &logs[2]);
        refitted.update = NULL;
        basecast_result *result =
            evaluated(values, LENGTH,
                      OPTIONS(.methods = "expanding_mean", MODELS(&function, &vtable, &refitted),
                              .test = 150, .horizon = 3, .gap = 2, .step = 2, .window = window,
                              .refit = window > 0, .keep = EVERYTHING));
        basecast_plan plan = {.size = sizeof plan};
        assert_ok(basecast_result_plan(result, 0, &plan, ERR));
        for (int64_t m = 1; m <= 3; m++) {
            for (int64_t i = 0; i < plan.origin_count * 3; i++) {
                assert_near(basecast_result_forecasts(result, m)[i],
                            basecast_result_forecasts(result, 0)[i] + (double)(2 + i % 3), 1e-11);
            }
            assert_int_equal(logs[m - 1].fits, m == 2 ? plan.fit_count : plan.origin_count);
            assert_true(logs[m - 1].longest <= (window > 0 ? window : LENGTH - 5));
            assert_int_equal(logs[m - 1].states, 0);
        }
        assert_int_equal(plan.fit_count, window > 0 ? 73 : 25);

        const basecast_model given = {.size = sizeof given,
                                      .name = "given",
                                      .forecasts = basecast_result_forecasts(result, 1),
                                      .forecast_count = plan.origin_count * 3};
        assert_near(first_score(values, LENGTH,
                                OPTIONS(.methods = "", MODELS(&given), .test = 150, .horizon = 3,
                                        .gap = 2, .step = 2)),
                    basecast_result_scores(result, 0)[1], 0);
        basecast_result_destroy(result);
    }
}

TEST(a_model_gives_its_own_quantiles_or_gets_them_from_its_errors) {
    make_values();
    const basecast_model function = function_model("function", NULL);
    const basecast_model vtable = vtable_model("vtable", NULL);
    const basecast_model given = {.size = sizeof given,
                                  .name = "given",
                                  .forecasts = (double[]){1, 2, 3, 4},
                                  .forecast_count = 4};
    basecast_result *result =
        evaluated(values, LENGTH,
                  OPTIONS(.methods = "", MODELS(&function, &vtable, &given), .test = 3,
                          .horizon = 2, .metrics = "winkler", .levels = (double[]){80},
                          .level_count = 1, .keep = EVERYTHING));
    assert_true(basecast_result_bound(result, 0, 0, 0)[3] <
                basecast_result_forecasts(result, 0)[3]);
    assert_near(basecast_result_bound(result, 1, 0, 1)[3],
                basecast_result_forecasts(result, 1)[3] + 0.9, 1e-12);
    assert_int_equal(basecast_reason(basecast_result_bound(result, 2, 0, 1)[3]),
                     BASECAST_UNSUPPORTED);
    assert_true(isnan(basecast_result_scores(result, 0)[2]));
    basecast_result_destroy(result);
}

TEST(a_model_that_fails_is_reported_while_the_others_are_scored) {
    make_values();
    model_log logs[] = {{.outcome = BASECAST_NO_MEMORY},
                        {.spoil = NAN},
                        {.spoil = INFINITY},
                        {.outcome = BASECAST_TOO_SHORT}};
    const basecast_model models[] = {vtable_model("a", &logs[0]), function_model("b", &logs[1]),
                                     vtable_model("c", &logs[2]), function_model("d", &logs[3]),
                                     function_model("e", NULL)};
    basecast_result *result = evaluated(
        values, LENGTH,
        OPTIONS(.methods = "naive", MODELS(models, models + 1, models + 2, models + 3, models + 4),
                .horizon = 2, .keep = EVERYTHING));
    assert_fails(basecast_result_explain(result, 0, 1, ERR), BASECAST_FAILED, "a: as it was told");
    assert_fails(basecast_result_explain(result, 0, 2, ERR), BASECAST_FAILED,
                 "b: its forecast for step 2 is missing");
    assert_fails(basecast_result_explain(result, 0, 3, ERR), BASECAST_FAILED,
                 "c: its forecast for step 2 is infinite");
    assert_fails(basecast_result_explain(result, 0, 4, ERR), BASECAST_TOO_SHORT,
                 "d: as it was told");
    for (int64_t m = 0; m < 6; m++) {
        const basecast_status status = basecast_result_statuses(result)[m];
        assert_int_equal(status == BASECAST_OK, m == 0 || m == 5);
        assert_int_equal(basecast_reason(basecast_result_scores(result, 0)[m]), status);
        assert_int_equal(basecast_reason(basecast_result_forecasts(result, m)[0]), status);
    }
    assert_int_equal(logs[0].states + logs[2].states, 0);
    basecast_result_destroy(result);

    logs[0].outcome = BASECAST_CANCELLED;
    assert_fails(basecast_evaluate(values, LENGTH, OPTIONS(MODELS(models)), &result, ERR),
                 BASECAST_CANCELLED, "as it was told");
    assert_int_equal(logs[0].states, 0);
}

TEST(given_forecasts_must_cover_the_plan) {
    const double panel[] = {1, 2, NAN, 4, 1, 2, 3, 4, 9, 1, 2, 3, 4};
    const int64_t offsets[] = {0, 4, 8, 9, 13};
    basecast_model given = {.size = sizeof given,
                            .name = "given",
                            .forecasts = (double[]){NAN, 5, NAN, 4, 3, 7},
                            .forecast_count = 6};
    const basecast_options *options =
        OPTIONS(.methods = "", MODELS(&given), .test = 2, .metrics = "mae");
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(panel, offsets, 4, options, &result, ERR));
    assert_near(basecast_result_scores(result, 0)[0], 1, 0);
    assert_fails(basecast_result_explain(result, 1, 0, ERR), BASECAST_FAILED, "point 3 is missing");
    assert_near(basecast_result_scores(result, 0)[3], 1.5, 0);
    basecast_result_destroy(result);

    given.forecast_offsets = (int64_t[]){0, 1, 4, 4, 6};
    assert_ok(basecast_evaluate_panel(panel, offsets, 4, options, &result, ERR));
    assert_fails(basecast_result_explain(result, 0, 0, ERR), BASECAST_FAILED, "has 1 forecasts");
    assert_near(basecast_result_scores(result, 0)[3], 1.5, 0);
    basecast_result_destroy(result);

    given.forecast_count = 5;
    assert_fails(basecast_evaluate_panel(panel, offsets, 4, options, &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "forecast_offsets");
    assert_fails(basecast_evaluate(panel, 4, options, &result, ERR), BASECAST_INVALID_ARGUMENT,
                 "has 5 forecasts; the plan has 2");
}

static void refuse(basecast_model model, const char *words) {
    basecast_result *result = NULL;
    assert_fails(basecast_evaluate(SERIES(1, 2, 3), OPTIONS(MODELS(&model)), &result, ERR),
                 BASECAST_INVALID_ARGUMENT, words);
}

TEST(a_badly_made_model_is_refused) {
    refuse(function_model(NULL, NULL), "no name");
    refuse(function_model("drift", NULL), "drift is taken");
    refuse((basecast_model){.size = sizeof(basecast_model), .name = "empty"}, "exactly one");
    basecast_model model = vtable_model("half", NULL);
    model.predict = NULL;
    refuse(model, "both fit and predict");
    model = vtable_model("flagged", NULL);
    model.flags = 8;
    refuse(model, "flag");
}

TEST(a_model_is_a_forecaster_too) {
    make_values();
    model_log log = {0};
    const basecast_model models[] = {function_model("function", &log),
                                     vtable_model("vtable", &log)};
    for (int i = 0; i < 4; i++) {
        const int64_t window = i < 2 ? 0 : 20;
        const basecast_options *options = OPTIONS(MODELS(models, models + 1), .window = window);
        basecast_forecaster *streams[3] = {fitted(models[i % 2].name, values, 50, options)};
        assert_ok(basecast_forecaster_update(streams[0], values + 50, 70, ERR));
        int64_t length = 0;
        unsigned char *bytes = snapshot_of(streams[0], &length);
        assert_fails(basecast_forecaster_load(bytes, length, NULL, &streams[1], ERR),
                     BASECAST_UNKNOWN_NAME, "options->models");
        assert_ok(basecast_forecaster_load(bytes, length, options, &streams[1], ERR));
        assert_ok(basecast_forecaster_clone(streams[0], &streams[2], ERR));
        /* A model with `update` keeps all that it was given since its fit. */
        const int64_t first = window == 0 ? 0 : i % 2 ? 50 - window : 121 - window;
        basecast_result *mean =
            forecasted(values + first, 121 - first, OPTIONS(.methods = "expanding_mean"));
        for (int k = 0; k < 3; k++) {
            double next = 0;
            assert_ok(basecast_forecaster_step(streams[k], values[120], &next, ERR));
            assert_near(next, basecast_result_forecasts(mean, 0)[0], 1e-11);
            basecast_forecaster_destroy(streams[k]);
        }
        basecast_result_destroy(mean);
        free(bytes);
    }
    assert_int_equal(log.states, 0);

    basecast_model unsaved = vtable_model("unsaved", NULL);
    unsaved.save = NULL;
    basecast_forecaster *stream = fitted("unsaved", values, 9, OPTIONS(MODELS(&unsaved)));
    basecast_forecaster *clone = NULL;
    assert_fails(basecast_forecaster_clone(stream, &clone, ERR), BASECAST_UNSUPPORTED,
                 "needs save and load");
    basecast_forecaster_destroy(stream);
}

static basecast_status never_create(void *context, void **state, basecast_error *error) {
    (void)context, (void)state, (void)error;
    return BASECAST_FAILED;
}

static basecast_status never_save(void *state, void *bytes, int64_t capacity, int64_t *length,
                                  basecast_error *error) {
    (void)state, (void)bytes, (void)capacity, (void)error;
    *length = 0;
    return BASECAST_FAILED;
}

TEST(a_model_that_cannot_be_created_saved_or_loaded_says_so) {
    basecast_model model = vtable_model("mine", NULL);
    const basecast_options *options = OPTIONS(MODELS(&model), .window = 5);
    basecast_forecaster *stream = fitted("mine", SERIES(1, 2, 3), options);
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    basecast_forecaster_destroy(stream);
    model.load = NULL;
    assert_fails(basecast_forecaster_load(bytes, length, options, &stream, ERR),
                 BASECAST_UNSUPPORTED, "cannot be used");
    free(bytes);

    model = vtable_model("mine", NULL);
    model.save = never_save;
    stream = fitted("mine", SERIES(1, 2, 3), options);
    assert_fails(basecast_forecaster_save(stream, NULL, 0, &length, ERR), BASECAST_FAILED,
                 "cannot be written");
    basecast_forecaster_destroy(stream);

    model.create = never_create;
    assert_fails(basecast_forecaster_create("mine", options, &stream, ERR), BASECAST_FAILED,
                 "mine");
    model = (basecast_model){
        .size = sizeof model, .name = "mine", .forecasts = (double[]){1}, .forecast_count = 1};
    assert_fails(basecast_forecaster_create("mine", options, &stream, ERR), BASECAST_UNSUPPORTED,
                 "cannot follow a stream");
}

TEST(a_stream_and_its_score_outlive_a_models_failure) {
    model_log log = {0};
    const basecast_model model = function_model("mine", &log);
    basecast_forecaster *stream =
        fitted("mine", SERIES(1, 3), OPTIONS(MODELS(&model), .metrics = "mae"));
    double next = 0;
    log.outcome = BASECAST_FAILED;
    assert_ok(basecast_forecaster_step(stream, 5, &next, ERR));
    assert_int_equal(basecast_reason(next), BASECAST_FAILED);
    log.outcome = BASECAST_OK;
    assert_ok(basecast_forecaster_step(stream, 7, &next, ERR));
    assert_near(next, 4, 0);
    assert_ok(basecast_forecaster_score(stream, "mae", &next, NULL, ERR));
    assert_near(next, 2, 0); /* naive stood in for both values */
    basecast_forecaster_destroy(stream);
}

static basecast_status needs_twelve(void *context, const double *history, int64_t length,
                                    int64_t steps, double *points, basecast_error *error) {
    (void)context, (void)steps, (void)error;
    assert_true(length >= 12);
    points[0] = history[length - 12];
    return BASECAST_OK;
}

TEST(intervals_do_not_ask_a_model_about_the_first_few_points) {
    uint64_t seed = 22;
    random_series(&seed, values, 40, 0);
    const basecast_model model = {.size = sizeof model, .name = "mine", .forecast = needs_twelve};
    basecast_result *result = forecasted(
        values, 40,
        OPTIONS(.methods = "", MODELS(&model), .levels = (double[]){80}, .level_count = 1));
    assert_true(basecast_result_bound(result, 0, 0, 1)[0] > values[28]);
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_a_model_gives_the_same_forecasts),
        cmocka_unit_test(a_model_gives_its_own_quantiles_or_gets_them_from_its_errors),
        cmocka_unit_test(a_model_that_fails_is_reported_while_the_others_are_scored),
        cmocka_unit_test(given_forecasts_must_cover_the_plan),
        cmocka_unit_test(a_badly_made_model_is_refused),
        cmocka_unit_test(a_model_is_a_forecaster_too),
        cmocka_unit_test(a_model_that_cannot_be_created_saved_or_loaded_says_so),
        cmocka_unit_test(a_stream_and_its_score_outlive_a_models_failure),
        cmocka_unit_test(intervals_do_not_ask_a_model_about_the_first_few_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
