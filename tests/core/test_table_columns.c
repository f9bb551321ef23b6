/* A C host's columns and Arrow structs: every type, other columns, zones, and failed allocations.
 */
#include "support/check.h"
#include "support/heap.h"
#include "support/text_frame.h"

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

static int unreleased; /* Arrow structs */
static int batches_given;
static int failing_batch = -1;

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
    unreleased--;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
    unreleased--;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
    unreleased--;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    (void)stream;
    static struct ArrowSchema words = {.format = "u"};
    static struct ArrowSchema fields[] = {{"c", "item", .dictionary = &words},
                                          {"tdD", .name = "day"},
                                          {"s", .name = "sold"},
                                          {"f", .name = "price"},
                                          {"+l", .name = "tags"}};
    static struct ArrowSchema *children[] = {fields, fields + 1, fields + 2, fields + 3,
                                             fields + 4};
    *out = (struct ArrowSchema){"+s", "", .n_children = 5, children, .release = release_schema};
    unreleased++;
    return 0;
}

/* Two batches of three rows, from an offset of 1, whose dictionaries are in different orders:
 * H10 H2 H10 on days 0 0 1, then H2 H2 H10 on days 1 1 3. The second value is null. */
static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    (void)stream;
    static const int8_t codes[2][4] = {{9, 1, 0, 1}, {9, 1, 1, 0}};
    static const int32_t ends[2][3] = {{0, 2, 5}, {0, 3, 5}};
    static const int32_t days[2][4] = {{0, 19723, 19723, 19724}, {0, 19724, 19724, 19726}};
    static const int16_t sold[2][4] = {{0, 1, 77, 3}, {0, 4, 6, -6}};
    static const float prices[2][4] = {{0, 2.5F, 4, 2.5F}, {0, 4, 4, 2.5F}};
    static const uint8_t valid = 0x0B;
    static const void *buffers[2][5][3] = {{{NULL, codes[0]},
                                            {NULL, days[0]},
                                            {&valid, sold[0]},
                                            {NULL, prices[0]},
                                            {NULL, ends[0], "H2H10"}},
                                           {{NULL, codes[1]},
                                            {NULL, days[1]},
                                            {NULL, sold[1]},
                                            {NULL, prices[1]},
                                            {NULL, ends[1], "H10H2"}}};
    static struct ArrowArray arrays[2][5];
    static struct ArrowArray *children[2][5];
    const int batch = batches_given++;
    *out = (struct ArrowArray){0};
    if (batch == 2 || batch == failing_batch) {
        return batch == failing_batch;
    }
    for (int i = 0; i < 5; i++) {
        arrays[batch][i] =
            (struct ArrowArray){i < 4 ? 4 : 2, -1, 0, 2 + (i == 4), .buffers = buffers[batch][i]};
        children[batch][i] = &arrays[batch][i];
    }
    arrays[batch][0].dictionary = &arrays[batch][4];
    *out = (struct ArrowArray){
        3, 0, 1, .n_children = 5, .children = children[batch], .release = release_array};
    unreleased++;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    (void)stream;
    return "the disk is gone";
}

static basecast_status read_stream(const basecast_host *host, const char *value,
                                   basecast_table **table) {
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream, NULL};
    unreleased++;
    batches_given = 0;
    basecast_frame *frame = NULL;
    const basecast_status status = basecast_frame_from_arrow_stream(
        &stream, &(basecast_frame_options){sizeof(basecast_frame_options), .host = host}, &frame,
        ERR);
    const basecast_table_options options = {.size = sizeof options,
                                            .ids = (const char *[]){"item"},
                                            .id_count = 1,
                                            .time = "day",
                                            .values = &value,
                                            .value_count = 1,
                                            .repeats = BASECAST_REPEATS_MEAN,
                                            .absent = BASECAST_ABSENT_ZERO};
    return status == BASECAST_OK ? basecast_table_create(frame, &options, table, ERR) : status;
}

static basecast_table_info info_of(const basecast_table *table) {
    basecast_table_info info = {.size = sizeof info};
    assert_ok(basecast_table_describe(table, &info, ERR));
    return info;
}

