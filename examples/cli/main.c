/* basecast, the tool: reads a file, calls the library and shows what it found. */
#include "show/show.h"

#include <errno.h>
#include <signal.h>

static const char help[] =
    "What score must a forecasting model beat on this data, and does mine beat it?\n"
    "\n"
    "  basecast evaluate FILE                     rank the baselines by walking forward\n"
    "  basecast forecast FILE --horizon H         forecast past the end\n"
    "  basecast compare FILE --backtest FILE      judge forecasts made at several cutoffs\n"
    "  basecast compare FILE --forecast COLUMN    judge a column of forecasts beside the actuals\n"
    "  basecast methods                           list the methods and suites\n"
    "\n"
    "FILE is CSV with one series or many; - reads standard input.\n"
    "\n"
    "What to run\n"
    "  --method NAME     a method, sweep or suite; default standard, or auto for forecast\n"
    "  --metric NAME     default rmse; the first ranks the methods. Also me mae mse mdae mpe\n"
    "                    mape smape wape mase rmsse r2 theil_u pinball crps coverage winkler msis\n"
    "  --period M        points in a season, or auto to find it; default from the dates, or 1\n"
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
    "  --loss squared|absolute|pinball\n"
    "  --weights equal|volume|COL    how much each series counts\n"
    "  --by step|COL     also a verdict for each lead time, or each value of a column\n"
    "  --significance P  default 0.05\n"
    "Your forecasts\n"
    "  --forecast COL    a model; its bounds and quantiles are found by their names\n"
    "  --horizon, --step and --gap say how a column of them was made; default 1 step ahead\n"
    "  --cutoff COL      in a backtest, the last time that the model had seen\n"
    "  --lead COL        or else the lead time; --lead-from 0|1 is its number for 1 step\n"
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
    "  basecast compare sales.csv --backtest forecasts.csv --by step --require beats\n"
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

static bool all_beat(const basecast_summary *summary) {
    bool beats = true;
    for (int64_t model = 0; model < basecast_summary_model_count(summary); model++) {
        basecast_verdict verdict = {.size = sizeof verdict};
        check(basecast_summary_verdict(summary, model, &verdict, &failure));
        beats &= verdict.outcome == BASECAST_VERDICT_BEATS;
    }
    return beats;
}

static int run_command(int count, char **arguments) {
    request asked;
    panel data;
    findings found;
    request_parse(count, arguments, &asked);
    if (asked.report != NULL) {
        report_save(NULL, asked.report);
    }
    panel_read(&asked, &data);
    batch_writer *write = asked.csv && asked.by == NULL ? csv_write_batch
                          : asked.command == FORECAST   ? terminal_write_forecasts
                                                        : NULL;
    run(&asked, &data, write, &found);
    if (asked.csv && asked.by != NULL) {
        csv_write_breakdown(&found);
    }
    if (found.summary != NULL) {
        terminal_write_answer(&found);
    }
    if (asked.report != NULL) {
        report_write(&found);
    }
    const int status = asked.must_beat && !all_beat(found.summary) ? EXIT_NOT_MET : EXIT_SUCCESS;
    findings_free(&found);
    panel_free(&data);
    request_free(&asked);
    return status;
}

int main(int count, char **arguments) {
    /* A file that grows past its limit is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    int status = EXIT_SUCCESS;
    if (count < 2) {
        fputs(help, stderr);
        status = EXIT_BAD_INPUT;
    } else if (is_given(arguments, "--help") || is_given(arguments, "-h") ||
               strcmp(arguments[1], "help") == 0) {
        fputs(help, stdout);
    } else if (is_given(arguments, "--version")) {
        printf("basecast %s\n", basecast_version());
    } else if (strcmp(arguments[1], "methods") == 0) {
        list_methods();
    } else {
        status = run_command(count - 1, arguments + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        FAIL("cannot write the results: %s", strerror(errno));
    }
    return status;
}
