#include "table/ids.h"

enum { MAX_ID_COLUMNS = 64 };

typedef struct id_reader {
    basecast_frame *frame;
    bc_ids *ids;
    bc_frame_column *columns[MAX_ID_COLUMNS];
    int64_t count;
    int64_t capacity; /* of `first_rows` */
    int32_t
        *known; /* [code]: its series, or -1; if one column's codes or small integers decide it */
    int64_t known_count;
    bool is_in_place; /* the series overwrite the codes */
    basecast_error *error;
} id_reader;

/* Looks up the series of a row, or adds it. `chunks` are those that hold the row. */
static __attribute__((noinline)) basecast_status
series_of_row(id_reader *reader, const bc_chunk *const *chunks, int64_t row, int32_t *series) {
    char joined[BC_MAX_KEY_BYTES];
    bc_phrase buffer;
    bc_cell key = {joined, joined};
    for (int64_t i = 0; i < reader->count; i++) {
        const bc_cell id = basecast__chunk_text(chunks[i], row - chunks[i]->first_row, &buffer);
        const size_t used = bc_cell_length(key);
        if (id.at == NULL) {
            return BC_INVALID(reader->error, "\"%.60s\" is missing in %s", reader->columns[i]->name,
                              basecast__cite(reader->frame, row).text);
        }
        if (reader->count == 1) {
            key = id;
        } else if (used + bc_cell_length(id) < sizeof joined) {
            memcpy(joined + used, id.at, bc_cell_length(id));
            joined[used + bc_cell_length(id)] = BC_ID_SEPARATOR;
            key.end += bc_cell_length(id) + (i + 1 < reader->count);
        } else {
            return BC_FAIL(reader->error, BASECAST_OVER_LIMIT,
                           "the ids of %s are longer than the limit of 4,000 bytes",
                           basecast__cite(reader->frame, row).text);
        }
    }
    bc_ids *ids = reader->ids;
    const int32_t known = ids->keys.count;
    if (known + 1 >= reader->capacity) {
        reader->capacity = 2 * reader->capacity + 64;
        if (!basecast__resize(ids->keys.host, &ids->first_rows, known, reader->capacity, 8)) {
            return BC_NO_MEMORY(reader->error);
        }
    }
    *series = basecast__names_add(&ids->keys, key);
    ids->first_rows[known] = row;
    return *series >= 0 ? BASECAST_OK : BC_NO_MEMORY(reader->error);
}

const int32_t *basecast__column_codes(const bc_frame_column *column) {
    const bc_chunk *chunk = column->chunks;
    return column->chunk_count == 1 && chunk->dictionary != NULL && chunk->type.width == 4 &&
                   chunk->stride == 4 && chunk->validity == NULL && chunk->mask == NULL &&
                   (uintptr_t)chunk->data % 4 == 0
               ? (const int32_t *)(const void *)chunk->data
               : NULL;
}

int32_t *basecast__reuse_codes(basecast_frame *frame, bc_frame_column *column) {
    if (column == NULL || column->owned == NULL || basecast__column_codes(column) == NULL) {
        return basecast__allocate(&frame->host, frame->row_count, sizeof(int32_t));
    }
    int32_t *codes = column->owned;
    column->owned = NULL;
    column->is_spent = true;
    return codes;
}

/* Writes the series of the rows before `end`, which are in blocks. */
static __attribute__((noinline)) void list_blocks(bc_ids *ids, int64_t end) {
    int32_t *rows = ids->series;
    for (int64_t series = bc_max(ids->keys.count, 1) - 1; series >= 0; series--) {
        for (int64_t row = ids->first_rows[series]; row < end; row++) {
            rows[row] = (int32_t)series;
        }
        end = ids->first_rows[series];
    }
}

basecast_status basecast__ids_list_rows(bc_ids *ids, basecast_error *error) {
    if (ids->series == NULL) {
        ids->series = basecast__allocate(ids->keys.host, ids->row_count, sizeof(int32_t));
        if (ids->series == NULL) {
            return BC_NO_MEMORY(error);
        }
        list_blocks(ids, ids->row_count);
    }
    return BASECAST_OK;
}

static inline void take_series(bc_ids *ids, int64_t row, int32_t series) {
    if (ids->are_in_blocks && series != ids->keys.count - 1) {
        ids->are_in_blocks = false;
        list_blocks(ids, row);
    }
    if (!ids->are_in_blocks) {
        ids->series[row] = series;
    }
}

/* Passes the rows from `row` on whose ids are those of `lag` rows earlier. */
static __attribute__((noinline)) int64_t
take_repeats(const id_reader *reader, const bc_chunk *const *chunks, int64_t row, int64_t lag) {
    int64_t end = chunks[0]->first_row + chunks[0]->length;
    for (int64_t i = reader->count - 1; i >= 0 && end > row; i--) {
        const int64_t first = chunks[i]->first_row;
        end = row - lag < first
                  ? row
                  : first + basecast__chunk_repeat_end(chunks[i], row - first, lag, end - first);
    }
    for (int32_t *series = reader->ids->series; row < end && !reader->ids->are_in_blocks; row++) {
        series[row] = series[row - lag];
    }
    return end;
}

/* Looks up the next rows of a lone column of text together, and returns the first that is left. */
static __attribute__((noinline)) int64_t take_known_texts(const bc_ids *ids, const bc_chunk *chunk,
                                                          int64_t row) {
    bc_cell names[BC_MAX_NAMES_AT_ONCE];
    const int64_t index = row - chunk->first_row;
    int count = (int)bc_min(BC_MAX_NAMES_AT_ONCE - 1, chunk->length - index);
    for (int i = 0; i < count; i++) {
        names[i] = basecast__chunk_text(chunk, index + i, NULL);
        count = names[i].at != NULL ? count : i;
    }
    basecast__names_find_many(&ids->keys, names, count, ids->series + row);
    for (const int64_t end = row + count; row < end && ids->series[row] >= 0;) {
        row++;
    }
    return row;
}

