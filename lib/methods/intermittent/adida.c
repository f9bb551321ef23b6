/* adida and imapa: smoothing of blocks so wide that few of them are empty.
 *
 *     A(k) = the smoothed mean of blocks of k values, with a weight fitted within 0.1 to 0.3
 *     adida = A(K)      imapa = (A(1) + ... + A(K)) / K      K = the mean gap between demands
 *
 * At a fit the last block ends with the history; after it, a block counts once it is full. Missing
 * periods are left out. */
#include "base/error.h"
#include "methods/intermittent/intermittent.h"
#include "methods/smoothing/smoother_fit.h"
#include "stats/scale.h"
#include "stats/scan.h"
#include "stats/sum.h"

/* To bound its cost, imapa fits at most MAX_WIDTHS widths, evenly spread. To bound its state,
 * neighbouring widths beyond MAX_TIERS are averaged, and then move on as one. */
enum { MAX_WIDTHS = 1024, MAX_TIERS = 32 };

/* The smoothing of the blocks of one width. */
typedef struct tier {
    int64_t width, filled;
    double block; /* the sum of the values so far, each over `width` */
    double level, keep;
    double share; /* of the forecast */
} tier;

typedef struct aggregate {
    int64_t mean_gap;
    int64_t tier_count;
    tier tiers[];
} aggregate;

/* Running totals of the observed values. They are compensated, so that a block's sum holds no
 * residue of a spike before it. */
typedef struct prefix_sums {
    bc_sum *before; /* [count + 1], times `scale` */
    int64_t count;
    double scale;
    int64_t mean_gap;
} prefix_sums;

/* adida's state has room for one tier, and imapa's for more. */
static int64_t max_tiers(const bc_method *method) {
    return (method->size - (int64_t)sizeof(aggregate)) / (int64_t)sizeof(tier);
}

static prefix_sums add_up(const double *history, int64_t length, bc_sum *before,
                          const basecast_host *host) {
    const double scale = bc_scale_for(bc_scan_values(host, history, length).largest);
    bc_sum sum = {0, 0};
    int64_t count = 0, demands = 0;
    before[0] = sum;
    for (int64_t t = 0; t < length; t++) {
        if (!isnan(history[t])) {
            bc_sum_add(&sum, history[t] * scale);
            before[++count] = sum;
            demands += fabs(history[t]) > 0;
        }
    }
    int64_t last = count; /* the time of the last demand */
    for (int64_t t = length - 1; t >= 0 && !(fabs(history[t]) > 0); t--) {
        last -= history[t] == 0;
    }
    if (demands == 0) {
        return (prefix_sums){before, count, scale, 1};
    }
    /* Halves go to the even number. */
    const int64_t whole = last / demands;
    return (prefix_sums){before, count, scale,
                         whole + (2 * (last % demands) + whole % 2 > demands)};
}

/* A(width). `room` holds twice the most blocks that are fitted. */
static tier fit_width(const prefix_sums *past, int64_t width, double *room,
                      const basecast_host *host) {
    const int64_t count = bc_min(past->count / width, BC_FITTED_POINTS);
    const bc_sum *edge = past->before + past->count - count * width;
    for (int64_t j = 0; j < count; j++, edge += width) {
        room[j] = (edge[width].high - edge->high) + (edge[width].low - edge->low);
    }
    tier fitted = {.width = width};
    basecast__fit_demand(room, count, room + count, host, &fitted.level, &fitted.keep);
    fitted.level = fitted.level / (double)width / past->scale;
    return fitted;
}

