/* Simulated comparisons whose right answer is known, and how often each verdict may come.
 *
 * Unless a case says otherwise, a series is a random walk with 96 points before its test span, the
 * baseline is `naive`, half of the two sides' error variance is shared, and the model ties with the
 * baseline in expectation. */
#ifndef SUPPORT_RATES_H
#define SUPPORT_RATES_H

#include <stdint.h>

typedef enum rate_kind {
    RATE_WALK,
    RATE_BLOW_UPS,     /* errors are 30% smaller, but blow up 2% of the time */
    RATE_SMALL_ONES,   /* 5% better on the smallest four fifths, 10% worse on the rest */
    RATE_JUMP,         /* the model foresees one jump of 20 deviations */
    RATE_SPIKE,        /* or a spike of that size */
    RATE_SHRUNK_COPY,  /* the errors of `drift`, shrunk until they tie with those of `naive` */
    RATE_RARE_DEMAND,  /* 1 with chance 0.05; the model says 0 */
    RATE_LEVEL_MISS,   /* white noise; half of the model's error is one miss of the level */
    RATE_SPARSE_ITEMS, /* Poisson with a median rate of 0.03, which the model knows */
    RATE_WHITE_NOISE,  /* the model ties with `expanding_mean` */
    RATE_NEW_BEST,     /* the model ties with `ewma:0.3`, which is the best from the test span on */
} rate_kind;

/* The percentage of a verdict must lie from `low` to `high`. Both 0 means that it is not counted.
 */
typedef struct rate_aim {
    double low, high;
} rate_aim;

typedef struct rate_case {
    const char *name;
    rate_kind kind;
    int64_t series, origins, horizon;
    double ratio;       /* the model's RMSE over the baseline's */
    double common;      /* the share of each side's error variance that all series have in common */
    double persistence; /* the AR(1) coefficient of that shock, or of one series' errors */
    rate_aim beats, loses;
} rate_case;

extern const rate_case rate_cases[];
extern const int64_t rate_case_count;

typedef struct rate_settings {
    int64_t rounds;
    uint64_t seed;
    int is_ragged;  /* a third of a panel's series start late or end early */
    int uses_suite; /* the default baselines */
    int64_t threads;
} rate_settings;

/* In percent. `covered` is how often the skill's interval holds 1 - ratio. */
typedef struct rates {
    double beats, loses, covered;
} rates;

/* Ends the program if the library reports an error. */
rates rates_of(const rate_case *which, const rate_settings *settings);

/* The last cases have too little data for the test to keep its level, and are only measured. */
static inline int has_aim(const rate_case *which) {
    return which->beats.low > 0 || which->beats.high < 100;
}

/* The suite has baselines that truly beat `naive` where errors persist, so a model that ties with
 * `naive` is right to lose there. */
static inline int counts_losing(const rate_case *which, const rate_settings *settings) {
    return which->loses.high > 0 && !(settings->uses_suite && which->persistence > 0);
}

#endif
