/* basecast: what score must a forecasting model beat on this data, and does mine beat it?
 *
 * SPDX-License-Identifier: MIT
 *
 * These conventions hold for every function, unless its comment says otherwise.
 *
 * Errors      A call that can fail returns a status and, when `error` is not NULL, fills it with
 *             a sentence that names the cause. A failed call leaves its objects as they were and
 *             sets the object it would have created to NULL. Any such call may return
 *             BASECAST_INVALID_ARGUMENT, BASECAST_OVER_LIMIT or, if it allocates,
 *             BASECAST_NO_MEMORY. A getter given NULL or a bad index returns NULL or 0.
 * Ownership   Arguments are borrowed for the call alone. An object is released by its `destroy`
 *             function, which accepts NULL. Pointers from a getter live as long as their object.
 * Threads     Calls on different objects, and calls that take a const object, may run at the
 *             same time. The library has no global state and leaves no thread behind.
 * Traps       Floating-point traps that the host has turned on are off during a call.
 * Structs     Zero a struct, then set `size` to its sizeof. Zero is every field's default. A NULL
 *             pointer to options stands for all the defaults.
 * Numbers     In data, NaN is a missing value and infinity is refused. In results, NaN is an
 *             undefined number, and basecast_reason() says why. Error is actual minus forecast.
 *             Indices count from 0; messages count from 1.
 *
 * Everything here is available since 1.0.0 unless it is marked `@since`.
 */
#ifndef BASECAST_H
#define BASECAST_H

#include <stddef.h>
#include <stdint.h>

#define BASECAST_VERSION_MAJOR 1
#define BASECAST_VERSION_MINOR 1
#define BASECAST_VERSION_PATCH 0

#ifndef BASECAST_API
#define BASECAST_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* == Statuses and errors == */

/** The outcome of a call, of one series and method, or the reason for an undefined number. */
typedef int32_t basecast_status;

/** The values of a basecast_status. */
enum {
    BASECAST_OK = 0,
    BASECAST_INVALID_ARGUMENT = 1,
    BASECAST_UNKNOWN_NAME = 2,
    BASECAST_NO_MEMORY = 3,
    BASECAST_OVER_LIMIT = 4,    /**< past a limit of docs/limits.md */
    BASECAST_CANCELLED = 5,     /**< by the progress callback or by a model */
    BASECAST_UNSUPPORTED = 6,   /**< this method or model cannot do what was asked */
    BASECAST_BAD_SNAPSHOT = 7,  /**< truncated, damaged or from a later release */
    BASECAST_EMPTY = 8,         /**< no observed value to learn from or to score */
    BASECAST_INFINITE = 9,      /**< the data holds an infinity */
    BASECAST_TOO_SHORT = 10,    /**< too little history for the plan or the method */
    BASECAST_NOT_SUITED = 11,   /**< the `standard` suite leaves this method out for this series */
    BASECAST_FAILED = 12,       /**< a model reported a failure or left out a forecast */
    BASECAST_OUT_OF_RANGE = 13, /**< the number does not fit in a double */
    BASECAST_ZERO_ACTUAL = 14,  /**< a percentage of an actual that is zero */
    BASECAST_ZERO_SCALE = 15,   /**< a ratio to a scale that is zero */
    BASECAST_TOO_FEW_POINTS = 16,   /**< for an interval, a scale or a test */
    BASECAST_SAME_LOSSES = 17,      /**< the two sides of a test have identical losses */
    BASECAST_NO_VARIANCE = 18,      /**< a test's variance is zero or negative */
    BASECAST_REPEATED_TIME = 19,    /**< two rows of one series have the same time */
    BASECAST_IRREGULAR_TIMES = 20,  /**< the times lie on no regular grid */
    BASECAST_WEIGHTS_DISAGREE = 21, /**< equal weights and total loss disagree; @since 1.1.0 */
    BASECAST_OLD_SUMMARY = 22       /**< a summary saved by 1.0.0 lacks this; @since 1.1.0 */
};

/** Owned by the caller and written only on failure. Its layout never changes. */
typedef struct basecast_error {
    basecast_status status;
    char message[252];
} basecast_error;

/** The version of the library that is running, such as "1.0.0". Static text. */
BASECAST_API const char *basecast_version(void);

/** A status as one word, such as "ok" or "too_short". Static text, never NULL. */
BASECAST_API const char *basecast_status_name(basecast_status status);

/** A status as a phrase, such as "an actual is zero". Static text, never NULL. */
BASECAST_API const char *basecast_status_text(basecast_status status);

/** Why a number from the library is NaN; BASECAST_OK if it is not. The reason travels in the
 * NaN's payload, so it survives a copy. Any other NaN gives BASECAST_EMPTY. */
BASECAST_API basecast_status basecast_reason(double value);

/* == The host == */

/** Instruction sets, from the narrowest. */
enum {
    BASECAST_ISA_BEST = 0,
    BASECAST_ISA_BASELINE = 1, /**< SSE2 on x86-64, NEON on AArch64 */
    BASECAST_ISA_AVX2 = 2,
    BASECAST_ISA_AVX512 = 3
};

/** Services that a host may supply. Objects keep a copy, so `context` must outlive them. */
typedef struct basecast_host {
    int64_t size;
    int64_t instruction_set; /**< the widest BASECAST_ISA_* that may be used */
    void *context;           /**< passed to the three functions */
    /** Both or neither. They work like malloc and free, from any thread that the call uses. */
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *memory);
    /** Runs task(argument, i) once for each i below `count`, in any order and on any threads,
     * and returns when all have finished. It replaces the library's own threads. */
    void (*execute)(void *context, int32_t count, void (*task)(void *argument, int32_t index),
                    void *argument);
} basecast_host;

/** The BASECAST_ISA_* that calls with this host (or NULL) use on this processor. */
BASECAST_API int32_t basecast_instruction_set(const basecast_host *host);

/* == Your own models == */

/** THREAD_SAFE: a function, or the states from `create`, may be used from several threads at once;
 * any other model keeps a call on one thread. GIVES_QUANTILES: `predict` writes them; otherwise a
 * model's intervals come from its past errors. */
enum { BASECAST_MODEL_THREAD_SAFE = 1, BASECAST_MODEL_GIVES_QUANTILES = 2 };

/** A challenger. Give it a name and fill exactly one of the three parts.
 *
 * A callback returns BASECAST_OK. BASECAST_CANCELLED ends the whole call; BASECAST_TOO_SHORT and
 * any other status mark this series and model alone, as too short or as failed. It may write a
 * message to `error`, which is never NULL. It must not throw or jump out. */
typedef struct basecast_model {
    int64_t size;
    int64_t flags; /**< BASECAST_MODEL_* */
    const char *name;
    void *context;

    /** Part 1: one function that writes the next `steps` points after `history`. */
    basecast_status (*forecast)(void *context, const double *history, int64_t length, int64_t steps,
                                double *points, basecast_error *error);

    /** Part 2: a vtable. Only `fit` and `predict` are required; without `create`, the state is
     * `context`. A state serves one series. */
    basecast_status (*create)(void *context, void **state, basecast_error *error);
    void (*destroy)(void *state);
    /** Forgets everything and learns from `history`. */
    basecast_status (*fit)(void *state, const double *history, int64_t length,
                           basecast_error *error);
    /** Takes the next observations. Without it, the model is fitted again at every origin. */
    basecast_status (*update)(void *state, const double *values, int64_t count,
                              basecast_error *error);
    /** Writes `steps` points and, for each probability, a row of `steps` quantiles.
     * `probability_count` is 0 unless the model has BASECAST_MODEL_GIVES_QUANTILES. */
    basecast_status (*predict)(void *state, int64_t steps, double *points,
                               const double *probabilities, int64_t probability_count,
                               double *quantiles, basecast_error *error);
    /** Sets `*length` to the size of the state's bytes, and writes them if they fit. */
    basecast_status (*save)(void *state, void *bytes, int64_t capacity, int64_t *length,
                            basecast_error *error);
    /** Restores those bytes into a state fresh from `create`. */
    basecast_status (*load)(void *state, const void *bytes, int64_t length, basecast_error *error);

    /** Part 3: forecasts computed elsewhere, as [series][origin][step] by basecast_plan_origins().
     * A series that has no plan takes no room. */
    const double *forecasts;
    /** For a panel, optionally: where each series' forecasts start, and where the last ends. */
    const int64_t *forecast_offsets;
    int64_t forecast_count;
    /** Optionally their quantiles, as [probability][forecast_count]; a 95% interval is the two
     * probabilities 0.025 and 0.975. Others that a run asks for are undefined. @since 1.1.0 */
    const double *quantiles;
    const double *probabilities;
    int64_t probability_count;
} basecast_model;

/* == Options == */

/** What a result keeps besides its scores. */
enum {
    BASECAST_KEEP_FORECASTS = 1,       /**< basecast_result_forecasts(), _bound() and _quantile() */
    BASECAST_KEEP_ERRORS = 2,          /**< basecast_result_errors() */
    BASECAST_KEEP_STEP_SCORES = 4,     /**< basecast_result_step_scores() */
    BASECAST_KEEP_PICKS = 8,           /**< basecast_result_picks(); compare always keeps them */
    BASECAST_KEEP_CONFIDENCE_SET = 16, /**< basecast_result_confidence_set(); compare only */
    BASECAST_KEEP_STEP_VERDICTS = 32   /**< BASECAST_BY_STEP; compare only; @since 1.1.0 */
};

