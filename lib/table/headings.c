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

static bool is_among(bc_cell name, const char *words) {
    while (*words != '\0') {
        const bc_cell word = {words, words + strcspn(words, " ")};
        if (basecast__same_heading(name, word)) {
            return true;
        }
        words = word.end + (*word.end == ' ');
    }
    return false;
}

bc_heading basecast__heading_of(bc_cell name) {
    static const char *const words[] = {
        [BC_HEADING_ID] = "uniqueid seriesid seriesname itemid",
        [BC_HEADING_GROUP] =
            ("id series name key item store storeid sku product productid category "
             "region country state city location site station sensor symbol ticker "
             "variable group dept"),
        [BC_HEADING_VALUE] = "y value values target actual actuals observed obsvalue",
        [BC_HEADING_ROW_NUMBER] = ("unnamed:0 index row # no no. rownames rowid rownumber instant "
                                   "decimaldate decimalyear fiscalyear wmyrwk"),
        [BC_HEADING_CALENDAR_CODE] = ("weekday dayofweek dow wday dayofyear doy yday dayofmonth "
                                      "season holiday isholiday workingday weekend isweekend"),
        [BC_HEADING_TIME] =
            ("ds t time timestamp datetime ts epoch period timeperiod step timestep "
             "timeidx yearmonth zeit"),
        [BC_HEADING_DATE] = "date dates datum fecha",
        [BC_HEADING_YEAR] = "year yr jahr a\u00F1o ann\u00E9e",
        [BC_HEADING_QUARTER] = "quarter qtr quartal",
        [BC_HEADING_MONTH] = "month mnth monthnumber monthnum monat mes mois",
        [BC_HEADING_WEEK] = "week wk weekofyear weeknumber weeknum isoweek epiweek woche",
        [BC_HEADING_DAY] = "day tag",
        [BC_HEADING_HOUR] = "hour hr",
    };
    for (int kind = BC_HEADING_ID; kind < BC_COUNT(words); kind++) {
        if (is_among(name, words[kind])) {
            return (bc_heading)kind;
        }
    }
    return BC_HEADING_UNKNOWN;
}

bool basecast__is_closing_label(bc_cell text) {
    bc_cell word = {text.at, text.at};
    while (word.end < text.end && bc_is_letter(*word.end)) {
        word.end++;
    }
    return bc_first_of(text) == '*' || bc_take_prefix(&text, "\u00A9") ||
           bc_take_prefix(&text, "```") ||
           is_among(word, "total totals grand sum average mean overall gesamt summe source sources "
                          "note notes quelle copyright exported generated");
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
