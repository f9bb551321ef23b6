/* How the blend is chosen. Each member is fitted to the whole history, and writes down its
 * forecasts as it passes through the later part, the trial. With L its mean absolute error there,
 * times its optimism,
 *
 *     weight = starting weight * (least L / L)^4
 *
 * The four smoothers of stl compete as candidates of their own. */
#include "compose/auto/blend.h"

#include "methods/smoothing/stl.h"
#include "stats/moments.h"

enum {
    CANDIDATES = BC_STL_SMOOTHERS + BC_BLEND_MEMBERS - 1,
    MIN_TRIAL_SPAN = 128,
    MIN_BLEND_MEMORY = 1024,
    FULL_ORIGINS = 32, /* about this many origins of the trial forecast the whole horizon */
    MAX_TRIAL_STEPS = 2048,
    MAX_LOSS_POWER = 4,
    MAX_NEW_POINTS = 24
};

/* A candidate lighter than this share of the heaviest would only cost time. */
#define MIN_WEIGHT_SHARE 0.02

/* Added to each mean loss, so that rounding decides nothing. */
#define LOSS_FLOOR 0x1p-44

enum { SERIES_NEW, SERIES_PLAIN, SERIES_TRENDING, SERIES_SEASONAL };

// clang-format off
static const double starting_weights[][CANDIDATES] = {
    /*                   ses theta damped holt  holt_winters linear drift  cycle longer */
    [SERIES_NEW] =      {1,  0,    0.03,  0,    0,           0,     0.01,  0,    0},
    [SERIES_PLAIN] =    {2,  2,    1,     0,    0,           1,     2,     0,    0},
    [SERIES_TRENDING] = {1,  0,    2,     2,    0,           1,     4,     0,    0},
    [SERIES_SEASONAL] = {1,  1,    1,     0.5,  1,           2,     0.5,   0.5,  0.5},
};
// clang-format on

static int member_of(int candidate) {
    return candidate < BC_STL_SMOOTHERS ? BC_BLEND_STL : candidate - BC_STL_SMOOTHERS + 1;
}

/* The trial of a long history, in observed values. */
static int64_t full_span(const bc_periods *cycles, int64_t horizon) {
    return bc_max(bc_max(4 * bc_min(horizon, MAX_TRIAL_STEPS), MIN_TRIAL_SPAN),
                  bc_max(2 * cycles->lengths[0], bc_longest_cycle(cycles)));
}

int64_t basecast__blend_memory(const bc_periods *cycles, int64_t horizon) {
    return bc_max(5 * full_span(cycles, horizon), MIN_BLEND_MEMORY);
}

/* A series is new within the first cycle of the period that was given, where a slope is mostly the
 * season or noise. It trends if its changes e lean one way by more than chance: (sum e)^2 > sum
 * e^2.
 */
static int kind_of_series(const bc_history *history, int64_t period, int64_t given_period,
                          const basecast_host *host) {
    if (period > 1) {
        return SERIES_SEASONAL;
    }
    if (given_period > 1 && history->count <= MAX_NEW_POINTS) {
        return SERIES_NEW;
    }
    const double *values = history->filled;
    const double total = values[history->count - 1] - values[0];
    const double squares = bc_moments_between(host, values + 1, values, history->count - 1).squares;
    return total * total > squares ? SERIES_TRENDING : SERIES_PLAIN;
}

/* The trial is at most the later two thirds, and starts after a first cycle if there is time. Every
 * origin forecasts one step. Those that forecast more are spaced out, over all the phases. */
