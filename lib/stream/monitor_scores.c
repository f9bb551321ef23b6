/* A monitor's methods and their running scores. */
#include "base/traps.h"
#include "stream/monitor.h"

#include <inttypes.h>

const char *basecast_monitor_method_name(const basecast_monitor *monitor, int64_t method) {
    if (monitor == NULL || method < 0 || method > monitor->settings.baseline_count) {
        return NULL;
    }
    return method == monitor->settings.baseline_count ? "model"
                                                      : monitor->baselines[method]->recipe.name;
}

double basecast__monitor_score(const basecast_monitor *monitor, int64_t method,
                               bc_metric_kind kind) {
    const bc_totals totals = basecast__running_totals(&monitor->running, &monitor->totals[method],
                                                      basecast__metric_terms(kind), &monitor->host);
    return basecast__metric_value(kind, &totals, 0, &monitor->running.scale);
}

basecast_status basecast_monitor_score(const basecast_monitor *monitor, int64_t method,
                                       const char *metric, double *score, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    BC_NEED(metric, error);
    BC_NEED(score, error);
    if (basecast_monitor_method_name(monitor, method) == NULL) {
        return BC_INVALID(error,
                          "method is %" PRId64 "; it must be from 0 to %" PRId64 ", the model",
                          method, monitor->settings.baseline_count);
    }
    bc_metric asked;
    BC_TRY(basecast__metric_parse(metric, (int64_t)strlen(metric), &asked, error));
    BC_TRY(basecast__check_running_metric(asked.kind, error));
    *score = basecast__monitor_score(monitor, method, asked.kind);
    return BASECAST_OK;
}
