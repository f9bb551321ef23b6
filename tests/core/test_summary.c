/* Summaries of panels, and verdicts on them. */
#include "support/check.h"
#include "support/shared.h"

enum { MAX_SERIES = 400, LENGTH = 60, TEST_SPAN = 12 };

static double values[MAX_SERIES][LENGTH];
static double forecasts[MAX_SERIES][TEST_SPAN];

/* Random walks, with a model whose errors are `share` of the naive method's, plus noise. */
static void make_panel(uint64_t seed, int64_t count, double share, double noise) {
    for (int64_t i = 0; i < count; i++) {
        const double size = exp(5 * random_normal(&seed));
        values[i][0] = 100 * size;
        for (int t = 1; t < LENGTH; t++) {
            values[i][t] = values[i][t - 1] + size * random_normal(&seed);
        }
        for (int t = 0; t < TEST_SPAN; t++) {
            const double *actual = &values[i][LENGTH - TEST_SPAN + t];
            forecasts[i][t] =
                share * actual[-1] + (1 - share) * actual[0] + noise * size * random_normal(&seed);
        }
    }
}

static basecast_result *compare(basecast_options options, int64_t first, int64_t count) {
    int64_t offsets[MAX_SERIES + 1];
    int64_t forecast_offsets[MAX_SERIES + 1];
    for (int64_t i = 0; i <= count; i++) {
        offsets[i] = i * LENGTH;
        forecast_offsets[i] = i * TEST_SPAN;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "model",
                                  .forecasts = forecasts[first],
                                  .forecast_offsets = forecast_offsets,
                                  .forecast_count = count * TEST_SPAN};
    options.size = sizeof options;
    options.test = TEST_SPAN;
    options.models = (const basecast_model *const[]){&model};
    options.model_count = 1;
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values[first], offsets, count, &options, &result, ERR));
    return result;
}

static basecast_summary *summarise(basecast_options options, int64_t first, int64_t count) {
    basecast_result *result = compare(options, first, count);
    basecast_summary *summary = NULL;
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    return summary;
}

static basecast_verdict judge(const char *methods, int64_t count) {
    basecast_summary *summary = summarise(
        (basecast_options){.methods = methods, .weighting = BASECAST_WEIGHTS_EQUAL}, 0, count);
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_summary_verdict(summary, 0, &verdict, ERR));
    basecast_summary_destroy(summary);
    return verdict;
}

static void *save(const basecast_summary *summary, int64_t *length) {
    assert_ok(basecast_summary_save(summary, NULL, 0, length, ERR));
    void *bytes = malloc((size_t)*length);
    assert_ok(basecast_summary_save(summary, bytes, *length, length, ERR));
    return bytes;
}

TEST(means_and_standings_follow_from_the_scores) {
    make_panel(1, 300, 0.9, 0.3);
    values[7][3] = INFINITY;
    forecasts[9][0] = NAN;
    const basecast_options options = {.methods = "drift,naive,rolling_mean:60",
                                      .metrics = "mae,me,rmse"};
    basecast_result *result = compare(options, 0, 300);
    basecast_summary *summary = summarise(options, 0, 300);
    assert_int_equal(basecast_summary_reference(summary), 1);
    assert_string_equal(basecast_summary_method_name(summary, 3), "model");
    assert_string_equal(basecast_summary_metric_name(summary, 1), "me");
    assert_null(basecast_summary_method_name(summary, 4));

    double bias = 0;
    double scaled[2] = {0};
    double wins = 0;
    for (int i = 0; i < 300; i++) {
        const double *mae = basecast_result_scores(result, 0) + 4 * i;
        double scale = 0;
        for (int t = 1; t < LENGTH - TEST_SPAN; t++) {
            scale += pow(values[i][t] - values[i][t - 1], 2) / (LENGTH - TEST_SPAN - 1);
        }
        /* Where the model failed, the reference stands in. */
        const double *rmse = basecast_result_scores(result, 2) + 4 * i;
        scaled[0] += i == 7 ? 0 : pow(rmse[i == 9 ? 1 : 3], 2) / scale / 299;
        scaled[1] += i == 7 ? 0 : pow(rmse[1], 2) / scale / 299;
        if (!isnan(mae[3])) {
            bias += basecast_result_scores(result, 1)[4 * i + 3] / 298;
            wins += (mae[3] < mae[1]) / 298.0;
        }
    }
    double means[4];
    int64_t counts[4];
    assert_ok(basecast_summary_means(summary, 1, means, counts, ERR));
    assert_close(means[3], bias, 1e-12);
    assert_memory_equal(counts, ((int64_t[]){299, 299, 0, 298}), sizeof counts);
    assert_true(isnan(means[2]));
    basecast_standing standing = {.size = sizeof standing};
    assert_ok(basecast_summary_standing(summary, 3, &standing, ERR));
    assert_int_equal(standing.left_out, 2);
    assert_near(standing.score, sqrt(scaled[0]), 1e-12);
    assert_near(standing.skill, 1 - sqrt(scaled[0] / scaled[1]), 1e-12);
    assert_near(standing.win_rate, wins, 1e-13);
    assert_true(standing.skill_low < standing.skill && standing.skill < standing.skill_high);
    assert_true(isnan(standing.owa));
    assert_ok(basecast_summary_standing(summary, 1, &standing, ERR));
    assert_true(standing.skill == 0 && standing.skill_high == 0 && standing.win_rate == 0.5);
    int32_t order[4];
    assert_ok(basecast_summary_rank(summary, order, COUNT(order), ERR));
    assert_memory_equal(order, ((int32_t[]){3, 1, 0, 2}), sizeof order);

    basecast_summary_destroy(summary);
    assert_fails(basecast_summary_create(result, "theta", &summary, ERR), BASECAST_UNKNOWN_NAME,
                 "theta");
    assert_null(summary);
    basecast_result_destroy(result);
}

