/* Fails the Nth allocation, for every N, in each entry point that allocates. */

#include "support/heap.h"
#include "support/models.h"
#include "support/runs.h"

enum { LENGTH = 20000, SHORT = 60 };
static double values[LENGTH];

static long failed_allocations; /* in all the tests */

/* An attempt releases what it made when it succeeds. `check` looks at objects after a failure. */
typedef basecast_status attempt(void *argument);

static long fail_each(attempt *call, attempt *check, void *argument) {
    for (long n = 1;; n++) {
        const long alive = heap.alive;
        heap.made = 0;
        heap.fail_at = n;
        const basecast_status status = call(argument);
        heap.fail_at = 0;
        if (heap.made < n) {
            assert_ok(status);
            return n - 1;
        }
        failed_allocations++;
        assert_fails(status, BASECAST_NO_MEMORY, "memory");
        if (check == NULL) {
            assert_int_equal(heap.alive, alive);
        } else {
            assert_ok(check(argument));
        }
    }
}

static int set_up(void **state) {
    (void)state;
    uint64_t seed = 61;
    for (int64_t t = 0; t < LENGTH; t++) {
        values[t] = t % 50 == 7              ? NAN
                    : t < SHORT && t % 3 > 0 ? 0
                                             : 9 + (double)(t % 4) + random_normal(&seed);
    }
    return 0;
}

typedef struct job {
    basecast_status (*call)(const double *, const int64_t *, int64_t, const basecast_options *,
                            basecast_result **, basecast_error *);
    const basecast_options *options;
    int64_t length;
} job;

static basecast_status run_job(void *argument) {
    const job *asked = argument;
    basecast_result *result = NULL;
    const basecast_status status =
        asked->call(values, (int64_t[]){0, SHORT, asked->length}, 2, asked->options, &result, ERR);
    assert_true((result == NULL) == (status != BASECAST_OK));
    basecast_result_destroy(result);
    return status;
}

TEST(runs_fail_cleanly) {
    model_log log = {0};
    model_log failing = {.outcome = BASECAST_FAILED};
    const basecast_model models[] = {function_model("function", &log), vtable_model("vtable", &log),
                                     vtable_model("failing", &failing)};
    for (int i = 0; i < 12; i++) {
        const basecast_options *options =
            OPTIONS(.methods = "standard", .metrics = "rmse,mdae",
                    MODELS(models, models + 1, models + 2), .period = 4, .horizon = 2, .gap = 1,
                    .test = 8, .refit = 8, .window = i / 3 == 1 ? 50 : 0, .levels = (double[]){80},
                    .level_count = i / 3 == 2, .threads = i / 3 == 3 ? 2 : 1,
                    .keep = EVERYTHING | BASECAST_KEEP_CONFIDENCE_SET, .host = &heap_host);
        job asked = {i % 3 == 0   ? basecast_evaluate_panel
                     : i % 3 == 1 ? basecast_forecast_panel
                                  : basecast_compare_panel,
                     options, 200};
        assert_true(fail_each(run_job, NULL, &asked) > 2);
    }
    assert_int_equal(log.states + failing.states, 0);
}

/* Working memory comes in blocks, so only a long series makes each method ask for its own. */
TEST(each_method_fails_cleanly_on_a_long_series) {
    static const char *const wide[] = {"lag:9000",
                                       "rolling_mean:4000",
                                       "rolling_median:100",
                                       "rolling_median:4000",
                                       "seasonal_median:100:50",
                                       "seasonal_ewma:9000:0.1"};
    for (int64_t i = 0; i < 2 * (every_method_count + COUNT(wide)); i++) {
        const int64_t m = i / 2;
        const basecast_options *options =
            OPTIONS(.methods =
                        m < every_method_count ? every_method[m] : wide[m - every_method_count],
                    .metrics = i % 2 ? "mdae" : "rmse", .period = 4, .test = LENGTH / 2,
                    .refit = LENGTH, .keep = i % 2 ? BASECAST_KEEP_STEP_SCORES : 0,
                    .host = &heap_host);
        assert_true(fail_each(run_job, NULL, &(job){basecast_evaluate_panel, options, LENGTH}) > 0);
    }
}

typedef struct subject {
    const char *method;
    const basecast_options *options;
    basecast_forecaster *stream;
    unsigned char *before;
    int64_t length;
} subject;

