/* The tests on arrays against R's forecast package, statsmodels and arch. */
#include "support/check.h"
#include "support/shared.h"

enum { MOST = LONGEST_REFERENCE_SERIES };

static table tests;
static table walks;

static void open_tables(void) {
    tests = table_open("reference/tests.csv");
    walks = table_open("reference/walk_forward.csv");
}

static void close_tables(int64_t checked, int64_t expected) {
    table_close(&tests);
    table_close(&walks);
    assert_int_equal(checked, expected);
}

static int has(const char *parameters, const char *key, const char *value) {
    const char *text = parameter_text(parameters, key);
    return text != NULL && strncmp(text, value, strlen(value)) == 0;
}

/* The errors that tests.csv calls `name`, which ends at a bar or at the end of the text. */
static int64_t read_errors(const char *name, const char *parameters, double *errors) {
    static const char *const aliases[][3] = {
        {"seasonal_naive", "seasonal_naive", "period=12"},
        {"seasonal_drift", "seasonal_drift", "period=12"},
        {"seasonal_naive_24", "seasonal_naive", "period=24"},
        {"window_average_3", "window_average", "window=3"},
        {"window_average_12", "window_average", "window=12"},
        {"seasonal_window_average_2", "seasonal_window_average", "period=12;window=2"},
    };
    char own[64];
    (void)snprintf(own, sizeof own, "%.*s", (int)strcspn(name, "|"), name);
    const char *const plain[3] = {own, own, ""};
    const char *const *alias = plain;
    for (int64_t i = 0; i < COUNT(aliases); i++) {
        alias = strcmp(aliases[i][0], own) == 0 ? aliases[i] : alias;
    }
    char *dots = NULL;
    const int64_t first = strtol(parameter_text(parameters, "origins"), &dots, 10);
    const int64_t last = strtol(dots + 2, NULL, 10);
    int64_t count = 0;
    for (int64_t row = 0; row < walks.rows; row++) {
        const int64_t origin = (int64_t)table_number(&walks, row, "origin");
        if (table_is(&walks, row, "method", alias[1]) &&
            table_is(&walks, row, "params", alias[2]) &&
            table_number(&walks, row, "h") == parameter_number(parameters, "h", 1) &&
            origin >= first && origin <= last) {
            errors[count++] = table_number(&walks, row, "error");
        }
    }
    assert_int_equal(count, last - first + 1);
    return count;
}

static int64_t read_column(int64_t row, const char *column, double *errors) {
    const char *text = table_text(&tests, row, column);
    if (!table_is(&tests, row, "series", "inline")) {
        return read_errors(text, table_text(&tests, row, "params"), errors);
    }
    int64_t count = 0;
    for (; *text != '\0'; text += *text == '|') {
        errors[count++] = strtod(text, NULL);
        text += strcspn(text, "|");
    }
    return count;
}

static basecast_test_options read_options(int64_t row) {
    const char *parameters = table_text(&tests, row, "params");
    return (basecast_test_options){
        .size = sizeof(basecast_test_options),
        .horizon = (int64_t)parameter_number(parameters, "h", 1),
        .loss = has(parameters, "power", "1"),
        .variance = has(parameters, "variance", "bartlett"),
        .lags = (int64_t)parameter_number(parameters, "lags", 0),
        .fitted_parameters = (int64_t)parameter_number(parameters, "fitdf", 0),
        .statistic = has(parameters, "statistic", "max"),
        .resamples = 10000,
        .block_length = (int64_t)parameter_number(parameters, "block", 0),
    };
}

static void check_row(int64_t row, const basecast_test *test) {
    const char *parameters = table_text(&tests, row, "params");
    assert_close(test->statistic, table_number(&tests, row, "statistic"), 1e-9);
    assert_near(has(parameters, "alternative", "less")      ? test->p_less
                : has(parameters, "alternative", "greater") ? test->p_greater
                                                            : test->p_value,
                table_number(&tests, row, "p_value"), 1e-12);
}

TEST(diebold_mariano_and_ljung_box_agree_with_r) {
    open_tables();
    int64_t checked = 0;
    for (int64_t row = 0; row < tests.rows; row++) {
        const int is_pair = table_is(&tests, row, "test", "dm");
        if (!is_pair && !table_is(&tests, row, "test", "ljung_box")) {
            continue;
        }
        double a[MOST];
        double b[MOST];
        const int64_t count = read_column(row, "a", a);
        const int64_t other_count = is_pair ? read_column(row, "b", b) : 0;
        const basecast_test_options options = read_options(row);
        FOR_EACH_INSTRUCTION_SET(host) {
            basecast_test test = {.size = sizeof test};
            assert_ok(is_pair ? basecast_diebold_mariano(a, count, b, other_count, &options, &host,
                                                         &test, ERR)
                              : basecast_ljung_box(a, count, &options, &host, &test, ERR));
            check_row(row, &test);
        }
        checked++;
    }
    close_tables(checked, 62);
}

TEST(pesaran_timmermann_agrees_with_statsmodels) {
    open_tables();
    int64_t checked = 0;
    for (int64_t row = 0; row < tests.rows; row++) {
        if (!table_is(&tests, row, "test", "pesaran_timmermann")) {
            continue;
        }
        double actual[MOST];
        double predicted[MOST] = {0};
        const int64_t count = read_errors("naive", table_text(&tests, row, "params"), actual);
        read_column(row, "a", predicted);
        for (int64_t i = 0; i < count; i++) {
            predicted[i] = actual[i] - predicted[i];
        }
        basecast_test test = {.size = sizeof test};
        assert_ok(basecast_pesaran_timmermann(actual, predicted, count, &test, ERR));
        check_row(row, &test);
        checked++;
    }
    close_tables(checked, 6);
}

TEST(the_confidence_set_agrees_with_arch) {
    open_tables();
    int64_t checked = 0;
    for (int64_t row = 0; row < tests.rows; row++) {
        if (!table_is(&tests, row, "test", "mcs")) {
            continue;
        }
        const char *wanted = table_text(&tests, row, "a");
        double errors[5 * MOST];
        int64_t count = 0;
        int64_t index = 0;
        const char *name = table_text(&tests, row, "b");
        for (int64_t m = 0; m < 5; m++) {
            const size_t length = strcspn(name, "|");
            count = read_errors(name, table_text(&tests, row, "params"), errors + m * count);
            index = length == strlen(wanted) && strncmp(name, wanted, length) == 0 ? m : index;
            name += length + 1;
        }
        const basecast_test_options options = read_options(row);
        double p_values[5];
        assert_ok(basecast_confidence_set(errors, 5, count, &options, NULL, p_values, ERR));
        assert_near(p_values[index], table_number(&tests, row, "p_value"),
                    table_number(&tests, row, "p_tolerance"));
        checked++;
    }
    close_tables(checked, 20);
}

int main(void) {
    const struct CMUnitTest all[] = {
        cmocka_unit_test(diebold_mariano_and_ljung_box_agree_with_r),
        cmocka_unit_test(pesaran_timmermann_agrees_with_statsmodels),
        cmocka_unit_test(the_confidence_set_agrees_with_arch),
    };
    return cmocka_run_group_tests(all, NULL, NULL);
}
