/* What each column is for: as the user said, or else by its name and what it holds. */
#include "csv/reader.h"
#include "table/backtest_names.h"

#include <stdlib.h>

bc_list_text basecast__csv_names(const bc_csv *csv, bc_column_list list, int most_shown) {
    bc_list_text names = {""};
    size_t used = 0;
    for (int i = 0; i < list.count && i < most_shown; i++) {
        const bc_column_facts *each = &csv->layout.columns[list.indices[i]];
        const char *quote = each->named ? "\"" : "";
        used += (size_t)snprintf(names.text + used, sizeof names.text - used, "%s%s%.60s%s",
                                 i > 0 ? ", " : "", quote, each->name, quote);
    }
    if (list.count > most_shown) {
        (void)snprintf(names.text + used, sizeof names.text - used, " and %d more",
                       list.count - most_shown);
    }
    return names;
}

void basecast__csv_take_column(bc_csv *csv, bc_column_list *list, int index) {
    csv->layout.columns[index].is_taken = true;
    list->indices[list->count++] = index;
}

/* By its exact name, then by a like name, then by its number; -1 if there is none. */
static int column_called(const bc_layout *found, const char *word) {
    for (int exact = 1; exact >= 0; exact--) {
        for (int i = 0; i < found->width; i++) {
            const char *name = found->columns[i].name;
            if (exact ? strcmp(name, word) == 0
                      : basecast__same_heading(bc_cell_of(name), bc_cell_of(word))) {
                return i;
            }
        }
    }
    char *end = NULL;
    const long position = strtol(word, &end, 10);
    return *end == '\0' && position >= 1 && position <= found->width ? (int)position - 1 : -1;
}

/* A label may be an id as well, so labels are left free. */
static bool take_asked(bc_csv *csv, const char *const *words, int64_t count, bc_column_list *list) {
    bc_layout *found = &csv->layout;
    list->indices = basecast__csv_take(csv, found->width + count, sizeof(int));
    for (int64_t i = 0; i < count && list->indices != NULL; i++) {
        const int index = column_called(found, words[i]);
        if (index < 0) {
            for (list->count = 0; list->count < found->width; list->count++) {
                list->indices[list->count] = list->count;
            }
            basecast__describe(&csv->error, BASECAST_UNKNOWN_NAME,
                               "there is no column \"%.60s\"; the file has %s", words[i],
                               basecast__csv_names(csv, *list, 8).text);
            return false;
        }
        const bool is_label = list == &csv->roles.labels;
        if (found->columns[index].is_taken && !is_label) {
            return BC_REFUSE(csv, "the column \"%s\" is asked for twice", words[i]);
        }
        found->columns[index].is_taken |= !is_label;
        list->indices[list->count++] = index;
    }
    return list->indices != NULL;
}

/* The first free column with this heading, or -1. */
static int headed(const bc_csv *csv, bc_heading wanted) {
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        if (!each->is_taken && each->heading == wanted && each->holds != BC_HOLDS_NOTHING) {
            return i;
        }
    }
    return -1;
}

bool basecast__csv_take_headed(bc_csv *csv, bc_column_list *list, bc_heading wanted) {
    const int index = headed(csv, wanted);
    if (index >= 0) {
        basecast__csv_take_column(csv, list, index);
    }
    return index >= 0;
}

static bool take_time(bc_csv *csv, bc_heading wanted) {
    return basecast__csv_take_headed(csv, &csv->roles.times, wanted);
}

static bool holds_integers(const bc_column_facts *each) {
    return each->holds == BC_HOLDS_NUMBER && each->integers == each->counts[BC_HOLDS_NUMBER];
}

static bool counts_evenly(const bc_column_facts *each) {
    return holds_integers(each) && each->integers >= 3 &&
           3 * each->even_steps >= 2 * (each->integers - 2);
}

