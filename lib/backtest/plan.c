#include "backtest/plan.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "compose/compose.h"
#include "methods/regression/linear.h"

#include <inttypes.h>

enum { MAX_DEFAULT_FITS = 32, MAX_DEFAULT_PICK_FITS = 3 };

/* Estimates go stale as the history grows. On real series, a fit at every growth of 1/64 keeps the
 * mean score within 0.5% of a fit at every origin, and from some hundreds of points on, fewer do.
 * Past LONG_HISTORY the spacing stops growing, as the smoothers look no further back. */
enum { GROWTH_BETWEEN_FITS = 64, SETTLED_HISTORY = 320, LONG_HISTORY = 16384 };

static int64_t usual_test(const basecast_options *options, int64_t length) {
    const int64_t fifth = bc_round_up(bc_ceil_div(length, 5), options->period);
    return bc_max(bc_min(fifth, length / 2), options->gap + options->horizon);
}

/* The forecasts of `overlap` neighbouring origins share their targets. A verdict needs 5 origins
 * and twice the overlap, and has its usual power from five times the overlap. The test may take
 * half of the series to reach that. To reach the bare minimum, it leaves only a third or a season.
 */
int64_t basecast__test_for_verdict(const basecast_options *options, int64_t length) {
    const int64_t reach = options->gap + options->horizon;
    const int64_t overlap = bc_ceil_div(reach, options->step);
    const int64_t needed = reach + (bc_max(5, 2 * overlap) - 1) * options->step;
    const int64_t wanted = reach + (5 * overlap - 1) * options->step;
    const int64_t most = length - bc_max(bc_ceil_div(length, 3), options->period + 1);
    const int64_t test = bc_max(needed, bc_min(bc_min(wanted, length / 2), most));
    return bc_max(usual_test(options, length), needed <= most ? test : 0);
}

static int64_t usual_refit(const basecast_options *options, int64_t first_origin, int64_t count,
                           int64_t step) {
    const int64_t longest = options->window > 0 ? options->window : LONG_HISTORY;
    const int64_t history = bc_min(bc_min(first_origin, longest), LONG_HISTORY);
    const int64_t points =
        history / GROWTH_BETWEEN_FITS + history * history / SETTLED_HISTORY / SETTLED_HISTORY;
    const int64_t origins = 1 + (step == 1 ? points : points / step);
    return bc_min(bc_max(origins, bc_ceil_div(count, MAX_DEFAULT_FITS)), count);
}

/* holt_winters, stl and auto choose from coarse grids and from their latest errors, which go stale
 * twice as fast. linear learns between fits, so it takes every fourth of their fits, which auto
 * then shares. */
int64_t basecast__refit_of(const bc_method *method, const basecast_plan *plan, int is_default) {
    while (method->family == &basecast__past_errors ||
           method->family == &basecast__training_window) {
        method = method->inner;
    }
    if (!is_default || (method->family->filter == NULL && method->family != &basecast__auto)) {
        return plan->refit;
    }
    const int64_t half =
        bc_max(bc_ceil_div(plan->refit, 2), bc_ceil_div(plan->origin_count, MAX_DEFAULT_FITS));
    return method->family == &basecast__linear && plan->refit > 1 ? 4 * half : half;
}

static basecast_plan plan_from(const basecast_options *options, int64_t test, int64_t first_origin,
                               int64_t count, int64_t step) {
    const int64_t refit =
        options->refit > 0 ? options->refit : usual_refit(options, first_origin, count, step);
    return (basecast_plan){.size = sizeof(basecast_plan),
                           .test = test,
                           .first_origin = first_origin,
                           .origin_count = count,
                           .step = step,
                           .gap = options->gap,
                           .horizon = options->horizon,
                           .refit = refit,
                           .fit_count = refit == 1 ? count : bc_ceil_div(count, refit)};
}

basecast_status basecast__plan_make(const basecast_options *options, int64_t length, int64_t test,
                                    basecast_plan *plan, basecast_error *error) {
    const int64_t reach = options->gap + options->horizon;
    if (test == 0) {
        test = usual_test(options, length);
    }
    if (test >= length) {
        return BC_FAIL(error, BASECAST_TOO_SHORT,
                       "the series has %" PRId64 " point%s, so a test of %" PRId64
                       " leaves none to learn from",
                       length, length == 1 ? "" : "s", test);
    }
    if (test < reach) {
        return BC_FAIL(error, BASECAST_TOO_SHORT,
                       "the series' test is %" PRId64
                       ", which is less than gap + horizon, %" PRId64,
                       test, reach);
    }
    const int64_t count = (options->step == 1 ? test - reach : (test - reach) / options->step) + 1;
    *plan = plan_from(options, test, length - reach - (count - 1) * options->step, count,
                      options->step);
    return BASECAST_OK;
}

basecast_status basecast__plan_of_list(const basecast_options *options, int64_t length,
                                       const int64_t *origins, int64_t count, basecast_plan *plan,
                                       basecast_error *error) {
    if (count == 0) {
        return BC_FAIL(error, BASECAST_EMPTY, "the backtest has no forecast for the series");
    }
    const int64_t step =
        count == 1 ? 1 : (origins[count - 1] - origins[0] + (count - 1) / 2) / (count - 1);
    *plan = plan_from(options, length - origins[0], origins[0], count, step);
    return BASECAST_OK;
}

/* The pick only ranks the methods, and its scores are not shown, so it can do with fewer fits.
 * On the real series of the benchmark, its test score is as good with 3 as with one at every
 * origin. */
basecast_status basecast__plan_of_pick(const basecast_options *options, const basecast_plan *outer,
                                       int64_t length, basecast_plan *plan) {
    const int64_t test = bc_max(bc_min(outer->test, length / 2), outer->gap + outer->horizon);
    basecast_options own = *options;
    own.step = outer->step;
    BC_TRY(basecast__plan_make(&own, length, test, plan, NULL));
    if (options->refit == 0) {
        plan->refit = bc_max(plan->refit, bc_ceil_div(plan->origin_count, MAX_DEFAULT_PICK_FITS));
        plan->fit_count = bc_ceil_div(plan->origin_count, plan->refit);
    }
    return BASECAST_OK;
}

basecast_plan basecast__plan_of_forecast(const basecast_options *options, int64_t length) {
    return (basecast_plan){.size = sizeof(basecast_plan),
                           .first_origin = length,
                           .origin_count = 1,
                           .step = 1,
                           .gap = options->gap,
                           .horizon = options->horizon,
                           .refit = 1,
                           .fit_count = 1};
}