TEST(null_rows_are_refused_even_if_they_were_not_counted) {
    for (uint8_t valid = 0x0A; valid <= 0x0E; valid += 4) {
        struct ArrowSchema schema;
        struct ArrowArray batch;
        batches_given = 0;
        assert_int_equal(get_schema(NULL, &schema) + get_next(NULL, &batch), 0);
        batch.null_count = -1;
        batch.n_buffers = 1;
        batch.buffers = (const void *[]){&valid};
        basecast_frame *frame = NULL;
        assert_int_equal(basecast_frame_from_arrow(&schema, &batch, NULL, &frame, ERR),
                         valid == 0x0E ? BASECAST_OK : BASECAST_INVALID_ARGUMENT);
        basecast_frame_destroy(frame);
    }
    assert_int_equal(unreleased, 0);
}

TEST(an_arrow_stream_with_dictionaries_nulls_and_offsets) {
    basecast_table *table = NULL;
    assert_ok(read_stream(NULL, "sold", &table));
    const basecast_table_info info = info_of(table);
    assert_string_equal(basecast_table_series_name(table, 0), "H10");
    assert_string_equal(basecast_table_series_name(table, 1), "H2");
    const double wanted[] = {1, 3, 0, -6, NAN, 5, 0, 0};
    assert_int_equal(info.offsets[2], 8);
    for (int i = 0; i < 8; i++) {
        assert_near_or_nan(info.values[i], wanted[i], 0);
    }
    int64_t days[4];
    assert_string_equal(info.time_format, "tdD");
    assert_ok(basecast_table_future_times(table, 2, days, 4, ERR));
    assert_memory_equal(days, ((int64_t[]){19727, 19728, 19727, 19728}), sizeof days);
    assert_fails(basecast_table_future_times(table, 3, days, 4, ERR), BASECAST_INVALID_ARGUMENT,
                 "room for 6");

    double prices[8];
    assert_ok(basecast_table_attribute(table, "price", prices, 2, ERR));
    assert_true(prices[0] == 2.5 && prices[1] == 4);
    assert_ok(basecast_table_attribute(table, "sold", prices, 2, ERR));
    assert_near(prices[0], (1 + 3 - 6) / 3.0, 1e-15);
    assert_near(prices[1], 5, 0);
    assert_ok(basecast_table_column(table, "price", prices, 8, ERR));
    assert_true(prices[3] == 2.5 && isnan(prices[2]) && prices[5] == 4);
    basecast_segments *segments = NULL;
    assert_ok(basecast_table_segments(table, "price", &segments, ERR));
    assert_string_equal(basecast_segments_name(segments, basecast_segments_indices(segments)[0]),
                        "2.5");
    assert_int_equal(basecast_segments_count(segments), 2);
    basecast_segments_destroy(segments);
    assert_fails(basecast_table_segments(table, "day", &segments, ERR), BASECAST_INVALID_ARGUMENT,
                 "changes");
    basecast_table_destroy(table);

    assert_fails(read_stream(NULL, "tags", &table), BASECAST_UNSUPPORTED, "\"+l\"");
    assert_fails(read_stream(NULL, "cost", &table), BASECAST_UNKNOWN_NAME, "\"item\", \"day\"");
    failing_batch = 1;
    assert_fails(read_stream(NULL, "sold", &table), BASECAST_FAILED, "the disk is gone");
    failing_batch = -1;
    assert_int_equal(unreleased, 0);
}

static basecast_status from_columns(basecast_column *columns, int count,
                                    basecast_table_options options, basecast_frame_options source,
                                    basecast_table **table) {
    const basecast_column *listed[4];
    for (int i = 0; i < count; i++) {
        columns[i].size = sizeof *columns;
        listed[i] = &columns[i];
    }
    source.size = sizeof source;
    options.size = sizeof options;
    options.values = options.values != NULL ? options.values : &columns[0].name;
    options.value_count += options.value_count == 0;
    basecast_frame *frame = NULL;
    const basecast_status status = basecast_frame_create(listed, count, &source, &frame, ERR);
    return status == BASECAST_OK ? basecast_table_create(frame, &options, table, ERR) : status;
}

