/* Stored summaries. */
#include "support/check.h"
#include "support/read_summary.h"
#include "support/seal.h"

enum { SERIES_COUNT = 3, LENGTH = 16, POINTS = SERIES_COUNT * LENGTH, MAX_BYTES = 1 << 15 };

static const double values[POINTS] = {
    3,  5,  4,  8,  7,  9,  12, 11, 13, 17, 15, 18, 22, 21, 25, 24, //
    90, 70, 80, 60, 75, 50, 65, 40, 55, 45, 30, 50, 20, 35, 15, 25, //
    0,  0,  4,  0,  0,  0,  2,  0,  0,  0,  3,  0,  0,  5,  0,  1,
};
static const int64_t offsets[] = {0, LENGTH, 2 * LENGTH, POINTS};
static const double forecasts[] = {17, 21, 22, 24, 25, 45, 25, 30, 20, 20, 1, 0, 3, 1, 1};
static const basecast_model model = {
    .size = sizeof model, .name = "mine", .forecasts = forecasts, .forecast_count = 15};
static const basecast_model *const models[] = {&model};

static const basecast_options usual = {.size = sizeof usual,
                                       .methods = "naive2",
                                       .metrics = "smape,mase",
                                       .test = 5,
                                       .models = models,
                                       .model_count = 1};

static unsigned char stored[MAX_BYTES];

/* Each fixture holds the summary of the comparison above, as a version of the format stored it. */
static int64_t read_fixture(int version) {
    const char *folder = getenv("BASECAST_FIXTURES");
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/summary-%d.bin",
                   folder == NULL ? "tests/fixtures" : folder, version);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(stored, 1, sizeof stored, file);
    (void)fclose(file);
    return (int64_t)length;
}

static basecast_result *compare(void) {
    const int32_t segments[] = {0, 2, 2};
    const int64_t numbers[] = {7, 8, 9};
    basecast_options options = usual;
    options.segments = segments;
    options.series_numbers = numbers;
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, SERIES_COUNT, &options, &result, ERR));
    return result;
}

static basecast_summary *fresh_summary(void) {
    basecast_result *result = compare();
    basecast_summary *summary = NULL;
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    return summary;
}

static int64_t store(basecast_summary *summary) {
    int64_t length = 0;
    assert_ok(basecast_summary_save(summary, stored, sizeof stored, &length, ERR));
    basecast_summary_destroy(summary);
    return length;
}

/* The sums of squared errors of the model and of the last value are 5 and 43, 125 and 2025, and 6
 * and 60. Version 1 took the geometric mean of their ratios. */
static void assert_old_figures(const basecast_summary *old, int64_t series_count) {
    basecast_result *result = compare();
    const double *smape = basecast_result_scores(result, 0);
    double means[2];
    assert_ok(basecast_summary_means(old, 0, means, NULL, ERR));
    assert_close(means[1], (smape[1] + smape[3] + smape[5]) / 3, 1e-12);
    basecast_summary *fresh = fresh_summary();
    basecast_standing want = {.size = sizeof want};
    basecast_standing got = {.size = sizeof got};
    assert_ok(basecast_summary_standing(fresh, 1, &want, ERR));
    assert_ok(basecast_summary_standing(old, 1, &got, ERR));
    assert_int_equal(got.count + got.left_out, series_count);
    assert_near(got.skill,
                1 - cbrt(smape[1] / smape[0] * smape[3] / smape[2] * smape[5] / smape[4]), 1e-12);
    assert_true(got.skill_low < got.skill && got.skill < got.skill_high);
    assert_close(got.owa, want.owa, 1e-12);
    assert_near(got.win_rate, want.win_rate, 0);

    basecast_verdict verdict = {.size = sizeof verdict};
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_verdict(old, 0, &verdict, ERR));
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict.reason, BASECAST_OLD_SUMMARY);
    assert_near(verdict.skill, 1 - pow(5.0 / 43 * 125 / 2025 * 6 / 60, 1.0 / 6), 1e-12);
    assert_ok(basecast_summary_sentence(old, 0, text, sizeof text, ERR));
    assert_non_null(strstr(text, "Run the comparison again"));
    basecast_summary_destroy(fresh);
    basecast_result_destroy(result);
}

