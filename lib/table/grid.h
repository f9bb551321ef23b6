/* basecast_grid_place(), with what a table needs besides. */
#ifndef BC_TABLE_GRID_H
#define BC_TABLE_GRID_H

#include <basecast.h>
#include <stdbool.h>

typedef struct bc_grid_rows {
    const int32_t *series;
    const int64_t *times;
    int64_t count;
    int64_t max_absent;

    bool allows_repeats;
    const int64_t *end; /* unless NULL, a time that every series runs to */
} bc_grid_rows;

/* The order of the rows, and the gaps between neighbours in time within each series. */
typedef struct bc_gaps {
    bool is_ascending; /* within each series, the rows come oldest first */
    bool is_sorted;    /* by series and time, with no repeats */
    int64_t pairs;
    int64_t close_pairs; /* one step apart */
    /* Only if fewer than half are close: the pairs with the most usual gap, if that is over half of
     * them. The grid's `row` and `other_row` are then the closest pair. */
    int64_t usual_pairs;
} bc_gaps;

/* Leaves `slots` unset if the rows are in order. It refuses no irregular times: the caller judges
 * the gaps. */
basecast_status basecast__grid_place(const bc_grid_rows *from, const basecast_host *host,
                                     basecast_grid *grid, int32_t *slots, bc_gaps *gaps,
                                     basecast_error *error);

/* The absent times that are allowed unless the user says what they stand for. */
int64_t basecast__max_absent(int64_t row_count);

#endif
