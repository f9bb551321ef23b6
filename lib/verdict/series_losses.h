/* The losses of every method on one series, summed as the tables of a summary take them. */
#ifndef BC_VERDICT_SERIES_LOSSES_H
#define BC_VERDICT_SERIES_LOSSES_H

#include "backtest/series_run.h"
#include "inference/loss.h"
#include "summary/panel_losses.h"

/* The scored origins of a series, in bins of time. */
typedef struct bc_origin_bins {
    int64_t shift;
    int64_t count;
    int64_t keys[BC_MAX_BINS];
    int64_t ends[BC_MAX_BINS]; /* each bin's last scored origin, plus 1 */
} bc_origin_bins;

/* The sums for one table: the whole horizon, or some of its steps. */
typedef struct bc_loss_sums_row {
    int64_t point_count;
    int64_t *bin_points; /* [bin] */
    double *sums;        /* [method] */
    double *bin_sums;    /* [method][bin] */
    int64_t *filled;     /* [method] */
} bc_loss_sums_row;

typedef struct bc_series_sums {
    const bc_series_run *run;
    const bc_series_profile *profile;
    bc_loss_layout layout;
    int64_t *origins;    /* [scored origin]: its index in the plan */
    bc_origin_span span; /* of the scored origins */
    bc_origin_bins whole_bins, step_bins;
    bc_loss_sums_row whole;
    bc_loss_sums_row *steps;
    int64_t step_rows;
} bc_series_sums;

/* Finds the origins that have an actual. There is room for one more method than the job has.
 * Returns 0 without memory. */
int basecast__series_sums_open(bc_series_sums *sums, const bc_series_run *run);

/* Takes a method's losses, whose `errors` are still there. */
void basecast__series_sums_set(const bc_series_sums *sums, int64_t method, const bc_losses *losses);

/* Notes that a model from elsewhere left some forecasts blank, and at which steps. */
void basecast__series_sums_count_blanks(const bc_series_sums *sums, int64_t method, int64_t blanks);

/* Notes the points at which `naive` stood in for a baseline that was scored but started late. */
void basecast__series_sums_count_early(const bc_series_sums *sums, int64_t method);

/* Lets one method stand in for another that could not be scored. */
void basecast__series_sums_copy(const bc_series_sums *sums, int64_t method, int64_t from);

/* Adds the series to the tables, the pairs and the span, once every method has its sums. */
void basecast__series_sums_add(const bc_series_sums *sums, bc_panel_losses *losses);

#endif
