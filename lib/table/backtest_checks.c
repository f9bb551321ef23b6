/* Forecasts that do not make sense as they are: totals of several steps, and quantiles that cross.
 */
#include "table/backtest.h"

void basecast__backtest_note_totals(basecast_backtest *backtest) {
    const basecast_backtest_info *info = &backtest->info;
    const basecast_table_info *panel = &backtest->history->info;
    const double *cells = backtest->models[0].forecasts;
    int64_t apart = INT64_MAX;
    double forecasts = 0;
    double actuals = 0;
    for (int64_t series = 0, run = 0; series < panel->series_count; series++) {
        for (int64_t before = -1; run < info->origin_offsets[series + 1] && apart > 1; run++) {
            for (int64_t step = 0; step < info->horizon; step++) {
                const int64_t point = info->origins[run] + info->gap + step;
                if (!isnan(cells[run * info->horizon + step])) {
                    forecasts += cells[run * info->horizon + step];
                    actuals += panel->values[panel->offsets[series] + point];
                    apart = before >= 0 && point > before ? bc_min(apart, point - before) : apart;
                    before = point;
                }
            }
        }
    }
    const double ratio = forecasts / actuals;
    if (apart > 1 && 2 * ratio > (double)apart + 1 && ratio < 2 * (double)apart) {
        basecast__backtest_note(backtest,
                                "the forecasts are %" PRId64 " steps apart and %.0f times the "
                                "actuals; if they are totals, sum the history likewise\n",
                                apart, ratio);
    }
}

basecast_status basecast__backtest_check_quantiles(basecast_backtest *backtest,
                                                   const bc_backtest_columns *columns,
                                                   basecast_error *error) {
    bool has_quantiles = false;
    bool is_noted = false;
    for (int64_t m = 0; m < columns->model_count; m++) {
        const basecast_model *model = &backtest->models[m];
        const bc_frame_column **named = columns->models[m].columns;
        has_quantiles |= model->probability_count > 0;
        for (int64_t i = 1; i < model->probability_count; i++) {
            const double *lower = bc_model_cells(model, i);
            const double *upper = bc_model_cells(model, i + 1);
            int64_t crossed = 0;
            int64_t ordered = 0;
            for (int64_t cell = 0; cell < model->forecast_count; cell++) {
                crossed += lower[cell] > upper[cell];
                ordered += lower[cell] < upper[cell];
            }
            if (crossed > ordered) {
                return BC_INVALID(error,
                                  "\"%.60s\" is above \"%.60s\" in most rows; are they exchanged?",
                                  named[i]->name, named[i + 1]->name);
            }
            if (crossed > 0 && !is_noted) {
                is_noted = true;
                basecast__backtest_note(backtest,
                                        "\"%.60s\" is above \"%.60s\" in %" PRId64 " of the rows\n",
                                        named[i]->name, named[i + 1]->name, crossed);
            }
        }
    }
    if (has_quantiles) {
        basecast__backtest_note(backtest, "a verdict judges the point forecasts or, with the loss "
                                          "pinball, the quantiles\n");
    }
    return BASECAST_OK;
}
