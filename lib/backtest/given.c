#include "backtest/given.h"

#include "backtest/stand_in.h"
#include "metrics/quantile_loss.h"

#include <inttypes.h>

typedef struct given_model {
    const bc_walk *walk;
    const basecast_model *model;
    const double **rows; /* the series' points, then its quantiles for each wanted probability */
    int64_t row_count;   /* a row is NULL if the model lacks that probability */
} given_model;

static const double *row_for(const basecast_model *model, double probability, int64_t offset) {
    for (int64_t q = 0; q < model->probability_count; q++) {
        if (fabs(model->probabilities[q] - probability) < 1e-9) {
            return model->quantiles + q * model->forecast_count + offset;
        }
    }
    return NULL;
}

/* An interval with a blank bound covers nothing, so what its stand-in will add to the coverage is
 * taken off. */
static __attribute__((cold)) void uncover_blanks(const given_model *given, const bc_scorer *scorer,
                                                 int64_t method, int64_t i, const double *cells) {
    const bc_walk *walk = given->walk;
    const bc_score_sums *sums = scorer->sums;
    for (int64_t m = 0; m < walk->metric_count; m++) {
        const int64_t row = 1 + walk->metrics[m].first_row;
        if (walk->metrics[m].kind != BC_COVERAGE || given->rows[row] == NULL ||
            given->rows[row + 1] == NULL) {
            continue;
        }
        const double *lower = cells + row * scorer->grid_size;
        for (int64_t s = 0; s < walk->plan.horizon; s++) {
            const int64_t at = i * walk->plan.horizon + s;
            const double actual = bc_actual_at(&walk->series, &walk->plan, i, s);
            if (!(isunordered(given->rows[row][at], given->rows[row + 1][at]) &&
                  bc_is_covered(lower[s], actual, lower[scorer->grid_size + s]))) {
                continue;
            }
            for (int64_t layer = 0; layer < sums->layers && layer <= s + 1; layer += s + 1) {
                const int64_t index = bc_score_sums_index(sums, scorer->part, layer, method);
                bc_sum_add(&sums->losses[index * walk->metric_count + m], -1);
            }
        }
    }
}

/* Copies the forecasts from origin i, and counts those that would be scored but are blank. Only a
 * backtest may have any. */
static basecast_status copy_origin(const given_model *given, int64_t i, double *cells,
                                   int64_t stride, int64_t *blanks, basecast_error *error) {
    const bc_walk *walk = given->walk;
    const basecast_plan *plan = &walk->plan;
    for (int64_t s = 0; s < plan->horizon; s++) {
        int is_blank = 0, is_infinite = 0;
        for (int64_t row = 0; row < given->row_count; row++) {
            const double *from = given->rows[row];
            const double number =
                from == NULL ? bc_undefined(BASECAST_UNSUPPORTED) : from[i * plan->horizon + s];
            cells[row * stride + s] = number;
            is_blank |= from != NULL && isnan(number);
            is_infinite |= isinf(number) != 0;
        }
        if (!is_blank && !is_infinite) {
            continue;
        }
        const int64_t time = bc_origin_at(&walk->series, plan, i) + plan->gap + s;
        const int is_scored = !isnan(bc_actual_at(&walk->series, plan, i, s));
        if (is_infinite ||
            (walk->series.origins == NULL && (is_scored || time >= walk->series.length))) {
            return BC_FAIL(error, BASECAST_FAILED, "%s's forecast for point %" PRId64 " is %s",
                           given->model->name, time + 1, is_infinite ? "infinite" : "missing");
        }
        *blanks += is_scored;
    }
    return BASECAST_OK;
}

basecast_status basecast__score_given(bc_scorer *scorer, int64_t method) {
    const bc_walk *walk = scorer->sums->walk;
    const basecast_plan *plan = &walk->plan;
    const basecast_model *model = walk->methods[method].model;
    const int64_t *offsets = model->forecast_offsets + walk->series_index;
    bc_work *work = scorer->work;
    if (offsets[1] - offsets[0] != plan->origin_count * plan->horizon) {
        return BC_FAIL(work->error, BASECAST_FAILED,
                       "%s has %" PRId64 " forecasts for this series, whose plan has %" PRId64,
                       model->name, offsets[1] - offsets[0], plan->origin_count * plan->horizon);
    }
    given_model given = {.walk = walk, .model = model, .row_count = 1 + walk->probabilities.count};
    given.rows = BC_TAKE(work->arena, const double *, given.row_count);
    if (given.rows == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    given.rows[0] = model->forecasts + offsets[0];
    for (int64_t q = 0; q < walk->probabilities.count; q++) {
        given.rows[1 + q] = row_for(model, walk->probabilities.values[q], offsets[0]);
    }
    bc_stand_in_walker stand_ins[BC_STAND_INS] = {bc_stand_in_for(walk, BC_SEASONAL_STAND_IN),
                                                  bc_stand_in_for(walk, BC_NAIVE_STAND_IN)};
    int64_t *blanks = &walk->blanks[bc_challenger_index(walk, method)];
    *blanks = 0;
    for (int64_t first = 0; first < plan->origin_count; first += scorer->grid_origins) {
        const int64_t count = bc_min(scorer->grid_origins, plan->origin_count - first);
        for (int64_t i = first; i < first + count; i++) {
            double *cells = scorer->forecasts + (i - first) * plan->horizon;
            const int64_t earlier = *blanks;
            BC_TRY(copy_origin(&given, i, cells, scorer->grid_size, blanks, work->error));
            for (int k = 0; *blanks > earlier && k < BC_STAND_INS; k++) {
                BC_TRY(basecast__fill_blanks(&stand_ins[k], scorer,
                                             bc_origin_at(&walk->series, plan, i), cells));
            }
            if (*blanks > earlier) {
                uncover_blanks(&given, scorer, method, i, cells);
            }
        }
        basecast__scorer_take_grid(scorer, method, first, count);
        BC_TRY(bc_scorer_progress(scorer, count, count * plan->horizon));
    }
    return BASECAST_OK;
}
