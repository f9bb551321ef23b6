/* Tables whose times run across the columns: a row for each series, or for each year or day. */
#include "csv/time_headings.h"

static bool may_hold_values(const bc_column_facts *each) {
    return !each->is_taken && (each->holds == BC_HOLDS_NUMBER || each->holds == BC_HOLDS_NOTHING);
}

/* Of the dates that can be read, only a quarter has this letter. */
static bool has_letter_q(const bc_column_facts *each) {
    return strpbrk(each->name, "Qq") != NULL;
}

/* Without a header, the columns after the first count from 1. */
static bc_heading_time heading_at(const bc_csv *csv, int index) {
    const bc_column_facts *each = &csv->layout.columns[index];
    if (!may_hold_values(each) || (csv->layout.header_line > 0 && !each->named) ||
        (csv->layout.has_subtotals && has_letter_q(each))) {
        return (bc_heading_time){BC_NO_TIME, 0, {NULL, NULL}};
    }
    const int month = basecast__csv_month_by_place(&csv->layout, index);
    if (month != 0) {
        return (bc_heading_time){BC_A_MONTH, month, {NULL, NULL}};
    }
    if (csv->layout.has_numeric_dates && basecast__csv_may_spell_date(bc_cell_of(each->name))) {
        return (bc_heading_time){BC_A_DATE, 0, {NULL, NULL}};
    }
    return csv->layout.header_line > 0 ? basecast__csv_read_heading(bc_cell_of(each->name))
                                       : (bc_heading_time){BC_A_COUNT, index, bc_cell_of("")};
}

/* The kind of time that heads most of the columns of numbers, and three at least. Counts must
 * share their prefix and have no gap. `first` gets the heading with the lowest number. */
static bc_heading_kind usual_kind(const bc_csv *csv, int *count, bc_heading_time *first) {
    int counts[BC_HEADING_KINDS] = {0};
    int numeric = 0;
    bc_heading_kind usual = BC_A_DATE;
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_heading_kind kind = heading_at(csv, i).kind;
        numeric += may_hold_values(&csv->layout.columns[i]) && csv->layout.columns[i].heading == 0;
        usual = ++counts[kind] > counts[usual] && kind != BC_NO_TIME ? kind : usual;
    }
    *count = 0;
    int64_t highest = 0;
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_heading_time heading = heading_at(csv, i);
        if (heading.kind == usual) {
            if ((*count)++ > 0 && usual == BC_A_COUNT &&
                !basecast__same_heading(heading.prefix, first->prefix)) {
                return BC_NO_TIME;
            }
            *first = *count == 1 || heading.number < first->number ? heading : *first;
            highest = bc_max(highest, heading.number);
        }
    }
    const bool has_gap = usual == BC_A_COUNT && highest - first->number + 1 != *count;
    return *count >= 3 && 2 * *count > numeric && !has_gap ? usual : BC_NO_TIME;
}

static bool has_prefix_among(bc_cell prefix, const char *const *words) {
    while (*words != NULL && !basecast__same_heading(prefix, bc_cell_of(*words))) {
        words++;
    }
    return *words != NULL;
}

/* The first free column of dates, or with a time's name; -1 if there is none. */
static int column_of_times(const bc_csv *csv) {
    for (int i = 0; i < csv->layout.width; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        if (!each->is_taken && each->holds != BC_HOLDS_NOTHING &&
            (each->holds == BC_HOLDS_DATE || each->heading >= BC_HEADING_TIME)) {
            return i;
        }
    }
    return -1;
}

/* Takes the columns that say which year or day a row is, if the headings complete that. Returns
 * the letter that then goes before a heading's number, a space for none, or 0. */
static char take_row_times(bc_csv *csv, bc_heading_kind kind, int count, bc_heading_time first) {
    static const char *const hours[] = {"", "h", "he", "hr", "hour", NULL};
    static const char *const parts[] = {"", "m", "month", "w", "wk", "week", "d", "day", NULL};
    bc_column_list *times = &csv->roles.times;
    const int index = times->count > 0 ? times->indices[0] : column_of_times(csv);
    if (index < 0 || kind == BC_A_DATE) {
        return 0;
    }
    const bc_column_facts *column = &csv->layout.columns[index];
    const bool has_years = column->heading == BC_HEADING_YEAR;
    const bool counts_parts =
        kind == BC_A_COUNT && first.number == 1 && has_prefix_among(first.prefix, parts);
    bool has_months = false;
    for (int i = 0; i < csv->layout.width; i++) {
        has_months |= csv->layout.columns[i].heading == BC_HEADING_MONTH;
    }
    char letter = 0;
    if (has_years && has_months) {
        letter = counts_parts && count == 31 ? ' ' : '\0';
    } else if (has_years) {
        letter = (char)(kind == BC_A_MONTH || (counts_parts && count == 12)    ? 'M'
                        : kind == BC_A_QUARTER || (counts_parts && count == 4) ? 'Q'
                        : counts_parts && (count == 52 || count == 53)         ? 'W'
                                                                               : 0);
    } else if (column->holds == BC_HOLDS_DATE) {
        const bool counts_hours = kind == BC_A_COUNT && count == 24 && first.number <= 1 &&
                                  has_prefix_among(first.prefix, hours);
        letter = kind == BC_A_CLOCK || counts_hours ? ' ' : '\0';
    } else if (kind == BC_A_YEAR && column->heading >= BC_HEADING_QUARTER &&
               column->heading <= BC_HEADING_WEEK) {
        csv->roles.heading_leads = true;
        letter = ' ';
    }
    if (letter != 0 && times->count == 0) {
        basecast__csv_take_column(csv, times, index);
        (void)(has_years && basecast__csv_take_headed(csv, times, BC_HEADING_MONTH));
    }
    return letter;
}

