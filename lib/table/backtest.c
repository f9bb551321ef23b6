#include "table/backtest.h"

#include "base/abi.h"
#include "base/limits.h"
#include "base/traps.h"
#include "metrics/metric.h"

#include <stdarg.h>
#include <stdio.h>

const bc_backtest_words *basecast__backtest_words(const basecast_backtest *backtest) {
    static const bc_backtest_words words[] = {
        [BASECAST_WORDING_C] = {"`models`", "`cutoff`", "`lead`", "BASECAST_LEADS_FROM_ZERO",
                                "`level`"},
        [BASECAST_WORDING_FLAGS] = {"--forecast", "--cutoff", "--lead", "--lead-from 0", "--level"},
        [BASECAST_WORDING_KEYWORDS] = {"forecast_col", "cutoff_col", "lead_col", "lead_from=0",
                                       "level"},
    };
    return &words[backtest->history->options.wording];
}

void basecast__backtest_note(basecast_backtest *backtest, const char *format, ...) {
    const size_t used = strlen(backtest->notes);
    va_list arguments;
    va_start(arguments, format);
    const int length =
        vsnprintf(backtest->notes + used, sizeof backtest->notes - used, format, arguments);
    va_end(arguments);
    if (used + (size_t)length >= sizeof backtest->notes) {
        backtest->notes[used] = '\0';
    }
}

static bc_phrase time_at(const basecast_backtest *backtest, int64_t series, int64_t point) {
    bc_phrase time;
    basecast_table_time_text(backtest->history, series, point, time.text, sizeof time.text);
    return time;
}

bc_phrase basecast__backtest_place(const basecast_backtest *backtest, int64_t series,
                                   int64_t point) {
    return basecast__phrase("\"%.48s\" at %s",
                            basecast_table_series_name(backtest->history, series),
                            time_at(backtest, series, point).text);
}

basecast_status basecast__backtest_read(const basecast_backtest *backtest,
                                        const basecast_frame *frame, const bc_frame_column *column,
                                        int64_t first, double block[BC_ROW_BLOCK],
                                        basecast_error *error) {
    const basecast_table reader = {.frame = (basecast_frame *)frame,
                                   .options = backtest->history->options,
                                   .marks = backtest->history->marks};
    return basecast__values_read(&reader, column, first,
                                 bc_min(BC_ROW_BLOCK, frame->row_count - first), block, error);
}

static basecast_status check_backtest_options(const basecast_backtest_options *options,
                                              basecast_error *error) {
    if (options->model_count < 0 || (options->model_count > 0 && options->models == NULL) ||
        options->id_count < 0 || (options->id_count > 0 && options->ids == NULL)) {
        return BC_INVALID(error, "a backtest needs a list for each count");
    }
    if ((uint64_t)options->leads > BASECAST_LEADS_FROM_ONE) {
        return BC_INVALID(error, "leads is not one of BASECAST_LEADS_*");
    }
    if (options->horizon < 0 || options->step < 0 || options->gap < 0 || options->min_lead < 0 ||
        options->max_lead < 0) {
        return BC_INVALID(error, "a horizon, step, gap or lead cannot be negative");
    }
    if (options->gap > BC_MAX_HORIZON || options->horizon > BC_MAX_HORIZON - options->gap ||
        options->max_lead > BC_MAX_HORIZON || options->step > BC_MAX_POINTS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "the step is too large, or gap + horizon is past the limit of %d",
                       BC_MAX_HORIZON);
    }
    return options->level != 0 ? basecast__check_level(options->level, error) : BASECAST_OK;
}

/* Destroy `*backtest` in any case. */
static basecast_status open_backtest(const basecast_table *history,
                                     const basecast_backtest_options *options,
                                     basecast_backtest **backtest, basecast_error *error) {
    BC_NEED(history, error);
    const basecast_host *host = &history->frame->host;
    basecast_backtest *made = basecast__allocate(host, 1, sizeof *made);
    if (made == NULL) {
        return BC_NO_MEMORY(error);
    }
    *made = (basecast_backtest){history, basecast__arena_open(host, NULL, 0),
                                .info = {.notes = made->notes, .min_lead = INT64_MAX}};
    *backtest = made;
    BC_TRY(basecast__struct_read(options, &made->options, sizeof made->options, "options", error));
    return check_backtest_options(&made->options, error);
}

