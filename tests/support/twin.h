/* Slow, obvious twins of the simple methods and the point metrics, written from their
 * definitions and sharing no code with the library. */
#ifndef SUPPORT_TWIN_H
#define SUPPORT_TWIN_H

#include <stdint.h>

typedef enum twin_kind {
    TWIN_LAG,
    TWIN_MEAN,
    TWIN_MEDIAN,
    TWIN_EXPANDING_MEAN,
    TWIN_EXPANDING_MEDIAN,
    TWIN_DRIFT,
    TWIN_TREND,
    TWIN_KINDS
} twin_kind;

typedef struct twin {
    twin_kind kind;
    int64_t period; /* of a lag, a mean, a median or a drift */
    int64_t count;  /* of a mean or a median */
} twin;

enum { TWIN_NAME_ROOM = 64 };

/* A drift's period must be 1 or the run's. */
void twin_name(twin method, char name[TWIN_NAME_ROOM]);

/* The forecast of values[origin + step] from the points before `origin`, or the latest `window`
 * of them unless that is 0. NaN if there is none. */
double twin_forecast(twin method, const double *values, int64_t origin, int64_t window,
                     int64_t step);

/* Whether the method can start from `origin` at all. */
int twin_has_history(twin method, int64_t origin, int64_t window);

/* Any point metric. `previous` is the value before each actual; the scale is from `history`. */
double twin_score(const char *metric, const double *actual, const double *forecast,
                  const double *previous, int64_t count, const double *history, int64_t length,
                  int64_t period);

#endif
