/* Whether a column that was taken for ids names series. */
#include "csv/reader.h"

/* Numbers the series again, without the first cell of their ids. */
static bool drop_first_id(bc_csv *csv) {
    bc_coded_text *ids = &csv->rows.ids;
    bc_name_set all = ids->names;
    ids->names = (bc_name_set){.host = all.host};
    int32_t series = 0;
    for (int64_t row = 0; row < csv->rows.count && series >= 0; row++) {
        bc_cell rest = bc_name_as_cell(&all, ids->codes[row]);
        while (!bc_is_empty(rest) && *rest.at++ != BC_CELL_SEPARATOR) {
        }
        ids->codes[row] = series = basecast__names_add(&ids->names, rest);
    }
    basecast__names_free(&all);
    csv->roles.ids.indices++;
    csv->roles.ids.count--;
    return series >= 0 || basecast__csv_no_memory(csv);
}

bool basecast__csv_confirm_ids(bc_csv *csv) {
    bc_column_list *ids = &csv->roles.ids;
    const bc_rows *rows = &csv->rows;
    while (ids->count > 0 && csv->roles.ids_guessed) {
        const bc_keyed_rows keyed = {rows->count, rows->ids.codes, rows->ids.names.count,
                                     rows->times};
        if (basecast__ids_matter(&keyed, csv->layout.columns[*ids->indices].heading)) {
            break;
        }
        if (!bc_starts_with_row_id(&keyed, ids, csv->layout.columns)) {
            ids->count = 0;
        } else if (!drop_first_id(csv)) {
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
