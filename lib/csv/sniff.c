/* A look at the first records: the separator, the header, and what each column holds. */
#include "csv/time_headings.h"

bool basecast__csv_is_marked(const bc_csv *csv, bc_cell text) {
    for (int64_t i = 0; i < csv->options.missing_count; i++) {
        if (bc_is_word(text, csv->options.missing[i])) {
            return true;
        }
    }
    return false;
}

bool basecast__csv_may_be_zero(bc_cell text) {
    static const char *const signs[] = {"$", "\u20AC", "\u00A3", "\u00A5", "\u20B9"};
    for (int i = 0; i < BC_COUNT(signs); i++) {
        if (bc_take_prefix(&text, signs[i]) || bc_take_suffix(&text, signs[i])) {
            break;
        }
    }
    return basecast__is_lone_dash(bc_trimmed(text));
}

bool basecast__csv_is_dash(bc_cell text) {
    return basecast__csv_may_be_zero(text) || bc_is_word(text, "--") || bc_is_word(text, "?") ||
           bc_is_word(text, ":");
}

static bc_content content_of(const bc_csv *csv, bc_cell text) {
    bc_numeral value;
    const bc_number_kind kind = basecast__read_number(text, &value);
    if (kind != BC_NOT_A_NUMBER) {
        return kind == BC_NUMBER_MISSING ? BC_HOLDS_NOTHING : BC_HOLDS_NUMBER;
    }
    if (basecast__csv_is_dash(text) || basecast__csv_is_marked(csv, text)) {
        return BC_HOLDS_NOTHING;
    }
    return basecast__date_or_text(text);
}

bool basecast__csv_is_row_of_zeros(const bc_csv *csv) {
    int dashes = 0;
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_cell text = bc_cell_at(&csv->records, i);
        if (csv->layout.columns[i].holds == BC_HOLDS_NUMBER && i > 0 && !bc_is_empty(text)) {
            if (!basecast__csv_may_be_zero(text) || basecast__csv_is_marked(csv, text)) {
                return false;
            }
            dashes++;
        }
    }
    return csv->options.absent == BASECAST_ABSENT_ZERO && dashes > 0 &&
           content_of(csv, csv->records.cells[0]) == csv->layout.columns[0].holds;
}

static bool holds_data(const bc_csv *csv) {
    const bc_records *from = &csv->records;
    for (int i = 0; i < from->count; i++) {
        if (content_of(csv, from->cells[i]) >= BC_HOLDS_NUMBER) {
            return true;
        }
    }
    return false;
}

/* 12,5 on each line is one column if some line has no comma: its header, or a whole number.
 * Yet 1,5 and 2,7 and 3,4 under a title are times and values. */
static bool is_one_column(bc_csv *csv) {
    bc_records *from = &csv->records;
    int with_comma = 0;
    int without = 0;
    int words = 0;
    int counting = 0;
    uint64_t above = 0;
    bool under_one_name = false;
    for (basecast__records_restart(from, BC_NO_SEPARATOR, true); basecast__records_next(from);) {
        const bc_cell line = from->cells[0];
        const bool has_comma = memchr(line.at, ',', bc_cell_length(line)) != NULL;
        if (content_of(csv, line) == BC_HOLDS_NUMBER) {
            uint64_t leading = 0;
            bc_take_digits(&(bc_cell){line.at, line.end}, &leading);
            counting += with_comma > 0 && leading == above + 1 && !from->quoted;
            above = leading;
            *(has_comma ? &with_comma : &without) += 1;
        } else if (with_comma + without > 0) {
            words += has_comma;
        } else if (!bc_is_empty(line) && *line.at != '#') {
            under_one_name = !has_comma;
            words = has_comma && !from->quoted ? BC_SAMPLE_RECORDS : 0;
        }
    }
    const bool counts_rows = with_comma >= 3 && counting == with_comma - 1;
    return with_comma + without > 2 * words && ((under_one_name && !counts_rows) || without > 0);
}

