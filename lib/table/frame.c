#include "table/frame.h"

#include "base/abi.h"
#include "base/text.h"
#include "table/time_text.h"

#include <stdarg.h>
#include <stdio.h>

bc_phrase basecast__phrase(const char *format, ...) {
    bc_phrase words;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

bc_phrase basecast__cite(const basecast_frame *frame, int64_t row) {
    const basecast_frame_options *from = &frame->options;
    return from->line_of != NULL
               ? basecast__phrase("line %" PRId64, from->line_of(from->context, row))
               : basecast__phrase("row %" PRId64, row + 1);
}

bc_phrase basecast__number_text(double value) {
    bc_phrase shown = {""};
    double read = NAN;
    for (int digits = 15; digits <= 17 && read != value; digits++) {
        shown = basecast__phrase("%.*g", digits, value);
        char *mark = shown.text + strspn(shown.text, "-0123456789");
        if (isfinite(value) && *mark != '\0' && *mark != 'e') {
            const char *decimals = mark + strcspn(mark, "0123456789");
            *mark = '.';
            memmove(mark + 1, decimals, strlen(decimals) + 1);
        }
        (void)basecast__text_number(bc_text_of(shown.text), &read);
    }
    return shown;
}

/* The up to three numbers after a format's colon. One that is too long is 0. */
static void read_format_numbers(const char *format, int64_t numbers[3]) {
    const char *at = format + strcspn(format, ":");
    for (int i = 0; i < 3 && (*at == ':' || *at == ','); i++) {
        const bool is_negative = *++at == '-';
        at += is_negative;
        const bc_text digits = {at, (int64_t)strspn(at, "0123456789")};
        if (digits.length > 9 || !basecast__text_integer(digits, &numbers[i])) {
            numbers[i] = 0;
        }
        numbers[i] = is_negative ? -numbers[i] : numbers[i];
        at += digits.length;
    }
}

bc_type basecast__type_of(const char *format) {
    enum { NANO = 1, MICRO, MILLI, SECOND, DAY };
    static const int64_t nanoseconds[] = {0, 1, 1000, 1000000, 1000000000, 1000 * BC_DAY};
    static const struct {
        char format[5];
        uint8_t kind, width, unit;
    } known[] = {
        {"n", BC_TYPE_NULL, 0, 0},
        {"b", BC_TYPE_BOOLEAN, 0, 0},
        {"c", BC_TYPE_SIGNED, 1, 0},
        {"s", BC_TYPE_SIGNED, 2, 0},
        {"i", BC_TYPE_SIGNED, 4, 0},
        {"l", BC_TYPE_SIGNED, 8, 0},
        {"C", BC_TYPE_UNSIGNED, 1, 0},
        {"S", BC_TYPE_UNSIGNED, 2, 0},
        {"I", BC_TYPE_UNSIGNED, 4, 0},
        {"L", BC_TYPE_UNSIGNED, 8, 0},
        {"e", BC_TYPE_FLOAT, 2, 0},
        {"f", BC_TYPE_FLOAT, 4, 0},
        {"g", BC_TYPE_FLOAT, 8, 0},
        {"u", BC_TYPE_TEXT, 4, 0},
        {"z", BC_TYPE_TEXT, 4, 0},
        {"U", BC_TYPE_TEXT, 8, 0},
        {"Z", BC_TYPE_TEXT, 8, 0},
        {"vu", BC_TYPE_TEXT_VIEW, 16, 0},
        {"vz", BC_TYPE_TEXT_VIEW, 16, 0},
        {"tdD", BC_TYPE_DATE, 4, DAY},
        {"tdm", BC_TYPE_DATE, 8, MILLI},
        {"tss:", BC_TYPE_TIMESTAMP, 8, SECOND},
        {"tsm:", BC_TYPE_TIMESTAMP, 8, MILLI},
        {"tsu:", BC_TYPE_TIMESTAMP, 8, MICRO},
        {"tsn:", BC_TYPE_TIMESTAMP, 8, NANO},
        {"tDs", BC_TYPE_DURATION, 8, SECOND},
        {"tDm", BC_TYPE_DURATION, 8, MILLI},
        {"tDu", BC_TYPE_DURATION, 8, MICRO},
        {"tDn", BC_TYPE_DURATION, 8, NANO},
    };
    for (int i = 0; i < BC_COUNT(known); i++) {
        if (strncmp(format, known[i].format, 4) == 0) {
            return (bc_type){(bc_type_kind)known[i].kind, known[i].width,
                             nanoseconds[known[i].unit]};
        }
    }
    int64_t numbers[3] = {0, 0, 128};
    read_format_numbers(format, numbers);
    if (strncmp(format, BC_WRITTEN_FORMAT, sizeof BC_WRITTEN_FORMAT - 1) == 0) {
        return (bc_type){BC_TYPE_WRITTEN, 8, numbers[0]};
    }
    if (numbers[0] > 0 && strncmp(format, "w:", 2) == 0) {
        return (bc_type){BC_TYPE_FIXED_TEXT, numbers[0], 0};
    }
    /* A decimal's precision, scale and bits. */
    const int64_t bits = numbers[2];
    if (numbers[0] > 0 && strncmp(format, "d:", 2) == 0 &&
        (bits == 32 || bits == 64 || bits == 128 || bits == 256)) {
        return (bc_type){BC_TYPE_DECIMAL, bits / 8, numbers[1]};
    }
    return (bc_type){BC_TYPE_UNKNOWN, 0, 0};
}

void *basecast__take_array(bc_arena *arena, int64_t count, size_t size) {
    return basecast__arena_take(arena, count, size);
}

char *basecast__frame_copy(basecast_frame *frame, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = BC_ARRAY(&frame->arena, char, (int64_t)size);
    return copy != NULL ? memcpy(copy, text, size) : NULL;
}

basecast_status basecast__frame_open(const basecast_frame_options *options, int64_t count,
                                     basecast_frame **frame, basecast_error *error) {
    basecast_frame opened = {0};
    BC_TRY(
        basecast__struct_read(options, &opened.options, sizeof opened.options, "options", error));
    BC_TRY(basecast__host_read(opened.options.host, &opened.host, error));
    if (count < 0 || count > INT32_MAX) {
        return BC_INVALID(error, "a frame cannot have %" PRId64 " columns", count);
    }
    basecast_frame *made = basecast__allocate(&opened.host, 1, sizeof *made);
    if (made == NULL) {
        return BC_NO_MEMORY(error);
    }
    *frame = made;
    *made = opened;

    made->arena = basecast__arena_open(&made->host, NULL, 0);
    made->names.host = &made->host;
    made->columns = BC_ARRAY(&made->arena, bc_frame_column, count + 1);
    made->options.notes =
        basecast__frame_copy(made, opened.options.notes != NULL ? opened.options.notes : "");
    return made->columns != NULL && made->options.notes != NULL ? BASECAST_OK : BC_NO_MEMORY(error);
}

bc_frame_column *basecast__frame_add(basecast_frame *frame, const char *name, const char *format,
                                     int64_t chunk_count) {
    const int32_t known = frame->names.count;
    const int32_t index = basecast__names_add(&frame->names, bc_cell_of(name));
    if (index < 0) {
        return NULL;
    }
    bc_frame_column *column = &frame->columns[index];
    *column = (bc_frame_column){.name = basecast__frame_copy(frame, name),
                                .format = basecast__frame_copy(frame, format),
                                .type = basecast__type_of(format),
                                .chunks = BC_ARRAY(&frame->arena, bc_chunk, chunk_count + 1),
                                .is_repeated = index < known};
    return column->name != NULL && column->format != NULL && column->chunks != NULL ? column : NULL;
}

void basecast_frame_destroy(basecast_frame *frame) {
    if (frame == NULL) {
        return;
    }
    const basecast_host host = frame->host;
    for (int32_t i = 0; i < frame->names.count; i++) {
        basecast__release(&host, frame->columns[i].owned);
    }
    basecast__frame_release_arrow(frame);
    if (frame->is_whole && frame->options.release != NULL) {
        frame->options.release(frame->options.context);
    }
    basecast__names_free(&frame->names);
    basecast__arena_close(&frame->arena);
    basecast__release(&host, frame);
}

basecast_status basecast__frame_column(const basecast_frame *frame, const char *name,
                                       bc_frame_column **column, basecast_error *error) {
    BC_NEED(name, error);
    const int32_t index = basecast__names_find(&frame->names, bc_cell_of(name));
    if (index < 0) {
        bc_phrase others = {""};
        for (int32_t i = 0; i < frame->names.count && i < 20; i++) {
            others = basecast__phrase("%s%s\"%s\"", others.text, i > 0 ? ", " : "",
                                      frame->columns[i].name);
        }
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME, "the frame has no column \"%.60s\" among %s",
                       name, others.text);
    }
    *column = &frame->columns[index];
    if ((*column)->is_repeated) {
        return BC_INVALID(error, "the frame has more than one column named \"%.60s\"", name);
    }
    if ((*column)->is_spent) {
        return BC_INVALID(error, "the column \"%.60s\" is asked for twice", name);
    }
    if ((*column)->type.kind == BC_TYPE_UNKNOWN) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED,
                       "\"%.60s\" has the Arrow format \"%.20s\"; convert it to numbers, text, "
                       "dates or timestamps",
                       name, (*column)->format);
    }
    return BASECAST_OK;
}

