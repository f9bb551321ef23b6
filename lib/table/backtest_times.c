#include "table/backtest_times.h"

static basecast_status resolve_like(const basecast_table *history, basecast_frame *frame,
                                    bc_frame_column *column, const bc_notation *known,
                                    bc_time_list *list, basecast_error *error) {
    BC_TRY(basecast__times_load(frame, column, &history->options, list, error));
    /* The rows of a history with no times are counted, and no count spells a date. */
    const bc_notation counts = {.forms = BC_TIME_INTEGER};
    return basecast__times_resolve(list, history->calendar.unit <= BC_IN_INTEGERS ? &counts : known,
                                   error);
}

/* The column's codes, if they are packed integers of 32 bits that take up each item of the
 * dictionary in its turn, as those of a CSV file do. */
static const int32_t *codes_in_order(const bc_frame_column *column) {
    const int32_t *codes = basecast__column_codes(column);
    const bc_chunk *chunk = column->chunks;
    uint32_t used = 0;
    for (int64_t row = 0; codes != NULL && row < chunk->length; row++) {
        if ((uint32_t)codes[row] > used) {
            return NULL;
        }
        used += (uint32_t)codes[row] == used;
    }
    return codes != NULL && used == chunk->dictionary->length ? codes : NULL;
}

static basecast_status check_kind(const basecast_table *history, const bc_frame_column *column,
                                  int64_t forms, basecast_error *error) {
    const bc_calendar *calendar = &history->calendar;
    const bool are_counts = calendar->unit <= BC_IN_INTEGERS;
    if (are_counts != ((forms & BC_TIME_INTEGER) != 0)) {
        return BC_INVALID(error, "\"%.60s\" holds %s, but the history's times are %s", column->name,
                          are_counts ? "dates" : "plain numbers",
                          are_counts ? "plain numbers"
                                     : "dates; give the backtest its dates in one column");
    }
    if (!are_counts && calendar->unit < BC_IN_DAYS &&
        ((forms ^ calendar->evidence.notation.forms) & BC_TIME_HAS_OFFSET)) {
        return BC_INVALID(error,
                          "either the history's times or those of \"%.60s\" have a zone; give both "
                          "one, or neither",
                          column->name);
    }
    return BASECAST_OK;
}

basecast_status basecast__row_times_read(const basecast_table *history, basecast_frame *frame,
                                         bc_frame_column *column, int64_t order,
                                         bc_row_times *times, basecast_error *error) {
    BC_TRY(basecast__frame_column(frame, column->name, &column, error));
    bc_notation known = history->calendar.evidence.notation;
    known.order = known.order != BASECAST_DATES_FIND ? known.order : order;
    times->calendar = &history->calendar;
    times->codes = codes_in_order(column);
    if (times->codes != NULL) {
        /* Only the dictionary is read. A fault in it comes again below, and cites its row. */
        bc_frame_column items = {column->name, column->format, column->type,
                                 (bc_chunk *)column->chunks->dictionary, .chunk_count = 1};
        const basecast_status status =
            resolve_like(history, frame, &items, &known, &times->list, NULL);
        times->list.column = column;
        if (status != BASECAST_OK) {
            basecast__times_free(&times->list);
            times->codes = NULL;
            BC_TRY(status == BASECAST_NO_MEMORY ? BC_NO_MEMORY(error) : BASECAST_OK);
        }
    }
    BC_TRY(times->codes == NULL ? resolve_like(history, frame, column, &known, &times->list, error)
                                : BASECAST_OK);

    const int bits = frame->row_count < 10000 ? 8 : 13;
    times->shift = 64 - bits;
    times->known = BC_ARRAY(&frame->arena, bc_grid_time, 1 << bits);
    if (times->known == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(times->known, -1, sizeof(bc_grid_time) << bits); /* no anchor has the day -1 */
    return frame->row_count > 0 && history->info.row_count > 0
               ? check_kind(history, column, times->list.notation.forms, error)
               : BASECAST_OK;
}

void basecast__grid_time_find(const bc_row_times *times, const bc_anchor *anchor, int64_t time,
                              bc_grid_time *found) {
    const bc_calendar *calendar = times->calendar;
    const int64_t forms = times->list.notation.forms;
    *found = (bc_grid_time){time, anchor->clock, .day = anchor->day};
    if (calendar->unit < BC_IN_DAYS) {
        found->is_open = basecast__tick_of(calendar, time, &found->tick);
        return;
    }
    /* A date stands for its whole day, and a time of day may move by an hour or two when the clocks
     * change. */
    const int64_t date = bc_floor_divide(time, BC_DAY);
    const int64_t day = forms & BC_TIME_HAS_CLOCK ? bc_day_from_clock(anchor->clock, time) : date;
    found->is_open = basecast__tick_of_day(calendar, day, &found->tick);
    int64_t label = 0;
    if ((forms & BC_TIME_HAS_DAY) && basecast__time_of(calendar, anchor, found->tick, &label)) {
        found->is_early =
            forms & calendar->evidence.notation.forms & BC_TIME_HAS_CLOCK
                ? label > time && label - time != BC_HOUR && label - time != 2 * BC_HOUR
                : bc_floor_divide(label, BC_DAY) > date;
    }
}
