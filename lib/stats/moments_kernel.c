#include "stats/moments.h"

#include "simd/ordered_sum.h"

/* A whole vector, or the `left` values that remain and NaN after them. */
BC_INLINE bc_vec load_or_missing(const double *from, int64_t left) {
    return left >= BC_LANES ? bc_load(from)
                            : bc_select(bc_first(left), bc_load_first(from, left), bc_splat(NAN));
}

static void sum_moments(const double *values, const double *others, int64_t count, double offset,
                        double limit, bc_series_moments *moments) {
    bc_ordered_sum total = {{{0}}}, sizes = {{{0}}}, squares = {{{0}}};
    bc_vec low = bc_splat(INFINITY), high = -low;
    int64_t kept = 0;
    for (int64_t t = 0; t < count; t += BC_LANES) {
        bc_vec x = load_or_missing(values + t, count - t);
        x = (others == NULL ? x : x - bc_load_rest(others + t, count - t)) - offset;
        const bc_mask is_kept = bc_at_most(bc_abs(x), bc_splat(limit));
        low = bc_select(is_kept, bc_lesser(x, low), low);
        high = bc_select(is_kept, bc_greater(x, high), high);
        x = bc_keep(is_kept, x);
        kept += bc_count(is_kept);
        bc_ordered_add(&total, x);
        bc_ordered_add(&sizes, bc_abs(x));
        bc_ordered_add(&squares, x * x);
    }
    BC_UNROLL
    for (int by = 1; by < BC_LANES; by *= 2) {
        low = bc_lesser(low, bc_shift_in(low, low, by));
        high = bc_greater(high, bc_shift_in(high, high, by));
    }
    *moments = (bc_series_moments){(double)kept,
                                   bc_ordered_total(total),
                                   bc_ordered_total(sizes),
                                   bc_ordered_total(squares),
                                   low[0],
                                   high[0]};
}

/* Time runs from the middle of the series. */
static bc_line find_line(const double *values, int64_t count, double scale, double centre) {
    bc_ordered_sum totals = {{{0}}}, products = {{{0}}}, times = {{{0}}}, squares = {{{0}}};
    const double middle = (double)(count - 1) / 2;
    bc_vec time = bc_iota() - middle;
    int64_t observed = 0;
    for (int64_t t = 0; t < count; t += BC_LANES, time += BC_LANES) {
        const bc_vec value = load_or_missing(values + t, count - t) * scale - centre;
        const bc_mask is_present = bc_present(value);
        const bc_vec y = bc_keep(is_present, value), x = bc_keep(is_present, time);
        observed += bc_count(is_present);
        bc_ordered_add(&totals, y);
        bc_ordered_add(&products, x * y);
        bc_ordered_add(&times, x);
        bc_ordered_add(&squares, x * x);
    }
    const double total = bc_ordered_total(totals), time_total = bc_ordered_total(times);
    const double mean_time = time_total / (double)observed;
    const double slope = (bc_ordered_total(products) - mean_time * total) /
                         (bc_ordered_total(squares) - mean_time * time_total);
    return (bc_line){total / (double)observed - slope * (mean_time + middle + 1), slope};
}

const bc_moment_kernels BC_KERNEL(basecast__moments) = {sum_moments, find_line};
