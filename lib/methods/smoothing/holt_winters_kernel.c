/* Runs the recurrence of holt_winters.c with other weights in each lane. Lanes work alone and
 * without fused operations, so every instruction set gives the same bits. */
#include "methods/smoothing/holt_winters.h"

#include "simd/vector.h"

/* Three vectors at once hide the latency of the recurrence. */
enum { WINTERS_CHAINS = 3, WINTERS_FLUSH_STEPS = 32 };

typedef struct winters_lanes {
    bc_vec alpha, beta, gamma, level, slope, sse;
} winters_lanes;

BC_INLINE void correct_winters(winters_lanes *lanes, bc_vec *index, double value,
                               int is_multiplicative) {
    const bc_vec forecast = is_multiplicative ? lanes->level * *index : lanes->level + *index;
    const bc_vec error = value - forecast;
    const bc_vec ratio = is_multiplicative ? error / forecast : error;
    const bc_vec of_level = is_multiplicative ? ratio * lanes->level : error;
    lanes->sse += error * error;
    lanes->level += lanes->alpha * of_level;
    lanes->slope += lanes->beta * of_level;
    *index = BC_FLUSH(*index + lanes->gamma * (is_multiplicative ? ratio * *index : error));
}

BC_INLINE void score_winters_group(const bc_winters *start, const double *values, int64_t count,
                                   bc_winters_grid *grid, int first, bc_vec *season,
                                   int is_multiplicative) {
    winters_lanes lanes[WINTERS_CHAINS];
    for (int c = 0; c < WINTERS_CHAINS; c++) {
        const int at = first + c * BC_LANES;
        lanes[c] = (winters_lanes){bc_load(grid->alpha + at), bc_load(grid->beta + at),
                                   bc_load(grid->gamma + at), bc_splat(start->level),
                                   bc_splat(start->slope),    bc_splat(0)};
    }
    const int64_t period = start->period;
    for (int64_t phase = 0; phase < period; phase++) {
        for (int c = 0; c < WINTERS_CHAINS; c++) {
            season[phase * WINTERS_CHAINS + c] = bc_splat(start->season[phase]);
        }
    }
    for (int64_t t = 0, phase = 0; t < count; t++, phase = bc_next_phase(phase, period)) {
        const double value = values[t];
        BC_UNROLL
        for (int c = 0; c < WINTERS_CHAINS; c++) {
            lanes[c].slope *= BC_WINTERS_PHI;
            lanes[c].level += lanes[c].slope;
            if (__builtin_expect(!isnan(value), 1)) {
                correct_winters(&lanes[c], &season[phase * WINTERS_CHAINS + c], value,
                                is_multiplicative);
            }
            if (__builtin_expect(t % WINTERS_FLUSH_STEPS == 0, 0)) {
                lanes[c].level = BC_FLUSH(lanes[c].level);
                lanes[c].slope = BC_FLUSH(lanes[c].slope);
            }
        }
    }
    for (int c = 0; c < WINTERS_CHAINS; c++) {
        bc_store(grid->sse + first + c * BC_LANES, lanes[c].sse);
    }
}

static void score_winters(const bc_winters *start, const double *values, int64_t count,
                          bc_winters_grid *grid, double *room) {
    for (int first = 0; first < BC_WINTERS_CANDIDATES; first += WINTERS_CHAINS * BC_LANES) {
        if (start->is_multiplicative) {
            score_winters_group(start, values, count, grid, first, (bc_vec *)room, 1);
        } else {
            score_winters_group(start, values, count, grid, first, (bc_vec *)room, 0);
        }
    }
}

const bc_winters_kernels BC_KERNEL(basecast__winters) = {score_winters};
