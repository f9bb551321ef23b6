/* A forecaster's life: made, fitted, fed and released. */
#include "stream/forecaster.h"

#include "base/error.h"
#include "base/traps.h"
#include "stats/scan.h"
#include "stream/forecaster_scores.h"

#include <inttypes.h>

int64_t basecast__forecaster_bytes(const bc_recipe *recipe, const bc_method *method) {
    return (int64_t)sizeof(basecast_forecaster) + method->size + bc_scores_size(recipe);
}

void basecast__forecaster_choose_step(basecast_forecaster *forecaster) {
    const bc_method *method = forecaster->layers;
    const int is_plain = forecaster->is_fitted && !forecaster->recipe.keeps_scores &&
                         method->family->reserve == NULL && forecaster->seen >= method->min_history;
    forecaster->quick_step = is_plain ? method->family->step : NULL;
}

/* The method within a training window or past errors. What a family itself contains is static. */
static const bc_method *wrapped_by(const bc_method *method) {
    return method->family->inner == NULL ? method->inner : NULL;
}

static void copy_layers(basecast_forecaster *forecaster, const bc_method *method) {
    for (bc_method *layer = forecaster->layers; method != NULL;
         layer++, method = wrapped_by(method)) {
        *layer = *method;
        layer->inner = wrapped_by(method) == NULL ? method->inner : layer + 1;
        if (method->model != NULL) {
            forecaster->model = *method->model;
            forecaster->model.name = forecaster->recipe.name;
            layer->model = &forecaster->model;
        }
    }
}

basecast_status basecast__forecaster_open(const bc_recipe *recipe, const bc_method *method,
                                          const basecast_host *host, void *memory,
                                          int64_t memory_size, basecast_forecaster **forecaster,
                                          basecast_error *error) {
    const int64_t bytes = basecast__forecaster_bytes(recipe, method);
    if (memory != NULL && memory_size < bytes) {
        return BC_INVALID(error, "memory_size is %" PRId64 "; %s needs %" PRId64, memory_size,
                          recipe->name, bytes);
    }
    if ((uintptr_t)memory % sizeof(double) != 0) {
        return BC_INVALID(error, "memory is not aligned like malloc's");
    }
    basecast_forecaster *made = memory != NULL ? memory : basecast__allocate(host, bytes, 1);
    if (made == NULL) {
        return BC_NO_MEMORY(error);
    }
    *made = (basecast_forecaster){.is_fitted = !(method->traits & BC_ESTIMATES),
                                  .host = *host,
                                  .recipe = *recipe,
                                  .owns_memory = memory == NULL};
    copy_layers(made, method);
    bc_work work = {&made->host, NULL, error, NULL};
    const basecast_status status =
        basecast__method_open(made->layers, bc_forecaster_state(made), &work);
    if (status != BASECAST_OK) {
        basecast__release(host, memory == NULL ? made : NULL);
        return status;
    }
    if (recipe->keeps_scores) {
        basecast__scores_start(made, NULL, 0);
    }
    *forecaster = made;
    return BASECAST_OK;
}

void basecast_forecaster_destroy(basecast_forecaster *forecaster) {
    if (forecaster == NULL) {
        return;
    }
    const basecast_host host = forecaster->host;
    bc_method_close(forecaster->layers, bc_forecaster_state(forecaster), &host);
    basecast__release(&host, forecaster->owns_memory ? forecaster : NULL);
}

static int can_fail_to_fit(const bc_method *method) {
    while (wrapped_by(method) != NULL) {
        method = method->inner;
    }
    return (method->traits & BC_ESTIMATES) || method->family->reserve != NULL;
}

/* A fit that can fail goes into a new state, which then takes the old one's place. */
static basecast_status fit_state(const bc_method *method, void *state, const double *history,
                                 int64_t length, bc_work *work) {
    if (!can_fail_to_fit(method)) {
        return basecast__method_fit(method, state, history, length, 0, work);
    }
    void *fresh = bc_arena_take(work->arena, method->size, 1);
    if (fresh == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    BC_TRY(basecast__method_open(method, fresh, work));
    const basecast_status status = basecast__method_fit(method, fresh, history, length, 0, work);
    bc_method_close(method, status == BASECAST_OK ? state : fresh, work->host);
    if (status == BASECAST_OK) {
        memcpy(state, fresh, (size_t)method->size);
    }
    return status;
}

static basecast_status fit_forecaster(basecast_forecaster *forecaster, const double *history,
                                      int64_t length, int is_refit, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&forecaster->host, history, length, "history", &scan, error));
    const double none = 0;
    history = length == 0 ? &none : history;
    bc_arena arena = basecast__arena_open(&forecaster->host, NULL, 0);
    const basecast_status status =
        fit_state(forecaster->layers, bc_forecaster_state(forecaster), history, length,
                  &(bc_work){&forecaster->host, &arena, error, NULL});
    basecast__arena_close(&arena);
    BC_TRY(status);
    forecaster->earlier = is_refit ? bc_max(basecast_forecaster_seen(forecaster) - length, 0) : 0;
    forecaster->seen = length;
    forecaster->is_fitted = 1;
    forecaster->has_next = 0;
    forecaster->has_huge = scan.largest > BC_HUGE;
    if (forecaster->recipe.keeps_scores) {
        (is_refit ? basecast__scores_resume : basecast__scores_start)(forecaster, history, length);
    }
    basecast__forecaster_choose_step(forecaster);
    return BASECAST_OK;
}

