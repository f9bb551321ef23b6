/* The structs of the Arrow C data and stream interfaces, whose layout is fixed. They have their own
 * names here, so that a host's declarations never clash with the single header. */
#ifndef BC_TABLE_ARROW_H
#define BC_TABLE_ARROW_H

#include <basecast.h>

typedef struct bc_arrow_schema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct bc_arrow_schema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
} __attribute__((may_alias)) bc_arrow_schema;

typedef struct bc_arrow_array {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct bc_arrow_array **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
} __attribute__((may_alias)) bc_arrow_array;

typedef struct bc_arrow_stream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
} __attribute__((may_alias)) bc_arrow_stream;

/* The batches that a frame holds on to, in their order. */
typedef struct bc_arrow_owner {
    bc_arrow_array batch;
    struct bc_arrow_owner *next;
} bc_arrow_owner;

#endif
