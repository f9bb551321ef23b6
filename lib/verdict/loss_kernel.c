#include "verdict/loss.h"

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
    bc_vec least = {0};
    int64_t i = 0;
    for (; i + BC_LANES <= count; i += BC_LANES) {
        const bc_vec d = (bc_load(a + i) * a_weight - bc_load(b + i) * b_weight) - centre;
        bc_store(out + i, d);
        plain += d;
        squares += d * d;
        least = bc_lesser(d, least);
    }
    const int64_t rest = count - i;
    const bc_vec last =
        bc_load_first(a + i, rest) * a_weight - bc_load_first(b + i, rest) * b_weight;
    const bc_vec d = bc_keep(bc_first(rest), last - centre);
    bc_store_first(out + i, d, rest);
    least = bc_lesser(d, least);
    bc_loss_sums sums = {bc_total(plain + d), bc_total(squares + d * d), 0};
    for (int lane = 0; lane < BC_LANES; lane++) {
        sums.least = least[lane] < sums.least ? least[lane] : sums.least;
    }
    return sums;
}

const bc_loss_kernels BC_KERNEL(bc_loss_loops) = {losses, difference};
