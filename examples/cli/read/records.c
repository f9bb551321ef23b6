/* libcsv tokenises every record that has a quoted cell. A line with none is only cut at its
 * separators, in place, which spares the copy and the two calls that libcsv spends on each cell. */
#include "read/records.h"

#include <errno.h>

enum { BUFFER_BYTES = 2 * MOST_LINE_BYTES, FIRST_READ_BYTES = 4096, READ_BYTES = 128 << 10 };

/* Line ends follow the bytes that were read, so that no scan needs a bound. */
enum { PADDING_BYTES = 8 };

typedef enum outcome { DONE, NEEDS_BYTES, HAS_QUOTES } outcome;

static bool read_more(records *from) {
    if (from->filled - from->at > MOST_LINE_BYTES) {
        from->problem = "it is longer than the limit of 4 MiB, or a quote in it is never closed";
        return false;
    }
    if (!from->sampling) {
        memmove(from->buffer, from->buffer + from->at, from->filled - from->at);
        from->filled -= from->at;
        from->at = 0;
    }
    const size_t wanted = (size_t)smaller((int64_t)from->room + FIRST_READ_BYTES, READ_BYTES);
    if (from->filled + wanted > BUFFER_BYTES) {
        return false;
    }
    if (from->filled + wanted > from->room) {
        from->room = from->filled + wanted;
        from->buffer = resize(from->buffer, (int64_t)from->room + PADDING_BYTES, 1);
        from->unquoted = resize(from->unquoted, (int64_t)from->room, 1);
    }
    const size_t got = fread(from->buffer + from->filled, 1, wanted, from->file);
    from->filled += got;
    memset(from->buffer + from->filled, '\n', PADDING_BYTES);
    from->ended = got < wanted;
    if (ferror(from->file)) {
        from->problem = strerror(errno);
    }
    return from->problem == NULL;
}

static const char *foreign_format(cell head) {
    static const char *const formats[][2] = {
        {"\xFF\xFE", "UTF-16 text"},
        {"\xFE\xFF", "UTF-16 text"},
        {"PK\x03\x04", "an xlsx workbook or a zip archive"},
        {"\xD0\xCF\x11\xE0", "an xls workbook"},
        {"\x1F\x8B", "compressed with gzip"},
    };
    for (int i = 0; i < COUNT(formats); i++) {
        if (take_prefix(&head, formats[i][0])) {
            return formats[i][1];
        }
    }
    const size_t length = (size_t)smaller(head.end - head.at, 64);
    return memchr(head.at, '\0', length) != NULL ? "binary or UTF-16" : NULL;
}

bool records_open(records *from, FILE *file) {
    *from = (records){.file = file, .sampling = true};
    csv_init(&from->parser, CSV_STRICT);
    csv_set_blk_size(&from->parser, FIRST_READ_BYTES);
    if (!read_more(from)) {
        return FAIL("cannot read the file: %s", from->problem);
    }
    cell head = {from->buffer, from->buffer + from->filled};
    const char *format = foreign_format(head);
    if (format != NULL) {
        return FAIL("the file is %s; save it as UTF-8 CSV", format);
    }
    take_prefix(&head, "\xEF\xBB\xBF");
    from->start = (size_t)(head.at - from->buffer);
    return true;
}

void records_close(records *from) {
    csv_free(&from->parser);
    free(from->buffer);
    free(from->unquoted);
    free(from->cells);
}

void records_restart(records *from, char separator, bool sampling) {
    from->at = from->start;
    from->next_line = 1;
    from->taken = 0;
    from->sampling = sampling;
    from->separator = separator;
    from->problem = ferror(from->file) ? from->problem : NULL;
    memset(from->stops, 0, sizeof from->stops);
    from->stops[(unsigned char)separator] = true;
    from->stops['\n'] = from->stops['\r'] = from->stops['\0'] = true;
    csv_set_delim(&from->parser, separator != NO_SEPARATOR ? (unsigned char)separator : '\0');
}

static __attribute__((noinline)) void make_room_for_cells(records *from) {
    if (from->count == MOST_COLUMNS) {
        from->problem = "it has more than the limit of 100000 columns";
        from->count = 0;
    } else {
        from->cell_room = (int)smaller(2 * from->cell_room + 16, MOST_COLUMNS);
        from->cells = resize(from->cells, from->cell_room, sizeof(cell));
    }
}

