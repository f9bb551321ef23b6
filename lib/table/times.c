#include "table/times.h"

#include "table/wording.h"

void basecast__times_free(bc_time_list *times) {
    if (times->frame != NULL) {
        basecast__release(&times->frame->host, times->is_owned ? times->values : NULL);
        basecast__release(&times->frame->host, times->offsets);
    }
    times->values = NULL;
    times->offsets = NULL;
}

static __attribute__((cold)) basecast_status refuse_null_time(const bc_time_list *times,
                                                              int64_t row, basecast_error *error) {
    return BC_INVALID(error, "\"%.60s\" is missing in %s", times->column->name,
                      basecast__cite(times->frame, row).text);
}

static __attribute__((cold)) basecast_status allocate_offsets(bc_time_list *times,
                                                              basecast_error *error) {
    times->offsets = basecast__allocate(&times->frame->host, times->count, 1);
    return times->offsets != NULL ? BASECAST_OK : BC_NO_MEMORY(error);
}

/* Text, and numbers with fractions, go through the parser. */
static basecast_status parse_time(bc_time_list *times, int64_t row, bc_cell text, unsigned *forms,
                                  basecast_error *error) {
    if (text.at == NULL || bc_is_empty(text)) {
        return refuse_null_time(times, row, error);
    }
    bc_stamp time;
    const char *fault =
        basecast__read_time(bc_trimmed(text), times->options->dates == BASECAST_DATES_YMD, &time)
            ? bc_append_time(times->values, row, forms, time)
            : "is not a time; a time is a date or a whole number";
    if (fault != NULL) {
        return BC_INVALID(error, "%s of \"%.60s\": \"%.*s\" %s",
                          basecast__cite(times->frame, row).text, times->column->name,
                          BC_CELL(text), fault);
    }
    if (*forms & BC_TIME_HAS_OFFSET) {
        BC_TRY(row == 0 ? allocate_offsets(times, error) : BASECAST_OK);
        times->offsets[row] = time.offset;
    }
    return BASECAST_OK;
}

enum { KNOWN_TIMES = 4096 };

/* The series of a panel share their times. So where a time has been seen before, the rows after it
 * mostly repeat those that followed it then, or else itself, and need no parsing. */
static basecast_status parse_chunk(bc_time_list *times, const bc_chunk *chunk, unsigned *forms,
                                   basecast_error *error) {
    int32_t known[KNOWN_TIMES]; /* by hash: the first item that had it, plus one */
    const uint32_t mask = chunk->length < KNOWN_TIMES ? 255 : KNOWN_TIMES - 1;
    memset(known, 0, (mask + 1) * sizeof *known);
    for (int64_t index = 0, misses = 0; index < chunk->length;) {
        bc_phrase buffer;
        const bc_cell text = basecast__chunk_text(chunk, index, &buffer);
        int64_t row = chunk->first_row + index;
        int64_t lag = 1;
        int64_t end = index;
        /* After many new times, look only now and then. */
        if (misses < KNOWN_TIMES || misses % 16 == 0) {
            int32_t *first = &known[basecast__hash(text) & mask];
            if (*first == 0) {
                *first = (int32_t)(index + 1);
            } else {
                end = basecast__chunk_repeat_end(chunk, index, lag, chunk->length);
                lag = end > index ? 1 : index + 1 - *first;
                end = basecast__chunk_repeat_end(chunk, end, lag, chunk->length);
            }
        }
        misses = end > index ? 0 : misses + 1;
        if (end == index++) {
            BC_TRY(parse_time(times, row, text, forms, error));
            continue;
        }
        for (index = end; row < chunk->first_row + end; row++) {
            times->values[row] = times->values[row - lag];
            if (times->offsets != NULL) {
                times->offsets[row] = times->offsets[row - lag];
            }
        }
    }
    return BASECAST_OK;
}

