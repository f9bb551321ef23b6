/* The mean of a sequence that overlapping forecasts make dependent, and its standard error: the
 * parts of the Diebold-Mariano test. */
#ifndef BC_VERDICT_DIFFERENTIAL_H
#define BC_VERDICT_DIFFERENTIAL_H

#include "verdict/loss.h"

/* With autocovariances g and an overlap h, a long-run variance is g(0) + 2 sum w(k) g(k) over
 * k from 1 to h - 1. */
typedef struct bc_moments {
    double mean;
    double variance;
    double truncated; /* w = 1; it can be negative */
    double bartlett;  /* w = 1 - k / h */
} bc_moments;

/* Sets the long-run variances from `variance` and the centred sequence. */
void bc_long_run(const double *centred, int64_t count, int64_t overlap, bc_moments *moments);

/* The moments of a * a_weight - b * b_weight. `scratch` has room for the scored origins, and may
 * be the values of either. */
bc_moments bc_weighted_difference(const bc_trial *trial, const bc_losses *a, double a_weight,
                                  const bc_losses *b, double b_weight, double *scratch);

/* The moments of a - b, in some unit. Returns why they allow no test, or BASECAST_OK. */
basecast_status bc_differential(const bc_trial *trial, const bc_losses *a, const bc_losses *b,
                                double *scratch, bc_moments *moments);

/* With the correction of Harvey, Leybourne and Newbold (1997); `overlap` is less than `count`. */
double bc_standard_error(double long_run_variance, int64_t count, int64_t overlap);

/* Verdicts and diagnoses use the next two, which equal the textbook test when nothing overlaps.
 * With overlap that test rejects too often in short samples, because its variance rests on few
 * independent stretches. So these take the larger variance, and count only those stretches. */
double bc_cautious_error(const bc_moments *moments, int64_t count, int64_t overlap);

/* Student's degrees of freedom; 0 if there are too few points for a test. */
double bc_cautious_freedom(int64_t count, int64_t overlap);

#endif
