/* Every sum here adds only values of its own window, so a spike leaves no residue.
 *
 * Walking back from the origin, a window's sum is that of the window before plus a few values. A
 * window far from the one before starts afresh from suffix and prefix sums (van Herk, 1992). */
#include "methods/window/rolling_mean.h"

#include "base/error.h"
#include "simd/vector.h"

enum { LONGEST_WALK = 12, MAX_TAPS = 9, MEAN_CHAINS = 3, WIDE_CHAINS = 4 };

/* A count of values, and its reciprocal as the sum of two doubles. `high` is a little too large, so
 * that `low` is negative and the mean of -0 alone is +0. */
typedef struct reciprocal {
    double count, high, low;
} reciprocal;

BC_INLINE reciprocal reciprocal_of(int64_t count) {
    const double high = (1 + 0x1p-50) / (double)count;
    return (reciprocal){(double)count, high, BC_FUSED ? fma(-(double)count, high, 1) * high : 0};
}

/* Fused, the products are within 2^-98 of the quotient. A quotient by a count is never that close
 * to halfway between two doubles, so they round as it would. */
BC_INLINE bc_vec divide(bc_vec sum, reciprocal by) {
    return BC_FUSED ? bc_mul_add(sum, bc_splat(by.high), sum * by.low) : sum / by.count;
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
        bc_store_rest(out, adds ? bc_load(out) + halfway : halfway, lanes);
        bc_store_rest(out + stride, adds ? bc_load(out + stride) + total : total, lanes);
    }
    if (count > 0) {
        total += bc_load(from);
        bc_store_rest(out, adds ? bc_load(out) + total : total, lanes);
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

enum { STAGES = BC_LANES == 8 ? 3 : BC_LANES / 2 }; /* log2(BC_LANES) */

/* With period 1, a window is summed in two steps. First each lane sums every BC_LANES-th value;
 * then it takes in the lanes before it, and the oldest values that are left over. */
typedef struct across {
    const double *older; /* older[i] is the latest of those for time i */
    int64_t left_over;
    reciprocal by;
    bc_vec before[STAGES]; /* the last vector of each stage */
} across;

BC_INLINE across across_of(const double *at, int64_t window, int divides) {
    const int64_t left_over = window & (BC_LANES - 1);
    return (across){
        at - 1 - (window - left_over), left_over, reciprocal_of(divides ? window : 1), {{0}}};
}

/* A value that is added after the shift by k reaches k neighbouring times. */
BC_INLINE void sum_across(across *self, int64_t i, int chains, bc_vec *sums) {
    BC_UNROLL
    for (int stage = 0; stage < STAGES; stage++) {
        const int by = BC_LANES / 2 >> stage;
        BC_UNROLL
        for (int c = 0; c < chains; c++) {
            const bc_vec shifted = bc_shift_in(self->before[stage], sums[c], by);
            self->before[stage] = sums[c];
            sums[c] += shifted;
        }
        if (__builtin_expect(self->left_over & by, 0)) {
            BC_UNROLL
            for (int c = 0; c < chains; c++) {
                sums[c] += bc_load(self->older - (self->left_over & -(2 * by)) + i + c * BC_LANES);
            }
        }
    }
}

BC_INLINE void write_across(across *self, int64_t i, int chains, bc_vec *sums, double *row) {
    sum_across(self, i, chains, sums);
    BC_UNROLL
    for (int c = 0; c < chains; c++) {
        bc_store(row + i + c * BC_LANES, divide(sums[c], self->by));
    }
}

/* The sum of the vectors from `from` that start within `reach` values; there is at least one. */
BC_INLINE bc_vec add_taps(const double *from, int64_t reach) {
    bc_vec sum = bc_load(from);
    BC_UNROLL
    for (int j = 1; j < MAX_TAPS; j++) {
        if (j * BC_LANES >= reach) {
            break;
        }
        sum += bc_load(from + j * BC_LANES);
    }
    return sum;
}

/* For a window of one to MAX_TAPS vectors. Three neighbouring sums have all but two of their taps
 * in common. */
__attribute__((noinline)) static void write_narrow(const double *at, int64_t window, int divides,
                                                   int64_t length, double *row) {
    across lanes = across_of(at, window, divides);
    const int64_t reach = window - lanes.left_over;
    const double *from = lanes.older + BC_LANES;
    bc_vec sums[MEAN_CHAINS] = {add_taps(lanes.older, reach)};
    sum_across(&lanes, -BC_LANES, 1, sums);
    int64_t i = 0;
    for (; i < length - 2 * BC_LANES; i += 3 * BC_LANES, from += 3 * BC_LANES) {
        sums[0] = bc_load(from);
        sums[1] = bc_load(from + BC_LANES);
        sums[2] = bc_load(from + reach + BC_LANES);
        if (__builtin_expect(reach > BC_LANES, 1)) {
            const bc_vec next = bc_load(from + reach);
            const bc_vec shared = __builtin_expect(reach > 2 * BC_LANES, 1)
                                      ? add_taps(from + 2 * BC_LANES, reach - 2 * BC_LANES)
                                      : (bc_vec){0};
            const bc_vec second = sums[1] + shared;
            sums[0] += second;
            sums[1] = second + next;
            sums[2] = shared + (next + sums[2]);
        }
        write_across(&lanes, i, 3, sums, row);
    }
    for (; i < length; i += BC_LANES, from += BC_LANES) {
        sums[0] = add_taps(from, reach);
        write_across(&lanes, i, 1, sums, row);
    }
}

/* The values come in segments as long as the window, and a sum is a suffix of one segment and a
 * prefix of the next. A segment is cut into runs, which keeps the sums short. Each run has a
 * vector for its total, and then a slot for each suffix. */
enum { WIDE_RUN = BC_PLAIN_TERMS * BC_LANES };

/* While the prefix grows, the same run is summed from its end. Each of those suffixes takes the
 * slot of the one that was just used, so the slots change direction with every segment. */
typedef struct run_sums {
    const double *behind;
    double *slot;
    int64_t direction;
    bc_vec prefix, suffix;
} run_sums;

BC_INLINE void next_sums(run_sums *self, const double *ahead, int chains, bc_vec *sums) {
    BC_UNROLL
    for (int c = 0; c < chains; c++, self->slot += self->direction) {
        self->prefix += bc_load(ahead + c * BC_LANES);
        sums[c] = bc_load(self->slot) + self->prefix;
        bc_store(self->slot, self->suffix);
        self->suffix += bc_load(self->behind - (c + 1) * BC_LANES);
    }

    self->behind -= chains * BC_LANES;
}

/* Replaces each run's total by that of the later runs, and returns the total of all. */
BC_INLINE bc_vec total_later_runs(double *runs, int64_t reach) {
    bc_vec later = {0};
    for (int64_t r = (reach - 1) / WIDE_RUN; r >= 0; r--) {
        const bc_vec own = bc_load(runs + r * (WIDE_RUN + BC_LANES));
        bc_store(runs + r * (WIDE_RUN + BC_LANES), later);
        later += own;
    }
    return later;
}

__attribute__((noinline)) static void write_wide(const double *at, int64_t window, int divides,
                                                 int64_t length, double *runs, double *row) {
    across lanes = across_of(at, window, divides);
    const int64_t reach = window - lanes.left_over;
    double *run = runs;
    for (int64_t m = 0; m < reach; m += WIDE_RUN, run += WIDE_RUN + BC_LANES) {
        const int64_t size = bc_min(reach - m, WIDE_RUN);
        bc_store(run + size, (bc_vec){0});
        write_running_sums(lanes.older + m + size - BC_LANES, -BC_LANES, size / BC_LANES,
                           (bc_vec){0}, 0, BC_LANES, run + size - BC_LANES);
    }
    bc_vec sums[WIDE_CHAINS] = {total_later_runs(runs, reach)};
    sum_across(&lanes, -BC_LANES, 1, sums);
    for (int64_t i = 0, direction = BC_LANES; i < length; direction = -direction) {
        const int64_t end = i + reach;
        bc_vec earlier = {0};
        for (run = runs; i < end && i < length; run += WIDE_RUN + BC_LANES) {
            const int64_t size = bc_min(end - i, WIDE_RUN), stop = bc_min(i + size, length);
            /* The last run may be cut short, and its suffixes are not used. */
            run_sums next = {.behind = at - 1 + (stop < length ? stop : i),
                             .slot = run + (direction > 0 ? BC_LANES : size),
                             .direction = direction,
                             .prefix = bc_load(run) + earlier};
            for (; i < stop - (WIDE_CHAINS - 1) * BC_LANES; i += WIDE_CHAINS * BC_LANES) {
                bc_fetch_ahead(at + i, WIDE_CHAINS);
                next_sums(&next, at - 1 + i, WIDE_CHAINS, sums);
                write_across(&lanes, i, WIDE_CHAINS, sums, row);
            }
            for (; i < stop; i += BC_LANES) {
                next_sums(&next, at - 1 + i, 1, sums);
                write_across(&lanes, i, 1, sums, row);
            }
            bc_store(run, next.suffix);
            earlier += next.suffix;
        }
        total_later_runs(runs, reach);
    }
}

/* Windows that follow on from one another. If `summed` is not 0, the first row holds the sums of so
 * many values already. */
typedef struct walk {
    const double *at;
    int64_t period;
    const int64_t *windows;
    double *const *rows;
    const reciprocal *reciprocals;
    int64_t count;
    int64_t summed;
} walk;

BC_INLINE void walk_back(const walk *some, int64_t i, int chains) {
    bc_vec sums[MEAN_CHAINS];
    int64_t k = some->summed;
    BC_UNROLL
    for (int c = 0; c < chains; c++) {
        sums[c] = k == 0 ? (bc_vec){0} : bc_load(some->rows[0] + i + c * BC_LANES);
    }
    const double *from = some->at + i - k * some->period;
    for (int64_t r = 0; r < some->count; r++) {
        for (; k < some->windows[r]; k++) {
            from -= some->period;
            BC_UNROLL
            for (int c = 0; c < chains; c++) {
                sums[c] += bc_load(from + c * BC_LANES);
            }
        }
        double *row = some->rows[r] + i;
        const reciprocal by = some->reciprocals[r];
        BC_UNROLL
        for (int c = 0; c < chains; c++) {
            bc_store(row + c * BC_LANES, divide(sums[c], by));
        }
    }
}

__attribute__((noinline)) static void write_walk(walk some, int divides, int64_t length) {
    reciprocal reciprocals[BC_MAX_WINDOW_ROWS];
    for (int64_t r = 0; r < some.count; r++) {
        reciprocals[r] = reciprocal_of(divides ? some.windows[r] : 1);
    }
    some.reciprocals = reciprocals;
    int64_t i = 0;
    for (; i + (MEAN_CHAINS - 1) * BC_LANES < length; i += MEAN_CHAINS * BC_LANES) {
        walk_back(&some, i, MEAN_CHAINS);
    }
    for (; i < length; i += BC_LANES) {
        walk_back(&some, i, 1);
    }
}

__attribute__((noinline)) static void write_seasonal(const double *at, int64_t window,
                                                     int64_t period, int64_t length, double *row) {
    for (int64_t c = 0; c < bc_min(period, length); c += BC_LANES) {
        sum_columns(at + c - window * period, period, window, bc_ceil_div(length - c, period),
                    bc_min(BC_LANES, period - c), row + c);
    }
}

/* Writes the windows' means, or their sums if not `divides`. */
static basecast_status sum_windows(const bc_window_block *block, const double *at,
                                   double *const *rows, int divides, bc_work *work) {
    const int64_t *windows = block->windows;
    for (int64_t first = 0, end = 1; first < block->count; first = end++) {
        while (end < block->count && windows[end] - windows[end - 1] <= LONGEST_WALK) {
            end++;
        }
        const int64_t window = windows[first];
        const int starts_afresh = window > (block->period == 1 ? BC_MAX_LANES : LONGEST_WALK);
        const int is_whole = starts_afresh && block->period == 1 && end - first == 1;
        if (starts_afresh && block->period > 1) {
            write_seasonal(at, window, block->period, block->length, rows[first]);
        } else if (window >= (MAX_TAPS + 1) * BC_LANES) {
            const bc_arena_mark mark = bc_arena_here(work->arena);
            double *runs =
                BC_TAKE(work->arena, double, window + (window / WIDE_RUN + 1) * BC_LANES);
            if (runs == NULL) {
                return BC_NO_MEMORY(work->error);
            }
            write_wide(at, window, divides && is_whole, block->length, runs, rows[first]);
            bc_arena_rewind(work->arena, mark);
        } else if (starts_afresh) {
            write_narrow(at, window, divides && is_whole, block->length, rows[first]);
        }
        if (!is_whole) {
            write_walk((walk){at, block->period, windows + first, rows + first, NULL, end - first,
                              starts_afresh ? window : 0},
                       divides, block->length);
        }
    }
    return BASECAST_OK;
}

/* The same sums, of the values with zero for a hole and of ones for those observed. */
__attribute__((noinline)) static basecast_status means_with_holes(const bc_window_block *block,
                                                                  bc_work *work) {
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
    BC_TRY(sum_windows(block, values + behind, block->rows, 0, work));
    BC_TRY(sum_windows(block, ones + behind, counts, 0, work));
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
    return block->has_holes ? means_with_holes(block, work)
                            : sum_windows(block, block->at, block->rows, 1, work);
}

const bc_mean_kernels BC_KERNEL(basecast__means) = {means};
