/* Which columns of a backtest hold its ids, times, cutoffs and actuals. */
#include "table/backtest.h"
#include "table/backtest_names.h"

bool basecast__backtest_is_key(const bc_backtest_columns *found, const bc_frame_column *column) {
    bool is_id = false;
    for (int64_t i = 0; i < found->id_count; i++) {
        is_id |= strcmp(found->ids[i], column->name) == 0;
    }
    return is_id || column == found->time || column == found->cutoff || column == found->lead ||
           column == found->actual;
}

/* Sets `*column`, unless it is set, to the first free column that has one of the names. */
static void find_listed(const basecast_frame *frame, const bc_backtest_columns *found,
                        const char *names, bc_frame_column **column) {
    for (int32_t i = 0; i < frame->names.count && *column == NULL; i++) {
        bc_frame_column *next = &frame->columns[i];
        *column = !basecast__backtest_is_key(found, next) &&
                          bc_name_is_listed(bc_cell_of(next->name), names)
                      ? next
                      : NULL;
    }
}

/* The history's own ids; or else one column, such as unique_id, with the names of its series; or
 * else some of the history's ids, which a part of a table cannot know to be enough. */
static basecast_status find_ids(basecast_backtest *backtest, const basecast_frame *frame,
                                bc_backtest_columns *found, basecast_error *error) {
    const basecast_table *history = backtest->history;
    const int64_t count = history->options.id_count;
    if (backtest->options.id_count > 0) {
        found->ids = (const char **)backtest->options.ids;
        found->id_count = backtest->options.id_count;
        for (int64_t i = 0; i < found->id_count; i++) {
            BC_NEED(found->ids[i], error);
        }
        return BASECAST_OK;
    }
    found->ids = BC_ARRAY(&backtest->arena, const char *, count + 1);
    if (found->ids == NULL) {
        return BC_NO_MEMORY(error);
    }
    uint64_t lacking_ids = 0;
    for (int64_t i = 0; i < count; i++) {
        const bc_frame_column *column = basecast__column_like(frame, history->id_columns[i]->name);
        if (column != NULL) {
            found->ids[found->id_count++] = column->name;
        } else {
            lacking_ids |= UINT64_C(1) << i;
        }
    }
    const bool is_wide = history->options.value_count > 1;
    if (lacking_ids == 0 && !is_wide) {
        return BASECAST_OK;
    }
    for (int32_t i = 0; i < frame->names.count; i++) {
        const bc_heading heading = basecast__heading_of(bc_cell_of(frame->columns[i].name));
        if ((heading == BC_HEADING_ID || (is_wide && heading == BC_HEADING_GROUP)) &&
            !basecast__backtest_is_key(found, &frame->columns[i])) {
            found->ids[0] = frame->columns[i].name;
            found->id_count = 1;
            return BASECAST_OK;
        }
    }
    const char *lacking =
        is_wide ? "unique_id" : history->id_columns[__builtin_ctzll(lacking_ids)]->name;
    found->id_count = backtest->options.is_part ? 0 : found->id_count;
    found->lacking_ids = found->id_count > 0 ? lacking_ids : 0;
    return found->id_count > 0 || (history->info.series_count == 1 && !backtest->options.is_part)
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                         "the backtest has no column \"%.60s\" to say which series a row is for",
                         lacking);
}

/* The history's own column of times, or else the most likely. Two that are as likely are not
 * guessed at. */
