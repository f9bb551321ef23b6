/* Reading the items of a column, whatever their type, stride and alignment. */
#include "base/text.h"
#include "table/civil.h"
#include "table/decimal.h"

const bc_chunk *basecast__chunk_at(const bc_frame_column *column, int64_t row) {
    int64_t low = 0;
    for (int64_t high = column->chunk_count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(column->chunks[middle].first_row <= row ? &low : &high) = middle;
    }
    return &column->chunks[low];
}

static bool may_have_nulls(const bc_chunk *chunk) {
    return chunk->validity != NULL || chunk->mask != NULL || chunk->type.kind == BC_TYPE_NULL;
}

const void *basecast__column_array(const bc_frame_column *column) {
    const bc_chunk *chunk = column->chunks;
    return column->chunk_count == 1 && !may_have_nulls(chunk) && chunk->dictionary == NULL &&
                   chunk->stride == 8 && chunk->type.width == 8 && (uintptr_t)chunk->data % 8 == 0
               ? chunk->data
               : NULL;
}

static bool bit_of_chunk(const bc_chunk *chunk, const void *bits, int64_t index) {
    const int64_t bit = chunk->first_bit + index;
    return (((const uint8_t *)bits)[bit >> 3] >> (bit & 7)) & 1;
}

static inline bool is_null_item(const bc_chunk *chunk, int64_t index) {
    return chunk->type.kind == BC_TYPE_NULL || (chunk->mask != NULL && chunk->mask[index] != 0) ||
           (chunk->validity != NULL && !bit_of_chunk(chunk, chunk->validity, index));
}

/* An unsigned number of 64 bits wraps. */
static __attribute__((noinline)) int64_t integer_item(const bc_chunk *chunk, int64_t index) {
    const char *at = chunk->data + index * chunk->stride;
    const bool is_unsigned = chunk->type.kind == BC_TYPE_UNSIGNED;
    switch (chunk->type.width) {
    case 8:
        return BC_LOAD(int64_t, at);
    case 4:
        return is_unsigned ? (int64_t)BC_LOAD(uint32_t, at) : BC_LOAD(int32_t, at);
    case 2:
        return is_unsigned ? BC_LOAD(uint16_t, at) : BC_LOAD(int16_t, at);
    case 1:
        return is_unsigned ? BC_LOAD(uint8_t, at) : BC_LOAD(int8_t, at);
    default:
        return bit_of_chunk(chunk, chunk->data, index);
    }
}

int64_t basecast__chunk_code(const bc_chunk *chunk, int64_t index, int64_t count) {
    const int64_t code = count == 0 || is_null_item(chunk, index) ? -1 : integer_item(chunk, index);
    return code >= 0 && code < count ? code : -1;
}

/* Follows a dictionary to the item's value. False for a null. */
static bool find_value(const bc_chunk **chunk, int64_t *index) {
    if ((*chunk)->dictionary != NULL) {
        *index = basecast__chunk_code(*chunk, *index, (*chunk)->dictionary->length);
        *chunk = (*chunk)->dictionary;
    }
    return *index >= 0 && !is_null_item(*chunk, *index);
}

static __attribute__((cold)) double from_half_float(unsigned bits) {
    const int exponent = (int)(bits >> 10) & 31;
    const unsigned fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction != 0 ? NAN : INFINITY)
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(fraction + 1024, exponent - 25);
    return bits & 0x8000 ? -size : size;
}

static double number_item(const bc_chunk *chunk, int64_t index) {
    if (!find_value(&chunk, &index)) {
        return NAN;
    }
    const char *at = chunk->data + index * chunk->stride;
    if (chunk->type.kind == BC_TYPE_FLOAT) {
        return chunk->type.width == 8   ? BC_LOAD(double, at)
               : chunk->type.width == 4 ? BC_LOAD(float, at)
                                        : from_half_float(BC_LOAD(uint16_t, at));
    }
    if (chunk->type.kind == BC_TYPE_DECIMAL) {
        return basecast__decimal_value(at, chunk->type);
    }
    const int64_t value = integer_item(chunk, index);
    return chunk->type.kind == BC_TYPE_UNSIGNED ? (double)(uint64_t)value : (double)value;
}

#define BC_CONVERT(type, to)                                                                       \
    for (int64_t i = 0; i < count; i++) {                                                          \
        out[i] = (to)BC_LOAD(type, at + i * stride);                                               \
    }

