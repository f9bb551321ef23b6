/* The Diebold-Mariano test on arrays, as R's forecast package has it. */
#include "base/abi.h"
#include "base/error.h"
#include "base/traps.h"
#include "inference/differential.h"
#include "inference/sample.h"
#include "stats/distributions.h"

#include <inttypes.h>
#include <math.h>

/* The losses of more origins would need fresh pages, which cost more than a second pass. */
enum { MAX_STORED = 4096 };

static basecast_status run_diebold_mariano(bc_sample *sample, const double *errors,
                                           const double *other_errors, basecast_test *test) {
    BC_TRY(basecast__sample_add(sample, errors, "errors"));
    BC_TRY(basecast__sample_add(sample, other_errors, "other_errors"));
    const bc_loss_layout *layout = &sample->layout;
    if (layout->count <= layout->overlap) {
        *test = basecast__no_test(layout->count, BASECAST_TOO_FEW_POINTS);
        return BASECAST_OK;
    }
    const int is_stored = layout->origin_count <= MAX_STORED;
    double *room =
        BC_TAKE(&sample->arena, double,
                is_stored ? 2 * layout->origin_count : basecast__differential_room(layout));
    if (room == NULL) {
        return BC_NO_MEMORY(sample->error);
    }
    bc_losses a = {.values = is_stored ? room : NULL};
    bc_losses b = {.values = is_stored ? room + layout->origin_count : NULL};
    basecast__losses_fill(layout, errors, &a);
    basecast__losses_fill(layout, other_errors, &b);
    bc_moments moments;
    const basecast_status reason = basecast__differential(layout, &a, &b, room, &moments);
    if (reason != BASECAST_OK) {
        *test = basecast__no_test(layout->count, reason);
        return BASECAST_OK;
    }
    const double variance =
        sample->options.variance == BASECAST_VARIANCE_ACF ? moments.truncated : moments.bartlett;
    /* R answers a variance that is not positive by testing again as if nothing overlapped. */
    const double statistic =
        moments.mean / (variance > 0
                            ? basecast__standard_error(variance, layout->count, layout->overlap)
                            : basecast__standard_error(moments.variance, layout->count, 1));
    const double tail = basecast__student_tail(fabs(statistic), (double)(layout->count - 1));
    *test = basecast__symmetric_test(layout->count, statistic, tail);
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status
basecast_diebold_mariano(const double *errors, int64_t count, const double *other_errors,
                         int64_t other_count, const basecast_test_options *options,
                         const basecast_host *host, basecast_test *test, basecast_error *error) {
    BC_HOLD_TRAPS;
    if (count != other_count) {
        return BC_INVALID(error,
                          "errors has %" PRId64 " values and other_errors has %" PRId64
                          "; the test needs both methods' errors at the same points",
                          count, other_count);
    }
    bc_sample sample;
    BC_TRY(basecast__sample_open(&sample, count, options, host, error));
    basecast_test found;
    const basecast_status status = run_diebold_mariano(&sample, errors, other_errors, &found);
    basecast__arena_close(&sample.arena);
    BC_TRY(status);
    return basecast__struct_write(test, &found, sizeof found, "test", error);
}
