/* Split-conformal intervals: of n absolute errors, the half-width at level c is the
 * ceil((n + 1) c)-th smallest. Past the largest, Student's t times their RMS takes over.
 *
 * Errors h steps ahead from neighbouring origins share most of their surprises, so they tell less
 * than n separate ones would. The half-width grows by the first term of Student's t over the
 * normal z, for 2n / (h - 1) degrees of freedom but at least 2:
 *
 *     1 + (z^2 + 1) / 8 * min(1, (h - 1) / n) */
#include "compose/error_history.h"

#include "base/error.h"
#include "stats/distributions.h"
#include "stats/select.h"
#include "stats/sum.h"

/* For more probabilities than this, sorting is cheaper than selecting. */
enum { MAX_SELECTIONS = 12 };

/* The i-th oldest. */
static double miss_at(const bc_misses *misses, int32_t i) {
    return misses->latest[(misses->next - misses->taken + BC_MISSES_KEPT + i) % BC_MISSES_KEPT];
}

/* How many of the sorted errors are less than `size`; all of them if it is NaN. */
static int32_t count_below(const bc_misses *misses, double size) {
    if (isnan(size) || misses->count == 0) {
        return misses->count;
    }
    int32_t low = 0;
    for (int32_t left = misses->count; left > 1; left -= left / 2) {
        low += (misses->sorted[low + left / 2 - 1] < size) * (left / 2);
    }
    return low + (misses->sorted[low] < size);
}

/* NaN stands for no error. Only the errors between the two have to move. */
static inline void exchange(bc_misses *misses, double leaving, double entering) {
    if (misses->is_sorted) {
        const int32_t from = count_below(misses, leaving);
        const int32_t to = count_below(misses, entering);
        double *sorted = misses->sorted;
        if (to > from) {
            memmove(sorted + from, sorted + from + 1, (size_t)(to - 1 - from) * sizeof(double));
        } else {
            memmove(sorted + to + 1, sorted + to, (size_t)(from - to) * sizeof(double));
        }
        if (!isnan(entering)) {
            sorted[to - (to > from)] = entering;
        }
    }
    misses->count += !isnan(entering) - !isnan(leaving);
}

void basecast__misses_add(bc_misses *misses, double error) {
    const int is_full = misses->taken == BC_MISSES_KEPT;
    double *slot = &misses->latest[misses->next];
    exchange(misses, is_full ? *slot : NAN, fabs(error));
    *slot = fabs(error);
    misses->next = (misses->next + 1) & (BC_MISSES_KEPT - 1);
    misses->taken += !is_full;
}

void basecast__misses_keep_sorted(bc_misses *misses) {
    if (!misses->is_sorted) {
        misses->is_sorted = 1;
        misses->count = 0;
        for (int32_t i = 0; i < misses->taken; i++) {
            exchange(misses, NAN, misses->latest[i]);
        }
    }
}

void basecast__misses_serialize(bc_codec *codec, bc_misses *misses) {
    int64_t taken = misses->taken;
    basecast__codec_integer(codec, &taken, 0, BC_MISSES_KEPT);
    for (int32_t i = 0; i < taken; i++) {
        double size = codec->is_reading ? 0 : miss_at(misses, i);
        bc_codec_number(codec, &size);
        if (codec->is_reading) {
            basecast__misses_add(misses, size);
        }
    }
}

/* `rank` counts from 1. */
static double ranked(bc_misses *misses, int64_t rank) {
    return misses->is_sorted ? misses->sorted[rank - 1]
                             : basecast__select_rank(misses->sorted, misses->count, rank - 1);
}

static double root_mean_square(const bc_misses *misses) {
    bc_squares squares = {0};
    for (int32_t i = 0; i < misses->taken; i++) {
        if (!isnan(miss_at(misses, i))) {
            bc_squares_add(&squares, miss_at(misses, i));
        }
    }
    return bc_squares_root(&squares, misses->count);
}

/* Of the interval that leaves `tail` on each side. `z` is the normal's. */
static double half_width(bc_misses *misses, int64_t step, double tail, double z) {
    const double count = misses->count;
    const double overlap = (double)bc_min(step, misses->count) / count;
    const double widening = 1 + (z * z + 1) / 8 * overlap;
    /* The allowance keeps a rank that is a whole number from rounding up to the next. */
    const int64_t rank = (int64_t)((count + 1) * (1 - 2 * tail) + (1 - 1e-9));
    if (rank <= misses->count) {
        return rank == 0 ? 0 : widening * ranked(misses, rank);
    }
    const double student = -basecast__student_quantile(tail, -z, count) * root_mean_square(misses);
    return widening * fmax(student, ranked(misses, misses->count));
}

void basecast__misses_quantiles(bc_misses *misses, int64_t step, const bc_band *band,
                                const bc_probabilities *wanted, double *quantiles, int64_t stride) {
    const double point = band->centre;
    if (isnan(point) || misses->count < 2) {
        for (int64_t i = 0; i < wanted->count; i++) {
            quantiles[i * stride] = isnan(point) ? point : bc_undefined(BASECAST_TOO_FEW_POINTS);
        }
        return;
    }
    if (wanted->count > MAX_SELECTIONS) {
        basecast__misses_keep_sorted(misses);
    }
    for (int32_t i = 0, kept = 0; !misses->is_sorted && i < misses->taken; i++) {
        misses->sorted[kept] = misses->latest[i];
        kept += !isnan(misses->latest[i]);
    }
    for (int64_t i = 0; i < wanted->count; i++) {
        const double p = wanted->values[i];
        const double z = fabs(wanted->normal[i]);
        const double width = band->growth * fmax(half_width(misses, step, p < 0.5 ? p : 1 - p, z),
                                                 (z - 1.3) * band->surprise);
        const double quantile = p < 0.5 ? fmax(point - width, band->floor) : point + width;
        quantiles[i * stride] = isfinite(quantile) ? quantile : bc_undefined(BASECAST_OUT_OF_RANGE);
    }
}
