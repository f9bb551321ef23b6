/* Distinct names, numbered in the order of their first appearance. Zero it and set `host`.
 *
 * Names often come sorted, and then need no hash table: each is new if it follows the one before.
 */
#ifndef BC_TABLE_NAMES_H
#define BC_TABLE_NAMES_H

#include "table/cell.h"

typedef struct bc_name_set {
    const basecast_host *host;
    int32_t count;
    int32_t latest;
    char *text;        /* each name and its terminator */
    int64_t *starts;   /* [count + 1], into `text` */
    uint32_t *buckets; /* 0, or a name's number plus one, below the rest of its hash */
    int64_t text_capacity;
    int64_t name_capacity;
    int64_t bucket_count; /* 0 while the names are sorted */
    bool
        is_unsorted[2]; /* by their bytes (H1, H10, H2), and by their lengths first (H1, H2, H10) */
} bc_name_set;

/* The number of a name, which is added if it is new; -1 if memory runs out. */
int32_t basecast__names_add(bc_name_set *list, bc_cell name);

uint32_t basecast__hash(bc_cell text);

/* The number of a name, or -1. */
int32_t basecast__names_find(const bc_name_set *list, bc_cell name);
/* The same for some names at once, which is faster. The set must have its hash table. */
enum { BC_MAX_NAMES_AT_ONCE = 64 };
void basecast__names_find_many(const bc_name_set *list, const bc_cell *names, int count,
                               int32_t *numbers);

/* Releases the hash table. The names stay, but none can be added or found. */
static inline void bc_seal_names(bc_name_set *list) {
    basecast__release(list->host, list->buckets);
    list->buckets = NULL;
}

void basecast__names_free(bc_name_set *list);

static inline const char *bc_name_in_set(const bc_name_set *list, int64_t index) {
    return list->text + list->starts[index];
}

static inline bc_cell bc_name_as_cell(const bc_name_set *list, int64_t index) {
    return (bc_cell){bc_name_in_set(list, index), bc_name_in_set(list, index + 1) - 1};
}

/* A hash whose high bits depend on all those of the number (Knuth's multiplicative method). */
static inline uint64_t bc_spread_bits(uint64_t number) {
    return number * UINT64_C(0x9E3779B97F4A7C15);
}

/* Like realloc with the host's allocator, for `count` items of which `used` are kept. `pointer` is
 * the address of the array's pointer, which a failure leaves as it is. */
bool basecast__resize(const basecast_host *host, void *pointer, int64_t used, int64_t count,
                      size_t size);

#endif
