/* From a backtest's rows to its origins, and to its forecasts as [origin][step]. */
#include "table/backtest.h"
#include "table/backtest_names.h"
#include "table/wording.h"

/* Every origin takes room for the whole horizon, so a few far leads could take far more memory
 * than the rows do. A backtest may have this many numbers, or else this many cells for each row. */
enum { MAX_BACKTEST_NUMBERS = 1 << 24, MAX_CELLS_PER_ROW = 64 };

static basecast_status lay_out_model(basecast_backtest *backtest, const bc_model_columns *columns,
                                     int64_t cell_count, basecast_model *model,
                                     basecast_error *error) {
    const int64_t count = cell_count * (1 + columns->probability_count);
    const size_t length = bc_cell_length(columns->name);
    static const char own[] = " (yours)";
    char *name = BC_ARRAY(&backtest->arena, char, (int64_t)(length + sizeof own));
    double *cells = BC_ARRAY(&backtest->arena, double, count + 1);
    if (name == NULL || cells == NULL) {
        return BC_NO_MEMORY(error);
    }
    memcpy(name, columns->name.at, length);
    name[length] = '\0';
    /* A planner's own column `naive` must not clash with the baseline. */
    for (int64_t i = 0; basecast_catalog(i, NULL) != NULL; i++) {
        if (strcmp(basecast_catalog(i, NULL), name) == 0) {
            memcpy(name + length, own, sizeof own);
        }
    }
    for (int64_t i = 0; i < count; i++) {
        cells[i] = NAN;
    }
    const bool has_quantiles = columns->probability_count > 0;
    *model = (basecast_model){.size = sizeof *model,
                              .flags = BASECAST_MODEL_THREAD_SAFE,
                              .name = name,
                              .forecasts = cells,
                              .forecast_offsets = backtest->forecast_offsets,
                              .forecast_count = cell_count,
                              .quantiles = has_quantiles ? cells + cell_count : NULL,
                              .probabilities = has_quantiles ? columns->probabilities : NULL,
                              .probability_count = columns->probability_count};
    return BASECAST_OK;
}

basecast_status basecast__backtest_lay_out(basecast_backtest *backtest,
                                           const bc_backtest_columns *columns,
                                           const int64_t *origin_offsets, int64_t row_count,
                                           basecast_error *error) {
    basecast_backtest_info *info = &backtest->info;
    bc_arena *arena = &backtest->arena;
    const int64_t series_count = backtest->history->info.series_count;
    const int64_t origin_count = origin_offsets[series_count];
    const int64_t cell_count = bc_times(origin_count, info->horizon);
    if (bc_times(cell_count, columns->forecast_count) > MAX_BACKTEST_NUMBERS &&
        cell_count > bc_min(MAX_CELLS_PER_ROW * row_count, INT32_MAX)) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "the backtest's %" PRId64 " rows spread over %" PRId64
                       " cutoffs and %" PRId64
                       " lead times, past the limit of %d pairs for each row or 2^31 in all; judge "
                       "the near and the far lead "
                       "times apart",
                       row_count, origin_count, info->horizon, MAX_CELLS_PER_ROW);
    }
    const basecast_model **models = BC_ARRAY(arena, const basecast_model *, columns->model_count);
    uint8_t *is_scored = BC_ARRAY(arena, uint8_t, cell_count + 1);
    info->origins = BC_ARRAY(arena, int64_t, origin_count + 1);
    backtest->forecast_offsets = BC_ARRAY(arena, int64_t, series_count + 1);
    backtest->models = BC_ARRAY(arena, basecast_model, 2 * columns->model_count);
    if (models == NULL || is_scored == NULL || info->origins == NULL ||
        backtest->forecast_offsets == NULL || backtest->models == NULL) {
        return BC_NO_MEMORY(error);
    }
    backtest->batch = backtest->models + columns->model_count;
    info->origin_offsets = origin_offsets;
    info->is_scored = memset(is_scored, 0, (size_t)cell_count);
    info->models = models;
    info->model_count = columns->model_count;
    for (int64_t series = 0; series <= series_count; series++) {
        backtest->forecast_offsets[series] = origin_offsets[series] * info->horizon;
    }
    for (int64_t m = 0; m < columns->model_count; m++) {
        models[m] = &backtest->models[m];
        BC_TRY(
            lay_out_model(backtest, &columns->models[m], cell_count, &backtest->models[m], error));
    }
    return BASECAST_OK;
}

