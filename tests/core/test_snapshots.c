/* A restored stream continues bit for bit, and damage is refused. */
#include "support/runs.h"
#include "support/seal.h"

enum { LENGTH = 420, STEPS = 3, VARIANTS = 4 };

/* Plain; with a training window; with intervals and running scores; with both, empirical. */
static basecast_options options_for(int64_t variant) {
    static const double level = 90;
    return *OPTIONS(.period = 4, .horizon = STEPS, .window = variant % 2 ? 30 : 0, .levels = &level,
                    .level_count = variant >= 2, .metrics = variant >= 2 ? "rmse" : NULL,
                    .intervals = variant == 3);
}

typedef struct answers {
    double points[STEPS];
    double upper[STEPS];
    double score;
} answers;

static answers continue_with(basecast_forecaster *stream, const double *values, int64_t count,
                             int64_t variant) {
    answers got = {0};
    assert_ok(basecast_forecaster_update(stream, values, count / 2, ERR));
    for (int64_t t = count / 2; t < count; t++) {
        assert_ok(basecast_forecaster_step(stream, values[t], got.points, ERR));
    }
    assert_ok(basecast_forecaster_predict(stream, STEPS, got.points, ERR));
    if (variant >= 2) {
        assert_ok(basecast_forecaster_quantiles(stream, STEPS, SERIES(0.95), got.upper, ERR));
        assert_ok(basecast_forecaster_score(stream, "rmsse", &got.score, NULL, ERR));
    }
    return got;
}

TEST(a_restored_or_cloned_stream_continues_bit_for_bit) {
    uint64_t seed = 81;
    for (int64_t i = 0; i < 2 * every_method_count * VARIANTS; i++) {
        const int64_t variant = i % VARIANTS;
        const basecast_options options = options_for(variant);
        double values[LENGTH];
        random_series(&seed, values, LENGTH, random_uniform(&seed) < 0.5 ? 0 : 0.1);
        basecast_forecaster *streams[3] = {
            fitted(every_method[i / VARIANTS % every_method_count], values, 40, &options)};
        const int64_t saved_at = random_between(&seed, 40, 350);
        assert_ok(basecast_forecaster_update(streams[0], values + 40, saved_at - 40, ERR));
        int64_t length = 0;
        unsigned char *bytes = snapshot_of(streams[0], &length);
        assert_ok(basecast_forecaster_load(bytes, length, NULL, &streams[1], ERR));
        assert_ok(basecast_forecaster_clone(streams[0], &streams[2], ERR));
        for (int64_t t = saved_at, count = 0; t + count <= LENGTH;
             t += count, count = 2 * count + 1) {
            const answers want = continue_with(streams[0], values + t, count, variant);
            for (int k = 1; k < 3; k++) {
                const answers got = continue_with(streams[k], values + t, count, variant);
                assert_same(&got, &want, 1);
            }
        }
        for (int k = 0; k < 3; k++) {
            basecast_forecaster_destroy(streams[k]);
        }
        free(bytes);
    }
}

TEST(a_forecaster_that_has_seen_nothing_can_be_saved) {
    for (int64_t m = 0; m < every_method_count; m++) {
        basecast_forecaster *streams[2];
        assert_ok(basecast_forecaster_create(every_method[m], NULL, &streams[0], ERR));
        assert_ok(basecast_forecaster_clone(streams[0], &streams[1], ERR));
        double points[2] = {0};
        assert_int_equal(basecast_forecaster_predict(streams[0], 1, &points[0], ERR),
                         basecast_forecaster_predict(streams[1], 1, &points[1], ERR));
        assert_same(&points[0], &points[1], 1);
        basecast_forecaster_destroy(streams[0]);
        basecast_forecaster_destroy(streams[1]);
    }
}

static void refuse(const unsigned char *bytes, int64_t length, const char *words) {
    basecast_forecaster *stream = NULL;
    assert_fails(basecast_forecaster_load(bytes, length, NULL, &stream, ERR), BASECAST_BAD_SNAPSHOT,
                 words);
    assert_null(stream);
}

TEST(truncation_and_damage_are_refused) {
    basecast_forecaster *stream = fitted("seasonal_mean:2:2", SERIES(1, 2, 3, 4, 5), NULL);
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    for (int64_t i = 0; i < 8 * length; i++) {
        refuse(bytes, i / 8, "snapshot");
        bytes[i / 8] ^= (unsigned char)(1U << (i % 8));
        refuse(bytes, length, "snapshot");
        bytes[i / 8] ^= (unsigned char)(1U << (i % 8));
    }
    int64_t needed = 0;
    assert_fails(basecast_forecaster_save(stream, bytes, length - 1, &needed, ERR),
                 BASECAST_INVALID_ARGUMENT, "capacity");
    seal(bytes, length - 8);
    refuse(bytes, length - 8, "a field is not valid");
    bytes[32] = 'x';
    seal(bytes, length);
    refuse(bytes, length, "unknown method");
    put_word(bytes + 8, 3);
    seal(bytes, length);
    refuse(bytes, length, "format version 3");
    basecast_forecaster_destroy(stream);
    free(bytes);
}

