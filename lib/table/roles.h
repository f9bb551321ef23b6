/* Which columns hold the ids, the times and the values, by their names and what they hold. The CSV
 * reader and frames share these rules. */
#ifndef BC_TABLE_ROLES_H
#define BC_TABLE_ROLES_H

#include "table/headings.h"

typedef enum bc_content {
    BC_HOLDS_NOTHING,
    BC_HOLDS_TEXT,
    BC_HOLDS_NUMBER,
    BC_HOLDS_DATE,
    BC_CONTENTS
} bc_content;

/* How readily a column of ids is dropped where the others tell the series apart. */
typedef enum bc_id_doubt { BC_ID_KEPT, BC_ID_FIRST_TEXT, BC_ID_FURTHER } bc_id_doubt;

/* One column, judged by the first rows. */
typedef struct bc_column_facts {
    char *name; /* "column 3" where the header has none */
    bool named;
    bool is_taken; /* it has a role */
    bc_heading heading;
    bc_id_doubt doubt;
    bc_content holds; /* in most rows */
    int counts[BC_CONTENTS];
    bool has_clock;
    int integers;
    int even_steps; /* integers that follow the one above by 1, or by the same step as it did */
    int64_t first, last, largest; /* of the integers */
    uint64_t last_step;
} bc_column_facts;

typedef struct bc_column_list {
    int *indices;
    int count;
} bc_column_list;

/* The columns, and the lists that they join. Each list has room for them all. */
typedef struct bc_role_search {
    bc_column_facts *columns;
    int width;
    int cells_in_row; /* of a table without a header; 0 with one */
    bc_column_list *ids, *times, *values;
} bc_role_search;

static inline bool bc_holds_integers(const bc_column_facts *each) {
    return each->holds == BC_HOLDS_NUMBER && each->integers == each->counts[BC_HOLDS_NUMBER];
}

static inline void bc_take_column(const bc_role_search *search, bc_column_list *list, int index) {
    search->columns[index].is_taken = true;
    list->indices[list->count++] = index;
}

/* Adds a cell to the facts, and after the last one, settles what the column holds. */
void basecast__facts_add(bc_column_facts *facts, bc_cell text, bc_content content)
    __attribute__((cold));
void basecast__facts_finish(bc_column_facts *facts) __attribute__((cold));

/* What a cell holds that is neither a number nor missing. */
bc_content basecast__date_or_text(bc_cell text) __attribute__((cold));

/* The first free column with this heading, or -1. */
int basecast__first_headed(const bc_role_search *search, bc_heading wanted) __attribute__((cold));

/* Takes the first free column with this heading, if there is one. */
bool basecast__take_headed(const bc_role_search *search, bc_column_list *list, bc_heading wanted)
    __attribute__((cold));

/* Takes the column that is named as the values, if there is one and no other shares its name.
 * `value` and `target` are also the names of revenue and of a plan, so they give way to `actual`,
 * and settle nothing beside `sales` or `orders`. */
bool basecast__take_named_values(const bc_role_search *search) __attribute__((cold));

/* The guesses, in their order, once that column has been taken. */
void basecast__guess_times(const bc_role_search *search) __attribute__((cold));

/* True if the ids count only where basecast__ids_matter(). With times, it also takes further
 * columns that may be ids, such as store_id beside item_id. The ids are in the columns' order. */
bool basecast__guess_ids(const bc_role_search *search, bool has_times) __attribute__((cold));

/* 0 unless a name is like that of an id: 1 for `shop`, and 2 for `shop_id` or `ItemNbr`. */
int basecast__named_like_id(const char *name) __attribute__((cold));

/* Takes every free column of numbers. Those that count rows or describe dates join `left_out`. */
void basecast__guess_values(const bc_role_search *search, bc_column_list *left_out)
    __attribute__((cold));

/* The place among the values of the only one that is named like `sales`, unless another is named
 * like `revenue` or `target`; or -1, as also without ids or times. */
int basecast__place_of_sales(const bc_role_search *search) __attribute__((cold));

/* The rows of a table, with the ids that were guessed. */
typedef struct bc_keyed_rows {
    int64_t count;
    const int32_t *series; /* [row], numbered by their first rows */
    int64_t series_count;
    const int64_t *times; /* [row], equal for equal times; NULL without times */
} bc_keyed_rows;

/* Whether the rows bear out that the ids name series. `heading` is that of their first column. */
bool basecast__ids_matter(const bc_keyed_rows *rows, bc_heading heading) __attribute__((cold));

/* The place among the ids of the next one to try dropping, or -1. Each comes up once, and the only
 * one that is left never does. */
int basecast__next_doubtful_id(const bc_column_list *ids, bc_column_facts *columns)
    __attribute__((cold));

/* The series as they would be with one id fewer. At least two of them become one. */
typedef struct bc_merge {
    const basecast_host *host;
    const int32_t *numbers; /* [series]: its new number */
    int32_t *sizes;         /* [series], as scratch */
} bc_merge;

typedef enum bc_merge_effect {
    BC_MERGE_IS_SAFE,
    BC_MERGE_REPEATS_TIMES,
    BC_MERGE_NO_MEMORY
} bc_merge_effect;

/* Whether two series that share a time would become one. */
bc_merge_effect basecast__merge_effect(const bc_keyed_rows *rows, const bc_merge *merge)
    __attribute__((cold));

static inline void bc_remove_column(bc_column_list *list, int place) {
    int *at = list->indices + place;
    memmove(at, at + 1, (size_t)(--list->count - place) * sizeof *at);
}

/* Whether ids that do not matter start with one for each row, which hides the others. */
static inline bool bc_starts_with_row_id(const bc_keyed_rows *rows, const bc_column_list *ids,
                                         const bc_column_facts *columns) {
    return ids->count > 1 && rows->series_count == rows->count &&
           basecast__line_with_heading(bc_cell_of(columns[*ids->indices].name), "id key\n") > 0;
}

#endif
