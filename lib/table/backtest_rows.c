/* Where each row of a backtest lies in the history: its series, its point and its lead time. */
#include "base/limits.h"
#include "base/text.h"
#include "table/backtest.h"
#include "table/backtest_names.h"
#include "table/wording.h"

typedef struct row_matcher {
    basecast_backtest *backtest;
    basecast_frame *frame;
    const bc_backtest_columns *columns;
    bc_backtest_row *rows;
    bc_ids ids;
    bc_name_set joined; /* the history's series by their names, if its ids are not the backtest's */
    bc_time_list times, cutoffs;
    basecast_error *error;
} row_matcher;

/* Adds a series of the history to `joined`, by the ids that the backtest has. */
static basecast_status join_by_some_ids(row_matcher *matcher, int64_t series) {
    const basecast_table *history = matcher->backtest->history;
    const uint64_t lacking = matcher->columns->lacking_ids;
    char key[BC_MAX_KEY_BYTES + 1];
    char *end = key;
    const char *at = bc_name_in_set(&history->ids.keys, series);
    for (uint64_t rest = lacking; at < bc_name_in_set(&history->ids.keys, series + 1); at++) {
        *end = (char)(*at != '\0' ? *at : BC_ID_SEPARATOR);
        end += !(rest & 1);
        rest >>= *at == BC_ID_SEPARATOR;
    }
    const int32_t number = basecast__names_add(&matcher->joined, (bc_cell){key, end - (end > key)});
    if (number < 0) {
        return BC_NO_MEMORY(matcher->error);
    }
    return number == series
               ? BASECAST_OK
               : BC_FAIL(matcher->error, BASECAST_UNKNOWN_NAME,
                         "the backtest has no column \"%.40s\" to tell \"%.40s\" from \"%.40s\"; "
                         "add it, or name the columns of a series with %s",
                         history->id_columns[__builtin_ctzll(lacking)]->name,
                         basecast_table_series_name(history, number),
                         basecast_table_series_name(history, series),
                         basecast__wording(&history->options)->ids);
}

static basecast_status match_series(row_matcher *matcher) {
    basecast_backtest *backtest = matcher->backtest;
    const basecast_table *history = backtest->history;
    const bc_backtest_columns *columns = matcher->columns;
    BC_TRY(basecast__ids_read(matcher->frame, columns->ids, columns->id_count, &matcher->ids,
                              matcher->error));
    basecast__ids_list_rows(&matcher->ids);
    const bc_name_set *keys = &matcher->ids.keys;
    const bool has_same_ids = columns->id_count == history->options.id_count;
    for (int64_t i = 0; i < history->info.series_count && !has_same_ids; i++) {
        if (columns->lacking_ids != 0) {
            BC_TRY(join_by_some_ids(matcher, i));
            continue;
        }
        const char *name = basecast_table_series_name(history, i);
        const int32_t number = basecast__names_add(&matcher->joined, bc_cell_of(name));
        if (number != i) {
            return number < 0 ? BC_NO_MEMORY(matcher->error)
                              : BC_INVALID(matcher->error, "two series are named \"%.60s\"", name);
        }
    }
    int32_t *series = BC_TAKE(&matcher->frame->arena, int32_t, keys->count + 1);
    if (series == NULL) {
        return BC_NO_MEMORY(matcher->error);
    }
    const bool is_lone = history->id_columns == NULL && history->info.series_count == 1;
    series[0] = history->info.series_count == 1 ? 0 : -1;
    for (int32_t key = 0; key < keys->count && !(is_lone && keys->count == 1); key++) {
        const bc_cell name = {bc_name_in_set(keys, key), bc_name_in_set(keys, key + 1) - 1};
        series[key] =
            basecast__names_find(has_same_ids ? &history->ids.keys : &matcher->joined, name);
    }
    int64_t unknown_row = -1;
    for (int64_t row = matcher->frame->row_count - 1; row >= 0; row--) {
        const int32_t own = series[matcher->ids.series != NULL ? matcher->ids.series[row] : 0];
        matcher->rows[row].series = own;
        backtest->info.unknown_count += own < 0;
        unknown_row = own < 0 ? row : unknown_row;
    }
    if (unknown_row >= 0 && keys->count > 0) {
        bc_phrase name =
            basecast__phrase("%.60s", bc_name_in_set(keys, matcher->ids.series[unknown_row]));
        for (char *mark = name.text; (mark = strchr(mark, BC_ID_SEPARATOR)) != NULL;) {
            *mark = '/';
        }
        if (backtest->info.unknown_count == matcher->frame->row_count &&
            !backtest->options.is_part) {
            return BC_FAIL(matcher->error, BASECAST_EMPTY,
                           "the history has none of the backtest's series, such as \"%s\"; it has "
                           "\"%.60s\"",
                           name.text,
                           history->info.series_count > 0 ? basecast_table_series_name(history, 0)
                                                          : "");
        }
        basecast__backtest_note(backtest,
                                "left out %" PRId64
                                " of the backtest's rows, for series that the history lacks, "
                                "such as \"%s\"\n",
                                backtest->info.unknown_count, name.text);
    }
    return BASECAST_OK;
}