/* The fullest column of dates, with a known name if there is one, and then its column of hours. */
static bool take_dates(bc_csv *csv) {
    const bc_column_facts *columns = csv->layout.columns;
    int best = -1;
    int best_worth = 0;
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_heading known = columns[i].heading;
        const int rank =
            known == BC_HEADING_TIME || known == BC_HEADING_DATE ? 2 : known < BC_HEADING_TIME;
        const int worth = rank * BC_SAMPLE_RECORDS + columns[i].counts[BC_HOLDS_DATE];
        if (!columns[i].is_taken && columns[i].holds == BC_HOLDS_DATE && worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    if (best < 0) {
        return false;
    }
    basecast__csv_take_column(csv, &csv->roles.times, best);
    const int clock = headed(csv, BC_HEADING_TIME);
    if (!columns[best].has_clock) {
        const bool has_clocks = clock >= 0 && columns[clock].holds == BC_HOLDS_TEXT;
        take_time(csv, has_clocks ? BC_HEADING_TIME : BC_HEADING_HOUR);
    }
    return true;
}

/* Gives a column that counts to 4, 12 or 52, and then starts over, the heading that says so. */
static bool name_part_of_year(bc_column_facts *each) {
    const int64_t parts = each->largest == 53 ? 52 : each->largest;
    if (!holds_integers(each) || each->integers <= parts ||
        (parts != 4 && parts != 12 && parts != 52)) {
        return false;
    }
    each->heading = parts == 4    ? BC_HEADING_QUARTER
                    : parts == 12 ? BC_HEADING_MONTH
                                  : BC_HEADING_WEEK;
    return true;
}

static bool take_named_times(bc_csv *csv) {
    /* A period such as M01 or Q1 is a part of the year beside it. */
    int period = headed(csv, BC_HEADING_TIME);
    if (period >= 0 && headed(csv, BC_HEADING_YEAR) >= 0 &&
        name_part_of_year(&csv->layout.columns[period])) {
        period = -1;
    }
    if (period >= 0 && csv->layout.columns[period].holds == BC_HOLDS_TEXT &&
        headed(csv, BC_HEADING_MONTH) < 0 && take_time(csv, BC_HEADING_YEAR)) {
        return take_time(csv, BC_HEADING_TIME);
    }
    if (take_time(csv, BC_HEADING_TIME) || take_time(csv, BC_HEADING_DATE)) {
        return true;
    }
    if (take_time(csv, BC_HEADING_YEAR)) {
        if (take_time(csv, BC_HEADING_MONTH)) {
            (void)(take_time(csv, BC_HEADING_DAY) && take_time(csv, BC_HEADING_HOUR));
        } else {
            (void)(take_time(csv, BC_HEADING_WEEK) || take_time(csv, BC_HEADING_QUARTER));
        }
        return true;
    }
    return take_time(csv, BC_HEADING_HOUR) || take_time(csv, BC_HEADING_DAY) ||
           take_time(csv, BC_HEADING_WEEK) || take_time(csv, BC_HEADING_MONTH) ||
           take_time(csv, BC_HEADING_QUARTER);
}

static void guess_times(bc_csv *csv) {
    const bc_layout *found = &csv->layout;
    int numbers = csv->roles.values.count > 0;
    int first_number = -1;
    for (int i = found->width - 1; i >= 0; i--) {
        if (!found->columns[i].is_taken && found->columns[i].holds == BC_HOLDS_NUMBER) {
            numbers++;
            first_number = i;
        }
    }
    const bool needed_as_value = numbers == 1 && first_number >= 0 && found->width == 1 &&
                                 found->columns[first_number].heading == BC_HEADING_TIME;
    if (take_dates(csv) || needed_as_value || take_named_times(csv) || numbers < 2 ||
        first_number < 0) {
        return;
    }
    /* A spreadsheet's serial days tell more than the number of the row before them. */
    const bc_column_facts *first = &found->columns[first_number];
    if (numbers > 2 && first->heading == BC_HEADING_ROW_NUMBER && counts_evenly(first + 1) &&
        !first[1].is_taken && first[1].first >= 10000) {
        first = &found->columns[++first_number];
    }
    const bool leads_unnamed =
        !first->named && holds_integers(first) && (numbers == 2 || found->header_line > 0);
    if (leads_unnamed || (counts_evenly(first) && first->heading != BC_HEADING_VALUE)) {
        basecast__csv_take_column(csv, &csv->roles.times, first_number);
    }
}

static void guess_ids(bc_csv *csv) {
    bc_roles *chosen = &csv->roles;
    if (basecast__csv_take_headed(csv, &chosen->ids, BC_HEADING_ID)) {
        return;
    }
    chosen->ids_guessed = true;
    for (int index = 0; (index = headed(csv, BC_HEADING_GROUP)) >= 0;) {
        const bc_column_facts *each = &csv->layout.columns[index];
        if (each->holds == BC_HOLDS_NUMBER && !holds_integers(each)) {
            break;
        }
        basecast__csv_take_column(csv, &chosen->ids, index);
    }
    for (int i = 0; i < csv->layout.width && chosen->ids.count == 0; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        if (!each->is_taken && each->holds == BC_HOLDS_TEXT &&
            each->heading < BC_HEADING_CALENDAR_CODE && each->counts[BC_HOLDS_NOTHING] == 0 &&
            (chosen->times.count > 0 || i == 0)) {
            basecast__csv_take_column(csv, &chosen->ids, i);
        }
    }
}

/* Whether a column numbers the rows or describes their dates. Without a name that says so, it must
 * stand before the times and count from 0 or 1. */
static bool is_bookkeeping(const bc_csv *csv, int index) {
    const bc_column_facts *each = &csv->layout.columns[index];
    if (each->heading == BC_HEADING_CALENDAR_CODE) {
        return holds_integers(each) && each->largest <= 366 && csv->layout.width > 2;
    }
    if (each->heading >= BC_HEADING_ROW_NUMBER) {
        return csv->layout.width > 1;
    }
    return csv->roles.times.count > 0 && index < csv->roles.times.indices[0] &&
           csv->layout.width > csv->roles.times.count + 1 && counts_evenly(each) &&
           (each->first == 0 || each->first == 1) && each->even_steps == each->integers - 1 &&
           each->last == each->first + each->integers - 1;
}

/* Columns that are empty so far may be series that start late; the rows drop them if not. */
static bool guess_values(bc_csv *csv) {
    const bc_layout *found = &csv->layout;
    bc_column_list left_out = {basecast__csv_take(csv, found->width, sizeof(int)), 0};
    csv->roles.values_guessed = true;
    for (int i = 0; i < csv->roles.labels.count; i++) {
        found->columns[csv->roles.labels.indices[i]].is_taken = true;
    }
    for (int i = 0; i < found->width && left_out.indices != NULL; i++) {
        const bc_column_facts *each = &found->columns[i];
        const bool in_table = found->header_line > 0 ? each->named : i < found->most_cells;
        if (!each->is_taken && in_table &&
            (each->holds == BC_HOLDS_NUMBER || each->holds == BC_HOLDS_NOTHING)) {
            basecast__csv_take_column(csv, is_bookkeeping(csv, i) ? &left_out : &csv->roles.values,
                                      i);
        }
    }
    if (left_out.count > 0) {
        basecast__csv_note(csv, "left out %s, which count%s rows or describe%s their dates",
                           basecast__csv_names(csv, left_out, 8).text,
                           left_out.count == 1 ? "s" : "", left_out.count == 1 ? "s" : "");
    }
    return left_out.indices != NULL;
}

/* The bounds and quantiles of the columns that were asked for are no series of their own. */
static void take_quantiles(bc_csv *csv) {
    bc_column_list *numbers = &csv->roles.numbers;
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        const bc_quantile_name name = basecast__quantile_name(each->name);
        /* A bare `low` or `median` may well be data. */
        const bool is_bare = bc_is_empty(name.model) && strpbrk(each->name, "0123456789") != NULL;
        for (int k = 0; k < csv->options.number_count && name.is_quantile && !each->is_taken; k++) {
            if ((is_bare ||
                 bc_is_word(name.model, csv->layout.columns[numbers->indices[k]].name)) &&
                (each->holds == BC_HOLDS_NUMBER || each->holds == BC_HOLDS_NOTHING)) {
                basecast__csv_take_column(csv, numbers, i);
            }
        }
    }
}