TEST(parts_merge_in_any_order_into_the_bits_of_one_run) {
    make_panel(2, 60, 0.8, 0.3);
    for (int t = 0; t < LENGTH; t++) {
        values[25][t] = t % 5 == 0 ? 1 + t % 3 : 0; /* brings in the intermittent methods */
        values[50][t] = NAN;
    }
    forecasts[10][0] = forecasts[40][0] = NAN; /* the model forfeits these */
    basecast_options options = {.metrics = "mase,smape,wape", .period = 4};
    basecast_summary *whole = summarise(options, 0, 60);
    int64_t length = 0;
    void *want = save(whole, &length);
    const int64_t cuts[] = {0, 1, 20, 30, 30, 60};
    for (int first = 0; first < 5; first++) {
        options.threads = 1 + first;
        basecast_summary *merged = NULL;
        for (int i = 0; i < 5; i++) {
            const int part = (first + 2 * i) % 5;
            basecast_summary *made = summarise(options, cuts[part], cuts[part + 1] - cuts[part]);
            int64_t part_length = 0;
            void *bytes = save(made, &part_length);
            basecast_summary_destroy(made);
            assert_ok(basecast_summary_load(bytes, part_length, NULL, &made, ERR));
            free(bytes);
            if (merged == NULL) {
                merged = made;
            } else {
                assert_ok(basecast_summary_merge(merged, made, ERR));
                basecast_summary_destroy(made);
            }
        }
        int64_t merged_length = 0;
        void *got = save(merged, &merged_length);
        assert_int_equal(merged_length, length);
        assert_memory_equal(got, want, (size_t)length);
        free(got);
        basecast_summary_destroy(merged);
    }
    free(want);
    basecast_summary_destroy(whole);
}

TEST(runs_with_other_options_do_not_merge) {
    make_panel(3, 5, 1, 1);
    const struct {
        basecast_options options;
        const char *words;
    } others[] = {
        {{.methods = "naive"}, "only one has \"drift\""},
        {{.methods = "naive,drift,trend"}, "only one has \"trend\""},
        {{.methods = "naive,drift", .metrics = "mae"}, "metrics"},
        {{.methods = "naive,drift", .period = 2}, "period"},
        {{.methods = "naive,drift", .significance = 0.1}, "significance"},
    };
    basecast_summary *summary = summarise((basecast_options){.methods = "naive,drift"}, 0, 5);
    for (int64_t i = 0; i < COUNT(others); i++) {
        basecast_summary *other = summarise(others[i].options, 0, 5);
        assert_fails(basecast_summary_merge(summary, other, ERR), BASECAST_INVALID_ARGUMENT,
                     others[i].words);
        basecast_summary_destroy(other);
    }
    while (basecast_summary_series_count(summary) <= 1000000000) {
        assert_ok(basecast_summary_merge(summary, summary, ERR));
    }
    assert_fails(basecast_summary_merge(summary, summary, ERR), BASECAST_OVER_LIMIT, "series");
    basecast_summary_destroy(summary);
}

