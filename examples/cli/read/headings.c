#include "read/headings.h"

#include <ctype.h>

static int take_significant(cell *text) {
    while (take_char(text, ' ') || take_char(text, '_') || take_char(text, '-')) {
    }
    return is_empty(*text) ? EOF : tolower((unsigned char)*text->at++);
}

bool same_heading(cell name, cell other) {
    for (int letter = 0; letter != EOF;) {
        letter = take_significant(&name);
        if (letter != take_significant(&other)) {
            return false;
        }
    }
    return true;
}

static bool is_among(cell name, const char *words) {
    while (*words != '\0') {
        const cell word = {words, words + strcspn(words, " ")};
        if (same_heading(name, word)) {
            return true;
        }
        words = word.end + (*word.end == ' ');
    }
    return false;
}

heading heading_of(cell name) {
    static const char *const words[] = {
        [HEADING_ID] = "uniqueid seriesid seriesname itemid",
        [HEADING_GROUP] = ("id series name key item store storeid sku product productid category "
                           "region country state city location site station sensor symbol ticker "
                           "variable group dept"),
        [HEADING_VALUE] = "y value values target actual actuals observed obsvalue",
        [HEADING_ROW_NUMBER] = "unnamed:0 index row # no no. rownames",
        [HEADING_TIME] = ("ds t time timestamp datetime ts epoch period timeperiod step timestep "
                          "timeidx yearmonth zeit"),
        [HEADING_DATE] = "date dates datum fecha",
        [HEADING_YEAR] = "year yr jahr a\u00F1o ann\u00E9e",
        [HEADING_QUARTER] = "quarter qtr quartal",
        [HEADING_MONTH] = "month monat mes mois",
        [HEADING_WEEK] = "week woche",
        [HEADING_DAY] = "day tag",
        [HEADING_HOUR] = "hour",
    };
    for (int kind = HEADING_ID; kind < COUNT(words); kind++) {
        if (is_among(name, words[kind])) {
            return (heading)kind;
        }
    }
    return HEADING_UNKNOWN;
}

bool is_closing_label(cell text) {
    cell word = {text.at, text.at};
    while (word.end < text.end && is_letter(*word.end)) {
        word.end++;
    }
    return first_of(text) == '*' || take_prefix(&text, "\u00A9") || take_prefix(&text, "```") ||
           is_among(word, "total totals grand sum average mean overall gesamt summe source sources "
                          "note notes quelle copyright exported generated");
}
