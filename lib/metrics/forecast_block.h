/* The forecasts of one method from a block of consecutive origins, in compact form. */
#ifndef BC_METRICS_FORECAST_BLOCK_H
#define BC_METRICS_FORECAST_BLOCK_H

#include <stdint.h>

/* From origin i of the block, the forecast for step s (from 0) is
 *
 *     level[i + s % period] + slope[i] * (s / period + 1)
 *
 * So level[i] belongs to the time just after origin i, and a block of n origins that looks `reach`
 * steps ahead has n + min(period, reach) - 1 levels. NaN stands where there is no forecast. */
typedef struct bc_forecast_block {
    const double *level;
    const double *slope; /* NULL for none */
    int64_t period;
} bc_forecast_block;

#endif
