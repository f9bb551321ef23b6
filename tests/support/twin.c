#include "support/twin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void twin_name(twin method, char name[TWIN_NAME_ROOM]) {
    static const char *const plain[] = {
        "naive", "rolling_mean:", "rolling_median:", "expanding_mean", "expanding_median",
        "drift", "trend"};
    const char *statistic = method.kind == TWIN_MEAN ? "mean" : "median";
    const int is_window = method.kind == TWIN_MEAN || method.kind == TWIN_MEDIAN;
    if (method.kind == TWIN_LAG) {
        (void)snprintf(name, TWIN_NAME_ROOM, "lag:%d", (int)method.period);
    } else if (is_window && method.period > 1) {
        (void)snprintf(name, TWIN_NAME_ROOM, "seasonal_%s:%d:%d", statistic, (int)method.period,
                       (int)method.count);
    } else if (is_window) {
        (void)snprintf(name, TWIN_NAME_ROOM, "%s%d", plain[method.kind], (int)method.count);
    } else {
        const int is_seasonal = method.kind == TWIN_DRIFT && method.period > 1;
        (void)snprintf(name, TWIN_NAME_ROOM, "%s",
                       is_seasonal ? "seasonal_drift" : plain[method.kind]);
    }
}

int twin_has_history(twin method, int64_t origin, int64_t window) {
    const int64_t cycle = method.period;
    const int64_t needs[] = {cycle, cycle * method.count, cycle * method.count, 1, 1, cycle + 1, 2};
    return needs[method.kind] <= origin && (window == 0 || needs[method.kind] <= window);
}

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Of the observed among values[last], values[last - period], ...: at most `count` times. */
static double statistic(int is_median, const double *values, int64_t last, int64_t period,
                        int64_t count) {
    double *seen = malloc((size_t)(count + 1) * sizeof *seen);
    int64_t n = 0;
    long double sum = 0;
    for (int64_t k = 0, t = last; k < count && t >= 0; k++, t -= period) {
        if (!isnan(values[t])) {
            seen[n++] = values[t];
            sum += values[t];
        }
    }
    if (is_median) {
        qsort(seen, (size_t)n, sizeof *seen, ascending);
    }
    const double result = n == 0      ? NAN
                          : is_median ? seen[(n - 1) / 2] / 2 + seen[n / 2] / 2
                                      : (double)(sum / (long double)n);
    free(seen);
    return result;
}

/* An empty window repeats the forecast before it. */
static double window_forecast(int is_median, const double *values, int64_t last, int64_t period,
                              int64_t count) {
    double result = NAN;
    for (; last >= 0 && isnan(result); last -= period) {
        result = statistic(is_median, values, last, period, count);
    }
    return result;
}

static double growth(const double *values, int64_t length, int64_t period) {
    long double rise = 0;
    long double cycles = 0;
    for (int64_t phase = 0; phase < period; phase++) {
        int64_t first = -1;
        int64_t last = -1;
        for (int64_t t = phase; t < length; t += period) {
            first = first < 0 && !isnan(values[t]) ? t : first;
            last = isnan(values[t]) ? last : t;
        }
        rise += first < 0 ? 0 : (long double)values[last] - values[first];
        cycles += (long double)(last - first) / (long double)period;
    }
    return cycles == 0 ? NAN : (double)(rise / cycles);
}

static double drift(const double *values, int64_t length, int64_t period, int64_t step) {
    const int64_t latest = length - period + step % period;
    int64_t observed = latest;
    while (observed >= 0 && isnan(values[observed])) {
        observed -= period;
    }
    const double growth_then = growth(values, latest + 1, period);
    const int64_t age = (latest - observed) / period;
    const int64_t ahead = step / period + 1;
    return observed < 0 ? NAN
                        : values[observed] + (isnan(growth_then) ? 0 : growth_then) * (double)age +
                              growth(values, length, period) * (double)ahead;
}

