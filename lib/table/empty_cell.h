/* A file tells an empty cell from NA, which a column of doubles cannot. So where each column is a
 * series and absent times are zeros, libbasecast-csv hands over empty cells as a NaN of their own.
 */
#ifndef BC_TABLE_EMPTY_CELL_H
#define BC_TABLE_EMPTY_CELL_H

#include "table/cell.h"

#define BC_EMPTY_CELL_BITS UINT64_C(0x7FF8000000BC0001)

static inline double bc_empty_cell(void) {
    return BC_LOAD(double, &(uint64_t){BC_EMPTY_CELL_BITS});
}

static inline bool bc_is_empty_cell(const double *value) {
    return BC_LOAD(uint64_t, value) == BC_EMPTY_CELL_BITS;
}

#endif
