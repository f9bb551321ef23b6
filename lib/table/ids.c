#include "table/ids.h"

enum { MAX_ID_COLUMNS = 64, MAX_KEY_BYTES = 4096 };

typedef struct id_reader {
    basecast_frame *frame;
    bc_ids *ids;
    bc_frame_column *columns[MAX_ID_COLUMNS];
    int64_t count;
    int64_t capacity; /* of `first_rows` */
    basecast_error *error;
} id_reader;

/* Looks up the series of a row, or adds it. `chunks` are those that hold the row. */
static basecast_status series_of_row(id_reader *reader, const bc_chunk *const *chunks, int64_t row,
                                     int32_t *series) {
    char joined[MAX_KEY_BYTES];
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

/* Only the first of a run of rows with equal ids is looked up. */
static basecast_status read_id_runs(id_reader *reader) {
    bc_ids *ids = reader->ids;
    const bc_chunk *chunks[MAX_ID_COLUMNS];
    for (int64_t row = 0, chunk_end = 0, lone_rows = 0; row < reader->frame->row_count;) {
        if (row == chunk_end) {
            for (int64_t i = 0; i < reader->count; i++) {
                chunks[i] = basecast__chunk_at(reader->columns[i], row);
                chunk_end = chunks[i]->first_row + chunks[i]->length;
            }
        }
        int32_t series = 0;
        BC_TRY(series_of_row(reader, chunks, row, &series));
        ids->are_in_blocks &= series == ids->keys.count - 1;
        /* After many runs of one row, look for a longer one only now and then. */
        int64_t end = lone_rows < 16 || lone_rows % 16 == 0 ? chunk_end : row + 1;
        for (int64_t i = reader->count - 1; i >= 0 && end > row + 1; i--) {
            const int64_t first = chunks[i]->first_row;
            end = first + basecast__chunk_run_end(chunks[i], row - first, end - first);
        }
        lone_rows = end > row + 1 ? 0 : lone_rows + 1;
        for (int32_t *out = ids->series; row < end; row++) {
            out[row] = series;
        }
    }
    return BASECAST_OK;
}

/* With one dictionary, each of its entries is looked up once. `known` is [entry]. */
static basecast_status read_id_codes(id_reader *reader, int32_t *known) {
    bc_ids *ids = reader->ids;
    const bc_chunk *chunk = reader->columns[0]->chunks;
    memset(known, -1, (size_t)chunk->dictionary->length * sizeof *known);
    for (int64_t row = 0; row < chunk->length;) {
        const int64_t code = basecast__chunk_code(chunk, row);
        int32_t series = code >= 0 ? known[code] : -1;
        if (series < 0) {
            BC_TRY(series_of_row(reader, &chunk, row, &series));
            known[code] = series;
        }
        ids->are_in_blocks &= series == ids->keys.count - 1;
        const int64_t end =
            ids->are_in_blocks ? basecast__chunk_run_end(chunk, row, chunk->length) : row + 1;
        for (int32_t *out = ids->series; row < end; row++) {
            out[row] = series;
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__ids_read(basecast_frame *frame, const char *const *names, int64_t count,
                                   bc_ids *ids, basecast_error *error) {
    *ids = (bc_ids){.keys.host = &frame->host, .are_in_blocks = true};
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
    if (count <= 0) {
        ids->first_rows[0] = 0;
        ids->first_rows[1] = frame->row_count;
        return BASECAST_OK;
    }
    bc_frame_column *first = reader.columns[0];
    const bc_chunk *chunk = first->chunks;
    const bool is_coded = count == 1 && first->chunk_count == 1 && chunk->dictionary != NULL;
    if (is_coded && first->owned != NULL && chunk->type.width == 4 && chunk->stride == 4) {
        ids->series = first->owned;
        first->owned = NULL;
        first->is_spent = true;
    } else {
        ids->series = basecast__allocate(&frame->host, frame->row_count, sizeof(int32_t));
    }
    int32_t *known = basecast__allocate(&frame->host, is_coded ? chunk->dictionary->length : 0, 4);
    const basecast_status status = ids->series == NULL || known == NULL ? BC_NO_MEMORY(error)
                                   : is_coded ? read_id_codes(&reader, known)
                                              : read_id_runs(&reader);
    basecast__release(&frame->host, known);
    ids->first_rows[ids->keys.count] = frame->row_count;
    return status;
}

void basecast__ids_free(bc_ids *ids) {
    basecast__release(ids->keys.host, ids->series);
    basecast__release(ids->keys.host, ids->first_rows);
    basecast__names_free(&ids->keys);
}
