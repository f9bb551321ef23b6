/* One cell as a time. What it leaves open, such as the order in 01/02/03, times.h resolves. */
#ifndef BC_TABLE_TIME_TEXT_H
#define BC_TABLE_TIME_TEXT_H

#include "table/cell.h"
#include "table/civil.h"

/* How a time is written. */
enum {
    BC_TIME_INTEGER = 1,
    BC_TIME_DATE = 2,
    BC_TIME_HAS_DAY = 4,
    BC_TIME_HAS_CLOCK = 8,
    BC_TIME_HAS_OFFSET = 16,
    BC_TIME_EITHER_ORDER = 32, /* 01/02/2020 */
    BC_TIME_DOTTED = 64,       /* 01.02.2020, which has the day first everywhere */
    BC_TIME_DASHED = 128,      /* 01-02-20, which may also have the year first */
    BC_TIME_SHORT_YEAR = 256,
    BC_TIME_WEEK = 512,     /* 2020-W07; `clock` holds the week */
    BC_TIME_DECIMAL = 1024, /* 2020.25; `clock` holds the fraction, and `day` counts its digits */
    BC_TIME_DURATION = 2048
};

/* The unit of a decimal year's fraction. */
#define BC_WHOLE_YEAR INT64_C(1000000000)

/* The month of a fiscal year that cannot be a month, such as 2015-16 or 2001/2002. */
enum { BC_FISCAL_MONTH = 13 };

/* A date as it was written, in 64 bits. */
typedef struct bc_written_date {
    __extension__ uint64_t clock : 37, day : 5, month : 5, year : 14;
    __extension__ uint64_t either_order : 1; /* `day` is the first field, `month` the second */
    __extension__ uint64_t short_year : 1;
} bc_written_date;

typedef union bc_time_value {
    int64_t count;
    bc_written_date date;
} bc_time_value;
_Static_assert(sizeof(bc_time_value) == sizeof(int64_t), "a date fits in an array of counts");

static inline bc_written_date bc_as_written(int64_t count) {
    return (bc_time_value){.count = count}.date;
}

/* The format of a column of such values, by which libbasecast-csv hands over the times that it
 * parsed. Their BC_TIME_* follow in decimal, and the column's `offsets` are those of bc_stamp. */
#define BC_WRITTEN_FORMAT "basecast-written-1:"

typedef struct bc_stamp {
    bc_time_value value;
    unsigned form; /* BC_TIME_* */
    int8_t offset; /* from UTC, in quarters of an hour */
} bc_stamp;

/* With `year_first`, 01/02/03 is the third of February 2001. */
bool basecast__read_time(bc_cell text, bool year_first, bc_stamp *found);

/* The slow part of bc_append_time(). */
const char *basecast__mix_time(int64_t *earlier, int64_t count, unsigned *forms, bc_stamp *time);

/* Stores times[count], and adds its form to those of the earlier ones. Returns NULL, or the words
 * that say why it cannot stand among them. */
static inline const char *bc_append_time(int64_t *times, int64_t count, unsigned *forms,
                                         bc_stamp time) {
    enum { MUST_AGREE = BC_TIME_INTEGER | BC_TIME_HAS_OFFSET | BC_TIME_DECIMAL | BC_TIME_WEEK };
    const char *fault = NULL;
    if (count > 0 && ((time.form ^ *forms) & MUST_AGREE) != 0) {
        fault = basecast__mix_time(times, count, forms, &time);
    }
    *forms |= time.form;
    times[count] = time.value.count;
    return fault;
}

/* 1 to 12 for an English month's name or its first three letters or more; otherwise 0. */
int basecast__month_named(bc_cell word);

#endif