/** Where intervals come from. */
enum {
    BASECAST_INTERVALS_DEFAULT = 0,  /**< by formula where the method has one, else as below */
    BASECAST_INTERVALS_EMPIRICAL = 1 /**< from the method's own past errors at each step */
};

/** The loss that a comparison judges by. */
enum {
    BASECAST_LOSS_SQUARED = 0, /**< or PINBALL, if a comparison's first metric scores quantiles */
    BASECAST_LOSS_ABSOLUTE = 1,
    /** Of the quantiles of the first metric that has some, or else those of "pinball". For a
     * comparison only. @since 1.1.0 */
    BASECAST_LOSS_PINBALL = 2
};

/** How much each series of a panel counts in its ranking and its verdict. @since 1.1.0 */
enum {
    BASECAST_WEIGHTS_DEFAULT = 0, /**< EQUAL, and a verdict needs the total loss to agree */
    BASECAST_WEIGHTS_EQUAL = 1,   /**< errors are divided by the series' seasonal naive error */
    BASECAST_WEIGHTS_VOLUME = 2   /**< errors stay in the data's units */
};

/** Settings for evaluate, forecast, compare and forecasters. Each reads those that apply to it. */
typedef struct basecast_options {
    int64_t size;

    /** Names, sweeps and suites, separated by commas: "drift,rolling_mean:1..24". The default is
     * "standard", or "auto" for a forecast; "" is none. A repeated name counts once. */
    const char *methods;
    /** Separated by commas: "rmse,mase,coverage:80,pinball:0.9". The first ranks the methods. The
     * default is "rmse", or "mae" or "pinball" for a comparison by that loss. */
    const char *metrics;

    int64_t period;  /**< points in a season; default 1 */
    int64_t test;    /**< points held back; default a fifth, rounded up to whole periods */
    int64_t horizon; /**< steps forecast from each origin; default 1 */
    int64_t step;    /**< distance between origins; default 1 */
    int64_t gap;     /**< steps skipped after each origin */
    int64_t window;  /**< train on this many latest points; default all */
    int64_t refit;   /**< estimate parameters at every this many origins; default by the history */

    const double *levels;    /**< of central intervals, in percent, from 1 to below 100 */
    const double *quantiles; /**< probabilities, between 0 and 1 */
    int64_t level_count;
    int64_t quantile_count;
    int64_t intervals; /**< BASECAST_INTERVALS_* */

    const basecast_model *const *models; /**< challengers; results list them after the methods */
    const int64_t *tests;                /**< for a panel, optionally: each series' `test`, or 0 */
    int64_t model_count;

    int64_t loss;        /**< BASECAST_LOSS_*, for a comparison */
    double significance; /**< the level of a verdict; default 0.05 */
    uint64_t seed;       /**< of resampling */

    int64_t keep;    /**< BASECAST_KEEP_* */
    int64_t threads; /**< default 1; results have the same bits for any number */
    /** Called now and then with the share that is done, from 0 to 1, on the calling thread (with
     * an executor, from one of its tasks at a time). Return non-zero to cancel. */
    int32_t (*progress)(void *context, double done);
    void *progress_context;

    const basecast_host *host;
    /** For a forecaster, optionally: basecast_forecaster_size() bytes to live in, aligned like
     * malloc's. The caller frees them after basecast_forecaster_destroy(). */
    void *memory;
    int64_t memory_size;

    /* The rest is for summaries and comparisons. Each array is optional, with an item for each
     * series. @since 1.1.0 */
    int64_t weighting;     /**< BASECAST_WEIGHTS_*; with `weights`, the default is VOLUME */
    const double *weights; /**< multiply each series' errors, as a price does; 0 or more */
    /** The time of each series' first point, counted in points on a grid that all share. Without
     * it, the series are taken to end at the same time. */
    const int64_t *starts;
    const int32_t *segments; /**< from 0 to 999, for basecast_summary_breakdown() */
    /** Any numbers that tell the series apart, across runs too, for basecast_summary_extremes(). */
    const int64_t *series_numbers;

    /** The origins of a backtest, in place of `test` and `step`. Series i has those from
     * origins[origin_offsets[i]] up to origins[origin_offsets[i + 1]], rising, each from 1 to its
     * length. A forecast past the series' end is not scored. Where forecasts computed elsewhere are
     * NaN, those of seasonal_naive, or else naive, stand in and are counted. @since 1.1.0 */
    const int64_t *origins;
    const int64_t *origin_offsets;
    const uint8_t *is_scored; /**< optional, [origin][step]: 0 leaves a forecast out for everyone */

    /** Optionally, for each series: what equal weights divide its errors by, or 0 for its seasonal
     * naive error. @since 1.1.0 */
    const double *scales;
} basecast_options;

/** The index-th method or suite as it is typed, such as "rolling_mean:W"; NULL past the last.
 * `*summary`, unless `summary` is NULL, gets one line about it. Both are static text. */
BASECAST_API const char *basecast_catalog(int64_t index, const char **summary);

/* == The plan of origins == */

/** An origin is the count of points seen. Origin i is `first_origin + i * step`, and its forecast
 * for step h (from 0) is scored against values[origin + gap + h]. */
typedef struct basecast_plan {
    int64_t size;
    int64_t test;
    int64_t first_origin;
    int64_t origin_count;
    int64_t step;
    int64_t gap;
    int64_t horizon;
    /** Parameters are estimated at origins 0, refit, 2 * refit, ... By default holt_winters, stl,
     * linear and auto have their own spacing. */
    int64_t refit;
    int64_t fit_count; /**< how many times that is */
} basecast_plan;

/** The plan for a series of `length` points. BASECAST_TOO_SHORT if there is none. */
BASECAST_API basecast_status basecast_plan_origins(int64_t length, const basecast_options *options,
                                                   basecast_plan *plan, basecast_error *error);

/* == Evaluate, forecast, compare ==
 *
 * Each has a form for one series and a form for a panel. In a panel, series i is
 * values[offsets[i]] up to values[offsets[i + 1]], as in an Arrow large list. A series that is
 * empty, too short for the plan or holds an infinity fails the call when it is alone
 * (BASECAST_EMPTY, BASECAST_TOO_SHORT, BASECAST_INFINITE), and gets that status in a panel.
 * Other errors: BASECAST_UNKNOWN_NAME, BASECAST_CANCELLED. The caller destroys `*result`. */

/** The answer of evaluate, forecast or compare. */
typedef struct basecast_result basecast_result;

/** Walks every method and model forward over the test span, and scores them on the same points. */
BASECAST_API basecast_status basecast_evaluate(const double *values, int64_t length,
                                               const basecast_options *options,
                                               basecast_result **result, basecast_error *error);

/** basecast_evaluate() for each series of a panel. */
BASECAST_API basecast_status basecast_evaluate_panel(const double *values, const int64_t *offsets,
                                                     int64_t series_count,
                                                     const basecast_options *options,
                                                     basecast_result **result,
                                                     basecast_error *error);

/** Forecasts `horizon` steps past the end. The result has one origin a series, and no scores. */
BASECAST_API basecast_status basecast_forecast(const double *values, int64_t length,
                                               const basecast_options *options,
                                               basecast_result **result, basecast_error *error);

/** basecast_forecast() for each series of a panel. */
BASECAST_API basecast_status basecast_forecast_panel(const double *values, const int64_t *offsets,
                                                     int64_t series_count,
                                                     const basecast_options *options,
                                                     basecast_result **result,
                                                     basecast_error *error);

/** Evaluates, then gives each of `options->models` a verdict against `options->methods`. The
 * default `test` grows until a verdict has enough origins, unless a model was computed elsewhere.
 */
BASECAST_API basecast_status basecast_compare(const double *values, int64_t length,
                                              const basecast_options *options,
                                              basecast_result **result, basecast_error *error);

/** basecast_compare() for each series of a panel. */
BASECAST_API basecast_status basecast_compare_panel(const double *values, const int64_t *offsets,
                                                    int64_t series_count,
                                                    const basecast_options *options,
                                                    basecast_result **result,
                                                    basecast_error *error);

/* == Results ==
 *
 * A result never changes. "Method" here covers the models too, which come last. A column that
 * was not asked for is NULL. */

/** Releases a result. */
BASECAST_API void basecast_result_destroy(basecast_result *result);

/** How many series it has. */
BASECAST_API int64_t basecast_result_series_count(const basecast_result *result);

/** How many methods it has, the models included. */
BASECAST_API int64_t basecast_result_method_count(const basecast_result *result);

/** How many metrics it has; 0 for a forecast. */
BASECAST_API int64_t basecast_result_metric_count(const basecast_result *result);

/** A method's name, after sweeps and suites are expanded. */
BASECAST_API const char *basecast_result_method_name(const basecast_result *result, int64_t method);

/** A metric's name. With several levels, "coverage" becomes "coverage:80" and so on. */
BASECAST_API const char *basecast_result_metric_name(const basecast_result *result, int64_t metric);

/** [series][method]: a basecast_status in each byte. */
BASECAST_API const uint8_t *basecast_result_statuses(const basecast_result *result);

