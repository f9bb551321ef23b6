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

/* One pass that follows each series from the first row down, or from the last one up. */
typedef struct wrap_pass {
    bc_csv *csv;
    wrap_cycle cycle;
    bool is_upward;
    label_run *runs; /* [series] */
    int64_t run_count;
} wrap_pass;

/* With a column for each year and no ids, the years take turns as series do. */
enum { YEARS = 256 };

static void clear_runs(const wrap_pass *pass) {
    memset(pass->runs, 0, (size_t)pass->run_count * sizeof *pass->runs);
}

static int64_t row_of_step(const wrap_pass *pass, int64_t step) {
    return pass->is_upward ? pass->csv->rows.count - 1 - step : step;
}

static label_run *run_of_row(const wrap_pass *pass, int64_t row) {
    const bc_csv *csv = pass->csv;
    const int year = (int)bc_as_written(csv->rows.times[row]).year;
    return &pass->runs[csv->roles.ids.count > 0   ? csv->rows.ids.codes[row]
                       : csv->roles.heading_leads ? year % YEARS
                                                  : 0];
}

/* It stops once the rows are clearly ordinary. */
static wrap_counts count_wraps(const wrap_pass *pass) {
    enum { ENOUGH_OTHERS = 100 };
    const bc_rows *rows = &pass->csv->rows;
    wrap_counts counts = {.start = INT64_MAX};
    clear_runs(pass);
    for (int64_t i = 0; i < rows->count && counts.others < counts.wraps + ENOUGH_OTHERS; i++) {
        const int64_t row = row_of_step(pass, i);
        counts.first_row = counts.wraps == 0 ? row : counts.first_row;
        count_step(&counts, run_of_row(pass, row), bc_as_written(rows->times[row]), pass->cycle);
    }
    return counts;
}

static void move_midnights(bc_rows *rows) {
    for (int64_t row = 0; row < rows->count; row++) {
        bc_time_value time = {rows->times[row]};
        time.date.clock = time.date.clock == 0 ? BC_DAY : time.date.clock;
        rows->times[row] = time.count;
    }
}

/* Moves the months or weeks before `start` to the next year. False if some year runs through
 * `start`, as calendar years do. */
static bool move_early_parts(const wrap_pass *pass, int64_t start) {
    bc_rows *rows = &pass->csv->rows;
    clear_runs(pass);
    for (int64_t i = 0; i < rows->count; i++) {
        const int64_t row = row_of_step(pass, i);
        bc_time_value time = {rows->times[row]};
        const int64_t part = part_in_cycle(time.date, pass->cycle);
        const int64_t label = label_of_cycle(time.date, pass->cycle);
        label_run *run = run_of_row(pass, row);
        if (label != run->label) {
            *run = (label_run){.label = label, .first_part = part};
        }
        if (part >= start && run->first_part < start) {
            return false;
        }
        time.date.year += part < start;
        rows->times[row] = time.count;
    }
    return true;
}

/* ISO week 1 starts in December in some years. Beside a calendar year, it then comes after the
 * other weeks of that year, or is a series' only week in it. */
static void move_first_weeks(const wrap_pass *pass) {
    bc_rows *rows = &pass->csv->rows;
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        clear_runs(pass);
        for (int64_t i = 0; i < rows->count; i++) {
            const int64_t row = row_of_step(pass, is_reversed ? rows->count - 1 - i : i);
            bc_time_value time = {rows->times[row]};
            label_run *run = run_of_row(pass, row);
            const int64_t part = part_in_cycle(time.date, WEEKS_OF_YEAR);
            /* The label is the year of the nearest row so far that is not a week 1. */
            run->label = part > 0 ? (int64_t)time.date.year : run->label;
            time.date.year += part == 0 && run->label == (int64_t)time.date.year + is_reversed;
            rows->times[row] = time.count;
        }
    }
}

static bool unwrap_rows(wrap_pass *pass) {
    bc_csv *csv = pass->csv;
    wrap_counts counts = count_wraps(pass);
    if (counts.wraps <= counts.others) {
        pass->is_upward = true;
        counts = count_wraps(pass);
    }
    if (counts.wraps <= counts.others) {
        return true;
    }
    const bool is_day = pass->cycle == CLOCK_OF_DAY;
    const bool is_week_one = pass->cycle == WEEKS_OF_YEAR && counts.overrun == 0;
    /* A written time of day can be 24:00, but no later. */
    if (counts.overrun >= counts.start || (is_day && counts.overrun > 0) ||
        (!is_day && !is_week_one && !move_early_parts(pass, counts.start))) {
        return BC_REFUSE(csv,
                         "line %" PRId64 ": the times run past %s, but the %s stays the same; give "
                         "each time its calendar %s",
                         basecast__csv_line_of(&csv->rows, counts.first_row),
                         is_day ? "midnight" : "December", is_day ? "date" : "year",
                         is_day ? "date" : "year");
    }
    if (is_day) {
        move_midnights(&csv->rows);
        basecast__csv_note(csv, "00:00 comes last on its date, so it is read as 24:00");
    } else if (is_week_one) {
        move_first_weeks(pass);
        basecast__csv_note(csv, "a week 1 that comes last in its year is read as the next year's");
    } else {
        basecast__csv_note(
            csv, "each year is taken to start in its %s %" PRId64 ", and to end in the next year",
            pass->cycle == WEEKS_OF_YEAR ? "week" : "month", counts.start + 1);
    }
    return true;
}

static bool unwrap_cycle(bc_csv *csv, wrap_cycle cycle) {
    const int64_t count = csv->roles.ids.count > 0 ? csv->rows.ids.names.count : YEARS;
    wrap_pass pass = {csv, cycle, false, basecast__allocate(&csv->host, count, sizeof(label_run)),
                      count};
    const bool is_read = pass.runs != NULL ? unwrap_rows(&pass) : basecast__csv_no_memory(csv);
    basecast__release(&csv->host, pass.runs);
    return is_read;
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
