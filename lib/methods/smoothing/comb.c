/* comb: f(h) = (ses + holt + damped) / 3, each fitted to the same seasonally adjusted series. */
#include "compose/adjusted.h"

const bc_family basecast__comb = {
    .signature = "comb",
    .summary = "the mean of ses, holt and damped (M4)",
    BC_ADJUSTED(BC_FORM_SES, BC_FORM_DAMPED),
};
