/* A stream's running scores. Points wait in a short queue, and are scored a block at a time. */
#ifndef BC_STREAM_RUNNING_SCORES_H
#define BC_STREAM_RUNNING_SCORES_H

#include "metrics/score.h"

enum { BC_RUNNING_QUEUE = 64 };

typedef struct bc_running_scores {
    bc_totals totals;
    bc_scale scale;
    double shift;       /* the first actual that was scored */
    double last;        /* the value before the next, once scoring has begun */
    int64_t has_failed; /* a model left out the forecast of an observed value */
    int64_t waiting;
    double actual[BC_RUNNING_QUEUE];
    double forecast[BC_RUNNING_QUEUE];
    double previous[BC_RUNNING_QUEUE];
} bc_running_scores;

/* Refuses a metric that cannot be read from running sums. */
basecast_status basecast__check_running_metric(bc_metric_kind kind, basecast_error *error);

void basecast__running_start(bc_running_scores *running, const basecast_host *host,
                             const double *history, int64_t length, int64_t period);

/* A point with no actual or no forecast is left out. */
void basecast__running_add(bc_running_scores *running, const basecast_host *host, double actual,
                           double forecast);

bc_totals basecast__running_totals(const bc_running_scores *running, const basecast_host *host);
void basecast__running_serialize(bc_codec *codec, bc_running_scores *running);

#endif