basecast_status basecast_forecaster_fit(basecast_forecaster *forecaster, const double *history,
                                        int64_t length, basecast_error *error) {
    return fit_forecaster(forecaster, history, length, 0, error);
}

basecast_status basecast_forecaster_refit(basecast_forecaster *forecaster, const double *history,
                                          int64_t length, basecast_error *error) {
    return fit_forecaster(forecaster, history, length, 1, error);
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

static int takes_singly(const basecast_forecaster *forecaster) {
    return forecaster->recipe.keeps_scores || (forecaster->layers[0].traits & BC_LEARNS_ERRORS);
}

static basecast_status need_fitted(const basecast_forecaster *forecaster, basecast_error *error) {
    return forecaster->is_fitted
               ? BASECAST_OK
               : BC_INVALID(error, "%s has parameters to estimate, so fit it first",
                            forecaster->recipe.name);
}

static basecast_status take(basecast_forecaster *forecaster, const double *values, int64_t count,
                            double largest, bc_work *work) {
    const bc_method *method = forecaster->layers;
    void *state = bc_forecaster_state(forecaster);
    BC_TRY(need_fitted(forecaster, work->error));
    BC_TRY(bc_method_reserve(method, state, count, work));
    const int keeps_scores = forecaster->recipe.keeps_scores != 0;
    const int64_t each = takes_singly(forecaster) ? 1 : count;
    for (int64_t t = 0; t < count; t += each) {
        double bounds[2 * BC_MAX_COVERAGES];
        if (keeps_scores) {
            BC_TRY(forecast_next(forecaster, work->error));
        }
        if (forecaster->recipe.coverage_count > 0) {
            BC_TRY(basecast__scores_bounds(forecaster, bounds, work->error));
        }
        BC_TRY(method->family->advance(method, state, values + t, each, work));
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

static void swap_bytes(char *a, char *b, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

/* A user's model that is scored, or learns intervals, takes a block value by value and may fail
 * partway. A copy from before the block then takes the stream's place. A model that cannot be
 * copied must be fitted again. */
static basecast_status take_all_or_none(basecast_forecaster *forecaster, const double *values,
                                        int64_t count, double largest, bc_work *work) {
    basecast_forecaster *copy = NULL;
    if (basecast_forecaster_clone(forecaster, &copy, NULL) == BASECAST_NO_MEMORY) {
        return BC_NO_MEMORY(work->error);
    }
    const int64_t seen = forecaster->seen;
    bc_forecaster_scores scores;
    if (forecaster->recipe.keeps_scores) {
        scores = *bc_scores_of(forecaster);
    }
    const basecast_status status = take(forecaster, values, count, largest, work);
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
    const int may_fail_partway =
        forecaster->recipe.is_model && count > 1 && takes_singly(forecaster);
    return (may_fail_partway ? take_all_or_none : take)(
        forecaster, values, count, scan.largest, &(bc_work){&forecaster->host, NULL, error, NULL});
}

basecast_status basecast__check_skip(int64_t count, basecast_error *error) {
    if (count < 0 || count > BC_MAX_WINDOW) {
        return BC_FAIL(error, count < 0 ? BASECAST_INVALID_ARGUMENT : BASECAST_OVER_LIMIT,
                       "count is %" PRId64 "; it must be from 0 to %d", count, BC_MAX_WINDOW);
    }
    return BASECAST_OK;
}

/* A user's model gets one update, which it takes wholly or not at all. */
static basecast_status skip_model(basecast_forecaster *forecaster, int64_t count,
                                  basecast_error *error) {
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
    bc_work work = {&forecaster->host, NULL, error, NULL};
    BC_TRY(take(forecaster, &value, 1, fabs(value), &work));
    /* The value has been taken, so the call has not failed, whatever becomes of the forecast. */
    (void)forecast_next(forecaster, NULL);
    *forecast = bc_forecaster_explain(forecaster, forecaster->next);
    forecaster->has_next &= forecaster->quick_step == NULL;
    return BASECAST_OK;
}

__attribute__((noinline)) static basecast_status explain(const basecast_forecaster *forecaster,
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
    return isfinite(*forecast) ? BASECAST_OK : explain(forecaster, forecast);
}
