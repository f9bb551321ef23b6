/* Tables from columns: calendars, the three questions, other columns, and tables in parts. */
#include "support/check.h"

enum { ROOM = 4000, WIDTH = 32 };

/* Rows of an id, a time as text and a value. */
static struct {
    int64_t count;
    char ids[ROOM][WIDTH];
    char times[ROOM][WIDTH];
    double values[ROOM];
} rows;

static const char *const id_name = "id";
static const char *const value_name = "y";

static void add_row(const char *id, const char *time, double value) {
    assert_true(rows.count < ROOM);
    memcpy(memset(rows.ids[rows.count], 0, WIDTH), id, strlen(id) + 1);
    memcpy(memset(rows.times[rows.count], 0, WIDTH), time, strlen(time) + 1);
    rows.values[rows.count++] = value;
}

/* `times` are separated by spaces, and the values count from 1. */
static void add_series(const char *id, const char *times) {
    for (int value = 1; *times != '\0'; value++) {
        char time[WIDTH] = "";
        const size_t length = strcspn(times, " ");
        memcpy(time, times, length);
        add_row(id, time, value);
        times += length + (times[length] == ' ');
    }
}

static void set_series(const char *times) {
    rows.count = 0;
    add_series("a", times);
}

/* A day of 2024, which starts on a Monday, counted from 0. */
static const char *day_of_2024(int day, int hour) {
    static const int lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    static char text[WIDTH + 16];
    int month = 0;
    for (; day >= lengths[month]; month++) {
        day -= lengths[month];
    }
    snprintf(text, sizeof text, hour < 0 ? "2024-%02d-%02d" : "2024-%02d-%02dT%02d:00", month + 1,
             day + 1, hour);
    text[WIDTH - 1] = '\0';
    return text;
}

static basecast_frame *frame_of(int64_t first, int64_t count) {
    const basecast_column ids = {sizeof ids, .name = "id", "w:32", count, .data = rows.ids[first]};
    const basecast_column times = {sizeof ids, .name = "t", "w:32", count,
                                   .data = rows.times[first]};
    const basecast_column values = {sizeof ids, .name = "y", "g", count,
                                    .data = rows.values + first};
    basecast_frame *frame = NULL;
    assert_ok(basecast_frame_create((const basecast_column *[]){&ids, &times, &values}, 3, NULL,
                                    &frame, ERR));
    return frame;
}

static basecast_table_options with_columns(basecast_table_options options) {
    options.size = sizeof options;
    options.ids = &id_name;
    options.values = &value_name;
    options.id_count = options.value_count = 1;
    options.time = "t";
    options.wording = BASECAST_WORDING_FLAGS;
    return options;
}

static basecast_table *table;
static basecast_table_info info = {.size = sizeof info};

static basecast_status make_part(int64_t first, int64_t count, basecast_table_options options) {
    basecast_table_destroy(table);
    options = with_columns(options);
    const basecast_status status =
        basecast_table_create(frame_of(first, count), &options, &table, ERR);
    return status == BASECAST_OK ? basecast_table_describe(table, &info, ERR) : status;
}

#define MAKE(...) make_part(0, rows.count, (basecast_table_options){.size = 0, __VA_ARGS__})

static const char *time_after(int64_t series, int64_t step) {
    static char text[40];
    const int64_t length = info.offsets[series + 1] - info.offsets[series];
    basecast_table_time_text(table, series, length + step, text, sizeof text);
    return text;
}

static void shuffle_rows(uint64_t *seed) {
    for (int64_t row = rows.count - 1; row > 0; row--) {
        const int64_t other = random_between(seed, 0, row);
        const int64_t moves[3][2] = {{ROOM - 1, row}, {row, other}, {other, ROOM - 1}};
        for (int i = 0; i < 3; i++) {
            memmove(rows.ids[moves[i][0]], rows.ids[moves[i][1]], WIDTH);
            memmove(rows.times[moves[i][0]], rows.times[moves[i][1]], WIDTH);
            rows.values[moves[i][0]] = rows.values[moves[i][1]];
        }
    }
}

