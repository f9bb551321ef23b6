/* The rules of roles.h, applied to a frame. */
#include "base/text.h"
#include "base/traps.h"
#include "table/ids.h"
#include "table/roles.h"

enum { SAMPLED_ROWS = 1000 };

static bc_content content_of(bc_type_kind kind, bc_heading heading, bc_cell text) {
    double number;
    if (kind >= BC_TYPE_DATE) {
        return BC_HOLDS_DATE;
    }
    if (kind < BC_TYPE_TEXT ||
        basecast__text_number((bc_text){text.at, text.end - text.at}, &number)) {
        return BC_HOLDS_NUMBER;
    }
    const bc_content content = basecast__date_or_text(text);
    /* A table cannot read $12 or a dash, but it may be what the user means to forecast, so no other
     * column must be taken in its place. */
    return content == BC_HOLDS_TEXT && heading != BC_HEADING_GROUP &&
                   (basecast__formatted_digits(text) >= 0 || basecast__is_lone_dash(text))
               ? BC_HOLDS_NUMBER
               : content;
}

static void gather_facts(const bc_frame_column *column, int64_t rows, bc_column_facts *facts) {
    const bc_type_kind kind = column->type.kind;

    facts->heading = basecast__heading_of(bc_cell_of(column->name));
    facts->named = kind != BC_TYPE_UNKNOWN && *column->name != '\0';
    for (int64_t row = 0; row < rows && kind != BC_TYPE_UNKNOWN; row++) {
        bc_phrase buffer;
        const bc_cell text = basecast__column_text(column, row, &buffer);
        if (text.at == NULL || basecast__is_missing_word(text)) {
            facts->counts[BC_HOLDS_NOTHING]++;
            continue;
        }
        basecast__facts_add(facts, text, content_of(kind, facts->heading, text));
        /* One fraction tells all that the rules ask of such a column. */
        if (kind == BC_TYPE_FLOAT && facts->integers < facts->counts[BC_HOLDS_NUMBER]) {
            break;
        }
    }
    basecast__facts_finish(facts);
}

/* Numbers the rows by what some columns hold. Free the keys even if this fails. With a null, each
 * row gets its own number, in no blocks; if that bears out the ids, a table will cite the null. */
static bool read_row_keys(basecast_frame *frame, const bc_column_list *list, const char **names,
                          bc_ids *keys) {
    for (int i = 0; i < list->count; i++) {
        names[i] = frame->columns[list->indices[i]].name;
    }
    basecast_status status = basecast__ids_read(frame, names, list->count, keys, NULL);
    if (status == BASECAST_OK) {
        status = basecast__ids_list_rows(keys, NULL);
    }
    for (int32_t row = 0; status != BASECAST_OK && keys->series != NULL && row < frame->row_count;
         row++) {
        keys->series[row] = -row;
    }
    return status != BASECAST_NO_MEMORY;
}

/* Drops the id at `place`, unless it parts series that share a time. One with a null is dropped.
 * `keys` are those of all the ids. False if memory runs out. */
static bool try_without_id(basecast_frame *frame, bc_column_list *ids, int place,
                           const char **names, const bc_ids *keys, const bc_keyed_rows *rows) {
    bool is_needed = false;
    bool has_memory = true;
    if (rows->series != NULL && rows->series[rows->count - 1] >= 0) {
        bc_ids fewer;
        names[place] = names[ids->count - 1];
        int32_t *merged = BC_ARRAY(&frame->arena, int32_t, 2 * rows->series_count);
        has_memory =
            basecast__ids_read(frame, names, ids->count - 1, &fewer, NULL) == BASECAST_OK &&
            basecast__ids_list_rows(&fewer, NULL) == BASECAST_OK && merged != NULL;
        if (has_memory && fewer.keys.count < rows->series_count) {
            for (int64_t series = 0; series < rows->series_count; series++) {
                merged[series] = fewer.series[keys->first_rows[series]];
            }
            const bc_merge_effect effect = basecast__merge_effect(
                rows, &(bc_merge){frame->arena.host, merged, merged + rows->series_count});
            is_needed = effect == BC_MERGE_REPEATS_TIMES;
            has_memory = effect != BC_MERGE_NO_MEMORY;
        }
        basecast__ids_free(&fewer);
    }
    if (!is_needed) {
        bc_remove_column(ids, place);
    }
    return has_memory;
}

