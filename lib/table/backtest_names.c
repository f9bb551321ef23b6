#include "table/backtest_names.h"

#include "base/text.h"

static bool is_joiner(char c) {
    return c == '-' || c == '_' || c == ' ' || c == '.';
}

bc_cell basecast__first_word(bc_cell name) {
    bc_cell word = {name.at, name.at};
    while (word.end < name.end && !is_joiner(*word.end)) {
        word.end++;
    }
    return word;
}

bc_cell basecast__last_word(bc_cell name) {
    bc_cell word = {name.end, name.end};
    while (word.at > name.at && !is_joiner(word.at[-1])) {
        word.at--;
    }
    return word;
}

bc_frame_column *basecast__column_like(const basecast_frame *frame, const char *name) {
    int32_t index = basecast__names_find(&frame->names, bc_cell_of(name));
    for (int32_t i = 0; index < 0 && i < frame->names.count; i++) {
        index =
            basecast__same_heading(bc_cell_of(frame->columns[i].name), bc_cell_of(name)) ? i : -1;
    }
    return index >= 0 ? &frame->columns[index] : NULL;
}

static void drop_joiner(bc_cell *name) {
    name->end -= !bc_is_empty(*name) && is_joiner(name->end[-1]);
}

bc_cell basecast__before_number(bc_cell name) {
    while (!bc_is_empty(name) && bc_is_digit(name.end[-1])) {
        name.end--;
    }
    return name;
}

bool basecast__names_one_lead(const char *text) {
    bc_cell name = basecast__before_number(bc_cell_of(text));
    const bool has_number = *name.end != '\0';
    drop_joiner(&name);
    return has_number && bc_name_is_listed(basecast__last_word(name), BC_LEAD_NAMES " t+");
}

/* Removes the last word if it is one of `words`. */
static bool take_last_word(bc_cell *name, const char *words) {
    const bc_cell word = basecast__last_word(*name);
    if (bc_is_empty(word) || !bc_name_is_listed(word, words)) {
        return false;
    }
    name->end = word.at;
    drop_joiner(name);
    return true;
}

bc_quantile_name basecast__quantile_name(const char *text) {
    bc_quantile_name read = {.model = bc_cell_of(text)};
    bc_cell digits = {read.model.end, read.model.end};
    while (digits.at > text && (bc_is_digit(digits.at[-1]) || digits.at[-1] == '.')) {
        digits.at--;
    }
    bc_take_char(&digits, '.');
    double number = 0;
    if (!bc_is_empty(digits) &&
        !basecast__text_number((bc_text){digits.at, digits.end - digits.at}, &number)) {
        return read;
    }
    read.model.end = digits.at;
    drop_joiner(&read.model);
    /* Q1 is a quarter, but q01 and q-1 are quantiles. */
    const bool is_quarter = bc_cell_length(digits) == 1 && read.model.end == digits.at;
    const double share = number < 1 ? number : number / 100;
    const bool is_share = share > 0 && share < 1;
    if (!bc_is_empty(digits) && !is_share) {
        return read;
    }
    take_last_word(&read.model, "bound");
    read.side = take_last_word(&read.model, "lo low lower lwr")    ? -1
                : take_last_word(&read.model, "hi high upper upr") ? 1
                                                                   : 0;
    if (read.side != 0) {
        read.probability =
            is_share ? (100 + read.side * (number < 1 ? 100 * number : number)) / 200 : 0;
    } else if (bc_is_empty(digits)) {
        read.probability = take_last_word(&read.model, "median") ? 0.5 : 0;
    } else if ((!is_quarter && take_last_word(&read.model, "q ql p quantile")) || number < 1) {
        read.probability = share;
    }
    read.is_quantile = read.side != 0 || read.probability != 0;
    return read;
}
