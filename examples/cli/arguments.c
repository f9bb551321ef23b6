#include "arguments.h"

#include <errno.h>
#include <getopt.h>
#include <stddef.h>
#include <unistd.h>

enum { ANY = EVALUATE | FORECAST | COMPARE, SCORING = EVALUATE | COMPARE };

typedef struct flag flag;
struct flag {
    const char *name;
    int commands;
    bool (*take)(const flag *self, const char *text, request *asked);
    size_t field;        /* its place in a request */
    const char *choices; /* such as "a|b" */
    const char *values;  /* a byte for each choice */
};

static void *field_of(const flag *self, request *asked) {
    return (char *)asked + self->field;
}

static bool take_switch(const flag *self, const char *text, request *asked) {
    (void)text;
    *(int64_t *)field_of(self, asked) = 1;
    return true;
}

static bool take_text(const flag *self, const char *text, request *asked) {
    *(const char **)field_of(self, asked) = text;
    return true;
}

/* In the reader's options, a list's count follows it. */
static bool take_word(const flag *self, const char *text, request *asked) {
    struct __attribute__((may_alias)) {
        const char **words;
        int64_t count;
    } *list = field_of(self, asked);
    list->words = resize(list->words, list->count + 1, sizeof(char *));
    list->words[list->count++] = text;
    return true;
}

static bool take_model(const flag *self, const char *text, request *asked) {
    const char **models =
        resize((void *)asked->matching.models, ++asked->matching.model_count, sizeof text);
    models[asked->matching.model_count - 1] = text;
    *(const char ***)field_of(self, asked) = models;
    return true;
}

static bool take_weights(const flag *self, const char *text, request *asked) {
    asked->options.weighting =
        strcmp(text, "equal") == 0 ? BASECAST_WEIGHTS_EQUAL : BASECAST_WEIGHTS_VOLUME;
    return take_text(self, strcmp(text, "equal") == 0 || strcmp(text, "volume") == 0 ? NULL : text,
                     asked);
}

static bool take_name(const flag *self, const char *text, request *asked) {
    char **list = field_of(self, asked);
    const size_t used = *list != NULL ? strlen(*list) : 0;
    const size_t added = strlen(text) + 2;
    *list = resize(*list, (int64_t)(used + added), 1);
    snprintf(*list + used, added, "%s%s", used > 0 ? "," : "", text);
    return true;
}

static bool take_count(const flag *self, const char *text, request *asked) {
    const int least = strcmp(self->name, "gap") == 0 ? 0 : 1;
    char *end = NULL;
    errno = 0;
    const long long count = strtoll(text, &end, 10);
    *(int64_t *)field_of(self, asked) = count;
    return (*end == '\0' && errno == 0 && count >= least) ||
           FAIL("--%s needs a whole number from %d up, not \"%s\"", self->name, least, text);
}

static bool take_period(const flag *self, const char *text, request *asked) {
    asked->finds_period = strcmp(text, "auto") == 0;
    return asked->finds_period || take_count(self, text, asked);
}

static bool take_levels(const flag *self, const char *text, request *asked) {
    for (char *end = NULL; end == NULL || *end == ',';) {
        const double level = strtod(end != NULL ? end + 1 : text, &end);
        if (!(level >= 1 && level < 100) || (*end != ',' && *end != '\0')) {
            return FAIL("--%s needs percentages from 1 to below 100, like 80,95, not \"%s\"",
                        self->name, text);
        }
        double *levels =
            resize((void *)asked->options.levels, asked->options.level_count + 1, sizeof level);
        levels[asked->options.level_count++] = level;
        asked->options.levels = levels;
    }
    return true;
}

static bool take_significance(const flag *self, const char *text, request *asked) {
    char *end = NULL;
    const double level = asked->options.significance = strtod(text, &end);
    return (*end == '\0' && level > 0 && level <= 0.5) ||
           FAIL("--%s needs a number above 0 and at most 0.5, not \"%s\"", self->name, text);
}

static bool take_choice(const flag *self, const char *text, request *asked) {
    const char *value = self->values;
    for (const char *at = self->choices; *at != '\0'; value++) {
        const size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0) {
            *(int64_t *)field_of(self, asked) = (unsigned char)*value;
            return true;
        }
        at += length + (at[length] == '|');
    }
    return FAIL("--%s takes %s, not \"%s\"", self->name, self->choices, text);
}

