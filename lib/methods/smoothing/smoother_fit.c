#include "methods/smoothing/smoother_fit.h"

#include "base/error.h"
#include "stats/scale.h"
#include "stats/scan.h"

#define MIN_WEIGHT 0.0001
#define MAX_WEIGHT 0.9999

static const struct {
    bc_search search;
    int estimates; /* the degrees of freedom that the fit uses up */
} forms[] = {
    [BC_FORM_NAIVE] = {{0}, 1},
    [BC_FORM_SES] = {{1, {16}, 2}, 2},
    [BC_FORM_HOLT] = {{2, {12, 8}, 5}, 4},
    [BC_FORM_DAMPED] = {{3, {10, 5, 3}, 4}, 5},
    [BC_FORM_THETA] = {{1, {16}, 2}, 2},
    [BC_FORM_DEMAND] = {{1, {16}, 2}, 2},
};

typedef struct problem {
    bc_form form;
    const double *values;
    int64_t count;
    bc_try_candidates *try_candidates;
    bc_candidates candidates;
} problem;

/* Maps 0..1 onto itself with more room near 0, where small changes of a weight matter most. */
static double bend(double x) {
    return x * (1 + x * (19 + x * 44)) / 64;
}

static void set_weights(bc_form form, const bc_point *point, bc_candidates *candidates, int i) {
    /* alpha runs downwards, so that a history that cannot tell gets one that is quick to learn. */
    const double share = 1 - point->at[0];
    const double alpha = form == BC_FORM_DEMAND
                             ? 0.1 + 0.2 * share
                             : MIN_WEIGHT + (MAX_WEIGHT - MIN_WEIGHT) * bend(share);
    const double beta = MIN_WEIGHT + (alpha - MIN_WEIGHT) * bend(point->at[1]);
    candidates->keep[i] = 1 - alpha;
    candidates->beta[i] = forms[form].search.axes > 1 ? beta : 0;
    candidates->phi[i] = form == BC_FORM_DAMPED ? 0.98 - 0.18 * bend(point->at[2]) : 1;
}

static void score(void *context, const bc_point *points, int count, double *values) {
    problem *posed = context;
    for (int i = 0; i < bc_round_up(count, BC_CANDIDATE_GROUP); i++) {
        set_weights(posed->form, &points[i < count ? i : 0], &posed->candidates, i);
    }
    posed->try_candidates(posed->values, posed->count, &posed->candidates, count);
    memcpy(values, posed->candidates.sse, (size_t)count * sizeof(double));
}

typedef struct line {
    double start; /* one step before the first value */
    double slope;
} line;

static line least_squares_line(const double *values, int64_t count) {
    double observed = 0, times = 0, squares = 0, total = 0, moment = 0;
    const double middle = (double)(count - 1) / 2;
    for (int64_t t = 0; t < count; t++) {
        if (!isnan(values[t])) {
            const double time = (double)t - middle;
            observed += 1;
            times += time;
            squares += time * time;
            total += values[t];
            moment += time * values[t];
        }
    }
    const double slope = (moment - times * total / observed) / (squares - times * times / observed);
    return (line){(total - slope * times) / observed - slope * (middle + 1), slope};
}

/* Finds the weights and the initial state for `values`, which it may change. */
static bc_smoother search(bc_form form, double *values, int64_t count, double drift, int has_holes,
                          const basecast_host *host) {
    for (int64_t t = 0; drift != 0 && t < count; t++) {
        values[t] -= drift * (double)t;
    }
    const bc_smoother_kernels *kernels = BC_KERNELS(basecast__smoothers, host->instruction_set);
    problem posed;
    posed.form = form;
    posed.values = values;
    posed.count = count;
    posed.try_candidates = form == BC_FORM_DEMAND         ? kernels->from_zero
                           : forms[form].search.axes == 1 ? kernels->with_level
                           : has_holes                    ? kernels->across_holes
                           : form == BC_FORM_HOLT         ? kernels->with_slope
                                                          : kernels->with_damping;
    const bc_point best = basecast__minimize(&forms[form].search, score, &posed);
    const bc_candidates *found = &posed.candidates;
    if (form == BC_FORM_DEMAND) {
        set_weights(form, &best, &posed.candidates, 0);
        return (bc_smoother){.keep = found->keep[0], .phi = 1};
    }
    double sse = 0;
    score(&posed, &best, 1, &sse);
    return (bc_smoother){.level = found->first_level[0] - drift,
                         .slope = found->first_slope[0] + drift,
                         .keep = found->keep[0],
                         .beta = found->beta[0],
                         .phi = found->phi[0]};
}

bc_fitted basecast__smoother_fit(bc_form form, const double *values, int64_t count, double *scratch,
                                 const basecast_host *host) {
    const int64_t from = basecast__latest_observed(values, count, BC_FITTED_POINTS);
    values += from;
    count -= from;
    const bc_scan scan = bc_scan_values(host, values, count);
    const double scale = bc_scale_for(scan.largest);

    bc_smoother start = {.phi = 1};
    line trend = {0, 0};
    if (form != BC_FORM_NAIVE) {
        /* Centring keeps a large offset from swamping the sums; the 2^-97 flushes tiny values. */
        const double centre = values[0] * scale;
        for (int64_t t = 0; t < count; t++) {
            scratch[t] = (values[t] * scale - centre + 0x1p-97) - 0x1p-97;
        }
        /* Holt's method gives the same errors with any line taken out, and sums that cancel less.
         */
        if (form == BC_FORM_HOLT || form == BC_FORM_THETA) {
            trend = least_squares_line(scratch, count);
        }
        start = search(form, scratch, count, trend.slope / (form == BC_FORM_THETA ? 2 : 1),
                       scan.missing > 0, host);
    }
    const double level = start.level;
    start.level = values[0] + level / scale;
    start.slope /= scale;

    bc_fitted fitted = {start, start.level, start.slope, 0, bc_undefined(BASECAST_TOO_FEW_POINTS)};
    const bc_smoother_errors errors =
        basecast__smoother_run(&fitted.smoother, values, count, scale);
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
