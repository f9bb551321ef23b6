/* What a forecaster can be asked: forecasts, quantiles, its parameters and what it is. */
#include "base/traps.h"
#include "metrics/metric.h"
#include "stats/distributions.h"
#include "stream/forecaster.h"

#include <inttypes.h>

static basecast_status check_ready(const basecast_forecaster *forecaster, int64_t steps,
                                   basecast_error *error) {
    const int64_t least = forecaster->layers[0].min_history;
    if (steps < 1) {
        return BC_INVALID(error, "steps is %" PRId64 "; it must be at least 1", steps);
    }
    if (steps > BC_MAX_HORIZON) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "steps is %" PRId64 "; the limit is %d", steps,
                       BC_MAX_HORIZON);
    }
    if (!forecaster->is_fitted) {
        return BC_FAIL(error, BASECAST_TOO_SHORT, "%s has not been fitted",
                       forecaster->recipe.name);
    }
    if (forecaster->seen < least) {
        return BC_FAIL(error, BASECAST_TOO_SHORT,
                       "%s needs %" PRId64 " points of history, and has %" PRId64,
                       forecaster->recipe.name, least, forecaster->seen);
    }
    return BASECAST_OK;
}

/* Gives a reason to each forecast that is not finite, and counts the others. */
static int64_t give_reasons(const basecast_forecaster *forecaster, double *forecasts,
                            int64_t count) {
    int64_t defined = 0;
    for (int64_t i = 0; i < count; i++) {
        forecasts[i] = bc_forecaster_explain(forecaster, forecasts[i]);
        defined += !isnan(forecasts[i]);
    }
    return defined;
}

basecast_status basecast_forecaster_predict(basecast_forecaster *forecaster, int64_t steps,
                                            double *points, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_NEED(points, error);
    BC_TRY(check_ready(forecaster, steps, error));
    const bc_method *method = forecaster->layers;
    BC_TRY(method->family->predict(method, bc_forecaster_state(forecaster), 0, steps, points,
                                   &(bc_work){&forecaster->host, NULL, error, NULL}));
    if (give_reasons(forecaster, points, steps) == 0) {
        const basecast_status reason = basecast_reason(points[0]);
        return BC_FAIL(error, reason, "%s has no forecast: %s", forecaster->recipe.name,
                       basecast_status_text(reason));
    }
    return BASECAST_OK;
}

static basecast_status check_quantiles(const basecast_forecaster *forecaster, int64_t steps,
                                       const double *probabilities, int64_t count,
                                       basecast_error *error) {
    const bc_method *method = forecaster->layers;
    if (count < 1 || count > BC_MAX_PROBABILITIES) {
        return BC_FAIL(error, count < 1 ? BASECAST_INVALID_ARGUMENT : BASECAST_OVER_LIMIT,
                       "probability_count must be from 1 to %d", BC_MAX_PROBABILITIES);
    }
    for (int64_t q = 0; q < count; q++) {
        BC_TRY(basecast__check_probability(probabilities[q], error));
    }
    if (!(method->traits & BC_QUANTILES) ||
        ((method->traits & BC_LEARNS_ERRORS) && steps > method->horizon)) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED,
                       "%s learns its intervals from past errors: create it with levels or "
                       "quantiles, and a horizon of at least %" PRId64,
                       forecaster->recipe.name, steps);
    }
    return check_ready(forecaster, steps, error);
}

/* A stream that raises alerts asks for the same few probabilities after every value. */
static double normal_quantile_at(basecast_forecaster *forecaster, int64_t q, double probability) {
    if (q >= BC_REMEMBERED_QUANTILES) {
        return basecast__normal_quantile(probability);
    }
    if (forecaster->last_probabilities[q] != probability) {
        forecaster->last_probabilities[q] = probability;
        forecaster->last_normal[q] = basecast__normal_quantile(probability);
    }
    return forecaster->last_normal[q];
}

/* A method writes its points too. They go to the stack, so it is asked in pieces. */
basecast_status basecast_forecaster_quantiles(basecast_forecaster *forecaster, int64_t steps,
                                              const double *probabilities,
                                              int64_t probability_count, double *quantiles,
                                              basecast_error *error) {
    enum { PIECE = 512 };
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_NEED(probabilities, error);
    BC_NEED(quantiles, error);
    BC_TRY(check_quantiles(forecaster, steps, probabilities, probability_count, error));
    double normal[BC_MAX_PROBABILITIES];
    for (int64_t q = 0; q < probability_count; q++) {
        normal[q] = normal_quantile_at(forecaster, q, probabilities[q]);
    }
    const bc_probabilities wanted = {probabilities, normal, probability_count};
    bc_work work = {&forecaster->host, NULL, error, NULL};
    for (int64_t first = 0; first < steps; first += PIECE) {
        double points[PIECE];
        BC_TRY(basecast__method_quantiles(forecaster->layers, bc_forecaster_state(forecaster),
                                          first, bc_min(PIECE, steps - first), points, &wanted,
                                          quantiles + first, steps, &work));
    }
    give_reasons(forecaster, quantiles, probability_count * steps);
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status
basecast_forecaster_describe(const basecast_forecaster *forecaster,
                             void (*visit)(void *context, const char *name, double value),
                             void *context, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_NEED(visit, error);
    const bc_method *method = forecaster->layers;
    if (!forecaster->is_fitted) {
        return check_ready(forecaster, 1, error);
    }
    bc_method_describe(method, bc_forecaster_state(forecaster), visit, context);
    return BASECAST_OK;
}

const char *basecast_forecaster_method(const basecast_forecaster *forecaster) {
    return forecaster == NULL ? NULL : forecaster->recipe.name;
}

int64_t basecast_forecaster_period(const basecast_forecaster *forecaster) {
    return forecaster == NULL ? 0 : forecaster->recipe.period;
}

int64_t basecast_forecaster_seen(const basecast_forecaster *forecaster) {
    return forecaster == NULL ? 0 : forecaster->earlier + forecaster->seen;
}

int32_t basecast_forecaster_is_fitted(const basecast_forecaster *forecaster) {
    return forecaster != NULL && forecaster->is_fitted;
}
