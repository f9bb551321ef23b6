/* The handle that follows a live model and runs baselines beside it. */
#ifndef BC_STREAM_MONITOR_H
#define BC_STREAM_MONITOR_H

#include "stream/forecaster.h"
#include "stream/loss_bins.h"
#include "stream/running_scores.h"
#include "stream/stand_in.h"

/* These and the baselines' names define a monitor. */
typedef struct bc_monitor_settings {
    int64_t baseline_count;
    int64_t period;
    int64_t lead;
    int64_t window;
    int64_t refit;    /* observed values between fits, once `history` is full */
    int64_t capacity; /* of `history`; 0 if no baseline has parameters to estimate */
    int64_t loss;
    double significance;
} bc_monitor_settings;

/* What the tests of verdict/live_test.h have found so far. */
typedef struct bc_findings {
    double p_beats; /* corrected for all the tests */
    double p_loses;
    int64_t loses_to;
    int64_t has_won;
    int64_t lately_loses_to; /* or -1 */
    double *margins; /* [baseline]: of an interval for the logarithm of the ratio of scores */
} bc_findings;

struct basecast_monitor {
    bc_monitor_settings settings;
    int64_t seen;

    /* [lead][baseline_count + 1]: a ring of the forecasts that wait for their actuals. The last of
     * a row is the stand-in's, and is NaN if that point is not to be scored. */
    double *pending;
    int64_t next_row; /* the one for the next actual */
    bc_stand_in *stand_in;

    /* A ring of the latest values, for refits. */
    double *history;
    int64_t kept;
    int64_t next_slot;
    int64_t missing;     /* values since the last observed one */
    int64_t warm_up;     /* points until the first fit; it counts from the first observed */
    int64_t until_refit; /* observed values; 0 while one is due */
    int64_t refit_wait;  /* what `until_refit` was just after the last fit */
    int64_t failed_refits;

    bc_loss_bins losses;
    bc_findings findings;
    bc_running_totals *totals; /* the baselines', then the model's; all the arrays follow them */
    basecast_host host;
    int64_t bytes;
    bc_running_scores running;
    basecast_forecaster *baselines[];
};

static inline double *bc_pending_row(const basecast_monitor *monitor, int64_t row) {
    return monitor->pending + row * (monitor->settings.baseline_count + 1);
}

/* A monitor is made in steps: this, then its baselines, then basecast__monitor_make_room(), and
 * last it is started or restored. It can be destroyed after any of them. */
basecast_status basecast__monitor_open(const bc_monitor_settings *settings,
                                       const basecast_host *host, basecast_monitor **monitor,
                                       basecast_error *error);
basecast_status basecast__monitor_make_room(basecast_monitor *monitor, basecast_error *error);
basecast_status basecast__monitor_start(basecast_monitor *monitor, const double *history,
                                        int64_t length, basecast_error *error);

/* Takes the next point, whose numbers are not infinite, and returns whether it was scored. */
int basecast__monitor_take(basecast_monitor *monitor, double actual, double forecast);

/* The running score of a baseline, or of the model, which comes after them. */
double basecast__monitor_score(const basecast_monitor *monitor, int64_t method,
                               bc_metric_kind kind);

/* Checks a snapshot and reads its settings. The baselines' names come next, and then the rest. */
basecast_status basecast__monitor_snapshot_open(const void *bytes, int64_t length,
                                                const basecast_host *host, bc_codec *codec,
                                                bc_monitor_settings *settings,
                                                basecast_error *error);
basecast_status basecast__monitor_restore(bc_codec *codec, basecast_monitor *monitor,
                                          basecast_error *error);

#endif
