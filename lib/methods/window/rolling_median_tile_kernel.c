/* Medians of one window in O(log^2 window) steps an origin, with a tile of origins in each lane.
 *
 * The windows of n consecutive origins share all but n - 1 of their values, so only the middle n
 * of the shared ones can be a median: the candidates. Each half of the origins shares n / 2 values
 * more; merging those in and keeping the middle n / 2 gives the half's candidates, and so on down
 * to one origin. The idea is from A. Adams, "Fast median filters using separable sorting networks"
 * (2021).
 *
 * Origin j of a tile has the window values[j + 1] to values[j + window]. So of the origins from a
 * to a + 2n, the earlier half gains the n values from values[a + n], and the later half the n from
 * values[a + window + 1]. */
#include "methods/window/rolling_median.h"

#include "base/error.h"
#include "stats/network.h"
#include "stats/select.h"

enum { EARLIER, LATER };

/* The ranks that are wanted beside the lower median. An even window needs the next one, and an odd
 * window with holes needs both. A list of n candidates then has them at [n] and at [-1]. */
enum { ALONE, WITH_NEXT, WITH_BOTH };

/* Larger tiles would need tens of megabytes. */
enum { MAX_LEVELS = 11 };

typedef struct tiles {
    int64_t window;
    int64_t size; /* origins in a tile, a power of two */
    int levels;   /* size is BC_RUN << levels */
    int has_holes;
    bc_vec *values;
    bc_vec *parity; /* 1 after an odd count of holes, else 0 */
    bc_vec *core;   /* the values that the whole tile shares, between two margins */
    bc_vec *medians;
    bc_vec *runs[2][MAX_LEVELS];    /* what halves gain, sorted in runs of BC_RUN << level */
    bc_vec *candidates[MAX_LEVELS]; /* of the BC_RUN << level origins at hand */
} tiles;

/* From 2n sorted candidates and n sorted gains, the middle n as a bitonic sequence. */
BC_INLINE void keep_middle(const bc_vec *from, const bc_vec *gains, int64_t n, int ranks,
                           bc_vec *kept) {
    bc_vec previous = ranks == WITH_BOTH ? from[-1] : from[0];
    bc_vec next = ranks != ALONE ? from[2 * n] : from[0];
    for (int64_t i = 0; i < n; i++) {
        const bc_vec gain = gains[n - 1 - i];
        previous = bc_greater(previous, bc_lesser(from[i], gain));
        next = bc_lesser(next, bc_greater(from[n + i], gain));
        kept[i] = bc_lesser(from[n + i], bc_greater(from[i], gain));
    }
    if (ranks == WITH_BOTH) {
        kept[-1] = previous;
    }
    if (ranks != ALONE) {
        kept[n] = next;
    }
}

/* The candidates of the half that holds origin j, of the 2n origins that `from` is for. */
BC_INLINE void halve_short(const bc_vec *values, int64_t window, const bc_vec *from, int j, int n,
                           int ranks, bc_vec *kept) {
    const bc_vec *first = (j & n) == 0 ? values + j + n : values + j - n + window + 1;
    bc_vec gains[4];
    BC_UNROLLED
    for (int i = 0; i < n; i++) {
        gains[i] = first[i];
    }
    if (n == 4) {
        bc_sort_four(gains);
    } else {
        bc_sort_short_bitonic(gains, n);
    }
    keep_middle(from, gains, n, ranks, kept);
    bc_sort_short_bitonic(kept, n);
}

/* The medians of BC_RUN origins from their candidates, in registers. */
BC_INLINE void finish(const tiles *t, const bc_vec *candidates, int64_t origin, int ranks,
                      int has_holes) {
    const int64_t window = t->window;
    const bc_vec *values = t->values + origin;
    const bc_vec *parity = t->parity + origin;
    bc_vec *tile_medians = t->medians + origin;
    bc_vec four[1 + 4 + 1];
    bc_vec two[1 + 2 + 1];
    bc_vec one[1 + 1 + 1];
    BC_UNROLLED
    for (int j = 0; j < BC_RUN; j++) {
        if (j % 4 == 0) {
            halve_short(values, window, candidates, j, 4, ranks, four + 1);
        }
        if (j % 2 == 0) {
            halve_short(values, window, four + 1, j, 2, ranks, two + 1);
        }
        halve_short(values, window, two + 1, j, 1, ranks, one + 1);
        bc_vec low = one[1];
        bc_vec high = ranks == WITH_NEXT ? one[2] : one[1];
        if (has_holes) {
            /* A spare +inf among the fillers moves the middle down, and a spare -inf up. */
            const bc_mask is_down = bc_less(parity[j], parity[j + window]);
            const bc_mask is_up = bc_less(parity[j + window], parity[j]);
            low = ranks == WITH_NEXT ? bc_select(is_up, one[2], low)
                                     : bc_select(is_down, one[0], low);
            high = ranks == WITH_NEXT ? bc_select(is_down, one[1], high)
                                      : bc_select(is_up, one[2], high);
        }
        tile_medians[j] = ranks == ALONE ? low + 0.0 : BC_MIDPOINT(low, high);
    }
}

