/* A history and a backtest as text, parted by "|". The first byte chooses the options. */
#include "fuzz/fuzz.h"
#include "support/text_frame.h"

#include <basecast.h>

static void check_run(const basecast_table *history, basecast_backtest *backtest) {
    basecast_table_info panel = {.size = sizeof panel};
    basecast_backtest_info info = {.size = sizeof info};
    REQUIRE(basecast_table_describe(history, &panel, NULL) == BASECAST_OK);
    REQUIRE(basecast_backtest_describe(backtest, &info, NULL) == BASECAST_OK);
    int64_t scored = 0;
    for (int64_t series = 0; series < panel.series_count; series++) {
        for (int64_t k = info.origin_offsets[series]; k < info.origin_offsets[series + 1]; k++) {
            REQUIRE(info.origins[k] > (k > info.origin_offsets[series] ? info.origins[k - 1] : 0));
            for (int64_t step = 0; step < info.horizon; step++) {
                const int64_t at = panel.offsets[series] + info.origins[k] + info.gap + step;
                if (info.is_scored[k * info.horizon + step]) {
                    REQUIRE(at < panel.offsets[series + 1] && !isnan(panel.values[at]));
                    scored++;
                }
            }
        }
    }
    REQUIRE(scored == info.scored_count);
    basecast_options options = {sizeof options, "naive", .host = &capped_host};
    basecast_result *result = NULL;
    if (basecast_backtest_apply(backtest, 0, &options, NULL) == BASECAST_OK) {
        basecast_compare_panel(panel.values, panel.offsets, panel.series_count, &options, &result,
                               NULL);
    }
    basecast_result_destroy(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = size > 0 ? calloc(size, 1) : NULL;
    if (text == NULL) {
        return 0;
    }
    memcpy(text, data + 1, size - 1);
    char *rows = strchr(text, '|');
    if (rows != NULL) {
        *rows++ = '\0';
    }
    const int choice = data[0];
    const basecast_table_options columns = {.size = sizeof columns,
                                            .ids = (const char *[]){"id"},
                                            .id_count = strncmp(text, "id", 2) == 0,
                                            .time = "ds",
                                            .values = (const char *[]){"y"},
                                            .value_count = 1,
                                            .repeats = choice % 4,
                                            .absent = choice / 4 % 3};
    const basecast_backtest_options options = {
        sizeof options,           (const char *[]){"m"},      .model_count = rows == NULL,
        .leads = choice / 12 % 3, .is_part = choice / 36 % 2, .horizon = choice / 72,
        .gap = choice / 12 % 3};
    basecast_frame *frame = NULL;
    basecast_table *history = NULL;
    basecast_backtest *backtest = NULL;
    if (text_frame(text, &capped_host, &frame, NULL) == BASECAST_OK &&
        basecast_table_create(frame, &columns, &history, NULL) == BASECAST_OK) {
        if (rows == NULL) {
            basecast_backtest_from_columns(history, &options, &backtest, NULL);
        } else if (text_frame(rows, &capped_host, &frame, NULL) == BASECAST_OK) {
            basecast_backtest_create(history, frame, &options, &backtest, NULL);
        }
    }
    if (backtest != NULL) {
        check_run(history, backtest);
    }
    basecast_backtest_destroy(backtest);
    basecast_table_destroy(history);
    free(text);
    return 0;
}
