#include "backtest/scorer.h"

#include "backtest/grid_rows.h"
#include "base/error.h"

enum { GRID_CELLS = 2048, MIN_GRID_ORIGINS = 16, MIN_BLOCK_ORIGINS = 4 };

/* Some origins' numbers. The quantiles for probability q start at quantiles[q * stride]. */
typedef struct cell_grid {
    const double *actual;
    const double *previous;
    const double *forecasts;
    const double *quantiles;
    int64_t stride;
} cell_grid;

static void score_cells(const bc_scorer *scorer, int64_t layer, int64_t method,
                        const cell_grid *cells, int64_t count, unsigned terms) {
    const bc_score_sums *sums = scorer->sums;
    const bc_walk *walk = sums->walk;
    const int64_t index = bc_score_sums_index(sums, scorer->part, layer, method);
    const bc_targets targets = {.actual = cells->actual,
                                .other = cells->previous,
                                .constant = sums->shift,
                                .count = count,
                                .horizon = 1,
                                .has_holes = bc_may_lack_actuals(&walk->series)};
    bc_totals_add(scorer->work->host, &targets, &(bc_forecast_block){cells->forecasts, NULL, 1}, 1,
                  terms, &sums->totals[index]);
    if (sums->has_losses) {
        const bc_quantile_rows rows = {cells->actual, count, walk->probabilities.values,
                                       cells->quantiles, cells->stride};
        basecast__add_quantile_losses(scorer->work->host, walk->metrics, walk->metric_count, &rows,
                                      &sums->losses[index * walk->metric_count]);
    }
}

static const double *pick_step(const double *cells, int64_t count, int64_t horizon, double *to) {
    for (int64_t i = 0; i < count; i++) {
        to[i] = cells[i * horizon];
    }
    return to;
}

static void score_grid(const bc_scorer *scorer, int64_t method, const cell_grid *cells,
                       int64_t count, unsigned terms) {
    const bc_score_sums *sums = scorer->sums;
    const int64_t horizon = sums->walk->plan.horizon;
    score_cells(scorer, 0, method, cells, count * horizon, terms);
    for (int64_t s = 0; s < sums->layers - 1; s++) {
        double *to = scorer->column;
        const cell_grid step = {
            pick_step(cells->actual + s, count, horizon, to),
            cells->previous == NULL ? NULL
                                    : pick_step(cells->previous + s, count, horizon, to + count),
            pick_step(cells->forecasts + s, count, horizon, to + 2 * count), to + 3 * count, count};
        for (int64_t q = 0; q < sums->walk->probabilities.count; q++) {
            pick_step(cells->quantiles + q * cells->stride + s, count, horizon,
                      to + (3 + q) * count);
        }
        score_cells(scorer, s + 1, method, &step, count, terms);
    }
}

/* Copies numbers, giving each that is not finite its reason. */
static void keep_numbers(double *to, const double *from, int64_t count, basecast_status if_none) {
    for (int64_t i = 0; i < count; i++) {
        to[i] = bc_with_reason(from[i], if_none);
    }
}

static void subtract(double *to, const cell_grid *cells, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gathered whenever errors are kept
        to[i] = cells->actual[i] - cells->forecasts[i];
    }
}

static void write_pinball(const bc_walk *walk, const cell_grid *cells, int64_t count,
                          double *restrict losses) {
    const bc_metric *metric = walk->loss_metric;
    const double share = 1 / (double)metric->row_count;
    memset(losses, 0, (size_t)count * sizeof *losses);
    for (int64_t q = metric->first_row; q < metric->first_row + metric->row_count; q++) {
        const double p = walk->probabilities.values[q];
        const double *quantiles = cells->quantiles + q * cells->stride;
        for (int64_t i = 0; i < count; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gathered whenever losses are
            const double error = cells->actual[i] - quantiles[i];
            losses[i] += share * ((p - 0.5) * error + 0.5 * fabs(error));
        }
    }
}

static void keep_grid(const bc_score_sums *sums, int64_t method, const cell_grid *cells,
                      int64_t first, int64_t count) {
    const bc_walk *walk = sums->walk;
    const int64_t at = first * walk->plan.horizon;
    const int64_t size = count * walk->plan.horizon;
    const basecast_status if_none = bc_no_forecast(walk, &walk->methods[method]);
    if (walk->forecasts.at != NULL) {
        keep_numbers(walk->forecasts.at + method * walk->forecasts.stride + at, cells->forecasts,
                     size, if_none);
    }
    for (int64_t q = 0; walk->quantiles.at != NULL && q < walk->kept_quantiles; q++) {
        const bc_column *kept = &walk->quantiles;
        keep_numbers(kept->at + method * kept->stride + q * kept->outer_stride + at,
                     cells->quantiles + q * cells->stride, size, if_none);
    }
    if (walk->errors.at != NULL) {
        double *errors = walk->errors.at + method * walk->errors.stride + at;
        subtract(errors, cells, size);
        /* Only a model or huge data can give an infinite error, which must become undefined. */
        for (int64_t i = 0; if_none != BASECAST_TOO_SHORT && i < size; i++) {
            errors[i] = bc_with_reason(errors[i], BASECAST_EMPTY);
        }
    }
    if (walk->losses.at != NULL) {
        write_pinball(walk, cells, size, walk->losses.at + method * walk->losses.stride + at);
    }
    if (sums->has_medians) {
        const int64_t each = walk->plan.origin_count * walk->plan.horizon;
        subtract(sums->errors + (method - sums->first) * each + at, cells, size);
    }
}

