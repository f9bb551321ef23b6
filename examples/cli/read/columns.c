#include "read/columns.h"

#include "read/times.h"

typedef struct choice {
    const survey *found;
    bool *taken;
} choice;

phrase column_names(const survey *found, column_list list) {
    enum { MOST_SHOWN = 8 };
    phrase text = {""};
    for (int i = 0; i < list.count && i < MOST_SHOWN; i++) {
        const column_facts *each = &found->columns[list.indices[i]];
        const char *quote = each->named ? "\"" : "";
        text = say("%s%s%s%.60s%s", text.text, i > 0 ? ", " : "", quote, each->name, quote);
    }
    return list.count > MOST_SHOWN ? say("%s and %d more", text.text, list.count - MOST_SHOWN)
                                   : text;
}

static void take(choice *state, column_list *list, int index) {
    state->taken[index] = true;
    list->indices[list->count++] = index;
}

/* By its exact name, then by a like name, then by its number; -1 if there is none. */
static int column_called(const survey *found, const char *word) {
    for (int exact = 1; exact >= 0; exact--) {
        for (int i = 0; i < found->width; i++) {
            const char *name = found->columns[i].name;
            if (exact ? strcmp(name, word) == 0 : same_heading(cell_of(name), cell_of(word))) {
                return i;
            }
        }
    }
    char *end = NULL;
    const long position = strtol(word, &end, 10);
    return *end == '\0' && position >= 1 && position <= found->width ? (int)position - 1 : -1;
}

static bool take_asked(choice *state, word_list asked, const char *option, column_list *list) {
    const survey *found = state->found;
    list->indices = NEW(int, found->width);
    for (int i = 0; i < asked.count; i++) {
        const int index = column_called(found, asked.words[i]);
        if (index < 0) {
            for (list->count = 0; list->count < found->width; list->count++) {
                list->indices[list->count] = list->count;
            }
            return FAIL("%s: there is no column \"%s\"; the file has %s", option, asked.words[i],
                        column_names(found, *list).text);
        }
        if (state->taken[index]) {
            return FAIL("%s: the column \"%s\" is asked for twice", option, asked.words[i]);
        }
        take(state, list, index);
    }
    return true;
}

/* The first free column with this heading, or -1. */
static int headed(const choice *state, heading wanted) {
    for (int i = 0; i < state->found->width; i++) {
        const column_facts *each = &state->found->columns[i];
        if (!state->taken[i] && each->heading == wanted && each->holds != HOLDS_NOTHING) {
            return i;
        }
    }
    return -1;
}

static bool take_headed(choice *state, column_list *list, heading wanted) {
    const int index = headed(state, wanted);
    if (index >= 0) {
        take(state, list, index);
    }
    return index >= 0;
}

static bool counts_rows(const column_facts *each) {
    return each->holds == HOLDS_NUMBER && each->integers == each->counts[HOLDS_NUMBER] &&
           each->integers >= 3 && 3 * each->even_steps >= 2 * (each->integers - 2);
}

