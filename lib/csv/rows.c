/* The whole file as ids, times and numbers, in the order that it has them. */
#include "csv/rows.h"
#include "base/text.h"
#include "table/empty_cell.h"

int64_t basecast__csv_line_of(const bc_rows *rows, int64_t row) {
    const bc_line_run *run = &rows->runs[rows->run_count - 1];
    while (run->row > row) {
        run--;
    }
    return run->line + (row - run->row) * run->stride;
}

/* Records the line of the next row, for messages. */
static bool note_line(bc_csv *csv, int64_t line) {
    bc_rows *rows = &csv->rows;
    if (rows->run_count > 0) {
        bc_line_run *run = &rows->runs[rows->run_count - 1];
        run->stride = rows->count == run->row + 1 ? line - run->line : run->stride;
        if (line == run->line + (rows->count - run->row) * run->stride) {
            return true;
        }
    }
    if ((rows->run_count & (rows->run_count - 1)) == 0 &&
        !basecast__resize(&csv->host, &rows->runs, rows->run_count, 2 * rows->run_count + 1,
                          sizeof(bc_line_run))) {
        return basecast__csv_no_memory(csv);
    }
    rows->runs[rows->run_count++] = (bc_line_run){rows->count, line, 1};
    return true;
}

static bool make_room(bc_row_reader *state) {
    bc_csv *csv = state->csv;
    bc_rows *rows = &csv->rows;
    if (rows->count == INT32_MAX) {
        basecast__describe(&csv->error, BASECAST_OVER_LIMIT,
                           "the file has more than the limit of %d rows", INT32_MAX);
        return false;
    }
    const int64_t room = state->capacity = bc_min(rows->count + rows->count / 2 + 16, INT32_MAX);
    const basecast_host *host = &csv->host;
    const int64_t used = rows->count;
    bool has_room =
        basecast__resize(host, &rows->numbers, used * rows->width, room * rows->width, 8) &&
        (csv->roles.ids.count == 0 || basecast__resize(host, &rows->ids.codes, used, room, 4)) &&
        (!state->timed || (basecast__resize(host, &rows->times, used, room, 8) &&
                           basecast__resize(host, &rows->offsets, used, room, 1)));
    for (int i = 0; i < csv->roles.labels.count && has_room; i++) {
        has_room = basecast__resize(host, &rows->labels[i].codes, used, room, 4);
    }
    return has_room || basecast__csv_no_memory(csv);
}

/* Several cells as one, after `length` bytes: "1960 Q1" from a year and a quarter, or an id. */
static bc_cell join(bc_row_reader *state, bc_column_list list, char glue, size_t length) {
    bc_records *from = &state->csv->records;
    for (int i = 0; i < list.count; i++) {
        bc_cell part = bc_cell_at(from, list.indices[i]);
        (void)(glue == ' ' && bc_take_suffix(&part, ".0"));
        const bc_heading known = state->csv->layout.columns[list.indices[i]].heading;
        if (length + bc_cell_length(part) + 2 > BC_MAX_JOINED_BYTES) {
            from->problem = "the cells of its id or time are longer than 1000 bytes";
            from->status = BASECAST_OVER_LIMIT;
            break;
        }
        if (i > 0) {
            state->joined[length++] = glue;
        }
        if ((known == BC_HEADING_QUARTER || known == BC_HEADING_WEEK) && glue == ' ' &&
            bc_is_digit(bc_first_of(part))) {
            state->joined[length++] = known == BC_HEADING_QUARTER ? 'Q' : 'W';
        }
        memcpy(state->joined + length, part.at, bc_cell_length(part));
        length += bc_cell_length(part);
    }
    return (bc_cell){state->joined, state->joined + length};
}

static inline bc_cell joined(bc_row_reader *state, bc_column_list list, char glue) {
    return list.count == 1 ? bc_cell_at(&state->csv->records, list.indices[0])
                           : join(state, list, glue, 0);
}

/* The time of one value in a row whose times run across. A year may be written as 2019/20. */
static bc_cell time_across(bc_row_reader *state, const bc_time_heading *heading) {
    const bc_roles *chosen = &state->csv->roles;
    if (chosen->times.count == 0) {
        return bc_cell_of(heading->text);
    }
    if (chosen->heading_leads) {
        const int length = snprintf(state->joined, sizeof state->joined, "%s ", heading->text);
        return join(state, chosen->times, ' ', (size_t)length);
    }
    char *end = state->joined + bc_cell_length(join(state, chosen->times, ' ', 0));
    uint64_t year = 0;
    if (bc_is_letter(heading->text[0]) &&
        bc_take_digits(&(bc_cell){state->joined, end}, &year) == 4) {
        end = bc_write_integer(state->joined, (int64_t)year + heading->years_later);
    }
    end += snprintf(end, sizeof *heading, " %s", heading->text);
    return (bc_cell){state->joined, end};
}

