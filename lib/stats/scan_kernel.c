#include "stats/scan.h"

#include "simd/vector.h"

enum { CHAINS = 4, PLAIN_RUN = 512 };

static bc_scan scan(const double *values, int64_t count) {
    bc_vec largest[CHAINS] = {{0}};
    bc_vec present[CHAINS] = {{0}};
    int64_t i = 0;
    for (; i + CHAINS * BC_LANES <= count; i += CHAINS * BC_LANES) {
        for (int c = 0; c < CHAINS; c++) {
            const bc_vec v = bc_load(values + i + c * BC_LANES);
            largest[c] = bc_greater(bc_abs(v), largest[c]);
            present[c] += bc_keep(bc_present(v), bc_splat(1));
        }
    }
    for (; i < count; i += BC_LANES) {
        const int64_t lanes = count - i < BC_LANES ? count - i : BC_LANES;
        const bc_vec v = bc_load_first(values + i, lanes);
        largest[0] = bc_greater(bc_abs(v), largest[0]);
        present[0] += bc_keep(bc_present(v) & bc_first(lanes), bc_splat(1));
    }
    const bc_vec most =
        bc_greater(bc_greater(largest[0], largest[1]), bc_greater(largest[2], largest[3]));
    const double observed = bc_total((present[0] + present[1]) + (present[2] + present[3]));
    bc_scan found = {count - (int64_t)observed, 0};
    for (int lane = 0; lane < BC_LANES; lane++) {
        found.largest = most[lane] > found.largest ? most[lane] : found.largest;
    }
    return found;
}

static int64_t sum(const double *values, int64_t count, bc_sum *total) {
    int64_t missing = 0;
    for (int64_t from = 0; from < count; from += PLAIN_RUN) {
        const int64_t to = count - from < PLAIN_RUN ? count : from + PLAIN_RUN;
        bc_vec sums = {0};
        bc_vec waiting = {0};
        for (int64_t i = from; i < to; i += BC_LANES) {
            const bc_vec v =
                i + BC_LANES <= to ? bc_load(values + i) : bc_load_first(values + i, to - i);
            const bc_vec next = waiting + bc_keep(bc_present(v), v);
            waiting = sums;
            sums = next;
            missing += bc_count(bc_not(bc_present(v)));
        }
        bc_sum_add(total, bc_total(sums + waiting));
    }
    return count - missing;
}

const bc_scan_kernels BC_KERNEL(bc_scans) = {scan, sum};
