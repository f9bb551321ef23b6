#include "backtest/scorer.h"

#include "base/error.h"

enum { SHEET_CELLS = 2048, MIN_SHEET_ORIGINS = 16, MIN_TRACK_ORIGINS = 4 };

/* Some origins' numbers. The quantiles for probability q start at quantiles[q * stride]. */
typedef struct sheet {
    const double *actual;
    const double *previous;
    const double *forecasts;
    const double *quantiles;
    int64_t stride;
} sheet;

static void score_cells(const bc_scorer *scorer, int64_t layer, int64_t method, const sheet *cells,
                        int64_t count, unsigned terms) {
    const bc_score_sums *tally = scorer->tally;
    const bc_walk *walk = tally->walk;
    const int64_t index = bc_score_sums_index(tally, scorer->part, layer, method);
    const bc_targets targets = {.actual = cells->actual,
                                .other = cells->previous,
                                .constant = tally->shift,
                                .count = count,
                                .horizon = 1,
                                .has_holes = walk->series.scan.missing > 0};
    bc_totals_add(scorer->work->host, &targets, &(bc_forecast_block){cells->forecasts, NULL, 1}, 1,
                  terms, &tally->totals[index]);
    for (int64_t i = 0; tally->has_losses && i < walk->metric_count; i++) {
        if (walk->metrics[i].kind >= BC_PINBALL) {
            bc_sum_add(&tally->losses[index * walk->metric_count + i],
                       basecast__quantile_loss(scorer->work->host, &walk->metrics[i], cells->actual,
                                               count, walk->odds.values, cells->quantiles,
                                               cells->stride));
        }
    }
}

static const double *pick_step(const double *cells, int64_t count, int64_t horizon, double *to) {
    for (int64_t i = 0; i < count; i++) {
        to[i] = cells[i * horizon];
    }
    return to;
}

