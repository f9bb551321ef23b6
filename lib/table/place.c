/* From each row's time to its point in the panel. */
#include "table/place.h"

/* Once the user has said what absent times stand for, a table may have many more of them. */
enum { MAX_STATED_ABSENT = 20000000, MAX_STATED_ABSENT_PER_ROW = 50 };

/* The table's own calendar or, if it was given one that its times fit, that. */
static __attribute__((cold)) basecast_status choose_calendar(bc_placement *state) {
    const basecast_table_options *options = &state->table->options;
    bc_calendar *calendar = &state->table->calendar;
    const bool fills_closed = options->absent == BASECAST_ABSENT_ZERO;
    bc_calendar given;
    given.evidence.rows = 0;
    if (options->calendar != NULL) {
        BC_TRY(basecast__evidence_load(options->calendar, options->calendar_length, &given.evidence,
                                       state->error));
    }
    const bool is_given = given.evidence.rows > 0;
    BC_TRY(basecast__times_resolve(state->times, is_given ? &given.evidence.notation : NULL,
                                   state->error));
    BC_TRY(basecast__evidence_gather(state->times, state->series_count, &calendar->evidence,
                                     state->anchors, state->error));
    BC_TRY(basecast__check_lone_year(state->times, &calendar->evidence, state->error));
    if (is_given) {
        /* The given calendar has counted these rows already. */
        BC_TRY(basecast__evidence_merge(&calendar->evidence, &given.evidence, state->error));
        calendar->evidence.gaps = given.evidence.gaps;
        calendar->evidence.rows = given.evidence.rows;
        calendar->evidence.minutes_covered = given.evidence.minutes_covered;
        basecast__calendar_choose(&given, fills_closed);
    }
    basecast__calendar_choose(calendar, fills_closed);
    if (is_given && (given.unit != calendar->unit || given.step != calendar->step ||
                     given.cycle != calendar->cycle)) {
        return BC_FAIL(state->error, BASECAST_IRREGULAR_TIMES,
                       "the times do not fit the given calendar, which is %s",
                       basecast__calendar_words(&given).text);
    }
    const int64_t start = calendar->unit == BC_IN_OPEN_DAYS ? calendar->day_start : 0;
    for (int64_t series = 0; series < state->series_count && start != 0; series++) {
        state->anchors[series].clock =
            start + bc_floor_modulo(state->anchors[series].clock - start, BC_DAY);
    }
    return BASECAST_OK;
}

/* Overwrites the times with their ticks. */
static basecast_status count_ticks(const bc_placement *state) {
    const bc_calendar *calendar = &state->table->calendar;
    const bc_time_list times = *state->times;
    int64_t *ticks = times.values;
    if (calendar->unit < BC_IN_DAYS) {
        for (int64_t row = 0; row < times.count && calendar->unit == BC_IN_OPEN_HOURS; row++) {
            basecast__tick_of(calendar, ticks[row], &ticks[row]);
        }
        for (int64_t row = 0; row < times.count && calendar->is_utc && times.offsets != NULL;
             row++) {
            ticks[row] -= times.offsets[row] * BC_QUARTER_HOUR;
        }
        return BASECAST_OK;
    }
    int64_t mask = 0;
    bc_known_day *days = basecast__known_days(&times, &mask);
    if (days == NULL) {
        return BC_NO_MEMORY(state->error);
    }
    const bc_anchor *anchors = times.notation.forms & BC_TIME_HAS_CLOCK ? state->anchors : NULL;
    for (int64_t row = 0; row < times.count; row++) {
        const int64_t day = bc_day_from_clock(
            anchors != NULL ? anchors[bc_series_at(&times, row)].clock : 0, ticks[row]);
        bc_known_day *known = &days[day & mask];
        if (known->day != day) {
            basecast__tick_of_day(calendar, day, &ticks[row]);
            *known = (bc_known_day){(int32_t)day, (int32_t)ticks[row]};
        }
        ticks[row] = known->number;
    }
    basecast__release(&times.frame->host, days);
    return BASECAST_OK;
}

