#include "base/codec.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>

/* The header is the magic, the version and the total length. */
enum { WORD = 8, HEADER = 3 * WORD };

static uint64_t read_word(const unsigned char *from) {
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++) {
        word |= (uint64_t)from[i] << (8 * i);
    }
    return word;
}

static void write_word(unsigned char *to, uint64_t word) {
    for (int i = 0; i < WORD; i++) {
        to[i] = (unsigned char)(word >> (8 * i));
    }
}

/* CRC-32 as in zlib and PNG, half a byte at a time. */
static uint32_t checksum(const unsigned char *bytes, int64_t length) {
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++) {
            table[i] = (table[i] >> 1) ^ (table[i] & 1 ? UINT32_C(0xEDB88320) : 0);
        }
    }
    uint32_t crc = UINT32_MAX;
    for (int64_t i = 0; i < length; i++) {
        crc ^= bytes[i];
        crc = (crc >> 4) ^ table[crc & 15];
        crc = (crc >> 4) ^ table[crc & 15];
    }
    return ~crc;
}

void basecast__codec_fail(bc_codec *codec, basecast_status status) {
    if (codec->status == BASECAST_OK) {
        codec->status = status;
    }
}

void basecast__codec_bytes(bc_codec *codec, void *bytes, int64_t count) {
    if (count == 0) {
        return;
    }
    if (count > codec->end - codec->position) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
    if (codec->status != BASECAST_OK) {
        if (codec->is_reading) {
            memset(bytes, 0, (size_t)count);
        }
        return;
    }
    if (codec->is_reading) {
        memcpy(bytes, codec->in + codec->position, (size_t)count);
    } else if (codec->out != NULL) {
        memcpy(codec->out + codec->position, bytes, (size_t)count);
    }
    codec->position += count;
}

/* Moves the 8 bytes of an integer or a double. */
static void move_word(bc_codec *codec, void *field) {
    unsigned char bytes[WORD] = {0};
    uint64_t word = 0;
    if (!codec->is_reading) {
        memcpy(&word, field, WORD);
        write_word(bytes, word);
    }
    basecast__codec_bytes(codec, bytes, WORD);
    if (codec->is_reading) {
        word = read_word(bytes);
        memcpy(field, &word, WORD);
    }
}

void basecast__codec_integer(bc_codec *codec, int64_t *value, int64_t lowest, int64_t highest) {
    move_word(codec, value);
    if (codec->is_reading && (*value < lowest || *value > highest || codec->status != 0)) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
        *value = lowest;
    }
}

void basecast__codec_numbers(bc_codec *codec, double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        move_word(codec, &values[i]);
    }
}

void basecast__codec_values(bc_codec *codec, double *values, int64_t count) {
    basecast__codec_numbers(codec, values, count);
    for (int64_t i = 0; codec->is_reading && i < count; i++) {
        if (isinf(values[i])) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            values[i] = 0;
        }
    }
}

void basecast__codec_count(bc_codec *codec, int64_t *count, int64_t item_bytes) {
    basecast__codec_integer(codec, count, 0, (codec->end - codec->position - WORD) / item_bytes);
}

void basecast__codec_text(bc_codec *codec, char *text, int64_t capacity) {
    int64_t length = codec->is_reading ? 0 : (int64_t)strlen(text);
    basecast__codec_integer(codec, &length, 0, capacity - 1);
    basecast__codec_bytes(codec, text, length);
    if (codec->is_reading) {
        text[length] = '\0';
    }
}

static basecast_status report(const bc_format *format, basecast_status status,
                              basecast_error *error) {
    return BC_FAIL(error, status, "the %s cannot be used: %s", format->name,
                   status == BASECAST_BAD_SNAPSHOT ? "a field is not valid"
                                                   : basecast_status_text(status));
}

basecast_status basecast__codec_save(const bc_format *format, void (*serialize)(bc_codec *, void *),
                                     const void *object, void *bytes, int64_t capacity,
                                     int64_t *length, basecast_error *error) {
    BC_NEED(length, error);
    bc_codec codec = {.position = HEADER, .end = INT64_MAX, .version = format->version};
    serialize(&codec, (void *)object);
    const int64_t total = codec.position + WORD;
    if (codec.status == BASECAST_OK && bytes != NULL && capacity >= total) {
        codec.out = bytes;
        codec.position = HEADER;
        codec.end = total - WORD;
        serialize(&codec, (void *)object);
    }
    if (codec.status != BASECAST_OK) {
        return BC_FAIL(error, codec.status, "the %s cannot be written: %s", format->name,
                       basecast_status_text(codec.status));
    }
    *length = total;
    if (bytes == NULL) {
        return BASECAST_OK;
    }
    if (capacity < total) {
        return BC_INVALID(error, "capacity is %" PRId64 " bytes; the %s needs %" PRId64, capacity,
                          format->name, total);
    }
    memcpy(codec.out, format->magic, WORD);
    write_word(codec.out + WORD, (uint64_t)format->version);
    write_word(codec.out + HEADER - WORD, (uint64_t)total);
    write_word(codec.out + codec.end, checksum(codec.out, codec.end));
    return BASECAST_OK;
}

basecast_status basecast__codec_open(const bc_format *format, const void *bytes, int64_t length,
                                     const basecast_host *host, bc_codec *codec,
                                     basecast_error *error) {
    BC_NEED(bytes, error);
    const unsigned char *in = bytes;
    if (length < HEADER + WORD || memcmp(in, format->magic, WORD) != 0) {
        return BC_FAIL(error, BASECAST_BAD_SNAPSHOT, "the bytes are not a whole %s", format->name);
    }
    const uint64_t stated = read_word(in + HEADER - WORD);
    if (stated != (uint64_t)length) {
        return BC_FAIL(error, BASECAST_BAD_SNAPSHOT,
                       "the %s has %" PRId64 " bytes but should have %" PRIu64, format->name,
                       length, stated);
    }
    if (read_word(in + length - WORD) != checksum(in, length - WORD)) {
        return BC_FAIL(error, BASECAST_BAD_SNAPSHOT, "the %s is damaged: its checksum is wrong",
                       format->name);
    }
    const uint64_t version = read_word(in + WORD);
    if (version < 1 || version > (uint64_t)format->version) {
        return BC_FAIL(error, BASECAST_BAD_SNAPSHOT,
                       "the %s has format version %" PRIu64 ", which basecast %s does not read",
                       format->name, version, basecast_version());
    }
    *codec = (bc_codec){.is_reading = 1,
                        .in = in,
                        .position = HEADER,
                        .end = length - WORD,
                        .version = (int64_t)version,
                        .host = host};
    return BASECAST_OK;
}

basecast_status basecast__codec_close(const bc_format *format, const bc_codec *codec,
                                      basecast_error *error) {
    if (codec->status != BASECAST_OK) {
        return report(format, codec->status, error);
    }
    return codec->position == codec->end ? BASECAST_OK
                                         : report(format, BASECAST_BAD_SNAPSHOT, error);
}
