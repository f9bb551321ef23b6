#include "method/history.h"

#include "base/error.h"
#include "stats/logarithm.h"
#include "stats/moments.h"

double *basecast__scaled_copy(const double *values, int64_t count, double scale, bc_arena *arena) {
    double *copy = BC_TAKE(arena, double, count);
    for (int64_t t = 0; copy != NULL && t < count; t++) {
        copy[t] = BC_FLUSH(values[t] * scale);
    }
    return copy;
}

void basecast__observed_span(const double *values, int64_t length, int64_t wanted, int64_t *from,
                             int64_t *to) {
    int64_t end = length;
    while (end > 0 && isnan(values[end - 1])) {
        end--;
    }
    int64_t start = end <= wanted ? 0 : end;
    for (; start > 0 && wanted > 0; start--) {
        wanted -= !isnan(values[start - 1]);
    }
    while (start < end && isnan(values[start])) {
        start++;
    }
    *from = start;
    *to = end;
}

/* A hole takes the value one cycle before it, plus the recent change over a cycle if that value was
 * observed. No later value is used, except in the first cycle, so a regression learns nothing from
 * the filling. */
static void fill_from_earlier(const bc_history *history, int64_t period, double *filled) {
    const double *values = history->values;
    double change = 0;
    for (int64_t t = 0; t < history->count; t++) {
        filled[t] = values[t];
        if (t < period) {
            for (int64_t later = t; isnan(filled[t]) && later < history->count; later += period) {
                filled[t] = values[later];
            }
            filled[t] = isnan(filled[t]) ? filled[t - 1] : filled[t];
        } else if (isnan(values[t])) {
            const double moved = filled[t - period] + (isnan(values[t - period]) ? 0 : change);
            filled[t] = bc_clamp(moved, history->low, history->high);
        } else if (period > 1 && !isnan(values[t - period])) {
            change = BC_FLUSH(change + 0.25 * (values[t] - values[t - period] - change));
        }
    }
}

/* Compares the likelihoods of a random walk with drift in the values and in their logarithms. The
 * geometric mean brings the second to the units of the first. */
static int is_proportional(const double *values, const double *logs, int64_t count,
                           const basecast_host *host) {
    const double steps = (double)(count - 1);
    const double drift = (values[count - 1] - values[0]) / steps;
    const double log_drift = (logs[count - 1] - logs[0]) / steps;
    const double errors =
        bc_moments_within(host, values + 1, values, count - 1, drift, INFINITY).sizes;
    const double log_errors =
        bc_moments_within(host, logs + 1, logs, count - 1, log_drift, INFINITY).sizes;
    const double sum = bc_moments_of(host, logs, count).total - (logs[0] + logs[count - 1]) / 2;
    return log_errors * exp(sum / steps) < errors;
}

basecast_status basecast__history_make(const double *values, int64_t count, int64_t period,
                                       bc_history *history, bc_work *work) {
    const bc_series_moments all = bc_moments_of(work->host, values, count);
    const int64_t observed = (int64_t)all.count;
    *history = (bc_history){values, values, NULL, count, observed, all.low, all.high, NULL, 0};
    if (observed < count) {
        double *filled = BC_TAKE(work->arena, double, count);
        if (filled == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        fill_from_earlier(history, period, filled);
        history->filled = filled;
    }
    if (all.low > 0 && observed >= 4) {
        double *logs = BC_TAKE(work->arena, double, count);
        if (logs == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        BC_KERNELS(basecast__logarithms, work->host->instruction_set)
            ->logs(history->filled, count, logs);
        history->logs = is_proportional(history->filled, logs, count, work->host) ? logs : NULL;
    }
    return BASECAST_OK;
}

void basecast__centred_average(const double *values, int64_t count, int64_t period, double *trend) {
    const int64_t half = period / 2;
    const int64_t last = count - 1 - half;
    const double share = 1 / (double)period;
    const double end_share = period % 2 == 0 ? 0.5 : 0; /* what each end of the window gives up */
    double sum = 0;
    for (int64_t t = 0; t < 2 * half; t++) {
        sum += values[t];
    }
    for (int64_t t = half; t <= last; t++) {
        const double leaving = values[t - half], entering = values[t + half];
        trend[t] = (sum + entering - end_share * (leaving + entering)) * share;
        sum += entering - leaving;
    }
    const int64_t run = bc_min(half, last - half);
    const double first_slope = run > 0 ? (trend[half + run] - trend[half]) / (double)run : 0;
    const double last_slope = run > 0 ? (trend[last] - trend[last - run]) / (double)run : 0;
    for (int64_t k = 1; k <= half; k++) {
        trend[half - k] = trend[half] - first_slope * (double)k;
        trend[last + k] = trend[last] + last_slope * (double)k;
    }
}
