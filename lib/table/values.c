/* A table's values: marks that stand for none, and the way from rows to the panel's points. */
#include "base/text.h"
#include "table/empty_cell.h"
#include "table/headings.h"
#include "table/marks.h"
#include "table/wording.h"

static __attribute__((cold, noinline)) basecast_status
read_text_value(const basecast_table *table, const bc_frame_column *column, int64_t row,
                double *value, basecast_error *error) {
    bc_phrase buffer;
    const bc_cell text = basecast__column_text(column, row, &buffer);
    *value = NAN;
    if (text.at == NULL) {
        return BASECAST_OK;
    }
    const bc_cell word = bc_trimmed(text);
    bool is_missing = basecast__is_missing_word(word);
    for (int64_t i = 0; i < table->marks.count; i++) {
        is_missing |= bc_is_word(word, table->marks.words[i]);
    }
    if (is_missing || basecast__text_number((bc_text){word.at, word.end - word.at}, value)) {
        return BASECAST_OK;
    }
    const bool may_be_zero = column->has_values && basecast__is_lone_dash(word);
    if (may_be_zero && table->options.absent == BASECAST_ABSENT_ZERO) {
        *value = 0;
        return BASECAST_OK;
    }
    const bc_wording *wording = basecast__wording(&table->options);
    const bc_phrase advice =
        basecast__formatted_digits(word) > 0
            ? basecast__phrase("convert the column to numbers")
            : basecast__phrase("if it stands for %sno value, give %s%.*s%s",
                               may_be_zero ? wording->if_zero : "", wording->before_mark,
                               BC_CELL(word), wording->after_mark);
    return BC_INVALID(error, "%s of \"%.40s\": \"%.*s\" is not a number; %s",
                      basecast__cite(table->frame, row).text, column->name, BC_CELL(word),
                      advice.text);
}

basecast_status basecast__values_read(const basecast_table *table, const bc_frame_column *column,
                                      int64_t first, int64_t count, double *out,
                                      basecast_error *error) {
    if (column->type.kind >= BC_TYPE_DATE) {
        return BC_INVALID(error, "\"%.60s\" holds times, not numbers", column->name);
    }
    if (!bc_is_text_type(column->type)) {
        basecast__column_numbers(column, first, count, out);
    }
    for (int64_t i = 0; i < count && bc_is_text_type(column->type); i++) {
        BC_TRY(read_text_value(table, column, first + i, &out[i], error));
    }
    const bool is_single = column->type.kind == BC_TYPE_FLOAT && column->type.width == 4;
    for (int64_t mark = 0; mark < table->marks.count; mark++) {
        const double given = table->marks.numbers[mark];
        const double number = is_single && fabs(given) < 3e38 ? (float)given : given;
        for (int64_t i = 0; i < count; i++) {
            out[i] = out[i] == number ? NAN : out[i];
        }
    }
    return BASECAST_OK;
}

/* The column's own memory, if it can serve as it is. */
static const double *values_in_place(const basecast_table *table, const bc_frame_column *column) {
    return column->type.kind == BC_TYPE_FLOAT && table->marks.count == 0
               ? basecast__column_array(column)
               : NULL;
}

typedef struct value_block {
    int64_t first, count;
    const double *values;
    basecast_status status;
    double buffer[BC_ROW_BLOCK];
} value_block;

static void start_blocks(value_block *block) {
    block->first = block->count = 0;
    block->status = BASECAST_OK;
}

/* False at the end of the column, or on a failure, which is left in `status`. */
static bool next_block(const basecast_table *table, const bc_frame_column *column,
                       value_block *block, basecast_error *error) {
    block->first += block->count;
    block->count = bc_min(BC_ROW_BLOCK, table->frame->row_count - block->first);
    const double *own = values_in_place(table, column);
    block->values = own != NULL ? own + block->first : block->buffer;
    if (own == NULL) {
        block->status =
            basecast__values_read(table, column, block->first, block->count, block->buffer, error);
    }
    return block->count > 0 && block->status == BASECAST_OK;
}

__attribute__((cold)) basecast_status basecast__values_find_extremes(const basecast_table *table,
                                                                     const bc_frame_column *column,
                                                                     bc_extreme_values *extremes,
                                                                     basecast_error *error) {
    value_block block;
    for (start_blocks(&block); next_block(table, column, &block, error);) {
        basecast__extreme_values_add(extremes, block.values, block.count);
    }
    return block.status;
}

