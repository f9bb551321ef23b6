#include "data.h"

static bool has_forecast(const panel *data, int64_t slot) {
    for (int model = 0; model < data->model_count; model++) {
        if (!isnan(data->forecasts[model][slot])) {
            return true;
        }
    }
    return false;
}

/* Moves a test span's forecasts together. A missing actual needs none, as it is not scored. */
static bool pack_span(const panel *data, int64_t series, int64_t first, int64_t end) {
    for (int64_t slot = first; slot < end; slot++) {
        for (int model = 0; model < data->model_count; model++) {
            double *forecasts = data->forecasts[model];
            if (isnan(forecasts[slot]) && !isnan(data->values[slot])) {
                return FAIL("\"%s\" has no forecast for \"%s\" at %s, inside the test span",
                            model_name(data, model), series_name(data, series),
                            time_of(data, series, slot - data->offsets[series]).text);
            }
            forecasts[data->forecast_offsets[series] + slot - first] =
                isnan(forecasts[slot]) ? 0 : forecasts[slot];
        }
    }
    return true;
}

/* A series' test span runs from its first forecast to its last, and the series ends there. */
static bool find_test_spans(panel *data) {
    const int64_t count = data->series_count;
    const int64_t total = data->offsets[count];
    data->forecast_offsets = NEW(int64_t, count + 1);
    data->tests = NEW(int64_t, count);
    data->cut_values = NEW(double, total);
    int64_t *offsets = data->cut_offsets = NEW(int64_t, count + 1);
    for (int64_t series = 0; series < count; series++) {
        const int64_t start = data->offsets[series];
        int64_t first = start;
        int64_t end = data->offsets[series + 1];
        while (end > start && (!has_forecast(data, end - 1) || isnan(data->values[end - 1]))) {
            end--;
        }
        while (first < end && !has_forecast(data, first)) {
            first++;
        }
        if (!pack_span(data, series, first, end)) {
            return false;
        }
        data->tests[series] = end - first;
        data->forecast_offsets[series + 1] = data->forecast_offsets[series] + end - first;
        offsets[series + 1] = offsets[series] + end - start;
        memcpy(data->cut_values + offsets[series], data->values + start,
               (size_t)(end - start) * sizeof(double));
    }
    data->values = data->cut_values;
    data->offsets = offsets;
    if (count == 1 && data->tests[0] > 0 && data->tests[0] == offsets[1]) {
        return FAIL("every row has a forecast, so the baselines have no history to start from; add "
                    "the earlier values, with the forecast left empty");
    }
    if (offsets[count] == 0) {
        return FAIL("no row has both a value and a forecast in \"%s\"", model_name(data, 0));
    }
    if (offsets[count] < total) {
        note("left out %" PRId64 " point%s after the last that has both a value and a forecast",
             total - offsets[count], plural(total - offsets[count]));
    }
    return true;
}

bool panel_read(FILE *file, const basecast_csv_options *options, panel *data) {
    *data = (panel){.info.size = sizeof data->info};
    basecast_error error;
    if (basecast_csv_read(file, options, &data->table, &error) != BASECAST_OK ||
        basecast_table_describe(data->table, &data->info, &error) != BASECAST_OK) {
        return FAIL("%s", error.message);
    }
    for (const char *line = data->info.notes; *line != '\0'; line = strchr(line, '\n') + 1) {
        note("%.*s", (int)strcspn(line, "\n"), line);
    }
    data->series_count = data->info.series_count;
    data->values = data->info.values;
    data->offsets = data->info.offsets;
    data->model_count = (int)options->number_count;
    data->forecasts = NEW(double *, data->model_count);
    const int64_t total = data->offsets[data->series_count];
    for (int model = 0; model < data->model_count; model++) {
        data->forecasts[model] = NEW(double, total);
        if (basecast_table_column(data->table, model_name(data, model), data->forecasts[model],
                                  total, &error) != BASECAST_OK) {
            return FAIL("%s", error.message);
        }
    }
    return data->model_count == 0 || find_test_spans(data);
}

void panel_free(panel *data) {
    for (int model = 0; model < data->model_count; model++) {
        free(data->forecasts[model]);
    }
    free(data->forecasts);
    free(data->forecast_offsets);
    free(data->tests);
    free(data->cut_values);
    free(data->cut_offsets);
    basecast_table_destroy(data->table);
}
