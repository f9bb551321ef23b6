#include "methods/smoothing/smoother_fit.h"

#include "base/error.h"
#include "stats/scale.h"
#include "stats/scan.h"

#define MIN_WEIGHT 0.0001
#define MAX_WEIGHT 0.9999

/* A row of the grid, which runs along alpha, is one group of candidates. */
enum { ROW = BC_ROUGH_CANDIDATE_GROUP };

/* With fewer values, damped's grid has another row, as a valley could lie between its larger betas.
 * With more, its descents mostly crawl down one flat valley, so all but the lowest stop early. */
enum { SHORT_FIT = 256 };

static const struct {
    bc_search search;
    int estimates; /* the degrees of freedom that the fit uses up */
} forms[] = {
    [BC_FORM_NAIVE] = {{0}, 1},
    [BC_FORM_SES] = {{1, {ROW, 1, 1}, 2, 0}, 2},
    [BC_FORM_HOLT] = {{2, {ROW, 6, 1}, 5, 0}, 4},
    [BC_FORM_DAMPED] = {{3, {ROW, 3, 3}, 4, 4}, 5},
    [BC_FORM_THETA] = {{1, {ROW, 1, 1}, 2, 0}, 2},
    [BC_FORM_DEMAND] = {{1, {ROW, 1, 1}, 2, 0}, 2},
};

typedef struct problem {
    bc_form form;
    bc_search search;
    const bc_smoother_kernels *kernels;
    const double *numbers; /* the changes; or, across holes, the values */
    int64_t count;
    int is_across_holes;
    int tried; /* how many of the candidates have their exact results */
    bc_candidates candidates;
} problem;

/* Maps 0..1 onto itself with more room near 0, where small changes of a weight matter most. */
static inline double bend(double x) {
    return x * (1 + x * (19 + x * 44)) / 64;
}

/* alpha runs downwards, so that a history that cannot tell gets one that is quick to learn. */
static inline double alpha_at(bc_form form, double x) {
    return form == BC_FORM_DEMAND ? 0.1 + 0.2 * (1 - x)
                                  : MIN_WEIGHT + (MAX_WEIGHT - MIN_WEIGHT) * bend(1 - x);
}

static inline double beta_at(bc_form form, double alpha, double x) {
    return form == BC_FORM_HOLT || form == BC_FORM_DAMPED
               ? MIN_WEIGHT + (alpha - MIN_WEIGHT) * bend(x)
               : 0;
}

static inline double phi_at(bc_form form, double x) {
    return form == BC_FORM_DAMPED ? 0.98 - 0.18 * bend(x) : 1;
}

static inline bc_smoother weights_at(bc_form form, const bc_point *point) {
    const double alpha = alpha_at(form, point->at[0]);
    return (bc_smoother){.keep = 1 - alpha,
                         .beta = beta_at(form, alpha, point->at[1]),
                         .phi = phi_at(form, point->at[2])};
}

static void try_exactly(problem *posed, int count) {
    if (posed->is_across_holes) {
        posed->kernels->across_holes(posed->numbers, posed->count, &posed->candidates, count);
    } else {
        posed->kernels->exact(posed->form, posed->numbers, posed->count, &posed->candidates, count);
    }
    posed->tried = count;
}

