/* Every sum here adds only values of its own window, so a spike leaves no residue.
 *
 * Walking back from the origin, a window's sum is that of the window before plus a few values. A
 * window far from the one before starts afresh from suffix and prefix sums (van Herk, 1992). */
#include "methods/rolling_mean.h"

#include "base/error.h"
#include "simd/vector.h"

enum { LONGEST_WALK = 12, CHAINS = 4 };

/* With fused multiply-adds, one correction gives the rounded quotient (Markstein, 1990). */
BC_INLINE bc_vec divide(bc_vec sum, double count, double reciprocal) {
    if (!BC_FUSED) {
        return sum / count;
    }
    const bc_vec guess = sum * reciprocal;
    return bc_mul_add(bc_mul_add(guess, bc_splat(-count), sum), bc_splat(reciprocal), guess);
}

BC_INLINE void store_some(double *to, bc_vec v, int64_t lanes) {
    if (lanes == BC_LANES) {
        bc_store(to, v);
    } else {
        bc_store_first(to, v, lanes);
    }
}

/* For m below `count`: out[m * stride] = the sum of from[(m + j) * stride] over j below `terms`,
 * in each of `lanes` adjacent columns. */
BC_INLINE void sum_columns(const double *from, int64_t stride, int64_t terms, int64_t count,
                           int64_t lanes, double *out) {
    for (int64_t start = 0; start < count; start += terms) {
        bc_vec earlier = {0};
        for (int64_t end = start + terms; end > start; end -= BC_PLAIN_TERMS) {
            bc_vec sum = {0};
            for (int64_t m = end - 1; m >= bc_max(start, end - BC_PLAIN_TERMS); m--) {
                sum += bc_load(from + m * stride);
                if (m < count) {
                    store_some(out + m * stride, earlier + sum, lanes);
                }
            }
            earlier += sum;
        }
        earlier = (bc_vec){0};
        const int64_t last = bc_min(start + terms, count);
        for (int64_t first = start + 1; first < last; first += BC_PLAIN_TERMS) {
            bc_vec sum = {0};
            for (int64_t m = first; m < bc_min(last, first + BC_PLAIN_TERMS); m++) {
                sum += bc_load(from + (m + terms - 1) * stride);
                store_some(out + m * stride, bc_load(out + m * stride) + (earlier + sum), lanes);
            }
            earlier += sum;
        }
    }
}

/* Each lane becomes the sum of itself and the BC_LANES - 1 values before it in the sequence. */
BC_INLINE bc_vec sum_across(bc_vec v, bc_vec before[3]) {
    for (int stage = 0; (1 << stage) < BC_LANES; stage++) {
        const bc_vec shifted = bc_shift_in(before[stage], v, 1 << stage);
        before[stage] = v;
        v += shifted;
    }
    return v;
}

/* Writes the sums of as many of the `window` latest values as suits it, and returns that count. */
static int64_t sum_wide(const bc_window_block *block, const double *at, int64_t window,
                        double *row) {
    const int64_t period = block->period;
    if (period > 1) {
        for (int64_t c = 0; c < bc_min(period, block->length); c += BC_LANES) {
            sum_columns(at + c - window * period, period, window,
                        bc_ceil_div(block->length - c, period), bc_min(BC_LANES, period - c),
                        row + c);
        }
        return window;
    }
    /* Each lane sums every BC_LANES-th value, and then the lanes are summed. */
    const int64_t terms = window / BC_LANES;
    const int64_t count = bc_ceil_div(block->length, BC_LANES) + 1;
    const double *from = at - 1 - terms * BC_LANES;
    const int is_short = terms <= LONGEST_WALK / 2;
    if (!is_short) {
        sum_columns(from, BC_LANES, terms, count, BC_LANES, row);
    }
    bc_vec before[3] = {{0}};
    for (int64_t m = 0; m < count; m++) {
        bc_vec v = bc_load((is_short ? from : row) + m * BC_LANES);
        for (int64_t j = 1; is_short && j < terms; j++) {
            v += bc_load(from + (m + j) * BC_LANES);
        }
        bc_store(row + bc_max(m - 1, 0) * BC_LANES, sum_across(v, before));
    }
    return terms * BC_LANES;
}

/* Windows that follow on from one another, the first from the `summed` values in its row. */
typedef struct walk {
    const double *at;
    int64_t period;
    int64_t summed;
    const int64_t *windows;
    double *const *rows;
    int64_t count;
    const double *reciprocals; /* NULL to leave the sums undivided */
} walk;