/* Whether a column has another text in each of the first rows. */
static bool tells_rows_apart(bc_csv *csv, int index, bool *does) {
    bc_records *from = &csv->records;
    bc_name_set seen = {.host = &csv->host};
    int32_t number = 0;
    *does = true;
    basecast__records_restart(from, csv->layout.separator, true);
    while (*does && number >= 0 && basecast__records_next(from)) {
        if (from->line >= csv->layout.first_line && bc_filled_width(from) > 1) {
            const int32_t known = seen.count;
            number = basecast__names_add(&seen, bc_cell_at(from, index));
            *does = number == known && !bc_is_empty(bc_cell_at(from, index));
        }
    }
    basecast__names_free(&seen);
    return number >= 0 || basecast__csv_no_memory(csv);
}

/* A column that tells the rows apart: one named as an id, or the first label before the values. Or
 * else all those labels together. */
static bool guess_row_names(bc_csv *csv, int first_value) {
    bc_column_list *ids = &csv->roles.ids;
    bool is_enough = ids->count > 0;
    if (!is_enough && basecast__csv_take_headed(csv, ids, BC_HEADING_ID)) {
        if (!tells_rows_apart(csv, ids->indices[0], &is_enough)) {
            return false;
        }
        csv->layout.columns[ids->indices[0]].is_taken = is_enough;
        ids->count = is_enough;
    }
    const int end = first_value > 0 ? first_value : csv->layout.width;
    for (int i = 0; i < end && !is_enough; i++) {
        const bc_column_facts *each = &csv->layout.columns[i];
        const bool is_label = each->holds == BC_HOLDS_TEXT || each->heading == BC_HEADING_GROUP ||
                              each->heading == BC_HEADING_ID ||
                              basecast__named_like_id(each->name) > 0;
        if (!each->is_taken && (is_label || (i == first_value - 1 && ids->count == 0))) {
            basecast__csv_take_column(csv, ids, i);
            if (ids->count == 1 && !tells_rows_apart(csv, i, &is_enough)) {
                return false;
            }
        }
    }
    return true;
}

/* Plain numbers and V1, V2 may as well name series, unless a label names each row. */
static bool are_rows_series(const bc_csv *csv, bc_heading_kind kind, int count,
                            bc_heading_time first) {
    static const char *const steps[] = {"t",    "d", "day",   "w",      "wk",
                                        "week", "m", "month", "period", NULL};
    const int times = column_of_times(csv);
    const bc_column_facts *leading = &csv->layout.columns[0];
    const bc_column_facts *last = &csv->layout.columns[csv->layout.width - 1];
    if (csv->roles.times.count > 0 || kind == BC_A_CLOCK || (times >= 0 && kind != BC_A_DATE)) {
        return false;
    }
    const bool is_labelled = csv->roles.ids.count > 0 || leading->holds == BC_HOLDS_TEXT ||
                             leading->heading == BC_HEADING_ID ||
                             (last->holds == BC_HOLDS_TEXT && last->counts[BC_HOLDS_NOTHING] == 0 &&
                              heading_at(csv, 0).number > first.number);
    return kind != BC_A_COUNT ||
           (csv->layout.header_line == 0
                ? is_labelled && count >= 8
                : is_labelled ||
                      (leading->heading == BC_HEADING_GROUP &&
                       (bc_is_empty(first.prefix) || has_prefix_among(first.prefix, steps))));
}