static void try_points(void *context, const bc_point *points, int count, double *values) {
    problem *posed = context;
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

/* Leaves the sums of squares in the candidates, times the factor that it returns. */
static double try_grid(problem *posed, const basecast_host *host) {
    const bc_form form = posed->form;
    const int *sides = posed->search.sides;
    bc_candidates *candidates = &posed->candidates;
    double alphas[ROW];
    for (int i = 0; i < ROW; i++) {
        alphas[i] = alpha_at(form, i * (1.0 / (ROW - 1)));
    }
    int count = 0;
    for (int layer = 0; layer < sides[2]; layer++) {
        const double phi = phi_at(form, layer == 0 ? 0 : (double)layer / (sides[2] - 1));
        for (int row = 0; row < sides[1]; row++, count += ROW) {
            const double x = row == 0 ? 0 : (double)row / (sides[1] - 1);
            for (int i = 0; i < ROW; i++) {
                candidates->keep[count + i] = 1 - alphas[i];
                candidates->beta[count + i] = beta_at(form, alphas[i], x);
                candidates->phi[count + i] = phi;
            }
        }
    }
    if (posed->is_across_holes) {
        try_exactly(posed, count);
        return 1;
    }
    const double scale = bc_scale_for(bc_scan_values(host, posed->numbers, posed->count).largest);
    posed->kernels->rough(form, posed->numbers, posed->count, scale, candidates, count);
    return scale * scale;
}

/* The index of a point among the candidates, which tries it if it was not in the last round. */
static int candidate_at(problem *posed, const bc_point *point) {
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

/* Returns the index of the best candidate. */
static int search(problem *posed, const basecast_host *host) {
    const double *sse = posed->candidates.sse;
    posed->tried = 0;
    const double factor = try_grid(posed, host);
    const double of_grid = basecast__least_of_grid(&posed->search, sse);
    /* The shorter the series, the narrower and deeper a valley between the grid's points can be. */
    const double length = (double)posed->count + 1;
    const double margin = 0.002 + 4 / length + 200 / (length * length);
    const bc_point best =
        basecast__descend(&posed->search, sse, of_grid * (1 + margin), try_points, posed);
    const int found = candidate_at(posed, &best);
    const double least = sse[found];
    if (posed->form != BC_FORM_DAMPED || !(least * factor < 0.9 * of_grid)) {
        return found;
    }
    /* So far below the grid, the series is close to a fixed curve. That has the least weights, and
     * a valley along phi that is too narrow for the grid to see. */
    const bc_point curve =
        basecast__descend_from(&posed->search, (bc_point){{1, 0, best.at[2]}}, try_points, posed);
    const int other = candidate_at(posed, &curve);
    return sse[other] < least ? other : candidate_at(posed, &best);
}

typedef struct line {
    double start; /* one step before the first value, and measured from that value */
    double slope;
} line;

/* Of the values times `scale`. Centring keeps a large offset from swamping the sums. */
static line least_squares_line(const double *values, int64_t count, double scale) {
    double observed = (double)count, times = 0, total = 0, moment = 0;
    double squares = observed * (observed * observed - 1) / 12;
    const double middle = (observed - 1) / 2;
    const double centre = values[0] * scale;
    double time = -middle;
    for (int64_t t = 0; t < count; t++) {
        const double value = values[t] * scale - centre;
        if (__builtin_expect(isnan(value), 0)) {
            observed -= 1;
            times -= time;
            squares -= time * time;
        } else {
            total += value;
            moment += time * value;
        }
        time += 1;
    }
    const double slope = (moment - times * total / observed) / (squares - times * times / observed);
    return (line){(total - slope * times) / observed - slope * (middle + 1), slope};
}

/* Rounds what is below 2^-150 to zero. */
static double without_tiny(double x) {
    return (x + 0x1p-97) - 0x1p-97;
}

/* Writes what the kernel takes, for the values times `scale` less a line of slope `drift`, and
 * returns how many numbers. Without a slope, a missing value is simply left out. */
static int64_t write_numbers(const problem *posed, const double *values, int64_t count,
                             int has_holes, double scale, double drift, double *restrict numbers) {
    if (posed->is_across_holes) {
        for (int64_t t = 0; t < count; t++) {
            numbers[t] = without_tiny(values[t] * scale - values[0] * scale - drift * (double)t);
        }
        return count;
    }
    if (!has_holes) {
        for (int64_t t = 1; t < count; t++) {
            numbers[t - 1] = without_tiny(values[t] * scale - values[t - 1] * scale - drift);
        }
        return count - 1;
    }
    int64_t written = 0;
    for (int64_t t = 1, last = 0; t < count; t++) {
        if (!isnan(values[t])) {
            numbers[written++] =
                without_tiny(values[t] * scale - values[last] * scale - drift * (double)(t - last));
            last = t;
        }
    }
    return written;
}

/* Holt's method gives the same errors with any line taken out, and sums that cancel less. */
static double chord_slope(const double *values, int64_t count, double scale) {
    int64_t last = count - 1;
    while (isnan(values[last])) {
        last--;
    }
    return (values[last] * scale - values[0] * scale) / (double)last;
}

bc_fitted basecast__smoother_fit(bc_form form, const double *values, int64_t count, double *scratch,
                                 const basecast_host *host) {
    const int64_t from = basecast__latest_observed(values, count, BC_FITTED_POINTS);
    values += from;
    count -= from;
    const bc_scan scan = bc_scan_values(host, values, count);
    const double scale = bc_scale_for(scan.largest);
    const line trend = form == BC_FORM_THETA ? least_squares_line(values, count, scale) : (line){0};
    const double drift = form == BC_FORM_HOLT ? chord_slope(values, count, scale) : trend.slope / 2;

    bc_fitted fitted = {{.phi = 1}, values[0], 0, 0, bc_undefined(BASECAST_TOO_FEW_POINTS)};
    bc_smoother *smoother = &fitted.smoother;
    bc_smoother_errors errors = {0, 0};
    double level = 0;
    if (form != BC_FORM_NAIVE) {
        problem posed;
        posed.form = form;
        posed.search = forms[form].search;
        if (count - scan.missing < SHORT_FIT) {
            posed.search.sides[1] += form == BC_FORM_DAMPED;
            posed.search.patience = 0;
        }
        posed.kernels = BC_KERNELS(basecast__smoothers, host->instruction_set);
        posed.is_across_holes = scan.missing > 0 && forms[form].search.axes > 1;
        posed.numbers = scratch;
        posed.count = write_numbers(&posed, values, count, scan.missing > 0, scale, drift, scratch);
        const bc_candidates *found = &posed.candidates;
        const int best = search(&posed, host);
        *smoother = (bc_smoother){
            .keep = found->keep[best], .beta = found->beta[best], .phi = found->phi[best]};
        level = found->first_level[best] - drift;
        fitted.first_level += level / scale;
        fitted.first_slope = (found->first_slope[best] + drift) / scale;

        /* The search has the last state too, unless its sums cancelled too far. */
        if (scan.missing == 0 && found->sse[best] > found->zero_state_sse[best] * 0x1p-10) {
            errors = (bc_smoother_errors){found->sse[best], found->sse[best]};
            smoother->level =
                (values[count - 1] * scale - smoother->keep * found->last_error[best]) / scale;
            smoother->slope = (found->last_slope[best] + drift) / scale;
        }
    }
    if (errors.squares == 0) {
        smoother->level = fitted.first_level;
        smoother->slope = fitted.first_slope;
        errors = basecast__smoother_run(smoother, values, count, scale);
    }
    const int64_t freedom = count - scan.missing - forms[form].estimates;
    fitted.root_sse = sqrt(errors.squares) / scale;
    if (freedom > 0) {
        fitted.sigma = sqrt(errors.one_step_squares / (double)freedom) / scale;
    }
    if (form == BC_FORM_THETA) {
        /* These two are told for the doubled line, on which the competition fits. */
        fitted.first_level = values[0] + (2 * level - trend.start) / scale;
        fitted.root_sse *= 2;
    }
    return fitted;
}
