/* ses: simple exponential smoothing of the seasonally adjusted series x.
 *
 *     e = x[t] - level      level += alpha * e      f(h) = level
 *
 * alpha and the initial level minimise the sum of e^2. */
#include "compose/adjusted.h"

const bc_family basecast__ses = {
    .signature = "ses",
    .summary = "simple exponential smoothing with a fitted weight, seasonally adjusted (M4)",
    .spread = basecast__adjusted_spread,
    BC_ADJUSTED(BC_FORM_SES, BC_FORM_SES),
};
