/* Mergeable sums of error terms, from which every metric is read. */
#ifndef BC_METRICS_TOTALS_H
#define BC_METRICS_TOTALS_H

#include "base/cpu.h"
#include "metrics/forecast_block.h"
#include "stats/sum.h"

/* With actual a, forecast f, error e = a - f, and x and c from the targets. */
typedef enum bc_term {
    BC_TERM_ERROR,     /* e */
    BC_TERM_ABSOLUTE,  /* |e| */
    BC_TERM_PERCENT,   /* e / a */
    BC_TERM_MAGNITUDE, /* |e / a| */
    BC_TERM_SYMMETRIC, /* |e| / ((|a| + |f|) / 2) */
    BC_TERM_ZERO,      /* 1 if a is 0 */
    BC_TERM_SIZE,      /* |a| */
    BC_TERM_SHIFTED,   /* a - c */
    BC_SUM_TERMS,

    /* Summed as squares. */
    BC_TERM_SQUARE = BC_SUM_TERMS, /* e */
    BC_TERM_SHIFTED_SQUARE,        /* a - c */
    BC_TERM_RELATIVE,              /* e / x, where x is the previous value */
    BC_TERM_CHANGE,                /* (a - x) / x */
    BC_TERMS
} bc_term;

#define BC_BIT(term) (1U << (term))
#define BC_USUAL_TERMS (BC_BIT(BC_TERM_SQUARE) | BC_BIT(BC_TERM_ABSOLUTE))
#define BC_TERMS_WITH_PREVIOUS (BC_BIT(BC_TERM_RELATIVE) | BC_BIT(BC_TERM_CHANGE))

typedef struct bc_totals {
    int64_t count;
    bc_sum sums[BC_SUM_TERMS];
    bc_squares squares[BC_TERMS - BC_SUM_TERMS];
} bc_totals;

/* What forecast blocks are scored against: from origin i, step gap + s meets actual[i + s]. Plain
 * arrays are one step from `count` origins. A point with no actual is left out. */
typedef struct bc_targets {
    const double *actual;
    const double *other; /* x, laid out like the actuals */
    double constant;     /* c */
    int64_t count;       /* origins */
    int64_t gap;
    int64_t horizon;
    int has_holes;        /* if 0, no actual is NaN */
    int skips_unforecast; /* leave out a point with no forecast, instead of giving NaN */
} bc_targets;

/* Plain sums stay this short; the totals then take them with compensation. */
enum { BC_MAX_PLAIN_SUM = 2048 };

/* Adds one block's usual terms and its count, for at most BC_MAX_PLAIN_SUM origins. */
typedef void bc_block_adder(const bc_targets *targets, const bc_forecast_block *block,
                            bc_totals *totals);

typedef struct bc_totals_kernels {
    /* Adds the `terms` (BC_BIT of each) of block i to totals[i]. Only BC_TERMS_WITH_PREVIOUS, on
     * their own, leave the count as it is. */
    void (*add)(const bc_targets *targets, const bc_forecast_block *blocks, int64_t count,
                unsigned terms, bc_totals *totals);

    /* What `add` calls for BC_USUAL_TERMS, for any targets with this gap, horizon and `has_holes`.
     */
    bc_block_adder *(*usual_adder)(const bc_targets *targets, unsigned terms);
} bc_totals_kernels;
BC_DECLARE_KERNELS(bc_totals_kernels, basecast__totalling);

static inline void bc_totals_add(const basecast_host *host, const bc_targets *targets,
                                 const bc_forecast_block *blocks, int64_t count, unsigned terms,
                                 bc_totals *totals) {
    BC_KERNELS(basecast__totalling, host->instruction_set)
        ->add(targets, blocks, count, terms, totals);
}

static inline double bc_totals_sum(const bc_totals *totals, bc_term term) {
    return bc_sum_value(totals->sums[term]);
}

static inline const bc_squares *bc_totals_squares(const bc_totals *totals, bc_term term) {
    return &totals->squares[term - BC_SUM_TERMS];
}

/* Clears the count and the usual terms, a fifth of the whole. The rest must then not be read. */
static inline void bc_totals_clear_usual(bc_totals *totals) {
    totals->count = 0;
    totals->sums[BC_TERM_ABSOLUTE] = (bc_sum){0};
    totals->squares[BC_TERM_SQUARE - BC_SUM_TERMS] = (bc_squares){0};
}

/* Whether a NaN reached the absolute or the squared errors. */
static inline int bc_totals_are_spoilt(const bc_totals *totals) {
    return isunordered(totals->sums[BC_TERM_ABSOLUTE].high,
                       bc_totals_squares(totals, BC_TERM_SQUARE)->plain.high);
}

void basecast__totals_merge(bc_totals *totals, const bc_totals *other);
void basecast__totals_serialize(bc_codec *codec, bc_totals *totals);

#endif