static inline bool take_number(bc_row_reader *state, int slot, int index) {
    bc_csv *csv = state->csv;
    bc_rows *rows = &csv->rows;
    const bc_number_column *column = &state->columns[slot];
    const bc_cell text = bc_cell_at(&csv->records, index);
    const int64_t place = rows->count * rows->width + slot;
    bc_numeral found;
    const bc_number_kind kind =
        column->dropped ? BC_NUMBER_MISSING : basecast__read_number(text, &found);
    if (kind != BC_NUMBER_FOUND) {
        rows->numbers[place] = bc_is_empty(text) ? state->empty_cell : NAN;
        rows->empty_cells += bc_is_empty(text);
        return kind == BC_NUMBER_MISSING || basecast__csv_take_word(state, slot, index, text);
    }
    if ((!rows->filled[slot] || found.spaced || found.unit != column->unit || isinf(found.value)) &&
        !basecast__csv_check_number(state, slot, index, text, &found)) {
        return false;
    }
    if (!bc_weigh_mark(csv, &state->mark, &found, place)) {
        char fault[80] = "has another decimal mark than --decimal gives";
        if (state->mark.proof_line > 0) {
            (void)snprintf(fault, sizeof fault, "has another decimal mark than line %" PRId64,
                           state->mark.proof_line);
        }
        rows->numbers[place] = NAN;
        return csv->error.status == BASECAST_OK &&
               (basecast__csv_is_marked(csv, text) ||
                basecast__csv_refuse_cell(state, index, text, fault));
    }
    rows->numbers[place] = found.value;
    return true;
}

/* Counts whether the times rise or fall, though --row-order does not use them. */
static void watch_direction(bc_row_reader *state) {
    bc_stamp time;
    if (basecast__read_time(joined(state, state->csv->roles.times, ' '), false, &time) &&
        !(time.form & (BC_TIME_EITHER_ORDER | BC_TIME_DECIMAL))) {
        const bc_written_date date = time.value.date;
        const int64_t now =
            time.form == BC_TIME_INTEGER
                ? time.value.count
                : (((int64_t)date.year * 32 + (int)date.month) * 32 + (int)date.day) * BC_DAY +
                      (int64_t)date.clock;
        state->descents += (now < state->last_time) - (now > state->last_time);
        state->last_time = now;
    }
}

static bool check_record(bc_row_reader *state) {
    bc_csv *csv = state->csv;
    const bc_records *from = &csv->records;
    if (state->footer_line > 0) {
        return BC_REFUSE(
            csv, "line %" PRId64 ": \"%s\" is no row of data, yet data follows on line %" PRId64,
            state->footer_line, state->footer, from->line);
    }
    if (from->count > csv->layout.most_cells && bc_filled_width(from) > csv->layout.most_cells) {
        return BC_REFUSE(csv,
                         "line %" PRId64 " has %d cells where the table has %d columns; a number "
                         "or a name that holds the separator needs quotes",
                         from->line, bc_filled_width(from), csv->layout.most_cells);
    }
    state->inner_blanks += state->blank_line > state->last_line;
    state->last_line = from->line;
    return true;
}

/* Adds the time and the texts of a row whose numbers are in place. */
static inline bool finish_row(bc_row_reader *state, int time_column, bc_cell time_text,
                              bc_stamp time) {
    bc_csv *csv = state->csv;
    bc_rows *rows = &csv->rows;
    if (state->timed) {
        const char *fault = bc_append_time(rows->times, rows->count, &rows->forms, time);
        if (fault != NULL) {
            return basecast__csv_refuse_cell(state, time_column, time_text, fault);
        }
        if (time.form & BC_TIME_HAS_OFFSET) {
            rows->offsets[rows->count] = time.offset;
        }
    }
    int32_t code = 0;
    if (csv->roles.ids.count > 0) {
        const bc_cell id = joined(state, csv->roles.ids, BC_CELL_SEPARATOR);
        code = rows->ids.codes[rows->count] = basecast__names_add(&rows->ids.names, id);
        if (bc_is_empty(id) && rows->unnamed_line == 0) {
            rows->unnamed_line = csv->records.line;
        }
    }
    for (int i = 0; i < csv->roles.labels.count && code >= 0; i++) {
        code = rows->labels[i].codes[rows->count] = basecast__names_add(
            &rows->labels[i].names, bc_cell_at(&csv->records, csv->roles.labels.indices[i]));
    }
    const bool is_whole =
        code >= 0 ? note_line(csv, csv->records.line) : basecast__csv_no_memory(csv);
    rows->count++;
    return is_whole;
}

