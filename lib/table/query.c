/* What a host asks of a finished table: its names, its times, and the frame's other columns. */
#include "base/abi.h"
#include "base/traps.h"
#include "table/table.h"

basecast_status basecast_table_describe(const basecast_table *table, basecast_table_info *info,
                                        basecast_error *error) {
    BC_NEED(table, error);
    BC_NEED(info, error);
    return basecast__struct_write(info, &table->info, sizeof table->info, "info", error);
}

const char *basecast_table_series_name(const basecast_table *table, int64_t series) {
    if (table == NULL || series < 0) {
        return NULL;
    }
    if (table->id_columns != NULL) {
        return series < table->ids.keys.count ? table->names + table->ids.keys.starts[series]
                                              : NULL;
    }
    return series < table->options.value_count ? table->value_columns[series]->name : NULL;
}

const char *basecast_table_column_name(const basecast_table *table, int64_t index) {
    return table != NULL && index >= 0 && index < table->frame->names.count
               ? table->frame->columns[index].name
               : NULL;
}

const char *basecast_table_id_name(const basecast_table *table, int64_t index) {
    return table != NULL && index >= 0 && index < table->options.id_count
               ? table->id_columns[index]->name
               : NULL;
}

static bool tick_at_point(const basecast_table *table, int64_t series, int64_t point,
                          int64_t *tick) {
    const uint64_t step = (uint64_t)table->calendar.step;
    const uint64_t size = point < 0 ? 0 - (uint64_t)point : (uint64_t)point;
    const int64_t start = table->anchors[series].start;
    uint64_t apart = 0;
    return !__builtin_mul_overflow(size, step, &apart) &&
           !(point < 0 ? __builtin_sub_overflow(start, apart, tick)
                       : __builtin_add_overflow(start, apart, tick));
}

/* In the unit of the info's `time_format`. */
static bool time_at_point(const basecast_table *table, int64_t series, int64_t point,
                          int64_t *time) {
    const bc_calendar *calendar = &table->calendar;
    int64_t tick = 0;
    if (!tick_at_point(table, series, point, &tick) ||
        !basecast__time_of(calendar, &table->anchors[series], tick, time)) {
        return false;
    }
    const bc_type type = table->time_type;
    if (calendar->evidence.notation.packing != BC_PACKED_NOT) {
        return basecast__pack(*time, (bc_packing)calendar->evidence.notation.packing, time);
    }
    if (calendar->unit <= BC_IN_INTEGERS || type.kind < BC_TYPE_DATE ||
        type.kind > BC_TYPE_DURATION || type.detail == 1000) {
        return true;
    }
    if (type.detail == 1) {
        return !__builtin_mul_overflow(*time, 1000, time);
    }
    *time = bc_floor_divide(*time, type.detail / 1000);
    return true;
}

static basecast_status refuse_far_time(const basecast_table *table, int64_t series,
                                       basecast_error *error) {
    return BC_FAIL(error, BASECAST_OUT_OF_RANGE, "a time of \"%.60s\" does not fit in its type",
                   basecast_table_series_name(table, series));
}

basecast_status basecast_table_times(const basecast_table *table, const int64_t *series,
                                     const int64_t *points, int64_t count, int64_t *times,
                                     basecast_error *error) {
    BC_NEED(table, error);
    if (count < 0 || (count > 0 && (series == NULL || points == NULL || times == NULL))) {
        return BC_INVALID(error, "count is negative, or series, points or times is NULL");
    }
    for (int64_t i = 0; i < count; i++) {
        const int64_t index = series[i];
        if (index < 0 || index >= table->info.series_count) {
            return BC_INVALID(error, "the table has no series %" PRId64, index);
        }
        if (!time_at_point(table, index, points[i], &times[i])) {
            return refuse_far_time(table, index, error);
        }
    }
    return BASECAST_OK;
}

static basecast_status check_capacity(const basecast_table *table, const void *array,
                                      int64_t capacity, int64_t needed, basecast_error *error) {
    return capacity >= needed && (array != NULL || needed == 0)
               ? BASECAST_OK
               : BC_INVALID(error,
                            "the array needs room for %" PRId64 " items of %" PRId64 " series",
                            needed, table->info.series_count);
}

