/* Headings that are times, such as 2015, Jan, 13:00 or 201501. */
#ifndef BC_CSV_TIME_HEADINGS_H
#define BC_CSV_TIME_HEADINGS_H

#include "csv/reader.h"
#include "table/times.h"

/* What a column's heading could be. */
typedef enum bc_heading_kind {
    BC_NO_TIME,
    BC_A_DATE,
    BC_A_YEAR,    /* 2015, X2015 or 2015 [YR2015] */
    BC_A_MONTH,   /* Jan */
    BC_A_QUARTER, /* Q1 */
    BC_A_CLOCK,   /* 13:00 */
    BC_A_COUNT,   /* 7, V7 or d_7 */
    BC_HEADING_KINDS
} bc_heading_kind;

typedef struct bc_heading_time {
    bc_heading_kind kind;
    int64_t number;
    bc_cell prefix; /* of a count */
} bc_heading_time;

bc_heading_time basecast__csv_read_heading(bc_cell name);

/* Twelve months in most European languages are told by their first, ninth and eleventh, and so are
 * the overlapping seasons of climate indices. Returns the column's month, or 0. */
int basecast__csv_month_by_place(const bc_layout *layout, int index);

/* Whether a heading is a month and a year that cannot be read, such as Mrz-15. */
bool basecast__csv_is_unread_month(const bc_layout *layout, int index);

/* Whether a record is a header of years or counts, which look like data. */
bool basecast__csv_heads_times(const bc_records *from);

/* Whether a cell is a number that may spell a date: 20151, 201501, 2015001, 20150131, 2015.01,
 * 01.2015, or a spreadsheet's serial day. */
bool basecast__csv_may_spell_date(bc_cell text);

/* Writes headings such as 2019.14 or 14.2019 as weeks, if they cannot be months. */
void basecast__csv_respell_weeks(bc_time_heading *headings, int count);

/* Whether a record is a label and then a run of such dates, rather than of values. */
bool basecast__csv_heads_numeric_dates(const bc_records *from);

/* Whether a record is a label and then years, each of which stands over several columns. */
bool basecast__csv_repeats_years(const bc_records *from);

/* Whether a record is a label and then counts that start over, as the months of years do. */
bool basecast__csv_counts_parts(const bc_records *from);

#endif
