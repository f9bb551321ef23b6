#include "compose/adjusted.h"

#include "base/error.h"
#include "compose/season.h"
#include "method/fit_cache.h"
#include "stats/signs.h"

#include <inttypes.h>
#include <stdio.h>

/* The indices come from the latest BC_FITTED_POINTS values, or this many cycles if that is more. */
enum { FITTED_CYCLES = 10, MAX_PARTS = 3, BLOCK = 256 };

typedef struct adjusted {
    int64_t is_positive; /* every value since the start of the fit */
    bc_fitted parts[];   /* then the season */
} adjusted;

static bc_form first_form(const bc_method *method) {
    return (bc_form)(method->family->variant % 256);
}

static int part_count(const bc_method *method) {
    return method->family->variant / 256 - (int)first_form(method) + 1;
}

static bc_season *season_of(const bc_method *method, const adjusted *self) {
    return (bc_season *)(self->parts + part_count(method));
}

void basecast__adjusted_resolve(bc_method *method) {
    method->traits = BC_ESTIMATES | (method->family->spread != NULL ? BC_QUANTILES : 0);
    method->min_history = first_form(method) + part_count(method) > BC_FORM_HOLT ? 2 : 1;
    method->size = (int64_t)(sizeof(adjusted) + sizeof(bc_season)) +
                   part_count(method) * (int64_t)sizeof(bc_fitted) +
                   method->period * (int64_t)sizeof(double);
}

basecast_status basecast__adjusted_open(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    adjusted *self = state;
    self->is_positive = 0;
    for (int p = 0; p < part_count(method); p++) {
        self->parts[p] = (bc_fitted){.smoother = {.level = NAN, .phi = 1}};
    }
    *season_of(method, self) = (bc_season){BC_NOT_SEASONAL, 0};
    return BASECAST_OK;
}

basecast_status basecast__adjusted_fit(const bc_method *method, void *state, const double *history,
                                       int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    BC_TRY(basecast__need_observed(method, history, length, work));
    adjusted *self = state;
    const int64_t wanted = bc_max(BC_FITTED_POINTS, FITTED_CYCLES * method->period);
    const int64_t from = basecast__latest_observed(history, length, wanted);
    const double *values = history + from;
    const int64_t count = length - from;
    double *room = BC_TAKE(work->arena, double, 2 * count);
    if (room == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_season *season = season_of(method, self);
    const bc_signs signs = bc_count_signs(work->host, values, count);
    self->is_positive = signs.negative + signs.zero == 0;
    basecast__season_fit(season, method->period, from, values, count, (int)self->is_positive, room,
                         work->host);
    values = basecast__season_remove(season, method->period, values, count, room);
    for (int p = 0; p < part_count(method); p++) {
        const bc_form form = first_form(method) + p;
        int is_known = 0;
        bc_fitted *kept = bc_fit_cache_find(work->arena->fit_cache, history, length, method->period,
                                            form, &is_known);
        self->parts[p] =
            is_known ? *kept
                     : basecast__smoother_fit(form, values, count, room + count, work->host);
        if (kept != NULL) {
            *kept = self->parts[p];
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__adjusted_advance(const bc_method *method, void *state,
                                           const double *values, int64_t count, bc_work *work) {
    (void)work;
    adjusted *self = state;
    for (int64_t t = 0; t < count; t++) {
        self->is_positive &= !(values[t] <= 0);
    }
    double room[BLOCK];
    for (int64_t done = 0; done < count; done += BLOCK) {
        const int64_t run = bc_min(BLOCK, count - done);
        const double *block = basecast__season_remove(season_of(method, self), method->period,
                                                      values + done, run, room);
        for (int p = 0; p < part_count(method); p++) {
            basecast__smoother_run(&self->parts[p].smoother, block, run, 0);
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__adjusted_predict(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points, bc_work *work) {
    (void)work;
    const adjusted *self = state;
    const int parts = part_count(method);
    memset(points, 0, (size_t)steps * sizeof(double));
    for (int p = 0; p < parts; p++) {
        basecast__smoother_add_forecasts(&self->parts[p].smoother, 1.0 / parts, first, steps,
                                         points);
    }
    basecast__season_restore(season_of(method, self), method->period, first, steps, points);
    const double least = first_form(method) == BC_FORM_THETA && self->is_positive ? 0 : -INFINITY;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = bc_in_range(points[s] < least ? least : points[s]);
    }
    return BASECAST_OK;
}

double basecast__adjusted_spread(const bc_method *method, const void *state, int64_t first,
                                 int64_t steps, double *deviations) {
    const adjusted *self = state;
    const bc_season *season = season_of(method, self);
    const double sigma = self->parts[0].sigma;
    basecast__smoother_spread(&self->parts[0].smoother, sigma, first, steps, deviations);
    if (season->kind == BC_MULTIPLICATIVE) {
        basecast__season_restore(season, method->period, first, steps, deviations);
    }
    for (int64_t s = 0; s < steps; s++) {
        deviations[s] = isnan(sigma) ? sigma : bc_in_range(deviations[s]);
    }
    return 0;
}

void basecast__adjusted_serialize(const bc_method *method, void *state, bc_codec *codec) {
    adjusted *self = state;
    basecast__codec_integer(codec, &self->is_positive, 0, 1);
    for (int p = 0; p < part_count(method); p++) {
        bc_fitted *part = &self->parts[p];
        basecast__smoother_serialize(codec, &part->smoother);
        bc_codec_number(codec, &part->first_level);
        bc_codec_number(codec, &part->first_slope);
        bc_codec_number(codec, &part->root_sse);
        bc_codec_number(codec, &part->sigma);
    }
    basecast__season_serialize(codec, season_of(method, self), method->period);
}

void basecast__adjusted_describe(const bc_method *method, const void *state,
                                 void (*visit)(void *context, const char *name, double value),
                                 void *context) {
    static const char *const prefixes[MAX_PARTS] = {"ses.", "holt.", "damped."};
    const adjusted *self = state;
    char name[32];
    for (int p = 0; p < part_count(method); p++) {
        const bc_form form = first_form(method) + p;
        const bc_fitted *part = &self->parts[p];
        const int has_beta = form == BC_FORM_HOLT || form == BC_FORM_DAMPED;
        const struct {
            const char *name;
            double value;
            int applies;
        } estimates[] = {
            {"alpha", 1 - part->smoother.keep, form != BC_FORM_NAIVE},
            {"beta", part->smoother.beta, has_beta},
            {"phi", part->smoother.phi, form == BC_FORM_DAMPED},
            {"l0", part->first_level, form != BC_FORM_NAIVE},
            {"b0", part->first_slope, has_beta},
            {"drift", part->first_slope, form == BC_FORM_THETA},
            {"sse", part->root_sse * part->root_sse, 1},
        };
        for (size_t i = 0; i < sizeof estimates / sizeof estimates[0]; i++) {
            if (estimates[i].applies) {
                snprintf(name, sizeof name, "%s%s", part_count(method) > 1 ? prefixes[p] : "",
                         estimates[i].name);
                visit(context, name, bc_in_range(estimates[i].value));
            }
        }
    }
    const bc_season *season = season_of(method, self);
    visit(context, "seasonal", season->kind != BC_NOT_SEASONAL);
    if (season->kind != BC_NOT_SEASONAL) {
        visit(context, "additive", season->kind == BC_ADDITIVE);
        for (int64_t phase = 0; phase < method->period; phase++) {
            snprintf(name, sizeof name, "index%" PRId64, phase + 1);
            visit(context, name, season->indices[phase]);
        }
    }
}
