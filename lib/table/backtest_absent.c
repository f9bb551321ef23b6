/* The rows that a backtest's plan would have had, but that were left out. */
#include "table/backtest.h"

/* A lead time, weekday or hour is one that the backtest covers if it has at least one row for this
 * many of the busiest. The 25th hour of a day is not, for example. */
enum { MAX_COVERED_RATIO = 8, HOURS = 24 };

/* Where each kind of count starts in `row_counts`. */
enum { HOUR_COUNTS = 0, WEEKDAY_COUNTS = HOURS, LEAD_COUNTS = BASECAST_ROW_COUNTS - 1 };

/* The rows of one series. */
typedef struct series_rows {
    int64_t first, last; /* the points that they forecast */
    int64_t horizon;     /* its own, if most of its runs end there; else the backtest's */
    int64_t first_step;  /* its own, if most of its runs start there; else 0 */
    bool ends_in_phase;  /* its runs all end at one point of the season, or with the series */
    bool are_end_to_end; /* half or more end just where the next starts, as monthly runs do */
} series_rows;

/* A point's tick, moved to the local clock if the calendar follows UTC. */
static inline __attribute__((always_inline)) int64_t local_tick(const basecast_table *history,
                                                                int64_t series, int64_t point) {
    const bc_anchor *anchor = &history->anchors[series];
    const int offset = history->calendar.is_utc ? bc_offset_at(anchor, (uint64_t)point) : 0;
    return anchor->start + point * history->calendar.step + offset * BC_QUARTER_HOUR;
}

/* One more than the last step of a run that has a row. */
static int64_t run_length(const basecast_backtest_info *info, int64_t run) {
    int64_t length = info->horizon;
    while (length > 0 && !info->is_scored[run * info->horizon + length - 1]) {
        length--;
    }
    return length;
}

/* Whether a run ends just where the next starts. `end` is past the last run of its series. */
static bool meets_next(const basecast_backtest_info *info, int64_t run, int64_t end,
                       int64_t length) {
    return run + 1 < end && info->origins[run + 1] - info->origins[run] == length;
}

static series_rows rows_of_series(const basecast_backtest *backtest, int64_t series) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table *history = backtest->history;
    const int64_t point_count = history->info.offsets[series + 1] - history->info.offsets[series];
    const int64_t season = history->calendar.step * history->calendar.period;
    const int64_t *own = info->origin_offsets + series;
    series_rows rows = {INT64_MAX, 0, 0, INT64_MAX, true, false};
    int64_t end_to_end_count = 0;
    int64_t first_end = 0;
    int64_t longest_count = 0;
    int64_t nearest_count = 0;
    int64_t uncut_count = 0; /* runs that end before the series does */
    for (int64_t run = own[0]; run < own[1]; run++) {
        const uint8_t *has_row = info->is_scored + run * info->horizon;
        const int64_t start = info->origins[run] + info->gap;
        const int64_t length = run_length(info, run);
        const int64_t step = (const uint8_t *)memchr(has_row, 1, (size_t)length) - has_row;
        rows.first = bc_min(rows.first, start + step);
        nearest_count = step < rows.first_step ? 1 : nearest_count + (step == rows.first_step);
        rows.first_step = bc_min(rows.first_step, step);
        rows.last = bc_max(rows.last, start + length - 1);
        longest_count = length > rows.horizon ? 1 : longest_count + (length == rows.horizon);
        rows.horizon = bc_max(rows.horizon, length);
        end_to_end_count += meets_next(info, run, own[1], length);
        if (start + length < point_count) {
            const int64_t end =
                history->calendar.period > 1 ? local_tick(history, series, start + length) : 0;
            first_end = uncut_count++ == 0 ? end : first_end;
            rows.ends_in_phase &= (end - first_end) % season == 0;
        }
    }
    rows.are_end_to_end = 2 * end_to_end_count >= own[1] - own[0];
    if (own[1] - own[0] < 2 || 2 * longest_count <= uncut_count) {
        rows.horizon = info->horizon;
    }
    if (own[1] - own[0] < 2 || 2 * nearest_count <= own[1] - own[0]) {
        rows.first_step = 0;
    }
    return rows;
}

/* The length of a run that has a row for each actual up to its last; otherwise -1. */
static int64_t unbroken_length(const basecast_backtest_info *info, const double *values,
                               int64_t run, int64_t first_step) {
    const int64_t length = run_length(info, run);
    for (int64_t step = first_step; step < length; step++) {
        if (!info->is_scored[run * info->horizon + step] &&
            !isnan(values[info->origins[run] + info->gap + step])) {
            return -1;
        }
    }
    return length;
}

static int month_at(const basecast_table *history, int64_t series, int64_t point) {
    int64_t time = 0;
    (void)basecast__time_of(&history->calendar, &(bc_anchor){0}, local_tick(history, series, point),
                            &time);
    return basecast__date_of(bc_floor_divide(time, BC_DAY)).month;
}

