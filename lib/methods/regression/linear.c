/* linear: a ridge regression of the next change on earlier values, all measured from the last one.
 *
 *     f[t] = y[t-1] + intercept + sum over the lags of weight * (y[t-lag] - y[t-1])
 *
 * The penalty therefore pulls towards `naive`. Later steps, and holes, feed forecasts back in. The
 * lags are 2 to 4 and those around the cycles, or else 6, 12 and 24. It works on square roots when
 * the series varies in proportion to its level; logarithms would let the recursion grow
 * exponentially. */
#include "methods/regression/linear.h"

#include "base/error.h"
#include "method/fit_cache.h"
#include "methods/regression/ridge.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_LINEAR_LAGS = BC_MAX_REGRESSORS - 1, LONGEST_PLAIN_LAG = 24, MIN_LINEAR_ROWS = 8 };

typedef struct linear_state {
    int64_t is_rooted;
    double intercept;
    double max_change; /* of one forecast from the value before it */
    double penalty;    /* as a multiple of the mean square of a regressor */
    double optimism;   /* for a trial; 0 if nothing was learned */
    int64_t lag_count;
    int64_t lags[MAX_LINEAR_LAGS]; /* in rising order */
    double weights[MAX_LINEAR_LAGS];
    int64_t mask;  /* the ring's length, a power of two, less 1 */
    int64_t next;  /* where the next value goes */
    double ring[]; /* the latest values, then as much room for a long forecast */
} linear_state;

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

static int64_t linear_size(const bc_periods *cycles) {
    return (int64_t)sizeof(linear_state) +
           2 * ring_length(longest_possible_lag(cycles)) * (int64_t)sizeof(double);
}

static inline int64_t longest_lag(const linear_state *self) {
    return self->lag_count > 0 ? self->lags[self->lag_count - 1] : 1;
}

/* The nearest lags come last, as they wait for the forecasts just before. */
static inline double linear_next(const linear_state *self, const double *ring, int64_t at) {
    const double last = ring[(at - 1) & self->mask];
    double change = self->intercept;
    for (int64_t j = self->lag_count - 1; j >= 0; j--) {
        change += self->weights[j] * (ring[(at - self->lags[j]) & self->mask] - last);
    }
    return last + BC_FLUSH(bc_clamp(change, -self->max_change, self->max_change));
}

static inline void linear_push(linear_state *self, double transformed) {
    self->ring[self->next] = transformed;
    self->next = (self->next + 1) & self->mask;
}

static void linear_update(void *state, double value) {
    linear_state *self = state;
    linear_push(self, isnan(value)      ? linear_next(self, self->ring, self->next)
                      : self->is_rooted ? copysign(sqrt(fabs(value)), value)
                                        : value);
}

static inline void linear_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                                        double *points) {
    linear_state *self = state;
    double *ring = self->ring;
    if (longest_lag(self) + first + steps > self->mask + 1) { /* it would overwrite the history */
        ring += self->mask + 1;
        memcpy(ring, self->ring, (size_t)(self->mask + 1) * sizeof *ring);
    }
    for (int64_t s = -first, at = self->next; s < steps; s++, at = (at + 1) & self->mask) {
        const double point = ring[at] = linear_next(self, ring, at);
        if (s >= 0) {
            points[s] += weight * (self->is_rooted ? point * fabs(point) : point);
        }
    }
}

/* Writes a column for each lag, one for the intercept and one for the target, and counts the rows.
 * A row whose target is missing, or follows a hole, is all zeros. */
static int64_t lay_out_rows(linear_state *self, const double *series, const bc_history *history,
                            int64_t length, double *columns, const bc_ridge_kernels *kernels) {
    const int64_t start = longest_lag(self), count = history->count - start;
    const double *last = series + start - 1;
    double *kept = columns + self->lag_count * length, largest = 0;
    int64_t rows = 0;
    for (int64_t r = 0; r < count; r++) {
        const int is_kept = !isnan(history->values[start + r] + history->values[start + r - 1]);
        const double change = fabs(last[r + 1] - last[r]);
        kept[r] = is_kept;
        rows += is_kept;
        largest = change > largest ? change : largest;
    }
    for (int64_t r = count; r < length; r++) {
        kept[r] = 0;
    }
    self->max_change = 2 * largest;
    for (int64_t j = 0; j < self->lag_count; j++) {
        kernels->centre(series + start - self->lags[j], last, kept, count, columns + j * length);
    }
    kernels->centre(last + 1, last, kept, count, kept + length);
    return rows;
}

/* Sets the weights, and returns the share of the rows' degrees of freedom that they use up. */
static double regress(linear_state *self, bc_products *products, int64_t rows,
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
    bc_ridge_fits fits;
    kernels->solve(products, regressors, penalties, &fits);
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < BC_PENALTIES; i++) {
        const double left = 1 - 1.4 * fits.freedom_used[i] / (double)rows;
        if (left > 0.05 && fits.sse[i] / (left * left) < least) {
            least = fits.sse[i] / (left * left);
            best = i;
        }
    }
    for (int64_t j = 0; j < constant; j++) {
        self->weights[j] = fits.weights[j][best];
    }
    self->intercept = fits.weights[constant][best] * size;
    self->penalty = multiples[best];
    return fits.freedom_used[best] / (double)rows;
}

