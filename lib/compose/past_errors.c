/* Quantiles for any method, from its own past walk-forward errors.
 *
 * Before each value is taken, the inner method's forecasts are noted, and the values that follow
 * score them. The latest one-step errors give an interval's width (error_window.h), and the mean
 * error at each step says how that grows (step_errors.h). */
#include "compose/past_errors.h"

#include "base/limits.h"
#include "compose/compose.h"
#include "method/walk_forward.h"
#include "stats/select.h"
#include "stats/signs.h"

enum {
    ENOUGH_ERRORS = 40, /* for a 95% interval that does not rest on the largest alone */
    PAST_FITS = 4       /* the most in the walk that `fit` makes; fewer after a long history */
};

/* It shares no factor with the usual periods, so that the origins do not keep to a few phases. */
static int64_t stride_for(int64_t horizon) {
    int64_t stride = bc_ceil_div(horizon, BC_MAX_FOLLOWED_STEPS);
    while (stride % 2 == 0 || stride % 3 == 0 || stride % 7 == 0 ||
           (stride > 5 && stride % 5 == 0)) {
        stride++;
    }
    return stride;
}

static void *past_errors_inner(const bc_method *method, const void *state) {
    return (char *)state + method->size - method->inner->size;
}

static void past_errors_resolve(bc_method *method) {
    method->traits = (method->inner->traits & ~BC_LOCAL) | BC_QUANTILES | BC_LEARNS_ERRORS;
    method->min_history = method->inner->min_history;
    method->size = (int64_t)sizeof(bc_past_errors) + method->horizon * (int64_t)sizeof(double) +
                   bc_step_errors_size(bc_ceil_div(method->horizon, stride_for(method->horizon))) +
                   method->inner->size;
}

static void remember_value(bc_past_errors *state, double value) {
    const double change = fabs(value - state->last);
    if (change > 0) {
        memmove(state->changes + 1, state->changes, sizeof state->changes - sizeof change);
        state->changes[0] = change;
    }
    state->has_negative |= value < 0;
    state->missed = isnan(value) ? state->missed + 1 : 0;
    state->last = isnan(value) ? state->last : value;
    state->seen++;
    state->noted = 0;
}

static double median_change(const bc_past_errors *state) {
    double changes[BC_CHANGES_KEPT];
    int64_t count = 0;
    for (; count < BC_CHANGES_KEPT && state->changes[count] > 0; count++) {
        changes[count] = state->changes[count];
    }
    basecast__sort_short(changes, count);
    return count == 0 ? 0 : changes[count / 2];
}

/* Until the window is full, the median follows every value, so it is found only when it is read. */
static double current_usual_change(const bc_past_errors *state) {
    return state->one_step.taken < BC_ERRORS_KEPT ? median_change(state) : state->usual_change;
}

void basecast__past_errors_start(const bc_method *method, bc_past_errors *state,
                                 const double *values, int64_t count, const basecast_host *host) {
    memset(state, 0, offsetof(bc_past_errors, one_step));
    state->stride = stride_for(method->horizon);
    state->last = NAN;
    int64_t from = count;
    double later = NAN;
    for (int changes = 0; from > 0 && changes < BC_CHANGES_KEPT;) {
        from--;
        changes += fabs(values[from] - later) > 0;
        later = isnan(values[from]) ? later : values[from];
    }
    for (state->seen = from; state->seen < count;) {
        remember_value(state, values[state->seen]);
    }
    const bc_signs signs = count == 0 ? (bc_signs){0} : bc_count_signs(host, values, count);
    state->has_negative = signs.negative > 0;
    basecast__error_window_open(&state->one_step, signs.negative + signs.zero + signs.positive);
    state->usual_change = median_change(state);
    int64_t followed = state->stride == 1 ? signs.negative + signs.zero + signs.positive : 0;
    for (int64_t t = 0; state->stride > 1 && t < count; t += state->stride) {
        followed += !isnan(values[t]);
    }
    basecast__step_errors_open(bc_by_step(method, state),
                               bc_ceil_div(method->horizon, state->stride), followed);
}

static basecast_status past_errors_open(const bc_method *method, void *state, bc_work *work) {
    basecast__past_errors_start(method, state, NULL, 0, work->host);
    return basecast__method_open(method->inner, past_errors_inner(method, state), work);
}

static void past_errors_close(const bc_method *method, void *state, const basecast_host *host) {
    bc_method_close(method->inner, past_errors_inner(method, state), host);
}

static basecast_status past_errors_reserve(const bc_method *method, void *state, int64_t count,
                                           bc_work *work) {
    return bc_method_reserve(method->inner, past_errors_inner(method, state), count, work);
}

