/* The Model Confidence Set (Hansen, Lunde and Nason, 2011). */
#ifndef BC_INFERENCE_CONFIDENCE_SET_H
#define BC_INFERENCE_CONFIDENCE_SET_H

#include "inference/bootstrap.h"

/* Writes p_values[method] for each method that was added to the bootstrap, which it uses up.
 * `statistic` is a BASECAST_STATISTIC_*. Returns 0, with nothing written, without memory. */
int basecast__confidence_set(bc_bootstrap *bootstrap, int64_t statistic, bc_arena *arena,
                             double *p_values);

#endif
