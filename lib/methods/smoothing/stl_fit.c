/* The fit of stl.
 *
 * For each period in turn, the trend is a centred moving average. A phase's index is the mean of
 * its detrended values, discounted cycle by cycle, times a factor from 0 to 1 that shrinks a weak
 * season. The discount and the factor are those that best forecast each cycle from the ones before.
 * Every value is adjusted by the indices of earlier cycles alone, so the errors of the smoothers
 * are close to those on new data. */
#include "methods/smoothing/stl.h"

#include "base/error.h"

static const double stl_discounts[BC_STL_GRID] = {1, 0.93, 0.85, 0.75, 0.62, 0.48, 0.3, 0.1};
static const double stl_alphas[BC_STL_GRID] = {1, 0.8, 0.62, 0.46, 0.32, 0.2, 0.1, 0.03};

/* Each step to a shorter memory must lower the squared errors by this share. */
#define DISCOUNT_PENALTY 0.03

/* Arrays as long as the history. `expected` reaches one period past it. */
typedef struct decomposition {
    int64_t count;
    const double *values;
    double *rest;                    /* the filled values, less the seasons found so far */
    double *detrended;               /* NaN in the holes */
    double *expected[BC_MAX_CYCLES]; /* each time's index, as the cycles before it gave it */
    double *room;                    /* for the kernel */
} decomposition;

/* Returns the factor, which is 0 if no discount forecasts better than chance would. */
static double choose_discount(const decomposition *parts, int64_t period, double *discount,
                              const basecast_host *host) {
    bc_season_scores scores;
    BC_KERNELS(basecast__stl_grids, host->instruction_set)
        ->score_seasons(parts->detrended, parts->count, period, stl_discounts, &scores,
                        parts->room);
    double total = 0, observed = 0;
    for (int64_t t = period; t < parts->count; t++) {
        const double value = parts->detrended[t];
        total += isnan(value) ? 0 : value * value;
        observed += !isnan(value);
    }
    double least = total * (1 - 2 / observed), chosen = 0;
    for (int i = 0; i < BC_STL_GRID; i++) {
        const double factor =
            scores.squares[i] > 0 ? bc_clamp(scores.products[i] / scores.squares[i], 0, 1) : 0;
        const double sse = total - factor * (2 * scores.products[i] - factor * scores.squares[i]);
        const double penalised = (sse > 0 ? sse : 0) * (1 + DISCOUNT_PENALTY * i);
        if (penalised < least) {
            least = penalised;
            chosen = factor;
            *discount = stl_discounts[i];
        }
    }
    return chosen;
}

/* Adds the season of one period to the state, if it has one. */
static void find_season(bc_stl *self, decomposition *parts, int64_t period,
                        const basecast_host *host) {
    const int64_t count = parts->count;
    double *detrended = parts->detrended;
    basecast__centred_average(parts->rest, count, period, detrended);
    for (int64_t t = 0; t < count; t++) {
        detrended[t] = isnan(parts->values[t]) ? NAN : parts->rest[t] - detrended[t];
    }
    double discount = 1;
    const double factor = choose_discount(parts, period, &discount, host);
    if (factor == 0) {
        return;
    }
    double *expected = parts->expected[self->season_count];
    double *indices = parts->room, *weights = indices + period;
    for (int64_t phase = 0; phase < period; phase++) {
        /* The first cycle has none before it, so it borrows from the next that is observed. */
        int64_t t = phase + period;
        while (t < count && isnan(detrended[t])) {
            t += period;
        }
        const double borrowed = detrended[t < count ? t : phase];
        indices[phase] = isnan(borrowed) ? 0 : borrowed;
        weights[phase] = 0;
        expected[phase] = factor * indices[phase];
    }
    for (int64_t t = 0, phase = 0; t < count; t++, phase = bc_next_phase(phase, period)) {
        if (!isnan(detrended[t])) {
            weights[phase] = discount * weights[phase] + 1;
            indices[phase] =
                BC_FLUSH(indices[phase] + (detrended[t] - indices[phase]) / weights[phase]);
        }
        expected[t + period] = factor * indices[phase];
        parts->rest[t] -= expected[t + period];
    }
    const double gain = fmax(1 - discount, (double)period / (double)(count + period));
    self->seasons[self->season_count++] = (bc_stl_season){period, 0, factor * gain};
}

static double least_squares_slope(const double *values, int64_t count) {
    double observed = 0, times = 0, squares = 0, total = 0, moment = 0;
    for (int64_t t = 0; t < count; t++) {
        if (!isnan(values[t])) {
            const double time = (double)t, value = values[t] - values[0];
            observed += 1;
            times += time;
            squares += time * time;
            total += value;
            moment += time * value;
        }
    }
    return count < 2 ? 0
                     : (moment - times * total / observed) / (squares - times * times / observed);
}

/* Gives each smoother its best alpha, its state after `kept_at` values, and a share by its errors.
 */
