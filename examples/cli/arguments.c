#include "arguments.h"

#include <errno.h>
#include <stddef.h>

enum { ANY = EVALUATE | FORECAST | COMPARE, SCORING = EVALUATE | COMPARE };

typedef struct option option;
struct option {
    const char *name;
    int commands;
    bool (*take)(const option *self, const char *text, request *asked);
    size_t field;        /* its place in a request */
    const char *choices; /* such as "a|b" */
};

static void *field_of(const option *self, request *asked) {
    return (char *)asked + self->field;
}

static bool take_flag(const option *self, const char *text, request *asked) {
    (void)text;
    *(bool *)field_of(self, asked) = true;
    return true;
}

static bool take_text(const option *self, const char *text, request *asked) {
    *(const char **)field_of(self, asked) = text;
    return true;
}

static bool take_column(const option *self, const char *text, request *asked) {
    word_list *list = field_of(self, asked);
    list->words = resize(list->words, list->count + 1, sizeof(char *));
    list->words[list->count++] = text;
    return true;
}

static bool take_name(const option *self, const char *text, request *asked) {
    char **list = field_of(self, asked);
    const size_t used = *list != NULL ? strlen(*list) : 0;
    const size_t added = strlen(text) + 2;
    *list = resize(*list, (int64_t)(used + added), 1);
    snprintf(*list + used, added, "%s%s", used > 0 ? "," : "", text);
    return true;
}

static bool take_count(const option *self, const char *text, request *asked) {
    const int least = strcmp(self->name, "--gap") == 0 ? 0 : 1;
    char *end = NULL;
    errno = 0;
    const long long count = strtoll(text, &end, 10);
    *(int64_t *)field_of(self, asked) = count;
    return (*end == '\0' && errno == 0 && count >= least) ||
           FAIL("%s needs a whole number from %d up, not \"%s\"", self->name, least, text);
}

static bool take_levels(const option *self, const char *text, request *asked) {
    for (char *end = NULL; end == NULL || *end == ',';) {
        const double level = strtod(end != NULL ? end + 1 : text, &end);
        if (!(level >= 1 && level < 100) || (*end != ',' && *end != '\0')) {
            return FAIL("%s needs percentages from 1 to below 100, like 80,95, not \"%s\"",
                        self->name, text);
        }
        asked->levels = resize(asked->levels, asked->options.level_count + 1, sizeof(double));
        asked->levels[asked->options.level_count++] = level;
    }
    return true;
}

static bool take_significance(const option *self, const char *text, request *asked) {
    char *end = NULL;
    const double level = asked->options.significance = strtod(text, &end);
    return (*end == '\0' && level > 0 && level <= 0.5) ||
           FAIL("%s needs a number above 0 and at most 0.5, not \"%s\"", self->name, text);
}

static bool choose(const option *self, const char *text, int *index) {
    *index = 0;
    for (const char *at = self->choices; *at != '\0'; ++*index) {
        const size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0) {
            return true;
        }
        at += length + (at[length] == '|');
    }
    return FAIL("%s takes %s, not \"%s\"", self->name, self->choices, text);
}

static bool take_choice(const option *self, const char *text, request *asked) {
    int index = 0;
    if (!choose(self, text, &index)) {
        return false;
    }
    switch (self->field) {
    case offsetof(request, csv):
        asked->csv = index == 1;
        break;
    case offsetof(request, must_beat):
        asked->must_beat = true;
        break;
    case offsetof(request, options.intervals):
        asked->options.intervals = index;
        break;
    case offsetof(request, options.loss):
        asked->options.loss = index;
        break;
    case offsetof(request, hints.dates):
        asked->hints.dates = (date_order)(DAY_FIRST + index);
        break;
    case offsetof(request, hints.decimal):
        asked->hints.decimal = ".,"[index];
        break;
    default:
        asked->hints.separator = ",;\t| \n"[index];
    }
    return true;
}

