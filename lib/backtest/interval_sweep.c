#include "backtest/interval_sweep.h"

#include "compose/compose.h"
#include "compose/past_errors.h"

/* A sink that puts a sweep's blocks together into one. */
typedef struct gathered_sweep {
    bc_sink sink;
    int64_t first_origin;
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

static bc_forecast_block forecasts_from(const gathered_sweep *all, int64_t origin, int64_t period) {
    const int64_t offset = origin - all->first_origin;
    return (bc_forecast_block){all->levels + offset, all->has_slope ? all->slopes + offset : NULL,
                               period};
}

/* The first value whose error the first origin's bands read. */
static int64_t first_scored_value(const bc_walk *walk) {
    return (walk->plan.first_origin / BC_VALUES_PER_BLOCK + 1 - BC_ERROR_BLOCKS) *
           BC_VALUES_PER_BLOCK;
}

int basecast__can_sweep_intervals(const bc_walk *walk, const bc_method *method) {
    return method->family == &basecast__past_errors && method->inner->family->sweep != NULL &&
           method->horizon <= BC_MAX_FOLLOWED_STEPS && walk->series.scan.missing == 0 &&
           walk->series.scan.largest < BC_HUGE && walk->plan.first_origin >= BC_ERRORS_KEPT &&
           first_scored_value(walk) - method->horizon >= method->min_history;
}

basecast_status basecast__sweep_intervals(bc_scorer *scorer, int64_t method) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    const bc_method *outer = &walk->methods[method], *inner = outer->inner;
    const double *values = walk->series.values;
    bc_work *work = scorer->work;
    const int64_t start = first_scored_value(walk) - outer->horizon + 1;
    const bc_span span = {.values = values,
                          .length = walk->series.length,
                          .first_origin = start,
                          .origin_count =
                              bc_origin_at(&walk->series, plan, plan->origin_count - 1) + 1 - start,
                          .reach = outer->horizon};
    gathered_sweep all = {{gather_block}, start, bc_min(inner->period, outer->horizon) - 1,
                          NULL,           NULL,  0};
    all.levels = BC_TAKE(work->arena, double, span.origin_count + all.ahead);
    all.slopes = BC_TAKE(work->arena, double, span.origin_count);
    bc_past_errors *errors = bc_arena_take(work->arena, outer->size - inner->size, 1);
    if (all.levels == NULL || all.slopes == NULL || errors == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    BC_TRY(inner->family->sweep(inner, 1, &span, &all.sink, work));

    basecast__past_errors_start(outer, errors, values, first_scored_value(walk), work->host);
    for (int64_t first = 0, count = 0; first < plan->origin_count; first += count) {
        const int64_t origin = bc_origin_at(&walk->series, plan, first);
        while (errors->seen + BC_VALUES_PER_BLOCK <= origin) {
            const bc_forecast_block forecasts = forecasts_from(&all, errors->seen, inner->period);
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
        const bc_forecast_block forecasts = forecasts_from(&all, start, inner->period);
        const double *points =
            basecast__write_forecasts(&forecasts, walk, start, first, count, scorer->forecasts);
        if (points != scorer->forecasts) {
            memcpy(scorer->forecasts, points, (size_t)count * sizeof *points);
        }
        basecast__past_error_bands(
            outer, errors, plan->gap, plan->horizon, count, scorer->forecasts, &walk->probabilities,
            scorer->forecasts + scorer->grid_size, scorer->grid_size, work->host);
        basecast__scorer_take_grid(scorer, method, first, count);
        BC_TRY(bc_scorer_progress(scorer, count, count * plan->horizon));
    }
    return BASECAST_OK;
}
