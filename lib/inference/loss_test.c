#include "inference/loss_test.h"

#include "base/error.h"
#include "inference/differential.h"
#include "stats/distributions.h"

#include <math.h>

/* Where origins overlap, the statistic of a ratio would pass a tie about twice too often. */
#define OVERLAP_DISCOUNT 0.5

/* Against a method that is exact, the ratio of losses is infinite however widely the other's swing.
 * It only takes enough values with a loss. */
static int trails_exact(const bc_loss_test *test, const bc_losses *own, const bc_moments *moments) {
    if (moments->level - moments->mean > BC_SAME_LOSS * BC_SAME_LOSS * moments->level) {
        return 0;
    }
    int64_t misses = 0;
    for (int64_t t = 0; t < test->layout.count; t++) {
        misses += own->values[t] > BC_SAME_LOSS * own->mean;
    }
    return misses >= bc_min_serial_count(test->mean.overlap);
}

bc_pair_statistics basecast__test_pair(const bc_loss_test *test, const bc_losses *own,
                                       const bc_losses *other) {
    const int64_t count = test->layout.count;
    double *differences = test->scratch;
    bc_moments moments;
    basecast_status reason =
        basecast__differential(&test->layout, own, other, differences, &moments);
    if (reason != BASECAST_SAME_LOSSES && test->mean.freedom == 0) {
        reason = BASECAST_TOO_FEW_POINTS;
    } else if (reason != BASECAST_SAME_LOSSES && trails_exact(test, own, &moments)) {
        return (bc_pair_statistics){BC_CERTAIN, -BC_CERTAIN};
    }
    if (reason != BASECAST_OK) {
        return (bc_pair_statistics){bc_undefined(reason), bc_undefined(reason)};
    }
    for (int64_t t = 0; t < count; t++) {
        differences[t] += moments.mean;
    }
    /* What is left of a copy's lead once its one windfall is cut must not count as a lead. */
    const double noise = moments.noise + BC_SAME_LOSS * (moments.level - fabs(moments.mean)) / 2;
    /* Against the sign of the mean, there is nothing to find. */
    const double sign = moments.mean < 0 ? 1 : -1;
    const double found =
        basecast__mean_statistic(&test->mean, differences, sign, noise, differences + count);
    const double opposite = bc_opposite(found);
    return moments.mean < 0 ? (bc_pair_statistics){found, opposite}
                            : (bc_pair_statistics){opposite, found};
}

/* By the delta method, the logarithm of the ratio of mean losses varies as the mean of these
 * differences does. They go to the scratch, and their standard deviation is returned. */
static double relative_differences(const bc_loss_test *test, const bc_losses *own,
                                   const bc_losses *other) {
    const bc_loss_sums sums =
        BC_KERNELS(basecast__loss_loops, test->layout.host->instruction_set)
            ->difference(own->values, own->mean > 0 ? 1 / own->mean : 0, other->values,
                         1 / other->mean, own->mean > 0 ? 0 : -1, test->layout.count,
                         test->scratch);
    return sqrt(sums.squares / (double)test->layout.count);
}

/* The standard error of that logarithm. Across series it is by the jackknife, which also sees how
 * much rests on a value that dwarfs the others. */
static double log_ratio_error(const bc_loss_test *test, const bc_losses *own,
                              const bc_losses *other) {
    const int64_t count = test->layout.count;
    if (test->mean.is_serial || own->mean == 0) {
        relative_differences(test, own, other);
        return basecast__mean_error(&test->mean, test->scratch);
    }
    for (int64_t t = 0; t < count; t++) {
        const double own_rest = 1 - own->values[t] / (own->mean * (double)count);
        const double other_rest = 1 - other->values[t] / (other->mean * (double)count);
        test->scratch[t] = log(fmax(own_rest, 1e-9) / fmax(other_rest, 1e-9));
    }
    return basecast__mean_error(&test->mean, test->scratch) * (double)(count - 1);
}

static double ratio_statistic(const bc_loss_test *test, double log_ratio, double error) {
    const double t = (test->mean.overlap > 1 ? OVERLAP_DISCOUNT : 1) * log_ratio / error;
    return t > -BC_CERTAIN ? t : -BC_CERTAIN;
}

bc_model_lead basecast__least_lead(const bc_loss_test *test, const bc_losses *own,
                                   const bc_losses *other) {
    const double log_ratio = basecast__losses_log_ratio(&test->layout, own, other);
    if (!(log_ratio < 0)) {
        return (bc_model_lead){0};
    }
    const double deviation = relative_differences(test, own, other);
    return (bc_model_lead){
        ratio_statistic(test, log_ratio, deviation * basecast__most_error(&test->mean)),
        log_ratio / deviation};
}

double basecast__test_ratio(const bc_loss_test *test, const bc_losses *own, const bc_losses *other,
                            double better) {
    const double log_ratio = basecast__losses_log_ratio(&test->layout, own, other);
    if (!(log_ratio < 0) || (isnan(better) && basecast_reason(better) != BASECAST_NO_VARIANCE)) {
        return better;
    }
    return fmin(better, ratio_statistic(test, log_ratio, log_ratio_error(test, own, other)));
}

bc_model_lead basecast__test_toughest(const bc_loss_test *test, const bc_losses *own,
                                      const bc_losses *toughest) {
    const double better = basecast__test_pair(test, own, toughest).better;
    return (bc_model_lead){better, test->mean.overlap > 1 && better < 0
                                       ? basecast__least_lead(test, own, toughest).effect
                                       : 0};
}

double basecast__test_other(const bc_loss_test *test, const bc_losses *own, const bc_losses *other,
                            double better, bc_model_lead toughest) {
    const bc_model_lead lead = {basecast__test_ratio(test, own, other, better),
                                toughest.effect < 0 ? basecast__least_lead(test, own, other).effect
                                                    : 0};
    return bc_lead_statistic(lead, toughest);
}

double basecast__log_ratio_margin(const bc_loss_test *test, const bc_losses *own,
                                  const bc_losses *other, double significance) {
    if (test->mean.freedom == 0) {
        return bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    /* Where forecasts overlap, the delta method misses about twice as often as it should. */
    const double tail = significance / (test->mean.overlap > 1 ? 4 : 2);
    return -basecast__student_quantile(tail, basecast__normal_quantile(tail),
                                       (double)test->mean.freedom) *
           log_ratio_error(test, own, other) / test->layout.power;
}
