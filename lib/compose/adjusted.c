#include "compose/adjusted.h"

#include "base/error.h"
#include "method/fit_cache.h"
#include "methods/smoothing/smoother_fit.h"
#include "stats/scan.h"
#include "stats/signs.h"

#include <inttypes.h>
#include <stdio.h>

/* The indices come from the latest BC_FITTED_POINTS values, or this many cycles if that is more. */
enum { FITTED_CYCLES = 10 };

static int64_t season_size(const bc_method *method) {
    return (int64_t)sizeof(bc_season) + method->period * (int64_t)sizeof(double);
}

void basecast__adjusted_resolve(bc_method *method) {
    const bc_method *inner = method->inner;
    method->traits = BC_ESTIMATES | (inner->traits & BC_QUANTILES);
    method->min_history = inner->min_history;
    method->size = (int64_t)sizeof(bc_adjusted) + inner->size + season_size(method);
}

basecast_status basecast__adjusted_open(const bc_method *method, void *state, bc_work *work) {
    *(bc_adjusted *)state = (bc_adjusted){0};
    *bc_adjusted_season(method, state) = (bc_season){BC_NOT_SEASONAL, 0};
    return basecast__method_open(method->inner, bc_adjusted_inner(state), work);
}

basecast_status basecast__adjusted_fit(const bc_method *method, void *state, const double *history,
                                       int64_t length, int resumed, bc_work *work) {
    BC_TRY(basecast__need_observed(method, history, length, work));
    const int64_t wanted = bc_max(BC_FITTED_POINTS, FITTED_CYCLES * method->period);
    const int64_t from = basecast__latest_observed(history, length, wanted);
    const double *values = history + from;
    const int64_t count = length - from;
    double *room = BC_TAKE(work->arena, double, 2 * count);
    if (room == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const bc_signs signs = bc_count_signs(work->host, values, count);
    const int is_positive = signs.negative + signs.zero == 0;
    ((bc_adjusted *)state)->is_positive = is_positive;

    /* Every adjusted method finds the same season, so the cache keeps it under one name. */
    static const bc_family season_alone = {.signature = "season"};
    const bc_method name = {.family = &season_alone, .period = method->period};
    const bc_fit_key key = bc_fit_key_of(work->cache, &name, history, length);
    bc_season *season = bc_adjusted_season(method, state);
    const int64_t old_kind = season->kind;
    const void *kept = bc_fit_cache_read(work->cache, &key, season, season_size(method));
    if (kept == NULL) {
        basecast__season_fit(season, method->period, from, values, count, is_positive, room,
                             work->host);
        kept = bc_fit_cache_write(work->cache, &key, season, season_size(method));
    }
    values =
        bc_season_remove(season, method->period, values, count, room, work->host->instruction_set);
    /* With another kind of season, the old weights say little about the new. */
    return basecast__fit_adjusted(
        method->inner, bc_adjusted_inner(state), (bc_fit_input){values, count, kept},
        resumed == BC_WARM && season->kind == old_kind ? BC_WARM : BC_FRESH, work);
}

basecast_status basecast__adjusted_advance(const bc_method *method, void *state,
                                           const double *values, int64_t count, bc_work *work) {
    enum { BLOCK = 256 };
    const bc_method *inner = method->inner;
    for (int64_t t = 0; t < count; t++) {
        ((bc_adjusted *)state)->is_positive &= !(values[t] <= 0);
    }
    double room[BLOCK];
    for (int64_t done = 0; done < count; done += BLOCK) {
        const int64_t some = bc_min(BLOCK, count - done);
        const double *adjusted =
            bc_season_remove(bc_adjusted_season(method, state), method->period, values + done, some,
                             room, work->host->instruction_set);
        BC_TRY(inner->family->advance(inner, bc_adjusted_inner(state), adjusted, some, work));
    }
    return BASECAST_OK;
}

basecast_status basecast__adjusted_predict(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points, bc_work *work) {
    const bc_method *inner = method->inner;
    BC_TRY(inner->family->predict(inner, bc_adjusted_inner(state), first, steps, points, work));
    bc_season_restore(bc_adjusted_season(method, state), method->period, first, steps, points,
                      work->host->instruction_set);
    const int has_floor =
        (inner->traits & BC_STAYS_POSITIVE) && ((bc_adjusted *)state)->is_positive;
    /* Most long rows need no change, and a scan tells that faster. */
    if (steps > BC_MAX_LANES && !has_floor) {
        const bc_scan scan = bc_scan_values(work->host, points, steps);
        if (scan.missing == 0 && isfinite(scan.largest)) {
            return BASECAST_OK;
        }
    }
    const double lowest = has_floor ? 0 : -INFINITY;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = bc_in_range(points[s] < lowest ? lowest : points[s]);
    }
    return BASECAST_OK;
}

double basecast__adjusted_standard_errors(const bc_method *method, const void *state, int64_t first,
                                          int64_t steps, double *deviations) {
    const bc_method *inner = method->inner;
    const bc_season *season = bc_adjusted_season(method, state);
    const double freedom =
        inner->family->standard_errors(inner, bc_adjusted_inner(state), first, steps, deviations);
    if (season->kind == BC_MULTIPLICATIVE) {
        bc_season_restore(season, method->period, first, steps, deviations, BASECAST_ISA_BASELINE);
    }
    return freedom;
}

void basecast__adjusted_serialize(const bc_method *method, void *state, bc_codec *codec) {
    basecast__codec_integer(codec, &((bc_adjusted *)state)->is_positive, 0, 1);
    basecast__method_serialize(method->inner, bc_adjusted_inner(state), codec);
    basecast__season_serialize(codec, bc_adjusted_season(method, state), method->period);
}

void basecast__adjusted_describe(const bc_method *method, const void *state,
                                 bc_visit_estimate *visit, void *context) {
    bc_method_describe(method->inner, bc_adjusted_inner(state), visit, context);
    const bc_season *season = bc_adjusted_season(method, state);
    visit(context, "seasonal", season->kind != BC_NOT_SEASONAL);
    if (season->kind != BC_NOT_SEASONAL) {
        visit(context, "additive", season->kind == BC_ADDITIVE);
        for (int64_t phase = 0; phase < method->period; phase++) {
            char name[32];
            (void)snprintf(name, sizeof name, "index%" PRId64, phase + 1);
            visit(context, name, season->indices[phase]);
        }
    }
}
