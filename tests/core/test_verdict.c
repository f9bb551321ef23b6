/* Verdicts on single series. */
#include "support/check.h"
#include "support/slow_mean_test.h"

enum { LENGTH = 300, TEST_SPAN = 100, MAX_MODELS = 4, MAX_STEPS = 6 };

static double values[LENGTH];
static double forecasts[MAX_MODELS][TEST_SPAN * MAX_STEPS];
static basecast_model models[MAX_MODELS];
static const basecast_model *const model_list[] = {models, models + 1, models + 2, models + 3};
static basecast_verdict verdicts[MAX_MODELS];
static basecast_plan plan;

static void make_walk(uint64_t seed, double start, double size) {
    double level = start;
    for (int t = 0; t < LENGTH; t++) {
        level += random_normal(&seed);
        values[t] = level * size;
    }
}

static basecast_options options_for(const char *methods, int64_t model_count) {
    return (basecast_options){.size = sizeof(basecast_options),
                              .methods = methods,
                              .test = TEST_SPAN,
                              .models = model_list,
                              .model_count = model_count};
}

/* The model's error is `share` of the naive method's, plus noise. */
static void make_model(const basecast_options *options, int index, double share, double noise) {
    static const char *const names[] = {"a", "b", "c", "d"};
    basecast_options bare = *options;
    bare.model_count = 0;
    plan.size = sizeof plan;
    assert_ok(basecast_plan_origins(LENGTH, &bare, &plan, ERR));
    uint64_t seed = 100 + (uint64_t)index;
    for (int64_t i = 0; i < plan.origin_count * plan.horizon; i++) {
        const int64_t origin = plan.first_origin + i / plan.horizon * plan.step;
        const double actual = values[origin + plan.gap + i % plan.horizon];
        const double forecast =
            share * values[origin - 1] + (1 - share) * actual + noise * random_normal(&seed);
        forecasts[index][i] = isnan(forecast) ? 0 : forecast;
    }
    models[index] = (basecast_model){.size = sizeof(basecast_model),
                                     .name = names[index],
                                     .forecasts = forecasts[index],
                                     .forecast_count = plan.origin_count * plan.horizon};
}

static basecast_result *compare(const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_compare(values, LENGTH, options, &result, ERR));
    verdicts[0].size = sizeof *verdicts;
    assert_ok(basecast_result_verdicts(result, verdicts, MAX_MODELS, ERR));
    return result;
}

static basecast_verdict judge(const basecast_options *options) {
    basecast_result_destroy(compare(options));
    return verdicts[0];
}

static void assert_outcome(basecast_verdict verdict, const char *outcome, basecast_status reason) {
    assert_string_equal(basecast_verdict_name(verdict.outcome), outcome);
    assert_string_equal(basecast_status_name(verdict.reason), basecast_status_name(reason));
}

TEST(each_outcome_comes_with_its_evidence) {
    make_walk(1, 100, 1);
    const basecast_options options = options_for("expanding_mean,naive,rolling_mean:500,lag:3", 3);
    make_model(&options, 0, 0.5, 0);
    make_model(&options, 1, 1, 2);
    make_model(&options, 2, 1, 0.01);
    judge(&options);
    assert_outcome(verdicts[0], "beats", BASECAST_OK);
    assert_outcome(verdicts[1], "loses", BASECAST_OK);
    assert_outcome(verdicts[2], "inconclusive", BASECAST_OK);
    assert_int_equal(verdicts[0].baseline, 1);
    assert_int_equal(verdicts[0].count, TEST_SPAN);
    assert_near(verdicts[0].skill, 0.5, 1e-12);
    assert_near(verdicts[0].skill_low, 0.5, 1e-7);
    assert_true(verdicts[1].skill_low < 1 - sqrt(5) && 1 - sqrt(5) < verdicts[1].skill_high);
    assert_true(verdicts[1].skill_high < 0);
}