static basecast_status create(void *argument) {
    const subject *on = argument;
    basecast_forecaster *made = NULL;
    const basecast_status status = basecast_forecaster_create(on->method, on->options, &made, ERR);
    basecast_forecaster_destroy(made);
    return status;
}

static basecast_status clone(void *argument) {
    basecast_forecaster *made = NULL;
    const basecast_status status =
        basecast_forecaster_clone(((subject *)argument)->stream, &made, ERR);
    basecast_forecaster_destroy(made);
    return status;
}

static basecast_status load(void *argument) {
    const subject *on = argument;
    basecast_forecaster *made = NULL;
    const basecast_status status =
        basecast_forecaster_load(on->before, on->length, on->options, &made, ERR);
    basecast_forecaster_destroy(made);
    return status;
}

static basecast_status fit(void *argument) {
    return basecast_forecaster_fit(((subject *)argument)->stream, values + 100, 300, ERR);
}

static basecast_status update(void *argument) {
    return basecast_forecaster_update(((subject *)argument)->stream, values + 400, 900, ERR);
}

static basecast_status is_unchanged(void *argument) {
    const subject *on = argument;
    int64_t length = 0;
    unsigned char *now = snapshot_of(on->stream, &length);
    assert_int_equal(length, on->length);
    assert_same(now, on->before, length);
    free(now);
    double point = 0;
    return basecast_forecaster_predict(on->stream, 1, &point, ERR);
}

static long fail_on(subject *on, attempt *call) {
    on->before = snapshot_of(on->stream, &on->length);
    const long allocations = fail_each(call, is_unchanged, on);
    free(on->before);
    return allocations;
}

/* The period that it finds needs more room than its state has. */
TEST(auto_fails_cleanly_when_it_finds_a_period) {
    double kept[LENGTH];
    memcpy(kept, values, sizeof kept);
    for (int t = 0; t < LENGTH; t++) {
        values[t] = t * 5 % 24 + 0.01 * (t * t % 13);
    }
    subject on = {"auto", OPTIONS(.host = &heap_host), NULL, NULL, 0};
    on.stream = fitted(on.method, values, LENGTH, on.options);
    assert_int_equal(heap.alive, 2);
    assert_true(fail_on(&on, load) > 1);
    assert_true(fail_on(&on, fit) > 1);
    assert_int_equal(fail_on(&on, update), 0);
    basecast_forecaster_destroy(on.stream);
    assert_int_equal(heap.alive, 0);
    memcpy(values, kept, sizeof kept);
}

TEST(forecasters_fail_cleanly_and_bounded_ones_never_allocate_to_update) {
    const basecast_model models[] = {function_model("function", NULL),
                                     vtable_model("vtable", NULL)};
    for (int64_t i = 0; i < 4 * (every_method_count + 2); i++) {
        const int64_t m = i / 4;
        const int has_window = i % 2 == 1;
        subject on = {
            m < every_method_count ? every_method[m] : models[m - every_method_count].name,
            OPTIONS(.period = 4, .horizon = 2, .metrics = "mae", .window = has_window ? 40 : 0,
                    .intervals = i % 4 / 2, MODELS(models, models + 1), .host = &heap_host),
            NULL, NULL, 0};
        assert_true(fail_each(create, NULL, &on) > 0);
        on.stream = fitted(on.method, values, SHORT, on.options);
        assert_true(fail_on(&on, clone) > 1);
        assert_true(fail_on(&on, load) > 0);
        fail_on(&on, fit);
        /* A scored model is copied before it takes a block, in case it fails partway. */
        const int grows =
            m >= every_method_count || (!has_window && strcmp(on.method, "expanding_median") == 0);
        assert_int_equal(fail_on(&on, update) > 0, grows);
        basecast_forecaster_destroy(on.stream);
        assert_int_equal(heap.alive, 0);
    }
}

TEST(a_stream_in_the_callers_memory_never_allocates) {
    basecast_options options =
        *OPTIONS(.metrics = "rmse", .levels = (double[]){80}, .level_count = 1, .host = &heap_host);
    assert_ok(basecast_forecaster_size("rolling_median:24", &options, &options.memory_size, ERR));
    options.memory = malloc((size_t)options.memory_size);
    heap.made = 0;
    basecast_forecaster *stream = fitted("rolling_median:24", values, 500, &options);
    double next = 0;
    assert_ok(basecast_forecaster_step(stream, 1, &next, ERR));
    assert_ok(basecast_forecaster_quantiles(stream, 1, SERIES(0.9), &next, ERR));
    basecast_forecaster_destroy(stream);
    assert_int_equal(heap.made, 0);
    free(options.memory);
}

