#include "metrics/quantile_loss.h"

#include "base/memory.h"
#include "simd/vector.h"
#include "stats/sum.h"

/* Each run of this many is summed in the lanes, and the runs with compensation. */
enum { QUANTILES_PER_RUN = 1024 };

/* The lanes of the `left` actuals that remain, where they are not missing. */
BC_INLINE bc_mask scored_lanes(bc_vec actual, int64_t left) {
    return left >= BC_LANES ? bc_present(actual) : bc_present(actual) & bc_first(left);
}

BC_INLINE bc_vec pinball_terms(const double *actual, const double *quantiles, int64_t left,
                               double probability) {
    const bc_vec value = bc_load_rest(actual, left), error = value - bc_load_rest(quantiles, left);
    return bc_keep(scored_lanes(value, left),
                   error * bc_select(bc_less(error, bc_splat(0)), bc_splat(probability - 1),
                                     bc_splat(probability)));
}

static double sum_pinball(const double *actual, const double *quantiles, int64_t count,
                          double probability) {
    bc_sum total = {0};
    for (int64_t i = 0; i < count;) {
        const int64_t end = bc_min(count, i + QUANTILES_PER_RUN);
        bc_vec even = {0}, odd = {0};
        for (; i + 2 * BC_LANES <= end; i += 2 * BC_LANES) {
            even += pinball_terms(actual + i, quantiles + i, BC_LANES, probability);
            odd += pinball_terms(actual + i + BC_LANES, quantiles + i + BC_LANES, BC_LANES,
                                 probability);
        }
        for (; i < end; i += BC_LANES) {
            even += pinball_terms(actual + i, quantiles + i, end - i, probability);
        }
        bc_sum_add(&total, bc_total(even + odd));
    }
    return bc_sum_value(total);
}

typedef struct interval_lanes {
    bc_bits covered;
    bc_vec widths, outside;
} interval_lanes;

BC_INLINE void add_intervals(interval_lanes *sums, const double *actual, const double *lower,
                             const double *upper, int64_t left) {
    const bc_vec value = bc_load_rest(actual, left), zero = {0};
    const bc_vec low = bc_load_rest(lower, left), high = bc_load_rest(upper, left);
    const bc_vec outside = bc_greater(low - value, zero) + bc_greater(value - high, zero);
    const bc_mask is_scored = scored_lanes(value, left);
    sums->covered = bc_count_lanes(
        sums->covered, is_scored & bc_at_most(outside, (high - low) * BC_COVERAGE_SLACK));
    sums->widths += bc_keep(is_scored, high - low);
    sums->outside += outside;
}

static bc_interval_sums sum_intervals(const double *actual, const double *lower,
                                      const double *upper, int64_t count) {
    bc_sum widths = {0}, outside = {0};
    double covered = 0;
    for (int64_t i = 0; i < count;) {
        const int64_t end = bc_min(count, i + QUANTILES_PER_RUN);
        interval_lanes run = {{0}, {0}, {0}};
        for (; i + BC_LANES <= end; i += BC_LANES) {
            add_intervals(&run, actual + i, lower + i, upper + i, BC_LANES);
        }
        if (i < end) {
            add_intervals(&run, actual + i, lower + i, upper + i, end - i);
            i = end;
        }
        const bc_pair sums = bc_total_each(run.widths, run.outside);
        covered += isnan(sums[0]) ? sums[0] : (double)bc_total_count(run.covered);
        bc_sum_add(&widths, sums[0]);
        bc_sum_add(&outside, sums[1]);
    }
    return (bc_interval_sums){covered, bc_sum_value(widths), bc_sum_value(outside)};
}

const bc_quantile_kernels BC_KERNEL(basecast__quantile_losses) = {sum_pinball, sum_intervals};
