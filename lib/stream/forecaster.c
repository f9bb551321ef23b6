/* Gives a forecaster its values: one, a block, or a run of missing ones. */
#include "stream/forecaster.h"

#include "base/error.h"
#include "base/traps.h"
#include "stats/scan.h"
#include "stream/forecaster_scores.h"

#include <inttypes.h>

void basecast__forecaster_choose_step(basecast_forecaster *forecaster) {
    const bc_method *method = forecaster->layers;
    const int is_plain = forecaster->is_fitted && !forecaster->recipe.keeps_scores &&
                         method->family->reserve == NULL && forecaster->seen >= method->min_history;
    forecaster->quick_step = is_plain ? method->family->step : NULL;
}

/* Sets `next`: NaN while there is too little history or if a model fails, as the stream goes on. */
static basecast_status forecast_next(basecast_forecaster *forecaster, basecast_error *error) {
    const bc_method *method = forecaster->layers;
    if (forecaster->has_next) {
        return BASECAST_OK;
    }
    basecast_error cause;
    const basecast_status status =
        forecaster->seen < method->min_history
            ? BASECAST_TOO_SHORT
            : method->family->predict(method, bc_forecaster_state(forecaster), 0, 1,
                                      &forecaster->next,
                                      &(bc_work){&forecaster->host, NULL, &cause, NULL});
    if (status != BASECAST_OK) {
        forecaster->next = bc_undefined(status);
    }
    forecaster->has_next = status != BASECAST_CANCELLED && status != BASECAST_NO_MEMORY;
    return forecaster->has_next ? BASECAST_OK : BC_FAIL(error, status, "%s", cause.message);
}

/* Whether each value must be forecast before it is taken. */
static int takes_singly(const basecast_forecaster *forecaster) {
    return forecaster->recipe.keeps_scores || (forecaster->layers[0].traits & BC_LEARNS_ERRORS);
}

static basecast_status need_fitted(const basecast_forecaster *forecaster, basecast_error *error) {
    return forecaster->is_fitted
               ? BASECAST_OK
               : BC_INVALID(error, "%s has parameters to estimate, so fit it first",
                            forecaster->recipe.name);
}

static basecast_status take_block(basecast_forecaster *forecaster, const double *values,
                                  int64_t count, double largest, basecast_error *error) {
    const bc_method *method = forecaster->layers;
    bc_work work = {&forecaster->host, NULL, error, NULL};
    void *state = bc_forecaster_state(forecaster);
    BC_TRY(need_fitted(forecaster, error));
    BC_TRY(bc_method_reserve(method, state, count, &work));
    const int keeps_scores = forecaster->recipe.keeps_scores != 0;
    const int64_t each = takes_singly(forecaster) ? 1 : count;
    for (int64_t t = 0; t < count; t += each) {
        double bounds[2 * BC_MAX_COVERAGES];
        if (keeps_scores) {
            BC_TRY(forecast_next(forecaster, error));
        }
        if (forecaster->recipe.coverage_count > 0) {
            BC_TRY(basecast__scores_bounds(forecaster, bounds, error));
        }
        BC_TRY(method->family->advance(method, state, values + t, each, &work));
        forecaster->seen += each;
        forecaster->has_next = 0;
        if (keeps_scores) {
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the scan refused a NULL
            basecast__scores_add(forecaster, values[t], bounds);
        }
    }
    forecaster->has_huge |= largest > BC_HUGE;
    basecast__forecaster_choose_step(forecaster);
    return BASECAST_OK;
}

