#include "inference/loss.h"

#include "simd/vector.h"

BC_INLINE bc_vec loss_of(bc_vec errors, int power, double scale) {
    const bc_vec scaled = errors * scale;
    return bc_greater(power == 2 ? scaled * scaled : bc_abs(scaled), bc_splat(0));
}

BC_INLINE double one_step_losses(const double *errors, int64_t count, int power, double scale,
                                 double *out) {
    bc_vec sum = {0};
    int64_t i = 0;
    for (; i + BC_LANES <= count; i += BC_LANES) {
        const bc_vec loss = loss_of(bc_load(errors + i), power, scale);
        bc_store(out + i, loss);
        sum += loss;
    }
    const bc_vec last = loss_of(bc_load_first(errors + i, count - i), power, scale);
    bc_store_first(out + i, last, count - i);
    return bc_total(sum + last);
}

BC_INLINE double many_step_losses(const double *errors, int64_t origin_count, int64_t horizon,
                                  int power, double scale, double *out) {
    const int64_t whole = horizon - horizon % BC_LANES;
    bc_vec sum = {0};
    for (int64_t origin = 0; origin < origin_count; origin++) {
        const double *row = errors + origin * horizon;
        bc_vec loss = loss_of(bc_load_first(row + whole, horizon - whole), power, scale);
        for (int64_t step = 0; step < whole; step += BC_LANES) {
            loss += loss_of(bc_load(row + step), power, scale);
        }
        out[origin] = bc_total(loss);
        sum += loss;
    }
    return bc_total(sum);
}

static double losses(const double *errors, int64_t origin_count, int64_t horizon, int power,
                     double scale, double *out) {
    if (horizon == 1) {
        return power == 2 ? one_step_losses(errors, origin_count, 2, scale, out)
                          : one_step_losses(errors, origin_count, 1, scale, out);
    }
    return power == 2 ? many_step_losses(errors, origin_count, horizon, 2, scale, out)
                      : many_step_losses(errors, origin_count, horizon, 1, scale, out);
}

static bc_loss_sums difference(const double *a, double a_weight, const double *b, double b_weight,
                               double centre, int64_t count, double *out) {
    bc_vec plain = {0};
    bc_vec squares = {0};
    int64_t i = 0;
    for (; i + BC_LANES <= count; i += BC_LANES) {
        const bc_vec d = (bc_load(a + i) * a_weight - bc_load(b + i) * b_weight) - centre;
        bc_store(out + i, d);
        plain += d;
        squares += d * d;
    }
    const int64_t rest = count - i;
    const bc_vec last =
        bc_load_first(a + i, rest) * a_weight - bc_load_first(b + i, rest) * b_weight;
    const bc_vec d = bc_keep(bc_first(rest), last - centre);
    bc_store_first(out + i, d, rest);
    return (bc_loss_sums){bc_total(plain + d), bc_total(squares + d * d)};
}

static int64_t strike_missing(const double *values, int64_t count, uint8_t *flags) {
    static const uint8_t bit_of_flag[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t own_bits = 0;
    memcpy(&own_bits, bit_of_flag, sizeof own_bits);
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i += 8) {
        uint64_t present = 0;
        for (int lane = 0; lane < 8; lane += BC_LANES) {
            present |= bc_mask_bits(bc_present(bc_load(values + i + lane))) << lane;
        }
        /* Each of eight flags takes its own bit of `present`, which a carry moves to its top. */
        uint64_t eight = 0;
        memcpy(&eight, flags + i, sizeof eight);
        eight &= (((present * ones) & own_bits) + 127 * ones) >> 7;
        memcpy(flags + i, &eight, sizeof eight);
        kept += (int64_t)((eight * ones) >> 56);
    }
    return kept;
}

const bc_loss_kernels BC_KERNEL(basecast__loss_loops) = {losses, difference, strike_missing};