TEST(a_panel_gets_one_verdict) {
    make_panel(4, 200, 0.8, 0.3);
    basecast_verdict verdict = judge("lag:4,naive,drift", 200);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
    assert_int_equal(verdict.baseline, 1);
    assert_int_equal(verdict.count, 200);
    assert_near(verdict.skill, 1 - sqrt(0.73), 0.02);
    assert_int_equal(verdict.tests, BASECAST_TESTED_OVER_TIME | BASECAST_TESTED_ACROSS_SERIES);
    assert_int_equal(judge("naive", 3).tests, BASECAST_TESTED_OVER_TIME);
    make_panel(4, 200, 0.5, 0);
    assert_int_equal(judge("naive", 200).outcome, BASECAST_VERDICT_BEATS);
    make_panel(4, 200, 1, 0.6);
    assert_int_equal(judge("lag:4,naive", 200).outcome, BASECAST_VERDICT_LOSES);
    make_panel(4, 200, 1, 20);
    assert_int_equal(judge("lag:40", 200).outcome, BASECAST_VERDICT_LOSES); /* there is no pick */
    make_panel(4, 200, 1 - 1e-9, 0);
    verdict = judge("lag:4,naive", 200);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict.reason, BASECAST_SAME_LOSSES);
}

TEST(copies_of_a_series_are_no_evidence) {
    make_panel(5, 1, 0.8, 0.1);
    for (int i = 1; i < 100; i++) {
        memcpy(values[i], values[0], sizeof *values);
        memcpy(forecasts[i], forecasts[0], sizeof *forecasts);
    }
    const basecast_verdict verdict = judge("naive", 100);
    assert_int_equal(verdict.tests, BASECAST_TESTED_OVER_TIME);
    assert_close(verdict.p_value, judge("naive", 1).p_value, 1e-9);
    assert_near(verdict.skill, judge("naive", 1).skill, 1e-12);
}

TEST(a_change_of_units_changes_no_verdict) {
    for (int count = 12; count <= 100; count += 44) {
        make_panel(9, count, 0.97, 0.1);
        const basecast_verdict before = judge("naive", count);
        for (int i = 0; i < count; i++) {
            for (int t = 0; t < LENGTH; t++) {
                values[i][t] *= 0.0037;
            }
            for (int t = 0; t < TEST_SPAN; t++) {
                forecasts[i][t] *= 0.0037;
            }
        }
        const basecast_verdict after = judge("naive", count);
        assert_close(after.p_value, before.p_value, 1e-8);
        assert_near(after.skill_low, before.skill_low, 1e-8);
        assert_near(after.skill_high, before.skill_high, 1e-8);
    }
}

/* Five are the fewest that can be tested, so one collision would show. */
TEST(the_series_of_a_small_panel_are_kept_apart) {
    for (int seed = 0; seed < 100; seed++) {
        make_panel((uint64_t)seed, 5, 0.8, 0.1);
        assert_true(judge("naive", 5).tests & BASECAST_TESTED_ACROSS_SERIES);
    }
}

TEST(failing_on_more_than_a_twentieth_is_no_way_to_win) {
    make_panel(6, 100, 0.5, 0.1);
    for (int i = 0; i < 100; i++) {
        forecasts[i][0] = NAN;
        if (i == 4 || i == 5 || i == 99) {
            const basecast_verdict verdict = judge("naive", 100);
            assert_string_equal(basecast_verdict_name(verdict.outcome), i == 4   ? "beats"
                                                                        : i == 5 ? "inconclusive"
                                                                                 : "failed");
            assert_int_equal(verdict.reason, i == 4 ? BASECAST_OK : BASECAST_FAILED);
            assert_int_equal(verdict.filled_count, i == 99 ? 0 : (i + 1) * TEST_SPAN);
        }
    }
}

TEST(a_method_for_a_few_series_does_not_block_the_verdict) {
    make_panel(7, 40, 0.3, 0.1);
    for (int t = 0; t < LENGTH; t++) {
        values[0][t] = t % 5 == 0 ? 1 + t % 3 : 0;
    }
    memcpy(forecasts[0], values[0] + LENGTH - TEST_SPAN, sizeof *forecasts);
    forecasts[0][0] += 0.5;
    assert_int_equal(judge("standard", 40).outcome, BASECAST_VERDICT_BEATS);
}

