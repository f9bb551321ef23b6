#include "inference/sample.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "stats/scan.h"

#include <inttypes.h>
#include <math.h>

basecast_status basecast__check_setting(const char *name, int64_t value, int64_t highest,
                                        int is_limit, basecast_error *error) {
    if (value < 0) {
        return BC_INVALID(error, "%s is negative", name);
    }
    if (value > highest) {
        const basecast_status status = is_limit ? BASECAST_OVER_LIMIT : BASECAST_INVALID_ARGUMENT;
        return BC_FAIL(error, status, "%s is %" PRId64 "; the %s is %" PRId64, name, value,
                       is_limit ? "limit" : "highest choice", highest);
    }
    return BASECAST_OK;
}

static basecast_status read_options(const basecast_test_options *given,
                                    basecast_test_options *options, basecast_error *error) {
    BC_TRY(basecast__struct_read(given, options, sizeof *options, "options", error));
    BC_TRY(basecast__check_setting("horizon", options->horizon, BC_MAX_HORIZON, 1, error));
    BC_TRY(basecast__check_setting("loss", options->loss, BASECAST_LOSS_ABSOLUTE, 0, error));
    BC_TRY(basecast__check_setting("variance", options->variance, BASECAST_VARIANCE_BARTLETT, 0,
                                   error));
    BC_TRY(basecast__check_setting("lags", options->lags, BC_MAX_LAGS, 1, error));
    BC_TRY(basecast__check_setting("fitted_parameters", options->fitted_parameters, BC_MAX_LAGS, 1,
                                   error));
    BC_TRY(
        basecast__check_setting("statistic", options->statistic, BASECAST_STATISTIC_MAX, 0, error));
    BC_TRY(basecast__check_setting("resamples", options->resamples, BC_MAX_RESAMPLES, 1, error));
    BC_TRY(basecast__check_setting("block_length", options->block_length, BC_MAX_POINTS, 1, error));
    if (options->lags != 0 && options->fitted_parameters >= options->lags) {
        return BC_INVALID(error, "fitted_parameters must be less than lags");
    }
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status basecast__sample_open(bc_sample *sample, int64_t count,
                                                            const basecast_test_options *options,
                                                            const basecast_host *host,
                                                            basecast_error *error) {
    BC_TRY(basecast__check_setting("count", count, BC_MAX_POINTS, 1, error));
    BC_TRY(basecast__host_read(host, &sample->host, error));
    BC_TRY(read_options(options, &sample->options, error));
    sample->arena = basecast__arena_open(&sample->host, sample->lent, sizeof sample->lent);
    sample->layout =
        (bc_loss_layout){.host = &sample->host,
                         .origin_count = count,
                         .horizon = 1,
                         .count = count,
                         .overlap = bc_max(1, sample->options.horizon),
                         .power = sample->options.loss == BASECAST_LOSS_SQUARED ? 2 : 1};
    sample->is_present = NULL;
    sample->largest = 0;
    sample->error = error;
    return BASECAST_OK;
}

basecast_status basecast__sample_add(bc_sample *sample, const double *values, const char *name) {
    const int64_t length = sample->layout.origin_count;
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&sample->host, values, length, name, &scan, sample->error));
    sample->largest = fmax(sample->largest, scan.largest);
    if (scan.missing == 0) {
        return BASECAST_OK;
    }
    if (sample->is_present == NULL) {
        sample->is_present = BC_TAKE(&sample->arena, uint8_t, length);
        if (sample->is_present == NULL) {
            return BC_NO_MEMORY(sample->error);
        }
        memset(sample->is_present, 1, (size_t)length);
        sample->layout.is_scored = sample->is_present;
    }
    uint8_t *is_present = sample->is_present;
    const int64_t whole = length - length % 8;
    int64_t count = BC_KERNELS(basecast__loss_loops, sample->host.instruction_set)
                        ->strike_missing(values, whole, is_present);
    for (int64_t i = whole; i < length; i++) {
        is_present[i] &= !isnan(values[i]);
        count += is_present[i];
    }
    sample->layout.count = count;
    return BASECAST_OK;
}

double *basecast__sample_copy(bc_sample *sample, const double *values, double scale) {
    double *copy = BC_TAKE(&sample->arena, double, sample->layout.count + 1);
    for (int64_t i = 0, kept = 0; copy != NULL && i < sample->layout.origin_count; i++) {
        copy[kept] = values[i] * scale;
        kept += sample->is_present == NULL || sample->is_present[i];
    }
    return copy;
}

basecast_status basecast__sample_losses(bc_sample *sample, const bc_loss_layout *layout,
                                        const double *errors, bc_losses *losses) {
    losses->values = BC_TAKE(&sample->arena, double, layout->origin_count);
    if (losses->values == NULL) {
        return BC_NO_MEMORY(sample->error);
    }
    basecast__losses_fill(layout, errors, losses);
    return BASECAST_OK;
}

basecast_test basecast__no_test(int64_t count, basecast_status reason) {
    const double none = bc_undefined(reason);
    return (basecast_test){sizeof(basecast_test), count, none, none, none, none};
}

basecast_test basecast__symmetric_test(int64_t count, double statistic, double tail) {
    return (basecast_test){.size = sizeof(basecast_test),
                           .count = count,
                           .statistic = statistic,
                           .p_value = 2 * tail,
                           .p_less = statistic < 0 ? tail : 1 - tail,
                           .p_greater = statistic < 0 ? 1 - tail : tail};
}