static void choose_smoothers(bc_stl *self, const double *adjusted, int64_t count, int64_t kept_at,
                             int has_period, const basecast_host *host) {
    const double slope = least_squares_slope(adjusted, count);
    bc_stl_smoother *smoothers = self->smoothers;
    smoothers[BC_STL_SES] = (bc_stl_smoother){.share = 1, .phi = 1};
    smoothers[BC_STL_THETA] = (bc_stl_smoother){.share = 1, .phi = 1, .slope = slope / 2};
    smoothers[BC_STL_DAMPED] =
        (bc_stl_smoother){.share = 1, .beta = 0.1, .phi = 0.9, .slope = slope};
    smoothers[BC_STL_HOLT] =
        (bc_stl_smoother){.share = 0.5, .beta = 0.3, .phi = has_period ? 0.98 : 1, .slope = slope};
    bc_smoother_scores scores;
    scores.kept_at = kept_at;
    BC_KERNELS(basecast__stl_grids, host->instruction_set)
        ->score_smoothers(adjusted, count, smoothers, stl_alphas, &scores);
    double total = 0;
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        int best = 0;
        for (int i = 1; i < BC_STL_GRID; i++) {
            best = scores.sse[f][i] < scores.sse[f][best] ? i : best;
        }
        const double sse = scores.sse[f][best] + 0x1p-100;
        smoothers[f].alpha = stl_alphas[best];
        smoothers[f].beta *= stl_alphas[best];
        smoothers[f].level = scores.level[f][best];
        smoothers[f].slope = scores.slope[f][best];
        smoothers[f].share /= sse * sse;
        total += smoothers[f].share;
    }
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        smoothers[f].share /= total;
    }
}

/* Moves the smoothers to the end, and writes a row of forecasts for each. */
static void run_stl_trial(bc_stl *self, const decomposition *parts, const double *adjusted,
                          const bc_trial *trial, double *rows) {
    bc_stl_smoother smoothers[BC_STL_SMOOTHERS];
    memcpy(smoothers, self->smoothers, sizeof smoothers);
    double *forecasts = rows;
    for (int64_t t = trial->first_origin; t < parts->count; t++) {
        const int64_t steps = bc_trial_steps(trial, t);
        /* The first row holds the sums of the indices until it is written itself. */
        for (int64_t c = 0; c < self->season_count; c++) {
            const int64_t period = self->seasons[c].period;
            for (int64_t s = 0, phase = 0; s < steps; s++, phase = bc_next_phase(phase, period)) {
                forecasts[s] += parts->expected[c][t + phase];
            }
        }
#pragma GCC unroll 4
        for (int f = BC_STL_SMOOTHERS - 1; f >= 0; f--) {
            double level = smoothers[f].level, slope = smoothers[f].slope;
            for (int64_t s = 0; s < steps; s++) {
                slope *= smoothers[f].phi;
                level += slope;
                forecasts[f * trial->size + s] = level + forecasts[s];
            }
            bc_stl_smooth(&smoothers[f], adjusted[t]);
        }
        forecasts += steps;
    }
    memcpy(self->smoothers, smoothers, sizeof smoothers);
    for (int64_t i = 0; self->floor != 0 && i < BC_STL_SMOOTHERS * trial->size; i++) {
        rows[i] = bc_stl_restore(self, rows[i]);
    }
}

static basecast_status take_decomposition(const bc_filter_task *task, decomposition *parts,
                                          bc_work *work) {
    const int64_t count = task->history->count;
    *parts = (decomposition){.count = count, .values = task->history->values};
    const int64_t longest = bc_min(bc_longest_cycle(task->cycles), count);
    int has_room = 1;
    for (int c = 0; c < BC_MAX_CYCLES && task->cycles->lengths[c] > 0; c++) {
        has_room &= (parts->expected[c] = BC_TAKE(work->arena, double, count + longest)) != NULL;
    }
    parts->rest = BC_TAKE(work->arena, double, count);
    parts->detrended = BC_TAKE(work->arena, double, count);
    parts->room = BC_TAKE(work->arena, double, 2 * BC_STL_GRID * longest);
    return has_room && parts->rest != NULL && parts->detrended != NULL && parts->room != NULL
               ? BASECAST_OK
               : BC_NO_MEMORY(work->error);
}

basecast_status basecast__stl_fit(void *state, bc_filter_task *task, bc_work *work) {
    bc_stl *self = state;
    const bc_history *history = task->history;
    const int64_t count = history->count;
    decomposition parts;
    BC_TRY(take_decomposition(task, &parts, work));

    const double *source = history->logs != NULL ? history->logs : history->filled;
    memcpy(parts.rest, source, (size_t)count * sizeof(double));
    self->season_count = 0;
    for (int c = 0; c < BC_MAX_CYCLES; c++) {
        const int64_t period = task->cycles->lengths[c];
        if (period > 1 && count >= 2 * period) {
            find_season(self, &parts, period, work->host);
        }
    }
    /* A trend in logarithms grows without bound, so they are used only for the sake of a season. */
    const int is_logged = history->logs != NULL && self->season_count > 0;
    self->floor = is_logged ? history->low / 8 : 0;
    self->log_floor = is_logged ? log(self->floor) : 0;
    source = is_logged ? history->logs : history->filled;

    double *adjusted = parts.rest, *indices = self->indices;
    for (int64_t t = 0; t < count; t++) {
        adjusted[t] = isnan(history->values[t]) ? NAN : source[t];
    }
    for (int64_t c = 0; c < self->season_count; c++) {
        for (int64_t t = 0; t < count; t++) {
            adjusted[t] -= parts.expected[c][t];
        }
        memcpy(indices, parts.expected[c] + count,
               (size_t)self->seasons[c].period * sizeof(double));
        indices += self->seasons[c].period;
    }
    const int64_t start = task->trial != NULL ? task->trial->first_origin : count;
    choose_smoothers(self, adjusted, count, start, task->cycles->lengths[0] > 1, work->host);
    if (task->trial != NULL) {
        run_stl_trial(self, &parts, adjusted, task->trial, task->forecasts);
    }
    task->optimism = 1 + 2 / (double)history->observed;
    return BASECAST_OK;
}
