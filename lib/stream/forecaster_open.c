/* A forecaster is opened, fitted and destroyed here. forecaster.c gives it its values. */
#include "base/traps.h"
#include "stats/scan.h"
#include "stream/forecaster_scores.h"

#include <inttypes.h>

int64_t basecast__forecaster_bytes(const bc_recipe *recipe, const bc_method *method) {
    return (int64_t)sizeof(basecast_forecaster) + method->size + bc_scores_size(recipe);
}

/* The method inside a training window or past errors, or NULL. The `inner` of a family is a
 * constant, so it needs no copy. */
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
    void *fresh = basecast__arena_take(work->arena, method->size, 1);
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
