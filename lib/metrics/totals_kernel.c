/* The loops that score forecasts, written once for every term. Squared and absolute errors get
 * compiled copies of their own. */
#include "metrics/totals.h"

#include "base/memory.h"
#include "simd/vector.h"

/* Independent sums hide the latency of adding. Over several steps each vector also holds a level
 * and a slope, and three such fill AVX2's registers. */
enum { CHAINS = 4, ABREAST = 3 };

/* What one pass sums. In the compiled copies, all of it is constant. */
typedef struct pass_options {
    int term;
    int with_absolute; /* BC_TERM_ABSOLUTE as well, in the same pass */
    int has_holes;
    int is_general; /* honours `scale` and every field of the targets */
    double scale;   /* applied before squaring */
} pass_options;

typedef struct lanes {
    bc_vec term;
    bc_vec absolute;
    bc_bits scored; /* counted only with holes */
} lanes;

BC_INLINE int is_square(int term) {
    return term >= BC_SUM_TERMS && term < BC_TERMS;
}

BC_INLINE int is_whole_vector(int64_t count) {
    return __builtin_constant_p(count) && count == BC_LANES;
}

BC_INLINE bc_vec load_some(const double *from, int64_t count) {
    return is_whole_vector(count) ? bc_load(from) : bc_load_first(from, count);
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

/* The terms of `count` lanes of forecasts against the actuals from `actual`, with zeros in the
 * lanes that are not scored. With holes, `scored` gets the others. */
BC_INLINE bc_vec terms_at(pass_options how, const bc_targets *targets, const double *actual,
                          bc_vec f, int64_t count, bc_mask *scored) {
    const bc_vec a = load_some(actual, count);
    const int has_other = how.is_general && targets->other != NULL;
    const bc_vec x = has_other ? load_some(targets->other + (actual - targets->actual), count) : a;
    const bc_vec value = term_of(how.term, a, f, x, targets->constant);
    if (!how.has_holes) {
        return value; /* past the end, a and f are 0 */
    }
    *scored = is_whole_vector(count) ? bc_present(a) : bc_present(a) & bc_first(count);
    if (how.is_general && targets->skips_unforecast) {
        *scored &= bc_present(f);
    }
    return bc_keep(*scored, how.is_general ? value * how.scale : value);
}

/* With `starts`, the sums of the terms hold nothing yet. */
BC_INLINE lanes score(pass_options how, const bc_targets *targets, const double *actual, bc_vec f,
                      int64_t count, int starts, lanes sums) {
    bc_mask scored = {0};
    const bc_vec value = terms_at(how, targets, actual, f, count, &scored);
    if (how.has_holes) {
        sums.scored = bc_count_lanes(sums.scored, scored);
    }
    if (how.with_absolute) {
        sums.absolute = starts ? bc_abs(value) : sums.absolute + bc_abs(value);
    }
    if (is_square(how.term)) {
        sums.term = starts ? value * value : bc_mul_add(value, value, sums.term);
    } else {
        sums.term = starts ? value : sums.term + value;
    }
    return sums;
}

BC_INLINE lanes join(lanes a, lanes b) {
    return (lanes){a.term + b.term, a.absolute + b.absolute, a.scored + b.scored};
}

/* How a block's forecast changes with the step. Each can stand for those before it. */
typedef enum shape { LEVEL, LINE, CYCLE } shape;

/* Adds every step from the origins that start at i: `vectors` of them, each of `count` lanes. A
 * step is summed on its own first, so that the next need not wait for its multiplications. */
BC_INLINE lanes score_all_steps(pass_options how, shape kind, int vectors,
                                const bc_targets *targets, const bc_forecast_block *block,
                                int64_t i, int64_t count, lanes sums) {
    const int64_t period = kind == CYCLE ? block->period : 1;
    const int64_t cycles = kind != CYCLE           ? targets->gap
                           : targets->gap < period ? 0
                                                   : targets->gap / period;
    const double *const first = block->level + i;
    const double *level = first + (targets->gap - cycles * period);
    bc_vec multiple = bc_splat((double)(cycles + 1));
    bc_vec slopes[ABREAST];
    BC_UNROLL
    for (int v = 0; v < vectors; v++) {
        const int is_flat = kind == LEVEL || block->slope == NULL;
        slopes[v] = is_flat ? (bc_vec){0} : load_some(block->slope + i + v * BC_LANES, count);
    }
    const double *actual = targets->actual + i;
    const double *const end = actual + targets->horizon;
    do {
        lanes step = {.scored = sums.scored};
        BC_UNROLL
        for (int v = 0; v < vectors; v++) {
            bc_vec f = load_some((kind == CYCLE ? level : first) + v * BC_LANES, count);
            f = kind == LEVEL ? f : bc_mul_add(slopes[v], multiple, f);
            step = score(how, targets, actual + v * BC_LANES, f, count, v == 0, step);
        }
        sums =
            (lanes){sums.term + step.term,
                    how.with_absolute ? sums.absolute + step.absolute : sums.absolute, step.scored};
        if (kind != CYCLE || ++level == first + period) {
            level = first;
            multiple += 1;
        }
    } while (++actual < end);
    return sums;
}

/* Without a slope, all the origins that have a time in the same cycle ahead give it one forecast.
 * So it is scored once, and weighed by how many they are. */
BC_INLINE lanes score_cycles(pass_options how, const bc_targets *targets,
                             const bc_forecast_block *block) {
    lanes sums = {.term = {0}};
    bc_vec points = {0};
    int64_t phase = targets->gap < block->period ? targets->gap : targets->gap % block->period;
    for (int64_t s = 0; s < targets->horizon; s += block->period - phase, phase = 0) {
        const int64_t steps = bc_min(block->period - phase, targets->horizon - s);
        const int64_t times = targets->count + steps - 1;
        const bc_vec most = bc_splat((double)bc_min(targets->count, steps));
        bc_vec rising = bc_iota() + 1;
        bc_vec falling = (double)times - bc_iota();
        for (int64_t t = 0; t < times; t += BC_LANES, rising += BC_LANES, falling -= BC_LANES) {
            const int64_t count = bc_min(times - t, BC_LANES);
            const bc_vec weight = bc_lesser(bc_lesser(rising, falling), most);
            bc_mask scored = {0};
            const bc_vec value =
                terms_at(how, targets, targets->actual + s + t,
                         bc_load_first(block->level + phase + t, count), count, &scored);
            sums.term = bc_mul_add(is_square(how.term) ? weight * value : weight, value, sums.term);
            if (how.with_absolute) {
                sums.absolute = bc_mul_add(weight, bc_abs(value), sums.absolute);
            }
            if (how.has_holes) {
                points += bc_keep(scored, weight);
            }
        }
    }
    sums.scored = (bc_bits){how.has_holes ? (int64_t)bc_total(points) : 0};
    return sums;
}

/* Every step from every origin, for any block. */
BC_INLINE lanes score_horizon(pass_options how, const bc_targets *targets,
                              const bc_forecast_block *block) {
    if (block->period > 1 && block->slope == NULL) {
        return score_cycles(how, targets, block);
    }
    const int64_t end = targets->count;
    const int64_t wide = how.is_general ? 0 : end - (ABREAST * BC_LANES - 1);
    lanes sums = {.term = {0}};
    int64_t i = 0;
    if (!how.is_general && how.term == BC_TERM_SQUARE && block->slope == NULL) {
        for (; i < wide; i += ABREAST * BC_LANES) {
            sums = score_all_steps(how, LEVEL, ABREAST, targets, block, i, BC_LANES, sums);
        }
        for (; i < end; i += BC_LANES) {
            sums =
                score_all_steps(how, LEVEL, 1, targets, block, i, bc_min(end - i, BC_LANES), sums);
        }
        return sums;
    }
    for (; block->period == 1 && i < wide; i += ABREAST * BC_LANES) {
        sums = score_all_steps(how, LINE, ABREAST, targets, block, i, BC_LANES, sums);
    }
    for (; i < end; i += BC_LANES) {
        sums = score_all_steps(how, CYCLE, 1, targets, block, i, bc_min(end - i, BC_LANES), sums);
    }
    return sums;
}

/* The same where the forecasts are a plain row: one step, with no gap and no slope. */
BC_INLINE lanes score_row(pass_options how, const bc_targets *targets,
                          const bc_forecast_block *block) {
    const double *actual = targets->actual, *level = block->level;
    const int64_t end = targets->count;
    lanes sums = {.term = {0}};
    int64_t i = 0;
    if (!how.is_general && end >= CHAINS * BC_LANES) {
        lanes chains[CHAINS] = {{.term = {0}}};
        for (; i <= end - CHAINS * BC_LANES; i += CHAINS * BC_LANES) {
            BC_UNROLL
            for (int c = 0; c < CHAINS; c++) {
                const int64_t at = i + c * BC_LANES;
                chains[c] =
                    score(how, targets, actual + at, bc_load(level + at), BC_LANES, 0, chains[c]);
            }
        }
        sums = join(join(chains[0], chains[1]), join(chains[2], chains[3]));
    }
    for (; i <= end - BC_LANES; i += BC_LANES) {
        sums = score(how, targets, actual + i, bc_load(level + i), BC_LANES, 0, sums);
    }
    return i == end ? sums
                    : score(how, targets, actual + i, bc_load_first(level + i, end - i), end - i, 0,
                            sums);
}

BC_INLINE int64_t scored_points(pass_options how, lanes sums, const bc_targets *targets) {
    return how.has_holes ? bc_total_count(sums.scored) : targets->count * targets->horizon;
}

static inline int is_one_step(const bc_targets *targets) {
    return targets->horizon == 1 && targets->gap == 0;
}

#define TERMS_OF_ACTUALS                                                                           \
    (BC_BIT(BC_TERM_ZERO) | BC_BIT(BC_TERM_SIZE) | BC_BIT(BC_TERM_SHIFTED) |                       \
     BC_BIT(BC_TERM_SHIFTED_SQUARE))

typedef struct outcome {
    double sum;
    int64_t scored;
} outcome;

BC_INLINE outcome sum_term(pass_options how, const bc_targets *targets,
                           const bc_forecast_block *block) {
    const lanes sums = is_one_step(targets) && block->slope == NULL
                           ? score_row(how, targets, block)
                           : score_horizon(how, targets, block);
    return (outcome){bc_total_each(sums.term, sums.absolute)[0], scored_points(how, sums, targets)};
}

__attribute__((noinline)) static outcome
sum_any_term(int term, double scale, const bc_targets *targets, const bc_forecast_block *block) {
    /* A term of the actuals alone is the same from every origin, as within one long cycle. */
    const bc_forecast_block any = {targets->actual, NULL, targets->horizon};
    bc_targets without_gap;
    if ((BC_BIT(term) & TERMS_OF_ACTUALS) && !targets->skips_unforecast) {
        without_gap = *targets;
        without_gap.gap = 0;
        targets = &without_gap;
        block = &any;
    }
    return sum_term((pass_options){term, 0, 1, 1, scale}, targets, block);
}

__attribute__((noinline)) static outcome sum_symmetric(const bc_targets *targets,
                                                       const bc_forecast_block *block) {
    return sum_term((pass_options){BC_TERM_SYMMETRIC, 0, 1, 0, 1}, targets, block);
}

/* A sum of squares that may have left the range of a double is summed again, scaled. */
__attribute__((noinline)) static void keep_term(const bc_targets *targets,
                                                const bc_forecast_block *block, bc_totals *totals,
                                                int term, double sum) {
    if (!is_square(term)) {
        bc_sum_add(&totals->sums[term], sum);
        return;
    }
    bc_squares *squares = &totals->squares[term - BC_SUM_TERMS];
    if (sum < BC_SQUARES_MIN) {
        squares->tiny += sum_any_term(term, BC_SQUARES_UP, targets, block).sum;
    } else if (sum > BC_SQUARES_MAX) {
        squares->huge += sum_any_term(term, 1 / BC_SQUARES_UP, targets, block).sum;
    } else {
        bc_sum_add(&squares->plain, sum);
    }
}

BC_INLINE void keep_usual(pass_options how, lanes got, const bc_targets *targets,
                          const bc_forecast_block *block, bc_totals *totals) {
    const bc_pair sums = bc_total_each(got.term, got.absolute);
    const int is_first = totals->count == 0;
    totals->count += scored_points(how, got, targets);
    /* A short series has only one block, whose sums need no compensation. */
    if (is_first && sums[0] >= BC_SQUARES_MIN && sums[0] <= BC_SQUARES_MAX) {
        totals->squares[0].plain.high = sums[0];
        totals->sums[BC_TERM_ABSOLUTE].high = sums[1];
    } else if (!how.with_absolute) {
        keep_term(targets, block, totals, BC_TERM_SQUARE, sums[0]);
    } else if (sums[1] != 0) {
        bc_sum_add(&totals->sums[BC_TERM_ABSOLUTE], sums[1]);
        keep_term(targets, block, totals, BC_TERM_SQUARE, sums[0]);
    }
}

#define BY_STEPS(name, with_absolute, has_holes)                                                   \
    __attribute__((noinline)) static void name(                                                    \
        const bc_targets *targets, const bc_forecast_block *block, bc_totals *totals) {            \
        const pass_options how = {BC_TERM_SQUARE, with_absolute, has_holes, 0, 1};                 \
        keep_usual(how, score_horizon(how, targets, block), targets, block, totals);               \
    }
BY_STEPS(steps_squares, 0, 0)
BY_STEPS(steps_both, 1, 0)
BY_STEPS(holey_steps_both, 1, 1)

#define BY_ROW(name, if_sloped, with_absolute, has_holes)                                          \
    static void name(const bc_targets *targets, const bc_forecast_block *block,                    \
                     bc_totals *totals) {                                                          \
        const pass_options how = {BC_TERM_SQUARE, with_absolute, has_holes, 0, 1};                 \
        if (block->slope != NULL) {                                                                \
            if_sloped(targets, block, totals);                                                     \
        } else {                                                                                   \
            keep_usual(how, score_row(how, targets, block), targets, block, totals);               \
        }                                                                                          \
    }
BY_ROW(row_squares, steps_squares, 0, 0)
BY_ROW(row_both, steps_both, 1, 0)
BY_ROW(holey_row_squares, holey_steps_both, 0, 1)
BY_ROW(holey_row_both, holey_steps_both, 1, 1)

/* Beside the wide kernels, the baseline ones serve few processors, and do with fewer copies. */
#ifdef BC_WIDE_KERNELS
#define HAS_EVERY_COPY (BC_LANES > 2)
#else
#define HAS_EVERY_COPY 1
#endif

static bc_block_adder *usual_adder(const bc_targets *targets, unsigned terms) {
    const int one_step = is_one_step(targets);
    if (HAS_EVERY_COPY && !(terms & BC_BIT(BC_TERM_ABSOLUTE))) {
        return targets->has_holes ? (one_step ? holey_row_squares : holey_steps_both)
                                  : (one_step ? row_squares : steps_squares);
    }
    return targets->has_holes ? (one_step ? holey_row_both : holey_steps_both)
                              : (one_step ? row_both : steps_both);
}

/* The first pass is the one to count the points. */
static void add_terms(const bc_targets *targets, const bc_forecast_block *block, unsigned terms,
                      bc_totals *totals) {
    const int is_plain = !targets->skips_unforecast;
    int counts = (terms & ~BC_TERMS_WITH_PREVIOUS) != 0;
    if (is_plain && (terms & BC_USUAL_TERMS)) {
        usual_adder(targets, terms)(targets, block, totals);
        terms &= ~BC_USUAL_TERMS;
        counts = 0;
    }
    for (; terms != 0; terms &= terms - 1, counts = 0) {
        const int term = __builtin_ctz(terms);
        const outcome got = HAS_EVERY_COPY && is_plain && term == BC_TERM_SYMMETRIC
                                ? sum_symmetric(targets, block)
                                : sum_any_term(term, 1, targets, block);
        keep_term(targets, block, totals, term, got.sum);
        totals->count += counts ? got.scored : 0;
    }
}

static void add_totals(const bc_targets *targets, const bc_forecast_block *blocks, int64_t count,
                       unsigned terms, bc_totals *totals) {
    if (targets->count <= BC_MAX_PLAIN_SUM) {
        for (int64_t r = 0; r < count; r++) {
            add_terms(targets, &blocks[r], terms, &totals[r]);
        }
        return;
    }
    bc_targets some = *targets;
    for (int64_t from = 0; from < targets->count; from += BC_MAX_PLAIN_SUM) {
        some.actual = targets->actual + from;
        some.other = targets->other == NULL ? NULL : targets->other + from;
        some.count = bc_min(BC_MAX_PLAIN_SUM, targets->count - from);
        for (int64_t r = 0; r < count; r++) {
            const bc_forecast_block block = {
                blocks[r].level + from, blocks[r].slope == NULL ? NULL : blocks[r].slope + from,
                blocks[r].period};
            add_terms(&some, &block, terms, &totals[r]);
        }
    }
}

const bc_totals_kernels BC_KERNEL(basecast__totalling) = {add_totals, usual_adder};
