/* Each metric's formula: the terms that it needs, and its value from their totals. */
#ifndef BC_METRICS_SCORE_H
#define BC_METRICS_SCORE_H

#include "metrics/metric.h"
#include "metrics/totals.h"

/* The mean absolute and the root mean square change of a history, at the lag of its period. */
typedef struct bc_scale {
    double absolute;
    double root_square;
} bc_scale;

bc_scale basecast__scale_of(const basecast_host *host, const double *history, int64_t length,
                            int64_t period, int has_holes);

static inline int bc_metric_is_scaled(bc_metric_kind kind) {
    return kind == BC_MASE || kind == BC_RMSSE || kind == BC_MSIS;
}

/* BC_BIT of each term that a metric reads from the totals. */
unsigned basecast__metric_terms(bc_metric_kind kind);

/* Forecasts of quantiles for `count` actuals. rows[i * stride] starts those for probabilities[i].
 */
typedef struct bc_quantile_rows {
    const double *actual;
    int64_t count;
    const double *probabilities, *rows;
    int64_t stride;
} bc_quantile_rows;

/* For each metric of quantiles, adds its loss on its own rows to its place in `losses`. */
void basecast__add_quantile_losses(const basecast_host *host, const bc_metric *metrics,
                                   int64_t metric_count, const bc_quantile_rows *given,
                                   bc_sum *losses);

/* The median of the errors' magnitudes, which overwrite them. NaN errors are left out. */
double basecast__median_error(double *errors, int64_t count);

/* `own` is what totals do not hold: the sum from basecast__add_quantile_losses(), or
 * basecast__median_error(). */
double basecast__metric_value(bc_metric_kind kind, const bc_totals *totals, double own,
                              const bc_scale *scale);

/* The same for `count` totals that are not spoilt, with `own` taken from out[i * stride], which the
 * value replaces. */
void basecast__metric_values(bc_metric_kind kind, const bc_totals *totals, int64_t count,
                             const bc_scale *scale, double *out, int64_t stride);

#endif
