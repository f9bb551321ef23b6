/* Where each row of a backtest lies in its series: its point and its lead time. */
#include "base/limits.h"
#include "base/text.h"
#include "table/backtest.h"
#include "table/backtest_names.h"
#include "table/backtest_times.h"

typedef struct row_matcher {
    basecast_backtest *backtest;
    basecast_frame *frame;
    const bc_backtest_columns *columns;
    bc_backtest_rows *rows;
    bc_row_times times, cutoffs;
    basecast_error *error;
} row_matcher;

/* The last point at or before a tick. Far times stay far, and do not overflow. */
static inline __attribute__((always_inline)) int64_t
point_at_tick(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick, bool *is_exact) {
    int64_t apart = 0;
    if (__builtin_sub_overflow(tick, anchor->start, &apart)) {
        apart = tick > 0 ? INT64_MAX : -INT64_MAX;
    }
    const int64_t point = calendar->step == 1 ? apart : bc_floor_divide(apart, calendar->step);
    *is_exact = point * (uint64_t)calendar->step == (uint64_t)apart;
    return bc_max(bc_min(point, INT64_MAX / 4), -INT64_MAX / 4);
}

static basecast_status refuse_far_lead(const row_matcher *matcher, int64_t row) {
    return BC_FAIL(matcher->error, BASECAST_OVER_LIMIT,
                   "%s of the backtest looks further ahead than the limit of %d steps",
                   basecast__cite(matcher->frame, row).text, BC_MAX_HORIZON);
}

/* A number, or one after a word for a lead time, as in "Lag 1" and "t+1"; else NaN. */
static double lead_in_text(const bc_frame_column *column, int64_t row) {
    bc_phrase buffer;
    const bc_cell cell = basecast__column_text(column, row, &buffer);
    double lead = NAN;
    if (cell.at == NULL) {
        return NAN;
    }
    bc_cell text = bc_trimmed(cell);
    const bc_cell word = basecast__before_number(text);
    if (bc_name_is_listed(word, BC_LEAD_NAMES " t+") && word.end[-1] != '-') {
        text.at = word.end;
    }
    return basecast__text_number((bc_text){text.at, text.end - text.at}, &lead) ? lead : NAN;
}

static basecast_status read_leads(row_matcher *matcher) {
    const basecast_backtest *backtest = matcher->backtest;
    bc_frame_column *column = NULL;
    BC_TRY(basecast__frame_column(matcher->frame, matcher->columns->lead->name, &column,
                                  matcher->error));
    const int least = backtest->options.leads == BASECAST_LEADS_FROM_ONE;
    const bool is_text = bc_is_text_type(column->type);
    double block[BC_ROW_BLOCK];
    for (int64_t row = 0; row < matcher->frame->row_count; row++) {
        if (row % BC_ROW_BLOCK == 0 && !is_text) {
            BC_TRY(basecast__backtest_read(backtest, matcher->frame, column, row, block,
                                           matcher->error));
        }
        const double lead = is_text ? lead_in_text(column, row) : block[row % BC_ROW_BLOCK];
        if (!(lead >= least) || lead != floor(lead)) {
            return BC_INVALID(matcher->error,
                              "%s of \"%.60s\" must be a whole number of steps, from %d",
                              basecast__cite(matcher->frame, row).text, column->name, least);
        }
        if (lead >= BC_MAX_HORIZON) {
            return refuse_far_lead(matcher, row);
        }
        matcher->rows->leads[row] = (int32_t)lead;
        matcher->backtest->info.min_lead = lead == 0 ? 0 : matcher->backtest->info.min_lead;
    }
    return BASECAST_OK;
}

