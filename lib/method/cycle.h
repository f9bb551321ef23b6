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

void basecast__cycle_open(const bc_method *method, bc_cycle *cycle);
void basecast__cycle_serialize(const bc_method *method, bc_cycle *cycle, bc_codec *codec);

/* Moves on by `count` values, leaving each phase's level at its latest observed value. */
void basecast__cycle_take_latest(const bc_method *method, bc_cycle *cycle, const double *values,
                                 int64_t count);

/* A `predict` for any state that starts with a cycle. */
basecast_status basecast__cycle_predict(const bc_method *method, void *state, int64_t first,
                                        int64_t steps, double *points, bc_work *work);

#endif
