/* A full search tries a grid of weights in floats, and follows its local minima down in doubles.
 *
 * When the history has grown a little, the best weights have mostly moved a little, and one Newton
 * step follows them. But at times another valley becomes the deepest. So a full search names the
 * best points of the grid's regions as rivals, and runs again when one of them wins. */
#include "methods/smoothing/smoother_search.h"

#include "stats/scale.h"
#include "stats/scan.h"

#define MIN_WEIGHT 0.0001
#define MAX_WEIGHT 0.9999

/* The rivals are out of date once the sum of squares has grown by this factor. */
#define STALE_GROWTH 1.25

/* A rival must be lower by this factor, which allows for the rounding of floats. */
#define RIVAL_LEAD 0.9998

/* A row of the grid, which runs along alpha, is one group of candidates. */
enum { ROW = BC_ROUGH_CANDIDATE_GROUP, MAX_GRID_ROWS = BC_MAX_TRIALS / ROW };

/* With fewer values, damped's grid has another row, as a valley could lie between its larger betas.
 * With more, its descents mostly crawl down one flat valley, so all but the lowest stop early. */
enum { SHORT_FIT = 256 };

static bc_search search_of(bc_form form, int is_short) {
    return form == BC_FORM_HOLT     ? (bc_search){2, {ROW, 6, 1}, 5, 0}
           : form != BC_FORM_DAMPED ? (bc_search){1, {ROW, 1, 1}, 2, 0}
           : is_short               ? (bc_search){3, {ROW, 4, 3}, 4, 0}
                                    : (bc_search){3, {ROW, 3, 3}, 4, 4};
}

/* Maps 0..1 onto itself with more room near 0, where small changes of a weight matter most. */
static inline double bend(double x) {
    return x * (1 + x * (19 + x * 44)) / 64;
}

/* alpha runs downwards, so that a history that cannot tell gets one that is quick to learn. */
static inline double alpha_at(bc_form form, double x) {
    return form == BC_FORM_DEMAND ? 0.1 + 0.2 * (1 - x)
                                  : MIN_WEIGHT + (MAX_WEIGHT - MIN_WEIGHT) * bend(1 - x);
}

/* `share` is of the way from the least beta up to alpha. */
static inline double beta_of(bc_form form, double alpha, double share) {
    return bc_learns_slope(form) ? MIN_WEIGHT + (alpha - MIN_WEIGHT) * share : 0;
}

static inline double phi_at(bc_form form, double x) {
    return form == BC_FORM_DAMPED ? 0.98 - 0.18 * bend(x) : 1;
}

static inline bc_smoother weights_at(bc_form form, const bc_point *point) {
    const double alpha = alpha_at(form, point->at[0]);
    return (bc_smoother){.keep = 1 - alpha,
                         .beta = beta_of(form, alpha, bend(point->at[1])),
                         .phi = phi_at(form, point->at[2])};
}

static void try_exactly(bc_smoother_problem *posed, int count) {
    if (posed->is_across_holes) {
        posed->kernels->across_holes(posed->numbers, posed->count, &posed->candidates, count);
    } else {
        posed->kernels->exact(posed->form, posed->numbers, posed->count, &posed->candidates, count);
    }
    posed->tried = count;
}

static void try_points(void *context, const bc_point *points, int count, double *values) {
    bc_smoother_problem *posed = context;
    bc_candidates *candidates = &posed->candidates;
    bc_smoother weights = {0};
    for (int i = 0; i < bc_round_up(count, BC_CANDIDATE_GROUP); i++) {
        if (i < count) {
            weights = weights_at(posed->form, &points[i]);
        }
        candidates->keep[i] = weights.keep;
        candidates->beta[i] = weights.beta;
        candidates->phi[i] = weights.phi;
    }
    try_exactly(posed, count);
    memcpy(values, candidates->sse, (size_t)count * sizeof(double));
}

static int grid_rows_of(const bc_smoother_problem *posed) {
    return posed->search.sides[1] * posed->search.sides[2];
}

/* Tries `count` points of the grid: those listed, or all if `listed` is NULL. Leaves their sums of
 * squares in the candidates, times the factor that it returns. */
static double try_grid(bc_smoother_problem *posed, const uint8_t *listed, int count) {
    const bc_form form = posed->form;
    const int *sides = posed->search.sides;
    bc_candidates *candidates = &posed->candidates;
    double alphas[ROW], shares[MAX_GRID_ROWS], phis[MAX_GRID_ROWS];
    for (int i = 0; i < ROW; i++) {
        alphas[i] = alpha_at(form, i * (1.0 / (ROW - 1)));
    }
    for (int layer = 0, row = 0; layer < sides[2]; layer++) {
        const double phi = phi_at(form, layer == 0 ? 0 : (double)layer / (sides[2] - 1));
        for (int k = 0; k < sides[1]; k++, row++) {
            shares[row] = k == 0 ? 0 : bend((double)k / (sides[1] - 1));
            phis[row] = phi;
        }
    }
    for (int i = 0; i < count; i++) {
        const unsigned at = listed == NULL ? (unsigned)i : listed[i];
        candidates->keep[i] = 1 - alphas[at % ROW];
        candidates->beta[i] = beta_of(form, alphas[at % ROW], shares[at / ROW]);
        candidates->phi[i] = phis[at / ROW];
    }
    if (posed->is_across_holes) {
        try_exactly(posed, count);
        return 1;
    }
    const double scale =
        bc_scale_for(bc_scan_values(posed->host, posed->numbers, posed->count).largest);
    posed->kernels->rough(form, posed->numbers, posed->count, scale, candidates, count);
    posed->tried = 0;
    return scale * scale;
}