static bool take_row(bc_row_reader *state, bc_cell time_text, bc_stamp time) {
    bc_csv *csv = state->csv;
    if (!check_record(state) || (csv->rows.count == state->capacity && !make_room(state))) {
        return false;
    }
    for (int slot = 0; slot < csv->rows.width; slot++) {
        if (!take_number(state, slot, state->columns[slot].index) &&
            !basecast__csv_put_off_fault(state, slot)) {
            return false;
        }
    }
    if (!state->timed && csv->roles.times.count > 0) {
        watch_direction(state);
    }
    return finish_row(state, state->timed ? csv->roles.times.indices[0] : 0, time_text, time);
}

/* Each number of the record becomes a row, so a series ends at its last number. Where absent times
 * are zeros, a cell that says it is missing needs a row too. */
static bool take_rows_across(bc_row_reader *state) {
    bc_csv *csv = state->csv;
    const bc_roles *chosen = &csv->roles;
    bool is_taken = check_record(state);
    for (int i = 0; i < chosen->values.count && is_taken; i++) {
        const int index = chosen->values.indices[i];
        const bc_cell cell = bc_cell_at(&csv->records, index);
        if (csv->rows.count == state->capacity && !make_room(state)) {
            return false;
        }
        double *value = &csv->rows.numbers[csv->rows.count];
        *value = NAN;
        is_taken = basecast__csv_is_marked(csv, cell) || take_number(state, 0, index);
        const bool says_missing = isnan(*value) && !bc_is_empty(cell);
        csv->rows.missing_across += says_missing;
        if (is_taken &&
            (says_missing ? csv->options.absent == BASECAST_ABSENT_ZERO : !isnan(*value))) {
            const bc_cell text = time_across(state, &chosen->across[i]);
            bc_stamp time;
            is_taken = basecast__read_time(text, csv->options.dates == BASECAST_DATES_YMD, &time)
                           ? finish_row(state, index, text, time)
                           : basecast__csv_refuse_time(state, index, text);
        }
    }
    return is_taken;
}

/* A row of a series has a number, and is not named just like a total. */
static bool is_row_across(bc_row_reader *state) {
    const bc_csv *csv = state->csv;
    bc_stamp time;
    if (csv->roles.times.count > 0) {
        return basecast__read_time(time_across(state, &csv->roles.across[0]),
                                   csv->options.dates == BASECAST_DATES_YMD, &time);
    }
    const bc_cell first = csv->records.cells[0];
    return (basecast__csv_has_number(&csv->records, csv->roles.values) ||
            basecast__csv_is_row_of_zeros(csv)) &&
           !bc_is_word(first, "total") && !bc_is_word(first, "grand total") &&
           !bc_is_word(first, "sum");
}

/* A record that is no row of data: a comment, a yearly average, a footer, or else a fault. */
static bool take_other_record(bc_row_reader *state, bc_cell text) {
    bc_csv *csv = state->csv;
    const bc_records *from = &csv->records;
    if (bc_take_prefix(&(bc_cell){from->cells[0].at, from->cells[0].end}, "# ")) {
        return true;
    }
    if (from->misquoted && state->footer_line == 0) {
        return BC_REFUSE(csv, "line %" PRId64 " has a quote that is stray or never closed",
                         from->line);
    }
    bc_cell year = text;
    if (state->timed && (bc_take_suffix(&year, "M13") || bc_take_suffix(&year, "Q05"))) {
        state->yearly_rows++;
        return true;
    }
    if (csv->roles.across != NULL && csv->roles.times.count == 0) {
        /* Totals and rows without numbers may stand anywhere among the series. */
        state->empty_rows++;
        return true;
    }
    if (basecast__csv_is_footer(state)) {
        if (state->footer_line == 0) {
            state->footer_line = from->line;
            (void)snprintf(state->footer, sizeof state->footer, "%.*s",
                           BC_CELL(bc_is_empty(text) ? from->cells[0] : text));
        }
        return true;
    }
    return state->timed ? basecast__csv_refuse_time(state, csv->roles.times.indices[0], text)
                        : take_row(state, text, (bc_stamp){0});
}

