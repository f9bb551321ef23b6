/* Hosts that were built against another release, whose structs are shorter or longer. */
#include "support/check.h"

static const double series[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};

enum { JUNK = 0x5A };

/* The struct as a host has it whose header ends before the field at `size`. What follows it in
 * memory is junk, which the library must neither read nor write. */
static void shorten(void *whole, size_t whole_size, size_t size) {
    const int64_t stated = (int64_t)size;
    memcpy(whole, &stated, sizeof stated);
    memset((char *)whole + size, JUNK, whole_size - size);
}
#define END_BEFORE(type, pointer, field) shorten((pointer), sizeof(type), offsetof(type, field))

static void assert_untouched(const void *whole, size_t whole_size) {
    int64_t size = 0;
    memcpy(&size, whole, sizeof size);
    assert_true((size_t)size < whole_size);
    for (size_t i = (size_t)size; i < whole_size; i++) {
        assert_int_equal(((const unsigned char *)whole)[i], JUNK);
    }
}

static double first_score(const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate(series, COUNT(series), options, &result, ERR));
    const double score = basecast_result_scores(result, 0)[0];
    basecast_result_destroy(result);
    return score;
}

/* The default test span is the last 4 points, where the naive errors are -1, 1, 5 and -4. */
static const double naive_mae = 2.75;

TEST(shorter_options_take_the_defaults) {
    basecast_options options = {.methods = "naive", .metrics = "mae"};
    END_BEFORE(basecast_options, &options, period);
    assert_near(first_score(&options), naive_mae, 0);
}

TEST(a_shorter_host_takes_the_defaults) {
    basecast_host host = {.instruction_set = BASECAST_ISA_BASELINE};
    END_BEFORE(basecast_host, &host, context);
    assert_int_equal(basecast_instruction_set(&host), BASECAST_ISA_BASELINE);
    const basecast_options options = {
        .size = sizeof options, .methods = "naive", .metrics = "mae", .host = &host};
    assert_near(first_score(&options), naive_mae, 0);
}

static basecast_status repeat_last(void *context, const double *history, int64_t length,
                                   int64_t steps, double *points, basecast_error *error) {
    (void)context, (void)steps, (void)error;
    points[0] = history[length - 1];
    return BASECAST_OK;
}

static basecast_options options_with(const basecast_model *const *models, int64_t count,
                                     const char *methods) {
    return (basecast_options){.size = sizeof(basecast_options),
                              .methods = methods,
                              .metrics = "mae",
                              .models = models,
                              .model_count = count};
}

TEST(a_shorter_model_is_evaluated) {
    basecast_model model = {.name = "last", .forecast = repeat_last};
    END_BEFORE(basecast_model, &model, create);
    const basecast_model *models[] = {&model};
    const basecast_options options = options_with(models, 1, "");
    assert_near(first_score(&options), naive_mae, 0);
}

TEST(shorter_score_options_take_the_defaults) {
    basecast_score_options options = {0};
    END_BEFORE(basecast_score_options, &options, history);
    double score = 0;
    assert_ok(basecast_score("mae", series + 16, series + 15, 4, &options, &score, ERR));
    assert_near(score, naive_mae, 0);
}

TEST(a_shorter_plan_is_filled_to_its_end_and_no_further) {
    basecast_plan plan = {0};
    END_BEFORE(basecast_plan, &plan, origin_count);
    assert_ok(basecast_plan_origins(COUNT(series), NULL, &plan, ERR));
    assert_int_equal(plan.test, 4);
    assert_int_equal(plan.first_origin, 16);
    assert_untouched(&plan, sizeof plan);
}

TEST(a_shorter_test_has_shorter_options_too) {
    basecast_test_options options = {0};
    END_BEFORE(basecast_test_options, &options, lags);
    basecast_test test = {0};
    END_BEFORE(basecast_test, &test, p_value);
    basecast_test whole = {.size = sizeof whole};
    assert_ok(basecast_ljung_box(series, COUNT(series), &options, NULL, &test, ERR));
    assert_ok(basecast_ljung_box(series, COUNT(series), NULL, NULL, &whole, ERR));
    assert_true(test.statistic == whole.statistic);
    assert_untouched(&test, sizeof test);
}

TEST(an_array_of_shorter_verdicts_keeps_its_stride) {
    const basecast_model first = {.size = sizeof first, .name = "first", .forecast = repeat_last};
    const basecast_model other = {.size = sizeof other, .name = "other", .forecast = repeat_last};
    const basecast_model *models[] = {&first, &other};
    const basecast_options options = options_with(models, 2, "drift");
    basecast_result *result = NULL;
    assert_ok(basecast_compare(series, COUNT(series), &options, &result, ERR));

    struct {
        int64_t size;
        int32_t outcome, reason;
        int64_t baseline, count;
    } verdicts[6] = {{.size = sizeof verdicts[0]}, [2] = {.size = JUNK}};
    assert_ok(basecast_result_verdicts(result, (basecast_verdict *)verdicts, 2, ERR));
    assert_int_equal(verdicts[0].count, 5);
    assert_int_equal(verdicts[1].count, 5);
    assert_int_equal(verdicts[2].size, JUNK);
    basecast_result_destroy(result);
}

TEST(longer_options_are_refused_only_if_they_use_a_later_field) {
    struct {
        basecast_options known;
        int64_t later;
    } options = {{.size = sizeof options, .methods = "naive", .metrics = "mae"}, 0};
    assert_near(first_score(&options.known), naive_mae, 0);

    options.later = 1;
    basecast_result *result = NULL;
    assert_fails(basecast_evaluate(series, COUNT(series), &options.known, &result, ERR),
                 BASECAST_UNSUPPORTED, "does not have");
}

TEST(a_longer_plan_gets_zero_in_its_later_fields) {
    struct {
        basecast_plan known;
        int64_t later;
    } plan = {{.size = sizeof plan}, JUNK};
    assert_ok(basecast_plan_origins(COUNT(series), NULL, &plan.known, ERR));
    assert_int_equal(plan.known.origin_count, 4);
    assert_int_equal(plan.later, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shorter_options_take_the_defaults),
        cmocka_unit_test(a_shorter_host_takes_the_defaults),
        cmocka_unit_test(a_shorter_model_is_evaluated),
        cmocka_unit_test(shorter_score_options_take_the_defaults),
        cmocka_unit_test(a_shorter_plan_is_filled_to_its_end_and_no_further),
        cmocka_unit_test(a_shorter_test_has_shorter_options_too),
        cmocka_unit_test(an_array_of_shorter_verdicts_keeps_its_stride),
        cmocka_unit_test(longer_options_are_refused_only_if_they_use_a_later_field),
        cmocka_unit_test(a_longer_plan_gets_zero_in_its_later_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
