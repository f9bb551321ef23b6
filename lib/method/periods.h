/* The periods of a method that follows several cycles at once. */
#ifndef BC_METHOD_PERIODS_H
#define BC_METHOD_PERIODS_H

#include "method/cycle.h"

enum { BC_MAX_CYCLES = 1 + BC_MAX_MORE_PERIODS };

/* The period, which may be 1, then any longer cycles in rising order, then zeros. */
typedef struct bc_periods {
    int64_t lengths[BC_MAX_CYCLES];
} bc_periods;

static inline int64_t bc_longest_cycle(const bc_periods *cycles) {
    return bc_max(cycles->lengths[0], bc_max(cycles->lengths[1], cycles->lengths[2]));
}

/* The usual longer cycle of data with this period, such as 168 for 24; 0 if there is none. */
int64_t basecast__longer_period(int64_t period);

/* Like bc_phase_ahead(), for any count of steps. */
static inline int64_t bc_phase_after(int64_t phase, int64_t steps, int64_t period) {
    return phase + steps < period ? phase + steps : (phase + steps) % period;
}

#endif
