#include "compose/season.h"

#include "simd/vector.h"

/* A macro, so that it serves a number and a vector alike. */
#define APPLIED(x, index, is_ratio, removes)                                                       \
    ((is_ratio) ? ((removes) ? (x) / (index) : (x) * (index))                                      \
                : ((removes) ? (x) - (index) : (x) + (index)))

/* Returns the phase after the last number. */
BC_INLINE int64_t apply(const bc_season *season, int64_t period, int64_t phase, int removes,
                        const double *from, int64_t count, double *to) {
    const int is_ratio = season->kind == BC_MULTIPLICATIVE;
    while (count > 0) {
        const double *indices = season->indices + phase;
        const int64_t run = bc_min(count, period - phase);
        int64_t i = 0;
        for (; i + BC_LANES <= run; i += BC_LANES) {
            bc_store(to + i, APPLIED(bc_load(from + i), bc_load(indices + i), is_ratio, removes));
        }
        if (run - i > 2) {
            const bc_vec last =
                bc_select(bc_first(run - i), bc_load_first(indices + i, run - i), bc_splat(1));
            bc_store_first(to + i,
                           APPLIED(bc_load_first(from + i, run - i), last, is_ratio, removes),
                           run - i);
            i = run;
        }
        if (i < run) { /* one or two are left */
            const double last = APPLIED(from[run - 1], indices[run - 1], is_ratio, removes);
            to[i] = APPLIED(from[i], indices[i], is_ratio, removes);
            to[run - 1] = last;
        }
        from += run, to += run, count -= run;
        phase = phase + run == period ? 0 : phase + run;
    }
    return phase;
}

static void remove_season(bc_season *season, int64_t period, const double *values, int64_t count,
                          double *adjusted) {
    season->phase = apply(season, period, season->phase, 1, values, count, adjusted);
}

static void restore_season(const bc_season *season, int64_t period, int64_t first, int64_t steps,
                           double *numbers) {
    const int64_t phase = first == 0 ? season->phase : (season->phase + first) % period;
    apply(season, period, phase, 0, numbers, steps, numbers);
}

const bc_season_kernels BC_KERNEL(basecast__seasons) = {remove_season, restore_season};
