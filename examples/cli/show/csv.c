/* Results as CSV. */
#include "show/show.h"

#include <csv.h>
#include <unistd.h>

/* Each field is put with a comma after it; the end of a row replaces the last. */
typedef struct output {
    char *text;
    size_t used, room;
    bool to_terminal;
} output;

static char *reserve(output *out, size_t bytes) {
    if (out->used + bytes > out->room) {
        out->room = 2 * (out->used + bytes);
        out->text = resize(out->text, (int64_t)out->room, 1);
    }
    return out->text + out->used;
}

static void end_field(output *out, char *end) {
    *end = ',';
    out->used = (size_t)(end + 1 - out->text);
}

static void put_plain(output *out, const char *text) {
    const size_t length = strlen(text);
    end_field(out, (char *)memcpy(reserve(out, length + 1), text, length) + length);
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void put_name(output *out, const char *name) {
    phrase safe;
    name = out->to_terminal ? (safe = printable(name), safe.text) : name;
    const size_t length = strlen(name);
    const bool is_number = name[0] == '-' && strspn(name + 1, "0123456789.") == length - 1;
    const bool formula = length > 0 && strchr("=+-@\t\r\n", name[0]) != NULL && !is_number;
    if (!formula && name[strcspn(name, ",;\t\"\r\n")] == '\0') {
        put_plain(out, name);
        return;
    }
    const size_t most = 2 * length + 4;
    char *at = reserve(out, most);
    const size_t written = csv_write(at + formula, most - 1, name, length);
    if (formula) {
        at[0] = '"';
        at[1] = '\'';
    }
    end_field(out, at + formula + written);
}

static void put_number(output *out, double value) {
    char *at = reserve(out, MAX_DIGITS_BYTES + 1);
    end_field(out, isfinite(value) ? put_exact(at, value) : at);
}

static void flush(output *out) {
    fwrite(out->text, 1, out->used, stdout);
    out->used = 0;
}

static void end_row(output *out) {
    out->text[out->used - 1] = '\n';
    if (out->used > 1 << 16) {
        flush(out);
    }
}

static void start_row(output *out, const findings *found, const basecast_result *result,
                      int64_t first, int64_t cell) {
    const int64_t methods = basecast_result_method_count(result);
    put_name(out, series_name(found->data, first + cell / methods));
    put_plain(out, basecast_result_method_name(result, cell % methods));
    put_plain(out, basecast_status_name(basecast_result_statuses(result)[cell]));
}

/* A cell is [series][method] within the batch. */
static void write_scores(output *out, const findings *found, const basecast_result *result,
                         int64_t first, int64_t cell) {
    const int64_t series = cell / basecast_result_method_count(result);
    const bool scored = basecast_result_statuses(result)[cell] == BASECAST_OK;
    start_row(out, found, result, first, cell);
    put_number(out, scored ? (double)basecast_result_counts(result)[series] : NAN);
    for (int64_t metric = 0; metric < basecast_result_metric_count(result); metric++) {
        put_number(out, basecast_result_scores(result, metric)[cell]);
    }
    end_row(out);
}

static void write_forecasts(output *out, const findings *found, const basecast_result *result,
                            int64_t first, int64_t cell) {
    const int64_t series = cell / basecast_result_method_count(result);
    const int64_t method = cell % basecast_result_method_count(result);
    const int64_t length = series_length(found->data, first + series);
    for (int64_t step = 0; step < found->options.horizon; step++) {
        const int64_t index = series * found->options.horizon + step;
        start_row(out, found, result, first, cell);
        put_number(out, (double)(step + 1));
        put_plain(out, time_of(found->data, first + series, length + step).text);
        put_number(out, basecast_result_forecasts(result, method)[index]);
        for (int64_t bound = 0; bound < 2 * found->options.level_count; bound++) {
            put_number(out,
                       basecast_result_bound(result, method, bound / 2, bound % 2 == 1)[index]);
        }
        end_row(out);
    }
}

#define VERDICT_HEADINGS "model,verdict,baseline,n,skill,p_value,skill_low,skill_high,reason"

static void write_verdict(output *out, const findings *found, const char *label, int64_t model,
                          const basecast_verdict *verdict) {
    const char *baseline = basecast_summary_method_name(found->summary, verdict->baseline);
    put_name(out, label);
    put_name(out, found->data->forecasts.models[model]->name);
    put_plain(out, basecast_verdict_name(verdict->outcome));
    put_plain(out, baseline != NULL ? baseline : "");
    put_number(out, (double)verdict->forecast_count);
    put_number(out, verdict->skill);
    put_number(out, verdict->p_value);
    put_number(out, verdict->skill_low);
    put_number(out, verdict->skill_high);
    put_plain(out, verdict->reason != BASECAST_OK ? basecast_status_name(verdict->reason) : "");
    end_row(out);
}

static void write_verdicts(output *out, const findings *found, const basecast_result *result,
                           int64_t first) {
    const int64_t models = found->data->forecasts.model_count;
    const int64_t count = basecast_result_series_count(result) * models;
    basecast_verdict *verdicts = NEW(basecast_verdict, count);
    verdicts->size = sizeof *verdicts;
    basecast_result_verdicts(result, verdicts, count, NULL);
    for (int64_t i = 0; i < count; i++) {
        write_verdict(out, found, series_name(found->data, first + i / models), i % models,
                      &verdicts[i]);
    }
    free(verdicts);
}

static void write_header(output *out, const findings *found, const basecast_result *result) {
    if (found->asked->command == COMPARE) {
        put_plain(out, "series," VERDICT_HEADINGS);
    } else if (found->asked->command == FORECAST) {
        put_plain(out, "series,method,status,step,time,forecast");
        for (int64_t i = 0; i < found->options.level_count; i++) {
            const double level = found->options.levels[i];
            put_plain(out, say("lo%.10g,hi%.10g", level, level).text);
        }
    } else {
        put_plain(out, "series,method,status,n");
        for (int64_t metric = 0; metric < basecast_result_metric_count(result); metric++) {
            put_plain(out, basecast_result_metric_name(result, metric));
        }
    }
    end_row(out);
}

void csv_write_batch(const findings *found, const basecast_result *result, int64_t first) {
    output out = {.to_terminal = isatty(STDOUT_FILENO)};
    reserve(&out, 1);
    if (first == 0) {
        write_header(&out, found, result);
    }
    const command kind = found->asked->command;
    if (kind == COMPARE) {
        write_verdicts(&out, found, result, first);
    }
    const int64_t cells =
        basecast_result_series_count(result) * basecast_result_method_count(result);
    for (int64_t cell = 0; kind != COMPARE && cell < cells; cell++) {
        /* Rows are written before later series have run, so each series decides for itself. */
        if (basecast_result_statuses(result)[cell] != BASECAST_NOT_SUITED) {
            (kind == EVALUATE ? write_scores : write_forecasts)(&out, found, result, first, cell);
        }
    }
    flush(&out);
    free(out.text);
}

void csv_write_breakdown(const findings *found) {
    output out = {.to_terminal = isatty(STDOUT_FILENO)};
    put_name(&out, found->data->by);
    put_plain(&out, VERDICT_HEADINGS);
    end_row(&out);
    for (int64_t model = 0; model < found->data->forecasts.model_count; model++) {
        for (int64_t row = 0; row < breakdown_row_count(found); row++) {
            basecast_verdict verdict;
            write_verdict(&out, found, breakdown_row(found, row, model, &verdict).text, model,
                          &verdict);
        }
    }
    flush(&out);
    free(out.text);
}
