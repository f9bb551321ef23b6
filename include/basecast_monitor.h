/* Watching a live model, and what a long-running process needs of a forecaster. The conventions of
 * basecast.h hold. Everything here is @since 1.1.0.
 *
 * SPDX-License-Identifier: MIT */
#ifndef BASECAST_MONITOR_H
#define BASECAST_MONITOR_H

#include <basecast.h>

#ifdef __cplusplus
extern "C" {
#endif

/* == Forecasters, continued == */

/** Like basecast_forecaster_fit(), but keeps the running scores and the count of points seen.
 * `history` ends with the latest value that the forecaster took. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_refit(basecast_forecaster *forecaster,
                                                       const double *history, int64_t length,
                                                       basecast_error *error);

/** Passes `count` points that have no value, as an update with so many NaNs would. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_skip(basecast_forecaster *forecaster,
                                                      int64_t count, basecast_error *error);

/** The name that it was created with. @since 1.1.0 */
BASECAST_API const char *basecast_forecaster_method(const basecast_forecaster *forecaster);

/** The `period` that it was created with. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_period(const basecast_forecaster *forecaster);

/** The points of the last `fit` and all since, missing ones included. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_seen(const basecast_forecaster *forecaster);

/** 0 while it has parameters to estimate and has not been fitted. @since 1.1.0 */
BASECAST_API int32_t basecast_forecaster_is_fitted(const basecast_forecaster *forecaster);

/** How many observed values a model failed to forecast since the last `fit`, if it keeps scores.
 * Those were scored with the forecast of seasonal_naive, or else of naive. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_missed(const basecast_forecaster *forecaster);

/** How large `options->memory` must be to load this snapshot. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_load_size(const void *bytes, int64_t length,
                                                           const basecast_options *options,
                                                           int64_t *size, basecast_error *error);

/* == Monitors ==
 *
 * A monitor follows one series and a live model's forecasts of it, runs baselines beside the model,
 * and has a verdict that may be read after every point. Use it from one thread at a time. Its
 * memory is bounded, and it allocates only to refit a baseline.
 *
 * It reads these options: `methods`, the baselines, by default naive, seasonal_naive and auto;
 * `horizon` and `gap`, whose sum is the lead at which the model forecasts, by default 1; `period`;
 * `window`; `refit`, the most observed values between two fits; `loss`, squared or absolute;
 * `significance`; and `host`. */

typedef struct basecast_monitor basecast_monitor;

/** The baselines first learn from `history`, which may be empty. Scoring starts when all of them
 * can forecast. The caller destroys `*monitor`. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_create(const double *history, int64_t length,
                                                     const basecast_options *options,
                                                     basecast_monitor **monitor,
                                                     basecast_error *error);
/** @since 1.1.0 */
BASECAST_API void basecast_monitor_destroy(basecast_monitor *monitor);

/** Takes the next actual, with the forecast that the model made for it `lead` points earlier.
 * Either may be NaN. For a missed forecast that of seasonal_naive, or else of naive, stands in, and
 * more than 5% of those rule out BASECAST_VERDICT_BEATS. It fails only for an infinity: a refit
 * that finds no memory keeps the old parameters, and is tried again. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_observe(basecast_monitor *monitor, double actual,
                                                      double forecast, basecast_error *error);

/** Observes `count` pairs. If one holds an infinity, none is taken. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_update(basecast_monitor *monitor,
                                                     const double *actuals, const double *forecasts,
                                                     int64_t count, basecast_error *error);

/** Passes `count` points that have no actual. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_skip(basecast_monitor *monitor, int64_t count,
                                                   basecast_error *error);

/** The verdict on all the points that were scored. Its p-values and its interval allow for being
 * read again and again. A model that has lately begun to lose is inconclusive. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_verdict(const basecast_monitor *monitor,
                                                      basecast_verdict *verdict,
                                                      basecast_error *error);

/** The verdict in words. BASECAST_TEXT_CAPACITY bytes are always enough. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_sentence(const basecast_monitor *monitor, char *text,
                                                       int64_t capacity, basecast_error *error);

/** @since 1.1.0 */
typedef struct basecast_monitor_info {
    int64_t size;
    int64_t baseline_count; /**< as a method's index, this is the model */
    int64_t period;
    int64_t lead;
    int64_t seen;            /**< points, with the history and those that had no actual */
    int64_t next_test;       /**< the verdict is next tested when this many have been scored */
    int64_t has_won;         /**< some test has given BASECAST_VERDICT_BEATS */
    int64_t lately_loses_to; /**< after a win, the baseline that it has begun to lose to; or -1 */
    int64_t recent_count;    /**< the latest scored points, which "lately" covers */
    double recent_skill;     /**< on those, against the baseline that did best there */
    int64_t failed_refits;   /**< for lack of memory */
    int64_t bytes;           /**< of memory, without any for cycles that `auto` found */
} basecast_monitor_info;

/** @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_describe(const basecast_monitor *monitor,
                                                       basecast_monitor_info *info,
                                                       basecast_error *error);

/** The name of a baseline, then "model", then NULL. @since 1.1.0 */
BASECAST_API const char *basecast_monitor_method_name(const basecast_monitor *monitor,
                                                      int64_t method);

/** A running score of a baseline or of the model, all on the same points. Any point metric but
 * mdae; scales come from the history that the monitor was created with. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_score(const basecast_monitor *monitor, int64_t method,
                                                    const char *metric, double *score,
                                                    basecast_error *error);

/** Works like basecast_forecaster_save(). @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_save(const basecast_monitor *monitor, void *bytes,
                                                   int64_t capacity, int64_t *length,
                                                   basecast_error *error);

/** Restores a snapshot, which continues bit for bit; BASECAST_BAD_SNAPSHOT if it is damaged. The
 * caller destroys `*monitor`. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_load(const void *bytes, int64_t length,
                                                   const basecast_host *host,
                                                   basecast_monitor **monitor,
                                                   basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
