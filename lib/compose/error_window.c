/* Split-conformal intervals: of n absolute errors, the half-width at level c is the
 * ceil((n + 1) c)-th smallest. Past the largest, Student's t times their RMS takes over. */
#include "compose/error_window.h"

#include "stats/distributions.h"
#include "stats/middle.h"
#include "stats/sum.h"

#include <float.h>

/* The i-th oldest. */
static double error_at(const bc_error_window *window, int32_t i) {
    return window->latest[(window->next - window->taken + BC_ERRORS_KEPT + i) % BC_ERRORS_KEPT];
}

void basecast__error_window_add(bc_error_window *window, double error, const basecast_host *host) {
    const int is_full = window->taken == BC_ERRORS_KEPT;
    double *slot = &window->latest[window->next];
    const double leaving = is_full ? *slot : NAN;
    *slot = isinf(error) ? DBL_MAX : fabs(error);
    window->next = (window->next + 1) & (BC_ERRORS_KEPT - 1);
    window->taken += !is_full;
    window->count += !isnan(error) - !isnan(leaving);
    if (window->is_sorted && leaving != *slot) {
        BC_KERNELS(basecast__sorteds, host->instruction_set)
            ->replace(window->sorted, window->taken, leaving, *slot);
    }
}

static void sort_window(bc_error_window *window, const basecast_host *host) {
    double present[BC_SORTED_SIZE(BC_ERRORS_KEPT)];
    basecast__copy_present(window->latest, window->taken, 1, present);
    BC_KERNELS(basecast__sorteds, host->instruction_set)
        ->sort(present, window->count, window->sorted, BC_SORTED_SIZE(BC_ERRORS_KEPT));
    window->is_sorted = 1;
}

void basecast__error_window_serialize(bc_codec *codec, bc_error_window *window) {
    int64_t taken = window->taken;
    basecast__codec_integer(codec, &taken, 0, BC_ERRORS_KEPT);
    for (int32_t i = 0; i < taken; i++) {
        double size = codec->is_reading ? 0 : error_at(window, i);
        bc_codec_number(codec, &size);
        if (codec->is_reading) {
            basecast__error_window_add(window, size, codec->host);
        }
    }
}

static double root_mean_square(const bc_error_window *window) {
    bc_squares squares = {0};
    for (int32_t i = 0; i < window->taken; i++) {
        if (!isnan(error_at(window, i))) {
            bc_squares_add(&squares, error_at(window, i));
        }
    }
    return bc_squares_root(&squares, window->count);
}

double basecast__error_window_half_width(bc_error_window *window, double tail, double z,
                                         const basecast_host *host) {
    if (!window->is_sorted) {
        sort_window(window, host);
    }
    const double count = window->count;
    /* The allowance keeps a rank that is a whole number from rounding up to the next. */
    const int64_t rank = (int64_t)((count + 1) * (1 - 2 * tail) + (1 - 1e-9));
    if (rank <= window->count) {
        return rank == 0 ? 0 : window->sorted[rank - 1];
    }
    const double student = -basecast__student_quantile(tail, -z, count) * root_mean_square(window);
    return fmax(student, window->sorted[window->count - 1]);
}