static void score_sheet(const bc_scorer *scorer, int64_t method, const sheet *cells, int64_t count,
                        unsigned terms) {
    const bc_score_sums *tally = scorer->tally;
    const int64_t horizon = tally->walk->plan.horizon;
    score_cells(scorer, 0, method, cells, count * horizon, terms);
    for (int64_t s = 0; s < tally->layers - 1; s++) {
        double *to = scorer->column;
        const sheet step = {
            pick_step(cells->actual + s, count, horizon, to),
            cells->previous == NULL ? NULL
                                    : pick_step(cells->previous + s, count, horizon, to + count),
            pick_step(cells->forecasts + s, count, horizon, to + 2 * count), to + 3 * count, count};
        for (int64_t q = 0; q < tally->walk->odds.count; q++) {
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

static void subtract(double *to, const sheet *cells, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gathered whenever errors are kept
        to[i] = cells->actual[i] - cells->forecasts[i];
    }
}

static void keep_sheet(const bc_score_sums *tally, int64_t method, const sheet *cells,
                       int64_t first, int64_t count) {
    const bc_walk *walk = tally->walk;
    const int64_t at = first * walk->plan.horizon;
    const int64_t size = count * walk->plan.horizon;
    const basecast_status if_none = bc_no_forecast(walk, &walk->methods[method]);
    if (walk->forecasts.at != NULL) {
        keep_numbers(walk->forecasts.at + method * walk->forecasts.stride + at, cells->forecasts,
                     size, if_none);
    }
    for (int64_t q = 0; walk->quantiles.at != NULL && q < walk->kept_quantiles; q++) {
        const bc_column *kept = &walk->quantiles;
        keep_numbers(kept->at + method * kept->stride + q * kept->layer + at,
                     cells->quantiles + q * cells->stride, size, if_none);
    }
    if (walk->errors.at != NULL) {
        double *errors = walk->errors.at + method * walk->errors.stride + at;
        subtract(errors, cells, size);
        for (int64_t i = 0; if_none != BASECAST_TOO_SHORT && i < size; i++) {
            errors[i] = bc_with_reason(errors[i], BASECAST_EMPTY);
        }
    }
    if (tally->has_medians) {
        const int64_t each = walk->plan.origin_count * walk->plan.horizon;
        subtract(tally->errors + (method - tally->first) * each + at, cells, size);
    }
}

/* The values that lie `ahead` of some origins' first targets, and the steps after them. */
static const double *gather(const bc_walk *walk, int64_t first, int64_t count, int64_t ahead,
                            double *to) {
    const basecast_plan *plan = &walk->plan;
    const double *from =
        walk->series.values + plan->first_origin + first * plan->step + plan->gap + ahead;
    if (ahead == 0 && (count == 1 || plan->step == plan->horizon)) {
        return from;
    }
    for (int64_t i = 0; i < count; i++) {
        for (int64_t s = 0; s < plan->horizon; s++) {
            to[i * plan->horizon + s] = from[i * plan->step + s];
        }
    }
    return to;
}

static sheet start_sheet(const bc_scorer *scorer, int64_t first, int64_t count) {
    const bc_score_sums *tally = scorer->tally;
    sheet cells = {.forecasts = scorer->forecasts,
                   .quantiles = scorer->forecasts + scorer->sheet_size,
                   .stride = scorer->sheet_size};
    if (tally->terms != 0 || tally->walk->errors.at != NULL) {
        cells.actual = gather(tally->walk, first, count, 0, scorer->actual);
    }
    if (tally->terms & BC_TERMS_WITH_PREVIOUS) {
        cells.previous = gather(tally->walk, first, count, -1, scorer->previous);
        if (first == 0) {
            scorer->previous[0] = NAN; /* Theil's U stays within the test span */
        }
    }
    return cells;
}

static void enter(const bc_scorer *scorer, int64_t method, const sheet *cells, int64_t first,
                  int64_t count, unsigned terms) {
    if (terms != 0) {
        score_sheet(scorer, method, cells, count, terms);
    }
    keep_sheet(scorer->tally, method, cells, first, count);
}

void basecast__scorer_enter(bc_scorer *scorer, int64_t method, int64_t first, int64_t count) {
    const sheet cells = start_sheet(scorer, first, count);
    enter(scorer, method, &cells, first, count, scorer->tally->terms);
}

/* A track's forecasts from `count` of the plan's origins, the first at `offset` in the block. */
static const double *write_out(const bc_forecast_block *track, const basecast_plan *plan,
                               int64_t offset, int64_t count, double *to) {
    const int64_t period = track->period;
    const int64_t cycles = plan->gap / period;
    const int64_t first_phase = plan->gap % period;
    if (plan->step == 1 && plan->horizon == 1 && track->slope == NULL) {
        return track->level + offset + first_phase;
    }
    for (int64_t i = 0; i < count; i++) {
        const double *levels = track->level + offset + i * plan->step;
        const double slope = track->slope == NULL ? 0 : track->slope[offset + i * plan->step];
        double *row = to + i * plan->horizon;
        int64_t phase = first_phase;
        int32_t multiple = (int32_t)cycles + 1;
        for (int32_t s = 0; period == 1 && s < (int32_t)plan->horizon; s++) {
            row[s] = levels[0] + slope * (multiple + s);
        }
        for (int64_t s = 0; period > 1 && s < plan->horizon; s++) {
            row[s] = levels[phase] + slope * multiple;
            if (++phase == period) {
                phase = 0;
                multiple++;
            }
        }
    }
    return to;
}

static void score_steps(const bc_scorer *scorer, const bc_forecast_block *tracks, int64_t count,
                        bc_totals *totals) {
    const bc_score_sums *tally = scorer->tally;
    bc_targets targets = scorer->targets;
    targets.horizon = 1;
    for (int64_t layer = 1; layer < tally->layers; layer++, targets.actual++, targets.gap++) {
        bc_totals_add(scorer->work->host, &targets, tracks, count,
                      tally->terms & ~BC_TERMS_WITH_PREVIOUS, totals + layer * tally->count);
    }
}

/* It is kept out of line, so that a walk of scores alone pays nothing for it. */
__attribute__((noinline)) static int64_t enter_tracks(const bc_scorer *scorer, int64_t method,
                                                      const bc_forecast_block *tracks,
                                                      int64_t count, int64_t origin,
                                                      int64_t origin_count) {
    const basecast_plan *plan = &scorer->tally->walk->plan;
    const unsigned terms =
        scorer->tally->terms & (scorer->scores_tracks ? BC_TERMS_WITH_PREVIOUS : ~0U);
    const int64_t start = bc_ceil_div(origin - plan->first_origin, plan->step);
    const int64_t end = bc_ceil_div(origin + origin_count - plan->first_origin, plan->step);
    for (int64_t first = start; first < end; first += scorer->sheet_origins) {
        const int64_t some = bc_min(scorer->sheet_origins, end - first);
        const int64_t offset = plan->first_origin + first * plan->step - origin;
        sheet cells = start_sheet(scorer, first, some);
        for (int64_t r = 0; r < count; r++) {
            cells.forecasts = write_out(&tracks[r], plan, offset, some, scorer->forecasts);
            enter(scorer, method + r, &cells, first, some, terms);
        }
    }
    return end - start;
}

static basecast_status take_tracks(bc_sink *sink, const bc_method *methods,
                                   const bc_forecast_block *tracks, int64_t count, int64_t origin,
                                   int64_t origin_count) {
    bc_scorer *scorer = (bc_scorer *)sink;
    const bc_score_sums *tally = scorer->tally;
    const bc_walk *walk = tally->walk;
    const int64_t method = methods - walk->methods;
    int64_t planned = origin_count;
    if (scorer->scores_tracks) {
        bc_totals *totals = &tally->totals[bc_score_sums_index(tally, scorer->part, 0, method)];
        scorer->targets.actual = walk->series.values + origin + walk->plan.gap;
        scorer->targets.count = origin_count;
        bc_totals_add(scorer->work->host, &scorer->targets, tracks, count,
                      tally->terms & ~BC_TERMS_WITH_PREVIOUS, totals);
        if (tally->layers > 1) {
            score_steps(scorer, tracks, count, totals);
        }
    }
    if (scorer->writes_tracks) {
        planned = enter_tracks(scorer, method, tracks, count, origin, origin_count);
    }
    return bc_scorer_tick(scorer, count * planned,
                          count * (origin_count + (planned * walk->plan.horizon >> 2)));
}

basecast_status basecast__scorer_open(bc_scorer *scorer, const bc_score_sums *tally,
                                      int with_sheets, bc_worker *worker, bc_work *work) {
    const bc_walk *walk = tally->walk;
    const basecast_plan *plan = &walk->plan;
    scorer->sink.take = take_tracks;
    scorer->tally = tally;
    scorer->part = 0;
    scorer->worker = worker;
    scorer->work = work;
    scorer->scores_tracks = tally->terms != 0 && plan->step == 1 &&
                            (plan->origin_count >= MIN_TRACK_ORIGINS || plan->horizon == 1);
    scorer->writes_tracks = !scorer->scores_tracks || walk->forecasts.at != NULL ||
                            walk->errors.at != NULL || tally->has_medians ||
                            (tally->terms & BC_TERMS_WITH_PREVIOUS);
    scorer->targets = (bc_targets){.constant = tally->shift,
                                   .gap = plan->gap,
                                   .horizon = plan->horizon,
                                   .has_holes = walk->series.scan.missing > 0};
    if (!with_sheets && !scorer->writes_tracks) {
        return BASECAST_OK;
    }
    const int64_t least = plan->horizon <= SHEET_CELLS ? MIN_SHEET_ORIGINS : 1;
    scorer->sheet_origins = bc_min(bc_max(SHEET_CELLS / plan->horizon, least), plan->origin_count);
    scorer->sheet_size = scorer->sheet_origins * plan->horizon;
    const int64_t sheets = 3 + walk->odds.count;
    scorer->actual =
        BC_TAKE(work->arena, double, sheets *(scorer->sheet_size + scorer->sheet_origins));
    if (scorer->actual == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    scorer->previous = scorer->actual + scorer->sheet_size;
    scorer->forecasts = scorer->previous + scorer->sheet_size;
    scorer->column = scorer->actual + sheets * scorer->sheet_size;
    return BASECAST_OK;
}
