/* With x = 2^k * m, m within a factor of sqrt(2) of 1, and s = (m - 1) / (m + 1),
 *
 *     log x = k * log 2 + 2 * (s + s^3 / 3 + s^5 / 5 + ...) */
#include "stats/logarithm.h"

#include "simd/vector.h"

typedef uint64_t unsigned_lanes __attribute__((vector_size(sizeof(bc_vec))));

#define BITS_OF_ROOT_HALF UINT64_C(0x3FE6A09E667F3BCD)
#define BITS_OF_ONE UINT64_C(0x3FF0000000000000)
#define BITS_OF_2_TO_52 UINT64_C(0x4330000000000000)

BC_INLINE bc_vec log_of_lanes(bc_vec x) {
    const unsigned_lanes bits = (unsigned_lanes)x;
    const unsigned_lanes exponent = (bits + (BITS_OF_ONE - BITS_OF_ROOT_HALF)) >> 52; /* k + 1023 */
    const bc_vec m = (bc_vec)(bits - (exponent << 52) + BITS_OF_ONE);
    const bc_vec k = (bc_vec)(exponent | BITS_OF_2_TO_52) - (0x1p52 + 1023);
    const bc_vec s = (m - 1) / (m + 1), square = s * s;
    bc_vec series = bc_splat(2.0 / 19);
#pragma GCC unroll 9
    for (int odd = 17; odd > 0; odd -= 2) {
        series = series * square + 2.0 / odd;
    }
    return k * 0.6931471805599453 + s * series;
}

static void write_logs(const double *values, int64_t count, double *logs) {
    int64_t t = 0;
    for (; t + BC_LANES <= count; t += BC_LANES) {
        bc_store(logs + t, log_of_lanes(bc_load(values + t)));
    }
    bc_store_first(logs + t, log_of_lanes(bc_load_first(values + t, count - t)), count - t);
}

static void write_roots(const double *values, int64_t count, double *roots) {
    int64_t t = 0;
    for (; t + BC_LANES <= count; t += BC_LANES) {
        bc_store(roots + t, bc_sqrt(bc_load(values + t)));
    }
    bc_store_first(roots + t, bc_sqrt(bc_load_first(values + t, count - t)), count - t);
}

const bc_logarithm_kernels BC_KERNEL(basecast__logarithms) = {write_logs, write_roots};