static basecast_status parse_times(bc_time_list *times, basecast_error *error) {
    unsigned forms = 0;
    for (int64_t i = 0; i < times->column->chunk_count; i++) {
        BC_TRY(parse_chunk(times, &times->column->chunks[i], &forms, error));
    }
    times->notation.forms = forms;
    return BASECAST_OK;
}

static bool is_parsed(bc_type type) {
    return type.kind != BC_TYPE_SIGNED && type.kind != BC_TYPE_UNSIGNED && type.kind < BC_TYPE_DATE;
}

__attribute__((cold)) basecast_status basecast__times_load(basecast_frame *frame,
                                                           bc_frame_column *column,
                                                           const basecast_table_options *options,
                                                           bc_time_list *times,
                                                           basecast_error *error) {
    *times = (bc_time_list){frame, column, options, .notation.order = options->dates};
    for (int64_t i = 0; i < column->chunk_count; i++) {
        times->count += column->chunks[i].length;
    }
    const bc_type type = column->type;
    if (type.kind == BC_TYPE_BOOLEAN) {
        return BC_INVALID(error, "\"%.60s\" holds booleans, not times", column->name);
    }
    times->values = is_parsed(type) ? NULL : (int64_t *)basecast__column_array(column);
    if (times->values == NULL) {
        times->is_owned = true;
        times->values = basecast__allocate(&frame->host, times->count, sizeof(int64_t));
        if (times->values == NULL) {
            return BC_NO_MEMORY(error);
        }
        if (is_parsed(type)) {
            return parse_times(times, error);
        }
        basecast__column_integers(column, 0, times->count, times->values);
    } else if (column->owned != NULL) {
        times->is_owned = true;
        column->owned = NULL;
        column->is_spent = true;
    }
    times->notation.forms = type.kind == BC_TYPE_WRITTEN    ? type.detail
                            : type.kind == BC_TYPE_DURATION ? BC_TIME_DURATION
                            : type.kind < BC_TYPE_DATE      ? BC_TIME_INTEGER
                                                            : BC_TIME_DATE | BC_TIME_HAS_DAY;
    if (type.kind == BC_TYPE_WRITTEN && (type.detail & BC_TIME_HAS_OFFSET)) {
        BC_TRY(allocate_offsets(times, error));
        memcpy(times->offsets, column->chunks->offsets, (size_t)times->count);
    }
    return BASECAST_OK;
}

/* Moves the times to the local clock, by the offsets that the host gives for a block of rows. */
static basecast_status move_to_zone(bc_time_list *times, const char *zone, basecast_error *error) {
    const basecast_frame *frame = times->frame;
    BC_TRY(allocate_offsets(times, error));
    memset(times->offsets, 0, (size_t)times->count);
    times->notation.forms |= BC_TIME_HAS_OFFSET | BC_TIME_HAS_CLOCK;
    if (frame->options.utc_offsets == NULL) {
        return BASECAST_OK;
    }
    const int64_t block = bc_min(times->count, 1 << 18);
    int64_t *seconds = basecast__allocate(&frame->host, block, sizeof(int64_t) + sizeof(int32_t));
    if (seconds == NULL) {
        return BC_NO_MEMORY(error);
    }
    int32_t *offsets = (int32_t *)(seconds + block);
    basecast_status status = BASECAST_OK;
    for (int64_t first = 0; first < times->count && status == BASECAST_OK; first += block) {
        const int64_t count = bc_min(block, times->count - first);
        for (int64_t i = 0; i < count; i++) {
            seconds[i] = bc_floor_divide(times->values[first + i], BC_SECOND);
        }
        status = frame->options.utc_offsets(frame->options.context, zone, seconds, count, offsets);
        for (int64_t i = 0; i < count && status == BASECAST_OK; i++) {
            times->offsets[first + i] = (int8_t)bc_floor_divide(offsets[i] + INT64_C(450), 900);
            times->values[first + i] += times->offsets[first + i] * BC_QUARTER_HOUR;
        }
    }
    basecast__release(&frame->host, seconds);
    return status == BASECAST_OK
               ? status
               : BC_FAIL(error, status, "the offsets of the zone \"%.60s\" are not known", zone);
}

