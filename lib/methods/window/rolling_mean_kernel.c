/* Every sum here adds only values of its own window, so a spike leaves no residue.
 *
 * Walking back from the origin, a window's sum is that of the window before plus a few values. A
 * window far from the one before starts afresh from suffix and prefix sums (van Herk, 1992). */
#include "methods/window/rolling_mean.h"

#include "base/error.h"
#include "simd/vector.h"

enum { LONGEST_WALK = 12, MAX_TAPS = 12, MEAN_CHAINS = 3, SHORT_ROW = 64 };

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

/* Running sums of `count` vectors, `stride` apart, on top of `earlier`. With `adds`, each is added
 * to what `out` holds. Returns the last. Taking two at a time halves the wait for the sum. */
BC_INLINE bc_vec write_running_sums(const double *from, int64_t stride, int64_t count,
                                    bc_vec earlier, int adds, int64_t lanes, double *out) {
    bc_vec sum = {0};
    bc_vec total = earlier;
    for (; count >= 2; count -= 2, from += 2 * stride, out += 2 * stride) {
        const bc_vec first = bc_load(from);
        const bc_vec halfway = total + first;
        sum += first + bc_load(from + stride);
        total = earlier + sum;
        store_some(out, adds ? bc_load(out) + halfway : halfway, lanes);
        store_some(out + stride, adds ? bc_load(out + stride) + total : total, lanes);
    }
    if (count > 0) {
        total += bc_load(from);
        store_some(out, adds ? bc_load(out) + total : total, lanes);
    }
    return total;
}

BC_INLINE bc_vec sum_of(const double *from, int64_t stride, int64_t count) {
    bc_vec sum = {0};
    for (; count >= 4; count -= 4, from += 4 * stride) {
        sum += (bc_load(from) + bc_load(from + stride)) +
               (bc_load(from + 2 * stride) + bc_load(from + 3 * stride));
    }
    for (; count > 0; count--, from += stride) {
        sum += bc_load(from);
    }
    return sum;
}

/* For m below `count`: out[m * stride] = the sum of from[(m + j) * stride] over j below `terms`,
 * in each of `lanes` adjacent columns. */
BC_INLINE void sum_columns(const double *from, int64_t stride, int64_t terms, int64_t count,
                           int64_t lanes, double *out) {
    for (int64_t start = 0; start < count; start += terms) {
        const int64_t end = bc_min(start + terms, count);
        bc_vec total = {0};
        for (int64_t m = end; m < start + terms; m += BC_PLAIN_TERMS) {
            total += sum_of(from + m * stride, stride, bc_min(start + terms - m, BC_PLAIN_TERMS));
        }
        for (int64_t m = end - 1; m >= start; m -= BC_PLAIN_TERMS) {
            total = write_running_sums(from + m * stride, -stride,
                                       bc_min(m + 1 - start, BC_PLAIN_TERMS), total, 0, lanes,
                                       out + m * stride);
        }
        total = (bc_vec){0};
        for (int64_t m = start + 1; m < end; m += BC_PLAIN_TERMS) {
            total = write_running_sums(from + (m + terms - 1) * stride, stride,
                                       bc_min(end - m, BC_PLAIN_TERMS), total, 1, lanes,
                                       out + m * stride);
        }
    }
}

/* Windows that follow on from one another. The sum of the `summed` latest values starts as that of
 * `taps` vectors from `start`; with `is_across`, each lane then takes in the lanes before it. */
typedef struct walk {
    const double *at;
    int64_t period;
    const int64_t *windows;
    double *const *rows;
    int64_t count;
    const double *reciprocals; /* NULL to leave the sums undivided */
    int64_t summed;
    const double *start;
    int64_t taps;
    int is_across;
} walk;

