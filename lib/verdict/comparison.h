/* The columns that a comparison adds to its result. */
#ifndef BC_VERDICT_COMPARISON_H
#define BC_VERDICT_COMPARISON_H

#include "backtest/result.h"

/* What `comparison` of a result points to. */
typedef struct bc_comparison {
    basecast_verdict *verdicts;   /* [series][model] */
    double *confidence_set;       /* [series][method], or NULL */
    struct bc_losses_slot *slots; /* [thread], while the comparison runs */
    int64_t sparse_stand_in;      /* see basecast__sparse_stand_in() */
} bc_comparison;

/* One allocation, not yet filled; NULL without memory. */
bc_comparison *basecast__comparison_create(const basecast_result *result);

/* Fills in a series that had no plan. */
void basecast__comparison_blank(const basecast_result *result, int64_t series);

#endif
