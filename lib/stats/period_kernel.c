/* Each lane sums one lag, in the order of time and without fused operations. */
#include "stats/period.h"

#include "simd/vector.h"

enum { LAG_VECTORS = BC_LANES == 8 ? 4 : 8 };

static void all_lagged_products(const double *x, int64_t count, double *sums) {
    for (int64_t lag = 0; lag < count; lag += LAG_VECTORS * BC_LANES) {
        bc_vec partial[LAG_VECTORS] = {{0}};
        for (int64_t t = 0; t < count - lag; t++) {
            BC_UNROLL
            for (int v = 0; v < LAG_VECTORS; v++) {
                partial[v] += x[t] * bc_load(x + t + lag + v * BC_LANES);
            }
        }
        BC_UNROLL
        for (int v = 0; v < LAG_VECTORS; v++) {
            bc_store(sums + lag + v * BC_LANES, partial[v]);
        }
    }
}

const bc_period_kernels BC_KERNEL(basecast__periods) = {all_lagged_products};
