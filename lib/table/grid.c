/* Rows with times, placed on a regular grid without sorting them.
 *
 * The step is the greatest common divisor of the distances within each series, so a row's slot is
 * offsets[series] + (time - starts[series]) / step. Distances are unsigned: any two times have one.
 */
#include "table/grid.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "table/civil.h"

#include <inttypes.h>

static int32_t series_of(const bc_grid_rows *from, int64_t row) {
    return from->series != NULL ? from->series[row] : 0;
}

static uint64_t distance(int64_t early, int64_t late) {
    return (uint64_t)late - (uint64_t)early;
}

/* Exact division as a multiplication by the inverse modulo 2^64 (Granlund and Montgomery, 1994).
 * A number is a multiple of the step if and only if its quotient is at most `largest`. */
typedef struct divisor {
    uint64_t inverse;
    uint64_t largest;
    unsigned twos;
} divisor;

static __attribute__((noinline)) divisor divisor_of(uint64_t step) {
    const unsigned twos = (unsigned)__builtin_ctzll(step);
    const uint64_t odd = step >> twos;
    uint64_t inverse = odd;
    for (int correct_bits = 3; correct_bits < 64; correct_bits *= 2) {
        inverse *= 2 - odd * inverse;
    }
    return (divisor){inverse, UINT64_MAX / step, twos};
}

static uint64_t quotient(uint64_t number, divisor by) {
    const uint64_t product = number * by.inverse;
    return (product >> by.twos) | (product << ((64 - by.twos) & 63));
}

/* Leaves each series' first time in `starts` and its last in `offsets`. */
static basecast_status find_ends(const bc_grid_rows *from, basecast_grid *grid, bc_gaps *gaps,
                                 basecast_error *error) {
    for (int64_t series = 0; series < grid->series_count; series++) {
        grid->starts[series] = INT64_MAX;
        grid->offsets[series] = INT64_MIN;
    }
    const bc_grid_rows rows = *from;
    bool is_sorted = true;
    bool is_ascending = true;
    for (int64_t row = 0, end = 0, above = -1; row < rows.count; row = end) {
        const int32_t series = series_of(&rows, row);
        if (series < 0 || series >= grid->series_count) {
            grid->row = row;
            return BC_INVALID(
                error, "row %" PRId64 " has series %" PRId32 ", but grid->series_count is %" PRId64,
                row + 1, series, grid->series_count);
        }
        /* Of a run of rising times, only the ends count. */
        for (end = row + 1; end < rows.count && series_of(&rows, end) == series &&
                            rows.times[end] > rows.times[end - 1];) {
            end++;
        }
        is_ascending &= rows.times[row] >= grid->offsets[series];
        grid->starts[series] = bc_min(grid->starts[series], rows.times[row]);
        grid->offsets[series] = bc_max(grid->offsets[series], rows.times[end - 1]);
        is_sorted &= series > above;
        above = series;
    }
    gaps->is_sorted = is_sorted;
    gaps->is_ascending = is_ascending;
    return BASECAST_OK;
}

static __attribute__((cold, noinline)) int64_t row_at_time(const bc_grid_rows *from, int64_t series,
                                                           int64_t time) {
    int64_t row = 0;
    while (series_of(from, row) != series || from->times[row] != time) {
        row++;
    }
    return row;
}

static __attribute__((noinline)) int64_t row_at_slot(const int32_t *slots, int64_t slot) {
    int64_t row = 0;
    while (slots[row] != slot) {
        row++;
    }
    return row;
}

/* Finds the step, or checks the one that was given. */
static basecast_status resolve_step(const bc_grid_rows *from, basecast_grid *grid,
                                    basecast_error *error) {
    uint64_t step = (uint64_t)grid->step;
    divisor by = step != 0 ? divisor_of(step) : (divisor){.inverse = 1};
    for (int64_t row = 0; row < from->count && step != 1; row++) {
        const int32_t series = series_of(from, row);
        const uint64_t apart = distance(grid->starts[series], from->times[row]);
        if (quotient(apart, by) <= by.largest) {
            continue;
        }
        if (grid->step != 0) {
            grid->row = row;
            grid->other_row = row_at_time(from, series, grid->starts[series]);
            return BC_FAIL(error, BASECAST_IRREGULAR_TIMES,
                           "row %" PRId64 " is no whole number of steps after row %" PRId64,
                           row + 1, grid->other_row + 1);
        }
        step = bc_common_divisor(apart, step);
        by = divisor_of(step);
    }
    if (step > INT64_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "the step between times does not fit in int64");
    }
    grid->step = step != 0 ? (int64_t)step : 1;
    return BASECAST_OK;
}

