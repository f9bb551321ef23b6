/* basecast's backtests: a user's forecasts, matched to a table of history, as the plan of a run.
 *
 * SPDX-License-Identifier: MIT
 *
 * The conventions of basecast.h hold. Everything here is available since 1.1.0.
 */
#ifndef BASECAST_BACKTEST_H
#define BASECAST_BACKTEST_H

#include "../include/basecast_table.h"

#ifdef __cplusplus
extern "C" {
#endif

/* == Backtests ==
 *
 * Create one, apply it to the options, and call basecast_compare_panel() on the history's panel.
 * The history must outlive it, and lends it its host and its `missing`, `repeats`, `dates` and
 * `wording`. docs/backtests.md gives the layouts and the rules. */

typedef struct basecast_backtest basecast_backtest;

/** The number that a column of lead times has for one step ahead. */
enum {
    BASECAST_LEADS_FIND = 0, /**< 0 if any row has 0, and otherwise 1 */
    BASECAST_LEADS_FROM_ZERO = 1,
    BASECAST_LEADS_FROM_ONE = 2
};

/** Which columns to use. Each that is not given is found by its name. */
typedef struct basecast_backtest_options {
    int64_t size;
    /** The columns of point forecasts. Their bounds and quantiles are found by their names. */
    const char *const *models;
    const char *const *ids; /**< in the order of the history's */
    int64_t model_count;
    int64_t id_count;
    const char *time;   /**< the time that is forecast */
    const char *cutoff; /**< the last time that the model had seen */
    const char *lead;   /**< in place of `cutoff`: how many points ahead the forecast was made */
    const char *actual; /**< checked against the history */
    int64_t leads;      /**< BASECAST_LEADS_* */
    /** In percent, for bounds whose names give none; default 80 for `yhat`, else not scored. */
    double level;

    /** For a backtest in parts, each with the history of its series: create every part with
     * `is_part`, then again with the least `min_lead` and the greatest `max_lead` of their infos.
     * All then have the plan of the whole. A part may have nothing to score. */
    int64_t is_part;
    int64_t min_lead;
    int64_t max_lead;

    /** For basecast_backtest_from_columns(). From its first forecast on, each series' column holds
     * runs of `horizon` forecasts that start `step` points apart, each run made `gap` points before
     * it starts. The defaults are 1, `horizon` and 0. */
    int64_t horizon;
    int64_t step;
    int64_t gap;
} basecast_backtest_options;

/** Matches a frame with a row for each series, cutoff and time to the history. It takes over the
 * frame, even if it fails. Errors: BASECAST_UNKNOWN_NAME for a column, BASECAST_REPEATED_TIME,
 * BASECAST_IRREGULAR_TIMES, BASECAST_INFINITE, and BASECAST_EMPTY if no row can be scored. */
BASECAST_API basecast_status basecast_backtest_create(const basecast_table *history,
                                                      basecast_frame *frame,
                                                      const basecast_backtest_options *options,
                                                      basecast_backtest **backtest,
                                                      basecast_error *error);

/** The same for forecasts that stand beside the actuals, in the history's own frame. It needs
 * `models`. Without `horizon`, `step` or `gap`, a blank between two forecasts is an error, and
 * so is a lone series with a forecast in every row. */
BASECAST_API basecast_status basecast_backtest_from_columns(
    const basecast_table *history, const basecast_backtest_options *options,
    basecast_backtest **backtest, basecast_error *error);

BASECAST_API void basecast_backtest_destroy(basecast_backtest *backtest);

/** Prepares `options` for the history's series from `first` on, whose panel is `values` with
 * `offsets + first`. It sets `origins`, `origin_offsets`, `is_scored`, `horizon`, `gap` and
 * `starts`, and puts the backtest's models before any others. Where the models have intervals, the
 * default `levels` become theirs, and the default `metrics` gain their coverage. A `test`, `step`,
 * `horizon` or `gap` that is not 0 must agree with the cutoffs. The options are good until the next
 * call on this backtest, and may be given to that call. */
BASECAST_API basecast_status basecast_backtest_apply(basecast_backtest *backtest, int64_t first,
                                                     basecast_options *options,
                                                     basecast_error *error);

/** What a backtest holds. The pointers live as long as it does. */
typedef struct basecast_backtest_info {
    int64_t size;
    const int64_t *origins; /**< these three as in basecast_options, for the whole history */
    const int64_t *origin_offsets;
    const uint8_t *is_scored;
    const basecast_model *const *models;
    const double *levels; /**< of the central intervals of the first model that has quantiles */
    const char *notes;    /**< how it was read and what was left out, as in a table's info */
    int64_t model_count;
    int64_t level_count;
    int64_t horizon;
    int64_t gap;
    int64_t min_lead; /**< as the rows count them; INT64_MAX and 0 if there are none */
    int64_t max_lead;

    int64_t series_count; /**< series that have a forecast to score */
    int64_t scored_count; /**< forecasts of each model that are scored */
    /* Rows that are left out, or that count as one with an earlier row. */
    int64_t unknown_count;   /**< the history lacks the series */
    int64_t too_early_count; /**< the series had no value yet at the cutoff */
    int64_t no_actual_count; /**< the history has no value at the time */
    int64_t repeat_count;
} basecast_backtest_info;

BASECAST_API basecast_status basecast_backtest_describe(const basecast_backtest *backtest,
                                                        basecast_backtest_info *info,
                                                        basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
