/* What a report says, for each kind of run. */
#include "support/check.h"
#include "support/models.h"
#include "support/shop.h"

enum { SERIES = 24 };
static shop data;

static int set_up(void **state) {
    (void)state;
    shop_open(&data, SERIES);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    shop_close(&data);
    return 0;
}

/* What follows the first `words`. */
static const char *after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    if (found == NULL) {
        fail_msg("the page lacks \"%s\"", words);
        return "";
    }
    return found + strlen(words);
}

static const char *after_name(const char *text, const char *name) {
    char words[200];
    (void)snprintf(words, sizeof words, "<bdi>%s</bdi>", name);
    return after(text, words);
}

/* The number in the index-th cell after the next bar. */
static double cell(const char *text, int index) {
    text = after(text, "</svg></td>");
    for (int i = 0; i <= index; i++) {
        text = after(after(text, "<td"), ">");
    }
    return strtod(text, NULL);
}

#define assert_percent(got, share) assert_near((got), 100 * (share), 0.051)

TEST(test_the_numbers_are_the_summarys) {
    basecast_summary *summary = summary_for(&data.report, basecast_compare_panel);
    const char *page = page_for(&data.report, summary);
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_sentence(summary, 0, text, sizeof text, ERR));
    after(after(page, "class='lead"), after(text, ". "));

    static const char *const leads[] = {"1", "2", "3", "4", "5", "6", "7"};
    basecast_verdict row = {.size = sizeof row};
    for (int i = 0; i < SHOP_HORIZON; i++) {
        assert_ok(basecast_summary_breakdown(summary, BASECAST_BY_STEP, i, 0, &row, ERR));
        const char *line = after_name(after(page, "By lead time"), leads[i]);
        assert_percent(cell(line, 0), row.skill);
        assert_percent(cell(line, 1), row.skill_low);
    }
    for (int i = 0; i < SHOP_REGIONS; i++) {
        assert_ok(basecast_summary_breakdown(summary, BASECAST_BY_SEGMENT, i, 0, &row, ERR));
        assert_percent(cell(after_name(page, data.report.segment_names[i]), 0), row.skill);
    }
    after(after(page, "Over time"), ">2024-08-12<"); /* the day after the first cutoff */

    int32_t order[8];
    int64_t count = 0;
    double pooled[200], held[200];
    assert_ok(basecast_summary_leaders(summary, order, COUNT(order), &count, ERR));
    assert_ok(basecast_summary_pooled(summary, 0, pooled, COUNT(pooled), ERR));
    assert_ok(basecast_summary_pooled(summary, 2, held, COUNT(held), ERR));
    const char *line = after(page, "The ranking");
    for (int i = 0; i < COUNT(order); i++) {
        basecast_standing standing = {.size = sizeof standing};
        assert_ok(basecast_summary_standing(summary, order[i], &standing, ERR));
        const char *name = basecast_summary_method_name(summary, order[i]);
        line = after_name(line, name);
        assert_close(cell(line, 0), standing.score, 6e-4);
        assert_percent(cell(line, 1), standing.skill);
        assert_close(cell(line, 2), pooled[order[i]], 6e-4);
        if (strcmp(name, data.model.name) == 0) {
            assert_percent(cell(after_name(after(page, "Calibration"), name), 1), held[order[i]]);
            count = 0;
        }
    }
    assert_int_equal(count, 0);

    for (int32_t side = -1; side <= 1; side += 2) {
        int64_t number = 0;
        double skill = 0;
        assert_ok(basecast_summary_extremes(summary, 0, side, &number, &skill, 1, &count, ERR));
        line = after_name(after(page, side > 0 ? "gains most" : "loses most"),
                          basecast_table_series_name(data.table, 1000 - number));
        assert_percent(strtod(after(line, "Skill "), NULL), skill);
    }
    after(page, "The largest series</h2>");
    after(after(page, "The largest series"), "<b><bdi>Shop 10</bdi>");
    basecast_summary_destroy(summary);
}

static char *copy_of(const char *text) {
    char *copy = malloc(strlen(text) + 1);
    assert_non_null(copy);
    return memcpy(copy, text, strlen(text) + 1);
}

