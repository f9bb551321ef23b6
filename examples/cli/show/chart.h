/* Drawing in SVG. Colours and strokes come from the classes of the report's style sheet. */
#ifndef CLI_SHOW_CHART_H
#define CLI_SHOW_CHART_H

#include "common.h"

/* Writes text so that it stays text in HTML and SVG. */
void put_escaped(FILE *out, const char *text);

typedef struct range {
    double low, high;
} range;

#define NO_RANGE ((range){INFINITY, -INFINITY})

/* Evenly spaced points: the i-th is values[i * stride], at x = start + i * step. */
typedef struct trace {
    const double *values;
    int64_t count, stride;
    double start, step;
} trace;

/* Widens a range to hold the finite values of a trace. */
range range_with(range span, trace points);

typedef struct chart {
    FILE *out;
    int width, height;
    range x, y;
} chart;

/* Draws the frame, the y axis and the titles of both axes. */
chart chart_open(FILE *out, int width, int height, range x, range y, const char *x_title,
                 const char *y_title);
void chart_close(const chart *plot);

/* A round distance that gives at most `most` ticks, in whole multiples or parts of `cycle`. */
int64_t tick_distance(range span, int most, int64_t cycle);
void chart_tick(const chart *plot, double x, const char *label);

/* Missing values break a line. Where points crowd, each pixel keeps its lowest and its highest. */
void chart_line(const chart *plot, trace points, const char *style);
void chart_band(const chart *plot, trace lower, trace upper, const char *style);
void chart_box(const chart *plot, range x, range y, const char *style);
void chart_dot(const chart *plot, double x, double y, const char *style, const char *tip);
void chart_label(const chart *plot, double x, double y, const char *text);

#endif