/* Whether a run and the next are unbroken, and end at one lead time, as before the horizon was
 * raised, or together at the end of a season or a month. Runs that are cut off before the same bad
 * day also end together, but at any time. */
static bool end_alike(const basecast_backtest *backtest, int64_t series, int64_t run,
                      const series_rows *rows) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table *history = backtest->history;
    const double *values = history->info.values + history->info.offsets[series];
    const int64_t length = unbroken_length(info, values, run, rows->first_step);
    const int64_t next_length = unbroken_length(info, values, run + 1, rows->first_step);
    const int64_t end = info->origins[run] + info->gap + length;
    if (length <= 0 || next_length <= 0 ||
        end != info->origins[run + 1] + info->gap + next_length) {
        return length > 0 && length == next_length;
    }
    const bc_tick_unit unit = history->calendar.unit;
    return (rows->ends_in_phase && rows->horizon - next_length < history->calendar.period) ||
           (unit > BC_IN_INTEGERS && unit <= BC_IN_52_WEEKS &&
            month_at(history, series, end - 1) != month_at(history, series, end));
}

static bool has_weekdays(const bc_calendar *calendar) {
    return calendar->unit > BC_IN_INTEGERS && calendar->unit <= BC_IN_OPEN_DAYS;
}

/* From Monday at midnight. A calendar of days has only their midnights. */
static int64_t hour_of_week(const bc_calendar *calendar, int64_t local) {
    int64_t time = 0;
    (void)basecast__time_of(calendar, &(bc_anchor){0}, local, &time);
    return bc_floor_modulo(bc_floor_divide(time, BC_HOUR) + 3 * HOURS, 7 * HOURS);
}

/* The rows so far at one tick. Many rows share few ticks, so each hour is worked out once for all
 * of them. */
typedef struct tick_rows {
    int64_t tick, count;
} tick_rows;

static void count_hour(const bc_calendar *calendar, tick_rows rows, int64_t *counts) {
    const int64_t hour =
        has_weekdays(calendar) && rows.count > 0 ? hour_of_week(calendar, rows.tick) : 0;
    counts[HOUR_COUNTS + hour % HOURS] += rows.count;
    counts[WEEKDAY_COUNTS + hour / HOURS] += rows.count;
}

static void count_own_rows(const basecast_table *history, const bc_backtest_rows *rows,
                           int64_t *counts) {
    enum { BITS = 10 };
    const bc_calendar *calendar = &history->calendar;
    const bool needs_ticks = has_weekdays(calendar);
    tick_rows ticks[1 << BITS] = {{0}};
    for (int64_t row = 0; row < rows->count; row++) {
        if (rows->series[row] >= 0) {
            const int64_t tick =
                needs_ticks ? local_tick(history, rows->series[row], rows->places[row]) : 0;
            tick_rows *own = &ticks[bc_spread_bits((uint64_t)tick) >> (64 - BITS)];
            if (own->tick != tick) {
                count_hour(calendar, *own, counts);
                *own = (tick_rows){tick, 0};
            }
            own->count++;
            counts[LEAD_COUNTS + rows->leads[row]]++;
        }
    }
    for (int i = 0; i < BC_COUNT(ticks); i++) {
        count_hour(calendar, ticks[i], counts);
    }
}

static void clear_rare(int64_t *counts, int64_t length) {
    int64_t most = 0;
    for (int64_t i = 0; i < length; i++) {
        most = bc_max(most, counts[i]);
    }
    for (int64_t i = 0; i < length; i++) {
        counts[i] = counts[i] < bc_ceil_div(most, MAX_COVERED_RATIO) ? 0 : counts[i];
    }
}