static void chunk_numbers(const bc_chunk *chunk, int64_t first, int64_t count, double *out) {
    const int64_t stride = chunk->stride;
    const char *at = chunk->data + first * stride;
    const bc_type type = chunk->dictionary == NULL ? chunk->type : (bc_type){0};
    if (type.kind == BC_TYPE_FLOAT && type.width == 8) {
        BC_CONVERT(double, double)
    } else if (type.kind == BC_TYPE_FLOAT && type.width == 4) {
        BC_CONVERT(float, double)
    } else if (type.kind == BC_TYPE_SIGNED && type.width == 8) {
        BC_CONVERT(int64_t, double)
    } else if (type.kind == BC_TYPE_SIGNED && type.width == 4) {
        BC_CONVERT(int32_t, double)
    } else {
        for (int64_t i = 0; i < count; i++) {
            out[i] = number_item(chunk, first + i);
        }
    }
    for (int64_t i = 0; may_have_nulls(chunk) && i < count; i++) {
        out[i] = is_null_item(chunk, first + i) ? NAN : out[i];
    }
}

static void chunk_integers(const bc_chunk *chunk, int64_t first, int64_t count, int64_t *out) {
    const int64_t stride = chunk->stride;
    const char *at = chunk->data + first * stride;
    const bool is_plain =
        chunk->dictionary == NULL && !may_have_nulls(chunk) && chunk->type.kind != BC_TYPE_UNSIGNED;
    if (is_plain && chunk->type.width == 8) {
        BC_CONVERT(int64_t, int64_t)
    } else if (is_plain && chunk->type.width == 4) {
        BC_CONVERT(int32_t, int64_t)
    } else {
        for (int64_t i = 0; i < count; i++) {
            const bc_chunk *values = chunk;
            int64_t index = first + i;
            const int64_t value =
                find_value(&values, &index) ? integer_item(values, index) : INT64_MIN;
            out[i] = value < 0 && values->type.kind == BC_TYPE_UNSIGNED ? INT64_MIN : value;
        }
    }
}

void basecast__column_numbers(const bc_frame_column *column, int64_t first, int64_t count,
                              double *out) {
    for (int64_t done = 0, length = 0; done < count; done += length) {
        const bc_chunk *chunk = basecast__chunk_at(column, first + done);
        const int64_t index = first + done - chunk->first_row;
        length = bc_min(count - done, chunk->length - index);
        chunk_numbers(chunk, index, length, out + done);
    }
}

void basecast__column_integers(const bc_frame_column *column, int64_t first, int64_t count,
                               int64_t *out) {
    for (int64_t done = 0, length = 0; done < count; done += length) {
        const bc_chunk *chunk = basecast__chunk_at(column, first + done);
        const int64_t index = first + done - chunk->first_row;
        length = bc_min(count - done, chunk->length - index);
        chunk_integers(chunk, index, length, out + done);
    }
}

static inline int64_t text_offset(const bc_chunk *chunk, int64_t index) {
    const char *offsets = chunk->offsets;
    return chunk->type.width == 8 ? BC_LOAD(int64_t, offsets + 8 * index)
                                  : BC_LOAD(int32_t, offsets + 4 * index);
}

/* A view holds its length, and then up to 12 bytes, or else 4 bytes, a buffer and an offset. */
enum { VIEW_INLINE_BYTES = 12 };

static inline bc_cell text_item(const bc_chunk *chunk, int64_t index) {
    if (chunk->type.kind == BC_TYPE_TEXT) {
        return (bc_cell){chunk->data + text_offset(chunk, index),
                         chunk->data + text_offset(chunk, index + 1)};
    }
    const char *at = chunk->data + index * chunk->stride;
    if (chunk->type.kind == BC_TYPE_FIXED_TEXT) {
        bc_cell text = {at, at + chunk->type.width};
        while (text.end > at && text.end[-1] == '\0') {
            text.end--;
        }
        return text;
    }
    const int32_t length = BC_LOAD(int32_t, at);
    const void *const *buffers = chunk->offsets;
    at = length <= VIEW_INLINE_BYTES
             ? at + 4
             : (const char *)buffers[BC_LOAD(int32_t, at + 8)] + BC_LOAD(int32_t, at + 12);
    return (bc_cell){at, at + length};
}

/* The same text for the same time, whatever its unit, which is in nanoseconds. */
static __attribute__((cold)) bc_phrase instant_text(int64_t count, int64_t unit) {
    const int64_t units_in_day = 1000 * BC_DAY / unit;
    const bc_date date = basecast__date_of(bc_floor_divide(count, units_in_day));
    const int64_t nanoseconds = bc_floor_modulo(count, units_in_day) * unit;
    const int seconds = (int)(nanoseconds / 1000000000);
    const int fraction = (int)(nanoseconds % 1000000000);
    bc_phrase shown =
        basecast__phrase("%04" PRId64 "-%02d-%02d %02d:%02d:%02d.%09d", date.year, date.month,
                         date.day, seconds / 3600, seconds / 60 % 60, seconds % 60, fraction);
    shown.text[strcspn(shown.text, nanoseconds == 0 ? " " : fraction == 0 ? "." : "")] = '\0';
    return shown;
}

