/* The rows that were read, as the columns of a frame. */
#include "csv/reader.h"

static int64_t line_of_row(void *context, int64_t row) {
    return basecast__csv_line_of(&((const bc_csv *)context)->rows, row);
}

/* The frame's columns while they are described. */
typedef struct frame_builder {
    bc_csv *csv;
    basecast_column *columns;
    const basecast_column **listed;
    const char **names; /* of the columns */
    int count;
    bc_name_set taken;
} frame_builder;

/* Adds a column. One whose name is taken gets its number in the file as well. */
static basecast_column *add_column(frame_builder *frame, const char *name, int index) {
    while (name != NULL) {
        const int32_t number = basecast__names_add(&frame->taken, bc_cell_of(name));
        if (number == frame->count) {
            basecast_column *column = &frame->columns[frame->count];
            *column =
                (basecast_column){sizeof *column, .name = name, .length = frame->csv->rows.count};
            frame->names[frame->count] = name;
            frame->listed[frame->count++] = column;
            return column;
        }
        const size_t size = strlen(name) + sizeof " (column 100000)";
        char *longer = number >= 0 ? basecast__csv_take(frame->csv, (int64_t)size, 1) : NULL;
        name = longer != NULL && snprintf(longer, size, "%s (column %d)", name, index + 1) > 0
                   ? longer
                   : NULL;
    }
    basecast__csv_no_memory(frame->csv);
    return NULL;
}

static bool add_numbers(frame_builder *frame, int slot, const char *name, int index) {
    const bc_rows *rows = &frame->csv->rows;
    basecast_column *column = add_column(frame, name, index);
    if (column != NULL) {
        column->format = "g";
        column->data = rows->numbers + slot;
        column->stride = rows->width * (int64_t)sizeof(double);
        column->flags = rows->width == 1 ? BASECAST_COLUMN_OWNED : 0;
    }
    return column != NULL;
}

/* A column of codes, whose dictionary holds each name or, unless `part` is -1, one of its cells.
 * With `is_last`, no other column needs the names, and the dictionary overwrites them. */
static bool add_text(frame_builder *frame, bc_coded_text *text, int part, bool is_last, int index) {
    bc_csv *csv = frame->csv;
    bc_name_set *names = &text->names;
    basecast_column *column = add_column(frame, csv->layout.columns[index].name, index);
    basecast_column *dictionary = basecast__csv_take(csv, 1, sizeof *dictionary);
    int64_t *offsets =
        is_last ? names->starts : basecast__csv_take(csv, names->count + 1, sizeof *offsets);
    char *bytes = is_last ? names->text : basecast__csv_take(csv, names->starts[names->count], 1);
    if (column == NULL || dictionary == NULL || offsets == NULL || bytes == NULL) {
        return false;
    }
    static const char separator[] = {BC_CELL_SEPARATOR, '\0'};
    int64_t length = 0;
    for (int32_t i = 0; i < names->count; i++) {
        const char *at = bc_name_in_set(names, i);
        for (int passed = 0; passed < part && *at != '\0'; at++) {
            passed += *at == BC_CELL_SEPARATOR;
        }
        const bc_cell cell = {at, at + strcspn(at, part >= 0 ? separator : "")};
        offsets[i] = length;
        length = basecast__csv_tidy(cell, bytes + length) - bytes;
    }
    offsets[names->count] = length;
    *dictionary =
        (basecast_column){sizeof *dictionary, .format = "U", names->count, .data = bytes, offsets};
    column->format = "i";
    column->data = text->codes;
    column->dictionary = dictionary;
    return true;
}

static bool add_other_numbers(frame_builder *frame, int first, int end) {
    const bc_csv *csv = frame->csv;
    bool is_added = true;
    for (int i = first; i < end && is_added; i++) {
        const int index = csv->roles.numbers.indices[i];
        is_added =
            add_numbers(frame, csv->roles.values.count + i, csv->layout.columns[index].name, index);
    }
    return is_added;
}

static bool add_other_columns(frame_builder *frame) {
    bc_csv *csv = frame->csv;
    const bc_roles *chosen = &csv->roles;
    const int asked = csv->is_plain_frame ? chosen->numbers.count : (int)csv->options.number_count;
    bool is_added = add_other_numbers(frame, 0, asked);
    for (int i = 0; i < chosen->labels.count && is_added; i++) {
        is_added = add_text(frame, &csv->rows.labels[i], -1, true, chosen->labels.indices[i]);
        if (is_added && csv->is_plain_frame) {
            frame->columns[frame->count - 1].flags = BASECAST_COLUMN_OWNED;
        }
    }
    return is_added && add_other_numbers(frame, asked, chosen->numbers.count);
}

/* The index in the frame of a label that is this column of the file, or -1. */
static int label_for(const bc_csv *csv, int index) {
    const bc_roles *chosen = &csv->roles;
    for (int i = 0; i < chosen->labels.count; i++) {
        if (chosen->labels.indices[i] == index) {
            return (int)csv->options.number_count + i;
        }
    }
    return -1;
}

