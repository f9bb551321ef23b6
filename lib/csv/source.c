#include "csv/source.h"

#include "table/cell.h"

#include <errno.h>

enum { SOURCE_BYTES = 64 << 10, LONGEST_CHARACTER = 16 };

static bool stop_source(bc_source *source, basecast_status status, const char *problem) {
    source->status = status;
    source->problem = problem;
    return false;
}

static bool refill(bc_source *source) {
    source->filled -= source->at;
    memmove(source->bytes, source->bytes + source->at, source->filled);
    source->at = 0;
    source->filled +=
        fread(source->bytes + source->filled, 1, SOURCE_BYTES - source->filled, source->file);
    return !ferror(source->file) || stop_source(source, BASECAST_FAILED, strerror(errno));
}

static const char *foreign_format(bc_cell head) {
    static const char utf16[] =
        "it is UTF-16 text; give --encoding utf-16, or save it as UTF-8 CSV";
    static const char *const formats[][2] = {
        {"\xFF\xFE", utf16},
        {"\xFE\xFF", utf16},
        {"PK\x03\x04", "it is an xlsx workbook or a zip archive; save it as UTF-8 CSV"},
        {"\xD0\xCF\x11\xE0", "it is an xls workbook; save it as UTF-8 CSV"},
        {"\x1F\x8B", "it is compressed with gzip; save it as UTF-8 CSV"},
    };
    for (int i = 0; i < BC_COUNT(formats); i++) {
        if (bc_take_prefix(&head, formats[i][0])) {
            return formats[i][1];
        }
    }
    return memchr(head.at, '\0', (size_t)bc_min(head.end - head.at, 64)) != NULL
               ? "it is binary or UTF-16; name its encoding with --encoding, or save it as UTF-8 "
                 "CSV"
               : NULL;
}

bool basecast__source_open(bc_source *source, FILE *file, const char *encoding,
                           const basecast_host *host) {
    *source = (bc_source){.host = host, .file = file, .is_utf8 = encoding == NULL};
    source->converter = iconv_open("UTF-8", encoding != NULL ? encoding : "UTF-8");
    source->has_converter = (intptr_t)source->converter != -1;
    if (!source->has_converter) {
        return stop_source(source, BASECAST_UNKNOWN_NAME,
                           "--encoding names none that iconv knows; `iconv -l` lists them");
    }
    source->bytes = basecast__allocate(host, SOURCE_BYTES, 1);
    if (source->bytes == NULL) {
        return stop_source(source, BASECAST_NO_MEMORY, "out of memory");
    }
    if (!refill(source)) {
        return false;
    }
    const char *format =
        source->is_utf8 ? foreign_format((bc_cell){source->bytes, source->bytes + source->filled})
                        : NULL;
    return format == NULL || stop_source(source, BASECAST_INVALID_ARGUMENT, format);
}

void basecast__source_close(bc_source *source) {
    if (source->has_converter) {
        iconv_close(source->converter);
    }
    basecast__release(source->host, source->bytes);
}

static bool is_ascii(const char *bytes, size_t length) {
    unsigned char all = 0;
    for (size_t i = 0; i < length; i++) {
        all |= (unsigned char)bytes[i];
    }
    return all < 0x80;
}

size_t basecast__source_read(bc_source *source, char *to, size_t capacity) {
    if (source->filled - source->at < LONGEST_CHARACTER && !refill(source)) {
        return 0;
    }
    char *from = source->bytes + source->at;
    size_t left = source->filled - source->at;
    size_t room = capacity;
    const size_t copied = left < room ? left : room;
    if (source->is_utf8 && is_ascii(from, copied)) {
        memcpy(to, from, copied);
        left -= copied;
        room -= copied;
    } else if (iconv(source->converter, &from, &left, &to, &room) == (size_t)-1 &&
               (errno == EILSEQ || (errno == EINVAL && feof(source->file)))) {
        /* A stand-in ends the text, so that the reader stops on the line that holds the byte. */
        if (room > 0) {
            *to = '?';
            room--;
            stop_source(source, BASECAST_INVALID_ARGUMENT,
                        source->is_utf8 ? "it is not UTF-8; name the file's encoding, as in "
                                          "--encoding cp1252"
                                        : "it is not in the encoding that --encoding names");
        }
    }
    source->at = source->filled - left;
    /* A converter may hold a letter back, in case an accent follows it. */
    source->ended = left == 0 && feof(source->file) &&
                    iconv(source->converter, NULL, NULL, &to, &room) != (size_t)-1;
    return capacity - room;
}
