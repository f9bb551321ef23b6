/* stl: a decomposition into seasons that may change from cycle to cycle, and four smoothers on the
 * rest (stl_fit.c). It works on logarithms when the series varies in proportion to its level.
 *
 *     f(h) = sum of the seasons' indices + sum of share * (level + (phi + ... + phi^h) * slope)
 *
 * Between fits, an index moves by its season's gain towards what the smoothers leave of a value. */
#include "methods/smoothing/stl.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

static int64_t stl_size(const bc_periods *cycles) {
    int64_t indices = 0;
    for (int c = 0; c < BC_MAX_CYCLES; c++) {
        indices += cycles->lengths[c];
    }
    return (int64_t)sizeof(bc_stl) + indices * (int64_t)sizeof(double);
}

static void stl_update(void *state, double value) {
    bc_stl *self = state;
    double rest = self->floor == 0      ? value
                  : value > self->floor ? log(value)
                                        : self->log_floor + value / self->floor - 1;
    double *indices = self->indices;
    for (int64_t c = 0; c < self->season_count; indices += self->seasons[c++].period) {
        rest -= indices[self->seasons[c].phase];
    }
    double level = 0;
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        bc_stl_smooth(&self->smoothers[f], rest);
        level += self->smoothers[f].share * self->smoothers[f].level;
    }
    rest = isnan(rest) ? 0 : BC_FLUSH(rest - level);
    indices = self->indices;
    for (int64_t c = 0; c < self->season_count; indices += self->seasons[c++].period) {
        bc_stl_season *season = &self->seasons[c];
        indices[season->phase] += season->gain * rest;
        rest -= season->gain * rest;
        season->phase = bc_next_phase(season->phase, season->period);
    }
}

/* The smoothers' joint forecast, as it moves from step to step. */
typedef struct stl_trend {
    double level;
    double slopes[BC_STL_SMOOTHERS];
} stl_trend;

enum { STL_STEPS_AT_ONCE = 128 };

static void extend_trend(const bc_stl *self, stl_trend *trend, int64_t steps,
                         double *restrict levels) {
    stl_trend now = *trend;
    for (int64_t s = 0; s < steps; s++) {
        double slope = 0;
#pragma GCC unroll 4
        for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
            slope += now.slopes[f] *= self->smoothers[f].phi;
        }
        levels[s] = now.level += slope;
    }
    trend->level = now.level;
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        trend->slopes[f] = BC_FLUSH(now.slopes[f]);
    }
}

static void stl_add_forecasts(void *state, double weight, int64_t first, int64_t steps,
                              double *points) {
    const bc_stl *self = state;
    stl_trend trend = {0};
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        trend.level += self->smoothers[f].share * self->smoothers[f].level;
        trend.slopes[f] = self->smoothers[f].share * self->smoothers[f].slope;
    }
    double sums[STL_STEPS_AT_ONCE];
    for (int64_t done = -first, some = 0; done < steps; done += some) {
        some = bc_min(done < 0 ? -done : steps - done, STL_STEPS_AT_ONCE);
        extend_trend(self, &trend, some, sums);
        if (done < 0) {
            continue;
        }
        const double *indices = self->indices;
        for (int64_t c = 0; c < self->season_count; indices += self->seasons[c++].period) {
            const int64_t period = self->seasons[c].period;
            int64_t phase = bc_phase_after(self->seasons[c].phase, first + done, period);
            for (int64_t s = 0; s < some; s++, phase = bc_next_phase(phase, period)) {
                sums[s] += indices[phase];
            }
        }
        for (int64_t s = 0; self->floor != 0 && s < some; s++) {
            sums[s] = bc_stl_restore(self, sums[s]);
        }
        for (int64_t s = 0; s < some; s++) {
            points[done + s] += weight * sums[s];
        }
    }
}

static void stl_serialize(void *state, const bc_periods *cycles, bc_codec *codec) {
    bc_stl *self = state;
    bc_codec_number(codec, &self->floor);
    bc_codec_number(codec, &self->log_floor);
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        bc_stl_smoother *smoother = &self->smoothers[f];
        double *const fields[] = {&smoother->share, &smoother->alpha, &smoother->beta,
                                  &smoother->phi,   &smoother->level, &smoother->slope};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            bc_codec_number(codec, fields[i]);
        }
    }
    basecast__codec_integer(codec, &self->season_count, 0, BC_MAX_CYCLES);
    int64_t room = (stl_size(cycles) - (int64_t)sizeof(bc_stl)) / (int64_t)sizeof(double);
    double *indices = self->indices;
    for (int64_t c = 0; c < self->season_count; c++) {
        bc_stl_season *season = &self->seasons[c];
        if (room == 0) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            return;
        }
        basecast__codec_integer(codec, &season->period, 1, room);
        basecast__codec_integer(codec, &season->phase, 0, season->period - 1);
        bc_codec_number(codec, &season->gain);
        basecast__codec_numbers(codec, indices, season->period);
        indices += season->period;
        room -= season->period;
    }
}

const char basecast__stl_smoother_names[BC_STL_SMOOTHERS][8] = {"ses", "theta", "damped", "holt"};

static __attribute__((cold)) void stl_describe(const void *state, double scale,
                                               bc_visit_estimate *visit, void *context) {
    const bc_stl *self = state;
    char name[64];
    visit(context, "logarithms", self->floor != 0);
    for (int f = 0; f < BC_STL_SMOOTHERS; f++) {
        snprintf(name, sizeof name, "%s.weight", basecast__stl_smoother_names[f]);
        visit(context, name, self->smoothers[f].share);
        snprintf(name, sizeof name, "%s.alpha", basecast__stl_smoother_names[f]);
        visit(context, name, self->smoothers[f].alpha);
    }
    const double *indices = self->indices;
    for (int64_t c = 0; c < self->season_count; indices += self->seasons[c++].period) {
        const bc_stl_season *season = &self->seasons[c];
        for (int64_t step = 0; step < season->period; step++) {
            const double index = indices[bc_phase_after(season->phase, step, season->period)];
            snprintf(name, sizeof name, "season%" PRId64 ".index%" PRId64, season->period,
                     step + 1);
            visit(context, name, bc_in_range(self->floor != 0 ? exp(index) : index / scale));
        }
    }
}

const bc_filter basecast__stl_filter = {
    stl_size,      basecast__stl_fit, stl_update,     stl_add_forecasts,
    stl_serialize, stl_describe,      &basecast__stl,
};

const bc_family basecast__stl = {
    .signature = "stl",
    .summary = "seasons that may change, of one or several periods, and smoothers on the rest",
    BC_FILTER(&basecast__stl_filter),
};
