#include "table/headings.h"

static int take_significant(bc_cell *text) {
    while (bc_take_char(text, ' ') || bc_take_char(text, '_') || bc_take_char(text, '-')) {
    }
    return bc_is_empty(*text) ? -1 : (unsigned char)bc_lower_case(*text->at++);
}

bool basecast__same_heading(bc_cell name, bc_cell other) {
    for (int letter = 0; letter != -1;) {
        letter = take_significant(&name);
        if (letter != take_significant(&other)) {
            return false;
        }
    }
    return true;
}

int basecast__line_with_heading(bc_cell name, const char *words) {
    for (int line = 1; *words != '\0';) {
        const bc_cell word = {words, words + strcspn(words, " \n")};
        if (basecast__same_heading(name, word)) {
            return line;
        }
        line += *word.end == '\n';
        words = word.end + (*word.end != '\0');
    }
    return 0;
}

bc_heading basecast__heading_of(bc_cell name) {
    /* A line for each bc_heading, in their order. */
    return (bc_heading)basecast__line_with_heading(
        name,
        "uniqueid seriesid seriesname itemid\n"
        "id series name key item store storeid sku product productid category region country "
        "state city location site station sensor symbol ticker variable group dept\n"
        "y value values target actual actuals observed obsvalue\n"
        "unnamed:0 index row # no no. rownames rowid rownumber instant decimaldate decimalyear "
        "fiscalyear wmyrwk\n"
        "weekday dayofweek dow wday dayofyear doy yday dayofmonth season holiday isholiday "
        "workingday weekend isweekend\n"
        "ds t time timestamp datetime ts epoch period timeperiod step timestep timeidx "
        "yearmonth zeit\n"
        "date dates datum fecha\n"
        "year yr jahr a\u00F1o ann\u00E9e\n"
        "quarter qtr quartal\n"
        "month mnth monthnumber monthnum monat mes mois\n"
        "week wk weekofyear weeknumber weeknum isoweek epiweek woche\n"
        "day tag\n"
        "hour hr\n");
}

bool basecast__is_missing_word(bc_cell text) {
    static const char words[][5] = {"",     "NA",   "NaN", "n/a", "null",
                                    "#N/A", "<NA>", ".",   "..",  "..."};
    for (int i = 0; i < BC_COUNT(words); i++) {
        if (bc_is_word(text, words[i])) {
            return true;
        }
    }
    const bool has_stars = bc_take_prefix(&text, "**");
    while (bc_take_char(&text, '*')) {
    }
    return has_stars && bc_is_empty(text);
}

bool basecast__is_lone_dash(bc_cell text) {
    const size_t length = bc_cell_length(text);
    return length == 1 ? *text.at == '-'
                       : length == 3 && (memcmp(text.at, "\u2013", 3) == 0 ||
                                         memcmp(text.at, "\u2014", 3) == 0);
}

int basecast__formatted_digits(bc_cell text) {
    int digits = 0;
    (void)bc_take_char(&text, '-');
    for (; !bc_is_empty(text); text.at++) {
        if (bc_is_digit(*text.at)) {
            digits++;
        } else if (strchr(".,'+%() $\u20AC\u00A3\u00A5\u00A0\u202F", *text.at) == NULL) {
            return -1;
        }
    }
    return digits;
}
