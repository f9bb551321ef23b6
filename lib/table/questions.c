/* What is wrong with a table's times, or what only the user can say about them, in words. */
#include "table/place.h"
#include "table/wording.h"

int64_t basecast__series_at_slot(const int64_t *offsets, int64_t series_count, int64_t slot) {
    int64_t low = 0;
    for (int64_t high = series_count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(offsets[middle] <= slot ? &low : &high) = middle;
    }
    return low;
}

/* A row or two that lie over 80 years from all the others, and far more than those lie apart. */
basecast_status basecast__check_lone_year(const bc_time_list *times, const bc_evidence *facts,
                                          basecast_error *error) {
    const bool are_years = (facts->notation.forms & BC_TIME_INTEGER) != 0;
    const double year = are_years ? 1 : 365.25 * BC_DAY;
    if (times->count < 5 || (facts->notation.forms & BC_TIME_DURATION) ||
        (are_years && facts->last < 1500) ||
        (double)facts->last - (double)facts->first < 80 * year) {
        return BASECAST_OK;
    }
    for (int side = 0; side < 2; side++) {
        const double end = (double)(side == 0 ? facts->first : facts->last) / year;
        double low = INFINITY;
        double high = -INFINITY;
        int64_t lone_count = 0;
        int64_t lone_row = 0;
        for (int64_t row = 0; row < times->count && lone_count <= 2; row++) {
            const double at = (double)times->values[row] / year;
            if (fabs(at - end) < 80) {
                lone_row = lone_count++ == 0 ? row : lone_row;
            } else {
                low = at < low ? at : low;
                high = at > high ? at : high;
            }
        }
        const double gap = side == 0 ? low - end : end - high;
        if (lone_count <= 2 && gap * (double)(times->count - 1) > 20 * (high - low) &&
            (!are_years || (low >= 1500 && high <= 2200))) {
            const int64_t time = times->values[lone_row];
            return BC_FAIL(error, BASECAST_IRREGULAR_TIMES,
                           "%s: the year %" PRId64 " is %" PRId64
                           " years from all the others, so it looks like a typo",
                           basecast__cite(times->frame, lone_row).text,
                           are_years ? time : basecast__date_of(bc_floor_divide(time, BC_DAY)).year,
                           (int64_t)fmin(gap, 1e18));
        }
    }
    return BASECAST_OK;
}

/* The grid's two rows in words, and the time of each. `series` is theirs. */
typedef struct row_pair {
    bc_phrase rows, first, second, series;
} row_pair;

static row_pair cite_pair(const bc_placement *state, int64_t series) {
    const basecast_table *table = state->table;
    const int64_t first = bc_min(state->grid.row, state->grid.other_row);
    const int64_t second = bc_max(state->grid.row, state->grid.other_row);
    bc_anchor anchors[] = {state->anchors[series], state->anchors[series]};
    if (state->times->offsets != NULL && table->calendar.unit < BC_IN_DAYS) {
        anchors[0].offset = state->times->offsets[first];
        anchors[1].offset = state->times->offsets[second];
    }
    return (row_pair){
        basecast__phrase("%s and %s", basecast__cite(table->frame, first).text,
                         basecast__cite(table->frame, second).text),
        basecast__tick_text(&table->calendar, &anchors[0], state->times->values[first]),
        basecast__tick_text(&table->calendar, &anchors[1], state->times->values[second]),
        table->id_columns != NULL
            ? basecast__phrase(" of \"%.30s\"", basecast_table_series_name(table, series))
            : (bc_phrase){""}};
}

/* Clocks go back between 23:00 on a Saturday and 04:00 on the Sunday. */
static bool may_be_clock_change(const bc_placement *state, int64_t series) {
    const bc_calendar *calendar = &state->table->calendar;
    int64_t time = 0;
    return (calendar->unit == BC_IN_MICROSECONDS || calendar->unit == BC_IN_OPEN_HOURS) &&
           (calendar->evidence.notation.forms & BC_TIME_DATE) && !calendar->is_utc &&
           basecast__time_of(calendar, &state->anchors[series],
                             state->times->values[state->grid.row], &time) &&
           bc_floor_modulo(time + 4 * BC_DAY + BC_HOUR, 7 * BC_DAY) < 5 * BC_HOUR;
}

