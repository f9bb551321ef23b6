#include "data.h"

#include <errno.h>
#include <sys/stat.h>

static FILE *open_input(const char *path, const char *report) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat one;
    struct stat other;
    if (file == NULL) {
        complain("cannot open %s: %s", path, strerror(errno));
    } else if (report != NULL && fstat(fileno(file), &one) == 0 && S_ISREG(one.st_mode) &&
               stat(report, &other) == 0 && one.st_dev == other.st_dev &&
               one.st_ino == other.st_ino) {
        complain("--report %s would overwrite the data", report);
        fclose(file);
        return NULL;
    }
    return file;
}

static void note_lines(const char *line) {
    for (; *line != '\0'; line = strchr(line, '\n') + 1) {
        note("%.*s", (int)strcspn(line, "\n"), line);
    }
}

/* The table's first columns are the forecasts beside the actuals, the weights and the segments. */
static bool read_table(const request *asked, panel *data) {
    basecast_csv_options options = asked->reading;
    const char **numbers = NEW(const char *, asked->matching.model_count + 1);
    for (; asked->backtest == NULL && options.number_count < asked->matching.model_count;
         options.number_count++) {
        numbers[options.number_count] = asked->matching.models[options.number_count];
    }
    numbers[options.number_count] = asked->weights;
    options.number_count += asked->weights != NULL;
    options.numbers = numbers;
    options.labels = &asked->by;
    options.label_count = asked->by != NULL && !is_by_step(asked);
    FILE *file = open_input(asked->file, asked->report);
    const bool is_read =
        file != NULL && OK(basecast_csv_read(file, &options, &data->table, &failure));
    free((void *)numbers);
    if (file != NULL) {
        fclose(file);
    }
    if (!is_read || !OK(basecast_table_describe(data->table, &data->info, &failure))) {
        return false;
    }
    note_lines(data->info.notes);
    const int64_t count = data->info.series_count;
    if (asked->weights != NULL) {
        const char *column = basecast_table_column_name(data->table, options.number_count - 1);
        data->weights = NEW(double, count);
        if (!OK(basecast_table_attribute(data->table, column, data->weights, count, &failure))) {
            return false;
        }
        for (int64_t series = 0; series < count; series++) {
            if (!(data->weights[series] >= 0)) {
                return FAIL("\"%s\" needs a weight of 0 or more in \"%s\"",
                            series_name(data, series), column);
            }
        }
    }
    const char *by = basecast_table_column_name(data->table, options.number_count);
    return options.label_count == 0 ||
           OK(basecast_table_segments(data->table, by, &data->segments, &failure));
}

static bool read_columns(const request *asked, basecast_backtest_options options, panel *data) {
    const char **names = NEW(const char *, options.model_count);
    for (int64_t model = 0; model < options.model_count; model++) {
        names[model] = basecast_table_column_name(data->table, model);
    }
    options.models = names;
    options.horizon = asked->options.horizon;
    options.step = asked->options.step;
    options.gap = asked->options.gap;
    const bool is_read =
        OK(basecast_backtest_from_columns(data->table, &options, &data->backtest, &failure));
    free((void *)names);
    return is_read;
}

static bool read_backtest(const request *asked, const basecast_backtest_options *options,
                          panel *data) {
    FILE *file = open_input(asked->backtest, asked->report);
    if (file == NULL) {
        return false;
    }
    const char *ids[64];
    basecast_csv_options reading = asked->reading;
    reading.ids = ids;
    for (reading.id_count = 0; reading.id_count < COUNT(ids) &&
                               basecast_table_id_name(data->table, reading.id_count) != NULL;
         reading.id_count++) {
        ids[reading.id_count] = basecast_table_id_name(data->table, reading.id_count);
    }
    basecast_frame *frame = NULL;
    const basecast_status status = basecast_csv_read_frame(file, &reading, &frame, &failure);
    fclose(file);
    return status == BASECAST_OK ? OK(basecast_backtest_create(data->table, frame, options,
                                                               &data->backtest, &failure))
                                 : FAIL("%s: %s", asked->backtest, failure.message);
}

bool panel_read(const request *asked, panel *data) {
    *data = (panel){.info.size = sizeof data->info, .forecasts.size = sizeof data->forecasts};
    if (!read_table(asked, data)) {
        return false;
    }
    if (asked->command != COMPARE) {
        return true;
    }
    basecast_backtest_options options = asked->matching;
    options.level = asked->options.level_count == 1 ? asked->options.levels[0] : 0;
    if (!(asked->backtest != NULL ? read_backtest(asked, &options, data)
                                  : read_columns(asked, options, data))) {
        return false;
    }
    basecast_backtest_describe(data->backtest, &data->forecasts, NULL);
    note_lines(data->forecasts.notes);
    return true;
}

void panel_free(panel *data) {
    free(data->weights);
    basecast_segments_destroy(data->segments);
    basecast_backtest_destroy(data->backtest);
    basecast_table_destroy(data->table);
}