/* The values that lie `ahead` of some origins' first targets, and the steps after them. */
static const double *gather_actuals(const bc_walk *walk, int64_t first, int64_t count,
                                    int64_t ahead, double *to) {
    const basecast_plan *plan = &walk->plan;
    if (walk->series.origins != NULL) {
        for (int64_t i = 0; i < count; i++) {
            const double *from = walk->series.values + walk->series.origins[first + i];
            for (int64_t s = 0; s < plan->horizon; s++) {
                const double actual = bc_actual_at(&walk->series, plan, first + i, s);
                to[i * plan->horizon + s] = isnan(actual) ? actual : from[plan->gap + s + ahead];
            }
        }
        return to;
    }
    const double *from =
        walk->series.values + plan->first_origin + first * plan->step + plan->gap + ahead;
    if (ahead == 0 && (count == 1 || plan->step == plan->horizon)) {
        return from;
    }
    const int64_t horizon = plan->horizon, step = plan->step;
    for (int64_t i = 0; horizon == 1 && i < count; i++) {
        to[i] = from[i * step];
    }
    for (int64_t i = 0; horizon > 1 && i < count; i++) {
        memcpy(to + i * horizon, from + i * step, (size_t)horizon * sizeof *to);
    }
    return to;
}

static cell_grid start_grid(const bc_scorer *scorer, int64_t first, int64_t count) {
    const bc_score_sums *sums = scorer->sums;
    cell_grid cells = {.forecasts = scorer->forecasts,
                       .quantiles = scorer->forecasts + scorer->grid_size,
                       .stride = scorer->grid_size};
    if (sums->terms != 0 || sums->walk->errors.at != NULL || sums->walk->losses.at != NULL) {
        cells.actual = gather_actuals(sums->walk, first, count, 0, scorer->actual);
    }
    if (sums->terms & BC_TERMS_WITH_PREVIOUS) {
        cells.previous = gather_actuals(sums->walk, first, count, -1, scorer->previous);
        if (first == 0) {
            scorer->previous[0] = NAN; /* Theil's U stays within the test span */
        }
    }
    return cells;
}

static void take_cells(const bc_scorer *scorer, int64_t method, const cell_grid *cells,
                       int64_t first, int64_t count, unsigned terms) {
    if (terms != 0) {
        score_grid(scorer, method, cells, count, terms);
    }
    keep_grid(scorer->sums, method, cells, first, count);
}

void basecast__scorer_take_grid(bc_scorer *scorer, int64_t method, int64_t first, int64_t count) {
    const cell_grid cells = start_grid(scorer, first, count);
    take_cells(scorer, method, &cells, first, count, scorer->sums->terms);
}

const double *basecast__write_forecasts(const bc_scorer *scorer, const bc_forecast_block *forecasts,
                                        int64_t start, int64_t first, int64_t count) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    if (walk->series.origins == NULL && plan->step == 1 && plan->horizon == 1 &&
        forecasts->slope == NULL) {
        return forecasts->level + plan->first_origin + first - start +
               plan->gap % forecasts->period;
    }
    const int64_t at_once = walk->series.origins == NULL ? count : 1;
    for (int64_t i = 0; i < count; i += at_once) {
        BC_KERNELS(basecast__grid_rows, scorer->work->host->instruction_set)
            ->write(forecasts, plan, bc_origin_at(&walk->series, plan, first + i) - start, at_once,
                    scorer->forecasts + i * plan->horizon);
    }
    return scorer->forecasts;
}

static void score_steps(const bc_scorer *scorer, const bc_forecast_block *blocks, int64_t count,
                        bc_totals *totals) {
    const bc_score_sums *sums = scorer->sums;
    bc_targets targets = scorer->targets;
    targets.horizon = 1;
    for (int64_t layer = 1; layer < sums->layers; layer++, targets.actual++, targets.gap++) {
        bc_totals_add(scorer->work->host, &targets, blocks, count,
                      sums->terms & ~BC_TERMS_WITH_PREVIOUS, totals + layer * sums->count);
    }
}

