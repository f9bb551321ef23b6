#include "arguments.h"

#include <errno.h>
#include <getopt.h>
#include <stddef.h>
#include <unistd.h>

enum { ANY = EVALUATE | FORECAST | COMPARE, SCORING = EVALUATE | COMPARE };

typedef struct flag {
    const char *name;
    int commands;
    enum { SWITCH, TEXT, WORD, NAME, NUMBER, PERIOD, LEVELS, SIGNIFICANCE, CHOICE } kind;
    size_t field;        /* its place in a request */
    const char *choices; /* such as "a|b" */
    const char *values;  /* a byte for each choice */
} flag;

static void add_word(word_list *list, const char *text) {
    list->words = resize((void *)list->words, list->count + 1, sizeof text);
    list->words[list->count++] = text;
}

static void add_name(char **list, const char *text) {
    const size_t used = *list != NULL ? strlen(*list) : 0;
    const size_t added = strlen(text) + 2;
    *list = resize(*list, (int64_t)(used + added), 1);
    snprintf(*list + used, added, "%s%s", used > 0 ? "," : "", text);
}

static void add_levels(basecast_options *options, const char *text) {
    for (char *end = NULL; end == NULL || *end == ',';) {
        const double level = strtod(end != NULL ? end + 1 : text, &end);
        if (!(level >= 1 && level < 100) || (*end != ',' && *end != '\0')) {
            FAIL("--level needs percentages from 1 to below 100, like 80,95, not \"%s\"", text);
        }
        double *levels = resize((void *)options->levels, options->level_count + 1, sizeof level);
        levels[options->level_count++] = level;
        options->levels = levels;
    }
}

static int64_t read_count(const char *name, const char *text) {
    const int least = strcmp(name, "gap") == 0 ? 0 : 1;
    char *end = NULL;
    errno = 0;
    const long long count = strtoll(text, &end, 10);
    if (*end != '\0' || errno != 0 || count < least) {
        FAIL("--%s needs a whole number from %d up, not \"%s\"", name, least, text);
    }
    return count;
}

static double read_significance(const char *text) {
    char *end = NULL;
    const double level = strtod(text, &end);
    if (*end != '\0' || !(level > 0 && level <= 0.5)) {
        FAIL("--significance needs a number above 0 and at most 0.5, not \"%s\"", text);
    }
    return level;
}

static int64_t read_choice(const flag *given, const char *text) {
    const char *value = given->values;
    for (const char *at = given->choices; *at != '\0'; value++) {
        const size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0) {
            return *value;
        }
        at += length + (at[length] == '|');
    }
    FAIL("--%s takes %s, not \"%s\"", given->name, given->choices, text);
}

static void take_value(const flag *given, const char *text, request *asked) {
    void *field = (char *)asked + given->field;
    if (given->kind == TEXT) {
        *(const char **)field = text;
    } else if (given->kind == WORD) {
        add_word(field, text);
    } else if (given->kind == NAME) {
        add_name(field, text);
    } else if (given->kind == LEVELS) {
        add_levels(field, text);
    } else if (given->kind == SIGNIFICANCE) {
        *(double *)field = read_significance(text);
    } else if (given->kind == CHOICE) {
        *(int64_t *)field = read_choice(given, text);
    } else {
        const bool is_auto = given->kind == PERIOD && strcmp(text, "auto") == 0;
        *(int64_t *)field = is_auto ? PERIOD_AUTO : read_count(given->name, text);
    }
}

#define AT(member) .field = offsetof(request, member)
static const flag flags[] = {
    {"method", ANY, NAME, AT(options.methods)},
    {"metric", SCORING, NAME, AT(options.metrics)},
    {"period", ANY, PERIOD, AT(options.period)},
    {"test", EVALUATE, NUMBER, AT(options.test)},
    {"horizon", ANY, NUMBER, AT(options.horizon)},
    {"step", SCORING, NUMBER, AT(options.step)},
    {"gap", SCORING, NUMBER, AT(options.gap)},
    {"window", ANY, NUMBER, AT(options.window)},
    {"refit", SCORING, NUMBER, AT(options.refit)},
    {"threads", ANY, NUMBER, AT(options.threads)},
    {"level", ANY, LEVELS, AT(options)},
    {"intervals", ANY, CHOICE, AT(options.intervals), "default|empirical", "\0\1"},
    {"forecast", COMPARE, WORD, AT(models)},
    {"backtest", COMPARE, TEXT, AT(backtest)},
    {"cutoff", COMPARE, TEXT, AT(matching.cutoff)},
    {"lead", COMPARE, TEXT, AT(matching.lead)},
    {"lead-from", COMPARE, CHOICE, AT(matching.leads), "0|1", "\1\2"},
    {"weights", SCORING, TEXT, AT(weights)},
    {"by", COMPARE, TEXT, AT(by)},
    {"require", COMPARE, CHOICE, AT(must_beat), "beats", "\1"},
    {"loss", COMPARE, CHOICE, AT(options.loss), "squared|absolute|pinball", "\0\1\2"},
    {"significance", COMPARE, SIGNIFICANCE, AT(options.significance)},
    {"id", ANY, WORD, AT(reading.ids)},
    {"time", ANY, WORD, AT(reading.times)},
    {"value", ANY, WORD, AT(reading.values)},
    {"repeats", ANY, CHOICE, AT(reading.repeats), "sum|mean|last", "\1\2\3"},
    {"absent", ANY, CHOICE, AT(reading.absent), "zero|missing", "\1\2"},
    {"missing", ANY, WORD, AT(reading.missing)},
    {"encoding", ANY, TEXT, AT(reading.encoding)},
    {"dates", ANY, CHOICE, AT(reading.dates), "dmy|mdy|ymd", "\1\2\3"},
    {"decimal", ANY, CHOICE, AT(reading.decimal_mark), "point|comma", ".,"},
    {"separator", ANY, CHOICE, AT(reading.separator), "comma|semicolon|tab|pipe|space|none",
     ",;\t| \n"},
    {"row-order", ANY, SWITCH, AT(reading.row_order)},
    {"format", ANY, CHOICE, AT(csv), "table|csv", "\0\1"},
    {"all", SCORING, SWITCH, AT(all)},
    {"report", ANY, TEXT, AT(report)},
};

