#include "read/survey.h"

#include "read/numbers.h"
#include "read/times.h"

static content content_of(cell text) {
    numeral value;
    stamp time;
    const number_kind kind = read_number(text, &value);
    if (kind != NOT_A_NUMBER) {
        return kind == NUMBER_MISSING ? HOLDS_NOTHING : HOLDS_NUMBER;
    }
    return read_time(text, false, &time) || read_time(text, true, &time) ? HOLDS_DATE : HOLDS_TEXT;
}

static bool holds_data(const records *from) {
    for (int i = 0; i < from->count; i++) {
        if (content_of(from->cells[i]) >= HOLDS_NUMBER) {
            return true;
        }
    }
    return false;
}

/* 12,5 on each line is one column if some line has no comma: its header, or a whole number.
 * Yet 1,5 and 2,7 and 3,4 under a title are times and values. */
static bool is_one_column(records *from) {
    int with_comma = 0;
    int without = 0;
    int words = 0;
    int counting = 0;
    uint64_t above = 0;
    bool under_one_name = false;
    for (records_restart(from, NO_SEPARATOR, true); records_next(from);) {
        const cell line = from->cells[0];
        const bool has_comma = memchr(line.at, ',', cell_length(line)) != NULL;
        if (content_of(line) == HOLDS_NUMBER) {
            uint64_t leading = 0;
            take_digits(&(cell){line.at, line.end}, &leading);
            counting += with_comma > 0 && leading == above + 1 && !from->quoted;
            above = leading;
            *(has_comma ? &with_comma : &without) += 1;
        } else if (with_comma + without > 0) {
            words += has_comma;
        } else if (!is_empty(line) && *line.at != '#') {
            under_one_name = !has_comma;
            words = has_comma && !from->quoted ? SAMPLE_RECORDS : 0;
        }
    }
    const bool counts_rows = with_comma >= 3 && counting == with_comma - 1;
    return with_comma + without > 2 * words && ((under_one_name && !counts_rows) || without > 0);
}

/* The one that splits the most lines of data. A comma may be a decimal mark, so it loses ties. */
static char find_separator(records *from) {
    char best = NO_SEPARATOR;
    int most_split = 0;
    for (const char *candidate = "\t;|,"; *candidate != '\0'; candidate++) {
        int split = 0;
        for (records_restart(from, *candidate, true); records_next(from);) {
            split += from->count > 1 && holds_data(from);
        }
        if (split > most_split + (*candidate == ',' ? most_split / 2 : 0)) {
            most_split = split;
            best = *candidate;
        }
    }
    return (char)(best != NO_SEPARATOR && is_one_column(from) ? NO_SEPARATOR : best);
}

static void count_cell(column_facts *into, cell text) {
    stamp time;
    into->counts[content_of(text)]++;
    const unsigned form = read_time(text, false, &time) ? time.form : 0;
    into->has_clock |= (form & TIME_HAS_CLOCK) != 0;
    if (form == TIME_INTEGER) {
        const uint64_t step = (uint64_t)time.value.count - (uint64_t)into->last;
        into->even_steps += (into->integers >= 1 && step == 1) ||
                            (into->integers >= 2 && step == into->last_step && step != 0);
        into->integers++;
        into->last = time.value.count;
        into->last_step = step;
    }
}

static void widen(survey *found, int width) {
    if (width > found->width) {
        found->columns = resize(found->columns, width, sizeof(column_facts));
        memset(found->columns + found->width, 0,
               (size_t)(width - found->width) * sizeof(column_facts));
        found->width = width;
    }
}

/* Judges the columns by the rows from `first_line` on. */
static void count_contents(records *from, survey *found) {
    found->width = found->rows = 0;
    for (records_restart(from, found->separator, true); records_next(from);) {
        if (from->line >= found->first_line && holds_data(from)) {
            widen(found, from->count);
            for (int i = 0; i < from->count; i++) {
                count_cell(&found->columns[i], from->cells[i]);
            }
            found->rows++;
        }
    }
    for (int i = 0; i < found->width; i++) {
        column_facts *each = &found->columns[i];
        for (int kind = HOLDS_TEXT; kind < CONTENTS; kind++) {
            if (each->counts[kind] > 0 &&
                (each->holds == HOLDS_NOTHING || each->counts[kind] >= each->counts[each->holds])) {
                each->holds = (content)kind;
            }
        }
    }
}

/* A column that most rows fill with a number or a date: those tell data from other lines. */
static bool is_telling(const survey *found, const column_facts *each) {
    return each->holds >= HOLDS_NUMBER && 2 * each->counts[each->holds] > found->rows;
}

/* The column that tells best: the first of dates, or else the fullest of numbers. */
static int key_column(const survey *found) {
    int key = 0;
    int best = 0;
    for (int i = 0; i < found->width; i++) {
        const column_facts *each = &found->columns[i];
        const int worth = is_telling(found, each)       ? SAMPLE_RECORDS + (int)each->holds
                          : each->holds >= HOLDS_NUMBER ? each->counts[each->holds]
                                                        : 0;
        if (worth > best) {
            best = worth;
            key = i;
        }
    }
    return key;
}

static bool fits(const records *from, const survey *found, int index) {
    return content_of(cell_at(from, index)) == found->columns[index].holds;
}

