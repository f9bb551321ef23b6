/* The two searches of stl_fit.c, with other weights in each lane. Lanes work alone and without
 * fused operations, so every instruction set gives the same bits. */
#include "methods/smoothing/stl.h"

#include "simd/vector.h"

enum { BACKCAST_POINTS = 24, STL_FLUSH_STEPS = 16 };

static void score_seasons(const double *detrended, int64_t count, int64_t period,
                          const double *discounts, bc_season_scores *scores, double *room) {
    bc_vec *indices = (bc_vec *)room, *weights = indices + period;
    for (int first = 0; first < BC_STL_GRID; first += BC_LANES) {
        const bc_vec discount = bc_load(discounts + first);
        bc_vec products = {0}, squares = {0};
        memset(room, 0, 2 * (size_t)period * sizeof(bc_vec));
        for (int64_t t = 0, phase = 0; t < count; t++, phase = bc_next_phase(phase, period)) {
            if (!isnan(detrended[t])) {
                const bc_vec index = indices[phase];
                products += index * detrended[t];
                squares += index * index;
                weights[phase] = discount * weights[phase] + 1;
                indices[phase] = BC_FLUSH(index + (detrended[t] - index) / weights[phase]);
            }
        }
        bc_store(scores->products + first, products);
        bc_store(scores->squares + first, squares);
    }
}

typedef struct smoother_lanes {
    bc_vec level, slope, sse;
} smoother_lanes;

/* The initial level is the smoother run backwards over the first values, along its initial slope.
 */
BC_INLINE void start_smoothers(smoother_lanes *lanes, const double *adjusted, int64_t count,
                               const bc_stl_smoother *forms, bc_vec alpha) {
    int64_t t = bc_min(count, BACKCAST_POINTS) - 1;
    while (isnan(adjusted[t])) {
        t--;
    }
    /* It is linear, so one run over the values and one over the times serve every slope. */
    bc_vec value = bc_splat(adjusted[t]), time = bc_splat((double)(t + 1));
    while (t-- > 0) {
        if (!isnan(adjusted[t])) {
            value += alpha * (adjusted[t] - value);
            time += alpha * ((double)(t + 1) - time);
        }
    }
    BC_UNROLL
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        lanes[f] = (smoother_lanes){value - forms[f].slope * time, bc_splat(forms[f].slope), {0}};
    }
}

BC_INLINE void run_smoothers(smoother_lanes *lanes, const double *adjusted, int64_t from,
                             int64_t to, const bc_stl_smoother *forms, bc_vec alpha) {
    for (int64_t t = from; t < to;) {
        for (const int64_t end = bc_min(to, t + STL_FLUSH_STEPS); t < end; t++) {
            const double value = adjusted[t];
            BC_UNROLL
            for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
                if (f >= BC_STL_DAMPED) {
                    lanes[f].slope *= forms[f].phi;
                }
                lanes[f].level += lanes[f].slope;
                if (__builtin_expect(!isnan(value), 1)) {
                    const bc_vec error = value - lanes[f].level;
                    lanes[f].sse += error * error;
                    lanes[f].level += alpha * error;
                    if (f >= BC_STL_DAMPED) {
                        lanes[f].slope += (alpha * forms[f].beta) * error;
                    }
                }
            }
        }
        BC_UNROLL
        for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
            lanes[f].level = BC_FLUSH(lanes[f].level);
            lanes[f].slope = BC_FLUSH(lanes[f].slope);
        }
    }
}

static void score_smoothers(const double *adjusted, int64_t count, const bc_stl_smoother *forms,
                            const double *alphas, bc_smoother_scores *scores) {
    const int64_t times[] = {0, scores->kept_at, count};
    for (int first = 0; first < BC_STL_GRID; first += BC_LANES) {
        const bc_vec alpha = bc_load(alphas + first);
        smoother_lanes lanes[BC_STL_SMOOTHERS];
        start_smoothers(lanes, adjusted, count, forms, alpha);
        for (int part = 0; part < 2; part++) {
            run_smoothers(lanes, adjusted, times[part], times[part + 1], forms, alpha);
            BC_UNROLL
            for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
                bc_store(scores->sse[f] + first, lanes[f].sse);
                if (part == 0) {
                    bc_store(scores->level[f] + first, lanes[f].level);
                    bc_store(scores->slope[f] + first, lanes[f].slope);
                }
            }
        }
    }
}

const bc_stl_kernels BC_KERNEL(basecast__stl_grids) = {score_seasons, score_smoothers};
