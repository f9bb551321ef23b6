/* The one loop that scores forecasts. The common terms get their own compiled copies of it. */
#include "metrics/totals.h"

#include "base/memory.h"
#include "simd/vector.h"

/* Independent sums hide the latency of adding. Over several steps each vector also holds a level
 * and a slope, and three such fill AVX2's registers. */
enum { CHAINS = 4, ABREAST = 3 };

/* What one pass sums. In the compiled copies, all of it is constant. */
typedef struct recipe {
    int term;
    int with_absolute; /* BC_TERM_ABSOLUTE as well, in the same pass */
    int has_holes;
    int is_general; /* honours `scale` and every field of the targets */
    double scale;   /* applied before squaring */
} recipe;

typedef struct lanes {
    bc_vec term;
    bc_vec absolute;
} lanes;

typedef struct outcome {
    double term;
    double absolute;
    int64_t skipped;
} outcome;

BC_INLINE int is_square(int term) {
    return term >= BC_SUM_TERMS && term < BC_TERMS;
}

BC_INLINE bc_vec load_some(const double *from, int64_t count) {
    return __builtin_constant_p(count) && count == BC_LANES ? bc_load(from)
                                                            : bc_load_first(from, count);
}

BC_INLINE bc_vec term_of(int term, bc_vec a, bc_vec f, bc_vec x, double c) {
    const bc_vec e = a - f;
    const bc_vec zero = {0};
    switch (term) {
    case BC_TERM_ABSOLUTE:
        return bc_abs(e);
    case BC_TERM_PERCENT:
        return e / a;
    case BC_TERM_MAGNITUDE:
        return bc_abs(e / a);
    case BC_TERM_SYMMETRIC:
        return bc_keep(bc_not(bc_equal(e, zero)), bc_abs(e) / (0.5 * bc_abs(a) + 0.5 * bc_abs(f)));
    case BC_TERM_ZERO:
        return bc_keep(bc_equal(a, zero), bc_splat(1));
    case BC_TERM_SIZE:
        return bc_abs(a);
    case BC_TERM_SHIFTED:
    case BC_TERM_SHIFTED_SQUARE:
        return a - c;
    case BC_TERM_RELATIVE:
        return bc_keep(bc_present(x), e / x);
    case BC_TERM_CHANGE:
        return bc_keep(bc_present(x), (a - x) / x);
    default:
        return e;
    }
}

/* Scores `count` lanes of forecasts against the actuals at `at`. */
BC_INLINE lanes score(recipe how, const bc_targets *targets, int64_t at, bc_vec f, int64_t count,
                      lanes sums, int64_t *skipped) {
    const bc_vec a = load_some(targets->actual + at, count);
    const int has_other = how.is_general && targets->other != NULL;
    const bc_vec x = has_other ? load_some(targets->other + at, count) : a;
    bc_vec value = term_of(how.term, a, f, x, targets->constant);
    if (how.has_holes) {
        bc_mask scored = bc_present(a);
        if (how.is_general && targets->skips_unforecast) {
            scored &= bc_present(f);
        }
        *skipped += bc_count(bc_not(scored));
        /* In lanes past the end, a and f are 0, which only the general terms would notice. */
        value = bc_keep(how.is_general ? scored & bc_first(count) : scored, value);
    }
    if (how.with_absolute) {
        sums.absolute += bc_abs(value);
    }
    if (how.is_general) {
        value *= how.scale;
    }
    sums.term = is_square(how.term) ? bc_mul_add(value, value, sums.term) : sums.term + value;
    return sums;
}

BC_INLINE lanes join(lanes a, lanes b) {
    return (lanes){a.term + b.term, a.absolute + b.absolute};
}

/* How a track's forecast changes with the step. A CYCLE can stand for the other two. */
typedef enum shape { LEVEL, LINE, CYCLE } shape;