/** Returns the status of one series and method and, unless it is BASECAST_OK, fills `error` with
 * the details: where the infinity is, how much history is needed, what a model reported. */
BASECAST_API basecast_status basecast_result_explain(const basecast_result *result, int64_t series,
                                                     int64_t method, basecast_error *error);

/** [series]: how many forecasts of each method were scored. */
BASECAST_API const int64_t *basecast_result_counts(const basecast_result *result);

/** [series][method]: one metric, pooled over origins and steps. */
BASECAST_API const double *basecast_result_scores(const basecast_result *result, int64_t metric);

/** [series][method][step] */
BASECAST_API const double *basecast_result_step_scores(const basecast_result *result,
                                                       int64_t metric);

/** Writes the indices of the best `count` methods to `order`, by the first metric; `count` is at
 * most the number of methods. Ties keep the listed order, and undefined scores come last. The
 * best was chosen with hindsight. */
BASECAST_API basecast_status basecast_result_rank(const basecast_result *result, int64_t series,
                                                  int32_t *order, int64_t count,
                                                  basecast_error *error);

/** [series]: the honest pick, the built-in method that did best before the test span; or -1. */
BASECAST_API const int32_t *basecast_result_picks(const basecast_result *result);

/** The plan that one series followed. Fails with the series' status if it had none. */
BASECAST_API basecast_status basecast_result_plan(const basecast_result *result, int64_t series,
                                                  basecast_plan *plan, basecast_error *error);

/** [series + 1]: series i owns rows offsets[i] up to offsets[i + 1] of the next four columns, one
 * row an origin. In a forecast every series has one row. */
BASECAST_API const int64_t *basecast_result_origin_offsets(const basecast_result *result);

/** [row]: the origins of a run that was given them as a list. Its plans then have the mean distance
 * as their `step`. @since 1.1.0 */
BASECAST_API const int64_t *basecast_result_origins(const basecast_result *result);

/** [series][model]: how many scored forecasts of a backtest were blank, so that a baseline's stood
 * in. @since 1.1.0 */
BASECAST_API const int64_t *basecast_result_blanks(const basecast_result *result);

/** [row][step], for one method. */
BASECAST_API const double *basecast_result_forecasts(const basecast_result *result, int64_t method);

/** [row][step]: actual minus forecast, for one method. */
BASECAST_API const double *basecast_result_errors(const basecast_result *result, int64_t method);

/** [row][step]: the lower (`upper` 0) or upper (1) bound for options->levels[level]. */
BASECAST_API const double *basecast_result_bound(const basecast_result *result, int64_t method,
                                                 int64_t level, int32_t upper);

/** [row][step]: the quantile for options->quantiles[quantile]. */
BASECAST_API const double *basecast_result_quantile(const basecast_result *result, int64_t method,
                                                    int64_t quantile);

/** For each series of a forecast: 1 if `auto` doubted its last observed value as too high, -1 if as
 * too low, and otherwise 0. A doubted value counts only as far as it was plausible, until the next
 * two confirm it. NULL unless the result is a forecast whose methods include `auto`.
 * @since 1.1.0 */
BASECAST_API const int8_t *basecast_result_doubts(const basecast_result *result);

/* == The period == */

/** Which values the period search may look at. @since 1.1.0 */
enum {
    BASECAST_SEARCH_BEFORE_TEST = 0, /**< those before the test span: for evaluate and compare */
    BASECAST_SEARCH_ALL = 1          /**< the whole series: for a forecast */
};

/** Sets `*period` to the length of the series' main cycle, or to 1 if it shows none. `span` is a
 * BASECAST_SEARCH_*. Of the options it reads `host` and those that shape the plan,
 * but not `period`. The search stops early enough that the plan with the period it finds tests
 * none of the values that it saw. An infinity is BASECAST_INFINITE.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_find_period(const double *values, int64_t length,
                                                  int32_t span, const basecast_options *options,
                                                  int64_t *period, basecast_error *error);

/** The same for a panel: the period that most of its series with a cycle have, provided that a
 * sixth of all the series that are long enough to show it do. Series that are empty or hold an
 * infinity are passed over. A large panel is sampled at even distances.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_find_period_panel(const double *values,
                                                        const int64_t *offsets,
                                                        int64_t series_count, int32_t span,
                                                        const basecast_options *options,
                                                        int64_t *period, basecast_error *error);

/* == Verdicts == */

/** The outcome of a comparison. */
enum {
    BASECAST_VERDICT_INCONCLUSIVE = 0,
    BASECAST_VERDICT_BEATS = 1, /**< significantly better than every baseline */
    BASECAST_VERDICT_LOSES = 2, /**< significantly worse than some baseline */
    BASECAST_VERDICT_FAILED = 3 /**< the model or the series gave nothing to judge */
};

/** The tests behind a verdict. Without OVER_TIME it speaks for this test span alone, and without
 * ACROSS_SERIES for these series alone. @since 1.1.0 */
enum { BASECAST_TESTED_OVER_TIME = 1, BASECAST_TESTED_ACROSS_SERIES = 2 };

/** Whether a model beats the baselines, and the evidence. */
typedef struct basecast_verdict {
    int64_t size;
    int32_t outcome;        /**< BASECAST_VERDICT_* */
    basecast_status reason; /**< why it cannot decide or the skill is undefined, or BASECAST_OK */
    int64_t baseline;       /**< the toughest baseline, as a method's index; or -1 */
    int64_t count;          /**< points compared; for a panel, series */
    int64_t left_out;       /**< for a panel, series on which the comparison is undefined */
    double skill;           /**< 1 - score / baseline_score */
    /** A two-sided confidence interval for the skill, at 1 - significance. The tests are one-sided,
     * so a narrow decision can have one that includes 0. */
    double skill_low;
    double skill_high;
    double p_value;       /**< for "beats": the largest over the baselines, after Holm's method */
    double p_value_loses; /**< for "loses", corrected for the baselines and the models */

    /* The rest is @since 1.1.0. */
    double score;          /**< the model's RMSE, MAE or pinball loss; for a panel, weighted */
    double baseline_score; /**< the same for the toughest baseline */
    /** the baseline with the least total loss in the data's units; or -1 */
    int64_t total_baseline;
    double total_skill; /**< the skill against it, in those units */
    int64_t loses_to;   /**< for "loses", the baseline that it is most surely worse than; or -1 */
    int64_t tests;      /**< BASECAST_TESTED_* */
    int64_t forecast_count; /**< forecasts compared */
    int64_t filled_count;   /**< those that the model left out, for which the reference stood in */
    int64_t first; /**< the lead times that it covers, from 1; see basecast_summary_breakdown() */
    int64_t last;
} basecast_verdict;

/** "inconclusive", "beats", "loses" or "failed". Static text, never NULL. */
BASECAST_API const char *basecast_verdict_name(int32_t outcome);

/** Fills [series][model] verdicts of a comparison; `count` is the array's length. Set `size` in
 * the first element: it is taken as the stride. */
BASECAST_API basecast_status basecast_result_verdicts(const basecast_result *result,
                                                      basecast_verdict *verdicts, int64_t count,
                                                      basecast_error *error);

/** [series][method]: Model Confidence Set p-values. The data cannot tell the methods whose value
 * is above the significance level from the best. */
BASECAST_API const double *basecast_result_confidence_set(const basecast_result *result);

/* == Summaries of panels ==
 *
 * A summary's size does not depend on the number of series. Summaries of separate runs with the
 * same options merge, in any order, into the bits that one run would give.
 *
 * Where a baseline has no score on a series, as when it lacks history, the score of `naive` stands
 * in, so that all are compared on the same series. One with no score anywhere stays undefined. */

/** Figures over the series of a run. */
typedef struct basecast_summary basecast_summary;

/** How one method did over the series of a summary. */
typedef struct basecast_standing {
    int64_t size;
    int64_t count;    /**< series on which the method and the reference could be compared */
    int64_t left_out; /**< the other series */
    double skill;     /**< 1 - its `score` / the reference's */
    double skill_low; /**< a confidence interval for it, at 1 - significance */
    double skill_high;
    double win_rate; /**< the share of series on which it beat the reference; a tie is half */
    double owa;      /**< needs the method naive2 and the metrics smape and mase */

    /* The rest is @since 1.1.0. */
    int64_t fallbacks; /**< series on which another baseline's score stood in */
    /** What ranks it: a comparison's loss or an evaluation's first metric, over the series by their
     * weights. Less is better, as r2, coverage and signed errors count by how far off they are. */
    double score;
    int64_t same_as;       /**< for a baseline, the first earlier one with the same scores; or -1 */
    int64_t own_intervals; /**< 1 if it has quantiles of its own, 0 if they come from past errors */
} basecast_standing;

/** Summarises an evaluation or a comparison. `reference` names one of its methods; NULL takes the
 * first there is of seasonal_naive, naive and the first method. The caller destroys `*summary`. */
BASECAST_API basecast_status basecast_summary_create(const basecast_result *result,
                                                     const char *reference,
                                                     basecast_summary **summary,
                                                     basecast_error *error);

/** Releases a summary. */
BASECAST_API void basecast_summary_destroy(basecast_summary *summary);

