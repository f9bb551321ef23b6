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

static bc_cell stored_name(const bc_name_set *list, int32_t index) {
    return (bc_cell){bc_name_in_set(list, index), list->text + list->starts[index + 1] - 1};
}

static bool holds_name(const bc_name_set *list, int32_t index, bc_cell name) {
    const bc_cell other = stored_name(list, index);
    return bc_cell_length(other) == bc_cell_length(name) &&
           memcmp(other.at, name.at, bc_cell_length(name)) == 0;
}

/* FNV-1a, with linear probing. */
static int32_t *bucket_for(const bc_name_set *list, bc_cell name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (const char *at = name.at; at < name.end; at++) {
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001B3);
    }
    for (hash ^= hash >> 32;; hash++) {
        int32_t *bucket = &list->buckets[hash & (uint64_t)(list->bucket_count - 1)];
        if (*bucket == 0 || holds_name(list, *bucket - 1, name)) {
            return bucket;
        }
    }
}

static bool add_buckets(bc_name_set *list) {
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
        *bucket_for(list, stored_name(list, index)) = index + 1;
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
    if (list->count >= list->bucket_count / 2 && !add_buckets(list)) {
        return -1;
    }
    int32_t *bucket = bucket_for(list, name);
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
        *bucket = ++list->count;
        list->starts[list->count] = end;
    }
    return list->latest = *bucket - 1;
}

int32_t basecast__names_find(const bc_name_set *list, bc_cell name) {
    return list->count > 0 ? *bucket_for(list, name) - 1 : -1;
}

void basecast__names_free(bc_name_set *list) {
    basecast__release(list->host, list->text);
    basecast__release(list->host, list->starts);
    basecast__release(list->host, list->buckets);
    *list = (bc_name_set){.host = list->host};
}
