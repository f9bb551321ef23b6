/* The files as a panel, with what the options take from them. */
#ifndef CLI_DATA_H
#define CLI_DATA_H

#include "arguments.h"

typedef struct panel {
    basecast_table *table;
    basecast_table_info info;
    basecast_backtest *backtest; /* of a comparison */
    basecast_backtest_info forecasts;
    const char *by; /* "step", or the name of the segments' column */
    basecast_segments *segments;
    double *weights;
} panel;

/* Says on standard error what it found. */
void panel_read(const request *asked, panel *data);
void panel_free(panel *data);

static inline int64_t series_length(const panel *data, int64_t series) {
    return data->info.offsets[series + 1] - data->info.offsets[series];
}

static inline const char *series_name(const panel *data, int64_t series) {
    return basecast_table_series_name(data->table, series);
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
