#include "report/chart.h"

#include "base/memory.h"
#include "base/text.h"
#include "verdict/prose.h"

/* A chart's coordinates run from 0 to CHART_SIDE both ways. */
enum { CHART_SIDE = 2000, MAX_LINE_GROUPS = 500, MAX_RULES = 6, MAX_LABELS = 5 };

/* In pixels: a character of a label, and how far a label may reach into the left margin. */
enum { DIGIT_WIDTH = 7, LABEL_OVERHANG = 24 };

bc_range basecast__range_with(bc_range range, const double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            range.low = values[i] < range.low ? values[i] : range.low;
            range.high = values[i] > range.high ? values[i] : range.high;
        }
    }
    return range;
}

/* Halves keep the difference of any two doubles finite. */
static int coordinate_of(bc_range range, double value) {
    const double share = (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
    return share > 0 ? (int)(0.5 + CHART_SIDE * fmin(share, 1)) : 0;
}

static int chart_x(const bc_chart *chart, double position) {
    return coordinate_of((bc_range){-0.5, (double)chart->count - 0.5}, position);
}

static int chart_y(const bc_chart *chart, double value) {
    return CHART_SIDE - coordinate_of(chart->range, value);
}

/* The least of 1, 2, 5, 10, 20 and so on that is no less than `least`. */
static double round_distance(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Adds a twentieth at each end but 0, or more if the axis labels would otherwise read the same. */
static bc_range with_margin(bc_range range) {
    const double size = fmax(fabs(range.low), fabs(range.high));
    if (range.low > range.high || size < 1e-300) {
        return (bc_range){0, 1};
    }
    const double least =
        size * (size > 1e-2 && size < 1e12 && range.low < range.high ? 1e-5 : 1e-2);
    const double margin = fmax(range.high / 20 - range.low / 20, least);
    return (bc_range){range.low == 0 ? 0 : fmax(range.low - margin, -1e308),
                      fmin(range.high + margin, 1e308)};
}

static bc_figure axis_figure(const bc_chart *chart, double value) {
    if (chart->is_percentage) {
        return basecast__percentage(value);
    }
    if (fabs(value) < 1e-2 || fabs(value) >= 1e6) {
        return basecast__figure(value);
    }
    bc_figure figure = {"-"};
    *basecast__write_decimal(figure.text + (value < 0), fabs(value)) = '\0';
    return figure;
}

void basecast__chart_open(bc_chart *chart, const char *title) {
    const bc_range range = chart->range = with_margin(chart->range);
    const double distance = round_distance(range.high / MAX_RULES - range.low / MAX_RULES);
    double rules[MAX_RULES + 1];
    int count = 0;
    int64_t width = 1;
    for (; count <= MAX_RULES; count++) {
        rules[count] = (ceil(range.low / distance) + count) * distance;
        if (!(rules[count] <= range.high)) {
            break;
        }
        width = bc_max(width, (int64_t)strlen(axis_figure(chart, rules[count]).text));
    }
    chart->margin = (DIGIT_WIDTH + 1) * ((int)width + 2);
    basecast__put(chart->page, "<div class='plot' style='margin-left:%dpx'>", chart->margin);
    for (int i = 0; i < count; i++) {
        basecast__put(chart->page, "<span class='y' style='top:calc(%d%%/20)'>%s</span>",
                      chart_y(chart, rules[i]), axis_figure(chart, rules[i]).text);
    }
    basecast__put(chart->page,
                  "<svg viewBox='0 0 2000 2000' preserveAspectRatio='none' role='img' "
                  "aria-label='%.127s'><path class='axis' d='M0 2000H2000'/>",
                  title);
    for (int i = 0; i < count; i++) {
        basecast__put(chart->page, "<path class='%s' d='M0 %dH2000'/>",
                      rules[i] == 0 ? "axis" : "rule", chart_y(chart, rules[i]));
    }
}

static int64_t group_size(const bc_chart *chart) {
    return bc_ceil_div(chart->count, MAX_LINE_GROUPS);
}

static bc_range group_range(const bc_chart *chart, const double *values, int64_t from,
                            int64_t count) {
    return basecast__range_with(BC_NO_RANGE, values + from,
                                bc_min(group_size(chart), count - from));
}

void basecast__chart_line(const bc_chart *chart, const char *style, int64_t first,
                          const double *values, int64_t count) {
    basecast__put(chart->page, "<path class='%s' d='", style);
    int is_joined = 0;
    for (int64_t i = 0; i < count; i += group_size(chart)) {
        const bc_range group = group_range(chart, values, i, count);
        if (group.low <= group.high) {
            const int is_falling = values[i] / 2 > group.low / 4 + group.high / 4;
            basecast__put(chart->page, "%s%d %d", is_joined ? "L" : "M",
                          chart_x(chart, (double)(first + i)),
                          chart_y(chart, is_falling ? group.high : group.low));
            if (group.low < group.high || !is_joined) {
                basecast__put(chart->page, "V%d",
                              chart_y(chart, is_falling ? group.low : group.high));
            }
        }
        is_joined = group.low <= group.high;
    }
    basecast__put(chart->page, "'/>\n");
}

/* Each unbroken part goes out along the upper bound and back along the lower. It reaches to the
 * edges of its first and last positions, so that a single one shows too. */
void basecast__chart_band(const bc_chart *chart, const char *style, int64_t first,
                          const double *lower, const double *upper, int64_t count) {
    const int64_t size = group_size(chart);
    basecast__put(chart->page, "<path class='band %s' d='", style);
    for (int64_t start = 0, end = 0; start < count; start = end + size) {
        end = start;
        while (end < count && isfinite(group_range(chart, upper, end, count).high) &&
               isfinite(group_range(chart, lower, end, count).low)) {
            end += size;
        }
        for (int64_t i = start; i < end; i += size) {
            const int y = chart_y(chart, group_range(chart, upper, i, count).high);
            if (i == start) {
                basecast__put(chart->page, "M%d %d", chart_x(chart, (double)(first + i) - 0.5), y);
            }
            basecast__put(chart->page, " %d %d", chart_x(chart, (double)(first + i)), y);
        }
        for (int64_t i = end - size; i >= start; i -= size) {
            const int x = chart_x(chart, (double)(first + i));
            const int y = chart_y(chart, group_range(chart, lower, i, count).low);
            if (i == end - size) {
                basecast__put(chart->page, "H%dV%d",
                              chart_x(chart, (double)(first + bc_min(end, count)) - 0.5), y);
            }
            basecast__put(chart->page, "L%d %d", x, y);
            if (i == start) {
                basecast__put(chart->page, "H%dZ", chart_x(chart, (double)(first + i) - 0.5));
            }
        }
    }
    basecast__put(chart->page, "'/>\n");
}

void basecast__chart_box(const bc_chart *chart, const char *style, int64_t first, int64_t count,
                         bc_range height) {
    const int left = chart_x(chart, (double)first - 0.4);
    const int top = chart_y(chart, height.high);
    basecast__put(chart->page, "<rect class='%s' x='%d' y='%d' width='%d' height='%d'/>", style,
                  left, top, (int)bc_max(chart_x(chart, (double)(first + count) - 0.6) - left, 1),
                  chart_y(chart, height.low) - top);
}

void basecast__chart_mark(const bc_chart *chart, const char *style, double position,
                          bc_range height) {
    if (height.low <= height.high) {
        basecast__put(chart->page, "<path class='%s' d='M%d %dV%d'/>", style,
                      chart_x(chart, position), chart_y(chart, height.low),
                      chart_y(chart, height.high));
    }
}

/* A label of the horizontal axis. It is centred on its tick as far as the chart's edges allow. */
typedef struct axis_label {
    bc_label name;
    int x;
    int width;         /* in pixels */
    const char *style; /* NULL while it has no room */
} axis_label;

static int label_left(const axis_label *label, int chart_width) {
    const int centred = label->x * chart_width / CHART_SIDE - label->width / 2;
    return (int)bc_max(bc_min(centred, chart_width - label->width), -LABEL_OVERHANG);
}

/* Gives each label the class that shows it from the least width of figure at which it has room,
 * starting from the two ends of the axis. The widths are those of the page's style. */
static void fit_labels(axis_label *labels, int count, int margin) {
    static const int widths[] = {320, 460, 700};
    static const char styles[][9] = {"", "optional", "extra"};
    static const int order[MAX_LABELS] = {0, 4, 2, 3, 1};
    for (int k = 0; k < 3 * MAX_LABELS; k++) {
        const int size = k / MAX_LABELS;
        axis_label *label = &labels[count == 4 && k % MAX_LABELS == 1 ? 3 : order[k % MAX_LABELS]];
        const int left = label_left(label, widths[size] - margin);
        int has_room = label->style == NULL;
        for (const axis_label *other = labels; other < labels + count; other++) {
            const int start = label_left(other, widths[size] - margin);
            has_room &= other->style == NULL || start >= left + label->width + DIGIT_WIDTH ||
                        left >= start + other->width + DIGIT_WIDTH;
        }
        label->style = has_room && label < labels + count ? styles[size] : label->style;
    }
}

void basecast__chart_close(const bc_chart *chart, int64_t cycle,
                           bc_label (*label)(const void *context, int64_t position),
                           const void *context) {
    int64_t distance = bc_ceil_div(chart->count, MAX_LABELS);
    distance = 2 * cycle < chart->count ? bc_round_up(distance, cycle) : distance;
    axis_label labels[MAX_LABELS] = {0};
    int count = 0;
    for (int64_t at = 0; at < chart->count; at += distance) {
        axis_label *next = &labels[count++];
        next->name = label(context, at);
        next->x = chart_x(chart, (double)at - (chart->has_bins ? 0.5 : 0));
        next->width = DIGIT_WIDTH * (int)strlen(next->name.text);
        basecast__put(chart->page, "<path class='axis' d='M%d 2000v40'/>", next->x);
    }
    basecast__put(chart->page, "</svg>");
    fit_labels(labels, count, chart->margin);
    for (const axis_label *at = labels; at < labels + count; at++) {
        if (at->style != NULL) {
            basecast__put(chart->page,
                          "<span class='x %s' style='width:%dpx;"
                          "left:clamp(-%dpx,%d%%/20 - %dpx,100%% - %dpx)'>%s</span>",
                          at->style, at->width, LABEL_OVERHANG, at->x, at->width / 2, at->width,
                          at->name.text);
        }
    }
    basecast__put(chart->page, "</div></figure>\n");
}

void basecast__bar_cell(bc_page *page, const char *style, bc_range scale, double value,
                        bc_range interval) {
    const int zero = coordinate_of(scale, 0);
    const int end = isnan(value) ? zero : coordinate_of(scale, value);
    basecast__put(page,
                  "<td class='bar'><svg viewBox='0 0 2000 14' preserveAspectRatio='none' "
                  "aria-hidden='true'><rect class='%s' x='%d' y='1' width='%d' height='12'/>"
                  "<path class='axis' d='M%d -3v20'/>",
                  style, end < zero ? end : zero, end < zero ? zero - end : end - zero, zero);
    if (interval.low < interval.high) {
        basecast__put(page, "<path class='actual' d='M%d 7H%d'/>",
                      coordinate_of(scale, interval.low), coordinate_of(scale, interval.high));
    } else if (interval.low == interval.high) {
        basecast__put(page, "<path class='actual' d='M%d -2v18'/>",
                      coordinate_of(scale, interval.low));
    }
    basecast__put(page, "</svg></td>");
}