static double trend(const double *values, int64_t length, int64_t step) {
    long double n = 0, times = 0, sum = 0, squares = 0, products = 0;
    for (int64_t t = 0; t < length; t++) {
        n += !isnan(values[t]);
        times += isnan(values[t]) ? 0 : (long double)t;
        sum += isnan(values[t]) ? 0 : values[t];
    }
    for (int64_t t = 0; t < length; t++) {
        const long double distance = (long double)t - times / n;
        squares += isnan(values[t]) ? 0 : distance * distance;
        products += isnan(values[t]) ? 0 : distance * (values[t] - sum / n);
    }
    return n < 2 ? NAN
                 : (double)(sum / n +
                            products / squares * ((long double)(length + step) - times / n));
}

double twin_forecast(twin method, const double *values, int64_t origin, int64_t window,
                     int64_t step) {
    const int64_t length = window > 0 && window < origin ? window : origin;
    const int64_t last = origin - method.period + step % method.period;
    switch (method.kind) {
    case TWIN_LAG:
        return window_forecast(0, values, last, method.period, 1);
    case TWIN_MEAN:
    case TWIN_MEDIAN:
        return window_forecast(method.kind == TWIN_MEDIAN, values, last, method.period,
                               method.count);
    case TWIN_DRIFT:
    case TWIN_TREND: {
        const double *kept = values + origin - length;
        const double line = method.kind == TWIN_DRIFT ? drift(kept, length, method.period, step)
                                                      : trend(kept, length, step);
        return isnan(line) && length < origin ? window_forecast(0, values, last, method.period, 1)
                                              : line;
    }
    default:
        return window_forecast(method.kind == TWIN_EXPANDING_MEDIAN, values, origin - 1, 1, length);
    }
}

static long double mean_change(const double *history, int64_t length, int64_t period, int power) {
    long double sum = 0;
    long double n = 0;
    for (int64_t t = period; t < length; t++) {
        const long double change = fabsl((long double)history[t] - history[t - period]);
        sum += isnan(change) ? 0 : power == 1 ? change : change * change;
        n += !isnan(change);
    }
    return sum / n;
}

double twin_score(const char *metric, const double *actual, const double *forecast,
                  const double *previous, int64_t count, const double *history, int64_t length,
                  int64_t period) {
    long double n = 0, sum = 0, absolute = 0, square = 0, percent = 0, magnitude = 0;
    long double symmetric = 0, size = 0, spread = 0, relative = 0, change = 0;
    const long double centre = statistic(0, actual, count - 1, 1, count);
    double *sizes = malloc((size_t)(count + 1) * sizeof *sizes);
    for (int64_t i = 0; i < count; i++) {
        const long double a = actual[i];
        const long double e = a - forecast[i];
        sizes[i] = (double)fabsl(e);
        if (isnan(a)) {
            continue;
        }
        n++;
        sum += e;
        absolute += fabsl(e);
        square += e * e;
        percent += 100 * e / a;
        magnitude += fabsl(100 * e / a);
        symmetric += e == 0 ? 0 : 200 * fabsl(e) / (fabsl(a) + fabs(forecast[i]));
        size += fabsl(a);
        spread += (a - centre) * (a - centre);
        if (i > 0 && !isnan(previous[i])) {
            relative += powl(e / previous[i], 2);
            change += powl((a - previous[i]) / previous[i], 2);
        }
    }
    const struct {
        const char *name;
        long double value;
    } all[] = {{"me", sum / n},
               {"mae", absolute / n},
               {"mse", square / n},
               {"rmse", sqrtl(square / n)},
               {"mdae", statistic(1, sizes, count - 1, 1, count)},
               {"mpe", percent / n},
               {"mape", magnitude / n},
               {"smape", symmetric / n},
               {"wape", 100 * absolute / size},
               {"mase", absolute / n / mean_change(history, length, period, 1)},
               {"rmsse", sqrtl(square / n / mean_change(history, length, period, 2))},
               {"r2", 1 - square / spread},
               {"theil_u", isfinite(change) ? sqrtl(relative / change) : NAN}};
    free(sizes);
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (strcmp(all[i].name, metric) == 0) {
            return isfinite(all[i].value) ? (double)all[i].value : NAN;
        }
    }
    abort();
}
