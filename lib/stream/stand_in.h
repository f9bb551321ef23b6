/* The forecast that stands in for one that was missed: seasonal_naive's, or else naive's. */
#ifndef BC_STREAM_STAND_IN_H
#define BC_STREAM_STAND_IN_H

#include "base/codec.h"

#include <math.h>

typedef struct bc_stand_in {
    int64_t period;
    int64_t phase;     /* of the next value */
    double latest;     /* the latest observed value; NaN if there is none */
    double by_phase[]; /* [period]: the same for each phase */
} bc_stand_in;

static inline int64_t bc_stand_in_size(int64_t period) {
    return (int64_t)sizeof(bc_stand_in) + period * (int64_t)sizeof(double);
}

static inline void bc_stand_in_take(bc_stand_in *stand_in, double value) {
    if (!isnan(value)) {
        stand_in->latest = stand_in->by_phase[stand_in->phase] = value;
    }
    stand_in->phase = stand_in->phase + 1 == stand_in->period ? 0 : stand_in->phase + 1;
}

static inline void bc_stand_in_skip(bc_stand_in *stand_in, int64_t count) {
    stand_in->phase = (stand_in->phase + count) % stand_in->period;
}

/* `lead` is 1 for the next value. */
static inline double bc_stand_in_forecast(const bc_stand_in *stand_in, int64_t lead) {
    const int64_t phase =
        lead == 1 ? stand_in->phase : (stand_in->phase + lead - 1) % stand_in->period;
    return isnan(stand_in->by_phase[phase]) ? stand_in->latest : stand_in->by_phase[phase];
}

void basecast__stand_in_start(bc_stand_in *stand_in, int64_t period, const double *history,
                              int64_t length);
void basecast__stand_in_serialize(bc_codec *codec, bc_stand_in *stand_in);

#endif
