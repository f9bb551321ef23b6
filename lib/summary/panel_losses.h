/* All that a summary keeps of the losses that rank a panel's methods and judge its models. A
 * comparison fills it as it runs, since a result keeps no loss by origin. */
#ifndef BC_SUMMARY_PANEL_LOSSES_H
#define BC_SUMMARY_PANEL_LOSSES_H

#include "base/limits.h"
#include "summary/loss_table.h"

/* The rows of a breakdown are many, so each is coarser than the whole. */
enum { BC_MAX_STEP_ROWS = 64, BC_ROW_BUCKETS = 32, BC_ROW_BINS = 16 };

typedef struct bc_losses_shape {
    bc_weighting weighting;
    int64_t method_count;
    int64_t model_count; /* the last methods; 0 for an evaluation */
    int64_t step_rows;   /* 0 unless lead times are kept apart */
    int64_t segment_count;
    int64_t reference; /* in a comparison, the baseline that stands in for a model */
} bc_losses_shape;

typedef struct bc_extreme {
    double log_size; /* of the difference in loss */
    int64_t number;  /* the caller's, for the series */
    double skill;
} bc_extreme;

/* Largest first. */
typedef struct bc_extremes {
    int64_t count;
    bc_extreme series[BASECAST_EXTREME_COUNT];
} bc_extremes;

/* A model against a baseline, series by series. */
typedef struct bc_model_pair {
    int64_t spread[BASECAST_SPREAD_BINS];
    bc_extremes gains, losses;
} bc_model_pair;

typedef struct bc_model_facts {
    int64_t copying_count;   /* series on which it repeats the last value */
    int64_t too_close_count; /* series on which it is closer to the actuals than is plausible */
    /* The test of the only series; zeroed if there are more. Its scores and counts are not kept. */
    basecast_verdict verdict;
} bc_model_facts;

/* The origins of a comparison. The times are set only if there are any. */
typedef struct bc_origin_span {
    int64_t count; /* the most in one series */
    int64_t first_time, last_time;
} bc_origin_span;

static inline void bc_span_merge(bc_origin_span *span, bc_origin_span other) {
    if (span->count == 0 || other.count == 0) {
        *span = span->count == 0 ? other : *span;
        return;
    }
    *span = (bc_origin_span){bc_max(span->count, other.count),
                             bc_min(span->first_time, other.first_time),
                             bc_max(span->last_time, other.last_time)};
}

/* One allocation. */
typedef struct bc_panel_losses {
    bc_losses_shape shape;
    bc_loss_table whole;
    bc_loss_table before_test; /* the baselines' losses behind the picks */
    bc_loss_table *steps;      /* [step row] */
    bc_loss_table *segments;   /* [segment] */
    bc_model_pair *pairs;      /* [model][baseline] */
    bc_model_facts *models;
    bc_origin_span origins;
    int64_t unjudged_count; /* series with actuals, left out as no baseline could be scored */
    int64_t seasons[BC_USUAL_PERIOD_COUNT]; /* series that show each of basecast__usual_periods */
    bc_binned_sum volume;                   /* the absolute values of every series */
    bc_binned_sum scored_volume;            /* those of the series in `whole` */
} bc_panel_losses;

static inline int64_t bc_losses_baselines(const bc_panel_losses *losses) {
    return losses->shape.method_count - losses->shape.model_count;
}

/* A comparison with more pairs than a summary may have keeps none. */
static inline int64_t bc_pair_count(const bc_losses_shape *shape) {
    const int64_t count = shape->model_count * (shape->method_count - shape->model_count);
    return count > BC_MAX_PAIRS ? 0 : count;
}

static inline int64_t bc_steps_per_row(int64_t horizon) {
    return bc_ceil_div(horizon, BC_MAX_STEP_ROWS);
}

static inline int64_t bc_step_rows(int64_t horizon) {
    return bc_ceil_div(horizon, bc_steps_per_row(horizon));
}

/* The bin of basecast_summary_spread() for a method's score and another's, neither negative. */
static inline int bc_spread_bin(double own, double other) {
    const double place = own == other ? 10 : 20 + 1e-9 - 10 * own / other;
    return place >= BASECAST_SPREAD_BINS ? BASECAST_SPREAD_BINS - 1 : place > 0 ? (int)place : 0;
}

/* Empty losses, which the caller releases; NULL without memory. */
bc_panel_losses *basecast__panel_losses_create(const bc_losses_shape *shape,
                                               const basecast_host *host);

/* Keeps a series among the extremes, if it is large enough. */
void basecast__extremes_add(bc_extremes *extremes, bc_extreme series);

/* `losses` has the shape of `other`, or more segments. They may be the same. */
void basecast__panel_losses_merge(bc_panel_losses *losses, const bc_panel_losses *other);

/* Reading, it creates `*losses`, which the caller releases even after a fault. */
void basecast__panel_losses_serialize(bc_codec *codec, bc_panel_losses **losses,
                                      int64_t method_count, int64_t model_count, int64_t horizon);

#endif
