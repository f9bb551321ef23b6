/* The tool's table and date reader. The input is a file; its length chooses the options. */
#include "read/panel.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check(bool holds) {
    if (!holds) {
        abort();
    }
}

static void check_panel(const panel *data) {
    check(data->series.count >= 1 && data->offsets[0] == 0);
    check(calendar_period(&data->calendar) >= 1 && *calendar_words(&data->calendar).text != '\0');
    for (int64_t series = 0; series < data->series.count; series++) {
        const int64_t length = series_length(data, series);
        check(length >= (data->models.count == 0));
        check(strchr(printable(name_at(&data->series, series)).text, '\033') == NULL);
        check(strcmp(time_of(data, series, 0).text, time_of(data, series, 1).text) != 0);
        time_of(data, series, length + 1000000);
        for (int model = 0; model < data->models.count; model++) {
            check(data->tests[series] <= length);
            for (int64_t i = 0; i < data->tests[series]; i++) {
                check(!isnan(data->forecasts[model][data->forecast_offsets[series] + i]));
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *second_column = "2";
    const size_t option = length % 16;
    const hints asked = {.forecasts = {&second_column, option < 3},
                         .ids = {&second_column, option == 3},
                         .row_order = option == 4,
                         .dates =
                             option >= 5 && option <= 7 ? (date_order)(option - 4) : ORDER_UNKNOWN,
                         .decimal = option == 8 ? ',' : '\0',
                         .separator = option == 9 ? ' ' : '\0'};
    FILE *file = length > 0 ? fmemopen((void *)bytes, length, "r") : NULL;
    if (file != NULL) {
        panel data;
        if (panel_read(file, &asked, &data)) {
            check_panel(&data);
        }
        panel_free(&data);
        fclose(file);
    }
    return 0;
}