#define AT(member) offsetof(request, member)
static const option known_options[] = {
    {"--method", ANY, take_name, AT(methods), NULL},
    {"--metric", SCORING, take_name, AT(metrics), NULL},
    {"--period", ANY, take_count, AT(options.period), NULL},
    {"--test", EVALUATE, take_count, AT(options.test), NULL},
    {"--horizon", EVALUATE | FORECAST, take_count, AT(options.horizon), NULL},
    {"--step", EVALUATE, take_count, AT(options.step), NULL},
    {"--gap", EVALUATE, take_count, AT(options.gap), NULL},
    {"--window", ANY, take_count, AT(options.window), NULL},
    {"--refit", SCORING, take_count, AT(options.refit), NULL},
    {"--threads", ANY, take_count, AT(options.threads), NULL},
    {"--level", EVALUATE | FORECAST, take_levels, 0, NULL},
    {"--intervals", EVALUATE | FORECAST, take_choice, AT(options.intervals), "default|empirical"},
    {"--forecast", COMPARE, take_column, AT(hints.forecasts), NULL},
    {"--require", COMPARE, take_choice, AT(must_beat), "beats"},
    {"--loss", COMPARE, take_choice, AT(options.loss), "squared|absolute"},
    {"--significance", COMPARE, take_significance, 0, NULL},
    {"--id", ANY, take_column, AT(hints.ids), NULL},
    {"--time", ANY, take_column, AT(hints.times), NULL},
    {"--value", ANY, take_column, AT(hints.values), NULL},
    {"--dates", ANY, take_choice, AT(hints.dates), "dmy|mdy|ymd"},
    {"--decimal", ANY, take_choice, AT(hints.decimal), "point|comma"},
    {"--separator", ANY, take_choice, AT(hints.separator), "comma|semicolon|tab|pipe|space|none"},
    {"--row-order", ANY, take_flag, AT(hints.row_order), NULL},
    {"--format", ANY, take_choice, AT(csv), "table|csv"},
    {"--all", SCORING, take_flag, AT(all), NULL},
    {"--report", SCORING, take_text, AT(report), NULL},
};

/* Takes `--name value` or `--name=value` at `*at`, and moves past it. */
static bool take_option(char ***at, const char *command_name, request *asked) {
    const char *word = *(*at)++;
    const int length = (int)strcspn(word, "=");
    for (const option *each = known_options; each < known_options + COUNT(known_options); each++) {
        if (strncmp(word, each->name, (size_t)length) != 0 || each->name[length] != '\0') {
            continue;
        }
        if (!(each->commands & (int)asked->command)) {
            return FAIL("%s is no option of %s; see basecast --help", each->name, command_name);
        }
        if (each->take == take_flag) {
            return word[length] == '\0' ? take_flag(each, NULL, asked)
                                        : FAIL("%s takes no value", each->name);
        }
        const char *text = word[length] == '=' ? word + length + 1 : *(*at)++;
        const bool given = text != NULL && *text != '\0' && strncmp(text, "--", 2) != 0;
        return given ? each->take(each, text, asked) : FAIL("%s needs a value", each->name);
    }
    return FAIL("unknown option %.*s; see basecast --help", length, word);
}

bool request_parse(char **arguments, request *asked) {
    const char *name = arguments[0];
    *asked = (request){.options.size = sizeof(basecast_options)};
    asked->command = strcmp(name, "evaluate") == 0   ? EVALUATE
                     : strcmp(name, "forecast") == 0 ? FORECAST
                                                     : COMPARE;
    if (asked->command == COMPARE && strcmp(name, "compare") != 0) {
        return FAIL("unknown command \"%s\"; it is one of evaluate, forecast, compare and methods",
                    name);
    }
    for (char **at = arguments + 1; *at != NULL;) {
        if ((*at)[0] == '-' && (*at)[1] != '\0') {
            if (!take_option(&at, name, asked)) {
                return false;
            }
        } else if (asked->file != NULL) {
            return FAIL("%s reads one file, but got \"%s\" and \"%s\"", name, asked->file, *at);
        } else {
            asked->file = *at++;
        }
    }
    asked->options.methods = asked->methods;
    asked->options.metrics = asked->metrics;
    asked->options.levels = asked->levels;
    if (asked->file == NULL) {
        return FAIL("%s needs a file, or - for standard input", name);
    }
    if (asked->command == FORECAST && asked->options.horizon == 0) {
        return FAIL("forecast needs --horizon, the number of steps to forecast");
    }
    return asked->command != COMPARE || asked->hints.forecasts.count > 0 ||
           FAIL("compare needs --forecast, the column that holds your model's forecasts");
}

void request_free(request *asked) {
    free(asked->hints.ids.words);
    free(asked->hints.times.words);
    free(asked->hints.values.words);
    free(asked->hints.forecasts.words);
    free(asked->methods);
    free(asked->metrics);
    free(asked->levels);
}
