/* The arguments of a test on arrays: its options, and the points that no array lacks. */
#ifndef BC_INFERENCE_SAMPLE_H
#define BC_INFERENCE_SAMPLE_H

#include "base/memory.h"
#include "inference/loss.h"

typedef struct bc_sample {
    basecast_host host;
    basecast_test_options options; /* checked */
    bc_arena arena;
    bc_loss_layout layout;
    uint8_t *is_present; /* the layout's `is_scored` */
    double largest;      /* magnitude, in any array */
    basecast_error *error;
    double lent[256];
} bc_sample;

/* For arrays of `count` values. After a success, close `sample->arena`. */
basecast_status basecast__sample_open(bc_sample *sample, int64_t count,
                                      const basecast_test_options *options,
                                      const basecast_host *host, basecast_error *error);

/* Checks an array, and leaves the points that it lacks out of the sample. */
basecast_status basecast__sample_add(bc_sample *sample, const double *values, const char *name);

/* The sample's points of values * scale; NULL without memory. */
double *basecast__sample_copy(bc_sample *sample, const double *values, double scale);

/* The losses of some errors, over the points of `layout`. */
basecast_status basecast__sample_losses(bc_sample *sample, const bc_loss_layout *layout,
                                        const double *errors, bc_losses *losses);

basecast_test basecast__no_test(int64_t count, basecast_status reason);

/* A test whose statistic is symmetric about 0, given the probability above its magnitude. */
basecast_test basecast__symmetric_test(int64_t count, double statistic, double tail);

/* Refuses a number outside a range, as over a limit if `is_limit` and it is too high. */
basecast_status basecast__check_setting(const char *name, int64_t value, int64_t highest,
                                        int is_limit, basecast_error *error);

#endif
