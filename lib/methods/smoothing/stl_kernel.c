/* The passes of stl_fit.c. Its two searches have other weights in each lane. Lanes work alone and
 * without fused operations, so every instruction set gives the same bits. */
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
                bc_store(scores->level[part][f] + first, lanes[f].level);
                bc_store(scores->slope[part][f] + first, lanes[f].slope);
            }
        }
    }
}

/* Neighbouring phases lie in the lanes. */
static void follow_season(const double *detrended, int64_t count, int64_t period, double discount,
                          double factor, const double *first, double *expected, double *rest) {
    for (int64_t phase = 0; phase < period; phase += BC_LANES) {
        const int64_t phases = bc_min(period - phase, BC_LANES);
        bc_vec index = bc_load_first(first + phase, phases), weight = {0};
        for (int64_t t = phase; t < count; t += period) {
            const int64_t lanes = bc_min(phases, count - t);
            const bc_vec value = bc_load_first(detrended + t, lanes);
            const bc_vec grown = discount * weight + 1;
            index = bc_select(bc_present(value), BC_FLUSH(index + (value - index) * (1 / grown)),
                              index);
            weight = bc_select(bc_present(value), grown, weight);
            bc_store_first(expected + t + period, factor * index, lanes);
            bc_store_first(rest + t, bc_load_first(rest + t, lanes) - factor * index, lanes);
        }
    }
}

/* exp(x) = 2^k * exp(r), where r = x - k * log 2 is small. The sum that rounds k has it in its last
 * bits, and log 2 comes in two parts so that the first product is exact. */
BC_INLINE bc_vec exp_of_lanes(bc_vec x) {
    static const double terms[] = {1.0 / 479001600,
                                   1.0 / 39916800,
                                   1.0 / 3628800,
                                   1.0 / 362880,
                                   1.0 / 40320,
                                   1.0 / 5040,
                                   1.0 / 720,
                                   1.0 / 120,
                                   1.0 / 24,
                                   1.0 / 6,
                                   0.5,
                                   1,
                                   1};
    const bc_vec rounded = x * 1.4426950408889634 + 0x1.8p52, k = rounded - 0x1.8p52;
    const bc_vec r = (x - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
    bc_vec series = bc_splat(terms[0]);
    for (size_t i = 1; i < sizeof terms / sizeof *terms; i++) {
        series = series * r + terms[i];
    }
    return series * (bc_vec)((((bc_bits)rounded + 1023) & 2047) << 52);
}

static void restore_numbers(const bc_stl *self, double *numbers, int64_t count) {
    const bc_vec log_floor = bc_splat(self->log_floor);
    for (int64_t i = 0; i < count; i += BC_LANES) {
        const int64_t lanes = bc_min(count - i, BC_LANES);
        const bc_vec x = bc_load_first(numbers + i, lanes);
        const bc_vec curve = exp_of_lanes(bc_greater(bc_lesser(x, bc_splat(200)), log_floor));
        bc_store_first(numbers + i,
                       bc_select(bc_less(x, log_floor), self->floor * (1 + x - log_floor), curve),
                       lanes);
    }
}

const bc_stl_kernels BC_KERNEL(basecast__stl_grids) = {score_seasons, score_smoothers,
                                                       follow_season, restore_numbers};
