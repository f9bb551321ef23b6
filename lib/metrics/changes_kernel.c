#include "metrics/changes.h"

#include "simd/vector.h"

typedef struct change_lanes {
    bc_vec absolute, squares;
} change_lanes;

BC_INLINE change_lanes add_change(change_lanes sums, bc_vec change, int has_holes,
                                  bc_bits *missing) {
    if (has_holes) {
        *missing = bc_count_lanes(*missing, bc_not(bc_present(change)));
        change = bc_keep(bc_present(change), change);
    }
    return (change_lanes){sums.absolute + bc_abs(change), bc_mul_add(change, change, sums.squares)};
}

BC_INLINE bc_change_sums changes_of(const double *earlier, const double *later, int64_t count,
                                    int has_holes) {
    change_lanes even = {{0}, {0}}, odd = even;
    bc_bits missing = {0};
    int64_t i = 0;
    for (; i <= count - 2 * BC_LANES; i += 2 * BC_LANES) {
        even = add_change(even, bc_load(later + i) - bc_load(earlier + i), has_holes, &missing);
        odd = add_change(odd, bc_load(later + i + BC_LANES) - bc_load(earlier + i + BC_LANES),
                         has_holes, &missing);
    }
    if (i <= count - BC_LANES) {
        even = add_change(even, bc_load(later + i) - bc_load(earlier + i), has_holes, &missing);
        i += BC_LANES;
    }
    odd =
        add_change(odd, bc_load_first(later + i, count - i) - bc_load_first(earlier + i, count - i),
                   has_holes, &missing);
    const bc_pair sums = bc_total_each(even.absolute + odd.absolute, even.squares + odd.squares);
    return (bc_change_sums){sums[0], sums[1], has_holes ? count - bc_total_count(missing) : count};
}

static bc_change_sums sum_changes(const double *earlier, const double *later, int64_t count,
                                  int has_holes) {
    return has_holes ? changes_of(earlier, later, count, 1) : changes_of(earlier, later, count, 0);
}

const bc_change_kernels BC_KERNEL(basecast__changes) = {sum_changes};