static basecast_status find_levels(basecast_backtest *backtest, basecast_error *error) {
    basecast_backtest_info *info = &backtest->info;
    const basecast_model *model = backtest->models;
    while (model->probability_count == 0 && model < backtest->models + info->model_count - 1) {
        model++;
    }
    double *levels = BC_ARRAY(&backtest->arena, double, model->probability_count + 1);
    if (levels == NULL) {
        return BC_NO_MEMORY(error);
    }
    for (int64_t low = model->probability_count - 1; low >= 0; low--) {
        for (int64_t high = low + 1; high < model->probability_count; high++) {
            const double *both = model->probabilities;
            const double level = round((both[high] - both[low]) * 1e9) / 1e7;
            if (fabs(both[low] + both[high] - 1) < 1e-9 && level >= 1 && level < 100) {
                levels[info->level_count++] = level;
            }
        }
    }
    info->levels = levels;
    return BASECAST_OK;
}

static void note_coverage(basecast_backtest *backtest) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    int64_t ends[2][3] = {{INT64_MAX},
                          {INT64_MIN}}; /* the earliest and latest: time, series, point */
    for (int64_t series = 0; series < panel->series_count; series++) {
        const int64_t *own = info->origin_offsets + series;
        for (int side = 0; side < 2 && own[0] < own[1]; side++) {
            const int64_t point = info->origins[own[side] - side] - 1;
            const int64_t time = (int64_t)((uint64_t)panel->starts[series] + (uint64_t)point);
            if (side == 0 ? time < ends[0][0] : time > ends[1][0]) {
                memcpy(ends[side], (int64_t[]){time, series, point}, sizeof ends[side]);
            }
        }
    }
    basecast__backtest_note(backtest,
                            "scoring %" PRId64 " forecast%s for %" PRId64 " of %" PRId64
                            " series, from the cutoffs %s to %s\n",
                            info->scored_count, info->scored_count == 1 ? "" : "s",
                            info->series_count, panel->series_count,
                            time_at(backtest, ends[0][1], ends[0][2]).text,
                            time_at(backtest, ends[1][1], ends[1][2]).text);
}

static basecast_status finish_backtest(basecast_backtest *backtest, basecast_error *error) {
    static const char *const combined[] = {"they count once", "each forecast is their sum",
                                           "each forecast is their mean", "the last counts"};
    basecast_backtest_info *info = &backtest->info;
    for (int64_t series = 0; series < backtest->history->info.series_count; series++) {
        info->series_count += info->origin_offsets[series + 1] > info->origin_offsets[series];
    }
    if (info->scored_count == 0 && !backtest->options.is_part) {
        return BC_FAIL(error, BASECAST_EMPTY, "there is no forecast to score%s",
                       info->no_actual_count > 0
                           ? ": the history has no value at their times; add the actuals to it"
                       : info->too_early_count > 0 ? ": the history starts after their cutoffs"
                                                   : "");
    }
    if (info->too_early_count > 0) {
        basecast__backtest_note(backtest,
                                "left out %" PRId64
                                " of the forecasts, made before their series had "
                                "a value for a baseline to start from\n",
                                info->too_early_count);
    }
    if (info->repeat_count > 0) {
        basecast__backtest_note(backtest,
                                "%" PRId64
                                " of the backtest's rows had the series, cutoff and time "
                                "of an earlier one; %s\n",
                                info->repeat_count, combined[backtest->history->options.repeats]);
    }
    if (info->scored_count > 0) {
        note_coverage(backtest);
    }
    return find_levels(backtest, error);
}

static basecast_status read_backtest_rows(basecast_backtest *backtest, basecast_frame *frame,
                                          const bc_backtest_columns *columns,
                                          bc_backtest_rows *rows, basecast_error *error) {
    BC_TRY(basecast__backtest_match_series(backtest, frame, columns, rows, error));
    BC_TRY(basecast__backtest_match_rows(backtest, frame, columns, rows, error));
    return basecast__backtest_fill_cells(backtest, frame, columns, rows, error);
}

