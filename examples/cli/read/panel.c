#include "read/panel.h"

#include "read/dates.h"
#include "read/ids.h"

typedef struct builder {
    survey found;
    roles chosen;
    table rows;
    basecast_grid grid;
    int32_t *slots; /* [row] */
    panel *data;
} builder;

/* Drops the guesses that the whole file did not bear out, and refuses what is still unclear. */
static bool confirm_roles(builder *state, const hints *asked) {
    roles *chosen = &state->chosen;
    table *rows = &state->rows;
    int filled = 0;
    for (int slot = 0; slot < chosen->values.count; slot++) {
        filled += rows->filled[slot];
    }
    const phrase values = column_names(&state->found, chosen->values);
    if (filled == 0) {
        return FAIL("there are no numbers in %s", values.text);
    }
    const bool labelled_rows = rows->series != NULL && chosen->times.count == 0;
    if (rows->series != NULL && chosen->ids_guessed &&
        !ids_matter(rows, state->found.columns[chosen->ids.indices[0]].heading == HEADING_GROUP)) {
        names_free(&rows->ids);
        free(rows->series);
        rows->series = NULL;
        chosen->ids.count = 0;
    }
    if (filled > 1 && (rows->series != NULL || chosen->forecasts.count > 0 ||
                       (labelled_rows && chosen->values_guessed))) {
        return FAIL("%s could each hold the values; choose one with --value", values.text);
    }
    if (rows->infinite_line > 0 && filled == 1 && rows->ids.count <= 1) {
        return FAIL("line %" PRId64 ": value %" PRId64 " of %s is infinite", rows->infinite_line,
                    rows->infinite_row + 1, values.text);
    }
    if (rows->series != NULL && rows->unnamed_line > 0) {
        return FAIL("line %" PRId64 " names no series in %s", rows->unnamed_line,
                    column_names(&state->found, chosen->ids).text);
    }
    return asked->ids.count > 0 || rows->times == NULL || ids_are_spelled_alike(rows);
}

/* With no times, each series counts its own rows from 1. */
static void number_rows(table *rows) {
    int64_t *counts = NEW(int64_t, rows->ids.count);
    rows->times = resize(NULL, rows->rows, sizeof(time_value));
    for (int64_t row = 0; row < rows->rows; row++) {
        rows->times[row].count = ++counts[rows->series != NULL ? rows->series[row] : 0];
    }
    free(counts);
}

static bool refuse_times(const builder *state, const basecast_error *error) {
    const basecast_grid *grid = &state->grid;
    if (grid->row < 0 || grid->other_row < 0) {
        return FAIL("%s", error->message);
    }
    calendar times = state->data->calendar;
    times.step = 0;
    const int64_t rows[] = {smaller(grid->row, grid->other_row),
                            larger(grid->row, grid->other_row)};
    const time_text first = calendar_text(&times, state->rows.times[rows[0]].count, 0);
    const time_text second = calendar_text(&times, state->rows.times[rows[1]].count, 0);
    const phrase lines = say("line %" PRId64 " and line %" PRId64, line_of(&state->rows, rows[0]),
                             line_of(&state->rows, rows[1]));
    const char *remedy =
        state->found.header_line == 0 && state->found.separator == ',' && times.unit == IN_INTEGERS
            ? "give --row-order, or --separator none if the commas are in numbers"
            : "give --row-order to take the rows as they come";
    if (error->status == BASECAST_REPEATED_TIME) {
        return FAIL("%s have the same time, %s; remove one, tell the series apart with --id, or %s",
                    lines.text, first.text, remedy);
    }
    if (error->status == BASECAST_IRREGULAR_TIMES) {
        return FAIL(
            "the times are irregular: %s (%s and %s) are closer than most; mend them, or %s",
            lines.text, first.text, second.text, remedy);
    }
    return FAIL("the times are irregular or too far apart: the absent times between %s (%s and %s) "
                "are over the limit; mend them, or %s",
                lines.text, first.text, second.text, remedy);
}

