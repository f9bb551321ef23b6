#include "read/table.h"

#include "read/marks.h"

enum { MOST_JOINED_BYTES = 1024 };

typedef struct source {
    int index;
    bool optional; /* it was guessed while empty, and text in it shows that it is for remarks */
    bool dropped;
    char unit;
} source;

typedef struct reader {
    records *from;
    const survey *found;
    const roles *chosen;
    const hints *asked;
    table *rows;
    source *sources; /* [width] */
    int64_t room;
    bool timed;
    marks marks;
    int64_t last_line;  /* of data */
    int64_t blank_line; /* the latest */
    int64_t inner_blanks;
    int64_t footer_line; /* the first below the table, or 0 */
    phrase footer;
    int64_t descents; /* with --row-order, how many more times fall than rise */
    int64_t last_time;
    char joined[MOST_JOINED_BYTES];
} reader;

int64_t line_of(const table *rows, int64_t row) {
    const line_run *run = &rows->runs[rows->run_count - 1];
    while (run->row > row) {
        run--;
    }
    return run->line + (row - run->row) * run->stride;
}

static void note_line(table *rows, int64_t line) {
    if (rows->run_count > 0) {
        line_run *run = &rows->runs[rows->run_count - 1];
        run->stride = rows->rows == run->row + 1 ? line - run->line : run->stride;
        if (line == run->line + (rows->rows - run->row) * run->stride) {
            return;
        }
    }
    if ((rows->run_count & (rows->run_count - 1)) == 0) {
        rows->runs = resize(rows->runs, 2 * rows->run_count, sizeof(line_run));
    }
    rows->runs[rows->run_count++] = (line_run){rows->rows, line, 1};
}

static bool make_room(reader *state) {
    table *rows = state->rows;
    if (rows->rows == INT32_MAX) {
        return FAIL("the file has more than the limit of %" PRId32 " rows", INT32_MAX);
    }
    state->room = smaller(state->room + state->room / 2 + 16, INT32_MAX);
    rows->numbers = resize(rows->numbers, state->room * rows->width, sizeof(double));
    if (state->chosen->ids.count > 0) {
        rows->series = resize(rows->series, state->room, sizeof(int32_t));
    }
    if (state->timed) {
        rows->times = resize(rows->times, state->room, sizeof(time_value));
        rows->offsets = resize(rows->offsets, state->room, 1);
    }
    return true;
}

/* Several cells as one: "north/apples", or "1960 Q1" from a year and a quarter. */
static cell join(reader *state, column_list list, char glue) {
    size_t length = 0;
    for (int i = 0; i < list.count; i++) {
        const cell part = cell_at(state->from, list.indices[i]);
        const heading known = state->found->columns[list.indices[i]].heading;
        if (length + cell_length(part) + 2 > MOST_JOINED_BYTES) {
            state->from->problem = "the cells of its id or time are longer than 1000 bytes";
            break;
        }
        if (i > 0) {
            state->joined[length++] = glue;
        }
        if ((known == HEADING_QUARTER || known == HEADING_WEEK) && is_digit(first_of(part))) {
            state->joined[length++] = known == HEADING_QUARTER ? 'Q' : 'W';
        }
        memcpy(state->joined + length, part.at, cell_length(part));
        length += cell_length(part);
    }
    return (cell){state->joined, state->joined + length};
}

static inline cell joined(reader *state, column_list list, char glue) {
    return list.count == 1 ? cell_at(state->from, list.indices[0]) : join(state, list, glue);
}

static bool refuse_cell(const reader *state, int index, cell text, const char *fault) {
    const column_facts *at = &state->found->columns[index];
    return FAIL("line %" PRId64 ", column %d%s: \"%.*s\" %s", state->from->line, index + 1,
                at->named ? say(" (%.60s)", at->name).text : "", SHOWN(text), fault);
}

static bool take_time(reader *state, cell text, const stamp *time) {
    table *rows = state->rows;
    const unsigned must_agree = TIME_INTEGER | TIME_HAS_OFFSET;
    if (rows->rows > 0 && ((time->form ^ rows->forms) & must_agree) != 0) {
        return refuse_cell(state, state->chosen->times.indices[0], text,
                           (time->form ^ rows->forms) & TIME_INTEGER
                               ? "is another kind of time than those above it"
                               : "and the times above it must all have a UTC offset, or none");
    }
    rows->forms |= time->form;
    rows->times[rows->rows] = time->value;
    if (time->form & TIME_HAS_OFFSET) {
        rows->offsets[rows->rows] = time->offset;
    }
    return true;
}