/* Every step from the origins that start at i: `vectors` of them, each of `count` lanes. */
BC_INLINE lanes score_all_steps(recipe how, shape kind, int vectors, const bc_targets *targets,
                                const bc_forecast_block *track, int64_t i, int64_t count,
                                int64_t *skipped) {
    const int64_t period = kind == CYCLE ? track->period : 1;
    const int64_t cycles = targets->gap < period ? 0 : targets->gap / period;
    int64_t phase = targets->gap - cycles * period;
    bc_vec multiple = bc_splat((double)(cycles + 1));
    bc_vec slopes[ABREAST];
    lanes sums[ABREAST];
    BC_UNROLL
    for (int v = 0; v < vectors; v++) {
        const int is_flat = kind == LEVEL || track->slope == NULL;
        slopes[v] = is_flat ? (bc_vec){0} : load_some(track->slope + i + v * BC_LANES, count);
        sums[v] = (lanes){{0}, {0}};
    }
    const double *level = track->level + i;
    for (int64_t s = 0; s < targets->horizon; s++) {
        BC_UNROLL
        for (int v = 0; v < vectors; v++) {
            bc_vec f = load_some(level + v * BC_LANES + (kind == CYCLE ? phase : 0), count);
            f = kind == LEVEL ? f : bc_mul_add(slopes[v], multiple, f);
            sums[v] = score(how, targets, i + v * BC_LANES + s, f, count, sums[v], skipped);
        }
        if (kind != CYCLE || ++phase == period) {
            phase = 0;
            multiple += 1;
        }
    }
    return vectors == 1 ? sums[0] : join(join(sums[0], sums[1]), sums[2]);
}

/* One step with no slope is a plain row. Returns where it stopped. */
BC_INLINE int64_t score_row(recipe how, const bc_targets *targets, const double *level, int64_t i,
                            int64_t to, lanes *sums, int64_t *skipped) {
    if (!how.is_general && i + CHAINS * BC_LANES <= to) {
        lanes chains[CHAINS] = {{{0}, {0}}};
        for (; i + CHAINS * BC_LANES <= to; i += CHAINS * BC_LANES) {
            BC_UNROLL
            for (int c = 0; c < CHAINS; c++) {
                const int64_t at = i + c * BC_LANES;
                chains[c] =
                    score(how, targets, at, bc_load(level + at), BC_LANES, chains[c], skipped);
            }
        }
        *sums = join(join(chains[0], chains[1]), join(chains[2], chains[3]));
    }
    for (; i + BC_LANES <= to; i += BC_LANES) {
        *sums = score(how, targets, i, bc_load(level + i), BC_LANES, *sums, skipped);
    }
    return i;
}

BC_INLINE outcome pass(recipe how, const bc_targets *targets, const bc_forecast_block *track,
                       int64_t from, int64_t to) {
    lanes sums = {{0}, {0}};
    int64_t skipped = 0;
    int64_t i = from;
    if (targets->horizon == 1 && targets->gap == 0 && track->slope == NULL) {
        i = score_row(how, targets, track->level, from, to, &sums, &skipped);
    }
    for (; !how.is_general && i + ABREAST * BC_LANES <= to; i += ABREAST * BC_LANES) {
        if (how.has_holes || track->period > 1) {
            sums = join(
                sums, score_all_steps(how, CYCLE, ABREAST, targets, track, i, BC_LANES, &skipped));
        } else if (track->slope != NULL) {
            sums = join(sums,
                        score_all_steps(how, LINE, ABREAST, targets, track, i, BC_LANES, &skipped));
        } else {
            sums = join(
                sums, score_all_steps(how, LEVEL, ABREAST, targets, track, i, BC_LANES, &skipped));
        }
    }
    for (; i < to; i += BC_LANES) {
        const int64_t count = bc_min(to - i, BC_LANES);
        sums = join(sums, score_all_steps(how, CYCLE, 1, targets, track, i, count, &skipped));
    }
    return (outcome){bc_total(sums.term), how.with_absolute ? bc_total(sums.absolute) : 0, skipped};
}

__attribute__((noinline)) static outcome general_pass(int term, double scale,
                                                      const bc_targets *targets,
                                                      const bc_forecast_block *track, int64_t from,
                                                      int64_t to) {
    return pass((recipe){term, 0, 1, 1, scale}, targets, track, from, to);
}

/* A block whose sum of squares may have left the range of a double is summed again, scaled. */
BC_INLINE void keep(bc_totals *totals, int term, double sum, const bc_targets *targets,
                    const bc_forecast_block *track, int64_t from, int64_t to) {
    if (!is_square(term)) {
        bc_sum_add(&totals->sums[term], sum);
        return;
    }
    bc_squares *squares = &totals->squares[term - BC_SUM_TERMS];
    if (sum < BC_SQUARES_MIN) {
        squares->tiny += general_pass(term, BC_SQUARES_UP, targets, track, from, to).term;
    } else if (sum > BC_SQUARES_MAX) {
        squares->huge += general_pass(term, 1 / BC_SQUARES_UP, targets, track, from, to).term;
    } else {
        bc_sum_add(&squares->plain, sum);
    }
}

