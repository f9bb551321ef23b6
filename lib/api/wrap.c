#include "api/wrap.h"

#include "compose/compose.h"

static void enclose(bc_method *method, bc_method *inner, const bc_family *wrapper, int64_t window) {
    *inner = *method;
    *method = (bc_method){.family = wrapper,
                          .period = 1,
                          .window = window,
                          .horizon = inner->horizon,
                          .inner = inner};
    bc_method_resolve(method);
}

static void limit_training(bc_method *method, int64_t window, bc_method *inner) {
    const bc_family *family = method->family;
    if (method->min_history > window) {
        method->min_history = BC_NEVER;
    } else if (method->model != NULL && method->model->update == NULL) {
        method->window = window;
    } else if (family->rolling_form != NULL && !method->with_intervals) {
        method->family = family->rolling_form;
        method->window = window;
        bc_method_resolve(method);
        method->min_history = 1;
    } else if (method->with_intervals || !(method->traits & BC_LOCAL)) {
        enclose(method, inner, &basecast__training_window, window);
    }
}

basecast_status basecast__method_wrap(bc_method *method, const bc_wrapping *how,
                                      bc_method inside[BC_MAX_LAYERS - 1], basecast_error *error) {
    if (method->model != NULL && method->model->forecasts != NULL) {
        return BASECAST_OK;
    }
    const int32_t if_suited = method->traits & BC_IF_SUITED;
    const int is_asked = how->intervals != BC_NO_INTERVALS_ASKED;
    const int has_own =
        (method->traits & BC_QUANTILES) && how->intervals != BC_EMPIRICAL_INTERVALS_ASKED;
    /* Under a training window, a formula would take a lag or a mean off its rolling form. */
    method->with_intervals =
        (int16_t)(has_own && (is_asked || (how->offers_formula && how->window == 0)));
    bc_method_resolve(method);
    if (!method->with_intervals && method->model == NULL) {
        method->traits &= ~BC_QUANTILES;
    }
    if (how->window > 0) {
        limit_training(method, how->window, &inside[1]);
    }
    if (is_asked && !has_own && method->min_history != BC_NEVER) {
        if (how->horizon > BC_MAX_EMPIRICAL_HORIZON) {
            return BC_FAIL(error, BASECAST_OVER_LIMIT,
                           "intervals from past errors reach at most %d steps ahead",
                           BC_MAX_EMPIRICAL_HORIZON);
        }
        enclose(method, &inside[0], &basecast__past_errors, 0);
    }
    method->traits |= if_suited;
    return BASECAST_OK;
}