/* Places the ticks. The grid's arrays and the slots are the caller's. */
static basecast_status place_ticks(bc_placement *state) {
    const basecast_table *table = state->table;
    const basecast_table_options *options = &table->options;
    const bc_time_list *times = state->times;
    const int64_t end = basecast__last_tick(&table->calendar);
    const bc_grid_rows rows = {
        .series = times->series,
        .times = times->values,
        .count = times->count,
        .max_absent = options->absent == BASECAST_ABSENT_ASK
                          ? basecast__max_absent(times->count)
                          : bc_max(MAX_STATED_ABSENT, MAX_STATED_ABSENT_PER_ROW * times->count),

        .allows_repeats = options->repeats != BASECAST_REPEATS_ASK,
        .end = options->absent == BASECAST_ABSENT_ZERO && options->time != NULL ? &end : NULL};
    state->grid.step = table->calendar.step;
    state->grid.series_count = state->series_count;
    state->grid.row = state->grid.other_row = -1;
    const basecast_status status = basecast__grid_place(&rows, &table->frame->host, &state->grid,
                                                        state->slots, &state->gaps, state->error);
    if (status != BASECAST_OK) {
        return basecast__refuse_placement(state, status);
    }
    for (int64_t series = 0; series < state->series_count; series++) {
        state->anchors[series].start = state->grid.starts[series];
    }
    state->table->hole_count = state->gaps.pairs - state->gaps.close_pairs;
    return table->is_for_calendar ? BASECAST_OK : basecast__check_gaps(state);
}

/* Leaves in the grid's `starts` where each series' times begin among the `count` of `longest`.
 * False if some series' times are no slice of those, or if the search takes too long. */
static bool find_in_longest(const bc_placement *state, const int64_t *longest, int64_t count) {
    const int64_t *first_rows = state->table->ids.first_rows;
    const bool must_end = state->table->options.absent == BASECAST_ABSENT_ZERO;
    int64_t budget = 4 * state->times->count;
    for (int64_t series = 0; series < state->series_count; series++) {
        const int64_t *own = state->times->values + first_rows[series];
        const int64_t length = first_rows[series + 1] - first_rows[series];
        int64_t place = own[0] == longest[0] && !must_end ? 0 : count - length;
        for (; place > 0 && longest[place] != own[0] && !must_end && budget > 0; budget--) {
            place--;
        }
        if (own != longest && memcmp(own, longest + place, (size_t)length * sizeof *own) != 0) {
            return false;
        }
        state->grid.starts[series] = place;
    }
    return true;
}

/* If all the steps are equal and the times have no zone, this many rows give the same calendar as
 * all of them. */
enum { ENOUGH_ROWS = 1 << 15 };

static int64_t rows_needed_for_calendar(const bc_placement *state, const int64_t *values,
                                        int64_t count) {
    const bc_frame_column *column = state->times->column;
    const bool has_zone = column->type.kind == BC_TYPE_TIMESTAMP && column->format[4] != '\0';
    const bool are_counts = column->type.kind == BC_TYPE_TIMESTAMP ||
                            (state->times->notation.forms & (BC_TIME_INTEGER | BC_TIME_DURATION));
    if (count <= ENOUGH_ROWS || has_zone || !are_counts || values[count - 1] <= values[0] ||
        state->table->options.absent == BASECAST_ABSENT_ZERO) {
        return count;
    }
    const uint64_t step = (uint64_t)values[1] - (uint64_t)values[0];
    uint64_t uneven = 0;
    for (int64_t row = 1; row < count; row++) {
        uneven |= ((uint64_t)values[row] - (uint64_t)values[row - 1]) ^ step;
    }
    return uneven == 0 ? ENOUGH_ROWS : count;
}

/* In most panels each series has its rows together, and its times are a slice of the longest
 * series'. If that one is in order with none absent, so are all, and it alone needs the work. */
