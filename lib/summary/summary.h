/* A summary of a panel: exact sums and counts, from which means, standings and verdicts are read.
 */
#ifndef BC_SUMMARY_SUMMARY_H
#define BC_SUMMARY_SUMMARY_H

#include "base/limits.h"
#include "metrics/metric.h"
#include "stats/exact_sum.h"
#include "summary/contrast.h"

_Static_assert((int)BC_MAX_SUMMARISED <= (int)BC_EXACT_MOST_TERMS, "a sum holds every series");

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
} bc_summary_shape;

typedef struct bc_summary_metric {
    char name[BC_MAX_NAME + 1];
    bc_metric metric;
} bc_summary_metric;

typedef struct bc_summary_method {
    char name[BC_MAX_NAME + 1];
    int64_t is_optional;  /* a run has it only if one of its series suits it */
    int64_t fallbacks;    /* series on which `naive` stood in for it */
    bc_contrast standing; /* against the reference, by the first metric */
    bc_exact_sum *sums;   /* [metric], then those for OWA */
    /* [model], by the loss: each model against this baseline. A model has one, against the pick. */
    bc_contrast *contrasts;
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
};

static inline int64_t bc_summary_baselines(const basecast_summary *summary) {
    return summary->shape.method_count - summary->shape.model_count;
}

static inline int64_t bc_summary_sum_count(const basecast_summary *summary) {
    return summary->shape.metric_count + summary->shape.has_owa * BC_OWA_SUMS;
}

static inline int64_t bc_summary_contrast_count(const basecast_summary *summary, int64_t method) {
    return method < bc_summary_baselines(summary) ? summary->shape.model_count : 1;
}

/* Gives a summary whose host and shape are set its arrays, all zero. Returns 0 without memory. */
int basecast__summary_allocate(basecast_summary *summary);

/* Moves `made` to the heap as `*summary`, or releases its arrays. */
basecast_status basecast__summary_hand_over(const basecast_summary *made,
                                            basecast_summary **summary, basecast_error *error);

#endif