static __attribute__((noinline)) basecast_status check_for_nulls(const bc_time_list *times,
                                                                 basecast_error *error) {
    for (int64_t row = 0; row < times->count; row++) {
        if (times->values[row] == INT64_MIN) {
            return refuse_null_time(times, row, error);
        }
    }
    return BASECAST_OK;
}

/* Turns dates, timestamps or durations into microseconds, and returns the rows that it did. It
 * stops at a null, at a time that is out of range, and at one that is finer. */
static int64_t to_microseconds(bc_time_list *times, const int64_t *given) {
    const bc_type type = times->column->type;
    const int64_t factor = bc_max(type.detail / 1000, 1);
    const uint64_t limit = (uint64_t)(BC_MAX_DAYS * BC_DAY / factor);
    int64_t *values = times->values;
    bool is_at_midnight = factor != BC_DAY; /* dates need no look */
    int64_t row = 0;
    for (const int64_t count = times->count; row < count; row++) {
        const int64_t value = type.detail == 1 ? given[row] / 1000 : given[row];
        if (type.detail == 1 ? value * 1000 != given[row] : (uint64_t)value + limit > 2 * limit) {
            break;
        }
        values[row] = value * factor;
        if (is_at_midnight && (uint64_t)(values[row] + BC_MAX_DAYS * BC_DAY) % BC_DAY != 0) {
            is_at_midnight = false;
            times->notation.forms |= BC_TIME_HAS_CLOCK;
        }
    }
    return row;
}

/* Times that are finer than a microsecond stay mere integers. */
static basecast_status resolve_temporal(bc_time_list *times, const int64_t *given,
                                        basecast_error *error) {
    const bc_type type = times->column->type;
    const int64_t done = to_microseconds(times, given);
    if (done == times->count) {
        const char *zone = type.kind == BC_TYPE_TIMESTAMP ? times->column->format + 4 : "";
        return *zone != '\0' ? move_to_zone(times, zone, error) : BASECAST_OK;
    }
    if (type.detail != 1) {
        return given[done] == INT64_MIN
                   ? refuse_null_time(times, done, error)
                   : BC_FAIL(error, BASECAST_OVER_LIMIT,
                             "%s of \"%.60s\" is more than 27,000 years from 1970",
                             basecast__cite(times->frame, done).text, times->column->name);
    }
    for (int64_t row = 0; row < times->count; row++) {
        times->values[row] = row < done ? times->values[row] * 1000 : given[row];
    }
    times->notation.forms = BC_TIME_INTEGER;
    return check_for_nulls(times, error);
}

basecast_status basecast__times_resolve(bc_time_list *times, const bc_notation *known,
                                        basecast_error *error) {
    const bc_type type = times->column->type;
    const int64_t *given = times->values;
    if (!times->is_owned) {
        times->is_owned = true;
        times->values = basecast__allocate(&times->frame->host, times->count, sizeof *given);
        BC_TRY(times->values != NULL ? BASECAST_OK : BC_NO_MEMORY(error));
    }
    if (times->count == 0) {
        return BASECAST_OK;
    }
    if (known != NULL && times->notation.order == BASECAST_DATES_FIND) {
        times->notation.order = known->order;
    }
    if (type.kind >= BC_TYPE_DATE && type.kind <= BC_TYPE_DURATION) {
        return resolve_temporal(times, given, error);
    }
    if (times->values != given) {
        memcpy(times->values, given, (size_t)times->count * sizeof *given);
    }
    if (!(times->notation.forms & BC_TIME_INTEGER)) {
        return basecast__resolve_written(times, known, error);
    }
    BC_TRY(check_for_nulls(times, error));
    return basecast__resolve_integers(times, known, error);
}
