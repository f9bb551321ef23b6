/* Whether a column that was taken for ids names series, and whether two ids are one. */
#include "csv/reader.h"

/* Each probe is a pass over the rows, so there are few. */
enum { PROBES = 9, COMPARED_BYTES = 1024 };

char *basecast__csv_tidy(bc_cell text, char *to) {
    char *end = to;
    while (!bc_is_empty(text)) {
        const bool is_wide = (unsigned char)*text.at >= 0x80;
        if (is_wide && (bc_take_prefix(&text, "\u200B") || bc_take_prefix(&text, "\uFEFF"))) {
            continue;
        }
        const bool is_space =
            is_wide && (bc_take_prefix(&text, "\u00A0") || bc_take_prefix(&text, "\u202F"));
        *end = (char)(is_space ? ' ' : *text.at++);
        end += *end != ' ' || end > to;
    }
    while (end > to && end[-1] == ' ') {
        end--;
    }
    return end;
}

/* Whether a row's time also stands in the series `other`, or with -1, in any but its own. */
static bool shares_time(const bc_rows *rows, int64_t probe, int32_t other) {
    const int32_t *series = rows->ids.codes;
    for (int64_t row = 0; row < rows->count; row++) {
        if (rows->times[row] == rows->times[probe] &&
            (other >= 0 ? series[row] == other : series[row] != series[probe])) {
            return true;
        }
    }
    return false;
}

static bool come_in_blocks(const bc_rows *rows) {
    int64_t row = 1;
    while (row < rows->count && rows->ids.codes[row] >= rows->ids.codes[row - 1]) {
        row++;
    }
    return row >= rows->count;
}

static bool ids_matter(const bc_rows *rows, bool named_as_group) {
    const bool recur = 2 * (int64_t)rows->ids.names.count <= rows->count;
    if (rows->times == NULL) {
        return recur && (named_as_group || come_in_blocks(rows));
    }
    if (recur && named_as_group && come_in_blocks(rows)) {
        return true;
    }
    int repeated = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        repeated += shares_time(rows, (2 * probe + 1) * rows->count / (2 * PROBES), -1);
    }
    /* A number for each order or invoice does not recur, though its date does. */
    return repeated > PROBES / 3 && (rows->ids.names.count < rows->count || rows->count < 8);
}

static int64_t first_row_of(const bc_rows *rows, int32_t series) {
    int64_t row = 0;
    while (rows->ids.codes[row] != series) {
        row++;
    }
    return row;
}

typedef struct spelling {
    char text[COMPARED_BYTES + 1];
} spelling;

static bc_cell spell(const bc_rows *rows, int32_t series, spelling *to) {
    const char *name = bc_name_in_set(&rows->ids.names, series);
    const bc_cell start = {name, name + bc_min((int64_t)strlen(name), COMPARED_BYTES)};
    char *end = basecast__csv_tidy(start, to->text);
    *end = '\0';
    for (char *at = to->text; at < end; at++) {
        *at = (char)(*at == BC_CELL_SEPARATOR ? '/' : *at);
    }
    return (bc_cell){to->text, end};
}

/* Numbers a name without its letter case or a full stop at its end. */
static int32_t number_loosely(bc_name_set *list, const bc_rows *rows, int32_t series) {
    spelling lower;
    bc_cell loose = spell(rows, series, &lower);
    for (char *at = lower.text; at < loose.end; at++) {
        *at = bc_lower_case(*at);
    }
    bc_take_suffix(&loose, ".");
    return basecast__names_add(list, loose);
}

static bool check_spellings(bc_csv *csv, int32_t series, int32_t other) {
    const bc_rows *rows = &csv->rows;
    const int64_t row = first_row_of(rows, series);
    const int64_t other_row = first_row_of(rows, other);
    spelling one;
    spelling two;
    return strcmp(spell(rows, series, &one).at, spell(rows, other, &two).at) == 0 ||
           shares_time(rows, row, other) || shares_time(rows, other_row, series) ||
           BC_REFUSE(csv,
                     "\"%.50s\" on line %" PRId64 " and \"%.50s\" on line %" PRId64
                     " look like one series; spell them alike, or give --id to keep them apart",
                     two.text, basecast__csv_line_of(rows, other_row), one.text,
                     basecast__csv_line_of(rows, row));
}

static bool are_spelled_alike(bc_csv *csv) {
    const int32_t count = csv->rows.ids.names.count;
    bc_name_set loose = {.host = &csv->host};
    int32_t *first_spellings = basecast__csv_take(csv, count, sizeof(int32_t));
    bool alike = first_spellings != NULL;
    for (int32_t series = 0; series < count && series - loose.count < PROBES && alike; series++) {
        const int32_t known = loose.count;
        const int32_t number = number_loosely(&loose, &csv->rows, series);
        if (number == known) {
            first_spellings[number] = series;
        } else {
            alike = number >= 0 ? check_spellings(csv, series, first_spellings[number])
                                : basecast__csv_no_memory(csv);
        }
    }
    basecast__names_free(&loose);
    return alike;
}

bool basecast__csv_confirm_ids(bc_csv *csv) {
    bc_roles *chosen = &csv->roles;
    bc_rows *rows = &csv->rows;
    if (chosen->ids.count == 0) {
        return true;
    }
    if (chosen->ids_guessed &&
        !ids_matter(rows,
                    csv->layout.columns[chosen->ids.indices[0]].heading == BC_HEADING_GROUP)) {
        chosen->ids.count = 0;
        return true;
    }
    if (rows->unnamed_line > 0) {
        return BC_REFUSE(csv, "line %" PRId64 " names no series in %s", rows->unnamed_line,
                         basecast__csv_names(csv, chosen->ids, 3).text);
    }
    return csv->options.id_count > 0 || rows->times == NULL || are_spelled_alike(csv);
}