TEST(numbers_of_every_width_with_strides_and_masks) {
    const struct {
        const char *format;
        const void *data;
        int64_t stride;
    } types[] = {{"c", (int8_t[]){2, 0, 100}, 0},
                 {"C", (uint8_t[]){2, 0, 100}, 0},
                 {"S", (uint16_t[]){2, 0, 100}, 0},
                 {"i", (int32_t[]){100, 0, 2} + 2, -4},
                 {"I", (uint32_t[]){2, 0, 100}, 0},
                 {"l", (int64_t[]){2, 7, 0, 7, 100}, 16},
                 {"L", (uint64_t[]){2, 0, 100}, 0},
                 {"e", (uint16_t[]){0x4000, 0, 0x5640}, 0},
                 {"g", (double[]){2, 0, 100}, 0},
                 {"w:3", "2\0\0bad1e2", 0},
                 {"d:9,2,32", (int32_t[]){200, 0, 10000}, 0}};
    for (int64_t i = 0; i < COUNT(types); i++) {
        basecast_column column = {.name = "y",
                                  types[i].format,
                                  3,
                                  types[i].stride,
                                  types[i].data,
                                  .mask = (uint8_t[]){0, 1, 0}};
        basecast_table *table = NULL;
        assert_ok(from_columns(&column, 1, (basecast_table_options){0}, (basecast_frame_options){0},
                               &table));
        const double *values = info_of(table).values;
        assert_true(values[0] == 2 && isnan(values[1]) && values[2] == 100);
        basecast_table_destroy(table);
    }
}

TEST(ids_of_two_columns_stay_apart_and_packed_times_come_back_packed) {
    basecast_column columns[] = {
        {.name = "y", "g", 4, .data = (double[]){1, 2, 3, 4}},
        {.name = "a", "u", 4, .data = "x/yxx/yx", (int32_t[]){0, 3, 4, 7, 8}},
        {.name = "b", "w:3", 4, .data = "z\0\0y/zz\0\0y/z"},
        {.name = "t", "i", 4, .data = (int32_t[]){202311, 202311, 202312, 202312}}};
    basecast_table *table = NULL;
    assert_ok(from_columns(
        columns, 4,
        (basecast_table_options){.ids = (const char *[]){"a", "b"}, .id_count = 2, .time = "t"},
        (basecast_frame_options){0}, &table));
    assert_memory_equal(info_of(table).values, ((double[]){1, 3, 2, 4}), 4 * sizeof(double));
    assert_string_equal(basecast_table_series_name(table, 1), "x/y/z");
    int64_t time = 0;
    assert_ok(basecast_table_times(table, (int64_t[]){1}, (int64_t[]){2}, 1, &time, ERR));
    assert_int_equal(time, 202401);
    assert_fails(basecast_table_times(table, (int64_t[]){1}, (int64_t[]){INT64_MAX}, 1, &time, ERR),
                 BASECAST_OUT_OF_RANGE, "x/y/z");
    basecast_table_destroy(table);
}

enum { SUMMER_TIME = 1711846800, MARCH_30 = 1711756800 }; /* of 2024, in Berlin and in UTC */

static basecast_status berlin(void *context, const char *zone, const int64_t *seconds,
                              int64_t count, int32_t *offsets) {
    (void)context;
    assert_string_equal(zone, "Europe/Berlin");
    for (int64_t i = 0; i < count; i++) {
        offsets[i] = seconds[i] < SUMMER_TIME ? 3600 : 7200;
    }
    return BASECAST_OK;
}

TEST(days_follow_the_local_clock_and_hours_follow_utc) {
    const int64_t times[2][3] = {{SUMMER_TIME - 3600, SUMMER_TIME, SUMMER_TIME + 3600},
                                 {MARCH_30 - 3600, MARCH_30 + 82800, MARCH_30 + 165600}};
    for (int daily = 0; daily < 2; daily++) {
        basecast_column columns[] = {{.name = "y", "g", 3, .data = (double[]){1, 2, 3}},
                                     {.name = "t", "tss:Europe/Berlin", 3, .data = times[daily]}};
        basecast_table *table = NULL;
        assert_ok(from_columns(columns, 2, (basecast_table_options){.time = "t"},
                               (basecast_frame_options){.utc_offsets = berlin}, &table));
        int64_t next = 0;
        assert_ok(basecast_table_future_times(table, 1, &next, 1, ERR));
        assert_int_equal(next, daily ? MARCH_30 + 3 * 86400 : SUMMER_TIME + 7200);
        assert_int_equal(info_of(table).local_times, daily);
        assert_string_equal(info_of(table).time_format, "tss:");
        basecast_table_destroy(table);
    }
}

enum { LONG = 100000 };

