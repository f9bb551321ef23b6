/* What every part of the tool uses: messages, memory, and users' text on a terminal. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include <basecast.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_NOT_MET = 1, EXIT_BAD_INPUT = 2 };

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* Each writes one line to standard error. */
void note(const char *format, ...) PRINTF_LIKE(1);
void warn_that(const char *text);
void complain(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));
#define FAIL(...) (complain(__VA_ARGS__), false)

/* Give &failure to a call of the library, and OK() complains if the call fails. */
extern basecast_error failure;
#define OK(call) ((call) == BASECAST_OK || FAIL("%s", failure.message))

/* Like realloc and calloc, but they end the program when memory runs out. */
void *resize(void *memory, int64_t count, size_t size) __attribute__((returns_nonnull));
void *zeroed(int64_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)zeroed((count), sizeof(type)))
char *copy_of(const char *text);

/* A short text that is returned by value. Longer ones are cut. */
typedef struct phrase {
    char text[BASECAST_TEXT_CAPACITY];
} phrase;
phrase say(const char *format, ...) PRINTF_LIKE(1);

/* A copy with `?` for each control character and each byte that is not UTF-8. */
phrase printable(const char *text);

#endif
