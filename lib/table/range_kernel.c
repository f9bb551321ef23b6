#include "simd/vector.h"
#include "table/marks.h"

static void widen_range(const double *values, int64_t count, double range[2]) {
    bc_vec lows = bc_splat(range[0]);
    bc_vec highs = bc_splat(range[1]);
    int64_t i = 0;
    for (; i + BC_LANES <= count; i += BC_LANES) {
        lows = bc_lesser(bc_load(values + i), lows);
        highs = bc_greater(bc_load(values + i), highs);
    }
    for (; i < count; i++) {
        lows = bc_lesser(bc_splat(values[i]), lows);
        highs = bc_greater(bc_splat(values[i]), highs);
    }
    for (int lane = 0; lane < BC_LANES; lane++) {
        range[0] = lows[lane] < range[0] ? lows[lane] : range[0];
        range[1] = highs[lane] > range[1] ? highs[lane] : range[1];
    }
}

const bc_range_kernels BC_KERNEL(basecast__ranges) = {widen_range};
