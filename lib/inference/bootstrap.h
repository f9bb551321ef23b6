/* The stationary bootstrap (Politis and Romano, 1994) of several methods' mean losses. Methods are
 * added one at a time and all get the same resamples, so their losses need not be held together. */
#ifndef BC_INFERENCE_BOOTSTRAP_H
#define BC_INFERENCE_BOOTSTRAP_H

#include "base/memory.h"
#include "inference/loss.h"

typedef struct bc_resampled {
    int64_t method;
    double mean;
    int shift;          /* as in bc_losses */
    double *deviations; /* [resample]: its mean loss less `mean`; zeros fill the last vector */
} bc_resampled;

typedef struct bc_bootstrap {
    const bc_loss_layout *layout;
    int64_t resamples;
    int64_t room; /* `resamples`, rounded up to whole vectors */
    int64_t block_length;
    uint64_t seed;

    bc_resampled *methods;
    int64_t count;
    int64_t finished; /* the other methods wait in `running` */
    double *running;  /* [origin + 1][width]: cumulative sums of centred losses */
    double *totals;   /* [width] */
    int64_t width;
} bc_bootstrap;

/* Reads `resamples`, `block_length` and `seed` from the options. Returns 0 without memory. */
int basecast__bootstrap_open(bc_bootstrap *bootstrap, const bc_loss_layout *layout,
                             int64_t most_methods, const basecast_test_options *options,
                             bc_arena *arena);

void basecast__bootstrap_add(bc_bootstrap *bootstrap, int64_t method, const bc_losses *losses);

/* Resamples the methods that still wait. */
void basecast__bootstrap_finish(bc_bootstrap *bootstrap);

/* Each count is a multiple of BC_MAX_LANES. */
typedef struct bc_bootstrap_kernels {
    /* sum += a - b */
    void (*add_difference)(double *sum, const double *a, const double *b, int64_t count);
    /* The sum of (a - b)^2. */
    double (*distance)(const double *a, const double *b, int64_t count);
    /* Raises `most` to (a - b) * weight or, if `is_two_sided`, to its magnitude. */
    void (*raise)(double *most, const double *a, const double *b, double weight, int is_two_sided,
                  int64_t count);
} bc_bootstrap_kernels;
BC_DECLARE_KERNELS(bc_bootstrap_kernels, basecast__bootstrap_loops);

#endif
