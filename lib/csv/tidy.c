#include "csv/tidy.h"

#include <utf8proc.h>

/* Longer text, in characters with their accents apart, is not composed. */
enum { MAX_COMPOSED = 1024 };

/* source.c has checked the UTF-8, but the text may have been cut inside its last character, which
 * then counts as a space. */
static int32_t take_character(bc_cell *text) {
    int32_t code = 0;
    const utf8proc_ssize_t bytes =
        utf8proc_iterate((const uint8_t *)text->at, text->end - text->at, &code);
    text->at = bytes > 0 ? text->at + bytes : text->end;
    return bytes > 0 ? code : ' ';
}

static char *put_character(char *to, int32_t code) {
    return to + utf8proc_encode_char(code, (uint8_t *)to);
}

/* Rewrites text in Unicode's composed form, unless that is longer. Returns its new end. */
static char *compose_text(char *text, char *end) {
    const utf8proc_option_t form = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    int32_t codes[MAX_COMPOSED + 1];
    const utf8proc_ssize_t count =
        utf8proc_decompose((const uint8_t *)text, end - text, codes, MAX_COMPOSED, form);
    const utf8proc_ssize_t bytes =
        count < 0 || count > MAX_COMPOSED ? -1 : utf8proc_reencode(codes, count, form);
    return bytes < 0 || bytes > end - text ? end
                                           : (char *)memcpy(text, codes, (size_t)bytes) + bytes;
}

static char *drop_last(const char *start, char *end, char dropped) {
    while (end > start && end[-1] == dropped) {
        end--;
    }
    return end;
}

char *basecast__csv_tidy(bc_cell text, char *to) {
    const char *plain = text.at;
    while (plain != text.end && ' ' < *plain && *plain < 0x7F) {
        plain++;
    }
    if (plain == text.end) {
        return (char *)memmove(to, text.at, bc_cell_length(text)) + bc_cell_length(text);
    }
    char *end = to;
    bool is_ascii = true;
    for (int32_t previous = BC_CELL_SEPARATOR; !bc_is_empty(text);) {
        int32_t code = take_character(&text);
        code = code == 0xA0 || code == 0x202F ? ' ' : code;
        if (code == 0x200B || code == 0xFEFF || (code == ' ' && previous == BC_CELL_SEPARATOR)) {
            continue;
        }
        end = put_character(code == BC_CELL_SEPARATOR ? drop_last(to, end, ' ') : end, code);
        previous = code;
        is_ascii &= code < 0x80;
    }
    end = drop_last(to, end, ' ');
    return is_ascii ? end : compose_text(to, end);
}

/* Also folds the full-width forms of ASCII, which East Asian keyboards type. The few small letters
 * that take more bytes than their capitals are not used. */
static int32_t small_letter(int32_t code) {
    code = code >= 0xFF01 && code <= 0xFF5E ? code - 0xFEE0 : code == 0x3000 ? ' ' : code;
    const int32_t small = utf8proc_tolower(code);
    return code < 0x800 && small >= 0x800 ? code : small;
}

char *basecast__csv_loosen(char *text, const char *end) {
    char *to = text;
    for (bc_cell rest = {text, end}; !bc_is_empty(rest);) {
        const int32_t code = small_letter(take_character(&rest));
        to = code == BC_CELL_SEPARATOR ? drop_last(text, to, '.')
             : code == ' '             ? drop_last(text, to, ' ')
                                       : to;
        to = put_character(to, code);
    }
    return drop_last(text, to, '.');
}