/* The entry points on arrays, on a result and on a summary, by number. */
typedef struct reading {
    int which;
    basecast_result *result;
    basecast_summary *summary;
    unsigned char *bytes;
    int64_t length;
} reading;

enum { READINGS = 19 };

static basecast_status read_summary(const reading *on) {
    basecast_summary *made = NULL;
    int32_t order[3];
    basecast_status status = BASECAST_OK;
    switch (on->which) {
    case 9:
        status = basecast_summary_create(on->result, NULL, &made, ERR);
        break;
    case 10:
        status = basecast_summary_load(on->bytes, on->length, &heap_host, &made, ERR);
        break;
    case 11:
        return basecast_summary_rank(on->summary, order, 3, ERR);
    case 12:
        return basecast_summary_standing(
            on->summary, 1, &(basecast_standing){.size = sizeof(basecast_standing)}, ERR);
    case 13:
        return basecast_summary_verdict(on->summary, 0,
                                        &(basecast_verdict){.size = sizeof(basecast_verdict)}, ERR);
    case 14:
        return basecast_summary_leaders(on->summary, order, 3, &(int64_t){0}, ERR);
    case 15:
        return basecast_summary_sentence(on->summary, 0, (char[BASECAST_TEXT_CAPACITY]){0},
                                         BASECAST_TEXT_CAPACITY, ERR);
    case 16:
        return basecast_summary_breakdown(on->summary, BASECAST_BY_SEGMENT, 1, 0,
                                          &(basecast_verdict){.size = sizeof(basecast_verdict)},
                                          ERR);
    default:
        return basecast_summary_merge(on->summary, on->summary, ERR);
    }
    basecast_summary_destroy(made);
    return status;
}

static basecast_status read_something(void *argument) {
    const reading *on = argument;
    const double *clean = values + 108;
    double out[4];
    int32_t slots[4];
    basecast_test test = {.size = sizeof test};
    const basecast_score_options scoring = {
        .size = sizeof scoring, .upper = clean + 1, .host = &heap_host};
    switch (on->which) {
    case 0:
        return basecast_score("mdae", values, clean, 40, &scoring, out, ERR);
    case 1:
        return basecast_score("winkler", values, clean, 40, &scoring, out, ERR);
    case 2:
        return basecast_diebold_mariano(values, LENGTH - 1, values + 1, LENGTH - 1, NULL,
                                        &heap_host, &test, ERR);
    case 3:
        return basecast_ljung_box(values, LENGTH, NULL, &heap_host, &test, ERR);
    case 4:
        return basecast_autocorrelations(values, LENGTH, 4, &heap_host, out, ERR);
    case 5:
        return basecast_confidence_set(values, 4, 200, NULL, &heap_host, out, ERR);
    case 6:
        return basecast_diagnose(values + 1, values, values, LENGTH - 1, NULL, &heap_host,
                                 &(basecast_diagnosis){.size = sizeof(basecast_diagnosis)}, ERR);
    case 7:
        return basecast_grid_place((int32_t[]){1, 0, 1, 0}, (int64_t[]){4, 3, 1, 2}, 4, &heap_host,
                                   &(basecast_grid){.size = sizeof(basecast_grid),
                                                    .series_count = 2,
                                                    .starts = (int64_t[2]){0},
                                                    .offsets = (int64_t[3]){0}},
                                   slots, ERR);
    case 8:
        return basecast_result_rank(on->result, 0, slots, 3, ERR);
    case 17:
        return basecast_find_period(values, LENGTH, BASECAST_SEARCH_ALL,
                                    OPTIONS(.host = &heap_host), &(int64_t){0}, ERR);
    default:
        return read_summary(on);
    }
}

static basecast_status summary_is_unchanged(void *argument) {
    const reading *on = argument;
    unsigned char *now = malloc((size_t)on->length);
    int64_t length = 0;
    const basecast_status status =
        basecast_summary_save(on->summary, now, on->length, &length, ERR);
    assert_same(now, on->bytes, on->length);
    free(now);
    return status;
}

