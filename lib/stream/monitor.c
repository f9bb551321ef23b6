/* Gives a monitor its points: it scores them, moves the baselines on, and refits those. */
#include "stream/monitor.h"

#include "base/traps.h"

/* The first fit waits for this many points or periods. Before it has seen a season twice, a fitted
 * baseline is several times worse than it will be, and would hand the model a win. */
enum { WARM_UP_POINTS = 16, WARM_UP_PERIODS = 2 };

/* Until the history is full, the next fit comes when its observed values have grown by half. */
static void schedule_refit(basecast_monitor *monitor, const double *values, int64_t count) {
    const bc_monitor_settings *settings = &monitor->settings;
    int64_t observed = 0;
    for (int64_t t = 0; t < count; t++) {
        observed += !isnan(values[t]);
    }
    const int is_full = count >= settings->capacity && 2 * observed > settings->capacity;
    monitor->refit_wait = monitor->until_refit =
        is_full ? settings->refit : bc_min(settings->refit, bc_max(observed / 2, 1));
}

/* A baseline that cannot be fitted to these values stays as it was. */
__attribute__((cold)) static basecast_status
fit_baselines(basecast_monitor *monitor, const double *values, int64_t count, int is_first) {
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        basecast_forecaster *baseline = monitor->baselines[b];
        const int is_due =
            baseline->layers[0].traits & BC_ESTIMATES ? monitor->warm_up == 0 : is_first;
        if (is_due &&
            basecast_forecaster_fit(baseline, values, count, NULL) == BASECAST_NO_MEMORY) {
            return BASECAST_NO_MEMORY;
        }
    }
    schedule_refit(monitor, values, monitor->warm_up == 0 ? count : 0);
    return BASECAST_OK;
}

__attribute__((cold)) static void refit_baselines(basecast_monitor *monitor) {
    double *values = basecast__allocate(&monitor->host, monitor->kept, sizeof(double));
    if (values != NULL) {
        const int64_t older = monitor->kept - monitor->next_slot;
        memcpy(values, monitor->history + monitor->next_slot, (size_t)older * sizeof(double));
        memcpy(values + older, monitor->history, (size_t)monitor->next_slot * sizeof(double));
    }
    monitor->failed_refits +=
        values == NULL || fit_baselines(monitor, values, monitor->kept, 0) != BASECAST_OK;
    basecast__release(&monitor->host, values);
}

static void keep_value(basecast_monitor *monitor, double value) {
    monitor->history[monitor->next_slot++] = value;
    monitor->kept = bc_max(monitor->kept, monitor->next_slot);
    monitor->next_slot = monitor->next_slot == monitor->settings.capacity ? 0 : monitor->next_slot;
}

static void count_warm_up(basecast_monitor *monitor, int64_t count) {
    if (monitor->warm_up > 0 && !isnan(monitor->stand_in->latest)) {
        monitor->warm_up = bc_max(monitor->warm_up - count, 0);
    }
}

/* A hole of over half the history leaves little to fit to, so the wait for a refit starts again. */
static void count_missing(basecast_monitor *monitor, int64_t count) {
    monitor->missing = bc_min(monitor->missing + count, monitor->settings.capacity);
    if (2 * monitor->missing > monitor->settings.capacity) {
        monitor->until_refit = monitor->refit_wait;
    }
}

static void keep_and_refit(basecast_monitor *monitor, double value) {
    keep_value(monitor, value);
    count_warm_up(monitor, 1);
    if (isnan(value)) {
        count_missing(monitor, 1);
        return;
    }
    monitor->missing = 0;
    monitor->until_refit -= monitor->until_refit > 0;
    if (monitor->until_refit == 0 && monitor->warm_up == 0) {
        refit_baselines(monitor);
    }
}

/* Writes the forecasts for the value that is `lead` ahead. Nothing is scored until every baseline
 * has the history that it needs. After that, one without a forecast gets the stand-in's. */
static void forecast_ahead(basecast_monitor *monitor, double *row) {
    const int64_t count = monitor->settings.baseline_count;
    const int64_t lead = monitor->settings.lead;
    bc_work work = {.host = &monitor->host};
    row[count] = bc_stand_in_forecast(monitor->stand_in, lead);
    for (int64_t b = 0; b < count; b++) {
        const basecast_forecaster *baseline = monitor->baselines[b];
        const bc_method *method = baseline->layers;
        if (!baseline->is_fitted || baseline->seen < method->min_history) {
            bc_repeat_forecast(NAN, count + 1, row);
            return;
        }
        (void)method->family->predict(method, bc_forecaster_state(baseline), lead - 1, 1, &row[b],
                                      &work);
        row[b] = isfinite(row[b]) ? row[b] : row[count];
    }
}

