/* The benchmarks of the M4 competition. Each removes the season (season.h), forecasts the adjusted
 * series x, and puts the season back. Weights and initial states minimise the sum of e^2.
 *
 *     e = x[t] - (level + phi * slope)
 *     level += phi * slope + alpha * e      slope = phi * slope + beta * e
 *     f(h) = level + (phi + ... + phi^h) * slope
 *
 *     naive2   alpha = 1, and no slope
 *     ses      no slope
 *     holt     phi = 1
 *     damped   0.8 <= phi <= 0.98
 *     theta    the mean of the least-squares line a + b * t and of ses on 2 * x[t] - (a + b * t),
 *              which is ses with a fixed slope of b / 2; at least 0 if every value is positive
 *     comb     the mean of ses, holt and damped */
#include "compose/adjusted.h"
#include "compose/average.h"
#include "methods/smoothing/fitted_smoother.h"

const bc_family basecast__naive2 = {
    .signature = "naive2",
    .summary = "the last value, seasonally adjusted (M4)",
    BC_ADJUSTED(&basecast__plain_smoothers[BC_FORM_NAIVE]),
};

const bc_family basecast__ses = {
    .signature = "ses",
    .summary = "simple exponential smoothing with a fitted weight, seasonally adjusted (M4)",
    BC_ADJUSTED(&basecast__plain_smoothers[BC_FORM_SES]),
};

const bc_family basecast__holt = {
    .signature = "holt",
    .summary = "smoothing of a level and a slope, seasonally adjusted (M4)",
    BC_ADJUSTED(&basecast__plain_smoothers[BC_FORM_HOLT]),
};

const bc_family basecast__damped = {
    .signature = "damped",
    .summary = "smoothing of a level and a slope that fades, seasonally adjusted (M4)",
    BC_ADJUSTED(&basecast__plain_smoothers[BC_FORM_DAMPED]),
};

const bc_family basecast__theta = {
    .signature = "theta",
    .summary = "simple exponential smoothing with half the trend, seasonally adjusted (M4)",
    BC_ADJUSTED(&basecast__plain_smoothers[BC_FORM_THETA]),
};

/* ses, holt and damped stand side by side in their array. */
static const bc_method plain_comb = {.family = &basecast__average,
                                     .period = 1,
                                     .inner = &basecast__plain_smoothers[BC_FORM_SES],
                                     .member_count = 3,
                                     .traits = BC_ESTIMATES,
                                     .min_history = 2,
                                     .size = 3 * sizeof(bc_smoother_state)};

const bc_family basecast__comb = {
    .signature = "comb",
    .summary = "the mean of ses, holt and damped (M4)",
    BC_ADJUSTED(&plain_comb),
};
