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

/* The levels are passed apart, so that the rest of the state can be a copy in registers. */
static inline void cycle_take(cycle_smoother *self, double *levels, int has_drift, double value) {
    double *level = &levels[self->phase];
    if (has_drift) {
        const double taken = isnan(value) ? *level + self->drift : value;
        self->change_sum += taken - *level;
        self->change_count += 1;
        self->drift = self->change_sum / self->change_count;
        *level = taken;
    } else if (!isnan(value)) {
        *level = BC_FLUSH(0.5 * (*level + value));
    }
    self->phase = bc_next_phase(self->phase, self->period);
}

static void cycle_ewma_update(void *state, double value) {
    cycle_take(state, ((cycle_smoother *)state)->levels, 0, value);
}

static void cycle_drift_update(void *state, double value) {
    cycle_take(state, ((cycle_smoother *)state)->levels, 1, value);
}

static void cycle_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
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
    const bc_trial trial = *task->trial;
    const double *values = history->values;
    cycle_smoother now = {.period = period};
    double *levels = memcpy(self->levels, history->filled, (size_t)period * sizeof(double));
    int64_t t = period;
    if (has_drift && history->observed == history->count && trial.first_origin >= 2 * period) {
        /* Without holes, the changes over a cycle add up to the last cycle less the first. */
        t = trial.first_origin - trial.first_origin % period;
        for (int64_t phase = 0; phase < period; phase++) {
            now.change_sum += values[t - period + phase] - levels[phase];
            levels[phase] = values[t - period + phase];
        }
        now.change_count = (double)(t - period);
        now.drift = now.change_sum / now.change_count;
    }
    for (; t < trial.first_origin; t++) {
        cycle_take(&now, levels, has_drift, values[t]);
    }
    double *row = task->forecasts;
    for (int64_t i = 0, later = trial.origins; i < trial.origins; later += trial.later_steps[i++]) {
        if (trial.later_steps[i] > 0) {
            *self = now;
            cycle_add_forecasts(self, 1, 1, trial.later_steps[i], row + later);
        }
        row[i] = levels[now.phase] + now.drift;
        cycle_take(&now, levels, has_drift, values[t + i]);
    }
    *self = now;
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
