#include "read/names.h"

static cell stored(const names *list, int32_t index) {
    return (cell){name_at(list, index), list->text + list->starts[index + 1] - 1};
}

static bool holds(const names *list, int32_t index, cell name) {
    const cell other = stored(list, index);
    return cell_length(other) == cell_length(name) &&
           memcmp(other.at, name.at, cell_length(name)) == 0;
}

/* FNV-1a, with linear probing. */
static int32_t *bucket_for(const names *list, cell name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (const char *at = name.at; at < name.end; at++) {
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001B3);
    }
    for (hash ^= hash >> 32;; hash++) {
        int32_t *bucket = &list->buckets[hash & (uint64_t)(list->bucket_count - 1)];
        if (*bucket == 0 || holds(list, *bucket - 1, name)) {
            return bucket;
        }
    }
}

static void grow(names *list) {
    list->bucket_count = larger(16, 2 * list->bucket_count);
    list->starts = resize(list->starts, list->bucket_count / 2 + 1, sizeof(int64_t));
    list->starts[0] = 0;
    free(list->buckets);
    list->buckets = NEW(int32_t, list->bucket_count);
    for (int32_t index = 0; index < list->count; index++) {
        *bucket_for(list, stored(list, index)) = index + 1;
    }
}

int32_t names_number(names *list, cell name) {
    /* Rows come series by series, or time by time with the series in a fixed order. */
    for (int32_t guess = list->latest; guess < list->count && guess - list->latest < 2; guess++) {
        if (holds(list, guess, name)) {
            return list->latest = guess;
        }
    }
    if (list->count >= list->bucket_count / 2) {
        grow(list);
    }
    int32_t *bucket = bucket_for(list, name);
    if (*bucket == 0) {
        const int64_t start = list->starts[list->count];
        const int64_t end = start + (int64_t)cell_length(name) + 1;
        if (end > list->text_room) {
            list->text_room = 2 * end;
            list->text = resize(list->text, list->text_room, 1);
        }
        memcpy(list->text + start, name.at, cell_length(name));
        list->text[end - 1] = '\0';
        *bucket = ++list->count;
        list->starts[list->count] = end;
    }
    return list->latest = *bucket - 1;
}

void names_free(names *list) {
    free(list->text);
    free(list->starts);
    free(list->buckets);
    *list = (names){0};
}
