/* damped: Holt's method with a slope that fades, on the seasonally adjusted series x.
 *
 *     slope *= phi      e = x[t] - level - slope      level += slope + alpha * e
 *     slope += beta * e      f(h) = level + (phi + ... + phi^h) * slope
 *
 * alpha, beta, phi and the initial level and slope minimise the sum of e^2. */
#include "compose/adjusted.h"

const bc_family basecast__damped = {
    .signature = "damped",
    .summary = "smoothing of a level and a slope that fades, seasonally adjusted (M4)",
    .spread = basecast__adjusted_spread,
    BC_ADJUSTED(BC_FORM_DAMPED, BC_FORM_DAMPED),
};