BC_INLINE void walk_back(walk some, int64_t i, int chains) {
    bc_vec sums[CHAINS];
    for (int c = 0; c < chains; c++) {
        sums[c] = some.summed > 0 ? bc_load(some.rows[0] + i + c * BC_LANES) : (bc_vec){0};
    }
    const double *from = some.at + i - some.summed * some.period;
    int64_t k = some.summed;
    for (int64_t r = 0; r < some.count; r++) {
        for (; k < some.windows[r]; k++) {
            from -= some.period;
            for (int c = 0; c < chains; c++) {
                sums[c] += bc_load(from + c * BC_LANES);
            }
        }
        double *row = some.rows[r] + i;
        const double reciprocal = some.reciprocals == NULL ? 0 : some.reciprocals[r];
        for (int c = 0; c < chains; c++) {
            bc_store(row + c * BC_LANES,
                     some.reciprocals == NULL ? sums[c] : divide(sums[c], (double)k, reciprocal));
        }
    }
}

static void sum_windows(const bc_window_block *block, const double *at, double *const *rows,
                        const double *reciprocals) {
    const int64_t *windows = block->windows;
    const int64_t length = block->length;
    for (int64_t first = 0, end = 0; first < block->count; first = end) {
        end = first + 1;
        while (end < block->count && windows[end] - windows[end - 1] <= LONGEST_WALK) {
            end++;
        }
        const walk some = {
            at,
            block->period,
            windows[first] > LONGEST_WALK ? sum_wide(block, at, windows[first], rows[first]) : 0,
            windows + first,
            rows + first,
            end - first,
            reciprocals == NULL ? NULL : reciprocals + first};
        int64_t i = 0;
        for (; i + (CHAINS - 1) * BC_LANES < length; i += CHAINS * BC_LANES) {
            walk_back(some, i, CHAINS);
        }
        for (; i < length; i += BC_LANES) {
            walk_back(some, i, 1);
        }
    }
}

/* The same sums, of the values with zero for a hole and of ones for those observed. */
static basecast_status means_with_holes(const bc_window_block *block, bc_work *work) {
    const int64_t behind = block->windows[block->count - 1] * block->period + BC_MOST_LANES;
    const int64_t used = behind + block->length - block->period + BC_MOST_LANES;
    const int64_t extent = bc_round_up(used, BC_MOST_LANES);
    const int64_t stride = bc_round_up(block->length, BC_MOST_LANES) + BC_MOST_LANES;
    double *values = BC_TAKE(work->arena, double, 2 * extent + block->count * stride);
    if (values == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    double *ones = values + extent;
    for (int64_t i = 0; i < used; i += BC_LANES) {
        const double *from = block->at - behind + i;
        const bc_vec v = i + BC_LANES <= used ? bc_load(from) : bc_load_first(from, used - i);
        bc_store(values + i, bc_keep(bc_present(v), v));
        bc_store(ones + i, bc_keep(bc_present(v), bc_splat(1)));
    }
    double *counts[BC_MOST_WINDOW_ROWS];
    for (int64_t r = 0; r < block->count; r++) {
        counts[r] = ones + extent + r * stride;
    }
    sum_windows(block, values + behind, block->rows, NULL);
    sum_windows(block, ones + behind, counts, NULL);
    for (int64_t r = 0; r < block->count; r++) {
        double *row = block->rows[r];
        for (int64_t i = 0; i < block->length; i += BC_LANES) {
            /* NaN means an empty window, so a sum that overflowed both ways becomes infinite. */
            const bc_vec sum = bc_lesser(bc_load(row + i), bc_splat(INFINITY));
            bc_store(row + i, sum / bc_load(counts[r] + i));
        }
    }
    return BASECAST_OK;
}

static basecast_status means(const bc_window_block *block, bc_work *work) {
    if (block->has_holes) {
        return means_with_holes(block, work);
    }
    double reciprocals[BC_MOST_WINDOW_ROWS];
    for (int64_t r = 0; r < block->count; r++) {
        reciprocals[r] = 1 / (double)block->windows[r];
    }
    sum_windows(block, block->at, block->rows, reciprocals);
    return BASECAST_OK;
}

const bc_mean_kernels BC_KERNEL(bc_means) = {means};
