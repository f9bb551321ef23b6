#include "backtest/options.h"

#include "backtest/plan.h"
#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "metrics/metric.h"

#include <inttypes.h>

static inline basecast_status check_count(int64_t count, const char *name, int64_t limit,
                                          basecast_error *error) {
    if (count < 0) {
        return BC_INVALID(error, "%s is %" PRId64 "; it cannot be negative", name, count);
    }
    if (count > limit) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "%s is %" PRId64 "; the limit is %" PRId64, name,
                       count, limit);
    }
    return BASECAST_OK;
}

static basecast_status check_counts(const basecast_options *options, basecast_error *error) {
    BC_TRY(check_count(options->period, "period", BC_MAX_WINDOW, error));
    BC_TRY(check_count(options->test, "test", BC_MAX_POINTS, error));
    BC_TRY(check_count(options->horizon, "horizon", BC_MAX_HORIZON, error));
    BC_TRY(check_count(options->gap, "gap", BC_MAX_HORIZON, error));
    BC_TRY(check_count(options->gap + options->horizon, "gap + horizon", BC_MAX_HORIZON, error));
    BC_TRY(check_count(options->step, "step", BC_MAX_POINTS, error));
    BC_TRY(check_count(options->window, "window", BC_MAX_WINDOW, error));
    BC_TRY(check_count(options->refit, "refit", BC_MAX_POINTS, error));
    BC_TRY(check_count(options->level_count, "level_count", BC_MAX_PROBABILITIES, error));
    BC_TRY(check_count(options->quantile_count, "quantile_count", BC_MAX_PROBABILITIES, error));
    BC_TRY(check_count(options->model_count, "model_count", BC_MAX_METHODS, error));
    return check_count(options->threads, "threads", BC_MAX_THREADS, error);
}

static basecast_status check_choices(const basecast_options *options, basecast_error *error) {
    for (int64_t i = 0; i < options->level_count; i++) {
        BC_NEED(options->levels, error);
        BC_TRY(basecast__check_level(options->levels[i], error));
    }
    for (int64_t i = 0; i < options->quantile_count; i++) {
        BC_NEED(options->quantiles, error);
        BC_TRY(basecast__check_probability(options->quantiles[i], error));
    }
    if (options->model_count > 0) {
        BC_NEED(options->models, error);
    }
    if (options->intervals < 0 || options->intervals > BASECAST_INTERVALS_EMPIRICAL) {
        return BC_INVALID(error, "intervals is not one of BASECAST_INTERVALS_*");
    }
    if (options->loss < 0 || options->loss > BASECAST_LOSS_PINBALL) {
        return BC_INVALID(error, "loss is not one of BASECAST_LOSS_*");
    }
    if (options->weighting < 0 || options->weighting > BASECAST_WEIGHTS_VOLUME) {
        return BC_INVALID(error, "weighting is not one of BASECAST_WEIGHTS_*");
    }
    if (options->keep < 0 || options->keep >= 2 * (int64_t)BASECAST_KEEP_STEP_VERDICTS) {
        return BC_INVALID(error, "keep has a bit that is none of BASECAST_KEEP_*");
    }
    if (!(options->significance >= 0 && options->significance <= 0.5)) {
        return BC_INVALID(error, "significance must lie between 0 and 0.5, such as 0.05");
    }
    return BASECAST_OK;
}

basecast_status basecast__options_read(const basecast_options *given, basecast_options *options,
                                       basecast_host *host, basecast_error *error) {
    BC_TRY(basecast__struct_read(given, options, sizeof *options, "options", error));
    BC_TRY(basecast__host_read(options->host, host, error));
    BC_TRY(check_counts(options, error));
    BC_TRY(check_choices(options, error));
    options->period = bc_max(options->period, 1);
    options->horizon = bc_max(options->horizon, 1);
    options->step = bc_max(options->step, 1);
    options->threads = bc_max(options->threads, 1);
    options->significance = options->significance == 0 ? 0.05 : options->significance;
    if (options->weights != NULL && options->weighting == BASECAST_WEIGHTS_DEFAULT) {
        options->weighting = BASECAST_WEIGHTS_VOLUME;
    }
    if (options->test > 0 && options->test < options->gap + options->horizon) {
        return BC_INVALID(error, "test is %" PRId64 ", which is less than gap + horizon, %" PRId64,
                          options->test, options->gap + options->horizon);
    }
    return BASECAST_OK;
}

basecast_status basecast_plan_origins(int64_t length, const basecast_options *options,
                                      basecast_plan *plan, basecast_error *error) {
    basecast_options read;
    basecast_host host;
    basecast_plan made;
    BC_TRY(check_count(length, "length", BC_MAX_POINTS, error));
    BC_TRY(basecast__options_read(options, &read, &host, error));
    BC_TRY(basecast__plan_make(&read, length, read.test, &made, error));
    return basecast__struct_write(plan, &made, sizeof made, "plan", error);
}
