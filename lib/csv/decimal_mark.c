#include "csv/decimal_mark.h"

static double as_thousands(double value) {
    return round(value * 1000);
}

bool basecast__weigh_mark(bc_csv *csv, bc_decimal_mark *seen, bc_numeral *found, int64_t index) {
    const int64_t line = csv->records.line;
    if (seen->decimal != 0) {
        found->value = as_thousands(found->value);
        return found->decimal == 0;
    }
    if (found->decimal != 0) {
        seen->decimal = found->decimal;
        seen->proof_line = line;
        return true;
    }
    if (index >= seen->unsure_capacity) {
        const int64_t room = index + index / 8 + 64;
        if (!basecast__resize(&csv->host, &seen->unsure, seen->unsure_capacity, room, 1)) {
            return basecast__csv_no_memory(csv);
        }
        memset(seen->unsure + seen->unsure_capacity, 0, (size_t)(room - seen->unsure_capacity));
        seen->unsure_capacity = room;
    }
    seen->unsure[index] = found->unsure;
    const double size = fabs(found->value);
    if (seen->unsure_line == 0) {
        seen->unsure_line = line;
        seen->unsure_value = seen->smallest_unsure = size;
    }
    seen->smallest_unsure = size < seen->smallest_unsure ? size : seen->smallest_unsure;
    return true;
}

/* No number proves the mark: each has none, or one with three digits after it. */
static char likely_decimal(const bc_decimal_mark *seen, char separator, bool commas, bool points) {
    /* Programs set to a decimal comma do not separate cells with commas. */
    if (separator == ',') {
        return '.';
    }
    /* 987 beside 1,012 is a series that crosses a thousand. */
    if (commas != points && seen->largest_plain >= 100 && seen->largest_plain < 1000 &&
        seen->smallest_unsure < 10) {
        return commas ? '.' : ',';
    }
    return commas || separator == ';' ? '\0' : '.';
}

bool basecast__resolve_mark(bc_csv *csv, bc_decimal_mark *seen) {
    double *numbers = csv->rows.numbers;
    const int64_t count = bc_min(csv->rows.count * csv->rows.width, seen->unsure_capacity);
    if (count == 0) {
        return true;
    }
    if (seen->decimal == 0) {
        const bool commas = memchr(seen->unsure, ',', (size_t)count) != NULL;
        const bool points = memchr(seen->unsure, '.', (size_t)count) != NULL;
        seen->decimal = likely_decimal(seen, csv->layout.separator, commas, points);
        const int digits = (int)as_thousands(seen->unsure_value);
        if (seen->decimal == 0) {
            return BC_REFUSE(csv,
                             "line %" PRId64
                             ": the number %d%c%03d could be %d or %d.%03d, and no other "
                             "settles it; give --decimal point or --decimal comma",
                             seen->unsure_line, digits / 1000, commas ? ',' : '.', digits % 1000,
                             digits, digits / 1000, digits % 1000);
        }
        if (seen->decimal == '.' ? commas : points) {
            basecast__csv_note(
                csv, "%s in numbers part thousands; if they are decimal marks, give --decimal %s",
                commas ? "commas" : "points", commas ? "comma" : "point");
        }
    }
    for (int64_t i = 0; i < count; i++) {
        if (seen->unsure[i] != 0 && seen->unsure[i] != seen->decimal) {
            numbers[i] = as_thousands(numbers[i]);
        }
    }
    return true;
}