/* The one that splits the most lines of data. A comma may be a decimal mark, so it loses ties. */
static char find_separator(bc_csv *csv) {
    bc_records *from = &csv->records;
    char best = BC_NO_SEPARATOR;
    int most_split = 0;
    for (const char *candidate = "\t;|,"; *candidate != '\0'; candidate++) {
        int split = 0;
        for (basecast__records_restart(from, *candidate, true); basecast__records_next(from);) {
            split += from->count > 1 && holds_data(csv);
        }
        if (split > most_split + (*candidate == ',' ? most_split / 2 : 0)) {
            most_split = split;
            best = *candidate;
        }
    }
    return (char)(best != BC_NO_SEPARATOR && is_one_column(csv) ? BC_NO_SEPARATOR : best);
}

static bool widen(bc_csv *csv, int width) {
    bc_layout *found = &csv->layout;
    if (width > found->capacity) {
        if (!basecast__resize(&csv->host, &found->columns, found->width, 2 * width,
                              sizeof(bc_column_facts))) {
            return basecast__csv_no_memory(csv);
        }
        found->capacity = 2 * width;
    }
    for (; found->width < width; found->width++) {
        found->columns[found->width] = (bc_column_facts){0};
    }
    return true;
}

/* A header of dates would outvote the numbers below it, where those are few. */
static bool has_only_dates(const bc_csv *csv) {
    int counts[BC_CONTENTS] = {0};
    for (int i = 0; i < csv->records.count; i++) {
        counts[content_of(csv, csv->records.cells[i])]++;
    }
    return counts[BC_HOLDS_DATE] >= 3 && counts[BC_HOLDS_NUMBER] == 0;
}

/* Judges the columns by the rows from `first_line` on. */
static bool count_contents(bc_csv *csv) {
    bc_records *from = &csv->records;
    bc_layout *found = &csv->layout;
    found->width = found->rows = 0;
    for (basecast__records_restart(from, found->separator, true); basecast__records_next(from);) {
        if (from->line >= found->first_line && holds_data(csv) &&
            (found->first_line > 0 || found->rows > 0 || !has_only_dates(csv))) {
            if (!widen(csv, from->count)) {
                return false;
            }
            for (int i = 0; i < from->count; i++) {
                basecast__facts_add(&found->columns[i], from->cells[i],
                                    content_of(csv, from->cells[i]));
            }
            found->rows++;
        }
    }
    for (int i = 0; i < found->width; i++) {
        basecast__facts_finish(&found->columns[i]);
    }
    return from->problem == NULL || basecast__csv_unreadable(csv);
}

/* A column that most rows fill with a number or a date: those tell data from other lines. */
static bool is_telling(const bc_layout *found, const bc_column_facts *each) {
    return each->holds >= BC_HOLDS_NUMBER && 2 * each->counts[each->holds] > found->rows;
}

/* The column that tells best: the first of dates, or else the fullest of numbers. */
static int key_column(const bc_layout *found) {
    int key = 0;
    int best = 0;
    for (int i = 0; i < found->width; i++) {
        const bc_column_facts *each = &found->columns[i];
        const int worth = is_telling(found, each)          ? BC_SAMPLE_RECORDS + (int)each->holds
                          : each->holds >= BC_HOLDS_NUMBER ? each->counts[each->holds]
                                                           : 0;
        if (worth > best) {
            best = worth;
            key = i;
        }
    }
    return key;
}

/* Whether a cell of the current record holds what its column mostly does. */
static bool fits(const bc_csv *csv, int index) {
    const bc_records *from = &csv->records;
    const bc_layout *found = &csv->layout;
    return content_of(csv, bc_cell_at(from, index)) == found->columns[index].holds;
}

static bool is_full_row(const bc_csv *csv, int key) {
    const bc_layout *found = &csv->layout;
    for (int i = 0; i < found->width; i++) {
        if ((i == key || is_telling(found, &found->columns[i])) && !fits(csv, i)) {
            return false;
        }
    }
    return true;
}

static bool is_among_words(bc_cell name, const char *const *words, int64_t count) {
    while (count > 0 && !basecast__same_heading(name, bc_cell_of(words[count - 1]))) {
        count--;
    }
    return count > 0;
}

static bool is_asked_for(const basecast_csv_options *asked, bc_cell name) {
    return is_among_words(name, asked->ids, asked->id_count) ||
           is_among_words(name, asked->times, asked->time_count) ||
           is_among_words(name, asked->values, asked->value_count) ||
           is_among_words(name, asked->numbers, asked->number_count);
}

/* How much a line above the data looks like its header rather than a title, a detail of the
 * export or a row of units; 0 if it cannot be. */
