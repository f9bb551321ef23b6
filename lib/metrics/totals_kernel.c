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
    bc_bits scored; /* counted only with holes; the lanes past the end count too */
} lanes;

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
    case BC_TERM_SQUARE:
        return f - a; /* so the load of `a` is part of the subtraction */
    default:
        return e;
    }
}

/* Scores `count` lanes of forecasts against the actuals from `actual`. */
BC_INLINE lanes score(recipe how, const bc_targets *targets, const double *actual, bc_vec f,
                      int64_t count, lanes sums) {
    const bc_vec a = load_some(actual, count);
    const int has_other = how.is_general && targets->other != NULL;
    const bc_vec x = has_other ? load_some(targets->other + (actual - targets->actual), count) : a;
    bc_vec value = term_of(how.term, a, f, x, targets->constant);
    if (how.has_holes) {
        bc_mask scored = bc_present(a);
        if (how.is_general && targets->skips_unforecast) {
            scored &= bc_present(f);
        }
        sums.scored = bc_count_lanes(sums.scored, scored);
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
    return (lanes){a.term + b.term, a.absolute + b.absolute, a.scored + b.scored};
}

/* How a track's forecast changes with the step. A CYCLE can stand for the other two. */
typedef enum shape { LEVEL, LINE, CYCLE } shape;

/* Adds every step from the origins that start at i: `vectors` of them, each of `count` lanes. */
BC_INLINE lanes score_all_steps(recipe how, shape kind, int vectors, const bc_targets *targets,
                                const bc_forecast_block *track, int64_t i, int64_t count,
                                lanes earlier) {
    const int64_t period = kind == CYCLE ? track->period : 1;
    const int64_t cycles = targets->gap < period ? 0 : targets->gap / period;
    const double *const first = track->level + i;
    const double *level = first + (targets->gap - cycles * period);
    bc_vec multiple = bc_splat((double)(cycles + 1));
    bc_vec slopes[ABREAST];
    lanes sums[ABREAST];
    BC_UNROLL
    for (int v = 0; v < vectors; v++) {
        const int is_flat = kind == LEVEL || (kind == CYCLE && track->slope == NULL);
        slopes[v] = is_flat ? (bc_vec){0} : load_some(track->slope + i + v * BC_LANES, count);
        sums[v] = (lanes){.scored = v == 0 ? earlier.scored : (bc_bits){0}};
    }
    const double *actual = targets->actual + i;
    const double *const end = actual + targets->horizon;
    do {
        BC_UNROLL
        for (int v = 0; v < vectors; v++) {
            bc_vec f = load_some((kind == CYCLE ? level : first) + v * BC_LANES, count);
            f = kind == LEVEL ? f : bc_mul_add(slopes[v], multiple, f);
            sums[v] = score(how, targets, actual + v * BC_LANES, f, count, sums[v]);
        }
        if (kind != CYCLE || __builtin_expect(++level == first + period, 0)) {
            level = first;
            multiple += 1;
        }
    } while (++actual < end);
    earlier.scored = (bc_bits){0};
    return join(earlier, vectors == 1 ? sums[0] : join(join(sums[0], sums[1]), sums[2]));
}

/* The origins from `from` up to `to`, for any track. */
BC_INLINE lanes score_steps(recipe how, const bc_targets *targets, const bc_forecast_block *track,
                            int64_t from, int64_t to) {
    const int is_cycle = how.has_holes || track->period > 1;
    lanes sums = {.term = {0}};
    int64_t i = from;
    for (; !how.is_general && i + ABREAST * BC_LANES <= to; i += ABREAST * BC_LANES) {
        sums = is_cycle ? score_all_steps(how, CYCLE, ABREAST, targets, track, i, BC_LANES, sums)
               : track->slope != NULL
                   ? score_all_steps(how, LINE, ABREAST, targets, track, i, BC_LANES, sums)
                   : score_all_steps(how, LEVEL, ABREAST, targets, track, i, BC_LANES, sums);
    }
    for (; i < to; i += BC_LANES) {
        const int64_t count = bc_min(to - i, BC_LANES);
        sums = is_cycle || track->slope != NULL
                   ? score_all_steps(how, CYCLE, 1, targets, track, i, count, sums)
                   : score_all_steps(how, LEVEL, 1, targets, track, i, count, sums);
    }
    return sums;
}

static inline int is_row(const bc_targets *targets) {
    return targets->horizon == 1 && targets->gap == 0;
}

/* The same for one step with no gap and no slope, where the forecasts are a plain row. */
BC_INLINE lanes score_row(recipe how, const bc_targets *targets, const bc_forecast_block *track,
                          int64_t from, int64_t to) {
    const double *actual = targets->actual, *level = track->level;
    lanes sums = {.term = {0}};
    int64_t i = from;
    if (!how.is_general && i + CHAINS * BC_LANES <= to) {
        lanes chains[CHAINS] = {{.term = {0}}};
        for (; i + CHAINS * BC_LANES <= to; i += CHAINS * BC_LANES) {
            BC_UNROLL
            for (int c = 0; c < CHAINS; c++) {
                const int64_t at = i + c * BC_LANES;
                chains[c] =
                    score(how, targets, actual + at, bc_load(level + at), BC_LANES, chains[c]);
            }
        }
        sums = join(join(chains[0], chains[1]), join(chains[2], chains[3]));
    }
    for (; i + BC_LANES <= to; i += BC_LANES) {
        sums = score(how, targets, actual + i, bc_load(level + i), BC_LANES, sums);
    }
    return i == to
               ? sums
               : score(how, targets, actual + i, bc_load_first(level + i, to - i), to - i, sums);
}

/* Returns the sums of the term and of the absolute errors. With holes, it also gives the count of
 * the points that it scored. */
typedef bc_pair pass(const bc_targets *targets, const bc_forecast_block *track, int64_t from,
                     int64_t to, int64_t *scored);

BC_INLINE bc_pair end_pass(recipe how, lanes sums, const bc_targets *targets, int64_t origins,
                           int64_t *scored) {
    if (how.has_holes) {
        *scored = bc_total_count(sums.scored) - (-origins & (BC_LANES - 1)) * targets->horizon;
    }
    return bc_total_each(sums.term, sums.absolute);
}

__attribute__((noinline)) static bc_pair general_pass(int term, double scale,
                                                      const bc_targets *targets,
                                                      const bc_forecast_block *track, int64_t from,
                                                      int64_t to, int64_t *scored) {
    const recipe how = {term, 0, 1, 1, scale};
    const lanes sums = is_row(targets) && track->slope == NULL
                           ? score_row(how, targets, track, from, to)
                           : score_steps(how, targets, track, from, to);
    return end_pass(how, sums, targets, to - from, scored);
}

#define COPY(name, form, term, with_absolute, has_holes)                                           \
    static bc_pair name(const bc_targets *targets, const bc_forecast_block *track, int64_t from,   \
                        int64_t to, int64_t *scored) {                                             \
        const recipe how = {term, with_absolute, has_holes, 0, 1};                                 \
        return end_pass(how, form(how, targets, track, from, to), targets, to - from, scored);     \
    }
COPY(row_squares, score_row, BC_TERM_SQUARE, 0, 0)
COPY(row_both, score_row, BC_TERM_SQUARE, 1, 0)
COPY(holey_row_squares, score_row, BC_TERM_SQUARE, 0, 1)
COPY(holey_row_both, score_row, BC_TERM_SQUARE, 1, 1)
COPY(row_symmetric, score_row, BC_TERM_SYMMETRIC, 0, 1)
COPY(steps_squares, score_steps, BC_TERM_SQUARE, 0, 0)
COPY(steps_both, score_steps, BC_TERM_SQUARE, 1, 0)
COPY(holey_steps_squares, score_steps, BC_TERM_SQUARE, 0, 1)
COPY(holey_steps_both, score_steps, BC_TERM_SQUARE, 1, 1)
COPY(steps_symmetric, score_steps, BC_TERM_SYMMETRIC, 0, 1)

/* A sum of squares that may have left the range of a double is summed again, scaled. */
__attribute__((noinline)) static void keep_term(bc_totals *totals, int term, double sum,
                                                const bc_targets *targets,
                                                const bc_forecast_block *track, int64_t from,
                                                int64_t to) {
    if (!is_square(term)) {
        bc_sum_add(&totals->sums[term], sum);
        return;
    }
    bc_squares *squares = &totals->squares[term - BC_SUM_TERMS];
    int64_t scored = 0;
    if (sum < BC_SQUARES_MIN) {
        squares->tiny += general_pass(term, BC_SQUARES_UP, targets, track, from, to, &scored)[0];
    } else if (sum > BC_SQUARES_MAX) {
        squares->huge +=
            general_pass(term, 1 / BC_SQUARES_UP, targets, track, from, to, &scored)[0];
    } else {
        bc_sum_add(&squares->plain, sum);
    }
}

enum { USUAL_TERMS = BC_BIT(BC_TERM_SQUARE) | BC_BIT(BC_TERM_ABSOLUTE) };

/* The squared errors of every track, the absolute ones if `terms` has them, and the count. */
BC_INLINE void add_usual(const bc_targets *targets, const bc_forecast_block *tracks, int64_t count,
                         unsigned terms, bc_totals *totals, int64_t from, int64_t to) {
    static pass *const copies[2][2][2] = {
        {{steps_squares, row_squares}, {steps_both, row_both}},
        {{holey_steps_squares, holey_row_squares}, {holey_steps_both, holey_row_both}}};
    pass *const *forms = copies[targets->has_holes != 0][(terms >> BC_TERM_ABSOLUTE) & 1];
    pass *const flat = forms[is_row(targets)];
    int64_t scored = (to - from) * targets->horizon;
    for (const bc_forecast_block *track = tracks; track < tracks + count; track++, totals++) {
        const bc_pair sums =
            (track->slope == NULL ? flat : forms[0])(targets, track, from, to, &scored);
        /* A short series has only one block, whose sums need no compensation. */
        if (totals->count == 0 && sums[0] >= BC_SQUARES_MIN && sums[0] <= BC_SQUARES_MAX) {
            totals->squares[0].plain.high = sums[0];
            totals->sums[BC_TERM_ABSOLUTE].high = sums[1];
        } else if (sums[1] != 0 || !(terms & BC_BIT(BC_TERM_ABSOLUTE))) {
            bc_sum_add(&totals->sums[BC_TERM_ABSOLUTE], sums[1]);
            keep_term(totals, BC_TERM_SQUARE, sums[0], targets, track, from, to);
        }
        totals->count += scored;
    }
}

/* One other term of every track. `counts` says that this pass is the one to count the points. */
static void add_term(int term, int counts, const bc_targets *targets,
                     const bc_forecast_block *tracks, int64_t count, bc_totals *totals,
                     int64_t from, int64_t to) {
    for (const bc_forecast_block *track = tracks; track < tracks + count; track++, totals++) {
        int64_t scored = 0;
        pass *const symmetric =
            is_row(targets) && track->slope == NULL ? row_symmetric : steps_symmetric;
        const bc_pair sums = term == BC_TERM_SYMMETRIC && !targets->skips_unforecast
                                 ? symmetric(targets, track, from, to, &scored)
                                 : general_pass(term, 1, targets, track, from, to, &scored);
        keep_term(totals, term, sums[0], targets, track, from, to);
        totals->count += counts ? scored : 0;
    }
}

__attribute__((noinline)) static void add_any(const bc_targets *targets,
                                              const bc_forecast_block *tracks, int64_t count,
                                              unsigned terms, bc_totals *totals) {
    for (int64_t from = 0; from < targets->count; from += BC_MAX_PLAIN_SUM) {
        const int64_t to = bc_min(from + BC_MAX_PLAIN_SUM, targets->count);
        unsigned left = terms;
        int counts = (terms & ~BC_TERMS_WITH_PREVIOUS) != 0;
        if ((terms & USUAL_TERMS) && !targets->skips_unforecast) {
            add_usual(targets, tracks, count, terms, totals, from, to);
            left &= ~USUAL_TERMS;
            counts = 0;
        }
        for (; left != 0; left &= left - 1, counts = 0) {
            add_term(__builtin_ctz(left), counts, targets, tracks, count, totals, from, to);
        }
    }
}

static void add_totals(const bc_targets *targets, const bc_forecast_block *tracks, int64_t count,
                       unsigned terms, bc_totals *totals) {
    if (terms == 0 || (terms & ~USUAL_TERMS) || targets->skips_unforecast ||
        targets->count > BC_MAX_PLAIN_SUM) {
        add_any(targets, tracks, count, terms, totals);
    } else {
        add_usual(targets, tracks, count, terms, totals, 0, targets->count);
    }
}

BC_INLINE lanes add_change(lanes sums, bc_vec change, int has_holes) {
    if (has_holes) {
        sums.scored = bc_count_lanes(sums.scored, bc_present(change));
        change = bc_keep(bc_present(change), change);
    }
    return (lanes){bc_mul_add(change, change, sums.term), sums.absolute + bc_abs(change),
                   sums.scored};
}

BC_INLINE bc_change_sums changes_of(const double *earlier, const double *later, int64_t count,
                                    int has_holes) {
    lanes even = {.term = {0}}, odd = even;
    int64_t i = 0;
    for (; i + 2 * BC_LANES <= count; i += 2 * BC_LANES) {
        even = add_change(even, bc_load(later + i) - bc_load(earlier + i), has_holes);
        odd = add_change(odd, bc_load(later + i + BC_LANES) - bc_load(earlier + i + BC_LANES),
                         has_holes);
    }
    if (i + BC_LANES <= count) {
        even = add_change(even, bc_load(later + i) - bc_load(earlier + i), has_holes);
        i += BC_LANES;
    }
    odd =
        add_change(odd, bc_load_first(later + i, count - i) - bc_load_first(earlier + i, count - i),
                   has_holes);
    even = join(even, odd);
    const bc_pair sums = bc_total_each(even.absolute, even.term);
    return (bc_change_sums){
        sums[0], sums[1], has_holes ? bc_total_count(even.scored) - (i + BC_LANES - count) : count};
}

static bc_change_sums sum_changes(const double *earlier, const double *later, int64_t count,
                                  int has_holes) {
    return has_holes ? changes_of(earlier, later, count, 1) : changes_of(earlier, later, count, 0);
}

const bc_totals_kernels BC_KERNEL(basecast__totalling) = {add_totals, sum_changes};