static bool is_full_row(const records *from, const survey *found, int key) {
    for (int i = 0; i < found->width; i++) {
        if ((i == key || is_telling(found, &found->columns[i])) && !fits(from, found, i)) {
            return false;
        }
    }
    return true;
}

static bool is_asked_for(const hints *asked, cell name) {
    const word_list lists[] = {asked->ids, asked->times, asked->values, asked->forecasts};
    for (int list = 0; list < COUNT(lists); list++) {
        for (int i = 0; i < lists[list].count; i++) {
            if (same_heading(name, cell_of(lists[list].words[i]))) {
                return true;
            }
        }
    }
    return false;
}

/* How much a line above the data looks like its header rather than a title, a detail of the
 * export or a row of units; 0 if it cannot be. */
static int header_score(const records *from, const survey *found, int key, const hints *asked) {
    const cell label = cell_at(from, key);
    const bool nameless_index = is_empty(label) && from->count > 1;
    const bool date_above_numbers = content_of(label) == HOLDS_DATE && !fits(from, found, key);
    if (content_of(label) != HOLDS_TEXT && !nameless_index && !date_above_numbers) {
        return 0;
    }
    int score = 0;
    int filled = 0;
    for (int i = 0; i < from->count && i < found->width; i++) {
        const cell name = from->cells[i];
        if (!is_empty(name)) {
            const heading known = heading_of(name);
            filled++;
            score += content_of(name) == HOLDS_TEXT ? 16 : 8;
            score += known >= HEADING_TIME ? 8 : known != HEADING_UNKNOWN ? 4 : 0;
            score += is_asked_for(asked, name) ? 32 : 0;
            score -=
                strchr("#([-`", *name.at) != NULL || take_prefix(&(cell){name.at, name.end}, "sep=")
                    ? 4
                    : 0;
            score -= memchr(name.at, ' ', cell_length(name)) != NULL;
        }
    }
    const bool title = filled == 1 && !nameless_index && found->separator != NO_SEPARATOR &&
                       found->width > 1 && found->columns[1].holds != HOLDS_NOTHING;
    return title ? 0 : score;
}

/* Where a lone column of numbers could have a bad first value, units need their brackets. */
static bool is_units_row(const records *from, const survey *found, int key) {
    int telling = 0;
    for (int i = 0; i < found->width; i++) {
        telling += is_telling(found, &found->columns[i]);
    }
    const char first = first_of(cell_at(from, key));
    const bool keyed =
        found->columns[key].holds == HOLDS_DATE || found->columns[key].even_steps > 0;
    return !holds_data(from) && ((telling > 1 && keyed) || (first != '\0' && strchr("([-", first)));
}

static void find_header(records *from, const hints *asked, survey *found, int key) {
    int best = 0;
    for (records_restart(from, found->separator, true); records_next(from);) {
        if (is_full_row(from, found, key) || (best > 0 && fits(from, found, key))) {
            return;
        }
        const int score = header_score(from, found, key, asked);
        if (score > best || (score == best && score > 0 && from->line > found->header_line + 1)) {
            best = score;
            found->header_line = from->line;
        }
    }
}

static void find_first_line(records *from, survey *found, int key) {
    for (records_restart(from, found->separator, true); records_next(from);) {
        const bool filled = filled_width(from) > 0;
        const bool missing = content_of(cell_at(from, key)) == HOLDS_NOTHING && from->count == 1;
        if (from->line > found->header_line && (filled || (from->quoted && from->count == 1)) &&
            (found->header_line > 0 ? !is_units_row(from, found, key)
                                    : fits(from, found, key) || (missing && found->width == 1) ||
                                          (holds_data(from) && is_empty(cell_at(from, key))))) {
            found->first_line = from->line;
            found->most_cells = from->count;
            return;
        }
        found->skipped += filled && from->line != found->header_line;
    }
}

static void name_columns(records *from, survey *found) {
    records_restart(from, found->separator, true);
    while (from->next_line <= found->header_line && records_next(from)) {
    }
    if (found->header_line > 0) {
        widen(found, from->count);
        found->most_cells = from->count;
    }
    for (int i = 0; i < found->width; i++) {
        column_facts *each = &found->columns[i];
        cell name = found->header_line > 0 ? cell_at(from, i) : cell_of("");
        if (i == 0 && take_prefix(&name, "# ")) {
            name = trimmed(name);
        }
        each->named = !is_empty(name);
        each->heading = heading_of(name);
        const phrase text =
            each->named ? say("%.*s", (int)cell_length(name), name.at) : say("column %d", i + 1);
        each->name = copy_of(text.text);
    }
}

bool survey_take(records *from, const hints *asked, survey *found) {
    *found = (survey){.separator = asked->separator};
    if (found->separator == '\0') {
        found->separator = find_separator(from);
    }
    count_contents(from, found);
    if (from->problem != NULL) {
        return FAIL("cannot read line %" PRId64 ": %s", from->line, from->problem);
    }
    if (found->rows == 0) {
        return FAIL("the file has no rows of numbers%s",
                    from->taken == SAMPLE_RECORDS ? " among its first 1000" : "");
    }
    const int key = key_column(found);
    find_header(from, asked, found, key);
    find_first_line(from, found, key);
    count_contents(from, found);
    name_columns(from, found);
    return found->first_line > 0 || FAIL("the file has no table with a column of numbers");
}

void survey_free(survey *found) {
    for (int i = 0; i < found->width; i++) {
        free(found->columns[i].name);
    }
    free(found->columns);
}