/* Leaves the weights at zero, and the optimism too, if there is nothing to learn from. */
static basecast_status estimate_linear(linear_state *self, const double *series,
                                       const bc_history *history, bc_work *work) {
    const int64_t length = bc_round_up(history->count - longest_lag(self), BC_MAX_LANES);
    const int64_t count = self->lag_count + 2;
    double *columns = BC_TAKE(work->arena, double, count *length);
    if (columns == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const bc_ridge_kernels *kernels = BC_KERNELS(basecast__ridges, work->host->instruction_set);
    const int64_t rows = lay_out_rows(self, series, history, length, columns, kernels);
    bc_products products;
    kernels->multiply(columns, count, length, &products);
    if (rows >= MIN_LINEAR_ROWS && products.sums[count - 1][count - 1] > 0) {
        self->optimism = 1 / fmax(1 - regress(self, &products, rows, kernels), 0.2);
    }
    return BASECAST_OK;
}

/* In a suite, `linear` and `auto` make the same regression, so the second finds it in the cache. */
static basecast_status estimate_once(linear_state *self, const double *series,
                                     const bc_filter_task *task, bc_work *work) {
    const bc_history *history = task->history;
    bc_method name = {.family = &basecast__linear,
                      .period = task->cycles->lengths[0],
                      .constant = history->scale,
                      .size = sizeof *self};
    for (int c = 1; c < BC_MAX_CYCLES; c++) {
        const int64_t cycle = task->cycles->lengths[c];
        name.more_periods[c - 1] = cycle < history->count ? (int32_t)cycle : 0;
    }
    const bc_fit_key key = bc_fit_key_of(history->source != NULL ? work->cache : NULL, &name,
                                         history->source, history->count);
    if (!basecast__fit_cache_read(work->cache, &key, self, name.size)) {
        BC_TRY(estimate_linear(self, series, history, work));
        basecast__fit_cache_write(work->cache, &key, self, name.size);
    }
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
        for (int64_t t = 0; t < count; t++) {
            roots[t] = sqrt(series[t]);
        }
        series = roots;
    }
    /* Lags take up at most a third of the history, or half if that brings in the period. */
    const int64_t third = (count + 1) / 3;
    const int64_t longest = third > period || count < 2 * period + 2 ? third : period + 1;
    self->lag_count = choose_lags(task->cycles, longest, self->lags);
    self->mask = ring_length(longest_lag(self)) - 1;
    BC_TRY(estimate_once(self, series, task, work));
    task->optimism = self->optimism;

    const bc_trial *trial = task->trial;
    if (trial != NULL && (trial->first_origin < longest_lag(self) || longest <= period)) {
        task->optimism = 0;
        trial = NULL;
    }
    const int64_t start = history->observed < count ? longest_lag(self)
                          : trial != NULL           ? trial->first_origin
                                                    : count;
    memset(self->ring, 0, (size_t)(self->mask + 1) * sizeof(double));
    for (int64_t t = start - longest_lag(self); t < start; t++) {
        linear_push(self, series[t]);
    }
    double *forecasts = task->forecasts;
    for (int64_t t = start; t < count; t++) {
        const int64_t steps = bc_trial_steps(trial, t);
        if (steps > 0) {
            linear_add_forecasts(self, 1, 0, steps, forecasts);
            forecasts += steps;
        }
        linear_push(self, isnan(history->values[t]) ? linear_next(self, self->ring, self->next)
                                                    : series[t]);
    }
    return BASECAST_OK;
}

static void linear_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    linear_state *self = state;
    basecast__codec_integer(codec, &self->is_rooted, 0, 1);
    bc_codec_number(codec, &self->intercept);
    bc_codec_number(codec, &self->max_change);
    bc_codec_number(codec, &self->penalty);
    basecast__codec_integer(codec, &self->lag_count, 0, MAX_LINEAR_LAGS);
    for (int64_t j = 0; j < self->lag_count; j++) {
        basecast__codec_integer(codec, &self->lags[j], j > 0 ? self->lags[j - 1] : 2,
                                longest_possible_lag(cycles));
        bc_codec_number(codec, &self->weights[j]);
    }
    if (codec->is_reading) {
        self->mask = ring_length(longest_lag(self)) - 1;
        self->next = 0;
    }
    for (int64_t lag = longest_lag(self); lag > 0 && codec->status == BASECAST_OK; lag--) {
        bc_codec_number(codec, &self->ring[(self->next - lag) & self->mask]);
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
    linear_size, linear_fit, linear_update, linear_add_forecasts, linear_serialize, linear_describe,
};

const bc_family basecast__linear = {
    .signature = "linear",
    .summary = "a ridge regression on recent values and those around each cycle",
    BC_FILTER(&basecast__linear_filter),
};
