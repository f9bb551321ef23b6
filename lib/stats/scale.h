/* Exact rescaling, so that sums and squares of any data stay within the range of a double. */
#ifndef BC_STATS_SCALE_H
#define BC_STATS_SCALE_H

#include "base/memory.h"

#include <string.h>

/* A power of two that brings the magnitude `largest` close to 1. It and its inverse are normal. */
static inline double bc_scale_for(double largest) {
    uint64_t bits = 0;
    memcpy(&bits, &largest, sizeof bits);
    const int64_t exponent = bc_max(1, bc_min((int64_t)(bits >> 52), 2045));
    bits = (uint64_t)(2046 - exponent) << 52;
    memcpy(&largest, &bits, sizeof bits);
    return largest;
}

#endif