/* Gives a wide first window a head start, with its own row as room. */
static void start_wide(walk *some, int64_t length) {
    const int64_t period = some->period;
    const int64_t window = some->windows[0];
    double *row = some->rows[0];
    some->start = row;
    some->taps = 1;
    if (period > 1) {
        for (int64_t c = 0; c < bc_min(period, length); c += BC_LANES) {
            sum_columns(some->at + c - window * period, period, window,
                        bc_ceil_div(length - c, period), bc_min(BC_LANES, period - c), row + c);
        }
        some->summed = window;
        return;
    }
    /* Each lane sums every BC_LANES-th value, from one vector early. */
    const int64_t terms = window / BC_LANES;
    const double *from = some->at - 1 - terms * BC_LANES;
    if (terms <= MAX_TAPS) {
        some->start = from;
        some->taps = terms;
    } else {
        sum_columns(from, BC_LANES, terms, bc_ceil_div(length, BC_LANES) + 1, BC_LANES, row);
    }
    some->start += BC_LANES;
    some->summed = terms * BC_LANES;
    some->is_across = 1;
}

/* Three neighbouring sums have all but two of their taps in common. */
BC_INLINE void add_taps(const double *from, int64_t taps, int chains, bc_vec *sums) {
    if (chains == 3 && taps >= 3) {
        bc_vec shared = bc_load(from + 2 * BC_LANES);
        for (int64_t j = 3; j < taps; j++) {
            shared += bc_load(from + j * BC_LANES);
        }
        const bc_vec second = bc_load(from + BC_LANES) + shared;
        const bc_vec next = bc_load(from + taps * BC_LANES);
        sums[0] = bc_load(from) + second;
        sums[1] = second + next;
        sums[2] = shared + (next + bc_load(from + (taps + 1) * BC_LANES));
        return;
    }
    BC_UNROLL
    for (int c = 0; c < chains; c++) {
        sums[c] = bc_load(from + c * BC_LANES);
        for (int64_t j = 1; j < taps; j++) {
            sums[c] += bc_load(from + (j + c) * BC_LANES);
        }
    }
}

/* `before` carries the last vector of each stage to the next call. */
BC_INLINE void start_sums(const walk *some, int64_t i, int chains, bc_vec *sums, bc_vec before[3]) {
    if (some->taps == 0) {
        BC_UNROLL
        for (int c = 0; c < chains; c++) {
            sums[c] = (bc_vec){0};
        }
    } else {
        add_taps(some->start + i, some->taps, chains, sums);
    }
    if (!some->is_across) {
        return;
    }
    BC_UNROLL
    for (int stage = 0; (1 << stage) < BC_LANES; stage++) {
        BC_UNROLL
        for (int c = 0; c < chains; c++) {
            const bc_vec shifted = bc_shift_in(before[stage], sums[c], 1 << stage);
            before[stage] = sums[c];
            sums[c] += shifted;
        }
    }
}

BC_INLINE void walk_back(const walk *some, int64_t i, int chains, bc_vec before[3]) {
    bc_vec sums[MEAN_CHAINS];
    start_sums(some, i, chains, sums, before);
    const double *from = some->at + i - some->summed * some->period;
    int64_t k = some->summed;
    for (int64_t r = 0; r < some->count; r++) {
        for (; k < some->windows[r]; k++) {
            from -= some->period;
            BC_UNROLL
            for (int c = 0; c < chains; c++) {
                sums[c] += bc_load(from + c * BC_LANES);
            }
        }
        double *row = some->rows[r] + i;
        const double reciprocal = some->reciprocals == NULL ? 0 : some->reciprocals[r];
        BC_UNROLL
        for (int c = 0; c < chains; c++) {
            bc_store(row + c * BC_LANES,
                     some->reciprocals == NULL ? sums[c] : divide(sums[c], (double)k, reciprocal));
        }
    }
}

