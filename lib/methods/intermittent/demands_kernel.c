/* Demand comes at random, so a branch on each value would often be mispredicted. Instead a word
 * gets a bit for each value, and a loop visits the bits that are set. */
#include "methods/intermittent/demands.h"

#include "base/memory.h"
#include "simd/vector.h"

enum { WORD_BITS = 64 };

static bc_demands gather_demands(const double *values, int64_t count, int64_t *waited,
                                 double *room) {
    double *size = room, *gap = room + count;
    int64_t last = -*waited; /* the last demand, in observed periods from the word's start */
    for (int64_t from = 0; from < count; from += WORD_BITS) {
        const int64_t some = bc_min(count - from, WORD_BITS);
        uint64_t demands = 0, observed = 0;
        for (int64_t i = 0; i < some; i += BC_LANES) {
            const bc_vec v = bc_load_rest(values + from + i, some - i);
            demands |= (uint64_t)bc_mask_bits(bc_less((bc_vec){0}, bc_abs(v))) << i;
            observed |= (uint64_t)bc_mask_bits(bc_present(v)) << i;
        }
        observed &= UINT64_MAX >> (WORD_BITS - some);
        for (; demands != 0; demands &= demands - 1) {
            const double value = values[from + __builtin_ctzll(demands)];
            const int64_t now = __builtin_popcountll(observed & (demands ^ (demands - 1)));
            *size = value;
            size += value > 0;
            *gap++ = (double)(now - last);
            last = now;
        }
        last -= __builtin_popcountll(observed);
    }
    *waited = -last;
    return (bc_demands){room, room + count, size - room, gap - (room + count)};
}

const bc_demand_kernels BC_KERNEL(basecast__demands) = {gather_demands};
