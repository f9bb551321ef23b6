/* linear: a ridge regression of the next change on earlier values, all measured from the last one.
 *
 *     f[t] = y[t-1] + intercept + sum over the lags of weight * (y[t-lag] - y[t-1])
 *
 * The penalty therefore pulls towards `naive`. Later steps, and holes, feed forecasts back in. The
 * lags are 2 to 4 and those around the cycles, or else 6, 12 and 24. It works on square roots when
 * the series varies in proportion to its level; logarithms would let the recursion grow
 * exponentially.
 *
 * Between fits, each value adds its row to the regression by recursive least squares. With x the
 * regressors, e the error and P the inverse of their penalised sums of products,
 *
 *     weights += P x e / (1 + x'P x)          P -= P x x'P / (1 + x'P x) */
#include "methods/regression/linear.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

/* A row with x'P x above this lies so far from the others that it may hold a glitch. */
#define MAX_LEVERAGE 25

static int64_t longest_possible_lag(const bc_periods *cycles) {
    int64_t longest = bc_max(3 * cycles->lengths[0] + 1, BC_LONGEST_PLAIN_LAG);
    for (int c = 1; c < BC_MAX_CYCLES; c++) {
        longest = bc_max(longest, cycles->lengths[c] + cycles->lengths[0] + 1);
    }
    return longest;
}

static int64_t most_lags(const bc_periods *cycles) {
    int64_t count = 3;
    for (int c = 0; c < BC_MAX_CYCLES; c++) {
        count += cycles->lengths[c] > 0 ? 8 : 0;
    }
    return count;
}

static int64_t linear_size(const bc_periods *cycles) {
    return (int64_t)sizeof(bc_linear) + (bc_inverse_length(most_lags(cycles)) +
                                         2 * bc_ring_length(longest_possible_lag(cycles))) *
                                            (int64_t)sizeof(double);
}

/* `change` plus the weighted values at the lags below the `end`-th, measured from `base`. */
static inline double add_lags(const bc_linear *self, const double *ring, int64_t at, int64_t end,
                              double base, double change) {
    for (int64_t j = end - 1; j >= 0; j--) {
        change += self->weights[j] * (ring[(at - self->lags[j]) & self->mask] - base);
    }
    return change;
}

/* Most changes need no limit, and a branch lets the next step start without waiting for one. */
static inline double limit_change(const bc_linear *self, double change) {
    if (__builtin_expect(fabs(change) > 0x1p-40 && fabs(change) <= self->max_change, 1)) {
        return change;
    }
    return BC_FLUSH(bc_clamp(change, -self->max_change, self->max_change));
}

double basecast__linear_next(bc_linear *self) {
    const double *ring = bc_linear_ring(self);
    const double last = ring[(self->next - 1) & self->mask];
    return last + limit_change(self, add_lags(self, ring, self->next, self->lag_count, last,
                                              self->intercept));
}

/* Adds `share` times a row of P, or P x, to another. */
static void add_multiple(double *restrict to, const double *restrict row, double share,
                         int64_t count) {
    for (int64_t j = 0; j < count; j++) {
        to[j] += share * row[j];
    }
}

/* The error is held within `max_change`, so that a glitch cannot spoil the weights for good. */
static void learn_row(bc_linear *self, double transformed) {
    const int64_t lags = self->lag_count, size = lags + 1;
    const double *ring = bc_linear_ring(self);
    const double last = ring[(self->next - 1) & self->mask];
    double row[BC_MAX_REGRESSORS], pull[BC_MAX_REGRESSORS];
    double error = transformed - last - self->intercept;
    memcpy(pull, self->inverse + lags * size, (size_t)size * sizeof *pull);
    for (int64_t j = 0; j < lags; j++) {
        row[j] = ring[(self->next - self->lags[j]) & self->mask] - last;
        error -= self->weights[j] * row[j];
        add_multiple(pull, self->inverse + j * size, row[j], size);
    }
    double leverage = pull[lags];
    for (int64_t j = 0; j < lags; j++) {
        leverage += pull[j] * row[j];
    }
    const double change = bc_clamp(fabs(transformed - last), 0, self->max_change);
    self->max_change = 2 * change > self->max_change ? 2 * change : self->max_change;
    if (!(leverage > 0 && leverage < MAX_LEVERAGE)) {
        return;
    }
    const double gain = 1 / (1 + leverage);
    const double step = gain * BC_FLUSH(bc_clamp(error, -self->max_change, self->max_change));
    add_multiple(self->weights, pull, step, lags);
    self->intercept += step * pull[lags];
    for (int64_t i = 0; i < size; i++) {
        add_multiple(self->inverse + i * size, pull, -gain * pull[i], size);
    }
}

