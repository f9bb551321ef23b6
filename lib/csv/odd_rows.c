/* Cells and records that are not plain data: words, faults and footers. */
#include "csv/rows.h"

bool basecast__csv_refuse_cell(const bc_row_reader *state, int index, bc_cell text,
                               const char *fault) {
    bc_csv *csv = state->csv;
    const bc_column_facts *at = &csv->layout.columns[index];
    return BC_REFUSE(csv, "line %" PRId64 ", column %d%s%.40s%s: \"%.*s\" %s", csv->records.line,
                     index + 1, at->named ? " (" : "", at->named ? at->name : "",
                     at->named ? ")" : "", BC_CELL(text), fault);
}

static const char advice_for_zero[] = "zero, give --absent zero; if for ";

static bool refuse_word(const bc_row_reader *state, int index, bc_cell text, bool may_be_zero) {
    char fault[160];
    const bool is_plain = bc_is_word(text, "-") || bc_is_word(text, "--");
    const bool is_quotable =
        bc_cell_length(text) <= 20 && memchr(text.at, '\'', bc_cell_length(text)) == NULL;
    const char *quote = is_quotable && !is_plain ? "'" : "";

    (void)snprintf(fault, sizeof fault,
                   "is not a number; if it stands for %sno value, give --missing %s%.*s%s",
                   may_be_zero ? advice_for_zero : "", quote,
                   BC_CELL(is_quotable ? text : bc_cell_of("and that word")), quote);
    return basecast__csv_refuse_cell(state, index, text, fault);
}

bool basecast__csv_take_word(bc_row_reader *state, int slot, int index, bc_cell text) {
    bc_number_column *column = &state->columns[slot];
    if (column->dropped || basecast__csv_is_marked(state->csv, text)) {
        return true;
    }
    bc_csv *csv = state->csv;
    const bool may_be_zero = slot < csv->roles.values.count && basecast__csv_may_be_zero(text);
    if (may_be_zero && csv->options.absent == BASECAST_ABSENT_ZERO) {
        csv->rows.numbers[csv->rows.count * csv->rows.width + slot] = 0;
        state->has_zero_dashes = true;
        return true;
    }
    if (!column->optional || csv->rows.filled[slot]) {
        return refuse_word(state, index, text, may_be_zero);
    }
    column->dropped = !basecast__csv_is_dash(text);
    column->dash_line = column->dash_line == 0 ? state->csv->records.line : column->dash_line;
    return true;
}

bool basecast__csv_check_number(bc_row_reader *state, int slot, int index, bc_cell text,
                                const bc_numeral *found) {
    bc_csv *csv = state->csv;
    if (state->columns[slot].dash_line > 0) {
        return BC_REFUSE(csv,
                         "line %" PRId64 ", column %d: a dash is not a number; if it stands "
                         "for %sno value, give it with --missing",
                         state->columns[slot].dash_line, index + 1,
                         slot < csv->roles.values.count ? advice_for_zero : "");
    }
    if (found->spaced && csv->layout.separator == BC_NO_SEPARATOR && !csv->records.quoted &&
        csv->options.separator == 0) {
        return basecast__csv_refuse_cell(
            state, index, text,
            "could be one number or two; give --separator none or --separator space");
    }
    /* Rows that are series may differ in their units. */
    if (found->unit != state->columns[slot].unit && csv->rows.filled[slot] &&
        csv->roles.across == NULL) {
        return basecast__csv_refuse_cell(state, index, text,
                                         "has another unit than the numbers above it");
    }
    if (isinf(found->value) && csv->rows.infinite_line == 0 && slot < csv->roles.values.count) {
        csv->rows.infinite_line = csv->records.line;
        csv->rows.infinite_row = csv->rows.count;
    }
    state->columns[slot].unit = found->unit;
    csv->rows.filled[slot] = true;
    return true;
}

