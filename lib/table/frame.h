/* Named columns in the host's memory, and the ways to read one. */
#ifndef BC_TABLE_FRAME_H
#define BC_TABLE_FRAME_H

#include "base/error.h"
#include "table/arrow.h"
#include "table/names.h"

#include <inttypes.h>

typedef enum bc_type_kind {
    BC_TYPE_UNKNOWN,
    BC_TYPE_NULL,
    BC_TYPE_BOOLEAN,
    BC_TYPE_SIGNED,
    BC_TYPE_UNSIGNED,
    BC_TYPE_FLOAT,
    BC_TYPE_DECIMAL,
    BC_TYPE_TEXT,
    BC_TYPE_FIXED_TEXT,
    BC_TYPE_TEXT_VIEW,
    BC_TYPE_DATE,
    BC_TYPE_TIMESTAMP,
    BC_TYPE_DURATION,
    BC_TYPE_WRITTEN /* BC_WRITTEN_FORMAT */
} bc_type_kind;

typedef struct bc_type {
    bc_type_kind kind;
    int64_t width;  /* bytes in an item; for BC_TYPE_TEXT, in an offset */
    int64_t detail; /* a time's unit in nanoseconds, a decimal's scale, or the forms of WRITTEN */
} bc_type;

/* Some consecutive rows of a column. */
typedef struct bc_chunk {
    bc_type type;
    int64_t first_row;
    int64_t length;
    int64_t stride;
    int64_t first_bit; /* of `validity`, and of `data` for booleans */
    const char *data;
    const void *offsets; /* of text; for views, the array of buffers */
    const uint8_t *validity;
    const uint8_t *mask;
    const struct bc_chunk *dictionary;
} bc_chunk;

typedef struct bc_frame_column {
    const char *name;
    const char *format; /* of the values, also behind a dictionary */
    bc_type type;       /* likewise */
    bc_chunk *chunks;
    int64_t chunk_count;
    void *owned;      /* the data, if the frame is to release it */
    bool is_repeated; /* another column has its name */
    bool has_values;  /* it is among a table's columns of values */
    bool is_spent;    /* its data was overwritten */
} bc_frame_column;

struct basecast_frame {
    basecast_host host;
    basecast_frame_options options;
    bc_arena arena; /* for all that is small, also of the table */
    int64_t row_count;
    bc_name_set names;
    bc_frame_column *columns; /* [names.count] */
    bc_arrow_owner *arrow;
    bool is_whole; /* its creation succeeded */
};

/* A frame with no columns yet, and room for `count`. */
basecast_status basecast__frame_open(const basecast_frame_options *options, int64_t count,
                                     basecast_frame **frame, basecast_error *error);

/* Adds a column with room for its chunks; NULL if memory runs out. */
bc_frame_column *basecast__frame_add(basecast_frame *frame, const char *name, const char *format,
                                     int64_t chunk_count);
void basecast__frame_release_arrow(basecast_frame *frame);

basecast_status basecast__frame_column(const basecast_frame *frame, const char *name,
                                       bc_frame_column **column, basecast_error *error);

/* BC_TAKE() as a call, which is smaller, for code that runs once for a table. */
void *basecast__take_array(bc_arena *arena, int64_t count, size_t size);
#define BC_ARRAY(arena, type, count) ((type *)basecast__take_array((arena), (count), sizeof(type)))

/* A copy that lives as long as the frame; NULL if memory runs out. */
char *basecast__frame_copy(basecast_frame *frame, const char *text);

bc_type basecast__type_of(const char *format);

static inline bool bc_is_text_type(bc_type type) {
    return type.kind >= BC_TYPE_TEXT && type.kind <= BC_TYPE_TEXT_VIEW;
}

/* A few words that are returned by value. */
typedef struct bc_phrase {
    char text[96];
} bc_phrase;

bc_phrase basecast__phrase(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* "line 7" or "row 6". */
bc_phrase basecast__cite(const basecast_frame *frame, int64_t row);

/* The shortest decimal that reads back as the number, whatever the locale. */
bc_phrase basecast__number_text(double value);

/* The chunk that holds a row. */
const bc_chunk *basecast__chunk_at(const bc_frame_column *column, int64_t row);

/* The data of a column of packed, aligned items with no nulls, in one chunk; otherwise NULL. */
const void *basecast__column_array(const bc_frame_column *column);

/* Writes some rows of a column of numbers, with NaN for a null. */
void basecast__column_numbers(const bc_frame_column *column, int64_t first, int64_t count,
                              double *out);

/* Likewise for integers and times, with INT64_MIN for a null or a number that does not fit. */
void basecast__column_integers(const bc_frame_column *column, int64_t first, int64_t count,
                               int64_t *out);

/* An item of any type as text, for which `buffer` may be used. `at` is NULL for a null. */
bc_cell basecast__chunk_text(const bc_chunk *chunk, int64_t index, bc_phrase *buffer);
bc_cell basecast__column_text(const bc_frame_column *column, int64_t row, bc_phrase *buffer);

/* An integer item, or an index in a dictionary; -1 for a null, or if it is not below `count`. */
int64_t basecast__chunk_code(const bc_chunk *chunk, int64_t index, int64_t count);

/* The first item from `index` on, up to `end`, that may differ from the one `lag` items earlier. */
int64_t basecast__chunk_repeat_end(const bc_chunk *chunk, int64_t index, int64_t lag, int64_t end);

#endif