/** Adds the series of `other`. Names that were read from `summary` before are no longer valid. */
BASECAST_API basecast_status basecast_summary_merge(basecast_summary *summary,
                                                    const basecast_summary *other,
                                                    basecast_error *error);

/** How many series it covers, scored or not. */
BASECAST_API int64_t basecast_summary_series_count(const basecast_summary *summary);

/** A method's name; NULL past the last. */
BASECAST_API const char *basecast_summary_method_name(const basecast_summary *summary,
                                                      int64_t method);

/** A metric's name; NULL past the last. */
BASECAST_API const char *basecast_summary_metric_name(const basecast_summary *summary,
                                                      int64_t metric);

/** The index of the reference method. */
BASECAST_API int64_t basecast_summary_reference(const basecast_summary *summary);

/** Writes one metric's mean over series, and the count of series where it is defined (unless
 * `counts` is NULL), for every method. */
BASECAST_API basecast_status basecast_summary_means(const basecast_summary *summary, int64_t metric,
                                                    double *means, int64_t *counts,
                                                    basecast_error *error);

/** Writes the indices of the best `count` methods to `order`, by the `score` of their standings.
 * Methods that were scored on fewer series than others come after them. */
BASECAST_API basecast_status basecast_summary_rank(const basecast_summary *summary, int32_t *order,
                                                   int64_t count, basecast_error *error);

/** How one method stands against the reference. */
BASECAST_API basecast_status basecast_summary_standing(const basecast_summary *summary,
                                                       int64_t method, basecast_standing *standing,
                                                       basecast_error *error);

/** How many models were compared: they are the last methods. 0 for an evaluation. */
BASECAST_API int64_t basecast_summary_model_count(const basecast_summary *summary);

/** One verdict over all the series of a comparison, for options->models[model]. */
BASECAST_API basecast_status basecast_summary_verdict(const basecast_summary *summary,
                                                      int64_t model, basecast_verdict *verdict,
                                                      basecast_error *error);

/** What a summary covers, and which methods lead it. @since 1.1.0 */
typedef struct basecast_overview {
    int64_t size;
    int64_t best;           /**< the best baseline, chosen with hindsight; or -1 */
    int64_t pick;           /**< the one baseline that did best before the test span; or -1 */
    int64_t scored_count;   /**< series that were scored */
    int64_t unscaled_count; /**< those of them that never change, which `equal` weights leave out */
    int64_t forecast_count; /**< forecasts of each method that were scored */
    int64_t origin_count;   /**< in a comparison, the most that any series has */
    int64_t first_time;     /**< and the earliest and latest of them, as in BASECAST_BY_TIME */
    int64_t last_time;
    double volume_share;  /**< in a comparison, the scored series' share of all absolute values */
    int64_t weighting;    /**< BASECAST_WEIGHTS_* */
    int64_t version;      /**< of the stored format: 1 if any part of it was saved by 1.0.0 */
    char score_name[160]; /**< what a standing's `score` is, such as "scaled rmse" */
} basecast_overview;

/** Fills in what a summary covers. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_describe(const basecast_summary *summary,
                                                       basecast_overview *overview,
                                                       basecast_error *error);

/** Like basecast_summary_rank(), without the baselines that have no score or repeat an earlier
 * one. Writes at most `capacity` indices, and sets `*count` to how many there are. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_leaders(const basecast_summary *summary,
                                                      int32_t *order, int64_t capacity,
                                                      int64_t *count, basecast_error *error);

/** Writes one metric for every method, over all the points of all the series together, as planners
 * compute WAPE. mdae, r2 and theil_u cannot be pooled, and are undefined. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_pooled(const basecast_summary *summary,
                                                     int64_t metric, double *scores,
                                                     int64_t capacity, basecast_error *error);

/** Room for any of the three texts below, which are UTF-8 and end in a zero byte. @since 1.1.0 */
enum { BASECAST_TEXT_CAPACITY = 2048 };

/** The score to beat, the baseline that set it, and the honest pick, in words. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_headline(const basecast_summary *summary, char *text,
                                                       int64_t capacity, basecast_error *error);

/** One model's verdict in words: the outcome, its cause, and what it covers. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_sentence(const basecast_summary *summary,
                                                       int64_t model, char *text, int64_t capacity,
                                                       basecast_error *error);

/** The index-th warning about the data or a model; "" past the last. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_warning(const basecast_summary *summary,
                                                      int64_t index, char *text, int64_t capacity,
                                                      basecast_error *error);

/** How a comparison is broken down, and what `first` and `last` of each row's verdict then are.
 * @since 1.1.0 */
enum {
    /** Lead times, from 1; a horizon above 64 has several in a row. A horizon above 1 needs
     * BASECAST_KEEP_STEP_VERDICTS. */
    BASECAST_BY_STEP = 0,
    /** the segment's number, which is the row's; needs options->segments */
    BASECAST_BY_SEGMENT = 1,
    /** The times of the first points that the origins had not seen: on the grid of
     * options->starts, or else negative, from the series' ends. These rows have no test, and are
     * all against the toughest baseline of the whole. */
    BASECAST_BY_TIME = 2
};

/** The rows of a breakdown; 0 if the comparison did not keep it. @since 1.1.0 */
BASECAST_API int64_t basecast_summary_row_count(const basecast_summary *summary, int32_t by);

/** One model's verdict on one row. Its p-values and interval allow for the number of rows.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_breakdown(const basecast_summary *summary, int32_t by,
                                                        int64_t row, int64_t model,
                                                        basecast_verdict *verdict,
                                                        basecast_error *error);

/** The most extremes on a side, and the bins of a spread. @since 1.1.0 */
enum { BASECAST_EXTREME_COUNT = 10, BASECAST_SPREAD_BINS = 20 };

/** The series on which a model gains most (`side` 1) or loses most (-1) against the toughest
 * baseline: by total loss, or by scaled loss with `equal` weights. Writes up to `capacity` of their
 * options->series_numbers and skills, and sets `*count` to how many it wrote. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_extremes(const basecast_summary *summary,
                                                       int64_t model, int32_t side,
                                                       int64_t *numbers, double *skills,
                                                       int64_t capacity, int64_t *count,
                                                       basecast_error *error);

/** Counts the series by a method's skill on each: against the toughest baseline for a compared
 * model, else against the reference. Bin i of BASECAST_SPREAD_BINS starts at a skill of
 * -1 + i / 10, and the first also takes all below. @since 1.1.0 */
BASECAST_API basecast_status basecast_summary_spread(const basecast_summary *summary,
                                                     int64_t method, int64_t *counts,
                                                     int64_t capacity, basecast_error *error);

/** Writes a summary as bytes, as basecast_forecaster_save() does a forecaster. */
BASECAST_API basecast_status basecast_summary_save(const basecast_summary *summary, void *bytes,
                                                   int64_t capacity, int64_t *length,
                                                   basecast_error *error);

/** Restores a saved summary. The caller destroys `*summary`. */
BASECAST_API basecast_status basecast_summary_load(const void *bytes, int64_t length,
                                                   const basecast_host *host,
                                                   basecast_summary **summary,
                                                   basecast_error *error);

/* == Forecasters ==
 *
 * One method following one series; use it from one thread at a time. After creation, only `fit`
 * of a method with parameters to estimate, and a method that keeps the whole history
 * (expanding_median, or a model without `update`, when there is no `window`), allocate.
 *
 * It reads these options: `period`, `window`, `host` and `memory`; `horizon`, which `auto` aims
 * at; `metrics`, which turns running scores on; `levels`, `quantiles` or `intervals`, any of
 * which lets a method without a formula learn intervals up to `horizon` steps ahead; and
 * `models`, whose names it accepts. A model's struct is copied. */

/** One method following one series. */
typedef struct basecast_forecaster basecast_forecaster;

/** `method` is one name, not a sweep or a suite. A model may not take a built-in name.
 * The caller destroys `*forecaster`. */
BASECAST_API basecast_status basecast_forecaster_create(const char *method,
                                                        const basecast_options *options,
                                                        basecast_forecaster **forecaster,
                                                        basecast_error *error);

/** Releases a forecaster. */
BASECAST_API void basecast_forecaster_destroy(basecast_forecaster *forecaster);

/** How large `options->memory` must be for this method and these options. */
BASECAST_API basecast_status basecast_forecaster_size(const char *method,
                                                      const basecast_options *options,
                                                      int64_t *bytes, basecast_error *error);

/** An independent copy, in memory from the same allocator. A model needs `save` and `load`. */
BASECAST_API basecast_status basecast_forecaster_clone(const basecast_forecaster *forecaster,
                                                       basecast_forecaster **clone,
                                                       basecast_error *error);

/** Forgets everything, running scores too, and learns from `history`. */
BASECAST_API basecast_status basecast_forecaster_fit(basecast_forecaster *forecaster,
                                                     const double *history, int64_t length,
                                                     basecast_error *error);

/** Takes the next observations. A method with parameters to estimate must be fitted first. If one
 * value is infinite (BASECAST_INFINITE), or a model fails on one, none is taken. To undo part of a
 * block, a model with `update` needs `create`, `save` and `load`; else it must be fitted again. */
BASECAST_API basecast_status basecast_forecaster_update(basecast_forecaster *forecaster,
                                                        const double *values, int64_t count,
                                                        basecast_error *error);