static void linear_update(void *state, double value) {
    bc_linear *self = state;
    const double transformed = isnan(value)      ? basecast__linear_next(self)
                               : self->is_rooted ? copysign(sqrt(fabs(value)), value)
                                                 : value;
    if (!isnan(value) && !self->follows_hole) {
        learn_row(self, transformed);
    }
    self->follows_hole = isnan(value) != 0;
    bc_linear_push(self, transformed);
}

/* A lag of at least this many steps is added to so many forecasts at once. */
enum { LONG_LAG = 6 };

/* Writes the intercept plus the terms of the lags from the `first`, which are long. */
static void sum_long_lags(const bc_linear *self, const double *ring, int64_t at, int64_t first,
                          double base, double changes[restrict LONG_LAG]) {
    double sums[LONG_LAG];
    bc_repeat_forecast(self->intercept, LONG_LAG, sums);
    for (int64_t j = self->lag_count - 1; j >= first; j--) {
        const int64_t from = (at - self->lags[j]) & self->mask;
        double wrapped[LONG_LAG];
        const double *values = from + LONG_LAG <= self->mask + 1 ? ring + from : wrapped;
        for (int64_t k = 0; values == wrapped && k < LONG_LAG; k++) {
            wrapped[k] = ring[(from + k) & self->mask];
        }
#pragma GCC unroll 6
        for (int k = 0; k < LONG_LAG; k++) {
            sums[k] += self->weights[j] * (values[k] - base);
        }
    }
    memcpy(changes, sums, sizeof sums);
}

/* The lags are measured from the last known value, and `total`, the sum of the weights, corrects
 * for that. So most of a step's work can start before the step before it ends. */
void basecast__linear_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                    double *points) {
    bc_linear *self = state;
    double *ring = bc_linear_ring(self);
    if (bc_longest_lag(self) + first + steps >
        self->mask + 1) { /* it would overwrite the history */
        ring = memcpy(ring + self->mask + 1, ring, (size_t)(self->mask + 1) * sizeof *ring);
    }
    const double base = ring[(self->next - 1) & self->mask];
    double total = 0, point = base, changes[LONG_LAG];
    int64_t near_lags = first + steps > 2 ? 0 : self->lag_count;
    for (int64_t j = 0; first + steps > 1 && j < self->lag_count; j++) {
        total += self->weights[j];
        near_lags += near_lags == j && self->lags[j] < LONG_LAG;
    }
    for (int64_t s = -first, at = self->next; s < steps;) {
        sum_long_lags(self, ring, at, near_lags, base, changes);
        for (int k = 0; k < LONG_LAG && s < steps; k++, s++, at = (at + 1) & self->mask) {
            const double change =
                add_lags(self, ring, at, near_lags, base, changes[k]) - total * (point - base);
            ring[at] = point += limit_change(self, change);
            if (s >= 0) {
                points[s] += weight * (self->is_rooted ? point * fabs(point) : point);
            }
        }
    }
}

static void linear_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    bc_linear *self = state;
    basecast__codec_integer(codec, &self->is_rooted, 0, 1);
    bc_codec_number(codec, &self->intercept);
    bc_codec_number(codec, &self->max_change);
    bc_codec_number(codec, &self->penalty);
    basecast__codec_integer(codec, &self->lag_count, 0, most_lags(cycles));
    for (int64_t j = 0; j < self->lag_count; j++) {
        basecast__codec_integer(codec, &self->lags[j], j > 0 ? self->lags[j - 1] : 2,
                                longest_possible_lag(cycles));
        bc_codec_number(codec, &self->weights[j]);
    }
    basecast__codec_numbers(codec, self->inverse, bc_inverse_length(self->lag_count));
    basecast__codec_integer(codec, &self->follows_hole, 0, 1);
    if (codec->is_reading) {
        self->mask = bc_ring_length(bc_longest_lag(self)) - 1;
        self->next = 0;
    }
    for (int64_t lag = bc_longest_lag(self); lag > 0 && codec->status == BASECAST_OK; lag--) {
        bc_codec_number(codec, &bc_linear_ring(self)[(self->next - lag) & self->mask]);
    }
}

static void linear_describe(const void *state, double scale, bc_visit_estimate *visit,
                            void *context) {
    const bc_linear *self = state;
    visit(context, "square_roots", (double)self->is_rooted);
    visit(context, "penalty", self->penalty);
    visit(context, "intercept",
          bc_in_range(self->intercept / (self->is_rooted ? sqrt(scale) : scale)));
    for (int64_t j = 0; j < self->lag_count; j++) {
        char name[32];
        snprintf(name, sizeof name, "lag%" PRId64, self->lags[j]);
        visit(context, name, self->weights[j]);
    }
}

const bc_filter basecast__linear_filter = {
    linear_size,      basecast__linear_fit, linear_update,     basecast__linear_add_forecasts,
    linear_serialize, linear_describe,      &basecast__linear,
};

const bc_family basecast__linear = {
    .signature = "linear",
    .summary = "a ridge regression on recent values and those around each cycle",
    BC_FILTER(&basecast__linear_filter),
};
