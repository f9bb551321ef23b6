/* A signature's letters say what each argument is: P a period, W or K a count of values, A or B a
 * weight, V any number. */
#include "method/name.h"

#include "base/error.h"
#include "base/limits.h"

static int is_whole(char letter) {
    return letter == 'P' || letter == 'W' || letter == 'K';
}

static int64_t *whole_of(bc_method *method, char letter) {
    return letter == 'P' ? &method->period : &method->window;
}

static basecast_status read_range(bc_text name, bc_argument *argument, basecast_error *error) {
    bc_text rest = argument->text;
    int is_valid = basecast__text_integer(basecast__text_next(&rest, '.'), &argument->low);
    argument->high = argument->low;
    if (rest.at != NULL) {
        is_valid &=
            rest.length > 1 && rest.at[0] == '.' &&
            basecast__text_integer((bc_text){rest.at + 1, rest.length - 1}, &argument->high);
    }
    if (!is_valid || argument->low < 1) {
        return BC_INVALID(error,
                          "method \"%.*s\": %c must be a whole number from 1 up, or a sweep "
                          "such as 1..24",
                          BC_SHOW(name), argument->letter);
    }
    if (argument->high < argument->low) {
        return BC_INVALID(error, "method \"%.*s\": the sweep ends before it starts", BC_SHOW(name));
    }
    return BASECAST_OK;
}

static basecast_status read_number(bc_text name, const bc_argument *argument, double *number,
                                   basecast_error *error) {
    const int is_weight = argument->letter != 'V';
    if (!basecast__text_number(argument->text, number) ||
        (is_weight && (*number < 0 || *number > 1))) {
        return BC_INVALID(error, "method \"%.*s\": %c must be %s", BC_SHOW(name), argument->letter,
                          is_weight ? "a weight from 0 to 1" : "a finite number");
    }
    return BASECAST_OK;
}

static basecast_status read_arguments(bc_text name, bc_text rest, bc_name_pattern *pattern,
                                      basecast_error *error) {
    bc_method *method = &pattern->method;
    const char *signature = method->family->signature;
    const char *letters = signature + pattern->word.length;
    int64_t points = 1;
    for (; letters[0] == ':' && rest.at != NULL; letters += 2) {
        bc_argument *argument = &pattern->arguments[pattern->argument_count++];
        *argument = (bc_argument){letters[1], basecast__text_next(&rest, ':'), 0, 0};
        if (is_whole(argument->letter)) {
            BC_TRY(read_range(name, argument, error));
            *whole_of(method, argument->letter) = argument->low;
            pattern->count = bc_times(pattern->count, argument->high - argument->low + 1);
            points = bc_times(points, argument->high);
        } else {
            BC_TRY(read_number(name, argument,
                               letters[1] == 'V'   ? &method->constant
                               : letters[1] == 'B' ? &method->beta
                                                   : &method->alpha,
                               error));
        }
    }
    if (letters[0] != '\0' || rest.at != NULL) {
        return BC_INVALID(error, "method \"%.*s\": write it as %s", BC_SHOW(name), signature);
    }
    if (points > BC_MAX_WINDOW) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "method \"%.*s\" looks back further than the limit of %d points",
                       BC_SHOW(name), BC_MAX_WINDOW);
    }
    return BASECAST_OK;
}

/* For a name such as "stl:24:168". */
__attribute__((cold)) static basecast_status
read_periods(bc_text name, bc_text rest, bc_method *method, basecast_error *error) {
    for (int64_t i = 0, period = 0, last = 1; rest.at != NULL; i++, last = period) {
        if (i > BC_MAX_MORE_PERIODS ||
            !basecast__text_integer(basecast__text_next(&rest, ':'), &period) || period <= last) {
            return BC_INVALID(
                error,
                "method \"%.*s\": give at most %d periods, each above 1 and longer than the last",
                BC_SHOW(name), 1 + BC_MAX_MORE_PERIODS);
        }
        if (period > BC_MAX_WINDOW) {
            return BC_FAIL(error, BASECAST_OVER_LIMIT,
                           "method \"%.*s\": the limit of a period is %d", BC_SHOW(name),
                           BC_MAX_WINDOW);
        }
        if (i == 0) {
            method->period = period;
        } else {
            method->more_periods[i - 1] = (int32_t)period;
        }
    }
    return BASECAST_OK;
}

