/* Memory from the host's allocator, and sizes that cannot overflow. */
#ifndef BC_BASE_MEMORY_H
#define BC_BASE_MEMORY_H

#include <basecast.h>

static inline int64_t bc_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t bc_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline int64_t bc_ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}
static inline int64_t bc_round_up(int64_t a, int64_t unit) {
    return bc_ceil_div(a, unit) * unit;
}

static inline uint64_t bc_common_divisor(uint64_t known, uint64_t number) {
    while (number != 0 && number != known) {
        const uint64_t rest = known % number;
        known = number;
        number = rest;
    }
    return known;
}

/* The product of two counts, or INT64_MAX, which no allocation accepts. */
static inline int64_t bc_times(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* Room for `count` items of `size` bytes, not cleared; NULL if there is none. */
void *basecast__allocate(const basecast_host *host, int64_t count, size_t size);
void basecast__release(const basecast_host *host, void *memory);

/* Working memory that is taken piece by piece and given back in stack order. It keeps its blocks
 * until it is closed, so a loop over series allocates only in its first rounds. */
typedef struct bc_arena_block bc_arena_block;
typedef struct bc_arena_mark {
    bc_arena_block *block; /* NULL for the memory lent at opening */
    char *end;
    char *next; /* last, so that no wide copy of a mark must wait for its latest store */
} bc_arena_mark;
typedef struct bc_arena {
    const basecast_host *host;
    bc_arena_block *blocks;
    bc_arena_mark top;
} bc_arena;

/* `lent`, which may be NULL, is used before anything is allocated. */
bc_arena basecast__arena_open(const basecast_host *host, void *lent, size_t lent_size);
void basecast__arena_close(bc_arena *arena);

enum { BC_ALIGNMENT = 64 };

/* Room for `count` items, aligned and not cleared; NULL if there is none. */
void *basecast__arena_take(bc_arena *arena, int64_t count, size_t size);
#define BC_TAKE(arena, type, count) ((type *)basecast__arena_take((arena), (count), sizeof(type)))

static inline bc_arena_mark bc_arena_here(const bc_arena *arena) {
    return arena->top;
}
static inline void bc_arena_rewind(bc_arena *arena, bc_arena_mark mark) {
    arena->top = mark;
}

#endif
