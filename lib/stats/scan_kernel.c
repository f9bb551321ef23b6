#include "stats/scan.h"

#include "base/memory.h"
#include "simd/vector.h"

enum { SCAN_CHAINS = 4, PLAIN_RUN = 512 };

/* It fetches ahead, past its own end too: in a panel, the next series lie there. */
static bc_scan scan(const double *values, int64_t count) {
    bc_vec largest[SCAN_CHAINS] = {{0}};
    bc_scan found = {0, 0};
    int64_t i = 0;
    for (; i + SCAN_CHAINS * BC_LANES <= count; i += SCAN_CHAINS * BC_LANES) {
        bc_vec magnitudes[SCAN_CHAINS];
        bc_fetch_ahead(values + i, SCAN_CHAINS);
        BC_UNROLL
        for (int c = 0; c < SCAN_CHAINS; c++) {
            magnitudes[c] = bc_abs(bc_load(values + i + c * BC_LANES));
            largest[c] = bc_greater(magnitudes[c], largest[c]);
        }
        const bc_vec all = (magnitudes[0] + magnitudes[1]) + (magnitudes[2] + magnitudes[3]);
        if (found.missing > 0 || !bc_all(bc_present(all))) {
            BC_UNROLL
            for (int c = 0; c < SCAN_CHAINS; c++) {
                found.missing += bc_count(bc_not(bc_present(magnitudes[c])));
            }
        }
    }
    for (; i < count; i += BC_LANES) {
        const bc_vec v = bc_load_first(values + i, bc_min(count - i, BC_LANES));
        found.missing += bc_count(bc_not(bc_present(v)));
        largest[0] = bc_greater(bc_abs(v), largest[0]);
    }
    bc_vec most =
        bc_greater(bc_greater(largest[0], largest[1]), bc_greater(largest[2], largest[3]));
    BC_UNROLL
    for (int by = 1; by < BC_LANES; by *= 2) {
        most = bc_greater(most, bc_shift_in(most, most, by));
    }
    found.largest = most[0];
    return found;
}

static int64_t sum(const double *values, int64_t count, bc_sum *total) {
    int64_t missing = 0;
    for (int64_t from = 0; from < count; from += PLAIN_RUN) {
        const int64_t to = count - from < PLAIN_RUN ? count : from + PLAIN_RUN;
        bc_vec sums[SCAN_CHAINS] = {{0}};
        int64_t i = from;
        for (; i + SCAN_CHAINS * BC_LANES <= to; i += SCAN_CHAINS * BC_LANES) {
            BC_UNROLL
            for (int c = 0; c < SCAN_CHAINS; c++) {
                sums[c] += bc_load(values + i + c * BC_LANES);
            }
        }
        bc_vec run = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        if (!bc_all(bc_present(run))) {
            run = (bc_vec){0};
            i = from;
        }
        for (; i < to; i += BC_LANES) {
            const bc_vec v = bc_load_rest(values + i, to - i);
            run += bc_keep(bc_present(v), v);
            missing += bc_count(bc_not(bc_present(v)));
        }
        bc_sum_add(total, bc_total(run));
    }
    return count - missing;
}

const bc_scan_kernels BC_KERNEL(basecast__scans) = {scan, sum};
