#include "table/table.h"

#include "base/abi.h"
#include "base/traps.h"
#include "table/headings.h"

#include <stdarg.h>
#include <stdio.h>

/* Adds a line to the table's notes. */
static __attribute__((format(printf, 2, 3))) void add_table_note(basecast_table *table,
                                                                 const char *format, ...) {
    const size_t used = strlen(table->notes);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(table->notes + used, sizeof table->notes - used, format, arguments);
    va_end(arguments);
}

static basecast_status check_table_options(const basecast_table_options *options,
                                           basecast_error *error) {
    if (options->id_count < 0 || options->missing_count < 0 || options->value_count < 1 ||
        options->values == NULL || (options->id_count > 0 && options->ids == NULL) ||
        (options->missing_count > 0 && options->missing == NULL)) {
        return BC_INVALID(error, "a table needs a column of values, and a list for each count");
    }
    if (options->id_count > 0 && options->value_count > 1) {
        return BC_INVALID(error, "a table with ids takes one column of values");
    }
    if ((uint64_t)options->repeats > BASECAST_REPEATS_LAST ||
        (uint64_t)options->absent > BASECAST_ABSENT_MISSING ||
        (uint64_t)options->dates > BASECAST_DATES_YMD ||
        (uint64_t)options->wording > BASECAST_WORDING_KEYWORDS) {
        return BC_INVALID(error, "repeats, absent, dates or wording is none of its constants");
    }
    return BASECAST_OK;
}

static basecast_status name_series(basecast_table *table, basecast_error *error) {
    const bc_name_set *keys = &table->ids.keys;
    table->names = keys->text;
    if (table->options.id_count > 1 && keys->count > 0) {
        const int64_t size = keys->starts[keys->count];
        table->names = BC_ARRAY(&table->frame->arena, char, size);
        if (table->names == NULL) {
            return BC_NO_MEMORY(error);
        }
        for (int64_t i = 0; i < size; i++) {
            table->names[i] = (char)(keys->text[i] == BC_ID_SEPARATOR ? '/' : keys->text[i]);
        }
    }
    return BASECAST_OK;
}

/* Takes over the frame, and reads its ids and checks its values. Destroy `*table` in any case. */
static basecast_status open_table(basecast_frame *frame, const basecast_table_options *options,
                                  bool is_for_calendar, basecast_table **table,
                                  basecast_error *error) {
    BC_NEED(frame, error);
    basecast_table *made = BC_ARRAY(&frame->arena, basecast_table, 1);
    if (made == NULL) {
        basecast_frame_destroy(frame);
        return BC_NO_MEMORY(error);
    }
    *made = (basecast_table){
        .frame = frame, .ids.keys.host = &frame->host, .is_for_calendar = is_for_calendar};
    *table = made;
    BC_TRY(basecast__struct_read(options, &made->options, sizeof made->options, "options", error));
    options = &made->options;
    BC_TRY(check_table_options(options, error));
    if (frame->row_count > INT32_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "a table holds at most %d rows", INT32_MAX);
    }
    if (options->id_count > 0) {
        made->id_columns = BC_ARRAY(&frame->arena, const bc_frame_column *, options->id_count);
        if (made->id_columns == NULL) {
            return BC_NO_MEMORY(error);
        }
    }
    for (int64_t i = 0; i < options->id_count; i++) {
        bc_frame_column *column = NULL;
        BC_TRY(basecast__frame_column(frame, options->ids[i], &column, error));
        made->id_columns[i] = column;
    }
    BC_TRY(basecast__ids_read(frame, options->ids, options->id_count, &made->ids, error));
    BC_TRY(name_series(made, error));
    return basecast__values_check(made, error);
}

static void note_rows(basecast_table *table) {
    static const char *const combined[] = {"", "their sum", "their mean", "the last"};
    const int64_t absent = table->info.absent_count;
    if (table->repeat_count > 0) {
        add_table_note(table, "%" PRId64 " row%s an earlier time; each such time has %s\n",
                       table->repeat_count, table->repeat_count == 1 ? " repeats" : "s repeat",
                       combined[table->options.repeats]);
    }
    if (absent > 0) {
        add_table_note(table, "%" PRId64 " absent time%s filled with %s\n", absent,
                       absent == 1 ? " was" : "s were",
                       table->options.absent == BASECAST_ABSENT_ZERO
                           ? "zero"
                           : "a missing value, so that a gap does not shift the season");
    }
}

/* Such integers may be days or a count, so unless the name settles it, say how they were read. */
static void note_serial_days(basecast_table *table) {
    const bc_evidence *facts = &table->calendar.evidence;
    const bool are_days = facts->notation.packing == BC_PACKED_SERIAL;
    if (are_days
            ? basecast__heading_of(bc_cell_of(table->time_name)) <= BC_HEADING_TIME
            : table->calendar.unit == BC_IN_INTEGERS && bc_is_recent_serial_day(facts->first) &&
                  bc_is_recent_serial_day(facts->last)) {
        add_table_note(
            table, "\"%.60s\" is read as a %s\n", table->time_name,
            are_days ? "spreadsheet's serial days; if it is a plain count, count from 1"
                     : "plain count; if it holds a spreadsheet's serial days, name it \"date\"");
    }
}

