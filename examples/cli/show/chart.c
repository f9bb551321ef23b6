#include "show/chart.h"

enum { LEFT = 68, RIGHT = 14, TOP = 10, BOTTOM = 42 };

void put_escaped(FILE *out, const char *text) {
    const phrase safe = printable(text);
    for (const char *at = safe.text; *at != '\0'; at++) {
        if (strchr("&<>\"'", *at) != NULL) {
            fprintf(out, "&#%d;", *at);
        } else {
            fputc(*at, out);
        }
    }
}

range range_with(range span, trace points) {
    for (int64_t i = 0; i < points.count; i++) {
        const double value = points.values[i * points.stride];
        if (isfinite(value)) {
            span.low = value < span.low ? value : span.low;
            span.high = value > span.high ? value : span.high;
        }
    }
    return span;
}

/* Halves keep the difference of any two doubles finite. */
static double share_of(range span, double value) {
    const double share = (value / 2 - span.low / 2) / (span.high / 2 - span.low / 2);
    return share > 0 ? (share < 1 ? share : 1) : 0;
}

static double across(const chart *plot, double x) {
    return LEFT + share_of(plot->x, x) * (plot->width - LEFT - RIGHT);
}

static double down(const chart *plot, double y) {
    return TOP + (1 - share_of(plot->y, y)) * (plot->height - TOP - BOTTOM);
}

static void put_text(const chart *plot, double left, double top, const char *attributes,
                     const char *text) {
    fprintf(plot->out, "<text x='%.1f' y='%.1f' %s>", left, top, attributes);
    put_escaped(plot->out, text);
    fputs("</text>", plot->out);
}

/* The least of 1, 2, 5, 10, 20 and so on that is no less than `least`. */
static double round_distance(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

int64_t tick_distance(range span, int most, int64_t cycle) {
    const double least = fmax((span.high - span.low) / most, 1);
    for (int64_t part = (int64_t)ceil(least); part < cycle; part++) {
        if (cycle % part == 0) {
            return part;
        }
    }
    return cycle * (int64_t)round_distance(fmax(least / (double)cycle, 1));
}

static range padded(range span) {
    if (span.low > span.high) {
        return (range){0, 1};
    }
    const double size = fmax(fabs(span.low), fabs(span.high));
    const double margin = size > 1e-300 ? fmax(span.high / 14 - span.low / 14, size * 1e-6) : 1;
    return (range){span.low == 0 && span.high > 0 ? 0 : fmax(span.low - margin, -1e308),
                   fmin(span.high + margin, 1e308)};
}

chart chart_open(FILE *out, int width, int height, range x, range y, const char *x_title,
                 const char *y_title) {
    const chart plot = {out, width, height, x, padded(y)};
    fprintf(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='", width, height);
    put_escaped(out, say("%s against %s", y_title, x_title).text);
    fputs("'>", out);
    const double distance = round_distance(plot.y.high / 6 - plot.y.low / 6);
    for (int i = 0; i <= 6; i++) {
        const double tick = (ceil(plot.y.low / distance) + i) * distance;
        if (tick <= plot.y.high) {
            fprintf(out, "<path class='rule' d='M%d %.1fH%d'/>", LEFT, down(&plot, tick),
                    width - RIGHT);
            put_text(&plot, LEFT - 6, down(&plot, tick) + 4, "text-anchor='end'",
                     say("%.8g", tick).text);
        }
    }
    fprintf(out, "<path class='axis' d='M%d %dH%d'/>", LEFT, height - BOTTOM, width - RIGHT);
    put_text(&plot, (LEFT + width - RIGHT) / 2.0, height - 6, "text-anchor='middle'", x_title);
    put_text(&plot, (BOTTOM - TOP - height) / 2.0, 11,
             "text-anchor='middle' transform='rotate(-90)'", say("%.28s", y_title).text);
    return plot;
}

void chart_close(const chart *plot) {
    fputs("</svg>\n", plot->out);
}

/* Text near the right edge ends at its point, so that it stays in the picture. */
static const char *anchor(const chart *plot, double left, const char *text) {
    return left + 3.3 * (double)strlen(text) > plot->width ? "text-anchor='end'"
                                                           : "text-anchor='middle'";
}

void chart_tick(const chart *plot, double x, const char *label) {
    const double left = across(plot, x);
    fprintf(plot->out, "<path class='axis' d='M%.1f %dv4'/>", left, plot->height - BOTTOM);
    put_text(plot, left, plot->height - BOTTOM + 17, anchor(plot, left, label), label);
}

void chart_label(const chart *plot, double x, double y, const char *text) {
    const double left = across(plot, x);
    const bool flipped = left + 7.0 * (double)strlen(text) > plot->width - RIGHT;
    put_text(plot, left + (flipped ? -8 : 8), fmax(down(plot, y) + 4, TOP + 14),
             flipped ? "class='label' text-anchor='end'" : "class='label'", text);
}

static int64_t points_in_a_pixel(const chart *plot, trace points) {
    const double end = points.start + (double)points.count * points.step;
    const double pixels = fmax(across(plot, end) - across(plot, points.start), 1);
    return larger((int64_t)((double)points.count / pixels), 1);
}

static range range_of_part(trace points, int64_t first, int64_t count) {
    points.values += first * points.stride;
    points.count = smaller(count, points.count - first);
    return range_with(NO_RANGE, points);
}

void chart_line(const chart *plot, trace points, const char *style) {
    const int64_t crowd = points_in_a_pixel(plot, points);
    bool joined = false;
    fprintf(plot->out, "<path class='line %s' d='", style);
    for (int64_t i = 0; i < points.count; i += crowd) {
        const range span = range_of_part(points, i, crowd);
        if (span.low <= span.high) {
            fprintf(plot->out, "%c%.1f %.1f", joined ? 'L' : 'M',
                    across(plot, points.start + (double)i * points.step), down(plot, span.low));
            if (span.high > span.low || !joined) {
                fprintf(plot->out, "V%.1f", down(plot, span.high));
            }
        }
        joined = span.low <= span.high;
    }
    fputs("'/>", plot->out);
}

/* Goes out along the upper bound and back along the lower. */
void chart_band(const chart *plot, trace lower, trace upper, const char *style) {
    const int64_t crowd = points_in_a_pixel(plot, lower);
    const int64_t parts = (lower.count + crowd - 1) / crowd;
    fprintf(plot->out, "<polygon class='%s' points='", style);
    for (int64_t turn = 0; turn < 2 * parts; turn++) {
        const int64_t i = (turn < parts ? turn : 2 * parts - 1 - turn) * crowd;
        const range span = range_of_part(turn < parts ? upper : lower, i, crowd);
        if (span.low <= span.high) {
            fprintf(plot->out, "%.1f,%.1f ", across(plot, lower.start + (double)i * lower.step),
                    down(plot, turn < parts ? span.high : span.low));
        }
    }
    fputs("'/>", plot->out);
}

void chart_box(const chart *plot, range x, range y, const char *style) {
    fprintf(plot->out, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>", style,
            across(plot, x.low), down(plot, y.high),
            fmax(across(plot, x.high) - across(plot, x.low), 1),
            down(plot, y.low) - down(plot, y.high));
}

void chart_dot(const chart *plot, double x, double y, const char *style, const char *tip) {
    fprintf(plot->out, "<circle class='%s' cx='%.1f' cy='%.1f' r='3'><title>", style,
            across(plot, x), down(plot, y));
    put_escaped(plot->out, tip);
    fputs("</title></circle>", plot->out);
}
