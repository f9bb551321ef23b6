/* Runs the recurrence of holt_winters.c with other weights in each lane. Lanes work alone and
 * without fused operations, so every instruction set gives the same bits. */
#include "methods/smoothing/holt_winters.h"

#include "simd/vector.h"

/* Three vectors at once hide the latency of the recurrence. */
enum { WINTERS_CHAINS = 3, WINTERS_FLUSH_STEPS = 16 };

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
    *index = is_multiplicative ? *index + (lanes->gamma * *index) * ratio
                               : BC_FLUSH(*index + lanes->gamma * error);
}

BC_INLINE void run_winters(winters_lanes *lanes, bc_vec *season, int64_t period,
                           const double *values, int64_t from, int64_t to, int is_multiplicative) {
    for (int64_t t = from, phase = from % period; t < to;) {
        for (const int64_t end = bc_min(to, t + WINTERS_FLUSH_STEPS); t < end; t++) {
            const double value = values[t];
            BC_UNROLL
            for (int c = 0; c < WINTERS_CHAINS; c++) {
                lanes[c].slope *= BC_WINTERS_PHI;
                lanes[c].level += lanes[c].slope;
                if (__builtin_expect(!isnan(value), 1)) {
                    correct_winters(&lanes[c], &season[phase * WINTERS_CHAINS + c], value,
                                    is_multiplicative);
                }
            }
            phase = bc_next_phase(phase, period);
        }
        BC_UNROLL
        for (int c = 0; c < WINTERS_CHAINS; c++) {
            lanes[c].level = BC_FLUSH(lanes[c].level);
            lanes[c].slope = BC_FLUSH(lanes[c].slope);
        }
    }
}

static void score_winters(const bc_winters *start, const double *values, int64_t count,
                          bc_winters_grid *grid) {
    const int64_t period = start->period, times[] = {0, grid->kept_at, count};
    bc_vec *season = (bc_vec *)(grid->season + 2 * period * BC_WINTERS_CANDIDATES);
    for (int first = 0; first < BC_WINTERS_CANDIDATES; first += WINTERS_CHAINS * BC_LANES) {
        winters_lanes lanes[WINTERS_CHAINS];
        BC_UNROLL
        for (int c = 0; c < WINTERS_CHAINS; c++) {
            const int at = first + c * BC_LANES;
            lanes[c] = (winters_lanes){bc_load(grid->alpha + at), bc_load(grid->beta + at),
                                       bc_load(grid->gamma + at), bc_splat(start->level),
                                       bc_splat(start->slope),    bc_splat(0)};
        }
        for (int64_t i = 0; i < period * WINTERS_CHAINS; i++) {
            season[i] = bc_splat(start->season[i / WINTERS_CHAINS]);
        }
        for (int part = 0; part < 2; part++) {
            if (start->is_multiplicative) {
                run_winters(lanes, season, period, values, times[part], times[part + 1], 1);
            } else {
                run_winters(lanes, season, period, values, times[part], times[part + 1], 0);
            }
            BC_UNROLL
            for (int c = 0; c < WINTERS_CHAINS; c++) {
                const int at = first + c * BC_LANES;
                bc_store(grid->sse + at, lanes[c].sse);
                bc_store(grid->level[part] + at, lanes[c].level);
                bc_store(grid->slope[part] + at, lanes[c].slope);
            }
            for (int64_t phase = 0; phase < period; phase++) {
                memcpy(grid->season + (part * period + phase) * BC_WINTERS_CANDIDATES + first,
                       season + phase * WINTERS_CHAINS, WINTERS_CHAINS * sizeof(bc_vec));
            }
        }
    }
}

const bc_winters_kernels BC_KERNEL(basecast__winters) = {score_winters};