/* Finds the point of a row, and its lead from its cutoff. A closed time lies past the end. */
static basecast_status place_row(row_matcher *matcher, int64_t row, int64_t *point, int64_t *lead) {
    const basecast_backtest *backtest = matcher->backtest;
    const bc_calendar *calendar = &backtest->history->calendar;
    const int32_t series = matcher->rows->series[row];
    const bc_anchor *anchor = &backtest->history->anchors[series];
    const bc_grid_time *target = bc_grid_time_of(&matcher->times, anchor, row);
    if (!target->is_open) {
        *point = INT64_MAX;
        return BASECAST_OK;
    }
    bool is_exact = false;
    *point = point_at_tick(calendar, anchor, target->tick, &is_exact);
    if (!is_exact) {
        return BC_FAIL(matcher->error, BASECAST_IRREGULAR_TIMES,
                       "%s of the backtest falls between the history's times, which are %.40s: it "
                       "follows %s",
                       basecast__cite(matcher->frame, row).text, backtest->history->info.calendar,
                       basecast__backtest_place(backtest, series, *point).text);
    }
    if (matcher->columns->cutoff == NULL) {
        return BASECAST_OK;
    }
    /* The model had seen the last point whose time is at or before the cutoff. But if the backtest
     * labels its times earlier than the history, as by the first and not the last of the month, its
     * cutoffs are such labels too. */
    const bc_grid_time *cutoff = bc_grid_time_of(&matcher->cutoffs, anchor, row);
    const bool is_unseen = !cutoff->is_open || (cutoff->is_early && !target->is_early);
    *lead = *point - point_at_tick(calendar, anchor, cutoff->tick - is_unseen, &is_exact);
    if (*lead < 0) {
        return BC_INVALID(matcher->error,
                          "%s of the backtest forecasts %s, which is not after its cutoff; a "
                          "cutoff is the last time that the model had seen",
                          basecast__cite(matcher->frame, row).text,
                          basecast__backtest_place(backtest, series, *point).text);
    }
    return *lead <= BC_MAX_HORIZON ? BASECAST_OK : refuse_far_lead(matcher, row);
}

/* Places the rows, leaves out those with no actual, and finds the range of the others' leads. */
static basecast_status place_all_rows(row_matcher *matcher) {
    basecast_backtest *backtest = matcher->backtest;
    basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    const bc_backtest_rows rows = *matcher->rows;
    int64_t example = 0;
    for (int64_t row = 0; row < rows.count; row++) {
        if (rows.series[row] < 0) {
            continue;
        }
        int64_t point = 0;
        int64_t lead = matcher->columns->cutoff == NULL ? rows.leads[row] : 0;
        BC_TRY(place_row(matcher, row, &point, &lead));
        backtest->furthest_lead = bc_max(backtest->furthest_lead, lead);
        const int64_t *offsets = panel->offsets + rows.series[row];
        if (point < 0) {
            info->too_early_count++;
            rows.series[row] = -1;
        } else if (point >= offsets[1] - offsets[0] || isnan(panel->values[offsets[0] + point])) {
            example = info->no_actual_count++ == 0 ? row : example;
            rows.series[row] = -1;
        } else {
            info->min_lead = bc_min(info->min_lead, lead);
            info->max_lead = bc_max(info->max_lead, lead);
            rows.places[row] = (int32_t)point;
            rows.leads[row] = (int32_t)lead;
        }
    }
    if (info->no_actual_count > 0) {
        basecast__backtest_note(
            backtest,
            "left out %" PRId64 " of the backtest's rows, such as %s, for times at which the "
            "history has no value\n",
            info->no_actual_count, basecast__cite(matcher->frame, example).text);
    }
    return BASECAST_OK;
}

/* Sets the horizon and the gap, and returns what turns the rows' leads into steps ahead. */
static int32_t resolve_leads(row_matcher *matcher) {
    basecast_backtest *backtest = matcher->backtest;
    const basecast_backtest_options *options = &backtest->options;
    basecast_backtest_info *info = &backtest->info;
    const bc_frame_column *column = matcher->columns->lead;
    if (options->max_lead > 0) {
        info->min_lead = bc_min(info->min_lead, options->min_lead);
        info->max_lead = bc_max(info->max_lead, options->max_lead);
    }
    const bool is_found = options->leads == BASECAST_LEADS_FIND;
    const int32_t shift = column == NULL || is_found ? info->min_lead == 0
                                                     : options->leads == BASECAST_LEADS_FROM_ZERO;
    const bool has_leads = info->min_lead <= info->max_lead;
    info->gap = has_leads ? bc_max(info->min_lead + shift - 1, 0) : 0;
    info->horizon = has_leads ? bc_max(info->max_lead + shift - info->gap, 1) : 1;
    backtest->furthest_lead += shift;
    if (column == NULL && shift == 1) {
        basecast__backtest_note(backtest,
                                "each run starts at its \"%.60s\", so that is taken as the first "
                                "time that the model had not seen\n",
                                matcher->columns->cutoff->name);
    } else if (is_found && shift == 1) {
        basecast__backtest_note(backtest, "\"%.60s\" has a 0, so 0 is taken as one step ahead\n",
                                column->name);
    } else if (column != NULL && is_found) {
        basecast__backtest_note(backtest,
                                "\"%.60s\" 1 is taken as one step ahead; if 0 would be, give %s\n",
                                column->name, basecast__backtest_words(backtest)->from_zero);
    }
    return shift;
}