static bool take_number(reader *state, int slot) {
    table *rows = state->rows;
    source *column = &state->sources[slot];
    const cell text = cell_at(state->from, column->index);
    const int64_t index = rows->rows * rows->width + slot;
    numeral found;
    const number_kind kind = column->dropped ? NUMBER_MISSING : read_number(text, &found);
    if (kind == NUMBER_MISSING ||
        (kind == NOT_A_NUMBER && column->optional && !rows->filled[slot])) {
        column->dropped |= kind == NOT_A_NUMBER;
        rows->numbers[index] = NAN;
        return true;
    }
    if (kind != NUMBER_FOUND) {
        return refuse_cell(state, column->index, text,
                           "is not a number; leave a missing value empty, or write NA");
    }
    if (found.spaced && state->found->separator == NO_SEPARATOR && !state->from->quoted &&
        state->asked->separator == '\0') {
        return refuse_cell(
            state, column->index, text,
            "could be one number or two; give --separator none or --separator space");
    }
    if (found.unit != column->unit && rows->filled[slot]) {
        return refuse_cell(state, column->index, text,
                           "has another unit than the numbers above it");
    }
    if (!marks_weigh(&state->marks, &found, index, state->from->line)) {
        const int64_t proof = state->marks.proof_line;
        return refuse_cell(state, column->index, text,
                           proof > 0
                               ? say("has another decimal mark than line %" PRId64, proof).text
                               : "has another decimal mark than --decimal gives");
    }
    if (isinf(found.value) && rows->infinite_line == 0 && slot < state->chosen->values.count) {
        rows->infinite_line = state->from->line;
        rows->infinite_row = rows->rows;
    }
    column->unit = found.unit;
    rows->filled[slot] = true;
    rows->numbers[index] = found.value;
    return true;
}

static bool has_value(const reader *state) {
    numeral found;
    for (int slot = 0; slot < state->rows->width; slot++) {
        if (read_number(cell_at(state->from, state->sources[slot].index), &found) == NUMBER_FOUND) {
            return true;
        }
    }
    return false;
}

static bool is_comment(cell text) {
    return take_prefix(&text, "# ");
}

/* Whether a row that has no time is a total or a note, and no row of data with a fault. */
static bool is_footer(const reader *state) {
    const records *from = state->from;
    const cell first = from->cells[0];
    if (state->timed) {
        for (int i = 0; i < from->count; i++) {
            if (is_closing_label(from->cells[i])) {
                return true;
            }
        }
        return state->footer_line > 0 || !has_value(state);
    }
    numeral found;
    const bool apart = state->footer_line > 0 || state->blank_line > state->last_line;
    return read_number(first, &found) == NOT_A_NUMBER &&
           (is_closing_label(first) || (apart && filled_width(from) == 1));
}

static void watch_direction(reader *state) {
    stamp time;
    if (read_time(joined(state, state->chosen->times, ' '), false, &time) &&
        !(time.form & TIME_EITHER_ORDER)) {
        const written_date date = time.value.date;
        const int64_t now =
            time.form == TIME_INTEGER
                ? time.value.count
                : (((int64_t)date.year * 32 + (int)date.month) * 32 + (int)date.day) * DAY +
                      (int64_t)date.clock;
        state->descents += (now < state->last_time) - (now > state->last_time);
        state->last_time = now;
    }
}