TEST(a_long_series_is_not_copied_and_one_late_gap_is_seen) {
    static double values[LONG];
    static int64_t times[LONG];
    for (int gap = 0; gap < 2; gap++) {
        for (int64_t row = 0; row < LONG; row++) {
            times[row] = (row + (gap && row == LONG - 1)) * 60000;
        }
        basecast_column columns[] = {{.name = "y", "g", LONG, .data = values},
                                     {.name = "t", "tsm:", LONG, .data = times}};
        basecast_table *table = NULL;
        assert_ok(from_columns(columns, 2, (basecast_table_options){.time = "t"},
                               (basecast_frame_options){0}, &table));
        const basecast_table_info info = info_of(table);
        assert_true(info.period == 1440 && info.offsets[1] == LONG + gap);
        assert_int_equal(info.values == values, !gap);
        basecast_table_destroy(table);
    }
}

/* The stream with its segments; a large panel with a zone; and a series in each column. */
static basecast_status attempt(int which, const basecast_host *host) {
    static int32_t ids[LONG];
    static int64_t times[LONG];
    for (int32_t row = 0; row < LONG; row++) {
        ids[row] = row / 4;
        times[row] = MARCH_30 + (row % 4 + row / 4 % 48) * 3600; /* some cross a clock change */
    }
    basecast_column columns[] = {{.name = "y", "i", LONG, .data = ids},
                                 {.name = "id", "i", LONG, .data = ids},
                                 {.name = "t", "tss:Europe/Berlin", LONG, .data = times}};
    const basecast_table_options options[] = {
        {.ids = (const char *[]){"id", "y"}, .id_count = 2, .time = "t"},
        {.values = (const char *[]){"id", "y"}, .value_count = 2}};
    basecast_table *table = NULL;
    basecast_segments *segments = NULL;
    basecast_status status =
        which == 2
            ? read_stream(host, "sold", &table)
            : from_columns(columns, 3, options[which],
                           (basecast_frame_options){.host = host, .utc_offsets = berlin}, &table);
    if (status == BASECAST_OK && which == 2) {
        status = basecast_table_segments(table, "item", &segments, ERR);
    }
    if (status == BASECAST_OK && which == 2) {
        double prices[2];
        status = basecast_table_attribute(table, "price", prices, 2, ERR);
    }
    basecast_segments_destroy(segments);
    basecast_table_destroy(table);
    return status;
}

TEST(each_allocation_may_fail) {
    for (int which = 0; which < 3; which++) {
        for (heap.fail_at = 1;; heap.fail_at++) {
            heap.made = 0;
            const basecast_status status = attempt(which, &heap_host);
            assert_true(heap.alive == 0 && unreleased == 0);
            if (heap.made < heap.fail_at) {
                assert_ok(status);
                break;
            }
            assert_fails(status, BASECAST_NO_MEMORY, "memory");
        }
        assert_true(heap.fail_at > 5);
    }
}

TEST(an_infinite_attribute_has_an_infinite_mean_in_any_order) {
    basecast_frame *frame = NULL;
    basecast_table *table = NULL;
    assert_ok(
        text_frame("id,t,y,price\na,1,1,inf\na,2,1,1\nb,1,1,1\nb,2,1,inf\nc,1,1,inf\nc,2,1,inf\n",
                   NULL, &frame, ERR));
    const basecast_table_options columns = {.size = sizeof columns,
                                            .ids = (const char *[]){"id"},
                                            .id_count = 1,
                                            .time = "t",
                                            .values = (const char *[]){"y"},
                                            .value_count = 1};
    assert_ok(basecast_table_create(frame, &columns, &table, ERR));
    double prices[3];
    assert_ok(basecast_table_attribute(table, "price", prices, 3, ERR));
    assert_true(prices[0] == INFINITY && prices[1] == INFINITY && prices[2] == INFINITY);
    basecast_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_rows_are_refused_even_if_they_were_not_counted),
        cmocka_unit_test(an_arrow_stream_with_dictionaries_nulls_and_offsets),
        cmocka_unit_test(numbers_of_every_width_with_strides_and_masks),
        cmocka_unit_test(ids_of_two_columns_stay_apart_and_packed_times_come_back_packed),
        cmocka_unit_test(days_follow_the_local_clock_and_hours_follow_utc),
        cmocka_unit_test(a_long_series_is_not_copied_and_one_late_gap_is_seen),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(an_infinite_attribute_has_an_infinite_mean_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
