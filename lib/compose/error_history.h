/* A method's latest absolute errors at one step, and the intervals that they give. */
#ifndef BC_COMPOSE_ERROR_HISTORY_H
#define BC_COMPOSE_ERROR_HISTORY_H

#include "method/method.h"

enum { BC_MISSES_KEPT = 256 };

/* Keeping them sorted pays when quantiles are wanted at many origins; otherwise they are found by
 * selection. The results are the same. */
typedef struct bc_misses {
    int32_t taken; /* items of `latest` in use */
    int32_t next;  /* where the next one goes */
    int32_t count; /* of those that are not NaN */
    int32_t is_sorted;
    double latest[BC_MISSES_KEPT]; /* a ring; NaN where the method gave no forecast */
    double sorted[BC_MISSES_KEPT]; /* working room unless `is_sorted` */
} bc_misses;

static inline void bc_misses_clear(bc_misses *misses) {
    misses->taken = misses->next = misses->count = misses->is_sorted = 0;
}

void basecast__misses_add(bc_misses *misses, double error);
void basecast__misses_keep_sorted(bc_misses *misses);
void basecast__misses_serialize(bc_codec *codec, bc_misses *misses);

typedef struct bc_band {
    double centre;
    double growth;   /* multiplies every width */
    double surprise; /* keeps the tails open after a stretch without errors */
    double floor;
} bc_band;

/* Writes a quantile at every `stride`. `step` counts from 0. */
void basecast__misses_quantiles(bc_misses *misses, int64_t step, const bc_band *band,
                                const bc_probabilities *wanted, double *quantiles, int64_t stride);

#endif
