/* Forecasts that stand in columns beside the actuals, one for each time. Each series' span runs
 * from the first forecast of any model to the last. */
#include "table/backtest.h"
#include "table/backtest_names.h"

typedef struct column_spans {
    basecast_backtest *backtest;
    int64_t *firsts, *ends; /* [series]: the span, as points */
    double *numbers;        /* one column, on the history's points */
    int64_t step;
    basecast_error *error;
} column_spans;

static basecast_status spread_column(const column_spans *spans, const bc_frame_column *column) {
    return basecast__values_spread(spans->backtest->history, column, NAN, spans->numbers,
                                   spans->error);
}

static void widen_spans(const column_spans *spans) {
    const basecast_table_info *panel = &spans->backtest->history->info;
    for (int64_t series = 0; series < panel->series_count; series++) {
        const double *numbers = spans->numbers + panel->offsets[series];
        int64_t end = panel->offsets[series + 1] - panel->offsets[series];
        int64_t first = 0;
        while (end > spans->ends[series] && isnan(numbers[end - 1])) {
            end--;
        }
        while (first < bc_min(spans->firsts[series], end) && isnan(numbers[first])) {
            first++;
        }
        spans->ends[series] = end;
        spans->firsts[series] = end > 0 ? first : spans->firsts[series];
    }
}

/* The point of a series' index-th run. Runs of whole days keep their local time when the clocks
 * change. */
static int64_t run_start(const column_spans *spans, int64_t series, int64_t index) {
    const basecast_table *history = spans->backtest->history;
    const int64_t first = spans->firsts[series];
    const int64_t start = first + index * spans->step;
    const int8_t *own = history->anchors[series].offsets;
    const int64_t ticks = history->calendar.step;
    if (own == NULL || !history->calendar.is_utc || BC_HOUR % ticks != 0 ||
        spans->step % (BC_DAY / ticks) != 0) {
        return start;
    }
    const int64_t change =
        (own[bc_min(start, spans->ends[series] - 1)] - own[first]) * BC_QUARTER_HOUR;
    return start - bc_max(bc_min(change, BC_HOUR), -BC_HOUR) / ticks;
}

/* Narrows the spans to the runs of forecasts that have a history and an actual, and counts them. */
static void count_runs(const column_spans *spans, int64_t *origin_offsets) {
    basecast_backtest_info *info = &spans->backtest->info;
    const basecast_table_info *panel = &spans->backtest->history->info;
    origin_offsets[0] = 0;
    for (int64_t series = 0; series < panel->series_count; series++) {
        const double *values = panel->values + panel->offsets[series];
        const int64_t earliest = bc_first_observed(panel, series) + 1 + info->gap;
        int64_t *first = &spans->firsts[series];
        int64_t *end = &spans->ends[series];
        for (; *end > *first && isnan(values[*end - 1]); --*end) {
            info->no_actual_count++;
        }
        for (; *first < *end && *first < earliest; *first = run_start(spans, series, 1)) {
            info->too_early_count += bc_min(info->horizon, *end - *first);
        }
        int64_t count = *first < *end ? (*end - *first - 1) / spans->step : 0;
        while (*first < *end && run_start(spans, series, count) < *end) {
            count++;
        }
        origin_offsets[series + 1] = origin_offsets[series] + count;
    }
}

/* Copies the column that was spread into its cells. The first column also marks what is scored. */
static basecast_status copy_runs(const column_spans *spans, const bc_frame_column *column,
                                 bool is_first, bool may_be_blank, double *cells) {
    basecast_backtest_info *info = &spans->backtest->info;
    const basecast_table_info *panel = &spans->backtest->history->info;
    for (int64_t series = 0; series < panel->series_count; series++) {
        const int64_t start = panel->offsets[series];
        const int64_t *runs = info->origin_offsets + series;
        int64_t next = spans->firsts[series];
        for (int64_t k = runs[0]; k < runs[1]; k++) {
            const int64_t first = next;
            next = run_start(spans, series, k + 1 - runs[0]);
            ((int64_t *)info->origins)[k] = first - info->gap;
            const int64_t end = bc_min(bc_min(first + info->horizon, next), spans->ends[series]);
            for (int64_t at = first; at < end; at++) {
                const int64_t cell = k * info->horizon + at - first;
                const bool has_actual = !isnan(panel->values[start + at]);
                cells[cell] = spans->numbers[start + at];
                ((uint8_t *)info->is_scored)[cell] = has_actual;
                info->scored_count += is_first && has_actual;
                if (isinf(cells[cell])) {
                    return BC_FAIL(spans->error, BASECAST_INFINITE, "\"%.60s\" is infinite for %s",
                                   column->name,
                                   basecast__backtest_place(spans->backtest, series, at).text);
                }
                if (isnan(cells[cell]) && has_actual && !may_be_blank) {
                    return BC_INVALID(spans->error,
                                      "\"%.60s\" has no forecast for %s, inside the span of the "
                                      "forecasts; fill it in",
                                      column->name,
                                      basecast__backtest_place(spans->backtest, series, at).text);
                }
            }
        }
    }
    return BASECAST_OK;
}