/* The fullest column of dates, with a known name if there is one, and then its column of hours. */
static bool take_dates(choice *state, column_list *times) {
    const column_facts *columns = state->found->columns;
    int best = -1;
    int best_worth = 0;
    for (int i = 0; i < state->found->width; i++) {
        const heading known = columns[i].heading;
        const int rank = known == HEADING_TIME || known == HEADING_DATE ? 2 : known < HEADING_TIME;
        const int worth = rank * SAMPLE_RECORDS + columns[i].counts[HOLDS_DATE];
        if (!state->taken[i] && columns[i].holds == HOLDS_DATE && worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    if (best < 0) {
        return false;
    }
    take(state, times, best);
    const int clock = headed(state, HEADING_TIME);
    const int hour = headed(state, HEADING_HOUR);
    if (!columns[best].has_clock && clock >= 0 && columns[clock].holds == HOLDS_TEXT) {
        take(state, times, clock);
    } else if (!columns[best].has_clock && hour >= 0) {
        take(state, times, hour);
    }
    return true;
}

static bool take_named_times(choice *state, column_list *times) {
    if (take_headed(state, times, HEADING_TIME) || take_headed(state, times, HEADING_DATE)) {
        return true;
    }
    if (take_headed(state, times, HEADING_YEAR)) {
        if (take_headed(state, times, HEADING_MONTH)) {
            (void)(take_headed(state, times, HEADING_DAY) &&
                   take_headed(state, times, HEADING_HOUR));
        } else {
            (void)(take_headed(state, times, HEADING_WEEK) ||
                   take_headed(state, times, HEADING_QUARTER));
        }
        return true;
    }
    for (int kind = HEADING_HOUR; kind >= HEADING_QUARTER && times->count == 0; kind--) {
        take_headed(state, times, (heading)kind);
    }
    return times->count > 0;
}

static void guess_times(choice *state, column_list *times, bool has_values) {
    const survey *found = state->found;
    int numbers = has_values;
    int first_number = -1;
    for (int i = found->width - 1; i >= 0; i--) {
        if (!state->taken[i] && found->columns[i].holds == HOLDS_NUMBER) {
            numbers++;
            first_number = i;
        }
    }
    const bool needed_as_value = numbers == 1 && first_number >= 0 &&
                                 found->columns[first_number].heading == HEADING_TIME &&
                                 found->width == 1;
    if (take_dates(state, times) || needed_as_value || take_named_times(state, times) ||
        numbers < 2 || first_number < 0) {
        return;
    }
    const column_facts *first = &found->columns[first_number];
    const bool leads_unnamed = !first->named && first->integers == first->counts[HOLDS_NUMBER] &&
                               (numbers == 2 || found->header_line > 0);
    if (leads_unnamed || (counts_rows(first) && first->heading != HEADING_VALUE)) {
        take(state, times, first_number);
    }
}

static void guess_ids(choice *state, roles *chosen) {
    if (take_headed(state, &chosen->ids, HEADING_ID)) {
        return;
    }
    chosen->ids_guessed = true;
    for (int index = 0; (index = headed(state, HEADING_GROUP)) >= 0;) {
        const column_facts *each = &state->found->columns[index];
        if (each->holds == HOLDS_NUMBER && each->integers < each->counts[HOLDS_NUMBER]) {
            break;
        }
        take(state, &chosen->ids, index);
    }
    for (int i = 0; i < state->found->width && chosen->ids.count == 0; i++) {
        const column_facts *each = &state->found->columns[i];
        if (!state->taken[i] && each->holds == HOLDS_TEXT && each->heading < HEADING_TIME &&
            each->counts[HOLDS_NOTHING] == 0 && (chosen->times.count > 0 || i == 0)) {
            take(state, &chosen->ids, i);
        }
    }
}

/* Columns that are empty so far may be series that start late; the table drops them if not. */
static void guess_values(choice *state, roles *chosen) {
    const survey *found = state->found;
    chosen->values_guessed = true;
    for (int i = 0; i < found->width; i++) {
        const column_facts *each = &found->columns[i];
        const bool in_table = found->header_line > 0 ? each->named : i < found->most_cells;
        const bool label = each->heading >= HEADING_ROW_NUMBER && found->width > 1;
        if (!state->taken[i] && in_table && !label &&
            (each->holds == HOLDS_NUMBER || each->holds == HOLDS_NOTHING)) {
            take(state, &chosen->values, i);
        }
    }
}

static bool has_times_across(const survey *found, column_list values) {
    int times = 0;
    for (int i = 0; i < values.count; i++) {
        const cell name = cell_of(found->columns[values.indices[i]].name);
        stamp time;
        const bool is_time = read_time(name, false, &time);
        const bool is_year = is_time && time.value.count >= 1800 && time.value.count <= 2200;
        times += month_named(name) != 0 || (is_time && (time.form != TIME_INTEGER || is_year)) ||
                 (cell_length(name) == 2 && take_prefix(&(cell){name.at, name.end}, "Q"));
    }
    return times >= 3 && 2 * times > values.count;
}

bool roles_choose(const survey *found, const hints *asked, roles *chosen) {
    *chosen = (roles){0};
    choice state = {found, NEW(bool, found->width)};
    const bool all_there = take_asked(&state, asked->ids, "--id", &chosen->ids) &&
                           take_asked(&state, asked->times, "--time", &chosen->times) &&
                           take_asked(&state, asked->values, "--value", &chosen->values) &&
                           take_asked(&state, asked->forecasts, "--forecast", &chosen->forecasts);
    if (all_there) {
        if (chosen->values.count == 0) {
            take_headed(&state, &chosen->values, HEADING_VALUE);
        }
        if (chosen->times.count == 0) {
            guess_times(&state, &chosen->times, chosen->values.count > 0);
        }
        if (chosen->ids.count == 0) {
            guess_ids(&state, chosen);
        }
        if (chosen->values.count == 0) {
            guess_values(&state, chosen);
        }
    }
    free(state.taken);
    if (!all_there) {
        return false;
    }
    /* With no column of numbers, the last of text shows the user which cell is none. */
    const int last = found->width - 1;
    const bool is_time = chosen->times.count > 0 && chosen->times.indices[0] == last;
    if (chosen->values.count == 0 && found->columns[last].holds == HOLDS_TEXT && !is_time) {
        chosen->values.indices[chosen->values.count++] = last;
    }
    if (chosen->values.count == 0) {
        return FAIL("no column holds the values as numbers; name it with --value");
    }
    const bool dated =
        chosen->times.count > 0 && found->columns[chosen->times.indices[0]].holds == HOLDS_DATE;
    if (chosen->values_guessed && !dated && has_times_across(found, chosen->values)) {
        return FAIL("the times run across the columns (%s); give the file a row for each time",
                    column_names(found, chosen->values).text);
    }
    return true;
}

void roles_free(roles *chosen) {
    free(chosen->ids.indices);
    free(chosen->times.indices);
    free(chosen->values.indices);
    free(chosen->forecasts.indices);
}
