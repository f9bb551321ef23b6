#include "table/names.h"

#include <stdlib.h>

bool basecast__resize(const basecast_host *host, void *pointer, int64_t used, int64_t count,
                      size_t size) {
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    const int64_t bytes = bc_max(bc_times(count, (int64_t)size), 1);
    void *resized = NULL;
    if (host->allocate == NULL) {
        resized = bytes <= PTRDIFF_MAX / 2 ? realloc(old, (size_t)bytes) : NULL;
    } else if ((resized = basecast__allocate(host, count, size)) != NULL && old != NULL) {
        memcpy(resized, old, (size_t)used * size);
        basecast__release(host, old);
    }
    if (resized != NULL) {
        memcpy(pointer, &resized, sizeof resized);
    }
    return resized != NULL;
}

static bool holds_name(const bc_name_set *list, int32_t index, bc_cell name) {
    return bc_same_cells(bc_name_as_cell(list, index), name);
}

static uint64_t stir(uint64_t bits) {
    bits = bc_spread_bits(bits);
    return bits ^ bits >> 32;
}

uint32_t basecast__hash(bc_cell text) {
    uint64_t hash = stir(bc_cell_tail(text)) + bc_cell_length(text);
    for (; bc_cell_length(text) > 8; text.at += 8) {
        hash = stir(hash ^ BC_LOAD(uint64_t, text.at));
    }
    return (uint32_t)stir(hash);
}

/* By linear probing. The bits of a bucket that its number does not need are those of the name's
 * hash, so that a probe seldom has to read another name. */
static inline uint32_t *bucket_for(const bc_name_set *list, bc_cell name, uint32_t hash) {
    const uint32_t mask = (uint32_t)(list->bucket_count - 1);
    for (uint32_t place = hash;; place++) {
        uint32_t *bucket = &list->buckets[place & mask];
        if (*bucket == 0 ||
            ((*bucket ^ hash) <= mask && holds_name(list, (int32_t)(*bucket & mask) - 1, name))) {
            return bucket;
        }
    }
}

static int32_t number_in(const bc_name_set *list, const uint32_t *bucket) {
    return (int32_t)(*bucket & (uint32_t)(list->bucket_count - 1)) - 1;
}

static uint32_t bucket_of(const bc_name_set *list, int32_t number, uint32_t hash) {
    return (hash & ~(uint32_t)(list->bucket_count - 1)) | (uint32_t)(number + 1);
}

static __attribute__((cold)) bool add_buckets(bc_name_set *list) {
    const int64_t count = bc_max(16, 2 * list->bucket_count);
    if (!basecast__resize(list->host, &list->starts, list->count + 1, count / 2 + 1,
                          sizeof(int64_t)) ||
        !basecast__resize(list->host, &list->buckets, 0, count, sizeof(int32_t))) {
        return false;
    }
    list->bucket_count = count;
    list->starts[0] = 0;
    memset(list->buckets, 0, (size_t)count * sizeof(int32_t));
    for (int32_t index = 0; index < list->count; index++) {
        const uint32_t hash = basecast__hash(bc_name_as_cell(list, index));
        *bucket_for(list, bc_name_as_cell(list, index), hash) = bucket_of(list, index, hash);
    }
    return true;
}

int32_t basecast__names_add(bc_name_set *list, bc_cell name) {
    /* Rows come series by series, or time by time with the series in a fixed order. */
    for (int32_t guess = list->latest; guess < list->count && guess - list->latest < 2; guess++) {
        if (holds_name(list, guess, name)) {
            return list->latest = guess;
        }
    }
    /* While the buckets fit in a cache, more of them save more probes than they cost. */
    const int64_t most = list->bucket_count >> (list->bucket_count < 1 << 15 ? 3 : 1);
    if (list->count >= most && !add_buckets(list)) {
        return -1;
    }
    const uint32_t hash = basecast__hash(name);
    uint32_t *bucket = bucket_for(list, name, hash);
    if (*bucket == 0) {
        const int64_t start = list->starts[list->count];
        const int64_t end = start + (int64_t)bc_cell_length(name) + 1;
        if (end > list->text_capacity) {
            if (!basecast__resize(list->host, &list->text, start, 2 * end, 1)) {
                return -1;
            }
            list->text_capacity = 2 * end;
        }
        memcpy(list->text + start, name.at, bc_cell_length(name));
        list->text[end - 1] = '\0';
        *bucket = bucket_of(list, list->count++, hash);
        list->starts[list->count] = end;
    }
    return list->latest = number_in(list, bucket);
}

int32_t basecast__names_find(const bc_name_set *list, bc_cell name) {
    return list->count > 0 ? number_in(list, bucket_for(list, name, basecast__hash(name))) : -1;
}

void basecast__names_free(bc_name_set *list) {
    basecast__release(list->host, list->text);
    basecast__release(list->host, list->starts);
    basecast__release(list->host, list->buckets);
    *list = (bc_name_set){.host = list->host};
}