static basecast_status describe_chunk(const basecast_column *given, basecast_column *read,
                                      bc_chunk *chunk, basecast_error *error) {
    BC_NEED(given, error);
    BC_TRY(basecast__struct_read(given, read, sizeof *read, "column", error));
    BC_NEED(read->format, error);
    const bc_type type = basecast__type_of(read->format);
    const bool is_text = type.kind == BC_TYPE_TEXT;
    if (type.width == 0 || type.kind == BC_TYPE_TEXT_VIEW) {
        return BC_INVALID(error, "a column cannot have the format \"%.20s\"", read->format);
    }
    if (read->length < 0 || (read->length > 0 && (is_text ? read->offsets : read->data) == NULL)) {
        return BC_INVALID(error, "a column has a negative length, or lacks its data or offsets");
    }
    *chunk = (bc_chunk){.type = type,
                        .length = read->length,
                        .stride = read->stride != 0 ? read->stride : type.width,
                        .data = read->data != NULL ? read->data : "",
                        .offsets = read->offsets,
                        .validity = read->validity,
                        .mask = read->mask};
    return BASECAST_OK;
}

static basecast_status add_described(basecast_frame *frame, const basecast_column *given,
                                     basecast_error *error) {
    basecast_column read;
    bc_chunk chunk;
    BC_TRY(describe_chunk(given, &read, &chunk, error));
    BC_NEED(read.name, error);
    basecast_column values = read;
    if (read.dictionary != NULL) {
        bc_chunk *dictionary = BC_ARRAY(&frame->arena, bc_chunk, 1);
        if (dictionary == NULL) {
            return BC_NO_MEMORY(error);
        }
        BC_TRY(describe_chunk(read.dictionary, &values, dictionary, error));
        if (values.dictionary != NULL ||
            (chunk.type.kind != BC_TYPE_SIGNED && chunk.type.kind != BC_TYPE_UNSIGNED)) {
            return BC_INVALID(error, "\"%.60s\" must hold integers that index plain values",
                              read.name);
        }
        chunk.dictionary = dictionary;
    }
    if (frame->names.count > 0 && read.length != frame->row_count) {
        return BC_INVALID(error, "\"%.60s\" has %" PRId64 " rows, and the first column %" PRId64,
                          read.name, read.length, frame->row_count);
    }
    frame->row_count = read.length;
    bc_frame_column *column = basecast__frame_add(frame, read.name, values.format, 1);
    if (column == NULL) {
        return BC_NO_MEMORY(error);
    }
    column->chunks[column->chunk_count++] = chunk;
    return column->is_repeated ? basecast__frame_column(frame, read.name, &column, error)
                               : BASECAST_OK;
}

basecast_status basecast_frame_create(const basecast_column *const *columns, int64_t count,
                                      const basecast_frame_options *options, basecast_frame **frame,
                                      basecast_error *error) {
    BC_NEED(frame, error);
    *frame = NULL;
    BC_NEED(columns, error);
    basecast_frame *made = NULL;
    basecast_status status = basecast__frame_open(options, count, &made, error);
    for (int64_t i = 0; i < count && status == BASECAST_OK; i++) {
        status = add_described(made, columns[i], error);
    }
    if (status != BASECAST_OK) {
        basecast_frame_destroy(made);
        return status;
    }
    for (int64_t i = 0; i < count; i++) {
        if (columns[i]->flags & BASECAST_COLUMN_OWNED) {
            made->columns[i].owned = (void *)columns[i]->data;
        }
    }
    made->is_whole = true;
    *frame = made;
    return BASECAST_OK;
}
