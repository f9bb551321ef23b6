/* The comparison of each model with every baseline, series by series. */
#ifndef BC_VERDICT_COMPARE_H
#define BC_VERDICT_COMPARE_H

#include "walk/result.h"

/* What `comparison` of a result points to. */
typedef struct bc_comparison {
    basecast_verdict *verdicts; /* [series][model] */
    double *confidence_set;     /* [series][method], or NULL */
    const double *scores;       /* [series][method]: RMSE or MAE, by the loss */
    double *own_scores;         /* the same, if no metric of the result holds them; else NULL */
} bc_comparison;

/* Runs a job with at least one baseline and one model, and fills its fresh result. */
basecast_status bc_compare(const bc_job *job, basecast_result *result, bc_work *work);

#endif