static basecast_status check_for_marks(const basecast_table *table, const bc_frame_column *column,
                                       basecast_error *error) {
    double range[2] = {INFINITY, -INFINITY};
    value_block block;
    for (start_blocks(&block); next_block(table, column, &block, error);) {
        BC_KERNELS(basecast__ranges, table->frame->host.instruction_set)
            ->widen(block.values, block.count, range);
    }
    BC_TRY(block.status);
    return basecast__check_range(table, column, range, error);
}

__attribute__((cold)) basecast_status basecast__values_check(basecast_table *table,
                                                             basecast_error *error) {
    const basecast_table_options *options = &table->options;
    BC_TRY(basecast__marks_read(table, error));
    table->value_columns = BC_ARRAY(&table->frame->arena, bc_frame_column *, options->value_count);
    if (table->value_columns == NULL) {
        return BC_NO_MEMORY(error);
    }
    for (int64_t i = 0; i < options->value_count; i++) {
        bc_frame_column *column = NULL;
        BC_TRY(basecast__frame_column(table->frame, options->values[i], &column, error));
        if (options->time != NULL && strcmp(options->time, column->name) == 0) {
            return BC_INVALID(error, "the column \"%.60s\" is asked for twice", column->name);
        }
        table->value_columns[i] = column;
        column->has_values = true;
        BC_TRY(table->marks.are_all_data || table->is_for_calendar
                   ? BASECAST_OK
                   : check_for_marks(table, column, error));
    }
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status
basecast__values_count_zeros(const basecast_table *table, int64_t *zeros, basecast_error *error) {
    *zeros = 0;
    for (int64_t column = 0; column < table->options.value_count; column++) {
        value_block block;
        for (start_blocks(&block);
             next_block(table, table->value_columns[column], &block, error);) {
            for (int64_t i = 0; i < block.count; i++) {
                *zeros += block.values[i] == 0;
            }
        }
        BC_TRY(block.status);
    }
    return BASECAST_OK;
}

/* `counts`, which is needed for a mean, has the values so far at each slot. */
static void combine_repeats(const value_block *block, const int32_t *slots, int64_t repeats,
                            int32_t *counts, double *out) {
    for (int64_t i = 0; i < block->count; i++) {
        const int32_t slot = slots[block->first + i];
        if (!isnan(block->values[i])) {
            const bool replaces = repeats == BASECAST_REPEATS_LAST || isnan(out[slot]);
            out[slot] = replaces ? block->values[i] : out[slot] + block->values[i];
            if (counts != NULL) {
                counts[slot]++;
            }
        }
    }
}

basecast_status basecast__values_spread(const basecast_table *table, const bc_frame_column *column,
                                        double absent, double *out, basecast_error *error) {
    const int32_t *slots = table->slots;
    const int64_t rows = table->frame->row_count;
    const int64_t total = table->grid_offsets[table->grid_series];
    if (slots == NULL) {
        return basecast__values_read(table, column, 0, rows, out, error);
    }
    int32_t *counts = NULL;
    if (table->repeat_count > 0 && table->options.repeats == BASECAST_REPEATS_MEAN) {
        counts = basecast__allocate(&table->frame->host, total, sizeof *counts);
        if (counts == NULL) {
            return BC_NO_MEMORY(error);
        }
        memset(counts, 0, (size_t)total * sizeof *counts);
    }
    for (int64_t slot = 0; slot < total && total > rows - table->repeat_count; slot++) {
        out[slot] = absent;
    }
    for (int64_t row = 0; row < rows && table->repeat_count > 0; row++) {
        out[slots[row]] = NAN;
    }
    value_block block;
    for (start_blocks(&block); next_block(table, column, &block, error);) {
        if (table->repeat_count > 0) {
            combine_repeats(&block, slots, table->options.repeats, counts, out);
            continue;
        }
        for (int64_t i = 0; i < block.count; i++) {
            out[slots[block.first + i]] = block.values[i];
        }
    }
    for (int64_t slot = 0; slot < total && counts != NULL; slot++) {
        out[slot] /= counts[slot] > 1 ? counts[slot] : 1;
    }
    basecast__release(&table->frame->host, counts);
    return block.status;
}

/* Each column is a series, which runs from its first number to its last, or to its last empty cell
 * if those are zeros. */
static basecast_status place_columns(basecast_table *table, double absent, basecast_error *error) {
    const int64_t count = table->options.value_count;
    const int64_t length = table->grid_offsets[1];
    int64_t *offsets = BC_ARRAY(&table->frame->arena, int64_t, 2 * count + 1);
    bc_anchor *anchors = BC_ARRAY(&table->frame->arena, bc_anchor, count);
    if (offsets == NULL || anchors == NULL) {
        return BC_NO_MEMORY(error);
    }
    int64_t *indices = offsets + count + 1;
    offsets[0] = 0;
    for (int64_t series = 0; series < count; series++) {
        double *own = table->owned_values + offsets[series];
        const bc_frame_column *column = table->value_columns[series];
        BC_TRY(basecast__values_spread(table, column, NAN, own, error));
        int64_t first = 0;
        int64_t end = length;
        for (; first < end && isnan(own[first]); first++) {
        }
        for (; end > first && isnan(own[end - 1]); end--) {
        }
        BC_TRY(absent == 0 ? basecast__values_spread(table, column, 0, own, error) : BASECAST_OK);
        for (int64_t point = first; point < length && absent == 0; point++) {
            if (bc_is_empty_cell(&own[point])) {
                own[point] = 0;
                end = bc_max(end, point + 1);
            }
        }
        memmove(own, own + first, (size_t)(end - first) * sizeof *own);
        offsets[series + 1] = offsets[series] + end - first;
        indices[series] = series;
        anchors[series] = table->anchors[0];
        anchors[series].start = (int64_t)((uint64_t)anchors[series].start +
                                          (uint64_t)first * (uint64_t)table->calendar.step);
        if (anchors[series].offsets != NULL) {
            anchors[series].offsets += first;
            anchors[series].offset_count -= (int32_t)first;
        }
    }
    table->anchors = anchors;
    table->info.series_count = count;
    table->info.offsets = offsets;
    table->info.first_rows = indices;
    return BASECAST_OK;
}

/* Moves sorted values that the frame owns apart, to make room for the absent times. The column then
 * reads them through the slots, as if the panel were its dictionary. */
static basecast_status spread_in_place(basecast_table *table, bc_frame_column *column,
                                       double absent, basecast_error *error) {
    const int64_t total = table->grid_offsets[table->grid_series];
    const int64_t rows = table->frame->row_count;
    basecast__release(&table->frame->host, table->owned_values);
    table->owned_values = NULL;
    bc_chunk *panel = BC_ARRAY(&table->frame->arena, bc_chunk, 1);
    if (panel == NULL ||
        !basecast__resize(&table->frame->host, &column->owned, rows, total, sizeof(double))) {
        return BC_NO_MEMORY(error);
    }
    double *values = column->owned;

    for (int64_t slot = total - 1, row = rows - 1; slot > row; slot--) {
        values[slot] = table->slots[row] == slot ? values[row--] : absent;
    }
    *panel =
        (bc_chunk){column->type, .length = total, .stride = sizeof *values, .data = column->owned};
    *column->chunks = (bc_chunk){{BC_TYPE_SIGNED, 4, 0},
                                 .length = rows,
                                 .stride = 4,
                                 .data = (const char *)table->slots,
                                 .dictionary = panel};
    table->info.values = values;
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status basecast__values_place(basecast_table *table,
                                                             basecast_error *error) {
    basecast_table_info *info = &table->info;
    const int64_t count = table->options.value_count;
    info->series_count = table->grid_series;
    info->offsets = table->grid_offsets;
    info->first_rows = table->ids.first_rows;
    const double absent = table->options.absent == BASECAST_ABSENT_ZERO ? 0 : NAN;
    bc_frame_column *column = table->value_columns[0];
    info->values =
        count == 1 && table->frame->row_count > 0 ? values_in_place(table, column) : NULL;
    if (info->values != NULL && table->slots == NULL) {
        return BASECAST_OK;
    }
    if (info->values != NULL && table->is_sorted && column->owned != NULL) {
        return spread_in_place(table, column, absent, error);
    }
    const int64_t total = bc_times(table->grid_offsets[table->grid_series], count);
    if (bc_times(info->absent_count, count) > INT32_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "the absent times are over the limit");
    }
    if (!basecast__resize(&table->frame->host, &table->owned_values, 0, total, sizeof(double))) {
        return BC_NO_MEMORY(error);
    }
    info->values = table->owned_values;
    return count > 1 ? place_columns(table, absent, error)
                     : basecast__values_spread(table, column, absent, table->owned_values, error);
}
