/* Stored summaries, and what comparisons and tests do with the caller's memory. */
#include "support/check.h"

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

static basecast_status read_everything(const basecast_summary *summary) {
    double means[2];
    int32_t order[2];
    basecast_standing standing = {.size = sizeof standing};
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_null(basecast_summary_method_name(summary, 2));
    assert_ok(basecast_summary_means(summary, 0, means, NULL, ERR));
    assert_ok(basecast_summary_standing(summary, 1, &standing, ERR));
    const basecast_status status = basecast_summary_rank(summary, order, ERR);
    return status != BASECAST_OK ? status : basecast_summary_verdict(summary, 0, &verdict, ERR);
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

static void mend_checksum(int64_t length) {
    uint32_t crc = UINT32_MAX;
    for (int64_t bit = 0; bit < 8 * (length - 8); bit++) {
        crc = (crc >> 1) ^ ((crc ^ (stored[bit / 8] >> bit % 8)) & 1 ? UINT32_C(0xEDB88320) : 0);
    }
    for (int i = 0; i < 4; i++) {
        stored[length - 8 + i] = (unsigned char)(~crc >> 8 * i);
    }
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
        mend_checksum(length);
        const basecast_status status = basecast_summary_load(stored, length, NULL, &summary, ERR);
        assert_int_equal(status, summary == NULL ? BASECAST_BAD_SNAPSHOT : BASECAST_OK);
        if (summary != NULL) {
            accepted++;
            assert_ok(read_everything(summary));
        }
        basecast_summary_destroy(summary);
    }
    assert_in_range(accepted, 1, 599);
}

typedef struct budget {
    int64_t left;
    int64_t held;
} budget;

static void *allocate(void *context, size_t bytes) {
    budget *of = context;
    if (of->left-- == 0) {
        return NULL;
    }
    of->held++;
    return malloc(bytes);
}

static void release(void *context, void *memory) {
    ((budget *)context)->held--;
    free(memory);
}

/* The first two series lack the intermittent methods, so the merge has to widen their summary. */
static basecast_status compare_and_merge(const basecast_host *host) {
    basecast_summary *parts[2] = {0};
    basecast_status status = BASECAST_OK;
    for (int i = 0; i < 2 && status == BASECAST_OK; i++) {
        basecast_model part = model;
        part.forecast_count = 10 + 5 * i;
        basecast_options options = usual;
        options.methods = "standard";
        options.models = (const basecast_model *const[]){&part};
        options.keep = BASECAST_KEEP_CONFIDENCE_SET;
        options.host = host;
        basecast_result *result = NULL;
        status = basecast_compare_panel(values, offsets, 2 + i, &options, &result, ERR);
        if (status == BASECAST_OK) {
            status = basecast_summary_create(result, NULL, &parts[i], ERR);
        }
        basecast_result_destroy(result);
    }
    if (status == BASECAST_OK) {
        status = basecast_summary_merge(parts[0], parts[1], ERR);
        assert_int_equal(basecast_summary_series_count(parts[0]), status == BASECAST_OK ? 5 : 2);
    }
    basecast_summary_destroy(parts[0]);
    basecast_summary_destroy(parts[1]);
    return status;
}

static basecast_status load_and_read(const basecast_host *host) {
    basecast_summary *summary = NULL;
    basecast_status status = basecast_summary_load(stored, read_fixture(), host, &summary, ERR);
    status = status != BASECAST_OK ? status : read_everything(summary);
    basecast_summary_destroy(summary);
    return status;
}

static basecast_status test_arrays(const basecast_host *host) {
    enum { LONG = 20000 };
    static double errors[3 * LONG];
    uint64_t seed = 2;
    random_series(&seed, errors, COUNT(errors), 0.01);
    const double *other = errors + LONG;
    const basecast_test_options few = {.size = sizeof few, .resamples = 10};
    basecast_test test = {.size = sizeof test};
    basecast_diagnosis diagnosis = {.size = sizeof diagnosis};
    double numbers[3];
    /* One allocation fails at most, so the sum of the statuses is that one's. */
    return basecast_diebold_mariano(errors, LONG, other, LONG, NULL, host, &test, ERR) +
           basecast_ljung_box(errors, LONG, NULL, host, &test, ERR) +
           basecast_autocorrelations(errors, LONG, 3, host, numbers, ERR) +
           basecast_confidence_set(errors, 3, LONG, &few, host, numbers, ERR) +
           basecast_diagnose(errors, other, other + LONG, LONG, NULL, host, &diagnosis, ERR);
}

TEST(any_allocation_may_fail) {
    basecast_status (*const jobs[])(const basecast_host *) = {compare_and_merge, load_and_read,
                                                              test_arrays};
    for (int64_t job = 0; job < COUNT(jobs); job++) {
        budget spent = {-1, 0};
        const basecast_host host = {
            .size = sizeof host, .context = &spent, .allocate = allocate, .release = release};
        for (int64_t allowed = 0; spent.left < 0; allowed++) {
            spent.left = allowed;
            const basecast_status status = jobs[job](&host);
            assert_int_equal(status, spent.left < 0 ? BASECAST_NO_MEMORY : BASECAST_OK);
            assert_int_equal(spent.held, 0);
        }
    }
}

TEST(verdicts_are_written_at_the_callers_stride) {
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, SERIES_COUNT, &usual, &result, ERR));
    assert_null(basecast_result_confidence_set(result));
    basecast_verdict whole[SERIES_COUNT] = {{.size = sizeof *whole}};
    int64_t brief[SERIES_COUNT][4] = {{sizeof *brief}};
    assert_ok(basecast_result_verdicts(result, whole, SERIES_COUNT, ERR));
    assert_ok(basecast_result_verdicts(result, (void *)brief, SERIES_COUNT, ERR));
    assert_memory_equal(&brief[2][1], &whole[2].outcome, 24);
    assert_int_equal(brief[2][3], 5);
    assert_fails(basecast_result_verdicts(result, whole, 2, ERR), BASECAST_INVALID_ARGUMENT,
                 "3 verdicts");
    basecast_result_destroy(result);
    assert_ok(basecast_evaluate_panel(values, offsets, SERIES_COUNT, &usual, &result, ERR));
    assert_fails(basecast_result_verdicts(result, whole, 3, ERR), BASECAST_INVALID_ARGUMENT,
                 "not from a comparison");
    basecast_result_destroy(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_summary_still_loads_and_merges),
        cmocka_unit_test(a_damaged_summary_is_refused_or_safe_to_use),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(verdicts_are_written_at_the_callers_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
