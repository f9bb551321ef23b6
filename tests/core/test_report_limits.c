/* A report on bad days: no memory, a writer that fails, odd data, and the largest inputs. */
#include "support/check.h"
#include "support/models.h"
#include "support/shop.h"

static struct {
    long made, alive, fail_at;
    size_t bytes; /* ever allocated */
} heap;

static void *allocate(void *context, size_t bytes) {
    (void)context;
    if (++heap.made == heap.fail_at) {
        return NULL;
    }
    heap.alive++;
    heap.bytes += bytes;
    return malloc(bytes);
}

static void release(void *context, void *memory) {
    (void)context;
    heap.alive--;
    free(memory);
}

static const basecast_host host = {.size = sizeof host, .allocate = allocate, .release = release};

static int writes;

/* It fails if it has a context. */
static int32_t count_write(void *context, const char *page, int64_t length) {
    (void)page, (void)length;
    writes++;
    return context != NULL;
}

static void fail_each_allocation(const basecast_report *report) {
    const long alive = heap.alive;
    for (long n = 1;; n++) {
        heap.made = writes = 0;
        heap.fail_at = n;
        const basecast_status status = basecast_report_write(report, count_write, NULL, ERR);
        heap.fail_at = 0;
        assert_int_equal(heap.alive, alive);
        assert_int_equal(writes, status == BASECAST_OK);
        if (heap.made < n) {
            assert_ok(status);
            assert_true(n > 2);
            return;
        }
        assert_fails(status, BASECAST_NO_MEMORY, "memory");
    }
}

TEST(test_failures) {
    shop data;
    shop_open(&data, 8);
    model_log log = {0};
    const basecast_model function = function_model("function", &log);
    data.options.host = &host;
    data.options.methods = "naive,expanding_median,ses";
    for (int i = 0; i < 2; i++) {
        data.models[0] = i == 0 ? &data.model : &function;
        basecast_report report = data.report;
        basecast_summary *summary = summary_for(&report, basecast_compare_panel);
        report.summary = summary;
        fail_each_allocation(&report);
        assert_fails(basecast_report_write(&report, count_write, &log, ERR), BASECAST_FAILED,
                     "could not be written");
        log.outcome = i == 0 ? BASECAST_OK : BASECAST_CANCELLED;
        assert_int_equal(basecast_report_write(&report, count_write, NULL, ERR), log.outcome);
        basecast_summary_destroy(summary);
    }
    data.options = (basecast_options){.size = sizeof data.options, .horizon = 9, .host = &host};
    fail_each_allocation(&data.report);
    assert_int_equal(heap.alive, 0);
    shop_close(&data);
}

TEST(test_wrong_arguments) {
    shop data;
    shop_open(&data, 4);
    data.options.methods = "naive,drift";
    basecast_report report = data.report;
    basecast_summary *summary = summary_for(&report, basecast_compare_panel);
    report.summary = summary;
    const basecast_status invalid = BASECAST_INVALID_ARGUMENT;
    assert_fails(basecast_report_write(NULL, count_write, NULL, ERR), invalid, "report is NULL");
    assert_fails(basecast_report_write(&report, NULL, NULL, ERR), invalid, "write is NULL");
    data.options.methods = "naive,expanding_mean";
    assert_fails(basecast_report_write(&report, count_write, NULL, ERR), invalid, "not those of");
    data.options.model_count = 0;
    data.options.origins = NULL;
    report.series_count = 3;
    assert_int_equal(basecast_report_write(&report, count_write, NULL, ERR), invalid);
    report = (basecast_report){.size = sizeof report};
    assert_fails(basecast_report_write(&report, count_write, NULL, ERR), invalid,
                 "needs a summary");
    basecast_summary_destroy(summary);
    shop_close(&data);
}

static void check_has_no_bad_number(const char *page) {
    assert_non_null(strstr(page, "</html>"));
    static const char *const bad[] = {"nan", ">inf", "-inf", "214748364", "='-"};
    for (int i = 0; i < COUNT(bad); i++) {
        assert_null(strstr(page, bad[i]));
    }
}

TEST(test_odd_data) {
    enum { LENGTH = 40 };
    static const double kinds[][2] = {{0, 0},      {5, 5},       {-1.7e308, 1.7e308},
                                      {0, 5e-324}, {1e-9, 2e-9}, {1e9, 1e9 + 1},
                                      {NAN, NAN},  {NAN, -3},    {1, INFINITY}};
    static const int64_t offsets[][3] = {{0, LENGTH}, {0, 0, LENGTH}, {0, 1, 3}, {0, 20, LENGTH}};
    const basecast_model model = function_model("mine", NULL);
    for (int i = 0; i < COUNT(kinds) * COUNT(offsets); i++) {
        double values[LENGTH];
        for (int t = 0; t < LENGTH; t++) {
            values[t] = kinds[i / COUNT(offsets)][t * t % 3];
        }
        basecast_options options = {.size = sizeof options,
                                    .methods = "auto,lag:1..7",
                                    .metrics = i % 2 == 0 ? "mape,coverage" : "me,r2",
                                    .horizon = 1 + i % 3};
        const basecast_report report = {sizeof report, .options = &options, .values = values,
                                        .offsets = offsets[i % COUNT(offsets)],
                                        .series_count = i % COUNT(offsets) == 0 ? 1 : 2};
        check_has_no_bad_number(page_for(&report, NULL));
        options.models = (const basecast_model *[]){&model};
        for (; options.model_count < 2; options.model_count++) {
            basecast_summary *summary =
                summary_for(&report, options.model_count == 0 ? basecast_evaluate_panel
                                                              : basecast_compare_panel);
            check_has_no_bad_number(page_for(&report, summary));
            basecast_summary_destroy(summary);
        }
    }
}

