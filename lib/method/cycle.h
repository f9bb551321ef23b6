/* The head of the state of a method that forecasts one level for each phase of its period. */
#ifndef BC_METHOD_CYCLE_H
#define BC_METHOD_CYCLE_H

#include "method/method.h"

typedef struct bc_cycle {
    int64_t phase;   /* of the next value */
    double levels[]; /* [period], NaN until the phase has a forecast */
} bc_cycle;

static inline int64_t bc_cycle_size(const bc_method *method) {
    return (int64_t)sizeof(bc_cycle) + method->period * (int64_t)sizeof(double);
}

/* The rest of the state. */
static inline void *bc_cycle_rest(const bc_method *method, const void *state) {
    return (char *)state + bc_cycle_size(method);
}

static inline int64_t bc_next_phase(int64_t phase, int64_t period) {
    return phase + 1 == period ? 0 : phase + 1;
}

/* The phase of the step `ahead`, which is below the period. */
static inline int64_t bc_phase_ahead(const bc_method *method, const bc_cycle *cycle,
                                     int64_t ahead) {
    const int64_t phase = cycle->phase + ahead;
    return phase < method->period ? phase : phase - method->period;
}

/* A step as a place within its cycle, from 0, and the count of that cycle, from 1. */
typedef struct bc_lead {
    int64_t ahead, cycles;
} bc_lead;

static inline bc_lead bc_lead_at(const bc_method *method, int64_t step) {
    return step == 0 ? (bc_lead){0, 1}
                     : (bc_lead){step % method->period, step / method->period + 1};
}

static inline void bc_lead_next(const bc_method *method, bc_lead *lead) {
    lead->ahead = bc_next_phase(lead->ahead, method->period);
    lead->cycles += lead->ahead == 0;
}

/* The `level` of method/bulk.h. */
static inline double bc_cycle_level(const bc_method *method, const void *state, int64_t ahead) {
    const bc_cycle *cycle = state;
    return cycle->levels[bc_phase_ahead(method, cycle, ahead)];
}

/* Leaves the cycle without forecasts. */
void basecast__cycle_clear(const bc_method *method, bc_cycle *cycle);
void basecast__cycle_serialize(const bc_method *method, bc_cycle *cycle, bc_codec *codec);

/* An `open` for a state that is all zeros after its cycle. */
basecast_status basecast__cycle_open(const bc_method *method, void *state, bc_work *work);

/* Moves on by `count` values, leaving each phase's level at its latest observed value. */
void basecast__cycle_take_latest(const bc_method *method, bc_cycle *cycle, const double *values,
                                 int64_t count);

#endif
