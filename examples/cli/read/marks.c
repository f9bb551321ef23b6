#include "read/marks.h"

static double as_thousands(double value) {
    return round(value * 1000);
}

bool marks_weigh_unsettled(marks *seen, numeral *found, int64_t index, int64_t line) {
    if (seen->decimal != 0) {
        found->value = as_thousands(found->value);
        return found->decimal == 0;
    }
    if (found->decimal != 0) {
        seen->decimal = found->decimal;
        seen->proof_line = line;
        return true;
    }
    if (index >= seen->unsure_room) {
        const int64_t room = index + index / 8 + 64;
        seen->unsure = resize(seen->unsure, room, 1);
        memset(seen->unsure + seen->unsure_room, 0, (size_t)(room - seen->unsure_room));
        seen->unsure_room = room;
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
static char likely_decimal(const marks *seen, char separator, bool commas, bool points) {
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

bool marks_settle(marks *seen, char separator, double *numbers, int64_t count) {
    count = smaller(count, seen->unsure_room);
    if (count == 0) {
        return true;
    }
    if (seen->decimal == 0) {
        const bool commas = memchr(seen->unsure, ',', (size_t)count) != NULL;
        const bool points = memchr(seen->unsure, '.', (size_t)count) != NULL;
        seen->decimal = likely_decimal(seen, separator, commas, points);
        const int digits = (int)as_thousands(seen->unsure_value);
        if (seen->decimal == 0) {
            return FAIL("line %" PRId64 ": the number %d%c%03d could be %d or %.3f, and no other "
                        "settles it; give --decimal point or --decimal comma",
                        seen->unsure_line, digits / 1000, commas ? ',' : '.', digits % 1000, digits,
                        seen->unsure_value);
        }
        if (seen->decimal == '.' ? commas : points) {
            note("%s in numbers part thousands; if they are decimal marks, give --decimal %s",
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
