#include "backtest/interval_sweep.h"

#include "base/error.h"
#include "compose/compose.h"
#include "compose/past_errors.h"
#include "stats/sum.h"

/* A sink that puts a sweep's blocks together into one. */
typedef struct gathered_sweep {
    bc_sink sink;
    int64_t first_origin, period;
    int64_t ahead; /* levels past a block's last origin */
    double *levels, *slopes;
    int has_slope;
} gathered_sweep;

static basecast_status gather_block(bc_sink *sink, const bc_method *methods,
                                    const bc_forecast_block *blocks, int64_t count, int64_t origin,
                                    int64_t origin_count) {
    (void)methods, (void)count;
    gathered_sweep *all = (gathered_sweep *)sink;
    memcpy(all->levels + origin - all->first_origin, blocks->level,
           (size_t)(origin_count + all->ahead) * sizeof(double));
    all->has_slope = blocks->slope != NULL;
    if (all->has_slope) {
        memcpy(all->slopes + origin - all->first_origin, blocks->slope,
               (size_t)origin_count * sizeof(double));
    }
    return BASECAST_OK;
}

static bc_forecast_block forecasts_from(const gathered_sweep *all, int64_t origin) {
    const int64_t offset = origin - all->first_origin;
    return (bc_forecast_block){all->levels + offset, all->has_slope ? all->slopes + offset : NULL,
                               all->period};
}

/* The first value whose error the first origin's bands read. */
static int64_t first_scored_value(const bc_walk *walk) {
    return (walk->plan.first_origin / BC_VALUES_PER_BLOCK + 1 - BC_ERROR_BLOCKS) *
           BC_VALUES_PER_BLOCK;
}

int basecast__can_sweep_intervals(const bc_walk *walk, const bc_method *method) {
    if (walk->series.scan.missing > 0 || walk->series.scan.largest >= BC_HUGE) {
        return 0;
    }
    if (method->family != &basecast__past_errors) {
        return (method->traits & BC_RANDOM_WALK) && method->family->sweep != NULL &&
               walk->probabilities.count > 0;
    }
    return method->inner->family->sweep != NULL && method->horizon <= BC_MAX_FOLLOWED_STEPS &&
           walk->plan.first_origin >= BC_ERRORS_KEPT &&
           first_scored_value(walk) - method->horizon >= method->min_history;
}

