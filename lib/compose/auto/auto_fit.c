/* The steps of auto's fit: drop the zeros before a launch, find the cycles, set aside closed
 * phases and outages, and fit the model that suits what is left. */
#include "compose/auto/auto.h"
#include "compose/auto/blend.h"
#include "compose/auto/clean.h"
#include "compose/auto/demand.h"
#include "compose/auto/zeros.h"
#include "stats/period.h"
#include "stats/scale.h"
#include "stats/scan.h"
#include "stats/signs.h"

/* A warm refit keeps the cycles that were found until the history has grown by 1 / this. */
enum { GROWTH_BETWEEN_SEARCHES = 24 };

/* The part of the history that a fit works on, as a scaled copy. Its ends are observed. */
typedef struct fit_window {
    double *values;
    int64_t count;
    int64_t end;     /* in the history */
    double *is_open; /* for each phase, counted from `values` */
    int is_sparse;
    int is_changed; /* other than by the scale */
    const double *history;
    bc_cycle_search search;
} fit_window;

static void drop_first(fit_window *window, int64_t count) {
    window->values += count;
    window->count -= count;
}

/* Whether a cycle is within 3% of the usual one or, if the history shows that one twice, of its
 * double, half, third or quarter. */
static int echoes(int64_t found, int64_t usual, int64_t count) {
    static const double ratios[] = {1, 2, 1.0 / 2, 1.0 / 3, 1.0 / 4};
    int is_echo = 0;
    for (int i = 0; i < (count >= 2 * usual ? 5 : 1); i++) {
        is_echo |= fabs((double)found - ratios[i] * (double)usual) < 0.03 * (double)found;
    }
    return is_echo;
}

/* Sparse demand says too little about a second cycle. Returns 0 for lack of memory. */
static int search_cycles(const fit_window *window, int64_t period, int has_many_zeros,
                         bc_cycle_search *search, bc_work *work) {
    int64_t found = 0, other = 0;
    if (period == 1 &&
        !basecast__find_cycle(window->values, window->count, 1, &found, work->arena, work->host)) {
        return 0;
    }
    period = bc_max(found, period);
    if (period > 1 && !has_many_zeros &&
        !basecast__find_cycle(window->values, window->count, period, &other, work->arena,
                              work->host)) {
        return 0;
    }
    *search = (bc_cycle_search){window->end, (int32_t)found, (int32_t)other};
    return 1;
}

/* The period, its usual longer cycle, and one that the search found beside them. */
static bc_periods cycles_of(const fit_window *window, int64_t period) {
    period = bc_max(period, window->search.period);
    int64_t found = window->search.other;
    int64_t usual = basecast__longer_period(period);
    found = echoes(found, usual, window->count) ? 0 : found;
    usual = usual < window->count ? usual : 0;
    const int has_both = found > 0 && usual > 0;
    return (bc_periods){{period < window->count ? period : 1,
                         has_both ? bc_min(found, usual) : found + usual,
                         has_both ? bc_max(found, usual) : 0}};
}

/* Demand has no negative values but for rare returns. */
static int is_demand(bc_signs signs) {
    return signs.negative <= 2 + signs.positive / 3 &&
           9 * signs.negative <= signs.zero + signs.positive;
}

static basecast_status open_window(const bc_method *method, const double *history, int64_t length,
                                   bc_cycle_search earlier, fit_window *window,
                                   bc_auto_series *series, bc_work *work) {
    const bc_periods given = {{method->period, basecast__longer_period(method->period)}};
    int64_t from = 0, to = 0;
    basecast__observed_span(
        history, length,
        bc_max(BC_SEARCHED_POINTS, basecast__blend_memory(&given, method->horizon)), &from, &to);
    from += basecast__launch(history + from, to - from);
    const int64_t count = to - from;
    const bc_scan scan = bc_scan_values(work->host, history + from, count);
    const bc_signs signs = bc_count_signs(work->host, history + from, count);
    *series = (bc_auto_series){.range.scale = bc_scale_for(scan.largest),
                               .has_negative = signs.negative > 0};
    *window = (fit_window){
        .values = basecast__scaled_copy(history + from, count, series->range.scale, work->arena),
        .count = count,
        .end = to,
        .history = history,
        .search = earlier};
    const int is_recent = GROWTH_BETWEEN_SEARCHES * (to - earlier.length) < earlier.length;
    if (window->values == NULL ||
        (!is_recent && !search_cycles(window, method->period, 2 * signs.zero > count - scan.missing,
                                      &window->search, work))) {
        return BC_NO_MEMORY(work->error);
    }
    series->cycles = cycles_of(window, method->period);
    drop_first(window,
               basecast__latest_observed(window->values, count,
                                         basecast__blend_memory(&series->cycles, method->horizon)));
    window->is_open = BC_TAKE(work->arena, double, 2 * bc_longest_cycle(&series->cycles));
    if (window->is_open == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t phase = 0; phase < series->cycles.lengths[0]; phase++) {
        window->is_open[phase] = 1;
    }
    if (signs.zero > 0) {
        window->is_sparse = basecast__explain_zeros(window->values, window->count, &series->cycles,
                                                    window->is_open) &&
                            is_demand(signs);
        window->is_changed = !window->is_sparse &&
                             bc_scan_values(work->host, window->values, window->count).missing > 0;
    }
    return BASECAST_OK;
}