bool basecast__csv_choose_roles(bc_csv *csv) {
    const basecast_csv_options *asked = &csv->options;
    const bc_layout *found = &csv->layout;
    bc_roles *chosen = &csv->roles;
    if (!take_asked(csv, asked->ids, asked->id_count, &chosen->ids) ||
        !take_asked(csv, asked->times, asked->time_count, &chosen->times) ||
        !take_asked(csv, asked->values, asked->value_count, &chosen->values) ||
        !take_asked(csv, asked->numbers, asked->number_count, &chosen->numbers) ||
        !take_asked(csv, asked->labels, asked->label_count, &chosen->labels)) {
        return false;
    }
    take_quantiles(csv);
    if (chosen->values.count == 0 &&
        !basecast__csv_take_headed(csv, &chosen->values, BC_HEADING_VALUE) &&
        !basecast__csv_find_across(csv)) {
        return false;
    }
    if (chosen->across != NULL && chosen->times.count == 0) {
        return true;
    }
    if (chosen->times.count == 0) {
        guess_times(csv);
    }
    if (chosen->ids.count == 0) {
        guess_ids(csv);
    }
    if (chosen->values.count == 0 && !guess_values(csv)) {
        return false;
    }
    /* With no column of numbers, the last of text shows the user which cell is none. */
    const int last = found->width - 1;
    const bool is_time = chosen->times.count > 0 && chosen->times.indices[0] == last;
    if (chosen->values.count == 0 && found->columns[last].holds == BC_HOLDS_TEXT && !is_time) {
        chosen->values.indices[chosen->values.count++] = last;
    }
    return chosen->values.count > 0 ||
           BC_REFUSE(csv, "no column holds the values as numbers; name it with --value");
}

bool basecast__csv_choose_plain_roles(bc_csv *csv) {
    bc_roles *chosen = &csv->roles;
    if (csv->layout.header_line == 0) {
        return BC_REFUSE(csv, "the file needs a header that names its columns");
    }
    if (!take_asked(csv, csv->options.labels, csv->options.label_count, &chosen->labels) ||
        !take_asked(csv, NULL, 0, &chosen->numbers)) {
        return false;
    }
    for (int i = 0; i < chosen->labels.count; i++) {
        csv->layout.columns[chosen->labels.indices[i]].is_taken = true;
    }
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        bool is_text = each->holds == BC_HOLDS_TEXT || each->holds == BC_HOLDS_DATE ||
                       each->heading == BC_HEADING_ID || each->heading == BC_HEADING_GROUP;
        for (int64_t id = 0; id < csv->options.id_count; id++) {
            is_text |=
                basecast__same_heading(bc_cell_of(each->name), bc_cell_of(csv->options.ids[id]));
        }
        if (!each->is_taken && each->named) {
            basecast__csv_take_column(csv, is_text ? &chosen->labels : &chosen->numbers, i);
        }
    }
    return true;
}