/* How many of the plan's origins lie before this one. */
static int64_t origins_before(const bc_walk *walk, int64_t origin) {
    if (walk->series.origins == NULL) {
        return bc_ceil_div(origin - walk->plan.first_origin, walk->plan.step);
    }
    int64_t low = 0;
    for (int64_t high = walk->plan.origin_count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (walk->series.origins[middle] < origin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int64_t take_as_grids(const bc_scorer *scorer, int64_t method,
                             const bc_forecast_block *blocks, int64_t count, int64_t origin,
                             int64_t origin_count) {
    const bc_walk *walk = scorer->sums->walk;
    const unsigned terms =
        scorer->sums->terms & (scorer->scores_blocks ? BC_TERMS_WITH_PREVIOUS : ~0U);
    const int64_t start = origins_before(walk, origin);
    const int64_t end = origins_before(walk, origin + origin_count);
    for (int64_t first = start; first < end; first += scorer->grid_origins) {
        const int64_t some = bc_min(scorer->grid_origins, end - first);

        cell_grid cells = start_grid(scorer, first, some);
        for (int64_t r = 0; r < count; r++) {
            cells.forecasts = basecast__write_forecasts(scorer, &blocks[r], origin, first, some);
            take_cells(scorer, method + r, &cells, first, some, terms);
        }
    }
    return end - start;
}

/* The blocks of a brief walk need nothing but their usual terms. */
static basecast_status take_briefly(bc_sink *sink, const bc_method *methods,
                                    const bc_forecast_block *blocks, int64_t count, int64_t origin,
                                    int64_t origin_count) {
    bc_scorer *scorer = (bc_scorer *)sink;
    const bc_score_sums *sums = scorer->sums;
    bc_totals *totals = sums->totals + (methods - sums->walk->methods - sums->first);
    scorer->targets.actual = sums->walk->series.values + origin + scorer->targets.gap;
    scorer->targets.count = origin_count;
    for (const bc_forecast_block *end = blocks + count; blocks < end; blocks++) {
        scorer->add(&scorer->targets, blocks, totals++);
    }
    return BASECAST_OK;
}

static basecast_status take_forecast_blocks(bc_sink *sink, const bc_method *methods,
                                            const bc_forecast_block *blocks, int64_t count,
                                            int64_t origin, int64_t origin_count) {
    bc_scorer *scorer = (bc_scorer *)sink;
    const bc_score_sums *sums = scorer->sums;
    const bc_walk *walk = sums->walk;
    const int64_t method = methods - walk->methods;
    int64_t planned = origin_count;
    if (scorer->scores_blocks) {
        bc_totals *totals = &sums->totals[bc_score_sums_index(sums, scorer->part, 0, method)];
        scorer->targets.actual = walk->series.values + origin + walk->plan.gap;
        scorer->targets.count = origin_count;
        bc_totals_add(scorer->work->host, &scorer->targets, blocks, count,
                      sums->terms & ~BC_TERMS_WITH_PREVIOUS, totals);
        if (sums->layers > 1) {
            score_steps(scorer, blocks, count, totals);
        }
    }
    if (scorer->writes_blocks) {
        planned = take_as_grids(scorer, method, blocks, count, origin, origin_count);
    }
    return bc_scorer_progress(scorer, count * planned,
                              count * (origin_count + (planned * walk->plan.horizon >> 2)));
}

basecast_status basecast__scorer_open(bc_scorer *scorer, const bc_score_sums *sums, int with_grids,
                                      bc_worker *worker, bc_work *work) {
    const bc_walk *walk = sums->walk;
    const basecast_plan *plan = &walk->plan;
    scorer->sums = sums;

    scorer->part = 0;
    scorer->worker = worker;
    scorer->work = work;
    scorer->scores_blocks = sums->terms != 0 && plan->step == 1 && walk->series.origins == NULL &&
                            (plan->origin_count >= MIN_BLOCK_ORIGINS || plan->horizon == 1);
    scorer->writes_blocks = !scorer->scores_blocks || walk->forecasts.at != NULL ||
                            walk->errors.at != NULL || sums->has_medians ||
                            (sums->terms & BC_TERMS_WITH_PREVIOUS);
    scorer->is_brief = !scorer->writes_blocks && sums->layers == 1 && sums->parts == 1 &&
                       !(sums->terms & ~BC_USUAL_TERMS) && plan->origin_count <= BC_MAX_PLAIN_SUM &&
                       plan->origin_count * plan->horizon * sums->count <= BC_EFFORT_BETWEEN_CHECKS;
    scorer->sink.take = scorer->is_brief ? take_briefly : take_forecast_blocks;
    scorer->add = NULL;
    scorer->targets = (bc_targets){.gap = plan->gap, .horizon = plan->horizon};
    if (!with_grids && !scorer->writes_blocks) {
        return BASECAST_OK;
    }
    const int64_t least = plan->horizon <= GRID_CELLS ? MIN_GRID_ORIGINS : 1;
    scorer->grid_origins = bc_min(bc_max(GRID_CELLS / plan->horizon, least), plan->origin_count);
    scorer->grid_size = bc_round_up(scorer->grid_origins * plan->horizon, BC_MAX_LANES);
    const int64_t grids = 3 + walk->probabilities.count;
    scorer->actual =
        BC_TAKE(work->arena, double, grids *(scorer->grid_size + scorer->grid_origins));
    if (scorer->actual == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    scorer->previous = scorer->actual + scorer->grid_size;
    scorer->forecasts = scorer->previous + scorer->grid_size;
    scorer->column = scorer->actual + grids * scorer->grid_size;
    return BASECAST_OK;
}