TEST(skill_and_confidence_set_equal_those_on_arrays) {
    uint64_t seed = 2;
    for (int round = 0; round < 40; round++) {
        random_series(&seed, values, LENGTH, round % 2 ? 0.1 : 0);
        basecast_options options = options_for("naive,rolling_mean:2..9,drift,expanding_mean", 1);
        options.loss = round / 2 % 2;
        options.keep = BASECAST_KEEP_ERRORS | BASECAST_KEEP_CONFIDENCE_SET;
        options.seed = (uint64_t)round;
        make_model(&options, 0, 0.7, 0.5);
        FOR_EACH_INSTRUCTION_SET(host) {
            options.host = &host;
            basecast_result *result = compare(&options);
            const basecast_test_options settings = {
                .size = sizeof settings, .loss = options.loss, .seed = options.seed};
            const double *scores = basecast_result_scores(result, 0);
            double errors[12][TEST_SPAN];
            for (int m = 0; m < 12; m++) {
                memcpy(errors[m], basecast_result_errors(result, m), sizeof *errors);
                assert_true(m == 11 || scores[verdicts[0].baseline] <= scores[m] * (1 + 1e-12));
            }
            assert_close(verdicts[0].score, scores[11], 1e-12);
            assert_near(verdicts[0].skill, 1 - scores[11] / scores[verdicts[0].baseline], 1e-12);
            assert_int_equal(verdicts[0].count, basecast_result_counts(result)[0]);
            double set[12];
            assert_ok(basecast_confidence_set(*errors, 12, TEST_SPAN, &settings, &host, set, ERR));
            for (int m = 0; m < 12; m++) {
                assert_near(basecast_result_confidence_set(result)[m], set[m], 0.002);
            }
            basecast_result_destroy(result);
        }
    }
}

TEST(overlap_follows_horizon_gap_and_step) {
    /* Each plan has twice as many origins as overlap, so that t has 2 degrees of freedom. */
    static const int64_t plans[][5] = {
        /* horizon, gap, step, overlap, test */
        {6, 0, 1, 6, 17}, {1, 3, 1, 4, 11}, {6, 0, 2, 3, 16}, {4, 3, 2, 4, 21}, {5, 4, 3, 3, 24},
    };
    for (int64_t i = 0; i < COUNT(plans); i++) {
        make_walk(3, 100, 1);
        basecast_options options = options_for("naive", 1);
        options.horizon = plans[i][0];
        options.gap = plans[i][1];
        options.step = plans[i][2];
        options.test = plans[i][4];
        options.keep = BASECAST_KEEP_ERRORS;
        make_model(&options, 0, 0.3, 0.1);
        assert_int_equal(plan.origin_count, 2 * plans[i][3]);
        basecast_result *result = compare(&options);
        const double *own = basecast_result_errors(result, 1);
        const double *other = basecast_result_errors(result, 0);
        double differences[TEST_SPAN] = {0};
        for (int64_t k = 0; k < plan.origin_count * plan.horizon; k++) {
            differences[k / plan.horizon] += own[k] * own[k] - other[k] * other[k];
        }
        const double t = slow_mean_statistic(differences, plan.origin_count, plans[i][3], 2);
        assert_near(verdicts[0].p_value, 0.5 + t / (2 * sqrt(2 + t * t)), 1e-10);
        basecast_result_destroy(result);

        options.test -= options.step;
        make_model(&options, 0, 0.5, 0.3);
        assert_outcome(judge(&options), "inconclusive", BASECAST_TOO_FEW_POINTS);
    }
}

TEST(magnitude_changes_nothing) {
    basecast_options options = options_for("naive,drift,rolling_mean:3", 1);
    options.horizon = 3;
    options.metrics = "smape";
    for (options.loss = 0; options.loss < 2; options.loss++) {
        basecast_verdict plain = {0};
        for (int i = 0; i < 3; i++) {
            const double size = (const double[]){1, 1e-300, 1e300}[i];
            make_walk(4, 100, size);
            make_model(&options, 0, 0.6, 0.3 * size);
            const basecast_verdict verdict = judge(&options);
            plain = i == 0 ? verdict : plain;
            assert_outcome(verdict, "beats", BASECAST_OK);
            assert_close(verdict.p_value, plain.p_value, 1e-9);
            assert_close(verdict.skill, plain.skill, 1e-9);
            assert_close(verdict.skill_low, plain.skill_low, 1e-9);
        }
    }
}

