/* Snapshots that releases wrote still open, and go on as they did. A fixture is a snapshot after 40
 * values, and then the answers after 9 more. */
#include "support/stream_variants.h"

enum { SAVED_AT = 40, LATER = 9, LENGTH = SAVED_AT + LATER, FORMAT = 2 };
enum { METHODS_OF_FORMAT_1 = 28 }; /* the first of every_method */

static double values[LENGTH];
static double demands[LENGTH];
static unsigned char bytes[1 << 16];

static void make_values(void) {
    for (int t = 0; t < LENGTH; t++) {
        values[t] = t % 17 == 11 ? (double)NAN : t % 7 == 3 ? 0 : 20 + t + 6 * (t % 4) + t * t % 5;
        demands[t] = t * t % 7 == 2 ? 1 + t % 3 : 0;
    }
}

/* The fixture's name is the method's, less its parameters. */
static FILE *open_fixture(int format, const char *name, int64_t variant, const char *mode) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/snapshots-%d/%.*s-%d", getenv("BASECAST_FIXTURES"),
                   format, (int)strcspn(name, ":"), name, (int)variant);
    return fopen(path, mode);
}

/* Returns the length of the snapshot, which it leaves in `bytes`. */
static int64_t read_fixture(int format, const char *name, int64_t variant, answers *want) {
    FILE *file = open_fixture(format, name, variant, "rb");
    assert_non_null(file);
    const int64_t length = (int64_t)(fread(bytes, 1, sizeof bytes, file) - sizeof *want);
    (void)fclose(file);
    memcpy(want, bytes + length, sizeof *want);
    return length;
}

static answers continue_forecaster(int64_t length, const double *series, int64_t variant) {
    basecast_forecaster *stream = NULL;
    assert_ok(basecast_forecaster_load(bytes, length, NULL, &stream, ERR));
    const answers got = continue_with(stream, series + SAVED_AT, LATER, variant);
    basecast_forecaster_destroy(stream);
    return got;
}

/* The model that the monitor watches. */
static const double *model_forecasts(void) {
    static double forecasts[LENGTH];
    for (int t = 0; t < LENGTH; t++) {
        forecasts[t] = 20 + t + 6 * (t % 4);
    }
    return forecasts;
}

static answers continue_monitor(int64_t length) {
    basecast_monitor *monitor = NULL;
    assert_ok(basecast_monitor_load(bytes, length, NULL, &monitor, ERR));
    assert_ok(basecast_monitor_update(monitor, values + SAVED_AT, model_forecasts() + SAVED_AT,
                                      LATER, ERR));
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_monitor_verdict(monitor, &verdict, ERR));
    answers got = {.points = {verdict.skill, (double)verdict.baseline, (double)verdict.outcome}};
    assert_ok(basecast_monitor_score(monitor, 0, "rmse", &got.score, ERR));
    basecast_monitor_destroy(monitor);
    return got;
}

static void assert_answers(const answers *got, const answers *want) {
    for (int s = 0; s < STEPS; s++) {
        assert_near(got->points[s], want->points[s], 1e-10);
        assert_near(got->upper[s], want->upper[s], 1e-10);
    }
    assert_near(got->score, want->score, 1e-12);
}

TEST(snapshots_of_format_1_still_open) {
    const char *formulas =
        "lag:3 seasonal_naive seasonal_drift trend expanding_mean ewma:0.3 naive2 ses holt damped";
    for (int64_t i = 0; i < (int64_t)METHODS_OF_FORMAT_1 * VARIANTS; i++) {
        const char *method = every_method[i / VARIANTS];
        answers want;
        const answers got =
            continue_forecaster(read_fixture(1, method, i % VARIANTS, &want), values, i % VARIANTS);
        for (int s = 0; s < STEPS; s++) {
            assert_near(got.points[s], want.points[s], 1e-10);
            /* The first step of a seasonal lag follows a hole, which 1.0.0 left out of its
             * interval. */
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
    }
}

TEST(snapshots_of_format_2_still_open) {
    answers want;
    for (int64_t variant = 0; variant < VARIANTS; variant++) {
        for (int64_t m = 0; m < every_method_count; m++) {
            const answers got = continue_forecaster(
                read_fixture(2, every_method[m], variant, &want), values, variant);
            assert_answers(&got, &want);
        }
        const answers got =
            continue_forecaster(read_fixture(2, "auto_sparse", variant, &want), demands, variant);
        assert_answers(&got, &want);
    }
    const answers got = continue_monitor(read_fixture(2, "monitor", 0, &want));
    assert_answers(&got, &want);
}

/* A fixture that exists is never written again. */
static void add_fixture(const char *name, int64_t variant, int64_t length, answers later) {
    FILE *file = open_fixture(FORMAT, name, variant, "wbx");
    if (file != NULL) {
        assert_int_equal(fwrite(bytes, (size_t)length, 1, file), 1);
        assert_int_equal(fwrite(&later, sizeof later, 1, file), 1);
        assert_int_equal(fclose(file), 0);
    }
}

static void add_forecaster(const char *name, const char *method, const double *series,
                           int64_t variant) {
    const basecast_options options = options_for(variant);
    basecast_forecaster *stream = fitted(method, series, SAVED_AT - 7, &options);
    assert_ok(basecast_forecaster_update(stream, series + SAVED_AT - 7, 7, ERR));
    int64_t length = 0;
    assert_ok(basecast_forecaster_save(stream, bytes, sizeof bytes, &length, ERR));
    add_fixture(name, variant, length, continue_with(stream, series + SAVED_AT, LATER, variant));
    basecast_forecaster_destroy(stream);
}

static int add_fixtures(void) {
    for (int64_t variant = 0; variant < VARIANTS; variant++) {
        for (int64_t m = 0; m < every_method_count; m++) {
            add_forecaster(every_method[m], every_method[m], values, variant);
        }
        add_forecaster("auto_sparse", "auto", demands, variant);
    }
    basecast_monitor *monitor = NULL;
    assert_ok(basecast_monitor_create(values, 12, OPTIONS(.period = 4), &monitor, ERR));
    assert_ok(
        basecast_monitor_update(monitor, values + 12, model_forecasts() + 12, SAVED_AT - 12, ERR));
    int64_t length = 0;
    assert_ok(basecast_monitor_save(monitor, bytes, sizeof bytes, &length, ERR));
    basecast_monitor_destroy(monitor);
    add_fixture("monitor", 0, length, continue_monitor(length));
    return 0;
}

/* With the argument "add", it writes the fixtures that are missing, as those of a new method. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshots_of_format_1_still_open),
        cmocka_unit_test(snapshots_of_format_2_still_open),
    };
    make_values();
    return argc == 2 && strcmp(argv[1], "add") == 0 ? add_fixtures()
                                                    : cmocka_run_group_tests(tests, NULL, NULL);
}