/* Sweeps from the origin `start` to the walk's last. */
static basecast_status gather_sweep(const bc_walk *walk, const bc_method *method, int64_t start,
                                    int64_t reach, gathered_sweep *all, bc_work *work) {
    const basecast_plan *plan = &walk->plan;
    const bc_span span = {.values = walk->series.values,
                          .length = walk->series.length,
                          .first_origin = start,
                          .origin_count =
                              bc_origin_at(&walk->series, plan, plan->origin_count - 1) + 1 - start,
                          .reach = reach};
    *all = (gathered_sweep){.sink = {gather_block},
                            .first_origin = start,
                            .period = method->period,
                            .ahead = bc_min(method->period, reach) - 1};
    all->levels = BC_TAKE(work->arena, double, span.origin_count + all->ahead);
    all->slopes = BC_TAKE(work->arena, double, span.origin_count);
    if (all->levels == NULL || all->slopes == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    return method->family->sweep(method, 1, &span, &all->sink, work);
}

/* Fills the scorer's grid of points, for `count` of the plan's origins. */
static void write_swept_points(const bc_scorer *scorer, const gathered_sweep *all, int64_t first,
                               int64_t count) {
    const bc_forecast_block forecasts = forecasts_from(all, all->first_origin);
    const double *points =
        basecast__write_forecasts(scorer, &forecasts, all->first_origin, first, count);
    if (points != scorer->forecasts) {
        memcpy(scorer->forecasts, points, (size_t)count * sizeof *points);
    }
}

static basecast_status sweep_random_walk(bc_scorer *scorer, int64_t index) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    const bc_method *method = &walk->methods[index];
    bc_work *work = scorer->work;
    gathered_sweep all;
    BC_TRY(gather_sweep(walk, method, plan->first_origin, plan->gap + plan->horizon, &all, work));
    double *growth = BC_TAKE(work->arena, double, plan->horizon);
    if (growth == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t s = 0; s < plan->horizon; s++) {
        const int64_t cycles = (plan->gap + s) / method->period + 1;
        growth[s] = sqrt((double)cycles);
    }
    const double *values = walk->series.values;
    bc_squares squares = {0};
    int64_t seen = method->period;
    double *rows = scorer->forecasts + scorer->grid_size;
    for (int64_t first = 0; first < plan->origin_count; first += scorer->grid_origins) {
        const int64_t count = bc_min(scorer->grid_origins, plan->origin_count - first);
        double *restrict deviations = rows + (walk->probabilities.count - 1) * scorer->grid_size;
        for (int64_t i = first; i < first + count; i++, deviations += plan->horizon) {
            const int64_t origin = bc_origin_at(&walk->series, plan, i);
            for (; seen < origin; seen++) {
                bc_squares_add(&squares, values[seen] - values[seen - method->period]);
            }
            const double deviation =
                seen == method->period ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                                       : bc_squares_root(&squares, (double)(seen - method->period));
            for (int64_t s = 0; s < plan->horizon; s++) {
                deviations[s] = deviation * growth[s];
            }
        }
        write_swept_points(scorer, &all, first, count);
        basecast__formula_bands(scorer->forecasts, count * plan->horizon, 0, &walk->probabilities,
                                rows, scorer->grid_size, work->host);
        basecast__scorer_take_grid(scorer, index, first, count);
        BC_TRY(bc_scorer_progress(scorer, count, count * plan->horizon));
    }
    return BASECAST_OK;
}

basecast_status basecast__sweep_intervals(bc_scorer *scorer, int64_t method) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    const bc_method *outer = &walk->methods[method], *inner = outer->inner;
    if (outer->family != &basecast__past_errors) {
        return sweep_random_walk(scorer, method);
    }
    const double *values = walk->series.values;
    bc_work *work = scorer->work;
    gathered_sweep all;
    BC_TRY(gather_sweep(walk, inner, first_scored_value(walk) - outer->horizon + 1, outer->horizon,
                        &all, work));
    bc_past_errors *errors = basecast__arena_take(work->arena, outer->size - inner->size, 1);
    if (errors == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    basecast__past_errors_start(outer, errors, values, first_scored_value(walk), work->host);
    for (int64_t first = 0, count = 0; first < plan->origin_count; first += count) {
        const int64_t origin = bc_origin_at(&walk->series, plan, first);
        while (errors->seen + BC_VALUES_PER_BLOCK <= origin) {
            const bc_forecast_block forecasts = forecasts_from(&all, errors->seen);
            basecast__past_errors_take_block(outer, errors, values + errors->seen, &forecasts,
                                             work->host);
        }
        /* The bands stand until the block ends, or a negative value lifts their floor. */
        int64_t end = errors->seen;
        for (; end < origin; end++) {
            errors->has_negative |= values[end] < 0;
        }
        while (end < bc_min(errors->seen + BC_VALUES_PER_BLOCK - 1, walk->series.length) &&
               (errors->has_negative || values[end] >= 0)) {
            end++;
        }
        count = 1;
        while (count < bc_min(scorer->grid_origins, plan->origin_count - first) &&
               bc_origin_at(&walk->series, plan, first + count) <= end) {
            count++;
        }
        write_swept_points(scorer, &all, first, count);
        basecast__past_error_bands(
            outer, errors, plan->gap, plan->horizon, count, scorer->forecasts, &walk->probabilities,
            scorer->forecasts + scorer->grid_size, scorer->grid_size, work->host);
        basecast__scorer_take_grid(scorer, method, first, count);
        BC_TRY(bc_scorer_progress(scorer, count, count * plan->horizon));
    }
    return BASECAST_OK;
}
