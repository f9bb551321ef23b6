/* How `auto` chooses. Each candidate is fitted to the history before a trial span and walked
 * through it. With a mean loss L over all the steps of the horizon,
 *
 *     weight = starting weight * (least L / L)^p,      p = min(4, origins / 2)
 *
 * so few origins leave the starting weights nearly as they are. The heaviest are kept. */
#include "compose/auto_pool.h"

#include "base/error.h"
#include "compose/compose.h"
#include "method/walk_forward.h"
#include "methods/methods.h"
#include "metrics/metric.h"
#include "stats/scale.h"
#include "stats/scan.h"

enum { MIN_SPAN = 128, MIN_MEMORY = 1024, MIN_ORIGINS = 32, MAX_POWER = 4 };

/* A member lighter than this share of the heaviest would only cost time. */
#define MIN_SHARE 0.01

/* Added to each loss, as a share of the data's magnitude, so that rounding decides nothing. */
#define LOSS_FLOOR 0x1p-44

typedef struct trial {
    const double *history;
    int64_t length;
    int64_t first_origin;
    int64_t stride; /* between origins, in observed values */
    int64_t horizon;
    double scale;   /* brings the data close to 1 */
    int is_squared; /* absolute errors would reward a forecast of zero for sparse demand */
    double *points; /* [horizon] */
} trial;

/* The trial span of a long history, in observed values. */
static int64_t full_span(const bc_method *chooser) {
    const int64_t cycle = bc_max(2 * chooser->period, basecast__longer_period(chooser->period));
    return bc_max(bc_max(4 * chooser->horizon, cycle), MIN_SPAN);
}

int64_t basecast__choice_memory(const bc_method *chooser) {
    return bc_max(5 * full_span(chooser), MIN_MEMORY);
}

/* At most the later half, and less if that lets the seasonal methods take part: they need one
 * cycle and a point, and the test for a season needs three cycles. */
static int64_t trial_span(const bc_method *chooser, int64_t observed) {
    const int64_t period = chooser->period;
    const int64_t least = bc_ceil_div(period, 2);
    const int64_t before = observed >= 3 * period + least ? 3 * period
                           : observed > period + least    ? period + 1
                                                          : 0;
    return bc_min(full_span(chooser), bc_min(observed / 2, observed - before));
}

/* Whether the naive method's errors e lean one way by more than chance: (sum e)^2 > sum e^2. */
static int is_trending(const double *history, int64_t length, double scale) {
    double sum = 0, squares = 0, last = history[0] * scale;
    for (int64_t t = 1; t < length; t++) {
        if (!isnan(history[t])) {
            const double error = history[t] * scale - last;
            sum += error;
            squares += error * error;
            last = history[t] * scale;
        }
    }
    return sum * sum > squares;
}

/* The mean absolute error or the RMSE, times the scale; NaN if a forecast is missing. */
static basecast_status walk(const trial *on, const bc_method *method, double *loss, bc_work *work) {
    const bc_family *family = method->family;
    void *state = BC_TAKE(work->arena, char, method->size);
    if (state == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_walker walker = {.method = method, .state = state, .values = on->history};
    BC_TRY(basecast__method_open(method, state, work));
    BC_TRY(bc_walk_to(&walker, on->first_origin, work));
    double sum = 0;
    int64_t count = 0;
    for (int64_t origin = on->first_origin, wait = 0; origin < on->length; origin++) {
        if (isnan(on->history[origin]) || wait-- > 0) {
            continue;
        }
        wait = on->stride - 1;
        const int64_t steps = bc_min(on->horizon, on->length - origin);
        BC_TRY(bc_walk_to(&walker, origin, work));
        BC_TRY(family->predict(method, state, 0, steps, on->points, work));

        for (int64_t step = 0; step < steps; step++) {
            const double actual = on->history[origin + step];
            if (!isnan(actual)) {
                const double error = actual * on->scale - on->points[step] * on->scale;
                sum += on->is_squared ? error * error : fabs(error);
                count++;
            }
        }
    }
    const double mean = count == 0 ? 0 : sum / (double)count;
    *loss = (on->is_squared ? sqrt(mean) : mean) + LOSS_FLOOR;
    return BASECAST_OK;
}

/* `losses` is overwritten. Candidates that all lack a loss keep their starting weights. */
static int64_t keep_heaviest(bc_member *tried, double *losses, int64_t tried_count, int64_t power,
                             bc_member *members) {
    double least = INFINITY;
    for (int64_t i = 0; i < tried_count; i++) {
        least = losses[i] < least ? losses[i] : least;
    }
    for (int64_t i = 0; i < tried_count; i++) {
        for (int64_t p = 0; p < power && isfinite(least); p++) {
            tried[i].weight *= isnan(losses[i]) ? 0 : least / losses[i];
        }
        losses[i] = -tried[i].weight;
    }
    int32_t order[BC_POOL_SIZE];
    basecast__rank(losses, tried_count, order);
    int64_t count = 0;
    double total = 0;
    while (count < bc_min(tried_count, BC_MAX_CHOSEN) &&
           tried[order[count]].weight >= MIN_SHARE * tried[order[0]].weight) {
        members[count] = tried[order[count]];
        total += members[count++].weight;
    }
    for (int64_t i = 0; i < count; i++) {
        members[i].weight /= total;
    }
    return count;
}

basecast_status basecast__choose(const bc_method *chooser, const double *history, int64_t length,
                                 bc_member members[BC_MAX_CHOSEN], int64_t *count, bc_work *work) {
    const bc_scan scan = bc_scan_values(work->host, history, length);
    const int64_t observed = length - scan.missing;
    const int64_t span = trial_span(chooser, observed);
    const double scale = bc_scale_for(scan.largest);
    const bc_series_kind pattern = basecast__is_intermittent(history, length, work->host)
                                       ? BC_SPARSE
                                   : chooser->period > 1                 ? BC_SEASONAL
                                   : is_trending(history, length, scale) ? BC_TRENDING
                                                                         : BC_PLAIN;
    const trial on = {
        .history = history,
        .length = length,
        .first_origin = basecast__latest_observed(history, length, span),
        .stride = bc_max(1, bc_min(chooser->horizon, span / MIN_ORIGINS)),
        .horizon = chooser->horizon,
        .scale = scale,
        .is_squared = pattern == BC_SPARSE,
        .points = BC_TAKE(work->arena, double, bc_min(chooser->horizon, length)),
    };
    if (on.points == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_member tried[BC_POOL_SIZE];
    double losses[BC_POOL_SIZE];
    int64_t tried_count = 0;
    for (int64_t index = 0; index < BC_POOL_SIZE; index++) {
        bc_member *next = &tried[tried_count];
        if (!basecast__pool_member(index, chooser, pattern, next) || next->weight == 0) {
            continue;
        }
        /* A cycle needs its points to have passed, and any other method needs them observed. */
        const int is_cyclic = next->method.period > 1 && !(next->method.traits & BC_ESTIMATES);
        if (next->method.min_history <= (is_cyclic ? on.first_origin : observed - span)) {
            const bc_arena_mark mark = bc_arena_here(work->arena);
            BC_TRY(walk(&on, &next->method, &losses[tried_count++], work));
            bc_arena_rewind(work->arena, mark);
        }
    }
    *count = keep_heaviest(tried, losses, tried_count, bc_min(MAX_POWER, span / 2), members);
    return BASECAST_OK;
}
