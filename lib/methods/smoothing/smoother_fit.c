#include "methods/smoothing/smoother_fit.h"

#include "base/error.h"
#include "methods/smoothing/smoother_search.h"
#include "stats/clamp.h"
#include "stats/moments.h"
#include "stats/scale.h"
#include "stats/scan.h"

/* The degrees of freedom that a fit uses up. */
static const int estimates_of[] = {[BC_FORM_NAIVE] = 1,  [BC_FORM_SES] = 2,   [BC_FORM_HOLT] = 4,
                                   [BC_FORM_DAMPED] = 5, [BC_FORM_THETA] = 2, [BC_FORM_DEMAND] = 2};

/* Writes what the kernel takes, for the values times `scale` less a line of slope `drift`, and
 * returns how many numbers. Without a slope, a missing value is simply left out. */
static int64_t write_numbers(const bc_smoother_problem *posed, const double *values, int64_t count,
                             int has_holes, double scale, double drift, double *restrict numbers) {
    if (posed->is_across_holes) {
        for (int64_t t = 0; t < count; t++) {
            numbers[t] = BC_FLUSH(values[t] * scale - values[0] * scale - drift * (double)t);
        }
        return count;
    }
    if (!has_holes) {
        for (int64_t t = 1; t < count; t++) {
            numbers[t - 1] = BC_FLUSH(values[t] * scale - values[t - 1] * scale - drift);
        }
        return count - 1;
    }
    int64_t written = 0;
    for (int64_t t = 1, last = 0; t < count; t++) {
        if (!isnan(values[t])) {
            numbers[written++] =
                BC_FLUSH(values[t] * scale - values[last] * scale - drift * (double)(t - last));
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

bc_fitted basecast__smoother_fit(bc_form form, const bc_fitted *earlier, const double *values,
                                 int64_t count, double *scratch, const basecast_host *host) {
    const int64_t from = basecast__latest_observed(values, count, BC_FITTED_POINTS);
    values += from;
    count -= from;
    const bc_scan scan = bc_scan_values(host, values, count);
    const double scale = bc_scale_for(scan.largest);
    const bc_line trend = form == BC_FORM_THETA
                              ? bc_line_through(host, values, count, scale, values[0] * scale)
                              : (bc_line){0};
    const double drift = form == BC_FORM_HOLT ? chord_slope(values, count, scale) : trend.slope / 2;

    bc_fitted fitted = {.smoother.phi = 1,
                        .first_level = values[0],
                        .sigma = bc_undefined(BASECAST_TOO_FEW_POINTS)};
    bc_smoother *smoother = &fitted.smoother;
    bc_smoother_errors errors = {0, 0};
    double level = 0;
    if (form != BC_FORM_NAIVE) {
        bc_smoother_problem posed;
        posed.form = form;
        posed.observed = count - scan.missing;
        posed.scale = scale;
        posed.host = host;
        posed.is_across_holes = scan.missing > 0 && bc_learns_slope(form);
        posed.numbers = scratch;
        posed.count = write_numbers(&posed, values, count, scan.missing > 0, scale, drift, scratch);
        const bc_candidates *found = &posed.candidates;
        const int best = basecast__smoother_search(
            &posed, earlier == NULL ? NULL : &earlier->search, &fitted.search);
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
    const int64_t freedom = count - scan.missing - estimates_of[form];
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