static basecast_status finish_info(basecast_table *table, basecast_error *error) {
    basecast_frame *frame = table->frame;
    basecast_table_info *info = &table->info;
    const bc_calendar *calendar = &table->calendar;
    const bc_notation *notation = &calendar->evidence.notation;
    const bc_type_kind kind = table->time_type.kind;
    note_rows(table);
    note_serial_days(table);
    const size_t given = strlen(frame->options.notes);
    const bool lacks_end = given > 0 && frame->options.notes[given - 1] != '\n';
    const size_t size = given + 1 + sizeof table->notes;
    char *notes = BC_ARRAY(&frame->arena, char, (int64_t)size);
    int64_t *starts = BC_ARRAY(&frame->arena, int64_t, info->series_count + 1);
    info->calendar = basecast__frame_copy(frame, basecast__calendar_words(calendar).text);
    if (kind >= BC_TYPE_DATE && kind <= BC_TYPE_DURATION) {
        info->time_format =
            basecast__frame_copy(frame, basecast__phrase("%.4s", info->time_format).text);
    } else {
        info->time_format =
            calendar->unit <= BC_IN_INTEGERS || notation->packing != 0 ? "l" : "tsu:";
    }
    if (notes == NULL || starts == NULL || info->calendar == NULL || info->time_format == NULL) {
        return BC_NO_MEMORY(error);
    }
    (void)snprintf(notes, size, "%s%s%s", frame->options.notes, lacks_end ? "\n" : "",
                   table->notes);
    for (int64_t series = 0; series < info->series_count; series++) {
        starts[series] = bc_floor_divide(table->anchors[series].start, calendar->step);
    }
    info->notes = notes;
    info->starts = starts;
    info->row_count = frame->row_count;
    info->period = calendar->period;
    info->has_step = calendar->unit == BC_IN_ROWS || calendar->evidence.step != 0 ||
                     calendar->evidence.utc_step != 0;
    info->local_times = (notation->forms & BC_TIME_HAS_OFFSET) && !calendar->is_utc &&
                        notation->packing == 0 &&
                        (kind != BC_TYPE_TIMESTAMP || frame->options.utc_offsets != NULL);
    return BASECAST_OK;
}

static basecast_status build_table(basecast_frame *frame, const basecast_table_options *options,
                                   basecast_table **table, basecast_error *error) {
    BC_TRY(open_table(frame, options, false, table, error));
    BC_TRY(basecast__place_rows(*table, error));
    BC_TRY(basecast__values_place(*table, error));
    return finish_info(*table, error);
}

basecast_status basecast_table_create(basecast_frame *frame, const basecast_table_options *options,
                                      basecast_table **table, basecast_error *error) {
    BC_HOLD_TRAPS;
    if (table == NULL) {
        basecast_frame_destroy(frame);
        return BC_INVALID(error, "table is NULL");
    }
    *table = NULL;
    const basecast_status status = build_table(frame, options, table, error);
    if (status != BASECAST_OK) {
        basecast_table_destroy(*table);
        *table = NULL;
    }
    return status;
}

void basecast_table_destroy(basecast_table *table) {
    if (table != NULL) {
        basecast__ids_free(&table->ids);
        basecast__release(&table->frame->host, table->slots);
        basecast__release(&table->frame->host, table->owned_values);
        basecast_frame_destroy(table->frame);
    }
}

static basecast_status gather_table(basecast_frame *frame, const basecast_table_options *options,
                                    basecast_table **table, basecast_error *error) {
    BC_TRY(open_table(frame, options, true, table, error));
    basecast_table *part = *table;
    bc_evidence *facts = &part->calendar.evidence;
    options = &part->options;
    if (options->calendar != NULL) {
        BC_TRY(basecast__place_rows(part, error));
        BC_TRY(basecast__evidence_load(options->calendar, options->calendar_length, facts, error));
        const int64_t points = frame->row_count > 0 ? part->grid_offsets[part->grid_series] : 0;
        const int64_t absent = part->info.absent_count;
        facts->gaps = (bc_gap_counts){
            points, absent, bc_max(points - absent - part->grid_series, 0), part->hole_count};
        return BASECAST_OK;
    }
    BC_TRY(basecast__table_gather(part, error));
    facts->extremes = BC_NO_EXTREMES;
    if (options->value_count == 1) {
        BC_TRY(
            basecast__values_find_extremes(part, part->value_columns[0], &facts->extremes, error));
    }
    return basecast__values_count_zeros(part, &facts->zeros, error);
}

basecast_status basecast_calendar_read(basecast_frame *frame, const basecast_table_options *options,
                                       void *bytes, int64_t capacity, int64_t *length,
                                       basecast_error *error) {
    BC_HOLD_TRAPS;
    basecast_table *table = NULL;
    basecast_status status = gather_table(frame, options, &table, error);
    if (status == BASECAST_OK) {
        status = basecast__evidence_save(&table->calendar.evidence, bytes, capacity, length, error);
    }
    basecast_table_destroy(table);
    return status;
}
