/* Short ways to fit a method through the public API and to read what it estimated. */
#ifndef SUPPORT_FITTED_H
#define SUPPORT_FITTED_H

#include <basecast.h>

/* A forecaster that has been fitted to the history. `host` may be NULL. */
basecast_forecaster *fitted_on(const basecast_host *host, const char *method, int64_t period,
                               const double *history, int64_t length);

/* What `describe` reports under that name, or `absent`. */
double estimate_or(const basecast_forecaster *forecaster, const char *name, double absent);

/* Fits, and writes the next `steps` points. */
void forecast_into(const char *method, int64_t period, const double *history, int64_t length,
                   int64_t steps, double *points);
double next_forecast(const char *method, const double *history, int64_t length);

#endif
