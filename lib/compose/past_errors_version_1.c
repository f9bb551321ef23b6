/* Version 1 of snapshots kept 256 errors for every step, and the forecasts not yet scored from
 * every origin, or from 251 origins in each horizon if that was longer. */
#include "compose/past_errors.h"

#include <math.h>

static int version_1_has_origin(int64_t origin, int64_t horizon) {
    enum { ORIGINS = 251 };
    const int64_t phase = origin % horizon;
    return horizon <= ORIGINS || bc_ceil_div(phase * ORIGINS / horizon * horizon, ORIGINS) == phase;
}

void basecast__past_errors_read_version_1(const bc_method *method, bc_past_errors *state,
                                          bc_codec *codec) {
    bc_step_errors *by_step = bc_by_step(method, state);
    const int64_t stride = state->stride;
    state->has_negative = 1; /* version 1 does not say */
    for (int64_t step = 0; step < method->horizon; step++) {
        int64_t count = 0;
        basecast__codec_integer(codec, &count, 0, BC_ERRORS_KEPT);
        for (int64_t age = count - 1; age >= 0; age--) {
            double error = 0;
            bc_codec_number(codec, &error);
            if (step == 0) {
                basecast__error_window_add(&state->one_step, error, codec->host);
            }
            if (step % stride == 0) {
                basecast__step_errors_restore(by_step, step / stride, age, error);
            }
        }
    }
    const int64_t next = bc_ceil_div(state->seen, stride);
    for (int64_t origin = bc_max(state->seen - method->horizon + 1, 0); origin < state->seen;
         origin++) {
        const int64_t first =
            version_1_has_origin(origin, method->horizon) ? state->seen - origin : method->horizon;
        for (int64_t step = first; step < method->horizon && codec->status == BASECAST_OK; step++) {
            double forecast = 0;
            bc_codec_number(codec, &forecast);
            if (origin % stride == 0 && step % stride == 0) {
                basecast__step_errors_restore_forecast(by_step, step / stride,
                                                       (origin + step) / stride - next, forecast);
            }
        }
    }
}
