/* A calendar numbers the times that a table can have. Those numbers, called ticks, are evenly
 * spaced where the times are regular: they count months, open days, microseconds and so on. */
#ifndef BC_TABLE_CALENDAR_H
#define BC_TABLE_CALENDAR_H

#include "table/evidence.h"

typedef enum bc_tick_unit {
    BC_IN_ROWS,
    BC_IN_INTEGERS,
    BC_IN_MICROSECONDS,
    BC_IN_OPEN_HOURS, /* the minutes of the week that are open */
    /* The rest count whole days, and each series has its time of day. */
    BC_IN_DAYS, /* from a Monday */
    BC_IN_OPEN_DAYS,
    BC_IN_52_WEEKS, /* ISO weeks but for week 53 */
    BC_IN_MONTH_PARTS,
    BC_IN_MONTHS,
    BC_IN_FISCAL_MONTHS /* of four or five whole weeks */
} bc_tick_unit;

enum { BC_MAX_MONTH_PARTS = 3 };

typedef struct bc_calendar {
    bc_evidence evidence;
    bc_tick_unit unit;
    int64_t step;  /* ticks between points */
    int64_t cycle; /* ticks in a week, if open hours or days; in a month, if its parts */
    int64_t period;
    int64_t
        day_start; /* of open days: 0, or a time in the day before, counted back from midnight */
    bool is_utc;   /* its ticks follow UTC, though the times have offsets */
    bool on_working_days;                /* months are marked by their first or last working day */
    int part_days[BC_MAX_MONTH_PARTS];   /* the day that marks each part of a month */
    int part_starts[BC_MAX_MONTH_PARTS]; /* the earliest day that may stand for it */
    int last_fiscal_day;                 /* a later day of the month counts for the next month */
    uint64_t open[BC_WEEK_WORDS];        /* a bit for each minute, or day, of the week */
    int16_t open_before[BC_WEEK_WORDS];  /* the bits that are set in earlier words */
} bc_calendar;

/* Fills the calendar from its evidence. With `fills_closed`, no day or hour is left out. */
void basecast__calendar_choose(bc_calendar *calendar, bool fills_closed);

/* Words for the step, such as "monthly". */
bc_phrase basecast__calendar_words(const bc_calendar *calendar);

/* The tick of an integer or an instant, if the calendar does not count days. A time that it leaves
 * out gives false, and the tick that follows it. */
bool basecast__tick_of(const bc_calendar *calendar, int64_t time, int64_t *tick);

/* The same for a day, if the calendar counts days. */
bool basecast__tick_of_day(const bc_calendar *calendar, int64_t day, int64_t *tick);

/* The tick of the latest time in the evidence. */
int64_t basecast__last_tick(const bc_calendar *calendar);

/* The way back: an integer, or an instant in UTC (`is_utc`) or else on the local clock. False if
 * it is out of range. */
bool basecast__time_of(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick,
                       int64_t *time);

/* A number, or ISO 8601 as precise as the table's times; empty if it is out of range. */
bc_phrase basecast__tick_text(const bc_calendar *calendar, const bc_anchor *anchor, int64_t tick);

#endif