TEST(a_version_1_summary_opens_with_its_figures_and_is_stored_again) {
    basecast_summary *old = NULL;
    assert_ok(basecast_summary_load(stored, read_fixture(1), NULL, &old, ERR));
    assert_old_figures(old, 3);
    assert_ok(basecast_summary_load(stored, store(old), NULL, &old, ERR));
    assert_old_figures(old, 3);
    assert_ok(basecast_summary_merge(old, old, ERR));
    assert_old_figures(old, 6);
    basecast_summary_destroy(old);
}

TEST(a_version_1_summary_merges_with_a_new_one_either_way) {
    for (int side = 0; side < 2; side++) {
        basecast_summary *both[2] = {NULL, fresh_summary()};
        assert_ok(basecast_summary_load(stored, read_fixture(1), NULL, &both[0], ERR));
        assert_ok(basecast_summary_merge(both[side], both[1 - side], ERR));
        assert_old_figures(both[side], 6);
        basecast_summary_destroy(both[0]);
        basecast_summary_destroy(both[1]);
    }
}

TEST(a_version_2_summary_opens_as_it_was_made) {
    basecast_summary *both[2] = {NULL, fresh_summary()};
    char texts[2][BASECAST_TEXT_CAPACITY];
    basecast_verdict rows[2] = {{.size = sizeof *rows}, {.size = sizeof *rows}};
    assert_ok(basecast_summary_load(stored, read_fixture(2), NULL, &both[0], ERR));
    for (int i = 0; i < 2; i++) {
        assert_ok(basecast_summary_sentence(both[i], 0, texts[i], sizeof *texts, ERR));
        assert_ok(basecast_summary_breakdown(both[i], BASECAST_BY_SEGMENT, 2, 0, &rows[i], ERR));
        basecast_summary_destroy(both[i]);
    }
    assert_string_equal(texts[0], texts[1]);
    assert_close(rows[0].p_value, rows[1].p_value, 1e-9);
}

TEST(a_damaged_summary_is_refused_or_safe_to_use) {
    static unsigned char whole[MAX_BYTES];
    uint64_t seed = 1;
    for (int version = 1; version <= 2; version++) {
        const int64_t length = read_fixture(version);
        memcpy(whole, stored, sizeof whole);
        int accepted = 0;
        for (int round = 0; round < 1000; round++) {
            memcpy(stored, whole, sizeof whole);
            basecast_summary *summary = NULL;
            assert_fails(basecast_summary_load(stored, round * length / 1000, NULL, &summary, ERR),
                         BASECAST_BAD_SNAPSHOT, "summary");
            const int64_t at = round < 300 ? round : random_between(&seed, 300, length - 9);
            stored[at] ^= (unsigned char)(1 << random_between(&seed, 0, 7));
            assert_fails(basecast_summary_load(stored, length, NULL, &summary, ERR),
                         BASECAST_BAD_SNAPSHOT, "summary");
            seal(stored, length);
            const basecast_status status =
                basecast_summary_load(stored, length, NULL, &summary, ERR);
            assert_int_equal(status, summary == NULL ? BASECAST_BAD_SNAPSHOT : BASECAST_OK);
            accepted += summary != NULL;
            assert_true(summary == NULL || read_whole_summary(summary) == BASECAST_OK);
            basecast_summary_destroy(summary);
        }
        assert_in_range(accepted, 1, 999);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_summary_opens_with_its_figures_and_is_stored_again),
        cmocka_unit_test(a_version_1_summary_merges_with_a_new_one_either_way),
        cmocka_unit_test(a_version_2_summary_opens_as_it_was_made),
        cmocka_unit_test(a_damaged_summary_is_refused_or_safe_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
