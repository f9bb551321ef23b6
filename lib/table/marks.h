/* Numbers, such as -9999, that may stand for no value. */
#ifndef BC_TABLE_MARKS_H
#define BC_TABLE_MARKS_H

#include "base/cpu.h"
#include "table/table.h"

typedef struct bc_range_kernels {
    /* Widens the range, which is the least and the greatest value, to some more. It skips NaN. */
    void (*widen)(const double *values, int64_t count, double range[2]);
} bc_range_kernels;
BC_DECLARE_KERNELS(bc_range_kernels, basecast__ranges);

/* Fills the table's marks from its options. */
basecast_status basecast__marks_read(basecast_table *table, basecast_error *error);

void basecast__extreme_values_add(bc_extreme_values *extremes, const double *values, int64_t count);

/* Asks about a column's least or greatest value, if it looks like a mark and stands out from the
 * rest: those of the whole table, if this is a part. */
basecast_status basecast__check_range(const basecast_table *table, const bc_frame_column *column,
                                      const double range[2], basecast_error *error);

#endif
