/* Which series of the history each row of a backtest is for. */
#include "table/backtest.h"
#include "table/wording.h"

/* Adds a series of the history to `joined`, by the ids that the backtest has. */
static basecast_status join_by_some_ids(const basecast_table *history, uint64_t lacking,
                                        int64_t series, bc_name_set *joined,
                                        basecast_error *error) {
    char key[BC_MAX_KEY_BYTES + 1];
    char *end = key;
    const char *at = bc_name_in_set(&history->ids.keys, series);
    for (uint64_t rest = lacking; at < bc_name_in_set(&history->ids.keys, series + 1); at++) {
        *end = (char)(*at != '\0' ? *at : BC_ID_SEPARATOR);
        end += !(rest & 1);
        rest >>= *at == BC_ID_SEPARATOR;
    }
    const int32_t number = basecast__names_add(joined, (bc_cell){key, end - (end > key)});
    if (number < 0) {
        return BC_NO_MEMORY(error);
    }
    return number == series
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                         "the backtest has no column \"%.40s\" to tell \"%.40s\" from \"%.40s\"; "
                         "add it, or name the columns of a series with %s",
                         history->id_columns[__builtin_ctzll(lacking)]->name,
                         basecast_table_series_name(history, number),
                         basecast_table_series_name(history, series),
                         basecast__wording(&history->options)->ids);
}

/* The history's series under the keys of a backtest that has other ids: some of the history's, or
 * one column with the names of its series. */
static basecast_status rename_series(const basecast_table *history, uint64_t lacking,
                                     bc_name_set *joined, basecast_error *error) {
    for (int64_t i = 0; i < history->info.series_count; i++) {
        if (lacking != 0) {
            BC_TRY(join_by_some_ids(history, lacking, i, joined, error));
            continue;
        }
        const char *name = basecast_table_series_name(history, i);
        const int32_t number = basecast__names_add(joined, bc_cell_of(name));
        if (number != i) {
            return number < 0 ? BC_NO_MEMORY(error)
                              : BC_INVALID(error, "two series are named \"%.60s\"", name);
        }
    }
    return BASECAST_OK;
}

static basecast_status report_unknown(basecast_backtest *backtest, const char *key, bool is_all,
                                      basecast_error *error) {
    const basecast_table *history = backtest->history;
    bc_phrase name = basecast__phrase("%.60s", key);
    for (char *mark = name.text; (mark = strchr(mark, BC_ID_SEPARATOR)) != NULL;) {
        *mark = '/';
    }
    if (is_all && !backtest->options.is_part) {
        return BC_FAIL(error, BASECAST_EMPTY,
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
    return BASECAST_OK;
}

/* Renumbers the rows' series as the history's, which `known` has under the same keys. */
static basecast_status renumber_rows(basecast_backtest *backtest, basecast_frame *frame,
                                     bc_ids *ids, const bc_name_set *known, basecast_error *error) {
    const basecast_table *history = backtest->history;
    const bc_name_set *keys = &ids->keys;
    int32_t *series = BC_ARRAY(&frame->arena, int32_t, keys->count + 1);
    if (series == NULL) {
        return BC_NO_MEMORY(error);
    }
    /* A lone series with no id takes the rows of a backtest that has one series, by any name. */
    const bool is_lone = history->id_columns == NULL && history->info.series_count == 1;
    const char *unknown = NULL;
    series[0] = history->info.series_count == 1 ? 0 : -1;
    for (int32_t key = keys->count - 1; key >= 0 && !(is_lone && keys->count == 1); key--) {
        series[key] = basecast__names_find(known, bc_name_as_cell(keys, key));
        unknown = series[key] < 0 ? bc_name_in_set(keys, key) : unknown;
    }
    int32_t *rows = ids->series;
    int64_t count = 0;
    for (int64_t row = 0; row < frame->row_count; row++) {
        rows[row] = series[rows[row]];
        count += rows[row] < 0;
    }
    backtest->info.unknown_count = count;
    return unknown != NULL ? report_unknown(backtest, unknown, count == frame->row_count, error)
                           : BASECAST_OK;
}

basecast_status basecast__backtest_match_series(basecast_backtest *backtest, basecast_frame *frame,
                                                const bc_backtest_columns *columns,
                                                bc_backtest_rows *rows, basecast_error *error) {
    const basecast_table *history = backtest->history;
    const bool has_same_ids = columns->id_count == history->options.id_count;
    bc_name_set joined = {.host = &frame->host};
    bc_ids ids;
    basecast_status status =
        basecast__ids_read(frame, columns->ids, columns->id_count, &ids, error);
    status = status == BASECAST_OK ? basecast__ids_list_rows(&ids, error) : status;
    if (status == BASECAST_OK && !has_same_ids) {
        status = rename_series(history, columns->lacking_ids, &joined, error);
    }
    if (status == BASECAST_OK) {
        status = renumber_rows(backtest, frame, &ids, has_same_ids ? &history->ids.keys : &joined,
                               error);
    }
    rows->series = ids.series;
    ids.series = NULL;
    basecast__ids_free(&ids);
    basecast__names_free(&joined);
    return status;
}
