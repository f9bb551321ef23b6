/* What a report draws is what the run scored: its twin is the run that keeps every forecast. */
#include "api/job_lists.h"
#include "report/redraw.h"
#include "support/check.h"
#include "support/models.h"

enum { MAX_LENGTH = 900, LEVEL_COUNT = 2 };
static const double levels[LEVEL_COUNT] = {80, 95};
static int64_t compared;

static void check_row(const bc_drawn_span *span, const double *drawn, const double *kept) {
    const int64_t horizon = span->plan.horizon;
    int64_t filled = 0;
    for (int64_t k = 0; k < span->origin_count; k++) {
        const int64_t i = span->origins[k];
        const int64_t start = bc_origin_at(&span->series, &span->plan, i) + span->plan.gap;
        for (int64_t s = 0; s < horizon; s++) {
            if (span->job->purpose == BC_FORECAST ||
                !isnan(bc_actual_at(&span->series, &span->plan, i, s))) {
                const double want = kept[i * horizon + s];
                assert_near_or_nan(drawn[start - span->first + s], want, 1e-9 * (1 + fabs(want)));
                filled += !isnan(want);
            }
        }
    }
    compared += filled;
    for (int64_t t = 0; t < span->count; t++) {
        filled -= !isnan(drawn[t]);
    }
    assert_int_equal(filled, 0);
}

static void check_run(bc_purpose purpose, const double *values, int64_t length,
                      const basecast_options *options) {
    const int64_t offsets[] = {0, length};
    basecast_result *result = NULL;
    assert_ok((purpose == BC_FORECAST ? basecast_forecast_panel
               : purpose == BC_COMPARE
                   ? basecast_compare_panel
                   : basecast_evaluate_panel)(values, offsets, 1, options, &result, ERR));
    bc_job job = {.purpose = purpose, .panel = {values, offsets, 1, 0}};
    bc_arena arena = basecast__arena_open(&job.host, NULL, 0);
    bc_work work = {&job.host, &arena, ERR, NULL};
    assert_ok(basecast__job_read(&job, options, &work));
    bc_drawn_span span;
    assert_true(basecast__drawn_span(&job, 0, &span));
    for (int64_t m = 0; m < job.method_count; m++) {
        bc_drawn_forecasts drawn;
        assert_ok(basecast__redraw(&span, m, m % 2 == 0, &drawn, &work));
        const int was_scored = basecast_result_statuses(result)[m] == BASECAST_OK;
        if (!was_scored && (purpose == BC_FORECAST || m >= job.baseline_count)) {
            assert_null(drawn.rows);
            continue;
        }
        const int64_t source = was_scored ? m : 0; /* naive */
        assert_int_equal(drawn.is_stand_in, !was_scored);
        assert_non_null(drawn.rows);
        check_row(&span, drawn.rows, basecast_result_forecasts(result, source));
        for (int64_t row = 0; row < 2 * drawn.band_count; row++) {
            const int64_t level = LEVEL_COUNT - 1 - row / 2;
            assert_near(drawn.levels[row / 2], levels[level], 1e-9);
            check_row(&span, drawn.rows + (1 + row) * span.count,
                      basecast_result_bound(result, source, level, (int32_t)(row % 2)));
        }
    }
    basecast__arena_close(&arena);
    basecast_result_destroy(result);
}