static const bc_family *find_family(const bc_registry *registry, bc_text word, int *place) {
    for (*place = 0; *place < registry->count; ++*place) {
        const char *signature = registry->families[*place]->signature;
        if (word.length > 0 && word.at[0] == signature[0] && bc_text_is(word, signature)) {
            return registry->families[*place];
        }
    }
    return NULL;
}

basecast_status basecast__pattern_parse(const bc_registry *registry, bc_text name, int64_t period,
                                        bc_name_pattern *pattern, basecast_error *error) {
    if (name.length > BC_MAX_NAME) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "method \"%.*s...\" is over %d bytes",
                       BC_SHOW(name), BC_MAX_NAME);
    }
    bc_text rest = name;
    pattern->word = basecast__text_next(&rest, ':');
    const bc_family *family = find_family(registry, pattern->word, &pattern->place);
    if (family == NULL) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME, "unknown method \"%.*s\"", BC_SHOW(name));
    }
    pattern->method = (bc_method){
        .family = family, .period = family->takes_period ? period : 1, .registry = registry};
    pattern->arguments[0] = pattern->arguments[1] = (bc_argument){0};
    pattern->argument_count = 0;
    pattern->count = 1;
    if (family->takes_more_periods) {
        pattern->word = name;
        return read_periods(name, rest, &pattern->method, error);
    }
    return read_arguments(name, rest, pattern, error);
}

__attribute__((cold)) basecast_status basecast__method_named(const bc_registry *registry,
                                                             const char *name, int64_t period,
                                                             bc_method *method,
                                                             basecast_error *error) {
    const bc_text text = bc_text_of(name);
    const int is_list =
        bc_text_is(text, "simple") || bc_text_is(text, "standard") || strchr(name, ',') != NULL;
    bc_name_pattern pattern;
    if (!is_list) {
        BC_TRY(basecast__pattern_parse(registry, text, period, &pattern, error));
    }
    if (is_list || pattern.count > 1) {
        return BC_INVALID(error, "a forecaster takes one method, and \"%.*s\" is several",
                          BC_SHOW(text));
    }
    *method = pattern.method;
    bc_method_resolve(method);
    return BASECAST_OK;
}

static char *append(char *to, bc_text text) {
    memcpy(to, text.at, (size_t)text.length);
    return to + text.length;
}

static inline char *write_argument(char *to, const bc_argument *argument, int64_t whole) {
    if (argument->letter == '\0') {
        return to;
    }
    *to = ':';
    return is_whole(argument->letter) ? bc_write_integer(to + 1, whole)
                                      : append(to + 1, argument->text);
}

static void set_argument(bc_method *method, const bc_argument *argument, int64_t whole) {
    if (is_whole(argument->letter)) {
        *whole_of(method, argument->letter) = whole;
    }
}

/* An argument that is absent, or is not whole, runs from 0 to 0. */
int64_t basecast__pattern_expand(const bc_name_pattern *pattern, int32_t traits, bc_method *methods,
                                 int32_t *starts, char *text, int64_t length) {
    const bc_argument outer = pattern->arguments[pattern->argument_count == 2 ? 0 : 1];
    const bc_argument inner = pattern->arguments[pattern->argument_count == 2 ? 1 : 0];
    char *end = text + length;
    for (int64_t i = outer.low; i <= outer.high; i++) {
        char stem[BC_MAX_NAME + BC_NAME_SLACK] = {0};
        const int64_t stem_length = write_argument(append(stem, pattern->word), &outer, i) - stem;
        for (int64_t k = inner.low; k <= inner.high; k++, methods++) {
            *methods = pattern->method;
            set_argument(methods, &outer, i);
            set_argument(methods, &inner, k);
            bc_method_resolve(methods);
            methods->traits |= traits;
            *starts++ = (int32_t)(end - text);
            for (int64_t done = 0; done < stem_length; done += BC_NAME_SLACK) {
                memcpy(end + done, stem + done, BC_NAME_SLACK);
            }
            end = write_argument(end + stem_length, &inner, k);
            *end++ = '\0';
        }
    }
    return end - text;
}
