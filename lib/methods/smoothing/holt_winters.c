/* holt_winters: a level, a damped slope and a season, all smoothed. With b = phi * slope,
 * l = level + b and the index s of this phase, the models ETS(A,Ad,A) and ETS(A,Ad,M) are
 *
 *                      error e       level               slope              index
 *     additive         y - (l + s)   l + alpha * e       b + beta * e       s + gamma * e
 *     multiplicative   y - l * s     l + alpha * e / s   b + beta * e / s   s + gamma * e / l
 *
 * The initial state comes from a decomposition, and the weights are the best of a grid. */
#include "methods/smoothing/holt_winters.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

/* An index below this would magnify its errors too much, so the season is then added. */
#define MIN_RATIO 0.3

static int64_t winters_size(const bc_periods *cycles) {
    return (int64_t)sizeof(bc_winters) + cycles->lengths[0] * (int64_t)sizeof(double);
}

/* Ratios mean nothing once a value or the level is no longer positive. */
static void make_additive(double *season, int64_t period, double level) {
    for (int64_t phase = 0; phase < period; phase++) {
        season[phase] = (season[phase] - 1) * (level > 0 ? level : 0);
    }
}

/* Takes a value, and returns what was forecast for it. The season is passed apart, so that the rest
 * of the state can be a copy in registers. */
static inline __attribute__((always_inline)) double winters_take(bc_winters *self, double *season,
                                                                 double value) {
    double *index = &season[self->phase];
    self->phase = bc_next_phase(self->phase, self->period);
    self->slope *= BC_WINTERS_PHI;
    self->level += self->slope;
    const double forecast = self->is_multiplicative ? self->level * *index : self->level + *index;
    if (self->is_multiplicative && (value <= 0 || !(forecast > 0x1p-200))) {
        make_additive(season, self->period, self->level);
        self->is_multiplicative = 0;
    }
    if (!isnan(value)) {
        const double of_level =
            (self->is_multiplicative ? value / *index : value - *index) - self->level;
        const double of_index = self->is_multiplicative ? value / self->level - *index : of_level;
        self->level += self->alpha * of_level;
        self->slope += self->beta * of_level;
        *index = BC_FLUSH(*index + self->gamma * of_index);
    }
    if (self->phase == 0) {
        self->level = BC_FLUSH(self->level);
        self->slope = BC_FLUSH(self->slope);
    }
    return forecast;
}

static void winters_update(void *state, double value) {
    bc_winters *self = state;
    winters_take(self, self->season, value);
}

static void winters_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                  double *points) {
    const bc_winters *self = state;
    double level = self->level, slope = self->slope;
    int64_t phase = self->phase;
    for (int64_t s = -first; s < steps; s++, phase = bc_next_phase(phase, self->period)) {
        slope = fabs(slope) < 0x1p-200 ? 0 : slope * BC_WINTERS_PHI;
        level += slope;
        if (s >= 0) {
            const double index = self->season[phase];
            points[s] += weight * (self->is_multiplicative ? level * index : level + index);
        }
    }
}

/* Each phase's sum over that of the trend, or its mean difference from it, in the whole cycles. The
 * indices average 1, or 0. Returns the lowest. */
static double start_season(bc_winters *self, const double *values, const double *trend,
                           int64_t count) {
    const int64_t period = self->period, cycles = count / period;
    double mean = 0, lowest = INFINITY;
    for (int64_t phase = 0; phase < period; phase++) {
        double sum = 0, of_trend = 0;
        for (int64_t t = phase; t < cycles * period; t += period) {
            sum += values[t];
            of_trend += trend[t];
        }
        self->season[phase] =
            self->is_multiplicative ? sum / of_trend : (sum - of_trend) / (double)cycles;
        mean += self->season[phase];
    }
    mean /= (double)period;
    for (int64_t phase = 0; phase < period; phase++) {
        double *index = &self->season[phase];
        *index = self->is_multiplicative ? *index / mean : *index - mean;
        lowest = *index < lowest ? *index : lowest;
    }
    return lowest;
}

/* The line through the means of the first two cycles, and the season of them all. */
static void start_winters(bc_winters *self, const bc_history *history, const double *trend) {
    const int64_t period = self->period;
    if (!(start_season(self, history->filled, trend, history->count) >= MIN_RATIO) &&
        self->is_multiplicative) {
        self->is_multiplicative = 0;
        start_season(self, history->filled, trend, history->count);
    }
    double sums[2] = {0, 0};
    for (int64_t t = 0; t < period; t++) {
        sums[0] += history->filled[t];
        sums[1] += history->filled[period == 1 ? t : period + t];
    }
    const double length = (double)period;
    self->slope = (sums[1] - sums[0]) / (length * length);
    self->level = sums[0] / length - self->slope * (length + 1) / 2;
    const double lowest = fmin(self->level, self->level + 2 * length * self->slope);
    if (self->is_multiplicative && lowest < 0.25 * fmin(sums[0], sums[1]) / length) {
        self->slope = 0; /* ratios to a line that nears zero would be wild */
        self->level = (sums[0] + sums[1]) / (2 * length);
    }
}

/* The recurrence is unstable for a beta above about 20 / period^2. */
static void lay_out_grid(bc_winters_grid *grid, int64_t period) {
    static const double alphas[] = {0.02, 0.08, 0.16, 0.28, 0.42, 0.6, 0.8, 0.98};
    static const double gammas[] = {0.08, 0.25, 0.6}, betas[] = {0.002, 0.15, 0.002};
    const double max_beta = 16 / ((double)period * (double)period);
    for (int row = 0; row < BC_WINTERS_CANDIDATES / 8; row++) {
        for (int i = 0; i < 8; i++) {
            const double beta = alphas[i] * betas[row];
            grid->alpha[8 * row + i] = alphas[i];
            grid->beta[8 * row + i] = beta < max_beta ? beta : max_beta;
            grid->gamma[8 * row + i] = period == 1 ? 0 : (1 - alphas[i]) * gammas[row];
        }
    }
}

