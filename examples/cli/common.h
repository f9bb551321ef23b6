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

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* Each writes one line to standard error. FAIL() then ends the program. */
void tell(const char *prefix, const char *text);
#define NOTE(...) tell("note", say(__VA_ARGS__).text)
#define WARN(...) tell("warning", say(__VA_ARGS__).text)
#define FAIL(...) (tell("basecast", say(__VA_ARGS__).text), exit(EXIT_BAD_INPUT))

/* Give &failure to a call of the library, and check() ends the program if the call fails. */
extern basecast_error failure;
void check(basecast_status status);

/* Like realloc, but it ends the program when memory runs out, and a new array is zeroed. */
void *resize(void *memory, int64_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)resize(NULL, (count), sizeof(type)))

/* A short text that is returned by value. Longer ones are cut. */
typedef struct phrase {
    char text[BASECAST_TEXT_CAPACITY];
} phrase;
phrase say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A copy with `?` for each control character and each byte that is not UTF-8. */
phrase printable(const char *text);

#endif
