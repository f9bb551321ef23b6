/* basecast, the tool: reads a file, calls the library and shows what it found. */
#include "run.h"
#include "show/csv.h"
#include "show/report.h"
#include "show/terminal.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>

static const char help[] =
    "What score must a forecasting model beat on this data, and does mine beat it?\n"
    "\n"
    "  basecast evaluate FILE                     rank the baselines by walking forward\n"
    "  basecast forecast FILE --horizon H         forecast past the end\n"
    "  basecast compare FILE --forecast COLUMN    judge your model's one-step forecasts\n"
    "  basecast methods                           list the methods and suites\n"
    "\n"
    "FILE is CSV with one series or many; - reads standard input.\n"
    "\n"
    "What to run\n"
    "  --method NAME     a method, sweep or suite; default standard, or auto for forecast\n"
    "  --metric NAME     default rmse; the first ranks the methods. Also me mae mse mdae mpe\n"
    "                    mape smape wape mase rmsse r2 theil_u pinball crps coverage winkler msis\n"
    "  --period M        points in a season; default from the dates, or else 1\n"
    "  --test N          points to hold back; default a fifth\n"
    "  --horizon H       steps to forecast from each origin; default 1\n"
    "  --step S          distance between origins; default 1\n"
    "  --gap G           steps to skip after each origin; default 0\n"
    "  --window W        train on the latest W points only\n"
    "  --refit K         estimate parameters at every K-th origin\n"
    "  --level 80,95     prediction intervals, in percent\n"
    "  --intervals empirical  from past errors, even where there is a formula\n"
    "  --threads N       default one for each core\n"
    "The verdict\n"
    "  --require beats   exit with status 1 unless every model beats the baselines\n"
    "  --loss squared|absolute\n"
    "  --significance P  default 0.05\n"
    "Reading, where the file does not settle it\n"
    "  --id COL, --time COL, --value COL    by name, or by number from 1\n"
    "  --repeats sum|mean|last   for rows that share a series and a time\n"
    "  --absent zero|missing     what a time without a row stands for\n"
    "  --missing MARK    a word or number that stands for no value; none if all are data\n"
    "  --encoding NAME   such as cp1252 or utf-16; default UTF-8\n"
    "  --dates dmy|mdy|ymd\n"
    "  --decimal point|comma\n"
    "  --separator comma|semicolon|tab|pipe|space|none\n"
    "  --row-order       ignore the times and take the rows as they come\n"
    "Showing\n"
    "  --all             every method in the table, not only the best\n"
    "  --format table|csv\n"
    "  --report FILE.html\n"
    "--method, --metric, --forecast, --id, --time, --value and --missing may be repeated.\n"
    "\n"
    "Examples\n"
    "  basecast evaluate sales.csv --report sales.html\n"
    "  basecast evaluate sales.csv --method rolling_mean:1..24 --test 24 --metric mae\n"
    "  basecast forecast sales.csv --horizon 12 --level 80,95 --format csv\n"
    "  basecast compare backtest.csv --forecast my_model --require beats\n"
    "\n"
    "Exit status: 0 done, 1 --require not met, 2 bad usage or input. More: man basecast\n";

static bool is_given(char **arguments, const char *word) {
    for (; *arguments != NULL && strcmp(*arguments, word) != 0; arguments++) {
    }
    return *arguments != NULL;
}

static void list_methods(void) {
    const char *summary = NULL;
    const char *name = NULL;
    for (int64_t i = 0; (name = basecast_catalog(i, &summary)) != NULL; i++) {
        printf("%-21s %s\n", name, summary);
    }
    puts("\nA range in place of a number is a sweep: rolling_mean:1..24");
}

static bool is_same_file(FILE *file, const char *path) {
    struct stat one;
    struct stat other;
    return fstat(fileno(file), &one) == 0 && S_ISREG(one.st_mode) && stat(path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool read_file(const request *asked, panel *data) {
    FILE *file = strcmp(asked->file, "-") == 0 ? stdin : fopen(asked->file, "rb");
    if (file == NULL) {
        return FAIL("cannot open %s: %s", asked->file, strerror(errno));
    }
    const bool read = asked->report != NULL && is_same_file(file, asked->report)
                          ? FAIL("--report %s would overwrite the data", asked->report)
                          : panel_read(file, &asked->reading, data);
    fclose(file);
    return read;
}

static int run_and_show(const request *asked, const panel *data, findings *found) {
    batch_writer *write = asked->csv                   ? csv_write_batch
                          : asked->command == FORECAST ? terminal_write_forecasts
                                                       : NULL;
    if (!run(asked, data, write, found)) {
        return EXIT_BAD_INPUT;
    }
    if (asked->command != FORECAST && !asked->csv) {
        terminal_write_answer(found);
    } else if (asked->command == COMPARE) {
        terminal_note_verdicts(found);
    }
    if (asked->report != NULL && !report_write(found, asked->report)) {
        return EXIT_BAD_INPUT;
    }
    for (int model = 0; asked->must_beat && model < data->model_count; model++) {
        if (found->verdicts[model].outcome != BASECAST_VERDICT_BEATS) {
            return EXIT_NOT_MET;
        }
    }
    return EXIT_SUCCESS;
}

static int obey(int count, char **arguments) {
    if (arguments[0] == NULL) {
        fputs(help, stderr);
        return EXIT_BAD_INPUT;
    }
    if (is_given(arguments, "--help") || is_given(arguments, "-h") ||
        strcmp(arguments[0], "help") == 0) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }
    if (is_given(arguments, "--version")) {
        printf("basecast %s\n", basecast_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(arguments[0], "methods") == 0) {
        list_methods();
        return EXIT_SUCCESS;
    }
    request asked;
    panel data = {0};
    findings found = {0};
    const bool ready = request_parse(count, arguments, &asked) &&
                       (asked.report == NULL || report_check_path(asked.report)) &&
                       read_file(&asked, &data);
    const int status = ready ? run_and_show(&asked, &data, &found) : EXIT_BAD_INPUT;
    findings_free(&found);
    panel_free(&data);
    request_free(&asked);
    return status;
}

int main(int count, char **arguments) {
    /* A file that grows past its limit is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    const int status = obey(count - 1, arguments + (count > 0));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the results: %s", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return status;
}