TEST(test_every_kind_of_plan_and_method) {
    const basecast_model function = function_model("function", NULL);
    const basecast_model vtable = vtable_model("vtable", NULL);
    uint64_t seed = 5;
    for (int round = 0; round < 48; round++) {
        double values[MAX_LENGTH];
        const int64_t length = random_between(&seed, 120, MAX_LENGTH);
        random_series(&seed, values, length, round % 5 == 0 ? 0.05 : 0);
        basecast_options options = {
            .size = sizeof options,
            .methods = round % 16 == 1 ? "naive,standard"
                                       : "naive,drift,auto,rolling_median:9,theta,lag:800,damped",
            .period = round % 2 == 0 ? 1 : 7,
            .horizon = round % 3 == 0 ? 1 : random_between(&seed, 2, 14),
            .gap = random_between(&seed, 0, 2),
            .window = round % 7 == 3 ? 60 : 0,
            .levels = levels,
            .level_count = round % 3 == 2 ? LEVEL_COUNT : 0,
            .models = (const basecast_model *[]){&function, &vtable},
            .model_count = 2,
            .keep = BASECAST_KEEP_FORECASTS};
        const bc_purpose purpose = round % 4 == 3   ? BC_FORECAST
                                   : round % 4 == 2 ? BC_COMPARE
                                                    : BC_EVALUATE;
        const int64_t origins[] = {length - 70, length - 69, length - 30, length - 5, length};
        const int64_t origin_offsets[] = {0, COUNT(origins)};
        uint8_t is_scored[COUNT(origins) * 14];
        for (int64_t i = 0; i < COUNT(is_scored); i++) {
            is_scored[i] = i % 5 != 4;
        }
        if (round % 8 == 2) {
            options.origins = origins;
            options.origin_offsets = origin_offsets;
            options.is_scored = is_scored;
        } else if (purpose != BC_FORECAST) {
            options.step = random_between(&seed, 1, 3);
            options.test = round % 8 == 0 ? length / 2 : 0;
        }
        check_run(purpose, values, length, &options);
    }
    assert_true(compared > 20000);
}

/* The history is long enough for holt, but it has one observed value, and holt needs two. */
TEST(test_naive_is_drawn_for_a_baseline_that_holes_left_unfitted) {
    const double values[] = {NAN, NAN, 4, NAN, 5, 7, 6, 9};
    const basecast_options options = {.size = sizeof options,
                                      .methods = "naive,holt",
                                      .test = 4,
                                      .keep = BASECAST_KEEP_FORECASTS};
    check_run(BC_EVALUATE, values, COUNT(values), &options);
}

TEST(test_naive_is_drawn_until_a_baseline_can_start) {
    double values[60];
    uint64_t seed = 7;
    random_series(&seed, values, COUNT(values), 0);
    const basecast_model function = function_model("function", NULL);
    const basecast_options options = {.size = sizeof options,
                                      .methods =
                                          "naive,lag:20,rolling_mean:30,seasonal_drift,lag:70",
                                      .period = 12,
                                      .test = 54,
                                      .horizon = 3,
                                      .step = 3,
                                      .models = (const basecast_model *[]){&function},
                                      .model_count = 1,
                                      .keep = BASECAST_KEEP_FORECASTS};
    compared = 0;
    check_run(BC_COMPARE, values, COUNT(values), &options);
    assert_int_equal(compared, 6 * 54);
}

TEST(test_forecasts_from_elsewhere) {
    enum { LENGTH = 400, TEST_SPAN = 300, HORIZON = 3, CELLS = (TEST_SPAN - 2) * HORIZON };
    static double values[LENGTH], cells[5 * CELLS];
    uint64_t seed = 6;
    random_series(&seed, values, LENGTH, 0.05);
    random_series(&seed, cells, COUNT(cells), 0);
    const basecast_model model = {.size = sizeof model,
                                  .name = "given",
                                  .forecasts = cells,
                                  .forecast_count = CELLS,
                                  .quantiles = cells + CELLS,
                                  .probabilities = (double[]){0.9, 0.025, 0.1, 0.975},
                                  .probability_count = 4};
    const basecast_options options = {.size = sizeof options,
                                      .methods = "naive,drift",
                                      .test = TEST_SPAN,
                                      .horizon = HORIZON,
                                      .levels = levels,
                                      .level_count = LEVEL_COUNT,
                                      .models = (const basecast_model *[]){&model},
                                      .model_count = 1,
                                      .keep = BASECAST_KEEP_FORECASTS};
    compared = 0;
    check_run(BC_COMPARE, values, LENGTH, &options);
    assert_true(compared > 10 * INT64_C(150)); /* the bands of naive and of the model too */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_kind_of_plan_and_method),
        cmocka_unit_test(test_naive_is_drawn_for_a_baseline_that_holes_left_unfitted),
        cmocka_unit_test(test_naive_is_drawn_until_a_baseline_can_start),
        cmocka_unit_test(test_forecasts_from_elsewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
