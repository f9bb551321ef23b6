/* The calendar that the times follow, as a count of some unit in which they are evenly spaced. */
#ifndef CLI_READ_CALENDAR_H
#define CLI_READ_CALENDAR_H

#include "read/table.h"

typedef enum time_unit { IN_ROWS, IN_INTEGERS, IN_MICROSECONDS, IN_OPEN_DAYS, IN_MONTHS } time_unit;

typedef struct calendar {
    time_unit unit;
    int64_t step;       /* between points, in that unit */
    unsigned forms;     /* TIME_* */
    int offset;         /* of the latest time from UTC, in minutes */
    int64_t clock;      /* the time of day, where the unit is days or months */
    int day_of_month;   /* 31 stands for the last */
    unsigned open_days; /* a bit for each day of the week that has rows, from Monday */
} calendar;

/* Chooses the unit, and turns the table's instants into counts of it. It leaves the step. */
calendar calendar_fit(table *rows);

/* The points in a season, or 1; and words for the step, such as "monthly". */
int64_t calendar_period(const calendar *times);
phrase calendar_words(const calendar *times);

typedef struct time_text {
    char text[64];
} time_text;

/* The time that lies `steps` after `start`: a number, or ISO 8601 as precise as the file's. */
time_text calendar_text(const calendar *times, int64_t start, int64_t steps);

#endif