basecast_status basecast_table_future_times(const basecast_table *table, int64_t steps,
                                            int64_t *times, int64_t capacity,
                                            basecast_error *error) {
    BC_NEED(table, error);
    if (steps < 0) {
        return BC_INVALID(error, "steps must not be negative");
    }
    const basecast_table_info *info = &table->info;
    BC_TRY(check_capacity(table, times, capacity, bc_times(steps, info->series_count), error));
    for (int64_t series = 0; series < info->series_count && steps > 0; series++) {
        const int64_t *offsets = info->offsets + series;
        const bc_anchor *anchor = &table->anchors[series];
        int64_t *own = times + series * steps;
        if (series > 0 && offsets[1] - offsets[0] == offsets[0] - offsets[-1] &&
            anchor->start == anchor[-1].start && anchor->clock == anchor[-1].clock &&
            anchor->day == anchor[-1].day) {
            memcpy(own, own - steps, (size_t)steps * sizeof *own);
            continue;
        }
        for (int64_t step = 0; step < steps; step++) {
            if (!time_at_point(table, series, offsets[1] - offsets[0] + step, &own[step])) {
                return refuse_far_time(table, series, error);
            }
        }
    }
    return BASECAST_OK;
}

int64_t basecast_table_time_text(const basecast_table *table, int64_t series, int64_t point,
                                 char *text, int64_t capacity) {
    if (text == NULL || capacity < 1) {
        return 0;
    }
    *text = '\0';
    int64_t tick = 0;
    if (table == NULL || series < 0 || series >= table->info.series_count ||
        !tick_at_point(table, series, point, &tick)) {
        return 0;
    }
    const bc_phrase shown = basecast__tick_text(&table->calendar, &table->anchors[series], tick);
    const int64_t length = (int64_t)strlen(shown.text);
    if (length >= capacity) {
        return 0;
    }
    memcpy(text, shown.text, (size_t)length + 1);
    return length;
}

static basecast_status find_other_column(const basecast_table *table, const char *name,
                                         bc_frame_column **column, basecast_error *error) {
    if (table->options.value_count > 1) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED,
                       "each column is a series here, so none can describe the series");
    }
    return basecast__frame_column(table->frame, name, column, error);
}

basecast_status basecast_table_column(const basecast_table *table, const char *column,
                                      double *values, int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(table, error);
    bc_frame_column *found = NULL;
    BC_TRY(find_other_column(table, column, &found, error));
    BC_TRY(check_capacity(table, values, capacity, table->info.offsets[table->grid_series], error));
    return basecast__values_spread(table, found, NAN, values, error);
}

/* `guess` is the series of the row above. */
static int64_t series_of_table_row(const basecast_table *table, int64_t row, int64_t guess) {
    const int64_t slot = table->slots != NULL ? table->slots[row] : row;
    const int64_t *offsets = table->grid_offsets;
    return slot >= offsets[guess] && slot < offsets[guess + 1]
               ? guess
               : basecast__series_at_slot(offsets, table->grid_series, slot);
}

static basecast_status refuse_varying(const basecast_table *table, const char *column,
                                      int64_t series, int64_t row, basecast_error *error) {
    return BC_INVALID(error,
                      "\"%.60s\" must be the same in all the rows of a series, but changes "
                      "in %s of \"%.60s\"",
                      column, basecast__cite(table->frame, row).text,
                      basecast_table_series_name(table, series));
}

/* A running mean is exact for a column that does not vary. */
static basecast_status average_rows(const basecast_table *table, const bc_frame_column *column,
                                    double *means, int32_t *counts, basecast_error *error) {
    for (int64_t series = 0; series < table->grid_series; series++) {
        means[series] = NAN;
        counts[series] = 0;
    }
    double block[BC_ROW_BLOCK];
    for (int64_t row = 0, series = 0; row < table->info.row_count; row++) {
        if (row % BC_ROW_BLOCK == 0) {
            const int64_t count = bc_min(BC_ROW_BLOCK, table->info.row_count - row);
            BC_TRY(basecast__values_read(table, column, row, count, block, error));
        }
        const double value = block[row % BC_ROW_BLOCK];
        series = series_of_table_row(table, row, series);
        if (!isnan(value)) {
            double *mean = &means[series];
            const double change = isinf(*mean) ? value : value - *mean; /* inf - inf is NaN */
            *mean = ++counts[series] == 1 ? value : *mean + change / counts[series];
        }
    }
    return BASECAST_OK;
}

