#include "method/fit_cache.h"

#include <string.h>

enum { MIN_CACHE_LIMIT = 1 << 19, MAX_CACHE_BYTES = 1 << 30, ENTRIES_PER_FIT = 24 };

/* Room at each fit for linear's regression. */
enum { REGRESSION_BYTES = 4096 };

/* The state follows. */
typedef struct cache_entry {
    bc_method method;
    int64_t input, start, length, is_warm;
} cache_entry;

bc_fit_cache *basecast__fit_cache_create(bc_arena *arena, const double *series, int64_t length,
                                         int64_t fits, int64_t bytes) {
    const int64_t wanted = bc_times(fits, 2 * bytes + REGRESSION_BYTES +
                                              ENTRIES_PER_FIT * (int64_t)sizeof(cache_entry));
    const int64_t limit =
        bc_min(bc_max(2 * length * (int64_t)sizeof(double), MIN_CACHE_LIMIT), MAX_CACHE_BYTES);
    const int64_t capacity = bc_min(wanted, limit);
    bc_fit_cache *cache = bc_arena_take(arena, (int64_t)sizeof *cache + capacity, 1);
    if (cache != NULL) {
        *cache = (bc_fit_cache){
            .input = {series, length, 0}, .memory = (char *)(cache + 1), .capacity = capacity};
    }
    return cache;
}

static cache_entry *entry_with_id(const bc_fit_cache *cache, int32_t id) {
    return (cache_entry *)(cache->memory + id - 1);
}

/* The slot that holds the key, or the free one where it belongs. */
static int32_t *find_slot(bc_fit_cache *cache, const bc_fit_key *key) {
    const bc_method *method = key->method;
    const uint64_t mixed = (uintptr_t)method->family + (uint64_t)(key->length * 4099 + key->input);
    for (uint64_t i = mixed * UINT64_C(0x9E3779B97F4A7C15) >> 40;; i++) {
        int32_t *slot = &cache->slots[i % BC_FIT_CACHE_SLOTS];
        const cache_entry *entry = *slot == 0 ? NULL : entry_with_id(cache, *slot);
        if (entry == NULL ||
            (entry->length == key->length && entry->start == key->start &&
             entry->input == key->input && entry->is_warm == key->is_warm &&
             bc_same_method(&entry->method, method) && entry->method.size == method->size)) {
            return slot;
        }
    }
}

int64_t basecast__fit_cache_read(bc_fit_cache *cache, const bc_fit_key *key, void *state,
                                 int64_t size) {
    const int32_t id = key->method == NULL ? 0 : *find_slot(cache, key);
    if (id != 0) {
        memcpy(state, entry_with_id(cache, id) + 1, (size_t)size);
    }
    return id;
}

int64_t basecast__fit_cache_write(bc_fit_cache *cache, const bc_fit_key *key, const void *state,
                                  int64_t size) {
    const int64_t bytes = (int64_t)sizeof(cache_entry) + size;
    if (key->method == NULL || bytes > cache->capacity - cache->used ||
        4 * cache->count >= 3 * BC_FIT_CACHE_SLOTS) {
        return 0;
    }
    const int32_t id = (int32_t)cache->used + 1;
    *find_slot(cache, key) = id;
    cache_entry *entry = entry_with_id(cache, id);
    *entry = (cache_entry){*key->method, key->input, key->start, key->length, key->is_warm};
    memcpy(entry + 1, state, (size_t)size);
    cache->used += bytes;
    cache->count++;
    return id;
}

basecast_status basecast__fit_adjusted(const bc_method *inner, void *state, bc_fit_input adjusted,
                                       int resumed, bc_work *work) {
    if (adjusted.id == 0) {
        return basecast__method_fit(inner, state, adjusted.values, adjusted.length, resumed, work);
    }
    const bc_fit_input outer = work->cache->input;
    work->cache->input = adjusted;
    const basecast_status status =
        basecast__method_fit(inner, state, adjusted.values, adjusted.length, resumed, work);
    work->cache->input = outer;
    return status;
}