static int header_score(const bc_csv *csv, int key) {
    const bc_records *from = &csv->records;
    const bc_layout *found = &csv->layout;
    const bc_cell label = bc_cell_at(from, key);
    const bool nameless_index = bc_is_empty(label) && from->count > 1;
    const bool date_above_numbers = content_of(csv, label) == BC_HOLDS_DATE && !fits(csv, key);
    if (content_of(csv, label) != BC_HOLDS_TEXT && !nameless_index && !date_above_numbers) {
        return 0;
    }
    int score = 0;
    int filled = 0;
    for (int i = 0; i < from->count && i < found->width; i++) {
        const bc_cell name = from->cells[i];
        if (!bc_is_empty(name)) {
            const bc_heading known = basecast__heading_of(name);
            filled++;
            score += content_of(csv, name) == BC_HOLDS_TEXT ? 16 : 8;
            score += known >= BC_HEADING_TIME ? 8 : known != BC_HEADING_UNKNOWN ? 4 : 0;
            score += is_asked_for(&csv->options, name) ? 32 : 0;
            score -= strchr("#([-`", *name.at) != NULL ||
                             bc_take_prefix(&(bc_cell){name.at, name.end}, "sep=")
                         ? 4
                         : 0;
            score -= memchr(name.at, ' ', bc_cell_length(name)) != NULL;
        }
    }
    const bool title = filled == 1 && !nameless_index && found->separator != BC_NO_SEPARATOR &&
                       found->width > 1 && found->columns[1].holds != BC_HOLDS_NOTHING;
    return title ? 0 : score;
}

/* Units, or a detail such as a release date. Where a lone column of numbers could have a bad first
 * value, units need their brackets. */
static bool is_units_row(const bc_csv *csv, int key) {
    const bc_records *from = &csv->records;
    const bc_layout *found = &csv->layout;
    int telling = 0;
    bool has_data = false;
    for (int i = 0; i < found->width || i < from->count; i++) {
        const bc_content holds = content_of(csv, bc_cell_at(from, i));
        const bool is_detail = holds == BC_HOLDS_DATE && i < found->width &&
                               found->columns[i].holds == BC_HOLDS_NUMBER;
        telling += i < found->width && is_telling(found, &found->columns[i]);
        has_data |= holds >= BC_HOLDS_NUMBER && !is_detail;
    }
    const char first = bc_first_of(bc_cell_at(from, key));
    const bool keyed =
        found->columns[key].holds == BC_HOLDS_DATE || found->columns[key].even_steps > 0;
    return !has_data && !basecast__csv_is_row_of_zeros(csv) &&
           ((telling > 1 && keyed) || (first != '\0' && strchr("([-", first)));
}

/* How a record names the columns of numbers. */
typedef enum column_naming { NAMES_SOME, NAMES_EACH, REPEATS_NAME } column_naming;

static column_naming naming_of(const bc_csv *csv) {
    column_naming naming = NAMES_EACH;
    bc_cell first = bc_cell_of("");
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_cell name = bc_cell_at(&csv->records, i);
        if (is_asked_for(&csv->options, name)) {
            return NAMES_SOME;
        }
        if (csv->layout.columns[i].holds != BC_HOLDS_NUMBER || i == 0) {
            continue;
        }
        if (bc_is_empty(name)) {
            naming = naming == NAMES_EACH ? NAMES_SOME : naming;
        } else if (bc_is_empty(first)) {
            first = name;
        } else if (bc_same_cells(name, first)) {
            naming = REPEATS_NAME;
        }
    }
    return naming;
}

/* The line above the data with the best score, or one whose cells are times. */
static void find_header(bc_csv *csv, int key) {
    bc_records *from = &csv->records;
    bc_layout *found = &csv->layout;
    int best = 0;
    int best_width = 0;
    column_naming best_naming = NAMES_SOME;
    for (basecast__records_restart(from, found->separator, true); basecast__records_next(from);) {
        /* Below a line that is as wide, numbers that look like dates are values. */
        found->has_numeric_dates =
            2 * best_width <= from->count && basecast__csv_heads_numeric_dates(from);
        if (found->has_numeric_dates || basecast__csv_heads_times(from)) {
            found->header_line = from->line;
            return;
        }
        if (is_full_row(csv, key) || (best > 0 && fits(csv, key))) {
            return;
        }
        const int score = header_score(csv, key);
        const column_naming naming = naming_of(csv);
        const bool is_next = from->line == found->header_line + 1;
        /* North,South tells the columns apart, and Actual,Actual below it does not. */
        if (is_next && best_naming == NAMES_EACH && naming == REPEATS_NAME) {
            continue;
        }
        if (score > best || (score == best && score > 0 && !is_next)) {
            best = score;
            best_width = bc_filled_width(from);
            best_naming = naming;
            found->header_line = from->line;
        }
    }
}

