/* The fit of linear: it chooses the lags, and regresses on them with the best of a few penalties.
 */
#include "methods/regression/linear.h"

#include "base/error.h"
#include "stats/logarithm.h"
#include "stats/moments.h"

enum { MIN_LINEAR_ROWS = 8 };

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
    for (int64_t lag = 6; period == 1 && lag <= BC_LONGEST_PLAIN_LAG; lag *= 2) {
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

/* Writes a column for each lag, one for the intercept and one for the target, and counts the rows.
 * A row whose target is missing, or follows a hole, is all zeros. */
static int64_t lay_out_rows(bc_linear *self, const double *series, const bc_history *history,
                            int64_t length, double *columns, const basecast_host *host) {
    const bc_ridge_kernels *kernels = BC_KERNELS(basecast__ridges, host->instruction_set);
    const int64_t start = bc_longest_lag(self), count = history->count - start;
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
static double regress(bc_linear *self, bc_products *products, int64_t rows, bc_ridge_fits *fits,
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
static basecast_status estimate_linear(bc_linear *self, const double *series, bc_filter_task *task,
                                       bc_work *work) {
    const bc_history *history = task->history;
    task->optimism = 0;
    const int64_t length = bc_round_up(history->count - bc_longest_lag(self), BC_MAX_LANES);
    const int64_t count = self->lag_count + 2;
    double *columns = BC_TAKE(work->arena, double, count *length);
    bc_ridge_fits *fits = BC_TAKE(work->arena, bc_ridge_fits, 1);
    if (columns == NULL || fits == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const bc_ridge_kernels *kernels = BC_KERNELS(basecast__ridges, work->host->instruction_set);
    const int64_t rows = lay_out_rows(self, series, history, length, columns, work->host);
    memset(self->inverse, 0, (size_t)bc_inverse_length(self->lag_count) * sizeof(double));
    bc_products products;
    kernels->multiply(columns, count, length, &products);
    if (rows >= MIN_LINEAR_ROWS && products.sums[count - 1][count - 1] > 0) {
        task->optimism = 1 / fmax(1 - regress(self, &products, rows, fits, kernels), 0.2);
    }
    return BASECAST_OK;
}

/* Moves the ring to the end of the history, and writes the trial's row. In the holes, the series is
 * replaced by the forecasts. */
static basecast_status pass_through(bc_linear *self, const double *series,
                                    const bc_history *history, const bc_trial *trial, double *row,
                                    bc_work *work) {
    const int64_t count = history->count, longest = bc_longest_lag(self);
    const int has_holes = history->observed < count;
    double *replaced = has_holes ? BC_TAKE(work->arena, double, count) : NULL;
    if (has_holes && replaced == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    series = has_holes ? memcpy(replaced, series, (size_t)count * sizeof *series) : series;
    const int64_t start = has_holes                      ? longest
                          : trial->size > trial->origins ? trial->first_origin
                                                         : count;
    double *ring = memset(bc_linear_ring(self), 0, (size_t)(self->mask + 1) * sizeof(double));
    memcpy(ring, series + start - longest, (size_t)longest * sizeof *ring);
    self->next = longest;
    for (int64_t t = start, later = trial->origins; t < count; t++) {
        const int64_t steps =
            t < trial->first_origin ? 0 : trial->later_steps[t - trial->first_origin];
        if (steps > 0) {
            basecast__linear_add_forecasts(self, 1, 1, steps, row + later);
            later += steps;
        }
        if (has_holes && isnan(history->values[t])) {
            replaced[t] = basecast__linear_next(self);
        }
        bc_linear_push(self, series[t]);
    }
    const bc_lag_model model = {self->lags,      self->weights,    self->lag_count,
                                self->intercept, self->max_change, self->is_rooted};
    BC_KERNELS(basecast__ridges, work->host->instruction_set)
        ->predict(&model, series + trial->first_origin, trial->origins, row);
    return BASECAST_OK;
}

basecast_status basecast__linear_fit(void *state, bc_filter_task *task, bc_work *work) {
    bc_linear *self = state;
    const bc_history *history = task->history;
    const int64_t count = history->count, period = task->cycles->lengths[0];
    const double *series = history->filled;
    *self = (bc_linear){.is_rooted = history->logs != NULL};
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
    self->mask = bc_ring_length(bc_longest_lag(self)) - 1;
    BC_TRY(estimate_linear(self, series, task, work));

    if (task->trial->first_origin < bc_longest_lag(self) || longest <= period) {
        task->optimism = 0;
    }
    const bc_trial none = {.first_origin = count};
    return pass_through(self, series, history, task->optimism > 0 ? task->trial : &none,
                        task->forecasts, work);
}
