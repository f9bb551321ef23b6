/* Writes a sweep's compact forecasts out as [origin][step], with the steps in the lanes. */
#ifndef BC_BACKTEST_GRID_ROWS_H
#define BC_BACKTEST_GRID_ROWS_H

#include "base/cpu.h"
#include "metrics/forecast_block.h"

typedef struct bc_grid_row_kernels {
    /* From `count` origins that lie the plan's `step` apart, the first at the block's `offset`. */
    void (*write)(const bc_forecast_block *forecasts, const basecast_plan *plan, int64_t offset,
                  int64_t count, double *to);
} bc_grid_row_kernels;
BC_DECLARE_KERNELS(bc_grid_row_kernels, basecast__grid_rows);

#endif
