/* holt: Holt's linear trend on the seasonally adjusted series x.
 *
 *     e = x[t] - level - slope      level += slope + alpha * e      slope += beta * e
 *     f(h) = level + h * slope
 *
 * alpha, beta and the initial level and slope minimise the sum of e^2. */
#include "compose/adjusted.h"

const bc_family basecast__holt = {
    .signature = "holt",
    .summary = "smoothing of a level and a slope, seasonally adjusted (M4)",
    .spread = basecast__adjusted_spread,
    BC_ADJUSTED(BC_FORM_HOLT, BC_FORM_HOLT),
};
