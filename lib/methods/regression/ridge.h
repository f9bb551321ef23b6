/* Ridge regression with its penalty chosen by generalised cross-validation, which approximates the
 * leave-one-out error: sse / (1 - 1.4 * df / rows)^2, where df is the trace of the hat matrix. */
#ifndef BC_METHODS_REGRESSION_RIDGE_H
#define BC_METHODS_REGRESSION_RIDGE_H

#include "base/cpu.h"

enum { BC_MAX_REGRESSORS = 28, BC_PENALTIES = BC_MAX_LANES };

/* The lower triangle of the sums of products. The target is the row after the regressors. */
typedef struct bc_products {
    double sums[BC_MAX_REGRESSORS + 1][BC_MAX_REGRESSORS + 1];
} bc_products;

typedef struct bc_ridge_fits {
    double weights[BC_MAX_REGRESSORS][BC_PENALTIES];
    double sse[BC_PENALTIES], freedom_used[BC_PENALTIES];
    /* Of the regressors' penalised sums of products: the lower triangle, row by row. */
    double inverse[BC_MAX_REGRESSORS * (BC_MAX_REGRESSORS + 1) / 2][BC_PENALTIES];
} bc_ridge_fits;

/* The regression of linear.c. */
typedef struct bc_lag_model {
    const int64_t *lags;
    const double *weights;
    int64_t lag_count;
    double intercept, max_change;
    int64_t is_rooted;
} bc_lag_model;

/* All give the same bits on every instruction set. */
typedef struct bc_ridge_kernels {
    /* column = (values - centres) * kept, then zeros up to a multiple of BC_MAX_LANES. */
    void (*centre)(const double *values, const double *centres, const double *kept, int64_t count,
                   double *column);
    /* The columns follow one another. Their `length` is a multiple of BC_MAX_LANES. */
    void (*multiply)(const double *columns, int64_t count, int64_t length, bc_products *products);
    /* Solves for each of the positive penalties. */
    void (*solve)(const bc_products *products, int64_t regressors, const double *penalties,
                  bc_ridge_fits *fits);
    /* Forecasts each of `count` values from those before it. */
    void (*predict)(const bc_lag_model *model, const double *values, int64_t count,
                    double *forecasts);
} bc_ridge_kernels;
BC_DECLARE_KERNELS(bc_ridge_kernels, basecast__ridges);

#endif