static int score_point(basecast_monitor *monitor, double actual, double forecast, double *row) {
    const int64_t model = monitor->settings.baseline_count;
    actual = isnan(row[model]) ? NAN : actual;
    if (!isnan(actual)) {
        monitor->running.missed += isnan(forecast) != 0;
        row[model] = isnan(forecast) ? row[model] : forecast;
        basecast__loss_bins_add(&monitor->losses, actual, row);
    }
    basecast__running_add(&monitor->running, monitor->totals, model + 1, actual, row,
                          &monitor->host);
    return !isnan(actual);
}

int basecast__monitor_take(basecast_monitor *monitor, double actual, double forecast) {
    double *row = bc_pending_row(monitor, monitor->next_row);
    const int is_scored = score_point(monitor, actual, forecast, row);
    monitor->seen++;
    bc_stand_in_take(monitor->stand_in, actual);
    bc_work work = {.host = &monitor->host};
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        basecast_forecaster *baseline = monitor->baselines[b];
        if (baseline->is_fitted) {
            const bc_method *method = baseline->layers;
            (void)method->family->advance(method, bc_forecaster_state(baseline), &actual, 1, &work);
            baseline->seen++;
        }
    }
    if (monitor->settings.capacity > 0) {
        keep_and_refit(monitor, actual);
    }
    forecast_ahead(monitor, row);
    monitor->next_row = monitor->next_row + 1 == monitor->settings.lead ? 0 : monitor->next_row + 1;
    return is_scored;
}

/* The last lead - 1 values are taken one by one, so that the very next actual has its forecasts. */
__attribute__((cold)) basecast_status basecast__monitor_start(basecast_monitor *monitor,
                                                              const double *history, int64_t length,
                                                              basecast_error *error) {
    const bc_monitor_settings *settings = &monitor->settings;
    const int64_t fitted = bc_max(length - (settings->lead - 1), 0);
    basecast__stand_in_start(monitor->stand_in, settings->period, history, fitted);
    monitor->warm_up =
        bc_min(bc_max(WARM_UP_POINTS, WARM_UP_PERIODS * settings->period), settings->capacity);
    count_warm_up(monitor, fitted - basecast__latest_observed(history, fitted, fitted));
    if (fit_baselines(monitor, history, fitted, 1) != BASECAST_OK) {
        return BC_NO_MEMORY(error);
    }
    monitor->seen = fitted;
    monitor->running.scale =
        basecast__scale_of(&monitor->host, history, length, settings->period, 1);
    for (int64_t t = bc_max(fitted - settings->capacity, 0); t < fitted; t++) {
        keep_value(monitor, history[t]);
    }
    forecast_ahead(monitor, bc_pending_row(monitor, settings->lead - 1));
    for (int64_t t = fitted; t < length; t++) {
        basecast__monitor_take(monitor, history[t], NAN);
    }
    return monitor->failed_refits == 0 ? BASECAST_OK : BC_NO_MEMORY(error);
}

/* The last `lead` points are taken one by one, which replaces every pending forecast. */
__attribute__((cold)) basecast_status basecast_monitor_skip(basecast_monitor *monitor,
                                                            int64_t count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    BC_TRY(basecast__check_skip(count, error));
    const int64_t at_once = bc_max(count - monitor->settings.lead, 0);
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        if (monitor->baselines[b]->is_fitted) {
            (void)basecast_forecaster_skip(monitor->baselines[b], at_once, NULL);
        }
    }
    monitor->seen += at_once;
    bc_stand_in_skip(monitor->stand_in, at_once);
    for (int64_t t = 0; t < bc_min(at_once, monitor->settings.capacity); t++) {
        keep_value(monitor, NAN);
    }
    count_warm_up(monitor, at_once);
    count_missing(monitor, at_once);
    for (int64_t t = at_once; t < count; t++) {
        basecast__monitor_take(monitor, NAN, NAN);
    }
    return BASECAST_OK;
}
