#include "inference/bootstrap.h"

#include "simd/vector.h"

static void add_difference(double *sum, const double *a, const double *b, int64_t count) {
    for (int64_t i = 0; i < count; i += BC_LANES) {
        bc_store(sum + i, bc_load(sum + i) + (bc_load(a + i) - bc_load(b + i)));
    }
}

static double largest_distance(const double *a, const double *b, int64_t count) {
    enum { CHAINS = 4 };
    bc_vec sums[CHAINS] = {{0}};
    int64_t i = 0;
    for (; i + CHAINS * BC_LANES <= count; i += CHAINS * BC_LANES) {
        for (int c = 0; c < CHAINS; c++) {
            const bc_vec d = bc_load(a + i + c * BC_LANES) - bc_load(b + i + c * BC_LANES);
            sums[c] += d * d;
        }
    }
    for (; i < count; i += BC_LANES) {
        const bc_vec d = bc_load(a + i) - bc_load(b + i);
        sums[0] += d * d;
    }
    return bc_total((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

static void raise_to(double *most, const double *a, const double *b, double weight,
                     int is_two_sided, int64_t count) {
    for (int64_t i = 0; i < count; i += BC_LANES) {
        const bc_vec d = (bc_load(a + i) - bc_load(b + i)) * weight;
        bc_store(most + i, bc_greater(is_two_sided ? bc_abs(d) : d, bc_load(most + i)));
    }
}

const bc_bootstrap_kernels BC_KERNEL(basecast__bootstrap_loops) = {add_difference, largest_distance,
                                                                   raise_to};
