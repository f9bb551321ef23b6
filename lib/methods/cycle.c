#include "methods/cycle.h"

#include "base/error.h"

void bc_cycle_open(const bc_method *method, bc_cycle *cycle) {
    cycle->phase = 0;
    for (int64_t i = 0; i < method->period; i++) {
        cycle->levels[i] = bc_undefined(BASECAST_TOO_SHORT);
    }
}

void bc_cycle_persist(const bc_method *method, bc_cycle *cycle, bc_codec *codec) {
    bc_codec_integer(codec, &cycle->phase, 0, method->period - 1);
    bc_codec_numbers(codec, cycle->levels, method->period);
}

basecast_status bc_cycle_predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                                 double *points, bc_work *work) {
    (void)work;
    const bc_cycle *cycle = state;
    int64_t phase = first == 0 ? cycle->phase : (cycle->phase + first) % method->period;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = cycle->levels[phase];
        phase = bc_next_phase(phase, method->period);
    }
    return BASECAST_OK;
}