/* What getopt_long() returns for a file and, from FIRST_FLAG on, for each flag. */
enum { A_FILE = 1, FIRST_FLAG = 256 };

static void take_found(int found, char **arguments, request *asked) {
    if (found == A_FILE) {
        if (asked->file != NULL) {
            FAIL("%s reads one file, but got \"%s\" and \"%s\"", arguments[0], asked->file, optarg);
        }
        asked->file = optarg;
        return;
    }
    const int index = (found >= FIRST_FLAG ? found : optopt) - FIRST_FLAG;
    if (index < 0) {
        const char *word = optopt != 0 ? (char[]){'-', (char)optopt, '\0'} : arguments[optind - 1];
        FAIL("unknown option %.*s; see basecast --help", (int)strcspn(word, "="), word);
    }
    const flag *given = &flags[index];
    if (!(given->commands & (int)asked->command)) {
        FAIL("--%s is no option of %s; see basecast --help", given->name, arguments[0]);
    }
    const char *text = given->kind == SWITCH ? "1" : optarg;
    if (found < FIRST_FLAG || *text == '\0' || (strncmp(text, "--", 2) == 0 && text[2] != '\0')) {
        FAIL("--%s %s value", given->name, given->kind == SWITCH ? "takes no" : "needs a");
    }
    if (given->field == offsetof(request, by) && asked->by != NULL) {
        FAIL("give --by once, and run the command again for another breakdown");
    }
    take_value(given, text, asked);
}

static void check_request(const char *name, const request *asked) {
    const basecast_backtest_options *matching = &asked->matching;
    if (asked->file == NULL) {
        FAIL("%s needs a file, or - for standard input", name);
    } else if (asked->command == FORECAST && asked->options.horizon == 0) {
        FAIL("forecast needs --horizon, the number of steps to forecast");
    } else if (asked->backtest != NULL) {
        if (strcmp(asked->file, "-") == 0 && strcmp(asked->backtest, "-") == 0) {
            FAIL("only one of the two files can be standard input");
        }
    } else if (matching->cutoff != NULL || matching->lead != NULL || matching->leads != 0) {
        FAIL("--cutoff, --lead and --lead-from describe the file of --backtest");
    } else if (asked->command == COMPARE && asked->models.count == 0) {
        FAIL("compare needs your model's forecasts: --backtest FILE, or --forecast COLUMN");
    }
}

void request_parse(int count, char **arguments, request *asked) {
    const char *name = arguments[0];
    *asked = (request){.options.size = sizeof asked->options,
                       .options.threads = smaller(larger(sysconf(_SC_NPROCESSORS_ONLN), 1), 1024),
                       .reading.size = sizeof asked->reading,
                       .matching.size = sizeof asked->matching};
    asked->command = strcmp(name, "evaluate") == 0   ? EVALUATE
                     : strcmp(name, "forecast") == 0 ? FORECAST
                                                     : COMPARE;
    if (asked->command == COMPARE && strcmp(name, "compare") != 0) {
        FAIL("unknown command \"%s\"; it is one of evaluate, forecast, compare and methods", name);
    }
    struct option options[COUNT(flags) + 1] = {{0}};
    for (int i = 0; i < COUNT(flags); i++) {
        options[i] = (struct option){flags[i].name, flags[i].kind != SWITCH, NULL, FIRST_FLAG + i};
    }
    for (int found = 0; (found = getopt_long(count, arguments, "-:", options, NULL)) != -1;) {
        take_found(found, arguments, asked);
    }
    /* What follows `--` is a file, whatever it starts with. */
    for (; optind < count; optind++) {
        optarg = arguments[optind];
        take_found(A_FILE, arguments, asked);
    }
    check_request(name, asked);
    const char *weights = asked->weights != NULL ? asked->weights : "";
    if (strcmp(weights, "equal") == 0 || strcmp(weights, "volume") == 0) {
        asked->options.weighting =
            *weights == 'e' ? BASECAST_WEIGHTS_EQUAL : BASECAST_WEIGHTS_VOLUME;
        asked->weights = NULL;
    }
}

void request_free(request *asked) {
    const void *owned[] = {asked->reading.ids,     asked->reading.times,   asked->reading.values,
                           asked->models.words,    asked->reading.missing, asked->options.methods,
                           asked->options.metrics, asked->options.levels};
    for (int i = 0; i < COUNT(owned); i++) {
        free((void *)owned[i]);
    }
}