TEST(test_batches_give_the_same_page) {
    basecast_summary *summary = summary_for(&data.report, basecast_compare_panel);
    char *whole = copy_of(page_for(&data.report, summary));
    basecast_summary_destroy(summary);
    summary = NULL;
    for (int64_t first = 0; first < SERIES; first += SERIES / 3) {
        basecast_model model = data.model;
        int64_t starts[SERIES / 3 + 1];
        for (int64_t i = 0; i < COUNT(starts); i++) {
            starts[i] = (first + i) * SHOP_CUTOFFS * SHOP_HORIZON;
        }
        model.forecast_offsets = starts;
        basecast_options options = data.options;
        options.models = (const basecast_model *[]){&model};
        options.starts += first;
        options.segments += first;
        options.series_numbers += first;
        options.origin_offsets += first;
        basecast_report batch = data.report;
        batch.options = &options;
        batch.offsets += first;
        batch.series_count = SERIES / 3;
        basecast_summary *part = summary_for(&batch, basecast_compare_panel);
        if (summary != NULL) {
            assert_ok(basecast_summary_merge(part, summary, ERR));
            basecast_summary_destroy(summary);
        }
        summary = part;
    }
    assert_true(strcmp(page_for(&data.report, summary), whole) == 0);

    const char *page = page_for(&(basecast_report){.size = sizeof data.report}, summary);
    after(page, "By lead time");
    assert_null(strstr(page, "The largest series"));
    basecast_summary_destroy(summary);
    free(whole);
}

TEST(test_a_forecast_has_bands_and_notes) {
    const basecast_options options = {.size = sizeof options, .period = 7, .horizon = 5};
    basecast_report report = data.report;
    report.options = &options;
    report.notes = "first note\n\nsecond note";
    report.doubts = (const int8_t[SERIES]){[0] = 1, [5] = -1};
    const char *page = page_for(&report, NULL);
    after(page, "<bdi>Shop 1</bdi> (too high), <bdi>Shop 6</bdi> (too low)");
    after(page, "<li>first note</li><li>second note</li>");
    after(after_name(after(page, "Doubted last values"), "Shop 1"), "class='dot loses'");

    basecast_options asked = options;
    asked.levels = (double[]){80};
    asked.level_count = 1;
    basecast_result *result = NULL;
    assert_ok(basecast_forecast(report.values, report.offsets[1], &asked, &result, ERR));
    report.series_count = 1;
    const char *row = after(page_for(&report, NULL), "<td>2025-01-03</td><td>");
    assert_close(strtod(row, NULL), basecast_result_forecasts(result, 0)[4], 6e-4);
    assert_close(strtod(after(row, " to "), NULL), basecast_result_bound(result, 0, 0, 1)[4], 6e-4);
    basecast_result_destroy(result);
}

TEST(test_one_series_without_a_table) {
    double values[96];
    for (int t = 0; t < COUNT(values); t++) {
        values[t] = t == 3 ? NAN : 10.0 * (t % 12) + t;
    }
    const basecast_options options = {.size = sizeof options, .period = 12};
    const basecast_report report = {sizeof report, .options = &options, .values = values,
                                    .offsets = (int64_t[]){0, COUNT(values)}, .series_count = 1};
    basecast_summary *summary = summary_for(&report, basecast_evaluate_panel);
    const char *page = page_for(&report, summary);
    after(page, "1 series, 96 points (1 missing), period 12");
    after(page, "The score to beat is ");
    after(page, "<bdi>lag</bdi></b> Best at 12");
    after(page, "The test span is shaded");
    basecast_summary_destroy(summary);
}

TEST(test_a_function_is_called_again) {
    model_log log = {0};
    const basecast_model model = function_model("mine", &log);
    const basecast_options options = {.size = sizeof options,
                                      .methods = "naive",
                                      .models = (const basecast_model *[]){&model},
                                      .model_count = 1};
    basecast_report report = data.report;
    report.options = &options;
    basecast_summary *summary = summary_for(&report, basecast_compare_panel);
    after(page_for(&report, summary), "<path class='model' d='M");
    log.outcome = BASECAST_FAILED;
    after(page_for(&report, summary), "<bdi>mine</bdi> (no forecast)");
    basecast_summary_destroy(summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_numbers_are_the_summarys),
        cmocka_unit_test(test_batches_give_the_same_page),
        cmocka_unit_test(test_a_forecast_has_bands_and_notes),
        cmocka_unit_test(test_one_series_without_a_table),
        cmocka_unit_test(test_a_function_is_called_again),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
