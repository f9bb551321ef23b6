/* constant:V: the forecast is V. */
#include "method/bulk.h"

static void constant_take(const bc_method *method, void *state, double value) {
    (void)method, (void)state, (void)value;
}

static double constant_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)state, (void)ahead;
    return method->constant;
}

BC_BULK_FORMS(constant, constant_take, constant_level, NULL)

const bc_family basecast__constant = {
    .signature = "constant:V",
    .summary = "always V",
    .traits = BC_LOCAL,
    BC_BULK_SLOTS(constant),
    .skip = basecast__skip_all,
};
