#include "method/method.h"

#include "base/error.h"
#include "stats/distributions.h"

#include <inttypes.h>
#include <math.h>

basecast_status basecast__method_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work) {
    const bc_family *family = method->family;
    if ((method->traits & BC_ESTIMATES) && length < method->min_history) {
        return BC_FAIL(work->error, BASECAST_TOO_SHORT,
                       "the method needs %" PRId64 " points of history, and has %" PRId64,
                       method->min_history, length);
    }
    if (family->fit != NULL) {
        const bc_arena_mark mark = bc_arena_here(work->arena);
        const basecast_status status = family->fit(method, state, history, length, resumed, work);
        bc_arena_rewind(work->arena, mark);
        return status;
    }
    bc_method_close(method, state, work->host);
    BC_TRY(family->open(method, state, work));
    BC_TRY(bc_method_reserve(method, state, length, work));
    return family->advance(method, state, history, length, work);
}

basecast_status basecast__method_quantiles(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points,
                                           const bc_probabilities *odds, double *rows,
                                           int64_t stride, bc_work *work) {
    const bc_family *family = method->family;
    if (family->quantiles != NULL) {
        return family->quantiles(method, state, first, steps, points, odds, rows, stride, work);
    }
    BC_TRY(family->predict(method, state, first, steps, points, work));
    /* The last row holds the standard errors until it is written itself. */
    double *deviations = rows + (odds->count - 1) * stride;
    const double freedom = family->spread(method, state, first, steps, deviations);
    for (int64_t q = 0; q < odds->count; q++) {
        const double z = odds->normal[q];
        const double multiple =
            freedom > 0 ? basecast__student_quantile(odds->values[q], z, freedom) : z;
        for (int64_t s = 0; s < steps; s++) {
            rows[q * stride + s] =
                isnan(points[s]) ? points[s] : points[s] + multiple * deviations[s];
        }
    }
    return BASECAST_OK;
}
