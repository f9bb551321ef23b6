#include "support/check.h"

enum { MAX_SERIES = 6, MAX_LENGTH = 40, MAX_ROWS = MAX_SERIES * MAX_LENGTH };

static int64_t starts[MAX_SERIES];
static int64_t offsets[MAX_SERIES + 1];
static int32_t slots[MAX_ROWS];

static basecast_grid grid_of(int64_t series_count, int64_t step) {
    return (basecast_grid){.size = sizeof(basecast_grid),
                           .series_count = series_count,
                           .step = step,
                           .starts = starts,
                           .offsets = offsets};
}

#define PLACE(times, grid) basecast_grid_place(NULL, times, COUNT(times), NULL, grid, slots, ERR)

TEST(rows_in_order_keep_their_places) {
    const int32_t series[] = {0, 0, 0, 2, 2};
    const int64_t times[] = {-7, 0, 7, 3, 10};
    basecast_grid grid = grid_of(4, 0);
    assert_ok(basecast_grid_place(series, times, 5, NULL, &grid, slots, ERR));
    assert_true(grid.in_order == 1 && grid.step == 7 && grid.absent == 0);
    assert_memory_equal(offsets, ((int64_t[]){0, 3, 3, 5, 5}), 5 * sizeof(int64_t));
    assert_memory_equal(starts, ((int64_t[]){-7, 0, 3, 0}), 4 * sizeof(int64_t));
    assert_memory_equal(slots, ((int32_t[]){0, 1, 2, 3, 4}), 5 * sizeof(int32_t));
}

TEST(a_series_without_rows_stays_empty_among_shuffled_ones) {
    basecast_grid grid = grid_of(3, 0);
    assert_ok(basecast_grid_place((int32_t[]){2, 0, 2, 0}, (int64_t[]){6, 2, 5, 1}, 4, NULL, &grid,
                                  slots, ERR));
    assert_memory_equal(offsets, ((int64_t[]){0, 2, 2, 4}), 4 * sizeof(int64_t));
    assert_memory_equal(starts, ((int64_t[]){1, 0, 5}), 3 * sizeof(int64_t));
    assert_memory_equal(slots, ((int32_t[]){3, 1, 2, 0}), 4 * sizeof(int32_t));
}

TEST(a_repeated_time_names_both_rows) {
    const int64_t times[] = {1, 3, 2, 4, 3};
    basecast_grid grid = grid_of(0, 0);
    assert_fails(PLACE(times, &grid), BASECAST_REPEATED_TIME, "rows 2 and 5");
    assert_true(grid.row == 4 && grid.other_row == 1 && grid.step == 0);
    const int64_t same[] = {9, 9};
    assert_fails(PLACE(same, &grid), BASECAST_REPEATED_TIME, "rows 1 and 2");
}

TEST(a_stray_time_is_irregular_unless_the_step_is_given) {
    const int64_t times[] = {0, 10, 20, 21, 30, 40};
    basecast_grid grid = grid_of(1, 0);
    assert_fails(PLACE(times, &grid), BASECAST_IRREGULAR_TIMES, "rows 3 and 4");
    grid = grid_of(1, 10);
    assert_fails(PLACE(times, &grid), BASECAST_IRREGULAR_TIMES, "row 4 is no whole number");
    grid = grid_of(1, 1);
    assert_ok(PLACE(times, &grid));
    assert_int_equal(grid.absent, 35);
}

TEST(too_many_absent_slots_are_refused) {
    int64_t times[] = {0, 1, 2, 100003};
    basecast_grid grid = grid_of(1, 0);
    assert_ok(PLACE(times, &grid));
    assert_int_equal(grid.absent, 100000);
    times[3]++;
    assert_fails(PLACE(times, &grid), BASECAST_OVER_LIMIT, "rows 1 and 4");
}