bc_cell basecast__chunk_text(const bc_chunk *chunk, int64_t index, bc_phrase *buffer) {
    if (!find_value(&chunk, &index)) {
        return (bc_cell){NULL, NULL};
    }
    if (bc_is_text_type(chunk->type)) {
        return text_item(chunk, index);
    }
    if (chunk->type.kind == BC_TYPE_DATE || chunk->type.kind == BC_TYPE_TIMESTAMP) {
        *buffer = instant_text(integer_item(chunk, index), chunk->type.detail);
        return bc_cell_of(buffer->text);
    }
    if (chunk->type.kind == BC_TYPE_DECIMAL &&
        basecast__decimal_digits(chunk->data + index * chunk->stride, chunk->type, buffer)) {
        return bc_cell_of(buffer->text);
    }
    int64_t whole = 0;
    if (chunk->type.kind == BC_TYPE_FLOAT || chunk->type.kind == BC_TYPE_DECIMAL) {
        const double value = number_item(chunk, index);
        if (isnan(value)) {
            return (bc_cell){NULL, NULL};
        }
        if (fabs(value) >= 0x1p62 || value != (double)(int64_t)value) {
            *buffer = basecast__number_text(value);
            return bc_cell_of(buffer->text);
        }
        whole = (int64_t)value;
    } else {
        whole = integer_item(chunk, index);
    }
    if (whole >= 0) {
        return (bc_cell){buffer->text, bc_write_integer(buffer->text, whole)};
    }
    *buffer = chunk->type.kind == BC_TYPE_UNSIGNED ? basecast__phrase("%" PRIu64, (uint64_t)whole)
                                                   : basecast__phrase("%" PRId64, whole);
    return bc_cell_of(buffer->text);
}

bc_cell basecast__column_text(const bc_frame_column *column, int64_t row, bc_phrase *buffer) {
    const bc_chunk *chunk = basecast__chunk_at(column, row);
    return basecast__chunk_text(chunk, row - chunk->first_row, buffer);
}

static bool are_same_items(const bc_chunk *chunk, int64_t index, int64_t other) {
    if (is_null_item(chunk, index) || is_null_item(chunk, other)) {
        return false;
    }
    if (bc_is_text_type(chunk->type)) {
        return bc_same_cells(text_item(chunk, index), text_item(chunk, other));
    }
    return chunk->type.width <= 8 && integer_item(chunk, index) == integer_item(chunk, other);
}

/* How many of `count` bytes equal those that are `lag` earlier, rounded down to a multiple of 8. */
static int64_t count_repeated_bytes(const char *at, int64_t lag, int64_t count) {
    int64_t done = 0;
    while (done + 128 <= count && memcmp(at + done, at + done - lag, 128) == 0) {
        done += 128;
    }
    while (done + 8 <= count &&
           BC_LOAD(uint64_t, at + done) == BC_LOAD(uint64_t, at + done - lag)) {
        done += 8;
    }
    return done;
}

/* Passes over items whose bytes show that they repeat. It may stop early. */
static int64_t skip_repeats(const bc_chunk *chunk, int64_t index, int64_t lag, int64_t end) {
    const int64_t width = chunk->type.width;
    if (chunk->type.kind != BC_TYPE_TEXT) {
        return chunk->stride != width || width == 0
                   ? index
                   : index + count_repeated_bytes(chunk->data + index * width, lag * width,
                                                  (end - index) * width) /
                                 width;
    }
    const int64_t start = text_offset(chunk, index);
    const int64_t shift = start - text_offset(chunk, index - lag);
    end = bc_min(end, index + 64);
    while (index < end &&
           text_offset(chunk, index + 1) - text_offset(chunk, index + 1 - lag) == shift) {
        index++;
    }
    const int64_t same =
        count_repeated_bytes(chunk->data + start, shift, text_offset(chunk, index) - start);
    while (text_offset(chunk, index) > start + same) {
        index--;
    }
    return index;
}

int64_t basecast__chunk_repeat_end(const bc_chunk *chunk, int64_t index, int64_t lag, int64_t end) {
    /* Equal texts may have views whose bytes differ. After four skips that got nowhere, the items
     * are only compared one by one. */
    for (int failures = may_have_nulls(chunk) ? 4 : 0;
         index < end && are_same_items(chunk, index, index - lag);) {
        const int64_t next = index + 1;
        index = failures < 4 ? skip_repeats(chunk, next, lag, end) : next;
        failures = index > next ? 0 : failures + (failures < 4);
    }
    return index;
}
