/* One cell of a table, and the few operations that its parsers share. */
#ifndef CLI_READ_CELL_H
#define CLI_READ_CELL_H

#include "common.h"

#include <strings.h>

/* Bytes from `at` up to `end`, with no terminator. */
typedef struct cell {
    const char *at;
    const char *end;
} cell;

/* The arguments of "%.*s" that quote a cell in a message. */
#define SHOWN(text) (int)smaller((text).end - (text).at, 60), (text).at

static inline cell cell_of(const char *text) {
    return (cell){text, text + strlen(text)};
}

static inline size_t cell_length(cell text) {
    return (size_t)(text.end - text.at);
}

static inline bool is_empty(cell text) {
    return text.at == text.end;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline char first_of(cell text) {
    return (char)(is_empty(text) ? '\0' : *text.at);
}

/* These three ignore the case of ASCII letters. */
static inline bool is_word(cell text, const char *word) {
    return cell_length(text) == strlen(word) && strncasecmp(text.at, word, strlen(word)) == 0;
}

static inline bool take_prefix(cell *text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = cell_length(*text) >= length && strncasecmp(text->at, prefix, length) == 0;
    text->at += found ? length : 0;
    return found;
}

static inline bool take_suffix(cell *text, const char *suffix) {
    const size_t length = strlen(suffix);
    const bool found =
        cell_length(*text) >= length && is_word((cell){text->end - length, text->end}, suffix);
    text->end -= found ? length : 0;
    return found;
}

static inline bool take_char(cell *text, char c) {
    const bool found = !is_empty(*text) && *text->at == c;
    text->at += found;
    return found;
}

/* Appends the leading digits to `*number`, and returns their count. Past 19 of them it wraps. */
static inline int take_digits(cell *text, uint64_t *number) {
    const char *at = text->at;
    uint64_t sum = *number;
    for (; at < text->end && is_digit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    const int count = (int)(at - text->at);
    text->at = at;
    *number = sum;
    return count;
}

static inline cell trimmed(cell text) {
    while (text.at < text.end && (*text.at == ' ' || *text.at == '\t')) {
        text.at++;
    }
    while (text.at < text.end && (text.end[-1] == ' ' || text.end[-1] == '\t')) {
        text.end--;
    }
    return text;
}

#endif