static basecast_status find_time(const basecast_backtest *backtest, const basecast_frame *frame,
                                 bc_backtest_columns *found, basecast_error *error) {
    const char *name = backtest->history->time_name;
    bc_frame_column *best = name != NULL ? basecast__column_like(frame, name) : NULL;
    if (best != NULL && !basecast__backtest_is_key(found, best)) {
        found->time = best;
        return BASECAST_OK;
    }
    best = NULL;
    int best_rank = 0;
    int ties = 0;
    for (int32_t i = 0; i < frame->names.count; i++) {
        bc_frame_column *column = &frame->columns[i];
        const bool is_named = basecast__heading_of(bc_cell_of(column->name)) >= BC_HEADING_TIME;
        const int rank =
            basecast__backtest_is_key(found, column) || (!is_named && !bc_holds_times(column))
                ? 0
                : 2 * bc_holds_times(column) + is_named;
        ties = rank > best_rank ? 1 : ties + (rank == best_rank);
        best = rank > best_rank ? column : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    found->time = best;
    return best != NULL && ties == 1 ? BASECAST_OK
                                     : BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                                               "which column of the backtest has the time that is "
                                               "forecast? Name it \"%.60s\"",
                                               name != NULL ? name : "time");
}

static basecast_status take_named(const basecast_frame *frame, const char *name,
                                  bc_frame_column **column, basecast_error *error) {
    name = *column != NULL ? (*column)->name : name;
    return name != NULL ? basecast__frame_column(frame, name, column, error) : BASECAST_OK;
}

static basecast_status take_keys(const basecast_backtest_options *options,
                                 const basecast_frame *frame, bc_backtest_columns *found,
                                 basecast_error *error) {
    BC_TRY(take_named(frame, options->time, &found->time, error));
    BC_TRY(take_named(frame, options->cutoff, &found->cutoff, error));
    BC_TRY(take_named(frame, options->lead, &found->lead, error));
    return take_named(frame, options->actual, &found->actual, error);
}

basecast_status basecast__backtest_find_keys(basecast_backtest *backtest,
                                             const basecast_frame *frame,
                                             bc_backtest_columns *found, basecast_error *error) {
    const basecast_backtest_options *options = &backtest->options;
    const bc_backtest_words *words = basecast__backtest_words(backtest);
    if (options->cutoff != NULL && options->lead != NULL) {
        return BC_INVALID(error, "give %s or %s, not both", words->cutoff, words->lead);
    }
    BC_TRY(take_keys(options, frame, found, error));
    BC_TRY(find_ids(backtest, frame, found, error));
    if (found->lead == NULL) {
        find_listed(frame, found, BC_CUTOFF_NAMES, &found->cutoff);
    }
    if (found->cutoff == NULL) {
        find_listed(frame, found, BC_LEAD_NAMES, &found->lead);
    }
    if (found->cutoff == NULL && found->lead == NULL) {
        if (found->time == NULL && backtest->history->time_name != NULL) {
            found->time = basecast__column_like(frame, backtest->history->time_name);
        }
        find_listed(frame, found, BC_ISSUE_NAMES, &found->cutoff);
        /* Beside one of those, these are the time that is forecast. */
        find_listed(frame, found, "forecastdate forecasttime fcstdate", &found->cutoff);
    }
    for (int32_t i = 0; i < frame->names.count && found->cutoff == NULL; i++) {
        const bc_frame_column *column = &frame->columns[i];
        if ((found->lead == NULL || found->lead == column) &&
            basecast__names_one_lead(column->name)) {
            return BC_INVALID(error,
                              "\"%.60s\" is for one lead time; reshape the backtest to a row for "
                              "each time and lead time, with the columns lag and forecast",
                              column->name);
        }
    }
    if (found->cutoff == NULL && found->lead == NULL) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                       "the backtest does not say when its forecasts were made: it has no column "
                       "cutoff, lag, step or horizon; name one with %s or %s",
                       words->cutoff, words->lead);
    }
    BC_TRY(found->time == NULL ? find_time(backtest, frame, found, error) : BASECAST_OK);
    if (found->actual == NULL && backtest->history->options.value_count == 1) {
        found->actual = basecast__column_like(frame, backtest->history->value_columns[0]->name);
    }
    find_listed(frame, found, BC_ACTUAL_NAMES, &found->actual);
    /* Those that were found get the checks of those that were named. */
    return take_keys(options, frame, found, error);
}
