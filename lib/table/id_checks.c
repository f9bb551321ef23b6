/* Whether the rows bear out the ids that were guessed from the columns' names. */
#include "table/names.h"
#include "table/roles.h"

/* Each probe is a pass over the rows, so there are few. */
enum { PROBES = 9 };

static int64_t probed_row(const bc_keyed_rows *rows, int probe) {
    return (2 * probe + 1) * rows->count / (2 * PROBES);
}

/* Whether a row's time also stands in another series. */
static bool is_shared_time(const bc_keyed_rows *rows, int64_t probe) {
    const int32_t *series = rows->series;
    for (int64_t row = 0; row < rows->count; row++) {
        if (rows->times[row] == rows->times[probe] && series[row] != series[probe]) {
            return true;
        }
    }
    return false;
}

static bool come_in_blocks(const bc_keyed_rows *rows) {
    int64_t row = 1;
    while (row < rows->count && rows->series[row] >= rows->series[row - 1]) {
        row++;
    }
    return row >= rows->count;
}

bool basecast__ids_matter(const bc_keyed_rows *rows, bc_heading heading) {
    const bool named_as_group = heading == BC_HEADING_GROUP;
    const bool recur = 2 * rows->series_count <= rows->count;
    if (rows->times == NULL) {
        return recur && (named_as_group || come_in_blocks(rows));
    }
    if (recur && named_as_group && come_in_blocks(rows)) {
        return true;
    }
    int repeated = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        repeated += is_shared_time(rows, probed_row(rows, probe));
    }
    /* A number for each order or invoice does not recur, though its date does. */
    return repeated > PROBES / 3 && (rows->series_count < rows->count || rows->count < 8);
}

int basecast__next_doubtful_id(const bc_column_list *ids, bc_column_facts *columns) {
    for (bc_id_doubt doubt = BC_ID_FURTHER; doubt > BC_ID_KEPT && ids->count > 1; doubt--) {
        for (int place = ids->count - 1; place >= 0; place--) {
            if (columns[ids->indices[place]].doubt == doubt) {
                columns[ids->indices[place]].doubt = BC_ID_KEPT;
                return place;
            }
        }
    }
    return -1;
}

/* Looks for two series that are merged and share a time, among `count` rows: those at the time of
 * the middle row, or else those of every series that is not merged alone. */
static bc_merge_effect find_shared_time(const bc_keyed_rows *rows, const bc_merge *merge,
                                        bool is_at_middle, int64_t count) {
    const int64_t middle = rows->times[rows->count / 2];
    const uint64_t size = 2 * (uint64_t)count;
    int32_t *slots = basecast__allocate(merge->host, (int64_t)size, sizeof *slots);
    if (slots == NULL) {
        return BC_MERGE_NO_MEMORY;
    }
    memset(slots, -1, (size_t)size * sizeof *slots);
    bool is_shared = false;
    for (int32_t row = 0; row < rows->count && !is_shared; row++) {
        const int32_t merged = merge->numbers[rows->series[row]];
        if (is_at_middle ? rows->times[row] != middle : merge->sizes[merged] < 2) {
            continue;
        }
        const uint64_t hash =
            bc_spread_bits(bc_spread_bits((uint64_t)rows->times[row]) + (uint64_t)merged);
        uint64_t at = (hash >> 32) * size >> 32;
        while (slots[at] >= 0 && (rows->times[slots[at]] != rows->times[row] ||
                                  merge->numbers[rows->series[slots[at]]] != merged)) {
            at = at + 1 == size ? 0 : at + 1;
        }
        is_shared = slots[at] >= 0 && rows->series[slots[at]] != rows->series[row];
        slots[at] = row;
    }
    basecast__release(merge->host, slots);
    return is_shared ? BC_MERGE_REPEATS_TIMES : BC_MERGE_IS_SAFE;
}

bc_merge_effect basecast__merge_effect(const bc_keyed_rows *rows, const bc_merge *merge) {
    /* Where an id is needed, one time mostly shows it. */
    const bc_merge_effect effect = find_shared_time(rows, merge, true, rows->series_count);
    if (effect != BC_MERGE_IS_SAFE) {
        return effect;
    }
    memset(merge->sizes, 0, (size_t)rows->series_count * sizeof *merge->sizes);
    for (int64_t series = 0; series < rows->series_count; series++) {
        merge->sizes[merge->numbers[series]]++;
    }
    int64_t count = 0;
    for (int64_t row = 0; row < rows->count; row++) {
        count += merge->sizes[merge->numbers[rows->series[row]]] > 1;
    }
    return find_shared_time(rows, merge, false, count);
}
