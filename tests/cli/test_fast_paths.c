/* The tool's fast paths against slow, obvious twins. */
#include "csv/numbers.h"
#include "csv/records.h"
#include "show/show.h"
#include "table/civil.h"

#undef COUNT
#include "support/check.h"

enum { TRIALS = 300000 };

static double random_double(uint64_t *seed) {
    const double value = random_normal(seed) * pow(10, (double)random_between(seed, -8, 18));
    return random_uniform(seed) < 0.3 ? round(value * 100) / 100 : value;
}

static void assert_read_like_strtod(const char *text) {
    bc_numeral found;
    const double want = strtod(text, NULL);
    assert_int_equal(basecast__read_number(bc_cell_of(text), &found), BC_NUMBER_FOUND);
    if (found.value != want) {
        fail_msg("%s was read as %.17g", text, found.value);
    }
}

TEST(numbers_are_read_as_strtod_reads_them) {
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740995",
                                       "4503599627370496.5",
                                       "4503599627370497.5",
                                       "8999999999999999999",
                                       "18446744073709551617",
                                       "1e-320",
                                       "1.7976931348623157e308",
                                       "0.0000000000000000001",
                                       "0.00000000000000000001",
                                       ".5",
                                       "5."};
    for (int64_t i = 0; i < COUNT(hard); i++) {
        assert_read_like_strtod(hard[i]);
    }
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int digits = (int)random_between(&seed, 1, 21);
        assert_read_like_strtod(
            say(trial % 2 ? "%.*g" : "%.*f", digits, random_double(&seed)).text);
    }
}

static void assert_reads_back(double value) {
    char text[MAX_DIGITS_BYTES + 1];
    *put_exact(text, value) = '\0';
    if (strtod(text, NULL) != value) {
        fail_msg("%.17g was written as %s", value, text);
    }
    const phrase brief = say("%.15g", value);
    if (strtod(brief.text, NULL) == value && strchr(brief.text, 'e') == NULL) {
        assert_string_equal(text, brief.text);
    }
}

TEST(numbers_are_written_to_read_back) {
    for (int exponent = -307; exponent <= 308; exponent++) {
        const double powers[] = {pow(10, exponent), ldexp(1, exponent)};
        for (int64_t i = 0; i < COUNT(powers); i++) {
            assert_reads_back(powers[i]);
            assert_reads_back(nextafter(powers[i], 0));
            assert_reads_back(-nextafter(powers[i], INFINITY));
        }
    }
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_reads_back(random_double(&seed));
    }
}

TEST(days_count_through_the_calendar) {
    assert_int_equal(basecast__days_of((bc_date){1970, 1, 1}), 0);
    assert_int_equal(basecast__days_of((bc_date){2000, 3, 1}), 11017);
    int64_t days = basecast__days_of((bc_date){0, 1, 1});
    for (int64_t year = 0; year <= 2800; year++) {
        for (int month = 1; month <= 12; month++) {
            for (int day = 1; day <= bc_days_in_month(year, month); day++, days++) {
                const bc_date date = basecast__date_of(days);
                assert_true(date.year == year && date.month == month && date.day == day);
                assert_true(basecast__days_of(date) == days);
            }
        }
    }
}

static void log_cell(void *text, size_t length, void *log) {
    const bc_cell inside = bc_trimmed((bc_cell){text, (char *)text + length});
    fprintf(log, "[%.*s]", (int)bc_cell_length(inside), inside.at);
}

static void log_record(int terminator, void *log) {
    (void)terminator;
    fputc('\n', log);
}

/* The text is several buffers long, so records of each kind straddle a refill. */
TEST(records_are_those_that_libcsv_alone_finds) {
    static const char *const cells[] = {
        "", " 12.5 ", "a b", "\"q\"", " \"a;b\" ", "\"\"", "\"x\ny\"", "\"1\"\"\r\n2\"", "\tz"};
    static const char *const ends[] = {"\n", "\r\n", "\r", ";", ";", ";"};
    char *texts[3];
    size_t lengths[3];
    FILE *files[3];
    for (int i = 0; i < 3; i++) {
        files[i] = open_memstream(&texts[i], &lengths[i]);
    }
    uint64_t seed = 3;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        fputs(cells[random_between(&seed, 0, COUNT(cells) - 1)], files[0]);
        fputs(ends[random_between(&seed, 0, COUNT(ends) - 1)], files[0]);
    }
    fputs("\"end\"", files[0]);
    fclose(files[0]);

    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_delim(&parser, ';');
    assert_int_equal(csv_parse(&parser, texts[0], lengths[0], log_cell, log_record, files[1]),
                     lengths[0]);
    csv_fini(&parser, log_cell, log_record, files[1]);
    csv_free(&parser);

    bc_records from;
    FILE *file = fmemopen(texts[0], lengths[0], "r");
    assert_true(basecast__records_open(&from, file, NULL, &(basecast_host){0}));
    for (basecast__records_restart(&from, ';', false); basecast__records_next(&from);) {
        if (from.quoted || from.count > 1 || !bc_is_empty(from.cells[0])) {
            for (int i = 0; i < from.count; i++) {
                log_cell((char *)from.cells[i].at, bc_cell_length(from.cells[i]), files[2]);
            }
            log_record(0, files[2]);
        }
    }
    basecast__records_close(&from);
    fclose(file);
    fclose(files[1]);
    fclose(files[2]);
    assert_true(lengths[1] > TRIALS && strcmp(texts[1], texts[2]) == 0);
    for (int i = 0; i < 3; i++) {
        free(texts[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(numbers_are_written_to_read_back),
        cmocka_unit_test(days_count_through_the_calendar),
        cmocka_unit_test(records_are_those_that_libcsv_alone_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
