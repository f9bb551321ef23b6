/* Which of the columns that were taken for ids name series. */
#include "csv/reader.h"

/* A series' name without the cell at `place`, in `buffer`. */
static bc_cell without_cell(bc_cell name, int place, char *buffer) {
    char *end = buffer;
    int cell = 0;
    for (const char *at = name.at; at < name.end; at++) {
        /* A separator goes with the cell after it, and the first one also with the first cell. */
        const bool is_separator = *at == BC_CELL_SEPARATOR;
        cell += is_separator;
        if (cell != place && !(is_separator && cell == 1 && place == 0)) {
            *end++ = *at;
        }
    }
    return (bc_cell){buffer, end};
}

static bc_keyed_rows keyed_rows(const bc_rows *rows) {
    return (bc_keyed_rows){rows->count, rows->ids.codes, rows->ids.names.count, rows->times};
}

/* Numbers the series again without the id at `place`. With `if_needless`, it keeps an id that parts
 * series which share a time. */
static __attribute__((cold)) bool drop_id(bc_csv *csv, int place, bool if_needless) {
    bc_rows *rows = &csv->rows;
    const bc_keyed_rows keyed = keyed_rows(rows);
    const int64_t count = keyed.series_count;
    bc_name_set fewer = {.host = &csv->host};
    int32_t *merged = basecast__allocate(&csv->host, 2 * count, sizeof *merged);
    bool has_memory = merged != NULL;
    for (int64_t series = 0; series < count && has_memory; series++) {
        char buffer[BC_MAX_JOINED_BYTES];
        merged[series] = basecast__names_add(
            &fewer, without_cell(bc_name_as_cell(&rows->ids.names, series), place, buffer));
        has_memory = merged[series] >= 0;
    }
    bc_merge_effect effect = has_memory ? BC_MERGE_IS_SAFE : BC_MERGE_NO_MEMORY;
    if (has_memory && if_needless && fewer.count < count) {
        effect = basecast__merge_effect(&keyed, &(bc_merge){&csv->host, merged, merged + count});
    }
    if (effect == BC_MERGE_IS_SAFE) {
        const int32_t unnamed = basecast__names_find(&fewer, bc_cell_of(""));
        for (int64_t row = 0; row < rows->count; row++) {
            rows->ids.codes[row] = merged[rows->ids.codes[row]];
            if (rows->ids.codes[row] == unnamed && rows->unnamed_line == 0) {
                rows->unnamed_line = basecast__csv_line_of(rows, row);
            }
        }
        const bc_name_set all = rows->ids.names;
        rows->ids.names = fewer;
        fewer = all;
        bc_seal_names(&rows->ids.names);
        bc_remove_column(&csv->roles.ids, place);
    }
    basecast__names_free(&fewer);
    basecast__release(&csv->host, merged);
    return effect != BC_MERGE_NO_MEMORY || basecast__csv_no_memory(csv);
}

bool basecast__csv_confirm_ids(bc_csv *csv) {
    bc_column_list *ids = &csv->roles.ids;
    bc_column_facts *columns = csv->layout.columns;
    const bc_rows *rows = &csv->rows;
    while (ids->count > 0) {
        const bc_keyed_rows keyed = keyed_rows(rows);
        const bool matter =
            !csv->roles.ids_guessed || basecast__ids_matter(&keyed, columns[*ids->indices].heading);
        const bool has_row_id = !matter && bc_starts_with_row_id(&keyed, ids, columns);
        const int place = has_row_id ? 0 : basecast__next_doubtful_id(ids, columns);
        if (place < 0) {
            ids->count = matter ? ids->count : 0;
            break;
        }
        if (!drop_id(csv, place, !has_row_id)) {
            return false;
        }
    }
    if (ids->count == 0) {
        return true;
    }
    if (rows->unnamed_line > 0) {
        return BC_REFUSE(csv, "line %" PRId64 " names no series in %s", rows->unnamed_line,
                         basecast__csv_names(csv, *ids, 3).text);
    }
    return basecast__csv_check_spellings(csv);
}