TEST(each_calendar_goes_on) {
    static const struct {
        const char *times, *next;
        int64_t period;
    } calendars[] = {
        {"-10 -5 0", "5", 1},
        {"2023-11-30 2023-12-31 2024-01-31", "2024-02-29", 12},
        {"2022-12-30 2023-01-30 2023-02-28", "2023-03-30", 12},
        {"2023-04-28 2023-05-31 2023-06-30 2023-07-31 2023-08-31", "2023-09-29", 12},
        {"2023-12-01 2023-12-15 2024-01-01 2024-01-15", "2024-02-01", 24},
        {"2023-12-15 2023-12-31 2024-01-15 2024-01-31 2024-02-15", "2024-02-29", 24},
        {"2024-01-01 2024-01-11 2024-01-21 2024-02-01 2024-02-11 2024-02-21", "2024-03-01", 36},
        {"2021-01-30 2021-02-27 2021-04-03 2021-05-01 2021-05-29", "2021-07-03", 12},
        {"2020-W52 2020-W53 2021-W01", "2021-01-11", 52},
        {"2020-W51 2020-W52 2021-W01", "2021-01-11", 52},
        {"202051 202052 202101", "2021-01-11", 52},
        {"2020033122 2020033123", "2020-04-01T00:00:00", 24},
        {"202003312330 202003312345", "2020-04-01T00:00:00", 96},
        {"2020365 2020366", "2021-01-01", 7},
        {"2020.83333 2020.91667 2021", "2021-02", 12},
        {"2020.5 2020.75 2021.0", "2021-04", 4},
        {"1958.2027 1958.2877 1958.3699", "1958-06", 12},
        {"1871.09 1871.1 1871.11", "1871-12", 12},
        {"2019.96154 2019.98077 2020", "2020-01-06", 52},
        {"2022M11 2022M12", "2023-01", 12},
        {"2022-11-05T04:00Z 2022-11-06T04:00Z 2022-11-07T05:00Z", "2022-11-08T05:00:00+00:00", 7},
        {"2022-10-28T23:00Z 2022-10-29T23:00Z 2022-10-31T00:00Z", "2022-11-01T00:00:00+00:00", 7},
        {"2023-09-02T00:00-04 2023-09-03T01:00-03 2023-09-04T00:00-03", "2023-09-05T00:00:00-03:00",
         7},
        {"2021-10-31T01:00+02 2021-10-31T02:00+02 2021-10-31T02:00+01", "2021-10-31T03:00:00+01:00",
         24},
    };
    uint64_t seed = 3;
    for (int64_t i = 0; i < 3 * COUNT(calendars); i++) {
        set_series(calendars[i / 3].times);
        if (i % 3 > 0) {
            shuffle_rows(&seed);
        }
        assert_ok(MAKE());
        assert_string_equal(time_after(0, 0), calendars[i / 3].next);
        assert_int_equal(info.period, calendars[i / 3].period);
        assert_int_equal(info.offsets[1], rows.count);
        for (int64_t point = 0; point < rows.count; point++) {
            assert_near(info.values[point], (double)point + 1, 0);
        }
    }
}

static void set_shop_hours(int saturday_closes) {
    rows.count = 0;
    for (int day = 0; day < 28; day++) {
        for (int hour = 9; day % 7 < 6 && hour < (day % 7 == 5 ? saturday_closes : 17); hour++) {
            add_row("a", day_of_2024(day, hour), hour);
        }
    }
}

TEST(closed_hours_are_left_out_unless_they_are_zero) {
    set_shop_hours(17);
    assert_ok(MAKE());
    assert_true(info.period == 8 && info.absent_count == 0);
    assert_string_equal(time_after(0, 0), "2024-01-29T09:00:00");
    assert_string_equal(info.calendar, "hourly in opening hours");
    set_shop_hours(13);
    assert_ok(MAKE());
    assert_true(info.period == 44 && info.absent_count == 0);
    assert_ok(MAKE(.absent = BASECAST_ABSENT_ZERO));
    assert_true(info.period == 24 && info.offsets[1] == 26 * 24 + 4 && info.values[8] == 0);
}