/** Takes one observation and writes the next forecast, which is NaN while there is too little
 * history or if a model fails to give it. The fastest way to run a stream. */
BASECAST_API basecast_status basecast_forecaster_step(basecast_forecaster *forecaster, double value,
                                                      double *forecast, basecast_error *error);

/** Writes the next `steps` points. BASECAST_TOO_SHORT while there is too little history. */
BASECAST_API basecast_status basecast_forecaster_predict(basecast_forecaster *forecaster,
                                                         int64_t steps, double *points,
                                                         basecast_error *error);

/** Writes [probability][step] quantiles; a 95% interval is 0.025 and 0.975. BASECAST_UNSUPPORTED
 * if the method has no formula and was not created to learn intervals that far ahead. */
BASECAST_API basecast_status basecast_forecaster_quantiles(
    basecast_forecaster *forecaster, int64_t steps, const double *probabilities,
    int64_t probability_count, double *quantiles, basecast_error *error);

/** A running score of its one-step forecasts since the last fit, and how many were scored (unless
 * `count` is NULL). Any point metric but mdae, or coverage at a level that it was created with.
 * Scales come from the history that was fitted. For a forecast that a model missed, see
 * basecast_forecaster_missed(). */
BASECAST_API basecast_status basecast_forecaster_score(const basecast_forecaster *forecaster,
                                                       const char *metric, double *score,
                                                       int64_t *count, basecast_error *error);

/** Calls `visit` with each thing that `fit` estimated, such as "alpha"; for `auto`, with the name
 * and the weight of each method that it averages. `name` lasts for that one call. */
BASECAST_API basecast_status basecast_forecaster_describe(const basecast_forecaster *forecaster,
                                                          void (*visit)(void *context,
                                                                        const char *name,
                                                                        double value),
                                                          void *context, basecast_error *error);

/** Sets `*length` to the size of a snapshot, and writes it to `bytes` unless that is NULL.
 * A `capacity` that is too small is an error. docs/snapshots.md gives the format. */
BASECAST_API basecast_status basecast_forecaster_save(const basecast_forecaster *forecaster,
                                                      void *bytes, int64_t capacity,
                                                      int64_t *length, basecast_error *error);

/** Restores a snapshot, which continues bit for bit; BASECAST_BAD_SNAPSHOT if it is damaged. It
 * reads only `host`, `memory` and `models` from the options. The caller destroys `*forecaster`. */
BASECAST_API basecast_status basecast_forecaster_load(const void *bytes, int64_t length,
                                                      const basecast_options *options,
                                                      basecast_forecaster **forecaster,
                                                      basecast_error *error);

/** Like basecast_forecaster_fit(), but keeps the running scores and the count of points seen.
 * `history` ends with the latest value that the forecaster took. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_refit(basecast_forecaster *forecaster,
                                                       const double *history, int64_t length,
                                                       basecast_error *error);

/** Passes `count` points that have no value, as an update with so many NaNs would. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_skip(basecast_forecaster *forecaster,
                                                      int64_t count, basecast_error *error);

/** The name that it was created with. @since 1.1.0 */
BASECAST_API const char *basecast_forecaster_method(const basecast_forecaster *forecaster);

/** The `period` that it was created with. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_period(const basecast_forecaster *forecaster);

/** The points of the last `fit` and all since, missing ones included. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_seen(const basecast_forecaster *forecaster);

/** 0 while it has parameters to estimate and has not been fitted. @since 1.1.0 */
BASECAST_API int32_t basecast_forecaster_is_fitted(const basecast_forecaster *forecaster);

/** How many observed values a model failed to forecast since the last `fit`, if it keeps scores.
 * Those were scored with the forecast of seasonal_naive, or else of naive. @since 1.1.0 */
BASECAST_API int64_t basecast_forecaster_missed(const basecast_forecaster *forecaster);

/** How large `options->memory` must be to load this snapshot. @since 1.1.0 */
BASECAST_API basecast_status basecast_forecaster_load_size(const void *bytes, int64_t length,
                                                           const basecast_options *options,
                                                           int64_t *size, basecast_error *error);

/* == Monitors ==
 *
 * A monitor follows one series and a live model's forecasts of it, runs baselines beside the model,
 * and has a verdict that may be read after every point. Use it from one thread at a time. Its
 * memory is bounded, and it allocates only to refit a baseline.
 *
 * It reads these options: `methods`, the baselines, by default naive, seasonal_naive and auto;
 * `horizon` and `gap`, whose sum is the lead at which the model forecasts, by default 1; `period`;
 * `window`; `refit`, the most observed values between two fits; `loss`, squared or absolute;
 * `significance`; and `host`. */

/** A live model and its baselines on one series. @since 1.1.0 */
typedef struct basecast_monitor basecast_monitor;

/** The baselines first learn from `history`, which may be empty. Scoring starts when all of them
 * can forecast. The caller destroys `*monitor`. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_create(const double *history, int64_t length,
                                                     const basecast_options *options,
                                                     basecast_monitor **monitor,
                                                     basecast_error *error);
/** Releases a monitor. @since 1.1.0 */
BASECAST_API void basecast_monitor_destroy(basecast_monitor *monitor);

/** Takes the next actual, with the forecast that the model made for it `lead` points earlier.
 * Either may be NaN. For a missed forecast that of seasonal_naive, or else of naive, stands in, and
 * more than 5% of those rule out BASECAST_VERDICT_BEATS. It fails only for an infinity: a refit
 * that finds no memory keeps the old parameters, and is tried again. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_observe(basecast_monitor *monitor, double actual,
                                                      double forecast, basecast_error *error);

/** Observes `count` pairs. If one holds an infinity, none is taken. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_update(basecast_monitor *monitor,
                                                     const double *actuals, const double *forecasts,
                                                     int64_t count, basecast_error *error);

/** Passes `count` points that have no actual. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_skip(basecast_monitor *monitor, int64_t count,
                                                   basecast_error *error);

/** The verdict on all the points that were scored. Its p-values and its interval allow for being
 * read again and again. A model that has lately begun to lose is inconclusive. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_verdict(const basecast_monitor *monitor,
                                                      basecast_verdict *verdict,
                                                      basecast_error *error);

/** The verdict in words. BASECAST_TEXT_CAPACITY bytes are always enough. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_sentence(const basecast_monitor *monitor, char *text,
                                                       int64_t capacity, basecast_error *error);

/** Where a monitor stands. @since 1.1.0 */
typedef struct basecast_monitor_info {
    int64_t size;
    int64_t baseline_count; /**< as a method's index, this is the model */
    int64_t period;
    int64_t lead;
    int64_t seen;            /**< points, with the history and those that had no actual */
    int64_t next_test;       /**< the verdict is next tested when this many have been scored */
    int64_t has_won;         /**< some test has given BASECAST_VERDICT_BEATS */
    int64_t lately_loses_to; /**< after a win, the baseline that it has begun to lose to; or -1 */
    int64_t recent_count;    /**< the latest scored points, which "lately" covers */
    double recent_skill;     /**< on those, against the baseline that did best there */
    int64_t failed_refits;   /**< for lack of memory */
    int64_t bytes;           /**< of memory, without any for cycles that `auto` found */
} basecast_monitor_info;

/** Fills in where a monitor stands. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_describe(const basecast_monitor *monitor,
                                                       basecast_monitor_info *info,
                                                       basecast_error *error);

/** The name of a baseline, then "model", then NULL. @since 1.1.0 */
BASECAST_API const char *basecast_monitor_method_name(const basecast_monitor *monitor,
                                                      int64_t method);

/** A running score of a baseline or of the model, all on the same points. Any point metric but
 * mdae; scales come from the history that the monitor was created with. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_score(const basecast_monitor *monitor, int64_t method,
                                                    const char *metric, double *score,
                                                    basecast_error *error);

/** Works like basecast_forecaster_save(). @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_save(const basecast_monitor *monitor, void *bytes,
                                                   int64_t capacity, int64_t *length,
                                                   basecast_error *error);

/** Restores a snapshot, which continues bit for bit; BASECAST_BAD_SNAPSHOT if it is damaged. The
 * caller destroys `*monitor`. @since 1.1.0 */
BASECAST_API basecast_status basecast_monitor_load(const void *bytes, int64_t length,
                                                   const basecast_host *host,
                                                   basecast_monitor **monitor,
                                                   basecast_error *error);

/* == Metrics and tests on arrays == */

/** What some metrics need besides actuals and forecasts. */
typedef struct basecast_score_options {
    int64_t size;
    const double *history;       /**< mase, rmsse, msis: the training data */
    const double *upper;         /**< coverage, winkler, msis: `forecast` is the lower bound */
    const double *probabilities; /**< pinball, crps: `forecast` is [probability][count] */
    const basecast_host *host;
    int64_t history_length;
    int64_t period; /**< the lag of the scale; default 1 */
    int64_t probability_count;
} basecast_score_options;

/** One metric, such as "rmse", "winkler:80" (the default level is 95) or "pinball:0.9". A missing
 * actual is skipped; a missing forecast of an observed actual is BASECAST_FAILED. */
BASECAST_API basecast_status basecast_score(const char *metric, const double *actual,
                                            const double *forecast, int64_t count,
                                            const basecast_score_options *options, double *score,
                                            basecast_error *error);

