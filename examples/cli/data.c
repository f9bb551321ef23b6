#include "data.h"

#include <errno.h>
#include <sys/stat.h>

static FILE *open_input(const char *path, const char *report) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat one;
    struct stat other;
    if (file == NULL) {
        FAIL("cannot open %s: %s", path, strerror(errno));
    }
    if (report != NULL && fstat(fileno(file), &one) == 0 && S_ISREG(one.st_mode) &&
        stat(report, &other) == 0 && one.st_dev == other.st_dev && one.st_ino == other.st_ino) {
        FAIL("--report %s would overwrite the data", report);
    }
    return file;
}

static void note_lines(const char *line) {
    for (; *line != '\0'; line = strchr(line, '\n') + 1) {
        NOTE("%.*s", (int)strcspn(line, "\n"), line);
    }
}

static void read_weights(const char *column, panel *data) {
    const int64_t count = data->info.series_count;
    data->weights = NEW(double, count);
    check(basecast_table_attribute(data->table, column, data->weights, count, &failure));
    for (int64_t series = 0; series < count; series++) {
        if (!(data->weights[series] >= 0)) {
            FAIL("\"%s\" needs a weight of 0 or more in \"%s\"", series_name(data, series), column);
        }
    }
}

/* `names` has the forecasts beside the actuals, then the weights. They may be given by number, and
 * come back as the table names them. */
static void read_table(const request *asked, const char **names, int64_t models, panel *data) {
    basecast_csv_options options = asked->reading;
    options.numbers = names;
    options.number_count = models + (asked->weights != NULL);
    options.labels = &asked->by;
    options.label_count = asked->by != NULL && !is_by_step(asked);
    FILE *file = open_input(asked->file, asked->report);
    check(basecast_csv_read(file, &options, &data->table, &failure));
    fclose(file);
    check(basecast_table_describe(data->table, &data->info, &failure));
    note_lines(data->info.notes);
    for (int64_t i = 0; i < options.number_count; i++) {
        names[i] = basecast_table_column_name(data->table, i);
    }
    if (asked->weights != NULL) {
        read_weights(names[models], data);
    }
    if (options.label_count > 0) {
        data->by = basecast_table_column_name(data->table, options.number_count);
        check(basecast_table_segments(data->table, data->by, &data->segments, &failure));
    }
}

static basecast_frame *read_backtest(const request *asked, const basecast_table *history) {
    const char *ids[64];
    basecast_csv_options options = asked->reading;
    options.ids = ids;
    options.id_count = 0;
    while (options.id_count < COUNT(ids) &&
           (ids[options.id_count] = basecast_table_id_name(history, options.id_count)) != NULL) {
        options.id_count++;
    }
    basecast_frame *frame = NULL;
    FILE *file = open_input(asked->backtest, asked->report);
    if (basecast_csv_read_frame(file, &options, &frame, &failure) != BASECAST_OK) {
        FAIL("%s: %s", asked->backtest, failure.message);
    }
    fclose(file);
    return frame;
}

void panel_read(const request *asked, panel *data) {
    *data = (panel){
        .info.size = sizeof data->info, .forecasts.size = sizeof data->forecasts, .by = asked->by};
    const int64_t beside = asked->backtest == NULL ? asked->models.count : 0;
    const char **names = NEW(const char *, beside + 1);
    for (int64_t i = 0; i <= beside; i++) {
        names[i] = i < beside ? asked->models.words[i] : asked->weights;
    }
    read_table(asked, names, beside, data);
    basecast_backtest_options options = asked->matching;
    options.models = beside > 0 ? names : asked->models.words;
    options.model_count = asked->models.count;
    options.level = asked->options.level_count == 1 ? asked->options.levels[0] : 0;
    if (beside > 0) {
        options.horizon = asked->options.horizon;
        options.step = asked->options.step;
        options.gap = asked->options.gap;
        check(basecast_backtest_from_columns(data->table, &options, &data->backtest, &failure));
    } else if (asked->backtest != NULL) {
        basecast_frame *frame = read_backtest(asked, data->table);
        check(basecast_backtest_create(data->table, frame, &options, &data->backtest, &failure));
    }
    free((void *)names);
    if (data->backtest != NULL) {
        check(basecast_backtest_describe(data->backtest, &data->forecasts, &failure));
        note_lines(data->forecasts.notes);
    }
}

void panel_free(panel *data) {
    free(data->weights);
    basecast_segments_destroy(data->segments);
    basecast_backtest_destroy(data->backtest);
    basecast_table_destroy(data->table);
}
