/* f(h) = the level of that phase + the mean change over a cycle * the cycles ahead */
#include "compose/auto/cycle_smoother.h"

typedef struct cycle_smoother {
    double change_sum, change_count; /* a count of 0 for no drift */
    double drift;
    int64_t period, phase;
    double levels[]; /* [period] */
} cycle_smoother;

static int64_t cycle_size(const bc_periods *cycles) {
    return (int64_t)sizeof(cycle_smoother) + cycles->lengths[0] * (int64_t)sizeof(double);
}

static inline void cycle_ewma_update(void *state, double value) {
    cycle_smoother *self = state;
    double *level = &self->levels[self->phase];
    *level = isnan(value) ? *level : BC_FLUSH(0.5 * (*level + value));
    self->phase = bc_next_phase(self->phase, self->period);
}

static inline void cycle_drift_update(void *state, double value) {
    cycle_smoother *self = state;
    double *level = &self->levels[self->phase];
    const double taken = isnan(value) ? *level + self->drift : value;
    self->change_sum += taken - *level;
    self->change_count += 1;
    self->drift = self->change_sum / self->change_count;
    *level = taken;
    self->phase = bc_next_phase(self->phase, self->period);
}

static inline void cycle_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                       double *points) {
    const cycle_smoother *self = state;
    const int64_t skipped = first < self->period ? 0 : first / self->period;
    int64_t phase = bc_phase_after(self->phase, first, self->period);
    double cycles = (double)(skipped + 1);
    for (int64_t s = 0; s < steps; s++) {
        points[s] += weight * (self->levels[phase] + self->drift * cycles);
        phase = bc_next_phase(phase, self->period);
        cycles += phase == self->phase;
    }
}

static inline __attribute__((always_inline)) basecast_status
cycle_fit(cycle_smoother *self, bc_filter_task *task, int has_drift) {
    const bc_history *history = task->history;
    const int64_t period = task->cycles->lengths[0];
    task->optimism = task->trial->first_origin >= period;
    if (task->optimism == 0) {
        return BASECAST_OK;
    }
    *self = (cycle_smoother){.period = period};
    memcpy(self->levels, history->filled, (size_t)period * sizeof(double));
    double *forecasts = task->forecasts;
    for (int64_t t = period; t < history->count; t++) {
        const int64_t steps = bc_trial_steps(task->trial, t);
        cycle_add_forecasts(self, 1, 0, steps, forecasts);
        forecasts += steps;
        if (has_drift) {
            cycle_drift_update(self, history->values[t]);
        } else {
            cycle_ewma_update(self, history->values[t]);
        }
    }
    return BASECAST_OK;
}

static basecast_status cycle_drift_fit(void *state, bc_filter_task *task, bc_work *work) {
    (void)work;
    return cycle_fit(state, task, 1);
}

static basecast_status cycle_ewma_fit(void *state, bc_filter_task *task, bc_work *work) {
    (void)work;
    return cycle_fit(state, task, 0);
}

static void cycle_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    cycle_smoother *self = state;
    if (codec->is_reading) {
        self->period = cycles->lengths[0];
    }
    bc_codec_number(codec, &self->change_sum);
    bc_codec_number(codec, &self->change_count);
    bc_codec_number(codec, &self->drift);
    basecast__codec_integer(codec, &self->phase, 0, self->period - 1);
    basecast__codec_numbers(codec, self->levels, self->period);
}

const bc_filter basecast__cycle_drift = {
    cycle_size, cycle_drift_fit, cycle_drift_update, cycle_add_forecasts, cycle_serialize, NULL,
    NULL,
};

const bc_filter basecast__cycle_ewma = {
    cycle_size, cycle_ewma_fit, cycle_ewma_update, cycle_add_forecasts, cycle_serialize, NULL, NULL,
};
