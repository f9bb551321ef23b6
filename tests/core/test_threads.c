/* Threads change nothing but the time, and a call can be watched and cancelled. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include "support/models.h"
#include "support/runs.h"

#include <time.h>
#ifdef __unix__
#include <sys/wait.h>
#include <unistd.h>
#endif

/* Tells threads apart, also in a build without pthreads. */
static const void *this_thread(void) {
    static _Thread_local char mark;
    return &mark;
}

enum { POINTS = 140000, SERIES_COUNT = 120 };
static double values[POINTS];
static int64_t offsets[SERIES_COUNT + 1];

static void make_data(void) {
    uint64_t seed = 41;
    random_series(&seed, values, POINTS, 0.001);
    for (int64_t i = 1; i <= SERIES_COUNT; i++) {
        offsets[i] = offsets[i - 1] + random_between(&seed, 0, 90);
    }
}

static void assert_same_results(const basecast_result *one, const basecast_result *other) {
    const int64_t series = basecast_result_series_count(one);
    const int64_t methods = basecast_result_method_count(one);
    assert_same(basecast_result_statuses(one), basecast_result_statuses(other), series * methods);
    assert_same(basecast_result_picks(one), basecast_result_picks(other), series);
    for (int64_t k = 0; k < basecast_result_metric_count(one); k++) {
        assert_same(basecast_result_scores(one, k), basecast_result_scores(other, k),
                    series * methods);
    }
}

/* Runs the tasks last first, on the calling thread. */
static void backwards(void *context, int32_t count, void (*task)(void *, int32_t), void *argument) {
    *(int *)context += count;
    while (count > 0) {
        task(argument, --count);
    }
}

static void check_threads(const int64_t *bounds, int64_t count, basecast_options options) {
    basecast_result *results[2];
    options.keep = BASECAST_KEEP_PICKS;
    assert_ok(basecast_compare_panel(values, bounds, count, &options, &results[0], ERR));
    int tasks = 0;
    const basecast_host executor = {
        .size = sizeof executor, .context = &tasks, .execute = backwards};
    for (int i = 0; i < 3; i++) {
        options.threads = i == 0 ? 2 : 7;
        options.host = i == 2 ? &executor : NULL;
        assert_ok(basecast_compare_panel(values, bounds, count, &options, &results[1], ERR));
        assert_same_results(results[0], results[1]);
        basecast_verdict verdicts[2][SERIES_COUNT] = {{{.size = sizeof(basecast_verdict)}},
                                                      {{.size = sizeof(basecast_verdict)}}};
        assert_ok(basecast_result_verdicts(results[0], verdicts[0], count, ERR));
        assert_ok(basecast_result_verdicts(results[1], verdicts[1], count, ERR));
        assert_same(verdicts[0], verdicts[1], count);
        basecast_result_destroy(results[1]);
    }
    assert_true(tasks > 1);
    basecast_result_destroy(results[0]);
}

TEST(a_panel_has_the_same_bits_on_any_threads) {
    make_data();
    const basecast_model model = vtable_model("mine", NULL);
    check_threads(offsets, SERIES_COUNT,
                  *OPTIONS(.methods = "simple,drift,ses,auto", .metrics = "rmse,mdae", .period = 4,
                           .horizon = 3, .refit = 50, MODELS(&model)));
}

TEST(one_long_series_has_the_same_bits_on_any_threads) {
    make_data();
    const basecast_model model = vtable_model("mine", NULL);
    check_threads((int64_t[]){0, POINTS}, 1,
                  *OPTIONS(.methods = "lag:1..2,rolling_mean:5,rolling_median:7,drift",
                           .test = POINTS - 100, .refit = POINTS, MODELS(&model)));
}

TEST(the_parts_of_a_long_series_add_up) {
    make_data();
    basecast_result *result =
        evaluated(values, POINTS,
                  OPTIONS(.methods = "lag:2,rolling_mean:3", .test = POINTS - 100, .threads = 2,
                          .keep = EVERYTHING));
    for (int64_t m = 0; m < 2; m++) {
        double score = 0;
        assert_ok(basecast_score("rmse", values + 100, basecast_result_forecasts(result, m),
                                 POINTS - 100, NULL, &score, ERR));
        assert_close(basecast_result_scores(result, 0)[m], score, 1e-13);
        assert_close(basecast_result_step_scores(result, 0)[m], score, 1e-13);
    }
    basecast_result_destroy(result);
}

typedef struct watch {
    const void *caller;
    double last;
    int calls;
    int cancel_at;
    int faults;
} watch;

static int32_t report(void *context, double done) {
    watch *seen = context;
    seen->faults += seen->caller != this_thread() || done < seen->last || done > 1;
    seen->last = done;
    return ++seen->calls == seen->cancel_at;
}

