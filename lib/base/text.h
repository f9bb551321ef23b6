/* The pieces of names: lists, integers and decimal numbers, whatever the locale. */
#ifndef BC_BASE_TEXT_H
#define BC_BASE_TEXT_H

#include <stdint.h>
#include <string.h>

/* Some bytes of a longer text. Print one with "%.*s" and BC_SHOW(). */
typedef struct bc_text {
    const char *at;
    int64_t length;
} bc_text;

#define BC_SHOW(text) (int)((text).length < 80 ? (text).length : 80), (text).at

static inline bc_text bc_text_of(const char *string) {
    return (bc_text){string, (int64_t)strlen(string)};
}

/* Removes what comes before the first `separator`, and returns it without its outer spaces. After
 * the last piece, rest->at is NULL. */
bc_text basecast__text_next(bc_text *rest, char separator);

/* Whether the text is `word`, or the part of `word` before a colon. */
static inline int bc_text_is(bc_text text, const char *word) {
    int64_t i = 0;
    while (i < text.length && text.at[i] == word[i] && word[i] != '\0') {
        i++;
    }
    return i == text.length && (word[i] == '\0' || word[i] == ':');
}

/* Each returns 1 if the whole text is such a number. An integer is digits alone, and one that is
 * too large reads as INT64_MAX. */
int basecast__text_integer(bc_text text, int64_t *value);
int basecast__text_number(bc_text text, double *value);

/* Each writes at most BC_NUMBER_ROOM bytes and no zero byte, and returns the end. A decimal is
 * rounded to nine places; neither value may be negative. */
enum { BC_NUMBER_ROOM = 32 };
char *basecast__write_decimal(char *to, double value);
static inline char *bc_write_integer(char *to, int64_t value) {
    if ((uint64_t)value < 100) { /* as nearly all in the names of a suite are */
        to[0] = (char)('0' + (uint32_t)value / 10);
        to[value >= 10] = (char)('0' + (uint32_t)value % 10);
        return to + 1 + (value >= 10);
    }
    char *end = to + 1;
    for (uint64_t rest = (uint64_t)value; rest >= 10; rest /= 10) {
        end++;
    }
    uint64_t rest = (uint64_t)value;
    for (char *at = end; at > to; rest /= 10) {
        *--at = (char)('0' + rest % 10);
    }
    return end;
}

#endif
