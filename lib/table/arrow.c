/* Frames from Arrow arrays and streams. */
#include "table/frame.h"

static void release_batch(bc_arrow_array *batch) {
    if (batch != NULL && batch->release != NULL) {
        batch->release((struct ArrowArray *)batch);
    }
}

void basecast__frame_release_arrow(basecast_frame *frame) {
    for (bc_arrow_owner *owner = frame->arrow; owner != NULL; owner = owner->next) {
        release_batch(&owner->batch);
    }
}

/* Moves a batch to the end of the frame's list, which `*last` points to. */
static basecast_status keep_batch(basecast_frame *frame, bc_arrow_owner ***last,
                                  bc_arrow_array *batch, basecast_error *error) {
    bc_arrow_owner *owner = BC_ARRAY(&frame->arena, bc_arrow_owner, 1);
    if (owner == NULL) {
        return BC_NO_MEMORY(error);
    }
    *owner = (bc_arrow_owner){*batch, NULL};
    batch->release = NULL;
    **last = owner;
    *last = &owner->next;
    return BASECAST_OK;
}

/* Describes `length` items of an array from `skipped` on. False if it breaks the format. */
static bool view_array(const bc_arrow_array *array, const char *format, int64_t skipped,
                       int64_t length, bc_chunk *chunk) {
    const bc_type type = basecast__type_of(format);
    *chunk = (bc_chunk){.type = type, .length = length, .stride = type.width, .data = ""};
    if (array == NULL || array->offset < 0 || length < 0 || array->length - skipped < length) {
        return false;
    }
    if (type.kind == BC_TYPE_NULL || length == 0) {
        return true;
    }
    const bool is_text = type.kind == BC_TYPE_TEXT;
    if (array->n_buffers < 2 + is_text || array->buffers[1] == NULL) {
        return false;
    }
    chunk->first_bit = array->offset + skipped;
    chunk->validity = array->null_count != 0 ? array->buffers[0] : NULL;
    chunk->data = (const char *)array->buffers[1] + chunk->first_bit * type.width;
    if (is_text) {
        chunk->offsets = chunk->data;
        chunk->data = array->buffers[2] != NULL ? array->buffers[2] : "";
    } else if (type.kind == BC_TYPE_TEXT_VIEW) {
        chunk->offsets = array->buffers + 2;
    }
    return true;
}

static basecast_status add_field(basecast_frame *frame, const bc_arrow_schema *field, int64_t index,
                                 int64_t batch_count, basecast_error *error) {
    const bc_arrow_schema *values = field->dictionary != NULL ? field->dictionary : field;
    bc_frame_column *column = basecast__frame_add(frame, field->name != NULL ? field->name : "",
                                                  values->format, batch_count);
    if (column == NULL) {
        return BC_NO_MEMORY(error);
    }
    if (values->dictionary != NULL) {
        column->type.kind = BC_TYPE_UNKNOWN;
    }
    int64_t row = 0;
    for (const bc_arrow_owner *owner = frame->arrow;
         owner != NULL && column->type.kind != BC_TYPE_UNKNOWN; owner = owner->next) {
        const bc_arrow_array *array = owner->batch.children[index];
        bc_chunk *chunk = &column->chunks[column->chunk_count];
        bool is_valid =
            view_array(array, field->format, owner->batch.offset, owner->batch.length, chunk);
        if (is_valid && values != field) {
            bc_chunk *dictionary = BC_ARRAY(&frame->arena, bc_chunk, 1);
            if (dictionary == NULL) {
                return BC_NO_MEMORY(error);
            }
            chunk->dictionary = dictionary;
            is_valid =
                array->dictionary != NULL && view_array(array->dictionary, values->format, 0,
                                                        array->dictionary->length, dictionary);
        }
        if (!is_valid) {
            return BC_INVALID(error, "the Arrow array \"%.60s\" does not fit its schema",
                              column->name);
        }
        chunk->first_row = row;
        row += chunk->length;
        column->chunk_count += chunk->length > 0;
    }
    return BASECAST_OK;
}

/* A count of -1 says that the producer has not counted. */
static bool has_null_rows(const bc_arrow_array *batch) {
    const uint8_t *bits = batch->null_count < 0 && batch->n_buffers > 0 ? batch->buffers[0] : NULL;
    for (int64_t i = batch->offset; bits != NULL && i - batch->offset < batch->length; i++) {
        if (!(bits[i >> 3] >> (i & 7) & 1)) {
            return true;
        }
    }
    return batch->null_count > 0;
}

