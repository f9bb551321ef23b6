#include "support/shop.h"

#include "support/check.h"

static void *owned(shop *made, int64_t count, size_t size) {
    void *memory = made->memory[made->memory_count++] = calloc((size_t)count, size);
    assert_non_null(memory);
    return memory;
}
#define OWNED(type, count) ((type *)owned(made, (count), sizeof(type)))

static double expected_sales(int64_t series, int64_t day) {
    static const double weekdays[7] = {0.9, 0.8, 0.85, 0.95, 1.2, 1.4, 0.9};
    const double size = 30 + (double)(series * 37 % 170);
    return size * weekdays[day % 7] * (1 + 0.3 * sin((double)day / 12 + (double)series));
}

static void make_table(shop *made, int64_t series_count, uint64_t *seed) {
    enum { NAME_BYTES = 16, NEW_YEAR_2024 = 19723 };
    char *names = OWNED(char, series_count *SHOP_DAYS *NAME_BYTES);
    int32_t *days = OWNED(int32_t, series_count * SHOP_DAYS);
    double *sales = OWNED(double, series_count *SHOP_DAYS);
    int64_t rows = 0;
    for (int64_t series = 0; series < series_count; series++) {
        for (int64_t day = series % 5 * 10; day < SHOP_DAYS; day++, rows++) {
            (void)snprintf(names + rows * NAME_BYTES, NAME_BYTES, "Shop %d", (short)(series + 1));
            days[rows] = (int32_t)(NEW_YEAR_2024 + day);
            sales[rows] = round(expected_sales(series, day) * (1 + 0.1 * random_normal(seed)));
        }
    }
    const basecast_column columns[] = {
        {sizeof *columns, .name = "shop", .format = "w:16", .length = rows, .data = names},
        {sizeof *columns, .name = "day", .format = "tdD", .length = rows, .data = days},
        {sizeof *columns, .name = "sales", .format = "g", .length = rows, .data = sales}};
    const basecast_table_options options = {.size = sizeof options,
                                            .ids = (const char *[]){"shop"},
                                            .id_count = 1,
                                            .time = "day",
                                            .values = (const char *[]){"sales"},
                                            .value_count = 1};
    basecast_frame *frame = NULL;
    assert_ok(basecast_frame_create((const basecast_column *[]){columns, columns + 1, columns + 2},
                                    3, NULL, &frame, ERR));
    assert_ok(basecast_table_create(frame, &options, &made->table, ERR));
}

static void make_model(shop *made, int64_t series_count, uint64_t *seed) {
    static const double probabilities[] = {0.1, 0.9};
    const int64_t count = series_count * SHOP_CUTOFFS * SHOP_HORIZON;
    double *cells = OWNED(double, 3 * count);
    for (int64_t i = 0; i < count; i++) {
        const int64_t series = i / SHOP_HORIZON / SHOP_CUTOFFS;
        const int64_t day = SHOP_DAYS - SHOP_CUTOFFS * 7 + i % (count / series_count);
        const double noise = 0.01 * (double)(1 + i % SHOP_HORIZON) * random_normal(seed);
        const double bias = series % SHOP_REGIONS == SHOP_REGIONS - 1 ? 0.13 : 0;
        cells[i] = expected_sales(series, day) * (1 + bias + noise);
        cells[count + i] = 0.87 * cells[i];
        cells[2 * count + i] = 1.13 * cells[i];
    }
    made->model = (basecast_model){.size = sizeof(basecast_model),
                                   .name = "demand_v2",
                                   .forecasts = cells,
                                   .forecast_count = count,
                                   .quantiles = cells + count,
                                   .probabilities = probabilities,
                                   .probability_count = 2};
    made->models[0] = &made->model;
}

void shop_open(shop *made, int64_t series_count) {
    static const char *const regions[SHOP_REGIONS] = {"North", "East", "South", "West"};
    *made = (shop){0};
    uint64_t seed = 20;
    make_table(made, series_count, &seed);
    make_model(made, series_count, &seed);
    basecast_table_info info = {.size = sizeof info};
    assert_ok(basecast_table_describe(made->table, &info, ERR));
    int64_t *origins = OWNED(int64_t, series_count * SHOP_CUTOFFS);
    int64_t *origin_offsets = OWNED(int64_t, series_count + 1);
    int64_t *numbers = OWNED(int64_t, series_count);
    int32_t *segments = OWNED(int32_t, series_count);
    for (int64_t i = 0; i < series_count; i++) {
        for (int64_t k = 0; k < SHOP_CUTOFFS; k++) {
            origins[i * SHOP_CUTOFFS + k] =
                info.offsets[i + 1] - info.offsets[i] - 7 * (SHOP_CUTOFFS - k);
        }
        origin_offsets[i + 1] = (i + 1) * SHOP_CUTOFFS;
        numbers[i] = 1000 - i;
        segments[i] = (int32_t)(i % SHOP_REGIONS);
    }
    made->options = (basecast_options){.size = sizeof(basecast_options),
                                       .metrics = "rmse,wape,coverage:80",
                                       .period = info.period,
                                       .horizon = SHOP_HORIZON,
                                       .models = made->models,
                                       .model_count = 1,
                                       .keep = BASECAST_KEEP_STEP_VERDICTS,
                                       .starts = info.starts,
                                       .segments = segments,
                                       .series_numbers = numbers,
                                       .origins = origins,
                                       .origin_offsets = origin_offsets};
    made->report = (basecast_report){.size = sizeof(basecast_report),
                                     .options = &made->options,
                                     .values = info.values,
                                     .offsets = info.offsets,
                                     .series_count = series_count,
                                     .title = "shops.csv",
                                     .table = made->table,
                                     .segment_names = regions,
                                     .segment_title = "region"};
}

void shop_close(shop *made) {
    basecast_table_destroy(made->table);
    while (made->memory_count > 0) {
        free(made->memory[--made->memory_count]);
    }
}

basecast_summary *summary_for(const basecast_report *report, panel_call *call) {
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    assert_ok(
        call(report->values, report->offsets, report->series_count, report->options, &result, ERR));
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    return summary;
}

enum { PAGE_LIMIT = 1000000 };

static int32_t keep_page(void *context, const char *page, int64_t length) {
    assert_in_range(length, 1, PAGE_LIMIT - 1);
    char *copy = memcpy(context, page, (size_t)length);
    copy[length] = '\0';
    assert_int_equal(strlen(copy), length);
    return 0;
}

const char *page_for(const basecast_report *report, const basecast_summary *summary) {
    static char page[PAGE_LIMIT];
    basecast_report whole = *report;
    whole.summary = summary;
    page[0] = '\0';
    assert_ok(basecast_report_write(&whole, keep_page, page, ERR));
    return page;
}
