/* Split-conformal intervals: of n absolute errors, the half-width at level c is the
 * ceil((n + 1) c)-th smallest. Past the largest, Student's t times their RMS takes over. */
#include "compose/error_window.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "stats/distributions.h"
#include "stats/middle.h"
#include "stats/scan.h"
#include "stats/select.h"
#include "stats/sum.h"

#include <float.h>

void basecast__error_window_open(bc_error_window *window, int64_t taken) {
    window->taken = taken;
    window->count = -1;
    memset(window->selected, 0, sizeof window->selected);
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

/* A full window ranks these many errors, some of which may be NaN. */
enum { FINISHED_ERRORS = BC_ERRORS_KEPT - BC_VALUES_PER_BLOCK };

/* Selection costs about as much as this many moves to a neighbouring error. */
enum { MAX_MOVES_TO_RANK = 12 };

static int is_window_full(const bc_error_window *window) {
    return window->taken >= BC_ERRORS_KEPT;
}

/* Copies the ranked errors without their NaNs. */
static void copy_errors(const bc_error_window *window, double *copy) {
    basecast__copy_present(window->ranked, is_window_full(window) ? FINISHED_ERRORS : window->taken,
                           1, copy);
}

static void sort_errors(bc_error_window *window, const basecast_host *host) {
    double copy[BC_SORTED_SIZE(BC_ERRORS_KEPT)];
    copy_errors(window, copy);
    BC_KERNELS(basecast__sorteds, host->instruction_set)
        ->sort(copy, window->count, window->ranked, BC_SORTED_SIZE(BC_ERRORS_KEPT));
    window->is_sorted = 1;
}

static void gather_errors(bc_error_window *window, const basecast_host *host) {
    const int is_full = is_window_full(window);
    const int64_t from =
        is_full ? window->taken % BC_ERRORS_KEPT / BC_VALUES_PER_BLOCK * BC_VALUES_PER_BLOCK
                : window->taken;
    const int64_t to = is_full ? from + BC_VALUES_PER_BLOCK : BC_ERRORS_KEPT;
    const int64_t size = from + BC_ERRORS_KEPT - to;
    memcpy(window->ranked, window->latest, (size_t)from * sizeof(double));
    memcpy(window->ranked + from, window->latest + to, (size_t)(size - from) * sizeof(double));
    window->count = size - bc_scan_values(host, window->ranked, size).missing;
    window->is_sorted = window->selected_count = 0;
    if (!is_full) {
        sort_errors(window, host);
    }
}

/* Moves from `guess` to the error of a rank, one distinct error at a time. If that is far, it
 * selects. */
static double find_rank(const bc_error_window *window, int64_t rank, double guess,
                        const basecast_host *host) {
    for (int moves = 0; moves < MAX_MOVES_TO_RANK; moves++) {
        bc_standing at;
        BC_KERNELS(basecast__sorteds, host->instruction_set)
            ->locate(window->ranked, FINISHED_ERRORS, guess, &at);
        if (rank >= at.below - 1 && rank <= at.at_most) {
            return rank < at.below ? at.before : rank < at.at_most ? guess : at.after;
        }
        if (bc_max(at.below - rank, rank - at.at_most) > 3 * MAX_MOVES_TO_RANK) {
            break;
        }
        guess = rank < at.below ? at.before : at.after;
    }
    double copy[FINISHED_ERRORS];
    copy_errors(window, copy);
    return basecast__select_rank(copy, window->count, rank);
}

/* `rank` counts from 0. */
static double error_of_rank(bc_error_window *window, int64_t rank, const basecast_host *host) {
    for (int64_t i = 0; !window->is_sorted && i < window->selected_count; i++) {
        if (window->selected[i].rank == rank) {
            return window->selected[i].error;
        }
    }
    if (!window->is_sorted && window->selected_count == BC_SELECTED_RANKS) {
        sort_errors(window, host);
    }
    if (window->is_sorted) {
        return window->ranked[rank];
    }
    const int64_t next = window->selected_count++;
    window->selected[next].rank = rank;
    return window->selected[next].error =
               find_rank(window, rank, window->selected[next].error, host);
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
