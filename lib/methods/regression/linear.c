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
#include "methods/regression/ridge.h"
#include "stats/logarithm.h"
#include "stats/moments.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_LINEAR_LAGS = BC_MAX_REGRESSORS - 1, LONGEST_PLAIN_LAG = 24, MIN_LINEAR_ROWS = 8 };

typedef struct linear_state {
    int64_t is_rooted;
    double intercept;
    double max_change; /* of one forecast from the value before it */
    double penalty;    /* as a multiple of the mean square of a regressor */

    int64_t lag_count;
    int64_t lags[MAX_LINEAR_LAGS]; /* in rising order */
    double weights[MAX_LINEAR_LAGS];
    int64_t mask; /* the ring's length, a power of two, less 1 */
    int64_t next; /* where the next value goes */
    int64_t follows_hole;
    /* P, with the intercept last. Then a ring of the latest values, and as much room again for a
     * long forecast. */
    double inverse[];
} linear_state;

/* A row with x'P x above this lies so far from the others that it may hold a glitch. */
#define MAX_LEVERAGE 25

static inline int64_t inverse_length(int64_t lag_count) {
    return (lag_count + 1) * (lag_count + 1);
}

static inline double *linear_ring(linear_state *self) {
    return self->inverse + inverse_length(self->lag_count);
}

/* Inserts a lag from 2 to `longest`, unless it is there already. */
static void add_lag(int64_t *lags, int64_t *count, int64_t lag, int64_t longest) {
    int64_t at = *count;
    while (at > 0 && lags[at - 1] > lag) {
        at--;
    }
    if (lag >= 2 && lag <= longest && (at == 0 || lags[at - 1] != lag)) {
        for (int64_t i = (*count)++; i > at; i--) {
            lags[i] = lags[i - 1];
        }
        lags[at] = lag;
    }
}

/* Lags come in pairs, k and k + 1, which together give the change k steps ago. */
static int64_t choose_lags(const bc_periods *cycles, int64_t longest, int64_t *lags) {
    const int64_t period = cycles->lengths[0];
    int64_t count = 0;
    for (int64_t lag = 2; lag <= 4; lag++) {
        add_lag(lags, &count, lag, longest);
    }
    for (int64_t lag = 6; period == 1 && lag <= LONGEST_PLAIN_LAG; lag *= 2) {
        add_lag(lags, &count, lag, longest);
    }
    for (int c = 0; c < BC_MAX_CYCLES; c++) {
        const int64_t cycle = cycles->lengths[c];
        const int64_t pairs[] = {cycle - 1, cycle + 1, c == 0 ? 2 * cycle : cycle - period,
                                 c == 0 ? 3 * cycle : cycle + period};
        for (int i = 0; cycle > 1 && cycle < longest && i < 4; i++) {
            add_lag(lags, &count, pairs[i], longest);
            add_lag(lags, &count, pairs[i] + 1, longest);
        }
    }
    return count;
}

static int64_t ring_length(int64_t longest_lag) {
    int64_t length = 2;
    while (length <= longest_lag) {
        length *= 2;
    }
    return length;
}

static int64_t longest_possible_lag(const bc_periods *cycles) {
    int64_t longest = bc_max(3 * cycles->lengths[0] + 1, LONGEST_PLAIN_LAG);
    for (int c = 1; c < BC_MAX_CYCLES; c++) {
        longest = bc_max(longest, cycles->lengths[c] + cycles->lengths[0] + 1);
    }
    return longest;
}

static int64_t most_lags(const bc_periods *cycles) {
    int64_t count = 3;
    for (size_t c = 0; c < sizeof cycles->lengths / sizeof cycles->lengths[0]; c++) {
        count += cycles->lengths[c] > 0 ? 8 : 0;
    }
    return count;
}

static int64_t linear_size(const bc_periods *cycles) {
    return (int64_t)sizeof(linear_state) +
           (inverse_length(most_lags(cycles)) + 2 * ring_length(longest_possible_lag(cycles))) *
               (int64_t)sizeof(double);
}

static inline int64_t longest_lag(const linear_state *self) {
    return self->lag_count > 0 ? self->lags[self->lag_count - 1] : 1;
}

/* `change` plus the weighted values at the lags below the `end`-th, measured from `base`. */
static inline double add_lags(const linear_state *self, const double *ring, int64_t at, int64_t end,
                              double base, double change) {
    for (int64_t j = end - 1; j >= 0; j--) {
        change += self->weights[j] * (ring[(at - self->lags[j]) & self->mask] - base);
    }
    return change;
}

/* Most changes need no limit, and a branch lets the next step start without waiting for one. */
static inline double limit_change(const linear_state *self, double change) {
    if (__builtin_expect(fabs(change) > 0x1p-40 && fabs(change) <= self->max_change, 1)) {
        return change;
    }
    return BC_FLUSH(bc_clamp(change, -self->max_change, self->max_change));
}

static double linear_next(linear_state *self) {
    const double *ring = linear_ring(self);
    const double last = ring[(self->next - 1) & self->mask];
    return last + limit_change(self, add_lags(self, ring, self->next, self->lag_count, last,
                                              self->intercept));
}

