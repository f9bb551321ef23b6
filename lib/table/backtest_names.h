/* What the names and types of a backtest's columns say. Only they decide what a column is, and
 * never the rows, so that every part of a backtest has the same models. */
#ifndef BC_TABLE_BACKTEST_NAMES_H
#define BC_TABLE_BACKTEST_NAMES_H

#include "table/frame.h"
#include "table/headings.h"

#define BC_CUTOFF_NAMES                                                                            \
    "cutoff cutoffdate cutofftime origin origindate forecastorigin asof asofdate trainend"
/* When a forecast was run. These count only if there is no cutoff or lead time. */
#define BC_ISSUE_NAMES                                                                             \
    "issuetime issuedate issued issuedat runtime rundate origintime asoftime snapshot "            \
    "snapshotdate vintage inittime reftime referencetime created createdat"
#define BC_QUANTILE_NAMES "quantile quantiles quantilelevel percentile q"
#define BC_LEAD_NAMES                                                                              \
    "lag lead leadtime step stepsahead horizon h forecastlag forecaststep forecasthorizon"
#define BC_ACTUAL_NAMES "y actual actuals ytrue observed"

/* Whether a name is among some words, ignoring case, spaces, underscores and hyphens. */
static inline bool bc_name_is_listed(bc_cell name, const char *list) {
    return basecast__line_with_heading(name, list) > 0;
}
bc_cell basecast__first_word(bc_cell name);
bc_cell basecast__last_word(bc_cell name);

/* The name without the digits that end it. */
bc_cell basecast__before_number(bc_cell name);

/* Whether a column is for one lead time, as fcst_lag1 and h_2 are. */
bool basecast__names_one_lead(const char *text);

/* The column of that name or else, ignoring the same, the first like it; or NULL. */
bc_frame_column *basecast__column_like(const basecast_frame *frame, const char *name);

static inline bool bc_holds_numbers(const bc_frame_column *column) {
    return column->type.kind >= BC_TYPE_SIGNED && column->type.kind <= BC_TYPE_DECIMAL;
}

static inline bool bc_holds_times(const bc_frame_column *column) {
    return column->type.kind >= BC_TYPE_DATE && column->type.kind != BC_TYPE_DURATION;
}

/* A column's name as that of a quantile, such as ETS-lo-80, yhat_upper, q0.1 or P90. */
typedef struct bc_quantile_name {
    bc_cell model;      /* empty if the name has none */
    double probability; /* 0 for a bound of no stated level */
    int side;           /* -1 for a lower bound, 1 for an upper one, else 0 */
    bool is_quantile;
} bc_quantile_name;

bc_quantile_name basecast__quantile_name(const char *text);

#endif
