/* Whether a column that was taken for ids names series. */
#include "csv/reader.h"

/* Each probe is a pass over the rows, so there are few. */
enum { PROBES = 9 };

/* Whether a row's time also stands in another series. */
static bool shares_time(const bc_rows *rows, int64_t probe) {
    const int32_t *series = rows->ids.codes;
    for (int64_t row = 0; row < rows->count; row++) {
        if (rows->times[row] == rows->times[probe] && series[row] != series[probe]) {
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
        repeated += shares_time(rows, (2 * probe + 1) * rows->count / (2 * PROBES));
    }
    /* A number for each order or invoice does not recur, though its date does. */
    return repeated > PROBES / 3 && (rows->ids.names.count < rows->count || rows->count < 8);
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
    return basecast__csv_check_spellings(csv);
}
