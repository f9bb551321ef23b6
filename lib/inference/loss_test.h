/* One method's losses against another's: by origin, by bin of time or by bucket of series. */
#ifndef BC_INFERENCE_LOSS_TEST_H
#define BC_INFERENCE_LOSS_TEST_H

#include "inference/loss.h"
#include "inference/mean_test.h"
#include <math.h>

typedef struct bc_loss_test {
    bc_loss_layout layout; /* its overlap is 1, as `mean` allows for the real one */
    bc_mean_test mean;
    double *scratch; /* two rows of the layout's origins */
} bc_loss_test;

/* A statistic that leaves no doubt. */
#define BC_CERTAIN 1e12

/* The statistic for the side that the mean does not point to. */
static inline double bc_opposite(double statistic) {
    return isnan(statistic) ? statistic : fmax(0, -statistic);
}

/* Statistics of basecast__mean_statistic(), or undefined with the reason. */
typedef struct bc_pair_statistics {
    double better; /* low when `own` has the lower loss */
    double worse;  /* low when it has the higher loss */
} bc_pair_statistics;

bc_pair_statistics basecast__test_pair(const bc_loss_test *test, const bc_losses *own,
                                       const bc_losses *other);

/* A model's lead over one baseline. */
typedef struct bc_model_lead {
    double statistic; /* low when the model has the lower loss, or undefined */
    double effect;    /* the logarithm of the ratio of mean losses, over its deviation by origin */
} bc_model_lead;

/* In one pass over serial losses: the effect, and a statistic that is no lower than the ratio's. It
 * is zeroed unless `own` has the lower loss. */
bc_model_lead basecast__least_lead(const bc_loss_test *test, const bc_losses *own,
                                   const bc_losses *other);

/* A poor baseline's losses swing so widely that even a perfect model may not pass the test of
 * differences. This gives `better`, or the statistic of the ratio of mean losses if that is lower.
 * It is too lenient for the toughest baseline. */
double basecast__test_ratio(const bc_loss_test *test, const bc_losses *own, const bc_losses *other,
                            double better);

/* The lead over the toughest baseline, whose statistic is that of the differences alone. Its effect
 * is 0 unless origins overlap. */
bc_model_lead basecast__test_toughest(const bc_loss_test *test, const bc_losses *own,
                                      const bc_losses *toughest);

/* Overlapping origins leave few degrees of freedom, so among many baselines some get a large
 * variance by chance. All are therefore taken to persist as the toughest does: a baseline may also
 * pass on the toughest's statistic, scaled by the ratio of their effects. */
static inline double bc_lead_statistic(bc_model_lead lead, bc_model_lead toughest) {
    const double scaled = toughest.statistic * lead.effect / toughest.effect;
    return toughest.effect < 0 && isless(scaled, lead.statistic) ? scaled : lead.statistic;
}

/* The statistic for `beats` against any baseline but the toughest, given that of the differences.
 */
double basecast__test_other(const bc_loss_test *test, const bc_losses *own, const bc_losses *other,
                            double better, bc_model_lead toughest);

/* Half the width of a confidence interval for the logarithm of the ratio of RMSEs or MAEs, at the
 * level 1 - significance. `other` has some loss. Undefined if there are too few values. */
double basecast__log_ratio_margin(const bc_loss_test *test, const bc_losses *own,
                                  const bc_losses *other, double significance);

#endif