BC_INLINE int64_t walk_one_row(const walk *some, int64_t taps, int64_t extra, int64_t length,
                               bc_vec before[3]) {
    const walk first = {.start = some->start, .taps = taps, .is_across = 1};
    const double *oldest = some->at - some->windows[0];
    double *const row = some->rows[0];
    const double window = (double)some->windows[0], reciprocal = some->reciprocals[0];
    int64_t i = 0;
    for (; i + (MEAN_CHAINS - 1) * BC_LANES < length; i += MEAN_CHAINS * BC_LANES) {
        bc_vec sums[MEAN_CHAINS];
        start_sums(&first, i, MEAN_CHAINS, sums, before);
        for (int64_t k = extra - 1; k >= 0; k--) {
            BC_UNROLL
            for (int c = 0; c < MEAN_CHAINS; c++) {
                sums[c] += bc_load(oldest + k + i + c * BC_LANES);
            }
        }
        BC_UNROLL
        for (int c = 0; c < MEAN_CHAINS; c++) {
            bc_store(row + i + c * BC_LANES, divide(sums[c], window, reciprocal));
        }
    }
    return i;
}

/* walk_back() for one long row, with all that does not change held in registers. */
__attribute__((noinline)) static int64_t walk_alone(walk some, int64_t length, bc_vec *carried) {
    const int64_t extra = some.windows[0] - some.summed;
    bc_vec before[3] = {carried[0], carried[1], carried[2]};
    const int64_t done = some.taps == 1  ? walk_one_row(&some, 1, extra, length, before)
                         : some.taps > 2 ? walk_one_row(&some, some.taps, extra, length, before)
                                         : walk_one_row(&some, 2, extra, length, before);
    memcpy(carried, before, sizeof before);
    return done;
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
        walk some = {at,
                     block->period,
                     windows + first,
                     rows + first,
                     end - first,
                     reciprocals == NULL ? NULL : reciprocals + first,
                     0,
                     NULL,
                     0,
                     0};
        bc_vec before[3] = {{0}};
        if (windows[first] > (block->period == 1 ? BC_MAX_LANES : LONGEST_WALK)) {
            start_wide(&some, length);
        }
        if (some.is_across) {
            bc_vec unused;
            start_sums(&some, -BC_LANES, 1, &unused, before);
        }
        int64_t i = 0;
        if (some.is_across && some.count == 1 && reciprocals != NULL && length > SHORT_ROW) {
            i = walk_alone(some, length, before);
        }
        for (; i + (MEAN_CHAINS - 1) * BC_LANES < length; i += MEAN_CHAINS * BC_LANES) {
            walk_back(&some, i, MEAN_CHAINS, before);
        }
        for (; i < length; i += BC_LANES) {
            walk_back(&some, i, 1, before);
        }
    }
}

/* The same sums, of the values with zero for a hole and of ones for those observed. */
static basecast_status means_with_holes(const bc_window_block *block, bc_work *work) {
    const int64_t behind = block->windows[block->count - 1] * block->period + BC_MAX_LANES;
    const int64_t used = behind + block->length - block->period + BC_MAX_LANES;
    const int64_t extent = bc_round_up(used, BC_MAX_LANES);
    const int64_t stride = bc_round_up(block->length, BC_MAX_LANES) + BC_MAX_LANES;
    double *values = BC_TAKE(work->arena, double, 2 * extent + block->count * stride);
    if (values == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    double *ones = values + extent;
    for (int64_t i = 0; i < used; i += BC_LANES) {
        const bc_vec v = bc_load_rest(block->at - behind + i, used - i);
        bc_store(values + i, bc_keep(bc_present(v), v));
        bc_store(ones + i, bc_keep(bc_present(v), bc_splat(1)));
    }
    double *counts[BC_MAX_WINDOW_ROWS];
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
    double reciprocals[BC_MAX_WINDOW_ROWS];
    for (int64_t r = 0; r < block->count; r++) {
        reciprocals[r] = 1 / (double)block->windows[r];
    }
    sum_windows(block, block->at, block->rows, reciprocals);
    return BASECAST_OK;
}

const bc_mean_kernels BC_KERNEL(basecast__means) = {means};
