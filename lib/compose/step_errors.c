#include "compose/step_errors.h"

#include "base/limits.h"

#include <math.h>
#include <string.h>

/* Block BC_ERROR_BLOCKS is the total of the finished ones. */
static double *block_sums(const bc_step_errors *errors, int64_t block) {
    return (double *)errors->rows + 2 * block * errors->width;
}

static double *forecasts_in_slot(const bc_step_errors *errors, int64_t slot) {
    return block_sums(errors, BC_ERROR_BLOCKS + 1) + slot * errors->width;
}

static int64_t open_block(const bc_step_errors *errors) {
    return (int64_t)((uint64_t)errors->taken / BC_VALUES_PER_BLOCK % BC_ERROR_BLOCKS);
}

static bc_block_facts facts_plus(bc_block_facts a, bc_block_facts b) {
    return (bc_block_facts){a.values + b.values, a.missed + b.missed, a.unchanged + b.unchanged};
}

void basecast__step_errors_open(bc_step_errors *errors, int64_t steps, int64_t taken) {
    *errors =
        (bc_step_errors){.steps = steps, .width = bc_round_up(steps, BC_MAX_LANES), .taken = taken};
    double *forecasts = forecasts_in_slot(errors, 0);
    memset(errors->rows, 0, (size_t)(forecasts - errors->rows) * sizeof(double));
    for (int64_t i = 0; i < steps * errors->width; i++) {
        forecasts[i] = NAN;
    }
}

/* They go down a diagonal of the rows, so that the forecasts for one value lie side by side. */
void basecast__step_errors_note(bc_step_errors *errors, const double *forecasts, int64_t stride) {
    const double none = NAN;
    const double *from = forecasts == NULL ? &none : forecasts;
    stride = forecasts == NULL ? 0 : stride;
    const int64_t steps = errors->steps, diagonal = errors->width + 1, wrap = steps - errors->slot;
    double *to = forecasts_in_slot(errors, errors->slot);
    for (int64_t step = 0; step < wrap; step++) {
        to[step * diagonal] = from[step * stride];
    }
    to = forecasts_in_slot(errors, 0) + wrap;
    for (int64_t step = wrap; step < steps; step++) {
        to[(step - wrap) * diagonal] = from[step * stride];
    }
}

static void total_finished_blocks(bc_step_errors *errors, const basecast_host *host) {
    const double *blocks[BC_ERROR_BLOCKS - 1];
    errors->finished = (bc_block_facts){0};
    for (int64_t later = 1; later < BC_ERROR_BLOCKS; later++) {
        const int64_t block = (open_block(errors) + later) % BC_ERROR_BLOCKS;
        blocks[later - 1] = block_sums(errors, block);
        errors->finished = facts_plus(errors->finished, errors->facts[block]);
    }
    BC_KERNELS(basecast__step_error_loops, host->instruction_set)
        ->total(blocks, 2 * errors->width, block_sums(errors, BC_ERROR_BLOCKS));
}

static void start_next_block(bc_step_errors *errors, const basecast_host *host) {
    memset(block_sums(errors, open_block(errors)), 0, (size_t)(2 * errors->width) * sizeof(double));
    errors->facts[open_block(errors)] = (bc_block_facts){0};
    total_finished_blocks(errors, host);
}

void basecast__step_errors_score(bc_step_errors *errors, double value, bc_block_facts facts,
                                 const basecast_host *host) {
    const double *forecasts = forecasts_in_slot(errors, errors->slot);
    errors->slot = errors->slot + 1 == errors->steps ? 0 : errors->slot + 1;
    if (isnan(value)) {
        return;
    }
    const int64_t block = open_block(errors);
    double *sums = block_sums(errors, block);
    BC_KERNELS(basecast__step_error_loops, host->instruction_set)
        ->add(value, forecasts, errors->width, sums, sums + errors->width);
    errors->facts[block] = facts_plus(errors->facts[block], facts);
    if (++errors->taken % BC_VALUES_PER_BLOCK == 0) {
        start_next_block(errors, host);
    }
}

void basecast__step_errors_score_block(bc_step_errors *errors, const double *values,
                                       const bc_forecast_block *forecasts, bc_block_facts facts,
                                       const basecast_host *host) {
    double *sums = block_sums(errors, open_block(errors));
    BC_KERNELS(basecast__step_error_loops, host->instruction_set)
        ->sum_block(values, forecasts, errors->steps, sums);
    for (int64_t step = 0; step < errors->steps; step++) {
        sums[errors->width + step] = BC_VALUES_PER_BLOCK;
    }
    errors->facts[open_block(errors)] = facts;
    errors->taken += BC_VALUES_PER_BLOCK;
    start_next_block(errors, host);
}

bc_block_facts basecast__step_errors_read(const bc_step_errors *errors, const bc_step_means *found,
                                          const basecast_host *host) {
    const int is_full = errors->taken >= BC_ERRORS_KEPT;
    BC_KERNELS(basecast__step_error_loops, host->instruction_set)
        ->average(block_sums(errors, BC_ERROR_BLOCKS),
                  is_full ? NULL : block_sums(errors, open_block(errors)), errors->width, found);
    return is_full ? errors->finished
                   : facts_plus(errors->finished, errors->facts[open_block(errors)]);
}

void basecast__step_errors_serialize(bc_codec *codec, bc_step_errors *errors) {
    basecast__codec_integer(codec, &errors->taken, 0, BC_MAX_SEEN);
    for (int64_t block = 0; block < BC_ERROR_BLOCKS; block++) {
        bc_codec_number(codec, &errors->facts[block].values);
        bc_codec_number(codec, &errors->facts[block].missed);
        bc_codec_number(codec, &errors->facts[block].unchanged);
        basecast__codec_numbers(codec, block_sums(errors, block), errors->steps);
        basecast__codec_numbers(codec, block_sums(errors, block) + errors->width, errors->steps);
    }
    for (int64_t ahead = 0; ahead + 1 < errors->steps; ahead++) {
        double *forecasts = forecasts_in_slot(errors, (errors->slot + ahead) % errors->steps);
        basecast__codec_numbers(codec, forecasts + ahead + 1, errors->steps - ahead - 1);
    }
    if (codec->is_reading) {
        total_finished_blocks(errors, codec->host);
    }
}

void basecast__step_errors_restore(bc_step_errors *errors, int64_t step, int64_t age,
                                   double error) {
    const int64_t block = BC_ERROR_BLOCKS - 1 - age / BC_VALUES_PER_BLOCK;
    for (int pass = 0; block > 0 && isfinite(error) && pass < 2; pass++) {
        double *sums = block_sums(errors, pass == 0 ? block : BC_ERROR_BLOCKS);
        sums[step] += fabs(error) * BC_ERROR_UNIT;
        sums[errors->width + step]++;
    }
}

void basecast__step_errors_restore_forecast(bc_step_errors *errors, int64_t step, int64_t ahead,
                                            double forecast) {
    forecasts_in_slot(errors, ahead)[step] = forecast;
}
