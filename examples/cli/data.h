/* The file as a panel. */
#ifndef CLI_DATA_H
#define CLI_DATA_H

#include "common.h"

#include <basecast_csv.h>

typedef struct panel {
    basecast_table *table;
    basecast_table_info info;
    int64_t series_count;
    const double *values;
    const int64_t *offsets; /* [series + 1] */

    /* With columns of forecasts: the last tests[i] points of series i have one in each column. */
    int model_count;
    double **forecasts;        /* [model] */
    int64_t *forecast_offsets; /* [series + 1] */
    int64_t *tests;
    double *cut_values; /* the panel without what follows each test span */
    int64_t *cut_offsets;
} panel;

/* Says on standard error what it found, or why it failed. The options' `numbers` are columns of
 * forecasts. Free the panel in either case. */
bool panel_read(FILE *file, const basecast_csv_options *options, panel *data);
void panel_free(panel *data);

static inline int64_t series_length(const panel *data, int64_t series) {
    return data->offsets[series + 1] - data->offsets[series];
}

static inline const char *series_name(const panel *data, int64_t series) {
    return basecast_table_series_name(data->table, series);
}

static inline const char *model_name(const panel *data, int64_t model) {
    return basecast_table_column_name(data->table, model);
}

typedef struct time_text {
    char text[40];
} time_text;

/* The time of a point, which may lie past the end of its series. */
static inline time_text time_of(const panel *data, int64_t series, int64_t point) {
    time_text shown;
    basecast_table_time_text(data->table, series, point, shown.text, sizeof shown.text);
    return shown;
}

#endif
