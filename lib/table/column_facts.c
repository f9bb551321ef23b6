/* What a column holds, judged by its first cells. */
#include "table/roles.h"
#include "table/time_text.h"

bc_content basecast__date_or_text(bc_cell text) {
    bc_stamp time;
    /* d_1 may as well be an id or a heading. */
    return (basecast__read_time(text, false, &time) || basecast__read_time(text, true, &time)) &&
                   time.form != BC_TIME_INTEGER
               ? BC_HOLDS_DATE
               : BC_HOLDS_TEXT;
}

/* Serial days that are a month, a quarter or a year apart differ by a few days between steps. */
static uint64_t calendar_step(uint64_t step) {
    return step - 28 <= 3 ? 30 : step - 89 <= 3 ? 91 : step == 366 ? 365 : step;
}

void basecast__facts_add(bc_column_facts *facts, bc_cell text, bc_content content) {
    bc_stamp time;
    facts->counts[content]++;
    const unsigned form = basecast__read_time(text, false, &time) ? time.form : 0;
    facts->has_clock |= (form & BC_TIME_HAS_CLOCK) != 0;
    if (form == BC_TIME_INTEGER) {
        const uint64_t step = calendar_step((uint64_t)time.value.count - (uint64_t)facts->last);
        facts->even_steps += (facts->integers >= 1 && step == 1) ||
                             (facts->integers >= 2 && step == facts->last_step && step != 0);
        facts->first = facts->integers++ == 0 ? time.value.count : facts->first;
        facts->largest = bc_max(facts->largest, time.value.count);
        facts->last = time.value.count;
        facts->last_step = step;
    }
}

void basecast__facts_finish(bc_column_facts *facts) {
    for (int kind = BC_HOLDS_TEXT; kind < BC_CONTENTS; kind++) {
        if (facts->counts[kind] > 0 && (facts->holds == BC_HOLDS_NOTHING ||
                                        facts->counts[kind] >= facts->counts[facts->holds])) {
            facts->holds = (bc_content)kind;
        }
    }
}
