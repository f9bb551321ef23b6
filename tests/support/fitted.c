#include "support/fitted.h"

#include "support/check.h"

basecast_forecaster *fitted_on(const basecast_host *host, const char *method, int64_t period,
                               const double *history, int64_t length) {
    const basecast_options options = {.size = sizeof options, .period = period, .host = host};
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_forecaster_create(method, &options, &forecaster, ERR));
    assert_ok(basecast_forecaster_fit(forecaster, history, length, ERR));
    return forecaster;
}

typedef struct wanted {
    const char *name;
    double value;
} wanted;

static void take_if_wanted(void *context, const char *name, double value) {
    wanted *estimate = context;
    if (strcmp(name, estimate->name) == 0) {
        estimate->value = value;
    }
}

double estimate_or(const basecast_forecaster *forecaster, const char *name, double absent) {
    wanted estimate = {name, absent};
    assert_ok(basecast_forecaster_describe(forecaster, take_if_wanted, &estimate, ERR));
    return estimate.value;
}

void forecast_into(const char *method, int64_t period, const double *history, int64_t length,
                   int64_t steps, double *points) {
    basecast_forecaster *forecaster = fitted_on(NULL, method, period, history, length);
    assert_ok(basecast_forecaster_predict(forecaster, steps, points, ERR));
    basecast_forecaster_destroy(forecaster);
}

double next_forecast(const char *method, const double *history, int64_t length) {
    double point = NAN;
    forecast_into(method, 1, history, length, 1, &point);
    return point;
}
