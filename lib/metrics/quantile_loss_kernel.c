#include "metrics/quantile_loss.h"

#include "base/memory.h"
#include "simd/vector.h"
#include "stats/sum.h"

/* Each run of this many is summed in the lanes, and the runs with compensation. */
enum { QUANTILES_PER_RUN = 1024 };

/* `upper` is NULL for the pinball loss. */
BC_INLINE bc_vec quantile_terms(const double *actual, const double *lower, const double *upper,
                                int64_t i, int64_t left, double probability) {
    const bc_vec value = bc_load_rest(actual + i, left);
    const bc_vec error = value - bc_load_rest(lower + i, left);
    const bc_mask is_scored =
        left >= BC_LANES ? bc_present(value) : bc_present(value) & bc_first(left);
    if (upper == NULL) {
        return bc_keep(is_scored,
                       error * bc_select(bc_less(error, bc_splat(0)), bc_splat(probability - 1),
                                         bc_splat(probability)));
    }
    const bc_vec room = bc_load_rest(upper + i, left) - value;
    const bc_vec inside =
        bc_keep(bc_at_most(bc_splat(0), error) & bc_at_most(bc_splat(0), room), bc_splat(1));
    return bc_keep(is_scored,
                   bc_select(bc_present(error), bc_select(bc_present(room), inside, room), error));
}

BC_INLINE double sum_quantile_terms(const double *actual, const double *lower, const double *upper,
                                    int64_t count, double probability) {
    bc_sum total = {0};
    for (int64_t i = 0; i < count;) {
        const int64_t end = bc_min(count, i + QUANTILES_PER_RUN);
        bc_vec even = {0}, odd = {0};
        for (; i + 2 * BC_LANES <= end; i += 2 * BC_LANES) {
            even += quantile_terms(actual, lower, upper, i, BC_LANES, probability);
            odd += quantile_terms(actual, lower, upper, i + BC_LANES, BC_LANES, probability);
        }
        for (; i < end; i += BC_LANES) {
            even += quantile_terms(actual, lower, upper, i, end - i, probability);
        }
        bc_sum_add(&total, bc_total(even + odd));
    }
    return bc_sum_value(total);
}

static double sum_pinball(const double *actual, const double *quantiles, int64_t count,
                          double probability) {
    return sum_quantile_terms(actual, quantiles, NULL, count, probability);
}

/* Where no bound or actual is missing, counting is enough. */
__attribute__((nonnull)) static double count_inside(const double *actual, const double *lower,
                                                    const double *upper, int64_t count) {
    const int64_t whole = count / BC_LANES * BC_LANES;
    bc_bits counts = {0};
    bc_vec all = {0};
    for (int64_t i = 0; i < whole; i += BC_LANES) {
        const bc_vec value = bc_load(actual + i), low = bc_load(lower + i),
                     high = bc_load(upper + i);
        counts = bc_count_lanes(counts, bc_at_most(low, value) & bc_at_most(value, high));
        all += (value - low) + high;
    }
    const int64_t done = bc_all(bc_present(all)) ? whole : 0;
    int64_t inside = 0;
    for (int lane = 0; done > 0 && lane < BC_LANES; lane++) {
        inside += counts[lane];
    }
    return (double)inside +
           sum_quantile_terms(actual + done, lower + done, upper + done, count - done, 0);
}

const bc_quantile_kernels BC_KERNEL(basecast__quantile_losses) = {sum_pinball, count_inside};