TEST(repeats_are_asked_about_and_combined) {
    set_series("1 2 2 2 3");
    rows.values[3] = NAN;
    assert_fails(MAKE(), BASECAST_REPEATED_TIME,
                 "row 2 and row 3 have the same time, 2 of \"a\"; give --repeats");
    static const double combined[] = {0, 5, 2.5, 3};
    for (int64_t repeats = BASECAST_REPEATS_SUM; repeats <= BASECAST_REPEATS_LAST; repeats++) {
        assert_ok(MAKE(.repeats = repeats));
        assert_memory_equal(info.values, ((double[]){1, combined[repeats], 5}), 3 * sizeof(double));
    }
    set_series("2023-10-29T01:00 2023-10-29T02:00 2023-10-29T02:00");
    assert_fails(MAKE(), BASECAST_REPEATED_TIME, "clocks go back");
}

TEST(absent_times_are_asked_about_unless_zeros_are_written) {
    set_series("1 2 3 6 7 8 11 12 15 16");
    add_series("b", "4 5");
    assert_fails(MAKE(), BASECAST_IRREGULAR_TIMES, "6 of 18 times have no row");
    assert_ok(MAKE(.absent = BASECAST_ABSENT_ZERO));
    assert_true(info.offsets[2] == 16 + 13 && info.values[3] == 0 && info.values[28] == 0);
    assert_int_equal(info.starts[1] - info.starts[0], 3);
    assert_ok(MAKE(.absent = BASECAST_ABSENT_MISSING));
    assert_true(info.offsets[2] == 18 && isnan(info.values[3]));
    rows.values[1] = 0;
    assert_ok(MAKE());
    assert_non_null(strstr(info.notes, "6 absent times"));
}

TEST(marks_are_asked_about) {
    set_series("1 2 3 4");
    rows.values[2] = -9999;
    assert_fails(MAKE(), BASECAST_INVALID_ARGUMENT, "row 3: -9999 in \"y\" looks like a mark");
    assert_ok(MAKE(.missing = (const char *[]){"-9999.0"}, .missing_count = 1));
    assert_true(isnan(info.values[2]));
    assert_ok(MAKE(.missing = (const char *[]){"none"}, .missing_count = 1));
    assert_ptr_equal(info.values, rows.values);
    rows.values[1] = -9000;
    assert_ok(MAKE());
}

TEST(bad_times_are_refused_with_their_row) {
    static const char *const cases[][2] = {
        {"2021 2022 2203 2024 2025", "row 3: the year 2203"},
        {"2024-01-01 0224-01-02 2024-01-03 2024-01-04 2024-01-05", "row 2: the year 224"},
        {"202152 202153 202201", "run from 1 to 52"},
        {"0 10 20 21 30 40",
         "row 3 and row 4 (20 and 21) are closer than most; mend them, or give"},
        {"2020-01 soon", "row 2 of \"t\": \"soon\" is not a time"},
        {"20230221 20230222 20230223 20230224 20230225 20230226 20230227 20230228 20230229 "
         "20230301",
         "row 9: 20230229 is no date"},
    };
    for (int64_t i = 0; i < COUNT(cases); i++) {
        set_series(cases[i][0]);
        assert_int_not_equal(MAKE(), BASECAST_OK);
        assert_fails(last_error.status, last_error.status, cases[i][1]);
    }
    set_series("40 30 21 20 10 0");
    assert_fails(MAKE(), BASECAST_IRREGULAR_TIMES, "mend them");
    assert_null(strstr(last_error.message, "--row-order"));
}

/* Series of weekdays that start and end at random, with `holes` as the share of absent rows. */
static void set_random_panel(uint64_t *seed, int series_count, double holes) {
    rows.count = 0;
    for (int series = 0; series < series_count; series++) {
        const int first = series == 1 ? 0 : (int)random_between(seed, 0, 100);
        const int end = series == 1 ? 200 : first + (int)random_between(seed, 3, 100);
        for (int day = first; day < end; day++) {
            if (day % 7 < 5 && (day < first + 3 || random_uniform(seed) >= holes)) {
                add_row((char[]){(char)('a' + series), '\0'}, day_of_2024(day, -1), day);
            }
        }
    }
}