/* A model that fails at a past origin only leaves no errors there, unless it ends the call. */
static basecast_status excuse_failure(basecast_status status, bc_work *work) {
    if (status == BASECAST_NO_MEMORY || status == BASECAST_CANCELLED) {
        return BC_FAIL(work->error, status, "%s", basecast_status_text(status));
    }
    return BASECAST_OK;
}

static int is_followed(const bc_past_errors *state) {
    return state->stride == 1 || state->seen % state->stride == 0;
}

/* Makes the forecasts that later values will score, unless they are made already. */
static basecast_status note_forecasts(const bc_method *method, bc_past_errors *state,
                                      bc_work *work) {
    const int64_t steps = is_followed(state) ? method->horizon : 1;
    if (state->noted == 0) {
        BC_TRY(method->inner->family->predict(method->inner, past_errors_inner(method, state), 0,
                                              steps, state->forecasts, work));
        state->noted = steps;
    }
    return BASECAST_OK;
}

static void score_forecasts(const bc_method *method, bc_past_errors *state, double value,
                            const basecast_host *host) {
    if (is_followed(state)) {
        const bc_block_facts facts = {1, isnan(state->last) ? 0 : (double)state->missed,
                                      value == state->last};
        basecast__step_errors_note(bc_by_step(method, state),
                                   state->noted > 0 ? state->forecasts : NULL, state->stride);
        basecast__step_errors_score(bc_by_step(method, state), value, facts, host);
    }
    if (!isnan(value)) {
        basecast__error_window_add(&state->one_step,
                                   state->noted > 0 ? value - state->forecasts[0] : NAN, host);
    }
    remember_value(state, value);
    if (state->one_step.taken >= BC_ERRORS_KEPT &&
        state->one_step.taken % BC_VALUES_PER_BLOCK == 0) {
        state->usual_change = median_change(state);
    }
}

void basecast__past_errors_take_block(const bc_method *method, bc_past_errors *state,
                                      const double *values, const bc_forecast_block *forecasts,
                                      const basecast_host *host) {
    int64_t unchanged = 0, changes = 0, from = BC_VALUES_PER_BLOCK;
    for (int64_t t = 0; t < BC_VALUES_PER_BLOCK; t++) {
        const double forecast =
            forecasts->level[t] + (forecasts->slope == NULL ? 0 : forecasts->slope[t]);
        basecast__error_window_add(&state->one_step, values[t] - forecast, host);
        unchanged += values[t] == (t == 0 ? state->last : values[t - 1]);
        state->has_negative |= values[t] < 0;
    }
    basecast__step_errors_score_block(bc_by_step(method, state), values, forecasts,
                                      (bc_block_facts){BC_VALUES_PER_BLOCK, 0, (double)unchanged},
                                      host);
    /* Only the last few changes are remembered. */
    for (; from > 1 && changes < BC_CHANGES_KEPT; from--) {
        changes += values[from - 1] != values[from - 2];
    }
    state->seen += from - 1;
    for (int64_t t = from - 1; t < BC_VALUES_PER_BLOCK; t++) {
        remember_value(state, values[t]);
    }
    state->usual_change = median_change(state);
}

/* What can fail comes first, so that a value is taken wholly or not at all. */
static basecast_status past_errors_advance(const bc_method *method, void *memory,
                                           const double *values, int64_t count, bc_work *work) {
    bc_past_errors *state = memory;
    bc_work quiet = {work->host, work->arena, NULL, work->cache};

    for (int64_t i = 0; i < count; i++) {
        if (state->seen >= method->min_history) {
            BC_TRY(excuse_failure(note_forecasts(method, state, &quiet), work));
        }
        BC_TRY(method->inner->family->advance(method->inner, past_errors_inner(method, state),
                                              values + i, 1, work));
        score_forecasts(method, state, values[i], work->host);
    }
    return BASECAST_OK;
}

/* The first origin whose errors can still be in the window at the end of the history. */
static int64_t first_useful_origin(const bc_method *method, const double *history, int64_t length) {
    const int64_t stride = stride_for(method->horizon);
    int64_t target = bc_ceil_div(length, stride) * stride;
    for (int64_t wanted = BC_ERRORS_KEPT; wanted > 0 && target > 0;) {
        target -= stride;
        wanted -= !isnan(history[target]);
    }
    return bc_max(target - method->horizon + 1, 0);
}

