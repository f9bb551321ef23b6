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

/* The initial level: the smoother run backwards over the first values, along its initial slope. */
BC_INLINE bc_vec backcast(const double *adjusted, int64_t count, bc_vec alpha, double slope) {
    int64_t t = bc_min(count, BACKCAST_POINTS) - 1;
    while (isnan(adjusted[t])) {
        t--;
    }
    bc_vec level = bc_splat(adjusted[t] - slope * (double)(t + 1));
    while (t-- > 0) {
        if (!isnan(adjusted[t])) {
            level += alpha * (adjusted[t] - slope * (double)(t + 1) - level);
        }
    }
    return level;
}

static void score_smoothers(const double *adjusted, int64_t count, const bc_stl_smoother *forms,
                            const double *alphas, bc_smoother_scores *scores) {
    for (int first = 0; first < BC_STL_GRID; first += BC_LANES) {
        const bc_vec alpha = bc_load(alphas + first);
        bc_vec level[BC_STL_SMOOTHERS], slope[BC_STL_SMOOTHERS], sse[BC_STL_SMOOTHERS];
        for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
            level[f] = backcast(adjusted, count, alpha, forms[f].slope);
            slope[f] = bc_splat(forms[f].slope);
            sse[f] = bc_splat(0);
            bc_store(scores->first_level[f] + first, level[f]);
        }
        for (int64_t t = 0; t < count; t++) {
            const double value = adjusted[t];
            BC_UNROLL
            for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
                if (f >= BC_STL_DAMPED) {
                    slope[f] *= forms[f].phi;
                }
                level[f] += slope[f];
                if (__builtin_expect(!isnan(value), 1)) {
                    const bc_vec error = value - level[f];
                    sse[f] += error * error;
                    level[f] += alpha * error;
                    if (f >= BC_STL_DAMPED) {
                        slope[f] += (alpha * forms[f].beta) * error;
                    }
                }
                if (__builtin_expect(t % STL_FLUSH_STEPS == 0, 0)) {
                    level[f] = BC_FLUSH(level[f]);
                    slope[f] = BC_FLUSH(slope[f]);
                }
            }
        }
        for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
            bc_store(scores->sse[f] + first, sse[f]);
        }
    }
}

const bc_stl_kernels BC_KERNEL(basecast__stl_grids) = {score_seasons, score_smoothers};