__attribute__((cold)) static void swap_bytes(char *a, char *b, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

/* A user's model that is scored, or learns intervals, takes a block value by value and may fail
 * partway. A copy from before the block then takes the stream's place. A model that cannot be
 * copied must be fitted again. */
__attribute__((cold)) static basecast_status take_all_or_none(basecast_forecaster *forecaster,
                                                              const double *values, int64_t count,
                                                              double largest,
                                                              basecast_error *error) {
    basecast_forecaster *copy = NULL;
    if (basecast_forecaster_clone(forecaster, &copy, NULL) == BASECAST_NO_MEMORY) {
        return BC_NO_MEMORY(error);
    }
    const int64_t seen = forecaster->seen;
    bc_forecaster_scores scores;
    if (forecaster->recipe.keeps_scores) {
        scores = *bc_scores_of(forecaster);
    }
    const basecast_status status = take_block(forecaster, values, count, largest, error);
    if (status != BASECAST_OK && forecaster->seen != seen) {
        forecaster->seen = seen;
        forecaster->has_next = 0;
        forecaster->is_fitted = copy != NULL;
        if (copy != NULL) {
            swap_bytes(bc_forecaster_state(forecaster), bc_forecaster_state(copy),
                       forecaster->layers[0].size + bc_scores_size(&forecaster->recipe));
        }
        if (forecaster->recipe.keeps_scores) {
            *bc_scores_of(forecaster) = scores;
        }
    }
    basecast_forecaster_destroy(copy);
    return status;
}

basecast_status basecast_forecaster_update(basecast_forecaster *forecaster, const double *values,
                                           int64_t count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    bc_scan scan = {0};
    if (count != 1 || values == NULL || fabs(values[0]) > BC_HUGE) {
        BC_TRY(basecast__scan_argument(&forecaster->host, values, count, "values", &scan, error));
    }
    return forecaster->recipe.is_model && count > 1 && takes_singly(forecaster)
               ? take_all_or_none(forecaster, values, count, scan.largest, error)
               : take_block(forecaster, values, count, scan.largest, error);
}

basecast_status basecast__check_skip(int64_t count, basecast_error *error) {
    if (count < 0 || count > BC_MAX_WINDOW) {
        return BC_FAIL(error, count < 0 ? BASECAST_INVALID_ARGUMENT : BASECAST_OVER_LIMIT,
                       "count is %" PRId64 "; it must be from 0 to %d", count, BC_MAX_WINDOW);
    }
    return BASECAST_OK;
}

/* A user's model gets one update, which it takes wholly or not at all. */
__attribute__((cold)) static basecast_status skip_model(basecast_forecaster *forecaster,
                                                        int64_t count, basecast_error *error) {
    double *absent = basecast__allocate(&forecaster->host, count, sizeof(double));
    if (absent == NULL) {
        return BC_NO_MEMORY(error);
    }
    bc_repeat_forecast(NAN, count, absent);
    const basecast_status status = basecast_forecaster_update(forecaster, absent, count, error);
    basecast__release(&forecaster->host, absent);
    return status;
}

basecast_status basecast_forecaster_skip(basecast_forecaster *forecaster, int64_t count,
                                         basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_TRY(basecast__check_skip(count, error));
    BC_TRY(need_fitted(forecaster, error));
    if (count == 0) {
        return BASECAST_OK;
    }
    if (forecaster->recipe.is_model) {
        return skip_model(forecaster, count, error);
    }
    BC_TRY(basecast__method_skip(forecaster->layers, bc_forecaster_state(forecaster), count,
                                 &(bc_work){&forecaster->host, NULL, error, NULL}));
    forecaster->seen += count;
    forecaster->has_next = 0;
    if (forecaster->recipe.keeps_scores) {
        bc_scores_of(forecaster)->running.last = NAN;
    }
    basecast__forecaster_choose_step(forecaster);
    return BASECAST_OK;
}

__attribute__((noinline)) static basecast_status step_in_full(basecast_forecaster *forecaster,
                                                              double value, double *forecast,
                                                              basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_NEED(forecast, error);
    if (isinf(value)) {
        return BC_FAIL(error, BASECAST_INFINITE, "value %" PRId64 " of the stream is infinite",
                       basecast_forecaster_seen(forecaster) + 1);
    }
    BC_TRY(take_block(forecaster, &value, 1, fabs(value), error));
    /* The value has been taken, so the call has not failed, whatever becomes of the forecast. */
    (void)forecast_next(forecaster, NULL);
    *forecast = bc_forecaster_explain(forecaster, forecaster->next);
    forecaster->has_next &= forecaster->quick_step == NULL; /* which would not keep it current */
    return BASECAST_OK;
}

__attribute__((noinline)) static basecast_status add_reason(const basecast_forecaster *forecaster,
                                                            double *forecast) {
    *forecast = bc_forecaster_explain(forecaster, *forecast);
    return BASECAST_OK;
}

basecast_status basecast_forecaster_step(basecast_forecaster *forecaster, double value,
                                         double *forecast, basecast_error *error) {
    if (forecaster == NULL || forecast == NULL || forecaster->quick_step == NULL ||
        !islessequal(fabs(value), BC_HUGE)) {
        return step_in_full(forecaster, value, forecast, error);
    }
    forecaster->seen++;
    *forecast = forecaster->quick_step(forecaster->layers, bc_forecaster_state(forecaster), value);
    return isfinite(*forecast) ? BASECAST_OK : add_reason(forecaster, forecast);
}
