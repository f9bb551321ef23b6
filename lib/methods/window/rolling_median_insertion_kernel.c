/* Medians of short windows, with consecutive origins in the lanes. Walking back from the origin,
 * the sorted window grows by one value x at a time,
 *
 *     s'[i] = max(s[i - 1], min(s[i], x))
 *
 * so the widest window gives all the others. Ranks that can no longer become a median are left
 * out. */
#include "methods/window/rolling_median.h"

#include "stats/network.h"
#include "stats/select.h"

/* Unrolled, the network takes 10 KB. */
#ifdef __OPTIMIZE_SIZE__
#define UNROLLED_FOR_SPEED
#else
#define UNROLLED_FOR_SPEED BC_UNROLLED
#endif

enum { TOP_RANK = BC_MAX_INSERTED / 2 };

/* Makes `sorted` hold `window` values. */
BC_INLINE void insert(bc_vec *sorted, int window, bc_vec value) {
    const int top = window <= TOP_RANK ? window - 1 : TOP_RANK;
    const int bottom = window <= TOP_RANK ? 0 : window - TOP_RANK - 1;
    UNROLLED_FOR_SPEED
    for (int i = top; i >= bottom; i--) {
        const bc_vec capped = i == window - 1 ? value : bc_lesser(sorted[i], value);
        sorted[i] =
            i == 0 ? capped : bc_other(sorted[i - 1], capped, bc_lesser(sorted[i - 1], value));
    }
}

/* `is_odd` marks the lanes with an odd count of holes, which hold one +inf more than -inf. */
BC_INLINE bc_vec window_median(const bc_vec *sorted, int window, int has_holes, bc_mask is_odd) {
    bc_vec low = sorted[(window - 1) / 2];
    bc_vec high = sorted[window / 2];
    if (!has_holes && window % 2 == 1) {
        return low + 0.0;
    }
    if (has_holes && window % 2 == 0) {
        high = bc_select(is_odd, low, high);
    } else if (has_holes && window > 1) {
        low = bc_select(is_odd, sorted[window / 2 - 1], low);
    }
    return BC_MIDPOINT(low, high);
}

BC_INLINE void grow_windows(const bc_window_block *block, double *const *row_of, int has_holes) {
    const int64_t widest = block->windows[block->count - 1];
    const int64_t period = block->period;
    bc_vec sorted[TOP_RANK + 1] = {{0}};
    for (int64_t i = 0; i < block->length; i += BC_LANES) {
        const double *from = block->at + i;

        bc_mask is_odd = bc_first(0);
        UNROLLED_FOR_SPEED
        for (int window = 1; window <= BC_MAX_INSERTED; window++) {
            from -= period;
            bc_vec value = bc_load(from);
            if (has_holes) {
                const bc_mask is_hole = bc_not(bc_present(value));
                const bc_vec filler = bc_select(is_odd, bc_splat(-INFINITY), bc_splat(INFINITY));
                value = bc_select(is_hole, filler, value);
                is_odd ^= is_hole;
            }
            insert(sorted, window, value);
            if (row_of[window] != NULL) {
                bc_store(row_of[window] + i, window_median(sorted, window, has_holes, is_odd));
                if (window == widest) {
                    break;
                }
            }
        }
    }
}

static basecast_status inserted_medians(const bc_window_block *block, bc_work *work) {
    (void)work;
    double *row_of[BC_MAX_INSERTED + 1] = {NULL};
    for (int64_t r = 0; r < block->count; r++) {
        row_of[block->windows[r]] = block->rows[r];
    }
    if (block->has_holes) {
        grow_windows(block, row_of, 1);
    } else {
        grow_windows(block, row_of, 0);
    }
    return BASECAST_OK;
}

const bc_median_kernels BC_KERNEL(basecast__medians_by_insertion) = {inserted_medians};