BC_INLINE void halve_tile(const tiles *t, int ranks, int has_holes) {
    for (int64_t origin = 0; origin < t->size; origin += BC_RUN) {
        /* Each half that starts at this origin, from the largest down. */
        for (int64_t n = origin == 0 ? t->size / 2 : origin & -origin; n >= BC_RUN; n /= 2) {
            const int level = __builtin_ctzll((uint64_t)n / BC_RUN);
            const bc_vec *gains = (origin & n) == 0 ? t->runs[EARLIER][level] + origin + n
                                                    : t->runs[LATER][level] + origin - n;
            keep_middle(t->candidates[level + 1], gains, n, ranks, t->candidates[level]);
            bc_sort_bitonic(t->candidates[level], n, n);
        }
        finish(t, t->candidates[0], origin, ranks, has_holes);
    }
}

static int64_t power_of_two_for(int64_t count) {
    return count <= BC_RUN ? BC_RUN : INT64_C(2) << (63 - __builtin_clzll((uint64_t)count - 1));
}

static void fill_vectors(bc_vec *v, int64_t count, double value) {
    for (int64_t i = 0; i < count; i++) {
        v[i] = bc_splat(value);
    }
}

static void fill_tile_holes(const tiles *t) {
    bc_mask is_odd = bc_first(0);
    t->parity[0] = bc_splat(0);
    for (int64_t i = 1; i < t->window + t->size; i++) {
        const bc_mask is_hole = bc_not(bc_present(t->values[i]));
        const bc_vec filler = bc_select(is_odd, bc_splat(-INFINITY), bc_splat(INFINITY));
        t->values[i] = bc_select(is_hole, filler, t->values[i]);
        is_odd ^= is_hole;
        t->parity[i] = bc_keep(is_odd, bc_splat(1));
    }
}

static void sort_core(const tiles *t) {
    const int64_t count = t->window - t->size + 1;
    const int64_t padded = power_of_two_for(count);
    for (int64_t i = 0; i < padded; i++) {
        t->core[i] = i < count ? t->values[t->size + i] : bc_splat(INFINITY);
    }
    bc_sort_runs(t->core, t->core, bc_round_up(count, BC_RUN));
    for (int64_t n = BC_RUN; n < padded; n *= 2) {
        bc_merge_runs(t->core, t->core, count - n, n);
    }
}

/* No half gains the first of the earlier runs, or the last of the later ones. */
static void sort_gains(const tiles *t) {
    for (int level = 0; level < t->levels; level++) {
        const int64_t n = (int64_t)BC_RUN << level;
        for (int side = EARLIER; side <= LATER; side++) {
            const int64_t first = side == EARLIER ? n : 0;
            bc_vec *to = t->runs[side][level] + first;
            if (level == 0) {
                bc_sort_runs(t->values + (side == EARLIER ? n : t->window + 1), to, t->size - n);
            } else {
                bc_merge_runs(t->runs[side][level - 1] + first, to, t->size - n, n / 2);
            }
        }
    }
}

static void solve_tile(const tiles *t) {
    if (t->has_holes) {
        fill_tile_holes(t);
    }
    sort_core(t);
    sort_gains(t);
    if (t->window % 2 == 0) {
        halve_tile(t, WITH_NEXT, t->has_holes);
    } else if (t->has_holes) {
        halve_tile(t, WITH_BOTH, 1);
    } else {
        halve_tile(t, ALONE, 0);
    }
}

/* The count of tiles' worth of times in the block, as if every phase had as many as the first. */
static int64_t tile_count(const bc_window_block *block, int64_t size) {
    return bc_min(block->period, block->length) * bc_ceil_div(block->length, block->period * size);
}

/* Larger tiles share more, but a short block has too few of them to fill the lanes. */
static int best_levels(const bc_window_block *block, int64_t window) {
    int best = 0;
    int64_t least = INT64_MAX;
    for (int levels = 0; levels < MAX_LEVELS && (BC_RUN << levels) <= window + 1; levels++) {
        const int64_t size = BC_RUN << levels;
        const int64_t core = power_of_two_for(window - size + 1);
        const int64_t depth = __builtin_ctzll((uint64_t)core);
        const int64_t steps = 4 * window + core * depth * (depth + 1) / 2 +
                              size * (3 * (levels + 3) * (levels + 3) / 2 + 8);
        const int64_t cost = steps * bc_ceil_div(tile_count(block, size), BC_LANES);
        best = cost < least ? levels : best;
        least = bc_min(cost, least);
    }
    return best;
}