TEST(extreme_times_do_not_overflow) {
    const int64_t whole_range[] = {INT64_MIN, INT64_MIN + 1, INT64_MAX};
    const int64_t wrapping[] = {INT64_MAX - 1, INT64_MAX, INT64_MIN};
    const int64_t ends[] = {INT64_MIN, INT64_MAX};
    const int64_t wide[] = {INT64_MAX, -INT64_MAX, 0};
    basecast_grid grid = grid_of(1, 0);
    assert_fails(PLACE(whole_range, &grid), BASECAST_OVER_LIMIT, "absent");
    assert_fails(PLACE(wrapping, &grid), BASECAST_OVER_LIMIT, "absent");
    assert_fails(PLACE(ends, &grid), BASECAST_OVER_LIMIT, "step");
    assert_ok(PLACE(wide, &grid));
    assert_true(grid.step == INT64_MAX && slots[0] == 2 && slots[1] == 0 && slots[2] == 1);
}

TEST(bad_arguments_are_named) {
    const int32_t series[] = {0, 2};
    const int64_t times[] = {1, 2};
    basecast_grid grid = grid_of(2, 0);
    assert_fails(basecast_grid_place(series, times, 2, NULL, &grid, slots, ERR),
                 BASECAST_INVALID_ARGUMENT, "row 2 has series 2");
    assert_fails(basecast_grid_place(NULL, NULL, 2, NULL, &grid, slots, ERR),
                 BASECAST_INVALID_ARGUMENT, "times");
    assert_fails(basecast_grid_place(NULL, times, -1, NULL, &grid, slots, ERR),
                 BASECAST_INVALID_ARGUMENT, "negative");
    assert_fails(basecast_grid_place(NULL, times, INT64_MAX, NULL, &grid, slots, ERR),
                 BASECAST_OVER_LIMIT, "at most");
    assert_fails(PLACE(times, NULL), BASECAST_INVALID_ARGUMENT, "grid");
    assert_ok(basecast_grid_place(NULL, NULL, 0, NULL, &grid, NULL, ERR));
    assert_int_equal(offsets[2], 0);
    grid.offsets = NULL;
    assert_fails(PLACE(times, &grid), BASECAST_INVALID_ARGUMENT, "offsets");
}

typedef struct row {
    int64_t time;
    int32_t series;
    int32_t slot;
} row;

/* Builds a panel, drops some rows, shuffles the rest, and expects each back in its slot. */
TEST(shuffled_panels_with_holes_are_rebuilt) {
    uint64_t seed = 11;
    for (int trial = 0; trial < 2000; trial++) {
        const int64_t step = random_between(&seed, 1, 1000) << random_between(&seed, 0, 40);
        const int32_t series_count = (int32_t)random_between(&seed, 1, MAX_SERIES);
        row rows[MAX_ROWS];
        int64_t count = 0;
        int32_t total = 0;
        for (int32_t series = 0; series < series_count; series++) {
            const int64_t start = random_between(&seed, -1000000, 1000000);
            const int64_t length = random_between(&seed, 2, MAX_LENGTH);
            for (int64_t i = 0; i < length; i++, total++) {
                if (i % 4 != 2 || i == length - 1 || trial % 3 == 0) {
                    rows[count++] = (row){start + i * step, series, total};
                }
            }
        }
        int64_t times[MAX_ROWS];
        for (int64_t i = 0; i < count; i++) {
            const int64_t other = trial % 2 ? random_between(&seed, i, count - 1) : i;
            const row chosen = rows[other];
            rows[other] = rows[i];
            rows[i] = chosen;
            times[i] = chosen.time;
            slots[i] = chosen.series;
        }
        basecast_grid grid = grid_of(series_count, 0);
        assert_ok(basecast_grid_place(slots, times, count, NULL, &grid, slots, ERR));
        assert_true(grid.step == step && grid.absent == total - count);
        assert_int_equal(offsets[series_count], total);
        int in_order = total == count;
        for (int64_t i = 0; i < count; i++) {
            const int32_t series = rows[i].series;
            assert_int_equal(slots[i], rows[i].slot);
            assert_true(times[i] == starts[series] + (slots[i] - offsets[series]) * step);
            in_order &= slots[i] == i;
        }
        assert_int_equal(grid.in_order, in_order);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_in_order_keep_their_places),
        cmocka_unit_test(a_series_without_rows_stays_empty_among_shuffled_ones),
        cmocka_unit_test(a_repeated_time_names_both_rows),
        cmocka_unit_test(a_stray_time_is_irregular_unless_the_step_is_given),
        cmocka_unit_test(too_many_absent_slots_are_refused),
        cmocka_unit_test(extreme_times_do_not_overflow),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(shuffled_panels_with_holes_are_rebuilt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
