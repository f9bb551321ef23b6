#include "method/cycle.h"

#include "base/error.h"
#include "method/latest.h"

void basecast__cycle_clear(const bc_method *method, bc_cycle *cycle) {
    cycle->phase = 0;
    for (int64_t i = 0; i < method->period; i++) {
        cycle->levels[i] = bc_undefined(BASECAST_TOO_SHORT);
    }
}

void basecast__cycle_serialize(const bc_method *method, bc_cycle *cycle, bc_codec *codec) {
    basecast__codec_integer(codec, &cycle->phase, 0, method->period - 1);
    basecast__codec_numbers(codec, cycle->levels, method->period);
}

void basecast__cycle_take_latest(const bc_method *method, bc_cycle *cycle, const double *values,
                                 int64_t count) {
    const int64_t period = method->period;
    if (count > period) {
        cycle->phase = (cycle->phase + count) % period;
    }
    for (int64_t t = bc_max(count - period, 0); t < count; t++) {
        const double latest = bc_look_back(values, t, period);
        cycle->levels[cycle->phase] = isnan(latest) ? cycle->levels[cycle->phase] : latest;
        cycle->phase = bc_next_phase(cycle->phase, period);
    }
}

basecast_status basecast__cycle_open(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    memset(state, 0, (size_t)method->size);
    basecast__cycle_clear(method, state);
    return BASECAST_OK;
}
