/* A monitor's memory. monitor.c gives it its points. */
#include "stream/monitor.h"

/* The latest losses cover this many points, periods or leads, whichever is the most. */
enum { RECENT_POINTS = 128, RECENT_PERIODS = 4, RECENT_LEADS = 16 };

basecast_status basecast__monitor_open(const bc_monitor_settings *settings,
                                       const basecast_host *host, basecast_monitor **monitor,
                                       basecast_error *error) {
    const size_t bytes =
        sizeof(basecast_monitor) + (size_t)settings->baseline_count * sizeof(basecast_forecaster *);
    basecast_monitor *made = basecast__allocate(host, 1, bytes);
    if (made == NULL) {
        return BC_NO_MEMORY(error);
    }
    memset(made, 0, bytes);
    made->settings = *settings;
    made->host = *host;
    made->bytes = (int64_t)bytes;
    *monitor = made;
    return BASECAST_OK;
}

basecast_status basecast__monitor_make_room(basecast_monitor *monitor, basecast_error *error) {
    const bc_monitor_settings *settings = &monitor->settings;
    const int64_t methods = settings->baseline_count + 1;
    const int64_t test_room = bc_loss_bins_room(methods) + settings->baseline_count;
    const int64_t numbers = test_room + settings->capacity + settings->lead * methods;
    const int64_t bytes = methods * (int64_t)sizeof(bc_running_totals) +
                          numbers * (int64_t)sizeof(double) + bc_stand_in_size(settings->period);
    monitor->totals = basecast__allocate(&monitor->host, bytes, 1);
    if (monitor->totals == NULL) {
        return BC_NO_MEMORY(error);
    }
    double *room = (double *)(monitor->totals + methods);
    monitor->history = room + test_room;
    monitor->pending = monitor->history + settings->capacity;
    monitor->stand_in = (bc_stand_in *)(room + numbers);
    basecast__loss_bins_open(&monitor->losses, methods,
                             settings->loss == BASECAST_LOSS_SQUARED ? 2 : 1,
                             bc_max(RECENT_POINTS, bc_max(RECENT_PERIODS * settings->period,
                                                          RECENT_LEADS * settings->lead)),
                             room);
    const double untested = bc_undefined(BASECAST_TOO_FEW_POINTS);
    monitor->findings = (bc_findings){.p_beats = untested,
                                      .p_loses = untested,
                                      .lately_loses_to = -1,
                                      .margins = room + bc_loss_bins_room(methods)};
    bc_repeat_forecast(untested, settings->baseline_count, monitor->findings.margins);
    bc_repeat_forecast(NAN, settings->lead * methods, monitor->pending);
    basecast__stand_in_start(monitor->stand_in, settings->period, NULL, 0);
    basecast__running_start(&monitor->running, monitor->totals, methods, (bc_scale){NAN, NAN});
    monitor->bytes += bytes;
    for (int64_t b = 0; b < settings->baseline_count; b++) {
        const basecast_forecaster *baseline = monitor->baselines[b];
        monitor->bytes += basecast__forecaster_bytes(&baseline->recipe, baseline->layers);
    }
    return BASECAST_OK;
}

void basecast_monitor_destroy(basecast_monitor *monitor) {
    if (monitor == NULL) {
        return;
    }
    const basecast_host host = monitor->host;
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        basecast_forecaster_destroy(monitor->baselines[b]);
    }
    basecast__release(&host, monitor->totals);
    basecast__release(&host, monitor);
}