/** A test's outcome. Where the test is undefined, the numbers are NaN with a reason. */
typedef struct basecast_test {
    int64_t size;
    int64_t count; /**< points used */
    double statistic;
    double p_value;   /**< two-sided; for Ljung-Box, the upper tail */
    double p_less;    /**< one-sided, for a low statistic */
    double p_greater; /**< one-sided, for a high statistic */
} basecast_test;

/** How Diebold-Mariano weights the autocovariances. */
enum { BASECAST_VARIANCE_ACF = 0, BASECAST_VARIANCE_BARTLETT = 1 };

/** The statistic of the confidence set. */
enum { BASECAST_STATISTIC_RANGE = 0, BASECAST_STATISTIC_MAX = 1 };

/** Settings for the tests on arrays. Each reads those that apply to it. */
typedef struct basecast_test_options {
    int64_t size;
    int64_t horizon;           /**< errors overlap by this less one; default 1 */
    int64_t loss;              /**< BASECAST_LOSS_* */
    int64_t variance;          /**< Diebold-Mariano: BASECAST_VARIANCE_* */
    int64_t lags;              /**< Ljung-Box; default 10, at most a fifth of the points */
    int64_t fitted_parameters; /**< Ljung-Box: degrees of freedom to discount */
    int64_t statistic;         /**< confidence set: BASECAST_STATISTIC_* */
    int64_t resamples;         /**< confidence set; default 1000 */
    int64_t block_length;      /**< confidence set; default the square root of the points */
    uint64_t seed;
} basecast_test_options;

/** In the tests below, `host` supplies working memory and may be NULL. A
 * point that is missing in any input is left out of all of them. */

/** Diebold-Mariano with the Harvey-Leybourne-Newbold correction. `p_less` is small when the first
 * errors are the smaller. Unequal counts are refused. */
BASECAST_API basecast_status basecast_diebold_mariano(const double *errors, int64_t count,
                                                      const double *other_errors,
                                                      int64_t other_count,
                                                      const basecast_test_options *options,
                                                      const basecast_host *host,
                                                      basecast_test *test, basecast_error *error);

/** Are the errors autocorrelated? */
BASECAST_API basecast_status basecast_ljung_box(const double *errors, int64_t count,
                                                const basecast_test_options *options,
                                                const basecast_host *host, basecast_test *test,
                                                basecast_error *error);

/** `p_greater` is small when the predicted changes have the sign of the actual ones. */
BASECAST_API basecast_status basecast_pesaran_timmermann(const double *actual_changes,
                                                         const double *predicted_changes,
                                                         int64_t count, basecast_test *test,
                                                         basecast_error *error);

/** Writes the autocorrelations at lags 1 to `lags`. */
BASECAST_API basecast_status basecast_autocorrelations(const double *values, int64_t count,
                                                       int64_t lags, const basecast_host *host,
                                                       double *correlations, basecast_error *error);

/** Writes a Model Confidence Set p-value for each method, from [method][count] errors. */
BASECAST_API basecast_status basecast_confidence_set(const double *errors, int64_t method_count,
                                                     int64_t count,
                                                     const basecast_test_options *options,
                                                     const basecast_host *host, double *p_values,
                                                     basecast_error *error);

/** What basecast_diagnose() finds. */
typedef struct basecast_diagnosis {
    int64_t size;
    int64_t count;
    double bias;               /**< the mean error */
    double bias_p_value;       /**< two-sided */
    double autocorrelation;    /**< of the errors, at lag 1 */
    double ljung_box_p_value;  /**< small when the errors hold a pattern that could be forecast */
    double direction_accuracy; /**< the share of changes with the right sign */
    double direction_p_value;  /**< Pesaran-Timmermann; small when that is more than luck */
    double copy_distance;      /**< RMS of forecast - last, over RMS of actual - last */
    int64_t copies_last_value; /**< 1 if it stays close to the last value and is no better */
} basecast_diagnosis;

/** Checks one method's forecasts for one step. `last` is the value at each forecast's origin. */
BASECAST_API basecast_status basecast_diagnose(const double *actual, const double *forecast,
                                               const double *last, int64_t count,
                                               const basecast_test_options *options,
                                               const basecast_host *host,
                                               basecast_diagnosis *diagnosis,
                                               basecast_error *error);

/* == Rows with times == */

/** Where the rows of a table go in a panel. The caller supplies the two arrays. */
typedef struct basecast_grid {
    int64_t size;
    int64_t series_count; /**< in; default 1 */
    int64_t step;         /**< in: the distance between times, or 0 to find it; out: the step */
    int64_t *starts;      /**< out, [series]: the first time */
    int64_t *offsets;     /**< out, [series + 1]: the panel's offsets */
    int64_t absent;       /**< out: slots that no row fills */
    int64_t in_order;     /**< out: 1 if row i has slot i and none is absent */
    int64_t row;          /**< out, on failure: the row at fault, or -1 */
    int64_t other_row;    /**< out, on failure: the row that it clashes with, or -1 */
} basecast_grid;

/** Places rows, in any order, on a regular grid of integer times. `series` numbers each row's
 * series from 0; NULL means one series. To build the panel, fill offsets[series_count] values
 * with NaN and put row i at slots[i]. `slots` may be the same array as `series`, whose content
 * is then lost even on failure. Errors: BASECAST_REPEATED_TIME; BASECAST_IRREGULAR_TIMES,
 * also when no step is given and fewer than half of the neighbours are one step apart; and
 * BASECAST_OVER_LIMIT when too many slots would be absent. */
BASECAST_API basecast_status basecast_grid_place(const int32_t *series, const int64_t *times,
                                                 int64_t count, const basecast_host *host,
                                                 basecast_grid *grid, int32_t *slots,
                                                 basecast_error *error);

/* == Frames ==
 *
 * A frame is a set of named columns of one length. It copies their descriptions and not their
 * data, which must stay valid and unchanged as long as the frame, or the table made from it. */

/** Named columns of one length. @since 1.1.0 */
typedef struct basecast_frame basecast_frame;

/** The structs of the Arrow C data and stream interfaces, which the host declares. */
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/** OWNED: `data` came from the host's `allocate` (by default malloc). Once the frame is created,
 * it may overwrite the data, and it releases it. @since 1.1.0 */
enum { BASECAST_COLUMN_OWNED = 1 };

/** A column in memory. `format` is a format string of the Arrow C data interface:
 *
 *     c C s S i I l L    integers of 8, 16, 32 and 64 bits; capitals are unsigned
 *     e f g              floats of 16, 32 and 64 bits
 *     u U                UTF-8 text, with `offsets` of 32 or 64 bits
 *     w:N                text of N bytes, padded with zeros
 *     tdD tdm            dates: 32-bit days or 64-bit milliseconds since 1970
 *     tss: tsm: tsu: tsn:    64-bit timestamps, from seconds to nanoseconds; a zone may follow
 *     tDs tDm tDu tDn    64-bit durations
 *
 * A 64-bit time of INT64_MIN is null, as numpy's NaT is. Arrow data may also hold booleans,
 * decimals, string views and columns of nulls. @since 1.1.0 */
typedef struct basecast_column {
    int64_t size;
    int64_t flags; /**< BASECAST_COLUMN_* */
    const char *name;
    const char *format;
    int64_t length;
    int64_t stride; /**< bytes from one item to the next, of either sign; default packed */
    const void *data;
    const void *offsets;     /**< of text: item i is data[offsets[i]] up to data[offsets[i + 1]] */
    const uint8_t *validity; /**< optionally, a bit for each row, lowest first; 0 is null */
    const uint8_t *mask;     /**< optionally, a byte for each row; non-zero is null */
    /** Optionally, the values that the integers of `data` index. A negative index is null. */
    const struct basecast_column *dictionary;
    const void *padding; /**< NULL; with an even count of pointers, no platform pads the struct */
} basecast_column;

/** Where the rows of a frame come from. @since 1.1.0 */
typedef struct basecast_frame_options {
    int64_t size;
    const basecast_host *host; /**< also serves the table that is made from the frame */
    const char *notes;         /**< lines that come first among a table's notes */
    void *context;             /**< passed to the three functions, each of which may be NULL */
    /** The line of a file that a row stands on. With it, messages cite lines and not rows. */
    int64_t (*line_of)(void *context, int64_t row);
    /** For timestamps with a zone: writes the zone's offset from UTC, in seconds, at each of
     * `count` times in seconds since 1970. Without it, the calendar is read in UTC. */
    basecast_status (*utc_offsets)(void *context, const char *zone, const int64_t *seconds,
                                   int64_t count, int32_t *offsets);
    /** Called when a frame that was created is destroyed. */
    void (*release)(void *context);
} basecast_frame_options;

/** A frame of `count` columns. @since 1.1.0 */
BASECAST_API basecast_status basecast_frame_create(const basecast_column *const *columns,
                                                   int64_t count,
                                                   const basecast_frame_options *options,
                                                   basecast_frame **frame, basecast_error *error);

/** A frame of an Arrow struct array or record batch. It takes over `schema` and `array`, even if
 * it fails. A column of a type that it cannot read is an error only when it is used. @since 1.1.0
 */
