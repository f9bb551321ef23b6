/* The guesses of each column's role, from its name and its facts. */
#include "table/roles.h"

int basecast__first_headed(const bc_role_search *search, bc_heading wanted) {
    for (int i = 0; i < search->width; i++) {
        const bc_column_facts *each = &search->columns[i];
        if (!each->is_taken && each->heading == wanted && each->holds != BC_HOLDS_NOTHING) {
            return i;
        }
    }
    return -1;
}

bool basecast__take_headed(const bc_role_search *search, bc_column_list *list, bc_heading wanted) {
    const int index = basecast__first_headed(search, wanted);
    if (index >= 0) {
        bc_take_column(search, list, index);
    }
    return index >= 0;
}

/* The first free column with one of the `words` as its name, or -1. */
static __attribute__((noinline)) int first_named(const bc_role_search *search, const char *words) {
    for (int i = 0; i < search->width; i++) {
        const bc_column_facts *each = &search->columns[i];
        if (!each->is_taken && each->holds != BC_HOLDS_NOTHING &&
            basecast__line_with_heading(bc_cell_of(each->name), words) > 0) {
            return i;
        }
    }
    return -1;
}

/* The lines of names in amount_named(). */
enum { LIKE_SALES = 1, LIKE_REVENUE, LIKE_ORDERS };

/* What a column of numbers is named like, or 0. */
static __attribute__((cold, noinline)) int amount_named(const bc_column_facts *each) {
    return each->holds != BC_HOLDS_NUMBER
               ? 0
               : basecast__line_with_heading(
                     bc_cell_of(each->name),
                     "sales sold units quantity qty demand unitsales unitssold weeklysales\n"
                     "revenue\n"
                     "orders shipped volume\n");
}

bool basecast__take_named_values(const bc_role_search *search) {
    /* item_id, timestamp and target are the names that AutoGluon requires. */
    const bool is_autogluon =
        first_named(search, "itemid\n") >= 0 && first_named(search, "timestamp\n") >= 0;
    int actual = first_named(search, "y actual actuals observed obsvalue\n");
    actual = actual < 0 && is_autogluon ? first_named(search, "target\n") : actual;
    const int index = actual >= 0 ? actual : basecast__first_headed(search, BC_HEADING_VALUE);
    if (index < 0) {
        return false;
    }
    for (int i = 0; i < search->width; i++) {
        const bc_column_facts *each = &search->columns[i];
        if (i != index && !each->is_taken &&
            ((actual < 0 && amount_named(each) != 0) ||
             strcmp(each->name, search->columns[index].name) == 0)) {
            return false;
        }
    }
    bc_take_column(search, search->values, index);
    return true;
}

int basecast__place_of_sales(const bc_role_search *search) {
    int found = -1;
    for (int place = 0; place < search->values->count; place++) {
        const bc_column_facts *each = &search->columns[search->values->indices[place]];
        const int amount = amount_named(each);
        if (amount == LIKE_REVENUE || each->heading == BC_HEADING_VALUE ||
            (amount == LIKE_SALES && found >= 0)) {
            return -1;
        }
        found = amount == LIKE_SALES ? place : found;
    }
    return search->ids->count > 0 && search->times->count > 0 ? found : -1;
}

static bool take_time_column(const bc_role_search *search, bc_heading wanted) {
    return basecast__take_headed(search, search->times, wanted);
}

static bool counts_evenly(const bc_column_facts *each) {
    return bc_holds_integers(each) && each->integers >= 3 &&
           3 * each->even_steps >= 2 * (each->integers - 2);
}

/* The fullest column of dates, with a known name if there is one, and then its column of hours. */
static bool take_date_columns(const bc_role_search *search) {
    const bc_column_facts *columns = search->columns;
    int best = -1;
    int best_rank = 0;
    for (int i = 0; i < search->width; i++) {
        const bc_heading known = columns[i].heading;
        const int rank =
            known == BC_HEADING_TIME || known == BC_HEADING_DATE ? 2 : known < BC_HEADING_TIME;
        if (!columns[i].is_taken && columns[i].holds == BC_HOLDS_DATE &&
            (best < 0 || rank > best_rank ||
             (rank == best_rank &&
              columns[i].counts[BC_HOLDS_DATE] > columns[best].counts[BC_HOLDS_DATE]))) {
            best = i;
            best_rank = rank;
        }
    }
    if (best < 0) {
        return false;
    }
    bc_take_column(search, search->times, best);
    const int clock = basecast__first_headed(search, BC_HEADING_TIME);
    if (!columns[best].has_clock) {
        const bool has_clocks = clock >= 0 && columns[clock].holds == BC_HOLDS_TEXT;
        take_time_column(search, has_clocks ? BC_HEADING_TIME : BC_HEADING_HOUR);
    }
    return true;
}

