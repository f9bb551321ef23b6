/* The columns that a comparison adds to its result. */
#ifndef BC_VERDICT_COMPARISON_H
#define BC_VERDICT_COMPARISON_H

#include "backtest/result.h"

/* What `comparison` of a result points to. */
typedef struct bc_comparison {
    basecast_verdict *verdicts; /* [series][model] */
    double *confidence_set;     /* [series][method], or NULL */
    const double *scores;       /* [series][method]: RMSE or MAE, by the loss */
    double *own_scores;         /* the same, if no metric of the result holds them; else NULL */
} bc_comparison;

/* One allocation, not yet filled; NULL without memory. */
bc_comparison *basecast__comparison_create(const basecast_result *result);

/* Fills in a series that had no plan. */
void basecast__comparison_blank(const basecast_result *result, int64_t series);

#endif
