#include "stats/autocovariance.h"

#include "base/memory.h"
#include "simd/vector.h"

/* A block stays in the first cache while every lag passes over it, and sums by blocks keep
 * rounding small. */
enum { BLOCK_POINTS = 2048, LAGS_AT_ONCE = 8 };

static double centre(const double *values, int64_t count, double scale, double *centred) {
    int64_t first = 0;
    while (isnan(values[first])) {
        first++;
    }
    const double origin = values[first] * scale;
    bc_vec sum = {0};
    bc_vec observed = {0};
    int64_t i = 0;
    for (; i + BC_LANES <= count; i += BC_LANES) {
        const bc_vec v = bc_load(values + i);
        sum += bc_keep(bc_present(v), v * scale - origin);
        observed += bc_keep(bc_present(v), bc_splat(1));
    }
    const bc_vec last = bc_load_first(values + i, count - i);
    const bc_mask has_last = bc_present(last) & bc_first(count - i);
    const double shift = bc_total(sum + bc_keep(has_last, last * scale - origin)) /
                         bc_total(observed + bc_keep(has_last, bc_splat(1)));
    for (i = 0; i + BC_LANES <= count; i += BC_LANES) {
        const bc_vec v = bc_load(values + i);
        bc_store(centred + i, bc_keep(bc_present(v), (v * scale - origin) - shift));
    }
    bc_store_first(centred + i, bc_keep(has_last, (last * scale - origin) - shift), count - i);
    return origin + shift;
}

/* Adds x[t] * x[t + lag + k] to sums[k], for t from `from` below `to` and k below `width`. */
BC_INLINE void add_products(const double *x, int64_t count, int64_t from, int64_t to, int64_t lag,
                            int width, double *sums) {
    bc_vec partial[LAGS_AT_ONCE] = {{0}};
    const int64_t whole_until = bc_min(to, count - (lag + width - 1));
    int64_t t = from;
    for (; t + BC_LANES <= whole_until; t += BC_LANES) {
        const bc_vec here = bc_load(x + t);
#pragma GCC unroll 8
        for (int k = 0; k < width; k++) {
            partial[k] = bc_mul_add(here, bc_load(x + t + lag + k), partial[k]);
        }
    }
#pragma GCC unroll 8
    for (int k = 0; k < width; k++) {
        const int64_t until = bc_min(to, count - lag - k);
        for (int64_t u = t; u < until; u += BC_LANES) {
            const int64_t lanes = bc_min(BC_LANES, until - u);
            partial[k] = bc_mul_add(bc_load_first(x + u, lanes),
                                    bc_load_first(x + u + lag + k, lanes), partial[k]);
        }
        sums[k] += bc_total(partial[k]);
    }
}

static void lagged_products(const double *centred, int64_t count, int64_t lags, double *sums) {
    memset(sums, 0, (size_t)(lags + 1) * sizeof *sums);
    for (int64_t from = 0; from < count; from += BLOCK_POINTS) {
        const int64_t to = bc_min(count, from + BLOCK_POINTS);
        const int64_t end = bc_min(lags + 1, count - from);
        int64_t lag = 0;
        for (; lag + LAGS_AT_ONCE <= end; lag += LAGS_AT_ONCE) {
            add_products(centred, count, from, to, lag, LAGS_AT_ONCE, sums + lag);
        }
        for (; lag + 2 <= end; lag += 2) {
            add_products(centred, count, from, to, lag, 2, sums + lag);
        }
        if (lag < end) {
            add_products(centred, count, from, to, lag, 1, sums + lag);
        }
    }
}

const bc_autocovariance_kernels BC_KERNEL(basecast__autocovariances) = {centre, lagged_products};