static bool take_row(reader *state, cell time_cell, const stamp *time) {
    const records *from = state->from;
    table *rows = state->rows;
    if (state->footer_line > 0) {
        return FAIL("line %" PRId64 ": \"%s\" is no row of data, yet data follows on line %" PRId64,
                    state->footer_line, state->footer.text, from->line);
    }
    if (from->count > state->found->most_cells && filled_width(from) > state->found->most_cells) {
        return FAIL("line %" PRId64 " has %d cells where the table has %d columns; a number or a "
                    "name that holds the separator needs quotes",
                    from->line, filled_width(from), state->found->most_cells);
    }
    if ((rows->rows == state->room && !make_room(state)) ||
        (state->timed && !take_time(state, time_cell, time))) {
        return false;
    }
    if (rows->series != NULL) {
        const cell id = joined(state, state->chosen->ids, '/');
        rows->series[rows->rows] = names_number(&rows->ids, id);
        if (is_empty(id) && rows->unnamed_line == 0) {
            rows->unnamed_line = from->line;
        }
    }
    for (int slot = 0; slot < rows->width; slot++) {
        if (!take_number(state, slot)) {
            return false;
        }
    }
    if (!state->timed && state->chosen->times.count > 0) {
        watch_direction(state);
    }
    note_line(rows, from->line);
    state->inner_blanks += state->blank_line > state->last_line;
    state->last_line = from->line;
    rows->rows++;
    return true;
}

static bool take_record(reader *state) {
    const records *from = state->from;
    const bool lone_empty_cell = from->quoted && state->found->width == 1;
    if (filled_width(from) == 0 && !lone_empty_cell) {
        state->blank_line = from->line;
        return true;
    }
    stamp time = {0};
    const cell text = state->timed ? joined(state, state->chosen->times, ' ') : from->cells[0];
    if (state->timed && read_time(text, state->asked->dates == YEAR_FIRST, &time)) {
        return take_row(state, text, &time);
    }
    if (is_comment(from->cells[0])) {
        return true;
    }
    if (from->misquoted && state->footer_line == 0) {
        return FAIL("line %" PRId64 " has a quote that is stray or never closed", from->line);
    }
    if (is_footer(state)) {
        if (state->footer_line == 0) {
            state->footer_line = from->line;
            state->footer = say("%.*s", SHOWN(is_empty(text) ? from->cells[0] : text));
        }
        return true;
    }
    return state->timed ? refuse_cell(state, state->chosen->times.indices[0], text,
                                      "is not a time; write it like 1960-01-31, or give "
                                      "--row-order to take the rows as they come")
                        : take_row(state, text, &time);
}

static bool take_records(reader *state) {
    records *from = state->from;
    for (records_restart(from, state->found->separator, false); records_next(from);) {
        if (from->line >= state->found->first_line && !take_record(state)) {
            return false;
        }
        if (from->problem != NULL) {
            break;
        }
    }
    if (from->problem != NULL) {
        return FAIL("cannot read line %" PRId64 ": %s", from->line, from->problem);
    }
    if (state->rows->rows == 0) {
        return FAIL("the file has no rows of data");
    }
    if (state->footer_line > 0) {
        note("left out what stands below the table, from line %" PRId64 " (\"%s\")",
             state->footer_line, state->footer.text);
    }
    if (state->inner_blanks > 0 && !state->timed) {
        note("blank lines between the rows were skipped; write NA for a missing value");
    }
    if (state->descents > 0) {
        note("the times run backwards, but --row-order takes the first row as the oldest");
    }
    return marks_settle(&state->marks, state->found->separator, state->rows->numbers,
                        state->rows->rows * state->rows->width);
}

bool table_read(records *from, const survey *found, const roles *chosen, const hints *asked,
                table *rows) {
    *rows = (table){.width = chosen->values.count + chosen->forecasts.count};
    rows->filled = NEW(bool, rows->width);
    reader state = {.from = from,
                    .found = found,
                    .chosen = chosen,
                    .asked = asked,
                    .rows = rows,
                    .sources = NEW(source, rows->width),
                    .timed = chosen->times.count > 0 && !asked->row_order,
                    .marks.decimal = asked->decimal};
    for (int slot = 0; slot < rows->width; slot++) {
        const int forecast = slot - chosen->values.count;
        const int index =
            forecast < 0 ? chosen->values.indices[slot] : chosen->forecasts.indices[forecast];
        state.sources[slot].index = index;
        state.sources[slot].optional =
            forecast < 0 && chosen->values_guessed && found->columns[index].holds == HOLDS_NOTHING;
    }
    const bool taken = take_records(&state);
    free(state.sources);
    free(state.marks.unsure);
    return taken;
}

void table_free(table *rows) {
    names_free(&rows->ids);
    free(rows->series);
    free(rows->times);
    free(rows->offsets);
    free(rows->numbers);
    free(rows->filled);
    free(rows->runs);
}