static basecast_status walk_history(const bc_method *method, bc_past_errors *state,
                                    const double *history, int64_t length, bc_work *work) {
    int64_t start = first_useful_origin(method, history, length);
    bc_walker walker = {
        .method = method->inner, .state = past_errors_inner(method, state), .values = history};
    if (method->traits & (BC_CHALLENGER | BC_ESTIMATES)) {
        const bc_signs signs = bc_count_signs(work->host, history, length);
        const int64_t observed = signs.negative + signs.zero + signs.positive;
        const int64_t middle = basecast__latest_observed(history, length, observed - observed / 2);
        /* A user's model may never have been meant for a history of a few points. And a fit to the
         * first few says little about the errors of a fit to all of them. */
        const int64_t enough =
            method->traits & BC_CHALLENGER
                ? length
                : basecast__latest_observed(history, length, method->horizon + ENOUGH_ERRORS);
        const int64_t fittable =
            basecast__latest_observed(history, length,
                                      bc_max(observed - method->min_history + 1, 1)) +
            1;
        start = bc_min(bc_max(bc_max(start, fittable), bc_min(middle, enough)), length);
        walker.refit = bc_ceil_div(bc_max(length - start, start), PAST_FITS);
    }
    basecast__past_errors_start(method, state, history, start, work->host);
    const int64_t one_step_start = basecast__latest_observed(history, length, BC_ERRORS_KEPT);
    bc_work quiet = {work->host, work->arena, NULL, work->cache};
    for (int64_t origin = start; origin < length; origin++) {
        basecast_status status =
            origin < method->min_history ? BASECAST_TOO_SHORT : bc_walk_to(&walker, origin, &quiet);
        if (status == BASECAST_OK && (origin >= one_step_start || is_followed(state))) {
            status = note_forecasts(method, state, &quiet);
        }
        BC_TRY(excuse_failure(status, work));
        score_forecasts(method, state, history[origin], work->host);
    }
    return BASECAST_OK;
}

static basecast_status past_errors_fit(const bc_method *method, void *memory, const double *history,
                                       int64_t length, int resumed, bc_work *work) {
    bc_past_errors *state = memory;
    state->noted = 0;
    if (!resumed) {
        BC_TRY(walk_history(method, state, history, length, work));
    }
    return basecast__method_fit(method->inner, past_errors_inner(method, state), history, length,
                                resumed, work);
}

/* Forecasts that will be noted anyway are made once, since a user's model may be slow. */
static basecast_status past_errors_predict(const bc_method *method, void *memory, int64_t first,
                                           int64_t steps, double *points, bc_work *work) {
    bc_past_errors *state = memory;
    if (first + steps != (is_followed(state) ? method->horizon : 1)) {
        return method->inner->family->predict(method->inner, past_errors_inner(method, state),
                                              first, steps, points, work);
    }
    BC_TRY(note_forecasts(method, state, work));
    memcpy(points, state->forecasts + first, (size_t)steps * sizeof(double));
    return BASECAST_OK;
}

static basecast_status past_errors_quantiles(const bc_method *method, void *state, int64_t first,
                                             int64_t steps, double *points,
                                             const bc_probabilities *wanted, double *rows,
                                             int64_t stride, bc_work *work) {
    BC_TRY(past_errors_predict(method, state, first, steps, points, work));
    ((bc_past_errors *)state)->usual_change = current_usual_change(state);
    basecast__past_error_bands(method, state, first, steps, 1, points, wanted, rows, stride,
                               work->host);
    return BASECAST_OK;
}

static void past_errors_serialize(const bc_method *method, void *memory, bc_codec *codec) {
    bc_past_errors *state = memory;
    basecast__codec_integer(codec, &state->seen, 0, INT64_MAX / 2);
    if (codec->version == 1) {
        basecast__past_errors_read_version_1(method, state, codec);
    } else {
        basecast__codec_integer(codec, &state->missed, 0, BC_MAX_SEEN);
        basecast__codec_integer(codec, &state->has_negative, 0, 1);
        basecast__codec_values(codec, &state->last, 1);
        basecast__codec_numbers(codec, state->changes, BC_CHANGES_KEPT);
        double usual_change = current_usual_change(state);
        bc_codec_number(codec, codec->is_reading ? &state->usual_change : &usual_change);
        basecast__error_window_serialize(codec, &state->one_step);
        basecast__step_errors_serialize(codec, bc_by_step(method, state));
    }
    basecast__method_serialize(method->inner, past_errors_inner(method, state), codec);
}

static void past_errors_describe(const bc_method *method, const void *state,
                                 bc_visit_estimate *visit, void *context) {
    bc_method_describe(method->inner, past_errors_inner(method, state), visit, context);
}

const bc_family basecast__past_errors = {
    .resolve = past_errors_resolve,
    .open = past_errors_open,
    .close = past_errors_close,
    .fit = past_errors_fit,
    .reserve = past_errors_reserve,
    .advance = past_errors_advance,
    .predict = past_errors_predict,
    .quantiles = past_errors_quantiles,
    .serialize = past_errors_serialize,
    .describe = past_errors_describe,
};
