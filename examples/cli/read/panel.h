/* The reader's front: a file as people save it, turned into series that the library takes.
 *
 * records -> survey (where is the table?) -> columns (what is each for?) -> table (the rows)
 * -> dates and calendar (what do the times mean?) -> panel. */
#ifndef CLI_READ_PANEL_H
#define CLI_READ_PANEL_H

#include "read/calendar.h"
#include "read/hints.h"
#include "read/names.h"

typedef struct panel {
    names series;
    double *values;
    int64_t *offsets; /* [series + 1] */
    int64_t *starts;  /* [series]: the first value's place in the calendar */
    calendar calendar;

    /* With columns of forecasts: the last tests[i] points of series i have one in each column. */
    names models;
    double **forecasts;        /* [model] */
    int64_t *forecast_offsets; /* [series + 1] */
    int64_t *tests;
} panel;

/* Says on standard error what it found, or why it failed. Free the panel in either case. */
bool panel_read(FILE *file, const hints *asked, panel *data);
void panel_free(panel *data);

static inline int64_t series_length(const panel *data, int64_t series) {
    return data->offsets[series + 1] - data->offsets[series];
}

/* The time of a point, which may lie past the end of its series. */
static inline time_text time_of(const panel *data, int64_t series, int64_t point) {
    return calendar_text(&data->calendar, data->starts[series], point);
}

#endif