/* Reads a column of times as the history's were read. */
static basecast_status read_row_times(row_matcher *matcher, bc_frame_column *column, int64_t order,
                                      bc_time_list *times) {
    const basecast_table *history = matcher->backtest->history;
    const bc_calendar *calendar = &history->calendar;
    const bool are_counts = calendar->unit <= BC_IN_INTEGERS;
    bc_notation known = calendar->evidence.notation;
    known.order = known.order != BASECAST_DATES_FIND ? known.order : order;
    BC_TRY(basecast__frame_column(matcher->frame, column->name, &column, matcher->error));
    BC_TRY(basecast__times_load(matcher->frame, column, &history->options, times, matcher->error));
    if (!are_counts || !(times->notation.forms & BC_TIME_INTEGER)) {
        BC_TRY(basecast__times_resolve(times, &known, matcher->error));
    }
    for (int64_t row = 0; row < times->count; row++) {
        if (times->values[row] == INT64_MIN) {
            return BC_INVALID(matcher->error, "\"%.60s\" is missing in %s", column->name,
                              basecast__cite(matcher->frame, row).text);
        }
    }
    if (times->count == 0 || history->info.row_count == 0) {
        return BASECAST_OK;
    }
    const int64_t forms = times->notation.forms;
    if (are_counts != ((forms & BC_TIME_INTEGER) != 0)) {
        return BC_INVALID(matcher->error, "\"%.60s\" holds %s, but the history's times are %s",
                          column->name, are_counts ? "dates" : "plain numbers",
                          are_counts ? "plain numbers"
                                     : "dates; give the backtest its dates in one column");
    }
    if (!are_counts && calendar->unit < BC_IN_DAYS &&
        ((forms ^ known.forms) & BC_TIME_HAS_OFFSET)) {
        return BC_INVALID(matcher->error,
                          "either the history's times or those of \"%.60s\" have a zone; give both "
                          "one, or neither",
                          column->name);
    }
    return BASECAST_OK;
}

/* A time on a series' grid. */
typedef struct grid_time {
    int64_t tick;
    bool is_open; /* if not, the calendar leaves the time out, and `tick` is the next */
} grid_time;

static grid_time grid_time_of(const bc_calendar *calendar, const bc_anchor *anchor,
                              const bc_time_list *times, int64_t row) {
    const int64_t time = times->values[row];
    grid_time found = {0};
    found.is_open =
        calendar->unit >= BC_IN_DAYS && !(times->notation.forms & BC_TIME_HAS_CLOCK)
            ? basecast__tick_of_day(calendar, bc_floor_divide(time, BC_DAY), &found.tick)
            : basecast__tick_of(calendar, anchor, time,
                                times->offsets != NULL ? times->offsets[row] : 0, &found.tick);
    return found;
}

/* How long after a row's time the history labels its tick. A date stands for its whole day, and
 * a time of day may move by an hour when the clocks change. */
