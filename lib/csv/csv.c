/* The entry points, and the reader's memory, notes and errors. */
#include "base/abi.h"
#include "base/traps.h"
#include "csv/reader.h"

#include <stdarg.h>

bool basecast__csv_no_memory(bc_csv *csv) {
    return BC_NO_MEMORY(&csv->error) == BASECAST_OK;
}

bool basecast__csv_unreadable(bc_csv *csv) {
    const bc_records *from = &csv->records;
    if (from->line == 0) {
        basecast__describe(&csv->error, from->status, "cannot read the file: %s", from->problem);
    } else {
        basecast__describe(&csv->error, from->status, "cannot read line %" PRId64 ": %s",
                           from->line, from->problem);
    }
    return false;
}

void *basecast__csv_take(bc_csv *csv, int64_t count, size_t size) {
    void *memory = basecast__arena_take(&csv->arena, count + 1, size);
    if (memory == NULL) {
        basecast__csv_no_memory(csv);
        return NULL;
    }
    return memset(memory, 0, (size_t)count * size);
}

void basecast__csv_note(bc_csv *csv, const char *format, ...) {
    char *line = csv->notes + strlen(csv->notes);
    const size_t room = sizeof csv->notes - (size_t)(line - csv->notes);
    if (room < 2) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, room - 1, format, arguments);
    va_end(arguments);
    for (; *line != '\0'; line++) {
        *line = (char)(*line == '\n' ? ' ' : *line);
    }
    line[0] = '\n';
    line[1] = '\0';
}

static void free_coded_text(bc_csv *csv, bc_coded_text *text) {
    basecast__names_free(&text->names);
    basecast__release(&csv->host, text->codes);
}

void basecast__csv_destroy(void *context) {
    bc_csv *csv = context;
    const basecast_host host = csv->host;
    bc_rows *rows = &csv->rows;
    free_coded_text(csv, &rows->ids);
    for (int i = 0; i < csv->roles.labels.count && rows->labels != NULL; i++) {
        free_coded_text(csv, &rows->labels[i]);
    }
    basecast__release(&host, rows->times);
    basecast__release(&host, rows->offsets);
    basecast__release(&host, rows->numbers);
    basecast__release(&host, rows->runs);
    basecast__release(&host, csv->layout.columns);
    basecast__arena_close(&csv->arena);
    basecast__release(&host, csv);
}

/* Keeps the columns of values that have a number, and refuses what is still unclear. */
static bool confirm_values(bc_csv *csv, bc_column_list *used, bool had_ids) {
    const bc_roles *chosen = &csv->roles;
    bc_rows *rows = &csv->rows;
    if (chosen->has_sales && chosen->ids.count > 0) {
        for (int slot = 0; slot < chosen->values.count; slot++) {
            rows->filled[slot] &= slot == chosen->sales_slot;
        }
    } else if (rows->beside_sales.status != BASECAST_OK) {
        csv->error = rows->beside_sales;
        return false;
    }
    used->indices = basecast__csv_take(csv, chosen->values.count, sizeof(int));
    if (used->indices == NULL) {
        return false;
    }
    for (int slot = 0; slot < chosen->values.count; slot++) {
        if (chosen->across != NULL || rows->filled[slot]) {
            used->indices[used->count++] = chosen->values.indices[slot];
        }
    }
    const bc_list_text names =
        basecast__csv_names(csv, used->count > 0 ? *used : chosen->values, 5);
    const int count = chosen->across != NULL ? 1 : used->count;
    if (count == 0) {
        return BC_REFUSE(csv, "there are no numbers in %s", names.text);
    }
    if (count > 1 && (chosen->ids.count > 0 || chosen->numbers.count + chosen->labels.count > 0 ||
                      (had_ids && chosen->times.count == 0 && chosen->values_guessed))) {
        return BC_REFUSE(csv, "%.190s could each hold the values; choose one with --value",
                         names.text);
    }
    if (rows->infinite_line > 0 && count == 1 &&
        (chosen->ids.count == 0 || rows->ids.names.count == 1)) {
        return BC_REFUSE(csv, "line %" PRId64 ": value %" PRId64 " of %.150s is infinite",
                         rows->infinite_line, rows->infinite_row + 1, names.text);
    }
    return true;
}

