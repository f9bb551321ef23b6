#include "stats/signs.h"

#include "simd/vector.h"

static bc_signs count(const double *values, int64_t length) {
    const bc_vec zeros = bc_splat(0);
    const bc_vec ones = bc_splat(1);
    bc_vec negative = zeros, zero = zeros, positive = zeros;
    for (int64_t i = 0; i < length; i += BC_LANES) {
        const int64_t left = length - i;
        const bc_vec v = left >= BC_LANES ? bc_load(values + i) : bc_load_first(values + i, left);
        negative += bc_keep(bc_less(v, zeros), ones);
        zero += bc_keep(bc_equal(v, zeros), ones);
        positive += bc_keep(bc_less(zeros, v), ones);
    }
    const int64_t padding = -length & (BC_LANES - 1);
    return (bc_signs){(int64_t)bc_total(negative), (int64_t)bc_total(zero) - padding,
                      (int64_t)bc_total(positive)};
}

const bc_sign_kernels BC_KERNEL(basecast__sign_counters) = {count};
