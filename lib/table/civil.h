/* The arithmetic of the Gregorian calendar. Days count from 1 January 1970, weekdays from Monday,
 * months from January of the year 0, and instants are microseconds since 1970. */
#ifndef BC_TABLE_CIVIL_H
#define BC_TABLE_CIVIL_H

#include <stdbool.h>
#include <stdint.h>

#define BC_SECOND INT64_C(1000000)
#define BC_MINUTE (60 * BC_SECOND)
#define BC_HOUR (60 * BC_MINUTE)
#define BC_DAY (24 * BC_HOUR)
#define BC_QUARTER_HOUR (15 * BC_MINUTE)

/* Times lie within this many days of 1970, about 27,000 years, so that no sum of two overflows. */
#define BC_MAX_DAYS INT64_C(10000000)

typedef struct bc_date {
    int64_t year;
    int month;
    int day;
} bc_date;

static inline int64_t bc_floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static inline int64_t bc_floor_modulo(int64_t number, int64_t divisor) {
    const int64_t rest = number % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static inline int bc_days_in_month(int64_t year, int month) {
    static const int8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] +
           (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

int64_t basecast__days_of(bc_date date);
bc_date basecast__date_of(int64_t days);

static inline int bc_weekday_of(int64_t days) {
    return (int)bc_floor_modulo(days + 3, 7);
}

static inline int64_t bc_month_of(bc_date date) {
    return date.year * 12 + date.month - 1;
}

/* A day of a month, or its last if it has fewer. */
int64_t basecast__day_in_month(int64_t month, int day);

/* The Monday of an ISO 8601 week. False if the year has no such week. */
bool basecast__monday_of_week(int64_t year, int64_t week, int64_t *days);

/* The ISO 8601 week of a day, from 1, and the year that it counts in. */
int basecast__week_of(int64_t days, int64_t *year);

#endif