#define AT(member) .field = offsetof(request, member)
static const flag flags[] = {
    {"method", ANY, take_name, AT(options.methods)},
    {"metric", SCORING, take_name, AT(options.metrics)},
    {"period", ANY, take_period, AT(options.period)},
    {"test", EVALUATE, take_count, AT(options.test)},
    {"horizon", ANY, take_count, AT(options.horizon)},
    {"step", SCORING, take_count, AT(options.step)},
    {"gap", SCORING, take_count, AT(options.gap)},
    {"window", ANY, take_count, AT(options.window)},
    {"refit", SCORING, take_count, AT(options.refit)},
    {"threads", ANY, take_count, AT(options.threads)},
    {"level", ANY, take_levels, AT(options.levels)},
    {"intervals", ANY, take_choice, AT(options.intervals), "default|empirical", "\0\1"},
    {"forecast", COMPARE, take_model, AT(matching.models)},
    {"backtest", COMPARE, take_text, AT(backtest)},
    {"cutoff", COMPARE, take_text, AT(matching.cutoff)},
    {"lead", COMPARE, take_text, AT(matching.lead)},
    {"lead-from", COMPARE, take_choice, AT(matching.leads), "0|1", "\1\2"},
    {"weights", SCORING, take_weights, AT(weights)},
    {"by", COMPARE, take_text, AT(by)},
    {"require", COMPARE, take_choice, AT(must_beat), "beats", "\1"},
    {"loss", COMPARE, take_choice, AT(options.loss), "squared|absolute|pinball", "\0\1\2"},
    {"significance", COMPARE, take_significance, AT(options.significance)},
    {"id", ANY, take_word, AT(reading.ids)},
    {"time", ANY, take_word, AT(reading.times)},
    {"value", ANY, take_word, AT(reading.values)},
    {"repeats", ANY, take_choice, AT(reading.repeats), "sum|mean|last", "\1\2\3"},
    {"absent", ANY, take_choice, AT(reading.absent), "zero|missing", "\1\2"},
    {"missing", ANY, take_word, AT(reading.missing)},
    {"encoding", ANY, take_text, AT(reading.encoding)},
    {"dates", ANY, take_choice, AT(reading.dates), "dmy|mdy|ymd", "\1\2\3"},
    {"decimal", ANY, take_choice, AT(reading.decimal_mark), "point|comma", ".,"},
    {"separator", ANY, take_choice, AT(reading.separator), "comma|semicolon|tab|pipe|space|none",
     ",;\t| \n"},
    {"row-order", ANY, take_switch, AT(reading.row_order)},
    {"format", ANY, take_choice, AT(csv), "table|csv", "\0\1"},
    {"all", SCORING, take_switch, AT(all)},
    {"report", ANY, take_text, AT(report)},
};

/* What getopt_long() returns for a file and, from FIRST_FLAG on, for each flag. */
enum { A_FILE = 1, FIRST_FLAG = 256 };

static bool take_found(int found, char **arguments, request *asked) {
    if (found == A_FILE) {
        const char *earlier = asked->file;
        asked->file = optarg;
        return earlier == NULL ||
               FAIL("%s reads one file, but got \"%s\" and \"%s\"", arguments[0], earlier, optarg);
    }
    const int index = (found >= FIRST_FLAG ? found : optopt) - FIRST_FLAG;
    if (index < 0) {
        const char *word = optopt != 0 ? (char[]){'-', (char)optopt, '\0'} : arguments[optind - 1];
        return FAIL("unknown option %.*s; see basecast --help", (int)strcspn(word, "="), word);
    }
    const flag *given = &flags[index];
    if (!(given->commands & (int)asked->command)) {
        return FAIL("--%s is no option of %s; see basecast --help", given->name, arguments[0]);
    }
    if (given->take == take_switch) {
        return found >= FIRST_FLAG ? take_switch(given, NULL, asked)
                                   : FAIL("--%s takes no value", given->name);
    }
    const bool has_value = found >= FIRST_FLAG && *optarg != '\0' &&
                           (strncmp(optarg, "--", 2) != 0 || optarg[2] == '\0');
    return has_value ? given->take(given, optarg, asked) : FAIL("--%s needs a value", given->name);
}

bool request_parse(int count, char **arguments, request *asked) {
    const char *name = arguments[0];
    *asked = (request){.options.size = sizeof asked->options,
                       .options.threads = smaller(larger(sysconf(_SC_NPROCESSORS_ONLN), 1), 1024),
                       .reading.size = sizeof asked->reading,
                       .matching.size = sizeof asked->matching};
    asked->command = strcmp(name, "evaluate") == 0   ? EVALUATE
                     : strcmp(name, "forecast") == 0 ? FORECAST
                                                     : COMPARE;
    if (asked->command == COMPARE && strcmp(name, "compare") != 0) {
        return FAIL("unknown command \"%s\"; it is one of evaluate, forecast, compare and methods",
                    name);
    }
    struct option options[COUNT(flags) + 1] = {{0}};
    for (int i = 0; i < COUNT(flags); i++) {
        options[i] =
            (struct option){flags[i].name, flags[i].take != take_switch, NULL, FIRST_FLAG + i};
    }
    for (int found = 0; (found = getopt_long(count, arguments, "-:", options, NULL)) != -1;) {
        if (!take_found(found, arguments, asked)) {
            return false;
        }
    }
    /* What follows `--` is a file, whatever it starts with. */
    for (; optind < count; optind++) {
        optarg = arguments[optind];
        if (!take_found(A_FILE, arguments, asked)) {
            return false;
        }
    }
    if (asked->file == NULL) {
        return FAIL("%s needs a file, or - for standard input", name);
    }
    if (asked->command == FORECAST && asked->options.horizon == 0) {
        return FAIL("forecast needs --horizon, the number of steps to forecast");
    }
    const basecast_backtest_options *matching = &asked->matching;
    if (asked->backtest != NULL) {
        return strcmp(asked->file, "-") != 0 || strcmp(asked->backtest, "-") != 0 ||
               FAIL("only one of the two files can be standard input");
    }
    if (matching->cutoff != NULL || matching->lead != NULL || matching->leads != 0) {
        return FAIL("--cutoff, --lead and --lead-from describe the file of --backtest");
    }
    return asked->command != COMPARE || matching->model_count > 0 ||
           FAIL("compare needs your model's forecasts: --backtest FILE, or --forecast COLUMN");
}

void request_free(request *asked) {
    const void *owned[] = {asked->reading.ids,     asked->reading.times,   asked->reading.values,
                           asked->matching.models, asked->reading.missing, asked->options.methods,
                           asked->options.metrics, asked->options.levels};
    for (int i = 0; i < COUNT(owned); i++) {
        free((void *)owned[i]);
    }
}
