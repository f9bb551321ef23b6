/* theta: the mean of the least-squares line a + b * t of the seasonally adjusted series x, and of
 * simple exponential smoothing of the doubled line 2 * x[t] - (a + b * t).
 *
 *     f(h) = (a + b * (n + h) + level) / 2, and at least 0 if every value is positive
 *
 * That is the same as smoothing x with a fixed slope of b / 2, which is how it is computed. */
#include "compose/adjusted.h"

const bc_family basecast__theta = {
    .signature = "theta",
    .summary = "simple exponential smoothing with half the trend, seasonally adjusted (M4)",
    BC_ADJUSTED(BC_FORM_THETA, BC_FORM_THETA),
};