static basecast_status place_by_longest(bc_placement *state, bool *is_placed) {
    basecast_table *table = state->table;
    const int64_t *first_rows = table->ids.first_rows;
    int64_t first = 0;
    int64_t count = 0;
    for (int64_t series = 0; series < state->series_count; series++) {
        if (first_rows[series + 1] - first_rows[series] > count) {
            first = first_rows[series];
            count = first_rows[series + 1] - first;
        }
    }
    bc_time_list longest = *state->times;
    longest.values += first;
    longest.count = rows_needed_for_calendar(state, longest.values, count);
    longest.series = NULL;
    longest.is_owned = false;
    if (2 * longest.count > state->times->count || !find_in_longest(state, longest.values, count)) {
        return BASECAST_OK;
    }
    bc_anchor anchor = {0};
    int64_t start = 0;
    int64_t offsets[2];
    bc_placement alone = {table,
                          &longest,
                          1,
                          &anchor,
                          {.starts = &start, .offsets = offsets},
                          .slots = basecast__allocate(&table->frame->host, longest.count, 4)};
    basecast_status status = alone.slots != NULL ? choose_calendar(&alone) : BASECAST_NO_MEMORY;
    status = status == BASECAST_OK ? count_ticks(&alone) : status;
    status = status == BASECAST_OK ? place_ticks(&alone) : status;
    basecast__release(&table->frame->host, alone.slots);
    basecast__times_free(&longest);
    *is_placed = status == BASECAST_OK && alone.grid.in_order;
    if (*is_placed) {
        basecast__times_free(state->times); /* before the anchors take their room */
    }
    for (int64_t series = 0; series < state->series_count && *is_placed; series++) {
        state->anchors[series] = anchor;
        state->anchors[series].start =
            (int64_t)((uint64_t)start +
                      (uint64_t)state->grid.starts[series] * (uint64_t)table->calendar.step);
        state->grid.offsets[series + 1] = first_rows[series + 1];
    }
    /* Any other failure comes again from all the rows, with a message that cites the right one. */
    return status == BASECAST_NO_MEMORY ? BC_NO_MEMORY(state->error) : BASECAST_OK;
}

/* With no times, each series counts its own rows from 1. */
static basecast_status number_rows(bc_placement *state) {
    bc_time_list *times = state->times;
    times->is_owned = true;
    times->values = basecast__allocate(&times->frame->host, times->count, sizeof(int64_t));
    if (times->values == NULL) {
        return BC_NO_MEMORY(state->error);
    }
    memset(state->anchors, 0, (size_t)state->series_count * sizeof *state->anchors);
    for (int64_t row = 0; row < times->count; row++) {
        times->values[row] = ++state->anchors[bc_series_at(times, row)].start;
    }
    return BASECAST_OK;
}

/* Keeps each point's offset from UTC, if they differ. An absent time has that of the one before. */
static __attribute__((cold)) basecast_status keep_offsets(bc_placement *state) {
    const bc_time_list *times = state->times;
    if (times->offsets == NULL || state->table->calendar.unit >= BC_IN_DAYS ||
        memcmp(times->offsets, times->offsets + 1, (size_t)times->count - 1) == 0) {
        return BASECAST_OK;
    }
    const int64_t *slots = state->grid.offsets;
    const int64_t count = slots[state->series_count];
    int8_t *offsets = BC_ARRAY(&state->table->frame->arena, int8_t, count);
    if (offsets == NULL) {
        return BC_NO_MEMORY(state->error);
    }
    memset(offsets, INT8_MIN, (size_t)count);
    for (int64_t row = 0; row < times->count; row++) {
        offsets[state->grid.in_order ? row : state->slots[row]] = times->offsets[row];
    }
    for (int64_t at = 1; at < count; at++) {
        if (offsets[at] == INT8_MIN) {
            offsets[at] = offsets[at - 1];
        }
    }
    for (int64_t series = 0; series < state->series_count; series++) {
        state->anchors[series].offsets = offsets + slots[series];
        state->anchors[series].offset_count = (int32_t)(slots[series + 1] - slots[series]);
    }
    return BASECAST_OK;
}

static basecast_status list_series(bc_placement *state) {
    bc_ids *ids = &state->table->ids;
    BC_TRY(ids->keys.count > 1 ? basecast__ids_list_rows(ids, state->error) : BASECAST_OK);
    state->times->series = ids->series;
    return BASECAST_OK;
}

