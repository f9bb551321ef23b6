/* The mean of a sequence that overlapping forecasts make dependent, and its standard error: the
 * parts of the Diebold-Mariano test. */
#ifndef BC_INFERENCE_DIFFERENTIAL_H
#define BC_INFERENCE_DIFFERENTIAL_H

#include "inference/loss.h"

/* With autocovariances g and an overlap h, a long-run variance is g(0) + 2 sum w(k) g(k) over
 * k from 1 to h - 1. */
typedef struct bc_moments {
    double mean;
    double variance;
    double truncated; /* w = 1; it can be negative */
    double bartlett;  /* w = 1 - k / h */
    double wide;      /* w = 1, up to twice that lag */
    double level; /* the sum of both sides' mean losses; this and the rest are for a difference */
    double noise; /* how far rounding can move a value */
    double same;  /* and the size below which one counts for nothing */
} bc_moments;

/* Sets the long-run variances from `variance` and the centred sequence. */
void basecast__long_run(const double *centred, int64_t count, int64_t overlap, bc_moments *moments);

/* The moments of a - b, in some unit. Returns why they allow no test, or BASECAST_OK. It leaves
 * the centred differences in `scratch`, which may be the values of either. If neither stores
 * its values, `scratch` is only working room, of basecast__differential_room() numbers. */
basecast_status basecast__differential(const bc_loss_layout *layout, const bc_losses *a,
                                       const bc_losses *b, double *scratch, bc_moments *moments);

int64_t basecast__differential_room(const bc_loss_layout *layout);

/* With the correction of Harvey, Leybourne and Newbold (1997); `overlap` is less than `count`. */
double basecast__standard_error(double long_run_variance, int64_t count, int64_t overlap);

/* Diagnoses use the next two, which equal the textbook test when nothing overlaps.
 * With overlap that test rejects too often in short samples, because its variance rests on few
 * independent blocks. So these take the largest variance, and count only those blocks. */
double basecast__cautious_error(const bc_moments *moments, int64_t count, int64_t overlap);

/* Student's degrees of freedom; 0 if there are too few points for a test. */
double basecast__cautious_freedom(int64_t count, int64_t overlap);

#endif
