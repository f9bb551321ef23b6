/* A pivot table of sales has an empty cell where a list of them has no row. */
#include "csv/reader.h"
#include "table/empty_cell.h"

#include <math.h>

bool basecast__csv_may_be_pivot(const bc_csv *csv) {
    return csv->roles.across == NULL && csv->roles.values.count > 1 &&
           csv->options.absent != BASECAST_ABSENT_MISSING;
}

/* The cells of each column of values, from its first number to its last. */
typedef struct pivot_cells {
    int64_t numbers, zeros, empty;
    int64_t gaps; /* runs of empty cells */
    bool are_counts;
} pivot_cells;

/* A pivot has no row without a number, so such a row is a closed day or an outage. */
static bool has_number(const bc_rows *rows, int64_t row, int columns) {
    int slot = 0;
    while (slot < columns && isnan(rows->numbers[row * rows->width + slot])) {
        slot++;
    }
    return slot < columns;
}

/* One column's empty cells since its latest number. */
typedef struct empty_run {
    int64_t length;
    bool has_started;
} empty_run;

static pivot_cells count_pivot_cells(const bc_rows *rows, int columns, empty_run *runs) {
    pivot_cells cells = {.are_counts = true};
    for (int64_t row = 0; row < rows->count && cells.are_counts; row++) {
        const int end = has_number(rows, row, columns) ? columns : 0;
        for (int slot = 0; slot < end; slot++) {
            const double *value = &rows->numbers[row * rows->width + slot];
            empty_run *run = &runs[slot];
            run->length += run->has_started && bc_is_empty_cell(value);
            if (!isnan(*value)) {
                cells.are_counts &= *value == floor(*value);
                cells.numbers++;
                cells.zeros += *value == 0;
                cells.empty += run->length;
                cells.gaps += run->length > 0;
                *run = (empty_run){0, true};
            }
        }
    }
    return cells;
}

/* The limits are those at which a table asks about absent times. */
static bool check_pivot_cells(bc_csv *csv) {
    const bc_rows *rows = &csv->rows;
    if (rows->times == NULL ||
        (rows->forms == BC_TIME_INTEGER && rows->times[0] >= 1700 && rows->times[0] <= 2200)) {
        return true;
    }
    empty_run *runs = basecast__csv_take(csv, csv->roles.values.count, sizeof *runs);
    if (runs == NULL) {
        return false;
    }
    const pivot_cells cells = count_pivot_cells(rows, csv->roles.values.count, runs);
    const int64_t all = cells.numbers + cells.empty;
    if (!cells.are_counts || cells.gaps < 3 || 20 * cells.gaps < cells.numbers ||
        10 * cells.empty < all || 10 * cells.zeros >= cells.empty) {
        return true;
    }
    basecast__describe(&csv->error, BASECAST_IRREGULAR_TIMES,
                       "%" PRId64 " of %" PRId64 " cells are empty, and %s value is zero, as in a "
                       "pivot table of sales; say what they stand for with --absent zero or "
                       "--absent missing",
                       cells.empty, all, cells.zeros == 0 ? "no" : "hardly a");
    return false;
}

/* Turns the empty cells of the rows from `first` up to `end` into plain missing values. */
static void leave_missing(bc_rows *rows, int64_t first, int64_t end) {
    for (int64_t i = first * rows->width; i < end * rows->width; i++) {
        rows->numbers[i] = bc_is_empty_cell(&rows->numbers[i]) ? NAN : rows->numbers[i];
    }
}

/* Rows with no number at either end of the file are times that are still to come. */
static void leave_ends_missing(bc_rows *rows) {
    int64_t first = 0;
    int64_t end = rows->count * rows->width;
    for (; first < end && isnan(rows->numbers[first]); first++) {
    }
    for (; end > first && isnan(rows->numbers[end - 1]); end--) {
    }
    leave_missing(rows, 0, first / rows->width);
    leave_missing(rows, (end + rows->width - 1) / rows->width, rows->count);
}

bool basecast__csv_resolve_empty_cells(bc_csv *csv, int series_columns, int64_t *absent) {
    bc_rows *rows = &csv->rows;
    *absent = csv->options.absent;
    /* Yearly figures have gaps where nothing was measured, and NA says so itself. */
    if (csv->roles.across != NULL && *absent == BASECAST_ABSENT_ASK &&
        (csv->roles.heads_years || rows->missing_across > rows->empty_cells)) {
        *absent = BASECAST_ABSENT_MISSING;
    }
    if (!basecast__csv_may_be_pivot(csv) || rows->empty_cells == 0) {
        return true;
    }
    if (series_columns > 1 && *absent == BASECAST_ABSENT_ZERO) {
        basecast__csv_note(csv, "empty cells after a series' first number are read as zero");
        leave_ends_missing(rows);
        return true;
    }
    if (series_columns > 1 && !check_pivot_cells(csv)) {
        return false;
    }
    leave_missing(rows, 0, rows->count);
    return true;
}