basecast_status basecast_table_attribute(const basecast_table *table, const char *column,
                                         double *values, int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(table, error);
    bc_frame_column *found = NULL;
    BC_TRY(find_other_column(table, column, &found, error));
    BC_TRY(check_capacity(table, values, capacity, table->grid_series, error));
    int32_t *counts =
        basecast__allocate(&table->frame->host, table->grid_series + 1, sizeof *counts);
    if (counts == NULL) {
        return BC_NO_MEMORY(error);
    }
    const basecast_status status = average_rows(table, found, values, counts, error);
    basecast__release(&table->frame->host, counts);
    return status;
}

static int32_t add_segment(basecast_segments *segments, const bc_frame_column *column,
                           int64_t row) {
    bc_phrase buffer;
    const bc_cell text = basecast__column_text(column, row, &buffer);
    return basecast__names_add(&segments->names, text.at != NULL ? text : bc_cell_of(""));
}

/* One of a series' ids, from its key, as the column itself may be spent. */
static bc_cell id_of_series(const basecast_table *table, int64_t series, int64_t index) {
    bc_cell id = bc_name_as_cell(&table->ids.keys, series);
    for (int64_t passed = 0; passed < index; id.at++) {
        passed += *id.at == BC_ID_SEPARATOR;
    }
    id.end = index + 1 < table->options.id_count
                 ? memchr(id.at, BC_ID_SEPARATOR, bc_cell_length(id))
                 : id.end;
    return id;
}

static basecast_status find_segments(const basecast_table *table, const char *name,
                                     basecast_segments *segments, basecast_error *error) {
    int64_t id = table->options.id_count - 1;
    while (id >= 0 && strcmp(name, table->id_columns[id]->name) != 0) {
        id--;
    }
    bc_frame_column *column = NULL;
    BC_TRY(id >= 0 ? BASECAST_OK : find_other_column(table, name, &column, error));
    for (int64_t series = 0; series < table->grid_series; series++) {
        segments->indices[series] =
            id >= 0 ? basecast__names_add(&segments->names, id_of_series(table, series, id))
            : table->info.row_count > 0
                ? add_segment(segments, column, table->info.first_rows[series])
                : basecast__names_add(&segments->names, bc_cell_of(""));
        if (segments->indices[series] < 0) {
            return BC_NO_MEMORY(error);
        }
    }
    for (int64_t row = 0, series = 0; row < table->info.row_count && id < 0; row++) {
        series = series_of_table_row(table, row, series);
        const int32_t segment = add_segment(segments, column, row);
        if (segment != segments->indices[series]) {
            return segment < 0 ? BC_NO_MEMORY(error)
                               : refuse_varying(table, name, series, row, error);
        }
    }
    return BASECAST_OK;
}

basecast_status basecast_table_segments(const basecast_table *table, const char *column,
                                        basecast_segments **segments, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(segments, error);
    *segments = NULL;
    BC_NEED(table, error);
    BC_NEED(column, error);
    const basecast_host *host = &table->frame->host;
    basecast_segments *made =
        basecast__allocate(host, (int64_t)sizeof *made + table->grid_series * 4, 1);
    if (made == NULL) {
        return BC_NO_MEMORY(error);
    }
    made->host = *host;
    made->names = (bc_name_set){.host = &made->host};
    const basecast_status status = find_segments(table, column, made, error);
    if (status != BASECAST_OK) {
        basecast_segments_destroy(made);
        return status;
    }
    *segments = made;
    return BASECAST_OK;
}

void basecast_segments_destroy(basecast_segments *segments) {
    if (segments != NULL) {
        const basecast_host host = segments->host;
        basecast__names_free(&segments->names);
        basecast__release(&host, segments);
    }
}

int64_t basecast_segments_count(const basecast_segments *segments) {
    return segments != NULL ? segments->names.count : 0;
}

const int32_t *basecast_segments_indices(const basecast_segments *segments) {
    return segments != NULL ? segments->indices : NULL;
}

const char *basecast_segments_name(const basecast_segments *segments, int64_t segment) {
    return segment >= 0 && segment < basecast_segments_count(segments)
               ? bc_name_in_set(&segments->names, segment)
               : NULL;
}
