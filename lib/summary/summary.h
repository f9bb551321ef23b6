/* A summary of a panel: exact sums and counts, from which means, standings and verdicts are read.
 */
#ifndef BC_SUMMARY_SUMMARY_H
#define BC_SUMMARY_SUMMARY_H

#include "base/limits.h"
#include "metrics/metric.h"
#include "stats/exact_sum.h"
#include "summary/log_ratios.h"
#include "summary/panel_losses.h"

_Static_assert((int)BC_MAX_SUMMARISED <= (int)BC_EXACT_MAX_TERMS, "a sum holds every series");

/* The options on which two summaries must agree. Their order is part of the stored format. */
enum {
    BC_SETTING_PERIOD,
    BC_SETTING_TEST,
    BC_SETTING_HORIZON,
    BC_SETTING_STEP,
    BC_SETTING_GAP,
    BC_SETTING_WINDOW,
    BC_SETTING_REFIT,
    BC_SETTING_INTERVALS,
    BC_SETTING_LOSS,
    BC_SETTING_SEED,
    BC_SETTINGS
};

/* A method's sMAPE and MASE, then those of naive2, over the series that have all four. */
enum { BC_OWA_SUMS = 4 };

typedef struct bc_summary_shape {
    int64_t method_count;
    int64_t metric_count;
    int64_t model_count; /* the last methods; 0 unless it summarises a comparison */
    int64_t has_owa;
    int64_t is_old; /* some of it was stored as version 1, so it has log ratios and no losses */
    int64_t builtin_count; /* the methods that are not models, compared or not */
} bc_summary_shape;

typedef struct bc_summary_metric {
    char name[BC_MAX_NAME + 1];
    bc_metric metric;
} bc_summary_metric;

/* A metric over all points is `sum` / `divisor`, or the root of that. */
typedef struct bc_pooled {
    bc_binned_sum sum, divisor;
} bc_pooled;

typedef struct bc_summary_method {
    char name[BC_MAX_NAME + 1];
    int64_t is_optional;   /* a run of 1.0.0 may lack it, though it had the same suite */
    int64_t own_intervals; /* they do not come from its past errors */
    int64_t fallbacks;     /* series on which `naive` stood in for it */
    bc_wins wins;          /* against the reference, by the first metric; so is the next */
    int64_t spread[BASECAST_SPREAD_BINS];
    bc_exact_sum *sums; /* [metric], then those for OWA */
    bc_pooled *pooled;  /* [metric] */
    /* In an old summary: against the reference; then for a baseline, each model against it, and for
     * a model, it against the picks. */
    bc_log_ratios *log_ratios;
} bc_summary_method;

struct basecast_summary {
    basecast_host host;
    int64_t settings[BC_SETTINGS];
    double significance;
    int64_t series_count;
    int64_t reference;
    bc_summary_shape shape;
    bc_summary_method *methods; /* one allocation, which also holds the other arrays */
    bc_summary_metric *metrics;
    bc_panel_losses *losses; /* NULL in an old summary */
};

static inline int64_t bc_summary_baselines(const basecast_summary *summary) {
    return summary->shape.method_count - summary->shape.model_count;
}

static inline int64_t bc_summary_sum_count(const basecast_summary *summary) {
    return summary->shape.metric_count + summary->shape.has_owa * BC_OWA_SUMS;
}

static inline int64_t bc_summary_log_ratio_count(const basecast_summary *summary, int64_t method) {
    const int64_t pairs = method < bc_summary_baselines(summary) ? summary->shape.model_count : 1;
    return summary->shape.is_old ? 1 + pairs : 0;
}

/* The longest lead time. */
static inline int64_t bc_summary_lead(const basecast_summary *summary) {
    return summary->settings[BC_SETTING_GAP] + summary->settings[BC_SETTING_HORIZON];
}

static inline int bc_pooling_power(bc_metric_kind kind) {
    return kind == BC_RMSE || kind == BC_RMSSE ? 2 : 1;
}

/* Gives a summary whose host and shape are set its arrays, all zero. Returns 0 without memory. */
int basecast__summary_allocate(basecast_summary *summary);

/* Releases the arrays and the losses. */
void basecast__summary_release(const basecast_summary *summary);

/* Moves `made` to the heap as `*summary`, or releases what it holds. */
basecast_status basecast__summary_hand_over(const basecast_summary *made,
                                            basecast_summary **summary, basecast_error *error);

/* An index, or -1. The metric is among the first `count`. */
int64_t basecast__find_method(const basecast_result *result, const char *name);

/* The baseline that stands in for a method for sparse demand on a series that it does not suit, or
 * -1. It is ewma:0.1, which is what croston and tsb come to where no value is zero. */
int64_t basecast__sparse_stand_in(const basecast_result *result);
int64_t basecast__find_metric(const basecast_result *result, bc_metric_kind kind, int64_t count);

/* The index of a result's usual reference: seasonal_naive, or else naive, or else the first. */
int64_t basecast__usual_reference(const basecast_result *result);

/* Adds a result's scores to a summary of its shape. Returns 0 without memory. */
int basecast__summary_fill(const basecast_summary *summary, const basecast_result *result);

basecast_status basecast__summary_check_index(const char *name, int64_t index, int64_t count,
                                              basecast_error *error);

/* One metric of one method: its mean over the series, and its value over all points. */
double basecast__summary_mean(const basecast_summary *summary, int64_t method, int64_t metric);
double basecast__summary_pooled(const basecast_summary *summary, int64_t method, int64_t metric);

/* The `score` of a method's standing. */
double basecast__summary_score(const basecast_summary *summary, int64_t method);

/* The baseline that did best before the test span, or -1. */
int64_t basecast__summary_pick(const basecast_summary *summary);

/* The name of what ranks the methods, without regard to weights, such as "rmse". */
const char *basecast__summary_loss_name(const basecast_summary *summary);

void basecast__summary_describe(const basecast_summary *summary, basecast_overview *overview);

#endif
