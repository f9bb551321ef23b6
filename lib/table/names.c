#include "table/names.h"

#include <stdlib.h>

bool basecast__resize(const basecast_host *host, void *pointer, int64_t used, int64_t count,
                      size_t size) {
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    const int64_t bytes = bc_max(bc_times(count, (int64_t)size), 1);
    void *resized = NULL;
    if (host->allocate == NULL && old != NULL) {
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
static __attribute__((noinline)) uint32_t *bucket_for(const bc_name_set *list, bc_cell name,
                                                      uint32_t hash) {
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

/* While the buckets fit in a cache, more of them save more probes than they cost. */
static int64_t most_names_for(int64_t bucket_count) {
    return bucket_count >> (bucket_count < 1 << 17 ? 3 : 1);
}

static __attribute__((noinline)) bool add_buckets(bc_name_set *list) {
    int64_t count = 16;
    while (most_names_for(count) <= list->count) {
        count *= 2;
    }
    if (!basecast__resize(list->host, &list->buckets, 0, count, sizeof(int32_t))) {
        return false;
    }
    list->bucket_count = count;
    memset(list->buckets, 0, (size_t)count * sizeof(int32_t));
    for (int32_t index = 0; index < list->count; index++) {
        const uint32_t hash = basecast__hash(bc_name_as_cell(list, index));
        *bucket_for(list, bc_name_as_cell(list, index), hash) = bucket_of(list, index, hash);
    }
    return true;
}

static int32_t append_name(bc_name_set *list, bc_cell name) {
    if (list->count == list->name_capacity) {
        const int64_t room = 2 * list->name_capacity + 8;
        if (!basecast__resize(list->host, &list->starts, list->count + 1, room + 1,
                              sizeof(int64_t))) {
            return -1;
        }
        list->name_capacity = room;
        list->starts[0] = 0;
    }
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
    list->starts[list->count + 1] = end;
    return list->latest = list->count++;
}

/* Whether a name comes after a stored one, in each of the orders of `is_unsorted`. */
static void compare_name(const bc_name_set *list, bc_cell name, int32_t index, bool is_after[2]) {
    const bc_cell stored = bc_name_as_cell(list, index);
    const int64_t longer = (name.end - name.at) - (stored.end - stored.at);
    const int order = memcmp(name.at, stored.at, bc_cell_length(longer < 0 ? name : stored));
    is_after[0] = order != 0 ? order > 0 : longer > 0;
    is_after[1] = longer != 0 ? longer > 0 : order > 0;
}

int32_t basecast__names_add(bc_name_set *list, bc_cell name) {
    /* Rows come series by series, or time by time with the series in a fixed order. */
    for (int32_t guess = list->latest; guess < list->count && guess - list->latest < 2; guess++) {
        if (holds_name(list, guess, name)) {
            return list->latest = guess;
        }
    }
    if (list->bucket_count == 0) {
        bool is_after[2] = {true, true};
        if (list->count > 0) {
            compare_name(list, name, list->count - 1, is_after);
        }
        is_after[0] &= !list->is_unsorted[0];
        is_after[1] &= !list->is_unsorted[1];
        if (is_after[0] || is_after[1]) {
            list->is_unsorted[0] = !is_after[0];
            list->is_unsorted[1] = !is_after[1];
            return append_name(list, name);
        }
    }
    if (list->count >= most_names_for(list->bucket_count) && !add_buckets(list)) {
        return -1;
    }
    const uint32_t hash = basecast__hash(name);
    uint32_t *bucket = bucket_for(list, name, hash);
    if (*bucket == 0) {
        if (append_name(list, name) < 0) {
            return -1;
        }
        *bucket = bucket_of(list, list->latest, hash);
    }
    return list->latest = number_in(list, bucket);
}

void basecast__names_find_many(const bc_name_set *list, const bc_cell *names, int count,
                               int32_t *numbers) {
    uint32_t hashes[BC_MAX_NAMES_AT_ONCE];
    for (int i = 0; i < count; i++) {
        hashes[i] = basecast__hash(names[i]);
        __builtin_prefetch(&list->buckets[hashes[i] & (list->bucket_count - 1)]);
    }
    for (int i = 0; i < count; i++) {
        numbers[i] = number_in(list, bucket_for(list, names[i], hashes[i]));
    }
}

int32_t basecast__names_find(const bc_name_set *list, bc_cell name) {
    if (list->bucket_count > 0) {
        return number_in(list, bucket_for(list, name, basecast__hash(name)));
    }
    int32_t low = 0;
    for (int32_t high = list->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        bool is_after[2];
        compare_name(list, name, middle, is_after);
        *(is_after[list->is_unsorted[0]] ? &low : &high) = middle + is_after[list->is_unsorted[0]];
    }
    return low < list->count && holds_name(list, low, name) ? low : -1;
}

void basecast__names_free(bc_name_set *list) {
    basecast__release(list->host, list->text);
    basecast__release(list->host, list->starts);
    basecast__release(list->host, list->buckets);
    *list = (bc_name_set){.host = list->host};
}