static bool take_named_times(const bc_role_search *search) {
    if (take_time_column(search, BC_HEADING_TIME) || take_time_column(search, BC_HEADING_DATE)) {
        return true;
    }
    if (take_time_column(search, BC_HEADING_YEAR)) {
        if (take_time_column(search, BC_HEADING_MONTH)) {
            (void)(take_time_column(search, BC_HEADING_DAY) &&
                   take_time_column(search, BC_HEADING_HOUR));
        } else {
            (void)(take_time_column(search, BC_HEADING_WEEK) ||
                   take_time_column(search, BC_HEADING_QUARTER));
        }
        return true;
    }
    int finest = BC_HEADING_HOUR;
    while (finest > BC_HEADING_YEAR && !take_time_column(search, (bc_heading)finest)) {
        finest--;
    }
    return finest > BC_HEADING_YEAR;
}

/* "Period" in "Fiscal Period", fiscal_period or FiscalPeriod. */
static bc_cell last_word_of(const char *name) {
    bc_cell word = bc_cell_of(name);
    for (const char *at = name; *at != '\0'; at++) {
        const bool ends_word = !bc_is_letter(*at) || (*at >= 'a' && at[1] >= 'A' && at[1] <= 'Z');
        word.at = ends_word ? at + 1 : word.at;
    }
    return word;
}

/* Takes the first free column of text whose name ends in one of the `words`. With `are_counts`, its
 * cells must be like d_1. */
static __attribute__((noinline)) bool take_text_times(const bc_role_search *search,
                                                      const char *words, bool are_counts) {
    for (int i = 0; i < search->width; i++) {
        const bc_column_facts *each = &search->columns[i];
        if (!each->is_taken && each->holds == BC_HOLDS_TEXT && each->heading <= BC_HEADING_GROUP &&
            (!are_counts || each->integers == each->counts[BC_HOLDS_TEXT]) &&
            basecast__line_with_heading(last_word_of(each->name), words) > 0) {
            bc_take_column(search, search->times, i);
            return true;
        }
    }
    return false;
}

static void take_readable_times(const bc_role_search *search) {
    int numbers = search->values->count > 0;
    int first_number = -1;
    for (int i = search->width - 1; i >= 0; i--) {
        if (!search->columns[i].is_taken && search->columns[i].holds == BC_HOLDS_NUMBER) {
            numbers++;
            first_number = i;
        }
    }
    const bool needed_as_value = numbers == 1 && first_number >= 0 && search->width == 1 &&
                                 search->columns[first_number].heading == BC_HEADING_TIME;
    if (take_date_columns(search) || needed_as_value || take_named_times(search) ||
        take_text_times(search, "d variable\n", true) || numbers < 2 || first_number < 0) {
        return;
    }
    /* A spreadsheet's serial days tell more than the number of the row before them. */
    const bc_column_facts *first = &search->columns[first_number];
    if (numbers > 2 && first->heading == BC_HEADING_ROW_NUMBER && counts_evenly(first + 1) &&
        !first[1].is_taken && first[1].first >= 10000) {
        first = &search->columns[++first_number];
    }
    const bool leads_unnamed =
        !first->named && bc_holds_integers(first) && (numbers == 2 || search->cells_in_row == 0);
    if (leads_unnamed || (counts_evenly(first) && first->heading != BC_HEADING_VALUE)) {
        bc_take_column(search, search->times, first_number);
    }
}

void basecast__guess_times(const bc_role_search *search) {
    take_readable_times(search);
    /* Times that cannot be read are refused, as the order of the rows may not be theirs. */
    if (search->times->count == 0) {
        take_text_times(search, "period date month week quarter year day time\n", false);
    }
}

int basecast__named_like_id(const char *name) {
    static const char suffixes[][7] = {"",    "id",     "nbr",  "no",  "no.",
                                       "num", "number", "code", "key", "name"};
    for (int i = 0; i < BC_COUNT(suffixes); i++) {
        bc_cell stem = bc_cell_of(name);
        if (!bc_take_suffix(&stem, suffixes[i])) {
            continue;
        }
        /* A bare `id` or `key` beside other ids mostly numbers the rows. */
        const int line = basecast__line_with_heading(
            stem, "id key\n"
                  "shop warehouse branch outlet plant market channel family department article "
                  "material part brand depot center centre agency building meter ean upc\n");
        if (line == 2 || (line == 0 && basecast__heading_of(stem) == BC_HEADING_GROUP)) {
            return i == 0 ? 1 : 2;
        }
    }
    return 0;
}