static int64_t label_delay(const bc_calendar *calendar, const bc_anchor *anchor,
                           const bc_time_list *times, int64_t row, int64_t tick) {
    int64_t label = 0;
    if (calendar->unit < BC_IN_DAYS || !(times->notation.forms & BC_TIME_HAS_DAY) ||
        !basecast__time_of(calendar, anchor, tick, &label)) {
        return 0;
    }
    const int64_t time = times->values[row];
    if (!(times->notation.forms & calendar->evidence.notation.forms & BC_TIME_HAS_CLOCK)) {
        return bc_floor_divide(label, BC_DAY) - bc_floor_divide(time, BC_DAY);
    }
    return label - time == BC_HOUR || time - label == BC_HOUR ? 0 : label - time;
}

/* The last point at or before a tick. Far times stay far, and do not overflow. */
static int64_t point_at_tick(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick,
                             bool *is_exact) {
    int64_t apart = 0;
    if (__builtin_sub_overflow(tick, anchor->start, &apart)) {
        apart = tick > 0 ? INT64_MAX : -INT64_MAX;
    }
    const int64_t point = calendar->step == 1 ? apart : bc_floor_divide(apart, calendar->step);
    *is_exact = calendar->step == 1 || apart % calendar->step == 0;
    return bc_max(bc_min(point, INT64_MAX / 4), -INT64_MAX / 4);
}

/* The last point that a row's model had seen: the last whose time is at or before the cutoff. If
 * the backtest labels its times otherwise than the history, as by the first and not the last of
 * the month, its cutoffs are such labels too. */
static int64_t last_seen_point(const row_matcher *matcher, const bc_anchor *anchor, int64_t row,
                               int64_t target_tick) {
    const bc_calendar *calendar = &matcher->backtest->history->calendar;
    const grid_time cutoff = grid_time_of(calendar, anchor, &matcher->cutoffs, row);
    const bool is_before =
        !cutoff.is_open ||
        (label_delay(calendar, anchor, &matcher->cutoffs, row, cutoff.tick) > 0 &&
         label_delay(calendar, anchor, &matcher->times, row, target_tick) <= 0);
    bool is_exact = false;
    return point_at_tick(calendar, anchor, cutoff.tick - is_before, &is_exact);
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
    if (basecast__name_is_listed(word, BC_LEAD_NAMES " t+") && word.end[-1] != '-') {
        text.at = word.end;
    }
    return basecast__text_number((bc_text){text.at, text.end - text.at}, &lead) ? lead : NAN;
}

static basecast_status read_leads(row_matcher *matcher) {
    const basecast_backtest *backtest = matcher->backtest;
    const bc_frame_column *column = matcher->columns->lead;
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
        matcher->rows[row].lead = (int32_t)lead;
    }
    return BASECAST_OK;
}

/* Finds the point of a row, and its lead from its cutoff. A closed time lies past the end. */
static basecast_status place_row(row_matcher *matcher, int64_t row) {
    const basecast_backtest *backtest = matcher->backtest;
    const bc_calendar *calendar = &backtest->history->calendar;
    bc_backtest_row *own = &matcher->rows[row];
    const bc_anchor *anchor = &backtest->history->anchors[own->series];
    const grid_time target = grid_time_of(calendar, anchor, &matcher->times, row);
    bool is_exact = false;
    const int64_t point = point_at_tick(calendar, anchor, target.tick, &is_exact);
    own->point = target.is_open ? point : INT64_MAX;
    if (!target.is_open) {
        return BASECAST_OK;
    }
    if (!is_exact) {
        return BC_FAIL(matcher->error, BASECAST_IRREGULAR_TIMES,
                       "%s of the backtest falls between the history's times, which are %.40s: it "
                       "follows %s",
                       basecast__cite(matcher->frame, row).text, backtest->history->info.calendar,
                       basecast__backtest_place(backtest, own->series, point).text);
    }
    if (matcher->columns->cutoff == NULL) {
        return BASECAST_OK;
    }
    const int64_t lead = point - last_seen_point(matcher, anchor, row, target.tick);
    if (lead < 0) {
        return BC_INVALID(matcher->error,
                          "%s of the backtest forecasts %s, which is not after its cutoff; a "
                          "cutoff is the last time that the model had seen",
                          basecast__cite(matcher->frame, row).text,
                          basecast__backtest_place(backtest, own->series, point).text);
    }
    own->lead = (int32_t)bc_min(lead, BC_MAX_HORIZON);
    return lead <= BC_MAX_HORIZON ? BASECAST_OK : refuse_far_lead(matcher, row);
}

