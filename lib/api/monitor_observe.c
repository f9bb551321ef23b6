/* The entry points that give a monitor its points. */
#include "base/traps.h"
#include "stats/scan.h"
#include "verdict/live_test.h"

#include <inttypes.h>

static void take_point(basecast_monitor *monitor, double actual, double forecast) {
    if (basecast__monitor_take(monitor, actual, forecast)) {
        basecast__live_test_run(monitor);
    }
}

basecast_status basecast_monitor_observe(basecast_monitor *monitor, double actual, double forecast,
                                         basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    if (isinf(actual) || isinf(forecast)) {
        return BC_FAIL(error, BASECAST_INFINITE,
                       "the %s of point %" PRId64 " is infinite; pass NaN if there is none",
                       isinf(actual) ? "actual" : "forecast", monitor->seen + 1);
    }
    take_point(monitor, actual, forecast);
    return BASECAST_OK;
}

basecast_status basecast_monitor_update(basecast_monitor *monitor, const double *actuals,
                                        const double *forecasts, int64_t count,
                                        basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&monitor->host, actuals, count, "actuals", &scan, error));
    BC_TRY(basecast__scan_argument(&monitor->host, forecasts, count, "forecasts", &scan, error));
    for (int64_t t = 0; t < count; t++) {
        take_point(monitor, actuals[t], forecasts[t]);
    }
    return BASECAST_OK;
}
