#include "common.h"

#include <stdarg.h>

basecast_error failure;

#define FORMAT_INTO(target, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf((target).text, sizeof(target).text, format, arguments);                          \
        va_end(arguments);                                                                         \
    } while (0)

phrase say(const char *format, ...) {
    phrase said;
    FORMAT_INTO(said, format);
    return said;
}

void note(const char *format, ...) {
    phrase said;
    FORMAT_INTO(said, format);
    fprintf(stderr, "note: %s\n", printable(said.text).text);
}

void warn_that(const char *text) {
    fprintf(stderr, "warning: %s\n", printable(text).text);
}

void complain(const char *format, ...) {
    phrase said;
    FORMAT_INTO(said, format);
    fprintf(stderr, "basecast: %s\n", printable(said.text).text);
}

static void *or_exit(void *memory) {
    if (memory == NULL) {
        complain("out of memory");
        exit(EXIT_BAD_INPUT);
    }
    return memory;
}

void *resize(void *memory, int64_t count, size_t size) {
    size_t bytes = 0;
    const bool too_large = __builtin_mul_overflow(larger(count, 1), size, &bytes);
    return or_exit(too_large ? NULL : realloc(memory, bytes));
}

void *zeroed(int64_t count, size_t size) {
    return or_exit((uint64_t)count > SIZE_MAX / size ? NULL
                                                     : calloc((size_t)larger(count, 1), size));
}

char *copy_of(const char *text) {
    return or_exit(strdup(text));
}

/* The bytes in the character at `text`, or 0 if it is malformed, a control character, or one that
 * reverses the direction of what follows. */
static int printable_length(const unsigned char *text) {
    if (text[0] < 0xC2 || text[0] > 0xF4) {
        return text[0] >= 0x20 && text[0] < 0x7F;
    }
    const int length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0xA0, 0x800, 0x10000};
    const bool reverses = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool unassignable = (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF;
    return code < least[length] || reverses || unassignable ? 0 : length;
}

phrase printable(const char *text) {
    phrase safe;
    size_t at = 0;
    while (text[at] != '\0' && at + 5 < sizeof safe.text) {
        const size_t length = (size_t)printable_length((const unsigned char *)text + at);
        safe.text[at] = '?';
        memcpy(safe.text + at, text + at, length);
        at += length > 0 ? length : 1;
    }
    safe.text[at] = '\0';
    return safe;
}