/* Quotes grow fivefold when they are escaped. */
TEST(test_many_long_names_stay_text_and_fit) {
    enum { SERIES = 1000, LENGTH = 12, MODELS = 12, NAME_BYTES = 5000 };
    static double values[SERIES * LENGTH];
    static int64_t offsets[SERIES + 1];
    static int32_t segments[SERIES];
    static int8_t doubts[SERIES];
    static const char *names[SERIES];
    static char name[NAME_BYTES] = "<script>&amp;\x1b", notes[40 * NAME_BYTES], own[MODELS][128];
    uint64_t seed = 8;
    random_series(&seed, values, COUNT(values), 0);
    memset(name + strlen(name), '"', NAME_BYTES - 1 - strlen(name));
    name[126] = '\xc3'; /* é, across the place where a name is cut */
    name[127] = '\xa9';
    for (int i = 0; i < COUNT(notes) - 1; i++) {
        notes[i] = (char)(i % NAME_BYTES == NAME_BYTES - 1 ? '\n' : name[i % NAME_BYTES]);
        notes[i] = (char)((notes[i] & 0x80) != 0 ? '"' : notes[i]);
    }
    for (int i = 0; i < SERIES; i++) {
        offsets[i + 1] = offsets[i] + LENGTH;
        segments[i] = i;
        doubts[i] = 1;
        names[i] = name;
    }
    basecast_model models[MODELS];
    const basecast_model *listed[MODELS];
    for (int i = 0; i < MODELS; i++) {
        (void)snprintf(own[i], sizeof own[i], "%.126s%c", name, 'a' + i);
        models[i] = function_model(own[i], NULL);
        listed[i] = &models[i];
    }
    basecast_options options = {.size = sizeof options,
                                .methods = "naive,expanding_mean",
                                .metrics = "rmse,coverage:50,coverage:80",
                                .models = listed,
                                .model_count = MODELS,
                                .segments = segments,
                                .series_numbers = offsets};
    const basecast_report report = {
        sizeof report,          .options = &options,   .values = values, .offsets = offsets,
        .series_count = SERIES, .title = notes,        .notes = notes,   .series_names = names,
        .segment_names = names, .segment_title = name, .doubts = doubts};
    basecast_summary *summary = summary_for(&report, basecast_compare_panel);
    for (int is_forecast = 0; is_forecast < 2; is_forecast++) {
        const char *page = page_for(&report, is_forecast ? NULL : summary);
        assert_non_null(strstr(page, "<bdi>&#60;script&#62;&#38;amp; &#34;"));
        assert_non_null(strstr(page, is_forecast ? "and 990 more series" : "984 more between"));
        assert_non_null(strstr(page, "There are 28 more notes"));
        assert_null(strstr(page, "<script"));
        assert_null(strpbrk(page, "\x1b\xc3"));
        /* The lines of the charts, which are short here, may take the other half. */
        assert_true(strlen(page) < 500000);
    }
    basecast_summary_destroy(summary);
}

TEST(test_long_series_and_horizons_are_thinned) {
    enum { SERIES = 12, LENGTH = 43200, DAY = 1440 };
    static double values[SERIES * LENGTH];
    int64_t offsets[SERIES + 1] = {0};
    uint64_t seed = 9;
    for (int64_t t = 0; t < COUNT(values); t++) {
        values[t] = t == 777 ? 5000 : random_uniform(&seed);
        offsets[t / LENGTH + 1] = t + 1;
    }
    const basecast_options options = {.size = sizeof options,
                                      .methods = "seasonal_naive",
                                      .period = DAY,
                                      .horizon = DAY,
                                      .levels = (double[]){80, 95},
                                      .level_count = 2,
                                      .host = &host};
    basecast_report report = {sizeof report, .options = &options, .values = values,
                              .offsets = offsets, .series_count = SERIES};
    for (; report.series_count > 0; report.series_count -= SERIES - 1) {
        basecast_summary *summary = summary_for(&report, basecast_evaluate_panel);
        heap.bytes = 0;
        const char *page = page_for(&report, summary);
        assert_true(strlen(page) < 4 * (size_t)40000); /* at most four series of these */
        assert_true(heap.bytes < 10000000);            /* all forecasts of one would take 83 MB */
        assert_true(report.series_count > 1 || strstr(page, ">5000<") != NULL);
        basecast_summary_destroy(summary);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_failures),
        cmocka_unit_test(test_wrong_arguments),
        cmocka_unit_test(test_odd_data),
        cmocka_unit_test(test_many_long_names_stay_text_and_fit),
        cmocka_unit_test(test_long_series_and_horizons_are_thinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
