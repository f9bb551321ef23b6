#include "common.h"

#include <stdarg.h>

basecast_error failure;

phrase say(const char *format, ...) {
    phrase said;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said.text, sizeof said.text, format, arguments);
    va_end(arguments);
    return said;
}

void tell(const char *prefix, const char *text) {
    fprintf(stderr, "%s: %s\n", prefix, printable(text).text);
}

void check(basecast_status status) {
    if (status != BASECAST_OK) {
        FAIL("%s", failure.message);
    }
}

void *resize(void *memory, int64_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(larger(count, 1), size, &bytes) ||
        (memory = memory != NULL ? realloc(memory, bytes) : calloc(bytes, 1)) == NULL) {
        FAIL("out of memory");
    }
    return memory;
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
