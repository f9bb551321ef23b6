/* naive2: the naive method on the seasonally adjusted series x.
 *
 *     f(h) = x[n], with the season of time n + h put back */
#include "compose/adjusted.h"

const bc_family basecast__naive2 = {
    .signature = "naive2",
    .summary = "the last value, seasonally adjusted (M4)",
    .spread = basecast__adjusted_spread,
    BC_ADJUSTED(BC_FORM_NAIVE, BC_FORM_NAIVE),
};