static basecast_status aggregate_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    BC_TRY(basecast__need_observed(method, history, length, work));
    bc_sum *before = BC_TAKE(work->arena, bc_sum, length + 1);
    double *room = BC_TAKE(work->arena, double, 2 * bc_min(length, BC_FITTED_POINTS));
    if (before == NULL || room == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const prefix_sums past = add_up(history, length, before, work->host);
    const int64_t widths = max_tiers(method) > 1 ? bc_min(past.mean_gap, MAX_WIDTHS) : 1;
    aggregate *self = state;
    self->mean_gap = past.mean_gap;
    self->tier_count = bc_min(widths, MAX_TIERS);
    for (int64_t i = 0, w = 0; i < self->tier_count; i++) {
        const int64_t members = (i + 1) * widths / self->tier_count - w;
        tier mean = {.share = (double)members / (double)widths};
        for (int64_t m = 0; m < members; m++) {
            const int64_t width = ++w * past.mean_gap / widths;
            const tier one = fit_width(&past, width, room, work->host);
            mean.width += width;
            mean.level += one.level / (double)members;
            mean.keep += one.keep / (double)members;
        }
        mean.width /= members;
        self->tiers[i] = mean;
    }
    return BASECAST_OK;
}

static basecast_status aggregate_advance(const bc_method *method, void *state, const double *values,
                                         int64_t count, bc_work *work) {
    (void)method;
    (void)work;
    aggregate *self = state;
    for (int64_t i = 0; i < self->tier_count; i++) {
        tier local = self->tiers[i];
        const double weight = 1 / (double)local.width;
        for (int64_t t = 0; t < count; t++) {
            if (isnan(values[t])) {
                continue;
            }
            local.block += values[t] * weight;
            if (++local.filled == local.width) {
                local.level = bc_smooth_level(local.level, local.keep, local.block);
                local.block = 0;
                local.filled = 0;
            }
        }
        self->tiers[i] = local;
    }
    return BASECAST_OK;
}

static basecast_status aggregate_predict(const bc_method *method, void *state, int64_t first,
                                         int64_t steps, double *points, bc_work *work) {
    (void)method;
    (void)first;
    (void)work;
    const aggregate *self = state;
    double mean = 0;
    for (int64_t i = 0; i < self->tier_count; i++) {
        mean += self->tiers[i].level * self->tiers[i].share;
    }
    return bc_repeat_forecast(mean, steps, points);
}

static void aggregate_serialize(const bc_method *method, void *state, bc_codec *codec) {
    aggregate *self = state;
    basecast__codec_integer(codec, &self->mean_gap, 0, INT64_MAX);
    basecast__codec_integer(codec, &self->tier_count, 0, max_tiers(method));
    for (tier *one = self->tiers; one < self->tiers + self->tier_count; one++) {
        if (codec->is_reading) {
            *one = (tier){0};
        }
        basecast__codec_integer(codec, &one->width, 1, INT64_MAX);
        basecast__codec_integer(codec, &one->filled, 0, one->width - 1);
        bc_codec_number(codec, &one->block);
        bc_codec_number(codec, &one->level);
        bc_codec_number(codec, &one->keep);
        bc_codec_number(codec, &one->share);
    }
}

static void aggregate_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                               void *context) {
    const aggregate *self = state;
    visit(context, "mean_gap", (double)self->mean_gap);
    if (max_tiers(method) == 1 && self->tier_count > 0) {
        visit(context, "alpha", 1 - self->tiers[0].keep);
    }
}

#define AGGREGATE_SLOTS(tiers)                                                                     \
    .traits = BC_ESTIMATES, .min_history = 1, .size = sizeof(aggregate) + (tiers) * sizeof(tier),  \
    .fit = aggregate_fit, .is_cached = 1, .advance = aggregate_advance,                            \
    .skip = basecast__skip_all, .predict = aggregate_predict, .serialize = aggregate_serialize,    \
    .describe = aggregate_describe

const bc_family basecast__adida = {
    .signature = "adida",
    .summary = "smoothing of blocks as wide as the mean gap between demands",
    AGGREGATE_SLOTS(1),
};

const bc_family basecast__imapa = {
    .signature = "imapa",
    .summary = "the mean of adida over every width of block up to the mean gap",
    AGGREGATE_SLOTS(MAX_TIERS),
};