/* Rows come series by series, or time by time with the series in a fixed order. So the ids after
 * one that was looked up are mostly its own again, or those that followed its first row. */
static __attribute__((noinline, hot)) basecast_status read_rows_of_ids(id_reader *reader) {
    bc_ids *ids = reader->ids;
    const bc_chunk *chunks[MAX_ID_COLUMNS] = {reader->columns[0]->chunks};
    const bool is_text =
        reader->count == 1 && reader->known_count == 0 && bc_is_text_type(reader->columns[0]->type);
    for (int64_t row = 0, chunk_end = 0, lone_rows = 0; row < reader->frame->row_count;) {
        for (int64_t i = 0; i < reader->count && row == chunk_end; i++) {
            chunks[i] = basecast__chunk_at(reader->columns[i], row);
        }
        chunk_end = chunks[0]->first_row + chunks[0]->length;
        const int64_t code =
            basecast__chunk_code(chunks[0], row - chunks[0]->first_row, reader->known_count);
        int32_t series = code >= 0 ? reader->known[code] : -1;
        if (series < 0) {
            BC_TRY(series_of_row(reader, chunks, row, &series));
        }
        if (code >= 0) {
            reader->known[code] = series;
        }
        take_series(ids, row, series);
        const int64_t next = ++row;
        /* After many rows that were in neither order, try only now and then. */
        if ((lone_rows < 16 || lone_rows % 64 == 0) &&
            (ids->are_in_blocks || !reader->is_in_place)) {
            const int64_t lag = next - 1 - ids->first_rows[series];
            row = take_repeats(reader, chunks, row, 1);
            row = row == next && lag > 1 ? take_repeats(reader, chunks, row, lag) : row;
        }
        lone_rows = row > next ? 0 : lone_rows + 1;
        /* New ids soon end such a look-up, so it waits until they are rare. */
        if (lone_rows > 16 && lone_rows % 64 == 1 && is_text && !ids->are_in_blocks &&
            row > 4 * (int64_t)ids->keys.count && ids->keys.bucket_count > 0) {
            row = take_known_texts(ids, chunks[0], row);
            lone_rows += 63;
        }
    }
    return BASECAST_OK;
}

/* How many codes or small integers in the first column stand for a series each; 0 if none do. The
 * ids of a CSV file are several dictionaries for one array of codes. */
static int64_t count_codes(const id_reader *reader) {
    const bc_frame_column *first = reader->columns[0];
    const bc_chunk *chunk = first->chunks;
    const int32_t *codes = basecast__column_codes(first);
    for (int64_t i = 1; i < reader->count; i++) {
        if (codes == NULL || basecast__column_codes(reader->columns[i]) != codes) {
            return 0;
        }
    }
    const bool is_integer =
        first->type.kind == BC_TYPE_SIGNED || first->type.kind == BC_TYPE_UNSIGNED;
    return first->chunk_count != 1     ? 0
           : chunk->dictionary != NULL ? chunk->dictionary->length
           : is_integer                ? chunk->length / 8
                                       : 0;
}

__attribute__((cold)) basecast_status basecast__ids_read(basecast_frame *frame,
                                                         const char *const *names, int64_t count,
                                                         bc_ids *ids, basecast_error *error) {
    *ids =
        (bc_ids){.keys.host = &frame->host, .row_count = frame->row_count, .are_in_blocks = true};
    id_reader reader = {.frame = frame, .ids = ids, .count = count, .capacity = 2, .error = error};
    if (count > MAX_ID_COLUMNS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "at most 64 columns can name a series");
    }
    for (int64_t i = 0; i < count; i++) {
        BC_TRY(basecast__frame_column(frame, names[i], &reader.columns[i], error));
    }
    if (!basecast__resize(&frame->host, &ids->first_rows, 0, 2, sizeof(int64_t))) {
        return BC_NO_MEMORY(error);
    }
    ids->first_rows[0] = 0;
    ids->first_rows[1] = frame->row_count;
    if (count <= 0) {
        return BASECAST_OK;
    }
    reader.known_count = count_codes(&reader);
    ids->series = basecast__reuse_codes(frame, reader.known_count > 0 ? reader.columns[0] : NULL);
    reader.is_in_place = reader.columns[0]->is_spent;
    for (int64_t i = 1; i < count; i++) {
        reader.columns[i]->is_spent = reader.is_in_place;
    }
    reader.known = basecast__allocate(&frame->host, reader.known_count, sizeof(int32_t));
    if (reader.known != NULL) {
        memset(reader.known, -1, (size_t)reader.known_count * sizeof(int32_t));
    }
    const basecast_status status = ids->series == NULL || reader.known == NULL
                                       ? BC_NO_MEMORY(error)
                                       : read_rows_of_ids(&reader);
    basecast__release(&frame->host, reader.known);
    ids->first_rows[ids->keys.count] = frame->row_count;
    if (status == BASECAST_OK && ids->are_in_blocks) {
        basecast__release(&frame->host, ids->series);
        ids->series = NULL;
    }
    return status;
}

void basecast__ids_free(bc_ids *ids) {
    basecast__release(ids->keys.host, ids->series);
    basecast__release(ids->keys.host, ids->first_rows);
    basecast__names_free(&ids->keys);
}