TEST(everything_else_fails_cleanly) {
    const basecast_model model = function_model("function", NULL);
    reading on = {0};
    assert_ok(basecast_compare_panel(values, (int64_t[]){0, 60, 120, 180, 240, 300, 360, 420}, 7,
                                     OPTIONS(.methods = "naive,drift", MODELS(&model),
                                             .host = &heap_host, .segments = (int32_t[7]){1}),
                                     &on.result, ERR));
    assert_ok(basecast_summary_create(on.result, NULL, &on.summary, ERR));
    assert_ok(basecast_summary_save(on.summary, NULL, 0, &on.length, ERR));
    on.bytes = malloc((size_t)on.length);
    assert_ok(basecast_summary_save(on.summary, on.bytes, on.length, &on.length, ERR));
    long allocations = 0;
    for (; on.which < READINGS; on.which++) {
        allocations += fail_each(read_something, summary_is_unchanged, &on);
    }
    assert_true(allocations >= 10);
    free(on.bytes);
    basecast_summary_destroy(on.summary);
    basecast_result_destroy(on.result);
    assert_int_equal(heap.alive, 0);
    print_message("%ld allocations were failed\n", failed_allocations);
}

static basecast_status merge_pair(void *argument) {
    basecast_summary **pair = argument;
    return basecast_summary_merge(pair[0], pair[1], ERR);
}

static basecast_status compare_in_segment(void *segment) {
    const basecast_model model = function_model("function", NULL);
    basecast_result *result = NULL;
    const basecast_status status = basecast_compare(
        values, SHORT,
        OPTIONS(.methods = "lag:500,drift", MODELS(&model), .host = &heap_host, .horizon = 9,
                .keep = BASECAST_KEEP_STEP_VERDICTS, .segments = segment),
        &result, ERR);
    basecast_result_destroy(result);
    return status;
}

TEST(breakdowns_and_their_merges_fail_cleanly) {
    const basecast_model model = function_model("function", NULL);
    basecast_summary *pair[2];
    for (int32_t i = 0; i < 2; i++) {
        basecast_result *result = NULL;
        assert_true(fail_each(compare_in_segment, NULL, &i) >= 3);
        assert_ok(basecast_compare(
            values, SHORT,
            OPTIONS(.methods = "naive", MODELS(&model), .host = &heap_host, .segments = &i),
            &result, ERR));
        assert_ok(basecast_summary_create(result, NULL, &pair[i], ERR));
        basecast_result_destroy(result);
    }
    assert_int_equal(fail_each(merge_pair, NULL, pair), 1);
    assert_int_equal(basecast_summary_series_count(pair[0]), 2);
    assert_int_equal(basecast_summary_row_count(pair[0], BASECAST_BY_SEGMENT), 2);
    basecast_summary_destroy(pair[0]);
    basecast_summary_destroy(pair[1]);
    assert_int_equal(heap.alive, 0);
}

/* Only the second series is intermittent. */
TEST(a_merge_of_dense_and_sparse_series_needs_no_memory) {
    basecast_summary *pair[2];
    for (int i = 0; i < 2; i++) {
        basecast_result *result =
            evaluated(values + (1 - i) * SHORT, SHORT, OPTIONS(.host = &heap_host));
        assert_ok(basecast_summary_create(result, NULL, &pair[i], ERR));
        basecast_result_destroy(result);
    }
    assert_int_equal(fail_each(merge_pair, NULL, pair), 0);
    assert_int_equal(basecast_summary_series_count(pair[0]), 2);
    basecast_summary_destroy(pair[0]);
    basecast_summary_destroy(pair[1]);
    assert_int_equal(heap.alive, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_fail_cleanly),
        cmocka_unit_test(each_method_fails_cleanly_on_a_long_series),
        cmocka_unit_test(auto_fails_cleanly_when_it_finds_a_period),
        cmocka_unit_test(forecasters_fail_cleanly_and_bounded_ones_never_allocate_to_update),
        cmocka_unit_test(a_stream_in_the_callers_memory_never_allocates),
        cmocka_unit_test(everything_else_fails_cleanly),
        cmocka_unit_test(breakdowns_and_their_merges_fail_cleanly),
        cmocka_unit_test(a_merge_of_dense_and_sparse_series_needs_no_memory),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