static basecast_status add_fields(basecast_frame *frame, const bc_arrow_schema *schema,
                                  basecast_error *error) {
    int64_t batch_count = 0;
    for (const bc_arrow_owner *owner = frame->arrow; owner != NULL; owner = owner->next) {
        const bc_arrow_array *batch = &owner->batch;
        if (batch->n_children != schema->n_children || batch->length < 0 || batch->offset < 0 ||
            has_null_rows(batch)) {
            return BC_INVALID(error, "an Arrow batch does not fit its schema, or has null rows");
        }
        frame->row_count += batch->length;
        batch_count++;
    }
    for (int64_t i = 0; i < schema->n_children; i++) {
        BC_TRY(add_field(frame, schema->children[i], i, batch_count, error));
    }
    frame->is_whole = true;
    return BASECAST_OK;
}

static basecast_status stream_failure(bc_arrow_stream *stream, basecast_error *error) {
    const char *cause = stream->get_last_error((struct ArrowArrayStream *)stream);
    return BC_FAIL(error, BASECAST_FAILED, "the Arrow stream failed: %s",
                   cause != NULL ? cause : "it gives no cause");
}

/* Takes the one batch or, if there is a stream, each of its batches in turn. */
static basecast_status read_batches(bc_arrow_schema *schema, bc_arrow_array *batch,
                                    bc_arrow_stream *stream, const basecast_frame_options *options,
                                    basecast_frame **frame, basecast_error *error) {
    if (stream != NULL &&
        stream->get_schema((struct ArrowArrayStream *)stream, (struct ArrowSchema *)schema) != 0) {
        return stream_failure(stream, error);
    }
    if (schema == NULL || batch == NULL || schema->release == NULL ||
        (stream == NULL && batch->release == NULL)) {
        return BC_INVALID(error, "the Arrow data is NULL, or was released");
    }
    if (strcmp(schema->format, "+s") != 0) {
        return BC_INVALID(error, "the Arrow data is no table or struct: its format is \"%.20s\"",
                          schema->format);
    }
    BC_TRY(basecast__frame_open(options, schema->n_children, frame, error));
    bc_arrow_owner **last = &(*frame)->arrow;
    for (;;) {
        if (stream != NULL &&
            stream->get_next((struct ArrowArrayStream *)stream, (struct ArrowArray *)batch) != 0) {
            return stream_failure(stream, error);
        }
        if (batch->release == NULL) {
            return add_fields(*frame, schema, error);
        }
        BC_TRY(keep_batch(*frame, &last, batch, error));
    }
}

static basecast_status take_arrow(bc_arrow_schema *schema, bc_arrow_array *batch,
                                  bc_arrow_stream *stream, const basecast_frame_options *options,
                                  basecast_frame **frame, basecast_error *error) {
    basecast_frame *made = NULL;
    const basecast_status status = frame != NULL
                                       ? read_batches(schema, batch, stream, options, &made, error)
                                       : BC_INVALID(error, "frame is NULL");
    release_batch(batch);
    if (schema != NULL && schema->release != NULL) {
        schema->release((struct ArrowSchema *)schema);
    }
    if (stream != NULL) {
        stream->release((struct ArrowArrayStream *)stream);
    }
    if (status != BASECAST_OK) {
        basecast_frame_destroy(made);
        made = NULL;
    }
    if (frame != NULL) {
        *frame = made;
    }
    return status;
}

basecast_status basecast_frame_from_arrow(struct ArrowSchema *schema, struct ArrowArray *array,
                                          const basecast_frame_options *options,
                                          basecast_frame **frame, basecast_error *error) {
    return take_arrow((bc_arrow_schema *)schema, (bc_arrow_array *)array, NULL, options, frame,
                      error);
}

basecast_status basecast_frame_from_arrow_stream(struct ArrowArrayStream *stream,
                                                 const basecast_frame_options *options,
                                                 basecast_frame **frame, basecast_error *error) {
    bc_arrow_schema schema = {0};
    bc_arrow_array batch = {0};
    bc_arrow_stream *given = (bc_arrow_stream *)stream;
    return take_arrow(&schema, &batch, given != NULL && given->release != NULL ? given : NULL,
                      options, frame, error);
}
