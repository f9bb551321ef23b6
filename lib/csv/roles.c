/* What each column is for: as the user said, or else by the rules of table/roles.h. */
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

static bc_role_search search_of(bc_csv *csv) {
    const bc_layout *found = &csv->layout;
    return (bc_role_search){
        found->columns,  found->width,      found->header_line > 0 ? 0 : found->most_cells,
        &csv->roles.ids, &csv->roles.times, &csv->roles.values};
}

bool basecast__csv_take_headed(bc_csv *csv, bc_column_list *list, bc_heading wanted) {
    const bc_role_search search = search_of(csv);
    return basecast__take_headed(&search, list, wanted);
}

/* Gives a column that counts to 4, 12 or 52, and then starts over, the heading that says so. */
static bool name_part_of_year(bc_column_facts *each) {
    const int64_t parts = each->largest == 53 ? 52 : each->largest;
    if (!bc_holds_integers(each) || each->integers <= parts ||
        (parts != 4 && parts != 12 && parts != 52)) {
        return false;
    }
    each->heading = parts == 4    ? BC_HEADING_QUARTER
                    : parts == 12 ? BC_HEADING_MONTH
                                  : BC_HEADING_WEEK;
    return true;
}

/* In a file without dates, a period such as M01, Q1 or 7 is a part of the year beside it. */
static void join_year_and_period(const bc_role_search *search) {
    const int year = basecast__first_headed(search, BC_HEADING_YEAR);
    const int period = basecast__first_headed(search, BC_HEADING_TIME);
    for (int i = 0; i < search->width; i++) {
        if (!search->columns[i].is_taken && search->columns[i].holds == BC_HOLDS_DATE) {
            return;
        }
    }
    if (year >= 0 && period >= 0 && !name_part_of_year(&search->columns[period]) &&
        search->columns[period].holds == BC_HOLDS_TEXT &&
        basecast__first_headed(search, BC_HEADING_MONTH) < 0) {
        bc_take_column(search, search->times, year);
        bc_take_column(search, search->times, period);
    }
}

/* The rows drop the columns that turn out to be empty. */
static bool guess_values(bc_csv *csv, const bc_role_search *search) {
    bc_column_list left_out = {basecast__csv_take(csv, search->width, sizeof(int)), 0};
    if (left_out.indices == NULL) {
        return false;
    }
    csv->roles.values_guessed = true;
    for (int i = 0; i < csv->roles.labels.count; i++) {
        search->columns[csv->roles.labels.indices[i]].is_taken = true;
    }
    basecast__guess_values(search, &left_out);
    csv->roles.sales_slot = basecast__place_of_sales(search);
    csv->roles.has_sales = csv->roles.sales_slot >= 0;
    if (left_out.count > 0) {
        basecast__csv_note(csv, "left out %s, which count%s rows or describe%s their dates",
                           basecast__csv_names(csv, left_out, 8).text,
                           left_out.count == 1 ? "s" : "", left_out.count == 1 ? "s" : "");
    }
    return true;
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
    const bc_role_search search = search_of(csv);
    if (chosen->values.count == 0 && !basecast__take_named_values(&search) &&
        !basecast__csv_find_across(csv)) {
        return false;
    }
    if (chosen->across != NULL && chosen->times.count == 0) {
        return true;
    }
    if (chosen->times.count == 0) {
        join_year_and_period(&search);
    }
    if (chosen->times.count == 0) {
        basecast__guess_times(&search);
    }
    if (chosen->ids.count == 0) {
        chosen->ids_guessed =
            basecast__guess_ids(&search, chosen->times.count > 0 && !asked->row_order);
    }
    if (chosen->values.count == 0 && !guess_values(csv, &search)) {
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