/* Drops the ids that the rows do not bear out. False if memory runs out. */
static bool confirm_frame_ids(basecast_frame *frame, const bc_role_search *search, bool are_guessed,
                              const char **names, int64_t *times) {
    bc_ids keys;
    bc_keyed_rows rows = {.count = frame->row_count};
    bool has_memory = true;
    if (search->times->count > 0) {
        const bc_frame_column *column = &frame->columns[search->times->indices[0]];
        rows.times = times;
        if (search->times->count == 1 &&
            (column->type.kind == BC_TYPE_SIGNED || column->type.kind >= BC_TYPE_DATE)) {
            basecast__column_integers(column, 0, rows.count, times);
        } else {
            has_memory = read_row_keys(frame, search->times, names, &keys);
            for (int64_t row = 0; row < rows.count; row++) {
                times[row] = keys.series != NULL ? keys.series[row] : row;
            }
            basecast__ids_free(&keys);
        }
    }
    bc_column_list *ids = search->ids;
    for (bool is_done = false; !is_done && has_memory;) {
        has_memory = read_row_keys(frame, ids, names, &keys);
        rows.series = keys.series;
        rows.series_count = keys.keys.count;
        const bool matter = !are_guessed || rows.series == NULL ||
                            basecast__ids_matter(&rows, search->columns[*ids->indices].heading);
        if (!matter && bc_starts_with_row_id(&rows, ids, search->columns)) {
            bc_remove_column(ids, 0);
        } else {
            const int place = basecast__next_doubtful_id(ids, search->columns);
            is_done = place < 0;
            has_memory &= is_done || try_without_id(frame, ids, place, names, &keys, &rows);
            ids->count = is_done && !matter ? 0 : ids->count;
        }
        basecast__ids_free(&keys);
    }
    return has_memory;
}

/* Where the choice is in doubt, it takes every column that may be meant. */
static void guess_frame_times(const bc_role_search *search) {
    basecast__guess_times(search);
    if (search->times->count != 1) {
        return;
    }
    const bc_column_facts *chosen = &search->columns[*search->times->indices];
    if (chosen->holds != BC_HOLDS_DATE) {
        /* They may be the parts of a year beside them, as M01 or 7 are. */
        basecast__take_headed(search, search->times, BC_HEADING_YEAR);
    } else if (chosen->heading < BC_HEADING_TIME) {
        /* No name tells the date of an order from that of its delivery. */
        for (int i = 0; i < search->width; i++) {
            const bc_column_facts *each = &search->columns[i];
            if (!each->is_taken && each->holds == BC_HOLDS_DATE) {
                bc_take_column(search, search->times, i);
            }
        }
    }
}

static basecast_status find_frame_roles(basecast_frame *frame, int32_t *roles, int64_t count,
                                        basecast_error *error) {
    if (frame == NULL || roles == NULL || count != frame->names.count ||
        frame->row_count > INT32_MAX) {
        return BC_INVALID(error, "roles must fit a frame of under 2^31 rows");
    }
    /* A list for each role but the first. */
    enum { IDS, TIMES, VALUES, OTHERS, LISTS };
    bc_column_list lists[LISTS];
    const bc_role_search search = {BC_ARRAY(&frame->arena, bc_column_facts, count + 1),
                                   (int)count,
                                   0,
                                   &lists[IDS],
                                   &lists[TIMES],
                                   &lists[VALUES]};
    int *indices = BC_ARRAY(&frame->arena, int, count *LISTS + 1);
    const char **names = BC_ARRAY(&frame->arena, const char *, count + 1);
    int64_t *times = BC_ARRAY(&frame->arena, int64_t, frame->row_count + 1);
    if (search.columns == NULL || indices == NULL || names == NULL || times == NULL) {
        return BC_NO_MEMORY(error);
    }
    for (int list = 0; list < LISTS; list++) {
        lists[list] = (bc_column_list){indices + list * count, 0};
    }
    for (int i = 0; i < count; i++) {
        search.columns[i] = (bc_column_facts){.name = (char *)frame->columns[i].name};
        if (roles[i] == BASECAST_ROLE_NONE) {
            gather_facts(&frame->columns[i], bc_min(frame->row_count, SAMPLED_ROWS),
                         &search.columns[i]);
        } else {
            bc_take_column(&search, &lists[bc_min((uint32_t)roles[i], BASECAST_ROLE_OTHER) - 1], i);
        }
    }
    if (search.values->count == 0) {
        basecast__take_named_values(&search);
    }
    if (search.times->count == 0) {
        guess_frame_times(&search);
    }
    if (search.ids->count == 0) {
        const bool are_guessed = basecast__guess_ids(&search, search.times->count > 0);
        if (search.ids->count > (are_guessed ? 0 : 1) &&
            !confirm_frame_ids(frame, &search, are_guessed, names, times)) {
            return BC_NO_MEMORY(error);
        }
    }
    if (search.values->count == 0) {
        basecast__guess_values(&search, &lists[OTHERS]);
        const int sales = basecast__place_of_sales(&search);
        if (sales >= 0) {
            *search.values = (bc_column_list){search.values->indices + sales, 1};
        }
    }
    for (int list = IDS; list <= VALUES; list++) {
        for (int i = 0; i < lists[list].count; i++) {
            roles[lists[list].indices[i]] = BASECAST_ROLE_ID + list;
        }
    }
    return BASECAST_OK;
}

basecast_status basecast_frame_find_roles(basecast_frame *frame, int32_t *roles, int64_t count,
                                          basecast_error *error) {
    BC_HOLD_TRAPS;
    const basecast_status status = find_frame_roles(frame, roles, count, error);
    basecast_frame_destroy(frame);
    return status;
}