static basecast_status fill_spans(column_spans *spans, const bc_backtest_columns *columns,
                                  int64_t *origin_offsets) {
    basecast_backtest *backtest = spans->backtest;
    const basecast_backtest_options *options = &backtest->options;
    const basecast_table_info *panel = &backtest->history->info;
    for (int64_t series = 0; series < panel->series_count; series++) {
        spans->firsts[series] = INT64_MAX;
        spans->ends[series] = 0;
    }
    for (int64_t m = 0; m < columns->model_count; m++) {
        BC_TRY(spread_column(spans, columns->models[m].points));
        widen_spans(spans);
    }
    count_runs(spans, origin_offsets);
    BC_TRY(basecast__backtest_lay_out(backtest, columns, origin_offsets,
                                      panel->offsets[panel->series_count], spans->error));
    const bool has_plan = options->horizon != 0 || options->step != 0 || options->gap != 0;
    if (!has_plan && !options->is_part && panel->series_count == 1 &&
        backtest->info.too_early_count > 0) {
        return BC_INVALID(spans->error, "the forecasts start with the values, so the baselines "
                                        "have no history to start from; add "
                                        "the earlier values, with the forecast left empty");
    }
    for (int64_t m = 0; m < columns->model_count; m++) {
        const bc_model_columns *model = &columns->models[m];
        for (int64_t i = 0; i <= model->probability_count; i++) {
            /* A lone model's points are still there. */
            BC_TRY(i > 0 || columns->model_count > 1 ? spread_column(spans, model->columns[i])
                                                     : BASECAST_OK);
            BC_TRY(copy_runs(spans, model->columns[i], m == 0 && i == 0, has_plan || i > 0,
                             bc_model_cells(&backtest->models[m], i)));
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__backtest_fill_beside(basecast_backtest *backtest,
                                               const bc_backtest_columns *columns,
                                               basecast_error *error) {
    const basecast_backtest_options *options = &backtest->options;
    const basecast_table_info *panel = &backtest->history->info;
    basecast_backtest_info *info = &backtest->info;
    info->horizon = bc_max(options->horizon, 1);
    info->gap = options->gap;
    info->min_lead = info->gap + 1;
    info->max_lead = backtest->furthest_lead = info->gap + info->horizon;
    column_spans spans = {backtest, .step = options->step > 0 ? options->step : info->horizon,
                          .error = error};
    if (spans.step < info->horizon) {
        return BC_INVALID(error,
                          "a column has one forecast for each time, so its step cannot be less "
                          "than its horizon; if each was made %" PRId64
                          " steps ahead, give a gap of %" PRId64 " and no horizon",
                          info->max_lead, info->max_lead - 1);
    }
    if (info->horizon > 1 && options->step == 0) {
        basecast__backtest_note(backtest,
                                "the forecasts are taken as runs of %" PRId64
                                " from one cutoff each; if each was made %" PRId64
                                " steps ahead, give a gap of %" PRId64 " and no horizon\n",
                                info->horizon, info->max_lead, info->max_lead - 1);
    }
    const basecast_host *host = backtest->arena.host;
    int64_t *origin_offsets = BC_ARRAY(&backtest->arena, int64_t, panel->series_count + 1);
    spans.firsts = BC_ARRAY(&backtest->arena, int64_t, 2 * panel->series_count + 1);
    spans.numbers = basecast__allocate(host, panel->offsets[panel->series_count], sizeof(double));
    basecast_status status = BASECAST_OK;
    if (origin_offsets == NULL || spans.firsts == NULL || spans.numbers == NULL) {
        status = BC_NO_MEMORY(error);
    } else {
        spans.ends = spans.firsts + panel->series_count;
        status = fill_spans(&spans, columns, origin_offsets);
    }
    basecast__release(host, spans.numbers);
    if (info->no_actual_count > 0) {
        basecast__backtest_note(backtest,
                                "left out %" PRId64 " of the forecasts, past the last actual\n",
                                info->no_actual_count);
    }
    return status;
}