TEST(a_baseline_in_disguise_never_beats_it) {
    const basecast_options options = options_for("naive,lag:5", 1);
    make_walk(5, 100, 1);
    make_model(&options, 0, 1, 0);
    assert_outcome(judge(&options), "inconclusive", BASECAST_SAME_LOSSES);
    assert_int_equal(basecast_reason(verdicts[0].p_value), BASECAST_SAME_LOSSES);
    make_model(&options, 0, 1 - 1e-9, 0);
    assert_outcome(judge(&options), "inconclusive", BASECAST_SAME_LOSSES);

    /* One unit in the last place, always in the right direction. */
    make_walk(5, 1e12, 1);
    for (int i = 0; i < TEST_SPAN; i++) {
        const double *actual = values + LENGTH - TEST_SPAN + i;
        forecasts[0][i] = nextafter(actual[-1], actual[0]);
    }
    assert_outcome(judge(&options), "inconclusive", BASECAST_SAME_LOSSES);
    make_model(&options, 0, 0.5, 0);
    assert_outcome(judge(&options), "beats", BASECAST_OK);
}

TEST(a_copy_of_a_poor_baseline_still_loses) {
    basecast_options options = options_for("lag:20,naive", 1);
    make_walk(6, 100, 1);
    make_model(&options, 0, 1, 0);
    memcpy(forecasts[0], values + LENGTH - TEST_SPAN - 20, TEST_SPAN * sizeof *values);
    assert_outcome(judge(&options), "loses", BASECAST_OK);

    /* None of these has enough history to be picked. The first stands for the reference, so it has
     * half of the level and its share of the other half. */
    options.methods = "lag:150";
    make_model(&options, 0, 1, 30);
    const double alone = judge(&options).p_value_loses;
    options.methods = "lag:150,seasonal_mean:150:1,rolling_mean:500";
    assert_outcome(judge(&options), "loses", BASECAST_OK);
    assert_close(verdicts[0].p_value_loses, alone / 0.75, 1e-9);
}

/* The series is noise before the test span, where a mean is picked, and a walk within it. */
TEST(a_model_can_lose_to_a_baseline_that_was_not_picked) {
    make_walk(13, 0, 1);
    uint64_t seed = 14;
    for (int t = 0; t < LENGTH - TEST_SPAN - 1; t++) {
        values[t] = 50 + 20 * random_normal(&seed);
    }
    const basecast_options options = options_for("expanding_mean,lag:30,lag:1", 1);
    make_model(&options, 0, 1, 2);
    basecast_result *result = compare(&options);
    assert_int_equal(basecast_result_picks(result)[0], 0);
    assert_outcome(verdicts[0], "loses", BASECAST_OK);
    assert_int_equal(verdicts[0].loses_to, 2);
    basecast_result_destroy(result);
}

TEST(no_variance_and_too_few_points_are_inconclusive) {
    basecast_options options = options_for("naive", 1);
    for (int t = 0; t < LENGTH; t++) {
        values[t] = 0.1 * t;
    }
    make_model(&options, 0, 0, 0);
    assert_outcome(judge(&options), "inconclusive", BASECAST_NO_VARIANCE);
    assert_near(verdicts[0].skill, 1, 0);

    make_walk(7, 100, 1);
    options.test = 4;
    make_model(&options, 0, 0, 0);
    assert_outcome(judge(&options), "inconclusive", BASECAST_TOO_FEW_POINTS);
    assert_int_equal(basecast_reason(verdicts[0].skill_low), BASECAST_TOO_FEW_POINTS);
}

TEST(foreseeing_one_huge_jump_does_not_weaken_a_lead_or_make_one) {
    make_walk(12, 100, 1);
    for (int t = 250; t < LENGTH; t++) {
        values[t] += 100;
    }
    basecast_options options = options_for("naive", 1);
    for (options.horizon = 1; options.horizon <= 4; options.horizon += 3) {
        make_model(&options, 0, 0.5, 0.1);
        assert_outcome(judge(&options), "beats", BASECAST_OK);
    }
    options.horizon = 1;
    make_model(&options, 0, 1 - 1e-9, 0);
    forecasts[0][50] = values[250];
    assert_outcome(judge(&options), "inconclusive", BASECAST_NO_VARIANCE);
    assert_true(verdicts[0].skill > 0.8);
}

TEST(several_models_are_corrected_by_holm) {
    make_walk(8, 100, 1);
    basecast_options options = options_for("naive", 1);
    const double noises[] = {0.62, 0.5, 0.7};
    double alone[3];
    for (int m = 0; m < 3; m++) {
        make_model(&options, m, 0.6, noises[m]);
        options.models = model_list + m;
        alone[m] = judge(&options).p_value;
    }
    options = options_for("naive", 3);
    judge(&options);
    for (int m = 0; m < 3; m++) {
        double want = 0;
        for (int k = 0; k < 3; k++) {
            const int at_least =
                (alone[0] >= alone[k]) + (alone[1] >= alone[k]) + (alone[2] >= alone[k]);
            want = alone[k] <= alone[m] ? fmax(want, fmin(1, at_least * alone[k])) : want;
        }
        assert_close(verdicts[m].p_value, want, 1e-15);
        assert_int_equal(verdicts[m].outcome == BASECAST_VERDICT_BEATS, want < 0.05);
    }
}

