#include "inference/loss_test.h"

#include "base/error.h"
#include "inference/differential.h"
#include "stats/distributions.h"

#include <math.h>

/* A statistic that leaves no doubt. */
#define CERTAIN 1e12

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
        return (bc_pair_statistics){CERTAIN, -CERTAIN};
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
    const double opposite = isnan(found) ? found : fmax(0, -found);
    return moments.mean < 0 ? (bc_pair_statistics){found, opposite}
                            : (bc_pair_statistics){opposite, found};
}

/* By the delta method. */
static bc_mean_spread delta_spread(const bc_loss_test *test, const bc_losses *own,
                                   const bc_losses *other) {
    const double own_weight = own->mean > 0 ? 1 / own->mean : 0;
    const double other_weight = 1 / other->mean;
    for (int64_t t = 0; t < test->layout.count; t++) {
        test->scratch[t] = own->values[t] * own_weight - other->values[t] * other_weight;
    }
    return basecast__mean_spread(&test->mean, test->scratch);
}

/* The jackknife also sees how much rests on a value that dwarfs the others. */
static bc_mean_spread jackknife_spread(const bc_loss_test *test, const bc_losses *own,
                                       const bc_losses *other) {
    const int64_t count = test->layout.count;
    for (int64_t t = 0; t < count; t++) {
        const double own_rest = 1 - own->values[t] / (own->mean * (double)count);
        const double other_rest = 1 - other->values[t] / (other->mean * (double)count);
        test->scratch[t] = (double)(count - 1) * log(fmax(own_rest, 1e-9) / fmax(other_rest, 1e-9));
    }
    return basecast__mean_spread(&test->mean, test->scratch);
}

/* That of the logarithm of the ratio of mean losses. */
static bc_mean_spread log_ratio_spread(const bc_loss_test *test, const bc_losses *own,
                                       const bc_losses *other) {
    return test->mean.is_serial || own->mean == 0 ? delta_spread(test, own, other)
                                                  : jackknife_spread(test, own, other);
}

bc_lead basecast__test_ratio(const bc_loss_test *test, const bc_losses *own, const bc_losses *other,
                             double better) {
    if (isnan(better) || other->mean == 0) {
        return (bc_lead){better, 0};
    }
    const double log_ratio =
        test->layout.power * basecast__losses_log_ratio(&test->layout, own, other);
    if (log_ratio >= 0) {
        return (bc_lead){better, 0};
    }
    const bc_mean_spread spread = log_ratio_spread(test, own, other);
    const double t = (test->mean.overlap > 1 ? OVERLAP_DISCOUNT : 1) * log_ratio / spread.error;
    return (bc_lead){fmin(better, fmax(t, -CERTAIN)), log_ratio / spread.deviation};
}

bc_lead basecast__test_toughest(const bc_loss_test *test, const bc_losses *own,
                                const bc_losses *toughest) {
    const double better = basecast__test_pair(test, own, toughest).better;
    return (bc_lead){better, test->mean.overlap > 1
                                 ? basecast__test_ratio(test, own, toughest, better).effect
                                 : 0};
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
           log_ratio_spread(test, own, other).error / test->layout.power;
}