static basecast_status plan_trial(const bc_history *history, const bc_periods *cycles,
                                  int64_t horizon, bc_trial *trial, bc_trial_errors *errors,
                                  bc_work *work) {
    const int64_t count = history->count, period = cycles->lengths[0];
    const int64_t wanted = bc_min(full_span(cycles, horizon), 2 * history->observed / 3);
    int64_t start = count - wanted;
    if (history->observed < count) {
        /* It reaches further back, but not into the time that the members need for their lags. */
        const int64_t needed = bc_min(start, bc_max((count + 1) / 3, bc_longest_cycle(cycles)));
        const int64_t half = basecast__latest_observed(history->values, count, (wanted + 1) / 2);
        start =
            bc_max(basecast__latest_observed(history->values, count, wanted), bc_min(needed, half));
    }
    start = count > period + 1 + period / 2 ? bc_max(start, period + 1) : start;
    const int64_t span = count - start, steps = bc_min(bc_min(horizon, span), MAX_TRIAL_STEPS);
    int64_t stride = bc_max(span / FULL_ORIGINS, 1);
    while (steps > 1 && bc_common_divisor((uint64_t)period, (uint64_t)stride) > 1) {
        stride++;
    }
    int32_t *counts = BC_TAKE(work->arena, int32_t, span);
    if (counts == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *trial = (bc_trial){start, span, memset(counts, 0, (size_t)span * sizeof *counts), span};
    for (int64_t i = span - 1; steps > 1 && i >= 0; i -= stride) {
        counts[i] = (int32_t)bc_min(steps, span - i) - 1;
        trial->size += counts[i];
    }
    double *actuals = BC_TAKE(work->arena, double, trial->size);
    if (actuals == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *errors = (bc_trial_errors){history, trial, actuals, NULL, bc_max(steps, 1), period, 1};
    memcpy(actuals, history->values + start, (size_t)span * sizeof *actuals);
    for (int64_t i = 0, later = span; later < trial->size; later += counts[i++]) {
        memcpy(actuals + later, history->values + start + i + 1,
               (size_t)counts[i] * sizeof *actuals);
    }
    return BASECAST_OK;
}

/* NaN unless each of the `observed` actuals has a forecast. */
static double trial_loss(const bc_trial_errors *errors, const double *forecasts, double observed,
                         const basecast_host *host) {
    const int64_t size = errors->trial->size;
    const bc_series_moments all = bc_moments_between(host, errors->actuals, forecasts, size);
    return all.count < observed ? NAN : all.sizes + LOSS_FLOOR * (double)(size + 1);
}

/* Turns starting weights into final ones. A trial of under eight points has a lower power. */
static void weigh_candidates(double *weights, const double *losses, int64_t span) {
    double least = INFINITY, heaviest = 0, total = 0;
    for (int c = 0; c < CANDIDATES; c++) {
        weights[c] = isfinite(losses[c]) ? weights[c] : 0;
        least = weights[c] > 0 && losses[c] < least ? losses[c] : least;
    }
    for (int c = 0; c < CANDIDATES; c++) {
        const double ratio = weights[c] > 0 ? least / losses[c] : 0;
        for (int64_t p = 0; p < bc_min(MAX_LOSS_POWER, span / 2); p++) {
            weights[c] *= ratio;
        }
        heaviest = weights[c] > heaviest ? weights[c] : heaviest;
    }
    for (int c = 0; c < CANDIDATES; c++) {
        weights[c] = weights[c] < MIN_WEIGHT_SHARE * heaviest ? 0 : weights[c];
        total += weights[c];
    }
    for (int c = 0; c < CANDIDATES; c++) {
        weights[c] /= total;
    }
}

/* Writes a row of forecasts for each candidate, and its optimism: 0 if it has no row. */
static basecast_status fit_members(bc_blend *self, const bc_periods *cycles,
                                   const bc_trial_errors *errors, const double *weights,
                                   double *rows, double *optimisms, bc_work *work) {
    for (int c = 0; c < CANDIDATES; c++) {
        const int member = member_of(c);
        const bc_periods own = bc_member_cycles(cycles, member);
        bc_filter_task task = {errors->history, &own, errors->trial, rows + c * errors->trial->size,
                               member == BC_BLEND_STL && c > 0 ? optimisms[0] : 0};
        if (weights[c] > 0 && (member != BC_BLEND_STL || c == 0)) {
            const bc_arena_mark mark = bc_arena_here(work->arena);
            void *state = bc_blend_member(self, member);
            BC_TRY(basecast__blend_filters[member]->fit(state, &task, work));
            basecast__filter_share(basecast__blend_filters[member], state, &task, work);
            bc_arena_rewind(work->arena, mark);
        }
        optimisms[c] = task.optimism;
    }
    return BASECAST_OK;
}

basecast_status basecast__blend_fit(bc_blend *self, const bc_auto_series *series,
                                    const bc_history *history, const bc_method *method,
                                    int64_t *odd, bc_work *work) {
    const bc_periods *cycles = &series->cycles;
    const int64_t period = cycles->lengths[0];
    bc_trial trial;
    bc_trial_errors errors;
    BC_TRY(plan_trial(history, cycles, method->horizon, &trial, &errors, work));
    double *rows = BC_TAKE(work->arena, double, (CANDIDATES + 1) * trial.size);
    if (rows == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    memset(rows, 0, (size_t)((CANDIDATES + 1) * trial.size) * sizeof *rows);

    double weights[CANDIDATES], optimisms[CANDIDATES], losses[CANDIDATES];
    memcpy(weights, starting_weights[kind_of_series(history, period, method->period, work->host)],
           sizeof weights);
    /* Its first season comes from the first cycles, so a trial on those alone is no test. */
    weights[BC_STL_SMOOTHERS + BC_BLEND_HOLT_WINTERS - 1] *= history->count >= 3 * period;
    weights[BC_STL_SMOOTHERS + BC_BLEND_LONGER_EWMA - 1] *= cycles->lengths[1] > 0;
    *self = (bc_blend){.ratio = 1};
    basecast__blend_lay_out(cycles, self->offsets);
    BC_TRY(fit_members(self, cycles, &errors, weights, rows, optimisms, work));
    const double observed = bc_moments_of(work->host, errors.actuals, trial.size).count;
    for (int c = 0; c < CANDIDATES; c++) {
        losses[c] = optimisms[c] > 0 ? optimisms[c] * trial_loss(&errors, rows + c * trial.size,
                                                                 observed, work->host)
                                     : NAN;
    }
    weigh_candidates(weights, losses, trial.origins);

    double *blended = rows + CANDIDATES * trial.size;
    errors.forecasts = blended;
    errors.optimism = 0;
    for (int c = 0; c < CANDIDATES; c++) {
        const double weight = weights[c];
        for (int64_t i = 0, size = weight > 0 ? trial.size : 0; i < size; i++) {
            blended[i] += weight * rows[c * size + i];
        }
        self->weights[member_of(c)] += weights[c];
        errors.optimism += weights[c] * optimisms[c];
    }
    for (int64_t i = 0, size = series->has_negative ? 0 : trial.size; i < size; i++) {
        blended[i] = blended[i] < 0 ? 0 : blended[i];
    }
    bc_stl *stl = bc_blend_member(self, BC_BLEND_STL);
    for (int f = 0; f < BC_STL_SMOOTHERS && self->weights[BC_BLEND_STL] > 0; f++) {
        stl->smoothers[f].share = weights[f] / self->weights[BC_BLEND_STL];
    }
    return basecast__errors_fit(&self->errors, self->factors, &errors, odd, work);
}
