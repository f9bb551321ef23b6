/* Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Any state is a good seed. */
#ifndef BC_STATS_RANDOM_H
#define BC_STATS_RANDOM_H

#include <stdint.h>

/* Every bit of the result depends on every bit of `x`. */
static inline uint64_t bc_scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

static inline uint64_t bc_random_bits(uint64_t *state) {
    *state += UINT64_C(0x9E3779B97F4A7C15);
    return bc_scramble(*state);
}

/* Strictly between 0 and 1. */
static inline double bc_random_uniform(uint64_t *state) {
    return ((double)(int64_t)(bc_random_bits(state) >> 12) + 0.5) * 0x1p-52;
}

/* From 0 to count - 1. */
static inline int64_t bc_random_below(uint64_t *state, int64_t count) {
    return (int64_t)(bc_random_uniform(state) * (double)count);
}

#endif