static bool place_rows(builder *state, date_order order) {
    table *rows = &state->rows;
    if (rows->times == NULL) {
        number_rows(rows);
    } else if (dates_settle(rows, order,
                            state->found.columns[state->chosen.times.indices[0]].heading)) {
        state->data->calendar = calendar_fit(rows);
    } else {
        return false;
    }
    const int64_t count = larger(rows->ids.count, 1);
    state->grid = (basecast_grid){.size = sizeof(basecast_grid),
                                  .series_count = count,
                                  .starts = NEW(int64_t, count),
                                  .offsets = NEW(int64_t, count + 1)};
    int32_t *series = rows->series;
    state->slots = series != NULL ? series : resize(NULL, rows->rows, sizeof(int32_t));
    rows->series = NULL;
    basecast_error error;
    if (basecast_grid_place(series, &rows->times->count, rows->rows, NULL, &state->grid,
                            state->slots, &error) != BASECAST_OK) {
        return refuse_times(state, &error);
    }
    /* A lone date has no step of its own. */
    const bool lone_dates = state->data->calendar.unit == IN_MICROSECONDS && rows->rows == count;
    state->data->calendar.step = lone_dates ? DAY : state->grid.step;
    free(rows->times);
    rows->times = NULL;
    return true;
}

/* Puts one column of the table on the grid. */
static void spread(const builder *state, int column, double *values) {
    const table *rows = &state->rows;
    for (int64_t slot = 0; state->grid.absent > 0 && slot < rows->rows + state->grid.absent;
         slot++) {
        values[slot] = NAN;
    }
    for (int64_t row = 0; row < rows->rows; row++) {
        values[state->slots[row]] = rows->numbers[row * rows->width + column];
    }
}

static void add_name(names *list, const survey *found, int index) {
    const int32_t count = list->count;
    phrase name = say("%s", found->columns[index].name);
    while (names_number(list, cell_of(name.text)) < count) {
        name = say("%.900s (column %d)", name.text, index + 1);
    }
}

/* Each column is a series, which runs from its first number to its last. */
static void build_wide(builder *state) {
    panel *data = state->data;
    const column_list values = state->chosen.values;
    const int64_t length = state->grid.offsets[1];
    data->values = resize(NULL, length * values.count, sizeof(double));
    data->offsets = NEW(int64_t, values.count + 1);
    data->starts = NEW(int64_t, values.count);
    for (int column = 0; column < values.count; column++) {
        if (!state->rows.filled[column]) {
            continue;
        }
        const int64_t series = data->series.count;
        double *own = data->values + data->offsets[series];
        spread(state, column, own);
        int64_t first = 0;
        int64_t end = length;
        for (; isnan(own[first]); first++) {
        }
        for (; isnan(own[end - 1]); end--) {
        }
        memmove(own, own + first, (size_t)(end - first) * sizeof(double));
        data->offsets[series + 1] = data->offsets[series] + end - first;
        data->starts[series] = (int64_t)((uint64_t)state->grid.starts[0] +
                                         (uint64_t)first * (uint64_t)state->grid.step);
        add_name(&data->series, &state->found, values.indices[column]);
    }
}

static void build_long(builder *state, int column) {
    panel *data = state->data;
    table *rows = &state->rows;
    if (state->grid.in_order && rows->width == 1 && state->chosen.forecasts.count == 0) {
        data->values = rows->numbers;
        rows->numbers = NULL;
    } else {
        data->values = resize(NULL, rows->rows + state->grid.absent, sizeof(double));
        spread(state, column, data->values);
    }
    data->offsets = state->grid.offsets;
    data->starts = state->grid.starts;
    state->grid.offsets = state->grid.starts = NULL;
    data->series = rows->ids;
    rows->ids = (names){0};
    if (data->series.count == 0) {
        add_name(&data->series, &state->found, state->chosen.values.indices[column]);
    }
}

static bool has_forecast(const panel *data, int64_t slot) {
    for (int model = 0; model < data->models.count; model++) {
        if (!isnan(data->forecasts[model][slot])) {
            return true;
        }
    }
    return false;
}

/* Moves a test span's forecasts to `to`. A missing actual needs none, as it is not scored. */
static bool pack_span(const builder *state, int64_t first, int64_t end, int64_t to) {
    const panel *data = state->data;
    for (int64_t slot = first; slot < end; slot++) {
        for (int model = 0; model < data->models.count; model++) {
            const double forecast = data->forecasts[model][slot];
            if (isnan(forecast) && !isnan(data->values[slot])) {
                int64_t row = 0;
                for (; state->slots[row] != slot; row++) {
                }
                return FAIL("line %" PRId64 ": \"%s\" has no forecast, inside the test span",
                            line_of(&state->rows, row), name_at(&data->models, model));
            }
            data->forecasts[model][to + slot - first] = isnan(forecast) ? 0 : forecast;
        }
    }
    return true;
}

