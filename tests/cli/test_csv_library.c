/* libbasecast-csv from C: other columns, a plain frame, and each allocation failing in turn. */
#include "support/check.h"
#include "support/heap.h"

#include <basecast_csv.h>

static const char sales[] = "store,item,date,sold,Price,kind\n"
                            "n,007,2024-01-01,\"1,500\",2,fruit\n"
                            "s,007,2024-01-01,3,4,fruit\n"
                            "\n"
                            "n,007,2024-01-02,5,2,fruit\n"
                            "s,007,2024-01-02,NA,4,nut\n";

static basecast_status read_text(const char *text, basecast_csv_options options,
                                 basecast_table **table, basecast_frame **frame) {
    FILE *file = fmemopen((void *)text, strlen(text), "r");
    assert_non_null(file);
    options.size = sizeof options;
    const basecast_status status = frame != NULL
                                       ? basecast_csv_read_frame(file, &options, frame, ERR)
                                       : basecast_csv_read(file, &options, table, ERR);
    fclose(file);
    return status;
}

static const char *const price[] = {"price"};
static const char *const labels[] = {"store", "6"};
static const basecast_csv_options with_others = {
    .numbers = price, .number_count = 1, .labels = labels, .label_count = 2};

TEST(other_columns_describe_the_series) {
    basecast_table *table = NULL;
    assert_ok(read_text(sales, with_others, &table, NULL));
    assert_string_equal(basecast_table_series_name(table, 1), "s/007");
    assert_string_equal(basecast_table_id_name(table, 1), "item");
    assert_string_equal(basecast_table_column_name(table, 0), "Price");
    double prices[2];
    assert_ok(basecast_table_attribute(table, "Price", prices, 2, ERR));
    assert_true(prices[0] == 2 && prices[1] == 4);
    basecast_segments *segments = NULL;
    assert_ok(basecast_table_segments(table, "store", &segments, ERR));
    assert_string_equal(basecast_segments_name(segments, 1), "s");
    basecast_segments_destroy(segments);
    assert_fails(basecast_table_segments(table, "kind", &segments, ERR), BASECAST_INVALID_ARGUMENT,
                 "line 6");
    basecast_table_destroy(table);
}

TEST(a_plain_frame_keeps_its_labels_as_text) {
    const char *const ids[] = {"store", "item"};
    basecast_frame *frame = NULL;
    assert_ok(
        read_text(sales, (basecast_csv_options){.labels = ids, .label_count = 2}, NULL, &frame));
    const basecast_table_options options = {.size = sizeof options,
                                            .ids = ids,
                                            .id_count = 2,
                                            .time = "date",
                                            .values = (const char *[]){"sold"},
                                            .value_count = 1};
    basecast_table *table = NULL;
    assert_ok(basecast_table_create(frame, &options, &table, ERR));
    basecast_table_info info = {.size = sizeof info};
    assert_ok(basecast_table_describe(table, &info, ERR));
    assert_string_equal(basecast_table_series_name(table, 0), "n/007");
    assert_true(info.values[0] == 1500 && info.values[2] == 3 && isnan(info.values[3]));
    basecast_table_destroy(table);
}

static const char with_gaps[] = "store,item,t,y\nn,a,1,1\nn,a,2,2\nn,a,4,3\nn,A,2,4\nn,A,3,5\n";

TEST(columns_whose_memory_was_reused_can_still_be_read) {
    basecast_table *table = NULL;
    assert_ok(
        read_text(with_gaps, (basecast_csv_options){.absent = BASECAST_ABSENT_ZERO}, &table, NULL));
    basecast_table_info info = {.size = sizeof info};
    assert_ok(basecast_table_describe(table, &info, ERR));
    const double panel[] = {1, 2, 0, 3, 4, 5, 0};
    double column[COUNT(panel)];
    assert_ok(basecast_table_column(table, "y", column, COUNT(column), ERR));
    for (int i = 0; i < COUNT(panel); i++) {
        assert_true(info.values[i] == panel[i]);
        assert_true(panel[i] == 0 ? isnan(column[i]) : column[i] == panel[i]);
    }
    for (int id = 0; id < 2; id++) {
        basecast_segments *segments = NULL;
        assert_ok(basecast_table_segments(table, id == 0 ? "store" : "item", &segments, ERR));
        assert_string_equal(basecast_segments_name(segments, id), id == 0 ? "n" : "A");
        assert_int_equal(basecast_segments_count(segments), id + 1);
        basecast_segments_destroy(segments);
    }
    basecast_table_destroy(table);
}

/* Matches forecasts to two days of a history, with the allocator that can fail. */
static basecast_status match_forecasts(const char *actual) {
    const basecast_csv_options reading = {.host = &heap_host};
    const basecast_backtest_options options = {
        .size = sizeof options, .cutoff = "cutoff", .actual = actual};
    basecast_table *table = NULL;
    basecast_frame *frame = NULL;
    basecast_backtest *backtest = NULL;
    basecast_status status =
        read_text("date,y\n2024-01-01,1\n2024-01-02,2\n", reading, &table, NULL);
    if (status == BASECAST_OK) {
        status = read_text("date,cutoff,m\n2024-01-02,2024-01-01,3\n", reading, NULL, &frame);
    }
    if (status == BASECAST_OK) {
        status = basecast_backtest_create(table, frame, &options, &backtest, ERR);
    }
    basecast_backtest_destroy(backtest);
    basecast_table_destroy(table);
    assert_int_equal(heap.alive, 0);
    return status;
}

TEST(a_backtest_takes_over_the_codes_of_its_file) {
    heap.fail_at = 0;
    assert_fails(match_forecasts("cutoff"), BASECAST_INVALID_ARGUMENT, "asked for twice");
    for (heap.fail_at = 1;; heap.fail_at++) {
        heap.made = 0;
        const basecast_status status = match_forecasts(NULL);
        if (heap.made < heap.fail_at) {
            assert_ok(status);
            break;
        }
        assert_fails(status, BASECAST_NO_MEMORY, "memory");
    }
}

TEST(each_allocation_may_fail) {
    static char many[400000] = "unique_id,ds,y\n";
    for (size_t used = strlen(many), row = 0; row < 12000; row++) {
        used += (size_t)snprintf(many + used, 32, "item %zu,%zu,1\n", row / 2, row % 2);
    }
    const char *const texts[] = {sales,
                                 sales,
                                 many,
                                 "a,b,2001,2002,2003\nx,y,1,2,3\nx,z,4,5,6\n",
                                 "t,a,a\n1,2,3\n2,4,5\n",
                                 with_gaps};
    for (int which = 0; which < COUNT(texts); which++) {
        basecast_csv_options options = which == 0 ? with_others : (basecast_csv_options){0};
        options.host = &heap_host;
        for (heap.fail_at = 1;; heap.fail_at++) {
            heap.made = 0;
            basecast_table *table = NULL;
            basecast_frame *frame = NULL;
            const basecast_status status =
                read_text(texts[which], options, &table, which == 1 ? &frame : NULL);
            basecast_table_destroy(table);
            basecast_frame_destroy(frame);
            assert_int_equal(heap.alive, 0);
            if (heap.made < heap.fail_at) {
                assert_ok(status);
                break;
            }
            assert_fails(status, BASECAST_NO_MEMORY, "memory");
        }
        assert_true(heap.fail_at > 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_columns_describe_the_series),
        cmocka_unit_test(a_plain_frame_keeps_its_labels_as_text),
        cmocka_unit_test(columns_whose_memory_was_reused_can_still_be_read),
        cmocka_unit_test(a_backtest_takes_over_the_codes_of_its_file),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