typedef struct cell_filler {
    basecast_backtest *backtest;
    const basecast_frame *frame;
    bc_backtest_rows *rows;
    int32_t *counts; /* [cell]: the numbers that a mean has taken so far; else NULL */
    const bc_frame_column *stacked; /* says which model or quantile a row is; or NULL */
    basecast_error *error;
} cell_filler;

/* Lists the origins, and turns each row's place into its cell. `numbers` has an item for each point
 * of the history: 0, or the number from 1 of the origin that follows it. */
static basecast_status list_origins(cell_filler *filler, const bc_backtest_columns *columns,
                                    int32_t *numbers) {
    basecast_backtest *backtest = filler->backtest;
    basecast_backtest_info *info = &backtest->info;
    const int64_t series_count = backtest->history->info.series_count;
    const int64_t *offsets = backtest->history->info.offsets;
    const bc_backtest_rows rows = *filler->rows;
    int64_t *origin_offsets = BC_ARRAY(&backtest->arena, int64_t, series_count + 1);
    if (origin_offsets == NULL) {
        return BC_NO_MEMORY(filler->error);
    }
    memset(numbers, 0, (size_t)offsets[series_count] * sizeof *numbers);
    for (int64_t row = 0; row < rows.count; row++) {
        if (rows.places[row] >= 0) {
            numbers[rows.places[row]] = 1;
        }
    }
    int32_t count = 0;
    origin_offsets[0] = 0;
    for (int64_t series = 0, at = 0; series < series_count; series++) {
        for (const int64_t end = offsets[series + 1]; at < end; at++) {
            count += numbers[at];
            numbers[at] *= count;
        }
        origin_offsets[series + 1] = count;
    }
    /* A cell that does not fit is never used, as basecast__backtest_lay_out() refuses so many. */
    for (int64_t row = 0, horizon = info->horizon, gap = info->gap; row < rows.count; row++) {
        if (rows.places[row] >= 0) {
            rows.places[row] =
                (int32_t)((numbers[rows.places[row]] - 1) * horizon + rows.leads[row] - 1 - gap);
        }
    }
    basecast__release(&filler->frame->host, rows.leads);
    filler->rows->leads = NULL;
    BC_TRY(
        basecast__backtest_lay_out(backtest, columns, origin_offsets, rows.count, filler->error));
    int64_t *origins = (int64_t *)info->origins;
    for (int64_t series = 0, origin = 0; series < series_count; series++) {
        const int32_t *own = numbers + offsets[series];
        for (int64_t seen = 1, end = origin_offsets[series + 1]; origin < end; seen++) {
            origins[origin] = seen;
            origin += own[seen - 1] != 0;
        }
    }
    return BASECAST_OK;
}

static void mark_scored(const bc_backtest_rows *rows, basecast_backtest_info *info) {
    uint8_t *is_scored = (uint8_t *)info->is_scored;
    int64_t kept = 0;
    int64_t repeats = 0;
    for (const int32_t *cell = rows->places, *end = cell + rows->count; cell < end; cell++) {
        if (*cell >= 0) {
            kept++;
            repeats += is_scored[*cell];
            is_scored[*cell] = 1;
        }
    }
    info->repeat_count = repeats;
    info->scored_count = kept - repeats;
}