/* Turns the last times into offsets, unless too many slots would be absent. */
static basecast_status lay_out(const bc_grid_rows *from, basecast_grid *grid,
                               basecast_error *error) {
    const int64_t most_absent = bc_min(from->max_absent, INT32_MAX - from->count);
    const uint64_t most = (uint64_t)(from->count + most_absent);
    uint64_t total = 0;
    uint64_t longest = 0;
    int64_t longest_series = 0;
    int64_t longest_end = 0;
    for (int64_t series = 0; series < grid->series_count; series++) {
        const int64_t end = grid->offsets[series];
        grid->offsets[series] = (int64_t)total;
        if (end < grid->starts[series]) {
            grid->starts[series] = 0;
            continue;
        }
        const int64_t last = from->end != NULL ? bc_max(*from->end, end) : end;
        const uint64_t steps = distance(grid->starts[series], last) / (uint64_t)grid->step;
        if (steps >= longest) {
            longest = steps;
            longest_series = series;
            longest_end = end;
        }
        if (steps >= most - total) {
            grid->row = row_at_time(from, longest_series, longest_end);
            grid->other_row = row_at_time(from, longest_series, grid->starts[longest_series]);
            return BC_FAIL(error, BASECAST_OVER_LIMIT,
                           "more than %" PRId64 " times would be absent: rows %" PRId64
                           " and %" PRId64 " are %" PRIu64 " steps apart",
                           most_absent, grid->other_row + 1, grid->row + 1, longest);
        }
        total += steps + 1;
    }
    grid->offsets[grid->series_count] = (int64_t)total;
    grid->absent = (int64_t)total - from->count;
    return BASECAST_OK;
}

static bool is_set(const uint64_t *bits, int64_t slot) {
    return (bits[slot >> 6] >> (slot & 63)) & 1;
}

static basecast_status assign_slots(const bc_grid_rows *from, basecast_grid *grid, int32_t *slots,
                                    uint64_t *filled, basecast_error *error) {
    const divisor by = divisor_of((uint64_t)grid->step);
    const bc_grid_rows rows = *from;
    const int64_t *offsets = grid->offsets;
    const int64_t *starts = grid->starts;
    for (int64_t row = 0; row < rows.count; row++) {
        const int32_t series = series_of(&rows, row);
        const int64_t slot =
            offsets[series] + (int64_t)quotient(distance(starts[series], rows.times[row]), by);
        if (is_set(filled, slot) && from->allows_repeats) {
            grid->absent++;
        } else if (is_set(filled, slot)) {
            grid->row = row;
            grid->other_row = row_at_slot(slots, slot);
            return BC_FAIL(error, BASECAST_REPEATED_TIME,
                           "rows %" PRId64 " and %" PRId64 " have the same time",
                           grid->other_row + 1, row + 1);
        }
        filled[slot >> 6] |= UINT64_C(1) << (slot & 63);
        slots[row] = (int32_t)slot;
    }
    return BASECAST_OK;
}

/* Gaps of 28 to 31 steps count as one size, as months do among days. */
static int64_t gap_size(int64_t steps) {
    return steps >= 28 && steps <= 31 ? 30 : steps;
}

/* Counts the gaps of the size `usual`. Returns the size that over half of them have, if one does
 * (Boyer and Moore's majority vote). `closest` gets the slots of the closest pair. */
static int64_t count_gaps(const basecast_grid *grid, const uint64_t *filled, int64_t usual,
                          int64_t *usual_count, int64_t closest[2]) {
    int64_t count = 0;
    int64_t shortest = INT64_MAX;
    int64_t leader = 0;
    int64_t votes = 0;
    int64_t previous = 0;
    const int64_t *next_series = grid->offsets;
    for (int64_t word = 0; word <= grid->offsets[grid->series_count] / 64; word++) {
        for (uint64_t rest = filled[word]; rest != 0; rest &= rest - 1) {
            const int64_t slot = 64 * word + __builtin_ctzll(rest);
            if (slot < *next_series) {
                const int64_t size = gap_size(slot - previous);
                count += size == usual;
                leader = votes == 0 ? size : leader;
                votes += 2 * (size == leader) - 1;
                if (slot - previous < shortest) {
                    shortest = slot - previous;
                    closest[0] = previous;
                    closest[1] = slot;
                }
            }
            while (slot >= *next_series) {
                next_series++;
            }
            previous = slot;
        }
    }
    *usual_count = count;
    return leader;
}

