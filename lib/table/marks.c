#include "table/marks.h"

#include "base/text.h"
#include "table/wording.h"

basecast_status basecast__marks_read(basecast_table *table, basecast_error *error) {
    const basecast_table_options *options = &table->options;
    bc_marks *marks = &table->marks;
    marks->words = BC_ARRAY(&table->frame->arena, const char *, options->missing_count + 1);
    marks->numbers = BC_ARRAY(&table->frame->arena, double, options->missing_count + 1);
    if (marks->words == NULL || marks->numbers == NULL) {
        return BC_NO_MEMORY(error);
    }
    for (int64_t i = 0; i < options->missing_count; i++) {
        BC_NEED(options->missing[i], error);
        if (strcmp(options->missing[i], "none") == 0) {
            marks->are_all_data = true;
            continue;
        }
        const char *word = basecast__frame_copy(table->frame, options->missing[i]);
        if (word == NULL) {
            return BC_NO_MEMORY(error);
        }
        double number = NAN;
        marks->words[marks->count] = word;
        marks->numbers[marks->count++] =
            basecast__text_number(bc_text_of(word), &number) ? number : NAN;
    }
    return BASECAST_OK;
}

/* The number as text, if it is of the kind that loggers write for no value: all nines, or a limit
 * of 16 bits. A positive one needs three digits before its point, as 99.99 is a price. */
static bc_phrase as_likely_mark(double value) {
    const double size = fabs(value);
    /* As floats of 32 bits, eight or nine nines round up. */
    const bool may_be_nines = size < 1e9 ? (int32_t)size % 100 == 99 || size == 1e8 : size == 1e9;
    for (int whole = value < 0 ? 2 : 3; whole <= 9 && may_be_nines; whole++) {
        for (int decimals = 0; decimals <= 4; decimals++) {
            const double nines = (pow(10, whole + decimals) - 1) / pow(10, decimals);
            if (size == nines || size == (float)nines) {
                return basecast__number_text(copysign(nines, value));
            }
        }
    }
    const bool is_limit = value == -32768 || value == -32767 || value == 32767 || value == -8888;
    return is_limit ? basecast__number_text(value) : (bc_phrase){""};
}

void basecast__extreme_values_add(bc_extreme_values *extremes, const double *values,
                                  int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        if (!(value < extremes->low || value > extremes->next_high)) {
            continue;
        }
        extremes->least = fmin(extremes->least, value);
        extremes->greatest = fmax(extremes->greatest, value);
        if (isfinite(value) && !(value < 0 && as_likely_mark(value).text[0] != '\0')) {
            extremes->low = fmin(extremes->low, value);
            if (value != extremes->high) {
                extremes->next_high = fmax(extremes->next_high, fmin(extremes->high, value));
                extremes->high = fmax(extremes->high, value);
            }
        }
    }
}

void basecast__extreme_values_merge(bc_extreme_values *into, const bc_extreme_values *other) {
    const double values[] = {other->least, other->greatest, other->low, other->high,
                             other->next_high};
    /* Those that the other has no value for are infinite. */
    const int count = other->least > other->greatest ? 0
                      : other->low > other->high     ? 2
                      : isinf(other->next_high)      ? 4
                                                     : 5;
    basecast__extreme_values_add(into, values, count);
}

/* A likely mark is one if it is the only negative value, or lies far outside the rest. */
static bool stands_out(double mark, const bc_extreme_values *all) {
    const double low = all->low;
    const double high = mark < 0 ? all->high : all->next_high;
    return low <= high &&
           (mark < 0 ? mark == all->least && (low >= 0 || low - mark > (high - low) / 2)
                     : mark == all->greatest && mark - high > fmax(3 * (high - low), high / 2));
}

static basecast_status check_extreme(const basecast_table *table, const bc_frame_column *column,
                                     double extreme, basecast_error *error) {
    const basecast_table_options *options = &table->options;
    const bc_phrase mark = as_likely_mark(extreme);
    if (mark.text[0] == '\0') {
        return BASECAST_OK;
    }
    bc_evidence whole;
    whole.extremes = BC_NO_EXTREMES;
    if (options->calendar != NULL && options->value_count == 1) {
        BC_TRY(basecast__evidence_load(options->calendar, options->calendar_length, &whole, error));
    }
    BC_TRY(basecast__values_find_extremes(table, column, &whole.extremes, error));
    if (!stands_out(extreme, &whole.extremes)) {
        return BASECAST_OK;
    }
    int64_t row = -1;
    for (double value = NAN; value != extreme;) {
        BC_TRY(basecast__values_read(table, column, ++row, 1, &value, error));
    }
    const bc_wording *wording = basecast__wording(options);
    return BC_INVALID(error,
                      "%s: %s in \"%.40s\" looks like a mark for no value; give %s%s%s if it is, "
                      "or %s if it is data",
                      basecast__cite(table->frame, row).text, mark.text, column->name,
                      wording->before_mark, mark.text, wording->after_mark, wording->no_marks);
}

basecast_status basecast__check_range(const basecast_table *table, const bc_frame_column *column,
                                      const double range[2], basecast_error *error) {
    BC_TRY(range[0] < 0 ? check_extreme(table, column, range[0], error) : BASECAST_OK);
    return range[1] > 0 ? check_extreme(table, column, range[1], error) : BASECAST_OK;
}