static bc_phrase place_of_row(const cell_filler *filler, int64_t row) {
    const basecast_backtest_info *info = &filler->backtest->info;
    const int64_t cell = filler->rows->places[row];
    const int64_t origin = cell / info->horizon;
    return basecast__backtest_place(
        filler->backtest,
        basecast__series_at_slot(info->origin_offsets, filler->backtest->history->info.series_count,
                                 origin),
        info->origins[origin] + info->gap + cell % info->horizon);
}

/* Takes a number for a cell that has one, by the history's `repeats`. */
static basecast_status take_repeat(const cell_filler *filler, const bc_frame_column *column,
                                   int64_t row, double number, bool is_quantile, double *cell) {
    const basecast_table_options *options = &filler->backtest->history->options;
    const bc_frame_column *stacked = filler->stacked;
    if (stacked != NULL && number != *cell) {
        return BC_FAIL(filler->error, BASECAST_REPEATED_TIME,
                       "%s of the backtest has a second \"%.30s\" for %s; give each \"%.30s\" a "
                       "column of its own%s",
                       basecast__cite(filler->frame, row).text, column->name,
                       place_of_row(filler, row).text, stacked->name,
                       bc_lower_case(*stacked->name) == 'm' ? "" : ", named like p10");
    }
    if (options->repeats == BASECAST_REPEATS_ASK && number != *cell) {
        return BC_FAIL(filler->error, BASECAST_REPEATED_TIME,
                       "%s of the backtest has a second \"%.30s\" for %s from the same cutoff; "
                       "drop one, or give %s",
                       basecast__cite(filler->frame, row).text, column->name,
                       place_of_row(filler, row).text, basecast__wording(options)->repeats);
    }
    if (options->repeats == BASECAST_REPEATS_SUM && is_quantile) {
        return BC_FAIL(filler->error, BASECAST_REPEATED_TIME,
                       "%s of the backtest has a second \"%.30s\" for %s from the same cutoff, and "
                       "quantiles do not add up; drop that column",
                       basecast__cite(filler->frame, row).text, column->name,
                       place_of_row(filler, row).text);
    }
    *cell = options->repeats == BASECAST_REPEATS_SUM ? *cell + number
            : filler->counts != NULL
                ? *cell + (number - *cell) / ++filler->counts[filler->rows->places[row]]
                : number;
    return BASECAST_OK;
}

static basecast_status fill_model_column(const cell_filler *filler, const bc_frame_column *column,
                                         bool is_quantile, double *cells) {
    const int64_t row_count = filler->frame->row_count;
    double block[BC_ROW_BLOCK];
    for (int64_t row = 0; row < row_count; row++) {
        if (row % BC_ROW_BLOCK == 0) {
            BC_TRY(basecast__backtest_read(filler->backtest, filler->frame, column, row, block,
                                           filler->error));
        }
        const double number = block[row % BC_ROW_BLOCK];
        const int32_t cell = filler->rows->places[row];
        if (cell < 0 || isnan(number)) {
            continue;
        }
        if (isinf(number)) {
            return BC_FAIL(filler->error, BASECAST_INFINITE,
                           "%s of the backtest: \"%.40s\" is infinite for %s",
                           basecast__cite(filler->frame, row).text, column->name,
                           place_of_row(filler, row).text);
        }
        if (!isnan(cells[cell])) {
            BC_TRY(take_repeat(filler, column, row, number, is_quantile, &cells[cell]));
            continue;
        }
        cells[cell] = number;
        if (filler->counts != NULL) {
            filler->counts[cell] = 1;
        }
    }
    return BASECAST_OK;
}

/* Libraries keep actuals as floats of 32 bits, and exports round them to a few decimals. */
static bool is_same_actual(double one, double other) {
    const double apart = fabs(one - other);
    bool is_same = !(apart > 1e-6 * fabs(other) + 1e-12);
    for (int64_t scale = 100; !is_same && scale <= 1000000 && apart < 0.01 * fabs(other);
         scale *= 10) {
        const double unit = (double)scale;
        is_same = round(one * unit) / unit == other || round(other * unit) / unit == one;
    }
    return is_same;
}

