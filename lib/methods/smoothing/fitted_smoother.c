#include "methods/smoothing/fitted_smoother.h"

#include "base/error.h"
#include "stats/select.h"

static const bc_family smoother_families[BC_FORM_THETA + 1];

static bc_form form_of(const bc_method *method) {
    return (bc_form)(method->family - smoother_families);
}

static void start_sigmas(bc_smoother_state *state) {
    *state = (bc_smoother_state){.fitted = state->fitted, .last = NAN};
    bc_repeat_forecast(state->fitted.sigma, BC_SIGMA_BLOCKS, state->sigmas);
}

static void finish_sigma_block(bc_smoother_state *state) {
    const double sigma = bc_squares_root(&state->squares, BC_ERRORS_PER_SIGMA);
    if (state->has_moved && !isnan(sigma)) {
        double sorted[BC_SIGMA_BLOCKS];
        for (int i = 0; i < BC_SIGMA_BLOCKS; i++) {
            const int is_kept = i + 1 < BC_SIGMA_BLOCKS && state->sigmas[i + 1] > 0;
            sorted[i] = state->sigmas[i] = is_kept ? state->sigmas[i + 1] : sigma;
        }
        state->fitted.sigma = basecast__median(sorted, BC_SIGMA_BLOCKS);
    }
    state->squares = (bc_squares){0};
    state->count = state->has_moved = 0;
}

static basecast_status smoother_fit(const bc_method *method, void *state, const double *history,
                                    int64_t length, int resumed, bc_work *work) {
    BC_TRY(basecast__need_observed(method, history, length, work));
    double *scratch = BC_TAKE(work->arena, double, length);
    if (scratch == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_fitted *fitted = state;
    *fitted = basecast__smoother_fit(form_of(method), resumed == BC_WARM ? fitted : NULL, history,
                                     length, scratch, work->host);
    start_sigmas(state);
    return BASECAST_OK;
}

/* With small weights, a value a thousand deviations off would spoil the state for good. Between
 * fits it counts as missing, unless the one before was as far off: then the level has really moved.
 */
static int is_smoother_glitch(bc_smoother_state *self, double value) {
    const bc_smoother *smoother = &self->fitted.smoother;
    const double sigma = self->fitted.sigma;
    const int64_t was_far = self->is_far;
    if (isnan(value)) {
        return 0;
    }
    self->is_far = smoother->keep > 0 && isgreater(sigma, 1e-7 * fabs(smoother->level)) &&
                   isgreater(fabs(value - smoother->level - smoother->slope), 1000 * sigma);
    return self->is_far && !was_far;
}

static basecast_status smoother_advance(const bc_method *method, void *state, const double *values,
                                        int64_t count, bc_work *work) {
    (void)method, (void)work;
    bc_smoother_state *self = state;
    for (int64_t t = 0; t < count; t++) {
        const double error = bc_smoother_take(
            &self->fitted.smoother, is_smoother_glitch(self, values[t]) ? NAN : values[t]);
        if (!isnan(error)) {
            bc_squares_add(&self->squares, error);
            self->has_moved |= values[t] != self->last && !isnan(self->last);
            self->last = values[t];
            if (++self->count == BC_ERRORS_PER_SIGMA) {
                finish_sigma_block(self);
            }
        }
    }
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
    bc_smoother_state *self = state;
    if (codec->version == 1) {
        start_sigmas(self);
        return;
    }
    basecast__codec_numbers(codec, self->sigmas, BC_SIGMA_BLOCKS);
    bc_squares_serialize(codec, &self->squares);
    basecast__codec_integer(codec, &self->count, 0, BC_ERRORS_PER_SIGMA - 1);
    basecast__codec_integer(codec, &self->has_moved, 0, 1);
    basecast__codec_integer(codec, &self->is_far, 0, 1);
    bc_codec_number(codec, &self->last);
}

static __attribute__((cold)) void smoother_describe(const bc_method *method, const void *state,
                                                    bc_visit_estimate *visit, void *context) {
    const bc_form form = form_of(method);
    const bc_fitted *fitted = state;
    const int has_beta = bc_learns_slope(form);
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

static const bc_smoother_state unfitted = {.fitted.smoother = {.level = NAN, .phi = 1}};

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
              .size = sizeof(bc_smoother_state)}

const bc_method basecast__plain_smoothers[BC_FORM_THETA + 1] = {
    PLAIN_SMOOTHER(BC_FORM_NAIVE, 1, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_SES, 1, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_HOLT, 2, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_DAMPED, 2, BC_QUANTILES),
    PLAIN_SMOOTHER(BC_FORM_THETA, 2, BC_STAYS_POSITIVE),
};