/* A series' test span runs from its first forecast to its last, and the series ends there. */
static bool build_forecasts(builder *state) {
    panel *data = state->data;
    const column_list columns = state->chosen.forecasts;
    const int64_t count = data->series.count;
    const int64_t total = data->offsets[count];
    data->forecasts = NEW(double *, columns.count);
    data->forecast_offsets = NEW(int64_t, count + 1);
    data->tests = NEW(int64_t, count);
    for (int model = 0; model < columns.count; model++) {
        add_name(&data->models, &state->found, columns.indices[model]);
        data->forecasts[model] = resize(NULL, total, sizeof(double));
        spread(state, state->chosen.values.count + model, data->forecasts[model]);
    }
    for (int64_t series = 0, start = 0; series < count; series++) {
        const int64_t next_start = data->offsets[series + 1];
        int64_t first = start;
        int64_t end = next_start;
        for (; end > start && (!has_forecast(data, end - 1) || isnan(data->values[end - 1]));
             end--) {
        }
        for (; first < end && !has_forecast(data, first); first++) {
        }
        if (!pack_span(state, first, end, data->forecast_offsets[series])) {
            return false;
        }
        data->tests[series] = end - first;
        data->forecast_offsets[series + 1] = data->forecast_offsets[series] + end - first;
        data->offsets[series + 1] = data->offsets[series] + end - start;
        memmove(data->values + data->offsets[series], data->values + start,
                (size_t)(end - start) * sizeof(double));
        start = next_start;
    }
    if (count == 1 && data->tests[0] > 0 && data->tests[0] == data->offsets[1]) {
        return FAIL("every row has a forecast, so the baselines have no history to start from; add "
                    "the earlier values, with the forecast left empty");
    }
    if (data->offsets[count] == 0) {
        return FAIL("no row has both a value and a forecast in %s",
                    column_names(&state->found, columns).text);
    }
    const int64_t left_out = total - data->offsets[count];
    if (left_out > 0) {
        note("left out %" PRId64 " point%s after the last that has both a value and a forecast",
             left_out, plural(left_out));
    }
    return true;
}

static void tell_roles(const builder *state, column_list values) {
    const survey *found = &state->found;
    const roles *chosen = &state->chosen;
    if (found->skipped > 0) {
        note("left out %d line%s above the data, which starts on line %" PRId64, found->skipped,
             plural(found->skipped), found->first_line);
    }
    const bool timed = state->data->calendar.unit != IN_ROWS;
    note("values from %s%s%s%s%s", column_names(found, values).text, timed ? "; times from " : "",
         timed ? column_names(found, chosen->times).text : "",
         chosen->ids.count > 0 ? "; series from " : "", column_names(found, chosen->ids).text);
    if (state->rows.infinite_line > 0) {
        note("line %" PRId64 " holds an infinite value", state->rows.infinite_line);
    }
    if (state->grid.absent > 0) {
        note("%" PRId64 " absent time%s filled with a missing value, so that a gap does not shift "
             "the season",
             state->grid.absent, state->grid.absent == 1 ? " was" : "s were");
    }
}

static bool build(builder *state) {
    column_list used = {NEW(int, state->chosen.values.count), 0};
    int column = 0;
    for (int slot = 0; slot < state->chosen.values.count; slot++) {
        if (state->rows.filled[slot]) {
            used.indices[used.count++] = state->chosen.values.indices[slot];
            column = slot;
        }
    }
    tell_roles(state, used);
    free(used.indices);
    if (used.count > 1) {
        build_wide(state);
        return true;
    }
    build_long(state, column);
    return state->chosen.forecasts.count == 0 || build_forecasts(state);
}

bool panel_read(FILE *file, const hints *asked, panel *data) {
    *data = (panel){0};
    builder state = {.data = data};
    records from;
    const bool read = records_open(&from, file) && survey_take(&from, asked, &state.found) &&
                      roles_choose(&state.found, asked, &state.chosen) &&
                      table_read(&from, &state.found, &state.chosen, asked, &state.rows);
    records_close(&from);
    const bool built =
        read && confirm_roles(&state, asked) && place_rows(&state, asked->dates) && build(&state);
    survey_free(&state.found);
    roles_free(&state.chosen);
    table_free(&state.rows);
    free(state.grid.starts);
    free(state.grid.offsets);
    free(state.slots);
    return built;
}

void panel_free(panel *data) {
    for (int model = 0; model < data->models.count; model++) {
        free(data->forecasts[model]);
    }
    names_free(&data->series);
    names_free(&data->models);
    free(data->values);
    free(data->offsets);
    free(data->starts);
    free(data->forecasts);
    free(data->forecast_offsets);
    free(data->tests);
}
