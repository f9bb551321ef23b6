/* Stored summaries. */
#include "support/check.h"
#include "support/seal.h"

enum { SERIES_COUNT = 3, LENGTH = 16, POINTS = SERIES_COUNT * LENGTH, MOST_BYTES = 1 << 15 };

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

static unsigned char stored[MOST_BYTES];

/* The fixture holds the summary of the comparison above, as release 1.0.0 saved it. */
static int64_t read_fixture(void) {
    const char *folder = getenv("BASECAST_FIXTURES");
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/summary-1.bin",
                   folder == NULL ? "tests/fixtures" : folder);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(stored, 1, sizeof stored, file);
    (void)fclose(file);
    return (int64_t)length;
}

static void read_everything(const basecast_summary *summary) {
    double means[2];
    int32_t order[2];
    basecast_standing standing = {.size = sizeof standing};
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_null(basecast_summary_method_name(summary, 2));
    assert_ok(basecast_summary_means(summary, 0, means, NULL, ERR));
    assert_ok(basecast_summary_standing(summary, 1, &standing, ERR));
    assert_ok(basecast_summary_rank(summary, order, COUNT(order), ERR));
    assert_ok(basecast_summary_verdict(summary, 0, &verdict, ERR));
}

TEST(a_version_1_summary_still_loads_and_merges) {
    basecast_summary *old = NULL;
    assert_ok(basecast_summary_load(stored, read_fixture(), NULL, &old, ERR));
    basecast_result *result = NULL;
    basecast_summary *fresh = NULL;
    assert_ok(basecast_compare_panel(values, offsets, SERIES_COUNT, &usual, &result, ERR));
    assert_ok(basecast_summary_create(result, NULL, &fresh, ERR));
    basecast_standing want = {.size = sizeof want};
    assert_ok(basecast_summary_standing(fresh, 1, &want, ERR));
    assert_ok(basecast_summary_merge(old, fresh, ERR));

    basecast_standing got = {.size = sizeof got};
    assert_ok(basecast_summary_standing(old, 1, &got, ERR));
    assert_int_equal(got.count, 6);
    assert_close(got.skill, want.skill, 1e-12);
    assert_close(got.owa, want.owa, 1e-12);
    /* The sums of squared errors of the model and of the last value are 5 and 43, 125 and 2025,
     * and 6 and 60. */
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_summary_verdict(old, 0, &verdict, ERR));
    assert_near(verdict.skill, 1 - pow(5.0 / 43 * 125 / 2025 * 6 / 60, 1.0 / 6), 1e-12);
    basecast_summary_destroy(old);
    basecast_summary_destroy(fresh);
    basecast_result_destroy(result);
}

TEST(a_damaged_summary_is_refused_or_safe_to_use) {
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 600; round++) {
        const int64_t length = read_fixture();
        basecast_summary *summary = NULL;
        assert_fails(basecast_summary_load(stored, round * length / 600, NULL, &summary, ERR),
                     BASECAST_BAD_SNAPSHOT, "summary");
        const int64_t at = round < 300 ? round : random_between(&seed, 300, length - 9);
        stored[at] ^= (unsigned char)(1 << random_between(&seed, 0, 7));
        assert_fails(basecast_summary_load(stored, length, NULL, &summary, ERR),
                     BASECAST_BAD_SNAPSHOT, "summary");
        seal(stored, length);
        const basecast_status status = basecast_summary_load(stored, length, NULL, &summary, ERR);
        assert_int_equal(status, summary == NULL ? BASECAST_BAD_SNAPSHOT : BASECAST_OK);
        if (summary != NULL) {
            accepted++;
            read_everything(summary);
        }
        basecast_summary_destroy(summary);
    }
    assert_in_range(accepted, 1, 599);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_summary_still_loads_and_merges),
        cmocka_unit_test(a_damaged_summary_is_refused_or_safe_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