/* Takes the columns that are named like `store`, or else the first of text. */
static void take_groups(const bc_role_search *search, bool has_times) {
    /* An item that gets another name or category is still one series. */
    const bool has_item = first_named(search, "item sku productid\n") >= 0;
    const bool has_product = has_item || first_named(search, "product\n") >= 0;
    for (int index = 0; (index = basecast__first_headed(search, BC_HEADING_GROUP)) >= 0;) {
        bc_column_facts *each = &search->columns[index];
        if (each->holds == BC_HOLDS_NUMBER && !bc_holds_integers(each)) {
            break;
        }
        const int line =
            basecast__line_with_heading(bc_cell_of(each->name), "category\nname\nproduct\n");
        const bool describes = line == 3 ? has_item : line > 0 && has_product;
        each->doubt = describes && has_times ? BC_ID_FURTHER : BC_ID_KEPT;
        bc_take_column(search, search->ids, index);
        /* Without times, no row can show that a category is needed. */
        search->ids->count -= describes && line == 1 && !has_times;
    }
    for (int i = 0; i < search->width && search->ids->count == 0; i++) {
        bc_column_facts *each = &search->columns[i];
        if (!each->is_taken && each->holds == BC_HOLDS_TEXT &&
            each->heading < BC_HEADING_CALENDAR_CODE && each->counts[BC_HOLDS_NOTHING] == 0 &&
            (search->times->count > 0 || i == 0)) {
            each->doubt = BC_ID_FIRST_TEXT;
            bc_take_column(search, search->ids, i);
        }
    }
}

/* Integers under a bare name such as `market` may be values, unless they come before the times. */
static void take_further_ids(const bc_role_search *search) {
    bc_column_list *ids = search->ids;
    int numbers = search->values->count > 0;
    for (int i = 0; i < search->width; i++) {
        numbers += !search->columns[i].is_taken && search->columns[i].holds == BC_HOLDS_NUMBER;
    }
    for (int i = 0; i < search->width; i++) {
        bc_column_facts *each = &search->columns[i];
        const bool are_codes = bc_holds_integers(each) && numbers > 1;
        if (each->is_taken || each->counts[BC_HOLDS_NOTHING] > 0 ||
            (each->holds != BC_HOLDS_TEXT && !are_codes) ||
            basecast__named_like_id(each->name) <= (are_codes && i > *search->times->indices)) {
            continue;
        }
        numbers -= are_codes;
        each->is_taken = true;
        each->doubt = BC_ID_FURTHER;
        int place = ids->count++;
        for (; place > 0 && ids->indices[place - 1] > i; place--) {
            ids->indices[place] = ids->indices[place - 1];
        }
        ids->indices[place] = i;
    }
}

bool basecast__guess_ids(const bc_role_search *search, bool has_times) {
    const bool is_named = basecast__take_headed(search, search->ids, BC_HEADING_ID);
    if (!is_named) {
        take_groups(search, has_times);
    }
    /* unique_id and series_id name the whole series, but item_id may name a part. */
    const bool is_item =
        is_named && basecast__line_with_heading(
                        bc_cell_of(search->columns[*search->ids->indices].name), "itemid\n") > 0;
    if (has_times && (!is_named || is_item)) {
        take_further_ids(search);
    } else if (is_item) {
        /* Without times nothing shows whether a store is needed, so it counts. */
        const int store = first_named(search, "store storeid storenbr shop shopid\n");
        if (store >= 0) {
            bc_take_column(search, search->ids, store);
        }
    }
    return !is_named;
}

/* Whether a column numbers the rows or describes their dates. Without a name that says so, it must
 * stand before the times and count from 0 or 1. */
static bool is_bookkeeping(const bc_role_search *search, int index) {
    const bc_column_facts *each = &search->columns[index];
    if (each->heading == BC_HEADING_CALENDAR_CODE) {
        return bc_holds_integers(each) && each->largest <= 366 && search->width > 2;
    }
    if (each->heading >= BC_HEADING_ROW_NUMBER) {
        return search->width > 1;
    }
    return search->times->count > 0 && index < search->times->indices[0] &&
           search->width > search->times->count + 1 && counts_evenly(each) &&
           (each->first == 0 || each->first == 1) && each->even_steps == each->integers - 1 &&
           each->last == each->first + each->integers - 1;
}

/* Columns that are empty so far may be series that start late. */
void basecast__guess_values(const bc_role_search *search, bc_column_list *left_out) {
    for (int i = 0; i < search->width; i++) {
        const bc_column_facts *each = &search->columns[i];
        const bool in_table = search->cells_in_row == 0 ? each->named : i < search->cells_in_row;
        if (!each->is_taken && in_table &&
            (each->holds == BC_HOLDS_NUMBER || each->holds == BC_HOLDS_NOTHING)) {
            bc_take_column(search, is_bookkeeping(search, i) ? left_out : search->values, i);
        }
    }
}