BASECAST_API basecast_status basecast_frame_from_arrow(struct ArrowSchema *schema,
                                                       struct ArrowArray *array,
                                                       const basecast_frame_options *options,
                                                       basecast_frame **frame,
                                                       basecast_error *error);

/** The same for every batch of a stream, which it reads to the end and releases. @since 1.1.0 */
BASECAST_API basecast_status basecast_frame_from_arrow_stream(struct ArrowArrayStream *stream,
                                                              const basecast_frame_options *options,
                                                              basecast_frame **frame,
                                                              basecast_error *error);

/** What a column of a frame is for. @since 1.1.0 */
enum {
    BASECAST_ROLE_NONE = 0,
    BASECAST_ROLE_ID = 1,
    BASECAST_ROLE_TIME = 2,
    BASECAST_ROLE_VALUE = 3,
    BASECAST_ROLE_OTHER = 4 /**< such as forecasts or weights */
};

/** Finds the columns of ids, times and values as they are found in a CSV file (docs/tables.md).
 * `roles` has an item for each of the frame's `count` columns: the role that you know it has, or
 * BASECAST_ROLE_NONE. A role that no column has goes to all that suit it, which may be none or
 * several: times may be a year and a month, and any of several columns may hold the values. It
 * takes over the frame, even if it fails. @since 1.1.0 */
BASECAST_API basecast_status basecast_frame_find_roles(basecast_frame *frame, int32_t *roles,
                                                       int64_t count, basecast_error *error);

/** Releases a frame that no other call has taken over. @since 1.1.0 */
BASECAST_API void basecast_frame_destroy(basecast_frame *frame);

/* == Tables ==
 *
 * A table is a frame as a panel: its series in the order of their first rows, each on a regular
 * grid of times. It never changes. docs/tables.md gives the calendars and the rules. */

/** A frame as a panel. @since 1.1.0 */
typedef struct basecast_table basecast_table;

/** What to do with rows that share a series and a time. Missing values among them are skipped.
 * @since 1.1.0 */
enum {
    BASECAST_REPEATS_ASK = 0, /**< fail with BASECAST_REPEATED_TIME */
    BASECAST_REPEATS_SUM = 1,
    BASECAST_REPEATS_MEAN = 2,
    BASECAST_REPEATS_LAST = 3
};

/** What a time without a row stands for. @since 1.1.0 */
enum {
    BASECAST_ABSENT_ASK = 0,  /**< missing, but BASECAST_IRREGULAR_TIMES if it may well be zero */
    BASECAST_ABSENT_ZERO = 1, /**< from a series' first row to the table's last time */
    BASECAST_ABSENT_MISSING = 2
};

/** The order of the fields in text such as 01/02/03. @since 1.1.0 */
enum {
    BASECAST_DATES_FIND = 0,
    BASECAST_DATES_DMY = 1,
    BASECAST_DATES_MDY = 2,
    BASECAST_DATES_YMD = 3
};

/** How a message names an option. @since 1.1.0 */
enum {
    BASECAST_WORDING_C = 0,       /**< BASECAST_ABSENT_ZERO */
    BASECAST_WORDING_FLAGS = 1,   /**< --absent zero */
    BASECAST_WORDING_KEYWORDS = 2 /**< absent="zero" */
};

/** Which columns to use, by name, and how to read them. @since 1.1.0 */
typedef struct basecast_table_options {
    int64_t size;
    const char *const *ids; /**< together they name a series; none means one series */
    /** Integers, dates, timestamps, durations, decimal years or text. With NULL, each series counts
     * its own rows from 1. */
    const char *time;
    /** Several, which cannot go with ids, are a series each, from its first number to its last. */
    const char *const *values;
    /** Words or numbers that stand for no value. "none" says that every number is data. */
    const char *const *missing;
    int64_t id_count;
    int64_t value_count;
    int64_t missing_count;
    int64_t repeats; /**< BASECAST_REPEATS_* */
    int64_t absent;  /**< BASECAST_ABSENT_* */
    int64_t dates;   /**< BASECAST_DATES_* */
    int64_t wording; /**< BASECAST_WORDING_* */
    /** Optionally, from basecast_calendar_read() or _merge(): the calendar of a larger table that
     * this one is a part of, with that table's last time. */
    const void *calendar;
    const void *padding; /**< NULL; with an even count of pointers, no platform pads the struct */
    int64_t calendar_length;
} basecast_table_options;

/** Makes a table. It takes over the frame, even if it fails. Where the data suggests `repeats`,
 * `absent` or `missing` and does not settle it, the message names the option. Errors:
 * BASECAST_UNKNOWN_NAME for a column, BASECAST_REPEATED_TIME, BASECAST_IRREGULAR_TIMES.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_table_create(basecast_frame *frame,
                                                   const basecast_table_options *options,
                                                   basecast_table **table, basecast_error *error);

/** Releases a table and its frame. @since 1.1.0 */
BASECAST_API void basecast_table_destroy(basecast_table *table);

/** What a table holds. The pointers live as long as the table. @since 1.1.0 */
typedef struct basecast_table_info {
    int64_t size;
    /** The panel. Packed float64 values in order of series and time are the column's own. */
    const double *values;
    const int64_t *offsets; /**< [series + 1] */
    int64_t series_count;
    /** [series]: its first point on the common grid. Point p of series i and point q of series j
     * are at one time if starts[i] + p equals starts[j] + q, also in tables that share a calendar.
     */
    const int64_t *starts;
    /** [series]: its first row in the frame, where a host finds its ids in their own types. For a
     * series that is a column, its index in the options' `values`. */
    const int64_t *first_rows;
    int64_t row_count;
    int64_t absent_count; /**< points that no row fills */
    int64_t period;       /**< points in a season; 1 if the calendar has none */
    int64_t has_step;     /**< 0 if no series has two times, so that the step is a guess */
    const char *calendar; /**< in words, such as "monthly" */
    /** The unit of basecast_table_times(): the time column's format, without a zone, if it holds
     * dates, timestamps or durations; "l" for integers, also those that spell dates; else "tsu:".
     */
    const char *time_format;
    /** 1 if the times had a zone or offsets, and basecast_table_times() gives the local clock,
     * which daily data keeps to; 0 if it gives UTC, or the times had no zone. */
    int64_t local_times;
    const char *notes;   /**< how the data was read: lines that each end with a line feed */
    const void *padding; /**< NULL; with an even count of pointers, no platform pads the struct */
} basecast_table_info;

/** Fills in what a table holds. @since 1.1.0 */
BASECAST_API basecast_status basecast_table_describe(const basecast_table *table,
                                                     basecast_table_info *info,
                                                     basecast_error *error);

/** A series' ids as text, joined by "/"; without ids, the name of its column. @since 1.1.0 */
BASECAST_API const char *basecast_table_series_name(const basecast_table *table, int64_t series);

/** The name of the frame's index-th column.
 * @since 1.1.0 */
BASECAST_API const char *basecast_table_column_name(const basecast_table *table, int64_t index);

/** The name of the index-th of the columns that name the series. @since 1.1.0 */
BASECAST_API const char *basecast_table_id_name(const basecast_table *table, int64_t index);

/** Writes the time of points[i] in series[i], for each i below `count`. A point counts from the
 * start of its series, and may lie outside it. BASECAST_OUT_OF_RANGE if a time does not fit.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_table_times(const basecast_table *table,
                                                  const int64_t *series, const int64_t *points,
                                                  int64_t count, int64_t *times,
                                                  basecast_error *error);

/** Writes [series][step]: the `steps` times that follow each series. @since 1.1.0 */
BASECAST_API basecast_status basecast_table_future_times(const basecast_table *table, int64_t steps,
                                                         int64_t *times, int64_t capacity,
                                                         basecast_error *error);

/** Writes the time of a point as a number or as ISO 8601, as precise as the table's times, with a
 * terminator; 40 bytes always do. Returns its length, or 0 if there is none or it does not fit.
 * @since 1.1.0 */
BASECAST_API int64_t basecast_table_time_text(const basecast_table *table, int64_t series,
                                              int64_t point, char *text, int64_t capacity);

/** Writes another column of the frame on the panel's points, such as forecasts beside the actuals.
 * `repeats` and `missing` apply to it; a point with no row is NaN. @since 1.1.0 */
BASECAST_API basecast_status basecast_table_column(const basecast_table *table, const char *column,
                                                   double *values, int64_t capacity,
                                                   basecast_error *error);

/** Writes [series]: a column's mean over the rows of each series, such as its price, or NaN if it
 * has no value. @since 1.1.0 */
BASECAST_API basecast_status basecast_table_attribute(const basecast_table *table,
                                                      const char *column, double *values,
                                                      int64_t capacity, basecast_error *error);

/** The series in groups, by a column that is the same in all the rows of each. It may be an id.
 * @since 1.1.0 */
typedef struct basecast_segments basecast_segments;

/** Groups the series by a column. The caller destroys `*segments`. @since 1.1.0 */
BASECAST_API basecast_status basecast_table_segments(const basecast_table *table,
                                                     const char *column,
                                                     basecast_segments **segments,
                                                     basecast_error *error);

/** Releases the groups. @since 1.1.0 */
BASECAST_API void basecast_segments_destroy(basecast_segments *segments);