static void note_roles(bc_csv *csv, bc_column_list values) {
    const bc_roles *chosen = &csv->roles;
    if (csv->layout.skipped > 0) {
        basecast__csv_note(csv, "left out %d line%s above the data, which starts on line %" PRId64,
                           csv->layout.skipped, csv->layout.skipped == 1 ? "" : "s",
                           csv->layout.first_line);
    }
    const bool is_across = chosen->across != NULL;
    const bc_column_list times = csv->rows.times != NULL ? chosen->times : (bc_column_list){0};
    basecast__csv_note(
        csv, "values from %s%s%s%s%s%s", basecast__csv_names(csv, values, is_across ? 3 : 8).text,
        csv->rows.times != NULL ? "; times from " : "",
        !is_across        ? ""
        : times.count > 0 ? "their headings and "
                          : "their headings",
        basecast__csv_names(csv, times, 8).text, chosen->ids.count > 0 ? "; series from " : "",
        basecast__csv_names(csv, chosen->ids, 8).text);
    if (csv->rows.infinite_line > 0) {
        basecast__csv_note(csv, "line %" PRId64 " holds an infinite value",
                           csv->rows.infinite_line);
    }
}

static bool are_words(const char *const *words, int64_t count) {
    bool are_given = count == 0 || (count > 0 && count <= BC_MAX_COLUMNS && words != NULL);
    for (int64_t i = 0; i < count && are_given; i++) {
        are_given = words[i] != NULL;
    }
    return are_given;
}

static bool check_options(bc_csv *csv) {
    const basecast_csv_options *given = &csv->options;
    if (!are_words(given->ids, given->id_count) || !are_words(given->times, given->time_count) ||
        !are_words(given->values, given->value_count) ||
        !are_words(given->numbers, given->number_count) ||
        !are_words(given->labels, given->label_count) ||
        !are_words(given->missing, given->missing_count)) {
        return BC_REFUSE(csv, "a list in the options does not fit its count");
    }
    return (given->separator >= 0 && given->separator < 128 && given->separator != '"' &&
            given->separator != '\r' &&
            (given->decimal_mark == 0 || given->decimal_mark == '.' ||
             given->decimal_mark == ',')) ||
           BC_REFUSE(csv, "separator or decimal_mark is no character that can serve");
}

static bool read_rows(bc_csv *csv, FILE *file) {
    const bool is_read =
        (basecast__records_open(&csv->records, file, csv->options.encoding, &csv->host) ||
         basecast__csv_unreadable(csv)) &&
        basecast__csv_sniff(csv) &&
        (csv->is_plain_frame ? basecast__csv_choose_plain_roles(csv)
                             : basecast__csv_choose_roles(csv)) &&
        basecast__csv_read_rows(csv);
    basecast__records_close(&csv->records);
    return is_read;
}

static bool confirm_roles(bc_csv *csv, basecast_table_options *options) {
    const bool had_ids = csv->roles.ids.count > 0;
    bc_column_list used = {0};
    if (!basecast__csv_confirm_ids(csv) || !confirm_values(csv, &used, had_ids)) {
        return false;
    }
    note_roles(csv, used);
    *options =
        (basecast_table_options){sizeof *options, .repeats = csv->options.repeats,
                                 .dates = csv->options.dates, .wording = BASECAST_WORDING_FLAGS};
    return basecast__csv_unwrap_times(csv) &&
           basecast__csv_resolve_empty_cells(csv, used.count, &options->absent);
}

static basecast_status read_file(FILE *file, const basecast_csv_options *options,
                                 basecast_table_options *roles, basecast_frame **frame,
                                 basecast_error *error) {
    basecast_csv_options given;
    basecast_host host;
    BC_NEED(file, error);
    BC_TRY(basecast__struct_read(options, &given, sizeof given, "options", error));
    BC_TRY(basecast__host_read(given.host, &host, error));
    bc_csv *csv = basecast__allocate(&host, 1, sizeof *csv);
    if (csv == NULL) {
        return BC_NO_MEMORY(error);
    }
    *csv = (bc_csv){given, host, .is_plain_frame = roles == NULL};
    csv->arena = basecast__arena_open(&csv->host, NULL, 0);
    if (check_options(csv) && read_rows(csv, file) &&
        (roles == NULL || confirm_roles(csv, roles)) &&
        basecast__csv_build_frame(csv, roles, frame)) {
        return BASECAST_OK;
    }
    const basecast_error failure = csv->error;
    basecast__csv_destroy(csv);
    return BC_FAIL(error, failure.status, "%s", failure.message);
}

basecast_status basecast_csv_read(FILE *file, const basecast_csv_options *options,
                                  basecast_table **table, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(table, error);
    *table = NULL;
    basecast_table_options roles;
    basecast_frame *frame = NULL;
    BC_TRY(read_file(file, options, &roles, &frame, error));
    return basecast_table_create(frame, &roles, table, error);
}

basecast_status basecast_csv_read_frame(FILE *file, const basecast_csv_options *options,
                                        basecast_frame **frame, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(frame, error);
    *frame = NULL;
    return read_file(file, options, NULL, frame, error);
}