static basecast_status match_all(row_matcher *matcher) {
    basecast_backtest *backtest = matcher->backtest;
    const bc_backtest_columns *columns = matcher->columns;
    const basecast_table_info *panel = &backtest->history->info;
    bc_backtest_rows *rows = matcher->rows;
    basecast_frame *frame = matcher->frame;
    BC_TRY(basecast__row_times_read(backtest->history, frame, columns->time, BASECAST_DATES_FIND,
                                    &matcher->times, matcher->error));
    if (columns->cutoff != NULL) {
        BC_TRY(basecast__row_times_read(backtest->history, frame, columns->cutoff,
                                        matcher->times.list.notation.order, &matcher->cutoffs,
                                        matcher->error));
    }
    /* A row's times are read before its place and lead are written over their codes. */
    rows->places = basecast__reuse_codes(frame, columns->time);
    rows->leads = basecast__reuse_codes(frame, columns->cutoff);
    BC_TRY(rows->places != NULL && rows->leads != NULL ? BASECAST_OK
                                                       : BC_NO_MEMORY(matcher->error));
    BC_TRY(columns->cutoff == NULL ? read_leads(matcher) : BASECAST_OK);
    BC_TRY(place_all_rows(matcher));
    const int32_t shift = resolve_leads(matcher);
    backtest->lead_shift = shift;
    BC_TRY(basecast__backtest_count_rows(backtest, rows, matcher->error));
    int64_t *firsts = BC_ARRAY(&matcher->frame->arena, int64_t, panel->series_count + 1);
    if (firsts == NULL) {
        return BC_NO_MEMORY(matcher->error);
    }
    int64_t longest = 0;
    for (int64_t series = 0; series < panel->series_count; series++) {
        firsts[series] = bc_first_observed(panel, series);
        longest = bc_max(longest, panel->offsets[series + 1] - panel->offsets[series]);
    }
    if (columns->lead != NULL && backtest->info.max_lead > longest && !backtest->options.is_part &&
        !bc_name_is_listed(bc_cell_of(columns->lead->name), BC_LEAD_NAMES)) {
        return BC_INVALID(matcher->error,
                          "\"%.60s\" cannot be lead times: it reaches %" PRId64
                          ", more steps than the history has",
                          columns->lead->name, backtest->info.max_lead);
    }
    for (int64_t row = 0; row < rows->count; row++) {
        const int32_t series = rows->series[row];
        const int64_t seen = series >= 0 ? rows->places[row] - (rows->leads[row] += shift) : 0;
        const bool is_early = series >= 0 && seen < firsts[series];
        backtest->info.too_early_count += is_early;
        rows->places[row] = series < 0 || is_early ? -1 : (int32_t)(panel->offsets[series] + seen);
    }
    return BASECAST_OK;
}

basecast_status basecast__backtest_match_rows(basecast_backtest *backtest, basecast_frame *frame,
                                              const bc_backtest_columns *columns,
                                              bc_backtest_rows *rows, basecast_error *error) {
    row_matcher matcher = {backtest, frame, columns, rows, .error = error};
    const basecast_status status = match_all(&matcher);
    basecast__times_free(&matcher.times.list);
    basecast__times_free(&matcher.cutoffs.list);
    basecast__release(&frame->host, rows->series);
    rows->series = NULL;
    return status;
}
