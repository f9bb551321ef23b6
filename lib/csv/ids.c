/* Whether a column that was taken for ids names series. */
#include "csv/reader.h"

bool basecast__csv_confirm_ids(bc_csv *csv) {
    bc_roles *chosen = &csv->roles;
    bc_rows *rows = &csv->rows;
    if (chosen->ids.count == 0) {
        return true;
    }
    const bc_keyed_rows keyed = {rows->count, rows->ids.codes, rows->ids.names.count, rows->times};
    if (chosen->ids_guessed &&
        !basecast__ids_matter(&keyed, csv->layout.columns[chosen->ids.indices[0]].heading)) {
        chosen->ids.count = 0;
        return true;
    }
    if (rows->unnamed_line > 0) {
        return BC_REFUSE(csv, "line %" PRId64 " names no series in %s", rows->unnamed_line,
                         basecast__csv_names(csv, chosen->ids, 3).text);
    }
    return basecast__csv_check_spellings(csv);
}