/* Each value is its day, which must be the time of its point and fix its place on the grid. */
static void check_days(int64_t days_per_week) {
    int64_t observed = 0;
    for (int64_t series = 0; series < info.series_count; series++) {
        for (int64_t slot = info.offsets[series]; slot < info.offsets[series + 1]; slot++) {
            const int64_t point = slot - info.offsets[series];
            const int day = isnan(info.values[slot]) ? 0 : (int)info.values[slot];
            char text[40];
            basecast_table_time_text(table, series, point, text, sizeof text);
            if (day > 0) {
                assert_string_equal(text, day_of_2024(day, -1));
                assert_int_equal(info.starts[series] + point,
                                 (2818 + day / 7) * days_per_week + day % 7);
                observed++;
            }
        }
    }
    assert_in_range(observed, info.row_count - info.series_count, info.row_count);
}

TEST(the_order_of_the_rows_does_not_matter) {
    for (uint64_t seed = 1, round = 0; round < 40; round++) {
        set_random_panel(&seed, 8, round % 2 == 0 ? 0 : 0.3);
        for (int shuffled = 0; shuffled < 2; shuffled++) {
            assert_ok(MAKE(.absent = BASECAST_ABSENT_MISSING));
            assert_int_equal(info.values == rows.values, round % 2 == 0 && !shuffled);
            assert_string_equal(basecast_table_series_name(table, 3), rows.ids[info.first_rows[3]]);
            check_days(5);
            shuffle_rows(&seed);
        }
    }
}

TEST(parts_get_the_calendar_of_the_whole) {
    for (uint64_t seed = 2, round = 0; round < 20; round++) {
        set_random_panel(&seed, 6, 0.4);
        basecast_table_options options = with_columns((basecast_table_options){
            .absent = round % 2 == 0 ? BASECAST_ABSENT_ZERO : BASECAST_ABSENT_MISSING});
        assert_ok(make_part(0, rows.count, options));
        int64_t firsts[8] = {[6] = rows.count, rows.count};
        int64_t offsets[7];
        memcpy(firsts, info.first_rows, 6 * sizeof(int64_t));
        memcpy(offsets, info.offsets, sizeof offsets);
        static char whole[8192];
        static char part[8192];
        int64_t length = 0;
        for (int i = 6; i >= 0; i--) {
            int64_t part_length = 0;
            assert_ok(basecast_calendar_read(frame_of(firsts[i], firsts[i + 1] - firsts[i]),
                                             &options, part, sizeof part, &part_length, ERR));
            assert_ok(basecast_calendar_merge(i == 6 ? part : whole, i == 6 ? part_length : length,
                                              part, part_length, whole, sizeof whole, &length,
                                              ERR));
        }
        options.calendar = whole;
        options.calendar_length = length;
        for (int i = 0; i < 6; i++) {
            assert_ok(make_part(firsts[i], firsts[i + 1] - firsts[i], options));
            assert_int_equal(info.offsets[1], offsets[i + 1] - offsets[i]);
            check_days(round % 2 == 0 ? 7 : 5);
        }
        set_series("2024-01-01T10:00 2024-01-01T11:00");
        assert_fails(make_part(0, 2, options), BASECAST_IRREGULAR_TIMES, "given calendar");
        whole[40] ^= 1;
        assert_fails(make_part(0, 2, options), BASECAST_BAD_SNAPSHOT, "calendar");
    }
}

static int release_table(void **state) {
    (void)state;
    basecast_table_destroy(table);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_calendar_goes_on),
        cmocka_unit_test(closed_hours_are_left_out_unless_they_are_zero),
        cmocka_unit_test(repeats_are_asked_about_and_combined),
        cmocka_unit_test(absent_times_are_asked_about_unless_zeros_are_written),
        cmocka_unit_test(marks_are_asked_about),
        cmocka_unit_test(bad_times_are_refused_with_their_row),
        cmocka_unit_test(the_order_of_the_rows_does_not_matter),
        cmocka_unit_test(parts_get_the_calendar_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, release_table);
}
