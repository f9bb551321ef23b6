/* One cell of a table, and the few operations that its parsers share. */
#ifndef BC_TABLE_CELL_H
#define BC_TABLE_CELL_H

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

#define BC_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Bytes from `at` up to `end`, with no terminator. */
typedef struct bc_cell {
    const char *at;
    const char *end;
} bc_cell;

/* The arguments of "%.*s" that quote a cell in a message. */
#define BC_CELL(text) (int)bc_min((text).end - (text).at, 60), (text).at

static inline bc_cell bc_cell_of(const char *text) {
    return (bc_cell){text, text + strlen(text)};
}

static inline size_t bc_cell_length(bc_cell text) {
    return (size_t)(text.end - text.at);
}

static inline bool bc_is_empty(bc_cell text) {
    return text.at == text.end;
}

#define BC_LOAD(type, at) (*(type *)memcpy(&(type){0}, (at), sizeof(type)))

/* The last eight bytes of a cell, or all of a shorter one, in some order. */
static inline uint64_t bc_cell_tail(bc_cell text) {
    const size_t length = bc_cell_length(text);
    if (length >= 8) {
        return BC_LOAD(uint64_t, text.end - 8);
    }
    if (length >= 4) {
        return (uint64_t)BC_LOAD(uint32_t, text.at) << 32 | BC_LOAD(uint32_t, text.end - 4);
    }
    const uint8_t *at = (const uint8_t *)text.at;
    return length > 0 ? (uint64_t)(at[0] << 16 | at[length / 2] << 8 | at[length - 1]) : 0;
}

/* Ids and times are too short for a call of memcmp() to pay. */
static inline bool bc_same_cells(bc_cell one, bc_cell other) {
    if (bc_cell_length(one) != bc_cell_length(other) || bc_cell_tail(one) != bc_cell_tail(other)) {
        return false;
    }
    while (bc_cell_length(one) > 8 && BC_LOAD(uint64_t, one.at) == BC_LOAD(uint64_t, other.at)) {
        one.at += 8;
        other.at += 8;
    }
    return bc_cell_length(one) <= 8;
}

static inline bool bc_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool bc_is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline char bc_first_of(bc_cell text) {
    return (char)(bc_is_empty(text) ? '\0' : *text.at);
}

static inline char bc_lower_case(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static inline bool bc_same_letters(const char *text, const char *word, size_t length) {
    size_t i = 0;
    while (i < length && word[i] != '\0' && bc_lower_case(text[i]) == bc_lower_case(word[i])) {
        i++;
    }
    return i == length;
}

/* These three ignore the case of ASCII letters. */
static inline bool bc_is_word(bc_cell text, const char *word) {
    return bc_cell_length(text) == strlen(word) && bc_same_letters(text.at, word, strlen(word));
}

static inline bool bc_take_prefix(bc_cell *text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = bc_cell_length(*text) >= length && bc_same_letters(text->at, prefix, length);
    text->at += found ? length : 0;
    return found;
}

static inline bool bc_take_suffix(bc_cell *text, const char *suffix) {
    const size_t length = strlen(suffix);
    const bool found = bc_cell_length(*text) >= length &&
                       bc_is_word((bc_cell){text->end - length, text->end}, suffix);
    text->end -= found ? length : 0;
    return found;
}

static inline bool bc_take_char(bc_cell *text, char c) {
    const bool found = !bc_is_empty(*text) && *text->at == c;
    text->at += found;
    return found;
}

/* Appends the leading digits to `*number`, and returns their count. Past 19 of them it wraps. */
static inline int bc_take_digits(bc_cell *text, uint64_t *number) {
    const char *at = text->at;
    uint64_t sum = *number;
    for (; at < text->end && bc_is_digit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    const int count = (int)(at - text->at);
    text->at = at;
    *number = sum;
    return count;
}

static inline bc_cell bc_trimmed(bc_cell text) {
    while (text.at < text.end && (*text.at == ' ' || *text.at == '\t')) {
        text.at++;
    }
    while (text.at < text.end && (text.end[-1] == ' ' || text.end[-1] == '\t')) {
        text.end--;
    }
    return text;
}

#endif