static inline void linear_push(linear_state *self, double transformed) {
    linear_ring(self)[self->next] = transformed;
    self->next = (self->next + 1) & self->mask;
}

/* Adds `share` times a row of P, or P x, to another. */
static void add_multiple(double *restrict to, const double *restrict row, double share,
                         int64_t count) {
    for (int64_t j = 0; j < count; j++) {
        to[j] += share * row[j];
    }
}

/* The error is held within `max_change`, so that a glitch cannot spoil the weights for good. */
static void learn_row(linear_state *self, double transformed) {
    const int64_t lags = self->lag_count, size = lags + 1;
    const double *ring = linear_ring(self);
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
    linear_state *self = state;
    const double transformed = isnan(value)      ? linear_next(self)
                               : self->is_rooted ? copysign(sqrt(fabs(value)), value)
                                                 : value;
    if (!isnan(value) && !self->follows_hole) {
        learn_row(self, transformed);
    }
    self->follows_hole = isnan(value) != 0;
    linear_push(self, transformed);
}

/* A lag of at least this many steps is added to so many forecasts at once. */
enum { LONG_LAG = 6 };

/* Writes the intercept plus the terms of the lags from the `first`, which are long. */
static void sum_long_lags(const linear_state *self, const double *ring, int64_t at, int64_t first,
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
static void linear_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                 double *points) {
    linear_state *self = state;
    double *ring = linear_ring(self);
    if (longest_lag(self) + first + steps > self->mask + 1) { /* it would overwrite the history */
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

/* Writes a column for each lag, one for the intercept and one for the target, and counts the rows.
 * A row whose target is missing, or follows a hole, is all zeros. */
static int64_t lay_out_rows(linear_state *self, const double *series, const bc_history *history,
                            int64_t length, double *columns, const basecast_host *host) {
    const bc_ridge_kernels *kernels = BC_KERNELS(basecast__ridges, host->instruction_set);
    const int64_t start = longest_lag(self), count = history->count - start;
    const double *last = series + start - 1;
    double *kept = columns + self->lag_count * length;
    for (int64_t r = 0; r < count; r++) {
        kept[r] = isnan(history->values[start + r] + history->values[start + r - 1]) ? 0 : 1.0;
    }
    for (int64_t r = count; r < length; r++) {
        kept[r] = 0;
    }
    const bc_series_moments changes = bc_moments_between(host, last + 1, last, count);
    self->max_change = count > 0 ? 2 * fmax(changes.high, -changes.low) : 0;
    for (int64_t j = 0; j < self->lag_count; j++) {
        kernels->centre(series + start - self->lags[j], last, kept, count, columns + j * length);
    }
    kernels->centre(last + 1, last, kept, count, kept + length);
    return history->observed == history->count ? count
                                               : (int64_t)bc_moments_of(host, kept, count).total;
}

/* Sets the weights, and returns the share of the rows' degrees of freedom that they use up. */
static double regress(linear_state *self, bc_products *products, int64_t rows, bc_ridge_fits *fits,
                      const bc_ridge_kernels *kernels) {
    static const double multiples[BC_PENALTIES] = {50, 10, 2.5, 0.6, 0.15, 0.03, 0.003, 1e-4};
    const int64_t constant = self->lag_count, regressors = constant + 1;
    /* The intercept is penalised as a regressor that is as large as the target. */
    const double size = sqrt(products->sums[regressors][regressors] / (double)rows);
    double trace = 0, penalties[BC_PENALTIES];
    products->sums[regressors][constant] *= size;
    products->sums[constant][constant] *= size;
    for (int64_t j = 0; j < regressors; j++) {
        products->sums[constant][j] *= size;
        trace += products->sums[j][j];
    }
    for (int i = 0; i < BC_PENALTIES; i++) {
        penalties[i] = multiples[i] * trace / (double)(regressors * rows);
    }
    kernels->solve(products, regressors, penalties, fits);
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < BC_PENALTIES; i++) {
        const double left = 1 - 1.4 * fits->freedom_used[i] / (double)rows;
        if (left > 0.05 && fits->sse[i] / (left * left) < least) {
            least = fits->sse[i] / (left * left);
            best = i;
        }
    }
    for (int64_t j = 0; j < constant; j++) {
        self->weights[j] = fits->weights[j][best];
    }
    self->intercept = fits->weights[constant][best] * size;
    self->penalty = multiples[best];
    for (int64_t i = 0, entry = 0; i < regressors; i++) {
        for (int64_t j = 0; j <= i; j++) {
            self->inverse[i * regressors + j] = self->inverse[j * regressors + i] =
                fits->inverse[entry++][best] * (i == constant ? size : 1) *
                (j == constant ? size : 1);
        }
    }
    return fits->freedom_used[best] / (double)rows;
}

/* Leaves the weights at zero, and the optimism too, if there is nothing to learn from. */
static basecast_status estimate_linear(linear_state *self, const double *series,
                                       bc_filter_task *task, bc_work *work) {
    const bc_history *history = task->history;
    task->optimism = 0;
    const int64_t length = bc_round_up(history->count - longest_lag(self), BC_MAX_LANES);
    const int64_t count = self->lag_count + 2;
    double *columns = BC_TAKE(work->arena, double, count *length);
    bc_ridge_fits *fits = BC_TAKE(work->arena, bc_ridge_fits, 1);
    if (columns == NULL || fits == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const bc_ridge_kernels *kernels = BC_KERNELS(basecast__ridges, work->host->instruction_set);
    const int64_t rows = lay_out_rows(self, series, history, length, columns, work->host);
    memset(self->inverse, 0, (size_t)inverse_length(self->lag_count) * sizeof(double));
    bc_products products;
    kernels->multiply(columns, count, length, &products);
    if (rows >= MIN_LINEAR_ROWS && products.sums[count - 1][count - 1] > 0) {
        task->optimism = 1 / fmax(1 - regress(self, &products, rows, fits, kernels), 0.2);
    }
    return BASECAST_OK;
}

/* Moves the ring to the end of the history, and writes the trial's row. In the holes, the series is
 * replaced by the forecasts. */
static basecast_status pass_through(linear_state *self, const double *series,
                                    const bc_history *history, const bc_trial *trial, double *row,
                                    bc_work *work) {
    const int64_t count = history->count, longest = longest_lag(self);
    const int has_holes = history->observed < count;
    double *replaced = has_holes ? BC_TAKE(work->arena, double, count) : NULL;
    if (has_holes && replaced == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    series = has_holes ? memcpy(replaced, series, (size_t)count * sizeof *series) : series;
    const int64_t start = has_holes                      ? longest
                          : trial->size > trial->origins ? trial->first_origin
                                                         : count;
    double *ring = memset(linear_ring(self), 0, (size_t)(self->mask + 1) * sizeof(double));
    memcpy(ring, series + start - longest, (size_t)longest * sizeof *ring);
    self->next = longest;
    for (int64_t t = start, later = trial->origins; t < count; t++) {
        const int64_t steps =
            t < trial->first_origin ? 0 : trial->later_steps[t - trial->first_origin];
        if (steps > 0) {
            linear_add_forecasts(self, 1, 1, steps, row + later);
            later += steps;
        }
        if (has_holes && isnan(history->values[t])) {
            replaced[t] = linear_next(self);
        }
        linear_push(self, series[t]);
    }
    const bc_lag_model model = {self->lags,      self->weights,    self->lag_count,
                                self->intercept, self->max_change, self->is_rooted};
    BC_KERNELS(basecast__ridges, work->host->instruction_set)
        ->predict(&model, series + trial->first_origin, trial->origins, row);
    return BASECAST_OK;
}

static basecast_status linear_fit(void *state, bc_filter_task *task, bc_work *work) {
    linear_state *self = state;
    const bc_history *history = task->history;
    const int64_t count = history->count, period = task->cycles->lengths[0];
    const double *series = history->filled;
    *self = (linear_state){.is_rooted = history->logs != NULL};
    if (self->is_rooted) {
        double *roots = BC_TAKE(work->arena, double, count);
        if (roots == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        BC_KERNELS(basecast__logarithms, work->host->instruction_set)->roots(series, count, roots);
        series = roots;
    }
    /* Lags take up at most a third of the history, or half if that brings in the period. */
    const int64_t third = (count + 1) / 3;
    const int64_t longest = third > period || count < 2 * period + 2 ? third : period + 1;
    self->lag_count = choose_lags(task->cycles, longest, self->lags);
    self->mask = ring_length(longest_lag(self)) - 1;
    BC_TRY(estimate_linear(self, series, task, work));

    if (task->trial->first_origin < longest_lag(self) || longest <= period) {
        task->optimism = 0;
    }
    const bc_trial none = {.first_origin = count};
    return pass_through(self, series, history, task->optimism > 0 ? task->trial : &none,
                        task->forecasts, work);
}

static void linear_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    linear_state *self = state;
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
    basecast__codec_numbers(codec, self->inverse, inverse_length(self->lag_count));
    basecast__codec_integer(codec, &self->follows_hole, 0, 1);
    if (codec->is_reading) {
        self->mask = ring_length(longest_lag(self)) - 1;
        self->next = 0;
    }
    for (int64_t lag = longest_lag(self); lag > 0 && codec->status == BASECAST_OK; lag--) {
        bc_codec_number(codec, &linear_ring(self)[(self->next - lag) & self->mask]);
    }
}

static void linear_describe(const void *state, double scale, bc_visit_estimate *visit,
                            void *context) {
    const linear_state *self = state;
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
    linear_size,      linear_fit,      linear_update,     linear_add_forecasts,
    linear_serialize, linear_describe, &basecast__linear,
};

const bc_family basecast__linear = {
    .signature = "linear",
    .summary = "a ridge regression on recent values and those around each cycle",
    BC_FILTER(&basecast__linear_filter),
};