basecast_status basecast__refuse_placement(const bc_placement *state, basecast_status status) {
    const bc_wording *wording = basecast__wording(&state->table->options);
    if (status == BASECAST_NO_MEMORY || state->grid.other_row < 0) {
        return status;
    }
    /* The row at fault has no slot yet, so its series is still there. */
    const int64_t series = bc_series_at(state->times, state->grid.row);
    const row_pair pair = cite_pair(state, series);
    if (status == BASECAST_REPEATED_TIME && may_be_clock_change(state, series)) {
        return BC_FAIL(state->error, status,
                       "%s have the same time, %s%s, as when the clocks go back; give %s, or add "
                       "UTC offsets to the times",
                       pair.rows.text, pair.first.text, pair.series.text, wording->repeats);
    }
    if (status == BASECAST_REPEATED_TIME) {
        return BC_FAIL(state->error, status,
                       "%s have the same time, %s%s; give %s, or tell the series apart with %s",
                       pair.rows.text, pair.first.text, pair.series.text, wording->repeats,
                       wording->ids);
    }
    if (status == BASECAST_IRREGULAR_TIMES) {
        return BC_FAIL(state->error, status, "%s (%s and %s) are no whole number of steps apart",
                       pair.rows.text, pair.first.text, pair.second.text);
    }
    const bool may_be_sparse = state->table->options.absent == BASECAST_ABSENT_ASK &&
                               state->table->calendar.unit >= BC_IN_DAYS;
    return BC_FAIL(state->error, status,
                   "the absent times are over the limit, most of all between %s (%s and %s); %s%s",
                   pair.rows.text, pair.first.text, pair.second.text,
                   may_be_sparse              ? "if the rows are that sparse, give "
                   : state->gaps.is_ascending ? "mend the times, or give "
                                              : "mend the times",
                   may_be_sparse              ? wording->absent
                   : state->gaps.is_ascending ? wording->row_order
                                              : "");
}

/* Any times lie on some fine grid. Where under half of the neighbours are one step apart, either a
 * stray time made the step too small, or the rows are sparse, which only the user can say. */
static basecast_status check_regular_times(const bc_placement *state) {
    const bc_gaps gaps = state->gaps;
    const basecast_table *table = state->table;
    const bc_calendar *calendar = &table->calendar;
    const bool has_stray = gaps.usual_pairs >= 3 && 5 * gaps.usual_pairs >= 3 * gaps.pairs;
    const bool is_surely_stray = gaps.usual_pairs >= 10 && 8 * gaps.usual_pairs >= 7 * gaps.pairs &&
                                 table->options.calendar == NULL;
    if (2 * gaps.close_pairs >= gaps.pairs ||
        (table->options.absent != BASECAST_ABSENT_ASK && !is_surely_stray)) {
        return BASECAST_OK;
    }
    const bc_wording *wording = basecast__wording(&table->options);
    const bool may_be_sparse =
        !has_stray && (calendar->unit != BC_IN_MICROSECONDS || calendar->step % BC_MINUTE == 0);
    const bool may_ignore =
        state->gaps.is_ascending && (state->series_count == 1 || !may_be_sparse);
    const row_pair pair =
        cite_pair(state, basecast__series_at_slot(state->grid.offsets, state->series_count,
                                                  state->slots[state->grid.row]));
    const bc_phrase ignore = basecast__phrase(", or %s", wording->row_order);
    return BC_FAIL(state->error, BASECAST_IRREGULAR_TIMES,
                   "the times are %s: %s (%s and %s) are closer than most; %s%s%s",
                   may_be_sparse ? "sparse or irregular" : "irregular", pair.rows.text,
                   pair.first.text, pair.second.text,
                   may_be_sparse ? "for times with no row give "
                   : may_ignore  ? "mend them, or give "
                                 : "mend them",
                   may_be_sparse ? wording->absent
                   : may_ignore  ? wording->row_order
                                 : "",
                   may_be_sparse && may_ignore ? ignore.text : "");
}

/* An export of sales has no row for a time without any, so it has many gaps and next to no zero. */
static basecast_status check_absent_times(const bc_placement *state, bc_gap_counts gaps) {
    const basecast_table *table = state->table;
    const int64_t absent = gaps.absent;
    if (table->options.absent != BASECAST_ABSENT_ASK || gaps.holes < 3 ||
        20 * gaps.holes < gaps.pairs || 10 * absent < gaps.points) {
        return BASECAST_OK;
    }
    const bc_evidence *whole = &table->calendar.evidence;
    int64_t zeros = whole->zeros;
    if (table->options.calendar == NULL) {
        BC_TRY(basecast__values_count_zeros(table, &zeros, state->error));
    }
    const int64_t rows = whole->gaps.points > 0 ? whole->rows : state->times->count;
    if (10 * (double)zeros / (double)whole->rows >= (double)absent / (double)rows) {
        return BASECAST_OK;
    }
    return BC_FAIL(state->error, BASECAST_IRREGULAR_TIMES,
                   "%" PRId64 " of %" PRId64 " times have no row, and %s value is zero, as in an "
                   "export of sales; say what they stand for with %s",
                   absent, gaps.points, zeros == 0 ? "no" : "hardly a",
                   basecast__wording(&table->options)->absent);
}

basecast_status basecast__check_gaps(const bc_placement *state) {
    const bc_gaps gaps = state->gaps;
    bc_gap_counts whole = state->table->calendar.evidence.gaps;
    if (whole.points == 0) {
        whole = (bc_gap_counts){state->grid.offsets[state->series_count], state->grid.absent,
                                gaps.pairs, gaps.pairs - gaps.close_pairs};
    }
    /* Many days with gaps of all sizes are sparse, and no pair of them is at fault. */
    if (gaps.pairs >= 100 && 2 * gaps.usual_pairs < gaps.pairs &&
        state->table->calendar.unit >= BC_IN_DAYS) {
        BC_TRY(check_absent_times(state, whole));
    }
    BC_TRY(2 * whole.holes > whole.pairs ? check_regular_times(state) : BASECAST_OK);
    return check_absent_times(state, whole);
}
