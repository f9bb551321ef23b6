/* What the fit of a filter (filter.h) is given: the history, scaled and with a copy that has no
 * holes, and the origins at which to write down its forecasts. */
#ifndef BC_METHOD_HISTORY_H
#define BC_METHOD_HISTORY_H

#include "method/periods.h"
#include "stats/clamp.h"

#include <math.h>
#include <string.h>

/* The values are scaled to be near 1 or below. The first and the last are observed. */
typedef struct bc_history {
    const double *values;
    const double *filled; /* each hole filled from the cycle before it; `values` if there is none */
    const double *logs;   /* of `filled`, if the series varies in proportion to its level */
    int64_t count, observed;
    double low, high;
    /* If the values are just `source` times `scale`, the fit cache can name them. Else NULL. */
    const double *source;
    double scale;
} bc_history;

/* Copies the values times `scale` into the arena; NULL if there is no room. */
double *basecast__scaled_copy(const double *values, int64_t count, double scale, bc_arena *arena);

/* Describes values that are already scaled. */
basecast_status basecast__history_make(const double *values, int64_t count, int64_t period,
                                       bc_history *history, bc_work *work);

/* Where the latest `wanted` observed values start, and one past the last of them. */
void basecast__observed_span(const double *values, int64_t length, int64_t wanted, int64_t *from,
                             int64_t *to);

/* The mean of each `period` values around a time. The half cycle at either end continues the line
 * of the half cycle beside it. There is more than one cycle, or the period is 1, and no hole. It
 * keeps one running sum, so it is faster and less exact than that of compose/season.c. */
void basecast__centred_average(const double *values, int64_t count, int64_t period, double *trend);

/* The forecasts that a fit writes down as it passes through the end of its history. A row of them
 * has the first step from each origin, and then the later steps, one origin after another. */
typedef struct bc_trial {
    int64_t first_origin, origins; /* up to the last value */
    const int32_t *later_steps;    /* how many, for each origin */
    int64_t size;                  /* of a row */
} bc_trial;

#endif
