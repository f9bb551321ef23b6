/* The CSV reader, and the table's parsers and calendars. The input is a file; its length chooses
 * the options. Some inputs become a plain frame, whose text the table then parses itself. */
#include <basecast_csv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check(bool holds) {
    if (!holds) {
        abort();
    }
}

static void check_table(const basecast_table *table) {
    basecast_table_info info = {.size = sizeof info};
    check(basecast_table_describe(table, &info, NULL) == BASECAST_OK);
    check(info.series_count >= 1 && info.offsets[0] == 0 && info.period >= 1);
    check(*info.calendar != '\0' && (*info.notes == '\0' || strchr(info.notes, '\0')[-1] == '\n'));
    for (int64_t series = 0; series < info.series_count; series++) {
        const int64_t length = info.offsets[series + 1] - info.offsets[series];
        check(length >= 0 && basecast_table_series_name(table, series) != NULL);
        char first[40];
        char second[40];
        check(basecast_table_time_text(table, series, 0, first, sizeof first) > 0);
        basecast_table_time_text(table, series, 1, second, sizeof second);
        check(strcmp(first, second) != 0);
        int64_t time = 0;
        (void)basecast_table_times(table, &series, &(int64_t){length + 1000000}, 1, &time, NULL);
    }
}

static basecast_frame *read_frame(FILE *file, const basecast_csv_options *asked) {
    basecast_frame *frame = NULL;
    rewind(file);
    (void)basecast_csv_read_frame(file, asked, &frame, NULL);
    return frame;
}

/* A role that was given stays, and the others are among those that can be found. */
static void find_roles(FILE *file, const basecast_csv_options *asked, int32_t given) {
    enum { MAX_COLUMNS = 6 };
    /* A frame does not tell its count of columns, and a wrong one is only refused. */
    for (int64_t count = 1; count <= MAX_COLUMNS; count++) {
        int32_t roles[MAX_COLUMNS] = {given};
        basecast_frame *frame = read_frame(file, asked);
        if (frame == NULL) {
            return;
        }
        if (basecast_frame_find_roles(frame, roles, count, NULL) == BASECAST_OK) {
            check(given == BASECAST_ROLE_NONE || roles[0] == given);
            for (int64_t i = 1; i < count; i++) {
                check(roles[i] >= BASECAST_ROLE_NONE && roles[i] <= BASECAST_ROLE_VALUE);
            }
            return;
        }
    }
}

/* A table must fit the calendar that was read from it. */
static void read_with_calendar(FILE *file, const basecast_csv_options *asked) {
    basecast_table_options options = {.size = sizeof options,
                                      .time = "t",
                                      .values = (const char *[]){"y"},
                                      .value_count = 1,
                                      .repeats = asked->repeats,
                                      .absent = asked->absent};
    char calendar[8192];
    basecast_table *table = NULL;
    if (basecast_calendar_read(read_frame(file, asked), &options, calendar, sizeof calendar,
                               &options.calendar_length, NULL) == BASECAST_OK) {
        options.calendar = calendar;
        basecast_error error;
        const basecast_status status =
            basecast_table_create(read_frame(file, asked), &options, &table, &error);
        check(status == BASECAST_OK ||
              (status != BASECAST_BAD_SNAPSHOT && strstr(error.message, "given calendar") == NULL));
    }
    if (table != NULL) {
        check_table(table);
    }
    basecast_table_destroy(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *const second_column[] = {"2"};
    const size_t option = length % 23;
    const basecast_csv_options asked = {.size = sizeof asked,
                                        .numbers = second_column,
                                        .number_count = option == 1,
                                        .labels = second_column,
                                        .label_count = option == 2,
                                        .ids = second_column,
                                        .id_count = option == 3,
                                        .row_order = option == 4,
                                        .dates =
                                            option >= 5 && option <= 7 ? (int64_t)option - 4 : 0,
                                        .decimal_mark = option == 8 ? ',' : 0,
                                        .separator = option == 9 ? ' ' : 0,
                                        .encoding = option == 10 ? "latin1" : NULL,
                                        .missing = second_column,
                                        .missing_count = option == 11,
                                        .repeats = (int64_t)(length % 4),
                                        .absent = length % 7 < 3 ? (int64_t)(length % 7) : 0};
    FILE *file = length > 0 ? fmemopen((void *)bytes, length, "r") : NULL;
    if (file != NULL) {
        basecast_table *table = NULL;
        if (basecast_csv_read(file, &asked, &table, NULL) == BASECAST_OK) {
            check_table(table);
        }
        basecast_table_destroy(table);
        if (length > 4 && memcmp(bytes, "t,y\n", 4) == 0) {
            read_with_calendar(file, &asked);
        }
        if (length % 3 == 0) {
            find_roles(file, &asked, length % 2 == 0 ? BASECAST_ROLE_NONE : (int32_t)(length % 5));
        }
        fclose(file);
    }
    return 0;
}
