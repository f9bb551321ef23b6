/* libcsv tokenises every record that has a quoted cell. A line with none is only cut at its
 * separators, in place, which spares the copy and the two calls that libcsv spends on each cell. */
#include "csv/records.h"

#include "table/names.h"

enum { BUFFER_BYTES = 2 * BC_MAX_LINE_BYTES, FIRST_READ_BYTES = 4096, READ_BYTES = 128 << 10 };

/* Line ends follow the bytes that were read, so that no scan needs a bound. */
enum { PADDING_BYTES = 8 };

typedef enum outcome { DONE, NEEDS_BYTES, HAS_QUOTES } outcome;

static bool stop_reading(bc_records *from, basecast_status status, const char *problem) {
    from->status = status;
    from->problem = problem;
    return false;
}

static bool read_more(bc_records *from) {
    if (from->source.problem != NULL) {
        return stop_reading(from, from->source.status, from->source.problem);
    }
    if (from->filled - from->at > BC_MAX_LINE_BYTES) {
        return stop_reading(
            from, BASECAST_OVER_LIMIT,
            "it is longer than the limit of 4 MiB, or a quote in it is never closed");
    }
    if (!from->sampling) {
        memmove(from->buffer, from->buffer + from->at, from->filled - from->at);
        from->filled -= from->at;
        from->at = 0;
    }
    const size_t wanted = (size_t)bc_min((int64_t)from->room + FIRST_READ_BYTES, READ_BYTES);
    if (from->filled + wanted > BUFFER_BYTES) {
        return false;
    }
    if (from->filled + wanted > from->room) {
        const int64_t room = (int64_t)(from->filled + wanted);
        if (!basecast__resize(from->source.host, &from->buffer, (int64_t)from->filled,
                              room + PADDING_BYTES, 1) ||
            !basecast__resize(from->source.host, &from->unquoted, 0, room, 1)) {
            return stop_reading(from, BASECAST_NO_MEMORY, "out of memory");
        }
        from->room = (size_t)room;
    }
    from->filled += basecast__source_read(&from->source, from->buffer + from->filled, wanted);
    memset(from->buffer + from->filled, '\n', PADDING_BYTES);
    from->ended = from->source.ended;
    return true;
}

bool basecast__records_open(bc_records *from, FILE *file, const char *encoding,
                            const basecast_host *host) {
    *from = (bc_records){.sampling = true};
    csv_init(&from->parser, CSV_STRICT);
    csv_set_blk_size(&from->parser, FIRST_READ_BYTES);
    if (!basecast__source_open(&from->source, file, encoding, host)) {
        return stop_reading(from, from->source.status, from->source.problem);
    }
    if (!read_more(from)) {
        return false;
    }
    bc_cell head = {from->buffer, from->buffer + from->filled};
    bc_take_prefix(&head, "\xEF\xBB\xBF");
    from->start = (size_t)(head.at - from->buffer);
    return true;
}

void basecast__records_close(bc_records *from) {
    csv_free(&from->parser);
    basecast__release(from->source.host, from->buffer);
    basecast__release(from->source.host, from->unquoted);
    basecast__release(from->source.host, from->cells);
    basecast__source_close(&from->source);
}

void basecast__records_restart(bc_records *from, char separator, bool sampling) {
    from->at = from->start;
    from->next_line = 1;
    from->taken = 0;
    from->sampling = sampling;
    from->separator = separator;
    from->problem = from->status == BASECAST_NO_MEMORY ? from->problem : NULL;
    memset(from->stops, 0, sizeof from->stops);
    from->stops[(unsigned char)separator] = true;
    from->stops['\n'] = from->stops['\r'] = from->stops['\0'] = true;
    csv_set_delim(&from->parser, separator != BC_NO_SEPARATOR ? (unsigned char)separator : '\0');
}

static __attribute__((noinline)) bool make_room_for_cells(bc_records *from) {
    if (from->count == BC_MAX_COLUMNS) {
        return stop_reading(from, BASECAST_OVER_LIMIT,
                            "it has more than the limit of 100000 columns");
    }
    const int room = (int)bc_min(2 * from->cell_room + 16, BC_MAX_COLUMNS);
    if (from->problem != NULL ||
        !basecast__resize(from->source.host, &from->cells, from->count, room, sizeof(bc_cell))) {
        return stop_reading(from, BASECAST_NO_MEMORY, "out of memory");
    }
    from->cell_room = room;
    return true;
}

static inline void add_cell(bc_records *from, bc_cell text) {
    if (from->count < from->cell_room || make_room_for_cells(from)) {
        from->cells[from->count++] = text;
    }
}

/* The start of the line after the one that ends at `end`; NULL if more bytes must decide. */
static const char *next_line(bc_records *from, const char *end) {
    const char *last = from->buffer + from->filled;
    if (*end == '\0') {
        stop_reading(from, BASECAST_INVALID_ARGUMENT,
                     "it holds a zero byte, so the file is not UTF-8 text; name its encoding with "
                     "--encoding");
    } else if (end + 1 >= last) {
        return from->ended ? last : NULL;
    }
    return end + 1 + (end[0] == '\r' && end[1] == '\n');
}

/* The first separator, line end or zero byte. It skips eight bytes at a time, by flagging in each
 * word the first byte that is the separator or a control character. */
static inline const char *end_of_cell(const bc_records *from, const char *at) {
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

static outcome cut_plain_line(bc_records *from) {
    const char *at = from->buffer + from->at;
    for (from->count = 0;; at++) {
        const char *start = at;
        at = end_of_cell(from, at);
        const bc_cell text = bc_trimmed((bc_cell){start, at});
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
    bc_records *from = context;
    char *copy = memcpy(from->unquoted + from->unquoted_length, text, length);
    from->unquoted_length += length;
    add_cell(from, bc_trimmed((bc_cell){copy, copy + length}));
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((bc_records *)context)->complete = true;
}

/* Returns the bytes that were parsed. Strict parsing stops at any stray quote, but one inside a
 * cell that is not quoted, as in 12" pizza, is plain text. */
static size_t parse_line(bc_records *from, const char *line, size_t length) {
    size_t parsed = 0;
    for (;;) {
        parsed +=
            csv_parse(&from->parser, line + parsed, length - parsed, on_cell, on_record, from);
        const bc_cell before = bc_trimmed((bc_cell){line, line + parsed});
        if (parsed == length || line[parsed] != '"' || before.at == before.end ||
            before.end[-1] == '"') {
            return parsed;
        }
        csv_set_opts(&from->parser, 0);
        const size_t taken = csv_parse(&from->parser, line + parsed, 1, on_cell, on_record, from);
        csv_set_opts(&from->parser, CSV_STRICT);
        if (taken == 0) {
            return parsed;
        }
        parsed++;
    }
}

/* Feeds libcsv line by line, since a quoted cell may hold line ends. */
static outcome parse_quoted_record(bc_records *from) {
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
        const size_t parsed = parse_line(from, at, fed);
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
        const bc_cell line = {start, start + strcspn(start, "\r\n")};
        add_cell(from, line);
        at = next_line(from, line.end);
        lines = 1;
    }
    from->at = (size_t)(at - from->buffer);
    from->next_line += lines;
    return DONE;
}

bool basecast__records_next(bc_records *from) {
    from->line = from->next_line;
    if (from->sampling && from->taken == BC_SAMPLE_RECORDS) {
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
            from->taken += from->sampling && bc_filled_width(from) > 0;
            return from->problem == NULL;
        }
        if (from->problem != NULL || !read_more(from)) {
            return false;
        }
    }
}