static inline void add_cell(records *from, cell text) {
    if (from->count == from->cell_room) {
        make_room_for_cells(from);
    }
    from->cells[from->count++] = text;
}

/* The start of the line after the one that ends at `end`; NULL if more bytes must decide. */
static const char *next_line(records *from, const char *end) {
    const char *last = from->buffer + from->filled;
    if (*end == '\0') {
        from->problem = "it holds a zero byte, so the file is not UTF-8 text";
    } else if (end + 1 >= last) {
        return from->ended ? last : NULL;
    }
    return end + 1 + (end[0] == '\r' && end[1] == '\n');
}

/* The first separator, line end or zero byte. It skips eight bytes at a time, by flagging in each
 * word the first byte that is the separator or a control character. */
static inline const char *end_of_cell(const records *from, const char *at) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (;; at++) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        word = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
        const uint64_t differs = word ^ (uint64_t)from->separator * ones;
        const uint64_t flags = ((differs - ones) | (word - ' ' * ones)) & ~word & 0x80 * ones;
        at += flags != 0 ? __builtin_ctzll(flags) / 8 : 7;
        if (from->stops[(unsigned char)*at]) {
            return at;
        }
    }
}

static outcome cut_plain_line(records *from) {
    const char *at = from->buffer + from->at;
    for (from->count = 0;; at++) {
        const char *start = at;
        at = end_of_cell(from, at);
        const cell text = trimmed((cell){start, at});
        if (*text.at == '"') {
            return HAS_QUOTES;
        }
        add_cell(from, text);
        if (*at != from->separator || *at == '\n') {
            break;
        }
    }
    const char *next = next_line(from, at);
    if (next == NULL) {
        return NEEDS_BYTES;
    }
    from->at = (size_t)(next - from->buffer);
    from->next_line++;
    return DONE;
}

static void on_cell(void *text, size_t length, void *context) {
    records *from = context;
    char *copy = memcpy(from->unquoted + from->unquoted_length, text, length);
    from->unquoted_length += length;
    add_cell(from, trimmed((cell){copy, copy + length}));
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((records *)context)->complete = true;
}

/* Feeds libcsv line by line, since a quoted cell may hold line ends. */
static outcome parse_quoted_record(records *from) {
    const char *start = from->buffer + from->at;
    const char *at = start;
    int64_t lines = 0;
    from->count = 0;
    from->unquoted_length = 0;
    from->complete = false;
    while (!from->complete && !from->misquoted && from->problem == NULL && at != NULL) {
        const size_t length = strcspn(at, "\r\n");
        const char *next = next_line(from, at + length);
        const size_t fed = length + 1 + (next == at + length + 2);
        const size_t parsed = csv_parse(&from->parser, at, fed, on_cell, on_record, from);
        const bool never_closed = !from->complete && next == from->buffer + from->filled;
        from->misquoted = next != NULL && (parsed <= length || (never_closed && from->ended));
        at = next;
        lines++;
    }
    csv_fini(&from->parser, NULL, NULL, NULL);
    if (at == NULL) {
        return NEEDS_BYTES;
    }
    if (from->misquoted) {
        from->count = 0;
        add_cell(from, (cell){start, start + strcspn(start, "\r\n")});
        at = next_line(from, from->cells[0].end);
        lines = 1;
    }
    from->at = (size_t)(at - from->buffer);
    from->next_line += lines;
    return DONE;
}

bool records_next(records *from) {
    from->line = from->next_line;
    if (from->sampling && from->taken == SAMPLE_RECORDS) {
        return false;
    }
    for (;;) {
        if (from->problem != NULL || (from->ended && from->at >= from->filled)) {
            return false;
        }
        const outcome plain = cut_plain_line(from);
        from->quoted = plain == HAS_QUOTES;
        from->misquoted = false;
        if ((from->quoted ? parse_quoted_record(from) : plain) == DONE) {
            from->taken += from->sampling && filled_width(from) > 0;
            return from->problem == NULL;
        }
        if (from->problem != NULL || !read_more(from)) {
            return false;
        }
    }
}