/* The model's errors are independent of the naive method's and have the same distribution. */
TEST(ties_seldom_win_and_intervals_hold_their_level) {
    const int64_t sizes[] = {3, 10, 150};
    for (int64_t s = 0; s < COUNT(sizes); s++) {
        int beats = 0;
        int covered = 0;
        for (int round = 0; round < 200; round++) {
            make_panel((uint64_t)(1000 * s + round), sizes[s], 0, 1);
            const basecast_verdict verdict = judge("naive", sizes[s]);
            beats += verdict.outcome == BASECAST_VERDICT_BEATS;
            covered += verdict.skill_low <= 0 && 0 <= verdict.skill_high;
        }
        assert_in_range(beats, 0, 16);
        assert_in_range(covered, 182, 200);
    }
}

TEST(verdicts_of_series_are_written_at_the_callers_stride) {
    make_panel(8, 3, 0.5, 0.1);
    values[1][0] = INFINITY;
    basecast_result *result = compare((basecast_options){.methods = "naive"}, 0, 3);
    assert_null(basecast_result_confidence_set(result));
    basecast_verdict whole[3] = {{.size = sizeof *whole}};
    int64_t brief[3][4] = {{sizeof *brief}};
    assert_ok(basecast_result_verdicts(result, whole, 3, ERR));
    assert_int_equal(whole[1].outcome, BASECAST_VERDICT_FAILED);
    assert_int_equal(whole[1].reason, BASECAST_INFINITE);
    assert_ok(basecast_result_verdicts(result, (void *)brief, 3, ERR));
    assert_memory_equal(&brief[2][1], &whole[2].outcome, 24);
    assert_int_equal(brief[2][3], TEST_SPAN);
    assert_fails(basecast_result_verdicts(result, whole, 2, ERR), BASECAST_INVALID_ARGUMENT,
                 "3 verdicts");
    basecast_result_destroy(result);
}

TEST(owa_on_m4_hourly_is_as_published) {
    table data = table_open("data/m4-hourly.csv");
    table published = table_open("reference/m4_hourly.csv");
    double *series = malloc((size_t)data.rows * sizeof *series);
    int64_t offsets[415] = {0};
    for (int64_t row = 0, count = 0; row < data.rows; row++) {
        count += table_is(&data, row, "ds", "1");
        series[row] = table_number(&data, row, "y");
        offsets[count] = row + 1;
    }
    const basecast_options options = {.size = sizeof options,
                                      .methods = "naive,seasonal_naive,naive2",
                                      .metrics = "smape,mase",
                                      .period = 24,
                                      .test = 48,
                                      .horizon = 48};
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    assert_ok(basecast_evaluate_panel(series, offsets, 414, &options, &result, ERR));
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    assert_int_equal(basecast_summary_reference(summary), 1);
    double smape[3];
    assert_ok(basecast_summary_means(summary, 0, smape, NULL, ERR));
    for (int m = 0; m < 3; m++) {
        basecast_standing standing = {.size = sizeof standing};
        assert_ok(basecast_summary_standing(summary, m, &standing, ERR));
        assert_near(smape[m], table_number(&published, m, "smape"), 0.0005);
        assert_near(standing.owa, table_number(&published, m, "owa"), 0.0005);
    }
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_fails(basecast_summary_verdict(summary, 0, &verdict, ERR), BASECAST_INVALID_ARGUMENT,
                 "not from a comparison");
    assert_fails(basecast_result_verdicts(result, &verdict, 1, ERR), BASECAST_INVALID_ARGUMENT,
                 "not from a comparison");
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
    free(series);
    table_close(&published);
    table_close(&data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_standings_follow_from_the_scores),
        cmocka_unit_test(parts_merge_in_any_order_into_the_bits_of_one_run),
        cmocka_unit_test(runs_with_other_options_do_not_merge),
        cmocka_unit_test(a_panel_gets_one_verdict),
        cmocka_unit_test(copies_of_a_series_are_no_evidence),
        cmocka_unit_test(a_change_of_units_changes_no_verdict),
        cmocka_unit_test(the_series_of_a_small_panel_are_kept_apart),
        cmocka_unit_test(failing_on_more_than_a_twentieth_is_no_way_to_win),
        cmocka_unit_test(a_method_for_a_few_series_does_not_block_the_verdict),
        cmocka_unit_test(ties_seldom_win_and_intervals_hold_their_level),
        cmocka_unit_test(verdicts_of_series_are_written_at_the_callers_stride),
        cmocka_unit_test(owa_on_m4_hourly_is_as_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
