/* A C host for test_hosts.py. It reads lines of "id,time,value" after a header, and prints each
 * series' id, next time and forecast by seasonal_drift.
 *
 * usage: table_host REPEATS ABSENT [MISSING] < FILE, where the first two are the constants' values
 */
#include <basecast.h>

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROWS = 1 << 17, WIDTH = 32 };

static char cells[MAX_ROWS][3][WIDTH];

static int fail(const basecast_error *error) {
    puts(error->message);
    return 2;
}

static int64_t read_rows(void) {
    int64_t rows = -1;
    for (char line[4 * WIDTH]; rows < MAX_ROWS && fgets(line, sizeof line, stdin) != NULL; rows++) {
        if (rows >= 0) {
            (void)sscanf(line, "%31[^,],%31[^,],%31[^\n]", cells[rows][0], cells[rows][1],
                         cells[rows][2]);
        }
    }
    return rows;
}

int main(int count, char **arguments) {
    static const char *const names[] = {"unique_id", "ds", "y"};
    if (count < 3) {
        return 1;
    }
    const int64_t rows = read_rows();
    basecast_column columns[3];
    for (int i = 0; i < 3; i++) {
        columns[i] = (basecast_column){.size = sizeof columns[i],
                                       .name = names[i],
                                       .format = "w:32",
                                       .length = rows,
                                       .stride = sizeof cells[0],
                                       .data = cells[0][i]};
    }
    const basecast_column *const listed[] = {&columns[0], &columns[1], &columns[2]};
    const basecast_table_options reading = {.size = sizeof reading,
                                            .ids = names,
                                            .id_count = 1,
                                            .time = names[1],
                                            .values = names + 2,
                                            .value_count = 1,
                                            .missing = (const char *const *)arguments + 3,
                                            .missing_count = count - 3,
                                            .repeats = strtol(arguments[1], NULL, 10),
                                            .absent = strtol(arguments[2], NULL, 10)};
    basecast_error error;
    basecast_frame *frame = NULL;
    basecast_table *table = NULL;
    basecast_table_info info = {.size = sizeof info};
    if (basecast_frame_create(listed, 3, NULL, &frame, &error) != BASECAST_OK ||
        basecast_table_create(frame, &reading, &table, &error) != BASECAST_OK ||
        basecast_table_describe(table, &info, &error) != BASECAST_OK) {
        return fail(&error);
    }
    const basecast_options options = {
        .size = sizeof options, .methods = "seasonal_drift", .period = info.period};
    basecast_result *result = NULL;
    if (basecast_forecast_panel(info.values, info.offsets, info.series_count, &options, &result,
                                &error) != BASECAST_OK) {
        return fail(&error);
    }
    for (int64_t series = 0; series < info.series_count; series++) {
        char time[40];
        (void)basecast_table_time_text(
            table, series, info.offsets[series + 1] - info.offsets[series], time, sizeof time);
        printf("%s,%s,%.17g\n", basecast_table_series_name(table, series), time,
               basecast_result_forecasts(result, 0)[series]);
    }
    basecast_result_destroy(result);
    basecast_table_destroy(table);
    return 0;
}