bool basecast__csv_put_off_fault(bc_row_reader *state, int slot) {
    bc_csv *csv = state->csv;
    const bc_roles *chosen = &csv->roles;
    if (!chosen->has_sales || slot == chosen->sales_slot || slot >= chosen->values.count ||
        csv->error.status != BASECAST_INVALID_ARGUMENT) {
        return false;
    }
    if (csv->rows.beside_sales.status == BASECAST_OK) {
        csv->rows.beside_sales = csv->error;
    }
    csv->error.status = BASECAST_OK;
    state->columns[slot].dropped = true;
    return true;
}

bool basecast__csv_has_number(const bc_records *from, bc_column_list columns) {
    bc_numeral found;
    for (int i = 0; i < columns.count; i++) {
        if (basecast__read_number(bc_cell_at(from, columns.indices[i]), &found) ==
            BC_NUMBER_FOUND) {
            return true;
        }
    }
    return false;
}

bool basecast__csv_is_footer(const bc_row_reader *state) {
    const bc_csv *csv = state->csv;
    const bc_records *from = &csv->records;
    const bc_cell first = from->cells[0];
    if (csv->is_plain_frame) {
        for (int i = 1; i < csv->layout.width; i++) {
            if (csv->layout.columns[i].holds == BC_HOLDS_DATE && bc_is_empty(bc_cell_at(from, i)) &&
                bc_is_closing_label(first)) {
                return true;
            }
        }
        return bc_filled_width(from) == 1 && csv->layout.width > 1;
    }
    if (state->timed) {
        for (int i = 0; i < from->count; i++) {
            if (bc_is_closing_label(from->cells[i]) && !basecast__is_missing_word(from->cells[i])) {
                return true;
            }
        }
        return state->footer_line > 0 || (!basecast__csv_has_number(from, csv->roles.values) &&
                                          !basecast__csv_has_number(from, csv->roles.numbers));
    }
    bc_numeral found;
    const bool apart = state->footer_line > 0 || state->blank_line > state->last_line;
    return basecast__read_number(first, &found) == BC_NOT_A_NUMBER &&
           (bc_is_closing_label(first) || (apart && bc_filled_width(from) == 1));
}

bool basecast__csv_refuse_time(const bc_row_reader *state, int index, bc_cell text) {
    const bc_column_facts *column = &state->csv->layout.columns[index];
    bc_numeral number;
    if (basecast__read_number(text, &number) == BC_NUMBER_FOUND && number.value >= 10000 &&
        number.value <= 80000) {
        return basecast__csv_refuse_cell(state, index, text,
                                         "looks like a spreadsheet's serial time; format the "
                                         "column as dates, and save the file again");
    }
    const bool has_no_times = column->holds == BC_HOLDS_TEXT && state->csv->rows.count == 0 &&
                              column->counts[BC_HOLDS_DATE] == 0;
    return basecast__csv_refuse_cell(
        state, index, text,
        has_no_times ? "is not a time; write it like 1960-01-31 or, if the first row "
                       "is the oldest, give --row-order"
                     : "is not a time; write it like the others, or remove the line");
}

void basecast__csv_note_records(const bc_row_reader *state) {
    bc_csv *csv = state->csv;
    if (state->footer_line > 0) {
        basecast__csv_note(csv,
                           "left out what stands below the table, from line %" PRId64 " (\"%s\")",
                           state->footer_line, state->footer);
    }
    if (state->has_zero_dashes) {
        basecast__csv_note(
            csv, "a dash is read as zero; if it stands for no value, give it with --missing");
    }
    if (state->yearly_rows > 0) {
        basecast__csv_note(csv, "left out the yearly averages, numbered M13 or Q05");
    }
    if (state->empty_rows > 0) {
        basecast__csv_note(csv, "left out %" PRId64 " row%s with a total or with no number",
                           state->empty_rows, state->empty_rows == 1 ? "" : "s");
    }
    if (state->inner_blanks > 0 && !state->timed && !csv->is_plain_frame) {
        basecast__csv_note(
            csv, "blank lines between the rows were skipped; write NA for a missing value");
    }
    if (state->descents > 0) {
        basecast__csv_note(
            csv, "the times run backwards, but --row-order takes the first row as the oldest");
    }
}
