/* The fits that were made on one series, so that methods which contain others, such as comb and
 * auto, do not repeat them. Without a cache every key is empty, and nothing is kept for it. */
#ifndef BC_METHOD_FIT_CACHE_H
#define BC_METHOD_FIT_CACHE_H

#include "method/method.h"

#include <string.h>

/* Values that a fit may be made on: the series, or a copy that a wrapper has adjusted. */
typedef struct bc_fit_input {
    const double *values;
    int64_t length;
    const void *adjustment; /* NULL for the series; else the cache's copy of what adjusted it */
} bc_fit_input;

typedef struct bc_fit_key {
    const bc_method *method; /* NULL if the values are not the cache's input, so cannot be named */
    const void *adjustment;  /* of the input */
    int64_t start, length;   /* within the input */
    int64_t is_warm;
} bc_fit_key;

enum { BC_FIT_CACHE_SLOTS = 1024 };

struct bc_fit_cache {
    bc_fit_input input;
    char *memory; /* the entries, one after another */
    int64_t capacity, used, count;
    int32_t slots[BC_FIT_CACHE_SLOTS]; /* a hash table: 1 + an entry's offset, or 0 */
};

/* A cache in the arena, for `fits` fits of states of `bytes` in all; NULL without memory. It holds
 * no more than about twice the series, and leaves out what does not fit. */
bc_fit_cache *basecast__fit_cache_create(bc_arena *arena, const double *series, int64_t length,
                                         int64_t fits, int64_t bytes);

static inline bc_fit_key bc_fit_key_of(const bc_fit_cache *cache, const bc_method *method,
                                       const double *history, int64_t length) {
    const uintptr_t start =
        cache == NULL ? 0 : ((uintptr_t)history - (uintptr_t)cache->input.values) / sizeof(double);
    return cache == NULL || start >= (uint64_t)cache->input.length
               ? (bc_fit_key){0}
               : (bc_fit_key){method, cache->input.adjustment, (int64_t)start, length, 0};
}

/* The state that is kept for a key, or NULL. */
void *basecast__fit_cache_find(bc_fit_cache *cache, const bc_fit_key *key);

/* Room for the state of a key, which the caller must fill; NULL if the cache has none. */
void *basecast__fit_cache_add(bc_fit_cache *cache, const bc_fit_key *key, int64_t size);

/* Each copies a state, and returns the cache's own copy, or NULL if there is none. */
static inline const void *bc_fit_cache_read(bc_fit_cache *cache, const bc_fit_key *key, void *state,
                                            int64_t size) {
    const void *kept = basecast__fit_cache_find(cache, key);
    if (kept != NULL) {
        memcpy(state, kept, (size_t)size);
    }
    return kept;
}

static inline const void *bc_fit_cache_write(bc_fit_cache *cache, const bc_fit_key *key,
                                             const void *state, int64_t size) {
    void *kept = basecast__fit_cache_add(cache, key, size);
    return kept == NULL ? NULL : memcpy(kept, state, (size_t)size);
}

/* Fits `inner` to values that were adjusted. Its fit is shared only with those on the same
 * `adjustment`, and not at all if that is NULL. */
basecast_status basecast__fit_adjusted(const bc_method *inner, void *state, bc_fit_input adjusted,
                                       int resumed, bc_work *work);

#endif
