/* The losses of one method, origin by origin, at any magnitude. */
#ifndef BC_INFERENCE_LOSS_H
#define BC_INFERENCE_LOSS_H

#include "base/cpu.h"

/* Losses that agree to this share of their mean are the same: it covers a forecast that went
 * through single precision or a text file. */
#define BC_SAME_LOSS 1e-6

/* What the methods that are compared have in common. */
typedef struct bc_loss_layout {
    const basecast_host *host;
    int64_t origin_count;
    int64_t horizon;
    const uint8_t *is_scored; /* [origin]; NULL if all are */
    int64_t count;            /* of scored origins */
    int64_t overlap;          /* errors are independent from this many origins apart */
    int power;                /* 1 for absolute loss, 2 for squared */
    double rounding;          /* how far rounding can move an error */
} bc_loss_layout;

typedef struct bc_losses {
    /* [scored origin]: the sum over the steps; room for every origin. If it is NULL, the losses
     * are worked out again from `errors`, block by block, which is faster than fresh memory. */
    double *values;
    const double *errors;
    double mean;
    int shift; /* the errors were divided by 2^shift */
} bc_losses;

/* From [origin][step] errors, of which the missing ones add nothing. */
void basecast__losses_fill(const bc_loss_layout *layout, const double *errors, bc_losses *losses);

enum { BC_LOSS_BLOCK = 1024 };

/* Writes the losses of the scored ones among some origins, and returns how many there are. */
int64_t basecast__losses_block(const bc_loss_layout *layout, const bc_losses *losses, int64_t first,
                               int64_t count, double *values, double *sum);

/* Writes `count` stored losses times a factor into the values of `product`, which may be the same.
 */
void basecast__losses_multiply(const bc_losses *losses, int64_t count, double factor,
                               bc_losses *product);

/* The RMSE or MAE, given the count of errors. */
double basecast__losses_score(const bc_loss_layout *layout, const bc_losses *losses,
                              int64_t points);

/* The logarithm of one method's mean loss over another's. */
double basecast__losses_log_ratio(const bc_loss_layout *layout, const bc_losses *losses,
                                  const bc_losses *other);

typedef struct bc_loss_sums {
    double plain;
    double squares;
} bc_loss_sums;

typedef struct bc_loss_kernels {
    /* Writes each origin's loss of errors * scale, and returns their sum. */
    double (*losses)(const double *errors, int64_t origin_count, int64_t horizon, int power,
                     double scale, double *losses);
    /* Writes a * a_weight - b * b_weight - centre, and returns its sums. */
    bc_loss_sums (*difference)(const double *a, double a_weight, const double *b, double b_weight,
                               double centre, int64_t count, double *difference);
    /* Clears the flag of each missing value, and returns how many flags are still 1. `count` is a
     * multiple of 8. */
    int64_t (*strike_missing)(const double *values, int64_t count, uint8_t *flags);
} bc_loss_kernels;
BC_DECLARE_KERNELS(bc_loss_kernels, basecast__loss_loops);

#endif
