/* Quantiles for any method, from its own past walk-forward errors.
 *
 * Before each value is taken, the inner method's forecasts are noted in a row. Each later value
 * scores one step of every row. A row is free again after `horizon` values, so in every `horizon`
 * origins each row is noted once: at all the origins, or for a far horizon at MAX_ROWS of them. */
#include "compose/compose.h"

#include "base/error.h"
#include "base/limits.h"
#include "compose/error_history.h"
#include "stats/scan.h"

#include <math.h>

enum {
    MAX_ROWS = 251,     /* a prime, so that spaced origins do not keep to one phase of a season */
    ENOUGH_ERRORS = 40, /* for a 95% interval that does not rest on the largest alone */
    PAST_FITS = 4       /* the most in the walk that `fit` makes; fewer after a long history */
};

/* Then come misses[horizon], forecasts[row][horizon], and the inner method's state. */
typedef struct learner {
    int64_t seen;
    int64_t is_noted; /* the row of this origin is filled already */
    int64_t missed;   /* values since the last observed one */
    int64_t has_negative;
    double last;     /* observed value */
    double surprise; /* the usual size of the one-step error where the value changes */
    bc_misses misses[];
} learner;

static int64_t row_count(const bc_method *method) {
    return bc_min(method->horizon, MAX_ROWS);
}

static double *row_at(const bc_method *method, const learner *state, int64_t row) {
    return (double *)(state->misses + method->horizon) + row * method->horizon;
}

static void *inner_of(const bc_method *method, const learner *state) {
    return row_at(method, state, row_count(method));
}

/* A row is noted at the origins that leave this remainder when divided by the horizon. */
static int64_t row_phase(const bc_method *method, int64_t row) {
    return method->horizon <= MAX_ROWS ? row : bc_ceil_div(row * method->horizon, MAX_ROWS);
}

/* The step of a row, from 0, that the value at a time with this remainder scores. */
static int64_t step_due(const bc_method *method, int64_t row, int64_t phase) {
    const int64_t step = phase - row_phase(method, row);
    return step < 0 ? step + method->horizon : step;
}

/* The row that is noted at `origin`, or NULL. */
static double *row_of_origin(const bc_method *method, const learner *state, int64_t origin) {
    const int64_t phase = origin % method->horizon;
    const int64_t row = phase * row_count(method) / method->horizon;
    return row_phase(method, row) == phase ? row_at(method, state, row) : NULL;
}

static void fill(double *values, int64_t count, double with) {
    for (int64_t i = 0; i < count; i++) {
        values[i] = with;
    }
}

static void resolve(bc_method *method) {
    const int64_t step_size =
        (int64_t)sizeof(bc_misses) + row_count(method) * (int64_t)sizeof(double);
    method->traits = (method->inner->traits & ~BC_LOCAL) | BC_QUANTILES | BC_LEARNS_ERRORS;
    method->min_history = method->inner->min_history;
    method->size = (int64_t)sizeof(learner) + method->horizon * step_size + method->inner->size;
}

static void forget(const bc_method *method, learner *state) {
    *state = (learner){.last = NAN};
    for (int64_t step = 0; step < method->horizon; step++) {
        bc_misses_clear(&state->misses[step]);
    }
    fill(row_at(method, state, 0), row_count(method) * method->horizon, NAN);
}

static basecast_status open_state(const bc_method *method, void *state, bc_work *work) {
    forget(method, state);
    return basecast__method_open(method->inner, inner_of(method, state), work);
}

static void close_state(const bc_method *method, void *state, const basecast_host *host) {
    bc_method_close(method->inner, inner_of(method, state), host);
}

static basecast_status reserve(const bc_method *method, void *state, int64_t count, bc_work *work) {
    return bc_method_reserve(method->inner, inner_of(method, state), count, work);
}

/* A model that fails at a past origin only leaves no errors there, unless it ends the call. */
static basecast_status excuse(basecast_status status, bc_work *work) {
    if (status == BASECAST_NO_MEMORY || status == BASECAST_CANCELLED) {
        return BC_FAIL(work->error, status, "%s", basecast_status_text(status));
    }
    return BASECAST_OK;
}

static basecast_status note(const bc_method *method, learner *state, double *row, bc_work *work) {
    const bc_method *inner = method->inner;
    if (!state->is_noted) {
        BC_TRY(
            inner->family->predict(inner, inner_of(method, state), 0, method->horizon, row, work));
        state->is_noted = 1;
    }
    return BASECAST_OK;
}