static basecast_status open_tiles(tiles *t, const bc_window_block *block, int64_t window,
                                  bc_work *work) {
    t->window = window;
    t->levels = best_levels(block, window);
    t->size = (int64_t)BC_RUN << t->levels;
    t->has_holes = block->has_holes;

    const int64_t span = window + t->size + BC_LANES;
    const int64_t lowest = (window - 1) / 2 - (t->size - 1); /* the rank of the first candidate */
    const int64_t margin = bc_max(1 - lowest, 0);
    const int64_t core = bc_max(power_of_two_for(window - t->size + 1), lowest + t->size + 1);
    bc_vec *next =
        BC_TAKE(work->arena, bc_vec,
                2 * span + margin + core + (2 * t->levels + 2) * t->size + 2 * t->levels);
    if (next == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    fill_vectors(next, margin, -INFINITY);
    t->core = next + margin;
    fill_vectors(t->core, core, INFINITY);
    t->candidates[t->levels] = t->core + lowest;
    t->values = t->core + core;
    fill_vectors(t->values, span, 0);
    t->medians = t->values + span;
    next = t->medians + t->size;
    for (int level = 0; level < t->levels; level++) {
        t->runs[EARLIER][level] = next;
        t->runs[LATER][level] = next + t->size;
        t->candidates[level] = next + 2 * t->size + 1;
        next = t->candidates[level] + (BC_RUN << level) + 1;
    }
    t->parity = next;
    return BASECAST_OK;
}

/* Whole tiles of period 1 move in and out of the lanes a square at a time. */
static void solve_adjacent(const tiles *t, const double *at, const int64_t *starts, double *row) {
    bc_vec square[BC_LANES];
    const int64_t window = t->window;
    const int64_t size = t->size;
    bc_vec *values = t->values + 1;
    for (int64_t i = 0; i < window + size - 1; i += BC_LANES) {
        BC_UNROLLED
        for (int lane = 0; lane < BC_LANES; lane++) {
            square[lane] = bc_load(at - window + i + starts[lane]);
        }
        bc_transpose(square);
        BC_UNROLLED
        for (int k = 0; k < BC_LANES; k++) {
            values[i + k] = square[k];
        }
    }
    solve_tile(t);
    for (int64_t j = 0; j < size; j += BC_LANES) {
        BC_UNROLLED
        for (int k = 0; k < BC_LANES; k++) {
            square[k] = t->medians[j + k];
        }
        bc_transpose(square);
        BC_UNROLLED
        for (int lane = 0; lane < BC_LANES; lane++) {
            bc_store(row + j + starts[lane], square[lane]);
        }
    }
}

/* What is left in the lanes past the end of a short tile reaches none of its medians. */
static void solve_strided(const tiles *t, const bc_window_block *block, const int64_t *starts,
                          double *row) {
    const int64_t period = block->period;
    int64_t origins[BC_LANES];
    for (int lane = 0; lane < BC_LANES; lane++) {
        const int64_t left = block->length - starts[lane];
        origins[lane] = left <= 0 ? 0 : bc_min(t->size, bc_ceil_div(left, period));
        for (int64_t i = 1; left > 0 && i < t->window + origins[lane]; i++) {
            t->values[i][lane] = block->at[starts[lane] + (i - 1 - t->window) * period];
        }
    }
    solve_tile(t);
    for (int lane = 0; lane < BC_LANES; lane++) {
        for (int64_t j = 0; j < origins[lane]; j++) {
            row[starts[lane] + j * period] = t->medians[j][lane];
        }
    }
}

static void solve_row(const tiles *t, const bc_window_block *block, double *row) {
    const int is_adjacent = block->period == 1 && block->length >= t->size;
    int64_t phase = 0;
    for (int64_t start = 0; start + phase < block->length;) {
        int64_t starts[BC_LANES];
        for (int lane = 0; lane < BC_LANES; lane++) {
            starts[lane] = is_adjacent ? bc_min(start, block->length - t->size) : start + phase;
            phase = phase + 1 == block->period ? 0 : phase + 1;
            start += phase == 0 ? block->period * t->size : 0;
        }
        if (is_adjacent) {
            solve_adjacent(t, block->at, starts, row);
        } else {
            solve_strided(t, block, starts, row);
        }
    }
}

static basecast_status tile_medians(const bc_window_block *block, bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    for (int64_t r = 0; r < block->count; r++) {
        tiles t;
        BC_TRY(open_tiles(&t, block, block->windows[r], work));
        solve_row(&t, block, block->rows[r]);
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}

const bc_median_kernels BC_KERNEL(basecast__medians_by_tiles) = {tile_medians};
