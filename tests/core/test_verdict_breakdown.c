/* Verdicts by lead time, by segment and over time, and the series at either end. */
#include "support/walks.h"

enum { SERIES_COUNT = 60, LENGTH = 120, TEST_SPAN = 32, HORIZON = 3 };

static basecast_verdict row_of(const basecast_summary *summary, int32_t by, int64_t row) {
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_summary_breakdown(summary, by, row, 0, &verdict, ERR));
    return verdict;
}

static double fading(int64_t series, int64_t step) {
    (void)series;
    return 0.5 + 0.5 * (double)step;
}

static double better_on_first_half(int64_t series, int64_t step) {
    (void)step;
    return series < SERIES_COUNT / 2 ? 0.6 : 1.5;
}

TEST(each_lead_time_has_the_skill_of_its_own_errors) {
    const walks panel = walks_make(1, SERIES_COUNT, LENGTH, TEST_SPAN, HORIZON, fading);
    basecast_summary *summary =
        walks_compare(&panel, 0, SERIES_COUNT,
                      OPTIONS(.methods = "lag:9,naive", .weighting = BASECAST_WEIGHTS_VOLUME,
                              .keep = BASECAST_KEEP_STEP_VERDICTS));
    assert_int_equal(basecast_summary_row_count(summary, BASECAST_BY_STEP), HORIZON);
    for (int64_t step = 0; step < HORIZON; step++) {
        double own = 0;
        double naive = 0;
        for (int64_t i = 0; i < SERIES_COUNT * panel.origins; i++) {
            const double *unseen =
                panel.values + (i / panel.origins + 1) * LENGTH - TEST_SPAN + i % panel.origins;
            own += pow(unseen[step] - panel.forecasts[i * HORIZON + step], 2);
            naive += pow(unseen[step] - unseen[-1], 2);
        }
        const basecast_verdict row = row_of(summary, BASECAST_BY_STEP, step);
        assert_near(row.skill, 1 - sqrt(own / naive), 1e-12);
        assert_true(row.first == step + 1 && row.last == step + 1 && row.baseline == 1);
        assert_int_equal(row.outcome == BASECAST_VERDICT_BEATS, step == 0);
        assert_true(step < 2 || row.outcome == BASECAST_VERDICT_LOSES);
    }
    basecast_summary_destroy(summary);

    summary = walks_compare(&panel, 0, 2, OPTIONS(.methods = "naive"));
    assert_fails(basecast_summary_breakdown(summary, BASECAST_BY_STEP, 0, 0,
                                            &(basecast_verdict){.size = 8}, ERR),
                 BASECAST_INVALID_ARGUMENT, "BASECAST_KEEP_STEP_VERDICTS");
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

TEST(a_far_horizon_has_several_lead_times_in_a_row) {
    const walks panel = walks_make(2, 2, 400, 140, 130, fading);
    basecast_summary *summary = walks_compare(
        &panel, 0, 2, OPTIONS(.methods = "naive", .keep = BASECAST_KEEP_STEP_VERDICTS));
    assert_int_equal(basecast_summary_row_count(summary, BASECAST_BY_STEP), 44);
    const basecast_verdict second = row_of(summary, BASECAST_BY_STEP, 1);
    const basecast_verdict last = row_of(summary, BASECAST_BY_STEP, 43);
    assert_true(second.first == 4 && second.last == 6 && second.forecast_count == 2 * 11 * 3);
    assert_true(last.first == 130 && last.last == 130 && last.forecast_count == 2 * 11);
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

TEST(a_segment_is_judged_as_if_alone_but_for_the_number_of_rows) {
    const walks panel = walks_make(3, SERIES_COUNT, LENGTH, TEST_SPAN, 1, better_on_first_half);
    int32_t segments[SERIES_COUNT];
    for (int i = 0; i < SERIES_COUNT; i++) {
        segments[i] = i < SERIES_COUNT / 2 ? 0 : 2;
    }
    const basecast_options *options = OPTIONS(.methods = "naive,drift", .segments = segments);
    basecast_summary *both = walks_compare(&panel, 0, SERIES_COUNT, options);
    basecast_summary *first = walks_compare(&panel, 0, SERIES_COUNT / 2, options);
    const basecast_verdict row = row_of(both, BASECAST_BY_SEGMENT, 0);
    const basecast_verdict alone = row_of(first, BASECAST_BY_SEGMENT, 0);
    assert_int_equal(row.outcome, BASECAST_VERDICT_BEATS);
    assert_near(row.skill, verdict_in(first).skill, 1e-14);
    assert_close(row.p_value, 2 * alone.p_value, 1e-12);
    assert_true(row.skill_low < alone.skill_low && alone.skill_high < row.skill_high);
    assert_int_equal(row_of(both, BASECAST_BY_SEGMENT, 1).reason, BASECAST_EMPTY);
    assert_int_equal(row_of(both, BASECAST_BY_SEGMENT, 2).outcome, BASECAST_VERDICT_LOSES);
    basecast_summary_destroy(both);
    basecast_summary_destroy(first);
    walks_free(&panel);
}

TEST(skill_over_time_follows_the_series_starts) {
    const walks panel = walks_make(4, SERIES_COUNT, LENGTH, TEST_SPAN, 1, better_on_first_half);
    int64_t starts[SERIES_COUNT];
    for (int i = 0; i < SERIES_COUNT; i++) {
        starts[i] = i < SERIES_COUNT / 2 ? 0 : 100000;
    }
    basecast_summary *summary =
        walks_compare(&panel, 0, SERIES_COUNT, OPTIONS(.methods = "naive", .starts = starts));
    assert_int_equal(basecast_summary_row_count(summary, BASECAST_BY_TIME), 2 * TEST_SPAN);
    for (int64_t i = 0; i < 2 * TEST_SPAN; i++) {
        const basecast_verdict row = row_of(summary, BASECAST_BY_TIME, i);
        assert_int_equal(row.first, LENGTH - TEST_SPAN + i % TEST_SPAN + i / TEST_SPAN * 100000);
        assert_near(row.skill, i < TEST_SPAN ? 0.4 : -0.5, 0.1);
    }
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

TEST(the_extremes_and_the_spread_follow_from_each_series) {
    const walks panel = walks_make(5, SERIES_COUNT, LENGTH, TEST_SPAN, 1, better_on_first_half);
    int64_t numbers[SERIES_COUNT];
    double gains[SERIES_COUNT];
    double skills[SERIES_COUNT];
    int64_t want[BASECAST_SPREAD_BINS] = {0};
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        basecast_summary *one = walks_compare(&panel, i, 1, OPTIONS(.methods = "naive"));
        const basecast_verdict verdict = verdict_in(one);
        numbers[i] = 1000 + i;
        gains[i] = pow(verdict.baseline_score, 2) - pow(verdict.score, 2);
        skills[i] = verdict.skill;
        want[(int)(10 * (verdict.skill + 1))]++;
        basecast_summary_destroy(one);
    }
    basecast_summary *summary = walks_compare(
        &panel, 0, SERIES_COUNT, OPTIONS(.methods = "lag:5,naive", .series_numbers = numbers));
    for (int32_t side = -1; side <= 1; side += 2) {
        int64_t found[20];
        double found_skills[20];
        int64_t count = 0;
        assert_ok(
            basecast_summary_extremes(summary, 0, side, found, found_skills, 20, &count, ERR));
        assert_int_equal(count, BASECAST_EXTREME_COUNT);
        for (int64_t place = 0; place < count; place++) {
            int64_t ahead = 0;
            for (int64_t i = 0; i < SERIES_COUNT; i++) {
                ahead += side * gains[i] > side * gains[found[place] - 1000];
            }
            assert_int_equal(ahead, place);
            assert_near(found_skills[place], skills[found[place] - 1000], 1e-12);
        }
    }
    int64_t got[BASECAST_SPREAD_BINS];
    assert_ok(basecast_summary_spread(summary, 2, got, COUNT(got), ERR));
    assert_same(got, want, COUNT(got));
    basecast_summary_destroy(summary);
    walks_free(&panel);
}

/* The parts have other spans of time, bins of other widths and other segments. */
TEST(ragged_parts_merge_into_the_bits_of_one_run) {
    enum { MAX_BYTES = 1 << 18 };
    static unsigned char bytes[2][MAX_BYTES];
    const walks panel = walks_make(6, SERIES_COUNT, 300, 150, HORIZON, fading);
    uint64_t seed = 7;
    int64_t starts[SERIES_COUNT];
    int32_t segments[SERIES_COUNT];
    for (int i = 0; i < SERIES_COUNT; i++) {
        starts[i] = random_between(&seed, -i * i, i * i) - 250;
        segments[i] = i / 16;
        panel.values[random_between(&seed, 0, SERIES_COUNT * 300 - 1)] = NAN;
    }
    basecast_options *options =
        OPTIONS(.methods = "drift,naive,lag:200", .starts = starts, .segments = segments,
                .series_numbers = starts, .keep = BASECAST_KEEP_STEP_VERDICTS);
    int64_t lengths[2];
    basecast_summary *whole = walks_compare(&panel, 0, SERIES_COUNT, options);
    assert_ok(basecast_summary_save(whole, bytes[0], MAX_BYTES, &lengths[0], ERR));
    const int64_t cuts[] = {0, 1, 1, 20, 59, SERIES_COUNT};
    for (int first = 0; first < 5; first++) {
        basecast_summary *merged = walks_compare(&panel, 0, 0, options);
        options->threads = 1 + first;
        for (int i = 0; i < 5; i++) {
            const int k = (first + 2 * i) % 5;
            basecast_summary *part = walks_compare(&panel, cuts[k], cuts[k + 1] - cuts[k], options);
            assert_ok(basecast_summary_save(part, bytes[1], MAX_BYTES, &lengths[1], ERR));
            basecast_summary_destroy(part);
            assert_ok(basecast_summary_load(bytes[1], lengths[1], NULL, &part, ERR));
            assert_ok(basecast_summary_merge(merged, part, ERR));
            basecast_summary_destroy(part);
        }
        assert_ok(basecast_summary_save(merged, bytes[1], MAX_BYTES, &lengths[1], ERR));
        assert_int_equal(lengths[1], lengths[0]);
        assert_same(bytes[1], bytes[0], lengths[0]);
        basecast_summary_destroy(merged);
    }
    options->keep = 0;
    basecast_summary *other = walks_compare(&panel, 0, 1, options);
    assert_fails(basecast_summary_merge(whole, other, ERR), BASECAST_INVALID_ARGUMENT, "step");
    basecast_summary_destroy(other);
    basecast_summary_destroy(whole);
    walks_free(&panel);
}

/* A three-day peak just before the test span misleads lag:9, and not the toughest baseline. */
TEST(the_spikes_of_a_poor_baseline_do_not_hide_a_steady_lead) {
    static double values[SERIES_COUNT * LENGTH];
    static double forecasts[SERIES_COUNT * TEST_SPAN];
    int64_t offsets[SERIES_COUNT + 1] = {0};
    uint64_t seed = 1;
    for (int64_t i = 0; i < COUNT(values); i++) {
        const int64_t t = i % LENGTH - (LENGTH - TEST_SPAN);
        values[i] = random_normal(&seed) + (t >= -3 && t < 0 ? 6 : 0);
        offsets[i / LENGTH + 1] = i + 1;
        if (t >= 0) {
            forecasts[i / LENGTH * TEST_SPAN + t] = values[i] + 0.7 * random_normal(&seed);
        }
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts,
                                  .forecast_count = COUNT(forecasts)};
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(
        values, offsets, SERIES_COUNT,
        OPTIONS(.methods = "constant:0,lag:9", MODELS(&model), .test = TEST_SPAN), &result, ERR));
    basecast_summary *summary = summary_from(result);
    assert_true(verdict_in(summary).p_value < 1e-3);
    basecast_summary_destroy(summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lead_time_has_the_skill_of_its_own_errors),
        cmocka_unit_test(a_far_horizon_has_several_lead_times_in_a_row),
        cmocka_unit_test(a_segment_is_judged_as_if_alone_but_for_the_number_of_rows),
        cmocka_unit_test(skill_over_time_follows_the_series_starts),
        cmocka_unit_test(the_extremes_and_the_spread_follow_from_each_series),
        cmocka_unit_test(the_spikes_of_a_poor_baseline_do_not_hide_a_steady_lead),
        cmocka_unit_test(ragged_parts_merge_into_the_bits_of_one_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