/* Notes this origin's forecasts. */
static basecast_status note_origin(const bc_method *method, learner *state, int can_predict,
                                   bc_work *work) {
    double *own = row_of_origin(method, state, state->seen);
    if (own != NULL) {
        bc_work quiet = {work->host, work->arena, NULL, work->cache};
        if (can_predict) {
            BC_TRY(excuse(note(method, state, own, &quiet), work));
        }
        if (!state->is_noted) {
            fill(own, method->horizon, NAN);
        }
    }
    return BASECAST_OK;
}

static void remember(learner *state, double value, double error) {
    if (isfinite(error) && fabs(value - state->last) > 0) {
        state->surprise += (fabs(error) - state->surprise) / (state->surprise == 0 ? 1 : 16);
    }
    state->has_negative |= value < 0;
    state->missed = isnan(value) ? state->missed + 1 : 0;
    state->last = isnan(value) ? state->last : value;
}

/* Scores the forecasts that were noted for this value. */
static void score(const bc_method *method, learner *state, double value) {
    const int64_t phase = state->seen % method->horizon;
    for (int64_t row = 0; !isnan(value) && row < row_count(method); row++) {
        const int64_t step = step_due(method, row, phase);
        basecast__misses_add(&state->misses[step], value - row_at(method, state, row)[step]);
    }
    const double *own = row_of_origin(method, state, state->seen);
    remember(state, value, own == NULL ? NAN : value - own[0]);
    state->seen++;
    state->is_noted = 0;
}

/* What can fail comes first, so that a value is taken wholly or not at all. */
static basecast_status take(const bc_method *method, learner *state, const double *values,
                            int64_t count, bc_work *work) {
    const bc_method *inner = method->inner;
    for (int64_t i = 0; i < count; i++) {
        BC_TRY(note_origin(method, state, state->seen >= method->min_history, work));
        BC_TRY(inner->family->advance(inner, inner_of(method, state), values + i, 1, work));
        score(method, state, values[i]);
    }
    return BASECAST_OK;
}

static basecast_status advance(const bc_method *method, void *memory, const double *values,
                               int64_t count, bc_work *work) {
    learner *state = memory;
    for (int64_t step = 0; step < method->horizon; step++) {
        if (count < BC_MISSES_KEPT / 8) {
            basecast__misses_keep_sorted(&state->misses[step]);
        } else {
            state->misses[step].is_sorted = 0;
        }
    }
    return take(method, state, values, count, work);
}

/* An origin from which every step gets a full store of errors: each missing value costs a step at
 * most one of them. */
static int64_t first_useful_origin(const bc_method *method, const learner *state,
                                   const double *history, int64_t length) {
    int64_t origin = length;
    for (int64_t wanted = BC_MISSES_KEPT; wanted > 0 && origin > method->min_history;) {
        origin--;
        wanted += isnan(history[origin]) != 0;
        wanted -= origin + method->horizon <= length && row_of_origin(method, state, origin);
    }
    return origin;
}

/* Fits the inner method to the points seen, and walks it on to the origin `end`. */
static basecast_status walk_to(const bc_method *method, learner *state, const double *history,
                               int64_t end, bc_work *work) {
    bc_work quiet = {work->host, work->arena, NULL, work->cache};
    basecast_status status = basecast__method_fit(method->inner, inner_of(method, state), history,
                                                  state->seen, 0, &quiet);
    if (status == BASECAST_OK) {
        status = reserve(method, state, end - state->seen, &quiet);
    }
    if (status == BASECAST_OK) {
        status = take(method, state, history + state->seen, end - state->seen, &quiet);
    }
    BC_TRY(excuse(status, work));
    while (state->seen < end) {
        BC_TRY(note_origin(method, state, 0, work));
        score(method, state, history[state->seen]);
    }
    return BASECAST_OK;
}

