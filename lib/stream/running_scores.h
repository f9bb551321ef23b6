/* Running scores of some methods on the same points of a stream. Points wait in a short queue, and
 * are scored a block at a time. */
#ifndef BC_STREAM_RUNNING_SCORES_H
#define BC_STREAM_RUNNING_SCORES_H

#include "metrics/score.h"

enum { BC_RUNNING_QUEUE = 64 };

/* What the methods share. */
typedef struct bc_running_scores {
    bc_scale scale;
    double shift;   /* the first actual that was scored */
    double last;    /* the value before the next, once scoring has begun */
    int64_t missed; /* observed values that a model did not forecast */
    int64_t waiting;
    double actual[BC_RUNNING_QUEUE];
    double previous[BC_RUNNING_QUEUE];
} bc_running_scores;

/* What each method has of its own. */
typedef struct bc_running_totals {
    bc_totals totals;
    double forecast[BC_RUNNING_QUEUE];
} bc_running_totals;

/* Refuses a metric that cannot be read from running totals. */
basecast_status basecast__check_running_metric(bc_metric_kind kind, basecast_error *error);

void basecast__running_start(bc_running_scores *running, bc_running_totals *methods, int64_t count,
                             bc_scale scale);

/* Takes a forecast from each method. With an actual of NaN, the point is left out. */
void basecast__running_add(bc_running_scores *running, bc_running_totals *methods, int64_t count,
                           double actual, const double *forecasts, const basecast_host *host);

/* One method's totals, with these `terms` of the points that are waiting. */
bc_totals basecast__running_totals(const bc_running_scores *running,
                                   const bc_running_totals *method, unsigned terms,
                                   const basecast_host *host);

void basecast__running_serialize(bc_codec *codec, bc_running_scores *running,
                                 bc_running_totals *methods, int64_t count);

#endif
