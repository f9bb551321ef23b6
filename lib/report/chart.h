/* Charts in SVG: values over evenly spaced positions, and bars in the cells of a table. */
#ifndef BC_REPORT_CHART_H
#define BC_REPORT_CHART_H

#include "report/page.h"

#include <math.h>

typedef struct bc_range {
    double low, high;
} bc_range;

#define BC_NO_RANGE ((bc_range){INFINITY, -INFINITY})

/* The range, widened to hold those of the values that are finite. */
bc_range basecast__range_with(bc_range range, const double *values, int64_t count);

typedef struct bc_chart {
    bc_page *page;
    int64_t count; /* of positions, from 0 */
    bc_range range;
    int is_percentage; /* the values are shares */
    int has_bins;      /* a label names where its position starts, not its middle */
    int margin;        /* in pixels, for the labels on the left; opening sets it */
} bc_chart;

/* Gives the range a margin, and draws the vertical axis. `title` is for screen readers. */
void basecast__chart_open(bc_chart *chart, const char *title);

/* `style` is a list of CSS classes, and `first` the position of the first value. A NaN breaks a
 * line or a band. Where values crowd, the lowest and the highest of each group are drawn. */
void basecast__chart_line(const bc_chart *chart, const char *style, int64_t first,
                          const double *values, int64_t count);
void basecast__chart_band(const bc_chart *chart, const char *style, int64_t first,
                          const double *lower, const double *upper, int64_t count);

/* A box over `count` positions. */
void basecast__chart_box(const bc_chart *chart, const char *style, int64_t first, int64_t count,
                         bc_range height);

/* A vertical stroke at a position; with no height, a dot. */
void basecast__chart_mark(const bc_chart *chart, const char *style, double position,
                          bc_range height);

typedef struct bc_label {
    char text[64];
} bc_label;

/* Ends the chart and its figure with up to five labels, at multiples of `cycle` if they fit. */
void basecast__chart_close(const bc_chart *chart, int64_t cycle,
                           bc_label (*label)(const void *context, int64_t position),
                           const void *context);

/* A cell with a bar from 0 to `value` on `scale`, and a stroke across `interval` unless that is
 * NaN. An interval of no width is a tick. */
void basecast__bar_cell(bc_page *page, const char *style, bc_range scale, double value,
                        bc_range interval);

#endif
