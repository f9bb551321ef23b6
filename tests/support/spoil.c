#include "support/spoil.h"

#include "support/check.h"

int64_t spoil(uint64_t *seed, flaw kind, double *values, int64_t length, int64_t period) {
    const double share = 0.1 + 0.8 * random_uniform(seed);
    const int64_t cycle = period > 1 ? period : 7;
    const int64_t open = random_between(seed, 1, cycle - 1);
    const int64_t from = random_between(seed, length / 4, length / 2);
    const int64_t to = random_between(seed, from, length - 1);
    const double first = isnan(values[0]) ? 1 : values[0];
    for (int64_t t = 0; t < length; t++) {
        if ((kind == RANDOM_HOLES && random_uniform(seed) < share) ||
            (kind == CLOSURES && t % cycle >= open) || (kind == OUTAGE && t >= from && t < to) ||
            (kind == FINAL_OUTAGE && t >= to)) {
            values[t] = NAN;
        } else if (kind == LAUNCH_ZEROS && t < to) {
            values[t] = 0;
        } else if (kind == SPIKES && random_uniform(seed) < 0.02) {
            values[t] *= 50;
        } else if (kind == LEVEL_SHIFT && t >= to) {
            values[t] *= 5 * share;
        } else if (kind == CONSTANT) {
            values[t] = first;
        }
    }
    return kind == VERY_SHORT ? random_between(seed, 1, length < 14 ? length : 14) : length;
}