static basecast_status read_frame(basecast_backtest *backtest, basecast_frame *frame,
                                  basecast_error *error) {
    BC_NEED(frame, error);
    const basecast_table_info *panel = &backtest->history->info;
    if (bc_max(frame->row_count, panel->offsets[panel->series_count]) > INT32_MAX) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "a backtest and its history each hold at most %d rows", INT32_MAX);
    }
    const char *given = frame->options.notes;
    if (*given != '\0') {
        basecast__backtest_note(backtest, "%s%s", given,
                                given[strlen(given) - 1] == '\n' ? "" : "\n");
    }
    bc_backtest_columns columns = {0};
    BC_TRY(basecast__backtest_find_keys(backtest, frame, &columns, error));
    BC_TRY(basecast__backtest_find_models(backtest, frame, &columns, error));
    bc_backtest_rows rows = {.count = frame->row_count};
    const basecast_status status = read_backtest_rows(backtest, frame, &columns, &rows, error);
    basecast__release(&frame->host, rows.series);
    basecast__release(&frame->host, rows.leads);
    basecast__release(&frame->host, rows.places);
    BC_TRY(status);
    basecast__backtest_note_totals(backtest);
    BC_TRY(basecast__backtest_score_absent(backtest, columns.cutoff != NULL, error));
    BC_TRY(basecast__backtest_check_zeros(backtest, error));
    return basecast__backtest_check_quantiles(backtest, &columns, error);
}

static basecast_status read_beside(basecast_backtest *backtest, basecast_error *error) {
    const basecast_table *history = backtest->history;
    if (backtest->options.model_count == 0 || history->options.value_count > 1) {
        return BC_INVALID(error, "forecasts beside the actuals need one column of values, and %s",
                          basecast__backtest_words(backtest)->models);
    }
    bc_backtest_columns columns = {.actual = history->value_columns[0]};
    BC_TRY(basecast__backtest_find_models(backtest, history->frame, &columns, error));
    BC_TRY(basecast__backtest_fill_beside(backtest, &columns, error));
    return basecast__backtest_check_quantiles(backtest, &columns, error);
}

static basecast_status hand_over(basecast_backtest **backtest, basecast_status status,
                                 basecast_error *error) {
    status = status == BASECAST_OK ? finish_backtest(*backtest, error) : status;
    if (status != BASECAST_OK) {
        basecast_backtest_destroy(*backtest);
        *backtest = NULL;
    }
    return status;
}

basecast_status basecast_backtest_create(const basecast_table *history, basecast_frame *frame,
                                         const basecast_backtest_options *options,
                                         basecast_backtest **backtest, basecast_error *error) {
    BC_HOLD_TRAPS;
    if (backtest == NULL) {
        basecast_frame_destroy(frame);
        return BC_INVALID(error, "backtest is NULL");
    }
    *backtest = NULL;
    basecast_status status = open_backtest(history, options, backtest, error);
    status = status == BASECAST_OK ? read_frame(*backtest, frame, error) : status;
    basecast_frame_destroy(frame);
    return hand_over(backtest, status, error);
}

basecast_status basecast_backtest_from_columns(const basecast_table *history,
                                               const basecast_backtest_options *options,
                                               basecast_backtest **backtest,
                                               basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(backtest, error);
    *backtest = NULL;
    const basecast_status status = open_backtest(history, options, backtest, error);
    return hand_over(backtest, status == BASECAST_OK ? read_beside(*backtest, error) : status,
                     error);
}

void basecast_backtest_destroy(basecast_backtest *backtest) {
    if (backtest != NULL) {
        const basecast_host *host = backtest->arena.host;
        basecast__arena_close(&backtest->arena);
        basecast__release(host, (void *)backtest->listed);
        basecast__release(host, backtest);
    }
}

basecast_status basecast_backtest_describe(const basecast_backtest *backtest,
                                           basecast_backtest_info *info, basecast_error *error) {
    BC_NEED(backtest, error);
    BC_NEED(info, error);
    return basecast__struct_write(info, &backtest->info, sizeof backtest->info, "info", error);
}
