#include "stream/stand_in.h"

void basecast__stand_in_start(bc_stand_in *stand_in, int64_t period, const double *history,
                              int64_t length) {
    *stand_in = (bc_stand_in){.period = period, .latest = NAN};
    for (int64_t phase = 0; phase < period; phase++) {
        stand_in->by_phase[phase] = NAN;
    }
    for (int64_t t = 0; t < length; t++) {
        bc_stand_in_take(stand_in, history[t]);
    }
}

void basecast__stand_in_serialize(bc_codec *codec, bc_stand_in *stand_in) {
    basecast__codec_values(codec, &stand_in->latest, 1);
    basecast__codec_integer(codec, &stand_in->phase, 0, stand_in->period - 1);
    basecast__codec_values(codec, stand_in->by_phase, stand_in->period);
}
