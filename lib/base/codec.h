/* Stored formats: little-endian fields between a header and a checksum (docs/snapshots.md).
 *
 * One function describes a structure for both directions. Writing, each call takes the field's
 * value; reading, it sets the field. After a fault, reads give the lowest allowed value. */
#ifndef BC_BASE_CODEC_H
#define BC_BASE_CODEC_H

#include <basecast.h>

typedef struct bc_codec {
    int is_reading;
    basecast_status status; /* the first fault */
    unsigned char *out;     /* NULL when only the length is wanted */
    const unsigned char *in;
    int64_t position;
    int64_t end;
    int64_t version;
    int64_t seen; /* in a snapshot, the count of values behind the state that follows */
    const basecast_host *host; /* for what must be allocated while reading */
} bc_codec;

void basecast__codec_integer(bc_codec *codec, int64_t *value, int64_t lowest, int64_t highest)
    __attribute__((cold));
void basecast__codec_numbers(bc_codec *codec, double *values, int64_t count) __attribute__((cold));
void basecast__codec_bytes(bc_codec *codec, void *bytes, int64_t count) __attribute__((cold));
static inline void bc_codec_number(bc_codec *codec, double *value) {
    basecast__codec_numbers(codec, value, 1);
}

/* Like basecast__codec_numbers(), for observations: an infinity is a fault. */
void basecast__codec_values(bc_codec *codec, double *values, int64_t count) __attribute__((cold));

/* A count of items of `item_bytes` that follow, which the bytes that are left must hold. */
void basecast__codec_count(bc_codec *codec, int64_t *count, int64_t item_bytes)
    __attribute__((cold));

/* Text of fewer than `capacity` bytes. */
void basecast__codec_text(bc_codec *codec, char *text, int64_t capacity) __attribute__((cold));

/* Records a fault, such as BASECAST_BAD_SNAPSHOT or BASECAST_NO_MEMORY. */
void basecast__codec_fail(bc_codec *codec, basecast_status status) __attribute__((cold));

typedef struct bc_format {
    char magic[9]; /* eight bytes */
    int64_t version;
    const char *name; /* for messages */
} bc_format;

/* The whole of a public `save` function. `serialize` must not change the object. */
basecast_status basecast__codec_save(const bc_format *format, void (*serialize)(bc_codec *, void *),
                                     const void *object, void *bytes, int64_t capacity,
                                     int64_t *length, basecast_error *error);

/* Checks the header and the checksum, and leaves `codec` at the first field. */
basecast_status basecast__codec_open(const bc_format *format, const void *bytes, int64_t length,
                                     const basecast_host *host, bc_codec *codec,
                                     basecast_error *error);

/* The codec's fault, or BASECAST_BAD_SNAPSHOT if bytes are left over. */
basecast_status basecast__codec_close(const bc_format *format, const bc_codec *codec,
                                      basecast_error *error);

#endif
