/* Ids such as "North", "NORTH" and "North." may be one series or several. If no time has a row
 * under two of them, they are refused as a likely slip. Otherwise they stay apart, with a note. */
#include "csv/reader.h"

enum { COMPARED_BYTES = 1024 };

typedef struct spelling {
    char text[COMPARED_BYTES];
} spelling;

static bc_cell tidy_spelling(const bc_rows *rows, int32_t series, spelling *to) {
    const bc_cell name = bc_name_as_cell(&rows->ids.names, series);
    const bc_cell start = {name.at, name.at + bc_min(name.end - name.at, COMPARED_BYTES)};
    return (bc_cell){to->text, basecast__csv_tidy(start, to->text)};
}

static bc_cell loose_spelling(const bc_rows *rows, int32_t series, spelling *to) {
    return (bc_cell){to->text, basecast__csv_loosen(to->text, tidy_spelling(rows, series, to).end)};
}

/* The earliest series with the same loose spelling, which may be this one. `table` is a hash table
 * of those earliest ones. As in names.c, each is stored plus one, below the rest of its hash. */
static int32_t earliest_alike(const bc_rows *rows, int32_t series, uint32_t *table, int64_t size) {
    spelling own;
    spelling other;
    const bc_cell loose = loose_spelling(rows, series, &own);
    const uint32_t hash = basecast__hash(loose);
    const uint32_t mask = UINT32_MAX >> __builtin_clz((uint32_t)rows->ids.names.count);
    for (int64_t place = hash % (uint32_t)size;; place = place + 1 < size ? place + 1 : 0) {
        if (table[place] == 0) {
            table[place] = (hash & ~mask) | (uint32_t)(series + 1);
            return series;
        }
        const int32_t earlier = (int32_t)(table[place] & mask) - 1;
        if ((table[place] ^ hash) <= mask &&
            bc_same_cells(loose, loose_spelling(rows, earlier, &other))) {
            return earlier;
        }
    }
}

/* A series among others that are spelled nearly alike. Zeroed, it is like no other. */
typedef struct likeness {
    int32_t group;     /* the earliest of them, plus one */
    bool are_distinct; /* only in that earliest: two of the group share a time */
} likeness;

static void *take_cleared(bc_csv *csv, int64_t count, size_t size) {
    void *memory = basecast__allocate(&csv->host, count, size);
    return memory != NULL ? memset(memory, 0, (size_t)count * size) : NULL;
}

/* Leaves `*found` NULL if no two ids are alike. False if memory runs out. */
static bool find_groups(bc_csv *csv, likeness **found) {
    const int32_t count = csv->rows.ids.names.count;
    const int64_t size = 2 * (int64_t)count;
    uint32_t *table = take_cleared(csv, size, sizeof *table);
    bool has_memory = table != NULL;
    for (int32_t series = 0; series < count && has_memory; series++) {
        const int32_t earliest = earliest_alike(&csv->rows, series, table, size);
        spelling one;
        spelling two;
        if (earliest != series && !bc_same_cells(tidy_spelling(&csv->rows, series, &one),
                                                 tidy_spelling(&csv->rows, earliest, &two))) {
            *found = *found != NULL ? *found : take_cleared(csv, count, sizeof **found);
            has_memory = *found != NULL;
            if (has_memory) {
                (*found)[series].group = (*found)[earliest].group = earliest + 1;
            }
        }
    }
    basecast__release(&csv->host, table);
    return has_memory;
}

/* A time that is new to a series, but not to its group, is shared. False if memory runs out. */
static bool find_shared_times(bc_csv *csv, likeness *all) {
    const bc_rows *rows = &csv->rows;
    bc_name_set seen = {.host = &csv->host};
    bool has_memory = true;
    for (int64_t row = 0; row < rows->count && has_memory; row++) {
        const int32_t series = rows->ids.codes[row];
        const int32_t group = all[series].group;
        if (group == 0 || all[group - 1].are_distinct) {
            continue;
        }
        const int32_t known = seen.count;
        const int64_t keys[2][2] = {{rows->times[row], series}, {rows->times[row], -group}};
        for (int i = 0; i < 2 && has_memory; i++) {
            const bc_cell key = {(const char *)keys[i], (const char *)(keys[i] + 2)};
            has_memory = basecast__names_add(&seen, key) >= 0;
        }
        all[group - 1].are_distinct = seen.count == known + 1;
    }
    basecast__names_free(&seen);
    return has_memory;
}

/* Whether two ids first differ in the case of a letter in a word that has a digit, as the stock
 * codes 85123A and 85123a do. */
static bool differ_as_codes(bc_cell one, bc_cell other) {
    const char *at = one.at;
    while (at < one.end && bc_take_char(&other, *at)) {
        at++;
    }
    if (at == one.end || !bc_is_letter(*at) || !bc_is_letter(bc_first_of(other))) {
        return false;
    }
    bc_cell word = {at, at};
    while (word.at > one.at && bc_is_letter(word.at[-1])) {
        word.at--;
    }
    while (word.end < one.end && bc_is_letter(*word.end)) {
        word.end++;
    }
    return (word.at > one.at && bc_is_digit(word.at[-1])) ||
           (word.end < one.end && bc_is_digit(*word.end));
}

typedef struct citation {
    char text[96];
} citation;

/* "North/tea" on line 7 */
static citation cite_series(const bc_rows *rows, int32_t series) {
    int64_t row = 0;
    while (rows->ids.codes[row] != series) {
        row++;
    }
    spelling own;
    const bc_cell name = tidy_spelling(rows, series, &own);
    citation cited;
    (void)snprintf(cited.text, sizeof cited.text, "\"%.*s\" on line %" PRId64, BC_CELL(name),
                   basecast__csv_line_of(rows, row));
    for (char *mark = cited.text; (mark = strchr(mark, BC_CELL_SEPARATOR)) != NULL;) {
        *mark = '/';
    }
    return cited;
}

static bool judge_groups(bc_csv *csv, const likeness *all, bool may_refuse) {
    const bc_rows *rows = &csv->rows;
    int32_t example = 0;
    int32_t count = 0;
    for (int32_t series = 0; series < rows->ids.names.count; series++) {
        const int32_t earliest = all[series].group - 1;
        if (earliest < 0 || earliest == series) {
            continue;
        }
        spelling one;
        spelling two;
        if (may_refuse && !all[earliest].are_distinct &&
            !differ_as_codes(tidy_spelling(rows, series, &one),
                             tidy_spelling(rows, earliest, &two))) {
            return BC_REFUSE(csv,
                             "%s and %s look like one series; spell them alike, or give --id to "
                             "keep them apart",
                             cite_series(rows, earliest).text, cite_series(rows, series).text);
        }
        example = count++ == 0 ? series : example;
    }
    basecast__csv_note(csv,
                       "%" PRId32 " id%s spelled nearly like another, but kept apart from it: %s%s "
                       "and %s",
                       count, count == 1 ? " is" : "s are", count == 1 ? "" : "for example, ",
                       cite_series(rows, all[example].group - 1).text,
                       cite_series(rows, example).text);
    return true;
}

bool basecast__csv_check_spellings(bc_csv *csv) {
    const bool may_refuse = csv->options.id_count == 0 && csv->rows.times != NULL;
    likeness *all = NULL;
    const bool has_memory =
        find_groups(csv, &all) && (all == NULL || !may_refuse || find_shared_times(csv, all));
    const bool is_accepted = has_memory ? all == NULL || judge_groups(csv, all, may_refuse)
                                        : basecast__csv_no_memory(csv);
    basecast__release(&csv->host, all);
    return is_accepted;
}
