/* Rows in their true order may keep one year from July to June, or one date from 01:00 to 00:00.
 * Sorting such times as they are written would shuffle the values. */
#include "csv/reader.h"

typedef enum wrap_cycle { MONTHS_OF_YEAR, WEEKS_OF_YEAR, CLOCK_OF_DAY } wrap_cycle;

/* The month, the week or the time of day, from 0. */
static int64_t part_in_cycle(bc_written_date date, wrap_cycle cycle) {
    return cycle == MONTHS_OF_YEAR ? (int64_t)date.month - 1
                                   : (int64_t)date.clock - (cycle == WEEKS_OF_YEAR);
}

/* A number for the year or the date. */
static int64_t label_of_cycle(bc_written_date date, wrap_cycle cycle) {
    return ((int64_t)date.year + 1) * 1024 +
           (cycle == CLOCK_OF_DAY ? (int64_t)date.month * 32 + (int64_t)date.day : 0);
}

/* The latest rows of a series that share a label. Zeroed, it has no rows. */
typedef struct label_run {
    int64_t label, first_part, last_part;
    bool has_wrapped;
} label_run;

typedef struct wrap_counts {
    int64_t wraps;  /* steps from the end of the cycle to its start, under one label */
    int64_t others; /* other steps to its start, or back */
    int64_t first_row;
    int64_t start;   /* the earliest part at which a label starts, around a wrap */
    int64_t overrun; /* the latest part after a wrap */
} wrap_counts;

static void count_step(wrap_counts *counts, label_run *run, bc_written_date date,
                       wrap_cycle cycle) {
    /* The last quarter, the last of 52 weeks, and the last hour. */
    static const int64_t ends[] = {9, 51, 23 * BC_HOUR};
    const int64_t part = part_in_cycle(date, cycle);
    const int64_t label = label_of_cycle(date, cycle);
    if (label != run->label) {
        counts->others += part == 0 && run->last_part != 0;
        counts->start = run->has_wrapped ? bc_min(counts->start, part) : counts->start;
        *run = (label_run){label, part, part, false};
    } else if (part == 0 && run->last_part >= ends[cycle] && run->first_part > 0 &&
               run->first_part < run->last_part) {
        counts->wraps++;
        counts->start = bc_min(counts->start, run->first_part);
        run->has_wrapped = true;
    } else {
        counts->others += part < run->last_part;
    }
    counts->overrun = run->has_wrapped ? bc_max(counts->overrun, part) : counts->overrun;
    run->last_part = part;
}

/* Follows each series from the first row down, or from the last one up. It stops once the rows are
 * clearly ordinary. False if memory runs out. */
static bool count_wraps(bc_csv *csv, wrap_cycle cycle, bool is_upward, wrap_counts *counts) {
    enum { ENOUGH_OTHERS = 100, YEARS = 256 };
    const bc_rows *rows = &csv->rows;
    const bool has_ids = csv->roles.ids.count > 0;
    /* With a column for each year, the years take turns as series do. */
    const bool by_year = !has_ids && csv->roles.heading_leads;
    const int64_t count = has_ids ? rows->ids.names.count : YEARS;
    *counts = (wrap_counts){.start = INT64_MAX};
    label_run *runs = basecast__allocate(&csv->host, count, sizeof *runs);
    if (runs == NULL) {
        return basecast__csv_no_memory(csv);
    }
    memset(runs, 0, (size_t)count * sizeof *runs);
    for (int64_t i = 0; i < rows->count && counts->others < counts->wraps + ENOUGH_OTHERS; i++) {
        const int64_t row = is_upward ? rows->count - 1 - i : i;
        const bc_written_date date = bc_as_written(rows->times[row]);
        const int series = has_ids ? rows->ids.codes[row] : by_year ? (int)date.year % YEARS : 0;
        counts->first_row = counts->wraps == 0 ? row : counts->first_row;
        count_step(counts, &runs[series], date, cycle);
    }
    basecast__release(&csv->host, runs);
    return true;
}

static bool unwrap_cycle(bc_csv *csv, wrap_cycle cycle) {
    bc_rows *rows = &csv->rows;
    wrap_counts counts;
    if (!count_wraps(csv, cycle, false, &counts) ||
        (counts.wraps <= counts.others && !count_wraps(csv, cycle, true, &counts))) {
        return false;
    }
    if (counts.wraps <= counts.others) {
        return true;
    }
    const bool is_day = cycle == CLOCK_OF_DAY;
    /* A written time of day can be 24:00, but no later. */
    if (counts.overrun >= counts.start || (is_day && counts.overrun > 0)) {
        return BC_REFUSE(csv,
                         "line %" PRId64 ": the times run past %s, but the %s stays the same; give "
                         "each time its calendar %s",
                         basecast__csv_line_of(rows, counts.first_row),
                         is_day ? "midnight" : "December", is_day ? "date" : "year",
                         is_day ? "date" : "year");
    }
    for (int64_t row = 0; row < rows->count; row++) {
        bc_time_value time = {rows->times[row]};
        if (is_day && time.date.clock == 0) {
            time.date.clock = BC_DAY;
        } else if (!is_day && part_in_cycle(time.date, cycle) < counts.start) {
            time.date.year++;
        }
        rows->times[row] = time.count;
    }
    if (is_day) {
        basecast__csv_note(csv, "00:00 comes last on its date, so it is read as 24:00");
    } else {
        basecast__csv_note(
            csv, "each year is taken to start in its %s %" PRId64 ", and to end in the next year",
            cycle == WEEKS_OF_YEAR ? "week" : "month", counts.start + 1);
    }
    return true;
}

bool basecast__csv_unwrap_times(bc_csv *csv) {
    const bc_roles *chosen = &csv->roles;
    const unsigned forms = csv->rows.forms;
    if (csv->rows.times == NULL || chosen->times.count + (chosen->across != NULL) < 2 ||
        (forms & (BC_TIME_INTEGER | BC_TIME_DECIMAL))) {
        return true;
    }
    const bool has_own_year =
        !(forms & BC_TIME_EITHER_ORDER) &&
        (!(forms & BC_TIME_HAS_DAY) || (forms & BC_TIME_WEEK) ||
         csv->layout.columns[*chosen->times.indices].heading == BC_HEADING_YEAR);
    return (!has_own_year ||
            unwrap_cycle(csv, forms & BC_TIME_WEEK ? WEEKS_OF_YEAR : MONTHS_OF_YEAR)) &&
           (!(forms & BC_TIME_HAS_CLOCK) || unwrap_cycle(csv, CLOCK_OF_DAY));
}
