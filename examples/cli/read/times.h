/* One cell as a time, and the arithmetic of the Gregorian calendar. */
#ifndef CLI_READ_TIMES_H
#define CLI_READ_TIMES_H

#include "read/cell.h"

/* An instant is a count of microseconds since 1970. */
#define SECOND INT64_C(1000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* How a time is written. */
enum {
    TIME_INTEGER = 1,
    TIME_DATE = 2,
    TIME_HAS_DAY = 4,
    TIME_HAS_CLOCK = 8,
    TIME_HAS_OFFSET = 16,
    TIME_EITHER_ORDER = 32, /* 01/02/2020 */
    TIME_DOTTED = 64,       /* 01.02.2020, which has the day first everywhere */
    TIME_DASHED = 128,      /* 01-02-20, which may also have the year first */
    TIME_SHORT_YEAR = 256
};

/* A date as it was written, in 64 bits. Only the whole column can say what the flagged ones mean.
 */
typedef struct written_date {
    __extension__ uint64_t clock : 37, day : 5, month : 5, year : 14;
    __extension__ uint64_t either_order : 1; /* `day` is the first field, `month` the second */
    __extension__ uint64_t short_year : 1;
} written_date;

typedef union time_value {
    int64_t count; /* an integer; later an instant or a place in the calendar */
    written_date date;
} time_value;
_Static_assert(sizeof(time_value) == sizeof(int64_t), "an array of times is an array of counts");

typedef struct stamp {
    time_value value;
    unsigned form; /* TIME_* */
    int8_t offset; /* from UTC, in quarters of an hour */
} stamp;

/* With `year_first`, 01/02/03 is the third of February 2001. */
bool read_time(cell text, bool year_first, stamp *found);

/* 1 to 12 for an English month's name or its first three letters or more; otherwise 0. */
int month_named(cell word);

typedef struct civil_date {
    int64_t year;
    int month;
    int day;
} civil_date;

static inline int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static inline int64_t floor_modulo(int64_t number, int64_t divisor) {
    return number - floor_divide(number, divisor) * divisor;
}

/* Days count from 1 January 1970, and weekdays from Monday. */
int64_t days_of(civil_date date);
civil_date date_of(int64_t days);
int days_in_month(int64_t year, int month);

static inline int weekday_of(int64_t days) {
    return (int)floor_modulo(days + 3, 7);
}

/* The Monday of an ISO 8601 week. False if the year has no such week. */
bool monday_of_week(int64_t year, int64_t week, int64_t *days);

#endif
