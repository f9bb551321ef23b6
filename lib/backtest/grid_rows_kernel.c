#include "backtest/grid_rows.h"

#include "base/memory.h"
#include "simd/vector.h"

static void write_grid_rows(const bc_forecast_block *forecasts, const basecast_plan *plan,
                            int64_t offset, int64_t count, double *to) {
    const int64_t period = forecasts->period, horizon = plan->horizon, step = plan->step;
    const int64_t first_phase = plan->gap % period, first_cycle = plan->gap / period + 1;
    const double *slopes = forecasts->slope;
    for (; count > 0; count--, offset += step, to += horizon) {
        const double *levels = forecasts->level + offset;
        const double slope = slopes == NULL ? 0 : slopes[offset];
        if (period == 1) {
            const bc_vec level = bc_splat(levels[0]);
            bc_vec cycles = bc_iota() + (double)first_cycle;
            for (int64_t s = 0; s < horizon; s += BC_LANES, cycles += BC_LANES) {
                bc_store_rest(to + s, slopes == NULL ? level : level + slope * cycles, horizon - s);
            }
            continue;
        }
        for (int64_t s = 0, phase = first_phase, cycle = first_cycle; s < horizon;
             phase = 0, cycle++) {
            const int64_t steps = bc_min(period - phase, horizon - s);
            for (int64_t k = 0; k < steps; k += BC_LANES) {
                bc_store_rest(to + s + k,
                              bc_load_rest(levels + phase + k, steps - k) + slope * (double)cycle,
                              steps - k);
            }
            s += steps;
        }
    }
}

const bc_grid_row_kernels BC_KERNEL(basecast__grid_rows) = {write_grid_rows};
