/* The fit of stl.
 *
 * For each period in turn, the trend is a centred moving average. A phase's index is the mean of
 * its detrended values, discounted cycle by cycle, times a factor from 0 to 1 that shrinks a weak
 * season. The discount and the factor are those that best forecast each cycle from the ones before.
 * Every value is adjusted by the indices of earlier cycles alone, so the errors of the smoothers
 * are close to those on new data. */
#include "methods/smoothing/stl.h"

#include "base/error.h"
#include "stats/moments.h"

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
    const bc_series_moments later =
        bc_moments_of(host, parts->detrended + period, parts->count - period);
    const double total = later.squares;
    double least = total * (1 - 2 / later.count), chosen = 0;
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
        detrended[t] = parts->rest[t] - detrended[t] + 0 * parts->values[t]; /* NaN in a hole */
    }
    double discount = 1;
    const double factor = choose_discount(parts, period, &discount, host);
    if (factor == 0) {
        return;
    }
    double *expected = parts->expected[self->season_count];
    double *indices = parts->room;
    for (int64_t phase = 0; phase < period; phase++) {
        /* The first cycle has none before it, so it borrows from the next that is observed. */
        int64_t t = phase + period;
        while (t < count && isnan(detrended[t])) {
            t += period;
        }
        const double borrowed = detrended[t < count ? t : phase];
        indices[phase] = isnan(borrowed) ? 0 : borrowed;

        expected[phase] = factor * indices[phase];
    }
    BC_KERNELS(basecast__stl_grids, host->instruction_set)
        ->follow_season(detrended, count, period, discount, factor, indices, expected, parts->rest);
    const double gain = fmax(1 - discount, (double)period / (double)(count + period));
    self->seasons[self->season_count++] = (bc_stl_season){period, 0, factor * gain};
}

/* Gives each smoother its best alpha, its last state, and a share by its errors. `kept` gets the
 * same with the state after `kept_at` values. */
static void choose_smoothers(bc_stl *self, const double *adjusted, int64_t count, int64_t kept_at,
                             bc_stl_smoother *kept, int has_period, const basecast_host *host) {
    const double slope =
        count < 2 ? 0 : bc_line_through(host, adjusted, count, 1, adjusted[0]).slope;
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
        smoothers[f].level = scores.level[1][f][best];
        smoothers[f].slope = scores.slope[1][f][best];
        kept[f] = smoothers[f];
        kept[f].level = scores.level[0][f][best];
        kept[f].slope = scores.slope[0][f][best];
        smoothers[f].share /= sse * sse;
        total += smoothers[f].share;
    }
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        smoothers[f].share /= total;
    }
}

/* Writes a row of forecasts for each smoother, from its state at the trial's first origin. */
static void run_stl_trial(const bc_stl *self, const bc_stl_smoother *kept,
                          const decomposition *parts, const double *adjusted,
                          const bc_filter_task *task, const basecast_host *host) {
    const bc_trial trial = *task->trial;
    double *rows = task->forecasts;
    /* The first row holds the sums of the indices until it is written itself. */
    for (int64_t c = 0; c < self->season_count; c++) {
        const int64_t period = self->seasons[c].period;
        const double *expected = parts->expected[c] + trial.first_origin;
        for (int64_t i = 0; i < trial.origins; i++) {
            rows[i] += expected[i];
        }
        for (int64_t i = 0, later = trial.origins; later < trial.size; i++) {
            for (int64_t s = 0, phase = 1; s < trial.later_steps[i];
                 s++, phase = bc_next_phase(phase, period)) {
                rows[later++] += expected[i + phase];
            }
        }
    }
    bc_stl_smoother smoothers[BC_STL_SMOOTHERS];
    memcpy(smoothers, kept, sizeof smoothers);
    for (int64_t i = 0, later = trial.origins; i < trial.origins; later += trial.later_steps[i++]) {
        const double value = adjusted[trial.first_origin + i], index = rows[i];
        const int64_t steps = trial.later_steps[i];
#pragma GCC unroll 4
        for (int f = BC_STL_SMOOTHERS - 1; f >= 0; f--) {
            double *row = rows + f * trial.size;
            double slope = smoothers[f].slope * smoothers[f].phi,
                   level = smoothers[f].level + slope;
            row[i] = level + index;
            for (int64_t s = later; s < later + steps; s++) {
                slope *= smoothers[f].phi;
                level += slope;
                row[s] = level + rows[s];
            }
            bc_stl_smooth(&smoothers[f], value);
        }
    }
    if (self->floor != 0) {
        BC_KERNELS(basecast__stl_grids, host->instruction_set)
            ->restore(self, rows, BC_STL_SMOOTHERS * trial.size);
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
        adjusted[t] = source[t] + 0 * history->values[t]; /* NaN in a hole */
    }
    for (int64_t c = 0; c < self->season_count; c++) {
        for (int64_t t = 0; t < count; t++) {
            adjusted[t] -= parts.expected[c][t];
        }
        memcpy(indices, parts.expected[c] + count,
               (size_t)self->seasons[c].period * sizeof(double));
        indices += self->seasons[c].period;
    }
    bc_stl_smoother kept[BC_STL_SMOOTHERS];
    choose_smoothers(self, adjusted, count, task->trial->first_origin, kept,
                     task->cycles->lengths[0] > 1, work->host);
    run_stl_trial(self, kept, &parts, adjusted, task, work->host);
    task->optimism = 1 + 2 / (double)history->observed;
    return BASECAST_OK;
}