static basecast_status place_rows(bc_placement *state) {
    basecast_table *table = state->table;
    bc_time_list *times = state->times;
    if (times->column == NULL && table->ids.are_in_blocks) {
        for (int64_t series = 0; series < state->series_count; series++) {
            state->anchors[series] = (bc_anchor){.start = 1};
            state->grid.offsets[series + 1] = table->ids.first_rows[series + 1];
        }
        return BASECAST_OK;
    }
    bool is_placed = false;
    if (table->ids.are_in_blocks && times->offsets == NULL && times->count > 0) {
        BC_TRY(place_by_longest(state, &is_placed));
    }
    if (is_placed) {
        return BASECAST_OK;
    }
    BC_TRY(list_series(state));
    BC_TRY(times->column == NULL ? number_rows(state) : choose_calendar(state));
    BC_TRY(count_ticks(state));
    if (times->count == 0) {
        return BASECAST_OK;
    }
    /* The slots take the place of the series. */
    table->slots = table->ids.series != NULL
                       ? table->ids.series
                       : basecast__allocate(&table->frame->host, times->count, sizeof(int32_t));
    table->ids.series = NULL;
    state->slots = table->slots;
    BC_TRY(table->slots != NULL ? place_ticks(state) : BC_NO_MEMORY(state->error));
    BC_TRY(keep_offsets(state));
    table->is_sorted = state->gaps.is_sorted;
    table->info.absent_count = state->grid.absent;
    table->repeat_count =
        times->count + state->grid.absent - state->grid.offsets[state->series_count];
    if (state->grid.in_order) {
        basecast__release(&table->frame->host, table->slots);
        table->slots = NULL;
    } else {
        /* The values will take the place of the ticks, whose pages are in memory already. */
        table->owned_values = (double *)(void *)times->values;
        times->values = NULL;
    }
    return BASECAST_OK;
}

/* Makes room for the grid, and loads the times. Free those even if this fails. */
static __attribute__((cold)) basecast_status start_placement(basecast_table *table,
                                                             bc_time_list *times,
                                                             bc_placement *state,
                                                             basecast_error *error) {
    basecast_frame *frame = table->frame;
    const int64_t count = table->id_columns != NULL ? table->ids.keys.count : 1;
    *times = (bc_time_list){.frame = frame, .count = frame->row_count};
    *state = (bc_placement){table, times, count, .error = error};
    table->grid_series = count;
    table->anchors = state->anchors = BC_ARRAY(&frame->arena, bc_anchor, count + 1);
    table->grid_offsets = state->grid.offsets = BC_ARRAY(&frame->arena, int64_t, count + 1);
    state->grid.starts = BC_ARRAY(&frame->arena, int64_t, count + 1);
    if (table->anchors == NULL || table->grid_offsets == NULL || state->grid.starts == NULL) {
        return BC_NO_MEMORY(error);
    }
    table->grid_offsets[0] = table->grid_offsets[count] = 0;
    table->calendar.step = table->calendar.period = 1;
    if (table->options.time != NULL) {
        bc_frame_column *column = NULL;
        BC_TRY(basecast__frame_column(frame, table->options.time, &column, error));
        table->time_name = column->name;
        table->time_type = column->type;
        table->info.time_format = column->format;
        BC_TRY(basecast__times_load(frame, column, &table->options, times, error));
    }
    return BASECAST_OK;
}

basecast_status basecast__place_rows(basecast_table *table, basecast_error *error) {
    bc_time_list times;
    bc_placement state;
    basecast_status status = start_placement(table, &times, &state, error);
    status = status == BASECAST_OK ? place_rows(&state) : status;
    basecast__times_free(&times);
    basecast__release(&table->frame->host, table->ids.series);
    table->ids.series = NULL;
    return status;
}

__attribute__((cold)) basecast_status basecast__table_gather(basecast_table *table,
                                                             basecast_error *error) {
    bc_time_list times;
    bc_placement state;
    basecast_status status = start_placement(table, &times, &state, error);
    if (status == BASECAST_OK && times.column != NULL) {
        status = list_series(&state);
        status = status == BASECAST_OK ? choose_calendar(&state) : status;
    }
    basecast__times_free(&times);
    return status;
}
