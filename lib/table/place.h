/* What place.c, which puts the rows on the grid, shares with questions.c, which words faults. */
#ifndef BC_TABLE_PLACE_H
#define BC_TABLE_PLACE_H

#include "table/grid.h"
#include "table/table.h"

typedef struct bc_placement {
    basecast_table *table;
    bc_time_list *times;
    int64_t series_count;
    bc_anchor *anchors;
    basecast_grid grid;
    int32_t *slots;
    bc_gaps gaps;
    basecast_error *error;
} bc_placement;

basecast_status basecast__check_lone_year(const bc_time_list *times, const bc_evidence *facts,
                                          basecast_error *error);

/* Rewords a failure of the grid. */
basecast_status basecast__refuse_placement(const bc_placement *state, basecast_status status);

/* Refuses irregular times, and asks about absent ones. */
basecast_status basecast__check_gaps(const bc_placement *state);

#endif