static void measure_gaps(basecast_grid *grid, const int32_t *slots, const uint64_t *filled,
                         bc_gaps *gaps) {
    const int64_t *offsets = grid->offsets;
    gaps->pairs = offsets[grid->series_count] - grid->absent;
    for (int64_t word = 0; word <= offsets[grid->series_count] / 64; word++) {
        const uint64_t carried = word > 0 ? filled[word - 1] >> 63 : 0;
        gaps->close_pairs += __builtin_popcountll(filled[word] & (filled[word] << 1 | carried));
    }
    /* A series' first slot has a row, which pairs with none before it. */
    for (int64_t series = 0; series < grid->series_count; series++) {
        if (offsets[series] < offsets[series + 1]) {
            gaps->pairs--;
            gaps->close_pairs -= offsets[series] > 0 && is_set(filled, offsets[series] - 1);
        }
    }
    if (2 * gaps->close_pairs < gaps->pairs) {
        int64_t closest[2] = {0};
        const int64_t usual = count_gaps(grid, filled, 0, &gaps->usual_pairs, closest);
        count_gaps(grid, filled, usual, &gaps->usual_pairs, closest);
        grid->other_row = row_at_slot(slots, closest[0]);
        grid->row = row_at_slot(slots, closest[1]);
    }
}

int64_t basecast__max_absent(int64_t row_count) {
    return bc_max(BC_MAX_ABSENT, BC_MAX_ABSENT_PER_ROW * row_count);
}

basecast_status basecast__grid_place(const bc_grid_rows *from, const basecast_host *host,
                                     basecast_grid *grid, int32_t *slots, bc_gaps *gaps,
                                     basecast_error *error) {
    *gaps = (bc_gaps){0};
    BC_TRY(find_ends(from, grid, gaps, error));
    BC_TRY(resolve_step(from, grid, error));
    BC_TRY(lay_out(from, grid, error));
    if (gaps->is_sorted && grid->absent == 0) {
        grid->in_order = 1;
        return BASECAST_OK;
    }
    const int64_t words = grid->offsets[grid->series_count] / 64 + 1;
    uint64_t *filled = basecast__allocate(host, words, sizeof *filled);
    if (filled == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(filled, 0, (size_t)words * sizeof *filled);
    const basecast_status status = assign_slots(from, grid, slots, filled, error);
    if (status == BASECAST_OK && grid->absent > 0) {
        measure_gaps(grid, slots, filled, gaps);
    }
    basecast__release(host, filled);
    return status;
}

/* Any integers lie on some fine grid. It is theirs only if at least half of the neighbours in time
 * are one step apart; otherwise one stray time would fill the series with holes. */
static basecast_status place_regular(const bc_grid_rows *from, const basecast_host *host,
                                     basecast_grid *grid, int32_t *slots, basecast_error *error) {
    const bool step_given = grid->step != 0;
    bc_gaps gaps;

    BC_TRY(basecast__grid_place(from, host, grid, slots, &gaps, error));
    for (int64_t row = 0; row < from->count && grid->in_order; row++) {
        slots[row] = (int32_t)row;
    }
    if (step_given || 2 * gaps.close_pairs >= gaps.pairs) {
        grid->row = grid->other_row = -1;
        return BASECAST_OK;
    }
    return BC_FAIL(error, BASECAST_IRREGULAR_TIMES,
                   "the times are not evenly spaced: rows %" PRId64 " and %" PRId64
                   " are closer than most",
                   grid->other_row + 1, grid->row + 1);
}

__attribute__((cold)) basecast_status basecast_grid_place(const int32_t *series,
                                                          const int64_t *times, int64_t count,
                                                          const basecast_host *host,
                                                          basecast_grid *grid, int32_t *slots,
                                                          basecast_error *error) {
    basecast_host services;
    basecast_grid given;
    BC_NEED(grid, error);
    BC_TRY(basecast__host_read(host, &services, error));
    BC_TRY(basecast__struct_read(grid, &given, sizeof given, "grid", error));
    given.row = given.other_row = -1;
    BC_TRY(basecast__struct_write(grid, &given, sizeof given, "grid", error));
    if (count < 0 || given.series_count < 0 || given.step < 0) {
        return BC_INVALID(error, "count, grid->series_count and grid->step must not be negative");
    }
    if (count > INT32_MAX || given.series_count > INT32_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "a grid holds at most %" PRId32 " rows or series", INT32_MAX);
    }
    if (given.starts == NULL || given.offsets == NULL) {
        return BC_INVALID(error, "grid->starts or grid->offsets is NULL");
    }
    if (count > 0) {
        BC_NEED(times, error);
        BC_NEED(slots, error);
    }

    basecast_grid found = given;
    found.series_count = bc_max(given.series_count, 1);
    found.absent = found.in_order = 0;
    const bc_grid_rows rows = {series, times, count, .max_absent = basecast__max_absent(count)};
    const basecast_status status = place_regular(&rows, &services, &found, slots, error);
    given.row = found.row;
    given.other_row = found.other_row;
    BC_TRY(basecast__struct_write(grid, status == BASECAST_OK ? &found : &given, sizeof found,
                                  "grid", error));
    return status;
}