static basecast_status refuse_actual(const cell_filler *filler, const bc_frame_column *column,
                                     int64_t cell, double given, double actual) {
    int64_t row = 0;
    while (filler->rows->places[row] != cell) {
        row++;
    }
    return BC_INVALID(
        filler->error, "%s of the backtest: \"%.30s\" is %.24s for %s, but the history has %.24s",
        basecast__cite(filler->frame, row).text, column->name, basecast__number_text(given).text,
        place_of_row(filler, row).text, basecast__number_text(actual).text);
}

/* Borrows the first model's cells, and leaves them blank again. */
static basecast_status check_actuals(const cell_filler *filler, const char *name) {
    bc_frame_column *column = NULL;
    BC_TRY(basecast__frame_column(filler->frame, name, &column, filler->error));
    const basecast_backtest_info *info = &filler->backtest->info;
    const basecast_table_info *panel = &filler->backtest->history->info;
    double *cells = bc_model_cells(info->models[0], 0);
    BC_TRY(fill_model_column(filler, column, false, cells));
    for (int64_t series = 0, origin = 0, cell = 0; series < panel->series_count; series++) {
        for (; origin < info->origin_offsets[series + 1]; origin++) {
            int64_t at = panel->offsets[series] + info->origins[origin] + info->gap;
            for (; cell < (origin + 1) * info->horizon; cell++, at++) {
                if (!isnan(cells[cell]) && !is_same_actual(cells[cell], panel->values[at])) {
                    return refuse_actual(filler, column, cell, cells[cell], panel->values[at]);
                }
                cells[cell] = NAN;
            }
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__backtest_fill_cells(basecast_backtest *backtest, basecast_frame *frame,
                                              const bc_backtest_columns *columns,
                                              bc_backtest_rows *rows, basecast_error *error) {
    const basecast_table *history = backtest->history;
    cell_filler filler = {backtest, frame, rows, .error = error};
    const bc_frame_column *model_names = basecast__column_like(frame, "model");
    filler.stacked = model_names != NULL && bc_is_text_type(model_names->type) ? model_names : NULL;
    for (int32_t i = 0; i < frame->names.count; i++) {
        if (bc_name_is_listed(bc_cell_of(frame->columns[i].name), BC_QUANTILE_NAMES) &&
            !basecast__backtest_is_key(columns, &frame->columns[i])) {
            filler.stacked = &frame->columns[i];
        }
    }
    const int64_t point_count = history->info.offsets[history->info.series_count];
    int32_t *numbers = basecast__allocate(&frame->host, point_count, sizeof *numbers);
    const basecast_status status =
        numbers != NULL ? list_origins(&filler, columns, numbers) : BC_NO_MEMORY(error);
    basecast__release(&frame->host, numbers);
    BC_TRY(status);
    mark_scored(rows, &backtest->info);
    const int64_t cell_count = backtest->models[0].forecast_count;
    if (history->options.repeats == BASECAST_REPEATS_MEAN) {
        filler.counts = BC_ARRAY(&frame->arena, int32_t, cell_count + 1);
        BC_TRY(filler.counts != NULL ? BASECAST_OK : BC_NO_MEMORY(error));
    }
    BC_TRY(columns->actual != NULL ? check_actuals(&filler, columns->actual->name) : BASECAST_OK);
    for (int64_t m = 0; m < columns->model_count; m++) {
        const bc_model_columns *model = &columns->models[m];
        for (int64_t i = 0; i <= model->probability_count; i++) {
            BC_TRY(fill_model_column(&filler, model->columns[i], i > 0,
                                     bc_model_cells(&backtest->models[m], i)));
        }
    }
    return BASECAST_OK;
}