static basecast_status walk_history(const bc_method *method, learner *state, const double *history,
                                    int64_t length, bc_work *work) {
    forget(method, state);
    state->seen = first_useful_origin(method, state, history, length);
    const int64_t observed = length - bc_scan_values(work->host, history, length).missing;
    const int64_t middle = basecast__latest_observed(history, length, observed - observed / 2);
    int64_t run = length;
    if (method->traits & BC_CHALLENGER) {
        /* A user's model may never have been meant for a history of a few points. */
        state->seen = bc_max(state->seen, middle);
    }
    if (method->traits & BC_ESTIMATES) {
        /* A fit to the first few points says little about the errors of a fit to all of them. */
        const int64_t spare =
            basecast__latest_observed(history, length, method->horizon + ENOUGH_ERRORS);
        const int64_t first_value = basecast__latest_observed(history, length, length);
        state->seen =
            bc_max(state->seen, bc_max(bc_min(middle, spare), bc_min(first_value + 1, length)));
        run = bc_ceil_div(bc_max(length - state->seen, state->seen), PAST_FITS);
    }
    int has_changed = 0;
    for (int64_t t = state->seen; t < length; t++) {
        has_changed |= t > 0 && fabs(history[t] - history[t - 1]) > 0;
    }
    for (int64_t t = 0; t < state->seen; t++) {
        remember(state, history[t], has_changed ? NAN : history[t] - state->last);
    }
    while (state->seen < length) {
        BC_TRY(walk_to(method, state, history, bc_min(state->seen + run, length), work));
    }
    return BASECAST_OK;
}

static basecast_status fit(const bc_method *method, void *memory, const double *history,
                           int64_t length, int resumed, bc_work *work) {
    learner *state = memory;
    state->is_noted = 0;
    if (!resumed) {
        BC_TRY(walk_history(method, state, history, length, work));
    }
    return basecast__method_fit(method->inner, inner_of(method, state), history, length, resumed,
                                work);
}

/* Forecasts that will be noted anyway are made once, since a user's model may be slow. */
static basecast_status predict(const bc_method *method, void *memory, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    learner *state = memory;
    const bc_method *inner = method->inner;
    double *row = row_of_origin(method, state, state->seen);
    if (row == NULL || first + steps != method->horizon) {
        return inner->family->predict(inner, inner_of(method, state), first, steps, points, work);
    }
    BC_TRY(note(method, state, row, work));
    memcpy(points, row + first, (size_t)steps * sizeof(double));
    return BASECAST_OK;
}

static basecast_status quantiles(const bc_method *method, void *memory, int64_t first,
                                 int64_t steps, double *points, const bc_probabilities *wanted,
                                 double *rows, int64_t stride, bc_work *work) {
    learner *state = memory;
    BC_TRY(predict(method, memory, first, steps, points, work));
    int64_t furthest = method->horizon - 1;
    while (furthest > 0 && state->misses[furthest].count < 2) {
        furthest--;
    }
    for (int64_t step = 0; step < steps; step++) {
        /* Beyond the furthest step that has errors, the width grows as a random walk's does. */
        const int64_t lead = state->missed + first + step;
        const int64_t known = bc_min(lead, furthest);
        const bc_band band = {.centre = points[step],
                              .growth = sqrt((double)(lead + 1) / (double)(known + 1)),
                              .surprise = state->surprise,
                              .floor = state->has_negative ? -INFINITY : fmin(points[step], 0)};
        basecast__misses_quantiles(&state->misses[known], known, &band, wanted, rows + step,
                                   stride);
    }
    return BASECAST_OK;
}

static void serialize(const bc_method *method, void *memory, bc_codec *codec) {
    learner *state = memory;
    basecast__codec_integer(codec, &state->seen, 0, INT64_MAX / 2);
    if (codec->version >= 2) {
        basecast__codec_integer(codec, &state->missed, 0, BC_MAX_SEEN);
        basecast__codec_integer(codec, &state->has_negative, 0, 1);
        basecast__codec_values(codec, &state->last, 1);
        bc_codec_number(codec, &state->surprise);
    } else {
        state->has_negative = 1; /* version 1 does not say */
    }
    for (int64_t step = 0; step < method->horizon; step++) {
        basecast__misses_serialize(codec, &state->misses[step]);
    }
    for (int64_t age = bc_min(method->horizon - 1, state->seen); age > 0; age--) {
        double *row = row_of_origin(method, state, state->seen - age);
        if (row != NULL) {
            basecast__codec_numbers(codec, row + age, method->horizon - age);
        }
    }
    basecast__method_serialize(method->inner, inner_of(method, state), codec);
}

static void describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                     void *context) {
    bc_method_describe(method->inner, inner_of(method, state), visit, context);
}

const bc_family basecast__past_errors = {
    .signature = "empirical",
    .summary = "another method, with quantiles from its own past errors",
    .resolve = resolve,
    .open = open_state,
    .close = close_state,
    .fit = fit,
    .reserve = reserve,
    .advance = advance,
    .predict = predict,
    .quantiles = quantiles,
    .serialize = serialize,
    .describe = describe,
};