basecast_status basecast__backtest_count_rows(basecast_backtest *backtest,
                                              const bc_backtest_rows *rows, basecast_error *error) {
    const int64_t length = BASECAST_ROW_COUNTS + backtest->info.max_lead;
    int64_t *counts = BC_ARRAY(&backtest->arena, int64_t, 2 * length);
    if (counts == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(counts, 0, (size_t)length * sizeof *counts);
    const basecast_backtest_options *options = &backtest->options;
    if (options->row_counts != NULL) {
        memcpy(counts, options->row_counts,
               (size_t)(BASECAST_ROW_COUNTS + options->max_lead) * sizeof *counts);
    } else {
        count_own_rows(backtest->history, rows, counts);
    }
    int64_t *covered = memcpy(counts + length, counts, (size_t)length * sizeof *counts);
    clear_rare(covered + HOUR_COUNTS, HOURS);
    clear_rare(covered + WEEKDAY_COUNTS, 7);
    clear_rare(covered + LEAD_COUNTS, length - LEAD_COUNTS);
    backtest->info.row_counts = counts;
    backtest->covered = covered;
    return BASECAST_OK;
}

static bool is_covered_time(const basecast_backtest *backtest, int64_t series, int64_t point) {
    const int64_t *covered = backtest->covered;
    const bc_calendar *calendar = &backtest->history->calendar;
    const int64_t hour = has_weekdays(calendar)
                             ? hour_of_week(calendar, local_tick(backtest->history, series, point))
                             : 0;
    return covered[WEEKDAY_COUNTS + hour / HOURS] > 0 && covered[HOUR_COUNTS + hour % HOURS] > 0;
}

basecast_status basecast__backtest_score_absent(basecast_backtest *backtest, bool has_cutoffs,
                                                basecast_error *error) {
    basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;

    bc_phrase example = {""};
    const int64_t row_count = info->scored_count;
    for (int64_t series = 0, run = 0; series < panel->series_count; series++) {
        const series_rows rows = rows_of_series(backtest, series);
        const int64_t end = info->origin_offsets[series + 1];
        const double *values = panel->values + panel->offsets[series];
        bool ends_like_previous = false;
        for (; run < end; run++) {
            uint8_t *is_scored = (uint8_t *)info->is_scored + run * info->horizon;
            const int64_t start = info->origins[run] + info->gap;
            const int64_t length = run_length(info, run);
            const bool ends_like_next = run + 1 < end && end_alike(backtest, series, run, &rows);
            const bool is_whole = ends_like_previous || ends_like_next ||
                                  (rows.are_end_to_end && meets_next(info, run, end, length));
            ends_like_previous = ends_like_next;
            for (int64_t step = 0; step < (is_whole ? length : rows.horizon); step++) {
                const int64_t point = start + step;
                if (is_scored[step] || point < rows.first || point > rows.last ||
                    isnan(values[point])) {
                    continue;
                }
                if (step == 0 && has_cutoffs && info->min_lead == 0) {
                    return BC_INVALID(error,
                                      "some runs start at their cutoff, but not that of %s; make "
                                      "each cutoff the last time seen",
                                      basecast__backtest_place(backtest, series, point).text);
                }
                is_scored[step] =
                    step >= rows.first_step &&
                    backtest->covered[LEAD_COUNTS + info->gap + step + 1 - backtest->lead_shift] >
                        0 &&
                    is_covered_time(backtest, series, point);
                if (is_scored[step] && info->scored_count++ == row_count) {
                    example = basecast__backtest_place(backtest, series, point);
                }
            }
        }
    }
    if (info->scored_count > row_count) {
        basecast__backtest_note(backtest,
                                "the runs lack %" PRId64
                                " of their rows, such as %s; they count as blank forecasts\n",
                                info->scored_count - row_count, example.text);
    }
    return BASECAST_OK;
}

/* Whether the same time of the last few seasons had no sale either, as when a shop is closed. */
static bool is_usual_zero(const double *values, int64_t point, int64_t period) {
    enum { SEASONS = 8 };
    int seasons = 1;
    while (seasons <= SEASONS && seasons * period <= point &&
           values[point - seasons * period] == 0) {
        seasons++;
    }
    return seasons > 1 && (seasons > SEASONS || seasons * period > point);
}

/* A join to an export of sales removes whole runs of one step, so that no run lacks a row. It shows
 * in the zeros that lie scattered among the scored times, and are hardly ever scored themselves. */
basecast_status basecast__backtest_check_zeros(const basecast_backtest *backtest,
                                               basecast_error *error) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    if (info->horizon > 1) {
        return BASECAST_OK;
    }
    int64_t scored_zeros = 0, points = 0, zeros = 0, first_zeros = 0;
    for (int64_t series = 0; series < panel->series_count && 20 * scored_zeros < info->scored_count;
         series++) {
        const double *values = panel->values + panel->offsets[series];
        int64_t first = INT64_MAX, last = 0;
        for (int64_t run = info->origin_offsets[series]; run < info->origin_offsets[series + 1];
             run++) {
            last = info->origins[run] + info->gap;
            first = bc_min(first, last);
            scored_zeros += values[last] == 0;
        }
        for (int64_t point = first; point <= last; point++, points++) {
            const bool is_zero = values[point] == 0 && is_covered_time(backtest, series, point);
            zeros += is_zero;
            first_zeros +=
                is_zero && values[point - 1] != 0 && !is_usual_zero(values, point, panel->period);
        }
    }
    const double expected = (double)info->scored_count * (double)zeros / (double)points;
    if (!(expected >= 20 && expected > 20 * (double)scored_zeros) || 10 * zeros < points ||
        20 * first_zeros < info->scored_count) {
        return BASECAST_OK;
    }
    return BC_INVALID(
        error, "the backtest leaves out the times whose actual is zero, as after a join to sales; "
               "add their forecasts or, if they do not count, make them missing in the history");
}