/* One term of every track. `counts` says that this pass is the one to count the points. */
BC_INLINE void add_term(recipe how, int counts, const bc_targets *targets,
                        const bc_forecast_block *tracks, int64_t count, bc_totals *totals) {
    for (int64_t from = 0; from < targets->count; from += BC_MAX_PLAIN_SUM) {
        const int64_t to = bc_min(from + BC_MAX_PLAIN_SUM, targets->count);
        for (int64_t r = 0; r < count; r++) {
            const outcome got = how.is_general
                                    ? general_pass(how.term, 1, targets, &tracks[r], from, to)
                                    : pass(how, targets, &tracks[r], from, to);
            if (!how.with_absolute || got.absolute != 0) {
                keep(&totals[r], how.term, got.term, targets, &tracks[r], from, to);
            }
            if (how.with_absolute) {
                bc_sum_add(&totals[r].sums[BC_TERM_ABSOLUTE], got.absolute);
            }
            totals[r].count += counts ? (to - from) * targets->horizon - got.skipped : 0;
        }
    }
}

typedef void adder(int counts, const bc_targets *targets, const bc_forecast_block *tracks,
                   int64_t count, bc_totals *totals);

#define COPY(name, term, with_absolute, has_holes)                                                 \
    static void name(int counts, const bc_targets *targets, const bc_forecast_block *tracks,       \
                     int64_t count, bc_totals *totals) {                                           \
        add_term((recipe){term, with_absolute, has_holes, 0, 1}, counts, targets, tracks, count,   \
                 totals);                                                                          \
    }
COPY(add_squares, BC_TERM_SQUARE, 0, 0)
COPY(add_both, BC_TERM_SQUARE, 1, 0)
COPY(add_holey_squares, BC_TERM_SQUARE, 0, 1)
COPY(add_holey_both, BC_TERM_SQUARE, 1, 1)

COPY(add_symmetric, BC_TERM_SYMMETRIC, 0, 1)

static void add_totals(const bc_targets *targets, const bc_forecast_block *tracks, int64_t count,
                       unsigned terms, bc_totals *totals) {
    const unsigned both = BC_BIT(BC_TERM_SQUARE) | BC_BIT(BC_TERM_ABSOLUTE);
    int counts = (terms & ~BC_TERMS_WITH_PREVIOUS) != 0;
    const int is_plain = !targets->skips_unforecast;
    if (is_plain && (terms & both)) {
        adder *clean = terms & BC_BIT(BC_TERM_ABSOLUTE) ? add_both : add_squares;
        adder *holey = terms & BC_BIT(BC_TERM_ABSOLUTE) ? add_holey_both : add_holey_squares;
        (targets->has_holes ? holey : clean)(counts, targets, tracks, count, totals);
        terms &= ~both;
        counts = 0;
    }
    for (; terms != 0; terms &= terms - 1, counts = 0) {
        const int term = __builtin_ctz(terms);
        if (is_plain && term == BC_TERM_SYMMETRIC) {
            add_symmetric(counts, targets, tracks, count, totals);
        } else {
            add_term((recipe){term, 0, 1, 1, 1}, counts, targets, tracks, count, totals);
        }
    }
}

BC_INLINE lanes add_change(lanes sums, bc_vec change, int has_holes, int64_t *count) {
    if (has_holes) {
        *count -= bc_count(bc_not(bc_present(change)));
        change = bc_keep(bc_present(change), change);
    }
    return (lanes){bc_mul_add(change, change, sums.term), sums.absolute + bc_abs(change)};
}

static bc_change_sums sum_changes(const double *earlier, const double *later, int64_t count,
                                  int has_holes) {
    lanes even = {{0}, {0}}, odd = even;
    int64_t observed = count, i = 0;
    for (; i + 2 * BC_LANES <= count; i += 2 * BC_LANES) {
        even = add_change(even, bc_load(later + i) - bc_load(earlier + i), has_holes, &observed);
        odd = add_change(odd, bc_load(later + i + BC_LANES) - bc_load(earlier + i + BC_LANES),
                         has_holes, &observed);
    }
    for (; i < count; i += BC_LANES) {
        const bc_vec change =
            bc_load_rest(later + i, count - i) - bc_load_rest(earlier + i, count - i);
        even = add_change(even, change, has_holes, &observed);
    }
    even = join(even, odd);
    return (bc_change_sums){bc_total(even.absolute), bc_total(even.term), observed};
}

const bc_totals_kernels BC_KERNEL(basecast__totalling) = {add_totals, sum_changes};