static basecast_status fit_demand(const bc_method *method, bc_auto *self, const fit_window *window,
                                  bc_auto_series *series, bc_work *work) {
    const int64_t period = series->cycles.lengths[0];
    if (!basecast__auto_make_room(method, self, bc_demand_size(period), work->host)) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t t = 0; series->has_negative && t < window->count; t++) {
        window->values[t] = window->values[t] < 0 ? 0 : window->values[t];
    }
    bc_demand *demand = bc_auto_model(self);
    basecast__demand_fit(demand, series, window->values, window->count, window->is_open,
                         window->is_open + period);
    series->range = (bc_value_range){series->range.scale, 0, demand->largest, window->count, 0};
    series->phase = window->count % period;
    self->kind = BC_AUTO_DEMAND;
    return BASECAST_OK;
}

/* Fits the blend to the first `*count` values of the window, less any holes at their ends, and
 * shortens `*count` to match. `*odd` is as for basecast__errors_fit(). */
static basecast_status fit_blend_to(const bc_method *method, bc_blend *blend,
                                    const fit_window *window, bc_auto_series *series,
                                    int64_t *count, int64_t *odd, bc_work *work) {
    const int64_t period = series->cycles.lengths[0];
    int64_t from = 0;
    basecast__observed_span(window->values, *count, *count, &from, count);
    const bc_arena_mark mark = bc_arena_here(work->arena);
    bc_history history;
    BC_TRY(basecast__history_make(window->values + from, *count - from, period, &history, work));
    if (!window->is_changed) {
        history.source = window->history + window->end - window->count + from;
        history.scale = series->range.scale;
    }
    BC_TRY(basecast__blend_fit(blend, series, &history, method, odd, work));
    bc_arena_rewind(work->arena, mark);
    *odd += from;
    for (int64_t phase = 0; phase < period; phase++) {
        blend->factors[phase] *= window->is_open[bc_phase_after(phase, from, period)];
        blend->factors[period + phase] = 0;
    }
    series->range =
        (bc_value_range){series->range.scale, history.low, history.high, history.count, 0};
    series->phase = history.count % period;
    return BASECAST_OK;
}

/* If one of the last values is odd, the fit stops before it. They then arrive as in a stream, where
 * they are doubted or found to be a shift. */
static basecast_status fit_blend(const bc_method *method, bc_auto *self, fit_window *window,
                                 bc_auto_series *series, bc_work *work) {
    int64_t offsets[BC_BLEND_MEMBERS];
    if (!basecast__auto_make_room(method, self, basecast__blend_lay_out(&series->cycles, offsets),
                                  work->host)) {
        return BC_NO_MEMORY(work->error);
    }
    bc_blend *blend = bc_auto_model(self);
    window->is_changed |=
        basecast__draw_in_spikes(window->values, window->count, &series->cycles, work->host);
    int64_t count = window->count, odd = 0;
    BC_TRY(fit_blend_to(method, blend, window, series, &count, &odd, work));
    if (odd < count) {
        count = odd;
        BC_TRY(fit_blend_to(method, blend, window, series, &count, &odd, work));
    }
    window->end -= window->count - count;
    basecast__blend_look_ahead(blend, series);
    self->kind = BC_AUTO_BLEND;
    return BASECAST_OK;
}

basecast_status basecast__auto_fit(const bc_method *method, bc_auto *self, const double *history,
                                   int64_t length, int resumed, int64_t *taken, bc_work *work) {
    BC_TRY(basecast__need_observed(method, history, length, work));
    fit_window window;
    bc_auto_series series;
    const bc_cycle_search earlier = resumed == BC_WARM ? self->search : (bc_cycle_search){0};
    BC_TRY(open_window(method, history, length, earlier, &window, &series, work));
    BC_TRY(window.is_sparse ? fit_demand(method, self, &window, &series, work)
                            : fit_blend(method, self, &window, &series, work));
    self->series = series;
    self->search = window.search;
    *taken = window.end;
    return BASECAST_OK;
}
