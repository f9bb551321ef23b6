#include "compose/step_errors.h"

#include "simd/vector.h"

static void add_step_errors(double value, const double *forecasts, int64_t width, double *sums,
                            double *counts) {
    for (int64_t i = 0; i < width; i += BC_LANES) {
        const bc_vec size = bc_abs(value - bc_load(forecasts + i)) * BC_ERROR_UNIT;
        const bc_mask is_finite = bc_less(size, bc_splat(INFINITY));
        bc_store(sums + i, bc_load(sums + i) + bc_keep(is_finite, size));
        bc_store(counts + i, bc_load(counts + i) + bc_keep(is_finite, bc_splat(1)));
    }
}

static void average_step_errors(const double *a, const double *b, int64_t width,
                                const bc_step_means *found) {
    for (int64_t i = 0; i < width; i += BC_LANES) {
        const bc_vec count =
            bc_load(a + width + i) + (b == NULL ? (bc_vec){0} : bc_load(b + width + i));
        bc_store(found->counts + i, count);
        bc_store(found->overlaps + i, bc_lesser((bc_iota() + (double)i) / count, bc_splat(1)));
        bc_store(found->means + i,
                 (bc_load(a + i) + (b == NULL ? (bc_vec){0} : bc_load(b + i))) / count);
    }
}

static void sum_block_errors(const double *values, const bc_forecast_block *forecasts,
                             int64_t steps, double *sums) {
    for (int64_t step = 0, phase = 0, cycles = 1; step < steps; step++) {
        bc_vec sum = {0};
        for (int64_t t = 0; t < BC_VALUES_PER_BLOCK; t += BC_LANES) {
            bc_vec forecast = bc_load(forecasts->level + t - step + phase);
            if (forecasts->slope != NULL) {
                forecast += bc_load(forecasts->slope + t - step) * (double)cycles;
            }
            sum += bc_abs(bc_load(values + t) - forecast);
        }
        sums[step] = bc_total(sum) * BC_ERROR_UNIT;
        phase = phase + 1 == forecasts->period ? 0 : phase + 1;
        cycles += phase == 0;
    }
}

static void total_error_blocks(const double *const *blocks, int64_t count, double *totals) {
    for (int64_t i = 0; i < count; i += BC_LANES) {
        bc_vec total = {0};
        for (int block = 0; block < BC_ERROR_BLOCKS - 1; block++) {
            total += bc_load(blocks[block] + i);
        }
        bc_store(totals + i, total);
    }
}

const bc_step_error_kernels BC_KERNEL(basecast__step_error_loops) = {
    add_step_errors, average_step_errors, sum_block_errors, total_error_blocks};