static bool add_ids(frame_builder *frame, basecast_table_options *options) {
    bc_csv *csv = frame->csv;
    const bc_column_list ids = csv->roles.ids;
    const char **names = basecast__csv_take(csv, ids.count, sizeof *names);
    const int first = frame->count;
    for (int i = 0; i < ids.count && names != NULL; i++) {
        const int label = label_for(csv, ids.indices[i]);
        if (label < 0 && !add_text(frame, &csv->rows.ids, ids.count > 1 ? i : -1,
                                   i + 1 == ids.count, ids.indices[i])) {
            return false;
        }
        names[i] = frame->names[label < 0 ? frame->count - 1 : label];
    }
    /* All of these columns have the same codes. */
    if (frame->count > first) {
        frame->columns[first].flags = BASECAST_COLUMN_OWNED;
    }
    options->ids = names;
    options->id_count = ids.count;
    return names != NULL;
}

static bool add_values_and_times(frame_builder *frame, basecast_table_options *options) {
    bc_csv *csv = frame->csv;
    const bc_roles *chosen = &csv->roles;
    const bc_rows *rows = &csv->rows;
    options->values = frame->names + frame->count;
    for (int slot = 0; slot < rows->width - chosen->numbers.count; slot++) {
        const int index = chosen->values.indices[slot];
        char *heading = csv->layout.columns[index].name;
        if (chosen->values.count > 1) { /* it names a series, as an id does */
            *basecast__csv_tidy(bc_cell_of(heading), heading) = '\0';
        }
        const char *name = chosen->across != NULL ? "value" : heading;
        if (rows->filled[slot] && !add_numbers(frame, slot, name, index)) {
            return false;
        }
        options->value_count += rows->filled[slot];
    }
    if (rows->times == NULL) {
        return true;
    }
    const int index = chosen->times.count > 0 ? chosen->times.indices[0] : 0;
    /* The name tells the table that integers are a spreadsheet's days, and no plain count. */
    const char *name = chosen->heads_serial_days ? "date" : "time";
    basecast_column *column =
        add_column(frame, chosen->times.count > 0 ? csv->layout.columns[index].name : name, index);
    char *format = basecast__csv_take(csv, 64, 1);
    if (column == NULL || format == NULL) {
        return false;
    }
    (void)snprintf(format, 64, BC_WRITTEN_FORMAT "%u", rows->forms);
    column->format = format;
    column->flags = BASECAST_COLUMN_OWNED;
    column->data = rows->times;
    column->offsets = rows->offsets;
    options->time = column->name;
    return true;
}

/* The table finds marks among the numbers, where it wants a decimal point. */
static bool pass_marks(bc_csv *csv, basecast_table_options *options) {
    const char **marks = basecast__csv_take(csv, csv->options.missing_count, sizeof *marks);
    for (int64_t i = 0; i < csv->options.missing_count && marks != NULL; i++) {
        const size_t size = strlen(csv->options.missing[i]) + 1;
        char *copy = basecast__csv_take(csv, (int64_t)size, 1);
        if (copy == NULL) {
            return false;
        }
        char *comma = strchr(memcpy(copy, csv->options.missing[i], size), ',');
        if (comma != NULL) {
            *comma = '.';
        }
        marks[i] = copy;
    }
    options->missing = marks;
    options->missing_count = csv->options.missing_count;
    return marks != NULL;
}

/* NULL if the frame now owns the data. */
static void *unless_given_away(const frame_builder *frame, void *data) {
    for (int i = 0; i < frame->count; i++) {
        if (frame->columns[i].data == data && frame->columns[i].flags == BASECAST_COLUMN_OWNED) {
            return NULL;
        }
    }
    return data;
}

bool basecast__csv_build_frame(bc_csv *csv, basecast_table_options *options,
                               basecast_frame **made) {
    const int most = 2 * csv->layout.width + csv->roles.labels.count + 2;
    frame_builder frame = {csv, basecast__csv_take(csv, most, sizeof(basecast_column)),
                           basecast__csv_take(csv, most, sizeof(basecast_column *)),
                           basecast__csv_take(csv, most, sizeof(char *)), .taken.host = &csv->host};
    const bool is_described =
        frame.columns != NULL && frame.listed != NULL && frame.names != NULL &&
        add_other_columns(&frame) &&
        (options == NULL || (add_values_and_times(&frame, options) && add_ids(&frame, options) &&
                             pass_marks(csv, options)));
    basecast__names_free(&frame.taken);
    const basecast_frame_options source = {
        sizeof source, &csv->host, csv->notes, csv, line_of_row, .release = basecast__csv_destroy};
    if (!is_described || basecast_frame_create(frame.listed, frame.count, &source, made,
                                               &csv->error) != BASECAST_OK) {
        return false;
    }
    bc_rows *rows = &csv->rows;
    rows->times = unless_given_away(&frame, rows->times);
    rows->numbers = unless_given_away(&frame, rows->numbers);
    rows->ids.codes = unless_given_away(&frame, rows->ids.codes);
    for (int i = 0; i < csv->roles.labels.count && csv->is_plain_frame; i++) {
        rows->labels[i].codes = NULL;
    }
    return true;
}
