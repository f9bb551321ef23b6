#include "stats/sorted.h"

#include "base/memory.h"
#include "simd/vector.h"

enum { SORT_CHAINS = 4 };

/* A value's place is the count of smaller ones. Ties share a place, and fill the gap after it. */
static void sort(double *values, int64_t count, double *sorted, int64_t size) {
    for (int64_t i = 0; i < size; i += BC_LANES) {
        bc_store(sorted + i, bc_splat(-INFINITY));
    }
    for (int64_t i = count; i < size; i++) {
        values[i] = INFINITY;
    }
    for (int64_t i = 0; i < count; i += SORT_CHAINS * BC_LANES) {
        bc_vec placed[SORT_CHAINS];
        bc_bits places[SORT_CHAINS] = {{0}};
        for (int c = 0; c < SORT_CHAINS; c++) {
            placed[c] = bc_load(values + (i + c * BC_LANES < size ? i + c * BC_LANES : i));
        }
        for (int64_t j = 0; j < count; j++) {
            for (int c = 0; c < SORT_CHAINS; c++) {
                places[c] = bc_count_lanes(places[c], bc_less(bc_splat(values[j]), placed[c]));
            }
        }
        int64_t place[SORT_CHAINS * BC_LANES];
        memcpy(place, places, sizeof place);
        for (int64_t k = 0, placed_count = bc_min(SORT_CHAINS * BC_LANES, count - i);
             k < placed_count; k++) {
            sorted[place[k]] = values[i + k];
        }
    }
    sorted[count] = INFINITY;
    bc_vec latest = bc_splat(-INFINITY);
    for (int64_t i = 0; i < size; i += BC_LANES) {
        bc_vec v = bc_load(sorted + i);
        BC_UNROLL
        for (int by = 1; by < BC_LANES; by *= 2) {
            v = bc_greater(v, bc_shift_in(bc_splat(-INFINITY), v, by));
        }
        bc_store(sorted + i, bc_greater(v, latest));
        latest = bc_greater(bc_splat(v[BC_LANES - 1]), latest);
    }
}

/* Out: t[i] = s[i] < leaving ? s[i] : s[i + 1]. In: s[i] = max(t[i - 1], min(t[i], entering)).
 * Loads match the last call's stores, so that the processor can forward them. */
static void replace(double *sorted, int64_t count, double leaving, double entering) {
    const bc_vec out = bc_lesser(bc_splat(leaving), bc_splat(INFINITY));
    const bc_vec in = bc_lesser(bc_splat(entering), bc_splat(INFINITY));
    bc_vec here = bc_load(sorted);
    bc_vec previous = bc_shift_in(bc_splat(-INFINITY), here, 1);
    for (int64_t i = 0; i < count; i += BC_LANES) {
        const bc_vec after = bc_load(sorted + i + BC_LANES);
        const bc_vec rest =
            bc_select(bc_less(here, out), here, bc_shift_in(here, after, BC_LANES - 1));
        const bc_vec lower = bc_select(bc_at_most(here, out), previous, here);
        bc_store(sorted + i, bc_greater(lower, bc_lesser(rest, in)));
        previous = bc_shift_in(here, after, 1);
        here = after;
    }
}

static void locate(const double *values, int64_t count, double number, bc_standing *standing) {
    const bc_vec x = bc_splat(number);
    bc_vec before = bc_splat(-INFINITY), after = -before;
    int64_t below = 0, at_most = 0;
    for (int64_t i = 0; i < count; i += BC_LANES) {
        const bc_vec v = bc_load(values + i);
        below += bc_count(bc_less(v, x));
        at_most += bc_count(bc_at_most(v, x));
        before = bc_greater(bc_select(bc_less(v, x), v, bc_splat(-INFINITY)), before);
        after = bc_lesser(bc_select(bc_less(x, v), v, bc_splat(INFINITY)), after);
    }
    BC_UNROLL
    for (int by = 1; by < BC_LANES; by *= 2) {
        before = bc_greater(before, bc_shift_in(before, before, by));
        after = bc_lesser(after, bc_shift_in(after, after, by));
    }
    *standing = (bc_standing){below, at_most, before[0], after[0]};
}

const bc_sorted_kernels BC_KERNEL(basecast__sorteds) = {
    BC_LANES == 2 ? BC_MAX_SORTED / 2 : BC_MAX_SORTED, sort, replace, locate};
