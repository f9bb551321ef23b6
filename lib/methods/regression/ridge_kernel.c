#include "methods/regression/ridge.h"

#include "simd/vector.h"

/* A sum is kept as BC_MAX_LANES partial sums, whatever the width of a vector. */
enum { RIDGE_PARTS = BC_MAX_LANES / BC_LANES, COLUMNS_AT_ONCE = BC_LANES == 2 ? 2 : 4 };

/* Adds halves, then quarters, then eighths, which is the order of bc_total() at any width. */
BC_INLINE double total_of_parts(bc_vec parts[RIDGE_PARTS]) {
    for (int half = RIDGE_PARTS / 2; half > 0; half /= 2) {
        for (int i = 0; i < half; i++) {
            parts[i] += parts[i + half];
        }
    }
    return bc_total(parts[0]);
}

static void multiply_columns(const double *columns, int64_t count, int64_t length,
                             bc_products *products) {
    for (int64_t row = 0; row < count; row++) {
        for (int64_t first = 0; first <= row; first += COLUMNS_AT_ONCE) {
            const double *others[COLUMNS_AT_ONCE];
            bc_vec sums[COLUMNS_AT_ONCE][RIDGE_PARTS] = {{{0}}};
            for (int k = 0; k < COLUMNS_AT_ONCE; k++) {
                others[k] = columns + (first + k < row ? first + k : row) * length;
            }
            for (int64_t t = 0; t < length; t += BC_MAX_LANES) {
                BC_UNROLL
                for (int part = 0; part < RIDGE_PARTS; part++) {
                    const int64_t at = t + part * BC_LANES;
                    const bc_vec own = bc_load(columns + row * length + at);
                    BC_UNROLL
                    for (int k = 0; k < COLUMNS_AT_ONCE; k++) {
                        sums[k][part] += own * bc_load(others[k] + at);
                    }
                }
            }
            BC_UNROLL
            for (int k = 0; k < COLUMNS_AT_ONCE; k++) {
                products->sums[row][first + k < row ? first + k : row] = total_of_parts(sums[k]);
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
    const bc_vec inverse = 1 / column[pivot];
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

const bc_ridge_kernels BC_KERNEL(basecast__ridges) = {multiply_columns, solve_ridges};
