#include "read/ids.h"

#include <ctype.h>

/* Each probe is a pass over the rows, so there are few. */
enum { PROBES = 9 };

/* Whether a row's time also stands in the series `other`, or with -1, in any but its own. */
static bool shares_time(const table *rows, int64_t probe, int32_t other) {
    for (int64_t row = 0; row < rows->rows; row++) {
        if (rows->times[row].count == rows->times[probe].count &&
            (other >= 0 ? rows->series[row] == other : rows->series[row] != rows->series[probe])) {
            return true;
        }
    }
    return false;
}

static bool come_in_blocks(const table *rows) {
    int64_t row = 1;
    while (row < rows->rows && rows->series[row] >= rows->series[row - 1]) {
        row++;
    }
    return row >= rows->rows;
}

bool ids_matter(const table *rows, bool named_as_group) {
    const bool recur = 2 * (int64_t)rows->ids.count <= rows->rows;
    if (rows->times == NULL) {
        return recur && (named_as_group || come_in_blocks(rows));
    }
    if (recur && named_as_group && come_in_blocks(rows)) {
        return true;
    }
    int repeated = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        repeated += shares_time(rows, (2 * probe + 1) * rows->rows / (2 * PROBES), -1);
    }
    return repeated > PROBES / 3;
}

static int64_t first_row_of(const table *rows, int32_t series) {
    int64_t row = 0;
    while (rows->series[row] != series) {
        row++;
    }
    return row;
}

/* Numbers a name without its letter case, or a full stop or a no-break space at its end. */
static int32_t number_loosely(names *list, const char *name) {
    char lower[sizeof(phrase)];
    size_t length = 0;
    for (; name[length] != '\0' && length < sizeof lower; length++) {
        lower[length] = (char)tolower((unsigned char)name[length]);
    }
    cell loose = {lower, lower + length};
    (void)(take_suffix(&loose, ".") || take_suffix(&loose, "\u00A0"));
    return names_number(list, loose);
}

bool ids_are_spelled_alike(const table *rows) {
    names loose = {0};
    int32_t *first_spellings = NEW(int32_t, rows->ids.count);
    bool alike = true;
    for (int32_t series = 0; series < rows->ids.count && series - loose.count < PROBES && alike;
         series++) {
        const int32_t known = loose.count;
        const int32_t number = number_loosely(&loose, name_at(&rows->ids, series));
        if (number == known) {
            first_spellings[number] = series;
            continue;
        }
        const int32_t other = first_spellings[number];
        const int64_t row = first_row_of(rows, series);
        const int64_t other_row = first_row_of(rows, other);
        alike = shares_time(rows, row, other) || shares_time(rows, other_row, series) ||
                FAIL("\"%.60s\" on line %" PRId64 " and \"%.60s\" on line %" PRId64
                     " look like one series; spell them alike, or give --id to keep them apart",
                     name_at(&rows->ids, other), line_of(rows, other_row),
                     name_at(&rows->ids, series), line_of(rows, row));
    }
    free(first_spellings);
    names_free(&loose);
    return alike;
}
