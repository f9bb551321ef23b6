/* usage: pages FOLDER
 * Writes a report of each kind for the browser test. docs/report.png is the top of backtest.html.
 */
#include "support/check.h"
#include "support/shop.h"

#include <locale.h>

static void save(const char *folder, const char *name, const basecast_report *report,
                 panel_call *call) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.html", folder, name);
    basecast_summary *summary = call == NULL ? NULL : summary_for(report, call);
    FILE *file = fopen(path, "w");
    if (file == NULL || fputs(page_for(report, summary), file) < 0 || fclose(file) != 0) {
        perror(path);
        abort();
    }
    basecast_summary_destroy(summary);
}

int main(int count, char **arguments) {
    enum { SERIES = 40 };
    if (count != 2) {
        return 2;
    }
    (void)setlocale(LC_ALL, "");
    printf("%.1f\n", 0.5); /* shows the locale */
    const char *folder = arguments[1];
    shop data;
    shop_open(&data, SERIES);
    save(folder, "backtest", &data.report, basecast_compare_panel);

    char name[120] = "<script>alert(1)</script>'><img src=x>";
    memset(name + strlen(name), 'W', sizeof name - 1 - strlen(name));
    const char *names[SERIES];
    for (int i = 0; i < SERIES; i++) {
        names[i] = name;
    }
    basecast_report report = data.report;
    report.title = report.notes = report.segment_title = data.model.name = name;
    report.series_names = report.segment_names = names;
    save(folder, "long_names", &report, basecast_compare_panel);

    basecast_options options = {
        .size = sizeof options, .period = 7, .horizon = 28, .keep = BASECAST_KEEP_PICKS};
    const int8_t doubts[SERIES] = {[2] = 1, [5] = -1};
    report = data.report;
    report.options = &options;
    report.doubts = doubts;
    save(folder, "panel_forecast", &report, NULL);
    save(folder, "panel", &report, basecast_evaluate_panel);
    report.series_count = 1;
    save(folder, "series_forecast", &report, NULL);
    options.horizon = 1;
    save(folder, "series", &report, basecast_evaluate_panel);
    shop_close(&data);
    return 0;
}
