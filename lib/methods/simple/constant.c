/* constant:V: the forecast is V. */
#include "method/cycle.h"
#include "methods/families.h"

static void resolve(bc_method *method) {
    method->traits = BC_LOCAL;
    method->min_history = 0;
    method->size = bc_cycle_size(method);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    basecast__cycle_open(method, state);
    ((bc_cycle *)state)->levels[0] = method->a;
    return BASECAST_OK;
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)method, (void)state, (void)values, (void)count, (void)work;
    return BASECAST_OK;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method, (void)state, (void)codec;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the slot's type
static void trace(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes) {
    (void)state, (void)values, (void)slopes;
    for (int64_t t = 0; t < count; t++) {
        levels[t] = method->a;
    }
}

const bc_family basecast__constant = {.signature = "constant:V",
                                      .summary = "always V",
                                      .resolve = resolve,
                                      .open = open_state,
                                      .advance = advance,
                                      .predict = basecast__cycle_predict,
                                      .serialize = serialize,
                                      .trace = trace,
                                      .sweep = basecast__sweep_by_tracing};
