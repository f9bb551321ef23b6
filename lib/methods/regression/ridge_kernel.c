#include "methods/regression/ridge.h"

#include "simd/ordered_sum.h"
#include "stats/clamp.h"

enum { COLUMNS_AT_ONCE = BC_LANES / 2 };

static void centre_column(const double *values, const double *centres, const double *kept,
                          int64_t count, double *column) {
    int64_t t = 0;
    for (; t + BC_LANES <= count; t += BC_LANES) {
        bc_store(column + t, (bc_load(values + t) - bc_load(centres + t)) * bc_load(kept + t));
    }
    for (; t < count || t % BC_MAX_LANES != 0; t += BC_LANES) {
        const int64_t left = t < count ? count - t : 0;
        bc_store(column + t, (bc_load_first(values + t, left) - bc_load_first(centres + t, left)) *
                                 bc_load(kept + t));
    }
}

/* Two rows at once halve the reading of columns, which may not all fit in the first cache. */
static void multiply_columns(const double *columns, int64_t count, int64_t length,
                             bc_products *products) {
    for (int64_t top = 0; top < count; top += 2) {
        const int64_t rows[2] = {top, top + 1 < count ? top + 1 : top};
        for (int64_t first = 0; first <= rows[1]; first += COLUMNS_AT_ONCE) {
            int64_t others[COLUMNS_AT_ONCE];
            bc_ordered_sum sums[COLUMNS_AT_ONCE][2] = {{{{{0}}}}};
            BC_UNROLL
            for (int k = 0; k < COLUMNS_AT_ONCE; k++) {
                others[k] = first + k < rows[1] ? first + k : rows[1];
            }
            for (int64_t t = 0; t < length; t += BC_MAX_LANES) {
                BC_UNROLL
                for (int part = 0; part < BC_SUM_PARTS; part++) {
                    const double *at = columns + t + part * BC_LANES;
                    const bc_vec upper = bc_load(at + rows[0] * length);
                    const bc_vec lower = bc_load(at + rows[1] * length);
                    BC_UNROLL
                    for (int k = 0; k < COLUMNS_AT_ONCE; k++) {
                        const bc_vec other = bc_load(at + others[k] * length);
                        sums[k][0].parts[part] += upper * other;
                        sums[k][1].parts[part] += lower * other;
                    }
                }
            }
            BC_UNROLL
            for (int i = 0; i < 2 * COLUMNS_AT_ONCE; i++) {
                products->sums[rows[i % 2]][others[i / 2]] = bc_ordered_total(sums[i / 2][i % 2]);
            }
        }
    }
}

#define TRIANGLE(row, column) ((row) * ((row) + 1) / 2 + (column))

/* Sweeps one regressor of a symmetric matrix (Goodnight, 1979). When all are swept, their block is
 * minus the inverse, the last row holds the weights, and its end the penalised sum of squares. */
BC_INLINE void sweep_regressor(bc_vec *matrix, int64_t size, int64_t pivot) {
    bc_vec column[BC_MAX_REGRESSORS + 1];
    for (int64_t i = 0; i < size; i++) {
        column[i] = matrix[i < pivot ? TRIANGLE(pivot, i) : TRIANGLE(i, pivot)];
    }
    const bc_vec inverse = 1 / matrix[TRIANGLE(pivot, pivot)];
    bc_vec *entry = matrix;
    for (int64_t i = 0; i < size; i++) {
        const bc_vec share = column[i] * inverse;
        for (int64_t j = 0; j <= i; j++) {
            *entry++ -= share * column[j];
        }
    }
    for (int64_t i = 0; i < size; i++) {
        matrix[i < pivot ? TRIANGLE(pivot, i) : TRIANGLE(i, pivot)] = column[i] * inverse;
    }
    matrix[TRIANGLE(pivot, pivot)] = -inverse;
}

static void solve_ridges(const bc_products *products, int64_t regressors, const double *penalties,
                         bc_ridge_fits *fits) {
    bc_vec matrix[TRIANGLE(BC_MAX_REGRESSORS + 1, 0)];
    for (int first = 0; first < BC_PENALTIES; first += BC_LANES) {
        const bc_vec penalty = bc_load(penalties + first);
        bc_vec *corner = matrix + TRIANGLE(regressors, regressors);
        *corner = bc_splat(0);
        for (int64_t i = 0; i <= regressors; i++) {
            for (int64_t j = 0; j < i; j++) {
                matrix[TRIANGLE(i, j)] = bc_splat(products->sums[i][j]);
            }
            matrix[TRIANGLE(i, i)] = products->sums[i][i] + penalty * (double)(i < regressors);
        }
        for (int64_t pivot = 0; pivot < regressors; pivot++) {
            sweep_regressor(matrix, regressors + 1, pivot);
        }
        for (int64_t i = 0; i < TRIANGLE(regressors, 0); i++) {
            bc_store(fits->inverse[i] + first, -matrix[i]);
        }
        bc_vec sse = *corner;
        bc_vec freedom = bc_splat((double)regressors);
        for (int64_t j = 0; j < regressors; j++) {
            const bc_vec weight = matrix[TRIANGLE(regressors, j)];
            sse -= penalty * weight * weight;
            freedom += penalty * matrix[TRIANGLE(j, j)];
            bc_store(fits->weights[j] + first, weight);
        }
        bc_store(fits->sse + first, sse);
        bc_store(fits->freedom_used + first, freedom);
    }
}

static void predict_from_lags(const bc_lag_model *model, const double *values, int64_t count,
                              double *forecasts) {
    const bc_vec most = bc_splat(model->max_change);
    for (int64_t t = 0; t < count; t += BC_LANES) {
        const int64_t lanes = count - t < BC_LANES ? count - t : BC_LANES;
        const bc_vec last = bc_load_first(values + t - 1, lanes);
        bc_vec change = bc_splat(model->intercept);
        for (int64_t j = model->lag_count - 1; j >= 0; j--) {
            change +=
                model->weights[j] * (bc_load_first(values + t - model->lags[j], lanes) - last);
        }
        const bc_vec point = last + BC_FLUSH(bc_lesser(bc_greater(change, -most), most));
        bc_store_first(forecasts + t, model->is_rooted ? point * bc_abs(point) : point, lanes);
    }
}

const bc_ridge_kernels BC_KERNEL(basecast__ridges) = {centre_column, multiply_columns, solve_ridges,
                                                      predict_from_lags};
