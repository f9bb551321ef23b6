/* Split-conformal intervals: of n absolute errors, the half-width at level c is the
 * ceil((n + 1) c)-th smallest. Past the largest, Student's t times their RMS takes over. */
#include "compose/error_window.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "stats/distributions.h"
#include "stats/middle.h"
#include "stats/select.h"
#include "stats/sum.h"

#include <float.h>

void basecast__error_window_open(bc_error_window *window, int64_t taken) {
    window->taken = taken;
    window->count = -1;
    for (int i = 0; i < BC_ERRORS_KEPT; i++) {
        window->latest[i] = NAN;
    }
}

void basecast__error_window_add(bc_error_window *window, double error, const basecast_host *host) {
    const double size = isinf(error) ? DBL_MAX : fabs(error);
    window->latest[(uint64_t)window->taken++ % BC_ERRORS_KEPT] = size;
    if (window->taken >= BC_ERRORS_KEPT) {
        window->count = window->taken % BC_VALUES_PER_BLOCK == 0 ? -1 : window->count;
    } else if (window->count >= 0 && !isnan(size)) {
        BC_KERNELS(basecast__sorteds, host->instruction_set)
            ->replace(window->ranked, ++window->count, NAN, size);
    }
}

static void sort_errors(bc_error_window *window, const basecast_host *host) {
    double copy[BC_SORTED_SIZE(BC_ERRORS_KEPT)];
    memcpy(copy, window->ranked, (size_t)window->count * sizeof *copy);
    BC_KERNELS(basecast__sorteds, host->instruction_set)
        ->sort(copy, window->count, window->ranked, BC_SORTED_SIZE(BC_ERRORS_KEPT));
    window->is_sorted = 1;
}

static void gather_errors(bc_error_window *window, const basecast_host *host) {
    const int is_full = window->taken >= BC_ERRORS_KEPT;
    const int64_t from =
        is_full ? window->taken % BC_ERRORS_KEPT / BC_VALUES_PER_BLOCK * BC_VALUES_PER_BLOCK
                : window->taken;
    const int64_t to = is_full ? from + BC_VALUES_PER_BLOCK : BC_ERRORS_KEPT;
    window->count = basecast__copy_present(window->latest, from, 1, window->ranked);
    window->count += basecast__copy_present(window->latest + to, BC_ERRORS_KEPT - to, 1,
                                            window->ranked + window->count);
    window->is_sorted = window->selected_count = 0;
    if (!is_full) {
        sort_errors(window, host);
    }
}

/* `rank` counts from 0. */
static double error_of_rank(bc_error_window *window, int64_t rank, const basecast_host *host) {
    int64_t above = 0; /* a selection has put the lower ranks before this */
    for (int64_t i = 0; !window->is_sorted && i < window->selected_count; i++) {
        if (window->selected[i].rank == rank) {
            return window->selected[i].error;
        }
        above = i + 1 == window->selected_count && window->selected[i].rank < rank
                    ? window->selected[i].rank
                    : 0;
    }
    if (!window->is_sorted && window->selected_count == BC_SELECTED_RANKS) {
        sort_errors(window, host);
    }
    if (window->is_sorted) {
        return window->ranked[rank];
    }
    window->selected[window->selected_count].rank = rank;
    return window->selected[window->selected_count++].error =
               basecast__select_rank(window->ranked + above, window->count - above, rank - above);
}

void basecast__error_window_serialize(bc_codec *codec, bc_error_window *window) {
    basecast__codec_integer(codec, &window->taken, 0, BC_MAX_SEEN);
    basecast__codec_values(codec, window->latest, bc_min(window->taken, BC_ERRORS_KEPT));
}

double basecast__error_window_half_width(bc_error_window *window, double tail, double z,
                                         const basecast_host *host) {
    if (window->count < 0) {
        gather_errors(window, host);
    }
    if (window->count < 2) {
        return bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    const double count = (double)window->count;
    /* The allowance keeps a rank that is a whole number from rounding up to the next. */
    const int64_t rank = (int64_t)((count + 1) * (1 - 2 * tail) + (1 - 1e-9));
    if (rank <= window->count) {
        return rank == 0 ? 0 : error_of_rank(window, rank - 1, host);
    }
    if (!window->is_sorted) {
        sort_errors(window, host);
    }
    bc_squares squares = {0};
    for (int64_t i = 0; i < window->count; i++) {
        bc_squares_add(&squares, window->ranked[i]);
    }
    const double student =
        -basecast__student_quantile(tail, -z, count) * bc_squares_root(&squares, count);
    return fmax(student, window->ranked[window->count - 1]);
}