TEST(a_field_too_many_is_refused) {
    basecast_forecaster *stream = fitted("naive", SERIES(1, 2, 3), NULL);
    unsigned char bytes[1024] = {0};
    int64_t length = 0;
    assert_ok(basecast_forecaster_save(stream, bytes, sizeof bytes - 8, &length, ERR));
    seal(bytes, length + 8);
    refuse(bytes, length + 8, "a field is not valid");
    basecast_forecaster_destroy(stream);
}

TEST(an_infinite_value_in_a_window_is_refused) {
    basecast_forecaster *stream = fitted("rolling_median:3", SERIES(1, 2, 3), NULL);
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    put_word(bytes + length - 16, UINT64_C(0x7FF) << 52);
    seal(bytes, length);
    refuse(bytes, length, "a field is not valid");
    basecast_forecaster_destroy(stream);
    free(bytes);
}

/* A fixture is a snapshot after 40 of these values, then the answers after 9 more. */
static void fixture_values(double values[49]) {
    for (int t = 0; t < 49; t++) {
        values[t] = t % 17 == 11 ? (double)NAN : t % 7 == 3 ? 0 : 20 + t + 6 * (t % 4) + t * t % 5;
    }
}

static FILE *open_fixture(const char *folder, int64_t i, const char *mode) {
    char path[1024];
    const char *method = every_method[i / VARIANTS];
    (void)snprintf(path, sizeof path, "%s/snapshots-1/%.*s-%d", folder, (int)strcspn(method, ":"),
                   method, (int)(i % VARIANTS));
    return fopen(path, mode);
}

enum { METHODS_OF_FORMAT_1 = 28 }; /* the first of every_method */

TEST(snapshots_of_format_1_still_open) {
    const char *formulas =
        "lag:3 seasonal_naive seasonal_drift trend expanding_mean ewma:0.3 naive2 ses holt damped";
    double values[49];
    fixture_values(values);
    for (int64_t i = 0; i < METHODS_OF_FORMAT_1 * VARIANTS; i++) {
        static unsigned char bytes[1 << 16];
        FILE *file = open_fixture(getenv("BASECAST_FIXTURES"), i, "rb");
        assert_non_null(file);
        const int64_t length = (int64_t)(fread(bytes, 1, sizeof bytes, file) - sizeof(answers));
        (void)fclose(file);
        answers want;
        memcpy(&want, bytes + length, sizeof want);
        basecast_forecaster *stream = NULL;
        assert_ok(basecast_forecaster_load(bytes, length, NULL, &stream, ERR));
        const answers got = continue_with(stream, values + 40, 9, i % VARIANTS);
        for (int s = 0; s < STEPS; s++) {
            assert_near(got.points[s], want.points[s], 1e-10);
            /* The first step of a seasonal lag follows a hole, which 1.0.0 left out of its
             * interval. */
            const char *method = every_method[i / VARIANTS];
            const int is_wider =
                i % VARIANTS == 2 && s == 0 && strcmp(method, "seasonal_naive") == 0;
            const double width = want.upper[s] - want.points[s];
            /* Past errors give later steps a width by their means, where 1.0.0 ranked them. */
            const int is_by_means =
                s > 0 && (i % VARIANTS == 3 || strstr(formulas, method) == NULL);
            assert_near(got.upper[s], want.upper[s] + is_wider * (sqrt(2) - 1) * width,
                        is_by_means && i % VARIANTS >= 2 ? 0.6 * width : 1e-10);
        }
        assert_near(got.score, want.score, 1e-12);
        basecast_forecaster_destroy(stream);
    }
}

/* For a new method. A fixture that exists is never written again. */
static int add_fixtures(const char *folder) {
    double values[49];
    fixture_values(values);
    for (int64_t i = 0; i < every_method_count * VARIANTS; i++) {
        FILE *file = open_fixture(folder, i, "wbx");
        if (file == NULL) {
            continue;
        }
        const basecast_options options = options_for(i % VARIANTS);
        basecast_forecaster *stream = fitted(every_method[i / VARIANTS], values, 33, &options);
        assert_ok(basecast_forecaster_update(stream, values + 33, 7, ERR));
        int64_t length = 0;
        unsigned char *bytes = snapshot_of(stream, &length);
        const answers got = continue_with(stream, values + 40, 9, i % VARIANTS);
        assert_true(fwrite(bytes, (size_t)length, 1, file) + fwrite(&got, sizeof got, 1, file) ==
                    2);
        assert_int_equal(fclose(file), 0);
        basecast_forecaster_destroy(stream);
        free(bytes);
    }
    return 0;
}

/* With the fixtures' folder as its argument, it writes those that are missing. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_or_cloned_stream_continues_bit_for_bit),
        cmocka_unit_test(a_forecaster_that_has_seen_nothing_can_be_saved),
        cmocka_unit_test(truncation_and_damage_are_refused),
        cmocka_unit_test(a_field_too_many_is_refused),
        cmocka_unit_test(an_infinite_value_in_a_window_is_refused),
        cmocka_unit_test(snapshots_of_format_1_still_open),
    };
    return argc == 2 ? add_fixtures(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