/* Years over numbered months look like two rows of data. */
static bool check_one_header(bc_csv *csv) {
    bc_records *from = &csv->records;
    int64_t years_line = 0;
    basecast__records_restart(from, csv->layout.separator, true);
    while (basecast__records_next(from) && from->line <= csv->layout.first_line + 1) {
        if (years_line > 0 && from->line >= csv->layout.first_line &&
            basecast__csv_counts_parts(from)) {
            return BC_REFUSE(csv,
                             "lines %" PRId64 " and %" PRId64 " are a header of years and one of "
                             "their parts; join them into one, like 2015-01, 2015-Q1 or 2015-W01",
                             years_line, from->line);
        }
        years_line = basecast__csv_repeats_years(from) ? from->line : 0;
    }
    return true;
}

static void find_first_line(bc_csv *csv, int key) {
    bc_records *from = &csv->records;
    bc_layout *found = &csv->layout;
    for (basecast__records_restart(from, found->separator, true); basecast__records_next(from);) {
        const bool filled = bc_filled_width(from) > 0;
        const bool missing =
            content_of(csv, bc_cell_at(from, key)) == BC_HOLDS_NOTHING && from->count == 1;
        if (from->line > found->header_line && (filled || (from->quoted && from->count == 1)) &&
            (found->header_line > 0
                 ? !is_units_row(csv, key)
                 : fits(csv, key) || (missing && found->width == 1) ||
                       (holds_data(csv) && bc_is_empty(bc_cell_at(from, key))))) {
            found->first_line = from->line;
            found->most_cells = from->count;
            return;
        }
        found->skipped += filled && from->line != found->header_line;
    }
}

static bool name_columns(bc_csv *csv) {
    bc_records *from = &csv->records;
    bc_layout *found = &csv->layout;
    basecast__records_restart(from, found->separator, true);
    while (from->next_line <= found->header_line && basecast__records_next(from)) {
    }
    if (from->problem != NULL) {
        return basecast__csv_unreadable(csv);
    }
    if (found->header_line > 0) {
        if (!widen(csv, from->count)) {
            return false;
        }
        found->most_cells = from->count;
    }
    for (int i = 0; i < found->width; i++) {
        bc_column_facts *each = &found->columns[i];
        bc_cell name = found->header_line > 0 ? bc_cell_at(from, i) : bc_cell_of("");
        if (i == 0 && bc_take_prefix(&name, "# ")) {
            name = bc_trimmed(name);
        }
        each->named = !bc_is_empty(name);
        each->heading = basecast__heading_of(name);
        const size_t size = bc_cell_length(name) + sizeof "column 100000";
        each->name = basecast__csv_take(csv, (int64_t)size, 1);
        if (each->name == NULL) {
            return false;
        }
        (void)(each->named ? snprintf(each->name, size, "%.*s", (int)bc_cell_length(name), name.at)
                           : snprintf(each->name, size, "column %d", i + 1));
    }
    return true;
}

bool basecast__csv_sniff(bc_csv *csv) {
    bc_layout *found = &csv->layout;
    found->separator =
        (char)(csv->options.separator != 0 ? csv->options.separator : find_separator(csv));
    if (!count_contents(csv)) {
        return false;
    }
    if (found->rows == 0) {
        return BC_REFUSE(csv, "the file has no rows of numbers%s",
                         csv->records.taken == BC_SAMPLE_RECORDS ? " among its first 1000" : "");
    }
    const int key = key_column(found);
    find_header(csv, key);
    find_first_line(csv, key);
    return check_one_header(csv) && count_contents(csv) && name_columns(csv) &&
           ((found->first_line > 0 && found->width > 0) ||
            BC_REFUSE(csv, "the file has no table with a column of numbers"));
}