/* A row of totals has a time where a spreadsheet has summed the column of integer times too. */
static bool is_total_of_times(const bc_csv *csv, bc_stamp time) {
    const bc_rows *rows = &csv->rows;
    if (time.form != BC_TIME_INTEGER || rows->count < 3 || csv->roles.ids.count == 0 ||
        time.value.count / 2 <= rows->times[rows->count - 1] ||
        !bc_is_closing_label(csv->records.cells[0])) {
        return false;
    }
    int64_t left = time.value.count, row = 0;
    for (; row < rows->count && rows->times[row] >= 0 && rows->times[row] <= left; row++) {
        left -= rows->times[row];
    }
    return row == rows->count && left == 0;
}

static bool take_record(bc_row_reader *state) {
    bc_csv *csv = state->csv;
    const bc_records *from = &csv->records;
    const bool lone_empty_cell = from->quoted && csv->layout.width == 1;
    if (bc_filled_width(from) == 0 && !lone_empty_cell) {
        state->blank_line = from->line;
        return true;
    }
    if (csv->roles.across != NULL) {
        return is_row_across(state)
                   ? take_rows_across(state)
                   : take_other_record(state, joined(state, csv->roles.times, ' '));
    }
    bc_stamp time;
    const bc_cell text = state->timed ? joined(state, csv->roles.times, ' ') : from->cells[0];
    return state->timed &&
                   basecast__read_time(text, csv->options.dates == BASECAST_DATES_YMD, &time) &&
                   !is_total_of_times(csv, time)
               ? take_row(state, text, time)
               : take_other_record(state, text);
}

static bool take_records(bc_row_reader *state) {
    bc_csv *csv = state->csv;
    bc_records *from = &csv->records;
    basecast__records_restart(from, csv->layout.separator, false);
    while (basecast__records_next(from)) {
        if (from->line >= csv->layout.first_line && !take_record(state)) {
            return false;
        }
        if (from->problem != NULL) {
            break;
        }
    }
    if (from->problem != NULL) {
        return basecast__csv_unreadable(csv);
    }
    if (csv->rows.count == 0) {
        return BC_REFUSE(csv, "the file has no rows of data");
    }
    basecast__csv_note_records(state);
    return basecast__resolve_mark(csv, &state->mark);
}

bool basecast__csv_read_rows(bc_csv *csv) {
    const bc_roles *chosen = &csv->roles;
    bc_rows *rows = &csv->rows;
    const bool is_across = chosen->across != NULL;
    rows->width = is_across ? 1 : chosen->values.count + chosen->numbers.count;
    rows->filled = basecast__csv_take(csv, rows->width, sizeof(bool));
    rows->labels = basecast__csv_take(csv, chosen->labels.count, sizeof(bc_coded_text));
    bc_row_reader state = {
        .csv = csv,
        .columns = basecast__csv_take(csv, rows->width, sizeof(bc_number_column)),
        .timed = is_across || (chosen->times.count > 0 && !csv->options.row_order),
        .empty_cell = basecast__csv_may_be_pivot(csv) ? bc_empty_cell() : NAN,
        .mark.decimal = (char)csv->options.decimal_mark};
    if (rows->filled == NULL || rows->labels == NULL || state.columns == NULL) {
        return false;
    }
    rows->ids.names.host = &csv->host;
    for (int i = 0; i < chosen->labels.count; i++) {
        rows->labels[i].names.host = &csv->host;
    }
    for (int slot = 0; slot < rows->width; slot++) {
        const int other = slot - chosen->values.count;
        const int index = other < 0 ? chosen->values.indices[slot] : chosen->numbers.indices[other];
        state.columns[slot].index = index;
        state.columns[slot].optional = (other < 0 ? chosen->values_guessed : csv->is_plain_frame) &&
                                       csv->layout.columns[index].holds == BC_HOLDS_NOTHING;
    }
    const bool taken = take_records(&state);
    basecast__release(&csv->host, state.mark.unsure);
    bc_seal_names(&rows->ids.names);
    return taken;
}
