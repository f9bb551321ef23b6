#include "methods/smoothing/fitted_smoother.h"

#include "base/error.h"

static const bc_family smoother_families[BC_FORM_THETA + 1];

static bc_form form_of(const bc_method *method) {
    return (bc_form)(method->family - smoother_families);
}

static basecast_status smoother_fit(const bc_method *method, void *state, const double *history,
                                    int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    BC_TRY(basecast__need_observed(method, history, length, work));
    double *scratch = BC_TAKE(work->arena, double, length);
    if (scratch == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *(bc_fitted *)state =
        basecast__smoother_fit(form_of(method), history, length, scratch, work->host);
    return BASECAST_OK;
}

static basecast_status smoother_advance(const bc_method *method, void *state, const double *values,
                                        int64_t count, bc_work *work) {
    (void)method, (void)work;
    basecast__smoother_run(&((bc_fitted *)state)->smoother, values, count, 0);
    return BASECAST_OK;
}

static basecast_status smoother_predict(const bc_method *method, void *state, int64_t first,
                                        int64_t steps, double *points, bc_work *work) {
    (void)method, (void)work;
    basecast__smoother_forecasts(&((bc_fitted *)state)->smoother, first, steps, points);
    return BASECAST_OK;
}

static double smoother_standard_errors(const bc_method *method, const void *state, int64_t first,
                                       int64_t steps, double *deviations) {
    (void)method;
    const bc_fitted *fitted = state;
    basecast__smoother_standard_errors(&fitted->smoother, fitted->sigma, first, steps, deviations);
    return 0;
}

static void smoother_serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method;
    bc_fitted *fitted = state;
    basecast__smoother_serialize(codec, &fitted->smoother);
    bc_codec_number(codec, &fitted->first_level);
    bc_codec_number(codec, &fitted->first_slope);
    bc_codec_number(codec, &fitted->root_sse);
    bc_codec_number(codec, &fitted->sigma);
}

static void smoother_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                              void *context) {
    const bc_form form = form_of(method);
    const bc_fitted *fitted = state;
    const int has_beta = form == BC_FORM_HOLT || form == BC_FORM_DAMPED;
    const struct {
        const char *name;
        double value;
        int applies;
    } estimates[] = {
        {"alpha", 1 - fitted->smoother.keep, form != BC_FORM_NAIVE},
        {"beta", fitted->smoother.beta, has_beta},
        {"phi", fitted->smoother.phi, form == BC_FORM_DAMPED},
        {"l0", fitted->first_level, form != BC_FORM_NAIVE},
        {"b0", fitted->first_slope, has_beta},
        {"drift", fitted->first_slope, form == BC_FORM_THETA},
        {"sse", fitted->root_sse * fitted->root_sse, 1},
    };
    for (size_t i = 0; i < sizeof estimates / sizeof estimates[0]; i++) {
        if (estimates[i].applies) {
            visit(context, estimates[i].name, bc_in_range(estimates[i].value));
        }
    }
}

static const bc_fitted unfitted = {.smoother = {.level = NAN, .phi = 1}};

#define SMOOTHER_FAMILY(name)                                                                      \
    {                                                                                              \
        .signature = (name), .initial = &unfitted, .fit = smoother_fit, .is_cached = 1,            \
        .advance = smoother_advance, .predict = smoother_predict,                                  \
        .standard_errors = smoother_standard_errors, .serialize = smoother_serialize,              \
        .describe = smoother_describe                                                              \
    }

static const bc_family smoother_families[BC_FORM_THETA + 1] = {
    [BC_FORM_NAIVE] = SMOOTHER_FAMILY("naive2"), [BC_FORM_SES] = SMOOTHER_FAMILY("ses"),
    [BC_FORM_HOLT] = SMOOTHER_FAMILY("holt"),    [BC_FORM_DAMPED] = SMOOTHER_FAMILY("damped"),
    [BC_FORM_THETA] = SMOOTHER_FAMILY("theta"),
};

#define PLAIN_SMOOTHER(form, needed, more_traits)                                                  \
    [form] = {.family = &smoother_families[form],                                                  \
              .period = 1,                                                                         \
              .traits = BC_ESTIMATES | (more_traits),                                              \
              .min_history = (needed),                                                             \
              .size = sizeof(bc_fitted)}

const bc_method basecast__plain_smoothers[BC_FORM_THETA + 1] = {
    PLAIN_SMOOTHER(BC_FORM_NAIVE, 1, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_SES, 1, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_HOLT, 2, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_DAMPED, 2, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_THETA, 2, BC_STAYS_POSITIVE),
};
