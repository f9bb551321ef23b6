#include "backtest/stepwise.h"

#include "backtest/interval_sweep.h"
#include "backtest/plan.h"
#include "backtest/stand_in.h"
#include "base/error.h"
#include "compose/compose.h"

/* Rough costs in nanoseconds, which set how often progress is reported. */
enum { EFFORT_OF_A_CELL = 20, EFFORT_OF_FITTING_A_POINT = 200 };

static void lack_quantiles(const bc_scorer *scorer) {
    const int64_t cells = scorer->sums->walk->probabilities.count * scorer->grid_size;
    for (int64_t i = 0; i < cells; i++) {
        scorer->forecasts[scorer->grid_size + i] = bc_undefined(BASECAST_UNSUPPORTED);
    }
}

static basecast_status predict_origin(const bc_scorer *scorer, const bc_method *method, void *state,
                                      double *points) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    if (walk->probabilities.count == 0 || !(method->traits & BC_QUANTILES)) {
        return method->family->predict(method, state, plan->gap, plan->horizon, points,
                                       scorer->work);
    }
    return basecast__method_quantiles(method, state, plan->gap, plan->horizon, points,
                                      &walk->probabilities, points + scorer->grid_size,
                                      scorer->grid_size, scorer->work);
}

/* Forecasts from one origin of a walk that `starts_late`. At the last origin the method must
 * forecast by itself. */
static __attribute__((cold, noinline)) basecast_status
predict_or_stand_in(const bc_scorer *scorer, bc_walker *walker, bc_stand_in_walker *naive,
                    int64_t i, double *cells) {
    const bc_walk *walk = scorer->sums->walk;
    const int64_t origin = bc_origin_at(&walk->series, &walk->plan, i);
    basecast_status status = bc_walk_if_able(walker, origin, scorer->work);
    if (status == BASECAST_OK) {
        status = predict_origin(scorer, walker->method, walker->state, cells);
    }
    if (i + 1 == walk->plan.origin_count ||
        (status != BASECAST_OK && status != BASECAST_TOO_SHORT)) {
        return status;
    }
    for (int64_t row = 0; status != BASECAST_OK && row <= walk->probabilities.count; row++) {
        bc_repeat_forecast(NAN, walk->plan.horizon, cells + row * scorer->grid_size);
    }
    return basecast__fill_blanks(naive, scorer, origin, cells);
}

static basecast_status walk_state(bc_scorer *scorer, int64_t index, void *state) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    const bc_method *method = &walk->methods[index];
    const double *values = walk->series.values;
    bc_work *work = scorer->work;
    const int64_t effort = method->traits & BC_CHALLENGER
                               ? BC_EFFORT_BETWEEN_CHECKS / 16
                               : EFFORT_OF_A_CELL * (plan->horizon + plan->step);
    bc_walker walker = {.method = method,
                        .state = state,
                        .values = values,
                        .refit = basecast__refit_of(method, plan, walk->has_default_refit),
                        .is_warm = walk->has_default_refit};
    bc_stand_in_walker naive =
        walk->starts_late ? bc_stand_in_for(walk, BC_NAIVE_STAND_IN) : (bc_stand_in_walker){0};
    int64_t filled = 0;
    for (int64_t i = 0; i < plan->origin_count; i++) {
        const int64_t origin = bc_origin_at(&walk->series, plan, i);
        double *cells = scorer->forecasts + filled * plan->horizon;
        if (walk->starts_late) {
            BC_TRY(predict_or_stand_in(scorer, &walker, &naive, i, cells));
        } else {
            BC_TRY(bc_walk_to(&walker, origin, work));
            BC_TRY(predict_origin(scorer, method, state, cells));
        }
        if (walker.since_fit == 1) {
            BC_TRY(bc_scorer_progress(scorer, 0, EFFORT_OF_FITTING_A_POINT * origin));
        }
        if (++filled == scorer->grid_origins || i + 1 == plan->origin_count) {
            basecast__scorer_take_grid(scorer, index, i + 1 - filled, filled);
            filled = 0;
        }
        BC_TRY(bc_scorer_progress(scorer, 1, effort));
    }
    if (walk->early_origins != NULL) {
        *walk->early_origins = naive.used_origins;
    }
    if (method == walk->doubter) {
        bc_method_describe(method, state, basecast__note_doubt, walk->doubt);
    }
    return BASECAST_OK;
}

basecast_status basecast__walk_stepwise(bc_scorer *scorer, int64_t method) {
    const bc_method *walked = &scorer->sums->walk->methods[method];
    bc_work *work = scorer->work;
    if (!(walked->traits & BC_QUANTILES)) {
        lack_quantiles(scorer);
    }
    if (!scorer->sums->walk->starts_late &&
        basecast__can_sweep_intervals(scorer->sums->walk, walked)) {
        return basecast__sweep_intervals(scorer, method);
    }
    void *state = basecast__arena_take(work->arena, walked->size, 1);
    if (state == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    BC_TRY(basecast__method_open(walked, state, work));
    const basecast_status status = walk_state(scorer, method, state);
    bc_method_close(walked, state, work->host);
    return status;
}