/* Returns the best candidate, or -1 if none has finite errors. */
static int choose_weights(bc_winters *self, const bc_history *history, const double *trend,
                          bc_winters_grid *grid, const basecast_host *host) {
    start_winters(self, history, trend);
    BC_KERNELS(basecast__winters, host->instruction_set)
        ->score(self, history->values, history->count, grid);
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < BC_WINTERS_CANDIDATES; i++) {
        best = grid->sse[i] < least ? i : best;
        least = grid->sse[i] < least ? grid->sse[i] : least;
    }
    return best;
}

/* Takes a candidate's first or second kept state, which is that after `time` values. */
static void take_candidate(bc_winters *self, const bc_winters_grid *grid, int candidate, int kept,
                           int64_t time) {
    self->alpha = grid->alpha[candidate];
    self->beta = grid->beta[candidate];
    self->gamma = grid->gamma[candidate];
    self->level = grid->level[kept][candidate];
    self->slope = grid->slope[kept][candidate];
    self->phase = time % self->period;
    for (int64_t phase = 0; phase < self->period; phase++) {
        self->season[phase] =
            grid->season[(kept * self->period + phase) * BC_WINTERS_CANDIDATES + candidate];
    }
}

static void run_winters_trial(bc_winters *self, const bc_filter_task *task) {
    const bc_trial trial = *task->trial;
    const double *values = task->history->values + trial.first_origin;
    double *row = task->forecasts;
    bc_winters now = *self;
    for (int64_t i = 0, later = trial.origins; i < trial.origins; later += trial.later_steps[i++]) {
        if (trial.later_steps[i] > 0) {
            *self = now;
            winters_add_forecasts(self, 1, 1, trial.later_steps[i], row + later);
        }
        row[i] = winters_take(&now, self->season, values[i]);
    }
}

static basecast_status winters_fit(void *state, bc_filter_task *task, bc_work *work) {
    bc_winters *self = state;
    const bc_history *history = task->history;
    const int64_t count = history->count;
    /* Without two cycles there is no season, and one index stands for all the phases. */
    const int64_t period = count >= 2 * task->cycles->lengths[0] ? task->cycles->lengths[0] : 1;
    bc_winters_grid grid;
    lay_out_grid(&grid, period);
    grid.kept_at = task->trial->first_origin;
    grid.season = BC_TAKE(work->arena, double, 3 * period * BC_WINTERS_CANDIDATES);
    double *trend = BC_TAKE(work->arena, double, count);
    if (grid.season == NULL || trend == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    basecast__centred_average(history->filled, count, period, trend);
    *self = (bc_winters){.is_multiplicative = history->logs != NULL, .period = period};
    int best = choose_weights(self, history, trend, &grid, work->host);
    if (best < 0) {
        self->is_multiplicative = 0;
        best = (int)bc_max(choose_weights(self, history, trend, &grid, work->host), 0);
    }
    const int64_t is_multiplicative = self->is_multiplicative;
    take_candidate(self, &grid, best, 0, grid.kept_at);
    run_winters_trial(self, task);
    self->is_multiplicative = is_multiplicative;
    take_candidate(self, &grid, best, 1, count);
    const double cycles = (double)count / (double)period;
    task->optimism = (1 + 3 / (double)history->observed) * (1 + 4 / (cycles * cycles));
    return BASECAST_OK;
}

static void winters_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    bc_winters *self = state;
    bc_codec_number(codec, &self->alpha);
    bc_codec_number(codec, &self->beta);
    bc_codec_number(codec, &self->gamma);
    bc_codec_number(codec, &self->level);
    bc_codec_number(codec, &self->slope);
    basecast__codec_integer(codec, &self->is_multiplicative, 0, 1);
    basecast__codec_integer(codec, &self->period, 1, cycles->lengths[0]);
    basecast__codec_integer(codec, &self->phase, 0, self->period - 1);
    basecast__codec_numbers(codec, self->season, self->period);
}

static __attribute__((cold)) void winters_describe(const void *state, double scale,
                                                   bc_visit_estimate *visit, void *context) {
    const bc_winters *self = state;
    visit(context, "alpha", self->alpha);
    visit(context, "beta", self->beta);
    visit(context, "gamma", self->gamma);
    visit(context, "phi", BC_WINTERS_PHI);
    visit(context, "level", bc_in_range(self->level / scale));
    visit(context, "slope", bc_in_range(self->slope / scale));
    visit(context, "additive", !self->is_multiplicative);
    for (int64_t step = 0; self->period > 1 && step < self->period; step++) {
        char name[32];
        const double index = self->season[bc_phase_after(self->phase, step, self->period)];
        snprintf(name, sizeof name, "index%" PRId64, step + 1);
        visit(context, name, bc_in_range(self->is_multiplicative ? index : index / scale));
    }
}

const bc_filter basecast__holt_winters_filter = {
    winters_size,      winters_fit,      winters_update,          winters_add_forecasts,
    winters_serialize, winters_describe, &basecast__holt_winters,
};

const bc_family basecast__holt_winters = {
    .signature = "holt_winters",
    .summary = "smoothing of a level, a slope that fades and a season, added or multiplied",
    BC_FILTER(&basecast__holt_winters_filter),
};
