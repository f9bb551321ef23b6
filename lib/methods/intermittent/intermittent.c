#include "methods/intermittent/intermittent.h"

#include "methods/methods.h"
#include "methods/smoothing/smoother_fit.h"
#include "stats/signs.h"

/* A quarter of zeros is a mean gap of 4/3, next to the usual cut-off of 1.32. */
int basecast__is_intermittent(const double *history, int64_t length, const basecast_host *host) {
    const bc_signs signs = bc_count_signs(host, history, length);
    return signs.negative == 0 && signs.zero > 0 && 3 * signs.zero >= signs.positive;
}

void basecast__fit_demand(const double *values, int64_t count, double *scratch,
                          const basecast_host *host, double *level, double *keep) {
    if (count > 0) {
        const bc_fitted fitted =
            basecast__smoother_fit(BC_FORM_DEMAND, NULL, values, count, scratch, host);
        *level = fitted.smoother.level;
        *keep = fitted.smoother.keep;
    }
}
