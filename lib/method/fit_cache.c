#include "method/fit_cache.h"

enum { MIN_CACHE_LIMIT = 1 << 19, MAX_CACHE_BYTES = 1 << 30, ENTRIES_PER_FIT = 12 };

/* The state follows. */
typedef struct cache_entry {
    bc_method method;
    const void *adjustment;
    int64_t start, length, is_warm;
} cache_entry;

bc_fit_cache *basecast__fit_cache_create(bc_arena *arena, const double *series, int64_t length,
                                         int64_t fits, int64_t bytes) {
    const int64_t wanted = bc_times(fits, bytes + ENTRIES_PER_FIT * (int64_t)sizeof(cache_entry));
    const int64_t limit =
        bc_min(bc_max(2 * length * (int64_t)sizeof(double), MIN_CACHE_LIMIT), MAX_CACHE_BYTES);
    const int64_t capacity = bc_min(wanted, limit);
    bc_fit_cache *cache = basecast__arena_take(arena, (int64_t)sizeof *cache + capacity, 1);
    if (cache != NULL) {
        *cache = (bc_fit_cache){
            .input = {series, length, NULL}, .memory = (char *)(cache + 1), .capacity = capacity};
    }
    return cache;
}

static cache_entry *entry_in(const bc_fit_cache *cache, int32_t slot) {
    return slot == 0 ? NULL : (cache_entry *)(cache->memory + slot - 1);
}

/* The slot that holds the key, or the free one where it belongs. */
static int32_t *find_slot(bc_fit_cache *cache, const bc_fit_key *key) {
    const bc_method *method = key->method;
    /* One method's fits to neighbouring lengths lie apart, and seldom meet another's. */
    for (uint64_t i = ((uintptr_t)method->family * UINT64_C(0x9E3779B97F4A7C15) >> 40) +
                      (uint64_t)key->length * 633;
         ; i++) {
        int32_t *slot = &cache->slots[i % BC_FIT_CACHE_SLOTS];
        const cache_entry *entry = entry_in(cache, *slot);
        if (entry == NULL ||
            (entry->length == key->length && entry->start == key->start &&
             entry->adjustment == key->adjustment && entry->is_warm == key->is_warm &&
             bc_same_method(&entry->method, method) && entry->method.size == method->size)) {
            return slot;
        }
    }
}

void *basecast__fit_cache_find(bc_fit_cache *cache, const bc_fit_key *key) {
    cache_entry *entry = key->method == NULL ? NULL : entry_in(cache, *find_slot(cache, key));
    return entry == NULL ? NULL : entry + 1;
}

void *basecast__fit_cache_add(bc_fit_cache *cache, const bc_fit_key *key, int64_t size) {
    const int64_t bytes = (int64_t)sizeof(cache_entry) + size;
    if (key->method == NULL || bytes > cache->capacity - cache->used ||
        4 * cache->count >= 3 * BC_FIT_CACHE_SLOTS) {
        return NULL;
    }
    cache_entry *entry = (cache_entry *)(cache->memory + cache->used);
    *find_slot(cache, key) = (int32_t)cache->used + 1;
    *entry = (cache_entry){*key->method, key->adjustment, key->start, key->length, key->is_warm};
    cache->used += bytes;
    cache->count++;
    return entry + 1;
}

basecast_status basecast__fit_adjusted(const bc_method *inner, void *state, bc_fit_input adjusted,
                                       int resumed, bc_work *work) {
    if (adjusted.adjustment == NULL) {
        return basecast__method_fit(inner, state, adjusted.values, adjusted.length, resumed, work);
    }
    const bc_fit_input outer = work->cache->input;
    work->cache->input = adjusted;
    const basecast_status status =
        basecast__method_fit(inner, state, adjusted.values, adjusted.length, resumed, work);
    work->cache->input = outer;
    return status;
}