TEST(progress_rises_to_one_and_can_cancel_at_any_call) {
    make_data();
    const basecast_model model = function_model("mine", NULL);
    for (int64_t threads = 1; threads <= 3; threads += 2) {
        for (int cancel_at = 1;; cancel_at += 1 + cancel_at / 2) {
            watch seen = {this_thread(), 0, 0, cancel_at, 0};
            basecast_result *result = NULL;
            const basecast_status status = basecast_compare_panel(
                values, offsets, SERIES_COUNT,
                OPTIONS(.methods = "naive,drift", MODELS(&model), .threads = threads,
                        .progress = report, .progress_context = &seen),
                &result, ERR);
            assert_int_equal(seen.faults, 0);
            if (seen.calls < cancel_at) {
                assert_ok(status);
                assert_near(seen.last, 1, 0);
                assert_true(threads > 1 || seen.calls > 20);
                basecast_result_destroy(result);
                break;
            }
            assert_fails(status, BASECAST_CANCELLED, "cancelled");
            assert_int_equal(seen.calls, cancel_at);
            assert_null(result);
        }
    }
}

static basecast_status note_thread(void *context, const double *history, int64_t length,
                                   int64_t steps, double *points, basecast_error *error) {
    (void)history, (void)length, (void)error;
    watch *seen = context;
    seen->faults += seen->caller != this_thread();
    memset(points, 0, (size_t)steps * sizeof *points);
    return BASECAST_OK;
}

TEST(a_model_that_is_not_thread_safe_stays_on_the_calling_thread) {
    make_data();
    watch seen = {.caller = this_thread()};
    const basecast_model model = {
        .size = sizeof model, .name = "mine", .context = &seen, .forecast = note_thread};
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, SERIES_COUNT,
                                      OPTIONS(.methods = "simple", MODELS(&model), .threads = 7),
                                      &result, ERR));
    assert_int_equal(seen.faults, 0);
    basecast_result_destroy(result);

    /* Without `create`, there is only one state to share. */
    basecast_model shared = vtable_model("shared", NULL);
    assert_ok(shared.create(NULL, &shared.context, ERR));
    shared.create = NULL;
    int tasks = 0;
    const basecast_host executor = {
        .size = sizeof executor, .context = &tasks, .execute = backwards};
    assert_ok(basecast_evaluate_panel(
        values, offsets, SERIES_COUNT,
        OPTIONS(.methods = "", MODELS(&shared), .threads = 7, .host = &executor), &result, ERR));
    assert_int_equal(tasks, 0);
    basecast_result_destroy(result);
    shared.destroy(shared.context);
}

#ifdef __unix__
TEST(a_child_process_can_call_the_library) {
    make_data();
    const basecast_options *options = OPTIONS(.methods = "naive", .threads = 3);
    basecast_result *before = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, SERIES_COUNT, options, &before, ERR));
    const pid_t child = fork();
    if (child == 0) {
        basecast_result *after = NULL;
        alarm(60);
        _exit(basecast_evaluate_panel(values, offsets, SERIES_COUNT, options, &after, NULL) !=
                  BASECAST_OK ||
              basecast_result_scores(after, 0)[0] != basecast_result_scores(before, 0)[0]);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    basecast_result_destroy(before);
}
#endif

#ifndef BASECAST_NO_THREADS
typedef struct standoff {
    const void *caller;
    atomic_int has_other_started, is_cancelled;
} standoff;

/* The calling thread finishes its series while another is held in its model, for up to 2 s. */
static basecast_status hold_other_threads(void *context, const double *history, int64_t length,
                                          int64_t steps, double *points, basecast_error *error) {
    (void)steps, (void)error;
    standoff *state = context;
    const int is_caller = this_thread() == state->caller;
    state->has_other_started |= !is_caller;
    for (int i = 0; i < 2000 && !(is_caller ? state->has_other_started : state->is_cancelled);
         i++) {
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    points[0] = history[length - 1];
    return BASECAST_OK;
}

static int32_t cancel_before_the_end(void *context, double done) {
    standoff *state = context;
    state->is_cancelled |= done < 1;
    return done < 1;
}

TEST(the_calling_thread_can_cancel_while_it_waits) {
    standoff state = {this_thread(), 0, 0};
    const basecast_model model = {.size = sizeof model,
                                  .flags = BASECAST_MODEL_THREAD_SAFE,
                                  .name = "model",
                                  .context = &state,
                                  .forecast = hold_other_threads};
    basecast_result *result = NULL;
    assert_fails(basecast_forecast_panel((double[]){1, 2}, (int64_t[]){0, 1, 2}, 2,
                                         OPTIONS(.methods = "", MODELS(&model), .threads = 2,
                                                 .progress = cancel_before_the_end,
                                                 .progress_context = &state),
                                         &result, ERR),
                 BASECAST_CANCELLED, "cancelled");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifndef BASECAST_NO_THREADS
        cmocka_unit_test(the_calling_thread_can_cancel_while_it_waits),
#endif
        cmocka_unit_test(a_panel_has_the_same_bits_on_any_threads),
        cmocka_unit_test(one_long_series_has_the_same_bits_on_any_threads),
        cmocka_unit_test(the_parts_of_a_long_series_add_up),
        cmocka_unit_test(progress_rises_to_one_and_can_cancel_at_any_call),
        cmocka_unit_test(a_model_that_is_not_thread_safe_stays_on_the_calling_thread),
#ifdef __unix__
        cmocka_unit_test(a_child_process_can_call_the_library),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
