/* What the header promises of every call. */
#define _GNU_SOURCE
#include "support/models.h"
#include "support/runs.h"

#include <fenv.h>

static basecast_status (*plain_update)(void *, const double *, int64_t, basecast_error *);

static basecast_status refuse_negatives(void *state, const double *values, int64_t count,
                                        basecast_error *error) {
    for (int64_t t = 0; t < count; t++) {
        if (values[t] < 0) {
            return BASECAST_FAILED;
        }
    }
    return plain_update(state, values, count, error);
}

static basecast_model fussy_model(void) {
    basecast_model model = vtable_model("model", NULL);
    plain_update = model.update;
    model.update = refuse_negatives;
    return model;
}

TEST(a_failed_update_leaves_the_stream_as_it_was) {
    const basecast_model model = fussy_model();
    for (int i = 0; i < 4; i++) {
        basecast_forecaster *stream =
            fitted("model", SERIES(1, 2, 3, 4),
                   OPTIONS(MODELS(&model), .metrics = i % 2 ? "mae" : NULL, .intervals = i / 2));
        int64_t length = 0, later_length = 0;
        unsigned char *before = snapshot_of(stream, &length);
        assert_fails(basecast_forecaster_update(stream, SERIES(5, 6, -7, 8), ERR), BASECAST_FAILED,
                     "model");
        assert_fails(basecast_forecaster_update(stream, SERIES(-7), ERR), BASECAST_FAILED, "model");
        unsigned char *after = snapshot_of(stream, &later_length);
        assert_int_equal(later_length, length);
        assert_same(after, before, length);
        free(before);
        free(after);
        basecast_forecaster_destroy(stream);
    }
}

TEST(a_model_that_cannot_be_put_back_keeps_its_scores_and_asks_for_a_fit) {
    basecast_model model = fussy_model();
    model.save = NULL;
    basecast_forecaster *stream =
        fitted("model", SERIES(1, 2), OPTIONS(MODELS(&model), .metrics = "mae"));
    assert_fails(basecast_forecaster_update(stream, SERIES(5, -7), ERR), BASECAST_FAILED, "model");
    double number = 0;
    int64_t count = -1;
    assert_ok(basecast_forecaster_score(stream, "mae", &number, &count, ERR));
    assert_int_equal(count, 0);
    assert_fails(basecast_forecaster_predict(stream, 1, &number, ERR), BASECAST_TOO_SHORT,
                 "fitted");
    basecast_forecaster_destroy(stream);
}

TEST(a_step_asks_a_model_once_and_writes_no_error_when_it_succeeds) {
    model_log log = {.outcome = BASECAST_FAILED};
    const basecast_model model = function_model("model", &log);
    basecast_forecaster *stream =
        fitted("model", SERIES(1, 2), OPTIONS(MODELS(&model), .metrics = "mae"));
    basecast_error error = {0};
    for (int t = 0; t < 10; t++) {
        double next = 0;
        assert_ok(basecast_forecaster_step(stream, t, &next, &error));
        assert_int_equal(basecast_reason(next), BASECAST_FAILED);
    }
    assert_string_equal(error.message, "");
    assert_int_equal(log.fits, 1 + 10);
    basecast_forecaster_destroy(stream);
}

TEST(a_message_holds_whole_characters) {
    for (int shift = 0; shift < 3; shift++) {
        char name[128] = "xx";
        for (int i = shift; i < 120; i += 3) {
            memcpy(name + i, "\xE2\x82\xAC", 4);
        }
        basecast_forecaster *stream = NULL;
        assert_fails(basecast_forecaster_create(name, NULL, &stream, ERR), BASECAST_UNKNOWN_NAME,
                     "");
        int first_bytes = 0, last_bytes = 0;
        for (const char *c = last_error.message; *c != '\0'; c++) {
            first_bytes += *c == '\xE2';
            last_bytes += *c == '\xAC';
        }
        assert_true(first_bytes > 20 && first_bytes == last_bytes);
    }
}

TEST(a_size_that_ends_inside_a_pointer_is_refused) {
    const basecast_options options = {.size =
                                          offsetof(basecast_options, methods) + sizeof(char *) / 2};
    basecast_result *result = NULL;
    assert_fails(basecast_evaluate(SERIES(1, 2, 3), &options, &result, ERR),
                 BASECAST_INVALID_ARGUMENT, "sizeof");
}

TEST(a_model_may_not_take_the_name_of_a_method) {
    const basecast_model model = function_model("ses", NULL);
    basecast_forecaster *stream = NULL;
    assert_fails(basecast_forecaster_create("ses", OPTIONS(MODELS(&model)), &stream, ERR),
                 BASECAST_INVALID_ARGUMENT, "taken");
}

static void set_traps(int is_on) {
#if defined(__GLIBC__)
    (void)feclearexcept(FE_ALL_EXCEPT);
    (void)(is_on ? feenableexcept : fedisableexcept)(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#else
    (void)is_on;
#endif
}

TEST(a_host_may_trap_invalid_operations) {
    uint64_t seed = 1;
    const basecast_model model = function_model("model", NULL);
    for (int round = 0; round < 12; round++) {
        double values[90], next = 0;
        random_series(&seed, values, 90, round % 2 * 0.2);
        values[0] = values[1] = 0;
        set_traps(1);
        basecast_result *result = NULL;
        basecast_summary *summary = NULL;
        assert_ok(basecast_compare_panel(values, (int64_t[]){0, 50, 90}, 2,
                                         OPTIONS(.period = 4, .threads = 2, MODELS(&model)),
                                         &result, ERR));
        assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
        assert_ok(basecast_summary_verdict(
            summary, 0, &(basecast_verdict){.size = sizeof(basecast_verdict)}, ERR));
        basecast_summary_destroy(summary);
        basecast_result_destroy(result);
        for (int64_t m = 0; m < every_method_count; m++) {
            basecast_forecaster *stream = fitted(every_method[m], values, 2, OPTIONS(.period = 4));
            for (int t = 2; t < 90; t++) {
                assert_ok(basecast_forecaster_step(stream, values[t], &next, ERR));
            }
            basecast_forecaster_destroy(stream);
        }
        set_traps(0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_update_leaves_the_stream_as_it_was),
        cmocka_unit_test(a_model_that_cannot_be_put_back_keeps_its_scores_and_asks_for_a_fit),
        cmocka_unit_test(a_step_asks_a_model_once_and_writes_no_error_when_it_succeeds),
        cmocka_unit_test(a_message_holds_whole_characters),
        cmocka_unit_test(a_size_that_ends_inside_a_pointer_is_refused),
        cmocka_unit_test(a_model_may_not_take_the_name_of_a_method),
        cmocka_unit_test(a_host_may_trap_invalid_operations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
