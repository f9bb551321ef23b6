/* libbasecast-csv: a CSV file, as people save it, as a table of basecast.
 *
 * SPDX-License-Identifier: MIT
 *
 * The conventions of basecast.h hold, but libcsv and iconv allocate for themselves. Use this
 * library with the libbasecast of the same release. Everything here is available since 1.1.0.
 */
#ifndef BASECAST_CSV_H
#define BASECAST_CSV_H

#include <basecast.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What is known about a file; zero leaves a choice to the reader. A column is given by its name,
 * or by its number from 1. Messages name these options as the `basecast` tool spells them. */
typedef struct basecast_csv_options {
    int64_t size;
    const basecast_host *host;
    const char *const *ids; /**< together they name a series */
    int64_t id_count;
    const char *const *times; /**< several, such as a year and a month, are joined */
    int64_t time_count;
    const char *const *values;
    int64_t value_count;
    /** More columns of numbers, for basecast_table_column() and _attribute(). They are the frame's
     * first, in this order; basecast_table_column_name() gives their names. Columns that are named
     * like their bounds or quantiles are read too, and follow the labels. */
    const char *const *numbers;
    int64_t number_count;
    /** More columns of text, for basecast_table_segments(). They come next, and may be ids too. */
    const char *const *labels;
    int64_t label_count;
    const char *const *missing; /**< these four are as in basecast_table_options */
    int64_t missing_count;
    int64_t repeats;
    int64_t absent;
    int64_t dates;
    int64_t separator;    /**< a character; a line feed says that each line is one cell */
    int64_t decimal_mark; /**< '.' or ',' */
    int64_t row_order;    /**< 1 to ignore the times, and take the first row as the oldest */
    const char *encoding; /**< a name that iconv knows; default UTF-8 */
} basecast_csv_options;

/** Reads `file` to its end, and leaves it open. docs/tables.md says how columns are found. Errors:
 * those of basecast_table_create(), and BASECAST_FAILED if reading fails. */
BASECAST_API basecast_status basecast_csv_read(FILE *file, const basecast_csv_options *options,
                                               basecast_table **table, basecast_error *error);

/** Reads each named column of a file as it stands: those of numbers as float64, and the others as
 * text. So are the options' `labels`, those of their `ids` that the file has, and columns that are
 * named like ids. The options' other columns are not used. */
BASECAST_API basecast_status basecast_csv_read_frame(FILE *file,
                                                     const basecast_csv_options *options,
                                                     basecast_frame **frame, basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