/* Places the rows, leaves out those with no actual, and finds the range of the others' leads. */
static basecast_status place_all_rows(row_matcher *matcher) {
    basecast_backtest *backtest = matcher->backtest;
    basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    bc_phrase example = {""};
    for (int64_t row = 0; row < matcher->frame->row_count; row++) {
        bc_backtest_row *own = &matcher->rows[row];
        if (matcher->columns->lead != NULL && own->lead == 0) {
            info->min_lead = 0;
        }
        if (own->series < 0) {
            continue;
        }
        BC_TRY(place_row(matcher, row));
        backtest->furthest_lead = bc_max(backtest->furthest_lead, own->lead);
        const int64_t *offsets = panel->offsets + own->series;
        if (own->point < 0) {
            info->too_early_count++;
            own->series = -1;
        } else if (own->point >= offsets[1] - offsets[0] ||
                   isnan(panel->values[offsets[0] + own->point])) {
            example = info->no_actual_count++ == 0 ? basecast__cite(matcher->frame, row) : example;
            own->series = -1;
        } else {
            info->min_lead = bc_min(info->min_lead, own->lead);
            info->max_lead = bc_max(info->max_lead, own->lead);
        }
    }
    if (info->no_actual_count > 0) {
        basecast__backtest_note(backtest,
                                "left out %" PRId64
                                " of the backtest's rows, such as %s, for times at which the "
                                "history has no value\n",
                                info->no_actual_count, example.text);
    }
    return BASECAST_OK;
}

/* Sets the horizon and the gap, and returns what turns the rows' leads into steps ahead. */
static int32_t settle_leads(row_matcher *matcher) {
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
    BC_TRY(match_series(matcher));
    BC_TRY(read_row_times(matcher, columns->time, BASECAST_DATES_FIND, &matcher->times));
    BC_TRY(columns->cutoff != NULL
               ? read_row_times(matcher, columns->cutoff, matcher->times.notation.order,
                                &matcher->cutoffs)
               : read_leads(matcher));
    BC_TRY(place_all_rows(matcher));
    const int32_t shift = settle_leads(matcher);
    backtest->lead_shift = shift;
    BC_TRY(basecast__backtest_count_rows(backtest, matcher->rows, matcher->frame->row_count,
                                         matcher->error));
    int64_t *firsts = BC_TAKE(&matcher->frame->arena, int64_t, panel->series_count + 1);
    if (firsts == NULL) {
        return BC_NO_MEMORY(matcher->error);
    }
    int64_t longest = 0;
    for (int64_t series = 0; series < panel->series_count; series++) {
        firsts[series] = bc_first_observed(panel, series);
        longest = bc_max(longest, panel->offsets[series + 1] - panel->offsets[series]);
    }
    if (columns->lead != NULL && backtest->info.max_lead > longest && !backtest->options.is_part &&
        !basecast__name_is_listed(bc_cell_of(columns->lead->name), BC_LEAD_NAMES)) {
        return BC_INVALID(matcher->error,
                          "\"%.60s\" cannot be lead times: it reaches %" PRId64
                          ", more steps than the history has",
                          columns->lead->name, backtest->info.max_lead);
    }
    for (int64_t row = 0; row < matcher->frame->row_count; row++) {
        bc_backtest_row *own = &matcher->rows[row];
        own->lead += shift;
        if (own->series >= 0 && own->point - own->lead < firsts[own->series]) {
            backtest->info.too_early_count++;
            own->series = -1;
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__backtest_match_rows(basecast_backtest *backtest, basecast_frame *frame,
                                              const bc_backtest_columns *columns,
                                              bc_backtest_row *rows, basecast_error *error) {
    row_matcher matcher = {backtest,      frame, columns, rows, .joined.host = &frame->host,
                           .error = error};
    memset(rows, 0, (size_t)frame->row_count * sizeof *rows);
    const basecast_status status = match_all(&matcher);
    basecast__ids_free(&matcher.ids);
    basecast__names_free(&matcher.joined);
    basecast__times_free(&matcher.times);
    basecast__times_free(&matcher.cutoffs);
    return status;
}