/** How many groups there are. @since 1.1.0 */
BASECAST_API int64_t basecast_segments_count(const basecast_segments *segments);

/** [series]: its segment. Segments are numbered in the order of their first series. @since 1.1.0 */
BASECAST_API const int32_t *basecast_segments_indices(const basecast_segments *segments);

/** The column's value as text; empty for a null. @since 1.1.0 */
BASECAST_API const char *basecast_segments_name(const basecast_segments *segments, int64_t segment);

/* == Calendars of tables in parts ==
 *
 * Read a calendar from each part, merge them in any order, and give the result to each part's
 * table. All then get the grid of the whole, if no series is split between parts. The bytes are
 * for one run of one release, not for storage. Each call sets `*length`, and writes the bytes if
 * they fit; 8,192 always do. */

/** Reads the calendar of a frame. It takes over the frame, even if it fails. Given the whole's
 * `calendar` in the options, it adds the frame's gaps to that; merged again, those make the parts
 * ask about absent times as the whole would. @since 1.1.0 */
BASECAST_API basecast_status basecast_calendar_read(basecast_frame *frame,
                                                    const basecast_table_options *options,
                                                    void *bytes, int64_t capacity, int64_t *length,
                                                    basecast_error *error);

/** `bytes` may be either of the two. BASECAST_BAD_SNAPSHOT if one is no calendar. @since 1.1.0 */
BASECAST_API basecast_status basecast_calendar_merge(const void *first, int64_t first_length,
                                                     const void *second, int64_t second_length,
                                                     void *bytes, int64_t capacity, int64_t *length,
                                                     basecast_error *error);

/* == Backtests ==
 *
 * Create one, apply it to the options, and call basecast_compare_panel() on the history's panel.
 * The history must outlive it, and lends it its host and its `missing`, `repeats`, `dates` and
 * `wording`. docs/backtests.md gives the layouts and the rules. */

/** A user's forecasts, matched to a table of history. @since 1.1.0 */
typedef struct basecast_backtest basecast_backtest;

/** The number that a column of lead times has for one step ahead. @since 1.1.0 */
enum {
    BASECAST_LEADS_FIND = 0, /**< 0 if any row has 0, and otherwise 1 */
    BASECAST_LEADS_FROM_ZERO = 1,
    BASECAST_LEADS_FROM_ONE = 2
};

/** The length of a backtest's `row_counts`, less its `max_lead`. @since 1.1.0 */
enum { BASECAST_ROW_COUNTS = 32 };

/** Which columns to use. Each that is not given is found by its name. @since 1.1.0 */
typedef struct basecast_backtest_options {
    int64_t size;
    /** The columns of point forecasts. Their bounds and quantiles are found by their names. */
    const char *const *models;
    const char *const *ids; /**< in the order of the history's */
    int64_t model_count;
    int64_t id_count;
    const char *time;   /**< the time that is forecast */
    const char *cutoff; /**< the last time that the model had seen */
    const char *lead;   /**< in place of `cutoff`: how many points ahead the forecast was made */
    const char *actual; /**< checked against the history */
    int64_t leads;      /**< BASECAST_LEADS_* */
    /** In percent, for bounds whose names give none; default 80 for `yhat`, else not scored. */
    double level;

    /** For a backtest in parts, each with the history of its series: create every part with
     * `is_part`, then again with the least `min_lead` and the greatest `max_lead` of their infos,
     * and the sum of their `row_counts`. All then have the plan of the whole. A part may have
     * nothing to score. */
    int64_t is_part;
    int64_t min_lead;
    int64_t max_lead;

    /** For basecast_backtest_from_columns(). From its first forecast on, each series' column holds
     * runs of `horizon` forecasts that start `step` points apart, each run made `gap` points before
     * it starts. The defaults are 1, `horizon` and 0. */
    int64_t horizon;
    int64_t step;
    int64_t gap;

    const int64_t *row_counts; /**< [BASECAST_ROW_COUNTS + max_lead], for a backtest in parts */
    const void *padding; /**< NULL; with an even count of pointers, no platform pads the struct */
} basecast_backtest_options;

/** Matches a frame with a row for each series, cutoff and time to the history. It takes over the
 * frame, even if it fails. Errors: BASECAST_UNKNOWN_NAME for a column, BASECAST_REPEATED_TIME,
 * BASECAST_IRREGULAR_TIMES, BASECAST_INFINITE, and BASECAST_EMPTY if no row can be scored.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_backtest_create(const basecast_table *history,
                                                      basecast_frame *frame,
                                                      const basecast_backtest_options *options,
                                                      basecast_backtest **backtest,
                                                      basecast_error *error);

/** The same for forecasts that stand beside the actuals, in the history's own frame. It needs
 * `models`. Without `horizon`, `step` or `gap`, a blank between two forecasts is an error, and
 * so is a lone series with a forecast in every row. @since 1.1.0 */
BASECAST_API basecast_status basecast_backtest_from_columns(
    const basecast_table *history, const basecast_backtest_options *options,
    basecast_backtest **backtest, basecast_error *error);

/** Releases a backtest. @since 1.1.0 */
BASECAST_API void basecast_backtest_destroy(basecast_backtest *backtest);

/** Prepares `options` for the history's series from `first` on, whose panel is `values` with
 * `offsets + first`. It sets `origins`, `origin_offsets`, `is_scored`, `horizon`, `gap` and
 * `starts`, and puts the backtest's models before any others. Where the models have intervals, the
 * default `levels` become theirs, and the default `metrics` gain their coverage. A `test`, `step`,
 * `horizon` or `gap` that is not 0 must agree with the cutoffs. The options are good until the next
 * call on this backtest, and may be given to that call. @since 1.1.0 */
BASECAST_API basecast_status basecast_backtest_apply(basecast_backtest *backtest, int64_t first,
                                                     basecast_options *options,
                                                     basecast_error *error);

/** What a backtest holds. The pointers live as long as it does. @since 1.1.0 */
typedef struct basecast_backtest_info {
    int64_t size;
    const int64_t *origins; /**< these three as in basecast_options, for the whole history */
    const int64_t *origin_offsets;
    const uint8_t *is_scored;
    const basecast_model *const *models;
    const double *levels; /**< of the central intervals of the first model that has quantiles */
    const char *notes;    /**< how it was read and what was left out, as in a table's info */
    int64_t model_count;
    int64_t level_count;
    int64_t horizon;
    int64_t gap;
    int64_t min_lead; /**< as the rows count them; INT64_MAX and 0 if there are none */
    int64_t max_lead;

    int64_t series_count; /**< series that have a forecast to score */
    int64_t scored_count; /**< forecasts of each model that are scored */
    /* Rows that are left out, or that count as one with an earlier row. */
    int64_t unknown_count;   /**< the history lacks the series */
    int64_t too_early_count; /**< the series had no value yet at the cutoff */
    int64_t no_actual_count; /**< the history has no value at the time */
    int64_t repeat_count;

    /** [BASECAST_ROW_COUNTS + max_lead]: the rows at each hour, on each weekday, and at each lead
     * time from 0. They tell a row that a run lacks from one that no run has. NULL for forecasts in
     * columns. */
    const int64_t *row_counts;
    const void *padding; /**< NULL; with an even count of pointers, no platform pads the struct */
} basecast_backtest_info;

/** Fills in what a backtest holds. @since 1.1.0 */
BASECAST_API basecast_status basecast_backtest_describe(const basecast_backtest *backtest,
                                                        basecast_backtest_info *info,
                                                        basecast_error *error);

/* == Reports == */

/** What a report is about: the arguments of a run, and its summary. For a run that was made in
 * batches, give the arguments of the whole panel and the merged summary. @since 1.1.0 */
typedef struct basecast_report {
    int64_t size;
    /** Of an evaluation or a comparison; NULL for a forecast. A comparison needs
     * BASECAST_KEEP_STEP_VERDICTS to show lead times, options->series_numbers to show the series
     * that gain and lose most, and a coverage metric to show calibration. */
    const basecast_summary *summary;
    /** Those of the run. Without `series_numbers` here, the summary's are the series' indices. */
    const basecast_options *options;
    /** The panel; one series has the offsets {0, length}. With no offsets, no series is drawn. */
    const double *values;
    const int64_t *offsets;
    int64_t series_count;

    /* The rest is optional. */
    const char *title;                 /**< such as the name of the data's file */
    const char *notes;                 /**< lines to show after the table's own notes */
    const basecast_table *table;       /**< of the panel: its names, times and notes */
    const char *const *series_names;   /**< [series], in place of the table's */
    const basecast_segments *segments; /**< names options->segments */
    const char *const *segment_names;  /**< [segment], in place of those */
    const char *segment_title;         /**< what the segments are, such as "country" */
    const int8_t *doubts;              /**< [series]: a forecast's basecast_result_doubts() */
} basecast_report;

/** Makes the page, which is UTF-8, holds no script and is under 1 MB. It works out again the few
 * forecasts that it draws, and so calls models that are functions. Once the page is complete it
 * calls `write`, once. If that returns non-zero, the call fails with BASECAST_FAILED. @since 1.1.0
 */
BASECAST_API basecast_status basecast_report_write(const basecast_report *report,
                                                   int32_t (*write)(void *context, const char *page,
                                                                    int64_t length),
                                                   void *context, basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