static bool take_across(bc_csv *csv, bc_heading_kind kind, int count, bc_heading_time first,
                        char letter) {
    bc_roles *chosen = &csv->roles;
    chosen->across = basecast__csv_take(csv, count, sizeof *chosen->across);
    /* M4's first value is in V2, after the name in V1. */
    const bool counts_columns = kind == BC_A_COUNT && letter == 0 && bc_is_word(first.prefix, "V");
    int64_t previous = 0;
    int years_later = 0;
    for (int i = 0; i < csv->layout.width && chosen->across != NULL; i++) {
        const bc_heading_time heading = heading_at(csv, i);
        if (heading.kind != kind) {
            continue;
        }
        bc_time_heading *out = &chosen->across[chosen->values.count];
        const bool is_part = kind == BC_A_MONTH || kind == BC_A_QUARTER;
        years_later += is_part && previous == (kind == BC_A_MONTH ? 12 : 4) && heading.number == 1;
        previous = heading.number;
        out->years_later = years_later;
        const int64_t number =
            heading.number + (counts_columns ? 1 - first.number
                              : letter == 0  ? years_later * (kind == BC_A_MONTH ? 12 : 4)
                                             : 0);
        const char mark[] = {(char)(letter != ' ' ? letter : 0), '\0'};
        (void)(kind == BC_A_DATE || kind == BC_A_CLOCK
                   ? snprintf(out->text, sizeof out->text, "%s", csv->layout.columns[i].name)
                   : snprintf(out->text, sizeof out->text, "%s%" PRId64, mark, number));
        basecast__csv_take_column(csv, &chosen->values, i);
    }
    if (csv->layout.has_numeric_dates && chosen->across != NULL) {
        basecast__csv_respell_weeks(chosen->across, chosen->values.count);
        const bc_heading_time leading =
            basecast__csv_read_heading(bc_cell_of(chosen->across->text));
        chosen->heads_serial_days = bc_is_recent_serial_day(leading.number);
    }
    chosen->heads_years = kind == BC_A_YEAR && letter == 0;
    if (csv->layout.header_line == 0) {
        csv->layout.most_cells = csv->layout.width;
    }
    if (years_later > 0 && letter != 0) {
        basecast__csv_note(csv, "each row is taken to start in its year, and to end in the next");
    }
    return chosen->across != NULL;
}

/* With no header, a year and 12 numbers may be as many yearly series, or that year's months. So may
 * the quarters or the weeks, and a yearly total may follow the months. */
static bool may_be_parts_of_years(const bc_csv *csv) {
    const bc_column_facts *first = &csv->layout.columns[0];
    int count = 0;
    for (int i = 1; i < csv->layout.width; i++) {
        count += csv->layout.columns[i].holds == BC_HOLDS_NUMBER;
    }
    return csv->layout.header_line == 0 && csv->roles.times.count == 0 && may_hold_values(first) &&
           first->integers >= 2 && first->integers == first->counts[BC_HOLDS_NUMBER] &&
           bc_min(first->first, first->last) >= 1500 && first->largest <= 2200 &&
           first->even_steps >= (first->integers - 1) / 2 && first->first != first->last &&
           (count == 4 || count == 12 || count == 13 || count == 52 || count == 53);
}

static bool has_dates_finer_than_quarters(const bc_csv *csv) {
    int count = 0;
    for (int i = 0; i < csv->layout.width && count < 3; i++) {
        count += heading_at(csv, i).kind == BC_A_DATE && !has_letter_q(&csv->layout.columns[i]);
    }
    return count >= 3;
}

/* A month that cannot be read would be left out like a total. */
static bool check_month_headings(bc_csv *csv) {
    int months = 0;
    int unread = -1;
    for (int i = csv->layout.width - 1; i >= 0; i--) {
        const bc_heading_kind kind = heading_at(csv, i).kind;
        const bool is_unread = kind != BC_A_DATE && may_hold_values(&csv->layout.columns[i]) &&
                               basecast__csv_is_unread_month(&csv->layout, i);
        months += kind == BC_A_DATE || is_unread;
        unread = is_unread ? i : unread;
    }
    return unread < 0 || months < 3 ||
           BC_REFUSE(csv,
                     "line %" PRId64 ", column %d: the heading \"%.40s\" is not a time; write the "
                     "months in English, or like 2015-03",
                     csv->layout.header_line, unread + 1, csv->layout.columns[unread].name);
}

bool basecast__csv_find_across(bc_csv *csv) {
    if (may_be_parts_of_years(csv)) {
        return BC_REFUSE(csv,
                         "each row starts with a year, and no header says what follows it; add "
                         "one such as Year,Jan,Feb,... if those are parts of the year, or give "
                         "--time 1 if each column is a yearly series");
    }
    /* Beside a column of times, numbers such as 201501 are the codes of series. */
    const bool has_times = csv->roles.times.count > 0 || column_of_times(csv) >= 0;
    csv->layout.has_numeric_dates &= !has_times;
    if (!has_times && !check_month_headings(csv)) {
        return false;
    }
    csv->layout.has_subtotals = has_dates_finer_than_quarters(csv);
    int count = 0;
    bc_heading_time first = {0};
    const bc_heading_kind kind = usual_kind(csv, &count, &first);
    if (kind == BC_NO_TIME || csv->roles.numbers.count > 0) {
        return true;
    }
    const char letter = take_row_times(csv, kind, count, first);
    if (letter != 0) {
        return take_across(csv, kind, count, first, letter);
    }
    if (are_rows_series(csv, kind, count, first)) {
        return take_across(csv, kind, count, first, 0) &&
               guess_row_names(csv, csv->roles.values.indices[0]);
    }
    const int times =
        csv->roles.times.count > 0 ? csv->roles.times.indices[0] : column_of_times(csv);
    return kind == BC_A_COUNT ||
           (times >= 0 && csv->layout.columns[times].holds == BC_HOLDS_DATE) ||
           BC_REFUSE(csv,
                     "times run across the columns, and down the rows as well; choose a column "
                     "with --value, or give the file a row for each time");
}