static basecast_status give_up(void *calls, const double *history, int64_t length, int64_t steps,
                               double *points, basecast_error *error) {
    (void)steps, (void)error;
    points[0] = history[length - 1];
    return ++*(int *)calls < 30 ? BASECAST_OK : BASECAST_FAILED;
}

TEST(a_model_that_fails_does_not_stop_the_others) {
    make_walk(9, 100, 1);
    basecast_options options = options_for("naive,drift", 4);
    options.keep = BASECAST_KEEP_CONFIDENCE_SET;
    for (int m = 0; m < 4; m++) {
        make_model(&options, m, 0.3, 0);
    }
    int calls = 0;
    models[0] = (basecast_model){
        .size = sizeof *models, .name = "quitter", .context = &calls, .forecast = give_up};
    forecasts[1][50] = NAN;
    forecasts[2][99] = INFINITY;
    basecast_result *result = compare(&options);
    assert_int_equal(calls, 30);
    for (int m = 0; m < 3; m++) {
        assert_outcome(verdicts[m], "failed", BASECAST_FAILED);
        assert_int_equal(basecast_reason(verdicts[m].skill), BASECAST_FAILED);
        assert_true(isnan(basecast_result_confidence_set(result)[2 + m]));
    }
    assert_outcome(verdicts[3], "beats", BASECAST_OK);
    assert_near(basecast_result_confidence_set(result)[5], 1, 0);
    assert_true(basecast_result_confidence_set(result)[0] < 0.05);
    basecast_result_destroy(result);

    make_walk(9, 100, 1e305);
    options = options_for("naive", 1);
    make_model(&options, 0, 0.3, 0);
    forecasts[0][50] = -1.79e308; /* its error overflows */
    assert_outcome(judge(&options), "failed", BASECAST_OUT_OF_RANGE);

    options = options_for("rolling_mean:500", 1);
    make_model(&options, 0, 0.3, 0);
    assert_outcome(judge(&options), "failed", BASECAST_TOO_SHORT);
}

TEST(batches_of_baselines_give_the_p_value_of_one_batch) {
    make_walk(11, 100, 1);
    basecast_options options = options_for("lag:300..699,rolling_mean:2..150,naive", 1);
    options.horizon = options.step = 2;
    options.test = 140;
    make_model(&options, 0, 0.6, 0.5);
    const basecast_verdict all = judge(&options);
    assert_int_equal(all.baseline, 400 + 149);
    options.methods = "rolling_mean:2..150,naive";
    assert_near(all.p_value, judge(&options).p_value, 0);
    options.methods = "naive";
    assert_true(all.p_value >= judge(&options).p_value);
}

TEST(poor_baselines_do_not_hide_a_far_better_model) {
    basecast_options options = options_for("simple", 1);
    options.horizon = 3;
    options.test = 26;
    int wins = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        make_walk(seed, 100, 1);
        make_model(&options, 0, 0, 0.1);
        wins += judge(&options).outcome == BASECAST_VERDICT_BEATS;
    }
    assert_in_range(wins, 90, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_comes_with_its_evidence),
        cmocka_unit_test(skill_and_confidence_set_equal_those_on_arrays),
        cmocka_unit_test(overlap_follows_horizon_gap_and_step),
        cmocka_unit_test(magnitude_changes_nothing),
        cmocka_unit_test(a_baseline_in_disguise_never_beats_it),
        cmocka_unit_test(a_copy_of_a_poor_baseline_still_loses),
        cmocka_unit_test(a_model_can_lose_to_a_baseline_that_was_not_picked),
        cmocka_unit_test(no_variance_and_too_few_points_are_inconclusive),
        cmocka_unit_test(foreseeing_one_huge_jump_does_not_weaken_a_lead_or_make_one),
        cmocka_unit_test(several_models_are_corrected_by_holm),
        cmocka_unit_test(a_model_that_fails_does_not_stop_the_others),
        cmocka_unit_test(batches_of_baselines_give_the_p_value_of_one_batch),
        cmocka_unit_test(poor_baselines_do_not_hide_a_far_better_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