/* The index of a point among the candidates, which tries it if it was not in the last round. */
static int candidate_at(bc_smoother_problem *posed, const bc_point *point) {
    const bc_candidates *candidates = &posed->candidates;
    const bc_smoother weights = weights_at(posed->form, point);
    for (int i = 0; i < posed->tried; i++) {
        if (candidates->keep[i] == weights.keep && candidates->beta[i] == weights.beta &&
            candidates->phi[i] == weights.phi) {
            return i;
        }
    }
    try_points(posed, point, 1, &(double){0});
    return 0;
}

static uint8_t lowest_of(const double *grid, int first, int stride, int count) {
    int lowest = first;
    double least = grid[first];
    for (int at = first + stride; --count > 0; at += stride) {
        lowest = grid[at] < least ? at : lowest;
        least = grid[at] < least ? grid[at] : least;
    }
    return (uint8_t)lowest;
}

/* The best point for each alpha, and the best of each sixteenth of the grid in its order. */
static void name_rivals(const double *grid, int rows, uint8_t rivals[BC_RIVALS]) {
    for (int i = 0; i < ROW; i++) {
        rivals[i] = lowest_of(grid, i, ROW, rows);
        rivals[ROW + i] = lowest_of(grid, i * rows, 1, rows);
    }
}

static bc_point search_fully(bc_smoother_problem *posed, uint8_t rivals[BC_RIVALS]) {
    const double *sse = posed->candidates.sse;
    const double factor = try_grid(posed, NULL, ROW * grid_rows_of(posed));
    name_rivals(sse, grid_rows_of(posed), rivals);
    double of_grid = INFINITY;
    for (int i = 0; i < ROW; i++) {
        of_grid = sse[rivals[i]] < of_grid ? sse[rivals[i]] : of_grid;
    }
    /* The shorter the series, the narrower and deeper a valley between the grid's points can be. */
    const double length = (double)posed->count + 1;
    const double margin = 0.002 + 4 / length + 200 / (length * length);
    const bc_point best =
        basecast__descend(&posed->search, sse, of_grid * (1 + margin), try_points, posed);
    const double least = sse[candidate_at(posed, &best)];
    if (posed->form != BC_FORM_DAMPED || !(least * factor < 0.9 * of_grid)) {
        return best;
    }
    /* So far below the grid, the series is close to a fixed curve. That has the least weights, and
     * a valley along phi that is too narrow for the grid to see. */
    const bc_point curve =
        basecast__descend_from(&posed->search, (bc_point){{1, 0, best.at[2]}}, try_points, posed);
    return sse[candidate_at(posed, &curve)] < least ? curve : best;
}

/* Steps down from the earlier weights. Returns 0 if a full search is due instead. */
static int follow_earlier(bc_smoother_problem *posed, const bc_search_outcome *earlier,
                          bc_point *point) {
    const double *sse = posed->candidates.sse;
    const int rivals = grid_rows_of(posed) == 1 ? ROW : BC_RIVALS;
    const double factor = try_grid(posed, earlier->rivals, rivals);
    const double of_rivals = sse[lowest_of(sse, 0, 1, rivals)];
    const bc_point start = {{earlier->best[0], earlier->best[1], earlier->best[2]}};
    *point = basecast__step_down(posed->search.axes, start, try_points, posed);
    const double own = sse[candidate_at(posed, point)], root = earlier->root_sse * posed->scale;
    return own < STALE_GROWTH * root * root && RIVAL_LEAD * own * factor <= of_rivals;
}

int basecast__smoother_search(bc_smoother_problem *posed, const bc_search_outcome *earlier,
                              bc_search_outcome *outcome) {
    posed->search = search_of(posed->form, posed->observed < SHORT_FIT);
    posed->kernels = BC_KERNELS(basecast__smoothers, posed->host->instruction_set);
    bc_point point;
    const int has_followed = earlier != NULL && follow_earlier(posed, earlier, &point);
    if (has_followed) {
        *outcome = *earlier;
    } else {
        point = search_fully(posed, outcome->rivals);
    }
    const int best = candidate_at(posed, &point);
    if (!has_followed) {
        outcome->root_sse = sqrt(posed->candidates.sse[best]) / posed->scale;
    }
    for (int axis = 0; axis < BC_MAX_AXES; axis++) {
        outcome->best[axis] = (float)point.at[axis];
    }
    return best;
}
